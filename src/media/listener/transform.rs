//! The Fourier transform of a signal's latest samples.

use super::steps;
use crate::media::Signal;
use realfft::{RealFftPlanner, RealToComplex};
use std::f64::consts::TAU;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub enum Channel {
    Left,
    Right,
    /// Their mean.
    Both,
}

/// So many samples, up to a position.
pub fn latest(signal: &dyn Signal, channel: Channel, position: i64, count: usize) -> Vec<f32> {
    let mut samples = vec![[0.0; 2]; count];
    signal.read(position - count as i64, &mut samples);
    let pick = |[left, right]: [f32; 2]| match channel {
        Channel::Left => left,
        Channel::Right => right,
        Channel::Both => (left + right) / 2.0,
    };
    samples.into_iter().map(pick).collect()
}

pub struct Transform {
    pub signal: Arc<dyn Signal>,
    channel: Channel,
    window: Vec<f32>,
    fft: Arc<dyn RealToComplex<f32>>,
}

impl Transform {
    /// With no window.
    pub fn plain(signal: &Arc<dyn Signal>, size: usize) -> Self {
        let fft = RealFftPlanner::new().plan_fft_forward(size);
        Self { signal: signal.clone(), channel: Channel::Both, window: vec![1.0; size], fft }
    }

    pub fn blackman(signal: &Arc<dyn Signal>, channel: Channel, size: usize) -> Self {
        let angles = (0..size).map(|index| TAU * index as f64 / size as f64);
        let window = angles.map(|angle| (0.42 - 0.5 * angle.cos() + 0.08 * (2.0 * angle).cos()) as f32).collect();
        Self { channel, window, ..Self::plain(signal, size) }
    }

    pub fn bins(&self) -> usize {
        self.window.len() / 2
    }

    /// The steps that lead up to a position, the newest first.
    pub fn back_from(&self, position: i64) -> impl Iterator<Item = i64> + use<> {
        steps::back_from(position, self.signal.extent().start())
    }

    /// The magnitude of each bin, times `scale`.
    pub fn magnitudes(&self, position: i64, scale: f32) -> Arc<[f32]> {
        let mut samples = latest(&*self.signal, self.channel, position, self.window.len());
        let mut bins = self.fft.make_output_vec();
        if samples.iter().any(|sample| *sample != 0.0) {
            samples.iter_mut().zip(&self.window).for_each(|(sample, weight)| *sample *= weight);
            self.fft.process(&mut samples, &mut bins).expect("both have the transform's sizes");
        }
        bins[..self.bins()].iter().map(|bin| bin.norm_sqr().sqrt() * scale).collect()
    }
}
