//! A looping GIF. The frames are drawn twice: first to choose one palette for all, so that nothing flickers.

use super::palette::{Census, Palette, SPARE};
use super::{Error, Format, Frames, Remarks, Settings, Staged, Writer};
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use rayon::prelude::*;
use std::io::{BufWriter, Write};

/// Delays are in hundredths of a second, and players show a delay of 1 as 10.
const FASTEST: f64 = 50.0;
/// Frames wait until they hold so many pixels, and are then packed on every core.
const BATCH: usize = 1 << 24;

pub const FORMAT: Format = Format { usual_rate: FASTEST, ..Format::new("gif", "GIF", &["gif"], Writer::Video(record)) };

fn record(frames: &mut Frames, settings: &Settings, staged: &Staged) -> Result<Remarks, Error> {
    frames.expect_rounds(2);
    let (mut census, mut size) = (Census::new(settings.numbers().len()), (0, 0));
    frames.in_order(|picture| {
        census.add(&picture);
        size = (picture.width() as u16, picture.height() as u16);
        Ok(())
    })?;
    let mut palette = Palette::from(census);

    let failure = |error: EncodingError| staged.failure(error);
    let mut encoder = Encoder::new(BufWriter::new(&staged.file), size.0, size.1, &palette.bytes()).map_err(failure)?;
    encoder.set_repeat(Repeat::Infinite).map_err(failure)?;
    let (mut delays, mut shown) = (delays(settings.rate.min(FASTEST)), Vec::new());
    let mut waiting = Vec::new();
    frames.in_order(|picture| {
        let before = std::mem::replace(&mut shown, palette.indices(&picture));
        waiting.push(Frame {
            width: size.0,
            height: size.1,
            delay: delays.next().unwrap_or_default(),
            dispose: DisposalMethod::Keep,
            transparent: (!before.is_empty()).then_some(SPARE),
            buffer: changes(&shown, &before).into(),
            ..Frame::default()
        });
        if waiting.len() * shown.len() >= BATCH {
            write(&mut waiting, &mut encoder).map_err(failure)?;
        }
        Ok(())
    })?;
    write(&mut waiting, &mut encoder).map_err(failure)?;
    encoder.into_inner().map_err(failure)?.flush().map_err(|error| staged.failure(error))?;

    let remark = format!("a GIF shows at most {FASTEST} frames a second, so it has every frame but plays slower");
    Ok(if settings.rate > FASTEST { vec![remark] } else { Vec::new() })
}

fn write(frames: &mut Vec<Frame>, encoder: &mut Encoder<impl Write>) -> Result<(), EncodingError> {
    frames.par_iter_mut().for_each(Frame::make_lzw_pre_encoded);
    frames.drain(..).try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(&frame))
}

/// Stretches that are as before become transparent, which packs far smaller. Short ones would break up patterns.
fn changes(now: &[u8], before: &[u8]) -> Vec<u8> {
    const STRETCH: usize = 32;
    let mut changes = now.to_vec();
    for (stretch, old) in changes.chunks_mut(STRETCH).zip(before.chunks(STRETCH)) {
        if stretch == old {
            stretch.fill(SPARE);
        }
    }
    changes
}

/// Each frame's start is rounded, and not its length, so the errors do not add up.
fn delays(rate: f64) -> impl Iterator<Item = u16> {
    let start = move |frame: u32| (f64::from(frame) * 100.0 / rate).round();
    (0..).map(move |frame| (start(frame + 1) - start(frame)) as u16)
}
