//! Lines, indents and commas: what lies between a scene's values.

use crate::scene::tokens::opaque_length;
use std::ops::Range;

/// As new values are given.
const INDENT: &str = "    ";
/// Of a new value that stays on one line.
const MOST_COLUMNS: usize = 88;

/// The first of these characters in some bytes that is in no comment and in no quotes.
pub fn find(text: &str, within: Range<usize>, wanted: &[char]) -> Option<usize> {
    let mut at = within.start;
    while let Some(letter) = text[at..within.end].chars().next() {
        if wanted.contains(&letter) {
            return Some(at);
        }
        at += opaque_length(&text[at..within.end]).unwrap_or(letter.len_utf8());
    }
    None
}

pub fn find_break(text: &str, within: Range<usize>) -> Option<usize> {
    find(text, within, &['\n', '\r'])
}

/// Where the next line starts, after a line end at `at`.
pub fn after_break(text: &str, at: usize) -> usize {
    at + if text[at..].starts_with("\r\n") { 2 } else { 1 }
}

pub fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

/// Of the line that holds an offset.
pub fn indent_at(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..at];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub fn is_blank(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' ' | b'\t'))
}

/// With each line after the first changed. A text in quotes or a comment that spans lines stays as it is.
fn map_lines(value: &str, line_end: &str, change: impl Fn(&str) -> String) -> String {
    let (mut out, mut start) = (String::new(), 0);
    loop {
        let end = find_break(value, start..value.len());
        let line = &value[start..end.unwrap_or(value.len())];
        out += &if start == 0 || line.is_empty() { line.into() } else { change(line) };
        let Some(end) = end else { return out };
        out += line_end;
        start = after_break(value, end);
    }
}

/// A value as it would be written at the margin.
pub fn lifted(text: &str, value: Range<usize>) -> String {
    let indent = indent_at(text, value.start);
    map_lines(&text[value], "\n", |line| line.strip_prefix(indent).unwrap_or(line).into())
}

/// How a scene ends and indents its lines.
pub struct Style<'a> {
    pub line_end: &'a str,
    pub unit: &'a str,
}

impl<'a> Style<'a> {
    pub const GIVEN: Style<'static> = Style { line_end: "\n", unit: INDENT };

    pub fn of(text: &'a str) -> Self {
        let line_end = text.find(['\n', '\r']).map_or("\n", |at| &text[at..after_break(text, at)]);
        let lines =
            text.split(['\n', '\r']).filter(|line| !line.trim_start().starts_with(['*', '/']) && !is_blank(line));
        let mut indents = lines.map(|line| indent_at(line, line.len()));
        Self { line_end, unit: indents.find(|it| !it.is_empty()).filter(|it| it.len() <= 8).unwrap_or(INDENT) }
    }

    /// A given value, with these indents.
    pub fn adopt(&self, value: &str) -> String {
        map_lines(value, "\n", |line| {
            let code = line.trim_start_matches(INDENT);
            self.unit.repeat((line.len() - code.len()) / INDENT.len()) + code
        })
    }

    /// For a place on a line with this indent.
    pub fn indented(&self, value: &str, indent: &str) -> String {
        map_lines(value, self.line_end, |line| format!("{indent}{line}"))
    }

    /// In brackets, at the margin: on one line if that is short, and otherwise with a line for each.
    pub fn bracketed(&self, [open, close]: [char; 2], items: Vec<String>) -> String {
        let line = items.join(", ");
        if !line.contains('\n') && line.chars().count() <= MOST_COLUMNS {
            let space = if open == '{' && !line.is_empty() { " " } else { "" };
            return format!("{open}{space}{line}{space}{close}");
        }
        let lines = items.iter().map(|item| format!("{}{},\n", self.unit, Style::GIVEN.indented(item, self.unit)));
        format!("{open}\n{}{close}", lines.collect::<String>())
    }
}

pub fn bracketed(brackets: [char; 2], items: Vec<String>) -> String {
    Style::GIVEN.bracketed(brackets, items)
}
