//! A browser's `AnalyserNode`, at its default settings.

use super::steps::{self, Memo};
use super::transform::{Channel, Transform};
use crate::media::Signal;
use std::sync::Arc;

pub const USUAL_SIZE: usize = 2048;
const SMOOTHING: f32 = 0.8;
/// The decibels that read 0 and 1.
const QUIETEST: f32 = -100.0;
const LOUDEST: f32 = -30.0;
/// In place of the minus infinity of silence, which filtering would make NaN.
const SILENCE: f32 = -200.0;

pub struct Analyser {
    transform: Transform,
    magnitudes: Memo<Arc<[f32]>>,
}

impl Analyser {
    pub fn new(signal: &Arc<dyn Signal>, channel: Channel, size: usize) -> Self {
        Self { transform: Transform::blackman(signal, channel, size), magnitudes: Memo::new(steps::memory(SMOOTHING)) }
    }

    pub fn decibels(&mut self, position: i64) -> Vec<f32> {
        let Self { transform, magnitudes } = self;
        let scale = 0.5 / transform.bins() as f32;
        let at = |step| magnitudes.get(step, || transform.magnitudes(step, scale));
        let smoothed = steps::smoothed(transform.back_from(position), SMOOTHING, transform.bins(), at);
        smoothed.into_iter().map(|magnitude| (20.0 * magnitude.log10()).max(SILENCE)).collect()
    }

    /// In 0..1.
    pub fn levels(&mut self, position: i64) -> Vec<f32> {
        self.decibels(position).into_iter().map(level).collect()
    }

    pub fn bytes(&mut self, position: i64) -> Vec<u8> {
        self.decibels(position).into_iter().map(spectrum_byte).collect()
    }
}

fn level(decibels: f32) -> f32 {
    ((decibels - QUIETEST) / (LOUDEST - QUIETEST)).clamp(0.0, 1.0)
}

pub fn spectrum_byte(decibels: f32) -> u8 {
    (255.0 * level(decibels)) as u8
}

pub fn wave_byte(sample: f32) -> u8 {
    (128.0 * (1.0 + sample)) as u8
}
