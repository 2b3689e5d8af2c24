//! Includes that name a package, or a folder from which the shaders have been moved.

use super::{is_package, neighbours};
use crate::dialect::hosts::includes::{self, Missing, can_be_quoted};
use crate::dialect::unity::library;
use crate::dialect::{Clues, Opening};
use crate::source::{Diagnostic, Files, folders_above, in_any_case};
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};

pub fn find_includes(clues: &mut Clues, opening: &mut Opening) {
    let files = opening.files;
    let Some(shader) = clues.shaders.stages.values().flatten().next_back().map(|file| file.path.clone()) else {
        return;
    };
    if missing(clues).is_empty() {
        return;
    }
    // The first reading knew nothing of the project's own folder.
    clues.read_again(&includes::pragmas(&clues.shaders), files);
    includes::settle(clues, files, |clues| {
        let with_file = |missing: Missing| Some((missing.0.clone(), file_for(missing, &shader, opening)?));
        missing(clues).into_iter().filter_map(with_file).collect()
    });
}

/// Each name once, less those of Unity's own files.
fn missing(clues: &Clues) -> Vec<Missing> {
    let mut names = FxHashSet::default();
    let mut missing = includes::missing(clues);
    missing.retain(|(name, _)| library::include(name).is_none() && names.insert(name.clone()));
    missing
}

fn file_for((name, place): Missing, shader: &Path, opening: &mut Opening) -> Option<PathBuf> {
    if let Some(file) = in_package(&name, shader, opening.files) {
        return can_be_quoted(&file).then_some(file);
    }
    let file = by_ending(&name, shader, opening.files).filter(|file| can_be_quoted(file))?;
    let warning = Diagnostic::warning(format!("{name} is not there, so Fescue reads {}", file.display())).at(place);
    if !opening.diagnostics.contains(&warning) {
        opening.diagnostics.push(warning);
    }
    Some(file)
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
    Some(in_any_case(folder.join(within), files)).filter(|file| files.stamp(file).is_some())
}

/// Of the project's files with that name, the nearest of those whose folders agree the furthest back.
fn by_ending(name: &str, shader: &Path, files: &dyn Files) -> Option<PathBuf> {
    let shared = |path: &PathBuf| {
        path.iter().rev().zip(name.rsplit('/')).take_while(|(own, wanted)| own.eq_ignore_ascii_case(wanted)).count()
    };
    neighbours(shader, files).filter(|path| shared(path) > 0).min_by_key(|path| std::cmp::Reverse(shared(path)))
}
