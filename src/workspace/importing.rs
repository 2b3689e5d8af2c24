//! Copies a picture or a model that lies outside a project into it.

use super::Documents;
use super::project::Project;
use super::scenes::{self, SceneError};
use crate::asset::files_named_by;
use crate::project::{absolute, is_example};
use crate::scene::edit::{self, Address, Edit, Outline, free_name, quoted};
use std::io;
use std::path::{Path, PathBuf};

/// Copies the picture or the model that is named at an address into the scene's folder, and names the copy there.
pub(super) fn import(
    address: &Address,
    project: &mut Project,
    documents: &mut Documents,
) -> Result<String, SceneError> {
    let (scene, text) = scenes::open(project, documents)?;
    let outline = Outline::new(&text).ok_or(edit::EditError::Unreadable)?;
    let name = outline.word(address).ok_or_else(|| edit::EditError::Missing(address.clone()))?;
    let file = absolute(&scene.with_file_name(name));
    if is_example(&scene) {
        return Err(SceneError::Example);
    }
    let copy = copy_with_parts(&file, &scene.with_file_name(""))
        .map_err(|error| SceneError::NotCopied(file.clone(), error))?;
    let name = edit::file_name(&scene, &copy);
    scenes::edit(project, documents, &[Edit::Set(address.clone(), quoted(&name))], None)?;
    Ok(format!("Copied {name} into the project."))
}

/// A model with other files gets a folder, in which they lie as they did. No file is replaced.
fn copy_with_parts(file: &Path, folder: &Path) -> io::Result<PathBuf> {
    let (parts, stem) = (files_named_by(file), file.file_stem().unwrap_or_default().to_string_lossy());
    let is_there = |path: PathBuf| path.symlink_metadata().is_ok();
    if parts.is_empty() {
        let named = |stem: &str| folder.join(stem).with_added_extension(file.extension().unwrap_or_default());
        let copy = named(&free_name(&stem, |stem| is_there(named(stem))));
        return std::fs::copy(file, &copy).map(|_| copy);
    }
    let all: Vec<_> = [file.to_owned()].into_iter().chain(parts.iter().map(|part| absolute(part))).collect();
    let top =
        file.ancestors().skip(1).find(|top| all.iter().all(|it| it.starts_with(top))).ok_or(io::ErrorKind::NotFound)?;
    let folder = folder.join(free_name(&stem, |name| is_there(folder.join(name))));
    let moved = |path: &Path| folder.join(path.strip_prefix(top).unwrap_or(path));
    for part in all.iter().filter(|part| part.is_file()) {
        let copy = moved(part);
        std::fs::create_dir_all(copy.parent().unwrap_or(&folder))?;
        std::fs::copy(part, copy)?;
    }
    Ok(moved(file))
}
