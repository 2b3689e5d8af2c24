//! What the user is looking at: the probe, the pins, X-ray, the pinned point and muted statements.

use super::anchor::{Anchor, Tracked};
use super::pipeline::{Built, Wishes};
use super::session::rename;
use crate::build::{Build, Probe, Subject};
use crate::engine::{Look, Mapping, Point, Serial, Vertex};
use crate::plan::{Pick, Stage};
use crate::source::Place;
use std::path::Path;

pub const MOST_PINS: usize = 8;

pub struct Pin {
    pub id: u32,
    pub tracked: Tracked,
    pub look: Look,
    /// As it last read, for when its code is gone.
    pub label: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Plot {
    #[default]
    Histogram,
    Row,
    Time,
}

#[derive(Default)]
pub struct Probing {
    pub grayscale: bool,
    pub look: Look,
    pub plot: Plot,
    pub pins: Vec<Pin>,
    pub xray: bool,
    pub point: Option<Point>,
    /// The point was clicked before the vertex under the pointer was known.
    pub awaits_vertex: bool,
    pub muted: Vec<Anchor>,
    /// The text of the watch field.
    pub watch: String,
    /// Why the caret or the selection gave no probe.
    pub refusal: Option<String>,
    /// The stage that is being searched for its first NaN.
    pub hunt: Option<Stage>,
    /// The newest plan when that search began. Answers to an earlier search may still be on their way.
    pub hunt_after: Serial,
    /// The caret has moved since a probe was chosen.
    pub caret_moved: bool,
    chosen: Option<Tracked>,
    /// The build's first variable, which stands in until the user chooses.
    default: Option<Tracked>,
    /// The expressions that the probe has grown from, innermost first.
    grown_from: Vec<Tracked>,
    pins_made: u32,
}

impl Probing {
    /// The probe that has the picture.
    pub fn focus(&self) -> Option<&Tracked> {
        self.chosen.as_ref().or(self.default.as_ref()).filter(|_| self.grayscale)
    }

    pub fn wishes(&self, build: &Build, on_screen: Option<&Anchor>) -> Wishes {
        let hunted = self.hunt.map(|stage| Tracked::new(build, Probe::from(Subject::FirstNan(stage))));
        Wishes {
            focus: hunted.or_else(|| self.focus().cloned()),
            pins: self.pins.iter().map(|pin| (pin.id, pin.tracked.clone())).collect(),
            lines: on_screen.filter(|_| self.xray || self.point.is_some()).cloned(),
            muted: self.muted.clone(),
        }
    }

