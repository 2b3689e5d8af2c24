//! One plan in the queue, and how far it has got.
//!
//! ```text
//! Loading --> Ready --> Proven <-------+
//!    |          ^  \       |           |
//!    v          |   +--> Failed <--> Retrying
//!  Broken ------+ (another view)
//! ```
//!
//! A plan that must be compiled starts as its draft. When its plain programs are ready, or the draft fails, it goes
//! back to `Loading` as itself.

use super::plan::{Need, PlanHandle, PlanId};
use crate::engine::load::Part;
use crate::engine::{Queries, Show};
use crate::plan::Fault;
use rustc_hash::FxHashSet;
use std::time::{Duration, Instant};

#[derive(Debug, PartialEq)]
pub enum Status {
    Loading,
    /// It did not compile.
    Broken,
    /// It has compiled, and has not been drawn.
    Ready,
    /// Its last frame was drawn without fault.
    Proven,
    /// Its last frame had these faults, and nothing has changed since that could help.
    Failed(Vec<Fault>),
    /// Something has, so it is to be drawn again. Until then, its faults stand.
    Retrying(Vec<Fault>),
}

pub struct Entry<P> {
    pub id: PlanId,
    /// What is drawn: the draft, while there is one.
    pub plan: P,
    /// The plan itself, while a draft stands in for it.
    pub plain: Option<P>,
    /// It has never been refreshed.
    is_new: bool,
    pub show: Show,
    pub queries: Queries,
    pub quiet: bool,
    pub status: Status,
    /// The latest `show` that had all its parts. It is drawn while the next one loads.
    pub loaded_show: Show,
    reported: Option<Vec<Fault>>,
    compiling_since: Option<Instant>,
    compile_time: Duration,
}

/// What the editor is told of a plan that has been compiled.
pub struct Check {
    pub faults: Vec<Fault>,
    pub compile_time: Duration,
}

impl<P: PlanHandle> Entry<P> {
    pub fn new(id: PlanId, plan: P, show: Show, queries: Queries, quiet: bool) -> Self {
        Self {
            id,
            plan,
            plain: None,
            is_new: true,
            show,
            queries,
            quiet,
            status: Status::Loading,
            loaded_show: show,
            reported: None,
            compiling_since: None,
            compile_time: Duration::ZERO,
        }
    }

    pub fn can_be_drawn(&self) -> bool {
        matches!(self.status, Status::Ready | Status::Proven | Status::Retrying(_))
    }

    /// It has compiled, and nothing is known against it.
    pub fn is_sound(&self) -> bool {
        matches!(self.status, Status::Ready | Status::Proven)
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.status, Status::Broken | Status::Failed(_))
    }

    pub fn retry(&mut self) {
        if let Status::Failed(faults) = &mut self.status {
            self.status = Status::Retrying(std::mem::take(faults));
        }
    }

    pub fn begin_compile(&mut self, now: Instant) {
        self.compiling_since.get_or_insert(now);
    }

    /// What its picture is waiting for.
    pub fn urgent_parts(&self) -> Vec<Part> {
        self.plan.parts(Need::Show(self.show))
    }

    /// What its grid, its queries and its tools are waiting for.
    pub fn extra_parts(&self, grid: bool) -> Vec<Part> {
        let mut parts = if grid { self.plan.parts(Need::Grid) } else { Vec::new() };
        let mut seen = FxHashSet::default();
        let pinned = self.queries.pinned.iter().flat_map(|(_, readings)| readings);
        for &reading in pinned.chain(self.queries.thumbnails.iter().map(|thumbnail| &thumbnail.reading)) {
            for part in self.plan.parts(Need::Read(reading)) {
                if seen.insert(part) {
                    parts.push(part);
                }
            }
        }
        parts.extend(self.plan.parts(Need::Tools));
        parts
    }

    pub fn needed_parts(&self, grid: bool) -> Vec<Part> {
        [self.urgent_parts(), self.extra_parts(grid)].concat()
    }

    pub fn drew(&mut self, result: Result<(), Vec<Fault>>) {
        match result {
            Ok(()) => self.status = Status::Proven,
            // Faults must be the plain programs' own.
            Err(_) if self.plain.is_some() => self.end_draft(),
            Err(faults) => self.status = Status::Failed(faults),
        }
    }

    fn end_draft(&mut self) {
        if let Some(plain) = self.plain.take() {
            self.plan = plain;
            self.quiet |= self.status == Status::Proven;
            self.status = Status::Loading;
        }
    }

    /// Chooses between the plan and its draft, and gives both what the caches hold.
    fn fill_from_cache(&mut self, grid: bool) {
        let (urgent, needed) = (self.urgent_parts(), self.needed_parts(grid));
        let plain = self.plain.as_ref().unwrap_or(&self.plan);
        plain.fill_from_cache(&needed);
        let is_compiled = plain.missing(&needed).is_empty();
        // Nobody waits for a quiet plan, unless it brings readings.
        let is_awaited = !self.quiet || !self.extra_parts(false).is_empty();
        if std::mem::take(&mut self.is_new) && is_awaited && !is_compiled {
            let draft = self.plan.with_drafts();
            self.plain = Some(std::mem::replace(&mut self.plan, draft));
        }
        if self.plain.is_some() {
            self.plan.fill_from_cache(&needed);
            if is_compiled || (self.plan.missing(&urgent).is_empty() && !self.plan.usable(&urgent)) {
                self.end_draft();
            }
        }
    }

    /// Takes what the caches hold, and brings the status up to date. Gives the news, if there is any.
    pub fn refresh(&mut self, grid: bool, now: Instant) -> Option<Check> {
        self.fill_from_cache(grid);
        let parts = self.urgent_parts();
        if !self.plan.missing(&parts).is_empty() {
            return None;
        }
        let usable = self.plan.usable(&parts);
        if usable {
            self.loaded_show = self.show;
        }
        if matches!(self.status, Status::Loading | Status::Broken) {
            self.status = if usable { Status::Ready } else { Status::Broken };
        }

        let mut faults = self.plan.faults();
        if let Status::Failed(drawing) | Status::Retrying(drawing) = &self.status {
            faults.extend_from_slice(drawing);
        }
        match self.compiling_since.take() {
            Some(since) => self.compile_time = now - since,
            None if self.reported.as_ref() == Some(&faults) => return None,
            None => {}
        }
        self.reported = Some(faults.clone());
        Some(Check { faults, compile_time: self.compile_time })
    }
}
