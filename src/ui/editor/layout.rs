//! Text on a grid of equal cells. A wide character takes two, and a tab runs to the next stop.
//!
//! Only the lines that are asked for are shaped. With wrapping, each line's count of rows is kept up edit by edit.

use crate::text::{Buffer, TAB_WIDTH, motion};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;
use unicode_width::UnicodeWidthStr;

/// A character that is not one byte in one cell.
#[derive(Debug)]
struct Wide {
    bytes: Range<usize>,
    columns: Range<usize>,
}

/// One line. Bytes count from the start of the text, and columns from the start of the line, as if it never wrapped.
#[derive(Debug)]
struct Shape {
    bytes: Range<usize>,
    wide: Vec<Wide>,
    /// Where each row starts.
    rows: Vec<usize>,
    /// The indentation of the rows after the first.
    hang: usize,
}

impl Shape {
    fn new(text: &str, bytes: Range<usize>, wrap: Option<usize>) -> Self {
        let mut shape = Self { rows: vec![bytes.start], bytes: bytes.clone(), wide: Vec::new(), hang: 0 };
        let mut at = bytes.start;
        while let Some(plain) =
            text.as_bytes()[at..bytes.end].iter().position(|&byte| byte == b'\t' || !byte.is_ascii())
        {
            let mut start = at + plain;
            // An accent belongs to the letter before it.
            if plain > 0 && motion::next_character(text, start - 1) > start {
                start -= 1;
            }
            at = motion::next_character(text, start).min(bytes.end);
            let column = shape.column(start);
            let width = match &text[start..at] {
                "\t" => TAB_WIDTH - column % TAB_WIDTH,
                character => character.width().clamp(1, 2),
            };
            shape.wide.push(Wide { bytes: start..at, columns: column..column + width });
        }
        if let Some(width) = wrap.filter(|&width| shape.column(bytes.end) > width) {
            shape.wrap(text, width);
        }
        shape
    }

    fn wrap(&mut self, text: &str, width: usize) {
        let code = self.bytes.start + motion::indentation(&text[self.bytes.clone()]).len();
        self.hang = (self.column(code) + 2).min(width / 2);
        let (mut start, mut room) = (self.bytes.start, width);
        loop {
            let limit = self.offset(self.column(start) + room);
            if limit == self.bytes.end || limit == start {
                return;
            }
            let half = self.offset(self.column(start) + room / 2).max(code).min(limit);
            let gap = text[half..limit].rfind(' ').or_else(|| text[half..limit].rfind([',', ';', '(']));
            start = gap.map_or(limit, |gap| motion::next_character(text, half + gap));
            room = width - self.hang;
            self.rows.push(start);
        }
    }

    fn column(&self, at: usize) -> usize {
        match self.wide[..self.wide.partition_point(|wide| wide.bytes.start < at)].last() {
            Some(wide) => wide.columns.end + at.saturating_sub(wide.bytes.end),
            None => at - self.bytes.start,
        }
    }

    /// The start of the character in a column, or the end of the line.
    fn offset(&self, column: usize) -> usize {
        let at = match self.wide[..self.wide.partition_point(|wide| wide.columns.start <= column)].last() {
            Some(wide) if column < wide.columns.end => wide.bytes.start,
            Some(wide) => wide.bytes.end + (column - wide.columns.end),
            None => self.bytes.start + column,
        };
        at.min(self.bytes.end)
    }
}

/// One row of the screen: a line, or part of a wrapped one. Its columns count from the left edge of the text.
#[derive(Clone, Debug)]
pub struct Row {
    /// Among all the rows of the text.
    pub index: usize,
    pub line: usize,
    pub bytes: Range<usize>,
    shape: Arc<Shape>,
}

impl Row {
    pub fn starts_line(&self) -> bool {
        self.bytes.start == self.shape.bytes.start
    }

    pub fn ends_line(&self) -> bool {
        self.bytes.end == self.shape.bytes.end
    }

    fn hang(&self) -> usize {
        if self.starts_line() { 0 } else { self.shape.hang }
    }

    pub fn column(&self, at: usize) -> usize {
        let at = at.clamp(self.bytes.start, self.bytes.end);
        self.shape.column(at) - self.shape.column(self.bytes.start) + self.hang()
    }

    /// The start of the character in a column, or the end of the row.
    pub fn offset(&self, column: usize) -> usize {
        self.shape.offset(self.shape.column(self.bytes.start) + column.saturating_sub(self.hang())).min(self.bytes.end)
    }

    /// The nearest place for a caret that shows on this row.
    pub fn caret(&self, text: &str, column: f32) -> usize {
        let left = self.offset(column as usize);
        let right = motion::next_character(text, left).min(self.bytes.end);
        let at = if 2.0 * column > (self.column(left) + self.column(right)) as f32 { right } else { left };
        if at == self.bytes.end && !self.ends_line() { motion::previous_character(text, at) } else { at }
    }

    /// The bytes and columns of each character in part of the row.
    pub fn characters(&self, bytes: Range<usize>) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        let mut wide = &self.shape.wide[self.shape.wide.partition_point(|wide| wide.bytes.start < bytes.start)..];
        let (mut at, mut column) = (bytes.start, self.column(bytes.start));
        std::iter::from_fn(move || {
            let (length, width) = match wide.split_first() {
                Some((first, rest)) if first.bytes.start == at => {
                    wide = rest;
                    (first.bytes.len(), first.columns.len())
                }
                _ => (1, 1),
            };
            at += length;
            column += width;
            (at <= bytes.end).then_some((at - length..at, column - width..column))
        })
    }
}

