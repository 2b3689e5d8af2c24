//! Between the caret and the probe: the commands that act on the code being pointed at.

use super::App;
use super::anchor::Anchor;
use super::editor::Report;
use crate::build::{Build, Subject};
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
}
