//! Undo and redo. A step is what one press of Undo takes back.

use super::{Selections, Transaction};

/// Which edits share a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Alone,
    /// Joins the typing before it, if the caret has not moved.
    Typing,
    Deleting,
    /// Joins the edits before it that have the same number: a drag, or a slider's move.
    Gesture(u64),
}

#[derive(Debug)]
pub(super) struct Entry {
    /// To be applied last to first.
    pub transactions: Vec<Transaction>,
    /// The selections once they are applied.
    pub restores: Selections,
    /// The selections before they are applied.
    pub leaves: Selections,
}

#[derive(Debug, Default)]
pub(super) struct History {
    pub undo: Vec<Entry>,
    pub redo: Vec<Entry>,
    /// The kind of edit that may still join the last step.
    pub open: Option<Step>,
}

impl History {
    pub fn record(&mut self, step: Step, inverse: Transaction, before: Selections, after: Selections) {
        self.redo.clear();
        let joins = |last: &Entry| match step {
            Step::Alone => false,
            Step::Typing | Step::Deleting => last.leaves == before,
            Step::Gesture(_) => true,
        };
        match self.undo.last_mut() {
            Some(last) if self.open == Some(step) && joins(last) => {
                last.transactions.push(inverse);
                last.leaves = after;
            }
            _ => self.undo.push(Entry { transactions: vec![inverse], restores: before, leaves: after }),
        }
        self.open = Some(step);
    }
}
