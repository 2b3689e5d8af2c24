//! RON as a tree whose nodes know their bytes, for errors in place and for edits that keep comments.
//!
//! The `ron` crate says whether a text is RON, and why not, and decodes its strings. It gives no value's place, so
//! the tree is made here, from the tokens of a text that it has accepted.

use super::tokens::Token;
use crate::source::LineIndex;
use logos::{Logos, SpannedIter};
use serde::de::IgnoredAny;
use std::iter::Peekable;
use std::ops::Range;

const MOST_BYTES: usize = 64 << 20;
const MOST_DEPTH: usize = 64;

#[derive(Clone, Debug)]
pub struct Node {
    pub range: Range<usize>,
    /// The word before the brackets, or the whole of a bare word. Otherwise empty.
    pub name: String,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    /// A bare word, such as `Sphere` or `true`.
    Word,
    Number(f64),
    Text(String),
    /// `[a, b]`, `(a, b)` or `a..b`.
    List(Vec<Node>),
    /// `(key: value)` or `{"key": value}`.
    Entries(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub key_range: Range<usize>,
    pub value: Node,
}

/// A message, and the bytes that it is about.
#[derive(Debug)]
pub struct Mistake {
    pub range: Range<usize>,
    pub message: String,
    /// Text to put in their place.
    pub fix: Option<String>,
    /// For a word that is not known: those that can stand there.
    pub choices: Vec<String>,
}

impl Mistake {
    pub fn new(range: &Range<usize>, message: impl Into<String>) -> Self {
        Self { range: range.clone(), message: message.into(), fix: None, choices: Vec::new() }
    }
}

pub fn parse(text: &str) -> Result<Node, Mistake> {
    if text.len() > MOST_BYTES {
        return Err(Mistake::new(&(0..0), format!("the scene is larger than the limit of {} MiB", MOST_BYTES >> 20)));
    }
    let plain = plain(text);
    let options = ron::Options::default().with_recursion_limit(MOST_DEPTH);
    let mut tree = Tree { original: text, plain: &plain, tokens: Token::lexer(&plain).spanned().peekable() };
    options.from_str::<IgnoredAny>(&plain).map_err(|error| tree.explain(error))?;
    tree.skip_attributes();
    tree.node()
}

/// The text with odd spaces and line ends made plain, each byte where it was, and a last line end.
fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len() + 1);
    for (at, letter) in text.char_indices() {
        match letter {
            '\r' if !text[at..].starts_with("\r\n") => plain.push('\n'),
            '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{202f}' | '\u{3000}' | '\u{feff}' | '\0' => {
                plain.push_str(&"   "[..letter.len_utf8()]);
            }
            _ => plain.push(letter),
        }
    }
    plain + "\n"
}

struct Tree<'a> {
    original: &'a str,
    plain: &'a str,
    tokens: Peekable<SpannedIter<'a, Token>>,
}

fn unreadable(range: &Range<usize>) -> Mistake {
    Mistake::new(range, "this is not a number, a word, a \"text\" or a list")
}

