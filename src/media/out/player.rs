//! What the speakers play next, and which moment they are playing now. It has no thread, clock or device.
//!
//! A sound shader's blocks are drawn well ahead. After an edit they are drawn again, nearest first, and each old one
//! stays until its new one has come. So an edit is heard soon, and a compile or an error leaves no gap.

use super::joiner::{Joiner, Overshoot, safe_sum};
use crate::media::{Clip, RATE, Sample};
use crate::plan::sound::{BLOCK, HOP, RUN};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

const SECOND: f64 = RATE as f64;
/// Blocks that are wanted ahead: two seconds.
const AHEAD: usize = 50;
/// So many of them must be there, of any edition, before an old one is drawn again.
const SAFE: usize = 12;
/// The samples for which a start or a seek waits for its first block, so that the first note is whole.
const LONGEST_WAIT: u32 = RATE / 2;
/// The step in the wave at a start, a stop or a seek dies away by this much in each sample: to a tenth in 5 ms.
const DECLICK: f32 = 0.99;
/// A device that has taken no samples for this long no longer tells the time.
const STALL: Duration = Duration::from_millis(500);
/// At other rates of the clock there is no sound.
const RATES: RangeInclusive<f64> = 0.25..=4.0;

/// How the clock is going.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transport {
    /// 0 while it stands.
    pub rate: f64,
    /// The loop's first and last second.
    pub looped: Option<[f64; 2]>,
}

impl Transport {
    fn wrap(self, position: f64) -> f64 {
        match self.looped.map(|span| span.map(|seconds| seconds * SECOND)) {
            Some([first, last]) if first < last => first + (position - first).rem_euclid(last - first),
            _ => position,
        }
    }

    fn is_audible(self) -> bool {
        RATES.contains(&self.rate)
    }
}

/// All that a block depends on: a plan's serial, and a count of the changes to values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Edition {
    pub serial: u64,
    pub values: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heard {
    /// Seconds on the clock.
    pub time: f64,
    /// The sound has yet to begin there.
    pub is_waiting: bool,
}

pub struct Player {
    clip: Option<Arc<Clip>>,
    /// `None` with no sound shader.
    blocks: Option<BTreeMap<i64, (Edition, Vec<Sample>)>>,
    transport: Transport,
    joiner: Joiner,
    /// Of the next sample to be given out.
    position: f64,
    /// How far that has gone since the last seek, and how long it waited there.
    gone: f64,
    waited: u32,
    /// When that next sample will reach the ear.
    due: Option<Instant>,
    last: Sample,
    /// What is left of the last step in the wave. `None` just after a break, until the size of its step is known.
    step: Option<Sample>,
    /// Blocks that were not there in time, once the sound had begun.
    missed: u64,
    has_begun: bool,
    overshoot: Overshoot,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            clip: None,
            blocks: None,
            transport: Transport::default(),
            joiner: Joiner::for_speakers(),
            position: 0.0,
            gone: 0.0,
            waited: 0,
            due: None,
            last: [0.0; 2],
            step: None,
            missed: 0,
            has_begun: false,
            overshoot: Overshoot::default(),
        }
    }
}

impl Player {
    pub fn set_sources(&mut self, clip: Option<Arc<Clip>>, has_shader: bool) {
        if self.clip.as_ref().map(Arc::as_ptr) != clip.as_ref().map(Arc::as_ptr) {
            self.clip = clip;
            self.step = None;
        }
        if self.blocks.is_some() != has_shader {
            self.blocks = has_shader.then(BTreeMap::new);
            self.has_begun = false;
        }
    }

    pub fn set_transport(&mut self, transport: Transport) {
        if std::mem::replace(&mut self.transport, transport).is_audible() != transport.is_audible() {
            self.step = None;
        }
    }

    pub fn seek(&mut self, seconds: f64) {
        self.position = (seconds * SECOND).round();
        self.gone = 0.0;
        self.waited = 0;
        self.has_begun = false;
        self.step = None;
    }

    /// `None` while nothing is played.
    pub fn heard(&self, now: Instant) -> Option<Heard> {
        let due = self.due.filter(|due| self.transport.is_audible() && now < *due + STALL)?;
        let early = due.saturating_duration_since(now).as_secs_f64() - now.saturating_duration_since(due).as_secs_f64();
        let unheard = early * SECOND * self.transport.rate;
        let is_waiting = self.gone == 0.0 || unheard >= self.gone;
        let position = self.position - if is_waiting { self.gone } else { unheard };
        Some(Heard { time: self.transport.wrap(position) / SECOND, is_waiting })
    }

