//! What the user is looking at: the probe, the pins, X-ray, the pinned point and muted statements.

use super::moving::rename;
use super::nan_search::NanSearch;
use super::plans::PlanEntry;
use super::probe_set::ProbeRequest;
use super::{Analysis, Anchor, ProbeError, TrackedProbe};
use crate::build::{Probe, Subject};
use crate::engine::{Look, Mapping, Point, Vertex};
use crate::plan::Pick;
use crate::source::Place;
use std::path::Path;

pub const MOST_PINS: usize = 8;

pub struct Pin {
    pub id: u32,
    pub tracked: TrackedProbe,
    pub look: Look,
    /// As it last read, for when its code is gone.
    pub label: String,
}

/// What the user is pointing at in the code.
#[derive(Clone, Debug, Default)]
pub struct Caret {
    /// The primary selection, or the caret as an empty range.
    pub selection: Option<Anchor>,
    pub visible: Option<Anchor>,
    /// The literals that are likely to change next: at the caret, under the pointer, or in an open picker.
    pub numbers: Vec<Anchor>,
    /// One of them is being dragged.
    pub is_dragging: bool,
}

#[derive(Default)]
pub struct Probing {
    pub grayscale: bool,
    pub look: Look,
    pub pins: Vec<Pin>,
    pub xray: bool,
    pub point: Option<Point>,
    /// The point was clicked before the vertex under the pointer was known.
    pub(super) awaits_vertex: bool,
    pub muted: Vec<Anchor>,
    /// Why the caret or the selection gave no probe.
    pub refusal: Option<ProbeError>,
    pub(super) nan_search: Option<NanSearch>,
    /// The caret has moved since a probe was chosen.
    pub(super) caret_moved: bool,
    chosen: Option<TrackedProbe>,
    /// The build's first variable, which stands in until the user chooses.
    default: Option<TrackedProbe>,
    /// The expressions that the probe has grown from, innermost first.
    grown_from: Vec<TrackedProbe>,
    pins_made: u32,
}

impl Probing {
    /// The probe that has the picture.
    pub fn focus(&self) -> Option<&TrackedProbe> {
        if self.grayscale { self.chosen.as_ref().or(self.default.as_ref()) } else { None }
    }

    pub fn is_searching(&self) -> bool {
        self.nan_search.is_some()
    }

    pub(super) fn request(&self, build: &Analysis, on_screen: Option<&Anchor>) -> ProbeRequest {
        let searched = self.nan_search.as_ref().map(|search| TrackedProbe::new(build, Probe::from(search.subject())));
        ProbeRequest {
            focus: searched.or_else(|| self.focus().cloned()),
            pins: self.pins.iter().map(|pin| (pin.id, pin.tracked.clone())).collect(),
            lines: if self.xray || self.point.is_some() { on_screen.cloned() } else { None },
            muted: self.muted.clone(),
            ..ProbeRequest::default()
        }
    }

    /// Moves every place into a new build's text, so that the next change to follow is a small one.
    pub(super) fn adopt(&mut self, entry: &PlanEntry) {
        let (build, probes) = (&entry.analysis, &entry.probes);
        if let Some(Ok(focus)) = &probes.focus
            && self.chosen == probes.request.focus
        {
            self.chosen = Some(focus.tracked.clone());
        }
        for (id, resolved) in &probes.pins {
            if let (Some(pin), Ok(resolved)) = (self.pins.iter_mut().find(|pin| pin.id == *id), resolved) {
                pin.tracked = resolved.tracked.clone();
                pin.label = resolved.title();
            }
        }
        for muted in &mut self.muted {
            if let Some(moved) = muted.in_build(build).and_then(|place| Anchor::new(build, place)) {
                *muted = moved;
            }
        }
        if self.grayscale {
            self.find_default(build);
        }
    }

    /// For when a file, or a folder of them, has been saved under another name.
    pub(super) fn follow_move(&mut self, from: &Path, to: &Path) {
        let probes = self.chosen.iter_mut().chain(self.pins.iter_mut().map(|pin| &mut pin.tracked));
        for place in probes.filter_map(TrackedProbe::place_mut).chain(self.muted.iter_mut().map(|it| &mut it.place)) {
            rename(&mut place.path, from, to);
        }
    }

    fn find_default(&mut self, build: &Analysis) {
        self.default =
            build.variables().into_iter().next().map(|subject| TrackedProbe::new(build, Probe::from(subject)));
    }

