//! Splits JavaScript just well enough to tell its strings from the rest.

use logos::Logos;
use std::ops::Range;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"\s+")]
pub enum Kind {
    #[token("//", skip_line)]
    #[token("/*", skip_block)]
    Comment,
    #[regex(r"[A-Za-z_$][A-Za-z0-9_$]*")]
    Word,
    #[regex(r"0[xX][0-9a-fA-F]+|([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")]
    Number,
    #[regex(r#""([^"\\\r\n]|\\\r\n|\\[\s\S])*""#)]
    #[regex(r#"'([^'\\\r\n]|\\\r\n|\\[\s\S])*'"#)]
    Quoted,
    /// A run of a template, with its delimiters: from `` ` `` or `}`, to `` ` `` or `${`.
    #[token("`")]
    Template,
    #[regex(r#"[!#%&(-/:-@\[-^{-~]"#)]
    Other,
}

fn skip_line(lexer: &mut logos::Lexer<Kind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(['\r', '\n']).unwrap_or(rest.len()));
}

fn skip_block(lexer: &mut logos::Lexer<Kind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find("*/").map_or(rest.len(), |at| at + 2));
}

/// The length of a template's run, with the delimiter that ends it.
fn template_length(rest: &str) -> usize {
    let mut bytes = rest.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'`' => return at + 1,
            b'$' if rest[at + 1..].starts_with('{') => return at + 2,
            _ => {}
        }
    }
    rest.len()
}

/// The length of the rest of a regular expression, which may hold quotes.
fn pattern_length(rest: &str) -> Option<usize> {
    let (mut bytes, mut in_class) = (rest.bytes().enumerate().take(1000), false);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'[' | b']' => in_class = byte == b'[',
            b'/' if !in_class => return Some(at + 1),
            b'\r' | b'\n' => break,
            _ => {}
        }
    }
    None
}

/// The tokens of a part of a file, at their offsets in the whole.
pub fn lex(file: &str, part: Range<usize>) -> Vec<(Kind, Range<usize>)> {
    let mut lexer = Kind::lexer(&file[part.clone()]);
    let mut tokens: Vec<(Kind, Range<usize>)> = Vec::new();
    // For each open brace, whether it is a template's.
    let mut braces = Vec::new();
    while let Some(kind) = lexer.next() {
        let mut kind = kind.unwrap_or(Kind::Other);
        let after_value = tokens.last().is_some_and(|(kind, range)| match &file[range.clone()] {
            "return" => false,
            text => *kind != Kind::Other || matches!(text, ")" | "]" | "<"),
        });
        match lexer.slice() {
            "{" => braces.push(false),
            "}" if braces.pop() == Some(true) => kind = Kind::Template,
            "/" if !after_value => lexer.bump(pattern_length(lexer.remainder()).unwrap_or(0)),
            _ => {}
        }
        if kind == Kind::Template {
            lexer.bump(template_length(lexer.remainder()));
            braces.extend(lexer.slice().ends_with("${").then_some(true));
        }
        if kind != Kind::Comment {
            tokens.push((kind, part.start + lexer.span().start..part.start + lexer.span().end));
        }
    }
    tokens
}
