//! Works out a script's strings without running it: literals, `+`, `[...].join()`, and `${name}`
//! where the name was given a string or a number, or was imported from a file.

use super::lexer::{Kind, lex};
use crate::dialect::formats::text::Text;
use crate::syntax::NESTING_LIMIT;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// How many bytes names may bring into strings, in all.
pub const GROWTH_LIMIT: usize = 16 << 20;

#[derive(Clone, Default)]
pub struct Value {
    pub text: Text,
    /// The first part that only running the script could tell.
    pub unknown: Option<Range<usize>>,
    /// The first choice between two strings, of which the first was taken.
    pub guessed: Option<Range<usize>>,
}

impl Value {
    fn inherit_doubts(&mut self, part: Self) {
        self.unknown = self.unknown.take().or(part.unknown);
        self.guessed = self.guessed.take().or(part.guessed);
    }
}

/// A name, and whether it is an object's member.
type Name<'a> = (&'a str, bool);

pub struct Script<'a> {
    pub file: &'a str,
    pub tokens: Vec<(Kind, Range<usize>)>,
    named: FxHashMap<Name<'a>, Value>,
    at: usize,
    depth: usize,
    pub grown: usize,
}

impl<'a> Script<'a> {
    pub fn new(file: &'a str, parts: &[Range<usize>]) -> Self {
        let tokens = parts.iter().flat_map(|part| lex(file, part.clone())).collect();
        Self { file, tokens, named: FxHashMap::default(), at: 0, depth: 0, grown: 0 }
    }

