//! All that lasts for one epoch: from opening a project to leaving it. Nothing of one is carried into the next.

use super::builder::Emission;
use super::clock::FRAME_TIME;
use super::nan_search::SearchResult;
use super::plans::{PlanEntry, PlanRegistry};
use super::starters::Texts;
use super::viewing::Viewing;
use super::{
    Analysis, Caret, Clock, ClockCommand, Documents, Epoch, Output, PauseReason, Presentation, Probing, RunState,
    Source, Tie, Tuning, ValueCommand, Viewpoint, assets, pointing, run,
};
use crate::build::Options;
use crate::dialect::Runnable;
use crate::engine::client::Event;
use crate::engine::{Inputs, Request};
use crate::project::absolute;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A project that is to be opened.
#[derive(Default)]
pub(super) struct NextProject {
    pub paths: Vec<PathBuf>,
    /// From the command line.
    pub options: Options,
    /// To put in its files.
    pub texts: Texts,
}

/// A folder is a list of things to run. [`Tuning::entry`] is the one that was chosen.
pub(super) struct Folder {
    pub path: PathBuf,
    /// Rises whenever something comes into it or leaves it.
    pub version: u64,
    pub runnables: Option<Vec<Runnable>>,
}

#[derive(Default)]
pub(super) struct Project {
    pub epoch: Epoch,
    /// From the command line.
    pub options: Options,
    pub tuning: Tuning,
    pub values: super::values::Values,
    pub controlled: super::controllers::Controlled,
    pub folder: Option<Folder>,
    pub new_scene: Option<super::scenes::NewScene>,
    pub added: super::additions::Added,
    pub run: RunState,
    /// The version of the files from which the user has asked for the text to be run, though it is paused.
    pub resumes_at: Option<u64>,
    pub plans: PlanRegistry,
    /// While text is compiled only on save: an analysis of it as it stands, for the editor's help.
    pub unrun: Option<Arc<Analysis>>,
    pub output: Output,
    pub clock: Clock,
    pub audio: super::Audio,
    pub playback: super::Playback,
    pub probing: Probing,
    pub tracing: super::Tracing,
    pub viewpoint: Viewpoint,
    pub caret: Caret,
    /// Its code has asked which extensions there are, so its builds are given the driver's.
    pub tests_extensions: bool,
    /// The tab in front stays there, if it is one of the project's files: text was pasted into it, or its page captured.
    pub keeps_tab: bool,
}

impl Project {
    pub fn new(epoch: Epoch, mut tuning: Tuning, options: Options) -> Self {
        let mut folder = None;
        if let [path] = &tuning.paths[..]
            && path.is_dir()
        {
            // With a scene, the first build need not wait for the list.
            let known = [tuning.entry.take(), Some(vec![path.join("scene.ron")])];
            tuning.entry = known.into_iter().flatten().find(|entry| entry.iter().all(|file| file.is_file()));
            folder = Some(Folder { path: path.clone(), version: 0, runnables: None });
        } else {
            tuning.entry = None;
        }
        let run = if tuning.crashed { RunState::Paused(PauseReason::CrashedEarlier) } else { RunState::Running };
        Self { epoch, options, tuning, folder, run, ..Self::default() }
    }

    /// `None` until it is known what to build.
    pub fn source(&self, version: u64) -> Option<Source> {
        let awaits_list = self.tuning.entry.is_none() && self.folder.as_ref().is_some_and(|it| it.runnables.is_none());
        if awaits_list || self.tuning.paths.is_empty() {
            return None;
        }
        let (paths, mut options) = (self.tuning.main_paths().clone(), self.tuning.options(&self.options));
        options.records = self.audio.recorder().is_some();
        self.controlled.add_to(&mut options);
        if let (Some(driver), true) = (&self.output.driver, self.tests_extensions) {
            options.extensions = driver.extensions.clone();
        }
        Some(Source { epoch: self.epoch, paths, options, version })
    }

    /// What was chosen stays, whatever else comes or goes.
    pub fn take_list(&mut self, runnables: Vec<Runnable>) {
        let Some(folder) = &mut self.folder else { return };
        if self.tuning.entry.is_none() {
            self.tuning.entry = runnables.first().map(|first| first.paths.clone());
        }
        folder.runnables = Some(runnables);
    }

    /// The folder that was opened, if it has nothing to run.
    pub fn empty_folder(&self) -> Option<&Path> {
        let folder = self.folder.as_ref()?;
        (self.tuning.entry.is_none() && folder.runnables.is_some()).then_some(&folder.path)
    }

