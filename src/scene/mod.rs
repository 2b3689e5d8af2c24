//! `scene.ron`: objects, passes, camera and lights, read into a [`Plan`]. docs/scenes.md is its reference.
//!
//! A draw holds only what the scene states; `build` adds what its shaders ask for by name.
//! Whatever an earlier format accepts must keep its meaning, since users' scenes are stored in it.

mod buffers;
mod controllers;
mod data;
pub mod edit;
mod geometry;
mod inputs;
mod keys;
mod object;
mod parts;
mod presets;
mod raster;
mod reader;
mod staging;
mod state;
mod syntax;
#[cfg(test)]
mod tests;
mod textures;
mod tokens;
pub mod tracks;
mod value;

pub use controllers::{bind, spell_mappings, unbind};
pub use geometry::mesh_named;
pub use keys::MOST_KEYS;
pub use parts::play_named;
pub use presets::{Presets, no_such_preset};
pub use reader::{MOST_DRAWS, read};
pub use staging::{Bind, Staging};
pub use textures::audio_texture_text;
pub use value::MOST_NAMES;

use crate::plan::{AssetFile, Plan, StageMap};
use crate::source::{Diagnostic, Files, Place, did_you_mean, extension, likely_spelling};
use std::path::{Path, PathBuf};

/// The newest format that this release reads.
pub const VERSION: u32 = 3;

#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// `None` when there is an error among the diagnostics.
    pub plan: Option<Plan<Shaders>>,
    pub diagnostics: Vec<Diagnostic>,
    /// By the first byte of each word that is not known: those that can stand there.
    pub choices: std::collections::BTreeMap<usize, Vec<String>>,
    /// Every file that the scene names, missing ones included.
    pub files: Vec<PathBuf>,
    pub page: Option<Page>,
    pub presets: Presets,
    pub mappings: Vec<crate::controller::Mapping>,
    /// Where else its shaders' includes are looked for.
    pub include_folders: Vec<PathBuf>,
    /// The file of its sound shader.
    pub sound: Option<PathBuf>,
}

/// Where a scene was captured from. Reading it runs nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    /// As written: a web address, or a file relative to the scene.
    pub address: String,
    pub root: Option<PathBuf>,
    /// Seconds.
    pub wait: Option<f32>,
}

/// An object's shaders. At least one stage is named.
#[derive(Clone, Debug, PartialEq)]
pub struct Shaders {
    /// What the scene calls the object.
    pub name: Option<String>,
    pub vertex: Option<PathBuf>,
    pub fragment: Option<PathBuf>,
    pub staging: Staging,
    /// For a model's part: its object's lone shader, whose partner it takes if its own has none.
    pub inherited: Option<PathBuf>,
    /// In place of those two: files that are opened as they would be alone. A material's name is the fragment's part.
    pub from: Vec<PathBuf>,
    /// For a stage that is a part of its file: the name after the `#`, and where the scene gives it.
    pub parts: StageMap<(String, Place)>,
    pub dialect: Option<String>,
    pub dialect_place: Option<Place>,
    pub defines: Vec<(String, String)>,
    pub stated: Stated,
    /// The whole object.
    pub place: Place,
    /// The uniforms, textures and attributes that the object sets.
    pub names: Vec<(String, Place)>,
    /// The uniforms that are written as text, as `"#rrggbb"` is.
    pub colours: Vec<String>,
    /// The samplers whose pictures have no stated `flip`, and so stand upright on the mesh's uvs.
    pub upright: Vec<String>,
    /// The samplers whose pictures have a stated `flip`.
    pub flip_stated: Vec<String>,
    /// The samplers whose pictures have a stated `srgb`.
    pub srgb_stated: Vec<String>,
}

/// What the scene said itself. The rest is left to the shaders' host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stated {
    pub geometry: bool,
    pub blend: bool,
    pub depth: bool,
    pub cull: bool,
    pub primitive: bool,
    /// It is drawn where it is listed, even if it blends.
    pub order: bool,
}

/// `preset` takes the place of the one that the scene chooses. An empty name is none.
pub fn load(path: &Path, preset: Option<&str>, files: &dyn Files) -> Scene {
    match files.text(path) {
        Ok(text) => reader::read(path, &text, preset, files),
        Err(error) => {
            let diagnostics = vec![Diagnostic::error(format!("cannot read {}: {error}", path.display()))];
            Scene { diagnostics, ..Scene::default() }
        }
    }
}

/// A mesh or an image for a plan. The error says that there is no such file, and which may be meant.
pub fn asset_file(path: &Path, files: &dyn Files) -> Result<AssetFile, String> {
    let stamp = files.stamp(path).ok_or_else(|| no_such_file(path, likely_file(path, files).as_deref()))?;
    let buffers = buffers_of(path, files).into_iter().filter_map(|buffer| files.stamp(&buffer));
    Ok(AssetFile { path: path.to_owned(), stamp: buffers.fold(stamp, u64::wrapping_add) })
}

/// The files that may hold a glTF model's vertices: the `.bin` files beside it.
pub fn buffers_of(model: &Path, files: &dyn Files) -> Vec<PathBuf> {
    let beside = model.parent().filter(|_| extension(model) == "gltf").and_then(|folder| files.list(folder).ok());
    beside.into_iter().flatten().filter(|file| extension(file) == "bin").collect()
}

/// The name of a neighbour that is spelled much like a missing file.
fn likely_file(missing: &Path, files: &dyn Files) -> Option<String> {
    let neighbours = files.list(missing.parent()?).ok()?;
    let names = neighbours.iter().filter_map(|path| path.file_name()?.to_str());
    likely_spelling(missing.file_name()?.to_str()?, names).map(str::to_owned)
}

fn no_such_file(path: &Path, likely: Option<&str>) -> String {
    format!("there is no file {}{}", path.display(), did_you_mean(likely))
}
