//! The engine's events, digested into what the panels show.

use super::anchor::carry_diagnostic;
use super::pipeline::{Built, Line, Resolved, Viewing};
use crate::build::Build;
use crate::engine::{
    Driver, Event, Frame, Hint, Histogram, Mark, Moment, Picture, Point, Sample, Serial, Show, Statistics, Thumbnail,
    Value, Vertex,
};
use crate::plan::Reading;
use crate::source::Diagnostic;
use eframe::egui::{ColorImage, Context, TextureHandle, TextureOptions};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The small live picture of a pin or a line.
#[derive(Clone)]
pub struct Miniature {
    pub texture: TextureHandle,
    pub constant: Option<Value>,
}

pub struct Hover {
    pub pixel: [u32; 2],
    pub sample: Sample,
    pub vertex: Option<(Vertex, Sample)>,
}

/// Readings of the shown value. They go when another value is shown.
#[derive(Default)]
pub struct Measures {
    pub statistics: Option<(Statistics, Histogram)>,
    pub hover: Option<Hover>,
    pub row: Option<(u32, Vec<Sample>)>,
    /// At the pinned point, by time.
    pub series: VecDeque<(f64, Sample)>,
}

#[derive(Default)]
pub struct Feed {
    pub driver: Option<Driver>,
    pub picture: Option<TextureHandle>,
    /// The last frame, less its pixels.
    pub frame: Option<Frame>,
    /// It shows values, and some of it has none.
    pub has_gaps: bool,
    /// Errors first, at their places in the newest build.
    pub problems: Vec<Diagnostic>,
    /// Of the last plan that needed any compiling.
    pub compile_time: Option<Duration>,
    /// When the plan that the engine has not yet answered was sent.
    pub compiling_since: Option<Instant>,
    pub hint: Option<Hint>,
    pub paused: Option<String>,
    pub measures: Measures,
    /// Where the pinned point is, as shares of the picture from the bottom left.
    pub point: Option<(Point, [f32; 2])>,
    /// With the point at which they were read.
    pub line_values: Option<(Point, Vec<(Line, Sample)>)>,
    pub line_pictures: Vec<(Line, Miniature)>,
    pub pin_pictures: BTreeMap<u32, Miniature>,
    /// Those that the engine may still speak of, oldest first.
    plans: Vec<Arc<Built>>,
    /// The engine's last word, which stands until it has checked a newer plan.
    verdict: Option<(Arc<Build>, Vec<Diagnostic>)>,
    frame_times: VecDeque<Instant>,
}

impl Feed {
    pub fn plan(&self, serial: Serial) -> Option<&Arc<Built>> {
        self.plans.iter().find(|built| built.serial == serial)
    }

    /// The probe in the picture just now, which may lag behind the user's choice.
    pub fn shown(&self) -> Option<&Resolved> {
        let frame = self.frame.as_ref()?;
        let focus = self.plan(frame.of.serial)?.granted.focus.as_ref()?.as_ref().ok()?;
        (frame.show == Show::Value(focus.reading)).then_some(focus)
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(Diagnostic::is_error)
    }

    /// Over the last few frames.
    pub fn frame_rate(&self) -> Option<f64> {
        let span = *self.frame_times.back()? - *self.frame_times.front()?;
        (self.frame_times.len() > 2).then(|| (self.frame_times.len() - 1) as f64 / span.as_secs_f64())
    }

    /// For when frames stop for a reason other than slowness.
    pub fn rest(&mut self) {
        self.frame_times.clear();
    }

    pub fn adopt(&mut self, built: &Arc<Built>) {
        const MOST_UNANSWERED: usize = 64;
        if built.prepared.is_some() {
            self.compiling_since.get_or_insert_with(Instant::now);
            self.plans.push(built.clone());
            // The first is the one that is running.
            if self.plans.len() > MOST_UNANSWERED {
                self.plans.remove(1);
            }
        } else {
            (self.verdict, self.compiling_since) = (None, None);
        }
        self.list_problems(&built.build);
    }

    fn list_problems(&mut self, newest: &Build) {
        self.problems = newest.diagnostics.clone();
        if let Some((build, diagnostics)) = &self.verdict {
            for diagnostic in diagnostics.iter().map(|it| carry_diagnostic(it, build, newest)) {
                if !self.problems.contains(&diagnostic) {
                    self.problems.push(diagnostic);
                }
            }
        }
        self.problems.sort_by_key(|problem| problem.severity);
    }

    /// `newest` is the last result of the pipeline. Gives a line for the status bar, if there is one.
    pub fn take(
        &mut self,
        context: &Context,
        event: Event,
        newest: Option<&Built>,
        viewing: &Viewing,
    ) -> Option<String> {
        match event {
            Event::Started(driver) => self.driver = Some(driver),
            Event::Checked { serial, faults, compile_time } => {
                let (built, last_sent) = (self.plan(serial)?.clone(), self.plans.last()?.serial);
                // A newer text that never reached the engine has errors of its own.
                if let Some(newest) = newest.filter(|newest| newest.serial == last_sent) {
                    self.verdict = Some((built.build.clone(), built.prepared.as_ref()?.explain(&faults)));
                    self.list_problems(&newest.build);
                }
                self.compile_time = Some(compile_time).filter(|time| !time.is_zero()).or(self.compile_time);
                self.compiling_since.take_if(|_| serial == last_sent);
            }
            Event::Frame(frame) => self.take_frame(context, frame),
            Event::Hint(hint) => self.hint = hint,
            Event::Statistics { statistics, histogram, .. } => self.measures.statistics = Some((statistics, histogram)),
            Event::Hover { pixel, sample, vertex, .. } => self.measures.hover = Some(Hover { pixel, sample, vertex }),
            Event::Row { row, samples, .. } => self.measures.row = Some((row, samples)),
            Event::Pinned { of, point, position, samples } => self.take_point(of, point, position, &samples),
            Event::Thumbnail { of, thumbnail, picture, constant, .. } => {
                let miniature = Miniature { texture: texture(context, picture), constant };
                self.take_miniature(of, thumbnail, &miniature, viewing);
            }
            Event::Restarted(notice) => return Some(notice),
            Event::Paused(reason) => (self.paused, self.compiling_since) = (Some(reason), None),
        }
        None
    }

