//! Carets and selections. The anchor stays where a selection began; the head is the caret.

use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    pub anchor: usize,
    pub head: usize,
}

impl Selection {
    pub fn caret(at: usize) -> Self {
        Self { anchor: at, head: at }
    }

    pub fn range(self) -> Range<usize> {
        self.anchor.min(self.head)..self.anchor.max(self.head)
    }

    pub fn is_empty(self) -> bool {
        self.anchor == self.head
    }

    /// Covers `range`, and points the same way as this one.
    pub(super) fn with_range(self, range: Range<usize>) -> Self {
        if self.head < self.anchor { Self { anchor: range.end, head: range.start } } else { range.into() }
    }
}

impl From<Range<usize>> for Selection {
    fn from(range: Range<usize>) -> Self {
        Self { anchor: range.start, head: range.end }
    }
}

/// At least one selection, in order, with none overlapping. The view follows the primary one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selections {
    list: Vec<Selection>,
    primary: usize,
}

impl Selections {
    pub fn new(list: impl IntoIterator<Item = Selection>, primary: usize) -> Self {
        let mut numbered: Vec<_> = list.into_iter().enumerate().collect();
        numbered.sort_by_key(|(_, selection)| (selection.range().start, selection.range().end));
        let mut merged = Self { list: Vec::new(), primary: 0 };
        for (index, next) in numbered {
            let Range { start, end } = next.range();
            let joins = |last: &Selection| start < last.range().end + usize::from(last.is_empty() || next.is_empty());
            match merged.list.last_mut() {
                Some(last) if joins(last) => {
                    let leader = if last.is_empty() { next } else { *last };
                    *last = leader.with_range(last.range().start..end.max(last.range().end));
                }
                _ => merged.list.push(next),
            }
            if index == primary {
                merged.primary = merged.list.len() - 1;
            }
        }
        if merged.list.is_empty() { Selection::default().into() } else { merged }
    }

    pub fn all(&self) -> &[Selection] {
        &self.list
    }

    pub fn primary(&self) -> Selection {
        self.list[self.primary]
    }

    pub(super) fn primary_index(&self) -> usize {
        self.primary
    }

    pub fn map(&self, change: impl FnMut(Selection) -> Selection) -> Self {
        Self::new(self.list.iter().copied().map(change), self.primary)
    }

    /// With one more, which becomes the primary.
    pub fn with(&self, added: Selection) -> Self {
        Self::new(self.list.iter().copied().chain([added]), self.list.len())
    }
}

impl From<Selection> for Selections {
    fn from(selection: Selection) -> Self {
        Self { list: vec![selection], primary: 0 }
    }
}

impl From<Range<usize>> for Selections {
    fn from(range: Range<usize>) -> Self {
        Selection::from(range).into()
    }
}
