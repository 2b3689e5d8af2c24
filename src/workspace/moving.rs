//! After Save as, the picture goes on with the file that the user is now editing, and with all that went with it.

use super::assets::scene_text;
use super::project::Project;
use super::{Documents, file_name};
use crate::build::Build;
use crate::dialect::Opening;
use crate::plan::Stage;
use crate::project::{absolute, is_example};
use crate::scene::edit::{self, Change, Outline};
use std::path::{Path, PathBuf};

/// Puts `to` in place of `from` at the start of a path.
pub(super) fn rename(path: &mut PathBuf, from: &Path, to: &Path) {
    if let Ok(rest) = path.strip_prefix(from) {
        *path = absolute(&to.join(rest));
    }
}

/// `from` is a file, or an example that was saved as a folder. The project keeps its values. Gives a line for the
/// user, where there is more to do.
pub(super) fn follow_move(from: &Path, to: &Path, project: &mut Project, documents: &mut Documents) -> Option<String> {
    let mut message = None;
    if let Some(build) = project.plans.analysis()
        && !is_example(from)
        && build.documents.iter().any(|path| absolute(path) == from)
    {
        message = repoint_scene(build, documents, from, to);
        if message.is_none() && !repoint_paths(build, project.tuning.main_paths_mut(), from, to) {
            let (old, new) = (file_name(from), file_name(to));
            return Some(format!("The picture still uses {old}. Name {new} where {old} is included, to use it."));
        }
    }
    follow_paths(from, to, project);
    documents.files.set_checkpoint();
    message
}

/// In all that the project knows by a path.
pub(super) fn follow_paths(from: &Path, to: &Path, project: &mut Project) {
    let tuning = &mut project.tuning;
    let opened = tuning.paths.iter_mut().chain(tuning.entry.iter_mut().flatten());
    opened.chain(tuning.textures.values_mut()).chain(&mut tuning.audio).for_each(|path| rename(path, from, to));
    if tuning.mesh.as_ref().is_some_and(|mesh| Path::new(mesh) == from) {
        tuning.mesh = Some(to.to_string_lossy().into());
    }
    project.probing.follow_move(from, to);
}

/// Writes the new name into the scene's text, as one step that is not saved yet. `None` if no object runs the file.
fn repoint_scene(build: &Build, documents: &mut Documents, from: &Path, to: &Path) -> Option<String> {
    let (scene, before) = scene_text(build, documents)?;
    let (outline, mut edits) = (Outline::new(&before)?, Vec::new());
    for (object, named) in outline.objects().into_iter().zip(outline.shaders()) {
        let named = named.map(|name| name.map(|name| absolute(&scene.with_file_name(name))));
        // A stage that was found by its partner's name will not be found so any longer.
        let fits = |files: &[Option<PathBuf>; 2]| named.iter().zip(files).all(|(a, b)| a.is_none() || a == b);
        let mut running = build.stage_files().map(|files| files.map(|file| file.map(absolute)));
        let files = running.find(fits).filter(|[a, b]| a != b).unwrap_or(named.clone());
        if !files.iter().flatten().any(|file| file == from) {
            continue;
        }
        for ((stage, file), named) in [Stage::Vertex, Stage::Fragment].into_iter().zip(files).zip(named) {
            let Some(file) = file.filter(|file| file == from || named.is_none()) else { continue };
            let change = Change::Shader(stage, edit::file_name(scene, if file == from { to } else { &file }));
            edits.extend(outline.edits(&object, &change));
        }
    }
    let text = edit::apply(&before, &edits).ok()?;
    if text == *before {
        return None;
    }
    documents.set_text(scene, &text, None);
    Some(format!("{} now names {}. Save all to keep that.", file_name(scene), file_name(to)))
}

/// Names the project's main files outright, since a folder or a partner's name may no longer lead to them.
/// False if this file is not one of them.
fn repoint_paths(build: &Build, paths: &mut Vec<PathBuf>, from: &Path, to: &Path) -> bool {
    let mut main: Vec<_> = match build.scene.as_ref().filter(|scene| build.documents.contains(scene)) {
        Some(scene) => vec![absolute(scene)],
        None => build.shader_files().filter(|it| !is_example(it)).map(absolute).collect(),
    };
    let mut seen = std::collections::BTreeSet::new();
    main.retain(|file| seen.insert(file.clone()) && (file == from || (file != to && Opening::is_shader_file(to))));
    if main.iter().any(|file| file == from) {
        // What is left are the pictures and the model that came with them.
        let is_asset = |path: &PathBuf| !path.is_dir() && !seen.contains(path);
        *paths = main.into_iter().chain(paths.drain(..).filter(is_asset)).collect();
    }
    paths.iter().any(|path| path == from)
}
