//! Lays emitted code out for people.

use crate::syntax::lexer::{Lexeme, lex};

pub fn readable(code: &str) -> String {
    let mut page = Page::default();
    for line in code.lines() {
        if line.starts_with('#') {
            page.break_line();
            page.text.extend([line, "\n"]);
            continue;
        }
        for (lexeme, range) in lex(line).filter(|(lexeme, _)| !lexeme.is_blank()) {
            page.add(&line[range], lexeme != Lexeme::Punctuation);
        }
    }
    page.break_line();
    page.text
}

#[derive(Default)]
struct Page<'a> {
    text: String,
    indent: usize,
    brackets: usize,
    last: &'a str,
    /// The last token ends an operand, so an operator here has two sides.
    after_operand: bool,
    /// The next token follows with no space.
    tight: bool,
}

impl<'a> Page<'a> {
    fn break_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    fn add(&mut self, token: &'a str, is_word: bool) {
        let closed_block = self.last == "}" && !matches!(token, ";" | "," | "else" | "while");
        if token == "}" {
            self.indent = self.indent.saturating_sub(1);
        }
        if closed_block || token == "}" || self.last == "{" || (self.last == ";" && self.brackets == 0) {
            self.break_line();
            if closed_block && self.indent == 0 && token != "}" {
                self.text.push('\n');
            }
        }
        let clings = matches!(token, ")" | "]" | "," | ";" | ".")
            || (self.after_operand && matches!(token, "(" | "[" | "++" | "--"));
        let would_fuse = !is_word && token.starts_with(['+', '-']) && self.text.ends_with(&token[..1]);
        if self.text.is_empty() || self.text.ends_with('\n') {
            self.text += &"    ".repeat(self.indent);
        } else if would_fuse || !(self.tight || clings) {
            self.text.push(' ');
        }
        self.text += token;
        self.indent += usize::from(token == "{");
        self.brackets = (self.brackets + usize::from(token == "(")).saturating_sub(usize::from(token == ")"));
        self.tight = matches!(token, "(" | "[" | ".")
            || (!self.after_operand && matches!(token, "+" | "-" | "!" | "~" | "++" | "--"));
        let is_keyword = matches!(token, "if" | "for" | "while" | "switch" | "return" | "else" | "case");
        self.after_operand = (is_word && !is_keyword)
            || matches!(token, ")" | "]")
            || (self.after_operand && matches!(token, "++" | "--"));
        self.last = token;
    }
}
