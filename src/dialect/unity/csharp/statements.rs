//! Blocks, branches, loops and declarations.

use super::outline::is_name;
use super::value::{UNDECIDED, Value};
use super::{MOST_STEPS, Machine};

/// How a statement ends.
#[derive(PartialEq)]
pub enum Flow<'a> {
    Next,
    Break,
    Continue,
    Return(Value<'a>),
}

impl<'a> Machine<'a> {
    /// Runs one, or passes over it.
    pub(super) fn statement(&mut self) -> Flow<'a> {
        let (start, end) = (self.at, self.end_of_statement(self.at));
        let flow = self.nested(Self::follow);
        self.frame.is_incomplete |= flow.is_none() && self.outline.has_blit(start, end);
        if flow.is_none() && self.steps <= MOST_STEPS {
            self.forget_assigned(start..end);
        }
        self.at = end;
        flow.unwrap_or(Flow::Next)
    }

    /// It is after `start`.
    fn end_of_statement(&mut self, start: usize) -> usize {
        let (outline, mut at, mut open_ifs) = (self.outline, start, 0);
        loop {
            self.steps += 1;
            match outline.word(at) {
                word @ ("if" | "for" | "foreach" | "while" | "switch" | "using") => {
                    open_ifs += usize::from(word == "if");
                    at = outline.after(at + 1);
                    continue;
                }
                "try" => at = outline.after(at + 1),
                "catch" | "finally" => at = outline.after(outline.find(at, &["{"])),
                "{" => at = outline.after(at),
                _ => {
                    let end = outline.find(at, &[";"]);
                    self.steps += (end - at) / 16;
                    at = end + usize::from(outline.word(end) == ";");
                }
            }
            if open_ifs == 0 || outline.word(at) != "else" {
                return at.max(start + 1);
            }
            open_ifs -= 1;
            at += 1;
        }
    }

    fn follow(&mut self) -> Option<Flow<'a>> {
        let start = self.at;
        match self.word() {
            "{" => Some(self.block(self.outline.after(start) - 1)),
            "if" => self.branch(),
            "while" => self.repeat(start + 2, None, self.outline.after(start + 1)),
            "for" => {
                let outer = self.locals.len();
                self.expect("(")?;
                self.statement();
                let step = self.outline.find(self.at, &[";"]) + 1;
                let flow = self.repeat(self.at, Some(step), self.outline.after(start + 1));
                self.locals.truncate(outer);
                flow
            }
            "foreach" => self.each(self.outline.after(start + 1)),
            "switch" => self.switch(),
            "using" => {
                self.at = self.outline.after(self.at);
                Some(self.statement())
            }
            "try" => Some(self.statement()),
            "break" => Some(Flow::Break),
            "continue" => Some(Flow::Continue),
            "return" => Some(Flow::Return(self.expression().unwrap_or(Value::UNKNOWN))),
            // A coroutine gets as far as its first wait.
            "yield" | "throw" => Some(Flow::Return(Value::UNKNOWN)),
            ";" => Some(Flow::Next),
            "(" if self.outline.word(self.outline.after(start)) == "=" => {
                self.at = start;
                self.tuple_assignment().map(|()| Flow::Next)
            }
            _ => {
                self.at = start;
                self.declarations_or_expressions().map(|()| Flow::Next)
            }
        }
    }

    /// Up to this word. The labels of a `switch` are passed over.
    fn block(&mut self, end: usize) -> Flow<'a> {
        let (outer, mut flow) = (self.locals.len(), Flow::Next);
        while self.at < end && flow == Flow::Next && self.steps <= MOST_STEPS {
            if matches!(self.peek(0), "case" | "default") {
                self.at = self.outline.find(self.at, &[":"]) + 1;
            } else {
                flow = self.statement();
            }
        }
        self.locals.truncate(outer);
        flow
    }

    fn in_brackets(&mut self) -> Option<Value<'a>> {
        self.expect("(")?;
        let value = self.expression()?;
        self.expect(")").map(|()| value)
    }

    fn branch(&mut self) -> Option<Flow<'a>> {
        let condition = self.in_brackets()?;
        if condition.is_true() && condition != Value::Unknown(UNDECIDED) {
            return Some(self.statement());
        }
        self.at = self.end_of_statement(self.at);
        Some(if self.eat("else") { self.statement() } else { Flow::Next })
    }

    fn repeat(&mut self, condition: usize, step: Option<usize>, body: usize) -> Option<Flow<'a>> {
        loop {
            self.at = condition;
            if self.expression()?.number()?.value == 0.0 {
                return Some(Flow::Next);
            }
            self.at = body;
            match self.statement() {
                Flow::Break => return Some(Flow::Next),
                flow @ Flow::Return(_) => return Some(flow),
                _ => {}
            }
            if let Some(step) = step.filter(|step| self.outline.word(*step) != ")") {
                self.at = step;
                self.declarations_or_expressions()?;
            }
        }
    }

    fn each(&mut self, body: usize) -> Option<Flow<'a>> {
        self.at = self.outline.find(self.at + 1, &["in"]) + 1;
        let name = self.outline.word(self.at - 2);
        let Value::List(list) = self.expression()? else { return None };
        self.steps += self.lists[list].len();
        for element in self.lists[list].clone() {
            self.locals.push((name, element));
            self.at = body;
            let flow = self.statement();
            self.locals.pop();
            match flow {
                Flow::Break => break,
                Flow::Return(_) => return Some(flow),
                _ => {}
            }
        }
        Some(Flow::Next)
    }

    fn switch(&mut self) -> Option<Flow<'a>> {
        let value = self.in_brackets()?.number()?.value;
        let (start, end) = (self.at + 1, self.outline.after(self.at) - 1);
        self.steps += end.saturating_sub(start) / 4;
        self.at = start;
        loop {
            self.at = self.outline.find(self.at, &["case"]);
            if !self.eat("case") {
                self.at = self.outline.find(start, &["default"]);
                break;
            } else if self.expression()?.number()?.value == value {
                self.expect(":")?;
                break;
            }
        }
        let flow = self.block(end);
        Some(if flow == Flow::Break { Flow::Next } else { flow })
    }

    /// Passes over `a.b<c>[]`, and gives its last word.
    pub(super) fn type_name(&mut self) -> Option<&'a str> {
        let mut last = Some(self.word()).filter(|word| is_name(word))?;
        while self.eat(".") {
            last = self.word();
        }
        self.type_arguments();
        while self.peek(0) == "[" && self.peek(1) == "]" {
            self.at += 2;
            last = "]";
        }
        Some(last)
    }

    /// Passes over `<a, b>`, unless that is a comparison.
    pub(super) fn type_arguments(&mut self) {
        let is_within = |ahead: &usize| is_name(self.peek(*ahead)) || matches!(self.peek(*ahead), "." | ",");
        if self.peek(0) == "<"
            && let Some(last) = (1..12).find(|ahead| !is_within(ahead)).filter(|ahead| self.peek(*ahead) == ">")
        {
            self.at += last + 1;
        }
    }

    fn declarations_or_expressions(&mut self) -> Option<()> {
        self.eat("const");
        let start = self.at;
        let ty = self.type_name().filter(|_| is_name(self.peek(0)) && matches!(self.peek(1), "=" | "," | ";"));
        if ty.is_none() {
            self.at = start;
        }
        loop {
            if let Some(ty) = ty {
                let name = self.word();
                let value = if self.eat("=") { self.expression() } else { Some(self.default_of(ty, false)) };
                // It hides a field of its name even if its value cannot be told.
                self.locals.push((name, value.clone().unwrap_or(Value::UNKNOWN).converted(ty)));
                value?;
            } else {
                self.expression()?;
            }
            if !self.eat(",") {
                return matches!(self.peek(0), ";" | ")").then_some(());
            }
        }
    }
}
