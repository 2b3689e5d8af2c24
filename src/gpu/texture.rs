//! Textures of every kind that a sampler can have.
#![allow(unsafe_code)]

use super::Context;
use super::Error;
use super::context::{Name, Owner};
use crate::plan::{ImageFormat, Scalar};
use glow::{HasContext, PixelUnpackData};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureKind {
    Line,
    Flat,
    Rectangle,
    Volume,
    Cube,
    /// Arrays.
    Lines,
    Flats,
    Cubes,
    /// Buffer and multisample textures, which no source can fill.
    Other,
}

impl TextureKind {
    pub(super) fn target(self) -> u32 {
        match self {
            Self::Line => glow::TEXTURE_1D,
            Self::Flat | Self::Other => glow::TEXTURE_2D,
            Self::Rectangle => glow::TEXTURE_RECTANGLE,
            Self::Volume => glow::TEXTURE_3D,
            Self::Cube => glow::TEXTURE_CUBE_MAP,
            Self::Lines => glow::TEXTURE_1D_ARRAY,
            Self::Flats => glow::TEXTURE_2D_ARRAY,
            Self::Cubes => glow::TEXTURE_CUBE_MAP_ARRAY,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Rgba8,
    Srgba8,
    /// Sent and read as 32-bit floats.
    Rgba16Float,
    Rgba32Float,
    Rgba16Int,
    Rgba8Uint,
    Rgba32Int,
    Rgba32Uint,
    Red8,
    Red8Uint,
    Red32Uint,
    /// For images, and for reading a target's depth.
    Depth,
    /// For targets.
    DepthStencil,
    /// One that an image uniform declares. It is sent and read as four numbers of 32 bits.
    Image(ImageFormat),
}

fn image_layout(ImageFormat { channels, bits, scalar, normalised }: ImageFormat) -> (u32, u32, u32, usize) {
    use glow::*;
    // By bits, and then by channels.
    let (names, layout, number) = match scalar {
        Scalar::Int => ([[R8I, RG8I, RGBA8I], [R16I, RG16I, RGBA16I], [R32I, RG32I, RGBA32I]], RGBA_INTEGER, INT),
        Scalar::Uint => {
            ([[R8UI, RG8UI, RGBA8UI], [R16UI, RG16UI, RGBA16UI], [R32UI, RG32UI, RGBA32UI]], RGBA_INTEGER, UNSIGNED_INT)
        }
        _ if normalised => ([[R8, RG8, RGBA8], [R16, RG16, RGBA16], [0; 3]], RGBA, FLOAT),
        _ => ([[0; 3], [R16F, RG16F, RGBA16F], [R32F, RG32F, RGBA32F]], RGBA, FLOAT),
    };
    (names[usize::from(bits / 16)][usize::from(channels / 2)], layout, number, 16)
}

impl Format {
    /// GL's internal format, the format and type of its pixels in memory, and their bytes.
    pub(super) fn layout(self) -> (u32, u32, u32, usize) {
        use glow::*;
        match self {
            Self::Rgba8 => (RGBA8, RGBA, UNSIGNED_BYTE, 4),
            Self::Srgba8 => (SRGB8_ALPHA8, RGBA, UNSIGNED_BYTE, 4),
            Self::Rgba16Float => (RGBA16F, RGBA, FLOAT, 16),
            Self::Rgba32Float => (RGBA32F, RGBA, FLOAT, 16),
            Self::Rgba16Int => (RGBA16I, RGBA_INTEGER, SHORT, 8),
            Self::Rgba8Uint => (RGBA8UI, RGBA_INTEGER, UNSIGNED_BYTE, 4),
            Self::Rgba32Uint => (RGBA32UI, RGBA_INTEGER, UNSIGNED_INT, 16),
            Self::Rgba32Int => (RGBA32I, RGBA_INTEGER, INT, 16),
            Self::DepthStencil => (DEPTH24_STENCIL8, DEPTH_STENCIL, UNSIGNED_INT_24_8, 4),
            Self::Red8 => (R8, RED, UNSIGNED_BYTE, 1),
            Self::Red8Uint => (R8UI, RED_INTEGER, UNSIGNED_BYTE, 1),
            Self::Red32Uint => (R32UI, RED_INTEGER, UNSIGNED_INT, 4),
            Self::Image(format) => image_layout(format),
            Self::Depth => (DEPTH_COMPONENT24, DEPTH_COMPONENT, FLOAT, 4),
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self.layout().1, glow::RGBA_INTEGER | glow::RED_INTEGER)
    }
}

pub struct Texture {
    pub(super) name: glow::Texture,
    pub kind: TextureKind,
    pub format: Format,
    pub size: [u32; 2],
    /// It can be drawn into and copied, but not read.
    pub multisampled: bool,
    pub(super) has_levels: AtomicBool,
    /// For a picture of six faces.
    pub(super) cube: OnceLock<Arc<Texture>>,
    _owner: Owner,
}

impl Texture {
    /// Roughly, and of one layer.
    pub fn bytes(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize * self.format.layout().3
    }
}

impl Context {
    /// `texels` holds `layers` pictures (a cube has six), bottom row first. Without it, the content is undefined.
    pub fn texture(
        &self,
        kind: TextureKind,
        format: Format,
        size: [u32; 2],
        layers: u32,
        texels: Option<&[u8]>,
    ) -> Result<Texture, Error> {
        let texture = self.empty_texture(kind, format, size, false)?;
        self.fill_level(&texture, 0, size, layers, texels)?;
        let gl = self.gl();
        // SAFETY: the texture is bound. With the default filter, Mesa sets aside room for mipmaps, and some
        // drivers call it incomplete.
        unsafe {
            gl.tex_parameter_i32(kind.target(), glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
            gl.tex_parameter_i32(kind.target(), glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
        }
        Ok(texture)
    }

    /// A target with four samples a pixel, which every driver has. Its content is undefined.
    pub fn multisampled_texture(&self, format: Format, size: [u32; 2]) -> Result<Texture, Error> {
        let texture = self.empty_texture(TextureKind::Other, format, size, true)?;
        let (gl, target) = (self.gl(), glow::TEXTURE_2D_MULTISAMPLE);
        let [width, height] = size.map(u32::cast_signed);
        // SAFETY: no memory is passed.
        unsafe {
            gl.bind_texture(target, Some(texture.name));
            gl.tex_image_2d_multisample(target, 4, format.layout().0 as i32, width, height, true);
        }
        self.check(|| format!("a multisampled picture of {width}x{height} pixels")).map(|()| texture)
    }

    /// Gives a texture its next smaller mipmap level, which is then its last.
    pub fn add_level(
        &self,
        texture: &Texture,
        level: u32,
        size: [u32; 2],
        layers: u32,
        texels: &[u8],
    ) -> Result<(), Error> {
        self.fill_level(texture, level, size, layers, Some(texels))?;
        // SAFETY: the texture is bound.
        unsafe { self.gl().tex_parameter_i32(texture.kind.target(), glow::TEXTURE_MAX_LEVEL, level.cast_signed()) };
        Ok(())
    }

    fn empty_texture(
        &self,
        kind: TextureKind,
        format: Format,
        size: [u32; 2],
        multisampled: bool,
    ) -> Result<Texture, Error> {
        let limit = self.gpu.driver().max_size;
        if size.iter().any(|side| !(1..=limit).contains(side)) {
            return Err(Error::TextureSize { size, limit });
        }
        // SAFETY: the context is current.
        let name = unsafe { self.gl().create_texture() }?;
        let (has_levels, cube) = (AtomicBool::new(false), OnceLock::new());
        Ok(Texture { name, kind, format, size, multisampled, has_levels, cube, _owner: self.own(Name::Texture(name)) })
    }

    /// Leaves the texture bound.
    fn fill_level(
        &self,
        texture: &Texture,
        level: u32,
        size: [u32; 2],
        layers: u32,
        texels: Option<&[u8]>,
    ) -> Result<(), Error> {
        let (internal, layout, scalar, bytes) = texture.format.layout();
        let layer = size[0] as usize * size[1] as usize * bytes;
        assert!(layers >= if texture.kind == TextureKind::Cube { 6 } else { 1 });
        assert!(texels.is_none_or(|texels| texels.len() >= layer * layers as usize));
        let (gl, target, internal) = (self.gl(), texture.kind.target(), internal as i32);
        let [width, height, layers, level] = [size[0], size[1], layers, level].map(u32::cast_signed);
        let from = |index: usize| PixelUnpackData::Slice(texels.map(|texels| &texels[index * layer..]));
        // SAFETY: the assertions show that GL reads no more than `texels` holds.
        unsafe {
            gl.bind_texture(target, Some(texture.name));
            match texture.kind {
                TextureKind::Line => gl.tex_image_1d(target, level, internal, width, 0, layout, scalar, from(0)),
                TextureKind::Cube => (0..6).for_each(|face| {
                    let target = glow::TEXTURE_CUBE_MAP_POSITIVE_X + face;
                    gl.tex_image_2d(target, level, internal, width, height, 0, layout, scalar, from(face as usize));
                }),
                TextureKind::Volume | TextureKind::Flats | TextureKind::Cubes => {
                    gl.tex_image_3d(target, level, internal, width, height, layers, 0, layout, scalar, from(0));
                }
                _ => gl.tex_image_2d(target, level, internal, width, height, 0, layout, scalar, from(0)),
            }
        }
        self.check(|| format!("a picture of {width}x{height} pixels"))
    }

    /// Makes them unless they have been made since the texture was last cleared or copied into.
    pub fn ensure_mipmaps(&self, texture: &Texture) {
        if !texture.has_levels.load(Relaxed) {
            self.make_mipmaps(texture);
        }
    }

    pub fn make_mipmaps(&self, texture: &Texture) {
        texture.has_levels.store(true, Relaxed);
        let gl = self.gl();
        // SAFETY: the texture is alive.
        unsafe {
            gl.bind_texture(texture.kind.target(), Some(texture.name));
            gl.generate_mipmap(texture.kind.target());
        }
    }
}
