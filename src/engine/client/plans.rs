//! The plans that a new child needs to carry on: the last good one, and the newest.

use crate::engine::{Request, Serial, Submission};
use crate::plan::Plan;
use std::hash::{DefaultHasher, Hash, Hasher};

/// How many plans are kept besides the good one, in case a frame shows that one of them is good.
const CANDIDATES: usize = 4;

/// Stands for the user's own programs, whatever probes go with them.
pub fn fingerprint(plan: &Plan) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (_, draw) in plan.draws() {
        draw.shaders.colour.hash(&mut hasher);
    }
    hasher.finish()
}

#[derive(Default)]
pub struct RestartPlans {
    /// Oldest first.
    plans: Vec<Submission>,
    /// The one that gave the last frame.
    good: Option<Serial>,
}

impl RestartPlans {
    pub fn push(&mut self, submission: Submission) {
        self.plans.retain(|plan| plan.serial != submission.serial);
        self.plans.push(submission);
        if self.plans.len() > CANDIDATES + 1 {
            let oldest_is_good = Some(self.plans[0].serial) == self.good;
            self.plans.remove(usize::from(oldest_is_good));
        }
    }

    /// Drops the newest, which no child has seen, for one that has overtaken it.
    pub fn drop_unsent(&mut self) {
        if self.newest().map(|newest| newest.serial) != self.good {
            self.plans.pop();
        }
    }

    pub fn newest(&self) -> Option<&Submission> {
        self.plans.last()
    }

    /// The last good plan, unless that is the newest.
    pub fn fallback(&self) -> Option<&Submission> {
        let (_, older) = self.plans.split_last()?;
        older.iter().find(|plan| Some(plan.serial) == self.good)
    }

    pub fn gave_frame(&mut self, serial: Serial) {
        if self.plans.iter().any(|plan| plan.serial == serial) {
            self.good = Some(serial);
        }
    }

    pub fn forget_good(&mut self) {
        self.good = None;
    }

    /// A new child must get each plan with its latest readings.
    pub fn update_readings(&mut self, serial: Serial, request: &Request) {
        if let Some(plan) = self.plans.iter_mut().find(|plan| plan.serial == serial) {
            plan.show = request.view.show;
            *plan.queries = request.queries.clone();
        }
    }
}
