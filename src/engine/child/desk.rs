//! What the window wants, and how far each of its recent plans has got.

use crate::engine::load::{Library, Loaded, Part, Role};
use crate::engine::wire::{Pulse, Submission};
use crate::engine::{Event, Queries, Request, Serial, Show};
use crate::plan::{Fault, Plan};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Background work starts only after the user's own has rested this long.
const PATIENCE: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    /// What the picture is waiting for.
    Urgent,
    Background,
}

impl Lane {
    /// Two urgent ones, so that a new edit need not wait for the compile of the last.
    pub const ALL: [Self; 3] = [Self::Urgent, Self::Urgent, Self::Background];
}

#[derive(Clone)]
pub struct Job {
    number: u64,
    lane: Lane,
    pub loaded: Arc<Loaded>,
    pub part: Part,
}

struct Entry {
    serial: Serial,
    loaded: Arc<Loaded>,
    show: Show,
    queries: Queries,
    quiet: bool,
    /// The latest `show` that had all its parts.
    ready: Option<Show>,
    /// What went wrong when it was last drawn.
    failure: Vec<Fault>,
    /// It failed, and nothing has changed since that could help.
    blocked: bool,
    /// It has drawn a frame.
    proven: bool,
    /// It has been compiled, well or badly.
    checked: bool,
    reported: Option<Vec<Fault>>,
    /// When a thread first worked on it.
    started: Option<Instant>,
    compile_time: Duration,
}

/// The plan to draw, with all that is asked of it.
#[derive(Clone)]
pub struct Wanted {
    pub serial: Serial,
    pub loaded: Arc<Loaded>,
    pub quiet: bool,
    pub request: Request,
}

#[derive(Default)]
pub struct Desk {
    /// Oldest first.
    entries: Vec<Entry>,
    request: Option<Request>,
    ahead: Option<Arc<Loaded>>,
    jobs: Vec<Job>,
    jobs_begun: u64,
    last_urgent: Option<Instant>,
    last_reported: Serial,
    /// Rises with every change.
    pub version: u64,
    /// The version at which the drawing thread ran out of work.
    pub idle_at: Option<u64>,
    /// The plan that it is working on.
    pub drawing: Option<Serial>,
    bands_begun: u64,
}

impl Desk {
    pub fn submit(&mut self, Submission { serial, plan, show, queries, quiet }: Submission) {
        // A quiet plan is no edit, and the user may be waiting for its probes.
        if !quiet {
            self.last_urgent = Some(Instant::now());
        }
        self.entries.push(Entry {
            serial,
            loaded: Loaded::new(Arc::unwrap_or_clone(plan)),
            show,
            queries,
            quiet,
            ready: None,
            failure: Vec::new(),
            blocked: false,
            proven: false,
            checked: false,
            reported: None,
            started: None,
            compile_time: Duration::ZERO,
        });
    }

    pub fn warm(&mut self, plan: Arc<Plan>) {
        self.ahead = Some(Loaded::new(Arc::unwrap_or_clone(plan)));
    }

    pub fn request(&mut self, serial: Serial, request: Request) {
        // A loop may end with other inputs. The clock alone earns a new try only where nothing else runs.
        let knobs = |it: &Request| (it.inputs.values.clone(), it.inputs.size, it.inputs.orbit, it.scale, it.resets);
        let stalled = self.shown().is_none();
        let retry = self
            .request
            .as_ref()
            .is_some_and(|old| knobs(old) != knobs(&request) || (stalled && old.inputs != request.inputs));
        for entry in &mut self.entries {
            entry.blocked &= !retry;
            if entry.serial == serial {
                entry.blocked &= entry.show == request.view.show;
                (entry.show, entry.queries) = (request.view.show, request.queries.clone());
            }
        }
        self.request = Some(request);
    }

    pub fn begin_band(&mut self, serial: Serial) {
        (self.drawing, self.bands_begun) = (Some(serial), self.bands_begun + 1);
    }

