//! Tells the editor of problems, and offers their fixes.

use super::checks::{Check, Checks, Verdict};
use super::documents::{Documents, path_of};
use super::positions::{Locator, workspace_edit};
use crate::source::{Diagnostic, Severity};
use crate::workspace::is_script;
use gen_lsp_types as lsp;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// What the editor was last told of each file.
#[derive(Default)]
pub struct Published(BTreeMap<PathBuf, lsp::PublishDiagnosticsParams>);

impl Published {
    /// The lists that have changed. An open file gets one for each version that has been checked, even an empty one.
    pub fn update(&mut self, checks: &Checks, documents: &Documents) -> Vec<lsp::PublishDiagnosticsParams> {
        let mut found = gather(checks, documents);
        for path in documents.0.keys().chain(self.0.keys()) {
            found.entry(path.clone()).or_default();
        }
        let mut news = Vec::new();
        for (path, diagnostics) in found.into_iter().filter(|(path, _)| is_ready(&checks.of(path))) {
            let known = self.0.get(&path);
            let Some(uri) = documents.uri_of(&path) else { continue };
            let version = documents.get(&path).map(|document| document.version);
            let list = lsp::PublishDiagnosticsParams { uri, version, diagnostics };
            if known != Some(&list) {
                news.push(list.clone());
            }
            if list.version.is_none() && list.diagnostics.is_empty() {
                self.0.remove(&path);
            } else {
                self.0.insert(path, list);
            }
        }
        news
    }
}

/// Of a page's pairs, the one that is being typed in is enough.
fn is_ready(own: &[&Check]) -> bool {
    own.is_empty() || (own.iter().all(|it| it.verdict.is_some()) && own.iter().any(|it| it.is_checked))
}

/// By file. A verdict that is out of date counts only for the check's own files.
fn gather(checks: &Checks, documents: &Documents) -> BTreeMap<PathBuf, Vec<lsp::Diagnostic>> {
    let mut found: BTreeMap<PathBuf, Vec<_>> = BTreeMap::new();
    for check in checks.all() {
        let Some(verdict) = check.verdict.as_ref().filter(|it| !is_plain_script(check, it)) else { continue };
        let is_own = |path: &Path| checks.of(path).iter().any(|own| own.target == check.target);
        let mut locator = Locator::new(documents, &verdict.analysis);
        for problem in &verdict.problems {
            let places = match problem.place.as_ref().and_then(|place| locator.locate(place)) {
                Some(location) => vec![(path_of(&location.uri), location.range)],
                None => documents.0.keys().filter(|it| is_own(it)).map(|it| (it.clone(), Default::default())).collect(),
            };
            for (path, range) in places {
                if check.is_checked || documents.get(&path).is_none() || is_own(&path) {
                    let (list, diagnostic) = (found.entry(path).or_default(), convert(problem, range));
                    if !list.contains(&diagnostic) {
                        list.push(diagnostic);
                    }
                }
            }
        }
    }
    found
}

/// A script or a page in which no shader is found is another language server's business.
fn is_plain_script(check: &Check, verdict: &Verdict) -> bool {
    check.target.paths.iter().any(|path| is_script(path)) && verdict.analysis.units().next().is_none()
}

fn convert(problem: &Diagnostic, range: lsp::Range) -> lsp::Diagnostic {
    let severity = match problem.severity {
        Severity::Error => lsp::DiagnosticSeverity::Error,
        Severity::Warning => lsp::DiagnosticSeverity::Warning,
        Severity::Note => lsp::DiagnosticSeverity::Information,
    };
    let message = lsp::Message::String(problem.message.clone());
    lsp::Diagnostic { range, severity: Some(severity), source: Some("fescue".into()), message, ..Default::default() }
}

/// For the problems on these lines of a file. Only a verdict on the very text has any.
pub fn fixes(checks: &Checks, documents: &Documents, path: &Path, lines: lsp::Range) -> Vec<lsp::CodeAction> {
    let mut actions = Vec::new();
    for verdict in checks.all().iter().filter(|it| it.is_checked).filter_map(|it| it.verdict.as_ref()) {
        let mut locator = Locator::new(documents, &verdict.analysis);
        let mut action = |problem: &Diagnostic| {
            let (fix, lsp::Location { uri, range }) = (problem.fix.as_ref()?, locator.locate(problem.place.as_ref()?)?);
            if path_of(&uri) != path || range.end.line < lines.start.line || lines.end.line < range.start.line {
                return None;
            }
            let edits = [(&fix.place, &fix.text)].into_iter().chain(fix.also.iter().map(|(place, text)| (place, text)));
            let edits: Option<Vec<_>> =
                edits.map(|(place, text)| Some((locator.locate(place)?, text.clone()))).collect();
            Some(lsp::CodeAction {
                title: fix.label.clone(),
                kind: Some(lsp::CodeActionKind::QuickFix),
                diagnostics: Some(vec![convert(problem, range)]),
                is_preferred: Some(true),
                edit: Some(workspace_edit(edits?)),
                ..Default::default()
            })
        };
        for found in verdict.problems.iter().filter_map(&mut action) {
            if !actions.contains(&found) {
                actions.push(found);
            }
        }
    }
    actions
}
