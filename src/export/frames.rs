//! Draws a job's frames while other threads encode them.
//!
//! One frame is being drawn while the last is read back and a few more are encoded. Nothing else is
//! held, so memory does not grow with the video's length.

use super::tiles::{self, Canvas, Piece};
use super::{Error, Job, Progress};
use crate::engine::{Engine, Inputs, Pending, Show};
use crate::plan::Reading;
use image::{DynamicImage, RgbaImage};
use parking_lot::Mutex;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

/// Encoders are added only while their frames fit in this many bytes.
const ENCODING_BYTES: usize = 256 << 20;
const MOST_ENCODERS: usize = 12;

pub struct Frames<'a> {
    /// A WAV file of the same length, for a video that has sound.
    pub soundtrack: Option<&'a Path>,
    job: &'a Job,
    engine: &'a mut Engine,
    pieces: Vec<Piece>,
    progress: Progress,
    report: &'a dyn Fn(Progress),
}

enum Begun {
    Pending(Pending),
    Done(DynamicImage),
}

impl<'a> Frames<'a> {
    pub fn new(job: &'a Job, engine: &'a mut Engine, report: &'a dyn Fn(Progress)) -> Self {
        let pieces = tiles::split(job);
        let progress = Progress { done: 0, total: job.settings.numbers().len() as u64 * pieces.len() as u64 };
        Self { soundtrack: None, job, engine, pieces, progress, report }
    }

    /// For the progress of a format that goes through the frames more than once.
    pub fn expect_rounds(&mut self, rounds: u64) {
        self.progress.total *= rounds;
    }

    /// Hands each frame, with its number, to one of several threads.
    pub fn share(
        &mut self,
        floats: bool,
        encode: impl Fn(u32, DynamicImage) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let [width, height] = self.job.settings.inputs.size;
        let bytes = width as usize * height as usize * if floats { 16 } else { 4 };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let wanted = cores.min(ENCODING_BYTES / bytes).min(self.job.settings.numbers().len());
        self.feed(floats, vec![&encode; wanted.clamp(1, MOST_ENCODERS)])
    }

    /// Hands the frames, in order, to one other thread.
    pub fn in_order(&mut self, mut encode: impl FnMut(RgbaImage) -> Result<(), Error> + Send) -> Result<(), Error> {
        self.feed(false, vec![|_, picture: DynamicImage| encode(picture.into_rgba8())])
    }

    fn feed(
        &mut self,
        floats: bool,
        encoders: Vec<impl FnMut(u32, DynamicImage) -> Result<(), Error> + Send>,
    ) -> Result<(), Error> {
        let divide = self.job.settings.alpha && self.job.is_premultiplied();
        let (sender, receiver) = mpsc::sync_channel(0);
        let (receiver, failed) = (Arc::new(Mutex::new(receiver)), &AtomicBool::new(false));
        std::thread::scope(|scope| {
            let mut threads = Vec::new();
            for mut encode in encoders {
                let receiver = receiver.clone();
                threads.push(scope.spawn(move || {
                    let mut frames = std::iter::from_fn(|| receiver.lock().recv().ok());
                    let outcome = frames.try_for_each(|(number, picture)| {
                        encode(number, if divide { straightened(picture) } else { picture })
                    });
                    outcome.inspect_err(|_| failed.store(true, Relaxed))
                }));
            }
            drop(receiver);
            let drawn = self.draw(floats, move |frame| !failed.load(Relaxed) && sender.send(frame).is_ok());
            let encoded = threads.into_iter().map(|it| it.join().unwrap_or_else(|it| std::panic::resume_unwind(it)));
            encoded.collect::<Vec<_>>().into_iter().chain([drawn]).collect()
        })
    }

    /// Stops early when `deliver` says so.
    fn draw(&mut self, floats: bool, deliver: impl Fn((u32, DynamicImage)) -> bool) -> Result<(), Error> {
        let (settings, count) = (&self.job.settings, self.pieces.len());
        let steps = settings.numbers().flat_map(|number| (0..count).map(move |piece| (number, piece)));
        let (mut canvas, mut waiting, mut range) = (Canvas::new(self.job), None, [0.0, 1.0]);
        (self.report)(self.progress);
        for step in steps.map(Some).chain([None]) {
            let begin = |(number, piece): (u32, usize)| {
                let (inputs, view, tile) = (settings.inputs_at(number), &self.job.view, self.pieces[piece].drawn);
                let begun = match view.show {
                    _ if floats => Begun::Done(self.engine.render_float(&inputs, view, tile)?.into()),
                    Show::Value(reading) if tile.is_some() => {
                        if piece == 0 {
                            range = self.shared_range(&inputs, reading)?;
                        }
                        let painted = view.look.paint(&self.engine.values(&inputs, reading, tile)?, range);
                        let bytes = bytemuck::cast_slice(&painted.pixels).to_vec();
                        Begun::Done(
                            RgbaImage::from_raw(painted.size[0], painted.size[1], bytes).unwrap_or_default().into(),
                        )
                    }
                    _ => Begun::Pending(self.engine.begin(&inputs, view, tile)?),
                };
                Ok::<_, Error>((number, piece, begun))
            };
            let next = step.map(begin).transpose()?;
            let Some((number, piece, begun)) = std::mem::replace(&mut waiting, next) else { continue };
            let drawn = match begun {
                Begun::Pending(pending) => self.engine.finish(pending)?.into(),
                Begun::Done(drawn) => drawn,
            };
            canvas.add(self.pieces[piece], drawn)?;
            if piece + 1 == count && !deliver((number, canvas.take())) {
                break;
            }
            self.progress.done += 1;
            (self.report)(self.progress);
        }
        Ok(())
    }

    /// A look that fits itself to the values must see those of every tile.
    fn shared_range(&mut self, inputs: &Inputs, reading: Reading) -> Result<[f64; 2], Error> {
        let (look, mut fault) = (self.job.view.look, None);
        let range = look.range_for(|| {
            let extents = self.pieces.iter().map_while(|piece| {
                let values = self.engine.values(inputs, reading, piece.drawn).map_err(|it| fault = Some(it)).ok()?;
                Some(values.extent(look.channel))
            });
            extents.flatten().reduce(|all, next| [all[0].min(next[0]), all[1].max(next[1])])
        });
        fault.map_or(Ok(range), |faults| Err(faults.into()))
    }
}

/// Eight-bit formats hold colours apart from their alpha. EXR holds them multiplied.
pub(super) fn straightened(mut picture: DynamicImage) -> DynamicImage {
    for pixel in picture.as_mut_rgba8().into_iter().flat_map(|bytes| bytes.as_chunks_mut::<4>().0) {
        // Added light may be brighter than its alpha, and must not be lost.
        let alpha = u32::from(pixel[0].max(pixel[1]).max(pixel[2]).max(pixel[3]));
        if (1..255).contains(&alpha) {
            *pixel = pixel.map(|channel| ((u32::from(channel) * 255 + alpha / 2) / alpha) as u8);
        }
        pixel[3] = alpha as u8;
    }
    picture
}
