//! H.264 in MP4, in the form that every player takes.

use super::ffmpeg::{self, Codec};
use super::{Error, Format, Frames, Remarks, Settings, Staged, Writer};

pub const FORMAT: Format =
    Format { has_sound: true, is_lossy: true, ..Format::new("mp4", "MP4", &["mp4"], Writer::Video(record)) };

fn record(frames: &mut Frames, settings: &Settings, staged: &Staged) -> Result<Remarks, Error> {
    // 0 would be lossless, which few players can show.
    let loss = 16 + (100 - u32::from(settings.quality)) * 2 / 5;
    let size = ffmpeg::record(frames, settings, staged, |[width, height]| Codec {
        sound: "-c:a aac -b:a 256k",
        filters: match (width % 2, height % 2) {
            (0, 0) => String::new(),
            (right, bottom) => {
                format!("pad=iw+{right}:ih+{bottom},fillborders=right={right}:bottom={bottom}:mode=smear,")
            }
        },
        arguments: format!(
            "-c:v libx264 -preset superfast -bf 0 -crf {loss} -pix_fmt yuv420p -movflags +faststart -f mp4"
        ),
    })?;
    let [width, height] = size.map(|side| side.next_multiple_of(2));
    let remark = format!("MP4 needs even sides, so the video is {width}x{height}: its last row or column is repeated");
    Ok(if size == [width, height] { Vec::new() } else { vec![remark] })
}
