//! From one sample rate to another, piece by piece.

use super::{Error, Sample};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler as _};

/// Short, since a microphone's sound waits for a whole one.
const CHUNK: usize = 256;

/// What comes out is not shifted in time: it only lacks its last few milliseconds until more goes in.
pub struct Resampler {
    /// `None` where the rates are the same.
    filter: Option<Fft<f32>>,
    waiting: Vec<Sample>,
    /// How much of the filter's delay is still to be left out.
    delay: usize,
}

impl Resampler {
    pub fn new(from: u32, to: u32) -> Result<Self, Error> {
        if let Some(rate) = [from, to].into_iter().find(|rate| !(4_000..=768_000).contains(rate)) {
            return Err(Error::Rate(rate));
        }
        let filter = (from != to).then(|| Fft::new(from as usize, to as usize, CHUNK, 2, FixedSync::Both));
        let filter: Option<Fft<f32>> = filter.transpose().map_err(|_| Error::Rate(from))?;
        Ok(Self { delay: filter.as_ref().map_or(0, |filter| filter.output_delay()), filter, waiting: Vec::new() })
    }

    /// Adds what can be worked out so far to `out`.
    pub fn push(&mut self, samples: &[Sample], out: &mut Vec<Sample>) {
        let Some(filter) = &mut self.filter else { return out.extend_from_slice(samples) };
        self.waiting.extend_from_slice(samples);
        let (taken, given) = (filter.input_frames_next(), filter.output_frames_next());
        for chunk in self.waiting.chunks_exact(taken) {
            let start = out.len();
            out.resize(start + given, [0.0; 2]);
            let from = InterleavedSlice::new(chunk.as_flattened(), 2, taken).expect("it has that size");
            let mut to =
                InterleavedSlice::new_mut(out[start..].as_flattened_mut(), 2, given).expect("it has that size");
            filter.process_into_buffer(&from, &mut to, None).expect("both have the sizes that it asked for");
            let early = self.delay.min(given);
            out.drain(start..start + early);
            self.delay -= early;
        }
        self.waiting.drain(..self.waiting.len() / taken * taken);
    }

    /// Adds the rest to `out`, and some silence after it.
    pub fn finish(mut self, out: &mut Vec<Sample>) {
        let chunk = self.filter.as_ref().map_or(0, |filter| filter.input_frames_next());
        self.push(&vec![[0.0; 2]; 2 * chunk], out);
    }
}
