//! Bonzomatic's three spectra, and its forks' division by a running peak.

use super::steps::{self, Memo, STEP, step_before};
use super::transform::Transform;
use crate::media::{Extent, Signal};
use crate::plan::{AudioTexture, BonzomaticFft, BonzomaticTexture};
use std::sync::Arc;

const BINS: usize = AudioTexture::BINS as usize;
/// Of the copy that is summed.
const SLIGHT_SMOOTHING: f32 = 0.6;
/// The sums start again from 0 here.
const WRAP: f64 = 1024.0;
/// Steps between the sums that are kept for going back.
const CHECKPOINT: i64 = 512;

pub struct Bonzomatic {
    pub settings: BonzomaticFft,
    spectra: Spectra,
    /// Of the raw spectrum, over so many steps from the signal's start.
    sums: (i64, Vec<f64>),
    checkpoints: Vec<Vec<f64>>,
    /// What each further time round a loop adds.
    of_loop: Option<Vec<f64>>,
}

struct Spectra {
    settings: BonzomaticFft,
    transform: Transform,
    rows: Memo<Arc<[f32]>>,
    /// The largest bin of each step.
    largest: Memo<f32>,
}

impl Spectra {
    fn raw(&mut self, position: i64) -> Arc<[f32]> {
        let Self { settings, transform, rows, largest } = self;
        rows.get(position, || {
            if !settings.normalised {
                return transform.magnitudes(position, 2.0 / BINS as f32 * settings.amplification.get());
            }
            // The forks divide by the peak as it was a frame before, so the first frame of a loud sound is far above 1.
            let (keep, least) = (settings.peak_smoothing.get(), settings.least_peak.get());
            let past: Vec<_> = transform.back_from(position).skip(1).take(steps::memory(keep)).collect();
            let peak = past.into_iter().rev().fold(least, |peak, step| {
                let new = largest.get(step, || transform.magnitudes(step, 2.0).iter().copied().fold(least, f32::max));
                new.max(keep * peak + (1.0 - keep) * new)
            });
            transform.magnitudes(position, 2.0 / peak)
        })
    }

    fn smoothed(&mut self, position: i64, keep: f32) -> Vec<f32> {
        steps::smoothed(self.transform.back_from(position), keep, BINS, |step| self.raw(step))
    }
}

impl Bonzomatic {
    pub fn new(signal: &Arc<dyn Signal>, settings: BonzomaticFft) -> Self {
        let spectra = Spectra {
            settings,
            transform: Transform::plain(signal, 2 * BINS),
            rows: Memo::new(steps::memory(settings.smoothing.get().max(SLIGHT_SMOOTHING))),
            largest: Memo::new(steps::memory(settings.peak_smoothing.get())),
        };
        Self { settings, spectra, sums: (0, vec![0.0; BINS]), checkpoints: vec![vec![0.0; BINS]], of_loop: None }
    }

    pub fn bins(&mut self, which: BonzomaticTexture, position: i64) -> Vec<f32> {
        match which {
            BonzomaticTexture::Raw => self.spectra.raw(position).to_vec(),
            BonzomaticTexture::Smoothed => self.spectra.smoothed(position, self.settings.smoothing.get()),
            BonzomaticTexture::Integrated => self.integrated(position),
        }
    }

    /// The sum of a smoothed copy is the sum of the raw one, less what the smoothing still holds back.
    /// A part of a step adds that part, so that motion is even on a fast display.
    fn integrated(&mut self, position: i64) -> Vec<f32> {
        let last = step_before(position);
        let sums = self.raw_sums(last);
        let [before, now] = [last, position].map(|it| self.spectra.smoothed(it, SLIGHT_SMOOTHING));
        let held_back = SLIGHT_SMOOTHING / (1.0 - SLIGHT_SMOOTHING);
        let part = (position - last) as f32 / STEP as f32;
        let sum = |bin: usize| sums[bin] + f64::from(part * now[bin] - held_back * before[bin]);
        (0..BINS).map(|bin| (sum(bin).max(0.0) % WRAP) as f32).collect()
    }

    /// Over the steps up to and including this whole one.
    fn raw_sums(&mut self, position: i64) -> Vec<f64> {
        let extent = self.spectra.transform.signal.extent();
        let count = ((position - extent.start()) / STEP).max(0);
        match extent {
            Extent::Until(end) => self.sums_of_first(count.min((end + 2 * BINS as i64) / STEP)),
            Extent::Loop { period, .. } => {
                // The first time round is unlike the rest, since silence comes before it.
                let period = period / STEP;
                let repeats = (count / period - 1).max(0);
                let mut sums = self.sums_of_first(count - repeats * period);
                if repeats > 0 {
                    let ends = self.sums_of_loop(period);
                    sums.iter_mut().zip(ends).for_each(|(sum, once)| *sum += repeats as f64 * once);
                }
                sums
            }
            Extent::Live => {
                // What went by unseen is gone.
                self.sums.0 = self.sums.0.max(count - CHECKPOINT);
                self.add_steps(count, false);
                self.sums.1.clone()
            }
        }
    }

    fn sums_of_loop(&mut self, period: i64) -> &[f64] {
        let known = self.of_loop.take().unwrap_or_else(|| {
            let [once, twice] = [period, 2 * period].map(|count| self.sums_of_first(count));
            twice.iter().zip(once).map(|(twice, once)| twice - once).collect()
        });
        self.of_loop.insert(known)
    }

    fn sums_of_first(&mut self, count: i64) -> Vec<f64> {
        let index = (count / CHECKPOINT).min(self.checkpoints.len() as i64 - 1);
        if !(index * CHECKPOINT..=count).contains(&self.sums.0) {
            self.sums = (index * CHECKPOINT, self.checkpoints[index as usize].clone());
        }
        self.add_steps(count, true);
        self.sums.1.clone()
    }

    fn add_steps(&mut self, count: i64, keeps_checkpoints: bool) {
        let start = self.spectra.transform.signal.extent().start();
        let (done, sums) = &mut self.sums;
        while *done < count {
            *done += 1;
            let raw = self.spectra.raw(start + *done * STEP);
            sums.iter_mut().zip(&*raw).for_each(|(sum, new)| *sum += f64::from(*new));
            if keeps_checkpoints && *done == self.checkpoints.len() as i64 * CHECKPOINT {
                self.checkpoints.push(sums.clone());
            }
        }
    }
}
