//! An edit as a value: apply it, get its inverse, carry positions across it.

use super::motion::is_word;
use ropey::Rope;
use similar::{Algorithm, DiffTag, DiffableStr};
use std::ops::Range;
use std::time::{Duration, Instant};

/// A comparison that takes longer than this settles for coarser edits.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::new(at..at, text)
    }

    pub fn delete(range: Range<usize>) -> Self {
        Self::new(range, "")
    }
}

/// Edits that happen at once. Their ranges are in the text before, in order, and do not overlap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Transaction {
    edits: Vec<Edit>,
}

impl Transaction {
    /// Where two edits overlap, the later one gives way.
    pub fn new(edits: impl IntoIterator<Item = Edit>) -> Self {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.sort_by_key(|edit| edit.range.start);
        let mut end = 0;
        for edit in &mut edits {
            edit.range = edit.range.start.max(end)..edit.range.end.max(edit.range.start).max(end);
            end = edit.range.end;
        }
        Self { edits }
    }

    /// Small edits that turn `old` into `new`, so that carets and marks in between stay on their code.
    pub fn between(old: &str, new: &str) -> Self {
        let deadline = Instant::now() + PATIENCE;
        let mut edits = Vec::new();
        for lines in Self::by_lines(old, new) {
            let start = lines.range.start;
            for (gone, come) in differences(&words(&old[lines.range]), &words(&lines.text), deadline) {
                edits.push(Edit::new(start + gone.start..start + gone.end, &lines.text[come]));
            }
        }
        Self { edits }
    }

    /// Edits of whole lines that turn `old` into `new`. Lines that were changed in place get one each.
    pub(super) fn by_lines(old: &str, new: &str) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (from, to) in differences(&old.tokenize_lines(), &new.tokenize_lines(), Instant::now() + PATIENCE) {
            let (gone, come) = (old[from.clone()].tokenize_lines(), new[to.clone()].tokenize_lines());
            if gone.len() == come.len() {
                let mut end = from.start;
                edits.extend(gone.iter().zip(come).map(|(gone, come)| {
                    end += gone.len();
                    Edit::new(end - gone.len()..end, come)
                }));
            } else {
                edits.push(Edit::new(from, &new[to]));
            }
        }
        edits
    }

    /// Whether every range can be cut out of `text`.
    pub(super) fn fits(&self, text: &str) -> bool {
        self.edits.iter().all(|edit| text.get(edit.range.clone()).is_some())
    }

    pub(super) fn changes(&self, text: &str) -> bool {
        self.edits.iter().any(|edit| text[edit.range.clone()] != edit.text)
    }

    /// Gives the transaction that undoes it.
    pub(super) fn apply(&self, rope: &mut Rope) -> Self {
        let undo = |(edit, (_, new)): (&Edit, (_, Range<usize>))| Edit::new(new, rope.byte_slice(edit.range.clone()));
        let inverse = Self { edits: self.edits.iter().zip(self.shift().0).map(undo).collect() };
        for edit in self.edits.iter().rev() {
            let start = rope.byte_to_char(edit.range.start);
            rope.remove(start..rope.byte_to_char(edit.range.end));
            rope.insert(start, &edit.text);
        }
        inverse
    }

    pub(super) fn shift(&self) -> Shift {
        let (mut old_end, mut new_end) = (0, 0);
        let pair = |edit: &Edit| {
            let start = new_end + (edit.range.start - old_end);
            (old_end, new_end) = (edit.range.end, start + edit.text.len());
            (edit.range.clone(), start..new_end)
        };
        Shift(self.edits.iter().map(pair).collect())
    }
}

/// Runs of word characters, and every other character alone.
fn words(text: &str) -> Vec<&str> {
    let mut rest = text;
    std::iter::from_fn(|| {
        let first = rest.chars().next()?;
        let length = rest.find(|c| !is_word(c)).unwrap_or(rest.len()).max(first.len_utf8());
        let word;
        (word, rest) = rest.split_at(length);
        Some(word)
    })
    .collect()
}

/// The stretches that differ, as bytes of the joined pieces.
fn differences(old: &[&str], new: &[&str], deadline: Instant) -> Vec<(Range<usize>, Range<usize>)> {
    let bytes = |pieces: &[&str]| pieces.iter().map(|piece| piece.len()).sum::<usize>();
    let (mut from, mut to) = (0..0, 0..0);
    let mut found = Vec::new();
    for operation in similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline)) {
        let (tag, gone, come) = operation.as_tag_tuple();
        from = from.end..from.end + bytes(&old[gone]);
        to = to.end..to.end + bytes(&new[come]);
        if tag != DiffTag::Equal {
            found.push((from.clone(), to.clone()));
        }
    }
    found
}

/// What a transaction does to positions: for each edit, its range before and after.
#[derive(Clone, Debug)]
pub(super) struct Shift(pub Vec<(Range<usize>, Range<usize>)>);

impl Shift {
    pub fn reversed(&self) -> Self {
        Self(self.0.iter().map(|(old, new)| (new.clone(), old.clone())).collect())
    }

    /// Where a position goes if it holds on to the text after it.
    pub fn start(&self, at: usize) -> usize {
        let next = self.0.partition_point(|(old, _)| old.end <= at);
        match self.0.get(next) {
            Some((old, new)) if old.start <= at => new.start,
            _ => self.past(next, at),
        }
    }

    /// Where a position goes if it holds on to the text before it.
    pub fn end(&self, at: usize) -> usize {
        self.past(self.0.partition_point(|(old, _)| old.start < at), at)
    }

    fn past(&self, edits: usize, at: usize) -> usize {
        self.0[..edits].last().map_or(at, |(old, new)| new.end + at.saturating_sub(old.end))
    }

    /// `None` when the text of the range is gone. Text inserted at either end stays outside.
    pub fn range(&self, range: &Range<usize>) -> Option<Range<usize>> {
        let start = self.start(range.start);
        if range.is_empty() {
            return Some(start..start);
        }
        let edit = self.0.get(self.0.partition_point(|(old, _)| old.end <= range.start));
        let swallowed = edit.is_some_and(|(old, _)| old.start <= range.start && range.end <= old.end && old != range);
        Some(start..self.end(range.end)).filter(|range| !swallowed && !range.is_empty())
    }
}
