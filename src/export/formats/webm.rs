//! VP9 in WebM, which takes odd sizes and alpha.

use super::ffmpeg::{self, Codec};
use super::{Error, Format, Frames, Remarks, Settings, Staged, Writer};

pub const FORMAT: Format = Format {
    has_alpha: true,
    has_sound: true,
    is_lossy: true,
    ..Format::new("webm", "WebM", &["webm"], Writer::Video(record))
};

fn record(frames: &mut Frames, settings: &Settings, staged: &Staged) -> Result<Remarks, Error> {
    let loss = 15 + (100 - u32::from(settings.quality)) * 48 / 100;
    let pixels = if settings.alpha { "yuva420p" } else { "yuv420p" };
    ffmpeg::record(frames, settings, staged, |_| Codec {
        sound: "-c:a libopus -b:a 192k",
        filters: String::new(),
        arguments: format!("-c:v libvpx-vp9 -b:v 0 -crf {loss} -cpu-used 5 -row-mt 1 -pix_fmt {pixels} -f webm"),
    })?;
    Ok(Vec::new())
}
