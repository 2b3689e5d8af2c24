//! A project's files, from the nearest to a shader outwards.

use crate::source::{Files, file_name, folders_above, normalize};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

/// The search is made in each build, so a large project is not read to its end.
const MOST_FOLDERS: usize = 256;

/// A relative path's folder may be empty.
pub fn entries(folder: &Path, files: &dyn Files) -> Vec<PathBuf> {
    let listed = files.list(if folder.as_os_str().is_empty() { Path::new(".") } else { folder }).unwrap_or_default();
    let mut entries: Vec<_> = listed.iter().map(|entry| normalize(entry)).collect();
    entries.sort();
    entries
}

/// Those within `root`, which holds the shader. What has an extension is taken for a file, and hidden things are left out.
pub fn files_near<'a>(shader: &Path, root: &Path, files: &'a dyn Files) -> impl Iterator<Item = PathBuf> + use<'a> {
    let depth = folders_above(shader).position(|folder| folder == root).unwrap_or(0);
    let above: Vec<_> = folders_above(shader).take(depth + 1).collect();
    let (mut above, mut waiting, mut seen) = (above.into_iter(), VecDeque::new(), FxHashSet::default());
    let each_folder = std::iter::from_fn(move || {
        let folder: PathBuf = waiting.pop_front().or_else(|| above.next())?;
        seen.insert(normalize(&std::path::absolute(Path::new(".").join(&folder)).ok()?));
        let is_new = |entry: &PathBuf| std::path::absolute(entry).is_ok_and(|it| !seen.contains(&normalize(&it)));
        let visible = entries(&folder, files).into_iter().filter(|entry| !file_name(entry).starts_with('.'));
        let (own, within): (Vec<_>, Vec<_>) = visible.partition(|entry| has_file_extension(entry));
        waiting.extend(within.into_iter().filter(is_new));
        Some(own)
    });
    each_folder.take(MOST_FOLDERS).flatten()
}

/// Folders are called `1. Basics` and `v1.2` too.
fn has_file_extension(path: &Path) -> bool {
    let extension = path.extension().and_then(|it| it.to_str());
    extension.is_some_and(|it| it.starts_with(|first: char| first.is_ascii_alphabetic()) && !it.contains(' '))
}
