//! Images as textures of the kind that a sampler needs.

use crate::asset::{Image, ImageKind, Pixels};
use crate::gpu::{Context, Format, SamplerKind, Texture, TextureKind};
use crate::plan::{ImageSource, Scalar};
use std::borrow::Cow;

/// What a buffer holds before the first frame.
pub fn start_of(gl: &Context, source: &ImageSource) -> Result<Texture, String> {
    load(gl, source, super::bound::PLAIN, false)
}

pub fn load(gl: &Context, source: &ImageSource, sampler: SamplerKind, mipmaps: bool) -> Result<Texture, String> {
    if let ImageSource::Texels(texels) = source {
        return super::texels::load(gl, texels, sampler, mipmaps);
    }
    upload_image(gl, source, sampler, mipmaps, |kind| Image::load(source, kind))
}

/// `make` gives the source's pixels, in the shape that the sampler needs.
pub fn upload_image(
    gl: &Context,
    source: &ImageSource,
    sampler: SamplerKind,
    mipmaps: bool,
    make: impl FnOnce(ImageKind) -> Result<Image, String>,
) -> Result<Texture, String> {
    let kind = match sampler.texture {
        TextureKind::Cube | TextureKind::Cubes => ImageKind::Cube,
        TextureKind::Volume | TextureKind::Flats => ImageKind::Volume,
        _ => ImageKind::Flat,
    };
    let image = make(kind)?;
    let bytes = || match &image.pixels {
        Pixels::Bytes(bytes) => Cow::from(bytes),
        Pixels::Floats(floats) => floats.iter().map(|float| (float * 255.0).round() as u8).collect(),
    };
    let (format, texels) = match (&image.pixels, sampler.scalar) {
        _ if sampler.shadow => {
            let depths: Vec<f32> = bytes().iter().step_by(4).map(|&red| f32::from(red) / 255.0).collect();
            (Format::Depth, bytemuck::cast_slice(&depths).to_vec().into())
        }
        (_, Scalar::Uint) => (Format::Rgba8Uint, bytes()),
        (_, Scalar::Int) => {
            (Format::Rgba16Int, bytes().iter().flat_map(|&byte| i16::from(byte).to_ne_bytes()).collect())
        }
        (Pixels::Floats(floats), _) => (Format::Rgba32Float, bytemuck::cast_slice(floats).into()),
        _ => (if image.srgb { Format::Srgba8 } else { Format::Rgba8 }, bytes()),
    };
    let size = [image.width, if sampler.texture == TextureKind::Line { 1 } else { image.height }];
    let texture =
        gl.texture(sampler.texture, format, size, image.layers, Some(&texels)).map_err(|error| {
            match source.files().first() {
                Some(file) => format!("{}: {error}", file.path.display()),
                None => error.to_string(),
            }
        })?;
    if mipmaps {
        gl.make_mipmaps(&texture);
    }
    Ok(texture)
}
