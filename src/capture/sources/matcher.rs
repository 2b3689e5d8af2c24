//! Finds a pattern in a compiled text, by backtracking.
//!
//! A hole takes the fewest balanced tokens that let the rest fit. An include stands for what it is known to
//! bring in, and only where that fits nowhere, for anything. A match is only a proposal: the preprocessor has the last word.

use super::compiled::Compiled;
use super::pattern::{IncludeKind, Pattern, Step};
use crate::dialect::named::Hole;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use std::collections::BTreeMap;
use std::ops::Range;

/// For one pattern in one text.
const MOST_MATCHES: usize = 32;
const MOST_WORK: usize = 4_000_000;
/// A leading hole has no start to go by, so it takes only the word or number that it is part of.
const LONGEST_LEADING_HOLE: usize = 3;

#[derive(Clone, Default)]
pub struct Match {
    pub tokens: Range<usize>,
    pub bytes: Range<usize>,
    pub gaps: Vec<Gap>,
    /// The user's words, and what the page had in their place.
    pub renames: BTreeMap<SmolStr, SmolStr>,
    pub tally: Tally,
}

/// How many of a match's tokens are of each kind.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub users: usize,
    pub in_known_chunks: usize,
    pub in_holes: usize,
    pub renamed: usize,
}

/// Bytes of a match that the user's code only stands for.
#[derive(Clone)]
pub struct Gap {
    pub kind: GapKind,
    pub bytes: Range<usize>,
}

#[derive(Clone)]
pub enum GapKind {
    Hole(Hole),
    Include { name: String, origin: IncludeKind },
}

#[derive(Clone, Copy, Default)]
struct State {
    step: usize,
    token: usize,
    tally: Tally,
    /// How many events led here.
    events: usize,
}

enum Event {
    Rename(SmolStr, SmolStr),
    Enter { step: usize, token: usize },
    Leave { token: usize },
    Skip { step: usize, tokens: Range<usize> },
}

/// A hole or an include that may yet be tried with an end at or after `end`.
struct Choice {
    state: State,
    end: usize,
}

pub struct Matcher<'a> {
    pattern: &'a Pattern,
    text: &'a Compiled,
    start: usize,
    /// A known include may have brought in something else.
    is_lenient: bool,
    events: Vec<Event>,
    choices: Vec<Choice>,
    /// The steps and ends that have been tried in vain, which keeps the work linear for each hole.
    tried: FxHashSet<(usize, usize)>,
    pub work: usize,
}

impl<'a> Matcher<'a> {
    pub fn new(pattern: &'a Pattern, text: &'a Compiled) -> Self {
        Self {
            pattern,
            text,
            start: 0,
            is_lenient: false,
            events: Vec::new(),
            choices: Vec::new(),
            tried: FxHashSet::default(),
            work: 0,
        }
    }

    /// The matches that start before a token, the last first.
    pub fn all_before(&mut self, end: usize) -> Vec<Match> {
        let knows_includes = self
            .pattern
            .steps
            .iter()
            .any(|it| matches!(it, Step::Include { origin, .. } if *origin != IncludeKind::Unknown));
        let found = self.scan(end, false);
        if found.is_empty() && knows_includes { self.scan(end, true) } else { found }
    }

    fn scan(&mut self, end: usize, is_lenient: bool) -> Vec<Match> {
        self.is_lenient = is_lenient;
        self.tried.clear();
        let found = (0..end).rev().filter_map(|start| self.at(start));
        found.filter(|it| !it.tokens.is_empty()).take(MOST_MATCHES).collect()
    }

    pub fn at(&mut self, start: usize) -> Option<Match> {
        if self.text.is_in_directive(start) {
            return None;
        }
        self.start = start;
        self.events.clear();
        self.choices.clear();
        let mut state = State { token: start, ..State::default() };
        while state.step < self.pattern.steps.len() || self.text.is_in_directive(state.token) {
            state.events = self.events.len();
            self.work += 1;
            if self.work > MOST_WORK {
                return None;
            }
            state = match self.advance(state) {
                Some(next) => next,
                None => self.backtrack()?,
            };
        }
        if !self.tried.is_empty() {
            self.tried = FxHashSet::default();
        }
        Some(self.finish(state))
    }

    fn advance(&mut self, mut state: State) -> Option<State> {
        match self.pattern.steps.get(state.step)? {
            Step::Token { text, is_users } => {
                let compiled = &self.text.tokens.get(state.token)?.text;
                if text != compiled {
                    if !self.pattern.may_become(text, compiled) {
                        return None;
                    }
                    self.rename(text, compiled.clone(), *is_users);
                    state.tally.renamed += usize::from(*is_users);
                }
                state.token += 1;
                state.tally.add(1, *is_users);
            }
            Step::Holes { .. } | Step::Include { origin: IncludeKind::Unknown, .. } => {
                self.choices.push(Choice { state, end: state.token });
                return None;
            }
            Step::Include { .. } => {
                self.choices.push(Choice { state, end: state.token });
                self.events.push(Event::Enter { step: state.step, token: state.token });
            }
            Step::EndOfInclude => self.events.push(Event::Leave { token: state.token }),
            Step::Loop { first, bound, body, is_users } => {
                let mut index = *first;
                while self.is_turn(body, state.token, index) {
                    state.token += body.len();
                    self.work += body.len();
                    index += 1;
                }
                if index > *first {
                    state.tally.add(body.len(), *is_users);
                }
                if bound.starts_with("NUM_") {
                    self.rename(bound, index.to_string().into(), *is_users);
                }
            }
        }
        state.step += 1;
        Some(state)
    }

