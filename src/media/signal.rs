//! A sound that can be read at any position.

pub use crate::plan::sound::RATE;

/// Left and right, in -1..1.
pub type Sample = [f32; 2];

pub trait Signal: Send + Sync {
    /// Fills `out` from position `first` on, with silence where there is no sound.
    fn read(&self, first: i64, out: &mut [Sample]);

    fn extent(&self) -> Extent;
}

/// Where a signal has sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// From 0 up to this position.
    Until(i64),
    /// From `start` on, it repeats for ever. Both are whole seconds' worth of samples.
    Loop { start: i64, period: i64 },
    /// From 0 on. It is still being recorded, and only its last seconds are kept.
    Live,
}

impl Extent {
    pub fn start(self) -> i64 {
        if let Self::Loop { start, .. } = self { start } else { 0 }
    }
}

pub fn position_at(seconds: f64) -> i64 {
    // Leaves room for sums with any position.
    const FURTHEST: f64 = 1e17;
    (seconds * f64::from(RATE)).round().clamp(-FURTHEST, FURTHEST) as i64
}

/// One moment of any number of channels. A lone channel goes to both sides, and further ones are in WAV's order:
/// centre, bass, and then left and right by turns. What is not a number is silence.
pub(super) fn to_stereo(channels: &[f32]) -> Sample {
    const LOUDEST: f32 = 16.0;
    let sample = match *channels {
        [] => [0.0; 2],
        [mono] => [mono; 2],
        [left, right] => [left, right],
        [left, right, back_left, back_right] => [(left + back_left) / 2.0, (right + back_right) / 2.0],
        [left, right, centre, ref rest @ ..] => {
            let surround = &rest[rest.len() % 2..];
            let side = |side: usize| centre + surround.iter().skip(side).step_by(2).sum::<f32>();
            [left + side(0) * std::f32::consts::FRAC_1_SQRT_2, right + side(1) * std::f32::consts::FRAC_1_SQRT_2]
        }
    };
    sample.map(|it| if it.is_finite() { it.clamp(-LOUDEST, LOUDEST) } else { 0.0 })
}
