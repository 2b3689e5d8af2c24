//! The scene that goes with one file: `wave.frag.ron` is run in the place of `wave.frag`.

use super::{Opening, pair};
use crate::source::{extension, file_name};
use std::path::{Path, PathBuf};

/// Whether or not there is such a file.
pub fn companion_of(file: &Path) -> PathBuf {
    file.with_added_extension("ron")
}

/// The companion of one of these files, or of a lone shader's partner, if it names them all.
pub(super) fn find(paths: &[PathBuf], opening: &mut Opening) -> Option<PathBuf> {
    let mut owners = paths.to_vec();
    match paths {
        [only] if extension(only) == "ron" => return None,
        [only] => owners.extend(pair::partner_names(only).iter().map(|name| only.with_file_name(name))),
        _ => {}
    }
    opening.dependencies.extend(paths.iter().map(|path| companion_of(path)));
    let files = opening.files;
    owners.iter().map(|owner| companion_of(owner)).find(|scene| {
        // Half-typed text is still the one to run, and to show the mistakes of.
        let is_own = matches!(paths, [only] if companion_of(only) == *scene);
        let names_all = || files.text(scene).is_ok_and(|text| paths.iter().all(|path| text.contains(&file_name(path))));
        files.stamp(scene).is_some() && (is_own || names_all())
    })
}