    /// Empty past either end.
    pub fn word(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |(_, range)| &self.file[range.clone()])
    }

    pub fn kind(&self, at: usize) -> Option<Kind> {
        self.tokens.get(at).map(|(kind, _)| *kind)
    }

    /// The name in `name = `, `name: ` or `name = glsl`, before this token.
    fn name_before(&self, at: usize) -> Name<'a> {
        let back = |steps: usize| self.word(at.wrapping_sub(steps));
        let sign = if self.kind(at.wrapping_sub(1)) == Some(Kind::Word) { 2 } else { 1 };
        match (back(sign), back(sign + 1), back(sign + 2)) {
            ("=", "string" | "number", ":") => (back(sign + 3), false),
            ("=", name, before) => (name, before == "."),
            (":", name, _) => (name.trim_matches(['"', '\'']), true),
            _ => ("", false),
        }
    }

    /// The last value of a variable.
    pub fn variable(&self, name: &'a str) -> Option<&str> {
        self.named.get(&(name, false)).map(|value| &*value.text.text)
    }

    /// Forgets a variable that is changed here, as by `+=` or `++`.
    fn notice_change(&mut self, at: usize) {
        let (operator, next) = (self.word(at + 1), self.word(at + 2));
        if matches!(operator, "+" | "-" | "*" | "/") && (next == "=" || next == operator) {
            self.named.remove(&(self.word(at), self.word(at.wrapping_sub(1)) == "."));
        }
    }

    /// Every string, in order, with the name that it is given.
    pub fn strings(&mut self) -> Vec<(&'a str, Value)> {
        let mut found = Vec::new();
        while self.at < self.tokens.len() {
            let (start, name) = (self.at, self.name_before(self.at));
            self.notice_change(start);
            let is_join = self.word(start) == "[" && self.word(start + 1) != "[";
            let value = match self.kind(start) {
                Some(Kind::Quoted) if self.word(start.wrapping_sub(1)) == "from" => {
                    let path = self.word(start).trim_matches(['"', '\'']);
                    let include = format!("\n#include \"{}\"\n", path.split('?').next().unwrap_or(path));
                    self.named
                        .insert((self.word(start.wrapping_sub(2)), false), self.computed(&include, start..start + 1));
                    None
                }
                Some(Kind::Quoted | Kind::Template | Kind::Number) => self.sum(),
                Some(Kind::Word) if self.word(start + 1) == "+" && self.word(start.wrapping_sub(1)) != "." => {
                    self.sum()
                }
                _ if is_join || (self.word(start) == "-" && !name.0.is_empty()) => self.sum(),
                _ => None,
            };
            self.named.remove(&name);
            let Some(value) = value else {
                self.at = start + 1;
                continue;
            };
            // A number is only known if nothing more is done to it.
            let is_whole = self.kind(self.at) != Some(Kind::Other) || matches!(self.word(self.at), ";" | "," | "}");
            if !name.0.is_empty() && is_whole {
                self.named.insert(name, value.clone());
            }
            found.push((name.0, value));
        }
        found
    }

    fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        let last = self.tokens.len() - 1;
        self.tokens[tokens.start.min(last)].1.start
            ..self.tokens[tokens.end.max(tokens.start + 1).min(last + 1) - 1].1.end
    }

    fn computed(&self, text: &str, tokens: Range<usize>) -> Value {
        let mut value = Value::default();
        value.text.push(text, self.bytes(tokens));
        value
    }

    fn eat(&mut self, words: &[&str]) -> bool {
        let fits = words.iter().enumerate().all(|(ahead, word)| self.word(self.at + ahead) == *word);
        self.at += if fits { words.len() } else { 0 };
        fits
    }

    fn sum(&mut self) -> Option<Value> {
        self.depth += 1;
        let mut sum = if self.depth < NESTING_LIMIT { self.term() } else { None };
        // Numbers add, and do not join.
        while let Some(sum) =
            sum.as_mut().filter(|it| it.text.text.parse::<f64>().is_err() && self.word(self.at) == "+")
        {
            self.at += 1;
            let start = self.at;
            let next = self
                .term()
                .unwrap_or_else(|| Value { unknown: Some(self.bytes(start..start + 1)), ..Value::default() });
            // Without a space, the last token would reach over the quotes into the next string.
            let joins = |it: char| it.is_ascii_alphanumeric() || "_.(".contains(it);
            if sum.text.text.ends_with(joins) && !next.text.text.starts_with(joins) {
                sum.text.push_at_end(" ");
            }
            sum.text.append(&next.text);
            sum.inherit_doubts(next);
        }
        self.depth -= 1;
        sum
    }

    fn term(&mut self) -> Option<Value> {
        let (start, (kind, range)) = (self.at, self.tokens.get(self.at)?.clone());
        let mut value = Value::default();
        match kind {
            Kind::Quoted => {
                value.text.push_escaped(self.file, range.start + 1..range.end - 1);
                self.at += 1;
            }
            Kind::Template if self.word(start).starts_with('`') => return Some(self.template()),
            Kind::Number => return self.number(start, 1.0),
            _ if self.eat(&["-"]) => return self.number(start, -1.0),
            Kind::Word => return self.reference(),
            _ if self.eat(&["["]) => return self.joined(),
            _ => return None,
        }
        Some(value)
    }

    /// Spelled as JavaScript would, so `1.0` is `1`. `start` is its first token, which may be a sign.
    fn number(&mut self, start: usize, sign: f64) -> Option<Value> {
        let digits = self.word(self.at).parse::<f64>().ok().filter(|it| it.is_finite())?;
        self.at += 1;
        Some(self.computed(&(sign * digits).to_string(), start..self.at))
    }

    /// `a.b.name`, with perhaps `.toFixed(n)`; or one of three.js's chunks.
    fn reference(&mut self) -> Option<Value> {
        let start = self.at;
        while self.word(self.at + 1) == "." && self.word(self.at + 3) != "(" {
            self.at += 2;
        }
        let (owner, mut name) = (self.word(self.at.wrapping_sub(2)), self.word(self.at));
        let is_member = self.at > start;
        self.at += 1;
        let is_indexed = name == "ShaderChunk" && self.word(self.at) == "[";
        if is_indexed {
            name = self.word(self.at + 1).trim_matches(['"', '\'']);
            self.at += 3;
        }
        if is_indexed || owner == "ShaderChunk" {
            return Some(self.computed(&format!("\n#include <{name}>\n"), start..self.at));
        }
        self.grown += self.named.get(&(name, is_member))?.text.text.len();
        let mut known = self.named.get(&(name, is_member)).filter(|_| self.grown <= GROWTH_LIMIT)?.clone();
        if self.eat(&[".", "toFixed", "("]) {
            let (number, digits) =
                (known.text.text.parse::<f64>().ok()?, self.word(self.at).parse::<u8>().ok()?.into());
            known = self.computed(&format!("{number:.digits$}"), start..self.at);
            self.at += 2;
        }
        let mut value = Value::default();
        value.text.insert(&known.text, self.bytes(start..self.at));
        value.inherit_doubts(known);
        Some(value)
    }

    fn template(&mut self) -> Value {
        let mut value = Value::default();
        while let Some((_, run)) = self.tokens.get(self.at).cloned() {
            let inside = &self.file[run.start + 1..run.end];
            let (text, goes_on) =
                inside.strip_suffix("${").map_or((inside.strip_suffix('`').unwrap_or(inside), false), |it| (it, true));
            value.text.push_escaped(self.file, run.start + 1..run.start + 1 + text.len());
            self.at += 1;
            if !goes_on {
                break;
            }
            let start = self.at;
            let inner = self.sum();
            let is_known = self.kind(self.at) == Some(Kind::Template) && self.word(self.at).starts_with('}');
            self.at = if is_known { self.at } else { self.next_run(start) };
            let hole = run.end - 2..self.tokens.get(self.at).map_or(run.end, |(_, next)| next.start + 1);
            match inner.filter(|_| is_known).or_else(|| self.first_choice(start, hole.clone())) {
                Some(inner) => {
                    value.text.insert(&inner.text, hole);
                    value.inherit_doubts(inner);
                }
                None => value.unknown = value.unknown.or(Some(hole)),
            }
        }
        value
    }

    /// For tokens up to here that end in `? "a" : "b"`, the first string.
    fn first_choice(&self, start: usize, hole: Range<usize>) -> Option<Value> {
        let mark = self.at.checked_sub(4).filter(|mark| *mark > start && self.word(*mark) == "?")?;
        let is_choice =
            self.word(mark + 2) == ":" && [1, 3].iter().all(|at| self.kind(mark + at) == Some(Kind::Quoted));
        let quoted = &self.tokens[is_choice.then_some(mark + 1)?].1;
        let mut value = Value { guessed: Some(hole), ..Value::default() };
        value.text.push_escaped(self.file, quoted.start + 1..quoted.end - 1);
        Some(value)
    }

    /// The run that ends the `${` before this token, past any templates within.
    fn next_run(&self, from: usize) -> usize {
        let mut open = 0;
        let mut runs = (from..self.tokens.len()).filter(|at| self.kind(*at) == Some(Kind::Template));
        let found = runs.find(|at| {
            let run = self.word(*at);
            let is_ours = open == 0 && run.starts_with('}');
            open += i32::from(run.ends_with("${")) - i32::from(run.starts_with('}'));
            is_ours
        });
        found.unwrap_or(self.tokens.len())
    }

    /// The rest of `["a", "b"].join("\n")`.
    fn joined(&mut self) -> Option<Value> {
        let mut parts = Vec::new();
        while !self.eat(&["]"]) {
            parts.push(self.sum()?);
            if !self.eat(&[","]) && self.word(self.at) != "]" {
                return None;
            }
        }
        self.eat(&[".", "join", "("]).then_some(())?;
        let separator = self.sum().filter(|it| it.text.text.len() <= 16)?.text.text;
        self.eat(&[")"]);
        let mut whole = Value::default();
        for part in parts {
            whole.text.append(&part.text);
            whole.text.push_at_end(&separator);
            whole.inherit_doubts(part);
        }
        Some(whole)
    }
}