    /// With `keeps_values`, a default that has changed is no edit of the user's. Gives a line for them, if there is one.
    pub fn take_plan(
        &mut self,
        mut emission: Emission,
        documents: &mut Documents,
        keeps_values: bool,
    ) -> Option<String> {
        let analysis = emission.analysis.clone();
        emission.is_quiet |= self.tuning.is_shown_ahead(analysis.source.version);
        // Its files have been saved elsewhere since, and a build of those is on its way.
        if analysis.source.paths != *self.tuning.main_paths() {
            return None;
        }
        // It is built again for the driver. With none known yet it is run meanwhile, since there may never be one.
        if !self.tests_extensions && analysis.tests_extensions() {
            self.tests_extensions = true;
            if self.output.driver.as_ref().is_some_and(|driver| !driver.extensions.is_empty()) {
                return None;
            }
        }
        let is_first = self.plans.newest().is_none();
        if !self.plans.analysis().is_some_and(|last| Arc::ptr_eq(last, &analysis)) {
            let version = documents.files.version();
            let front = documents.active().map(|tab| tab.document.path());
            let is_own = |front: &Path| analysis.documents.iter().any(|path| absolute(path) == front);
            let keeps_tab = self.keeps_tab && front.is_some_and(is_own);
            // Before any text is recovered, it tells what the saved files say.
            self.values.saved.follow(&analysis.build, &documents.files);
            documents.open_files_of(&analysis);
            // Text was recovered. That is the project as the user left it, and the one that a pause is about.
            if is_first && documents.files.version() != version {
                return None;
            }
            if is_first && !keeps_tab {
                documents.show_main_file(&analysis);
            }
        }
        let is_asked_for = self.resumes_at.take_if(|version| *version <= analysis.source.version).is_some();
        if self.run != RunState::Running && (is_asked_for || run::ends_pause(&self.plans, &emission)) {
            self.run = RunState::Running;
        }
        let entry = self.plans.add(emission);
        tracing::debug!(serial = entry.serial, runs = entry.prepared.is_some(), "new plan");
        self.unrun.take_if(|unrun| unrun.source.version <= analysis.source.version);
        self.output.adopt(&entry);
        if self.empty_folder().is_some() {
            self.output.problems.clear();
        }
        self.probing.adopt(&entry);
        if entry.is_sound() && keeps_values {
            self.tuning.adopt_defaults(&analysis);
        } else if entry.is_sound() {
            self.tuning.follow_defaults(&analysis);
        }
        let result = self.probing.nan_search.as_ref().and_then(|search| search.follow_plan(&entry));
        self.follow_search(result, documents)
    }

    /// Gives a line for the user, if there is one.
    pub fn take_event(
        &mut self,
        event: Event,
        presentation: &Presentation,
        documents: &mut Documents,
    ) -> Option<String> {
        let (mut message, mut result) = (None, None);
        match &event {
            Event::Frame(frame) => {
                tracing::trace!(serial = frame.of.serial, scale = frame.scale, "frame");
                self.clock.frame_came();
                self.plans.forget_before(frame.of.serial);
                self.tuning.crashed &= self.run != RunState::Running;
                if let Some(prepared) = self.plans.get(frame.of.serial).and_then(|entry| entry.prepared.as_ref()) {
                    self.viewpoint.buffer.take_if(|name| prepared.plan.buffers.iter().all(|it| it.name != *name));
                }
            }
            Event::Restarted(failure) => message = Some(failure.restart_notice()),
            Event::Halted(failure) => {
                self.pause(PauseReason::Crashed(failure.halt_notice()));
                self.tuning.crashed = true;
            }
            Event::Statistics { of, statistics, .. } => {
                let (search, frame) = (self.probing.nan_search.as_ref(), self.output.frame.as_ref());
                result = search.and_then(|search| search.follow_statistics(&self.plans, frame, of.serial, statistics));
            }
            Event::Picked { of, pixel, draws } if self.viewpoint.pick == Some(*pixel) => {
                self.viewpoint.pick = None;
                message = self.plans.get(of.serial).and_then(|entry| super::picking::open(entry, draws, documents));
            }
            Event::Traced { of, answers } => {
                if let Some(entry) = self.plans.get(of.serial) {
                    self.tracing.take(entry, answers, documents);
                }
            }
            Event::Hover { pixel, vertex, .. } => self.probing.follow_hover(*pixel, vertex.map(|it| it.0)),
            _ => {}
        }
        let viewing = Viewing { presentation, viewpoint: &self.viewpoint, probing: &self.probing };
        self.output.take(event, &self.plans, &viewing);
        self.follow_search(result, documents).or(message)
    }

    fn follow_search(&mut self, result: Option<SearchResult>, documents: &mut Documents) -> Option<String> {
        if self.output.has_errors() {
            self.probing.nan_search = None;
            return None;
        }
        let message = match result? {
            SearchResult::Next(search) => {
                self.probing.nan_search = Some(search);
                return None;
            }
            SearchResult::Found(found, message) => {
                self.clock.paused |= self.uses_clock();
                pointing::show_nan(self, documents, found);
                message
            }
            SearchResult::NotFound(message) => message,
        };
        self.probing.nan_search = None;
        Some(message)
    }

    /// For a new capture in place of the scene, which the files hold from this version on.
    pub fn start_over(&mut self, version: u64) {
        self.clock.apply(ClockCommand::Reset, &mut self.tuning.tempo);
        self.viewpoint.orbit = Default::default();
        self.resumes_at = Some(version);
    }

