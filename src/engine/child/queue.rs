//! The plan queue: which plan to draw, and what to compile next. It has no thread and no clock.
//!
//! The plan to draw is the newest that has compiled and has not failed. So the last good one keeps running while
//! its successor compiles, and takes over again if that turns out to loop. A plan's draft is compiled first, and its
//! plain programs after a pause.

use super::entry::{Check, Entry, Status};
use super::goal::Wanted;
use super::plan::{Need, PlanHandle, PlanId};
use crate::engine::load::{Part, PartKind};
use crate::engine::report::Event;
use crate::engine::wire::{Pulse, Work};
use crate::engine::{Epoch, Request, Serial, Show};
use crate::plan::Fault;
use std::time::{Duration, Instant};

/// Background work starts only after the user's own has rested this long.
pub const PATIENCE: Duration = Duration::from_millis(150);
/// A draft's plain programs are compiled once nothing has been for this long, which is a pause in typing.
pub const PAUSE: Duration = Duration::from_millis(500);
/// How many plans that have worked are kept to fall back on, since a loop may show itself late.
const FALLBACKS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// What the picture is waiting for.
    Urgent,
    Background,
    /// The plain programs that take over from drafts. They are the slowest, so nothing may have to wait for them.
    Plain,
}

/// By compiler. Two are urgent, so that a new edit need not wait for the compile of the last.
pub const LANES: [Lane; 4] = [Lane::Urgent, Lane::Urgent, Lane::Background, Lane::Plain];

pub enum Input<P> {
    /// OpenGL has started.
    Started,
    Submit(Box<Entry<P>>),
    Warm(Epoch, P),
    /// With the plan that its readings belong to.
    Request(PlanId, Box<Request>),
    /// This compiler has finished its job.
    Compiled(usize),
    /// The answer to [`Action::Timer`].
    Timer,
    /// The drawer begins a piece of work on this plan.
    Band(PlanId),
    /// A frame of this plan was sent, or these faults stopped it.
    Drew(P, Result<(), Vec<Fault>>),
    /// The drawer is waiting. With a version, it has no more to do for that [`Update`].
    Resting(Option<u64>),
}

pub enum Action<P> {
    Report(Epoch, Event),
    Draw(Update<P>),
    Compile(usize, CompileJob<P>),
    /// Asked of a compiler that is free, and has a job coming.
    Timer(usize, Instant),
}

/// What the drawer should work on from now on.
pub struct Update<P> {
    pub version: u64,
    pub epoch: Epoch,
    /// `None` while there is nothing to draw, or nobody to see it.
    pub wanted: Option<Wanted<P>>,
}

#[derive(Clone)]
pub struct CompileJob<P> {
    number: u64,
    pub plan: P,
    pub part: Part,
}

/// All that belongs to one epoch.
struct ProjectState<P> {
    epoch: Epoch,
    /// Oldest first.
    entries: Vec<Entry<P>>,
    request: Option<Box<Request>>,
    /// The plan to compile ahead.
    warm: Option<P>,
    last_reported: Serial,
}

impl<P> ProjectState<P> {
    fn new(epoch: Epoch) -> Self {
        Self { epoch, entries: Vec::new(), request: None, warm: None, last_reported: 0 }
    }
}

enum DrawerState {
    Drawing(PlanId),
    /// Until a moment of its own choice.
    Waiting,
    /// It has done all there is to do for this version.
    Idle(u64),
}

pub struct PlanQueue<P> {
    started: bool,
    project: ProjectState<P>,
    /// By compiler. A job outlives its plan, and its epoch: a compile cannot be interrupted.
    jobs: [Option<CompileJob<P>>; LANES.len()],
    jobs_begun: u64,
    last_urgent: Option<Instant>,
    /// When a job last ended, other than in the plain lane.
    last_compile: Option<Instant>,
    /// The earliest that has been asked for.
    timer: Option<Instant>,
    /// Of the last update.
    version: u64,
    drawer: DrawerState,
    bands_begun: u64,
}

impl<P: PlanHandle> PlanQueue<P> {
    pub fn new() -> Self {
        Self {
            started: false,
            project: ProjectState::new(Epoch::default()),
            jobs: Default::default(),
            jobs_begun: 0,
            last_urgent: None,
            last_compile: None,
            timer: None,
            version: 0,
            drawer: DrawerState::Waiting,
            bands_begun: 0,
        }
    }

    pub fn step(&mut self, input: Input<P>, now: Instant) -> Vec<Action<P>> {
        let mut actions = Vec::new();
        if self.apply(input, now) && self.started {
            self.refresh(now, &mut actions);
            self.prune();
            self.version += 1;
            let update = Update { version: self.version, epoch: self.project.epoch, wanted: self.wanted() };
            actions.push(Action::Draw(update));
            self.assign_jobs(now, &mut actions);
        }
        actions
    }

