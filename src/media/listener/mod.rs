//! What shaders read of a signal: each host's textures, and the levels.
//!
//! Hosts smooth once for each drawn frame. Here that happens at a fixed 60 steps a second, and every result is a
//! function of the position alone: it is worked out from the steps before it, as far back as they still count.
//! So frames may come in any order and at any rate. Recent steps are remembered, which changes no result.

mod analyser;
mod bonzomatic;
mod glslviewer;
mod history;
mod levels;
mod steps;
mod transform;

use super::Signal;
use crate::plan::{AudioTexture, AudioValue};
use analyser::Analyser;
use bonzomatic::Bonzomatic;
use glslviewer::GlslViewer;
use history::Histories;
use levels::Levels;
use std::sync::Arc;
use transform::{Channel, latest};

/// RGBA, from the row at v = 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Pixels {
    Bytes(Vec<u8>),
    Floats(Vec<f32>),
}

/// Each part is made when it is first asked for.
pub struct Listener {
    signal: Arc<dyn Signal>,
    /// By channel.
    analysers: [Option<Analyser>; 3],
    twigl: Option<Analyser>,
    /// One for each of the settings in use, the newest last.
    bonzomatic: Vec<Bonzomatic>,
    glslviewer: Option<GlslViewer>,
    histories: Option<Histories>,
    levels: Option<Levels>,
}

impl Listener {
    pub fn new(signal: Arc<dyn Signal>) -> Self {
        Self {
            signal,
            analysers: [None, None, None],
            twigl: None,
            bonzomatic: Vec::new(),
            glslviewer: None,
            histories: None,
            levels: None,
        }
    }

    pub fn signal(&self) -> &Arc<dyn Signal> {
        &self.signal
    }

    /// Of the sound up to this position.
    pub fn value(&mut self, value: AudioValue, position: i64) -> f32 {
        let signal = &self.signal;
        let mut levels = || self.levels.get_or_insert_with(|| Levels::new(signal)).at(position);
        match value {
            AudioValue::Low => levels()[0],
            AudioValue::Middle => levels()[1],
            AudioValue::High => levels()[2],
            AudioValue::Beat => levels()[3],
            AudioValue::Twigl => {
                let bytes = self.twigl.get_or_insert_with(|| Analyser::new(signal, Channel::Both, 256)).bytes(position);
                let weighted = (2u8..).zip(bytes).map(|(bin, byte)| f32::from(byte) / 255.0 / f32::from(bin).ln());
                weighted.sum::<f32>() / 128f32.ln().powi(2)
            }
        }
    }

    /// Of the sound up to this position.
    pub fn texels(&mut self, texture: AudioTexture, position: i64) -> Pixels {
        let [width, _] = texture.size();
        let rows = |stereo| if stereo { &[Channel::Left, Channel::Right][..] } else { &[Channel::Both][..] };
        let gray = |levels: Vec<f32>| Pixels::Floats(levels.into_iter().flat_map(|it| [it, it, it, 1.0]).collect());
        match texture {
            AudioTexture::Spectrum { stereo, .. } => {
                let row = |channel: &Channel| narrowed(&self.analyser(*channel).levels(position), width as usize);
                gray(rows(stereo).iter().flat_map(row).collect())
            }
            AudioTexture::Wave { stereo, .. } => {
                let row = |channel: &Channel| latest(&*self.signal, *channel, position, width as usize);
                gray(rows(stereo).iter().flat_map(row).map(|it| (0.5 + it / 2.0).clamp(0.0, 1.0)).collect())
            }
            AudioTexture::Shadertoy => {
                let spectrum = self.analyser(Channel::Both).bytes(position);
                // A browser fills a short array with the oldest samples of its window.
                let wave = latest(&*self.signal, Channel::Both, position, analyser::USUAL_SIZE);
                let wave = wave.into_iter().take(width as usize).map(analyser::wave_byte);
                let bytes = spectrum.into_iter().take(width as usize).chain(wave);
                Pixels::Bytes(bytes.flat_map(|red| [red, 0, 0, 255]).collect())
            }
            AudioTexture::Bonzomatic(which, settings) => {
                const MOST_KEPT: usize = 4;
                let known = self.bonzomatic.iter().position(|it| it.settings == settings);
                let mut host =
                    known.map_or_else(|| Bonzomatic::new(&self.signal, settings), |at| self.bonzomatic.remove(at));
                let bins = host.bins(which, position);
                self.bonzomatic.push(host);
                self.bonzomatic.drain(..self.bonzomatic.len().saturating_sub(MOST_KEPT));
                Pixels::Floats(bins.into_iter().flat_map(|red| [red, 0.0, 0.0, 1.0]).collect())
            }
            AudioTexture::GlslViewer => {
                Pixels::Bytes(self.glslviewer.get_or_insert_with(|| GlslViewer::new(&self.signal)).texels(position))
            }
            AudioTexture::History(which) => {
                self.histories.get_or_insert_with(|| Histories::new(&self.signal)).texels(which, position)
            }
        }
    }

    fn analyser(&mut self, channel: Channel) -> &mut Analyser {
        self.analysers[channel as usize]
            .get_or_insert_with(|| Analyser::new(&self.signal, channel, analyser::USUAL_SIZE))
    }
}

/// Each texel is the loudest of its bins, so that a tone is as strong at any width.
fn narrowed(bins: &[f32], width: usize) -> Vec<f32> {
    let edge = |texel: usize| texel * bins.len() / width;
    (0..width).map(|texel| bins[edge(texel)..edge(texel + 1)].iter().copied().fold(0.0, f32::max)).collect()
}
