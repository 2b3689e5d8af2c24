//! The window's two conversations with the pipeline in each frame: what has happened, and what is wanted.

use super::anchor::Anchor;
use super::layout::Mode;
use super::pipeline::{Built, Hand, Source, Viewing};
use super::probing::Plot;
use super::{App, clock, panels};
use crate::build::{Build, Control, ControlKind};
use crate::engine::{Event, Inputs, Point, Request};
use crate::plan::Binding;
use crate::source::Place;
use eframe::egui::Context;
use parking_lot::Mutex;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Exchange {
    /// While the picture moves, a frame that comes early is shown no sooner than this.
    not_before: Arc<Mutex<Option<Instant>>>,
    /// The clock has ticked, and that tick's frame has not come.
    awaiting_frame: bool,
    /// The text's revision and the tabs, as they were last sent.
    sent: Option<(u64, Vec<PathBuf>)>,
    /// The values and the ties that the last build was given.
    switches: Vec<(String, Vec<f64>)>,
    ties: Vec<(String, Binding)>,
    /// The revision last sent as a draft.
    drafted: Option<u64>,
    /// Send the text, even if it is compiled only on save.
    pub flush: bool,
    /// The user, not a crash, stopped the engine.
    pub cancelled: bool,
}

impl Exchange {
    pub fn waker(&self, context: Context) -> impl Fn(Duration) + Send + Sync + 'static {
        let not_before = self.not_before.clone();
        move |can_wait| {
            let not_before = *not_before.lock();
            let early = not_before.map(|moment| moment.saturating_duration_since(Instant::now())).unwrap_or_default();
            // With no delay at all, egui would paint twice.
            context.request_repaint_after(can_wait.max(early).max(Duration::from_nanos(1)));
        }
    }
}

/// A uniform that is gone may come back, so it counts as unchanged.
fn keeps_default(build: &Build, name: &str, old: &[f64]) -> bool {
    let is_same = |control: &Control| matches!(&control.kind, ControlKind::Uniform { default, .. } if default == old);
    let mut named = build.controls.iter().filter(|control| control.name == name).peekable();
    named.peek().is_none() || named.any(is_same)
}

impl App {
    pub(super) fn is_hidden(&self) -> bool {
        self.context.input(|input| input.viewport().visible() == Some(false))
    }

    pub(super) fn receive(&mut self) {
        let news = self.pipeline.news();
        if !news.changed_files.is_empty() {
            self.documents.files_changed(&news.changed_files);
            self.exchange.flush |= self.settings.compile_on_save;
        }
        self.notice = news.notice.map(|text| (text, Instant::now())).or(self.notice.take());
        for built in news.built.into_iter().filter(|built| built.paths == self.tuning.paths).collect::<Vec<_>>() {
            self.adopt(built);
        }
        let is_newer = |(revision, _): &(u64, _)| self.built.as_ref().is_some_and(|built| built.revision < *revision);
        self.draft = news.draft.or(self.draft.take()).filter(is_newer);
        let viewing = self.viewing();
        for event in news.events {
            match &event {
                Event::Frame(frame) => {
                    self.exchange.awaiting_frame = false;
                    self.tuning.crashed &= self.feed.plan(frame.of.serial).is_none();
                }
                Event::Paused(_) => self.tuning.crashed |= !self.exchange.cancelled,
                Event::Statistics { of, statistics, .. } => self.follow_hunt(of.serial, statistics),
                Event::Hover { pixel, vertex, .. } => self.probing.follow_hover(*pixel, vertex.map(|it| it.0)),
                _ => {}
            }
            if let Some(notice) = self.feed.take(&self.context, event, self.built.as_deref(), &viewing) {
                self.notify(notice);
            }
        }
        if self.feed.has_errors() && self.probing.hunt.take().is_some() {
            self.notice = None;
        }
    }

    fn adopt(&mut self, built: Arc<Built>) {
        let build = &built.build;
        self.documents.set_project(build);
        self.feed.adopt(&built);
        if self.empty_folder(build).is_some() {
            self.feed.problems.clear();
        }
        self.probing.adopt(&built);
        self.panels.controls.adopt(&built);
        if built.is_sound() {
            // A default that was edited must show, and not hide behind what its slider last said.
            self.tuning.values.retain(|name, tuned| keeps_default(build, name, &tuned.default));
        }
        if let Some(old) = self.build() {
            super::pointing::carry_report(&mut self.report, &old, build);
        }
        if self.built.replace(built.clone()).is_none() {
            self.greet(build);
        }
        self.check_hunt();
    }

    pub(super) fn is_moving(&self) -> bool {
        let uses_clock = self.feed.frame.as_ref().is_some_and(|frame| frame.uses.clock);
        let waits = self.probing.hunt.is_some() || self.panels.clock_held.is_some();
        uses_clock && !self.clock.paused && !waits && self.pause_reason().is_none() && !self.is_hidden()
    }

