//! glTF and GLB. An [`Outline`] is what the JSON alone tells; a [`Document`] has the buffers too, and gives meshes.

mod accessor;
mod animation;
mod assembly;
mod container;
mod draco;
mod extensions;
mod material;
mod nodes;
mod outline;
mod primitive;
#[cfg(test)]
mod tests;

pub use material::{Alpha, Material, Picture, PictureSource};
pub use outline::{Outline, Part};

use super::{Mesh, ParseError, json_error};
use crate::asset::{Error, image, read_whole};
use crate::plan::{AssetFile, Playback};
use ::gltf::json;
use container::{Address, Bytes};
use nodes::{Node, Scene};
use parking_lot::Mutex;
use primitive::Primitive;
use serde::Deserialize;
use serde_json::Value;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MOST_ATTRIBUTES: usize = 64;
/// How much of earlier models is kept, besides the latest.
const KEPT_BYTES: usize = 64 << 20;

/// What shapes need is checked at once. The rest stays JSON until it is used, so that a flaw there stops nothing else.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Root {
    extensions_required: Vec<String>,
    scene: Option<usize>,
    scenes: Vec<Scene>,
    nodes: Vec<Node>,
    meshes: Vec<Primitives>,
    accessors: Vec<json::Accessor>,
    buffer_views: Vec<json::buffer::View>,
    buffers: Vec<Buffer>,
    materials: Vec<Value>,
    textures: Vec<Value>,
    samplers: Vec<Value>,
    images: Vec<Value>,
    skins: Vec<Value>,
    animations: Vec<Value>,
}

#[derive(Deserialize)]
struct Buffer {
    uri: Option<String>,
}

#[derive(Deserialize)]
struct Primitives {
    name: Option<String>,
    primitives: Vec<Primitive>,
    /// Of the morph targets, for a node that gives none.
    #[serde(default)]
    weights: Vec<f32>,
}

impl Root {
    /// With the place of a GLB file's binary chunk.
    fn parse(bytes: &[u8]) -> Result<(Self, Option<Range<usize>>), ParseError> {
        let (source, chunk) = container::open(bytes)?;
        let root: Self = serde_json::from_str(&source).map_err(|error| unreadable(&source, error))?;
        match root.extensions_required.iter().find(|name| !extensions::is_followed(name)) {
            Some(name) => Err(ParseError::needing(name)),
            None => Ok((root, chunk)),
        }
    }
}

struct Document {
    root: Root,
    outline: Outline,
    buffers: Vec<Bytes>,
    /// For each material.
    uv_transforms: Vec<extensions::UvTransforms>,
}

impl Document {
    fn new(bytes: Vec<u8>, folder: &Path) -> Result<Self, ParseError> {
        let (mut root, chunk) = Root::parse(&bytes)?;
        let chunk = chunk.map(|range| Bytes::within(bytes, range));
        let buffers = container::buffers(std::mem::take(&mut root.buffers), chunk, folder)?;
        let uv_transforms = root.materials.iter().map(extensions::UvTransforms::of).collect();
        let document = Self { outline: Outline::new(&root, folder)?, root, buffers, uv_transforms };
        document.check_size()?;
        Ok(document)
    }

    fn open(path: &Path) -> Result<Self, Error> {
        Self::new(read_whole(path)?, folder_of(path)).map_err(|error| error.within(path))
    }

    /// Each of a model's draws and pictures is loaded by itself, and they should not each read the file.
    fn shared(file: &AssetFile) -> Result<Arc<Self>, Error> {
        /// The latest is first.
        static RECENT: Mutex<Vec<(AssetFile, Arc<Document>)>> = Mutex::new(Vec::new());
        let mut recent = RECENT.lock();
        let known = recent.extract_if(.., |(known, _)| known.path == file.path).next().filter(|it| it.0 == *file);
        let document = match known {
            Some((_, document)) => document,
            None => Arc::new(Self::open(&file.path)?),
        };
        let mut total = 0;
        recent.retain(|(_, other)| {
            total += other.buffer_bytes();
            total <= KEPT_BYTES
        });
        recent.insert(0, (file.clone(), document.clone()));
        Ok(document)
    }

    fn buffer_bytes(&self) -> usize {
        self.buffers.iter().map(|buffer| buffer.len()).sum()
    }

    fn picture(&self, index: usize) -> Result<::image::DynamicImage, ParseError> {
        let described = item(&self.root.images, index, "image")?;
        let decoded = match (described["bufferView"].as_u64(), described["uri"].as_str()) {
            (Some(view), _) => image::decode(self.view_bytes(view as usize)?),
            (None, Some(uri)) => image::decode(&container::decode_data(uri)?),
            (None, None) => Err("it has no data".into()),
        };
        decoded.map_err(|error| format!("image {index}: {}", error.message).into())
    }
}

/// `None` takes all parts.
pub fn load(file: &AssetFile, parts: Option<&[u32]>, playback: &Playback) -> Result<Mesh, Error> {
    let document = if parts.is_some() { Document::shared(file)? } else { Arc::new(Document::open(&file.path)?) };
    document.mesh(parts, playback).map_err(|error| error.within(&file.path))
}

pub fn embedded_picture(model: &AssetFile, index: u32) -> Result<::image::DynamicImage, Error> {
    Document::shared(model)?.picture(index as usize).map_err(|error| error.within(&model.path))
}

/// The files within its folder that a model names, as buffers or as pictures.
pub fn named_files(bytes: &[u8], folder: &Path) -> Result<Vec<PathBuf>, ParseError> {
    let (root, _) = Root::parse(bytes)?;
    let buffers = root.buffers.iter().filter_map(|buffer| buffer.uri.as_deref());
    let addresses = buffers.chain(root.images.iter().filter_map(|image| image["uri"].as_str())).map(Address::of);
    let file = |address| if let Address::File(name) = address { Some(folder.join(name)) } else { None };
    Ok(addresses.filter_map(file).collect())
}

pub fn folder_of(model: &Path) -> &Path {
    model.parent().unwrap_or(model)
}

fn unreadable(source: &str, error: serde_json::Error) -> ParseError {
    let any: Value = serde_json::from_str(source).unwrap_or_default();
    match any["asset"]["version"].as_str() {
        Some(version) if !version.starts_with('2') => format!("this is glTF {version}: export it as glTF 2.0").into(),
        _ => json_error(error),
    }
}

fn item<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T, ParseError> {
    list.get(index).ok_or_else(|| format!("there is no {what} {index}").into())
}

/// A scene needs a name for everything that it can choose, and a file need not give any.
fn name_or_number(described: &Value, what: &str, index: usize) -> String {
    match described["name"].as_str() {
        Some(name) if !name.is_empty() => name.into(),
        _ => format!("{what} {}", index + 1),
    }
}
