//! ShaderLab's words. Its keywords ignore case, and a block of Cg counts as one word.

use super::Outcome;
use crate::dialect::unity::urp::is_of_a_pipeline;
use crate::source::{Diagnostic, Place};
use crate::syntax::Snippet;
use crate::syntax::lexer::{Lexeme, lex};
use std::ops::Range;

#[derive(Clone)]
pub struct Word<'a> {
    pub lexeme: Lexeme,
    pub text: &'a str,
    pub range: Range<usize>,
    /// The code that follows `CGPROGRAM` and its kin.
    pub code: Option<Range<usize>>,
    /// That code names a file of a render pipeline's package.
    pub includes_pipeline: bool,
}

impl Word<'_> {
    pub fn is(&self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }
}

pub struct Words<'a> {
    pub file: &'a Snippet,
    pub all: Vec<Word<'a>>,
    at: usize,
}

impl<'a> Words<'a> {
    pub fn of(file: &'a Snippet) -> Outcome<Self> {
        let text = file.code();
        let mut words = Self { file, all: Vec::new(), at: 0 };
        let mut lexemes = lex(text).filter(|(lexeme, _)| !lexeme.is_blank());
        while let Some((lexeme, range)) = lexemes.next() {
            let mut word = Word { lexeme, text: &text[range.clone()], range, code: None, includes_pipeline: false };
            let language = word.text.strip_suffix("PROGRAM").or(word.text.strip_suffix("INCLUDE"));
            if let Some(language @ ("CG" | "HLSL" | "GLSL")) = language {
                let end = lexemes.find(|(lexeme, range)| {
                    word.includes_pipeline |= *lexeme == Lexeme::Text && is_of_a_pipeline(&text[range.clone()]);
                    text[range.clone()].strip_prefix("END") == Some(language)
                });
                let unclosed = || words.error(&word, format!("this {} has no END{language}", word.text));
                word.code = Some(word.range.end..end.ok_or_else(unclosed)?.1.start);
            }
            words.all.push(word);
        }
        Ok(words)
    }

    pub fn error(&self, word: &Word, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(message).at(self.file.place(word.range.clone())))
    }

    fn peek(&self) -> Option<&Word<'a>> {
        self.all.get(self.at)
    }

    /// Gives what `read` does, with the place of the words that it passed.
    pub fn placed<T>(&mut self, read: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<(T, Place)> {
        let start = self.peek().map_or(0, |word| word.range.start);
        let result = read(self)?;
        Ok((result, self.file.place(start..self.all[self.at - 1].range.end)))
    }

    pub fn is_at(&self, keyword: &str) -> bool {
        self.peek().is_some_and(|word| word.is(keyword))
    }

    pub fn eat(&mut self, keyword: &str) -> bool {
        let found = self.is_at(keyword);
        self.at += usize::from(found);
        found
    }

    /// The next word, if it passes the test. `wanted` describes it for the error.
    pub fn take(&mut self, wanted: &str, test: impl Fn(&Word) -> bool) -> Outcome<Word<'a>> {
        match self.peek().cloned() {
            Some(word) if test(&word) => {
                self.at += 1;
                Ok(word)
            }
            Some(word) => Err(self.error(&word, format!("expected {wanted}, but found `{}`", word.text))),
            None => {
                let place = self.file.place(self.all.last().map_or(0..0, |last| last.range.clone()));
                Err(Box::new(Diagnostic::error(format!("expected {wanted}, but the file ends")).at(place)))
            }
        }
    }

    pub fn expect(&mut self, keyword: &str) -> Outcome<Word<'a>> {
        self.take(&format!("`{keyword}`"), |word| word.is(keyword))
    }

    pub fn name(&mut self, wanted: &str) -> Outcome<Word<'a>> {
        self.take(wanted, |word| word.lexeme == Lexeme::Word)
    }

    pub fn quoted(&mut self) -> Outcome<&'a str> {
        Ok(self.take("text in quotes", |word| word.lexeme == Lexeme::Text)?.text.trim_matches('"'))
    }

    pub fn number(&mut self) -> Outcome<f64> {
        let value = |word: &Word| {
            word.text.trim_end_matches(['f', 'F']).parse::<f64>().ok().filter(|_| word.lexeme == Lexeme::Number)
        };
        let sign = if self.eat("-") { -1.0 } else { 1.0 };
        self.eat("+");
        Ok(sign * value(&self.take("a number", |word| value(word).is_some())?).unwrap_or_default())
    }

    /// `(1, 2, 3)`
    pub fn numbers(&mut self) -> Outcome<Vec<f64>> {
        self.expect("(")?;
        let mut numbers = vec![self.number()?];
        while self.eat(",") {
            numbers.push(self.number()?);
        }
        self.expect(")")?;
        Ok(numbers)
    }

    /// Passes a bracketed group, and gives the text within it.
    pub fn group(&mut self, open: &str, close: &str) -> Outcome<&'a str> {
        let first = self.expect(open)?;
        let mut depth = 1;
        loop {
            let word = self
                .take(close, |_| true)
                .map_err(|_| self.error(&first, format!("this `{open}` has no `{close}`")))?;
            depth += i32::from(word.is(open)) - i32::from(word.is(close));
            if depth == 0 {
                return Ok(&self.file.code()[first.range.end..word.range.start]);
            }
        }
    }
}
