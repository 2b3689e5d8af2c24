//! Another editor's text and caret, in the place of the code pane's.

use super::project::Project;
use super::{Anchor, Documents, ProbeCommand, TabId, Workspace, file_name, pointing};
use crate::project::Document;
use crate::source::Place;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Ranges are bytes of the text that was last borrowed.
#[derive(Debug, Serialize, Deserialize)]
pub enum EditorCommand {
    /// A file's text as the editor holds it now.
    Borrow(PathBuf, Arc<str>),
    /// The editor has closed it.
    GiveBack(PathBuf),
    /// The editor did not take what was [offered](Workspace::take_offers).
    Refuse(PathBuf),
    Select(PathBuf, Range<usize>),
    /// What the editor has on screen.
    View(PathBuf, Range<usize>),
    /// Turns Grayscale on at the selection, or off. `None` toggles it.
    Probe(Option<bool>),
}

/// Gives a line for the user, if there is one.
pub(super) fn apply(command: EditorCommand, project: &mut Project, documents: &mut Documents) -> Option<String> {
    match command {
        EditorCommand::Borrow(path, text) => {
            let current = project.plans.analysis().filter(|it| it.source.version == documents.files.version());
            documents.files.borrow(&path, &text, current.is_none_or(|analysis| analysis.depends_on(&path)));
        }
        EditorCommand::GiveBack(path) => documents.files.give_back(&path),
        EditorCommand::Refuse(path) => {
            documents.files.change(documents.files.find(&path)?, Document::withdraw_offer);
            return Some(format!("Your editor did not take the change to {}.", file_name(&path)));
        }
        EditorCommand::Select(path, range) => select(anchor(&path, &range, project, documents)?, project, documents),
        EditorCommand::View(path, range) => project.caret.visible = Some(anchor(&path, &range, project, documents)?),
        EditorCommand::Probe(is_on) => {
            project.probing.caret_moved = true;
            let switch = ProbeCommand::Grayscale(is_on.unwrap_or(!project.probing.grayscale));
            return pointing::apply(switch, project, documents).err().map(|error| error.to_string());
        }
    }
    None
}

/// `None` for a file of another project.
fn anchor(path: &Path, range: &Range<usize>, project: &Project, documents: &Documents) -> Option<Anchor> {
    let (spelled, text) = (project.plans.analysis()?.spelling_of(path)?, documents.files.borrowed_text(path)?);
    text.get(range.clone())?;
    Some(Anchor { place: Place::new(spelled, range.clone()), text: text.clone() })
}

/// The code pane follows too. Typing has carried its caret along already, so that is no move, and the probe stays.
fn select(selection: Anchor, project: &mut Project, documents: &mut Documents) {
    let (range, mut has_moved) = (selection.place.range.clone(), true);
    if let Some(file) = documents.files.find(&selection.place.path) {
        let is_in_front = documents.active().is_some_and(|tab| tab.id.file == file);
        documents.files.change(file, |document| {
            has_moved = !is_in_front || document.buffer.selections().primary().range() != range;
            if *document.buffer.text() == selection.text {
                document.buffer.select(range);
            }
        });
        documents.show_caret(TabId { file, section: None });
    }
    project.caret.selection = Some(selection);
    if has_moved {
        pointing::follow_caret(project);
    }
}

impl Workspace {
    /// The borrowed files that have been changed here, each with its new text. A drag is offered once it has ended,
    /// so that it is one undo step in the other editor.
    pub fn take_offers(&mut self) -> Vec<(PathBuf, Arc<str>)> {
        let is_dragging = self.is_dragging();
        let files = &mut self.documents.files;
        let changed: Vec<_> =
            files.documents().filter(|(_, it)| !is_dragging && it.has_offer()).map(|it| it.0).collect();
        changed.into_iter().filter_map(|id| files.change(id, |it| (it.path().to_owned(), it.offer()))).collect()
    }

    /// The files on disk that a control has changed, and that the other editor has not opened.
    pub fn changed_aside(&self) -> impl Iterator<Item = &Path> {
        let aside = self.files().documents().filter(|(id, it)| {
            self.documents.history.edited_by_commands.contains(id) && it.lost().is_none() && !self.is_dragging()
        });
        aside.map(|(_, document)| document.path())
    }

    fn is_dragging(&self) -> bool {
        self.presentation.holds_slider || self.project.caret.is_dragging
    }
}
