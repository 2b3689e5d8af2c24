//! Between the caret and the probe: the commands that act on the code being pointed at.

use super::App;
use super::anchor::Anchor;
use super::editor::Report;
use super::pipeline::Built;
use crate::build::{Build, Subject};
use crate::engine::{Serial, Statistics};
use crate::plan::Stage;
use crate::source::Place;
use std::sync::Arc;

/// Moves what the code widget has said into another build's text.
pub fn carry_report(report: &mut Report, from: &Build, to: &Build) {
    let carry = |place: Place| Anchor::new(from, place)?.near(to);
    for place in [&mut report.selection, &mut report.visible, &mut report.mute, &mut report.picture] {
        *place = place.take().and_then(carry);
    }
    report.numbers = report.numbers.drain(..).filter_map(carry).collect();
}

impl App {
    pub(super) fn build(&self) -> Option<Arc<Build>> {
        self.built.as_ref().map(|built| built.build.clone())
    }

    /// Shows and selects some code, without moving the probe.
    pub(super) fn reveal(&mut self, build: &Build, place: &Place) {
        self.documents.reveal(build, place);
        self.panels.code.overlook_caret();
    }

    pub(super) fn set_grayscale(&mut self, on: bool) {
        match self.build() {
            Some(build) if on => self.probing.turn_on(&build, self.report.selection.clone()),
            _ => self.probing.grayscale = false,
        }
    }

    /// Probes this code, and puts the caret there.
    pub(super) fn look_at(&mut self, build: &Build, place: &Place) {
        self.reveal(build, place);
        self.probing.choose(build, Subject::Code(place.clone()));
    }

    pub(super) fn resize_probe(&mut self, grow: bool) {
        let Some(build) = self.build() else { return };
        let on_code = self.probing.focus().is_some_and(|focus| matches!(focus.probe.subject, Subject::Code(_)));
        if !on_code {
            self.probing.caret_moved = true;
            self.set_grayscale(true);
        } else if let Some(place) = self.probing.resize(&build, grow) {
            self.documents.select(&build, &place);
            self.panels.code.overlook_caret();
        }
    }

    pub(super) fn pin_probe(&mut self) {
        if !self.probing.grayscale {
            self.set_grayscale(true);
        }
        if let Some(Err(reason)) = self.build().map(|build| self.probing.toggle_pin(&build)) {
            self.notify(reason);
        }
    }

    pub(super) fn mute(&mut self, at: Option<Place>) {
        if let Some(Err(reason)) = self.build().zip(at).map(|(build, at)| self.probing.toggle_mute(&build, &at)) {
            self.notify(reason);
        }
    }

    pub(super) fn next_problem(&mut self) {
        let caret = self.report.selection.as_ref();
        let places = || self.feed.problems.iter().filter_map(|problem| problem.place.as_ref());
        let at_caret = places().position(|place| caret.is_some_and(|caret| place.covers(caret)));
        let next =
            at_caret.and_then(|index| places().skip(index).find(|place| caret.is_some_and(|it| !place.covers(it))));
        match self.build().zip(next.or(places().next()).cloned()) {
            Some((build, place)) => self.reveal(&build, &place),
            None => self.notify("No problem has a place in the code."),
        }
    }

    /// A NaN from the vertex shader spoils the fragment shader too, so vertices are searched first.
    pub(super) fn find_nan(&mut self) {
        if self.probing.hunt.is_some() {
            return;
        }
        if self.feed.has_errors() || self.pause_reason().is_some() {
            return self.notify("The search for a NaN needs a shader that runs.");
        }
        self.probing.hunt = Some(Stage::Vertex);
        self.probing.hunt_after = self.built.as_ref().map_or(0, |built| built.serial);
        self.notify("Looking for a NaN…");
    }

    fn is_hunting_in(&self, built: &Built) -> bool {
        let focus = built.granted.wishes.focus.as_ref().filter(|_| built.serial > self.probing.hunt_after);
        self.probing.hunt.is_some_and(|stage| focus.is_some_and(|it| it.probe.subject == Subject::FirstNan(stage)))
    }

    /// Moves the search on where a stage cannot be searched.
    pub(super) fn check_hunt(&mut self) {
        let Some(built) = self.built.clone().filter(|built| self.is_hunting_in(built)) else { return };
        if let Some(Err(reason)) = &built.granted.focus {
            self.hunt_next(reason);
        }
    }

    pub(super) fn follow_hunt(&mut self, serial: Serial, statistics: &Statistics) {
        let Some(built) = self.feed.plan(serial).filter(|built| self.is_hunting_in(built)).cloned() else { return };
        let first = statistics.min.first().copied().flatten();
        let Some(place) = first.and_then(|index| built.prepared.as_ref()?.suspects.get(index as usize)) else {
            // A small first frame may have missed it, and the last whole frame may be from before the search.
            let whole = self.feed.frame.as_ref().filter(|frame| frame.scale >= 1.0);
            let is_whole = whole.and_then(|it| self.feed.plan(it.of.serial)).is_some_and(|it| self.is_hunting_in(it));
            return if is_whole {
                self.hunt_next("No NaN is made in this frame.")
            };
        };
        let what = if self.probing.hunt.take() == Some(Stage::Vertex) { "vertices" } else { "pixels" };
        self.clock.paused |= self.is_moving();
        self.look_at(&built.build, &built.build.snap(place).unwrap_or(place.clone()));
        self.notify(format!("The first NaN is made here. In all, {} {what} make one.", statistics.reached));
    }

    fn hunt_next(&mut self, when_done: &str) {
        self.probing.hunt = (self.probing.hunt == Some(Stage::Vertex)).then_some(Stage::Fragment);
        if self.probing.hunt.is_none() {
            self.notify(when_done);
        }
    }
}
