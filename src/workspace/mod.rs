//! The one owner of what is open: files and their versions, the run state, values, probes and the clock.
//!
//! [`Workspace::apply`] takes what the user asks for, and [`Workspace::handle`] what happens meanwhile. State goes out
//! through read-only accessors, and work through [`Workspace::take_effects`]. A workspace knows no window, and waits
//! for no build and no engine: a [`Runtime`] gives it those, and a test can stand in for them.

mod accessors;
mod additions;
mod analysis;
mod anchor;
mod assets;
mod audio;
mod borrowing;
mod builder;
mod camera;
mod check_target;
mod checker;
mod clock;
mod command;
mod comparison;
mod controllers;
mod cost;
mod documents;
mod export;
mod files;
mod importing;
mod keys;
mod link;
mod motion;
mod moving;
mod nan_search;
mod opening;
mod outbox;
mod output;
mod page;
mod picking;
mod plans;
mod playback;
mod pointing;
mod presets;
mod previews;
mod probe_set;
mod probing;
mod problem_log;
mod project;
pub mod readout;
mod references;
mod renaming;
mod run;
mod runtime;
mod saving;
mod scenes;
mod scheduler;
mod screen;
mod speed;
mod starters;
mod state_folder;
mod synth;
mod trace;
mod tuning;
mod tuning_upgrade;
mod undo;
mod values;
mod viewing;

pub use crate::source::file_name;
pub use additions::Addition;
pub use analysis::{Analysis, Source};
pub use anchor::{Anchor, ProbeError, TrackedProbe, carry_diagnostic};
pub use assets::scene_text;
pub use audio::{Audio, AudioCommand};
pub use borrowing::EditorCommand;
pub use builder::{Builder, Emission, Finished, Job};
pub use check_target::{CheckTarget, Wrapper, includers, is_cg_include, is_script, may_hold_shaders};
pub use checker::Checker;
pub use clock::{Clock, Tempo};
pub use command::*;
pub use comparison::{AMPLIFICATION, Arrangement, CompareCommand, Comparison, Difference, HeldOrder};
pub use controllers::{ControllerCommand, Controllers, Learning, Ports};
pub use cost::{Cost, CostError};
pub use documents::{Documents, Tab, TabId};
pub use export::{Destination, Ending, ExportCommand, ExportSource, Exporter};
pub use files::{FileId, FileStore};
pub use keys::Keyed;
pub use link::Link;
pub use motion::{KeyChange, Keyable, MotionCommand, PresetCommand};
pub use output::{Miniature, Output};
pub use page::{
    Activity, BrowserId, CaptureRequest, Connection, Offer, OfferKind, PageCommand, PageOrder, PageReport, PageState,
};
pub use plans::PlanEntry;
pub use playback::{Playback, PlaybackCommand};
pub use probe_set::{ProbedLine, ResolvedProbe, ResolvedProbes};
pub use probing::{Caret, MOST_PINS, Probing};
pub use problem_log::{ProblemLog, Row, Rows};
pub use renaming::FileCommand;
pub use run::{PauseReason, RunState};
pub use runtime::Runtime;
pub(crate) use runtime::spawn;
pub use saving::{Answer, Prompt, Save, SaveAsError};
pub use scenes::{SceneCommand, SceneError};
pub use screen::{ScreenCommand, ScreenOrder, SecondScreen};
pub use speed::{FrameTime, Speed, SpeedChange, Trend};
pub use starters::{BLANK, PAIR, Paste};
pub use state_folder::{StateError, StateFolder};
pub use trace::{Course, Stop, TraceCommand, TraceView, Tracing};
pub use tuning::{Tie, Tuned, Tuning};
pub use values::Notation;
pub use viewing::{Presentation, TABLE_ROWS, Viewpoint};

/// The plain values in which the state is told.
pub use crate::engine::trace::{Invocation, TracePoint};
pub use crate::engine::{
    Channel, EmptyReason, Epoch, Histogram, Inputs, Look, Mapping, Mark, Picture, Point, Sample, Serial, Show,
    Statistics, Uses, Value,
};

use crate::project::absolute;
use crate::source::Diagnostic;
use builder::Product;
use outbox::Outbox;
use project::Project;
use saving::SaveQueue;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The tuning is written this long after it changes: soon enough to outlast a crash.
const KEEP_DELAY: Duration = Duration::from_millis(800);

/// A line for the status bar.
pub struct Notice {
    pub text: String,
    pub since: Instant,
}

