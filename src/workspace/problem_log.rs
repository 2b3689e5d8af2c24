//! Problems by file, line and column, for a terminal.

use super::Workspace;
use crate::build::Build;
use crate::source::{Diagnostic, LineIndex, Severity, normalize};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

/// A diagnostic as `check --json` gives it.
#[derive(PartialEq, Serialize)]
pub struct Row {
    pub severity: &'static str,
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// Finds the lines of diagnostics, with one pass over each file.
pub struct Rows<'a> {
    build: &'a Build,
    lines: FxHashMap<PathBuf, LineIndex<'a>>,
}

impl<'a> Rows<'a> {
    pub fn new(build: &'a Build) -> Self {
        Self { build, lines: FxHashMap::default() }
    }

    pub fn lines_of(&mut self, path: &Path) -> &LineIndex<'a> {
        let text = self.build.text_ref(path).unwrap_or_default();
        self.lines.entry(path.to_owned()).or_insert_with(|| LineIndex::new(text))
    }

    pub fn of(&mut self, diagnostic: &Diagnostic) -> Row {
        let (build, place) = (self.build, diagnostic.place.as_ref());
        let (line, column) = place.map_or((1, 1), |place| self.lines_of(&place.path).position(place.range.start));
        let path = place.map(|place| &place.path).or(build.scene.as_ref()).or(build.documents.first());
        let severity = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        let file = path.map(|it| it.display().to_string()).unwrap_or_default();
        Row { severity, file, line, column, message: diagnostic.message.clone() }
    }
}

/// As a compiler writes it, on one line. Control characters must not reach a terminal.
impl fmt::Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { severity, file, line, column, message } = self;
        out.write_str(&format!("{file}:{line}:{column}: {severity}: {message}").replace(char::is_control, " "))
    }
}

/// Prints a workspace's problems each time that they change.
#[derive(Default)]
pub struct ProblemLog(Option<Vec<Row>>);

impl ProblemLog {
    /// Whether the driver has been heard, and the problems are not the last ones. Files are named from the current folder.
    pub fn follow(&mut self, workspace: &Workspace) -> bool {
        let Some(problems) = workspace.verdict() else { return false };
        let nothing = Build::default();
        let mut rows = Rows::new(workspace.analysis().map_or(&nothing, |analysis| &*analysis.build));
        let here = std::env::current_dir().unwrap_or_default();
        let row = |problem: &Diagnostic| {
            let row = rows.of(problem);
            let path = Path::new(&row.file);
            Row { file: normalize(path.strip_prefix(&here).unwrap_or(path)).display().to_string(), ..row }
        };
        let now = Some(problems.iter().map(row).collect());
        let is_new = now != self.0;
        self.0 = now;
        is_new
    }

    pub fn rows(&self) -> &[Row] {
        self.0.as_deref().unwrap_or_default()
    }

    /// To standard error, with an empty line after. A reader that has gone away is no fault.
    pub fn print(&self) {
        let lines: String = self.rows().iter().map(|row| format!("{row}\n")).collect();
        let _ = writeln!(std::io::stderr(), "{}", if lines.is_empty() { "No problems.\n" } else { &lines });
    }
}
