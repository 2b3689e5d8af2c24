//! Lists the files of a project that may hold the page's shaders.

use crate::dialect::named::holds_named_code;
use crate::source::extension;
use percent_encoding::percent_decode_str;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::path::{Component, Path, PathBuf};

/// How many entries of folders are looked at.
const MOST_ENTRIES: usize = 50_000;
const SHADER_EXTENSIONS: [&str; 17] = [
    "glsl", "vert", "frag", "vs", "fs", "vsh", "fsh", "vertex", "fragment", "vshader", "fshader", "glslv", "glslf",
    "essl", "shader", "fx", "txt",
];
/// What is in them was made from files elsewhere, and the next build would undo an edit.
const OUTPUT_FOLDERS: [&str; 6] = ["dist", "build", "out", "_site", "target", "coverage"];

pub struct File {
    pub path: PathBuf,
    pub is_built: bool,
    /// The page asked for it.
    pub is_loaded: bool,
    /// It, or a folder that it is in, has the page's name.
    pub is_pages_namesake: bool,
}

pub struct Listing {
    /// The likeliest first.
    pub files: Vec<File>,
    pub is_complete: bool,
    /// The page is one of the files, and no bundler's output.
    pub knows_page: bool,
}

pub fn list(root: &Path, addresses: &[String]) -> Listing {
    let (mut found, is_complete) = walk(root);
    let mut by_name: FxHashMap<_, Vec<&PathBuf>> = FxHashMap::default();
    for path in &found {
        by_name.entry(path.file_name()).or_default().push(path);
    }
    let mut loaded = FxHashSet::default();
    for asked in addresses.iter().filter_map(|address| path_of(address)) {
        if is_within(root, &asked) {
            loaded.insert(asked);
        } else {
            // A dev server may serve a folder within the project, or put a base before its paths.
            let namesakes = by_name.get(&asked.file_name()).into_iter().flatten();
            let inner = namesakes.clone().find(|path| path.ends_with(&asked));
            loaded.extend(inner.or_else(|| namesakes.rev().find(|path| asked.ends_with(path))).map(|it| (*it).clone()));
        }
    }
    found.extend(loaded.iter().cloned());
    found.sort();
    found.dedup();

    // Another page's shaders are not this one's. A page that was built may come from any.
    let knows_page = loaded.iter().any(|path| is_page(path) && !is_built(path));
    found.retain(|path| !knows_page || !is_page(path) || loaded.contains(path));
    let page = addresses.first().and_then(|address| path_of(address)).unwrap_or_default();
    let page_name = page.iter().rev().filter_map(|part| Path::new(part).file_stem()).find(|name| *name != "index");
    let describe = |path: PathBuf| File {
        is_built: is_built(&path),
        is_loaded: loaded.contains(&path),
        is_pages_namesake: path.iter().any(|part| Path::new(part).file_stem() == page_name),
        path: root.join(path),
    };
    let mut files: Vec<File> = found.into_iter().map(describe).collect();
    files.sort_by_key(|file| (!file.is_loaded, file.is_built, file.path.components().count()));
    Listing { files, is_complete, knows_page }
}

/// Relative paths, the shallow first. Links to folders are not followed.
fn walk(root: &Path) -> (Vec<PathBuf>, bool) {
    let mut found = Vec::new();
    let mut folders = VecDeque::from([PathBuf::new()]);
    let mut seen = 0;
    while let Some(folder) = folders.pop_front() {
        for entry in std::fs::read_dir(root.join(&folder)).into_iter().flatten().flatten() {
            seen += 1;
            if seen > MOST_ENTRIES {
                return (found, false);
            }
            let path = folder.join(entry.file_name());
            match entry.file_type() {
                _ if is_skipped(&entry.file_name().to_string_lossy()) => {}
                Ok(kind) if kind.is_dir() && is_copy_of_three(&entry.path()) => {}
                Ok(kind) if kind.is_dir() => folders.push_back(path),
                Ok(kind) if kind.is_file() && may_hold_code(&path) => found.push(path),
                Ok(kind) if kind.is_symlink() && is_within(root, &path) => found.push(path),
                _ => {}
            }
        }
    }
    (found, true)
}

fn is_skipped(name: &str) -> bool {
    name.starts_with('.') || matches!(name, "node_modules" | "bower_components")
}

/// Its thousand scripts are not the user's. Those that the page loads are searched all the same.
fn is_copy_of_three(folder: &Path) -> bool {
    let has_library = ["build/three.module.js", "build/three.js"].iter().any(|file| folder.join(file).is_file());
    has_library && ["src/renderers", "examples/jsm", "examples/js"].iter().any(|part| folder.join(part).is_dir())
}

fn may_hold_code(path: &Path) -> bool {
    holds_named_code(path) || SHADER_EXTENSIONS.contains(&&*extension(path))
}

pub fn is_page(path: &Path) -> bool {
    matches!(&*extension(path), "html" | "htm")
}

fn is_built(path: &Path) -> bool {
    path.iter().any(|part| OUTPUT_FOLDERS.iter().any(|name| part.eq_ignore_ascii_case(name)))
}

/// Whether a relative path names a file of code that really lies in the project.
fn is_within(root: &Path, path: &Path) -> bool {
    let (Ok(root), Ok(file)) = (root.canonicalize(), root.join(path).canonicalize()) else { return false };
    may_hold_code(path) && file.starts_with(root) && file.is_file()
}

/// `None` for an address that leads into a skipped folder, or out of the project.
fn path_of(address: &str) -> Option<PathBuf> {
    let mut text = percent_decode_str(address.split(['?', '#']).next()?).decode_utf8().ok()?.into_owned();
    if text.is_empty() || text.ends_with('/') {
        text += "index.html";
    }
    let path = PathBuf::from(text.trim_start_matches('/'));
    let is_plain = |part: Component| matches!(part, Component::Normal(name) if !is_skipped(&name.to_string_lossy()));
    (path.components().all(is_plain) && may_hold_code(&path)).then_some(path)
}
