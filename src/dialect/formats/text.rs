//! Code that is pieced together from the string literals of a JSON or JavaScript file.

use crate::syntax::{Decoded, Snippet};
use std::ops::Range;
use std::sync::Arc;

/// Text in which each byte knows its offset in the file.
#[derive(Clone, Default)]
pub struct Text {
    pub text: String,
    offsets: Vec<u32>,
    /// The offset just after the last byte.
    end: usize,
}

impl Text {
    /// Adds text that the file does not spell, in place of some that it does.
    pub fn push(&mut self, text: &str, place: Range<usize>) {
        self.text += text;
        self.offsets.resize(self.text.len(), place.start as u32);
        self.end = place.end;
    }

    pub fn push_at_end(&mut self, text: &str) {
        self.push(text, self.end..self.end);
    }

    pub fn append(&mut self, other: &Self) {
        self.text += &other.text;
        self.offsets.extend(&other.offsets);
        self.end = other.end;
    }

    /// Adds text from elsewhere in the file. A word is spelled out in place; more is kept apart by
    /// spaces, so that no token starts in one place and ends in another.
    pub fn insert(&mut self, other: &Self, place: Range<usize>) {
        if other.text.contains(char::is_whitespace) {
            self.push(" ", place.clone());
            self.append(other);
            self.push_at_end(" ");
            self.end = place.end;
        } else {
            self.push(&other.text, place);
        }
    }

    /// Adds the inside of a literal, with its escapes undone.
    pub fn push_escaped(&mut self, file: &str, range: Range<usize>) {
        let mut at = range.start;
        while let Some(next) = file[at..range.end].chars().next() {
            let (meant, length) =
                if next == '\\' { escape(&file[at..range.end]) } else { (Some(next), next.len_utf8()) };
            if let Some(meant) = meant {
                self.push(meant.encode_utf8(&mut [0; 4]), at..at + length);
            }
            at += length;
        }
        self.end = range.end;
    }

    pub fn start(&self) -> usize {
        self.offsets.first().map_or(self.end, |at| *at as usize)
    }

    pub fn snippet(&self, file: &Snippet) -> Snippet {
        let range = self.start().min(self.end)..self.end;
        if file.text.get(range.clone()) == Some(&self.text) {
            return Snippet { range, decoded: None, ..file.clone() };
        }
        let offsets = self.offsets.iter().copied().chain([self.end as u32]).collect();
        Snippet { range, decoded: Some(Arc::new(Decoded { text: self.text.clone(), offsets })), ..file.clone() }
    }
}

/// The character that a backslash starts, if any, and the length of the escape.
fn escape(text: &str) -> (Option<char>, usize) {
    let coded = |length: usize| {
        let code = u32::from_str_radix(text.get(2..length)?, 16).ok()?;
        // Halves of a surrogate pair can only stand in a comment.
        Some((Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)), length))
    };
    match text[1..].chars().next() {
        None => (None, 1),
        Some('\r') if text[2..].starts_with('\n') => (None, 3),
        Some('\r' | '\n') => (None, 2),
        Some('n') => (Some('\n'), 2),
        Some('r') => (Some('\r'), 2),
        Some('t') => (Some('\t'), 2),
        Some('b' | 'f' | 'v') => (Some(' '), 2),
        Some('u') => coded(6).unwrap_or((Some('u'), 2)),
        Some('x') => coded(4).unwrap_or((Some('x'), 2)),
        Some(other) => (Some(other), 1 + other.len_utf8()),
    }
}
