//! What the command line prints, and how it ends.

use crate::build::Build;
use crate::source::{Diagnostic, LineIndex, Severity};
use codespan_reporting::diagnostic as report;
use codespan_reporting::files::SimpleFile;
use codespan_reporting::term;
use serde::Serialize;
use std::io::Write;
use std::process::ExitCode;

/// A longer line is cut down to what stands round the fault.
const WIDEST_LINE: usize = 240;

pub enum Failure {
    /// Its diagnostics are printed already.
    Reported,
    Fault(String),
    Usage(String),
}

impl<T: Into<String>> From<T> for Failure {
    fn from(message: T) -> Self {
        Self::Fault(message.into())
    }
}

impl Failure {
    pub fn exit(self) -> ExitCode {
        if let Self::Fault(message) | Self::Usage(message) = &self {
            let _ = writeln!(std::io::stderr(), "error: {message}");
        }
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}

/// Prints a line. A reader that has gone away, as `head` does, is no fault.
pub fn say(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout(), "{text}");
}

/// A diagnostic as `check --json` gives it.
#[derive(Serialize)]
pub struct Row {
    severity: &'static str,
    pub file: String,
    pub line: usize,
    column: usize,
    pub message: String,
}

impl Row {
    pub fn new(build: &Build, diagnostic: &Diagnostic) -> Self {
        let place = diagnostic.place.as_ref();
        let position =
            place.and_then(|place| Some(LineIndex::new(&build.text(&place.path)?).position(place.range.start)));
        let (line, column) = position.unwrap_or((1, 1));
        let path = place.map(|place| &place.path).or(build.scene.as_ref()).or(build.documents.first());
        let severity = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        Self {
            severity,
            file: path.map(|it| it.display().to_string()).unwrap_or_default(),
            line,
            column,
            message: diagnostic.message.clone(),
        }
    }
}

/// Prints each with its source line and a caret. Fails if one is an error.
pub fn print(build: &Build, diagnostics: &[Diagnostic]) -> Result<(), Failure> {
    for diagnostic in diagnostics {
        let row = Row::new(build, diagnostic);
        let text = with_source(build, diagnostic, &row).unwrap_or_else(|| match diagnostic.place {
            Some(_) => format!("{}: {}\n  ┌─ {}:{}:{}\n", row.severity, row.message, row.file, row.line, row.column),
            None => format!("{}: {}\n", row.severity, row.message),
        });
        let _ = write!(std::io::stderr(), "{text}");
    }
    if diagnostics.iter().any(Diagnostic::is_error) { Err(Failure::Reported) } else { Ok(()) }
}

fn with_source(build: &Build, diagnostic: &Diagnostic, row: &Row) -> Option<String> {
    let place = diagnostic.place.as_ref()?;
    let text = build.text(&place.path)?;
    let line = LineIndex::new(&text).line(row.line)?;
    let start = text.floor_char_boundary(place.range.start.saturating_sub(WIDEST_LINE / 2).clamp(line.start, line.end));
    let end = text.floor_char_boundary(line.end.min(start + WIDEST_LINE));
    // Only this line is handed over, under its own number. Control characters must not reach a terminal.
    let shown = text[start..end].replace(|it: char| it.is_ascii_control() && it != '\t', " ");
    let within = |at: usize| row.line - 1 + at.clamp(start, end) - start;
    let file = SimpleFile::new(&row.file, "\n".repeat(row.line - 1) + &shown);
    let severity = match diagnostic.severity {
        Severity::Error => report::Severity::Error,
        Severity::Warning => report::Severity::Warning,
        Severity::Note => report::Severity::Note,
    };
    let label = report::Label::primary((), within(place.range.start)..within(place.range.end));
    let mut message = report::Diagnostic::new(severity).with_message(&row.message).with_label(label);
    if start > line.start {
        message = message.with_note(format!("the line is cut; this is its column {}", row.column));
    }
    term::emit_into_string(&term::Config::default(), &file, &message).ok()
}
