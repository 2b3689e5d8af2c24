//! Places that follow their code from build to build. Each keeps the text that it was made in.

use super::Analysis;
use crate::build::{Build, Probe, Subject};
use crate::source::{Diagnostic, Fix, Place};
use crate::text::Trail;
use std::ops::Range;
use std::sync::Arc;

/// Why a probe cannot be shown.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProbeError {
    #[error("Its code has been deleted.")]
    Deleted,
    #[error("It was left out of the program.")]
    LeftOut,
    #[error("There is no probe to pin.")]
    NothingToPin,
    #[error("{0} probes are pinned already. Remove one first.")]
    TooManyPins(usize),
    #[error("There is no statement to mute on this line.")]
    NothingToMute,
    #[error("Put the caret in a shader first, or start with the line to read it at, as in `12: uv.x`.")]
    NoCaret,
    #[error("There is no line {0} in these shaders.")]
    NoLine(String),
    #[error("The search for a NaN needs a shader that runs.")]
    NotRunning,
    /// In the build's words.
    #[error("{0}")]
    Refused(String),
}

impl ProbeError {
    pub(super) fn refused(reason: impl ToString) -> Self {
        Self::Refused(reason.to_string())
    }
}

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
    pub fn in_build(&self, build: &Analysis) -> Option<Place> {
        self.carry(build, |trail| trail.follow(&self.place.range))
    }

    /// As [`Anchor::in_build`], but deleted code gives the place where it was.
    pub fn near(&self, build: &Analysis) -> Option<Place> {
        self.carry(build, |trail| Some(trail.follow_loosely(&self.place.range)))
    }

    fn carry(&self, build: &Analysis, follow: impl FnOnce(&Trail) -> Option<Range<usize>>) -> Option<Place> {
        if Arc::ptr_eq(&self.text, &build.text(&self.place.path)?) {
            return Some(self.place.clone());
        }
        Some(Place::new(&self.place.path, follow(&*build.trail(&self.place.path, &self.text)?)?))
    }
}

/// The same diagnostic in another build.
pub fn carry_diagnostic(diagnostic: &Diagnostic, from: &Build, to: &Analysis) -> Diagnostic {
    let anchor = |place: &Place| Anchor::new(from, place.clone());
    let exact = |place: &Place| anchor(place)?.in_build(to);
    let fix = |fix: &Fix| {
        let also = fix.also.iter().map(|(place, text)| Some((exact(place)?, text.clone())));
        Some(Fix { place: exact(&fix.place)?, also: also.collect::<Option<_>>()?, ..fix.clone() })
    };
    let place = diagnostic.place.as_ref().and_then(|place| anchor(place)?.near(to));
    Diagnostic { place, fix: diagnostic.fix.as_ref().and_then(fix), ..diagnostic.clone() }
}

/// A probe that follows its code.
#[derive(Clone, Debug)]
pub struct TrackedProbe {
    pub probe: Probe,
    /// What the subject's place refers to, if it has one.
    text: Option<Arc<str>>,
}

impl PartialEq for TrackedProbe {
    fn eq(&self, other: &Self) -> bool {
        self.probe == other.probe && self.anchor() == other.anchor()
    }
}

impl TrackedProbe {
    pub fn new(build: &Build, probe: Probe) -> Self {
        Self { text: place_of(&probe.subject).and_then(|place| build.text(&place.path)), probe }
    }

    pub(super) fn place_mut(&mut self) -> Option<&mut Place> {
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
    pub fn in_build(&self, build: &Analysis) -> Result<Probe, ProbeError> {
        let place = || self.anchor().and_then(|it| it.in_build(build)).ok_or(ProbeError::Deleted);
        let subject = match &self.probe.subject {
            // Asking the build takes a walk over the shader, and several panels ask in every frame.
            Subject::Code(place) if self.is_in(build.text(&place.path)) => return Ok(self.probe.clone()),
            Subject::Code(_) => {
                let place = place()?;
                let exact = Subject::Code(place.clone());
                if build.describe(&exact).is_ok() {
                    exact
                } else {
                    Subject::Code(build.snap(&place).map_err(ProbeError::refused)?)
                }
            }
            Subject::Watch(_, expression) => Subject::Watch(place()?, expression.clone()),
            other => other.clone(),
        };
        Ok(Probe { subject, ..self.probe.clone() })
    }
}

pub(super) fn place_of(subject: &Subject) -> Option<&Place> {
    match subject {
        Subject::Code(place) | Subject::Watch(place, _) => Some(place),
        _ => None,
    }
}