pub struct Workspace {
    state_folder: StateFolder,
    documents: Documents,
    saves: SaveQueue,
    project: Project,
    presentation: Presentation,
    compile_on_save: bool,
    comparison: Comparison,
    controllers: Controllers,
    screen: SecondScreen,
    motion: motion::Motion,
    /// It runs engines.
    binary: PathBuf,
    exporter: Exporter,
    page: PageState,
    outbox: Outbox,
    /// As in the state folder, and when to write it if it differs.
    kept_tuning: Tuning,
    keep_at: Option<Instant>,
    notice: Option<Notice>,
    has_quit: bool,
    /// The shader that a checker has made up round an include.
    wrapper: Option<Wrapper>,
}

impl Workspace {
    /// With nothing open. Tunings and unsaved text are kept in `state_folder`, and `binary` runs exports.
    pub fn new(state_folder: &Path, binary: PathBuf) -> Self {
        Self {
            state_folder: StateFolder(state_folder.to_owned()),
            documents: Documents::new(state_folder),
            saves: SaveQueue::default(),
            project: Project::default(),
            presentation: Presentation::default(),
            compile_on_save: false,
            comparison: Comparison::default(),
            controllers: Controllers::default(),
            screen: SecondScreen::default(),
            motion: motion::Motion::new(binary.clone()),
            exporter: Exporter::new(binary.clone()),
            binary,
            page: PageState::default(),
            outbox: Outbox::default(),
            kept_tuning: Tuning::default(),
            keep_at: None,
            notice: None,
            has_quit: false,
            wrapper: None,
        }
    }

    pub fn apply(&mut self, command: impl Into<Command>) {
        let command = command.into();
        let cause = undo::Cause::of(&command);
        self.keep_time();
        self.prepare_values(&command);
        if matches!(command, Command::Run(RunCommand::Compile)) {
            self.go_live();
        }
        let (project, documents) = (&mut self.project, &mut self.documents);
        let mut message = None;
        match command {
            Command::Undo => message = self.undo(false),
            Command::Redo => message = self.undo(true),
            Command::Project(command) => message = self.apply_to_project(command),
            Command::Save(command) => self.saves.apply(command, documents),
            Command::Text(command) => {
                if let TextCommand::SetNumbers { analysis, numbers, .. } = &command {
                    let sets_pace = || numbers.iter().any(|number| analysis.number_sets_pace(&number.place));
                    project.clock.stay_near_zero(project.tuning.tempo, sets_pace);
                }
                documents.apply(command);
            }
            Command::Edit(edited) => pointing::take_edit(*edited, project, documents),
            Command::Editor(command) => message = borrowing::apply(command, project, documents),
            Command::Run(RunCommand::Compile) => {
                documents.files.read_again();
                project.folder.iter_mut().for_each(|folder| folder.version += 1);
                // While paused, the engine would first be given the plan from before these files were read.
                project.resumes_at = Some(documents.files.version());
            }
            Command::Run(RunCommand::CompileOnSave(on)) => {
                documents.files.set_checkpoint();
                self.compile_on_save = on;
            }
            Command::Run(RunCommand::Stop) if project.run == RunState::Running => project.pause(PauseReason::Stopped),
            Command::Run(RunCommand::Stop) => {}
            Command::Run(RunCommand::Resume) => project.run = RunState::Running,
            Command::Value(command) => message = project.set_value(command, documents),
            Command::Clock(command) => project.apply_to_clock(command),
            Command::Playback(command) => project.apply_playback(command),
            Command::Picture(PictureCommand::Pick(_)) if !picking::has_objects(&project.plans) => {}
            Command::Picture(command) => project.viewpoint.apply(command, project.clock.time),
            Command::Probe(command) => {
                message = pointing::apply(command, project, documents).err().map(|it| it.to_string())
            }
            Command::File(command) => message = Some(renaming::apply(command, project, documents)),
            Command::Scene(command) => message = scenes::apply(command, project, documents),
            Command::Compare(command) => message = self.compare(command),
            Command::Trace(command) => {
                message = trace::apply(command, project, documents).err().map(|it| it.to_string())
            }
            Command::Motion(command) => message = self.apply_motion(command),
            Command::Audio(command) => message = self.apply_audio(command),
            Command::Controller(command) => message = self.apply_to_controllers(command),
            Command::Screen(command) => self.screen.apply(command),
            Command::Export(command) => self.exporter.apply(command),
            Command::Page(command) => self.page.apply(command, &self.state_folder.0),
            Command::Present(presentation) => {
                self.presentation = presentation;
                if project.is_moving(&presentation) {
                    project.clock.tick(Instant::now(), project.tuning.tempo);
                } else {
                    project.clock.rest();
                    project.output.rest();
                }
            }
            Command::Notify(text) => {
                self.notice = None;
                message = text;
            }
        }
        self.notify(message);
        self.follow_saves();
        self.documents.follow_steps(cause, None);
    }

