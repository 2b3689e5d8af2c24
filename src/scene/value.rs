//! Reading a node as a number, a vector, a colour, a choice or a set of fields.
//!
//! Words are compared without regard to case, `_` or `-`, and `color` is `colour`.

use super::syntax::{Entry, Mistake, Node, Value};
use crate::source::likely_spelling;
use glam::Vec3;
use std::ops::{Range, RangeInclusive};

pub type Result<T> = std::result::Result<T, Mistake>;

/// In one pair of brackets.
pub const MOST_NAMES: usize = 1024;

pub fn same_word(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

/// A large scene compares millions of words, so this makes no string.
fn letters(word: &str) -> impl Iterator<Item = u8> {
    let bytes = word.as_bytes();
    let is_spare = move |at: usize| match bytes[at] {
        b'_' | b'-' => true,
        b'u' | b'U' => at >= 4 && bytes[at - 4..at].eq_ignore_ascii_case(b"colo"),
        _ => false,
    };
    (0..bytes.len()).filter(move |at| !is_spare(*at)).map(|at| bytes[at].to_ascii_lowercase())
}

/// "`word` is not `what`", with the likely spelling or else the choices.
pub fn unknown<'a>(word: &str, range: &Range<usize>, what: &str, known: impl IntoIterator<Item = &'a str>) -> Mistake {
    let known: Vec<_> = known.into_iter().collect();
    let likely = likely_spelling(word, known.iter().copied());
    let hint = match likely {
        Some(likely) => format!("did you mean `{likely}`?"),
        None if known.is_empty() => "there are none".into(),
        None => format!("the choices are {}", known.join(", ")),
    };
    let quote = if range.len() == word.len() { "" } else { "\"" };
    Mistake {
        fix: likely.map(|likely| format!("{quote}{likely}{quote}")),
        choices: known.into_iter().map(String::from).collect(),
        ..Mistake::new(range, format!("`{word}` is not {what}; {hint}"))
    }
}

/// The values of a node's fields, by name.
pub struct Fields<'a> {
    owner: &'a Node,
    values: Vec<(&'static str, &'a Node)>,
}

impl<'a> Fields<'a> {
    pub fn node(&self, name: &str) -> Option<&'a Node> {
        self.values.iter().find(|field| field.0 == name).map(|field| field.1)
    }

    pub fn get<T>(&self, name: &str, read: impl FnOnce(&'a Node) -> Result<T>) -> Result<Option<T>> {
        self.node(name).map(read).transpose()
    }

    pub fn or<T>(&self, name: &str, default: T, read: impl FnOnce(&'a Node) -> Result<T>) -> Result<T> {
        Ok(self.get(name, read)?.unwrap_or(default))
    }

    pub fn need(&self, name: &str) -> Result<&'a Node> {
        self.node(name).ok_or_else(|| Mistake::new(&self.owner.head(), format!("`{name}` is missing here")))
    }
}

impl Node {
    pub fn wrong(&self, message: impl Into<String>) -> Mistake {
        Mistake::new(&self.head(), message)
    }

    /// What to underline for the whole node: its name, its opening bracket, or all of a short value.
    pub fn head(&self) -> Range<usize> {
        let start = self.range.start;
        match self.value {
            _ if !self.name.is_empty() => start..start + self.name.len(),
            Value::Entries(_) => start..start + 1,
            _ => self.range.clone(),
        }
    }

    /// `Name(a: 1, b: 2)`, or `Name(1, 2)` in the order of `names`, or a bare `Name`.
    pub fn fields(&self, what: &str, names: &[&'static str]) -> Result<Fields<'_>> {
        let values = match &self.value {
            Value::Entries(_) => {
                let field = |entry: &Entry| match names.iter().find(|name| same_word(name, &entry.key)) {
                    Some(name) => Ok(*name),
                    None => {
                        Err(unknown(&entry.key, &entry.key_range, &format!("a field of {what}"), names.iter().copied()))
                    }
                };
                let entries = self.entries(same_word)?;
                entries.iter().map(|entry| Ok((field(entry)?, &entry.value))).collect::<Result<_>>()?
            }
            Value::List(items) if !self.name.is_empty() && items.len() <= names.len() => {
                names.iter().copied().zip(items).collect()
            }
            Value::Word => Vec::new(),
            _ => {
                return Err(self
                    .wrong(format!("{what} is written `(name: value, ...)`, with names among: {}", names.join(", "))));
            }
        };
        Ok(Fields { owner: self, values })
    }

    /// As [`Node::fields`], but a plain value stands for the first field.
    pub fn fields_or_first(&self, what: &str, names: &[&'static str]) -> Result<Fields<'_>> {
        match self.value {
            Value::Number(_) | Value::Text(_) => Ok(Fields { owner: self, values: vec![(names[0], self)] }),
            _ => self.fields(what, names),
        }
    }

    /// `{"name": value}`, with no two names the `same`.
    pub fn entries(&self, same: fn(&str, &str) -> bool) -> Result<&[Entry]> {
        let Value::Entries(entries) = &self.value else {
            return Err(self.wrong("names with values are expected here, as in { \"name\": value }"));
        };
        if entries.len() > MOST_NAMES {
            return Err(self.wrong(format!("these are more names than the limit of {MOST_NAMES}")));
        }
        match (1..entries.len()).find(|&at| entries[..at].iter().any(|earlier| same(&earlier.key, &entries[at].key))) {
            Some(at) => Err(Mistake::new(&entries[at].key_range, format!("`{}` is given twice", entries[at].key))),
            None => Ok(entries),
        }
    }

    /// Its entries as they are written, with no checks. None, for another kind of node.
    pub fn written(&self) -> &[Entry] {
        if let Value::Entries(entries) = &self.value { entries } else { &[] }
    }

    /// One field, whatever is wrong with the others.
    pub fn field(&self, name: &str) -> Option<&Node> {
        self.written().iter().find(|entry| same_word(&entry.key, name)).map(|entry| &entry.value)
    }

    /// The items of a list. Anything else is a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) if self.name.is_empty() => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.wrong("a text in quotes is expected here")),
        }
    }

    /// The node's name, or the text that stands for one.
    pub fn word(&self) -> &str {
        self.text().unwrap_or(&self.name)
    }

    pub fn is(&self, word: &str) -> bool {
        same_word(self.word(), word)
    }

    pub fn find<T: Clone>(&self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|choice| self.is(choice.0)).map(|choice| choice.1.clone())
    }

    pub fn choice<T: Clone>(&self, what: &str, choices: &[(&str, T)]) -> Result<T> {
        self.find(choices).ok_or_else(|| self.not_among(what, choices.iter().map(|choice| choice.0)))
    }

    pub fn not_among<'a>(&self, what: &str, known: impl IntoIterator<Item = &'a str>) -> Mistake {
        if self.word().is_empty() {
            return self.wrong(format!("{what} is expected here: {}", Vec::from_iter(known).join(", ")));
        }
        unknown(self.word(), &self.head(), what, known)
    }

