//! What the command line prints, and how it ends.

use crate::build::Build;
use crate::plan::Scalar;
use crate::source::{Diagnostic, Severity};
pub use crate::workspace::{Row, Rows};
use codespan_reporting::diagnostic as report;
use codespan_reporting::{files, term};
use serde_json::{Value as Json, json};
use std::io::Write;
use std::ops::Range;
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

fn with_source(build: &Build, rows: &mut Rows, diagnostic: &Diagnostic, row: &Row) -> Option<String> {
    let place = diagnostic.place.as_ref()?;
    let text = build.text_ref(&place.path)?;
    let line = rows.lines_of(&place.path).line(row.line)?;
    let start = place.range.start.saturating_sub(WIDEST_LINE / 2).clamp(line.start, line.end);
    let start = text.floor_char_boundary(start);
    let end = text.floor_char_boundary(line.end.min(start + WIDEST_LINE));
    // Control characters must not reach a terminal.
    let shown = text[start..end].replace(|it: char| it.is_ascii_control() && it != '\t', " ");
    let within = |at: usize| at.clamp(start, end) - start;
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
    term::emit_into_string(&term::Config::default(), &OneLine { row, text: &shown }, &message).ok()
}

/// A file of one line, which keeps its own number.
struct OneLine<'a> {
    row: &'a Row,
    text: &'a str,
}

impl<'a> files::Files<'a> for OneLine<'_> {
    type FileId = ();
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, (): ()) -> Result<&'a str, files::Error> {
        Ok(&self.row.file)
    }

    fn source(&'a self, (): ()) -> Result<&'a str, files::Error> {
        Ok(self.text)
    }

    fn line_index(&'a self, (): (), _: usize) -> Result<usize, files::Error> {
        Ok(0)
    }

    fn line_number(&'a self, (): (), _: usize) -> Result<usize, files::Error> {
        Ok(self.row.line)
    }

    fn line_range(&'a self, (): (), _: usize) -> Result<Range<usize>, files::Error> {
        Ok(0..self.text.len())
    }
}

/// Prints each with its source line and a caret. Fails if one is an error.
pub fn print(build: &Build, diagnostics: &[Diagnostic]) -> Result<(), Failure> {
    let mut rows = Rows::new(build);
    for diagnostic in diagnostics {
        let row = rows.of(diagnostic);
        let text = with_source(build, &mut rows, diagnostic, &row).unwrap_or_else(|| match diagnostic.place {
            Some(_) => format!("{}: {}\n  ┌─ {}:{}:{}\n", row.severity, row.message, row.file, row.line, row.column),
            None => format!("{}: {}\n", row.severity, row.message),
        });
        let _ = write!(std::io::stderr(), "{text}");
    }
    if diagnostics.iter().any(Diagnostic::is_error) { Err(Failure::Reported) } else { Ok(()) }
}

/// Integers are exact, and a float has the shortest digits that give its 32 bits. JSON has no
/// number for NaN or infinity, so they are strings.
pub fn as_json(scalar: Scalar, number: f64) -> Json {
    match scalar {
        Scalar::Float if number.is_finite() => json!((number as f32).to_string().parse().unwrap_or(number)),
        Scalar::Float => json!(number.to_string()),
        _ => json!(number as i64),
    }
}
