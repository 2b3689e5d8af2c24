//! Meshes, images, instances and the camera, as plain data.
//!
//! Everything here turns a part of a [`Plan`](crate::plan::Plan) into numbers that the engine can
//! upload. It knows nothing of GL. An error names the file at fault.

mod bounds;
pub mod camera;
pub mod channel;
mod cube;
pub mod data;
pub mod deformation;
mod error;
mod gray_exr;
mod image;
mod instances;
mod mesh;
mod model;
mod normals;
mod points;
mod polygon;
mod psd;
pub mod rig;
mod shapes;
mod stand_ins;
mod submesh;
mod tiff;
mod unity_material;
mod values;

pub use self::image::{Image, ImageKind, picture_size};
pub use crate::media::Pixels;
pub use bounds::Bounds;
pub use error::Error;
pub use gray_exr::GrayExr;
pub use instances::Placement;
pub use mesh::Mesh;
pub use model::{Alpha, Material, Outline, Part, Picture, PictureSource, files_named_by};
pub use shapes::segments_of;
pub use stand_ins::SAMPLE_SIZE;
pub use submesh::{Elements, Submesh};
pub use unity_material::unity_material_as_text;
pub use values::{Rate, Values};

use error::ParseError;
use std::path::Path;

/// The extensions of model files, in lower case.
pub const MODEL_EXTENSIONS: [&str; 6] = ["obj", "ply", "gltf", "glb", "js", "json"];

/// Whether its name alone says that it is a model. A script or JSON may hold shaders instead.
pub fn is_model_by_name(path: &std::path::Path) -> bool {
    let extension = crate::source::extension(path);
    MODEL_EXTENSIONS.contains(&&*extension) && !matches!(&*extension, "js" | "json")
}
/// The usual extensions of images. A file's content, and not its name, decides how it is read.
pub const IMAGE_EXTENSIONS: [&str; 11] =
    ["png", "jpg", "jpeg", "webp", "exr", "hdr", "tga", "bmp", "tif", "tiff", "psd"];

/// The extensions of all that a sampler can be given: images and videos.
pub fn texture_extensions() -> Vec<&'static str> {
    [&IMAGE_EXTENSIONS[..], &crate::plan::VIDEO_EXTENSIONS].concat()
}

pub fn is_texture_by_name(path: &Path) -> bool {
    texture_extensions().contains(&&*crate::source::extension(path))
}

/// What is refused, before any memory is spent on it.
pub mod limits {
    pub const VERTICES: usize = 1 << 24;
    pub const TRIANGLES: usize = 1 << 25;
    /// Each is a draw call. A model with more is not refused, but baked into one.
    pub const SUBMESHES: usize = 1 << 14;
    /// The primitives of a glTF model, each counted for every node and copy that has it.
    pub const PARTS: usize = 1 << 20;
    /// Of one part.
    pub const MORPH_TARGETS: usize = 1024;
    /// Those that are not 0, in the targets that are in use.
    pub const MORPH_OFFSETS: usize = 1 << 25;
    pub const ANIMATION_NUMBERS: usize = 1 << 26;
    pub const INSTANCES: usize = 10_000_000;
    pub const IMAGE_SIDE: u32 = 16_384;
    /// Decoded, as RGBA.
    pub const IMAGE_BYTES: u64 = 512 << 20;
}

/// Reads a file, and puts its name on whatever goes wrong.
fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, ParseError>) -> Result<T, Error> {
    parse(&read_whole(path)?).map_err(|error| error.within(path))
}

fn read_whole(path: &Path) -> Result<Vec<u8>, Error> {
    crate::project::read_bytes(path).map_err(|source| Error::Unreadable { path: path.into(), source })
}

fn check_limit(count: usize, limit: usize, what: &str) -> Result<(), String> {
    if count > limit { Err(format!("{count} {what} are more than the limit of {limit}")) } else { Ok(()) }
}

fn srgb_to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub fn linear_to_srgb(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

/// Four numbers in 0..1 that depend on the seed and the index alone. Saved scenes rely on these
/// very numbers, so this is no library's generator, whose sequence a new version may change.
fn random(seed: u64, index: usize) -> glam::Vec4 {
    let mix = |state: u64| {
        let state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        state ^ (state >> 31)
    };
    let first = mix(mix(seed).wrapping_add(index as u64));
    let second = mix(first);
    let unit = |bits: u64| (bits & 0xff_ffff) as f32 / 16_777_216.0;
    glam::vec4(unit(first), unit(first >> 32), unit(second), unit(second >> 32))
}