    pub fn missed(&self) -> u64 {
        self.missed
    }

    /// Of the block that is being played.
    pub fn overshoot(&self) -> Overshoot {
        self.overshoot
    }

    /// The blocks in the order in which they will be played, from this one on.
    fn coming(&self) -> Vec<i64> {
        let mut coming = Vec::with_capacity(AHEAD + RUN);
        let mut position = self.transport.wrap(self.position);
        let end = self.transport.looped.map_or(f64::INFINITY, |[_, last]| last * SECOND);
        for _ in 0..AHEAD + RUN {
            let index = block_at(position);
            coming.push(index);
            // A loop may end within a block.
            position = self.transport.wrap((((index + 1) * HOP as i64) as f64).min(end) + 1e-3);
        }
        coming
    }

    /// The block that is most needed, if any is.
    pub fn wanted(&self, edition: Edition) -> Option<i64> {
        let (blocks, coming) = (self.blocks.as_ref()?, self.coming());
        let is_old = |index: &&i64| blocks.get(*index).is_none_or(|(has, _)| *has != edition);
        // The block that is being played is past changing.
        let begun = usize::from(self.gone > 0.0 && self.transport.is_audible());
        let missing = coming[..SAFE].iter().skip(begun).find(|index| !blocks.contains_key(*index));
        missing.or_else(|| coming[..AHEAD].iter().skip(begun).find(is_old)).copied()
    }

    /// `samples` are those of whole blocks, from the one with this index on.
    pub fn put(&mut self, first: i64, edition: Edition, samples: &[Sample]) {
        let coming = self.coming();
        if let Some(blocks) = &mut self.blocks {
            blocks.extend((first..).zip(samples.chunks(BLOCK).map(|block| (edition, block.to_vec()))));
            blocks.retain(|index, _| coming.contains(index));
        }
    }

    /// `due` is when the first of these samples will reach the ear.
    pub fn fill(&mut self, out: &mut [Sample], due: Instant) {
        for out in out.iter_mut() {
            let plain = self.next_sample();
            let step = self.step.unwrap_or([0, 1].map(|side| self.last[side] - plain[side]));
            self.step = Some(step.map(|it| if it.abs() < 1e-6 { 0.0 } else { it * DECLICK }));
            self.last = safe_sum(plain, step);
            *out = self.last;
        }
        self.due = Some(due + Duration::from_secs_f64(out.len() as f64 / SECOND));
    }

    fn next_sample(&mut self) -> Sample {
        if !self.transport.is_audible() {
            return [0.0; 2];
        }
        let wrapped = self.transport.wrap(self.position);
        if (wrapped - self.position).abs() > 0.5 {
            self.position = wrapped;
            self.step = None;
        }
        let index = block_at(self.position);
        if self.gone == 0.0 {
            let is_missing = self.blocks.as_ref().is_some_and(|blocks| !blocks.contains_key(&index));
            if is_missing && self.waited < LONGEST_WAIT {
                self.waited += 1;
                return [0.0; 2];
            }
            self.step = None;
        }
        if self.gone == 0.0 || self.joiner.index() != Some(index) {
            let block = self.blocks.as_ref().and_then(|blocks| blocks.get(&index));
            self.missed += u64::from(self.has_begun && block.is_none());
            self.has_begun |= block.is_some();
            self.overshoot = self.joiner.take(index, block.map_or(&[][..], |(_, samples)| samples));
        }
        let shader = between(self.joiner.samples(), self.position - (index * HOP as i64) as f64);
        let file = self.clip.as_ref().map_or([0.0; 2], |clip| between(clip.samples(), self.position));
        self.position += self.transport.rate;
        self.gone += self.transport.rate;
        safe_sum(shader, file)
    }
}

fn block_at(position: f64) -> i64 {
    // A clock that was set absurdly far must not overflow a sample's number.
    (position / HOP as f64).floor().clamp(-1e12, 1e12) as i64
}

/// On a straight line between two samples, for a clock that runs at another rate.
fn between(samples: &[Sample], position: f64) -> Sample {
    let at = |offset: f64| samples.get((position + offset) as usize).copied().unwrap_or_default();
    let (before, after, share) = (at(0.0), at(1.0), position.fract() as f32);
    [0, 1].map(|side| before[side] + (after[side] - before[side]) * share)
}
