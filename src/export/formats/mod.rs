//! The formats: a file for each, and a line in [`FORMATS`].

mod exr;
mod ffmpeg;
mod gif;
mod html;
mod jpeg;
mod mp4;
mod palette;
mod png;
mod spirv;
mod wav;
mod webm;
mod wgsl;

use super::frames::Frames;
use super::output::Staged;
use super::{Error, Job, Settings};
use image::DynamicImage;
use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

pub const FORMATS: &[&Format] = &[
    &png::FORMAT,
    &jpeg::FORMAT,
    &exr::FORMAT,
    &gif::FORMAT,
    &mp4::FORMAT,
    &webm::FORMAT,
    &wav::FORMAT,
    &html::FORMAT,
    &wgsl::FORMAT,
    &spirv::FORMAT,
];

pub struct Format {
    /// As `--to` takes it.
    pub name: &'static str,
    pub title: &'static str,
    /// In lower case, the usual one first.
    pub extensions: &'static [&'static str],
    pub has_alpha: bool,
    pub has_sound: bool,
    /// Whether [`Settings::quality`] matters.
    pub is_lossy: bool,
    /// Whether it holds copies of meshes and images.
    pub embeds_assets: bool,
    /// Frames a second.
    pub usual_rate: f64,
    pub(super) writer: Writer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// One picture, or a file for each frame.
    Still,
    Video,
    Sound,
    /// The shaders themselves, for another host.
    Code,
}

/// Things that the user should know about a file that was written.
type Remarks = Vec<String>;
type Translation = Result<(Vec<u8>, Remarks), Error>;

#[derive(Clone, Copy)]
pub(super) enum Writer {
    /// The picture is RGBA: of 32-bit floats, or else of bytes.
    Still {
        floats: bool,
        encode: fn(DynamicImage, &Settings, &mut BufWriter<&File>) -> io::Result<()>,
    },
    Video(fn(&mut Frames, &Settings, &Staged) -> Result<Remarks, Error>),
    Sound,
    Code(fn(&Job) -> Translation),
}

impl Format {
    const fn new(name: &'static str, title: &'static str, extensions: &'static [&'static str], writer: Writer) -> Self {
        Self {
            name,
            title,
            extensions,
            has_alpha: false,
            has_sound: false,
            is_lossy: false,
            embeds_assets: false,
            usual_rate: 60.0,
            writer,
        }
    }

    pub fn kind(&self) -> Kind {
        match self.writer {
            Writer::Still { .. } => Kind::Still,
            Writer::Video(_) => Kind::Video,
            Writer::Sound => Kind::Sound,
            Writer::Code(_) => Kind::Code,
        }
    }

    pub fn named(name: &str) -> Result<&'static Self, String> {
        FORMATS.iter().copied().find(|format| format.name == name).ok_or_else(|| format!("there is no format `{name}`"))
    }

    /// The one of these kinds that a file's extension asks for.
    pub fn for_file(path: &Path, kinds: &[Kind]) -> Result<&'static Self, String> {
        let extension = crate::source::extension(path);
        let offered = || FORMATS.iter().copied().filter(|format| kinds.contains(&format.kind()));
        offered().find(|format| format.extensions.contains(&&*extension)).ok_or_else(|| {
            let endings: Vec<_> = offered().map(|format| format!(".{}", format.extensions[0])).collect();
            format!("{} must end in one of {}", path.display(), endings.join(", "))
        })
    }
}

/// The channels that the settings ask for, and how many each pixel has. A large picture is not copied.
fn channels<T: Copy>(mut rgba: Vec<T>, settings: &Settings) -> (Vec<T>, usize) {
    if settings.alpha {
        return (rgba, 4);
    }
    let pixels = rgba.len() / 4;
    for pixel in 0..pixels {
        // The fourth number is overwritten by the next pixel: four move faster than three.
        rgba.copy_within(pixel * 4..pixel * 4 + 4, pixel * 3);
    }
    rgba.truncate(pixels * 3);
    (rgba, 3)
}