    /// The plan that drew the picture, which may be older than the text.
    pub(super) fn running(&self) -> Option<Arc<Built>> {
        self.feed.plan(self.feed.frame.as_ref()?.of.serial).cloned()
    }

    /// Why the engine is not running this project.
    pub(super) fn pause_reason(&self) -> Option<String> {
        let held = self.built.as_ref().filter(|built| built.held);
        let earlier = held.map(|_| "This shader stopped the graphics driver when it last ran, so it is paused.".into());
        earlier.or(self.feed.paused.clone())
    }

    pub(super) fn try_again(&mut self) {
        (self.session.hold, self.feed.paused, self.exchange.cancelled) = (false, None, false);
        self.pipeline.engine().retry();
        self.rebuild();
    }

    /// Builds again in this frame, whatever has or has not changed.
    pub(super) fn rebuild(&mut self) {
        (self.exchange.sent, self.exchange.flush) = (None, true);
    }

    pub(super) fn send(&mut self) {
        let frame = self.context.cumulative_frame_nr();
        self.panels.clock_held.take_if(|(last, _)| *last != frame);
        if !self.is_moving() {
            self.clock.rest();
            self.feed.rest();
            self.exchange.awaiting_frame = false;
        } else if !std::mem::replace(&mut self.exchange.awaiting_frame, true) {
            self.clock.tick(Instant::now(), self.tuning.tempo);
        }
        *self.exchange.not_before.lock() = self.clock.next_tick();
        let (scale, hidden, resets) =
            (self.probing.hunt.map(|_| 1.0).or(self.viewpoint.scale), self.is_hidden(), self.clock.resets);
        let request = Request { scale, hidden, resets, ..Request::new(self.inputs()) };
        self.pipeline.show(request, self.viewing());
        self.send_wishes();
        self.send_source();
    }

    fn send_source(&mut self) {
        let (switches, ties) = (self.tuning.switches(), self.tuning.ties());
        if self.exchange.switches != switches || self.exchange.ties != ties {
            (self.exchange.switches, self.exchange.ties) = (switches, ties);
            self.rebuild();
        }
        let now = (self.documents.revision(), self.documents.paths());
        let sent = self.exchange.sent.as_ref();
        let edited = sent.is_some_and(|sent| sent.0 != now.0);
        let wanted = std::mem::take(&mut self.exchange.flush) || !self.settings.compile_on_save;
        if !wanted && edited && self.exchange.drafted.replace(now.0) != Some(now.0) {
            self.pipeline.draft(now.0, self.documents.overlay());
        }
        if !wanted || sent == Some(&now) {
            return;
        }
        // Recovered text arrives with the first build. Only the user's own edit ends a hold.
        self.session.hold &= !(edited && self.report.focused && self.context.input(|input| !input.events.is_empty()));
        self.pipeline.build(Source {
            project: self.project(),
            unsaved: self.documents.overlay(),
            revision: now.0,
            tabs: now.1.clone(),
            hold: self.session.hold,
        });
        self.exchange.sent = Some(now);
    }

    fn send_wishes(&mut self) {
        let Some(built) = self.built.clone() else { return };
        let anchor = |place: &Place| Anchor::new(&built.build, place.clone());
        let on_screen = self.report.visible.as_ref().and_then(anchor);
        self.pipeline.wish(self.probing.wishes(&built.build, on_screen.as_ref()));
        self.pipeline.expect(Hand {
            near: self.report.numbers.iter().filter_map(anchor).collect(),
            sliders: self.mode == Mode::Editor,
            holding: self.report.dragging || self.panels.controls.is_held(),
        });
    }

    pub(super) fn inputs(&self) -> Inputs {
        let view = &self.viewpoint;
        Inputs {
            size: view.size,
            time: self.clock.time,
            delta: clock::STEP,
            frame: self.clock.frame,
            date: self.clock.date(),
            mouse: view.mouse,
            keys: view.keys.clone(),
            orbit: view.orbit,
            values: self.tuning.untied().collect(),
            wireframe: view.wireframe,
            grid: view.grid,
        }
    }

    fn viewing(&self) -> Viewing {
        let (probing, view) = (&self.probing, &self.viewpoint);
        let pixels = |points: f32| (points * self.context.pixels_per_point()).round() as u32;
        let pinned_row = match probing.point {
            Some(Point::Pixel([_, y])) => y,
            _ => view.size[1] / 2,
        };
        let row = view.hover.map_or(pinned_row, |[_, y]| y);
        let (pins, xray) = (self.mode != Mode::Performance, probing.xray && self.mode != Mode::Picture);
        Viewing {
            look: probing.look,
            buffer: view.buffer.clone(),
            statistics: true,
            hover: view.hover,
            row: Some(row).filter(|_| probing.plot == Plot::Row && self.mode == Mode::Editor),
            point: probing.point,
            pins: probing.pins.iter().filter(|_| pins).map(|pin| (pin.id, pin.look)).collect(),
            pin_height: pixels(panels::pins::HEIGHT),
            line_height: xray.then(|| pixels(self.documents.settings.font_size * 3.1)),
        }
    }
}