    /// Moves every place into a new build's text, so that the next change to follow is a small one.
    pub fn adopt(&mut self, built: &Built) {
        let (build, granted) = (&built.build, &built.granted);
        if let Some(Ok(focus)) = &granted.focus
            && self.chosen == granted.wishes.focus
        {
            self.chosen = Some(focus.tracked.clone());
        }
        for (id, resolved) in &granted.pins {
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
    pub fn follow_move(&mut self, from: &Path, to: &Path) {
        let probes = self.chosen.iter_mut().chain(self.pins.iter_mut().map(|pin| &mut pin.tracked));
        for place in probes.filter_map(Tracked::place_mut).chain(self.muted.iter_mut().map(|it| &mut it.place)) {
            rename(&mut place.path, from, to);
        }
    }

    fn find_default(&mut self, build: &Build) {
        self.default = build.variables().into_iter().next().map(|subject| Tracked::new(build, Probe::from(subject)));
    }

    /// Turns Grayscale on, with what the caret has come to rest on, or else the last probe, or else the default.
    pub fn turn_on(&mut self, build: &Build, selection: Option<Place>) {
        self.grayscale = true;
        self.find_default(build);
        self.chosen.take_if(|chosen| chosen.in_build(build).is_err());
        if let Some(selection) = selection.filter(|_| self.caret_moved) {
            self.follow(build, &selection);
        }
        self.refusal = None;
    }

    /// Probes what is at the caret. Where there is nothing to probe, the last probe stays.
    pub fn follow(&mut self, build: &Build, selection: &Place) {
        let subject = build.snap(selection).map(Subject::Code).and_then(|it| build.describe(&it).map(|_| it));
        match subject {
            Ok(subject) if self.probe_in(build).is_some_and(|now| now.subject == subject) => self.refusal = None,
            Ok(subject) => self.choose(build, subject),
            Err(reason) => self.refusal = Some(reason),
        }
    }

    pub fn choose(&mut self, build: &Build, subject: Subject) {
        self.grown_from.clear();
        self.show(Tracked::new(build, Probe::from(subject)));
    }

    pub fn show(&mut self, tracked: Tracked) {
        // A count means little on any other scale, and any other value little on this one.
        let was_count = self.chosen.as_ref().is_some_and(|old| old.probe.pick == Pick::Count);
        match (was_count, tracked.probe.pick == Pick::Count) {
            (false, true) => self.look.mapping = Mapping::Heat,
            (true, false) => self.look.mapping = Mapping::Gray,
            _ => {}
        }
        (self.chosen, self.grayscale, self.refusal, self.caret_moved) = (Some(tracked), true, None, false);
    }

    /// Takes the engine's word on what is under the pointer.
    pub fn follow_hover(&mut self, pixel: [u32; 2], vertex: Option<Vertex>) {
        if self.point == Some(Point::Pixel(pixel)) && std::mem::take(&mut self.awaits_vertex) {
            self.point = vertex.map(Point::Vertex).or(self.point);
        }
    }

    /// Changes the member or the pick of the probe.
    pub fn adjust(&mut self, change: impl FnOnce(&mut Probe)) {
        if let Some(mut tracked) = self.focus().cloned() {
            change(&mut tracked.probe);
            self.show(tracked);
        }
    }

    fn probe_in(&self, build: &Build) -> Option<Probe> {
        self.focus()?.in_build(build).ok()
    }

    /// Goes to the expression round the probe, or back into it. Gives the new place.
    pub fn resize(&mut self, build: &Build, grow: bool) -> Option<Place> {
        let now = self.probe_in(build)?;
        let Subject::Code(place) = &now.subject else { return None };
        let next = if grow {
            let larger = build.grow(place)?;
            self.grown_from.push(Tracked::new(build, now.clone()));
            larger
        } else {
            self.grown_from.pop().and_then(|inner| inner.anchor()?.in_build(build)).or_else(|| build.shrink(place))?
        };
        self.show(Tracked::new(build, Probe::from(Subject::Code(next.clone()))));
        Some(next)
    }

    /// The pin that holds the very probe that has the picture.
    pub fn focused_pin(&self, build: &Build) -> Option<u32> {
        let focus = self.probe_in(build)?;
        self.pins.iter().find(|pin| pin.tracked.in_build(build).as_ref() == Ok(&focus)).map(|pin| pin.id)
    }

    pub fn toggle_pin(&mut self, build: &Build) -> Result<(), String> {
        if let Some(id) = self.focused_pin(build) {
            self.pins.retain(|pin| pin.id != id);
            return Ok(());
        }
        let probe = self.focus().ok_or("There is no probe to pin.")?.in_build(build)?;
        if self.pins.len() == MOST_PINS {
            return Err(format!("{MOST_PINS} probes are pinned already. Remove one first."));
        }
        self.pins_made += 1;
        let label = build.describe(&probe.subject)?.label;
        self.pins.push(Pin { id: self.pins_made, tracked: Tracked::new(build, probe), look: self.look, label });
        Ok(())
    }

    pub fn toggle_mute(&mut self, build: &Build, at: &Place) -> Result<(), String> {
        let statement = build.statement(at).ok_or("There is no statement to mute on this line.")?;
        let here =
            |muted: &Anchor| muted.in_build(build).and_then(|it| build.statement(&it)).as_ref() == Some(&statement);
        match self.muted.iter().position(here) {
            Some(index) => drop(self.muted.remove(index)),
            None => self.muted.extend(Anchor::new(build, statement.clone())),
        }
        Ok(())
    }
}