    /// Turns Grayscale on, with what the caret has come to rest on, or else the last probe, or else the default.
    pub(super) fn turn_on(&mut self, build: &Analysis, selection: Option<Place>) {
        self.grayscale = true;
        self.find_default(build);
        self.chosen.take_if(|chosen| chosen.in_build(build).is_err());
        if let (Some(selection), true) = (selection, self.caret_moved) {
            self.follow(build, &selection);
        }
        self.refusal = None;
    }

    /// Probes what is at the caret. Where there is nothing to probe, the last probe stays.
    pub(super) fn follow(&mut self, build: &Analysis, selection: &Place) {
        let subject = build.snap(selection).map(Subject::Code).and_then(|it| build.describe(&it).map(|_| it));
        match subject {
            Ok(subject) if self.probe_in(build).is_some_and(|now| now.subject == subject) => self.refusal = None,
            Ok(subject) => self.choose(build, subject),
            Err(reason) => self.refusal = Some(ProbeError::refused(reason)),
        }
    }

    pub(super) fn choose(&mut self, build: &Analysis, subject: Subject) {
        self.grown_from.clear();
        self.show(TrackedProbe::new(build, Probe::from(subject)));
    }

    pub(super) fn show(&mut self, tracked: TrackedProbe) {
        // A count means little on any other scale, and any other value little on this one.
        let was_count = self.chosen.as_ref().is_some_and(|old| old.probe.pick == Pick::Count);
        match (was_count, tracked.probe.pick == Pick::Count) {
            (false, true) => self.look.mapping = Mapping::Heat,
            (true, false) => self.look.mapping = Mapping::Gray,
            _ => {}
        }
        self.chosen = Some(tracked);
        self.grayscale = true;
        self.refusal = None;
        self.caret_moved = false;
    }

    /// Takes the engine's word on what is under the pointer.
    pub(super) fn follow_hover(&mut self, pixel: [u32; 2], vertex: Option<Vertex>) {
        if self.point == Some(Point::Pixel(pixel)) && std::mem::take(&mut self.awaits_vertex) {
            self.point = vertex.map(Point::Vertex).or(self.point);
        }
    }

    /// Changes the member or the pick of the probe.
    pub(super) fn adjust(&mut self, change: impl FnOnce(&mut Probe)) {
        if let Some(mut tracked) = self.focus().cloned() {
            change(&mut tracked.probe);
            self.show(tracked);
        }
    }

    fn probe_in(&self, build: &Analysis) -> Option<Probe> {
        self.focus()?.in_build(build).ok()
    }

    /// Goes to the expression round the probe, or back into it. Gives the new place.
    pub(super) fn resize(&mut self, build: &Analysis, grow: bool) -> Option<Place> {
        let now = self.probe_in(build)?;
        let Subject::Code(place) = &now.subject else { return None };
        let next = if grow {
            let larger = build.grow(place)?;
            self.grown_from.push(TrackedProbe::new(build, now.clone()));
            larger
        } else {
            self.grown_from.pop().and_then(|inner| inner.anchor()?.in_build(build)).or_else(|| build.shrink(place))?
        };
        self.show(TrackedProbe::new(build, Probe::from(Subject::Code(next.clone()))));
        Some(next)
    }

    /// The pin that holds the very probe that has the picture.
    pub fn focused_pin(&self, build: &Analysis) -> Option<u32> {
        let focus = self.probe_in(build)?;
        self.pins.iter().find(|pin| pin.tracked.in_build(build).as_ref() == Ok(&focus)).map(|pin| pin.id)
    }

    pub(super) fn toggle_pin(&mut self, build: &Analysis) -> Result<(), ProbeError> {
        if let Some(id) = self.focused_pin(build) {
            self.pins.retain(|pin| pin.id != id);
            return Ok(());
        }
        let probe = self.focus().ok_or(ProbeError::NothingToPin)?.in_build(build)?;
        if self.pins.len() == MOST_PINS {
            return Err(ProbeError::TooManyPins(MOST_PINS));
        }
        self.pins_made += 1;
        let label = build.describe(&probe.subject).map_err(ProbeError::refused)?.label;
        self.pins.push(Pin { id: self.pins_made, tracked: TrackedProbe::new(build, probe), look: self.look, label });
        Ok(())
    }

    pub(super) fn toggle_mute(&mut self, build: &Analysis, at: &Place) -> Result<(), ProbeError> {
        let statement = build.statement(at).ok_or(ProbeError::NothingToMute)?;
        let here =
            |muted: &Anchor| muted.in_build(build).and_then(|it| build.statement(&it)).as_ref() == Some(&statement);
        match self.muted.iter().position(here) {
            Some(index) => drop(self.muted.remove(index)),
            None => self.muted.extend(Anchor::new(build, statement.clone())),
        }
        Ok(())
    }
}
