//! Includes that the preprocessor cannot find by their names, and whose files a host looks for in the project.

use crate::dialect::{Clues, Shaders};
use crate::source::{Files, Place};
use std::path::{Path, PathBuf};

/// How deep such files may include each other.
const MOST_ROUNDS: usize = 16;

/// An include's name, and where it stands.
pub type Missing = (String, Option<Place>);

/// Tells the preprocessor of [`Shaders::includes`].
pub fn pragmas(shaders: &Shaders) -> String {
    let each = shaders.includes.iter();
    each.map(|(name, file)| format!("#pragma fescue include \"{name}\" \"{}\"\n", file.display())).collect()
}

/// Whether such a pragma can name it.
pub fn can_be_quoted(path: &Path) -> bool {
    path.to_str().is_some_and(|it| !it.contains(['"', '\n', '\r']))
}

/// Those with no file yet, once for each stage that has them.
pub fn missing(clues: &Clues) -> Vec<Missing> {
    let is_settled = |name: &str| name.contains('"') || clues.shaders.includes.iter().any(|(known, _)| known == name);
    let open = clues.unresolved_includes().filter(|(name, _)| !is_settled(name));
    open.map(|(name, place)| (name.into(), place)).collect()
}

/// Reads the code again with the files that `find` gives for the missing names, until it gives no more.
pub fn settle(clues: &mut Clues, files: &dyn Files, mut find: impl FnMut(&Clues) -> Vec<(String, PathBuf)>) {
    for _ in 0..MOST_ROUNDS {
        let mut found = find(clues);
        if found.is_empty() {
            return;
        }
        clues.shaders.includes.append(&mut found);
        clues.read_again(&pragmas(&clues.shaders), files);
    }
}
