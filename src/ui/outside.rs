//! What the window does for people who type elsewhere: it answers their editor, or prints problems to their terminal.

use super::UiState;
use super::layout::Mode;
use crate::lsp::link::Host;
use crate::workspace::{ProblemLog, Runtime};
use eframe::egui::Context;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub struct Outside {
    host: Option<Host>,
    log: Option<ProblemLog>,
}

impl Outside {
    pub fn new(
        runtime: &Arc<Runtime>,
        state_folder: &Path,
        prints_problems: bool,
        wake: impl Fn(Duration) + Send + Sync + 'static,
    ) -> Self {
        let host = Host::listen(runtime.clone(), state_folder, wake);
        let host = host.inspect_err(|error| tracing::warn!(%error, "no editor can join this window")).ok();
        Self { host, log: prints_problems.then(ProblemLog::default) }
    }

    /// Call it after each frame, and not while the workspace is lent.
    pub fn follow(&mut self, runtime: &Runtime, state: &mut UiState, context: &Context) {
        let is_linked = self.host.as_ref().is_some_and(Host::is_linked);
        if is_linked != state.is_linked {
            state.is_linked = is_linked;
            state.drawer.is_open |= is_linked;
            context.request_repaint();
        }
        if let Some(wait) = self.host.as_ref().and_then(Host::report) {
            context.request_repaint_after(wait);
        }
        if let Some(log) = self.log.as_mut().filter(|_| state.mode == Mode::Picture && !is_linked)
            && runtime.with(|workspace| log.follow(workspace))
        {
            log.print();
        }
    }
}
