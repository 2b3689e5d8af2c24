//! Changes to whole words, numbers and bracketed groups, which get past a lexer more often than changes to bytes.

use super::input::Dice;
use std::ops::Range;

const NUMBERS: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "5",
    "-1",
    "0.5",
    "17",
    "255",
    "256",
    "65536",
    "2147483647",
    "-2147483648",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "18446744073709551615",
    "1e30",
    "1e999",
    "-1e999",
    "1e-999",
    "null",
];
/// Of two, three and four bytes; one whose lower case is longer; and spaces and line ends that are easy to forget.
const LETTERS: &[&str] = &["é", "草", "🌿", "İ", "\u{a0}", "\u{3000}", "\u{feff}", "\r", "\r\n", "\\\n", "\t", "\0"];

pub fn mutate(text: &mut Vec<u8>, words: &[String], dice: &mut Dice) {
    let (at, other) = (dice.below(text.len() + 1), dice.below(text.len() + 1));
    let word = dice.pick(words).map_or(&[][..], |it| it.as_bytes());
    let (range, new): (_, Vec<u8>) = match dice.below(11) {
        0 => (word_from(text, at), word.into()),
        1 => (at..at, word.into()),
        2 => (word_from(text, at), text[word_from(text, other)].into()),
        3 | 4 => (number_from(text, at), NUMBERS[dice.below(NUMBERS.len())].into()),
        5 => (at..at, LETTERS[dice.below(LETTERS.len())].into()),
        6 => (group_from(text, at), text[group_from(text, other)].into()),
        7 => (word_from(text, at), text[group_from(text, other)].into()),
        8 => (clause_at(text, at), Vec::new()),
        9 => (clause_at(text, at), [&text[clause_at(text, other)], &text[clause_at(text, at)]].concat()),
        _ => {
            let range = if dice.below(2) == 0 { clause_at(text, at) } else { at..text.len().min(at + dice.below(6)) };
            (range.clone(), text[range].repeat(2 << dice.below(7)))
        }
    };
    text.splice(range, new);
}

fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// Where the next byte that passes the test is, or the end.
fn next(text: &[u8], from: usize, test: impl Fn(&u8) -> bool) -> usize {
    text[from..].iter().position(test).map_or(text.len(), |at| from + at)
}

fn word_from(text: &[u8], at: usize) -> Range<usize> {
    let start = next(text, next(text, at, |it| !is_in_word(it)), is_in_word);
    start..next(text, start, |it| !is_in_word(it))
}

fn number_from(text: &[u8], at: usize) -> Range<usize> {
    let is_start = |at: &usize| text[*at].is_ascii_digit() && (*at == 0 || !is_in_word(&text[at - 1]));
    let start = (at..text.len()).find(is_start).unwrap_or(text.len());
    start..next(text, start, |it| !it.is_ascii_digit() && *it != b'.')
}

fn group_from(text: &[u8], at: usize) -> Range<usize> {
    let (start, mut depth) = (next(text, at, |it| b"([{".contains(it)), 0);
    let length = text[start..].iter().position(|byte| {
        depth += i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte));
        depth == 0
    });
    start..length.map_or(start, |length| start + length + 1)
}

/// A statement, an item or a line, with what ends it.
fn clause_at(text: &[u8], at: usize) -> Range<usize> {
    let start = text[..at].iter().rposition(|it| b";,{\n".contains(it)).map_or(0, |at| at + 1);
    start..text.len().min(next(text, at, |it| b";,\n".contains(it)) + 1)
}
