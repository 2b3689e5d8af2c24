//! How loud a clip is over any stretch of time, for drawing it.

use super::{Clip, position_at};

const BLOCK: usize = 512;

pub struct Waveform {
    /// For each block's edge: the sum of the mean squares of the blocks before it.
    energy: Vec<f64>,
}

impl Waveform {
    pub fn of(clip: &Clip) -> Self {
        let mut energy = vec![0.0];
        for block in clip.samples().chunks(BLOCK).map(|block| block.as_flattened()) {
            let mean_square = block.iter().map(|it| it * it).sum::<f32>() / block.len() as f32;
            energy.push(energy[energy.len() - 1] + f64::from(mean_square));
        }
        Self { energy }
    }

    /// The root mean square between two times, or of one block at least. 0 after the end.
    pub fn loudness(&self, from: f64, to: f64) -> f32 {
        let edge = |time: f64| (position_at(time).max(0) / BLOCK as i64) as usize;
        let (first, last) = (edge(from), edge(to).max(edge(from) + 1));
        let before = |edge: usize| self.energy[edge.min(self.energy.len() - 1)];
        ((before(last) - before(first)) / (last - first) as f64).sqrt() as f32
    }
}
