//! glslViewer's audio texture.

use super::analyser::wave_byte;
use super::steps::{self, Memo};
use super::transform::{Channel, Transform, latest};
use crate::media::Signal;
use std::sync::Arc;

const WIDTH: usize = 256;
const FALL: f32 = 0.97;
/// After so many steps, any byte has fallen to 0.
const FALLING_STEPS: usize = 100;

pub struct GlslViewer {
    transform: Transform,
    spectra: Memo<Arc<[u8]>>,
    peaks: Memo<u8>,
}

impl GlslViewer {
    pub fn new(signal: &Arc<dyn Signal>) -> Self {
        Self { transform: Transform::plain(signal, 1024), spectra: Memo::new(FALLING_STEPS), peaks: Memo::new(WIDTH) }
    }

    pub fn texels(&mut self, position: i64) -> Vec<u8> {
        let Self { transform, spectra, peaks } = self;
        let wave = |position| latest(&*transform.signal, Channel::Both, position, WIDTH).into_iter().map(wave_byte);
        let mut texels: Vec<_> = wave(position).map(|green| [0, green, 0, 255]).collect();
        let positions: Vec<_> = transform.back_from(position).take(FALLING_STEPS).collect();
        for step in positions.into_iter().rev() {
            for ([red, ..], new) in texels.iter_mut().zip(&*spectra.get(step, || spectrum(transform, step))) {
                *red = if *red > *new { (f32::from(*red) * FALL) as u8 } else { *new };
            }
        }
        // The newest peak is at the right, twice.
        let positions = [position].into_iter().chain(steps::back_from(position, i64::MIN));
        for ([_, _, blue, _], step) in texels.iter_mut().rev().zip(positions) {
            *blue = peaks.get(step, || wave(step).max().unwrap_or_default());
        }
        texels.into_flattened()
    }
}

fn spectrum(transform: &Transform, position: i64) -> Arc<[u8]> {
    let magnitudes = transform.magnitudes(position, 1.0);
    let scale = |bin| if bin == 0 || bin == WIDTH - 1 { 10.0 } else { 50.0 };
    (0..WIDTH).map(|bin| (scale(bin) * magnitudes[bin].sqrt()) as u8).collect()
}
