//! The flattened picture that a Photoshop file keeps after its layers.
//!
//! zune-psd 0.5 gives wrong pictures: it reads only a part of each uncompressed channel, and takes white out of the
//! colours under a painted alpha channel, which a game's textures use for masks. It also refuses a fifth channel.

use image::error::{DecodingError, ImageFormatHint};
use image::{ColorType, ImageDecoder, ImageError, ImageResult};
use std::io::{self, BufRead, Read, Seek};

pub const SIGNATURE: &[u8] = b"8BPS";

pub struct PsdDecoder<R> {
    file: R,
    width: u32,
    height: u32,
    /// Of the file. Those after the colours and one alpha are not read.
    channels: u16,
    colour: ColorType,
    /// The alpha is the layers' transparency, over which the colours were blended with white.
    is_matted: bool,
}

fn refusal(reason: &str) -> ImageError {
    ImageError::Decoding(DecodingError::new(ImageFormatHint::Name("PSD".into()), reason))
}

fn bytes<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn short(file: &mut impl Read) -> io::Result<u16> {
    bytes(file).map(u16::from_be_bytes)
}

fn long(file: &mut impl Read) -> io::Result<u32> {
    bytes(file).map(u32::from_be_bytes)
}

impl<R: BufRead + Seek> PsdDecoder<R> {
    pub fn new(mut file: R) -> ImageResult<Self> {
        let [.., version, _, _, _, _, _, _] = bytes::<12>(&mut file)?;
        let (channels, height, width) = (short(&mut file)?, long(&mut file)?, long(&mut file)?);
        let (bits, mode) = (short(&mut file)?, short(&mut file)?);
        let colour = match (version, mode, bits, channels) {
            (1, 1, 8, 1) => ColorType::L8,
            (1, 1, 8, 2..) => ColorType::La8,
            (1, 1, 16, 1) => ColorType::L16,
            (1, 1, 16, 2..) => ColorType::La16,
            (1, 3, 8, 3) => ColorType::Rgb8,
            (1, 3, 8, 4..) => ColorType::Rgba8,
            (1, 3, 16, 3) => ColorType::Rgb16,
            (1, 3, 16, 4..) => ColorType::Rgba16,
            _ => return Err(refusal("save it in RGB or grayscale, with 8 or 16 bits a channel")),
        };
        // The palette, and then the resources.
        for _ in 0..2 {
            let length = long(&mut file)?;
            file.seek_relative(length.into())?;
        }
        let mut layers_length = i64::from(long(&mut file)?);
        let mut is_matted = false;
        if layers_length >= 6 {
            // A count of layers that is below zero says so.
            let (listed, count) = (long(&mut file)?, short(&mut file)?.cast_signed());
            is_matted = listed > 0 && count < 0 && colour.has_alpha();
            layers_length -= 6;
        }
        file.seek_relative(layers_length)?;
        Ok(Self { file, width, height, channels, colour, is_matted })
    }

    /// PackBits: a count, and then so many bytes or one to repeat.
    fn unpack(&mut self, mut row: &mut [u8]) -> ImageResult<()> {
        while !row.is_empty() {
            let count = i8::from_be_bytes(bytes(&mut self.file)?);
            if count == i8::MIN {
                continue;
            }
            let run = row.split_off_mut(..usize::from(count.unsigned_abs()) + 1);
            let run = run.ok_or_else(|| refusal("a run of pixels passes the end of its row"))?;
            if count < 0 {
                run.fill(bytes::<1>(&mut self.file)?[0]);
            } else {
                self.file.read_exact(run)?;
            }
        }
        Ok(())
    }
}

