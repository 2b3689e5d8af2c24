//! Low, middle, high and beat.
//!
//! A band's level is its amplitude as a share of its recent peak, so that quiet and loud music both reach 1.

use super::steps::Memo;
use super::transform::{Channel, Transform};
use crate::media::{RATE, Signal};
use std::sync::Arc;

const SIZE: usize = 2048;
/// Hertz: low, middle, high, and that of a bass drum.
const BANDS: [[f32; 2]; 4] = [[20.0, 250.0], [250.0, 4000.0], [4000.0, 20_000.0], [20.0, 150.0]];
/// The mean square of the Blackman window.
const WINDOW_POWER: f32 = 0.3046;

/// What is kept of a level or a beat at each step. It halves in 70 ms.
const RELEASE: f32 = 0.85;
const RELEASE_STEPS: usize = 60;
/// The same for a band's peak, which halves in 2.3 seconds.
const PEAK_RELEASE: f32 = 0.995;
/// By then the loudest peak is under the least.
const PEAK_STEPS: usize = 800;
/// So that a quiet room's hiss stays near 0.
const LEAST_PEAK: f32 = 0.02;

/// A beat is a rise by this share of the peak within so many steps.
const RISE: f32 = 0.3;
const RISE_STEPS: usize = 3;

pub struct Levels {
    transform: Transform,
    amplitudes: Memo<[f32; 4]>,
    results: Memo<[f32; 4]>,
}

impl Levels {
    pub fn new(signal: &Arc<dyn Signal>) -> Self {
        let transform = Transform::blackman(signal, Channel::Both, SIZE);
        Self { transform, amplitudes: Memo::new(PEAK_STEPS), results: Memo::new(0) }
    }

    pub fn at(&mut self, position: i64) -> [f32; 4] {
        let Self { transform, amplitudes, results } = self;
        results.get(position, || {
            let positions = transform.back_from(position).take(PEAK_STEPS);
            let past: Vec<_> = positions.map(|step| amplitudes.get(step, || bands(transform, step))).collect();
            let [low, middle, high, drum]: [Vec<f32>; 4] =
                std::array::from_fn(|band| past.iter().map(|bands| bands[band]).collect());
            [level(&low), level(&middle), level(&high), beat(&drum)]
        })
    }
}

/// A sine within a band gives its own amplitude.
fn bands(transform: &Transform, position: i64) -> [f32; 4] {
    let magnitudes = transform.magnitudes(position, 2.0 / SIZE as f32);
    BANDS.map(|edges| {
        let [from, to] = edges.map(|hertz| (hertz * SIZE as f32 / RATE as f32).ceil() as usize);
        (magnitudes[from..to].iter().map(|it| it * it).sum::<f32>() / WINDOW_POWER).sqrt()
    })
}

/// Follows a rise at once, and a fall slowly. Here and below, the newest amplitude is first.
fn held(past: &[f32], release: f32) -> f32 {
    past.iter().rev().fold(0.0, |held, new| new.max(held * release))
}

fn peak(past: &[f32]) -> f32 {
    held(past, PEAK_RELEASE).max(LEAST_PEAK)
}

fn level(past: &[f32]) -> f32 {
    held(&past[..past.len().min(RELEASE_STEPS)], RELEASE) / peak(past)
}

fn beat(past: &[f32]) -> f32 {
    let at = |age: usize| past.get(age).copied().unwrap_or(0.0);
    let rises = |age: usize| {
        let rise = at(age) - at(age + RISE_STEPS);
        // The first test spares the second, which is slow.
        rise > RISE * at(age) && rise > RISE * peak(&past[age..])
    };
    let start = (0..RELEASE_STEPS).find(|age| rises(*age) && !rises(age + 1));
    start.map_or(0.0, |age| RELEASE.powi(age as i32))
}
