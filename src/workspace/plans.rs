//! The registry of a project's plans. The engine names a plan by its serial, and this says what that stands for.

use super::builder::Emission;
use super::{Analysis, Serial};
use std::ops::Deref;
use std::sync::Arc;

/// The engine skips plans that newer ones overtake, so more than this are never asked for.
const MOST_KEPT: usize = 64;

pub struct PlanEntry {
    pub serial: Serial,
    emission: Emission,
}

impl Deref for PlanEntry {
    type Target = Emission;

    fn deref(&self) -> &Emission {
        &self.emission
    }
}

impl PlanEntry {
    /// Whether the front end found no error, and followed all of the text.
    pub fn is_sound(&self) -> bool {
        self.prepared.is_some() && self.analysis.is_sound()
    }
}

#[derive(Default)]
pub(super) struct PlanRegistry {
    /// It may have nothing to run.
    newest: Option<Arc<PlanEntry>>,
    /// Those that can run and that the engine may still speak of, oldest first.
    runnable: Vec<Arc<PlanEntry>>,
}

impl PlanRegistry {
    pub fn add(&mut self, emission: Emission) -> Arc<PlanEntry> {
        let serial = self.newest.as_ref().map_or(1, |newest| newest.serial + 1);
        let entry = Arc::new(PlanEntry { serial, emission });
        if entry.prepared.is_some() {
            self.runnable.push(entry.clone());
        }
        if self.runnable.len() > MOST_KEPT {
            // The first is the one that is running.
            self.runnable.remove(1);
        }
        self.newest.insert(entry).clone()
    }

    pub fn get(&self, serial: Serial) -> Option<&Arc<PlanEntry>> {
        self.runnable.iter().find(|entry| entry.serial == serial)
    }

    pub fn newest(&self) -> Option<&Arc<PlanEntry>> {
        self.newest.as_ref()
    }

    pub fn analysis(&self) -> Option<&Arc<Analysis>> {
        self.newest.as_ref().map(|newest| &newest.analysis)
    }

    /// The one that the engine should have.
    pub fn newest_runnable(&self) -> Option<&Arc<PlanEntry>> {
        self.runnable.last()
    }

    /// For when a plan has drawn a frame.
    pub fn forget_before(&mut self, serial: Serial) {
        self.runnable.retain(|entry| entry.serial >= serial);
    }
}
