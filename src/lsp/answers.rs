//! What a request is answered from, and the table of requests.

use super::checks::{Check, Checks};
use super::documents::{Document, Documents, path_of};
use super::positions::Locator;
use super::window::{self, Window};
use super::{completion, diagnostics, names, swatches};
use crate::dialect::Opening;
use crate::source::Place;
use crate::workspace::{Analysis, Anchor, CheckTarget};
use gen_lsp_types as lsp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Unanswered {
    #[error("the file has yet to be built")]
    Awaits(CheckTarget),
    /// The protocol's answer is `null`.
    #[error("there is nothing here")]
    Nothing,
    /// In words for the user.
    #[error("{0}")]
    Refused(String),
    #[error("there is no such method")]
    UnknownMethod,
    #[error(transparent)]
    BadParameters(#[from] serde_json::Error),
}

pub type Answer<T> = Result<T, Unanswered>;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub documents: &'a Documents,
    pub checks: &'a Checks,
    pub window: &'a Window,
}

pub fn answer(cx: Context, method: &str, parameters: &Value) -> Answer<Value> {
    fn call<P: DeserializeOwned, R: Serialize>(
        cx: Context,
        given: &Value,
        work: fn(Context, P) -> Answer<R>,
    ) -> Answer<Value> {
        Ok(serde_json::to_value(work(cx, P::deserialize(given)?)?)?)
    }
    match method {
        "textDocument/completion" => call(cx, parameters, completion::list),
        "textDocument/signatureHelp" => call(cx, parameters, completion::signatures),
        "textDocument/hover" => call(cx, parameters, names::hover),
        "textDocument/definition" => call(cx, parameters, names::definition),
        "textDocument/references" => call(cx, parameters, names::references),
        "textDocument/rename" => call(cx, parameters, names::rename),
        "textDocument/documentSymbol" => call(cx, parameters, names::outline),
        "textDocument/documentColor" => call(cx, parameters, swatches::colours),
        "textDocument/colorPresentation" => call(cx, parameters, swatches::spell),
        "textDocument/codeAction" => call(cx, parameters, actions),
        "textDocument/inlayHint" => call(cx, parameters, window::hints),
        _ => Err(Unanswered::UnknownMethod),
    }
}

/// An editor that can send no caret, as Helix cannot, points the probe with an action.
fn actions(cx: Context, asked: lsp::CodeActionParams) -> Answer<Vec<lsp::CodeAction>> {
    let (path, document) = cx.document(&asked.text_document)?;
    let mut actions = diagnostics::fixes(cx.checks, cx.documents, &path, asked.range);
    if cx.checks.of(&path).iter().any(|it| it.target.wrapper.is_none()) {
        let here = serde_json::to_value(lsp::Location { uri: document.uri.clone(), range: asked.range })?;
        for (title, command) in
            [("Probe this value in Fescue", window::PROBE), ("Show the picture in Fescue", window::SHOW)]
        {
            let arguments = Some(vec![here.clone()]);
            let command = Some(lsp::Command { title: title.into(), command: command.into(), arguments, tooltip: None });
            actions.push(lsp::CodeAction {
                title: title.into(),
                kind: Some(lsp::CodeActionKind::Source),
                command,
                ..Default::default()
            });
        }
    }
    if let Some(kinds) = &asked.context.only {
        actions.retain(|action| action.kind.as_ref().is_some_and(|kind| kinds.contains(kind)));
    }
    Ok(actions)
}

impl Check {
    pub fn built(&self) -> Answer<&Analysis> {
        self.analysis.as_deref().filter(|_| self.is_built).ok_or_else(|| Unanswered::Awaits(self.target.clone()))
    }
}

/// Whether a place is in a shader, and not in the page or the script round one.
pub fn is_in_shader(analysis: &Analysis, place: &Place) -> bool {
    Opening::is_shader_file(&place.path)
        || analysis.snippets().iter().any(|code| Place::new(&code.path, code.range.clone()).covers(place))
}

impl<'a> Context<'a> {
    pub fn document(self, named: &lsp::TextDocumentIdentifier) -> Answer<(PathBuf, &'a Document)> {
        let path = path_of(&named.uri);
        let document = self.documents.get(&path).ok_or(Unanswered::Nothing)?;
        Ok((path, document))
    }

    /// Of a page's pairs, the one whose code is there.
    pub fn check_at(self, path: &Path, offset: usize) -> Option<&'a Check> {
        let (own, text) = (self.checks.of(path), self.documents.get(path)?.lines.text());
        let holds = |check: &&Check| {
            let Some(analysis) = &check.analysis else { return false };
            let caret = Anchor { place: Place::new(path, offset..offset), text: text.clone() };
            caret.near(analysis).is_some_and(|place| is_in_shader(analysis, &place))
        };
        let holder = if own.len() > 1 { own.iter().copied().find(holds) } else { None };
        holder.or(own.iter().copied().find(|check| check.analysis.is_none())).or(own.first().copied())
    }

    /// A build of the text as it is now, and the caret there.
    pub fn at(self, asked: &lsp::TextDocumentPositionParams) -> Answer<(&'a Analysis, Place)> {
        let (path, document) = self.document(&asked.text_document)?;
        let offset = document.lines.offset(asked.position);
        let analysis = self.check_at(&path, offset).ok_or(Unanswered::Nothing)?.built()?;
        let place = Place::new(analysis.spelling_of(&path).ok_or(Unanswered::Nothing)?, offset..offset);
        if is_in_shader(analysis, &place) { Ok((analysis, place)) } else { Err(Unanswered::Nothing) }
    }

    /// Each build that a file is understood by, with all of the file as a place there.
    pub fn whole(self, named: &lsp::TextDocumentIdentifier) -> Answer<Vec<(&'a Analysis, Place)>> {
        let (path, document) = self.document(named)?;
        let built: Vec<_> = self.checks.of(&path).into_iter().map(Check::built).collect::<Answer<_>>()?;
        let whole = |analysis: &'a Analysis| {
            Some((analysis, Place::new(analysis.spelling_of(&path)?, 0..document.lines.text().len())))
        };
        Ok(built.into_iter().filter_map(whole).collect())
    }

    pub fn locator(self, build: &'a crate::build::Build) -> Locator<'a> {
        Locator::new(self.documents, build)
    }
}
