//! What to build in order to understand one file: the scene or script that runs it, the file itself, or for an include
//! a shader that uses it.

use crate::build::{Build, Options};
use crate::dialect::named::holds_named_code;
use crate::dialect::{Opening, partner_names, runnables_beside, stage_by_code, stage_by_name};
use crate::plan::Stage;
use crate::project::absolute;
use crate::source::{Diagnostic, Files, Place, extension, file_name, folders_above, normalize};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file's own folder, and those above it, in which its users are looked for.
const FOLDERS: usize = 3;
/// The most shaders that are tried for an include.
const MOST_INCLUDERS: usize = 200;
/// The most scenes, scripts and pages that are tried for a shader.
const MOST_OWNERS: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct CheckTarget {
    pub paths: Vec<PathBuf>,
    /// Which of a page's pairs.
    pub choice: usize,
    /// The one path is this file's, which is not on disk.
    pub wrapper: Option<Wrapper>,
}

impl CheckTarget {
    pub fn of(paths: Vec<PathBuf>) -> Self {
        Self { paths, choice: 0, wrapper: None }
    }

    pub fn options(&self, given: &Options) -> Options {
        Options { choice: self.choice, ..given.clone() }
    }

    pub fn build(&self, options: &Options, files: &dyn Files) -> Build {
        Build::new(&self.paths, &self.options(options), files)
    }

    /// `None` for a file that has nothing to do with shaders. For an include, the `open` targets are tried first.
    pub fn for_file(
        path: &Path,
        options: &Options,
        files: &dyn Files,
        open: impl IntoIterator<Item = Self>,
    ) -> Option<Self> {
        let own = Self::of(vec![path.to_owned()]);
        if !Opening::is_shader_file(path) {
            if !may_hold_shaders(path, &files.text(path).ok()?) {
                return None;
            }
            let has_only_parts = is_script(path) && own.build(options, files).units().next().is_none();
            return has_only_parts.then(|| owner(path, options, files)).flatten().or(Some(own));
        }
        owner(path, options, files).or_else(|| {
            let is_include = is_cg_include(path) || own.build(options, files).lacks_main();
            if is_include { Self::for_include(path, options, files, open) } else { Some(own) }
        })
    }

    /// `None` for Cg or Godot's code that no shader includes, which cannot be compiled alone.
    pub fn for_include(
        path: &Path,
        options: &Options,
        files: &dyn Files,
        open: impl IntoIterator<Item = Self>,
    ) -> Option<Self> {
        let mut open = open.into_iter().filter(|it| it.wrapper.is_none());
        let found = open.find(|it| includes(&it.build(options, files), path));
        let found = found.or_else(|| includers(path, options, files).next().map(|(paths, _)| Self::of(paths)));
        if found.is_some() || is_cg_include(path) || extension(path) == "gdshaderinc" {
            found
        } else if stage_by_name(path).is_some() {
            // Its `main` may be misspelt.
            Some(Self::of(vec![path.to_owned()]))
        } else {
            let wrapper = Wrapper::round(path, &files.text(path).unwrap_or_default());
            Some(Self { paths: vec![wrapper.path.clone()], choice: 0, wrapper: Some(wrapper) })
        }
    }
}

pub fn is_cg_include(path: &Path) -> bool {
    matches!(&*extension(path), "cginc" | "hlsl")
}

/// A page, a script or data, which may have no shader in it and be none the worse.
pub fn is_script(path: &Path) -> bool {
    holds_named_code(path) || extension(path) == "json"
}

/// By a few words, since an editor may have any script, page or data open.
pub fn may_hold_shaders(path: &Path, text: &str) -> bool {
    let signs: &[&str] = match &*extension(path) {
        "shader" => return true,
        "ron" if file_name(path).eq_ignore_ascii_case("scene.ron") => return true,
        "ron" => &["fragment:", "vertex:", "from: \""],
        "json" => &["void main"],
        _ => &["void main", "gl_", "vec2", "vec3", "vec4", "fragmentShader", "x-shader"],
    };
    signs.iter().any(|sign| text.contains(sign))
}

fn includes(build: &Build, include: &Path) -> bool {
    let whole = absolute(include);
    build.included().into_iter().any(|path| absolute(path) == whole)
}

/// The nearest scene, script or page that names this file and runs it. Scenes come first.
fn owner(path: &Path, options: &Options, files: &dyn Files) -> Option<CheckTarget> {
    let name = file_name(path);
    let partners = partner_names(path);
    // A scene may name only the other half of a pair.
    let is_named = |text: &str| partners.iter().chain([&name]).any(|name| text.contains(name.as_str()));
    let mut near: Vec<_> =
        folders_above(path).take(FOLDERS).flat_map(|it| files.list(&it).unwrap_or_default()).collect();
    near.retain(|it| it != path && !Opening::is_shader_file(it) && !matches!(&*extension(it), "json" | "shader"));
    near.sort_by_key(|it| extension(it) != "ron");
    let naming = near.into_iter().filter(|it| files.text(it).is_ok_and(|text| is_named(&text)));
    naming.take(MOST_OWNERS).map(|it| CheckTarget::of(vec![it])).find(|target| {
        let build = target.build(options, files);
        build.units().any(|unit| unit.code.sources.find(path).is_some())
    })
}

/// The things to run that include this file, the nearest first: in its folder, in one above, or in one just within those.
pub fn includers<'a>(
    include: &'a Path,
    options: &'a Options,
    files: &'a dyn Files,
) -> impl Iterator<Item = (Vec<PathBuf>, Build)> + 'a {
    let folders = folders_above(include).take(FOLDERS).flat_map(move |folder| {
        let mut within = files.list(&folder).unwrap_or_default();
        within.retain(|entry| entry.is_dir());
        [folder].into_iter().chain(within)
    });
    folders.flat_map(move |folder| runnables_beside(&folder, files)).take(MOST_INCLUDERS).filter_map(move |runnable| {
        let build = Build::new(&runnable.paths, options, files);
        includes(&build, include).then_some((runnable.paths, build))
    })
}

/// One more file beside an include: a shader that only includes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Wrapper {
    pub path: PathBuf,
    pub text: Arc<str>,
    include: PathBuf,
}

impl Wrapper {
    pub fn round(include: &Path, code: &str) -> Self {
        let name = file_name(include);
        let is_vertex = stage_by_code(code) == Some(Stage::Vertex) || code.contains("\nattribute ");
        let path = include.with_file_name(format!("({name}).{}", if is_vertex { "vert" } else { "frag" }));
        Self { path, text: format!("void main() {{}}\n#include \"{name}\"\n").into(), include: normalize(include) }
    }

    /// Leaves no word of the extra file.
    pub fn hide(&self, diagnostics: &mut Vec<Diagnostic>) {
        let is_here = |it: &Diagnostic| it.place.as_ref().is_some_and(|place| place.path == self.path);
        diagnostics.retain(|it| it.is_error() || !is_here(it));
        for diagnostic in diagnostics.iter_mut().filter(|it| is_here(it)) {
            diagnostic.place = Some(Place::new(&self.include, 0..0));
        }
    }
}
