//! Sound in: files, each host's textures, the levels, and recording.

mod browser;
mod files;
mod hosts;
mod listening;
mod window;

use fescue::media::{Clip, Listener, Pixels, RATE, Sample};
use std::f64::consts::TAU;
use std::sync::Arc;

/// The frequency of one of a 2,048-point transform's bins.
fn hertz(bin: u32) -> f64 {
    f64::from(bin) * f64::from(RATE) / 2048.0
}

pub fn sine(hertz: f64, amplitude: f64, rate: u32, seconds: f64) -> Vec<f32> {
    let count = (f64::from(rate) * seconds) as u32;
    (0..count).map(|at| (amplitude * (TAU * hertz * f64::from(at) / f64::from(rate)).sin()) as f32).collect()
}

/// A WAV file of floats, whose channels take turns in `samples`.
pub fn wav(samples: &[f32], channels: u16, sample_rate: u32) -> Vec<u8> {
    let spec = hound::WavSpec { channels, sample_rate, bits_per_sample: 32, sample_format: hound::SampleFormat::Float };
    let mut file = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
    samples.iter().for_each(|sample| writer.write_sample(*sample).unwrap());
    writer.finalize().unwrap();
    file.into_inner()
}

/// Two seconds of a sine on a bin.
pub fn tone(bin: u32, amplitude: f64) -> Vec<u8> {
    wav(&sine(hertz(bin), amplitude, RATE, 2.0), 1, RATE)
}

/// Bursts of noise over a rising tone, unlike on the two sides.
fn busy_signal(seconds: f64) -> Vec<Sample> {
    let mut random = fastrand::Rng::with_seed(21);
    let sample = |at: u32| {
        let time = f64::from(at) / f64::from(RATE);
        let tone = (TAU * (80.0 * time + 2000.0 * time * time)).sin() as f32;
        let noise = (random.f32() - 0.5) * (-20.0 * (time % 0.3)).exp() as f32;
        [0.3 * tone + 0.4 * noise, 0.1 * tone - 0.05 * noise]
    };
    (0..(seconds * f64::from(RATE)) as u32).map(sample).collect()
}

fn listener(samples: &[Sample]) -> Listener {
    Listener::new(Arc::new(Clip::new(samples.to_vec())))
}

fn both_sides(mono: Vec<f32>) -> Vec<Sample> {
    mono.into_iter().map(|it| [it; 2]).collect()
}

/// Bytes are left as 0..255.
fn reds(pixels: Pixels) -> Vec<f32> {
    match pixels {
        Pixels::Bytes(bytes) => bytes.into_iter().step_by(4).map(f32::from).collect(),
        Pixels::Floats(floats) => floats.into_iter().step_by(4).collect(),
    }
}

/// What a browser's analyser makes of a steady sine on a bin, in 0..1.
fn analysed(amplitude: f64) -> f64 {
    (20.0 * (amplitude / 2.0 * 0.42).log10() + 100.0) / 70.0
}