impl<R: BufRead + Seek> ImageDecoder for PsdDecoder<R> {
    fn dimensions(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    fn color_type(&self) -> ColorType {
        self.colour
    }

    fn read_image(mut self, pixels: &mut [u8]) -> ImageResult<()> {
        let is_packed = match short(&mut self.file)? {
            0 => false,
            1 => true,
            _ => return Err(refusal("its flattened picture has a compression other than RLE")),
        };
        if is_packed {
            // The length of each packed row.
            self.file.seek_relative(2 * i64::from(self.height) * i64::from(self.channels))?;
        }
        let (width, pixel_bytes) = (self.width as usize, usize::from(self.colour.bytes_per_pixel()));
        let sample_bytes = pixel_bytes / usize::from(self.colour.channel_count());
        let mut samples = vec![0; width * sample_bytes];
        // The file has one whole channel after another.
        for start in (0..pixel_bytes).step_by(sample_bytes) {
            for row in pixels.chunks_exact_mut((width * pixel_bytes).max(1)) {
                if is_packed {
                    self.unpack(&mut samples)?;
                } else {
                    self.file.read_exact(&mut samples)?;
                }
                for (pixel, sample) in row.chunks_exact_mut(pixel_bytes).zip(samples.chunks_exact(sample_bytes)) {
                    match *sample {
                        [high, low] => {
                            pixel[start..][..2].copy_from_slice(&u16::from_be_bytes([high, low]).to_ne_bytes())
                        }
                        _ => pixel[start] = sample[0],
                    }
                }
            }
        }
        if self.is_matted {
            pixels.chunks_exact_mut(pixel_bytes).for_each(|pixel| remove_white(pixel, sample_bytes));
        }
        Ok(())
    }

    fn read_image_boxed(self: Box<Self>, pixels: &mut [u8]) -> ImageResult<()> {
        (*self).read_image(pixels)
    }
}

fn remove_white(pixel: &mut [u8], sample_bytes: usize) {
    let white = (1u32 << (8 * sample_bytes)) - 1;
    let level = |sample: &[u8]| match *sample {
        [first, second] => u32::from(u16::from_ne_bytes([first, second])),
        _ => u32::from(sample[0]),
    };
    let (colours, alpha) = pixel.split_at_mut(pixel.len() - sample_bytes);
    for colour in colours.chunks_exact_mut(sample_bytes) {
        let Some(darkness) = ((white - level(colour)) * white).checked_div(level(alpha)) else { return };
        let own = white - darkness.min(white);
        match colour {
            [only] => *only = own as u8,
            _ => colour.copy_from_slice(&(own as u16).to_ne_bytes()),
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use crate::asset::image::decode;

    /// Two pixels wide and one high. `data` starts with the compression.
    pub fn file(mode: u8, bits: u8, channels: u8, layers: &[u8], data: &[u8]) -> Vec<u8> {
        let header = [0, channels, 0, 0, 0, 1, 0, 0, 0, 2, 0, bits, 0, mode];
        let sections = [0, 0, 0, 0, 0, 0, 0, 2, 9, 9, 0, 0, 0, layers.len() as u8];
        [b"8BPS\0\x01\0\0\0\0\0\0", &header[..], &sections, layers, data].concat()
    }

    fn rgba(file: &[u8]) -> Vec<u8> {
        decode(file).unwrap().into_rgba8().into_raw()
    }

    #[test]
    fn channels_are_read_raw_or_packed() {
        assert_eq!(rgba(&file(3, 8, 3, &[], &[0, 0, 1, 2, 3, 4, 5, 6])), [1, 3, 5, 255, 2, 4, 6, 255]);
        let packed = [&[0, 1][..], &[0; 10], &[1, 10, 20, 255, 30, 128, 0, 40, 0, 50, 255, 60, 255, 70]].concat();
        assert_eq!(rgba(&file(3, 8, 5, &[], &packed)), [10, 30, 40, 60, 20, 30, 50, 60]);
        let deep = decode(&file(1, 16, 1, &[], &[0, 0, 1, 2, 255, 0])).unwrap();
        assert_eq!(deep.into_luma16().into_raw(), [0x0102, 0xff00]);
    }

    #[test]
    fn white_is_taken_out_of_transparent_layers_only() {
        // Red at an alpha of 0.2 over white, and then nothing.
        let data = [0, 0, 255, 255, 204, 255, 204, 255, 51, 0];
        assert_eq!(rgba(&file(3, 8, 4, &[0, 0, 0, 2, 255, 255], &data)), [255, 0, 0, 51, 255, 255, 255, 0]);
        assert_eq!(rgba(&file(3, 8, 4, &[0, 0, 0, 2, 0, 1], &data))[..4], [255, 204, 204, 51]);
        let deep: Vec<u8> = [0].into_iter().chain(data[2..].iter().copied()).flat_map(|it| [it, it]).collect();
        assert_eq!(rgba(&file(3, 16, 4, &[0, 0, 0, 2, 255, 255], &deep))[..4], [255, 0, 0, 51]);
    }

    #[test]
    fn what_is_not_read_says_why() {
        let reason = |file: Vec<u8>| String::from(decode(&file).unwrap_err().within("a.psd".as_ref()));
        assert!(reason(file(4, 8, 4, &[], &[0; 10])).contains("save it in RGB or grayscale"));
        assert!(reason(file(1, 8, 1, &[], &[0, 1, 0, 2, 250, 7])).contains("passes the end of its row"));
        assert!(reason(file(3, 8, 3, &[], &[0, 0, 1])).contains("cannot be decoded"));
    }
}
