//! A workspace that only finds problems. It draws nothing, opens no tab, and neither reads nor keeps any state.

use super::{Builder, CheckTarget, Command, EditorCommand, PauseReason, ProjectCommand, RunState, Runtime, Workspace};
use crate::build::Options;
use crate::project::state_folder;
use crate::source::Diagnostic;
use std::io;

pub struct Checker {
    runtime: Runtime,
    options: Options,
}

impl Checker {
    /// `wake` is called, on other threads, whenever there may be news.
    pub fn start(options: Options, wake: impl Fn() + Clone + Send + Sync + 'static) -> io::Result<Self> {
        let binary = std::env::current_exe()?;
        let mut workspace = Workspace::new(&state_folder(), binary.clone());
        workspace.documents.files.is_read_only = true;
        workspace.presentation.is_hidden = true;
        Ok(Self { runtime: Runtime::start(workspace, Builder::default(), binary, move |_| wake()), options })
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn with<R>(&self, work: impl FnOnce(&mut Workspace) -> R) -> R {
        self.runtime.with(work)
    }

    /// Leaves the last target for this one.
    pub fn run(&self, target: &CheckTarget) {
        self.with(|workspace| {
            if let Some(old) = workspace.wrapper.take() {
                workspace.apply(Command::Editor(EditorCommand::GiveBack(old.path)));
            }
            if let Some(new) = &target.wrapper {
                workspace.apply(Command::Editor(EditorCommand::Borrow(new.path.clone(), new.text.clone())));
            }
            workspace.wrapper = target.wrapper.clone();
            workspace.apply(ProjectCommand::Launch(target.paths.clone(), target.options(&self.options).into()));
        });
    }
}

impl Workspace {
    /// Whether the builder is done with the text as it is now.
    pub fn is_built(&self) -> bool {
        let source = self.project.source(self.files().version());
        self.analysis().is_some_and(|analysis| Some(&analysis.source) == source.as_ref())
            || self.output().build_failure.is_some()
    }

    /// The problems of the text as it is now, once the driver has had its say.
    pub fn verdict(&self) -> Option<Vec<Diagnostic>> {
        if !self.is_built() || self.output().compiling_since.is_some() {
            return None;
        }
        let mut problems = self.output().problems.clone();
        if let RunState::Paused(reason @ (PauseReason::Crashed(_) | PauseReason::CrashedEarlier)) = self.run_state() {
            problems.insert(0, Diagnostic::error(reason.to_string()));
        }
        self.wrapper.iter().for_each(|wrapper| wrapper.hide(&mut problems));
        Some(problems)
    }
}
