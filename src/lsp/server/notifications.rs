//! What the editor tells the server: its texts, and its caret.

use super::Server;
use crate::lsp::documents::{Document, path_of};
use crate::lsp::positions::Lines;
use crate::workspace::EditorCommand;
use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, RequestId};
use serde::Deserialize;
use serde_json::{Value, from_value};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// While a window runs the text, the server's own compile waits this long after a key, to leave the picture the machine.
const WINDOW_FIRST: Duration = Duration::from_millis(150);

/// The parameters of `fescue/caret`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Caret {
    text_document: lsp::TextDocumentIdentifier,
    selection: lsp::Range,
    visible: Option<lsp::Range>,
}

impl Server {
    pub(super) fn take_notification(&mut self, method: &str, parameters: Value) -> serde_json::Result<()> {
        match method {
            "textDocument/didOpen" => {
                let lsp::TextDocumentItem { uri, version, text, .. } =
                    from_value::<lsp::DidOpenTextDocumentParams>(parameters)?.text_document;
                let path = path_of(&uri);
                self.documents.0.insert(path.clone(), Document { uri, version, lines: Lines::new(text.into()) });
                self.follow_text(&path, Duration::ZERO);
                self.enter(path, lsp::Range::default());
            }
            "textDocument/didChange" => self.take_change(from_value(parameters)?),
            "textDocument/didSave" => {
                let saved: lsp::DidSaveTextDocumentParams = from_value(parameters)?;
                self.checks.follow_save(&path_of(&saved.text_document.uri), &self.documents);
                self.is_changed = true;
            }
            "textDocument/didClose" => {
                let path = path_of(&from_value::<lsp::DidCloseTextDocumentParams>(parameters)?.text_document.uri);
                self.documents.0.remove(&path);
                self.follow_text(&path, Duration::ZERO);
            }
            "fescue/caret" => self.take_caret(from_value(parameters)?),
            "$/cancelRequest" => {
                let id = RequestId::deserialize(&parameters["id"])?;
                self.give_up_waiting(ErrorCode::RequestCanceled, |request| request.id == id);
            }
            _ => {}
        }
        Ok(())
    }

    fn take_change(
        &mut self,
        lsp::DidChangeTextDocumentParams { text_document, content_changes }: lsp::DidChangeTextDocumentParams,
    ) {
        let path = path_of(&text_document.text_document_identifier.uri);
        let Some(document) = self.documents.0.get_mut(&path) else { return };
        let edited = content_changes.iter().rev().find_map(|change| match change {
            lsp::TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => Some(part.range.start),
            _ => None,
        });
        content_changes.into_iter().for_each(|change| document.apply(change));
        document.version = text_document.version;
        self.follow_text(&path, if self.window.session.is_some() { WINDOW_FIRST } else { Duration::ZERO });
        let start = edited.unwrap_or_default();
        self.enter(path, lsp::Range { start, end: start });
    }

    fn follow_text(&mut self, path: &Path, delay: Duration) {
        match self.documents.get(path) {
            Some(document) => self.window.lend(path, document),
            None => self.window.command(EditorCommand::GiveBack(path.to_owned())),
        }
        self.checks.follow_text(path, &self.documents, delay);
        self.is_changed = true;
        // Their positions are in a text that is gone.
        self.give_up_waiting(ErrorCode::ContentModified, |request| {
            let named = lsp::TextDocumentIdentifier::deserialize(&request.params["textDocument"]);
            named.is_ok_and(|named| path_of(&named.uri) == path)
        });
    }

    fn take_caret(&mut self, Caret { text_document, selection, visible }: Caret) {
        let path = path_of(&text_document.uri);
        let Some(Document { lines, .. }) = self.documents.get(&path) else { return };
        if let Some(visible) = visible {
            self.window.command(EditorCommand::View(path.clone(), lines.bytes(visible)));
            self.window.view = Some((path.clone(), visible));
        }
        self.window.command(EditorCommand::Select(path.clone(), lines.bytes(selection)));
        self.enter(path, selection);
    }

    /// Notes where the user is. A file that holds no shader is nowhere.
    fn enter(&mut self, path: PathBuf, selection: lsp::Range) {
        let offset = self.documents.get(&path).map_or(0, |document| document.lines.offset(selection.start));
        if let Some(target) = self.context().check_at(&path, offset).map(|check| check.target.clone()) {
            self.checks.focus_on(target);
            self.caret = Some((path, selection));
        }
    }
}
