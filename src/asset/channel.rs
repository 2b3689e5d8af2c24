//! The keys of one property of one node, and its value between them, as glTF defines it.

use glam::Quat;
use serde::Serialize;

/// Those that place a node come before the weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    /// Of its mesh's morph targets.
    Weights,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Interpolation {
    Step,
    Linear,
    /// Each key has the slope before it, its value, and the slope after it.
    Cubic,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    /// In the rig.
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Of its whole animation, in seconds.
    pub duration: f32,
    /// How many numbers make a value.
    pub width: usize,
    /// There is at least one.
    pub times: Vec<f32>,
    pub values: Vec<f32>,
}

impl Channel {
    fn element(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    fn key(&self, key: usize) -> &[f32] {
        self.element(if self.interpolation == Interpolation::Cubic { 3 * key + 1 } else { key })
    }

    /// Held before the first key and after the last. A rotation's length need not be 1.
    pub fn value_at(&self, time: f32) -> Vec<f32> {
        let next = self.times.partition_point(|key| *key <= time);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return self.key(next.saturating_sub(1)).to_vec();
        }
        let (from, to) = (self.key(next - 1), self.key(next));
        let span = self.times[next] - self.times[next - 1];
        let t = (time - self.times[next - 1]) / span;
        match (self.interpolation, self.property) {
            (Interpolation::Cubic, _) => {
                let (leaving, arriving) = (self.element(3 * next - 1), self.element(3 * next));
                let eased = t * t * (3.0 - 2.0 * t);
                let slopes = |at: usize| span * t * (1.0 - t) * ((1.0 - t) * leaving[at] - t * arriving[at]);
                (0..self.width).map(|at| from[at] + (to[at] - from[at]) * eased + slopes(at)).collect()
            }
            (_, Property::Rotation) => Quat::from_slice(from).slerp(Quat::from_slice(to), t).to_array().into(),
            _ => from.iter().zip(to).map(|(from, to)| from + (to - from) * t).collect(),
        }
    }
}
