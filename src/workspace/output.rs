//! The engine's events, digested into what there is to show.

use super::anchor::carry_diagnostic;
use super::cost::{Cost, CostError};
use super::plans::{PlanEntry, PlanRegistry};
use super::speed::Speed;
use super::viewing::Viewing;
use super::{Analysis, ProbedLine, ResolvedProbe};
use crate::engine::client::Event;
use crate::engine::{
    Driver, EmptyReason, Frame, Histogram, Mark, Moment, Picture, Point, Profiled, Sample, Serial, Show, Statistics,
    Thumbnail, Value, Vertex,
};
use crate::plan::{Fault, Reading};
use crate::source::Diagnostic;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The small live picture of a pin or a line.
#[derive(Clone)]
pub struct Miniature {
    pub picture: Arc<Picture>,
    pub constant: Option<Value>,
}

pub struct Hovered {
    pub pixel: [u32; 2],
    pub sample: Sample,
    pub vertex: Option<(Vertex, Sample)>,
}

/// Readings of the shown value. They go when another value is shown.
#[derive(Default)]
pub struct Measures {
    pub statistics: Option<(Statistics, Histogram)>,
    pub hover: Option<Hovered>,
    pub row: Option<(u32, Vec<Sample>)>,
    /// At the pinned point, by time.
    pub series: VecDeque<(f64, Sample)>,
}

#[derive(Default)]
pub struct Output {
    pub driver: Option<Driver>,
    /// The last frame, less its pixels.
    pub frame: Option<Frame>,
    /// Those pixels, until the window takes them.
    pub(super) picture: Option<Picture>,
    /// The probe in the picture just now, which may lag behind the user's choice.
    pub shown: Option<ResolvedProbe>,
    /// It shows values, and some of it has none.
    pub has_gaps: bool,
    /// Errors first, at their places in the newest build.
    pub problems: Vec<Diagnostic>,
    /// Of the last plan that needed any compiling.
    pub compile_time: Option<Duration>,
    /// When the plan that the engine has not yet answered was sent.
    pub compiling_since: Option<Instant>,
    pub empty_reason: Option<EmptyReason>,
    pub measures: Measures,
    /// Where the pinned point is, as shares of the picture from the bottom left.
    pub point: Option<(Point, [f32; 2])>,
    /// With the point at which they were read.
    pub line_values: Option<(Point, Vec<(ProbedLine, Sample)>)>,
    pub line_pictures: Vec<(ProbedLine, Miniature)>,
    pub pin_pictures: BTreeMap<u32, Miniature>,
    /// By the buffer's name.
    pub buffer_pictures: BTreeMap<String, Miniature>,
    pub table: Option<crate::engine::Table>,
    /// The last profile, which stays through edits until the next comes.
    pub cost: Option<Result<Cost, CostError>>,
    pub speed: Speed,
    /// The engine's last word, which stands until it has checked a newer plan.
    verdict: Option<(Arc<Analysis>, Vec<Diagnostic>)>,
    /// A build that panicked, which stands until one does not.
    pub(super) build_failure: Option<Diagnostic>,
    frame_times: VecDeque<Instant>,
}