    /// A chunk is saved as the page had it. Its counts of lights are kept, for code that the user has yet to write.
    fn rename(&mut self, word: &SmolStr, compiled: SmolStr, is_users: bool) {
        if is_users || word.starts_with("NUM_") {
            self.events.push(Event::Rename(word.clone(), compiled));
        }
    }

    /// Whether one turn of an unrolled loop starts at a token.
    fn is_turn(&self, body: &[SmolStr], start: usize, index: usize) -> bool {
        let index = index.to_string();
        body.iter().zip(start..).all(|(word, at)| {
            let compiled = self.text.token(at);
            word == compiled || (word == "i" && compiled == index) || self.pattern.may_become(word, compiled)
        })
    }

    fn backtrack(&mut self) -> Option<State> {
        loop {
            let Choice { mut state, end } = self.choices.pop()?;
            let Some(end) = self.next_end(state, end) else { continue };
            self.choices.push(Choice { state, end: end + 1 });
            self.events.truncate(state.events);
            self.events.push(Event::Skip { step: state.step, tokens: state.token..end });
            match &self.pattern.steps[state.step] {
                Step::Include { after, .. } => state.step = *after,
                _ => {
                    state.step += 1;
                    state.tally.in_holes += end - state.token;
                }
            }
            state.token = end;
            return Some(state);
        }
    }

    fn next_end(&mut self, state: State, least: usize) -> Option<usize> {
        let glue = match &self.pattern.steps[state.step] {
            Step::Holes { glue, .. } if glue.iter().any(|it| !it.is_empty()) => Some(glue),
            _ => None,
        };
        if let Step::Include { origin, is_repeat, .. } = &self.pattern.steps[state.step]
            && *origin != IncludeKind::Unknown
            && !self.is_lenient
        {
            return (*is_repeat && least == state.token).then_some(least);
        }
        let is_leading = state.token == self.start;
        let last = match glue {
            Some(glue) if !self.text.text[self.text.bytes(state.token..state.token).start..].starts_with(&glue[0]) => {
                return None;
            }
            Some(_) if is_leading => state.token + LONGEST_LEADING_HOLE,
            None if is_leading => state.token,
            _ => self.text.tokens.len(),
        };
        for end in least..=last {
            self.work += 1;
            if !self.text.is_balanced(state.token..end)? {
                continue;
            }
            match glue {
                Some(glue) if unglue(&self.text.text, self.text.bytes(state.token..end), glue).is_none() => {}
                None if !is_leading && !self.tried.insert((state.step, end)) => return None,
                _ => return Some(end),
            }
        }
        None
    }

    fn finish(&self, state: State) -> Match {
        let tokens = self.start..state.token;
        let mut found =
            Match { bytes: self.text.bytes(tokens.clone()), tokens, tally: state.tally, ..Match::default() };
        // Each open include, with its first token and the number of gaps before it.
        let mut open = Vec::new();
        for event in &self.events {
            match event {
                Event::Rename(word, compiled) => drop(found.renames.insert(word.clone(), compiled.clone())),
                Event::Enter { step, token } => open.push((*step, *token, found.gaps.len())),
                Event::Leave { token } => {
                    if let Some((step, start, gaps)) = open.pop()
                        && matches!(self.pattern.steps[step], Step::Include { origin: IncludeKind::Chunk, .. })
                    {
                        found.gaps.truncate(gaps);
                        found.gaps.extend(self.gaps(step, start..*token));
                    }
                }
                Event::Skip { step, tokens } => found.gaps.extend(self.gaps(*step, tokens.clone())),
            }
        }
        found
    }

    fn gaps(&self, step: usize, tokens: Range<usize>) -> Vec<Gap> {
        let bytes = self.text.bytes(tokens);
        match &self.pattern.steps[step] {
            // The preprocessor drops the same repeats as the bundler did.
            Step::Include { is_repeat: true, .. } if bytes.is_empty() => Vec::new(),
            Step::Include { name, origin, .. } => {
                vec![Gap { kind: GapKind::Include { name: name.clone(), origin: origin.clone() }, bytes }]
            }
            Step::Holes { holes, glue } => {
                let contents = unglue(&self.text.text, bytes, glue).unwrap_or_default();
                holes
                    .iter()
                    .zip(contents)
                    .map(|(hole, bytes)| Gap { kind: GapKind::Hole(hole.clone()), bytes })
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Tally {
    fn add(&mut self, tokens: usize, is_users: bool) {
        if is_users { self.users += tokens } else { self.in_known_chunks += tokens }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            users: self.users + other.users,
            in_known_chunks: self.in_known_chunks + other.in_known_chunks,
            in_holes: self.in_holes + other.in_holes,
            renamed: self.renamed + other.renamed,
        }
    }
}

/// What lies between the pieces of glue.
fn unglue(text: &str, bytes: Range<usize>, glue: &[String]) -> Option<Vec<Range<usize>>> {
    let [first, between @ .., last] = glue else { return None };
    let inner = text[bytes.clone()].strip_prefix(first)?.strip_suffix(last)?;
    let mut start = bytes.start + first.len();
    let end = start + inner.len();
    let mut contents = Vec::new();
    for piece in between {
        let length = text[start..end].find(piece)?;
        contents.push(start..start + length);
        start += length + piece.len();
    }
    contents.push(start..end);
    Some(contents)
}
