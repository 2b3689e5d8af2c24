//! The pieces of code in a project that the page may have compiled.

use super::Project;
use super::folder::MARK;
use super::likeness::Likeness;
use super::pattern::{IncludeKind, Included, Pattern, placeholder};
use super::search::{self, File};
use crate::dialect::named::{self, Hole, Named, Section};
use crate::project::{Disk, absolute};
use crate::source::Files;
use crate::syntax::{Piece, PreprocessOptions, Snippet, preprocess};
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// How many bytes of the project are read.
const MOST_BYTES: u64 = 32 << 20;
/// A larger script is a library or a bundle.
const LARGEST_SCRIPT: u64 = 256 << 10;
const LARGEST_FILE: u64 = 2 << 20;
/// In a minified script, the mean length of a line is more than this.
const MINIFIED_LINE: usize = 400;

/// A shader file, a page's script, or a string.
pub struct Source {
    pub path: PathBuf,
    /// Within its file. Empty for all of it.
    pub name: String,
    pub offset: usize,
    pub is_built: bool,
    pub is_loaded: bool,
    pub is_pages_namesake: bool,
    /// A script puts it into another string with `replace`.
    pub is_patch: bool,
    /// Without what it includes, for a quick test.
    pub outline: Pattern,
    pub whole: Pattern,
    /// If it has a `main`: what comes before that, and its body.
    pub sections: Option<[Pattern; 2]>,
}

#[derive(Default)]
pub struct Catalogue {
    pub sources: Vec<Source>,
    /// Of the shaders that the page may have had, whether or not they could be sources.
    pub likenesses: Vec<Likeness>,
    /// A limit kept some of the project from being read.
    pub is_cut_short: bool,
}

impl Catalogue {
    /// Keeps only what could be written with the tokens of `vocabulary`.
    pub fn new(project: &Project, vocabulary: &FxHashSet<SmolStr>) -> Self {
        let listing = search::list(&absolute(project.root), project.loaded);
        let includes = Includes::new(&listing.files);
        let mut catalogue = Self { is_cut_short: !listing.is_complete, ..Self::default() };
        let mut bytes = 0;
        for file in &listing.files {
            let size = file.path.metadata().map_or(0, |it| it.len());
            if size > if is_script(&file.path) { LARGEST_SCRIPT } else { LARGEST_FILE } {
                continue;
            }
            bytes += size;
            if bytes > MOST_BYTES {
                catalogue.is_cut_short = true;
                break;
            }
            let Some(text) = read(&file.path).filter(is_users_code) else { continue };
            let mut add = |code: &Snippet, holes: &[Hole], name: &str, is_patch| {
                let outline = Pattern::new(code, holes, &|_| None);
                if !file.is_built && (file.is_loaded || !listing.knows_page) {
                    catalogue.likenesses.extend(Likeness::new(file.path.clone(), name.into(), &outline));
                }
                if !outline.steps.is_empty() && outline.fits(vocabulary) {
                    let source = Source::new(file, code, holes, outline, &includes);
                    catalogue.sources.push(Source { name: name.into(), is_patch, ..source });
                }
            };
            if !named::holds_named_code(&file.path) {
                add(&text, &[], "", false);
            }
            for named in named::list(&text) {
                let holes: Vec<Hole> = named.holes().cloned().collect();
                let mut numbers = 0..;
                let code = named.code(&text, |_| placeholder(numbers.next().unwrap_or_default()));
                add(&code, &holes, &named.name, named.is_patch);
            }
        }
        catalogue
    }
}

impl Source {
    fn new(file: &File, code: &Snippet, holes: &[Hole], outline: Pattern, includes: &Includes) -> Self {
        let pattern = |code: &Snippet| Pattern::new(code, holes, &|directive| includes.resolve(directive));
        let sections = Section::ALL.map(|section| section.of(code));
        let has_main = sections[0].code().len() < code.code().len();
        Self {
            path: file.path.clone(),
            name: String::new(),
            offset: code.range.start,
            is_built: file.is_built,
            is_loaded: file.is_loaded,
            is_pages_namesake: file.is_pages_namesake,
            is_patch: false,
            outline,
            whole: pattern(code),
            sections: has_main.then(|| sections.each_ref().map(pattern)),
        }
    }
}

