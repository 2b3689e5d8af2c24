//! The top-level statements of a Godot shader, from its preprocessed tokens.
//!
//! Within functions the language is GLSL, so only this level needs reading.

use crate::source::Place;
use crate::syntax::{Glsl, Language, Preprocessed, Token, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Positions and ranges count the code's tokens.
pub struct Outline<'a> {
    pub code: &'a Preprocessed,
    /// The user's code, between the host's.
    pub users: Range<usize>,
    pub shader_type: Option<usize>,
    pub modes: Vec<usize>,
    pub uniforms: Vec<Uniform<'a>>,
    /// Each `varying`, and its name.
    pub varyings: Vec<(usize, usize)>,
    pub functions: FxHashMap<&'a str, Vec<Range<usize>>>,
    /// What GLSL has no words for.
    pub foreign: Vec<Range<usize>>,
    /// The token after which something is missing, and what.
    pub missing: Vec<(usize, &'static str)>,
    words: FxHashSet<&'a str>,
}

pub struct Uniform<'a> {
    pub name: &'a str,
    pub token: usize,
    /// An array has its length only where that is a plain number.
    pub ty: Type,
    pub is_global: bool,
    /// Each hint's name, and what stands in its brackets.
    pub hints: Vec<(usize, Range<usize>)>,
    /// Empty, at the `;`, where there is none.
    pub default: Range<usize>,
    pub group: Option<String>,
}

impl Uniform<'_> {
    /// The names by which it is set. Each sampler of an array has its own.
    pub fn slots(&self) -> Vec<String> {
        // No driver has more.
        const MOST_SAMPLERS: u32 = 256;
        match &self.ty {
            Type::Array(element, Some(length)) if matches!(**element, Type::Opaque(_)) => {
                (0..MOST_SAMPLERS.min(*length)).map(|at| format!("{}[{at}]", self.name)).collect()
            }
            _ => vec![self.name.into()],
        }
    }
}

impl<'a> Outline<'a> {
    pub fn of(code: &'a Preprocessed) -> Self {
        let is_users = |token: &Token| code.sources.user_file(code.outer_span(token)).is_some();
        let start = code.tokens.iter().position(is_users).unwrap_or(0);
        let users = start..code.tokens.iter().rposition(is_users).map_or(start, |last| last + 1);
        let mut outline = Self {
            code,
            words: code.tokens[users.clone()].iter().filter(|it| it.is_word()).map(|it| &*it.text).collect(),
            users,
            shader_type: None,
            modes: Vec::new(),
            uniforms: Vec::new(),
            varyings: Vec::new(),
            functions: FxHashMap::default(),
            foreign: Vec::new(),
            missing: Vec::new(),
        };
        let (mut at, mut group) = (start, None);
        while at < outline.users.end {
            at = outline.statement(at, &mut group);
        }
        outline
    }

