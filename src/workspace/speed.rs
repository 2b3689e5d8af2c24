//! The time of a frame at full size, from the frames that are drawn anyway, and what the last edit did to it.

use crate::plan::{Draw, Plan, Program};
use rustc_hash::{FxHashMap, FxHasher};
use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::time::{Duration, Instant};

/// Enough that a second resolution is still among them, since the engine tries another now and then.
const FRAMES_KEPT: usize = 256;
/// A time is taken from so many frames.
const RECENT: usize = 12;
/// Code that gives way sooner than this was a step within one edit.
const SETTLED: Duration = Duration::from_millis(1500);
/// An edit is judged by so many frames after it. Later ones would tell of the clock and the camera instead.
const JUDGED: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameTime {
    pub seconds: f64,
    /// It is worked out from smaller frames.
    pub is_estimate: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    Faster,
    Slower,
    Same,
}

/// What an edit did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpeedChange {
    pub trend: Trend,
    /// Seconds at full size, on the same footing as the time after it.
    pub before: f64,
    pub at: Instant,
}

/// The frames of one version of the code, oldest first: each one's share of the full width, and its seconds.
#[derive(Default)]
struct Frames(VecDeque<(f32, f64)>);

impl Frames {
    fn at(&self, scale: f32) -> Vec<f64> {
        self.0.iter().rev().filter(|frame| frame.0 == scale).take(RECENT).map(|frame| frame.1).collect()
    }

    /// A quick one of the recent frames: other work on the machine only ever adds time.
    fn usual(&self, scale: f32) -> Option<f64> {
        let mut recent = self.at(scale);
        recent.sort_by(f64::total_cmp);
        recent.get(recent.len() / 4).copied()
    }

    fn largest(&self, among: impl Fn(f32) -> bool) -> Option<f32> {
        self.0.iter().map(|frame| frame.0).filter(|scale| among(*scale)).reduce(f32::max)
    }

    fn at_full_size(&self) -> Option<FrameTime> {
        let scale = self.0.iter().rev().take(3).map(|frame| frame.0).reduce(f32::max)?;
        let (seconds, area) = (self.usual(scale)?, f64::from(scale * scale));
        // A second size tells how much of the time does not shrink, such as that of vertices and of feedback.
        let by_area = match self.largest(|other| other != scale) {
            Some(other) => (self.usual(other)? - seconds) / (f64::from(other * other) - area),
            None => f64::INFINITY,
        };
        let seconds = seconds + by_area.clamp(0.0, seconds / area) * (1.0 - area);
        Some(FrameTime { seconds, is_estimate: scale < 1.0 })
    }

    /// Like is compared with like: frames of one size, where both have them.
    fn compare(&self, before: &Self, at: Instant) -> Option<SpeedChange> {
        let now = self.at_full_size()?.seconds;
        let (ratio, frames) = match self.largest(|scale| before.usual(scale).is_some()) {
            Some(scale) => {
                (before.usual(scale)? / self.usual(scale)?, self.at(scale).len().min(before.at(scale).len()))
            }
            None => (before.at_full_size()?.seconds / now, 1),
        };
        let (before, margin) = (now * ratio, if frames < 4 { 0.2 } else { 0.07 });
        let trend = if (before - now).abs() < (margin * before).max(0.0002) {
            Trend::Same
        } else if now < before {
            Trend::Faster
        } else {
            Trend::Slower
        };
        Some(SpeedChange { trend, before, at })
    }
}

/// A plan less its values: the uniforms, and the floats in its programs. A whole number may be a loop's count, and stays.
fn structure_of(plan: &Plan<Program>) -> Plan<u64> {
    let is_value = |token: &str| token == "-" || (token.contains(['.', 'e']) && token.parse::<f32>().is_ok());
    let hash = |program: &Program| {
        let mut hasher = FxHasher::default();
        let tokens = program.stages.values().flat_map(|text| text.split_whitespace());
        tokens.filter(|token| !is_value(token)).for_each(|token| token.hash(&mut hasher));
        hasher.finish()
    };
    // By where the texts are in memory, since a capture's thousands of draws share a few.
    let mut hashes = FxHashMap::default();
    plan.map(|_, draw| {
        let texts: Vec<_> = draw.shaders.stages.values().map(|text| text.as_ptr()).collect();
        let structure = *hashes.entry(texts).or_insert_with(|| hash(&draw.shaders));
        Draw { uniforms: Default::default(), ..draw.with_shaders(structure) }
    })
}

#[derive(Default)]
pub struct Speed {
    /// What the frames are of, and since when.
    plan: Option<(Plan<Program>, Instant)>,
    marks: bool,
    size: [u32; 2],
    frames: Frames,
    /// Those of the code before the edit.
    before: Frames,
    /// What `frames` and `before` are of, less its values.
    structure: Option<Plan<u64>>,
    structure_before: Option<Plan<u64>>,
    change: Option<SpeedChange>,
}

impl Speed {
    pub fn frame_time(&self) -> Option<FrameTime> {
        self.frames.at_full_size()
    }

    /// Of the last edit that changed what is drawn.
    pub fn change(&self) -> Option<SpeedChange> {
        self.change
    }

