//! Between bytes and the protocol's positions: lines from 0, and UTF-16 units within them.

use super::documents::Documents;
use crate::build::Build;
use crate::project::absolute;
use crate::source::{LineIndex, Place};
use crate::text::Trail;
use gen_lsp_types as lsp;
use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

pub struct Lines {
    text: Arc<str>,
    starts: Vec<usize>,
}

pub fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

impl Lines {
    pub fn new(text: Arc<str>) -> Self {
        Self { starts: LineIndex::starts(&text), text }
    }

    pub fn text(&self) -> &Arc<str> {
        &self.text
    }

    /// Past the end of a line is its end, and past the last line is the end of the text.
    pub fn offset(&self, position: lsp::Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let mut left = position.character as usize;
        for (at, letter) in self.text[start..].char_indices() {
            if left < letter.len_utf16() || matches!(letter, '\r' | '\n') {
                return start + at;
            }
            left -= letter.len_utf16();
        }
        self.text.len()
    }

    pub fn bytes(&self, range: lsp::Range) -> Range<usize> {
        let [start, end] = [range.start, range.end].map(|position| self.offset(position));
        start.min(end)..start.max(end)
    }

    pub fn position(&self, offset: usize) -> lsp::Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        lsp::Position { line: line as u32, character: units(&self.text[self.starts[line]..offset]) }
    }

    pub fn range(&self, bytes: &Range<usize>) -> lsp::Range {
        lsp::Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    pub fn end_of(&self, line: u32) -> lsp::Position {
        self.position(self.offset(lsp::Position { line, character: u32::MAX }))
    }
}

/// Finds a build's places in the texts as they are now.
pub struct Locator<'a> {
    documents: &'a Documents,
    build: &'a Build,
    files: HashMap<PathBuf, Option<(lsp::Uri, Lines, Trail)>>,
}

impl<'a> Locator<'a> {
    pub fn new(documents: &'a Documents, build: &'a Build) -> Self {
        Self { documents, build, files: HashMap::new() }
    }

    /// `None` in a file that is built in.
    pub fn locate(&mut self, place: &Place) -> Option<lsp::Location> {
        let (documents, build) = (self.documents, self.build);
        let read = || {
            let (path, built) = (absolute(&place.path), build.text(&place.path).unwrap_or_default());
            let now = documents.get(&path).map_or(&built, |document| document.lines.text());
            Some((documents.uri_of(&path)?, Lines::new(now.clone()), Trail::between(&built, now)))
        };
        let (uri, lines, trail) = self.files.entry(place.path.clone()).or_insert_with(read).as_ref()?;
        let bytes = trail.follow(&place.range).unwrap_or_else(|| trail.follow_loosely(&place.range));
        Some(lsp::Location { uri: uri.clone(), range: lines.range(&bytes) })
    }

    pub fn range(&mut self, place: &Place) -> Option<lsp::Range> {
        Some(self.locate(place)?.range)
    }
}

/// One edit of any number of files. Each location counts once.
pub fn workspace_edit(edits: impl IntoIterator<Item = (lsp::Location, String)>) -> lsp::WorkspaceEdit {
    let mut changes: HashMap<lsp::Uri, Vec<lsp::TextEdit>> = HashMap::new();
    for (lsp::Location { uri, range }, new_text) in edits {
        changes.entry(uri).or_default().push(lsp::TextEdit { range, new_text });
    }
    for edits in changes.values_mut() {
        edits.sort_by_key(|edit| edit.range);
        edits.dedup();
    }
    lsp::WorkspaceEdit { changes: Some(changes), ..Default::default() }
}