impl Tree<'_> {
    /// Takes the next token if it is of this kind.
    fn take(&mut self, kind: Token) -> Option<Range<usize>> {
        self.tokens.next_if(|(token, _)| *token == Ok(kind)).map(|(_, range)| range)
    }

    /// Such as `#![enable(implicit_some)]`. None changes what a scene means.
    fn skip_attributes(&mut self) {
        while self.tokens.peek().is_some_and(|(_, range)| self.plain[range.start..].starts_with('#')) {
            _ = self.tokens.find(|(_, range)| &self.plain[range.clone()] == "]");
        }
    }

    /// Takes all up to the next bracket or separator, since a range may have spaces in it.
    fn atoms(&mut self) -> Option<Range<usize>> {
        let mut range = self.take(Token::Atom)?;
        while let Some(more) = self.take(Token::Atom) {
            range.end = more.end;
        }
        Some(range)
    }

    fn node(&mut self) -> Result<Node, Mistake> {
        let atoms = self.atoms();
        self.node_after(atoms)
    }

    fn node_after(&mut self, atoms: Option<Range<usize>>) -> Result<Node, Mistake> {
        let Some(open) = self.take(Token::Open) else {
            let next = self.tokens.peek().map_or(0, |(_, range)| range.start.min(self.original.len()));
            return self.leaf(atoms.ok_or_else(|| unreadable(&(next..next)))?);
        };
        let bracket = &self.plain[open.clone()];
        let (mut items, mut entries) = (Vec::new(), Vec::new());
        let close = loop {
            if let Some(close) = self.take(Token::Close) {
                break close;
            }
            let first = self.atoms();
            if let Some(key) = first.clone().filter(|_| bracket == "(")
                && self.take(Token::Colon).is_some()
            {
                let name = self.plain[key.clone()].trim_start_matches("r#");
                entries.push(Entry { key: name.into(), key_range: key.end - name.len()..key.end, value: self.node()? });
            } else if bracket == "{" {
                entries.push(self.map_entry(first)?);
            } else {
                items.push(self.node_after(first)?);
            }
            self.take(Token::Comma);
        };
        let value = if bracket == "[" || !items.is_empty() { Value::List(items) } else { Value::Entries(entries) };
        let name = atoms.unwrap_or(open.start..open.start);
        Ok(Node { range: name.start..close.end, name: self.plain[name].into(), value })
    }

    fn map_entry(&mut self, atoms: Option<Range<usize>>) -> Result<Entry, Mistake> {
        match self.node_after(atoms)? {
            Node { value: Value::Text(key), range, .. } | Node { value: Value::Word, name: key, range } => {
                self.take(Token::Colon);
                Ok(Entry { key, key_range: range, value: self.node()? })
            }
            other => Err(Mistake::new(&other.range, "a name in quotes is expected here")),
        }
    }

    fn leaf(&self, range: Range<usize>) -> Result<Node, Mistake> {
        let part = &self.plain[range.clone()];
        if part.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && part.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        {
            return Ok(Node { range, name: part.into(), value: Value::Word });
        }
        let value = if part.ends_with(['"', '#']) {
            // Odd spaces within a text are meant.
            let text = self.original.get(range.clone()).and_then(|text| ron::from_str(text).ok());
            Value::Text(text.ok_or_else(|| unreadable(&range))?)
        } else if let Some((low, high)) =
            part.split_once("..").filter(|(low, high)| !low.is_empty() && !high.is_empty())
        {
            let low = range.start..range.start + low.trim_end().len();
            let high = range.end - high.trim_start_matches(['=', ' ']).len()..range.end;
            Value::List(vec![self.leaf(low)?, self.leaf(high)?])
        } else {
            let number = part.replace('_', "").parse().ok().filter(|it: &f64| (*it as f32).is_finite());
            Value::Number(number.ok_or_else(|| unreadable(&range))?)
        };
        Ok(Node { range, name: String::new(), value })
    }

    fn explain(&self, error: ron::error::SpannedError) -> Mistake {
        use ron::Error::*;
        let line = LineIndex::new(self.plain).line(error.span.end.line).map_or(self.plain.len(), |line| line.start);
        let column = self.plain[line..].char_indices().nth(error.span.end.col - 1);
        let at = column.map_or(self.plain.len(), |(offset, _)| line + offset).min(self.original.len());
        let at = self.original.floor_char_boundary(at);
        let next = self.original[at..].chars().next();
        let here = at..at + next.map_or(0, char::len_utf8);
        let last = self.original[..at].trim_end().len();
        let message = match (&error.code, next) {
            (ExceededRecursionLimit, _) => "the brackets are nested past the limit".into(),
            (_, Some(quote @ ('“' | '”' | '‘' | '’' | '\''))) => {
                return Mistake {
                    fix: Some("\"".into()),
                    ..Mistake::new(&here, format!("write \" in place of {quote}"))
                };
            }
            (InvalidEscape(_), _) => "a \\ in a text must be doubled; in a file's name, write / instead".into(),
            (ExpectedStringEnd, _) => "this text has no closing \"".into(),
            (TrailingCharacters, _) => {
                "the scene has ended before this: is there a `)` too many above, or no `(` at the top?".into()
            }
            (Eof | ExpectedComma | ExpectedIdentifier, None) => {
                return Mistake::new(
                    &(last..last),
                    "the scene ends early: it goes between ( and ), and every bracket must be closed",
                );
            }
            (ExpectedComma | ExpectedIdentifier | UnexpectedChar(_), Some(bracket @ (')' | ']' | '}'))) => {
                format!("this `{bracket}` comes early: a value or another closing bracket is missing before it")
            }
            (ExpectedComma, Some(':')) => {
                "a `name: value` cannot stand here: name every value in these brackets, or none".into()
            }
            (ExpectedComma, Some(_)) => {
                let end = end_of_code(&self.plain[..at]);
                return Mistake { fix: Some(",".into()), ..Mistake::new(&(end..end), "a comma is missing here") };
            }
            (ExpectedMapColon, _) => "a `:` is expected here, between a name and its value".into(),
            (other, _) => other.to_string(),
        };
        Mistake::new(&here, message)
    }
}