impl Output {
    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(Diagnostic::is_error)
    }

    /// Over the last few frames.
    pub fn frame_rate(&self) -> Option<f64> {
        let span = *self.frame_times.back()? - *self.frame_times.front()?;
        (self.frame_times.len() > 2).then(|| (self.frame_times.len() - 1) as f64 / span.as_secs_f64())
    }

    /// For when frames stop for a reason other than slowness.
    pub(super) fn rest(&mut self) {
        self.frame_times.clear();
    }

    pub(super) fn adopt(&mut self, entry: &PlanEntry) {
        if entry.prepared.is_none() {
            self.verdict = None;
            self.compiling_since = None;
        }
        self.build_failure = None;
        self.cost.take_if(|_| !entry.probes.request.cost && entry.prepared.is_some());
        self.list_problems(Some(&entry.analysis));
    }

    pub(super) fn fail(&mut self, failure: Diagnostic, plans: &PlanRegistry) {
        self.build_failure = Some(failure);
        self.list_problems(plans.analysis());
    }

    fn list_problems(&mut self, newest: Option<&Arc<Analysis>>) {
        self.problems = self.build_failure.iter().cloned().collect();
        let Some(newest) = newest else { return };
        self.problems.extend(newest.diagnostics.iter().cloned());
        if let Some((checked, diagnostics)) = &self.verdict {
            for diagnostic in diagnostics.iter().map(|it| carry_diagnostic(it, checked, newest)) {
                if !self.problems.contains(&diagnostic) {
                    self.problems.push(diagnostic);
                }
            }
        }
        self.problems.sort_by_key(|problem| problem.severity);
    }

    pub(super) fn take(&mut self, event: Event, plans: &PlanRegistry, viewing: &Viewing) {
        match event {
            Event::Started(driver) => self.driver = Some(driver),
            Event::Checked { serial, faults, compile_time } => self.take_verdict(plans, serial, &faults, compile_time),
            Event::Frame(frame) => {
                self.time_frame(plans, &frame, viewing.presentation.size);
                self.take_frame(plans, frame);
            }
            Event::Profiled { serial, outcome } => {
                if viewing.viewpoint.cost
                    && let Some(entry) = plans.get(serial)
                {
                    self.take_profile(entry, outcome);
                }
            }
            Event::Empty(reason) => self.empty_reason = reason,
            Event::Statistics { statistics, histogram, .. } => self.measures.statistics = Some((statistics, histogram)),
            Event::Hover { pixel, sample, vertex, .. } => self.measures.hover = Some(Hovered { pixel, sample, vertex }),
            Event::Row { row, samples, .. } => self.measures.row = Some((row, samples)),
            Event::Pinned { of, point, position, samples } => self.take_point(plans, of, point, position, &samples),
            Event::Thumbnail { of, thumbnail, picture, constant, .. } => {
                if let Some(entry) = plans.get(of.serial) {
                    self.take_miniature(entry, thumbnail, &Miniature { picture: picture.into(), constant }, viewing);
                }
            }
            Event::Buffer { of, index, picture } => {
                let prepared = plans.get(of.serial).and_then(|entry| entry.prepared.as_ref());
                if let Some(buffer) = prepared.and_then(|prepared| prepared.plan.buffers.get(index)) {
                    self.buffer_pictures
                        .insert(buffer.name.clone(), Miniature { picture: picture.into(), constant: None });
                }
            }
            Event::Table { table, .. } => self.table = table,
            Event::Picked { .. } | Event::Traced { .. } => {}
            Event::Restarted(_) | Event::Halted(_) => self.empty_reason = None,
        }
    }

    fn take_verdict(&mut self, plans: &PlanRegistry, serial: Serial, faults: &[Fault], compile_time: Duration) {
        let Some((entry, newest)) = plans.get(serial).zip(plans.newest()) else { return };
        // A newer text that never reached the engine has errors of its own.
        if let (Some(prepared), Some(_)) = (&entry.prepared, &newest.prepared) {
            self.verdict = Some((entry.analysis.clone(), prepared.explain(faults)));
            self.list_problems(Some(&newest.analysis));
        }
        if compile_time.as_millis() > 0 {
            self.compile_time = Some(compile_time);
        }
        if plans.newest_runnable().is_some_and(|last| last.serial == serial) {
            self.compiling_since = None;
        }
    }

    fn take_profile(&mut self, entry: &PlanEntry, outcome: Result<Arc<Profiled>, Vec<Fault>>) {
        self.cost = Cost::new(entry, outcome);
        // A still picture has only one frame to go by, and the profile has tried several.
        let is_of_the_picture = self.frame.as_ref().is_some_and(|it| it.of.serial == entry.serial && it.scale == 1.0);
        if let (Some(Ok(Cost { profile, .. })), true) = (&self.cost, is_of_the_picture) {
            self.speed.add(profile.size, 1.0, Duration::from_secs_f64(profile.seconds));
        }
    }

    fn time_frame(&mut self, plans: &PlanRegistry, frame: &Frame, room: [u32; 2]) {
        let Some(entry) = plans.get(frame.of.serial) else { return };
        let Some(plan) = entry.prepared.as_ref().map(|prepared| &prepared.plan) else { return };
        if self.frame.as_ref().is_none_or(|last| last.of.serial != frame.of.serial) {
            self.speed.follow(plan, entry.probes.request.marks, !entry.live.is_empty(), Instant::now());
        }
        if frame.show == Show::Colour && !frame.is_draft {
            self.speed.add(plan.size.unwrap_or(room), frame.scale, frame.draw_time);
        }
    }

    fn take_frame(&mut self, plans: &PlanRegistry, mut frame: Frame) {
        self.has_gaps = frame.show != Show::Colour && has_gaps(&frame.picture);
        self.picture = Some(std::mem::take(&mut frame.picture));
        let now = Instant::now();
        self.frame_times.push_back(now);
        while self.frame_times.len() > 3 && now - self.frame_times[0] > Duration::from_secs(1) {
            self.frame_times.pop_front();
        }

        let entry = plans.get(frame.of.serial);
        let focus = entry.and_then(|entry| entry.probes.focus.as_ref()?.as_ref().ok());
        let shown = focus.filter(|focus| frame.show == Show::Value(focus.reading));
        // An edit renumbers the readings, so a probe is known by its code.
        let is_same_value = match (&self.shown, shown.zip(entry)) {
            (Some(before), Some((now, entry))) => {
                before.tracked.in_build(&entry.analysis).as_ref() == Ok(&now.tracked.probe)
            }
            (None, None) => self.frame.as_ref().is_some_and(|old| old.show == frame.show),
            _ => false,
        };
        if !is_same_value {
            self.measures = Measures::default();
        }
        self.shown = shown.cloned();
        self.frame = Some(frame);
    }

    fn take_point(
        &mut self,
        plans: &PlanRegistry,
        of: Moment,
        point: Point,
        position: Option<[f32; 2]>,
        samples: &[(Reading, Sample)],
    ) {
        const SECONDS_KEPT: f64 = 8.0;
        const MOST_KEPT: usize = 4096;
        let sample = |wanted: Reading| samples.iter().find(|(reading, _)| *reading == wanted).map(|it| it.1);
        let moved = self.point.is_some_and(|(old, _)| old != point);
        self.point = position.map(|position| (point, position));
        if let Some(entry) = plans.get(of.serial).filter(|entry| !entry.probes.lines.is_empty()) {
            let values = entry.probes.lines.iter().filter_map(|line| Some((line.clone(), sample(line.reading)?)));
            self.line_values = Some((point, values.collect()));
        }
        let Some(sample) = self.shown.as_ref().and_then(|shown| sample(shown.reading)) else { return };
        let series = &mut self.measures.series;
        let kept = of.time - SECONDS_KEPT..of.time;
        series.retain(|(time, _)| !moved && kept.contains(time));
        series.drain(..series.len().saturating_sub(MOST_KEPT));
        series.push_back((of.time, sample));
    }

    fn take_miniature(&mut self, entry: &PlanEntry, thumbnail: Thumbnail, miniature: &Miniature, viewing: &Viewing) {
        for (id, pin) in &entry.probes.pins {
            if pin.as_ref().is_ok_and(|pin| viewing.pin_thumbnail(*id, pin.reading) == Some(thumbnail)) {
                self.pin_pictures.insert(*id, miniature.clone());
            }
        }
        let lines = &entry.probes.lines;
        if let Some(line) = lines.iter().find(|line| viewing.line_thumbnail(line.reading) == Some(thumbnail)) {
            // Other lines keep their last pictures through an edit, until their own new ones come.
            let still_wanted = |place| place != line.anchor.place && lines.iter().any(|it| it.anchor.place == place);
            self.line_pictures.retain(|(old, _)| old.anchor.in_build(&entry.analysis).is_some_and(still_wanted));
            self.line_pictures.push((line.clone(), miniature.clone()));
        }
    }
}

/// Statistics cannot tell, since those of a vertex value count no pixels. One pixel may have the colour by chance.
fn has_gaps(picture: &Picture) -> bool {
    let [red, green, blue] = Mark::Uncovered.colour(0, 0);
    picture.pixels.as_chunks().0.contains(&[u32::from_ne_bytes([red, green, blue, 255]); 4])
}