    /// Gives whether it may change what to draw or to compile.
    fn apply(&mut self, input: Input<P>, now: Instant) -> bool {
        match input {
            Input::Started => self.started = true,
            Input::Submit(entry) => {
                self.enter(entry.id.epoch);
                // A quiet plan is no edit, and the user may be waiting for its probes.
                if !entry.quiet {
                    self.last_urgent = Some(now);
                }
                self.project.entries.retain(|old| old.id != entry.id);
                self.project.entries.push(*entry);
            }
            Input::Warm(epoch, plan) => {
                self.enter(epoch);
                self.project.warm = Some(plan);
            }
            Input::Request(id, request) => {
                self.enter(id.epoch);
                self.request(id, request);
            }
            Input::Compiled(compiler) => {
                self.jobs[compiler] = None;
                if LANES[compiler] == Lane::Urgent {
                    self.last_urgent = Some(now);
                }
                if LANES[compiler] != Lane::Plain {
                    self.last_compile = Some(now);
                }
            }
            Input::Timer => self.timer = None,
            Input::Drew(plan, result) => {
                // A draft's frame says nothing of the plain programs that have since taken its place.
                let Some(entry) = self.project.entries.iter_mut().find(|it| it.plan.is(&plan)) else { return false };
                if result.is_ok() && entry.status == Status::Proven {
                    return false;
                }
                entry.drew(result);
            }
            Input::Band(id) => {
                self.drawer = DrawerState::Drawing(id);
                self.bands_begun += 1;
                return false;
            }
            Input::Resting(version) => {
                self.drawer = version.map_or(DrawerState::Waiting, DrawerState::Idle);
                return false;
            }
        }
        true
    }

    /// Orders come in order, so an epoch that differs is a newer one.
    fn enter(&mut self, epoch: Epoch) {
        if epoch != self.project.epoch {
            self.project = ProjectState::new(epoch);
        }
    }

    fn entry(&mut self, id: PlanId) -> Option<&mut Entry<P>> {
        self.project.entries.iter_mut().find(|entry| entry.id == id)
    }

    fn request(&mut self, id: PlanId, request: Box<Request>) {
        if self.project.request.as_ref().is_some_and(|old| self.earns_retry(old, &request)) {
            self.project.entries.iter_mut().for_each(Entry::retry);
        }
        if let Some(entry) = self.entry(id) {
            if entry.show != request.view.show {
                entry.retry();
            }
            entry.show = request.view.show;
            entry.queries = request.queries.clone();
        }
        self.project.request = Some(request);
    }

    /// A loop may end with other inputs. The clock alone earns a new try only where nothing else runs.
    fn earns_retry(&self, old: &Request, new: &Request) -> bool {
        old.inputs.values != new.inputs.values
            || old.inputs.size != new.inputs.size
            || old.inputs.orbit != new.inputs.orbit
            || old.scale != new.scale
            || old.resets != new.resets
            || (self.current().is_none() && (old.inputs != new.inputs || old.ticks != new.ticks))
    }

    fn refresh(&mut self, now: Instant, actions: &mut Vec<Action<P>>) {
        let grid = self.wants_grid();
        let project = &mut self.project;
        for entry in &mut project.entries {
            let Some(Check { faults, compile_time }) = entry.refresh(grid, now) else { continue };
            let serial = entry.id.serial;
            tracing::debug!(serial, status = ?entry.status, ?compile_time, "checked");
            // An older plan's faults must not replace a newer one's.
            if serial >= project.last_reported {
                project.last_reported = serial;
                actions.push(Action::Report(project.epoch, Event::Checked { serial, faults, compile_time }));
            }
        }
        if let Some(plan) = &project.warm {
            plan.fill_from_cache(&plan.parts(Need::Everything));
        }
    }

    /// Drops the plans that can no longer be shown.
    fn prune(&mut self) {
        let newest = self.project.entries.len().saturating_sub(1);
        let mut newer_is_sound = false;
        let mut spare_is_kept = false;
        let mut fallbacks = 0;
        for index in (0..self.project.entries.len()).rev() {
            let entry = &self.project.entries[index];
            let mut keep = index == newest || matches!(self.drawer, DrawerState::Drawing(id) if id == entry.id);
            if !newer_is_sound {
                // It may yet be the best there is. Of those that wait for a compiler, one will do.
                let is_spare = index < newest && entry.status == Status::Loading && !spare_is_kept;
                spare_is_kept |= is_spare;
                keep |= entry.is_sound() || is_spare || self.is_compiling(entry);
            }
            if entry.status == Status::Proven && fallbacks < FALLBACKS {
                fallbacks += 1;
                keep = true;
            }
            newer_is_sound |= entry.is_sound();
            if !keep {
                self.project.entries.remove(index);
            }
        }
    }

    fn is_compiling(&self, entry: &Entry<P>) -> bool {
        self.jobs.iter().flatten().any(|job| job.plan.is(&entry.plan))
    }

    fn wants_grid(&self) -> bool {
        self.project.request.as_ref().is_some_and(|request| request.inputs.grid)
    }

    /// The plan to draw.
    fn current(&self) -> Option<&Entry<P>> {
        self.project.entries.iter().rfind(|entry| entry.can_be_drawn())
    }