    pub fn is_off(&self) -> bool {
        ["Off", "None", "false"].iter().any(|word| self.is(word))
    }

    pub fn flag(&self) -> Result<bool> {
        self.choice("a switch", &[("true", true), ("false", false), ("On", true), ("Off", false)])
    }

    pub fn exact(&self) -> Result<f64> {
        match self.value {
            Value::Number(number) => Ok(number),
            _ => Err(self.wrong("a number is expected here")),
        }
    }

    pub fn number(&self) -> Result<f32> {
        Ok(self.exact()? as f32)
    }

    pub fn number_in(&self, range: RangeInclusive<f32>) -> Result<f32> {
        let outside = || self.wrong(format!("this must be from {} to {}", range.start(), range.end()));
        Some(self.number()?).filter(|number| range.contains(number)).ok_or_else(outside)
    }

    pub fn whole(&self, range: RangeInclusive<u32>) -> Result<u32> {
        let number = self.exact()?;
        if f64::from(number as u32) == number && range.contains(&(number as u32)) {
            return Ok(number as u32);
        }
        Err(self.wrong(format!("this must be a whole number from {} to the limit of {}", range.start(), range.end())))
    }

    pub fn seed(&self) -> Result<u64> {
        self.whole(0..=u32::MAX).map(u64::from)
    }

    /// Whether [`Node::numbers`] is the way to read it.
    pub fn is_numeric(&self) -> bool {
        self.name.is_empty() || self.is("true") || self.is("false")
    }

    /// A number, a switch, a "#rrggbb" colour, or lists of them, flattened.
    pub fn numbers(&self) -> Result<Vec<f64>> {
        match &self.value {
            Value::List(items) if self.name.is_empty() => {
                Ok(items.iter().map(Node::numbers).collect::<Result<Vec<_>>>()?.concat())
            }
            Value::Text(text) => {
                hex_colour(text).ok_or_else(|| self.wrong("a colour is written \"#rrggbb\" or \"#rrggbbaa\""))
            }
            Value::Word if self.is_numeric() => Ok(vec![f64::from(self.flag()?)]),
            _ => Ok(vec![self.exact()?]),
        }
    }

    /// Exactly `N` values, or one for all.
    pub fn several<T: Copy, const N: usize>(&self, read: impl Fn(&Node) -> Result<T>) -> Result<[T; N]> {
        let values = self.items().iter().map(read).collect::<Result<Vec<T>>>()?;
        match values[..] {
            [one] => Ok([one; N]),
            _ => values.try_into().map_err(|_| self.wrong(format!("{N} numbers are expected here, or one for all"))),
        }
    }

    pub fn pair(&self) -> Result<(f32, f32)> {
        self.several(Node::number).map(Into::into)
    }

    pub fn vector(&self) -> Result<Vec3> {
        self.several(Node::number).map(Vec3::from_array)
    }

    /// Up to four numbers, with the rest from `padding`. A single one stands for all four.
    pub fn four(&self, padding: [f32; 4]) -> Result<[f32; 4]> {
        match self.numbers()?[..] {
            [one] => Ok([one as f32; 4]),
            ref numbers if numbers.len() <= 4 => {
                Ok(std::array::from_fn(|at| numbers.get(at).map_or(padding[at], |&it| it as f32)))
            }
            _ => Err(self.wrong("at most 4 numbers are expected here")),
        }
    }

    pub fn colour(&self) -> Result<[f32; 4]> {
        match self.numbers()?[..] {
            [gray] => Ok([gray as f32, gray as f32, gray as f32, 1.0]),
            [_, _, _] | [_, _, _, _] => self.four([1.0; 4]),
            _ => Err(self.wrong("a colour is written (r, g, b), (r, g, b, a) or \"#rrggbb\"")),
        }
    }
}

fn hex_colour(text: &str) -> Option<Vec<f64>> {
    let digits: Vec<u32> = text.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let mut bytes: Vec<u32> = match digits.len() {
        3 | 4 => digits.iter().map(|digit| digit * 17).collect(),
        6 | 8 => digits.chunks(2).map(|pair| pair[0] * 16 + pair[1]).collect(),
        _ => return None,
    };
    bytes.resize(4, 255);
    Some(bytes.into_iter().map(|byte| f64::from(byte) / 255.0).collect())
}
