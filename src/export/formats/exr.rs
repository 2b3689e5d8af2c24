//! OpenEXR: the shader's own 32-bit numbers, neither clamped nor converted.

use super::{Format, Settings, Writer, channels};
use image::codecs::openexr::OpenExrEncoder;
use image::{DynamicImage, ExtendedColorType, ImageEncoder};
use std::fs::File;
use std::io::{self, BufWriter};

pub const FORMAT: Format =
    Format { has_alpha: true, ..Format::new("exr", "EXR", &["exr"], Writer::Still { floats: true, encode }) };

fn encode(picture: DynamicImage, settings: &Settings, file: &mut BufWriter<&File>) -> io::Result<()> {
    let (width, height) = (picture.width(), picture.height());
    let (floats, count) = channels(picture.into_rgba32f().into_raw(), settings);
    let layout = if count == 4 { ExtendedColorType::Rgba32F } else { ExtendedColorType::Rgb32F };
    OpenExrEncoder::new(file)
        .write_image(bytemuck::cast_slice(&floats), width, height, layout)
        .map_err(io::Error::other)
}
