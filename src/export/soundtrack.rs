//! What the speakers would play through a job's frames, as a WAV file: the sound shader and the sound file together.

use super::output::Staged;
use super::{Error, Job, Progress};
use crate::engine::{Engine, Inputs};
use crate::media::out::{Joiner, MEMORY, Overshoot, safe_sum};
use crate::media::{Clip, RATE, Signal, position_at};
use crate::plan::sound::{BLOCK, HOP, RUN};
use std::io::BufWriter;
use std::ops::Range;

/// Of a sound for which no frames are given, as on Shadertoy and twigl.
const USUAL_SECONDS: f64 = 180.0;
/// A WAV file holds 4 GiB, and a shader counts its samples in 31 bits.
const MOST_HOURS: f64 = 6.0;

impl Job {
    pub(super) fn has_sound(&self) -> bool {
        self.sound.is_some() || self.plan.audio.is_some()
    }

    fn sample_range(&self) -> Result<Range<i64>, Error> {
        let seconds = |frame: u32| f64::from(frame) / self.settings.rate;
        let [from, to] =
            self.settings.frames.as_ref().map_or([0.0, USUAL_SECONDS], |it| [it.start, it.end].map(seconds));
        if to > MOST_HOURS * 3600.0 {
            return Err(format!("this sound ends past the limit of {MOST_HOURS} hours").into());
        }
        Ok(position_at(from)..position_at(to))
    }
}

/// Leaves the engine with another plan than the job's. Gives what the user should know.
pub(super) fn write(
    job: &Job,
    engine: &mut Engine,
    staged: &Staged,
    progress: &dyn Fn(Progress),
) -> Result<Vec<String>, Error> {
    let range = job.sample_range()?;
    let clip = job.plan.audio.as_ref().map(Clip::open).transpose().map_err(|error| error.to_string())?;
    if let Some(plan) = &job.sound {
        engine.load(plan.clone());
    }
    let format =
        hound::WavSpec { channels: 2, sample_rate: RATE, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut file =
        hound::WavWriter::new(BufWriter::new(&staged.file), format).map_err(|error| staged.failure(error))?;

    let hop = HOP as i64;
    // The blocks before the range set the limiter, so that a part of a sound equals that part of the whole.
    let first_run = (range.start / hop - MEMORY - 1).max(0) / RUN as i64;
    let (blocks, mut run) = (first_run * RUN as i64..(range.end + hop - 1) / hop, Vec::new());
    let (mut joiner, mut from_file, mut flaws) = (Joiner::for_files(), vec![[0.0; 2]; HOP], Flaws::default());
    for index in blocks.clone() {
        let first = index * hop;
        let wanted = (range.start - first).clamp(0, hop) as usize..(range.end - first).clamp(0, hop) as usize;
        if job.sound.is_some() {
            let within = index as usize % RUN;
            if within == 0 {
                run = engine.sound_blocks(&Inputs::for_sound(first, &job.settings.inputs.values))?;
            }
            let overshoot = joiner.take(index, &run[within * BLOCK..][..BLOCK]);
            if !wanted.is_empty() {
                flaws.add(first.max(range.start), overshoot);
            }
        }
        if let Some(clip) = &clip {
            clip.read(first, &mut from_file);
        }
        let mut samples = file.get_i16_writer(2 * wanted.len() as u32);
        for level in wanted.flat_map(|at| safe_sum(joiner.samples()[at], from_file[at])) {
            // The same scale as decoders have, so that a file's samples come through unchanged.
            samples.write_sample((level * 32768.0).round() as i16);
        }
        samples.flush().map_err(|error| staged.failure(error))?;
        if index % 16 == 0 {
            progress(Progress { done: (index - blocks.start) as u64, total: (blocks.end - blocks.start) as u64 });
        }
    }
    file.finalize().map_err(|error| staged.failure(error))?;
    Ok(flaws.remarks())
}

/// Each with the sample near which it first occurs.
#[derive(Default)]
struct Flaws {
    peak: Option<(i64, f32)>,
    nan: Option<i64>,
}

impl Flaws {
    fn add(&mut self, position: i64, Overshoot { peak, has_nan }: Overshoot) {
        if let Some(peak) = peak {
            let (_, highest) = self.peak.get_or_insert((position, peak));
            *highest = highest.max(peak);
        }
        self.nan = self.nan.or(has_nan.then_some(position));
    }

    fn remarks(&self) -> Vec<String> {
        let seconds = |position: i64| position as f64 / f64::from(RATE);
        let peak = self.peak.map(|(at, peak)| {
            format!(
                "the sound leaves -1..1, first near {:.1} s, and is turned down there; its peak is {peak}",
                seconds(at)
            )
        });
        let nan = self
            .nan
            .map(|at| format!("the sound is NaN or infinite, first near {:.1} s, and silent there", seconds(at)));
        peak.into_iter().chain(nan).collect()
    }
}
