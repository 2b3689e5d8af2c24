//! Where two runs of one program part ways.

use super::{StepKind, Trace};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parting {
    /// At this step they choose differently. Up to it, both runs have the same steps.
    Branch(usize),
    /// They take the same way throughout, and this is the first step with another value.
    Value(usize),
    Never,
    /// They run different programs.
    Unrelated,
}

impl Parting {
    /// Whether both runs have this step, under the same number.
    pub fn is_shared(self, step: usize) -> bool {
        match self {
            Self::Branch(last) => step <= last,
            Self::Value(_) | Self::Never => true,
            Self::Unrelated => false,
        }
    }
}

impl Trace {
    pub fn parting(&self, other: &Trace) -> Parting {
        let is_same_at = |step: usize| self.steps[step].site == other.steps[step].site;
        if !Arc::ptr_eq(&self.map, &other.map) || self.start != other.start || !(0..self.start).all(is_same_at) {
            return Parting::Unrelated;
        }
        let shared = self.start..self.steps.len().min(other.steps.len());
        let differs = |step: &usize| self.words_of(self.steps[*step]) != other.words_of(other.steps[*step]);
        for step in shared.clone() {
            // `&&` and `||` have no steps of their own, so they show only in what comes next.
            if !is_same_at(step) {
                return Parting::Branch(step.saturating_sub(1).max(self.start));
            }
            if matches!(self.kind(step), StepKind::Branch | StepKind::Iteration) && differs(&step) {
                return Parting::Branch(step);
            }
        }
        // The arguments of the entry point are only where the two are.
        let is_computed = |step: &usize| self.kind(*step) != StepKind::Enter || self.depth(*step) > 0;
        shared.filter(is_computed).find(differs).map_or(Parting::Never, Parting::Value)
    }
}
