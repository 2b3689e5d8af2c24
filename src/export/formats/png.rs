//! PNG, with or without alpha.

use super::{Format, Settings, Writer, channels};
use image::DynamicImage;
use png::{ColorType, Compression, Encoder, Filter};
use std::fs::File;
use std::io::{self, BufWriter};

pub const FORMAT: Format =
    Format { has_alpha: true, ..Format::new("png", "PNG", &["png"], Writer::Still { floats: false, encode }) };

fn encode(picture: DynamicImage, settings: &Settings, file: &mut BufWriter<&File>) -> io::Result<()> {
    let mut encoder = Encoder::new(file, picture.width(), picture.height());
    let (bytes, count) = channels(picture.into_bytes(), settings);
    encoder.set_color(if count == 4 { ColorType::Rgba } else { ColorType::Rgb });
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(Filter::Paeth);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&bytes)?;
    Ok(writer.finish()?)
}
