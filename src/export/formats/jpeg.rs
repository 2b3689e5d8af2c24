//! JPEG.

use super::{Format, Settings, Writer, channels};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ExtendedColorType};
use std::fs::File;
use std::io::{self, BufWriter};

pub const FORMAT: Format =
    Format { is_lossy: true, ..Format::new("jpeg", "JPEG", &["jpg", "jpeg"], Writer::Still { floats: false, encode }) };

fn encode(picture: DynamicImage, settings: &Settings, file: &mut BufWriter<&File>) -> io::Result<()> {
    let (width, height) = (picture.width(), picture.height());
    let (bytes, _) = channels(picture.into_bytes(), settings);
    let mut encoder = JpegEncoder::new_with_quality(file, settings.quality);
    encoder.encode(&bytes, width, height, ExtendedColorType::Rgb8).map_err(io::Error::other)
}