    /// The result of drawing a plan: no faults, or those that stopped it.
    pub fn drew(&mut self, serial: Serial, faults: Vec<Fault>) {
        if let Some(entry) = self.entries.iter_mut().find(|entry| entry.serial == serial) {
            entry.blocked = !faults.is_empty();
            entry.proven |= faults.is_empty();
            entry.failure = faults;
        }
    }

    /// Whether it is known that the plan draws without fault.
    pub fn has_drawn(&self, serial: Serial) -> bool {
        self.entries.iter().any(|entry| entry.serial == serial && entry.proven && entry.failure.is_empty())
    }

    /// Takes what the caches hold, drops plans that can no longer be shown, and gives the news.
    pub fn settle(&mut self, library: &Library) -> Vec<Event> {
        self.version += 1;
        let grid = self.wants_grid();
        let mut events = Vec::new();
        for entry in &mut self.entries {
            let parts = entry.loaded.parts_to_show(entry.show);
            library.fill_from_cache(&entry.loaded, &[&parts[..], &entry.side_parts(grid)].concat());
            if !entry.loaded.missing(&parts).is_empty() {
                continue;
            }
            entry.checked = true;
            if entry.loaded.usable(&parts) {
                entry.ready = Some(entry.show);
            }
            let took = entry.started.take().map(|started| started.elapsed());
            entry.compile_time = took.unwrap_or(entry.compile_time);
            let faults = [entry.loaded.faults(), entry.failure.clone()].concat();
            if entry.serial >= self.last_reported && (took.is_some() || entry.reported.as_ref() != Some(&faults)) {
                (self.last_reported, entry.reported) = (entry.serial, Some(faults.clone()));
                events.push(Event::Checked { serial: entry.serial, faults, compile_time: entry.compile_time });
            }
        }
        if let Some(ahead) = &self.ahead {
            library.fill_from_cache(ahead, &ahead.all_parts());
        }
        self.prune();
        events
    }

    /// Keeps the newest plan and the newest that can be drawn. Between them it keeps those being compiled,
    /// and one more in case the newest fails. It also keeps two that have worked, since a loop may show itself late.
    fn prune(&mut self) {
        let (mut proven, mut untried, mut drawable) = (0, 0, false);
        let newest = self.entries.len().saturating_sub(1);
        for index in (0..self.entries.len()).rev() {
            let entry = &self.entries[index];
            let usable = entry.ready.is_some() && entry.failure.is_empty();
            proven += usize::from(usable && entry.proven);
            untried += usize::from(index < newest && !entry.checked);
            let compiling = self.jobs.iter().any(|job| Arc::ptr_eq(&job.loaded, &entry.loaded));
            let keep = index == newest
                || self.drawing == Some(entry.serial)
                || (!drawable && (usable || compiling || (!entry.checked && untried == 1)))
                || (usable && entry.proven && proven <= 2);
            drawable |= usable;
            if !keep {
                self.entries.remove(index);
            }
        }
    }

    fn wants_grid(&self) -> bool {
        self.request.as_ref().is_some_and(|request| request.inputs.grid)
    }

