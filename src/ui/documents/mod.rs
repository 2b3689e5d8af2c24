//! The open documents on screen: their tabs, the banners above them, an editor for each, and the prompts that they raise.

mod banners;
mod file_list;
mod listing;
mod prompts;
mod tabs;

pub use banners::banners;
pub use file_list::FileDialog;

use super::editor::{Decorations, EditAction, Editor, Navigation, Report, Settings};
use crate::source::Place;
use crate::workspace::{Anchor, Caret, Command, Edited, TabId, TextCommand, Workspace};
use eframe::egui::{Align2, Context, Frame, Id, Modal, Ui, vec2};
use std::collections::HashMap;

/// Its methods add what the user asks for to `commands`.
#[derive(Default)]
pub struct CodePane {
    pub settings: Settings,
    pub files: Option<FileDialog>,
    pub listing: listing::Listing,
    editors: HashMap<TabId, Editor>,
    /// The tab that was last scrolled into view.
    scrolled_to: Option<TabId>,
    /// The workspace's counts, as they were last followed.
    focus_requests: u64,
    jumps: u64,
    wants_focus: bool,
    queued: Vec<EditAction>,
    prompts: prompts::Prompts,
}

impl CodePane {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    pub fn editor_of(&self, tab: TabId) -> Option<&Editor> {
        self.editors.get(&tab)
    }

    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    /// Done when the editor is next shown.
    pub fn run(&mut self, action: EditAction) {
        self.queued.push(action);
    }

    /// Asks for a path to open.
    pub fn ask_open(&mut self, workspace: &Workspace) {
        self.prompts.ask_open(workspace);
    }

    pub fn tabs(&mut self, ui: &mut Ui, workspace: &Workspace, commands: &mut Vec<Command>) {
        commands.extend(tabs::show(ui, workspace, &mut self.scrolled_to, &mut self.files));
    }

    /// Call it in every frame.
    pub fn prompts(&mut self, context: &Context, workspace: &Workspace, commands: &mut Vec<Command>) {
        if let Some(dialog) = &mut self.files {
            let (id, files) = (Id::unique("files"), self.listing.files(context, workspace));
            let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 48.0));
            let modal = Modal::new(id).area(area).frame(Frame::window(&context.global_style()));
            let shown = modal.show(context, |ui| dialog.show(ui, workspace, &files));
            if shown.should_close() || shown.inner.is_some() {
                self.files = None;
                self.wants_focus = true;
                self.listing.outdate();
                commands.extend(shown.inner);
                context.request_repaint();
            }
        }
        if let Some(command) = self.prompts.show(context, workspace) {
            commands.push(command);
            self.wants_focus = true;
        }
    }

    /// The editor works on a copy of the buffer, which goes back as a command.
    pub fn editor(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        decorations: &Decorations,
        commands: &mut Vec<Command>,
    ) -> Report {
        let documents = workspace.documents();
        self.editors.retain(|tab, _| workspace.files().document(tab.file).is_some());
        let Some(tab) = documents.active() else {
            ui.centered_and_justified(|ui| ui.weak("Open a shader to edit it here."));
            return Report::default();
        };
        let editor = self.editors.entry(tab.id).or_default();
        if std::mem::take(&mut self.wants_focus) || self.focus_requests != documents.focus_requests() {
            editor.focus();
        }
        if self.jumps != documents.jumps() {
            editor.scroll_to_caret();
        }
        self.focus_requests = documents.focus_requests();
        self.jumps = documents.jumps();
        self.queued.drain(..).for_each(|action| editor.run(action));

        let mut buffer = tab.buffer.clone();
        let report = editor.show(ui, &tab, &mut buffer, &mut self.settings, decorations);
        if buffer.revision() != tab.buffer.revision() || buffer.selections() != tab.buffer.selections() {
            // The other panels have yet to see the change.
            ui.ctx().request_repaint();
        }
        let anchor = |place: &Place| Anchor::new(decorations.build?, place.clone());
        let caret = Caret {
            selection: report.selection.as_ref().and_then(anchor),
            visible: report.visible.as_ref().and_then(anchor),
            numbers: report.numbers.iter().filter_map(anchor).collect(),
            is_dragging: report.dragging,
        };
        // First, so that the copy undoes nothing that another panel asks for in this frame.
        commands
            .insert(0, Command::Edit(Edited { tab: tab.id, base: tab.buffer.text().clone(), buffer, caret }.into()));
        if let Some((navigation, analysis)) = editor.navigation.take().zip(decorations.build) {
            commands.push(Command::Text(match navigation {
                Navigation::GoTo(place) => TextCommand::GoTo(analysis.clone(), place),
                Navigation::GoBack => TextCommand::GoBack,
                Navigation::Rename(places, name) => TextCommand::Rename(analysis.clone(), places, name),
            }));
        }
        report
    }
}
