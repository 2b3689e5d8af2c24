//! Finding text, and selecting what is found.

use super::motion::{is_word, word_at};
use super::{Buffer, Edit, Selection, Selections, Transaction};
use regex::{Regex, RegexBuilder};
use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    pub text: String,
    /// Without it, A to Z match a to z.
    pub match_case: bool,
    pub whole_word: bool,
    /// The text is a regular expression, in which `^` and `$` match at each line.
    pub is_pattern: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("Not a pattern: {0}.")]
pub struct PatternError(String);

impl Query {
    /// In order, and not overlapping.
    pub fn find(&self, text: &str) -> Result<Vec<Range<usize>>, PatternError> {
        if self.text.is_empty() {
            return Ok(Vec::new());
        }
        let mut found: Vec<_> = if self.is_pattern {
            self.pattern()?.find_iter(text).map(|found| found.range()).collect()
        } else {
            let (haystack, needle): (Cow<str>, Cow<str>) = match self.match_case {
                true => (text.into(), self.text.as_str().into()),
                false => (text.to_ascii_lowercase().into(), self.text.to_ascii_lowercase().into()),
            };
            haystack.match_indices(&*needle).map(|(start, found)| start..start + found.len()).collect()
        };
        if self.whole_word {
            found.retain(|found| !text[..found.start].ends_with(is_word) && !text[found.end..].starts_with(is_word));
        }
        Ok(found)
    }

    /// The edits that replace some of what was found. With a pattern, `$1` stands for its first group.
    pub fn replace(&self, text: &str, found: &[Range<usize>], replacement: &str) -> Result<Transaction, PatternError> {
        let pattern = self.is_pattern.then(|| self.pattern()).transpose()?;
        Ok(Transaction::new(found.iter().map(|range| {
            let Some(groups) = pattern.as_ref().and_then(|pattern| pattern.captures_at(text, range.start)) else {
                return Edit::new(range.clone(), replacement);
            };
            let mut expanded = String::new();
            groups.expand(replacement, &mut expanded);
            Edit::new(range.clone(), &expanded)
        })))
    }

    fn pattern(&self) -> Result<Regex, PatternError> {
        let pattern =
            RegexBuilder::new(&self.text).case_insensitive(!self.match_case).multi_line(true).crlf(true).build();
        pattern.map_err(|error| {
            // The lines before the last repeat the pattern.
            let message = error.to_string();
            let reason = message.lines().last().unwrap_or_default();
            PatternError(reason.trim_start_matches("error: ").trim_end_matches('.').to_owned())
        })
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
        let query = Query { text: self.text()[range].into(), match_case: true, whole_word, is_pattern: false };
        query.find(self.text()).unwrap_or_default()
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
