//! What the user chooses beside the paths.

use crate::asset::{is_model_by_name, is_texture_by_name};
use crate::dialect::Environment;
use crate::media::is_audio_by_name;
use crate::plan::Binding;
use std::path::PathBuf;
use std::sync::Arc;

/// The options that go with paths.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub set: Vec<(String, Vec<f64>)>,
    /// Widgets' values, of which only those that [rebuild](super::Control::rebuilds) count. They change no default.
    pub tuned: Vec<(String, Vec<f64>)>,
    /// Uniforms that the user has tied to an input, by their controls' names. They keep their controls and defaults.
    pub tied: Vec<(String, Binding)>,
    /// Constants that a controller has set, by their controls' names. They are read from uniforms.
    pub controlled: Vec<String>,
    /// Takes the place of the preset that the scene chooses. An empty name is none.
    pub preset: Option<String>,
    pub textures: Vec<(String, PathBuf)>,
    /// Takes the place of the scene's sound file.
    pub audio: Option<PathBuf>,
    /// The samplers that read the sound, besides those that their host or scene gives it to.
    pub audio_samplers: Vec<String>,
    /// The window records the sound that is heard, so there is a source though there may be no file.
    pub records: bool,
    pub mesh: Option<String>,
    pub dialect: Option<String>,
    pub include_folders: Vec<PathBuf>,
    /// The driver's extensions, which desktop code sees as macros. They matter only to a build that
    /// [tests them](super::Build::tests_extensions).
    pub extensions: Arc<[String]>,
    pub defines: Vec<(String, String)>,
    /// Which of a page's shader pairs: an index into [`Build::choices`](super::Build::choices).
    pub choice: usize,
    /// Put a vertex and fragment pair on the built-in grass field.
    pub on_grass: bool,
}

impl Options {
    /// In place of a texture's file, it stands for whichever sound is chosen.
    pub const CHOSEN_AUDIO: &str = "audio";

    pub(super) fn environment(&self) -> Environment {
        Environment { include_folders: self.include_folders.clone(), extensions: self.extensions.clone() }
    }

    /// Takes images, models and sounds out of the paths: they become `u_tex0`, `u_tex1`..., the mesh and the audio.
    /// Sounds are taken out of the textures too.
    pub(super) fn absorb(&mut self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let is_sound =
            |(_, path): &mut (String, PathBuf)| is_audio_by_name(path) || path.as_os_str() == Self::CHOSEN_AUDIO;
        for (sampler, path) in self.textures.extract_if(.., is_sound) {
            self.audio_samplers.push(sampler);
            if self.audio.is_none() && is_audio_by_name(&path) {
                self.audio = Some(path);
            }
        }
        let (mut rest, mut images) = (Vec::new(), 0..);
        for path in paths {
            match path {
                _ if is_texture_by_name(path) && paths.len() > 1 => {
                    self.textures.extend(images.next().map(|index| (format!("u_tex{index}"), path.clone())));
                }
                _ if is_model_by_name(path) && paths.len() > 1 => self.mesh = Some(path.to_string_lossy().into()),
                _ if is_audio_by_name(path) && paths.len() > 1 => _ = self.audio.get_or_insert_with(|| path.clone()),
                _ => rest.push(path.clone()),
            }
        }
        if rest.is_empty() { paths.to_vec() } else { rest }
    }
}
