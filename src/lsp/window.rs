//! The server's end of the link: what the window is told of the editor, and what it has said.

use super::answers::{Answer, Context};
use super::documents::{Document, Documents};
use super::link::{LineValues, Opening, Order, Session};
use crate::workspace::EditorCommand;
use gen_lsp_types as lsp;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub const SHOW: &str = "fescue.show";
pub const PROBE: &str = "fescue.probe";
pub const TOGGLE_PROBE: &str = "fescue.toggleProbe";

/// One of the three commands, until a window has taken it.
pub struct Wish {
    pub opening: Opening,
    pub selection: Range<usize>,
    pub probe: Option<bool>,
}

#[derive(Default)]
pub struct Window {
    pub session: Option<Session>,
    /// Rises with each search for a window. News of an earlier one is dropped.
    pub number: u64,
    /// There is one while a window is being sought.
    pub wish: Option<Wish>,
    /// What the editor has on screen. One that has never said so is taken to show what it asks hints for.
    pub view: Option<(PathBuf, lsp::Range)>,
    pub values: LineValues,
}

impl Window {
    pub fn send(&self, order: Order) {
        if let Some(session) = &self.session {
            session.send(order);
        }
    }

    pub fn command(&self, command: EditorCommand) {
        self.send(Order::Command(command));
    }

    pub fn lend(&self, path: &Path, document: &Document) {
        self.send(Order::Text {
            path: path.to_owned(),
            version: document.version,
            text: document.lines.text().clone(),
        });
    }

    pub fn grant(&self, Wish { opening, selection, probe }: Wish, documents: &Documents) {
        let file = opening.file.clone();
        self.send(Order::Open(opening));
        if let Some(document) = documents.get(&file) {
            let view = self.view.as_ref().filter(|(path, _)| *path == file);
            let view = view.map_or(0..document.lines.text().len(), |(_, range)| document.lines.bytes(*range));
            self.command(EditorCommand::View(file.clone(), view));
        }
        self.command(EditorCommand::Select(file, selection));
        self.command(EditorCommand::Probe(probe));
    }
}

/// The pinned point's values, each at the end of its line.
pub fn hints(cx: Context, asked: lsp::InlayHintParams) -> Answer<Vec<lsp::InlayHint>> {
    let (path, document) = cx.document(&asked.text_document)?;
    if cx.window.view.is_none() {
        cx.window.command(EditorCommand::View(path.clone(), document.lines.bytes(asked.range)));
    }
    let lines = cx.window.values.get(&path).into_iter().flatten();
    let hints = lines.map(|(line, text)| lsp::InlayHint {
        position: document.lines.end_of(*line),
        label: lsp::Label::String(text.clone()),
        kind: None,
        text_edits: None,
        tooltip: None,
        padding_left: Some(true),
        padding_right: None,
        data: None,
    });
    Ok(hints.filter(|hint| (asked.range.start.line..=asked.range.end.line).contains(&hint.position.line)).collect())
}
