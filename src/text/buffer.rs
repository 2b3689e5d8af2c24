//! A text with its selections and its history. Every change goes through [`Buffer::commit`].

use super::history::{Entry, History};
use super::versions::{Version, Versions};
use super::{Edit, Selection, Selections, Style, Trail, Transaction, UndoStep, motion};
use ropey::Rope;
use std::cell::OnceCell;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

/// How many versions back the exact edits are known. Older texts are compared instead.
const VERSIONS_KEPT: usize = 256;

/// A copy is cheap, whatever the length of the text or of its history.
#[derive(Clone, Debug)]
pub struct Buffer {
    rope: Rope,
    /// The rope in one piece, made once a revision and shared with the compiler and the journal.
    flat: OnceCell<Arc<str>>,
    selections: Selections,
    pub(super) style: Style,
    history: History,
    revision: u64,
    /// Oldest first.
    versions: Arc<VecDeque<Arc<Version>>>,
    /// Closing brackets that the user did not type, and may type over. In order.
    pub(super) closers: Vec<usize>,
}

impl Buffer {
    pub fn new(text: &str) -> Self {
        Self {
            rope: Rope::from_str(text),
            flat: OnceCell::new(),
            selections: Selection::default().into(),
            style: Style::default().learn(text),
            history: History::default(),
            revision: 0,
            versions: Arc::default(),
            closers: Vec::new(),
        }
    }

    pub fn text(&self) -> &Arc<str> {
        self.flat.get_or_init(|| String::from(&self.rope).into())
    }

