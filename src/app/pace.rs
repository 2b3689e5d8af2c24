//! Tells which numbers set the pace of an animation.
//!
//! A change to `speed` in `sin(time * speed)` moves the phase by the change times the clock, which
//! strobes once the clock has run a while. The clock is put back for such numbers, and for no others.

use crate::build::{Build, ControlKind};
use crate::source::Place;
use std::ops::Range;

/// Whether the uniform or constant of this name multiplies or divides time.
pub fn name_sets_pace(build: &Build, name: &str) -> bool {
    build.documents.iter().filter_map(|path| build.text(path)).any(|text| {
        let clocks = clocks(build, &text);
        words(&text).any(|(range, word)| word == name && multiplies(&text, range, &clocks))
    })
}

/// Whether the literal here, or the constant that it defines, multiplies or divides time.
pub fn number_sets_pace(build: &Build, number: &Place) -> bool {
    let defined = build.controls.iter().find(|control| match &control.kind {
        ControlKind::Constant { numbers, .. } => numbers.iter().any(|it| it.place.covers(number)),
        _ => false,
    });
    match (defined, build.text(&number.path)) {
        (Some(constant), _) => name_sets_pace(build, &constant.name),
        (None, Some(text)) => multiplies(&text, number.range.clone(), &clocks(build, &text)),
        (None, None) => false,
    }
}

fn clocks<'a>(build: &'a Build, text: &'a str) -> Vec<&'a str> {
    let bound = build.controls.iter().filter(|control| control.kind == ControlKind::Time);
    let supplied_by_hosts = ["time", "iTime", "iGlobalTime", "TIME", "fGlobalTime", "_Time"];
    with_derived(text, bound.map(|control| &*control.name).chain(supplied_by_hosts).collect())
}

/// Adds the variables that are set from a clock with no call between, and so grow with it.
fn with_derived<'a>(text: &'a str, mut clocks: Vec<&'a str>) -> Vec<&'a str> {
    for (target, value) in text.split(';').filter_map(|statement| statement.rsplit_once('=')) {
        if has_bare_clock(value, &clocks) {
            clocks.extend(words(target).last().map(|(_, name)| name).filter(|name| !clocks.contains(name)));
        }
    }
    clocks
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn words(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.split(|letter| !u8::try_from(letter).is_ok_and(is_word)).filter(|word| !word.is_empty()).map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        (start..start + word.len(), word)
    })
}

/// Whether a clock stands in `text` outside the arguments of any call.
fn has_bare_clock(text: &str, clocks: &[&str]) -> bool {
    let mut calls = Vec::new();
    text.split_inclusive(['(', ')']).any(|piece| {
        let found = !calls.contains(&true) && words(piece).any(|(_, word)| clocks.contains(&word));
        match piece.strip_suffix('(') {
            Some(before) => calls.push(before.trim_end().bytes().last().is_some_and(is_word)),
            None => drop(calls.pop()),
        }
        found
    })
}

/// Whether a clock is among the factors of the product that holds `factor`.
fn multiplies(text: &str, factor: Range<usize>, clocks: &[&str]) -> bool {
    fn reach<'a>(bytes: impl Iterator<Item = &'a u8>, open: u8, close: u8) -> usize {
        let mut depth = 0;
        let within = |&&byte: &&u8| {
            depth += i32::from(byte == open) - i32::from(byte == close);
            depth > 0 || (depth == 0 && (is_word(byte) || b" \t.*/()".contains(&byte)))
        };
        bytes.take_while(within).count()
    }
    let (Some(before), Some(after)) = (text.get(..factor.start), text.get(factor.end..)) else { return false };
    let start = factor.start - reach(before.as_bytes().iter().rev(), b')', b'(');
    let end = factor.end + reach(after.as_bytes().iter(), b'(', b')');
    text.get(start..end).is_some_and(|product| has_bare_clock(product, clocks))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_factors_of_time_set_the_pace() {
        let cases = [
            ("x = sin(time * k) * power;", true),
            ("x = sin ( time * speed ) * k;", false),
            ("x = k * sin(time);", false),
            ("x = (time + phase) * 2.0 / k;", true),
            ("x = time + k;", false),
            ("float t = time * 0.5; x = cos(k * t);", true),
            ("float wave = sin(time); x = wave * k;", false),
            ("// 草\nx = lifetime * k;", false),
        ];
        for (text, wanted) in cases {
            let at = text.find('k').unwrap();
            assert_eq!(multiplies(text, at..at + 1, &with_derived(text, vec!["time"])), wanted, "{text}");
        }
    }
}