    fn shown(&self) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.ready.is_some() && !entry.blocked)
    }

    /// `None` while there is nothing to draw, or nobody to see it.
    pub fn wanted(&self) -> Option<Wanted> {
        let entry = self.shown()?;
        let mut request =
            self.request.clone().filter(|request| !request.hidden && !request.inputs.size.contains(&0))?;
        (request.view.show, request.queries) = (entry.ready?, entry.queries.clone());
        request.inputs.grid &= entry.loaded.grid.is_some_and(|id| entry.loaded.usable(&[(id, Role::Colour)]));
        Some(Wanted { serial: entry.serial, loaded: entry.loaded.clone(), quiet: entry.quiet, request })
    }

    fn next_job(&self, lane: Lane) -> Option<(&Arc<Loaded>, Part)> {
        // The newest plan; if that has failed, the one before; and so on.
        let failed = |entry: &Entry| entry.checked && (entry.blocked || entry.ready.is_none());
        let entries =
            self.entries.iter().skip(self.entries.iter().rposition(|entry| !failed(entry)).unwrap_or(0)).rev();
        let lists: Vec<_> = match lane {
            Lane::Urgent => entries.map(|entry| (&entry.loaded, entry.loaded.parts_to_show(entry.show))).collect(),
            Lane::Background => {
                let sides = self.shown().map(|entry| (&entry.loaded, entry.side_parts(self.wants_grid())));
                let ahead = self.ahead.as_ref().map(|loaded| (loaded, loaded.all_parts()));
                // While a value is shown: the colour's own errors, and the way back to it.
                let colour = self.shown().map(|entry| (&entry.loaded, entry.loaded.parts_to_show(Show::Colour)));
                [sides, ahead, colour].into_iter().flatten().collect()
            }
        };
        let begun = |loaded: &Loaded, part: Part| {
            self.jobs.iter().any(|job| match loaded.program(part) {
                Some(program) => job.loaded.program(job.part) == Some(program),
                None => {
                    job.part.1 == Role::Shape && job.loaded.draw(job.part.0).geometry == loaded.draw(part.0).geometry
                }
            })
        };
        lists.into_iter().find_map(|(loaded, parts)| {
            Some((loaded, loaded.missing(&parts).into_iter().find(|&part| !begun(loaded, part))?))
        })
    }

    pub fn has_jobs(&self) -> bool {
        self.next_job(Lane::Urgent).or_else(|| self.next_job(Lane::Background)).is_some()
    }

    /// With none to do, gives how long to wait before asking again, if not until the next change.
    pub fn take_job(&mut self, lane: Lane) -> Result<Job, Option<Duration>> {
        let (loaded, part) = self.next_job(lane).ok_or(None)?;
        let job = Job { number: self.jobs_begun, lane, loaded: loaded.clone(), part };
        if lane == Lane::Background {
            if self.next_job(Lane::Urgent).is_some() || self.jobs.iter().any(|job| job.lane == Lane::Urgent) {
                return Err(None);
            }
            if let Some(left) = self.last_urgent.and_then(|last| PATIENCE.checked_sub(last.elapsed())) {
                return Err(Some(left));
            }
        } else if let Some(entry) = self.entries.iter_mut().find(|entry| Arc::ptr_eq(&entry.loaded, &job.loaded)) {
            entry.started.get_or_insert_with(Instant::now);
        }
        self.jobs_begun += 1;
        self.jobs.push(job.clone());
        Ok(job)
    }

    pub fn finish_job(&mut self, finished: Job) {
        self.jobs.retain(|job| job.number != finished.number);
        if finished.lane == Lane::Urgent {
            self.last_urgent = Some(Instant::now());
        }
    }

    pub fn pulse(&self) -> Pulse {
        let newest = self.entries.last();
        let wanted = |job: &Job| {
            let needs = |entry: &Entry| {
                entry
                    .loaded
                    .all_parts()
                    .into_iter()
                    .any(|part| entry.loaded.program(part) == job.loaded.program(job.part))
            };
            job.lane == Lane::Background || newest.is_some_and(needs)
        };
        Pulse {
            idle: self.idle_at == Some(self.version) && self.jobs.is_empty() && !self.has_jobs(),
            drawing: self.drawing.map(|_| self.bands_begun),
            compiling: self.jobs.first().map(|job| job.number),
            draw_is_stale: self.drawing.zip(self.shown()).is_some_and(|(serial, shown)| shown.serial > serial),
            compile_is_stale: self.next_job(Lane::Urgent).is_some() && self.jobs.iter().any(|job| !wanted(job)),
        }
    }
}

impl Entry {
    fn side_parts(&self, grid: bool) -> Vec<Part> {
        let mut parts: Vec<Part> = self.loaded.grid.filter(|_| grid).map(|id| (id, Role::Colour)).into_iter().collect();
        let pinned = self.queries.pinned.iter().flat_map(|(_, readings)| readings);
        for &reading in pinned.chain(self.queries.thumbnails.iter().map(|thumbnail| &thumbnail.reading)) {
            let new: Vec<_> =
                self.loaded.parts_to_read(reading).into_iter().filter(|part| !parts.contains(part)).collect();
            parts.extend(new);
        }
        parts
    }
}