    /// Empty outside the user's code.
    pub fn text(&self, token: usize) -> &'a str {
        if self.users.contains(&token) { &self.code.tokens[token].text } else { "" }
    }

    pub fn place(&self, token: usize) -> Option<Place> {
        self.code.sources.place(self.code.outer_span(self.code.tokens.get(token)?))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    pub fn defines(&self, function: &str) -> bool {
        self.functions.contains_key(function)
    }

    pub fn is_spatial(&self) -> bool {
        self.shader_type.is_some_and(|at| self.text(at) == "spatial")
    }

    pub fn has_mode(&self, mode: &str) -> bool {
        self.modes.iter().any(|at| self.text(*at) == mode)
    }

    /// These functions, and those that they call.
    pub fn called_from(&self, roots: &[&'a str]) -> FxHashSet<&'a str> {
        let (mut found, mut waiting): (FxHashSet<_>, _) = (roots.iter().copied().collect(), roots.to_vec());
        while let Some(function) = waiting.pop() {
            let tokens = self.functions.get(function).into_iter().flatten().cloned().flatten();
            let called = tokens.filter(|at| self.text(at + 1) == "(").map(|at| self.text(at));
            waiting.extend(called.filter(|name| self.defines(name) && found.insert(*name)));
        }
        found
    }

    fn is_word(&self, token: usize) -> bool {
        self.users.contains(&token) && self.code.tokens[token].is_word()
    }

    /// Reads one, and gives the start of the next.
    fn statement(&mut self, start: usize, group: &mut Option<String>) -> usize {
        match (self.text(start), self.text(start + 1)) {
            (keyword @ ("shader_type" | "render_mode" | "stencil_mode" | "group_uniforms"), _) => {
                let (names, end) = self.list(start);
                match keyword {
                    "shader_type" => self.shader_type = self.shader_type.or(names.first().copied()),
                    "render_mode" => self.modes.extend(names),
                    "group_uniforms" => {
                        let words: Vec<_> = names.iter().map(|at| self.text(*at)).collect();
                        *group = (!words.is_empty()).then(|| words.join(": "));
                    }
                    _ => {}
                }
                end
            }
            ("global" | "instance", "uniform") => {
                self.foreign.push(start..start + 1);
                self.uniform(start + 1, group)
            }
            ("uniform", _) => self.uniform(start, group),
            ("varying", _) => {
                let (name, end) = self.declared_name(start);
                self.varyings.extend(name.map(|name| (start, name)));
                end
            }
            _ => self.other(start),
        }
    }

    /// A keyword, words with `,` or `.` between them, and a `;`.
    fn list(&mut self, keyword: usize) -> (Vec<usize>, usize) {
        let (mut names, mut at) = (Vec::new(), keyword + 1);
        while self.code.tokens.get(at).is_some_and(|it| it.is_word() || it.text.parse::<u32>().is_ok())
            && self.users.contains(&at)
        {
            names.push(at);
            at += 1;
            if !matches!(self.text(at), "," | ".") {
                break;
            }
            at += 1;
        }
        if self.text(at) == ";" {
            at += 1;
        } else {
            self.missing.push((at - 1, ";"));
        }
        self.foreign.push(keyword..at);
        (names, at)
    }

    /// After a keyword: qualifiers, a type, a name and any lengths. Gives the name, and the token after all of it.
    fn declared_name(&self, keyword: usize) -> (Option<usize>, usize) {
        let past_lengths = |at: usize| if self.text(at) == "[" { self.past_brackets(at) } else { at };
        let mut at = keyword + 1;
        while matches!(self.text(at), "lowp" | "mediump" | "highp" | "flat" | "smooth") {
            at += 1;
        }
        let name = past_lengths(at + 1);
        if self.is_word(at) && self.is_word(name) { (Some(name), past_lengths(name + 1)) } else { (None, at) }
    }

    fn uniform(&mut self, keyword: usize, group: &Option<String>) -> usize {
        let (Some(token), after_name) = self.declared_name(keyword) else { return self.other(keyword) };
        let (mut hints, mut at) = (Vec::new(), after_name);
        while self.text(at) == if hints.is_empty() { ":" } else { "," } && self.is_word(at + 1) {
            let end = if self.text(at + 2) == "(" { self.past_brackets(at + 2) } else { at + 2 };
            hints.push((at + 1, (at + 3).min(end - 1)..end - 1));
            at = end;
        }
        self.foreign.push(after_name..at);
        let default = match self.text(at) {
            "=" => at + 1..(at + 1..self.users.end).find(|it| self.text(*it) == ";").unwrap_or(self.users.end),
            next => {
                self.missing.extend((next != ";").then_some((at - 1, ";")));
                at..at
            }
        };
        let element = (keyword + 1..token).find_map(|at| Glsl.type_named(self.text(at))).unwrap_or_default();
        let bracket = (keyword..after_name).find(|at| self.text(*at) == "[");
        let length = bracket.filter(|at| self.text(at + 2) == "]").and_then(|at| self.text(at + 1).parse().ok());
        let end = default.end;
        self.uniforms.push(Uniform {
            name: self.text(token),
            token,
            ty: if bracket.is_some() { Type::Array(element.into(), length) } else { element },
            is_global: self.text(keyword.wrapping_sub(1)) == "global",
            hints,
            default,
            group: group.clone(),
        });
        end
    }

    /// A function, or anything that ends with `;`.
    fn other(&mut self, start: usize) -> usize {
        let mut at = start;
        while at < self.users.end && self.text(at) != ";" {
            if !matches!(self.text(at), "(" | "[" | "{") {
                at += 1;
                continue;
            }
            let (open, end) = (at, self.past_brackets(at));
            at = end;
            if self.text(open) == "(" && self.text(end) == "{" && open > start {
                let end = self.past_brackets(end);
                let name = self.text(open - 1);
                self.functions.entry(name).or_default().push(start..end);
                return end;
            }
        }
        (at + 1).min(self.users.end)
    }

    /// The token after the bracket that closes this one. Other kinds are not counted, so that a slip stays in its function.
    fn past_brackets(&self, open: usize) -> usize {
        let (opener, mut depth) = (self.text(open), 0);
        let closer = match opener {
            "(" => ")",
            "[" => "]",
            _ => "}",
        };
        let closes = |at: &usize| {
            depth += i32::from(self.text(*at) == opener) - i32::from(self.text(*at) == closer);
            depth == 0
        };
        (open..self.users.end).find(closes).map_or(self.users.end, |last| last + 1)
    }
}
