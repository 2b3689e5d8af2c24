//! What audio inputs hear when no sound is chosen: two bars of drums, bass and chords, at 120 beats a minute.
//! It is never played.

use super::{Extent, RATE, Sample, Signal};
use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

const PERIOD: i64 = 4 * RATE as i64;
/// Before time 0, so that the first frame has something to show.
const START: i64 = -(RATE as i64);

struct StandIn(Vec<f32>);

pub fn stand_in() -> Arc<dyn Signal> {
    static MADE: LazyLock<Arc<StandIn>> = LazyLock::new(|| Arc::new(StandIn((0..PERIOD as u32).map(sample).collect())));
    MADE.clone()
}

impl Signal for StandIn {
    fn read(&self, first: i64, out: &mut [Sample]) {
        for (position, sample) in (first..).zip(out) {
            *sample = [if position < START { 0.0 } else { self.0[position.rem_euclid(PERIOD) as usize] }; 2];
        }
    }

    fn extent(&self) -> Extent {
        Extent::Loop { start: START, period: PERIOD }
    }
}

fn sample(position: u32) -> f32 {
    let time = position as f32 / RATE as f32;
    let sine = |cycles: f32| (TAU * cycles.fract()).sin();
    let fade = |since: f32, rate: f32| (-since * rate).exp();
    let (beat, eighth, backbeat) = (time % 0.5, time % 0.25, (time + 0.5) % 1.0);
    let root: f32 = [55.0, 55.0, 65.5, 49.0][time as usize];
    let kick = sine(50.0 * beat + 3.0 * (1.0 - fade(beat, 30.0))) * fade(beat, 9.0);
    let bass = (2.0 * (root * time).fract() - 1.0) * (1.0 - fade(beat, 6.0));
    let note: f32 = root * [8.0, 12.0, 9.5, 16.0, 12.0, 19.0, 24.0, 14.25][(time * 8.0) as usize % 8];
    let tune = sine(note * time + 0.3 * sine(2.0 * note * time)) * fade(time % 0.125, 14.0);
    let hiss = noise(position) * (0.02 + 0.1 * fade(eighth, 40.0) + 0.22 * fade(backbeat, 14.0));
    0.5 * kick + 0.12 * bass + 0.12 * tune + hiss
}

/// In -1..1.
fn noise(position: u32) -> f32 {
    let mix = |bits: u32| (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    mix(mix(mix(position))) as f32 / 2f32.powi(31) - 1.0
}
