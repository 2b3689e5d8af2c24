//! RON as a tree whose nodes know their bytes, for errors in place and for edits that keep comments.
//!
//! The `ron` crate does the parsing, a level at a time: it hands out each child's raw text, and
//! the child's address within the source gives its range.

use crate::source::LineIndex;
use ron::value::RawValue;
use serde::de::{Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::marker::PhantomData;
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
    let tree = Tree { original: text, plain: plain(text) };
    let options = ron::Options::default().with_recursion_limit(MOST_DEPTH);
    options.from_str::<IgnoredAny>(&tree.plain).map_err(|error| tree.explain(error))?;
    let whole = options.from_str::<&RawValue>(&tree.plain).map_err(|error| tree.explain(error))?;
    tree.node(whole.trim().get_ron())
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
    plain: String,
}

impl Tree<'_> {
    /// `part` is a slice of `self.plain`.
    fn range(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.plain.as_ptr().addr();
        start..start + part.len()
    }

    fn node(&self, part: &str) -> Result<Node, Mistake> {
        let range = self.range(part);
        let unreadable = || Mistake::new(&range, "this is not a number, a word, a \"text\" or a list");
        // Odd spaces within a text are meant.
        if let Some(Ok(text)) =
            self.original.get(range.clone()).filter(|_| part.ends_with(['"', '#'])).map(ron::from_str)
        {
            return Ok(Node { range, name: String::new(), value: Value::Text(text) });
        }
        let is_word = part.starts_with(|first: char| first.is_alphabetic() || first == '_');
        let name_end =
            if is_word { part.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(part.len()) } else { 0 };
        let (name, rest) = (&part[..name_end], part[name_end..].trim_start());
        let child = |raw: &RawValue| self.node(raw.trim().get_ron());
        let entry = |key: String, key_range, value| Ok(Entry { key, key_range, value: child(value)? });
        let mut reader = ron::Deserializer::from_str(rest).map_err(|_| unreadable())?;
        let value = match rest.chars().next() {
            None => Value::Word,
            Some('[') => {
                let items = reader.deserialize_seq(Items).map_err(|_| unreadable())?;
                Value::List(items.into_iter().map(child).collect::<Result<_, _>>()?)
            }
            Some('{') => {
                let pairs = reader.deserialize_map(Pairs::<&RawValue>(PhantomData)).map_err(|_| unreadable())?;
                let entries = pairs.into_iter().map(|(key, value)| match child(key)? {
                    Node { value: Value::Text(key), range, .. } | Node { value: Value::Word, name: key, range } => {
                        entry(key, range, value)
                    }
                    other => Err(Mistake::new(&other.range, "a name in quotes is expected here")),
                });
                Value::Entries(entries.collect::<Result<_, _>>()?)
            }
            Some('(') => match reader.deserialize_struct("", &[], Pairs::<&str>(PhantomData)) {
                Ok(pairs) => {
                    let entries = pairs.into_iter().map(|(key, value)| entry(key.to_owned(), self.range(key), value));
                    Value::Entries(entries.collect::<Result<_, _>>()?)
                }
                Err(_) => {
                    let mut reader = ron::Deserializer::from_str(rest).map_err(|_| unreadable())?;
                    let items = reader.deserialize_tuple(0, Items).map_err(|_| unreadable())?;
                    Value::List(items.into_iter().map(child).collect::<Result<_, _>>()?)
                }
            },
            Some(_) => match rest.split_once("..") {
                Some((low, high)) if name.is_empty() && !low.is_empty() && !high.is_empty() => {
                    Value::List(vec![self.node(low.trim_end())?, self.node(high.trim_start_matches(['=', ' ']))?])
                }
                _ => Value::Number(
                    part.replace('_', "")
                        .parse()
                        .ok()
                        .filter(|it: &f64| (*it as f32).is_finite())
                        .ok_or_else(unreadable)?,
                ),
            },
        };
        Ok(Node { range, name: name.to_owned(), value })
    }

    fn explain(&self, error: ron::error::SpannedError) -> Mistake {
        use ron::Error::*;
        let line = LineIndex::new(&self.plain).line(error.span.end.line).map_or(self.plain.len(), |line| line.start);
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

struct Items;

impl<'de> Visitor<'de> for Items {
    type Value = Vec<&'de RawValue>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect()
    }
}

struct Pairs<K>(PhantomData<K>);

impl<'de, K: serde::Deserialize<'de>> Visitor<'de> for Pairs<K> {
    type Value = Vec<(K, &'de RawValue)>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("names with values")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut pairs: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| pairs.next_entry().transpose()).collect()
    }
}
