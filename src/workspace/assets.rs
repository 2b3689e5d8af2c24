//! Gives a project another picture or model: in its scene's text if it has one, and in its tuning if not.

use super::additions::{self, Addition};
use super::project::Project;
use super::values::entries_to_write;
use super::{Documents, file_name};
use crate::asset::{MODEL_EXTENSIONS, is_texture_by_name};
use crate::build::{Build, Control, ControlKind};
use crate::plan::{ImageSource, TextureSource, camera_named};
use crate::project::read_text;
use crate::scene::edit::{self, Address, Change, Edit, Outline};
use crate::source::extension;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) fn is_asset(path: &Path) -> bool {
    match &*extension(path) {
        _ if path.is_dir() => false,
        // Scripts and JSON may hold a three.js model, or shaders.
        "js" | "json" => read_text(path).is_ok_and(|text| text.contains("\"vertices\"") && text.contains("\"faces\"")),
        other => MODEL_EXTENSIONS.contains(&other) || is_texture_by_name(path),
    }
}

/// A picture goes to a sampler, and a model takes the mesh's place. Gives a line for the user.
pub(super) fn attach(files: &[PathBuf], project: &mut Project, documents: &mut Documents) -> String {
    if let ([model], Some(_)) = (files, project.empty_folder())
        && !is_texture_by_name(model)
    {
        let added = additions::add(&Addition::Model(model.clone()), None, project, documents);
        return added.unwrap_or_else(|error| error.to_string());
    }
    let mut message = String::from("Open a shader first: a picture or a model is put on the one that is open.");
    let Some(build) = project.plans.analysis().filter(|it| !it.documents.is_empty()).cloned() else { return message };
    let mut filled = Vec::new();
    for file in files {
        message = if !is_texture_by_name(file) {
            set_mesh(&build, file, project, documents)
        } else if let Some(sampler) = sampler_for(&build, file, &filled) {
            filled.push(sampler.name.clone());
            set_texture(&build, sampler, file, project, documents)
        } else {
            "The shader has no sampler for this image. Declare one: uniform sampler2D picture;".into()
        };
    }
    message
}

/// The sampler that the file is named after, or the first with no image of its own, or the first.
fn sampler_for<'a>(build: &'a Build, file: &Path, filled: &[String]) -> Option<&'a Control> {
    let stem = file.file_stem()?.to_string_lossy().to_lowercase();
    let ranked = build.controls.iter().filter(|control| !filled.contains(&control.name)).filter_map(|control| {
        let ControlKind::Texture(texture) = &control.kind else { return None };
        let TextureSource::Image(image) = &texture.source else { return None };
        Some(((control.variable.to_lowercase() != stem, matches!(image, ImageSource::Files { .. })), control))
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, control)| control)
}

pub(super) fn set_texture(
    build: &Build,
    sampler: &Control,
    file: &Path,
    project: &mut Project,
    documents: &mut Documents,
) -> String {
    let objects = |_: &Outline| objects_of(build, sampler);
    let (name, is_camera) = (sampler.variable.clone(), camera_named(file).is_some());
    let change = |file| if is_camera { Change::Camera(name) } else { Change::Texture { sampler: name, file } };
    if !change_scene(build, documents, objects, file, change) {
        project.tuning.textures.insert(sampler.variable.clone(), file.to_owned());
    }
    format!("{} now reads {}.", sampler.label, if is_camera { "the camera".into() } else { file_name(file) })
}

/// Where a sampler's texture is to be written in the scene.
pub(super) fn objects_of(build: &Build, sampler: &Control) -> Vec<Address> {
    let built = build.scene.as_ref().and_then(|scene| Outline::new(build.text_ref(scene)?));
    entries_to_write(sampler).filter_map(|entry| built.as_ref()?.address_at(entry.object.range.start)).collect()
}

fn set_mesh(build: &Build, file: &Path, project: &mut Project, documents: &mut Documents) -> String {
    let first_with_mesh = |outline: &Outline| {
        let object = outline.objects().into_iter().find(|object| outline.get(&object.field("mesh")).is_some());
        vec![object.unwrap_or(Address::object(0))]
    };
    if !change_scene(build, documents, first_with_mesh, file, Change::MeshFile) {
        project.tuning.mesh = Some(file.to_string_lossy().into_owned());
    }
    project.viewpoint.orbit = Default::default();
    format!("The mesh is now {}.", file_name(file))
}

/// Writes a file's name into the scene, at each of the `objects`. False with no scene to write to.
fn change_scene(
    build: &Build,
    documents: &mut Documents,
    objects: impl FnOnce(&Outline) -> Vec<Address>,
    file: &Path,
    change: impl FnOnce(String) -> Change,
) -> bool {
    edit_scene(build, documents, |scene, outline| {
        let change = change(edit::file_name(scene, file));
        objects(outline).iter().flat_map(|object| outline.edits(object, &change)).collect()
    })
}

/// `edits` is given the scene's path and its text's outline. False with no scene to write to.
pub(super) fn edit_scene(
    build: &Build,
    documents: &mut Documents,
    edits: impl FnOnce(&Path, &Outline) -> Vec<Edit>,
) -> bool {
    let Some((scene, text)) = scene_text(build, documents) else { return false };
    let changed = Outline::new(&text).and_then(|outline| edit::apply(&text, &edits(scene, &outline)).ok());
    let Some(text) = changed else { return false };
    documents.set_text(scene, &text, None);
    documents.files.set_checkpoint();
    true
}

/// The project's scene, if it is one of the user's documents. Its tab may be closed.
pub fn scene_text<'a>(build: &'a Build, documents: &Documents) -> Option<(&'a Path, Arc<str>)> {
    let scene = build.scene.as_ref().filter(|scene| build.documents.contains(scene))?;
    Some((scene, documents.files.text(scene).or_else(|| build.text(scene))?))
}
