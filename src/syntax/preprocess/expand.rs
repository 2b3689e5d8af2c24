//! Macro expansion, as in C. Tokens of arguments keep their own spans.

use super::{Fatal, Preprocessed};
use crate::source::LineIndex;
use crate::syntax::{NESTING_LIMIT, Span, Token};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use std::sync::Arc;

/// How many tokens macros may make, in all.
const GROWTH_LIMIT: usize = 2_000_000;

/// The parameter that `...` stands for.
const REST: &str = "__VA_ARGS__";

#[derive(Debug)]
pub struct Macro {
    pub name: Token,
    /// `None` for a macro that takes no brackets.
    pub parameters: Option<Vec<SmolStr>>,
    pub body: Vec<Token>,
}

impl Macro {
    /// From the tokens after `#define`.
    pub(super) fn parse(tokens: &[Token]) -> Result<Self, &'static str> {
        let (name, mut body) = tokens.split_first().filter(|(name, _)| name.is_word()).ok_or("#define needs a name")?;
        let mut parameters = None;
        if body.first().is_some_and(|open| open.is("(") && open.span.start == name.span.end) {
            let close =
                body.iter().position(|token| token.is(")")).ok_or("this macro's parameters have no closing bracket")?;
            let named = body[..close].iter().filter(|it| it.is_word()).map(|it| it.text.clone());
            let rest = body[close - 1].text.ends_with('.').then(|| REST.into());
            parameters = Some(named.chain(rest).collect());
            body = &body[close + 1..];
        }
        Ok(Self { name: name.clone(), parameters, body: body.to_vec() })
    }
}

#[derive(Default)]
pub(super) struct Macros {
    defined: FxHashMap<SmolStr, Arc<Macro>>,
    /// Those that were given from outside.
    given: FxHashSet<SmolStr>,
    /// Macros being expanded, which do not expand within themselves.
    active: FxHashSet<SmolStr>,
    grown: usize,
    /// Where the lines of each file that uses `__LINE__` start.
    lines: FxHashMap<u32, Vec<usize>>,
}

#[derive(Clone)]
enum Item {
    Token(Token),
    /// A name met within its own macro. It never expands again.
    Spent(Token),
    EndOf(SmolStr),
}

impl Item {
    fn token(&self) -> Option<&Token> {
        match self {
            Self::Token(token) | Self::Spent(token) => Some(token),
            Self::EndOf(_) => None,
        }
    }
}