    /// The newest plan whose code cannot hang a page. A page has no loop guard, so code that needs one must have drawn a
    /// frame here. A hidden window draws none, and then gets its text from another editor, saved and not half typed.
    pub fn safe_for_page(&self, presentation: &Presentation, page: &super::PageState) -> Option<&Arc<PlanEntry>> {
        let newest = self.plans.newest_runnable()?;
        let has_new_guards = page.lacks_guarded_draw_of(&newest.prepared.as_ref()?.plan);
        let has_drawn = self.output.frame.as_ref().is_some_and(|frame| frame.of.serial == newest.serial);
        let is_safe = !has_new_guards || (!self.output.has_errors() && (has_drawn || presentation.is_hidden));
        is_safe.then_some(newest)
    }

    /// Through an error, it stays that of the picture that is still shown.
    pub fn fixed_size(&self) -> Option<[u32; 2]> {
        self.plans.newest_runnable()?.analysis.size()
    }

    pub fn pause(&mut self, reason: PauseReason) {
        tracing::info!(%reason, "paused");
        self.run = RunState::Paused(reason);
        self.resumes_at = None;
        self.output.compiling_since = None;
        self.probing.nan_search = None;
    }

    /// Gives a line for the user, if there is one.
    pub fn set_value(&mut self, command: ValueCommand, documents: &mut Documents) -> Option<String> {
        let (tuning, analysis) = (&mut self.tuning, self.plans.analysis().cloned());
        match command {
            ValueCommand::Set(name, tuned) => {
                self.clock.stay_near_zero(tuning.tempo, || match &tuned.tie {
                    Some(tie) => matches!(tie, Tie::Clock { .. }),
                    None => analysis.is_some_and(|analysis| analysis.name_sets_pace(&name)),
                });
                tuning.values.insert(name, tuned);
            }
            ValueCommand::Reset(name) => self.reset_value(&name),
            ValueCommand::Texture { sampler, file } => {
                let analysis = analysis?;
                let sampler = analysis.control(&sampler)?;
                return Some(assets::set_texture(&analysis, sampler, &file, self, documents));
            }
            ValueCommand::Mesh(mesh) => tuning.mesh = mesh,
            ValueCommand::Dialect(dialect) => tuning.dialect = dialect,
            ValueCommand::Choice(choice) => {
                tuning.choice = choice;
                documents.files.show_shader(choice);
            }
            ValueCommand::ToggleGrass if tuning.on_grass || analysis.is_some_and(|analysis| analysis.fits_grass) => {
                tuning.on_grass = !tuning.on_grass;
                self.viewpoint.orbit = Default::default();
            }
            ValueCommand::ToggleGrass => {
                return Some(
                    "The grass field is for a pair with no scene that bends a tuft, or speaks of grass.".into(),
                );
            }
        }
        None
    }

    /// For a value that has been written into a file, which the command line's `--set` would hide.
    pub fn drop_set_option(&mut self, variable: &str) {
        self.options.set.retain(|(name, _)| name != variable);
    }

    fn uses_clock(&self) -> bool {
        self.output.frame.as_ref().is_some_and(|frame| frame.uses.clock)
    }

    pub fn is_moving(&self, presentation: &Presentation) -> bool {
        let waits = self.probing.is_searching() || presentation.holds_clock || presentation.is_hidden;
        self.uses_clock() && !self.clock.paused && !waits && self.run == RunState::Running
    }

    pub fn inputs(&self, presentation: &Presentation) -> Inputs {
        let view = &self.viewpoint;
        let controlled = self.running_build().into_iter().flat_map(|build| self.controlled.for_engine(build));
        Inputs {
            size: self.fixed_size().unwrap_or(presentation.size.map(|side| side.max(1))),
            time: self.clock.time,
            delta: FRAME_TIME,
            frame: 0,
            date: self.clock.date(),
            mouse: view.mouse,
            keys: view.keys.clone(),
            orbit: view.orbit,
            values: self.tuning.untied().chain(controlled).chain(self.playback.stride_value()).collect(),
            wireframe: view.wireframe,
            grid: view.grid,
            live: self.audio.live(self.clock.time),
            camera: self.playback.camera().and_then(|camera| camera.frame()),
        }
    }

    /// Its readings are those of the newest plan that can run.
    pub fn request(&self, presentation: &Presentation) -> Request {
        let viewing = Viewing { presentation, viewpoint: &self.viewpoint, probing: &self.probing };
        let (view, mut queries) = self.plans.newest_runnable().map(|entry| viewing.of(entry)).unwrap_or_default();
        queries.traces = self.plans.newest_runnable().map(|entry| self.tracing.queries(entry)).unwrap_or_default();
        Request {
            view,
            queries,
            scale: if self.probing.is_searching() { Some(1.0) } else { self.viewpoint.scale },
            hidden: presentation.is_hidden,
            ticks: self.clock.ticks,
            resets: self.clock.resets,
            ..Request::new(self.inputs(presentation))
        }
    }
}
