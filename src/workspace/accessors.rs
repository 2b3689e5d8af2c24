//! What the window and the language server may read of a workspace.

use super::{
    Analysis, Caret, Clock, Documents, Epoch, ExportSource, Exporter, FileStore, Inputs, Notice, Offer, Output,
    PageState, Paste, PlanEntry, Probing, Prompt, RunState, Show, StateFolder, Tracing, Tuning, Viewpoint, Workspace,
    starters,
};
use crate::dialect::Runnable;
use crate::export::Shown;
use std::path::Path;
use std::sync::Arc;

impl Workspace {
    /// Rises with each project that is opened.
    pub fn epoch(&self) -> Epoch {
        self.project.epoch
    }

    pub fn state_folder(&self) -> &StateFolder {
        &self.state_folder
    }

    pub fn documents(&self) -> &Documents {
        &self.documents
    }

    pub fn files(&self) -> &FileStore {
        &self.documents.files
    }

    pub fn prompt(&self) -> Option<&Prompt> {
        self.saves.prompt()
    }

    /// What is open, and all that the user has set for it outside its text.
    pub fn tuning(&self) -> &Tuning {
        &self.project.tuning
    }

    /// The things that can be run in the open folder.
    pub fn runnables(&self) -> &[Runnable] {
        self.project.folder.as_ref().and_then(|folder| folder.runnables.as_deref()).unwrap_or_default()
    }

    /// The folder that was opened, if it has nothing to run.
    pub fn empty_folder(&self) -> Option<&Path> {
        self.project.empty_folder()
    }

    /// Of the newest text that was to be run.
    pub fn analysis(&self) -> Option<&Arc<Analysis>> {
        self.project.plans.analysis()
    }

    /// Of newer text still, while that is compiled only on save.
    pub fn unrun(&self) -> Option<&Arc<Analysis>> {
        self.project.unrun.as_ref()
    }

    pub fn newest_plan(&self) -> Option<&Arc<PlanEntry>> {
        self.project.plans.newest()
    }

    /// The plan that drew the picture, which may be older than the text.
    pub fn running_plan(&self) -> Option<&Arc<PlanEntry>> {
        self.project.plans.get(self.project.output.frame.as_ref()?.of.serial)
    }

    pub fn run_state(&self) -> &RunState {
        &self.project.run
    }

    pub fn compiles_on_save(&self) -> bool {
        self.compile_on_save
    }

    pub fn output(&self) -> &Output {
        &self.project.output
    }

    pub fn clock(&self) -> &Clock {
        &self.project.clock
    }

    pub fn is_moving(&self) -> bool {
        self.project.is_moving(&self.presentation)
    }

    pub fn probing(&self) -> &Probing {
        &self.project.probing
    }

    pub fn tracing(&self) -> &Tracing {
        &self.project.tracing
    }

    pub fn caret(&self) -> &Caret {
        &self.project.caret
    }

    pub fn viewpoint(&self) -> &Viewpoint {
        &self.project.viewpoint
    }

    pub fn exporter(&self) -> &Exporter {
        &self.exporter
    }

    pub fn page(&self) -> &PageState {
        &self.page
    }

    /// The page that the project belongs to.
    pub fn offer(&self) -> Option<&Offer> {
        self.analysis()?.offer.as_ref()
    }

    /// The picture's size in pixels, where the scene sets it.
    pub fn fixed_size(&self) -> Option<[u32; 2]> {
        self.project.fixed_size()
    }

    pub fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    /// Whether the last [`Quit`](super::ProjectCommand::Quit) has gone through: all is saved or given up.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Where a whole shader should go that is pasted now. `None` leaves it to be pasted at the caret.
    pub fn place_for_paste(&self, text: &str) -> Option<Paste> {
        starters::place(text, &self.project.tuning.paths, &self.documents)
    }

    /// The project as the user sees it just now.
    pub fn export_source(&self) -> Option<ExportSource> {
        let (analysis, probing) = (self.analysis()?, self.probing());
        let probe = probing.focus().and_then(|focus| focus.in_build(analysis).ok());
        let shown = match (probe, self.output().frame.as_ref().map(|frame| frame.show)) {
            (Some(probe), _) => Shown::Probe(probe),
            (None, Some(Show::Buffer(index))) => Shown::Buffer(index),
            _ => Shown::Colour,
        };
        Some(ExportSource {
            build: analysis.build.clone(),
            paths: self.project.tuning.paths.clone(),
            options: analysis.source.options.clone(),
            inputs: Inputs { frame: self.clock().ticks, ..self.project.inputs(&self.presentation) },
            shown,
            look: probing.look,
            muted: probing.muted.iter().filter_map(|muted| analysis.statement(&muted.in_build(analysis)?)).collect(),
        })
    }
}
