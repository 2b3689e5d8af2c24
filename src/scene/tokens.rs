//! The tokens of a text that is known to be RON.

use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\n\r\x0b\x0c\u{85}\u{200e}\u{200f}\u{2028}\u{2029}]+")]
#[logos(skip("//", line_comment))]
#[logos(skip(r"/\*", block_comment))]
pub enum Token {
    #[regex(r"[(\[{]")]
    Open,
    #[regex(r"[)\]}]")]
    Close,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    /// A word, a number or a text.
    #[regex(r#"[^ \t\n\r\x0b\x0c\u{85}\u{200e}\u{200f}\u{2028}\u{2029}()\[\]{},:"'/]+"#)]
    #[regex(r#""([^"\\]|\\[\s\S])*""#)]
    #[regex(r"'([^\\]|\\[^\n][^']*)'")]
    #[regex(r#"b?r#*""#, raw_text)]
    Atom,
}

fn line_comment(lexer: &mut Lexer<Token>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find('\n').unwrap_or(rest.len()));
}

/// They nest.
fn block_comment(lexer: &mut Lexer<Token>) {
    let (rest, mut depth, mut at) = (lexer.remainder().as_bytes(), 1, 0);
    while depth > 0 && at < rest.len() {
        match rest[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    lexer.bump(at);
}

/// It ends with as many `#` as it began with.
fn raw_text(lexer: &mut Lexer<Token>) {
    let end = format!("\"{}", lexer.slice().trim_matches(['b', 'r', '"']));
    let rest = lexer.remainder();
    lexer.bump(rest.find(&end).map_or(rest.len(), |at| at + end.len()));
}
