//! Makes one sound of a shader's blocks, and limits it.
//!
//! Block n starts at sample n × [`HOP`], and so overlaps the one before. They are cross-faded there. Where both are
//! of one shader the samples stay exact, and where it has been edited, or the gain has changed, there is no click.

use crate::media::Sample;
use crate::plan::sound::{BLOCK, HOP};

const OVERLAP: usize = BLOCK - HOP;
/// The gain comes back from nothing in so many blocks. No earlier block has any effect on a later one.
pub const MEMORY: i64 = 20;
/// A peak up to this is brought down to full scale. Beyond it lies a slip, which comes out the quieter the larger it is.
const MEANT_PEAK: f32 = 2.0;
const SLIP_LEVEL: f32 = 0.25;
/// The most RMS that the speakers get: 8 dB under a square wave at full scale.
const LOUDEST: f32 = 0.4;

/// What a block had that could not be let through.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overshoot {
    /// Above 1.
    pub peak: Option<f32>,
    pub has_nan: bool,
}

pub struct Joiner {
    loudest: f32,
    gain: f32,
    index: Option<i64>,
    samples: Vec<Sample>,
}

impl Joiner {
    /// What stays within -1..1 is left exactly as it is.
    pub fn for_files() -> Self {
        Self { loudest: f32::INFINITY, gain: 1.0, index: None, samples: vec![[0.0; 2]; BLOCK] }
    }

    /// Its loudness is limited too.
    pub fn for_speakers() -> Self {
        Self { loudest: LOUDEST, ..Self::for_files() }
    }

    /// Of the block that was taken last.
    pub fn index(&self) -> Option<i64> {
        self.index
    }

    /// Of that block. The first [`HOP`] are final.
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// Goes on to a block. What it lacks of a whole one is silence.
    pub fn take(&mut self, index: i64, block: &[Sample]) -> Overshoot {
        let numbers = || block.as_flattened().iter().copied().filter(|number| number.is_finite());
        let peak = numbers().fold(0.0, |peak: f32, number| peak.max(number.abs()));
        let power = numbers().fold(0.0, |sum, number| sum + f64::from(number).powi(2)) / (2 * BLOCK) as f64;
        let by_peak = (MEANT_PEAK / peak).clamp(SLIP_LEVEL, 1.0) / peak;
        let by_loudness = self.loudest / power.sqrt() as f32;
        self.gain = (self.gain + 1.0 / MEMORY as f32).min(by_peak).min(by_loudness).min(1.0);

        let follows = self.index.replace(index) == Some(index - 1);
        for at in 0..BLOCK {
            let new = block.get(at).copied().unwrap_or_default().map(|it| finite(it) * self.gain);
            self.samples[at] = if follows && at < OVERLAP {
                let (old, share) = (self.samples[HOP + at], at as f32 / OVERLAP as f32);
                [0, 1].map(|side| old[side] + (new[side] - old[side]) * share)
            } else {
                new
            };
        }
        Overshoot { peak: (peak > 1.0).then_some(peak), has_nan: numbers().count() < 2 * block.len() }
    }
}

fn finite(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}

/// Two sounds at once, within -1..1 whatever they hold.
pub fn safe_sum(one: Sample, other: Sample) -> Sample {
    [0, 1].map(|side| finite(one[side] + other[side]).clamp(-1.0, 1.0))
}
