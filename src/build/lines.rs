//! Line numbers for what a build reports.

use super::Build;
use crate::source::{LineIndex, Place};
use crate::syntax::Snippet;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// Finds lines as the editor shows them, which in a JSON export are those within a string.
pub struct Lines<'a> {
    build: &'a Build,
    sections: Vec<Snippet>,
    /// The file offsets at which lines start, by file and section.
    starts: FxHashMap<(PathBuf, Option<usize>), Vec<usize>>,
}

impl<'a> Lines<'a> {
    pub fn new(build: &'a Build) -> Self {
        let sections = build.snippets().into_iter().filter(|snippet| snippet.decoded.is_some()).collect();
        Self { build, sections, starts: FxHashMap::default() }
    }

    /// The offset at which a place's line starts, and its number.
    pub fn of(&mut self, place: &Place) -> (usize, usize) {
        let (path, at): (&Path, _) = (&place.path, place.range.start);
        let section = self.sections.iter().position(|it| it.path == path && it.range.contains(&at));
        let starts = self.starts.entry((path.to_owned(), section)).or_insert_with(|| match section {
            Some(section) => {
                let section = &self.sections[section];
                LineIndex::starts(section.code()).into_iter().map(|start| section.offset(start)).collect()
            }
            None => LineIndex::starts(self.build.text_ref(path).unwrap_or_default()),
        });
        let number = starts.partition_point(|start| *start <= at).max(1);
        (starts[number - 1], number)
    }
}