/// Where the text ends, less its trailing spaces and line comments.
fn end_of_code(text: &str) -> usize {
    let mut text = text.trim_end();
    loop {
        let line = text.rfind('\n').map_or(0, |at| at + 1);
        let mut in_quotes = false;
        let starts_comment = |pair: &[u8]| {
            in_quotes ^= pair[0] == b'"';
            !in_quotes && pair == b"//"
        };
        match text.as_bytes()[line..].windows(2).position(starts_comment) {
            Some(comment) => text = text[..line + comment].trim_end(),
            None => return text.len(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each node as its bytes, with its parts after it.
    fn spelled(text: &str, node: &Node) -> String {
        let whole = &text[node.range.clone()];
        let entry = |it: &Entry| format!("{}@{}={}", it.key, &text[it.key_range.clone()], spelled(text, &it.value));
        let parts: Vec<_> = match &node.value {
            Value::Word => return node.name.clone(),
            Value::Number(number) => return format!("{whole}~{number}"),
            Value::Text(said) => return format!("{whole}~{said}"),
            Value::List(items) => items.iter().map(|it| spelled(text, it)).collect(),
            Value::Entries(entries) => entries.iter().map(entry).collect(),
        };
        format!("{}<{}>", node.name, parts.join(" "))
    }

    #[test]
    fn every_form_of_ron_keeps_its_bytes() {
        let cases = [
            (
                "#![enable(implicit_some)] // (\n Keys /* ) /* ] */ , */ (On, [1_0, -.5,],)",
                "Keys<On <1_0~10 -.5~-0.5>>",
            ),
            (
                r#"(r#type: "a,\")", b: {"k": (), w: 0..=2})"#,
                r#"<type@type="a,\")"~a,") b@b=<k@"k"=<> w@w=<0~0 2~2>>>"#,
            ),
            (r###"[r##"a"#]\"##, "//"]"###, r###"<r##"a"#]\"##~a"#]\ "//"~//>"###),
            ("\"a\\\n  b\"", "\"a\\\n  b\"~ab"),
        ];
        for (text, wanted) in cases {
            assert_eq!(spelled(text, &parse(text).unwrap()), wanted);
        }
    }

    #[test]
    fn what_no_scene_can_hold_is_refused_at_its_bytes() {
        for (text, blamed) in
            [("[1, ']']", "']'"), ("(a: 0x10)", "0x10"), ("{(1, 2): 3}", "(1, 2)"), ("[1e99]", "1e99")]
        {
            assert_eq!(&text[parse(text).unwrap_err().range], blamed);
        }
    }
}
