//! Places that follow their code from build to build.
//!
//! A save from another program is built before the editor has seen it, so there may be no edits to
//! replay. A place keeps the text that it was made in, and is carried over by comparing texts.

use crate::build::{Build, Probe, Subject};
use crate::source::{Diagnostic, Fix, Place};
use crate::text::Trail;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Anchor {
    pub place: Place,
    pub text: Arc<str>,
}

/// Cheap, and so it may miss that two copies of a text are equal.
impl PartialEq for Anchor {
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place && Arc::ptr_eq(&self.text, &other.text)
    }
}

impl Anchor {
    pub fn new(build: &Build, place: Place) -> Option<Self> {
        Some(Self { text: build.text(&place.path)?, place })
    }

    /// The same code in another build. `None` when it has been deleted.
    pub fn in_build(&self, build: &Build) -> Option<Place> {
        self.carry(build, |trail| trail.follow(&self.place.range))
    }

    /// As [`Anchor::in_build`], but deleted code gives the place where it was.
    pub fn near(&self, build: &Build) -> Option<Place> {
        self.carry(build, |trail| Some(trail.follow_loosely(&self.place.range)))
    }

    fn carry(&self, build: &Build, follow: impl FnOnce(&Trail) -> Option<Range<usize>>) -> Option<Place> {
        thread_local! {
            /// Many places are carried between the same few texts, time after time.
            static RECENT: RefCell<Vec<([Arc<str>; 2], Trail)>> = const { RefCell::new(Vec::new()) };
        }
        const KEPT: usize = 16;
        let text = build.text(&self.place.path)?;
        if Arc::ptr_eq(&self.text, &text) {
            return Some(self.place.clone());
        }
        RECENT.with_borrow_mut(|recent| {
            let ends = [self.text.clone(), text];
            let known = recent.iter().position(|(it, _)| it.iter().zip(&ends).all(|(a, b)| Arc::ptr_eq(a, b)));
            let trail = known.map_or_else(|| Trail::between(&ends[0], &ends[1]), |index| recent.remove(index).1);
            recent.insert(0, (ends, trail));
            recent.truncate(KEPT);
            Some(Place::new(&self.place.path, follow(&recent[0].1)?))
        })
    }
}

/// The same diagnostic in another build.
pub fn carry_diagnostic(diagnostic: &Diagnostic, from: &Build, to: &Build) -> Diagnostic {
    let anchor = |place: &Place| Anchor::new(from, place.clone());
    let fix = |fix: &Fix| Some(Fix { place: anchor(&fix.place)?.in_build(to)?, ..fix.clone() });
    let place = diagnostic.place.as_ref().and_then(|place| anchor(place)?.near(to));
    Diagnostic { place, fix: diagnostic.fix.as_ref().and_then(fix), ..diagnostic.clone() }
}

/// A probe that follows its code.
#[derive(Clone, Debug)]
pub struct Tracked {
    pub probe: Probe,
    /// What the subject's place refers to, if it has one.
    text: Option<Arc<str>>,
}

impl PartialEq for Tracked {
    fn eq(&self, other: &Self) -> bool {
        self.probe == other.probe && self.anchor() == other.anchor()
    }
}

impl Tracked {
    pub fn new(build: &Build, probe: Probe) -> Self {
        Self { text: place_of(&probe.subject).and_then(|place| build.text(&place.path)), probe }
    }

    pub fn place_mut(&mut self) -> Option<&mut Place> {
        match &mut self.probe.subject {
            Subject::Code(place) | Subject::Watch(place, _) => Some(place),
            _ => None,
        }
    }

    pub fn anchor(&self) -> Option<Anchor> {
        Some(Anchor { place: place_of(&self.probe.subject)?.clone(), text: self.text.clone()? })
    }

    fn is_in(&self, text: Option<Arc<str>>) -> bool {
        self.text.as_ref().zip(text).is_some_and(|(own, text)| Arc::ptr_eq(own, &text))
    }

    /// The same probe in another build.
    pub fn in_build(&self, build: &Build) -> Result<Probe, String> {
        let place = || self.anchor().and_then(|it| it.in_build(build)).ok_or("Its code has been deleted.");
        let subject = match &self.probe.subject {
            // Asking the build takes a walk over the shader, and several panels ask in every frame.
            Subject::Code(place) if self.is_in(build.text(&place.path)) => return Ok(self.probe.clone()),
            Subject::Code(_) => {
                let place = place()?;
                let exact = Subject::Code(place.clone());
                if build.describe(&exact).is_ok() { exact } else { Subject::Code(build.snap(&place)?) }
            }
            Subject::Watch(_, expression) => Subject::Watch(place()?, expression.clone()),
            other => other.clone(),
        };
        Ok(Probe { subject, ..self.probe.clone() })
    }
}

pub fn place_of(subject: &Subject) -> Option<&Place> {
    match subject {
        Subject::Code(place) | Subject::Watch(place, _) => Some(place),
        _ => None,
    }
}
