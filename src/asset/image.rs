//! Pictures, decoded to RGBA. A file's content decides its format.

use super::model::embedded_picture;
use super::{ParseError, cube, limits, psd, read, stand_ins, tiff};
use crate::media::Pixels;
use crate::media::video::Video;
use crate::plan::{AssetFile, ImageSource, Motif, TexelType, Texels, is_video};
use image::{
    DynamicImage, GenericImageView, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult, Rgba, RgbaImage,
};
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Seek};

/// What the sampler needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageKind {
    Flat,
    /// Six square layers: +x -x +y -y +z -z.
    Cube,
    /// As many layers as rows for noise, and otherwise one.
    Volume,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub layers: u32,
    /// RGBA, layer after layer, from the row at v = 0.
    pub pixels: Pixels,
    /// The bytes are to be decoded from sRGB when sampled. Floats are decoded already.
    pub srgb: bool,
}

impl Image {
    pub fn load(source: &ImageSource, kind: ImageKind) -> Result<Self, String> {
        let (picture, flip, srgb): (DynamicImage, _, _) = match *source {
            ImageSource::Files { ref files, flip, srgb } => match files.as_slice() {
                [_, _, _, _, _, _] if kind == ImageKind::Cube => return Ok(Self::stack(read_faces(files)?, srgb)),
                [file] if is_video(&file.path) => {
                    let frame = Video::open(file).and_then(|video| video.first_frame());
                    (frame.map_err(|error| error.within(&file.path))?.into(), flip, srgb)
                }
                [file] if let Some(advice) = crate::media::advice_to_convert(&file.path) => {
                    return Err(ParseError::from(advice).within(&file.path).into());
                }
                [file, ..] => (read(&file.path, decode)?, flip, srgb),
                [] => return Err("a texture names no file".into()),
            },
            ImageSource::Embedded { ref model, image, flip, srgb } => (embedded_picture(model, image)?, flip, srgb),
            ImageSource::Noise { size } => return Ok(Self::noise(size, kind, false)),
            ImageSource::StandIn { motif: Motif::Volume { side }, red_only, .. } => {
                return Ok(Self::noise(side, kind, red_only));
            }
            ImageSource::Texels(ref texels) => return Ok(Self::from_texels(texels)?),
            ImageSource::StandIn { motif, red_only, flip, srgb } => {
                let mut picture = stand_ins::draw(motif)?;
                if red_only {
                    stand_ins::keep_red(&mut picture);
                }
                (picture.into(), flip, srgb)
            }
            ImageSource::Unbound => (RgbaImage::from_pixel(1, 1, Rgba([0, 0, 0, 255])).into(), false, false),
            ImageSource::Solid(colour) | ImageSource::PartColour(colour) => {
                (RgbaImage::from_pixel(1, 1, Rgba(colour)).into(), false, false)
            }
            ImageSource::Pattern | ImageSource::OfPart { .. } => (stand_ins::pattern()?.into(), true, false),
            ImageSource::Sample => (stand_ins::sample()?, true, false),
            ImageSource::Camera { flip, srgb } => (stand_ins::sample()?, flip, srgb),
        };
        if kind == ImageKind::Cube {
            return Ok(Self::stack(cube::faces(&picture), srgb));
        }
        let mut image = Self::stack(vec![picture], srgb);
        match &mut image.pixels {
            Pixels::Bytes(bytes) if flip => swap_rows(bytes, image.width),
            Pixels::Floats(floats) if flip => swap_rows(floats, image.width),
            _ => {}
        }
        Ok(image)
    }

    /// One frame of a video or a camera, from RGBA with its top row first.
    pub fn from_frame(size: [u32; 2], bytes: &[u8], kind: ImageKind, flip: bool, srgb: bool) -> Result<Self, String> {
        let mut rows: Vec<_> = bytes.chunks(4 * size[0].max(1) as usize).collect();
        if flip && kind != ImageKind::Cube {
            rows.reverse();
        }
        let picture = RgbaImage::from_raw(size[0], size[1], rows.concat()).ok_or("a frame is cut short")?.into();
        Ok(Self::stack(if kind == ImageKind::Cube { cube::faces(&picture) } else { vec![picture] }, srgb))
    }

    /// The largest level.
    fn from_texels(texels: &Texels) -> Result<Self, super::Error> {
        let bytes = super::data::levels(&Texels { levels: 1, ..texels.clone() }, false)?.swap_remove(0).bytes;
        let pixels = match texels.ty {
            TexelType::Byte { .. } => Pixels::Bytes(bytes),
            TexelType::Wide(scalar) => {
                let words = bytes.as_chunks::<4>().0.iter();
                Pixels::Floats(words.map(|word| scalar.decode(u32::from_le_bytes(*word)) as f32).collect())
            }
        };
        let srgb = texels.ty == TexelType::Byte { srgb: true };
        Ok(Self { width: texels.size[0], height: texels.size[1], layers: texels.layers, pixels, srgb })
    }