    /// The next frames are of this plan. Probes make no difference to it, and turning the marks on is no edit.
    /// With `is_live` it reads dragged numbers from uniforms, and is otherwise the plan before it.
    pub(super) fn follow(&mut self, plan: &Plan, marks: bool, is_live: bool, now: Instant) {
        if marks != self.marks {
            *self = Self { marks, ..Self::default() };
        }
        let plan = plan.map(|_, draw| draw.with_shaders(draw.shaders.colour.clone()));
        if self.plan.as_ref().is_some_and(|(known, _)| *known == plan) {
            return;
        }
        let frames = std::mem::take(&mut self.frames);
        let structure = self.structure.clone();
        if !is_live {
            self.structure = Some(structure_of(&plan));
        }
        let had_settled = self.plan.replace((plan, now)).is_some_and(|(_, since)| now - since >= SETTLED);
        if !frames.0.is_empty() && (had_settled || self.before.0.is_empty()) {
            self.before = frames;
            self.structure_before = structure;
        }
        self.change = None;
    }

    /// `size` is the picture's full size, and `scale` the share of it that was drawn.
    pub(super) fn add(&mut self, size: [u32; 2], scale: f32, took: Duration) {
        if std::mem::replace(&mut self.size, size) != size {
            self.frames = Frames::default();
            self.before = Frames::default();
            self.change = None;
        }
        let (frames, frame) = (&mut self.frames.0, (scale, took.as_secs_f64().max(1e-9)));
        // A frame is sent again when only its plan's probes change.
        if frames.back() == Some(&frame) {
            return;
        }
        frames.drain(..frames.len().saturating_sub(FRAMES_KEPT));
        frames.push_back(frame);
        // New values seldom change the time, and other work on the machine often does.
        if frames.len() <= JUDGED
            && self.structure != self.structure_before
            && let Some((_, since)) = &self.plan
        {
            self.change = self.frames.compare(&self.before, *since);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::Programs;

    /// Frames of some code that starts to run at a moment, and whose milliseconds are fixed or for the whole area.
    fn run(speed: &mut Speed, code: &str, at: Instant, [fixed, pixels]: [f64; 2], scales: &[f32]) {
        speed.follow(
            &Plan::single(vec![Draw::full_screen(Programs::plain(Program::plain("", code)))]),
            false,
            code.contains("live"),
            at,
        );
        for (index, scale) in scales.iter().enumerate() {
            let milliseconds = fixed + pixels * f64::from(scale * scale) + index as f64 * 1e-5;
            speed.add([640, 360], *scale, Duration::from_secs_f64(milliseconds / 1e3));
        }
    }

    fn milliseconds(speed: &Speed) -> (f64, bool) {
        speed.frame_time().map(|time| ((time.seconds * 1e3).round(), time.is_estimate)).unwrap()
    }

    #[test]
    fn smaller_frames_give_the_full_time_even_where_part_of_it_does_not_shrink() {
        let (mut speed, now) = (Speed::default(), Instant::now());
        run(&mut speed, "a", now, [0.0, 160.0], &[0.25]);
        assert_eq!(milliseconds(&speed), (160.0, true));
        run(&mut speed, "b", now, [20.0, 40.0], &[0.25, 0.35, 0.5, 0.5]);
        assert_eq!(milliseconds(&speed), (60.0, true));
        run(&mut speed, "b", now, [20.0, 45.0], &[1.0]);
        assert_eq!(milliseconds(&speed), (65.0, false));
    }

    #[test]
    fn an_edit_is_compared_with_the_code_before_all_of_its_keys() {
        let (mut speed, start) = (Speed::default(), Instant::now());
        let mut edit = |code, seconds, pixels| {
            run(&mut speed, code, start + Duration::from_secs_f64(seconds), [0.0, pixels], &[0.5; 6]);
            speed.change().map(|change| (change.trend, (change.before * 1e3).round()))
        };
        assert_eq!(edit("12", 0.0, 120.0), None);
        assert_eq!(edit("1", 5.0, 10.0), Some((Trend::Faster, 120.0)));
        assert_eq!(edit("16", 5.3, 160.0), Some((Trend::Slower, 120.0)));
        assert_eq!(edit("16 ;", 9.0, 163.0), Some((Trend::Same, 160.0)));
        speed.add([320, 180], 1.0, Duration::from_millis(40));
        assert_eq!((speed.change(), milliseconds(&speed)), (None, (40.0, false)));
    }

    #[test]
    fn a_change_of_values_alone_gets_no_verdict() {
        let (mut speed, start) = (Speed::default(), Instant::now());
        let mut edit = |code, seconds, pixels| {
            run(&mut speed, code, start + Duration::from_secs(seconds), [0.0, pixels], &[0.5; 6]);
            speed.change().map(|change| change.trend)
        };
        assert_eq!(edit("8 * 0.5", 0, 100.0), None);
        assert_eq!(edit("8 * live", 5, 150.0), None);
        assert_eq!(edit("8 * - 0.25", 10, 90.0), None);
        assert_eq!(edit("8 * 1e-3", 15, 20.0), None);
        assert_eq!(edit("10 * 1e-3", 20, 25.0), Some(Trend::Slower));
    }
}