    fn wanted(&self) -> Option<Wanted<P>> {
        let entry = self.current()?;
        let mut request = self.project.request.clone()?;
        if request.hidden || request.inputs.size.contains(&0) {
            return None;
        }
        request.view.show = entry.loaded_show;
        request.queries = entry.queries.clone();
        let grid = entry.plan.parts(Need::Grid);
        request.inputs.grid &= !grid.is_empty() && entry.plan.usable(&grid);
        Some(Wanted { id: entry.id, plan: entry.plan.clone(), quiet: entry.quiet, request })
    }

    fn assign_jobs(&mut self, now: Instant, actions: &mut Vec<Action<P>>) {
        for (compiler, lane) in LANES.into_iter().enumerate() {
            if self.jobs[compiler].is_some() {
                continue;
            }
            let job = match lane {
                Lane::Urgent => self.urgent_job().map(|(index, job)| {
                    self.project.entries[index].begin_compile(now);
                    job
                }),
                // The lanes before have had their turn, so if they are free, nothing more urgent is ready.
                Lane::Background | Lane::Plain if self.jobs[..compiler].iter().any(Option::is_some) => None,
                Lane::Background => self.background_job(),
                Lane::Plain => self.plain_job(),
            };
            let Some(job) = job else { continue };
            let rested_at = match lane {
                Lane::Urgent => now,
                Lane::Background => self.last_urgent.map_or(now, |last| last + PATIENCE),
                // Not by the last plan: a drag sends plans all the time, and compiles nothing.
                Lane::Plain => self.last_compile.map_or(now, |last| last + PAUSE),
            };
            if rested_at <= now {
                self.jobs_begun += 1;
                self.jobs[compiler] = Some(job.clone());
                actions.push(Action::Compile(compiler, job));
            } else if self.timer.is_none_or(|timer| rested_at < timer) {
                self.timer = Some(rested_at);
                actions.push(Action::Timer(compiler, rested_at));
            }
        }
    }

    /// For the newest plan; if that has failed, for the one before; and so on. With the plan's index.
    fn urgent_job(&self) -> Option<(usize, CompileJob<P>)> {
        for (index, entry) in self.project.entries.iter().enumerate().rev() {
            if let Some(job) = self.job_among(&entry.plan, &entry.urgent_parts()) {
                return Some((index, job));
            }
            if !entry.has_failed() {
                break;
            }
        }
        None
    }

    fn background_job(&self) -> Option<CompileJob<P>> {
        let extras = |entry: &Entry<P>| self.job_among(&entry.plan, &entry.extra_parts(self.wants_grid()));
        let ahead = |plan: &P| self.job_among(plan, &plan.parts(Need::Everything));
        // While a value is shown: the colour's own errors, and the way back to it.
        let colour = |entry: &Entry<P>| self.job_among(&entry.plan, &entry.plan.parts(Need::Show(Show::Colour)));
        let current = self.current();
        if let Some(draft) = current.filter(|entry| entry.plain.is_some()) {
            return extras(draft);
        }
        current.and_then(extras).or_else(|| self.project.warm.as_ref().and_then(ahead)).or_else(|| colour(current?))
    }

    fn plain_job(&self) -> Option<CompileJob<P>> {
        let entry = self.current()?;
        self.job_among(entry.plain.as_ref()?, &entry.needed_parts(self.wants_grid()))
    }

    /// The first of these parts that is missing, and that no compiler has begun.
    fn job_among(&self, plan: &P, parts: &[Part]) -> Option<CompileJob<P>> {
        let is_begun = |part| self.jobs.iter().flatten().any(|job| job.plan.shares_work(job.part, plan, part));
        let part = plan.missing(parts).into_iter().find(|&part| !is_begun(part))?;
        Some(CompileJob { number: self.jobs_begun, plan: plan.clone(), part })
    }

    pub fn pulse(&self) -> Pulse {
        let oldest_job = self.jobs.iter().flatten().map(|job| job.number).min();
        let drawing = match self.drawer {
            DrawerState::Drawing(id) => {
                let stale = id.epoch < self.project.epoch || self.current().is_some_and(|current| id < current.id);
                Some(Work { number: self.bands_begun, stale })
            }
            DrawerState::Waiting | DrawerState::Idle(_) => None,
        };
        let drawer_is_idle = matches!(self.drawer, DrawerState::Idle(version) if version == self.version);
        Pulse {
            idle: self.started && drawer_is_idle && oldest_job.is_none() && self.timer.is_none(),
            drawing,
            compiling: oldest_job.map(|number| Work { number, stale: self.has_stale_compile() }),
        }
    }

    /// Whether urgent work waits for a compiler that is busy with a program which the newest plan does not have.
    fn has_stale_compile(&self) -> bool {
        let Some(newest) = self.project.entries.last() else { return false };
        let parts = newest.plan.parts(Need::Everything);
        let is_stale = |job: &CompileJob<P>| {
            job.part.1 != PartKind::Shape
                && !parts.iter().any(|&part| job.plan.shares_work(job.part, &newest.plan, part))
        };
        let mut urgent = self.jobs.iter().zip(LANES).filter(|(_, lane)| *lane == Lane::Urgent);
        self.urgent_job().is_some() && urgent.any(|(job, _)| job.as_ref().is_some_and(is_stale))
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.project.entries.len()
    }
}
