//! Finding text, and selecting what is found.

use super::motion::{is_word, word_at};
use super::{Buffer, Selection, Selections};
use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    pub text: String,
    /// Without it, A to Z match a to z.
    pub match_case: bool,
    pub whole_word: bool,
}

impl Query {
    /// In order, and not overlapping.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        if self.text.is_empty() {
            return Vec::new();
        }
        let (haystack, needle): (Cow<str>, Cow<str>) = match self.match_case {
            true => (text.into(), self.text.as_str().into()),
            false => (text.to_ascii_lowercase().into(), self.text.to_ascii_lowercase().into()),
        };
        let is_whole =
            |found: &Range<usize>| !text[..found.start].ends_with(is_word) && !text[found.end..].starts_with(is_word);
        let found = haystack.match_indices(&*needle).map(|(start, found)| start..start + found.len());
        found.filter(|found| !self.whole_word || is_whole(found)).collect()
    }
}

impl Buffer {
    fn select_words(&mut self) {
        let word = |old: Selection| if old.is_empty() { word_at(self.text(), old.head).into() } else { old };
        self.select(self.selections().map(word));
    }

    /// Where the selected text occurs. A whole word matches only whole words.
    fn occurrences(&self) -> Vec<Range<usize>> {
        let range = self.selections().primary().range();
        let whole_word = word_at(self.text(), range.start) == range;
        Query { text: self.text()[range].into(), match_case: true, whole_word }.find(self.text())
    }

    /// Selects the word at the caret, and after that one more occurrence each time.
    pub fn select_next(&mut self) {
        let primary = self.selections().primary();
        if primary.is_empty() {
            return self.select_words();
        }
        let mut found = self.occurrences();
        let before = found.partition_point(|found| found.start < primary.range().end);
        found.rotate_left(before);
        let taken = self.selections().all();
        let is_free = |found: &Range<usize>| taken.binary_search_by_key(&found.start, |old| old.range().start).is_err();
        if let Some(next) = found.into_iter().find(is_free) {
            self.select(self.selections().with(next.into()));
        }
    }

    pub fn select_occurrences(&mut self) {
        self.select_words();
        let found = self.occurrences();
        let primary = found.partition_point(|found| found.start < self.selections().primary().range().start);
        if !found.is_empty() {
            self.select(Selections::new(found.into_iter().map(Selection::from), primary));
        }
    }
}
