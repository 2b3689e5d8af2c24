//! Joins the user's unsaved edits with a change that was made outside, line by line.
//!
//! Changes to neighbouring lines do not collide, as they would in a merge of branches: sliders sit on such lines.

use super::{Edit, Style, Transaction};
use std::ops::Range;

/// What stands where both changed the same lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Mine,
    Theirs,
    /// Mine, and theirs below.
    Both,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Collision {
    /// In my text, from 1.
    pub line: usize,
    pub mine: String,
    pub theirs: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Merged {
    pub text: String,
    pub collisions: Vec<Collision>,
}

pub fn merge(base: &str, mine: &str, theirs: &str, keep: Keep) -> Merged {
    if mine == base || mine == theirs {
        return Merged { text: theirs.into(), collisions: Vec::new() };
    }
    let (old_style, style) = (Style::default().learn(base), Style::default().learn(theirs));
    // A tool that only converted the line ends has not changed every line.
    let converted = old_style.line_end != style.line_end && theirs.contains(style.line_end);
    let adopt = |text: &str| if converted { style.adopt(text) } else { text.to_owned() };
    let (base, mine) = (adopt(base), adopt(mine));

    let changes =
        |side: usize, text: &str| Transaction::by_lines(&base, text).into_iter().map(move |edit| (side, edit));
    let mut changes: Vec<_> = changes(0, &mine).chain(changes(1, theirs)).collect();
    changes.sort_by_key(|(_, edit)| (edit.range.start, edit.range.end));

    let mut merged = Merged { text: String::new(), collisions: Vec::new() };
    let mut push = |lines: &str| {
        if !lines.is_empty() && !merged.text.is_empty() && !merged.text.ends_with(['\r', '\n']) {
            merged.text.push_str(style.line_end);
        }
        merged.text.push_str(lines);
    };
    let (mut rest, mut done, mut my_line) = (changes.as_slice(), 0, 1);
    let line_count = |text: &str| text.matches(&style.line_end[style.line_end.len() - 1..]).count();
    while let Some((count, span)) = cluster(rest) {
        let [mine, theirs] = [0, 1].map(|side| version(&base, &span, &rest[..count], side));
        push(&base[done..span.start]);
        my_line += line_count(&base[done..span.start]);
        let (old, line) = (&base[span.clone()], my_line);
        my_line += line_count(&mine);
        if mine == old || mine == theirs {
            push(&theirs);
        } else if theirs == old {
            push(&mine);
        } else {
            push(if keep == Keep::Theirs { "" } else { &mine });
            push(if keep == Keep::Mine { "" } else { &theirs });
            merged.collisions.push(Collision { line, mine, theirs });
        }
        (rest, done) = (&rest[count..], span.end);
    }
    push(&base[done..]);
    merged
}

/// How many of the first changes bear on each other, and the bytes of the base that they cover.
fn cluster(changes: &[(usize, Edit)]) -> Option<(usize, Range<usize>)> {
    let mut span = changes.first()?.1.range.clone();
    // Lines that both sides added at one place must not come out twice.
    let repeats = |added: &Edit, other: &Edit| {
        added.range.is_empty() && (other.range.is_empty() || other.text.contains(&added.text))
    };
    let joins = |pair: &&[(usize, Edit)]| {
        let (last, next) = (&pair[0].1, &pair[1].1);
        let meets = next.range.start == span.end && (repeats(last, next) || repeats(next, last));
        let joins = next.range.start < span.end || meets;
        span.end = if joins { span.end.max(next.range.end) } else { span.end };
        joins
    };
    let count = 1 + changes.windows(2).take_while(joins).count();
    Some((count, span))
}

/// What one side made of a span of the base.
fn version(base: &str, span: &Range<usize>, changes: &[(usize, Edit)], side: usize) -> String {
    let (mut text, mut done) = (String::new(), span.start);
    for (_, edit) in changes.iter().filter(|change| change.0 == side) {
        text.extend([&base[done..edit.range.start], &edit.text]);
        done = edit.range.end;
    }
    text + &base[done..span.end]
}