    pub fn handle(&mut self, event: Event) {
        let message = match event {
            Event::FilesChanged(mut changes) => {
                if let Some(folder) = &mut self.project.folder {
                    folder.version += changes.extract_if(.., |change| change.path == folder.path).count() as u64;
                }
                changes.iter().for_each(|change| tracing::debug!(?change, "a file changed"));
                self.documents.files.follow_disk(&changes);
                None
            }
            Event::Finished(finished) => {
                self.outbox.finished = Some(finished.difference);
                if finished.epoch == self.project.epoch { self.take_product(finished.product) } else { None }
            }
            Event::Engine(epoch, event) if epoch == self.project.epoch => self.take_engine_event(event),
            Event::Engine(..) => None,
            Event::Controllers(reports) => self.take_reports(reports),
            Event::Screen(event) => self.screen.take_event(event),
            Event::Held(epoch, event) => self.take_held_event(epoch, event),
            Event::Page(browser, report) => self.page.take_report(browser, report).map(|it| self.open_capture(&it)),
        };
        self.notify(message);
        self.documents.follow_steps(undo::Cause::Outside, None);
    }

    /// Call it after any number of commands and events, and when an [`Effect::WakeAt`] is due.
    pub fn take_effects(&mut self, now: Instant) -> Vec<Effect> {
        self.saves.tick(&mut self.documents, now);
        self.follow_saves();
        self.follow_audio();
        self.follow_values();
        self.follow_motion();
        self.keep_time();
        let listen = self.follow_controllers();
        self.project.follow_playback(&self.presentation, &self.binary, now);
        self.keep_tuning_later(now);
        let (outbox, files) = (&mut self.outbox, &self.documents.files);
        let mut effects = outbox.for_engine(&mut self.project, &self.presentation, now);
        effects.extend(outbox.for_watcher(&self.project, files));
        effects.extend(outbox.for_builder(&self.project, files, &self.presentation, self.compile_on_save, now));
        let safe = self.project.safe_for_page(&self.presentation, &self.page);
        let orders = self.page.take_orders(safe, &self.project.tuning);
        effects.extend(orders.into_iter().map(Effect::Page));
        effects.extend(outbox.for_timer([self.keep_at, self.saves.deadline(), self.project.playback.deadline(now)]));
        self.follow_comparison(&mut effects);
        effects.extend(listen.into_iter().chain(self.follow_screen()));
        effects
    }

    /// The pixels of the newest frame. They are given out once, so that they need no copy.
    pub fn take_picture(&mut self) -> Option<Picture> {
        self.project.output.picture.take()
    }

    /// Gives a line for the user, if there is one.
    fn take_product(&mut self, product: Product) -> Option<String> {
        let (project, documents) = (&mut self.project, &mut self.documents);
        let before = project.plans.analysis().cloned();
        let mut message = None;
        match product {
            Product::Nothing => return None,
            Product::Warm(plan) => {
                self.outbox.warm = Some(*plan);
                return None;
            }
            Product::List(runnables) => {
                project.take_list(runnables);
                return None;
            }
            Product::Plan(mut emission) => {
                // A quiet plan gets no draft, which would hide the errors of unused code from a checker.
                emission.is_quiet |= documents.files.is_read_only;
                let is_same_build = before.is_some_and(|before| Arc::ptr_eq(&before, &emission.analysis));
                message = project.take_plan(*emission, documents, self.page.is_renewing());
                if let Some(entry) = project.plans.newest() {
                    self.page.follow_plan(entry);
                }
                if is_same_build {
                    return message;
                }
            }
            Product::Unrun(analysis) => project.unrun = Some(analysis),
            Product::Panic(panic) => {
                project.output.fail(Diagnostic::error(panic.to_string()), &project.plans);
                // With no build to list them, the files must still be there to mend.
                project.tuning.main_paths().iter().for_each(|path| drop(documents.files.open(path)));
            }
        }
        let missed = project.plans.analysis().into_iter().flat_map(|analysis| &analysis.dependencies);
        self.outbox.dependencies = missed.map(|path| absolute(path)).chain(documents.files.sweep()).collect();
        message
    }

    fn notify(&mut self, message: Option<String>) {
        if let Some(text) = message {
            self.notice = Some(Notice { text, since: Instant::now() });
        }
    }

    fn keep_tuning_later(&mut self, now: Instant) {
        // The disk must not stall a drag.
        if self.project.tuning == self.kept_tuning || self.presentation.holds_slider {
            self.keep_at = None;
        } else if *self.keep_at.get_or_insert(now + KEEP_DELAY) <= now {
            self.keep_tuning();
        }
    }

    fn keep_tuning(&mut self) {
        self.keep_at = None;
        if self.project.tuning != self.kept_tuning {
            self.kept_tuning = self.project.tuning.clone();
            if self.files().is_read_only {
                return;
            }
            let failure = self.state_folder.keep_tuning(&self.kept_tuning).err();
            self.notify(failure.map(|error| error.to_string()));
        }
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.keep_tuning();
    }
}
