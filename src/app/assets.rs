//! Gives a project another image or model: in its scene's text if it has one, and in its remembered values if not.

use super::{App, widgets};
use crate::build::{Build, Control};
use crate::scene::edit::{Change, Outline, Replacement, Summary, file_name};
use std::path::Path;
use std::sync::Arc;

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

    pub(super) fn set_mesh(&mut self, build: &Build, file: &Path) {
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

    /// The project's scene, if it is one of the user's documents. Its tab may be closed.
    pub(super) fn scene_text<'a>(&self, build: &'a Build) -> Option<(&'a Path, Arc<str>)> {
        let scene = build.scene.as_ref().filter(|scene| build.documents.contains(scene))?;
        Some((scene, self.documents.text(scene).or_else(|| build.text(scene))?))
    }

    pub(super) fn edit_scene(&mut self, scene: &Path, text: &str, change: &Replacement, gesture: Option<u64>) {
        let edited = [&text[..change.range.start], &change.text, &text[change.range.end..]].concat();
        self.documents.set_text(scene, &edited, gesture);
        self.exchange.flush = true;
    }
}
