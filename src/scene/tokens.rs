//! The tokens of a text that is known to be RON.

use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\n\r\x0b\x0c\u{85}\u{200e}\u{200f}\u{2028}\u{2029}]+")]
#[logos(skip(r"//|/\*", to_its_end))]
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
    #[regex(r"'([^\\]|\\[^\n][^']*)'")]
    #[regex(r#"(r#*)?""#, to_its_end)]
    Atom,
}

fn to_its_end(lexer: &mut Lexer<Token>) {
    let length = opaque_length(&lexer.source()[lexer.span().start..]).unwrap_or(0);
    lexer.bump(length.saturating_sub(lexer.span().len()));
}

/// The length of the comment or the text in quotes that `code` starts with.
pub fn opaque_length(code: &str) -> Option<usize> {
    if code.starts_with("//") {
        return Some(code.find(['\n', '\r']).unwrap_or(code.len()));
    }
    let (bytes, mut at) = (code.as_bytes(), 0);
    if code.starts_with("/*") {
        let mut depth = 0;
        while at < bytes.len() && (at == 0 || depth > 0) {
            match &bytes[at..] {
                [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
                [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
                _ => at += 1,
            }
        }
        return Some(at);
    }
    if code.starts_with('"') {
        at = 1;
        while at < bytes.len() && bytes[at] != b'"' {
            at += if bytes[at] == b'\\' { 2 } else { 1 };
        }
        return Some((at + 1).min(code.len()));
    }
    let hashed = code.strip_prefix('r')?;
    let inside = hashed.trim_start_matches('#').strip_prefix('"')?;
    let end = format!("\"{}", &hashed[..hashed.len() - inside.len() - 1]);
    Some(inside.find(&end).map_or(code.len(), |at| code.len() - inside.len() + at + end.len()))
}