    fn noise(size: u32, kind: ImageKind, red_only: bool) -> Self {
        let (side, layers) = match kind {
            ImageKind::Flat => (size.clamp(1, 4096), 1),
            ImageKind::Cube => (size.clamp(1, 1024), 6),
            ImageKind::Volume => (size.clamp(1, 128), size.clamp(1, 128)),
        };
        let mut bytes: Vec<u8> = (0..side * side * layers).flat_map(stand_ins::white_noise).collect();
        if red_only {
            stand_ins::keep_red(&mut bytes);
        }
        Self { width: side, height: side, layers, pixels: Pixels::Bytes(bytes), srgb: false }
    }

    /// The first layer, no larger than `side`, with v = 1 at the top.
    pub fn thumbnail(&self, side: u32) -> RgbaImage {
        let shrink = (self.width.max(self.height) as f32 / side as f32).max(1.0);
        let [width, height] = [self.width, self.height].map(|length| ((length as f32 / shrink) as u32).max(1));
        RgbaImage::from_fn(width, height, |x, y| {
            let source = |at: u32, length: u32| (((at as f32 + 0.5) * shrink) as usize).min(length as usize - 1);
            let start = 4 * (source(height - 1 - y, self.height) * self.width as usize + source(x, self.width));
            Rgba(std::array::from_fn(|channel| match &self.pixels {
                Pixels::Bytes(bytes) => bytes[start + channel],
                Pixels::Floats(floats) => (floats[start + channel] * 255.0) as u8,
            }))
        })
    }

    /// `layers` are of one size, and there is at least one.
    fn stack(layers: Vec<DynamicImage>, srgb: bool) -> Self {
        let ((width, height), count) = (layers[0].dimensions(), layers.len() as u32);
        let deep = layers.iter().any(|layer| is_deep(layer.color()));
        let pixels = if deep {
            Pixels::Floats(concatenate(layers.into_iter().map(|layer| to_floats(layer, srgb))))
        } else {
            Pixels::Bytes(concatenate(layers.into_iter().map(|layer| layer.into_rgba8().into_raw())))
        };
        Self { width, height, layers: count, pixels, srgb: srgb && !deep }
    }
}

/// Turns a picture upside down. The `image` crate does so a pixel at a time, which takes ten times as long.
fn swap_rows<T>(channels: &mut [T], width: u32) {
    let mut rows = channels.chunks_mut(4 * width as usize);
    while let (Some(top), Some(bottom)) = (rows.next(), rows.next_back()) {
        top.swap_with_slice(bottom);
    }
}

fn concatenate<T>(lists: impl Iterator<Item = Vec<T>>) -> Vec<T> {
    let whole = lists.reduce(|mut whole, mut list| {
        whole.append(&mut list);
        whole
    });
    whole.unwrap_or_default()
}

/// More than 8 bits to a channel.
fn is_deep(colour: image::ColorType) -> bool {
    colour.bytes_per_pixel() > colour.channel_count()
}