fn read(path: &Path) -> Option<Snippet> {
    Some(Snippet::whole(path, Disk.text(path).ok()?))
}

fn is_script(path: &Path) -> bool {
    named::holds_named_code(path) && !search::is_page(path)
}

fn is_users_code(file: &Snippet) -> bool {
    static GLSL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"gl_|[bi]?vec[234]|mat[234]|float |void +main|uniform |csm_|#include|#define")
            .expect("a valid pattern")
    });
    let is_minified = || file.text.len() / file.text.lines().count().max(1) > MINIFIED_LINE;
    let is_library = || is_script(&file.path) && (is_minified() || file.path.to_string_lossy().ends_with(".min.js"));
    GLSL.is_match(&file.text) && !file.text.contains(MARK) && !is_library()
}

/// Follows includes as the preprocessor does, and knows the chunks of the project's three.js.
struct Includes<'a> {
    /// Copies of three.js that the page loaded.
    libraries: Vec<&'a Path>,
    /// The strings in those, by the last word of their names.
    library_strings: OnceCell<FxHashMap<String, Snippet>>,
    /// The name and the file for each directive that has been met, with the file that holds it.
    targets: RefCell<FxHashMap<(PathBuf, String), Option<Target>>>,
    installed_chunks: RefCell<FxHashMap<PathBuf, Option<Snippet>>>,
}

#[derive(Clone)]
struct Target {
    name: String,
    file: Option<Snippet>,
}

impl<'a> Includes<'a> {
    fn new(files: &'a [File]) -> Self {
        let is_three = |path: &Path| {
            path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("three."))
        };
        let libraries = files.iter().filter(|it| it.is_loaded && is_three(&it.path)).map(|it| &*it.path).collect();
        Self {
            libraries,
            library_strings: OnceCell::new(),
            targets: RefCell::default(),
            installed_chunks: RefCell::default(),
        }
    }

    fn resolve(&self, directive: &Snippet) -> Option<Included> {
        let key = (directive.path.clone(), directive.code().to_owned());
        let Target { name, file } =
            self.targets.borrow_mut().entry(key).or_insert_with(|| target_of(directive)).clone()?;
        if let Some(file) = file {
            return Some(Included { name, origin: IncludeKind::File(file.path.clone()), code: Some(file) });
        }
        let code = self.installed_chunk(&name, &directive.path).or_else(|| self.library_chunk(&name));
        Some(Included { name, origin: IncludeKind::Chunk, code })
    }

    fn installed_chunk(&self, name: &str, user: &Path) -> Option<Snippet> {
        let path = chunk_folder(user)?.join(format!("{name}.glsl.js"));
        let mut known = self.installed_chunks.borrow_mut();
        known.entry(path).or_insert_with_key(|path| plain_strings(&read(path)?).next().map(|(_, code)| code)).clone()
    }

    fn library_chunk(&self, name: &str) -> Option<Snippet> {
        let strings = self.library_strings.get_or_init(|| {
            let files = self.libraries.iter().filter_map(|path| read(path));
            files.flat_map(|file| plain_strings(&file).collect::<Vec<_>>()).collect()
        });
        strings.get(name).cloned()
    }
}

/// Where the three.js that is installed for a file keeps its chunks.
pub fn chunk_folder(file: &Path) -> Option<PathBuf> {
    let mut folders =
        file.ancestors().skip(1).map(|it| it.join("node_modules/three/src/renderers/shaders/ShaderChunk"));
    folders.find(|folder| folder.is_dir())
}

fn target_of(directive: &Snippet) -> Option<Target> {
    let code = preprocess(&[Piece::User(directive.clone())], &PreprocessOptions::of(&Disk), &[]);
    let (name, _, path) = code.directives.included.into_iter().next()?;
    Some(Target { name, file: path.and_then(|path| read(&path)) })
}

/// The strings that have no holes, with the last words of their names.
fn plain_strings(file: &Snippet) -> impl Iterator<Item = (String, Snippet)> {
    let describe = |named: Named| {
        let word = named.name.rsplit('.').next().unwrap_or_default().to_owned();
        (word, named.code(file, |_| String::new()))
    };
    named::list(file).into_iter().filter(|it| it.holes().next().is_none()).map(describe)
}
