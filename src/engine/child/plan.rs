//! A plan as the child's state machines see it.

use crate::engine::load::{Behaviour, Loaded, Loader, Part, PartKind, Scaling};
use crate::engine::{Epoch, Serial, Show, Uses};
use crate::plan::{Fault, Reading};
use std::sync::{Arc, OnceLock};

/// Newer plans compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlanId {
    pub epoch: Epoch,
    pub serial: Serial,
}

/// What a plan's parts may be needed for.
#[derive(Clone, Copy)]
pub enum Need {
    Show(Show),
    Read(Reading),
    Grid,
    Tools,
    Everything,
}

/// How a new plan's picture stands to that of the plan before, with the same inputs.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    Different,
    /// It will look the same, but has buffers or state of its own to draw, or takes over from a draft.
    Alike,
    /// The frame that is drawn already will do.
    Identical,
}

/// A handle on a plan whose parts are being loaded. No method blocks or enters the driver, so tests can stand in for it.
pub trait PlanHandle: Clone {
    /// Whether both are handles on one plan.
    fn is(&self, other: &Self) -> bool;
    /// Another plan like it, in which drafts stand in for the slow programs that are not yet compiled.
    fn with_drafts(&self) -> Self;
    fn parts(&self, need: Need) -> Vec<Part>;
    /// What must still be loaded for these parts.
    fn missing(&self, parts: &[Part]) -> Vec<Part>;
    fn usable(&self, parts: &[Part]) -> bool;
    fn fill_from_cache(&self, parts: &[Part]);
    fn faults(&self) -> Vec<Fault>;
    /// Whether the two parts have the same program, or the same mesh.
    fn shares_work(&self, part: Part, other: &Self, theirs: Part) -> bool;

    fn uses(&self) -> Uses;
    fn scaling(&self, show: Show) -> Scaling;
    /// The ids of the programs that draw it.
    fn programs(&self, show: Show) -> Vec<u64>;
    fn likeness(&self, before: &Self, show: Show) -> Likeness;
}

#[derive(Clone)]
pub struct LivePlan {
    pub loaded: Arc<Loaded>,
    /// Empty until OpenGL has started.
    pub loader: Arc<OnceLock<Loader>>,
}

impl PlanHandle for LivePlan {
    fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.loaded, &other.loaded)
    }

    fn with_drafts(&self) -> Self {
        Self { loaded: self.loaded.with_drafts(), loader: self.loader.clone() }
    }

    fn parts(&self, need: Need) -> Vec<Part> {
        match need {
            Need::Show(show) => self.loaded.parts_to_show(show),
            Need::Read(reading) => self.loaded.parts_to_read(reading),
            Need::Grid => self.loaded.grid.iter().map(|&id| (id, PartKind::Colour)).collect(),
            Need::Tools => self.loaded.tool_parts(|_| true),
            Need::Everything => self.loaded.all_parts(),
        }
    }

    fn missing(&self, parts: &[Part]) -> Vec<Part> {
        self.loaded.missing(parts)
    }

    fn usable(&self, parts: &[Part]) -> bool {
        self.loaded.usable(parts)
    }

    fn fill_from_cache(&self, parts: &[Part]) {
        if let Some(loader) = self.loader.get() {
            loader.fill_from_cache(&self.loaded, parts);
        }
    }

    fn faults(&self) -> Vec<Fault> {
        self.loaded.faults()
    }

    fn shares_work(&self, part: Part, other: &Self, theirs: Part) -> bool {
        match (self.loaded.program(part), other.loaded.program(theirs)) {
            (None, None) => self.loaded.draw(part.0).geometry == other.loaded.draw(theirs.0).geometry,
            (ours, program) => ours == program && self.loaded.may_draft(part) == other.loaded.may_draft(theirs),
        }
    }

    fn uses(&self) -> Uses {
        let Behaviour { uses, .. } = self.loaded.behaviour();
        uses
    }

    fn scaling(&self, show: Show) -> Scaling {
        self.loaded.scaling(show)
    }

    fn programs(&self, show: Show) -> Vec<u64> {
        let programs = self.loaded.parts_to_show(show).into_iter().filter(|(_, kind)| *kind != PartKind::Shape);
        programs.filter_map(|part| Some(self.loaded.bound(part)?.linked.id)).collect()
    }

    fn likeness(&self, before: &Self, show: Show) -> Likeness {
        if !before.loaded.looks_like(&self.loaded, show) {
            Likeness::Different
        } else if self.loaded.plan.buffers.is_empty()
            && !self.loaded.behaviour().stateful
            && self.programs(show) == before.programs(show)
        {
            Likeness::Identical
        } else {
            Likeness::Alike
        }
    }
}
