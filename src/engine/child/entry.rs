//! One plan in the queue, and how far it has got.
//!
//! ```text
//! Loading --> Ready --> Proven <-------+
//!    |          ^  \       |           |
//!    v          |   +--> Failed <--> Retrying
//!  Broken ------+ (another view)
//! ```

use super::plan::{Need, PlanHandle, PlanId};
use crate::engine::load::Part;
use crate::engine::{Queries, Show};
use crate::plan::Fault;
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
    pub plan: P,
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
        let pinned = self.queries.pinned.iter().flat_map(|(_, readings)| readings);
        for &reading in pinned.chain(self.queries.thumbnails.iter().map(|thumbnail| &thumbnail.reading)) {
            for part in self.plan.parts(Need::Read(reading)) {
                if !parts.contains(&part) {
                    parts.push(part);
                }
            }
        }
        parts.extend(self.plan.parts(Need::Tools));
        parts
    }

    /// Takes what the caches hold, and brings the status up to date. Gives the news, if there is any.
    pub fn refresh(&mut self, grid: bool, now: Instant) -> Option<Check> {
        let parts = self.urgent_parts();
        self.plan.fill_from_cache(&[&parts[..], &self.extra_parts(grid)].concat());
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
