//! Splits GLSL or Cg into lexemes. Every byte belongs to exactly one, so colouring uses it too.

use logos::Logos;
use std::ops::Range;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lexeme {
    /// Includes the no-break, full-width and zero-width spaces that come with text from web pages.
    #[regex(r"[ \t\x0b\x0c\u{a0}\u{1680}\u{2000}-\u{200d}\u{202f}\u{205f}\u{2060}\u{3000}\u{feff}]+")]
    #[regex(r"\\(\r\n|\r|\n)")]
    Space,
    #[regex(r"\r\n|\r|\n")]
    Newline,
    #[token("//", line_comment)]
    LineComment,
    /// Runs to the end of the text if it is never closed.
    #[token("/*", block_comment)]
    BlockComment,
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex(r"0[xX][0-9a-fA-F]+([uUlL]|ul|UL)?")]
    #[regex(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?([uUfFhHlL]|lf|LF|ul|UL|hf|HF)?")]
    Number,
    #[regex(r#""[^"\r\n]*""#)]
    Text,
    #[regex(r"<<=|>>=|\+\+|--|<<|>>|&&|\|\||\^\^|##|[-+*/%<>=!&|^]=?|[~?:;,.(){}\[\]#]")]
    Punctuation,
    /// A character that the language has no use for.
    Stray,
}

fn line_comment(lexer: &mut logos::Lexer<Lexeme>) {
    let rest = lexer.remainder();
    let mut end = 0;
    // A backslash carries a comment on to the next line.
    while let Some(found) = rest[end..].find(['\r', '\n']) {
        end += found;
        if !rest[..end].ends_with('\\') {
            return lexer.bump(end);
        }
        end += if rest[end..].starts_with("\r\n") { 2 } else { 1 };
    }
    lexer.bump(rest.len());
}

fn block_comment(lexer: &mut logos::Lexer<Lexeme>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find("*/").map_or(rest.len(), |at| at + 2));
}

impl Lexeme {
    pub fn is_comment(self) -> bool {
        matches!(self, Self::LineComment | Self::BlockComment)
    }

    /// Whether the compiler ignores it.
    pub fn is_blank(self) -> bool {
        self.is_comment() || matches!(self, Self::Space | Self::Newline)
    }
}

pub fn lex(text: &str) -> impl Iterator<Item = (Lexeme, Range<usize>)> {
    Lexeme::lexer(text).spanned().map(|(lexeme, range)| (lexeme.unwrap_or(Lexeme::Stray), range))
}

/// The text of each token that is not [blank](Lexeme::is_blank).
pub fn token_texts(text: &str) -> Vec<&str> {
    lex(text).filter(|(lexeme, _)| !lexeme.is_blank()).map(|(_, range)| &text[range]).collect()
}

/// Whether the text is one word, and nothing else.
pub fn is_word(text: &str) -> bool {
    lex(text).map(|(lexeme, _)| lexeme).eq([Lexeme::Word])
}
