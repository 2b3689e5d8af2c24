//! Finds what has to be done, by comparing what is wanted now with what was last asked for. No other code has to
//! remember to ask for a build, a plan or a watch.

use super::builder::{Job, LikelyNumbers};
use super::files::FileStore;
use super::probe_set::ProbeRequest;
use super::project::Project;
use super::scheduler::{self, BuildChange, Scheduler, Task};
use super::{Effect, Epoch, Presentation, RunState, Serial, Source};
use crate::engine::client::Submission;
use crate::plan::Plan;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Instant;

#[derive(Default)]
pub(super) struct Outbox {
    scheduler: Scheduler,
    /// How the builder's last task ended, until the scheduler has been told.
    pub finished: Option<BuildChange>,
    pub warm: Option<Plan>,
    /// The files that the last build read or missed, besides those that are open.
    pub dependencies: BTreeSet<PathBuf>,
    source: Option<Source>,
    unrun: Option<u64>,
    folder: Option<(Epoch, u64)>,
    probes: ProbeRequest,
    likely: LikelyNumbers,
    /// The plan that the engine has.
    submitted: Option<(Epoch, Serial)>,
    watched: Vec<PathBuf>,
    wake_at: Option<Instant>,
}

/// Stores a value, and tells whether it is a new one.
fn update<T: PartialEq>(last: &mut T, now: T) -> bool {
    let is_new = *last != now;
    *last = now;
    is_new
}

impl Outbox {
    pub fn for_engine(&mut self, project: &mut Project, presentation: &Presentation, now: Instant) -> Vec<Effect> {
        let (epoch, request) = (project.epoch, project.request(presentation));
        let (show, queries) = (request.view.show, request.queries.clone());
        let newest = project.plans.newest_runnable();
        // The request goes before the plan, whose first frame should have the newest inputs.
        let mut effects = vec![Effect::Request(epoch, newest.map_or(0, |entry| entry.serial), request.into())];
        let warm = self.warm.take();
        if project.run != RunState::Running {
            effects.extend(self.submitted.take().map(|_| Effect::Stop(epoch)));
            return effects;
        }
        if let Some(entry) = newest
            && let Some(prepared) = &entry.prepared
            && update(&mut self.submitted, Some((epoch, entry.serial)))
        {
            tracing::debug!(?epoch, serial = entry.serial, "submit");
            let (plan, quiet) = (prepared.plan.clone().into(), entry.is_quiet);
            effects.push(Effect::Submit(
                epoch,
                Submission { serial: entry.serial, plan, show, queries: queries.into(), quiet },
            ));
            project.output.compiling_since.get_or_insert(now);
        }
        effects.extend(warm.map(|plan| Effect::Warm(epoch, plan.into())));
        effects
    }

    pub fn for_builder(
        &mut self,
        project: &Project,
        files: &FileStore,
        presentation: &Presentation,
        compile_on_save: bool,
        now: Instant,
    ) -> Option<Effect> {
        let mut task = None;
        for event in self.changes(project, files, presentation, compile_on_save) {
            task = task.or(self.scheduler.step(event, now));
        }
        let (task, source) = (task?, project.source(files.version()));
        tracing::debug!(?task, version = files.version(), "start");
        let job = Job {
            // Another project has been opened since the task was called for, and its folder has yet to be listed.
            task: if source.is_some() { task } else { Task::List },
            source: source.unwrap_or(Source { epoch: project.epoch, ..Source::default() }),
            folder: project.folder.as_ref().map(|folder| folder.path.clone()),
            files: files.overlay(),
            versions: files.versions(),
            probes: self.probes.clone(),
            likely: self.likely.clone(),
        };
        Some(Effect::Run(job.into()))
    }

    /// Urgent ones first, since the first may start a task. The builder is free only once all are known.
    fn changes(
        &mut self,
        project: &Project,
        files: &FileStore,
        presentation: &Presentation,
        compile_on_save: bool,
    ) -> Vec<scheduler::Event> {
        use scheduler::Event;
        let mut events = Vec::new();
        let version = if compile_on_save { files.checkpoint() } else { files.version() };
        if update(&mut self.source, project.source(version)) && self.source.is_some() {
            events.push(Event::SourceChanged);
        }

        let caret = &project.caret;
        let on_screen = if presentation.shows_code { caret.visible.as_ref() } else { None };
        let probes = project.plans.analysis().map(|it| project.probing.request(it, on_screen)).unwrap_or_default();
        let (cost, marks) = (project.viewpoint.cost, project.viewpoint.marks);
        let probes = ProbeRequest { trace: project.tracing.request(), cost, marks, ..probes };
        let scrolled = self.probes.lines.is_some() && self.probes.lines != probes.lines;
        if update(&mut self.probes, probes) {
            events.push(Event::ProbesChanged { scrolled });
        }
        let dragging = presentation.holds_slider || (presentation.shows_code && caret.is_dragging);
        let likely = LikelyNumbers { near: caret.numbers.clone(), sliders: presentation.shows_sliders, dragging };
        if update(&mut self.likely, likely) {
            events.push(Event::PointerMoved { dragging });
        }
        if update(&mut self.unrun, (version != files.version()).then(|| files.version())) && self.unrun.is_some() {
            events.push(Event::UnrunChanged);
        }
        let folder = project.folder.as_ref().map(|folder| (project.epoch, folder.version));
        if update(&mut self.folder, folder) && folder.is_some() {
            events.push(Event::FolderChanged);
        }
        events.push(self.finished.take().map_or(Event::Tick, Event::Finished));
        events
    }

    pub fn for_watcher(&mut self, project: &Project, files: &FileStore) -> Option<Effect> {
        let open = files.documents().map(|(_, document)| document.path());
        let own = open.chain(project.folder.iter().map(|folder| &*folder.path));
        let wanted = own.chain(self.dependencies.iter().map(PathBuf::as_path));
        if wanted.clone().map(|path| path.as_os_str()).eq(self.watched.iter().map(|path| path.as_os_str())) {
            return None;
        }
        self.watched = wanted.map(PathBuf::from).collect();
        Some(Effect::Watch(self.watched.clone()))
    }

    pub fn for_timer(&mut self, deadlines: impl IntoIterator<Item = Option<Instant>>) -> Option<Effect> {
        let next = deadlines.into_iter().chain([self.scheduler.deadline()]).flatten().min();
        update(&mut self.wake_at, next).then_some(Effect::WakeAt(next))
    }
}