fn to_floats(picture: DynamicImage, srgb: bool) -> Vec<f32> {
    let is_linear = matches!(picture, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
    let mut floats = picture.into_rgba32f().into_raw();
    if srgb && !is_linear {
        for value in floats.chunks_mut(4).flat_map(|pixel| &mut pixel[..3]) {
            *value = super::srgb_to_linear(*value);
        }
    }
    floats
}

fn read_faces(files: &[AssetFile]) -> Result<Vec<DynamicImage>, String> {
    let mut faces = Vec::<DynamicImage>::new();
    for file in files {
        let face = read(&file.path, |bytes| {
            let face = decode(bytes)?;
            let ((width, height), side) = (face.dimensions(), faces.first().unwrap_or(&face).width());
            check_size(width, height, 6, face.color())?;
            if (width, height) != (side, side) {
                return Err(
                    format!("this cube's faces must be {side} by {side}, and this is {width} by {height}").into()
                );
            }
            Ok(face)
        })?;
        faces.push(face);
    }
    Ok(faces)
}

fn check_size(width: u32, height: u32, layers: u64, colour: image::ColorType) -> Result<(), String> {
    let (side, bytes) = (limits::IMAGE_SIDE, limits::IMAGE_BYTES);
    let each = if is_deep(colour) { 16 } else { 4 };
    if width.max(height) > side || u64::from(width) * u64::from(height) * layers * each > bytes {
        return Err(format!(
            "{width} by {height} pixels is past the limit of {side} a side and {} MiB decoded",
            bytes >> 20
        ));
    }
    if width.min(height) == 0 { Err("the image has no pixels".into()) } else { Ok(()) }
}

/// The size that [`decode`] would give an image file, from its header. `None` for a video, or what cannot be loaded.
pub fn picture_size(path: &std::path::Path) -> Option<[u32; 2]> {
    if !super::IMAGE_EXTENSIONS.contains(&&*crate::source::extension(path)) {
        None
    } else if path.is_file() {
        size_in_header(BufReader::new(File::open(path).ok()?))
    } else {
        // An example's picture is in memory.
        size_in_header(Cursor::new(super::read_whole(path).ok()?))
    }
}

fn size_in_header(mut file: impl BufRead + Seek) -> Option<[u32; 2]> {
    /// The JPEG decoder reads all that it is given before it looks at any. Few files have more than this before their size.
    const JPEG_HEADER: u64 = 256 << 10;
    if file.fill_buf().ok()?.starts_with(&[0xff, 0xd8]) {
        let mut start = Vec::new();
        file.by_ref().take(JPEG_HEADER).read_to_end(&mut start).ok()?;
        if let Some(size) = upright_size(Cursor::new(start)) {
            return Some(size);
        }
        file.rewind().ok()?;
    }
    upright_size(file)
}

fn upright_size(mut file: impl BufRead + Seek) -> Option<[u32; 2]> {
    use image::metadata::Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let mut decoder = Encoding::of(file.fill_buf().ok()?)?.decoder(file).ok()?;
    let (width, height) = decoder.dimensions();
    check_size(width, height, 1, decoder.color_type()).ok()?;
    let is_turned = matches!(decoder.orientation(), Ok(Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH));
    Some(if is_turned { [height, width] } else { [width, height] })
}

pub(super) enum Encoding {
    Common(ImageFormat),
    Photoshop,
}

impl Encoding {
    /// By the start of a file.
    pub fn of(start: &[u8]) -> Option<Self> {
        if start.starts_with(psd::SIGNATURE) {
            return Some(Self::Photoshop);
        }
        // A TGA has no signature, but few values are allowed for its palette, its kind and its depth.
        let is_tga =
            matches!(start, [_, 0 | 1, 1..=3 | 9..=11, ..]) && matches!(start.get(16), Some(8 | 15 | 16 | 24 | 32));
        let signed = image::guess_format(start).ok().filter(ImageFormat::reading_enabled);
        signed.or(is_tga.then_some(ImageFormat::Tga)).map(Self::Common)
    }

    /// It has read the header, and no pixels.
    fn decoder<'a>(self, file: impl BufRead + Seek + 'a) -> ImageResult<Box<dyn ImageDecoder + 'a>> {
        Ok(match self {
            Self::Common(format) => Box::new(ImageReader::with_format(file, format).into_decoder()?),
            Self::Photoshop => Box::new(psd::PsdDecoder::new(file)?),
        })
    }
}