impl Macros {
    pub fn has(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    /// For `#ifdef` and `defined`.
    pub fn counts_as_defined(&self, name: &str) -> bool {
        let is_off = self.given(name).is_some_and(|it| matches!(&it.body[..], [value] if value.is("false")));
        self.has(name) && !is_off
    }

    pub fn given(&self, name: &str) -> Option<&Macro> {
        self.defined.get(self.given.get(name)?).map(Arc::as_ref)
    }

    pub fn mark_as_given(&mut self, macros: &[Arc<Macro>]) {
        self.given.extend(macros.iter().map(|it| it.name.text.clone()));
    }

    pub fn define(&mut self, defined: Arc<Macro>) {
        self.given.remove(&defined.name.text);
        self.defined.insert(defined.name.text.clone(), defined);
    }

    pub fn undefine(&mut self, name: &str) {
        self.given.remove(name);
        self.defined.remove(name);
    }

    pub fn hide(&mut self, hidden: impl Fn(&Macro) -> bool) -> Vec<Arc<Macro>> {
        self.defined.extract_if(|_, it| hidden(it)).map(|(_, it)| it).collect()
    }

    pub fn restore(&mut self, hidden: Vec<Arc<Macro>>) {
        hidden.into_iter().for_each(|it| self.define(it));
    }

    pub fn expand(&mut self, tokens: Vec<Token>, out: &mut Preprocessed) -> Result<Vec<Token>, Fatal> {
        if !tokens.iter().any(|token| token.is_word() && (self.has(&token.text) || token.is("__LINE__"))) {
            return Ok(tokens);
        }
        let items = self.scan(tokens.into_iter().map(Item::Token).collect(), out, 0)?;
        Ok(items.iter().filter_map(Item::token).cloned().collect())
    }

    fn scan(&mut self, mut pending: Vec<Item>, out: &mut Preprocessed, depth: usize) -> Result<Vec<Item>, Fatal> {
        let mut done = Vec::with_capacity(pending.len());
        pending.reverse();
        while let Some(item) = pending.pop() {
            let name = match item {
                Item::Token(token) if token.is_word() => token,
                Item::EndOf(name) => {
                    self.active.remove(&name);
                    continue;
                }
                other => {
                    done.push(other);
                    continue;
                }
            };
            let Some(called) = self.defined.get(&name.text).cloned() else {
                done.push(Item::Token(if name.is("__LINE__") { self.line_number(name, out) } else { name }));
                continue;
            };
            if self.active.contains(&name.text) {
                done.push(Item::Spent(name));
                continue;
            }
            let mut call = out.outer_span(&name);
            let mut arguments = Vec::new();
            if let Some(parameters) = &called.parameters {
                if !pending.iter().rev().find_map(Item::token).is_some_and(|next| next.is("(")) {
                    done.push(Item::Token(name));
                    continue;
                }
                let unclosed = || (call, format!("this call of {} has no closing bracket", name.text));
                let takes_rest = parameters.last().is_some_and(|last| last == REST);
                let most = if takes_rest { parameters.len() } else { usize::MAX };
                let close = self.take_arguments(&mut pending, &mut arguments, most).ok_or_else(unclosed)?;
                if takes_rest && arguments.len() + 1 == most {
                    arguments.push(Vec::new());
                }
                call = call.join(out.outer_span(&close));
                let given = if parameters.is_empty() && arguments[0].is_empty() {
                    arguments.len() - 1
                } else {
                    arguments.len()
                };
                if given != parameters.len() {
                    let (wanted, s) = (parameters.len(), if parameters.len() == 1 { "" } else { "s" });
                    return Err((call, format!("{} takes {wanted} argument{s}, not {given}", name.text)));
                }
            }
            if depth > NESTING_LIMIT {
                return Err((call, format!("macro calls nest more than {NESTING_LIMIT} deep")));
            }
            if name.expansion == 0 {
                out.directives.macro_uses.push((name.span, called.name.span));
            }
            let body = self.substitute(&called, &arguments, call, out, depth)?;
            self.active.insert(name.text.clone());
            pending.push(Item::EndOf(name.text));
            pending.extend(body.into_iter().rev());
        }
        Ok(done)
    }

    /// Takes `(a, b)` from the pending items, and gives the closing bracket. The last of `most` keeps its commas.
    fn take_arguments(
        &mut self,
        pending: &mut Vec<Item>,
        arguments: &mut Vec<Vec<Item>>,
        most: usize,
    ) -> Option<Token> {
        let mut brackets = 0;
        loop {
            let item = pending.pop()?;
            self.grown += 1;
            let token = match &item {
                Item::Token(token) | Item::Spent(token) => token,
                Item::EndOf(name) => {
                    self.active.remove(name);
                    continue;
                }
            };
            brackets += i32::from(token.is("(")) - i32::from(token.is(")"));
            match (&*token.text, brackets) {
                (")", 0) => return Some(token.clone()),
                ("(" | ",", 1) if arguments.len() < most => arguments.push(Vec::new()),
                _ => arguments.last_mut()?.push(item),
            }
        }
    }

    fn substitute(
        &mut self,
        called: &Macro,
        arguments: &[Vec<Item>],
        call: Span,
        out: &mut Preprocessed,
        depth: usize,
    ) -> Result<Vec<Item>, Fatal> {
        let expansion = out.expansions.len() as u32;
        out.expansions.push(call);
        let mut expanded: Vec<Option<Vec<Item>>> = vec![None; arguments.len()];
        let mut body: Vec<Item> = Vec::with_capacity(called.body.len());
        let mut last_was_empty = false;
        let pastes = |at: usize| called.body.get(at).is_some_and(|token| token.is("##"));
        for (at, token) in called.body.iter().enumerate().filter(|(_, token)| !token.is("##")) {
            let joins = at > 0 && pastes(at - 1);
            let start = body.len();
            match called.parameters.iter().flatten().position(|parameter| *parameter == token.text) {
                None => body.push(Item::Token(Token { expansion, ..token.clone() })),
                Some(index) if joins || pastes(at + 1) => body.extend_from_slice(&arguments[index]),
                Some(index) => {
                    if expanded[index].is_none() {
                        expanded[index] = Some(self.scan(arguments[index].clone(), out, depth + 1)?);
                    }
                    body.extend(expanded[index].iter().flatten().cloned());
                }
            }
            let empty = body.len() == start;
            self.grown += body.len() - start;
            if joins && !empty && !last_was_empty && start > 0 {
                let text: String = body[start - 1..=start].iter().filter_map(Item::token).map(|it| &*it.text).collect();
                self.grown += text.len();
                let pasted = Token::generated(&text).map(|token| Item::Token(Token { expansion, ..token }));
                body.splice(start - 1..=start, pasted);
            }
            last_was_empty = empty && (last_was_empty || !joins);
            if self.grown > GROWTH_LIMIT {
                return Err((call, format!("macros grow past their limit of {GROWTH_LIMIT} tokens here")));
            }
        }
        Ok(body)
    }

    fn line_number(&mut self, name: Token, out: &Preprocessed) -> Token {
        let span = out.outer_span(&name);
        let line = out.sources.user_file(span).map_or(0, |file| {
            self.lines
                .entry(span.file)
                .or_insert_with(|| LineIndex::starts(&file.text))
                .partition_point(|start| *start <= span.start as usize)
        });
        Token::generated(&line.to_string()).next().unwrap_or(name)
    }
}
