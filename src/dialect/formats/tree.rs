//! The files of a project's folder and of those within it.

use crate::source::{Files, file_name};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

/// A home folder may be opened too, and must not be read to its end.
const MOST_ENTRIES: usize = 4096;
const MOST_DEPTH: usize = 6;
/// What tools fetch or make.
const FOREIGN: [&str; 9] =
    ["node_modules", "bower_components", "vendor", "dist", "build", "target", "Library", "Temp", "__MACOSX"];

/// Each folder with its files, the nearest first. A folder's own folders are looked into if its files pass `goes_on`.
///
/// Hidden files are left out. They are editors' locks, and the `._` files in which macOS keeps another file's attributes.
pub(super) fn walk(top: &Path, files: &dyn Files, goes_on: impl Fn(&[PathBuf]) -> bool) -> Vec<Vec<PathBuf>> {
    let mut waiting = VecDeque::from([(files.list(top).unwrap_or_default(), 0)]);
    let (mut found, mut seen) = (Vec::new(), 0);
    while let Some((mut entries, depth)) = waiting.pop_front() {
        seen += entries.len();
        if depth > 0 && seen > MOST_ENTRIES {
            break;
        }
        entries.sort();
        let (mut own, mut within) = (Vec::new(), Vec::new());
        for entry in entries.into_iter().filter(|entry| !file_name(entry).starts_with('.')) {
            if FOREIGN.contains(&&*file_name(&entry)) {
                continue;
            }
            match files.list(&entry) {
                Ok(entries) => within.push((entries, depth + 1)),
                Err(_) => own.push(entry),
            }
        }
        if depth < MOST_DEPTH && goes_on(&own) {
            waiting.extend(within);
        }
        found.push(own);
    }
    found
}

/// The nearest first, and then by name. What tools fetch or make is not among them.
pub fn project_files(folder: &Path, files: &dyn Files) -> Vec<PathBuf> {
    walk(folder, files, |_| true).concat()
}
