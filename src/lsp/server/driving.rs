//! The commands that drive a window, and what comes back from it.

use super::{Event, Server, warn};
use crate::lsp::answers::{Answer, Unanswered};
use crate::lsp::documents::path_of;
use crate::lsp::link::{self, News, Opening, Report};
use crate::lsp::window::{PROBE, SHOW, TOGGLE_PROBE, Wish};
use crate::source::file_name;
use crate::text::Transaction;
use crate::text::motion::settle;
use crate::workspace::EditorCommand;
use gen_lsp_types as lsp;
use lsp_server::Response;
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::PathBuf;

impl Server {
    /// Its one argument is a location. With none, it acts where the user was last seen.
    pub(super) fn execute(&mut self, parameters: &Value) -> Answer<()> {
        let probe = match parameters["command"].as_str() {
            Some(SHOW) => Some(false),
            Some(PROBE) => Some(true),
            Some(TOGGLE_PROBE) => None,
            _ => return Err(Unanswered::UnknownMethod),
        };
        let given = lsp::Location::deserialize(&parameters["arguments"][0]).ok();
        let here = given.map(|it| (path_of(&it.uri), it.range)).or_else(|| self.caret.clone());
        let wish = here.and_then(|(file, range)| {
            let selection = self.documents.get(&file)?.lines.bytes(range);
            let target = &self.context().check_at(&file, selection.start)?.target;
            let opening = target.wrapper.is_none().then(|| Opening::new(file, target, self.checks.options()))?;
            Some(Wish { opening, selection, probe })
        });
        let reason = "There is nothing to show: this file is no shader, and no shader near it includes it.";
        let wish = wish.ok_or_else(|| Unanswered::Refused(reason.into()))?;
        if self.window.session.is_some() {
            self.window.grant(wish, &self.documents);
            return Ok(());
        }
        let opening = wish.opening.clone();
        if self.window.wish.replace(wish).is_none() {
            self.window.number += 1;
            let (number, events) = (self.window.number, self.events.clone());
            link::seek(opening, move |news| _ = events.send(Event::Window(number, news)));
        }
        Ok(())
    }

    pub(super) fn take_window_news(&mut self, news: News) {
        match news {
            News::Joined(session) => {
                self.window.session = Some(session);
                self.documents.0.iter().for_each(|(path, document)| self.window.lend(path, document));
                if let Some(wish) = self.window.wish.take() {
                    self.window.grant(wish, &self.documents);
                }
            }
            News::Failed(error) => {
                self.window.wish = None;
                warn(error);
            }
            News::Closed => {
                self.window.session = None;
                self.take_window_news(News::Report(Report::Values(Default::default())));
            }
            News::Report(Report::Values(values)) => {
                if std::mem::replace(&mut self.window.values, values) != self.window.values {
                    self.ask("/workspace/inlayHint/refreshSupport", "workspace/inlayHint/refresh", Value::Null);
                }
            }
            News::Report(Report::Edit { path, version, text }) => self.offer(path, version, &text),
            // Once it is open, its text is lent, and the change is offered like any other.
            News::Report(Report::Wants(path)) => {
                let shown = json!({"uri": self.documents.uri_of(&path), "takeFocus": false});
                if self.ask("/window/showDocument/support", "window/showDocument", shown).is_none() {
                    warn(format!("Fescue has changed {}. Open it here, or save it in Fescue.", file_name(&path)));
                }
            }
            News::Report(Report::Welcome { .. } | Report::Replaced) => {}
        }
    }

    /// If the editor's text has moved on, the window is about to get it, and will offer again.
    fn offer(&mut self, path: PathBuf, version: i32, text: &str) {
        let Some(document) = self.documents.get(&path).filter(|document| document.version == version) else { return };
        // One edit, so that the editor reports one change, whose text the window knows.
        let old = document.lines.text();
        let changes = Transaction::between(old, text);
        let Some((first, last)) = changes.edits().first().zip(changes.edits().last()) else { return };
        // No position lies within a CRLF.
        let start = settle(old, first.range.start);
        let end = last.range.end + (last.range.end - settle(old, last.range.end));
        let new_text = text[start..text.len() - (old.len() - end)].to_owned();
        let edits = [lsp::TextEdit { range: document.lines.range(&(start..end)), new_text }];
        let edit =
            json!({"documentChanges": [{"textDocument": {"uri": document.uri, "version": version}, "edits": edits}]});
        match self.ask("/workspace/applyEdit", "workspace/applyEdit", json!({"label": "Fescue", "edit": edit})) {
            Some(id) => _ = self.offers.insert(id, (path, version)),
            None => self.window.command(EditorCommand::Refuse(path)),
        }
    }

    pub(super) fn take_response(&mut self, response: &Response) {
        let Some((path, version)) = self.offers.remove(&response.id) else { return };
        let is_applied = response.response_result.as_ref().is_ok_and(|result| result["applied"] == true);
        if !is_applied && self.documents.get(&path).is_some_and(|document| document.version == version) {
            self.window.command(EditorCommand::Refuse(path));
        }
    }
}