/// Upright, as a viewer shows it.
pub(super) fn decode(bytes: &[u8]) -> Result<DynamicImage, ParseError> {
    if let Some(gray) = super::GrayExr::open(bytes) {
        check_size(gray.width, gray.height, 1, image::ColorType::Rgba32F)?;
        return Ok(gray.decode()?);
    }
    let encoding = Encoding::of(bytes).ok_or("this is not a PNG, JPEG, WebP, TGA, BMP, TIFF, PSD, EXR or HDR image")?;
    let broken = |error: ImageError| format!("the image cannot be decoded: {error}");
    let mended = tiff::with_alpha_stated(bytes)?;
    let mut decoder = encoding.decoder(Cursor::new(&*mended)).map_err(broken)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height, 1, decoder.color_type())?;
    let orientation = decoder.orientation().unwrap_or(image::metadata::Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(broken)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// Saves under a name that says nothing of the format.
    fn load(picture: DynamicImage, format: ImageFormat, flip: bool, srgb: bool) -> Result<Image, String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("picture.dat");
        picture.save_with_format(&path, format).unwrap();
        Image::load(&ImageSource::Files { files: vec![AssetFile { path, stamp: 0 }], flip, srgb }, ImageKind::Flat)
    }

    #[test]
    fn flip_puts_the_bottom_row_first() {
        let (top, bottom) = ([255, 0, 0, 255], [0, 0, 255, 128]);
        let middle = [9; 4];
        let picture = RgbaImage::from_vec(1, 3, [top, middle, bottom].concat()).unwrap();
        for format in [ImageFormat::Png, ImageFormat::WebP, ImageFormat::Tga, ImageFormat::Bmp, ImageFormat::Tiff] {
            let pixels = |flip| load(picture.clone().into(), format, flip, false).unwrap().pixels;
            assert_eq!(pixels(true), Pixels::Bytes([bottom, middle, top].concat()));
            assert_eq!(pixels(false), Pixels::Bytes([top, middle, bottom].concat()));
        }
    }

    #[test]
    fn float_formats_keep_values_above_one() {
        let picture = image::Rgb32FImage::from_vec(1, 1, vec![8.0, 2.0, 0.5]).unwrap();
        for format in [ImageFormat::OpenExr, ImageFormat::Hdr] {
            assert_eq!(
                load(picture.clone().into(), format, true, true).unwrap().pixels,
                Pixels::Floats(vec![8.0, 2.0, 0.5, 1.0])
            );
        }
    }

    #[test]
    fn sixteen_bits_are_kept_and_decoded() {
        let gray = DynamicImage::ImageLuma16(image::ImageBuffer::from_vec(1, 1, vec![32768]).unwrap());
        let image = load(gray, ImageFormat::Png, true, true).unwrap();
        assert!(matches!(&image.pixels, Pixels::Floats(floats) if (floats[1] - 0.2140).abs() < 1e-4), "{image:?}");
        assert!(!image.srgb);
    }

    #[test]
    fn a_size_is_found_without_reading_the_pixels() {
        let noise = image::RgbImage::from_fn(1200, 900, |x, y| {
            let [red, green, blue, _] = stand_ins::white_noise(y * 1200 + x);
            [red, green, blue].into()
        });
        for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tga, ImageFormat::Bmp] {
            let mut file = Cursor::new(Vec::new());
            noise.write_to(&mut file, format).unwrap();
            let length = file.position();
            file.set_position(0);
            assert_eq!(size_in_header(&mut file), Some([1200, 900]));
            assert!(file.position() < length / 2, "{format:?}: {} of {length}", file.position());
        }
    }

    #[test]
    fn an_oversized_image_is_named() {
        for format in [ImageFormat::Png, ImageFormat::Tga, ImageFormat::Bmp, ImageFormat::Tiff] {
            let error = load(DynamicImage::new_luma8(20_000, 1), format, true, false).unwrap_err();
            assert!(error.contains("picture.dat") && error.contains("20000 by 1"), "{error}");
        }
        let mut photoshop = psd::tests::file(3, 8, 3, &[], &[]);
        photoshop[18..22].copy_from_slice(&20_000u32.to_be_bytes());
        assert!(String::from(decode(&photoshop).unwrap_err().within("a.psd".as_ref())).contains("20000 by 1"));
    }

    #[test]
    fn a_tga_may_start_with_its_bottom_row() {
        let file = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 24, 0, 1, 2, 3, 4, 5, 6];
        assert_eq!(decode(&file).unwrap().into_rgb8().into_raw(), [6, 5, 4, 3, 2, 1]);
    }

    proptest! {
        #![proptest_config(crate::syntax::tests::seeded())]
        #[test]
        fn a_damaged_file_is_refused_or_has_the_size_of_its_header(
            kind in 0..4usize,
            damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
            cut in 0..4usize,
        ) {
            let mut file = psd::tests::file(3, 8, 3, &[], &[0, 1, 0, 2, 0, 2, 0, 2, 255, 1, 255, 2, 255, 3]);
            if let Some(format) = [ImageFormat::Tga, ImageFormat::Bmp, ImageFormat::Tiff].get(kind) {
                file.clear();
                RgbaImage::new(3, 2).write_to(&mut Cursor::new(&mut file), *format).unwrap();
            }
            damage.iter().for_each(|(at, byte)| *at.get_mut(&mut file) = *byte);
            file.truncate(file.len() - cut);
            if let Ok(picture) = decode(&file) {
                prop_assert_eq!(size_in_header(Cursor::new(&file)), Some([picture.width(), picture.height()]));
            }
        }
    }

    #[test]
    fn the_pattern_is_red_along_u_and_green_along_v() {
        let pattern = Image::load(&ImageSource::Pattern, ImageKind::Flat).unwrap().thumbnail(64);
        let (top_left, bottom_right) = (pattern.get_pixel(0, 0), pattern.get_pixel(63, 63));
        assert!(top_left[1] > top_left[0] + 100 && bottom_right[0] > bottom_right[1] + 100);
    }
}
