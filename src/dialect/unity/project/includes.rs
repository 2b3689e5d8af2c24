//! Includes that name a package, or a folder from which the shaders have been moved.

use super::{is_package, neighbours};
use crate::dialect::unity::library;
use crate::dialect::{Clues, Opening, Shaders};
use crate::source::{Diagnostic, Files, Place, folders_above};
use std::path::{Path, PathBuf};

/// How deep such files may include each other.
const MOST_ROUNDS: usize = 8;

/// Tells the preprocessor of [`Shaders::includes`].
pub fn include_pragmas(shaders: &Shaders) -> String {
    let each = shaders.includes.iter();
    each.map(|(name, file)| format!("#pragma fescue include \"{name}\" \"{}\"\n", file.display())).collect()
}

pub fn find_includes(clues: &mut Clues, opening: &mut Opening) {
    let files = opening.files;
    let Some(shader) = clues.shaders.stages.values().flatten().next_back().map(|file| file.path.clone()) else {
        return;
    };
    if missing(clues).is_empty() {
        return;
    }
    for _ in 0..MOST_ROUNDS {
        // Even in the first round, since the first reading knew nothing of the project's own folder.
        clues.read_again(&include_pragmas(&clues.shaders), files);
        let known = clues.shaders.includes.len();
        for (name, place) in missing(clues) {
            let in_package = in_package(&name, &shader, files);
            let is_guess = in_package.is_none();
            let Some(file) = in_package.or_else(|| by_ending(&name, &shader, files)) else { continue };
            if name.contains('"') || file.to_str().is_none_or(|it| it.contains(['"', '\n', '\r'])) {
                continue;
            }
            let warning =
                Diagnostic::warning(format!("{name} is not there, so Fescue reads {}", file.display())).at(place);
            if is_guess && !opening.diagnostics.contains(&warning) {
                opening.diagnostics.push(warning);
            }
            clues.shaders.includes.push((name, file));
        }
        if clues.shaders.includes.len() == known {
            return;
        }
    }
}

fn missing(clues: &Clues) -> Vec<(String, Option<Place>)> {
    let mut found: Vec<(String, _)> = Vec::new();
    for (name, place) in clues.unresolved_includes() {
        let is_known =
            clues.shaders.includes.iter().any(|(known, _)| known == name) || library::include(name).is_some();
        if !is_known && found.iter().all(|(other, _)| other != name) {
            found.push((name.into(), place));
        }
    }
    found
}

/// `Packages/com.you.kit/a.hlsl` is in the folder whose package.json has that name, whatever the folder is called.
fn in_package(name: &str, shader: &Path, files: &dyn Files) -> Option<PathBuf> {
    let (package, within) = name.strip_prefix("Packages/")?.split_once('/')?;
    let has_name = |folder: &PathBuf| {
        let text = files.text(&folder.join("package.json")).unwrap_or_default();
        serde_json::from_str::<serde_json::Value>(&text).is_ok_and(|manifest| manifest["name"] == package)
    };
    let installed = |project: PathBuf| ["Packages", "Library/PackageCache"].map(|it| files.list(&project.join(it)));
    let others = folders_above(shader).flat_map(installed).flatten().flatten();
    let folder = folders_above(shader).chain(others).filter(|folder| is_package(folder, files)).find(has_name)?;
    Some(folder.join(within)).filter(|file| files.stamp(file).is_some())
}

/// Of the project's files with that name, the nearest of those whose folders agree the furthest back.
fn by_ending(name: &str, shader: &Path, files: &dyn Files) -> Option<PathBuf> {
    let shared = |path: &PathBuf| {
        path.iter().rev().zip(name.rsplit('/')).take_while(|(own, wanted)| own.eq_ignore_ascii_case(wanted)).count()
    };
    neighbours(shader, files).filter(|path| shared(path) > 0).min_by_key(|path| std::cmp::Reverse(shared(path)))
}
