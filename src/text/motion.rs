//! Where a caret goes: by character, word and line. A character is what a reader sees as one, and CRLF is one.

use std::ops::Range;
use unicode_segmentation::GraphemeCursor;

pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn next_character(text: &str, at: usize) -> usize {
    GraphemeCursor::new(at, text.len(), true).next_boundary(text, 0).ok().flatten().unwrap_or(text.len())
}

pub fn previous_character(text: &str, at: usize) -> usize {
    GraphemeCursor::new(at, text.len(), true).prev_boundary(text, 0).ok().flatten().unwrap_or(0)
}

/// The nearest place at or before `at` where a caret may stand.
pub fn settle(text: &str, at: usize) -> usize {
    let at = text.floor_char_boundary(at);
    at - usize::from(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
}

fn ends_line(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// The line round a position, without its line end.
pub fn line_at(text: &str, at: usize) -> Range<usize> {
    let at = settle(text, at);
    let (before, after) = text.as_bytes().split_at(at);
    let start = before.iter().rposition(ends_line).map_or(0, |end| end + 1);
    start..at + after.iter().position(ends_line).unwrap_or(after.len())
}

pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Word,
    Space,
    LineEnd,
    Sign,
}

fn class(character: char) -> Class {
    match character {
        '\r' | '\n' => Class::LineEnd,
        _ if character.is_whitespace() => Class::Space,
        _ if is_word(character) => Class::Word,
        _ => Class::Sign,
    }
}

fn run_end(text: &str, at: usize, kind: Class) -> usize {
    text.len() - text[at..].trim_start_matches(|c| class(c) == kind).len()
}

fn run_start(text: &str, at: usize, kind: Class) -> usize {
    text[..at].trim_end_matches(|c| class(c) == kind).len()
}

pub fn next_word(text: &str, at: usize) -> usize {
    let start = run_end(text, at, Class::Space);
    match text[start..].chars().next().map(class) {
        Some(Class::LineEnd) if start == at => next_character(text, at),
        Some(Class::LineEnd) | None => start,
        Some(kind) => run_end(text, start, kind),
    }
}

pub fn previous_word(text: &str, at: usize) -> usize {
    let end = run_start(text, at, Class::Space);
    match text[..end].chars().next_back().map(class) {
        Some(Class::LineEnd) if end == at => previous_character(text, at),
        Some(Class::LineEnd) | None => end,
        Some(kind) => run_start(text, end, kind),
    }
}

/// The word that touches a position. It is empty if none does.
pub fn word_at(text: &str, at: usize) -> Range<usize> {
    run_start(text, at, Class::Word)..run_end(text, at, Class::Word)
}

/// What a double click selects: a number with its point, a word, or a run of spaces or signs.
pub fn unit_at(text: &str, at: usize) -> Range<usize> {
    let word = super::number::digits_at(text, at).unwrap_or_else(|| word_at(text, at));
    match text[at..].chars().next().map(class) {
        Some(kind @ (Class::Space | Class::Sign)) if word.is_empty() => {
            run_start(text, at, kind)..run_end(text, at, kind)
        }
        _ => word,
    }
}

/// The first character of the line's code, or from there the very start.
pub fn home(text: &str, at: usize) -> usize {
    let line = line_at(text, at);
    let code = line.start + indentation(&text[line.clone()]).len();
    if at == code { line.start } else { code }
}