    /// Grows with every change, undo included.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn style(&self) -> Style {
        self.style
    }

    pub fn line_count(&self) -> usize {
        self.rope.len_lines()
    }

    /// Lines count from 0.
    pub fn line_of(&self, at: usize) -> usize {
        self.rope.byte_to_line(at.min(self.rope.len_bytes()))
    }

    /// Past the last line, this is the end of the text.
    pub fn line_start(&self, line: usize) -> usize {
        self.rope.line_to_byte(line.min(self.line_count()))
    }

    /// A line's bytes, without its line end.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start = self.line_start(line);
        start..start + self.text()[start..self.line_start(line + 1)].trim_end_matches(['\r', '\n']).len()
    }

    /// The caret's line and column, in characters, both from 1.
    pub fn position(&self) -> (usize, usize) {
        let head = self.selections.primary().head;
        let line = self.line_of(head);
        (line + 1, self.rope.byte_to_char(head) - self.rope.line_to_char(line) + 1)
    }

    pub fn selections(&self) -> &Selections {
        &self.selections
    }

    pub fn select(&mut self, selections: impl Into<Selections>) {
        self.settle(selections.into());
        let head = self.selections.primary().head;
        let ahead = head..=self.line(self.line_of(head)).end;
        self.closers.retain(|closer| ahead.contains(closer));
    }

    fn settle(&mut self, selections: Selections) {
        let settle = |at| motion::settle(self.text(), at);
        self.selections = selections.map(|old| Selection { anchor: settle(old.anchor), head: settle(old.head) });
    }

    /// Moves every caret. With `extend`, the anchors stay.
    pub fn move_carets(&mut self, extend: bool, mut to: impl FnMut(&str, Selection) -> usize) {
        self.select(self.selections.map(|old| {
            let head = to(self.text(), old);
            Selection { anchor: if extend { old.anchor } else { head }, head }
        }));
    }

    /// The selections stay on their text. False if nothing changed, or if the ranges do not fit this text.
    pub fn apply(&mut self, transaction: Transaction, step: UndoStep) -> bool {
        let shift = transaction.shift();
        let after = self.selections.map(|old| {
            if old.is_empty() {
                let replaced = shift.end(old.head);
                Selection::caret(replaced.max(shift.start(old.head)))
            } else {
                let start = shift.start(old.range().start);
                old.with_range(start..shift.end(old.range().end).max(start))
            }
        });
        self.commit(transaction, step, after)
    }

    /// Becomes `text` by the smallest edits.
    pub fn set_text(&mut self, text: &str, step: UndoStep) -> bool {
        self.style = self.style.learn(text);
        let caret = self.selections.primary().head;
        self.apply(Transaction::between(self.text(), text).parted_at(self.text(), caret), step)
    }

    /// Makes one edit for each selection, which gives way to a range within that edit's new text.
    pub(super) fn edit_each(&mut self, step: UndoStep, mut edit: impl FnMut(&Self, Selection) -> (Edit, Range<usize>)) {
        let mut parts: Vec<_> = self.selections.all().iter().map(|&old| edit(self, old)).collect();
        parts.sort_by_key(|(edit, _)| edit.range.start);
        let (edits, within): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let transaction = Transaction::new(edits);
        let placed = transaction.shift().0.into_iter().zip(within);
        let after = placed.map(|((_, new), within)| Selection::from(new.start + within.start..new.start + within.end));
        self.commit(transaction, step, Selections::new(after, self.selections.primary_index()));
    }

    pub(super) fn commit(&mut self, transaction: Transaction, step: UndoStep, after: Selections) -> bool {
        if !transaction.fits(self.text()) {
            return false;
        }
        let before = self.selections.clone();
        let inverse = transaction.changes(self.text()).then(|| self.change(&transaction));
        self.settle(after);
        inverse.map(|inverse| self.history.record(step, inverse, before, self.selections.clone())).is_some()
    }

    fn change(&mut self, transaction: &Transaction) -> Transaction {
        let shift = transaction.shift();
        self.closers = self.closers.iter().filter_map(|&at| Some(shift.range(&(at..at + 1))?.start)).collect();
        let versions = Arc::make_mut(&mut self.versions);
        if versions.len() == VERSIONS_KEPT {
            versions.pop_front();
        }
        versions.push_back(Version { rope: self.rope.clone(), to_next: shift }.into());
        self.revision += 1;
        self.flat.take();
        transaction.apply(&mut self.rope)
    }

    /// The next edit starts a new undo step.
    pub fn end_step(&mut self) {
        self.history.open = None;
    }

    /// How many can be undone.
    pub fn steps(&self) -> usize {
        self.history.undo.len()
    }

    pub fn undo(&mut self) -> bool {
        let Some(entry) = Arc::make_mut(&mut self.history.undo).pop() else { return false };
        let inverse = self.replay(&entry);
        Arc::make_mut(&mut self.history.redo).push(inverse);
        true
    }

    pub fn redo(&mut self) -> bool {
        let Some(entry) = Arc::make_mut(&mut self.history.redo).pop() else { return false };
        let inverse = self.replay(&entry);
        Arc::make_mut(&mut self.history.undo).push(inverse);
        true
    }

    fn replay(&mut self, entry: &Entry) -> Arc<Entry> {
        self.end_step();
        let transactions = entry.transactions.iter().rev().map(|transaction| self.change(transaction).into()).collect();
        self.selections = entry.restores.clone();
        Entry { transactions, restores: entry.leaves.clone(), leaves: entry.restores.clone() }.into()
    }

    /// Takes back the change that once led from `before` to `after`, and keeps every edit made since.
    pub fn take_back(&mut self, before: &str, after: &Arc<str>) {
        let since = self.trail(after, self.text());
        let mut edits = Vec::new();
        for edit in Transaction::least_between(after, before).edits() {
            let remains = since.remains(&edit.range);
            let start = match remains.first() {
                Some(first) => first.start,
                None if edit.range.is_empty() => since.follow_loosely(&edit.range).start,
                // The user has replaced all of it.
                None => continue,
            };
            edits.push(Edit::insert(start, &edit.text));
            edits.extend(remains.into_iter().map(Edit::delete));
        }
        self.apply(Transaction::new(edits), UndoStep::Alone);
    }

    fn versions_since(&self, revision: u64) -> Option<impl Iterator<Item = &Arc<Version>>> {
        let count = usize::try_from(self.revision.checked_sub(revision)?).ok()?;
        Some(self.versions.range(self.versions.len().checked_sub(count)?..))
    }

    /// Where a range of an earlier revision is now. `None` if its text is gone, or the revision is too old.
    pub fn follow(&self, revision: u64, range: &Range<usize>) -> Option<Range<usize>> {
        self.versions_since(revision)?.try_fold(range.clone(), |range, version| version.to_next.range(&range))
    }

    /// Everything before and after this range of the present text is as it was at `revision`.
    pub fn changed_since(&self, revision: u64) -> Range<usize> {
        let length = self.rope.len_bytes();
        let Some(versions) = self.versions_since(revision) else { return 0..length };
        let (mut head, mut tail) = (length, length);
        for version in versions {
            let (rope, shift) = (&version.rope, &version.to_next);
            head = shift.0.first().map_or(head, |(old, _)| head.min(old.start));
            tail = shift.0.last().map_or(tail, |(old, _)| tail.min(rope.len_bytes() - old.end));
        }
        head..(length - tail).max(head)
    }

    /// The text as it is now, and as it lately was.
    pub fn versions(&self) -> Versions {
        Versions { now: self.text().clone(), earlier: self.versions.clone() }
    }

    /// See [`Versions::trail`].
    pub fn trail(&self, from: &Arc<str>, to: &Arc<str>) -> Trail {
        self.versions().trail(from, to)
    }
}