    fn take_frame(&mut self, context: &Context, mut frame: Frame) {
        self.has_gaps = frame.show != Show::Colour && has_gaps(&frame.picture);
        let image = image(std::mem::take(&mut frame.picture));
        // Pixel for pixel there is nothing to blend, and a software driver then paints much faster.
        let is_exact = frame.scale >= 1.0 && !matches!(frame.show, Show::Buffer(_));
        let filter = if is_exact { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
        match &mut self.picture {
            // Filling a texture costs less than making it anew.
            Some(handle) if handle.resolution() == image.resolution() => handle.set_partial([0, 0], image, filter),
            Some(handle) => handle.set(image, filter),
            None => self.picture = Some(context.load_texture("picture", image, filter)),
        }
        let now = Instant::now();
        self.frame_times.push_back(now);
        while self.frame_times.len() > 3 && now - self.frame_times[0] > Duration::from_secs(1) {
            self.frame_times.pop_front();
        }

        let (before, show) = (self.shown().map(|it| it.tracked.clone()), self.frame.as_ref().map(|old| old.show));
        self.plans.retain(|built| built.serial >= frame.of.serial);
        let build = self.plan(frame.of.serial).map(|built| built.build.clone());
        let same_show = show == Some(frame.show);
        (self.frame, self.paused) = (Some(frame), None);
        // An edit renumbers the readings, so a probe is known by its code.
        let same_value = match (before.zip(build), self.shown()) {
            (Some((before, build)), Some(now)) => before.in_build(&build).as_ref() == Ok(&now.tracked.probe),
            (None, None) => same_show,
            _ => false,
        };
        if !same_value {
            self.measures = Measures::default();
        }
    }

    fn take_point(&mut self, of: Moment, point: Point, position: Option<[f32; 2]>, samples: &[(Reading, Sample)]) {
        const SECONDS_KEPT: f64 = 8.0;
        const MOST_KEPT: usize = 4096;
        let sample = |wanted: Reading| samples.iter().find(|(reading, _)| *reading == wanted).map(|it| it.1);
        let moved = self.point.is_some_and(|(old, _)| old != point);
        self.point = position.map(|position| (point, position));
        if let Some(built) = self.plan(of.serial).filter(|built| !built.granted.lines.is_empty()) {
            let values = built.granted.lines.iter().filter_map(|line| Some((line.clone(), sample(line.reading)?)));
            self.line_values = Some((point, values.collect()));
        }
        let Some(sample) = self.shown().and_then(|shown| sample(shown.reading)) else { return };
        let series = &mut self.measures.series;
        let kept = of.time - SECONDS_KEPT..of.time;
        series.retain(|(time, _)| !moved && kept.contains(time));
        series.drain(..series.len().saturating_sub(MOST_KEPT));
        series.push_back((of.time, sample));
    }

    fn take_miniature(&mut self, of: Moment, thumbnail: Thumbnail, miniature: &Miniature, viewing: &Viewing) {
        let Some(built) = self.plan(of.serial).cloned() else { return };
        for (id, pin) in &built.granted.pins {
            if pin.as_ref().is_ok_and(|pin| viewing.pin_thumbnail(*id, pin.reading) == Some(thumbnail)) {
                self.pin_pictures.insert(*id, miniature.clone());
            }
        }
        let lines = &built.granted.lines;
        if let Some(line) = lines.iter().find(|line| viewing.line_thumbnail(line.reading) == Some(thumbnail)) {
            // Other lines keep their last pictures through an edit, until their own new ones come.
            let still_wanted = |place| place != line.anchor.place && lines.iter().any(|it| it.anchor.place == place);
            self.line_pictures.retain(|(old, _)| old.anchor.in_build(&built.build).is_some_and(still_wanted));
            self.line_pictures.push((line.clone(), miniature.clone()));
        }
    }
}

/// Statistics cannot tell, since those of a vertex value count no pixels. One pixel may have the colour by chance.
fn has_gaps(picture: &Picture) -> bool {
    let [red, green, blue] = Mark::Uncovered.colour(0, 0);
    picture.pixels.as_chunks().0.contains(&[u32::from_ne_bytes([red, green, blue, 255]); 4])
}

fn image(Picture { size, pixels }: Picture) -> ColorImage {
    ColorImage::new(size.map(|side| side as usize), bytemuck::cast_vec(pixels))
}

pub fn texture(context: &Context, picture: Picture) -> TextureHandle {
    context.load_texture("miniature", image(picture), TextureOptions::LINEAR)
}
