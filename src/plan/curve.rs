//! A value that changes with time, by its keys.

use super::Scalar;
use serde::{Deserialize, Serialize};

/// The window puts keys at whole hundredths of a second.
pub fn key_time(time: f64) -> f64 {
    (time * 100.0).round() / 100.0
}

/// assets/player/motion.js reads this form, and must give the same values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    /// In order of time, and each with as many numbers. Two at one time make a jump.
    pub keys: Vec<Key>,
    /// After the last key it starts again at the first. Otherwise it holds.
    pub loops: bool,
    /// Its values are rounded.
    pub whole: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    /// Seconds.
    pub time: f64,
    pub value: Vec<f64>,
    /// Of the way to the next key.
    pub ease: Ease,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ease {
    #[default]
    Linear,
    In,
    Out,
    InOut,
    Hold,
}

impl Ease {
    pub const NAMED: [(&str, Ease); 5] =
        [("Linear", Self::Linear), ("In", Self::In), ("Out", Self::Out), ("InOut", Self::InOut), ("Hold", Self::Hold)];

    /// The share of the way that is behind, when this share of the time is.
    pub fn progress(self, share: f64) -> f64 {
        match self {
            Self::Linear => share,
            Self::In => share * share,
            Self::Out => share * (2.0 - share),
            Self::InOut => share * share * (3.0 - 2.0 * share),
            Self::Hold => 0.0,
        }
    }
}

impl Curve {
    pub fn fixed(value: Vec<f64>) -> Self {
        Self { keys: vec![Key { time: 0.0, value, ease: Ease::Linear }], loops: false, whole: false }
    }

    pub fn moves(&self) -> bool {
        self.keys.len() > 1
    }

    /// The value that it has until its first key.
    pub fn start(&self) -> &[f64] {
        self.keys.first().map_or(&[], |key| &key.value)
    }

    /// For a variable of this type: an integer is rounded, and a switch changes only at its keys.
    pub fn for_scalar(mut self, scalar: Scalar) -> Self {
        self.whole = scalar != Scalar::Float;
        if scalar == Scalar::Bool {
            self.keys.iter_mut().for_each(|key| key.ease = Ease::Hold);
        }
        self
    }

    /// The time among its keys that the clock's time stands for.
    pub fn local_time(&self, time: f64) -> f64 {
        match (self.keys.first(), self.keys.last()) {
            (Some(first), Some(last)) if self.loops && time > last.time && first.time < last.time => {
                first.time + (time - first.time) % (last.time - first.time)
            }
            _ => time,
        }
    }

    /// The keys before and after this time, and the share of the way from one to the other.
    pub fn segment(&self, time: f64) -> Option<(&Key, &Key, f64)> {
        let time = self.local_time(time);
        let passed = self.keys.partition_point(|key| key.time <= time);
        let from = self.keys.get(passed.saturating_sub(1))?;
        Some(match self.keys.get(passed) {
            Some(to) if passed > 0 => (from, to, from.ease.progress((time - from.time) / (to.time - from.time))),
            _ => (from, from, 0.0),
        })
    }

    pub fn at(&self, time: f64) -> Vec<f64> {
        let Some((from, to, share)) = self.segment(time) else { return Vec::new() };
        let mixed = from.value.iter().zip(&to.value).map(|(from, to)| from + (to - from) * share);
        // Halves go up, as they do in JavaScript.
        mixed.map(|number| if self.whole { (number + 0.5).floor() } else { number }).collect()
    }
}
