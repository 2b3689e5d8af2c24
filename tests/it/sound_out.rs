//! Sound shaders: in files and films, in the player, in the window and on a real sound server.

mod files;
mod player;
#[cfg(all(target_os = "linux", feature = "devices"))]
mod speakers;
mod window;

use fescue::media::Sample;
use std::f64::consts::TAU;

const RATE: usize = 44_100;

/// A sine of 441 Hz has a period of 100 samples.
const TONE: &str = "vec2 mainSound(int samp, float time) {
    float phase = float(samp % 100) / 100.0;
    return vec2(0.25 * sin(6.2831853 * 1.0 * phase));
}
";

fn sine(hertz: f64, position: usize) -> f32 {
    (TAU * hertz * position as f64 / RATE as f64).sin() as f32
}

/// The amplitude of one frequency in the left channel.
fn amplitude(samples: &[Sample], hertz: f64) -> f64 {
    let turned = samples
        .iter()
        .enumerate()
        .map(|(at, sample)| glam::DVec2::from_angle(TAU * hertz * at as f64 / RATE as f64) * f64::from(sample[0]));
    2.0 * turned.sum::<glam::DVec2>().length() / samples.len() as f64
}

fn peak(samples: &[Sample]) -> f32 {
    samples.as_flattened().iter().fold(0.0, |peak, level| level.abs().max(peak))
}

/// The largest change from one sample to the next. A click is a large one.
fn steepest(samples: &[Sample]) -> f32 {
    samples.windows(2).map(|pair| (pair[1][0] - pair[0][0]).abs()).fold(0.0, f32::max)
}

fn from_floats(bytes: &[u8]) -> Vec<Sample> {
    let levels: Vec<f32> = bytes.as_chunks::<4>().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect();
    levels.as_chunks::<2>().0.into()
}
