//! Off-screen pictures, and their sizes.

mod formula;

pub use formula::{Formula, Operation, by_component};

use super::{ImageFormat, ImageSource};
use serde::{Deserialize, Serialize};

/// An off-screen picture. It starts at zero, and its name carries its content across reloads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Buffer {
    pub name: String,
    /// 8 (unsigned, normalised), or 16 or 32 (float), for each of four channels.
    pub bits: u8,
    pub size: BufferSize,
    /// With 8 bits: what is drawn is stored as sRGB, and read back as linear light.
    pub srgb: bool,
    /// Each pass draws with four samples a pixel, and then averages them.
    pub multisampled: bool,
    /// Its content before the first frame, in place of zero.
    pub start: Option<ImageSource>,
    /// As the image uniforms that are bound to it declare it. It takes the place of `bits`.
    pub image: Option<ImageFormat>,
    /// It is zero again as each frame starts.
    pub cleared: bool,
}

impl Buffer {
    pub fn new(name: &str, bits: u8, size: BufferSize) -> Self {
        Self {
            name: name.into(),
            bits,
            size,
            srgb: false,
            multisampled: false,
            start: None,
            image: None,
            cleared: false,
        }
    }

    pub fn is_cube(&self) -> bool {
        matches!(self.size, BufferSize::Cube(_))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BufferSize {
    /// Shares of the picture's width and height.
    Scale(f32, f32),
    Pixels(u32, u32),
    /// Six faces of this side, which are read as a cube map. They are drawn three by two, from the bottom left, in the
    /// order +x -x +y -y +z -z.
    Cube(u32),
    /// The width and the height.
    Formulas([Formula; 2]),
}

impl BufferSize {
    /// The width and the height, before they are rounded.
    pub fn formulas(&self) -> [Formula; 2] {
        match *self {
            Self::Scale(across, up) => [Formula::Width.times(across.into()), Formula::Height.times(up.into())],
            Self::Pixels(width, height) => [width, height].map(|side| Formula::Number(side.into())),
            Self::Cube(side) => [3.0, 2.0].map(|faces| Formula::Number(faces * f64::from(side))),
            Self::Formulas(ref sides) => sides.clone(),
        }
    }

    /// In pixels, beside a picture of this size. A side that is no number is 1.
    pub fn beside(&self, picture: [u32; 2]) -> [u32; 2] {
        self.formulas().map(|side| ((side.at(picture) as f32).round() as u32).max(1))
    }

    pub fn follows_picture(&self) -> bool {
        self.formulas().iter().any(Formula::follows_picture)
    }
}
