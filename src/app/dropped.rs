//! Files that are dropped on the window: an image goes to a sampler, a model takes the mesh's place,
//! and anything else is opened.

use super::{App, widgets};
use crate::asset::{IMAGE_EXTENSIONS, MODEL_EXTENSIONS};
use crate::build::{Build, Control, ControlKind};
use crate::plan::{ImageSource, TextureSource};
use crate::project::{absolute, read_text};
use crate::scene::edit::{Change, Outline, Replacement, Summary, file_name};
use crate::source::extension;
use std::path::Path;

pub fn accept(app: &mut App) {
    let dropped: Vec<_> =
        app.context.input(|input| input.raw.dropped_files.iter().map(|it| absolute(it.path())).collect());
    let (mut projects, mut filled) = (Vec::new(), Vec::new());
    for path in dropped {
        match app.build() {
            Some(build) if IMAGE_EXTENSIONS.contains(&&*extension(&path)) => {
                match sampler_for(&build, &path, &filled) {
                    Some(sampler) => {
                        app.set_texture(&build, sampler, &path);
                        filled.push(sampler.name.clone());
                    }
                    None => {
                        app.notify("The shader has no sampler for this image. Declare one: uniform sampler2D picture;")
                    }
                }
            }
            Some(build) if is_model(&path) => app.set_mesh(&build, &path),
            _ => projects.push(path),
        }
    }
    if !projects.is_empty() {
        app.open(projects);
    }
}

/// Scripts and JSON may hold a three.js model, or shaders.
fn is_model(path: &Path) -> bool {
    match &*extension(path) {
        "js" | "json" => read_text(path).is_ok_and(|text| text.contains("\"vertices\"") && text.contains("\"faces\"")),
        other => MODEL_EXTENSIONS.contains(&other),
    }
}

/// The sampler that the file is named after, or the first with no image of its own, or the first.
fn sampler_for<'a>(build: &'a Build, file: &Path, filled: &[String]) -> Option<&'a Control> {
    let stem = file.file_stem()?.to_string_lossy().to_lowercase();
    let ranked = build.controls.iter().filter(|control| !filled.contains(&control.name)).filter_map(|control| {
        let ControlKind::Texture(texture) = &control.kind else { return None };
        let TextureSource::Image(image) = &texture.source else { return None };
        Some(((control.name.to_lowercase() != stem, matches!(image, ImageSource::Files { .. })), control))
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, control)| control)
}

impl App {
    pub(super) fn set_texture(&mut self, build: &Build, sampler: &Control, file: &Path) {
        let declared_in = sampler.place.as_ref().map(|place| place.path.as_path());
        let owns = |object: &Summary| {
            object.textures.iter().any(|(name, _)| *name == sampler.name)
                || object.shaders.iter().any(|shader| declared_in.is_some_and(|path| path.ends_with(shader)))
        };
        let change = |file| Change::Texture { sampler: sampler.name.clone(), file };
        if !self.change_scene(build, owns, file, change) {
            self.tuning.textures.insert(sampler.name.clone(), file.to_owned());
            self.rebuild();
        }
        self.notify(format!("{} now reads {}.", sampler.name, widgets::file_name(file)));
    }

    fn set_mesh(&mut self, build: &Build, file: &Path) {
        if !self.change_scene(build, |object| object.mesh.is_some(), file, Change::MeshFile) {
            self.tuning.mesh = Some(file.to_string_lossy().into_owned());
            self.rebuild();
        }
        self.viewpoint.orbit = Default::default();
        self.notify(format!("The mesh is now {}.", widgets::file_name(file)));
    }

    /// Writes a file's name into the scene, at the first object that `fits`. False with no scene to write to.
    fn change_scene(
        &mut self,
        build: &Build,
        fits: impl Fn(&Summary) -> bool,
        file: &Path,
        change: impl FnOnce(String) -> Change,
    ) -> bool {
        let Some((scene, text)) = self.scene_text(build) else { return false };
        let replacement = Outline::new(&text).and_then(|outline| {
            let object = outline.summaries().iter().position(fits).unwrap_or(0);
            outline.change(object, &change(file_name(scene, file)))
        });
        replacement.map(|replacement| self.edit_scene(scene, &text, &replacement, None)).is_some()
    }

    /// The project's scene, if it is one of the user's documents.
    pub(super) fn scene_text<'a>(&self, build: &'a Build) -> Option<(&'a Path, std::sync::Arc<str>)> {
        let scene = build.scene.as_ref().filter(|scene| build.documents.contains(scene))?;
        Some((scene, self.documents.text(scene)?))
    }

    pub(super) fn edit_scene(&mut self, scene: &Path, text: &str, change: &Replacement, gesture: Option<u64>) {
        let edited = [&text[..change.range.start], &change.text, &text[change.range.end..]].concat();
        self.documents.set_text(scene, &edited, gesture);
        self.exchange.flush = true;
    }
}