#[derive(Debug, Default)]
pub struct Layout {
    revision: u64,
    /// The columns in a row, when wrapping.
    wrap: Option<usize>,
    /// When wrapping: for each line, how many rows there are to its end.
    ends: Vec<usize>,
    shapes: FxHashMap<usize, Arc<Shape>>,
}

impl Layout {
    pub fn wrap(&self) -> Option<usize> {
        self.wrap
    }

    /// Call after any edit, before anything else.
    pub fn update(&mut self, buffer: &Buffer, wrap: Option<usize>) {
        if (self.revision, self.wrap) == (buffer.revision(), wrap) && self.shapes.len() < 1000 {
            return;
        }
        self.shapes.clear();
        let changed = buffer.changed_since(self.revision);
        let lines = buffer.line_count();
        // The line before counts too, since an edit can join its CR to an LF.
        let (head, tail) = match wrap == self.wrap {
            true => (buffer.line_of(changed.start).saturating_sub(1), lines - 1 - buffer.line_of(changed.end)),
            false => (0, 0),
        };
        self.revision = buffer.revision();
        self.wrap = wrap;
        let Some(width) = wrap else { return self.ends.clear() };

        let kept = self.ends.split_off(self.ends.len() - tail);
        let before_kept = self.ends.last().copied().unwrap_or(0);
        self.ends.truncate(head);
        let mut rows = self.ends.last().copied().unwrap_or(0);
        let (text, mut start) = (buffer.text(), buffer.line_start(head));
        for line in head..lines - tail {
            let end = motion::line_at(text, start).end;
            let is_short = end - start <= width && !text[start..end].contains('\t');
            rows += if is_short { 1 } else { self.shape(buffer, line).rows.len() };
            self.ends.push(rows);
            start = end + if text[end..].starts_with("\r\n") { 2 } else { 1 };
        }
        self.ends.extend(kept.iter().map(|end| end - before_kept + rows));
    }

    fn shape(&mut self, buffer: &Buffer, line: usize) -> &Arc<Shape> {
        self.shapes.entry(line).or_insert_with(|| Arc::new(Shape::new(buffer.text(), buffer.line(line), self.wrap)))
    }

    pub fn row_count(&self, buffer: &Buffer) -> usize {
        self.ends.last().copied().unwrap_or(buffer.line_count())
    }

    pub fn first_row(&self, line: usize) -> usize {
        line.checked_sub(1).and_then(|above| self.ends.get(above).copied()).unwrap_or(line)
    }

    /// Past the end, this is the last row.
    pub fn row(&mut self, buffer: &Buffer, index: usize) -> Row {
        let index = index.min(self.row_count(buffer) - 1);
        let line = if self.wrap.is_some() { self.ends.partition_point(|&end| end <= index) } else { index };
        let (shape, within) = (self.shape(buffer, line).clone(), index - self.first_row(line));
        let bytes = shape.rows[within]..shape.rows.get(within + 1).copied().unwrap_or(shape.bytes.end);
        Row { index, line, bytes, shape }
    }

    /// The row that shows a caret.
    pub fn row_of(&mut self, buffer: &Buffer, at: usize) -> Row {
        let line = buffer.line_of(at);
        let within = self.shape(buffer, line).rows.partition_point(|&start| start <= at) - 1;
        self.row(buffer, self.first_row(line) + within)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{Edit, Transaction, UndoStep};

    fn rows(layout: &mut Layout, buffer: &Buffer, wrap: usize) -> Vec<String> {
        layout.update(buffer, Some(wrap));
        (0..layout.row_count(buffer)).map(|index| buffer.text()[layout.row(buffer, index).bytes].to_owned()).collect()
    }

    #[test]
    fn wide_characters_accents_and_tabs_take_their_cells() {
        let buffer = Buffer::new("a草e\u{301}\tx");
        let row = Layout::default().row(&buffer, 0);
        let cells: Vec<_> = row.characters(row.bytes.clone()).map(|(_, columns)| columns).collect();
        assert_eq!(cells, [0..1, 1..3, 3..4, 4..8, 8..9]);
        assert_eq!([1.9, 2.1].map(|column| row.caret(buffer.text(), column)), [1, 4]);
    }

    #[test]
    fn lines_wrap_at_spaces_and_never_inside_a_character() {
        let buffer = Buffer::new("float a = bbb;\n草草草草草草草");
        assert_eq!(rows(&mut Layout::default(), &buffer, 11), ["float a = ", "bbb;", "草草草草草", "草草"]);
    }

    #[test]
    fn rows_after_edits_are_those_of_a_fresh_layout() {
        let parts = ["\n", "\r", "\r\n", "草草草", "\t", "\u{301}", "a long stretch of text", ""];
        let mut random = fastrand::Rng::with_seed(5);
        let (mut buffer, mut kept) = (Buffer::new(""), Layout::default());
        for _ in 0..400 {
            for _ in 0..random.usize(..3) {
                let text = buffer.text();
                let start = text.floor_char_boundary(random.usize(..=text.len()));
                let range = start..text.floor_char_boundary(start + random.usize(..12));
                buffer.apply(Transaction::new([Edit::new(range, parts[random.usize(..parts.len())])]), UndoStep::Alone);
            }
            assert_eq!(rows(&mut kept, &buffer, 10), rows(&mut Layout::default(), &buffer, 10));
        }
    }
}
