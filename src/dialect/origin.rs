//! Where a uniform's value is written, and how another value is written there in the same form.

use crate::plan::Scalar;
use crate::source::Place;
use crate::syntax::lexer::{Lexeme, lex};
use crate::text::number::Literal;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// A literal for each component, with its sign. In a script they may lie far apart.
    Numbers(Vec<Place>),
    /// `0xff8000`, or the inside of a string that names a colour. With `is_decoded`, the shader gets it as linear light.
    Colour { place: Place, is_decoded: bool },
    /// Text that gives way to a list of the numbers. Where no value is written yet, the place is empty.
    Whole { place: Place, before: String, after: String },
}

/// How to write a value.
#[derive(Debug, PartialEq)]
pub struct Rewrite {
    /// For the first of [`Origin::places`], in order.
    pub texts: Vec<String>,
    /// As it will be read back: a hex colour has only 256 steps.
    pub value: Vec<f64>,
}

impl Origin {
    /// Of the value that fills `place` in `text`: a literal, or a list of them. `brackets` are for a list that is
    /// written anew, since it has too few.
    pub fn of_list(text: &str, place: Place, components: usize, brackets: [&str; 2]) -> Self {
        match literals(text, place.range.clone()) {
            Some(all) if all.len() == components => {
                Self::Numbers(all.into_iter().map(|range| Place::new(&place.path, range)).collect())
            }
            _ => {
                let [before, after] = if components > 1 { brackets } else { [""; 2] }.map(String::from);
                Self::Whole { place, before, after }
            }
        }
    }

    pub fn places(&self) -> &[Place] {
        match self {
            Self::Numbers(places) => places,
            Self::Colour { place, .. } | Self::Whole { place, .. } => std::slice::from_ref(place),
        }
    }

    /// Whether the text of one could stand in the places of the other.
    pub fn has_form_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Numbers(own), Self::Numbers(others)) => own.len() == others.len(),
            (Self::Colour { .. }, Self::Colour { .. }) => true,
            (Self::Whole { before, .. }, Self::Whole { before: others, .. }) => before == others,
            _ => false,
        }
    }

    /// Whether a value of so many components can be written here.
    pub fn holds(&self, components: usize) -> bool {
        match self {
            Self::Numbers(places) => components <= places.len(),
            Self::Colour { .. } => components == 3,
            Self::Whole { .. } => true,
        }
    }

    /// `now` is what the places say, and `model` what they said when the file was saved. New digits follow the model,
    /// so that they do not grow from drag to drag.
    pub fn rewrite(&self, value: &[f64], scalar: Scalar, now: &[String], model: &[String]) -> Rewrite {
        match self {
            Self::Numbers(_) => {
                let each = value.iter().zip(now.iter().zip(model));
                let texts = each.map(|(number, (now, model))| respell(*number, scalar, now, model)).collect();
                Rewrite { texts, value: value.into() }
            }
            Self::Colour { is_decoded, .. } => colour(value, *is_decoded, &model[0]),
            Self::Whole { before, after, .. } => {
                let numbers: Vec<_> = value.iter().map(|number| respell(*number, scalar, &now[0], &model[0])).collect();
                Rewrite { texts: vec![format!("{before}{}{after}", numbers.join(", "))], value: value.into() }
            }
        }
    }
}

/// The shortest spelling that JavaScript, JSON and RON all read.
pub fn plain(number: f64, scalar: Scalar) -> String {
    match scalar {
        Scalar::Bool => (number != 0.0).to_string(),
        Scalar::Float => (number as f32).to_string(),
        Scalar::Int | Scalar::Uint => number.round().to_string(),
    }
}

fn respell(number: f64, scalar: Scalar, now: &str, model: &str) -> String {
    let says_it = |text: &str| Literal::parse(text).is_some_and(|literal| is_same(literal.value, number, scalar));
    // A form may be unable to hold the number, as `true` and `0x10` cannot hold 0.5.
    let styled = [model, now].map(|text| Literal::parse(text).map(|literal| unpadded(literal.spell(number, 0))));
    let choices = [model.to_owned(), now.to_owned()].into_iter().chain(styled.into_iter().flatten());
    choices.into_iter().find(|text| says_it(text)).unwrap_or_else(|| plain(number, scalar))
}

/// A model with many decimals was computed, and its count of them is no style.
fn unpadded(mut number: String) -> String {
    let decimals = number.split_once('.').map_or("", |(_, decimals)| decimals);
    if decimals.len() > 3 && decimals.bytes().all(|digit| digit.is_ascii_digit()) {
        let spare = decimals.len() - decimals.trim_end_matches('0').len().max(1);
        number.truncate(number.len() - spare);
    }
    number
}

/// Whether a shader could tell no difference.
pub fn is_same(a: f64, b: f64, scalar: Scalar) -> bool {
    if scalar == Scalar::Float { a as f32 == b as f32 } else { a == b }
}

pub fn to_linear(encoded: f64) -> f64 {
    if encoded < 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

pub fn to_srgb(linear: f64) -> f64 {
    if linear < 0.0031308 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

fn colour(value: &[f64], is_decoded: bool, model: &str) -> Rewrite {
    let byte = |part: &f64| (if is_decoded { to_srgb(*part) } else { *part } * 255.0).round() as u8;
    let bytes: Vec<u8> = value.iter().map(byte).collect();
    let is_number = model.starts_with(|first: char| first.is_ascii_digit());
    let digits = model.trim_start_matches('#').trim_start_matches("0x").trim_start_matches("0X");
    let is_hex = digits.len() < model.len();
    let has_alpha = bytes.get(3).is_some_and(|alpha| *alpha != 255 || matches!(digits.len(), 4 | 8));
    let mut hex: String = bytes.iter().take(3 + usize::from(has_alpha)).map(|byte| format!("{byte:02x}")).collect();
    if is_hex && digits.contains(char::is_uppercase) {
        hex.make_ascii_uppercase();
    }
    let read = |byte: &u8| if is_decoded { to_linear(f64::from(*byte) / 255.0) } else { f64::from(*byte) / 255.0 };
    let text = format!("{}{hex}", if is_number { "0x" } else { "#" });
    Rewrite { texts: vec![text], value: bytes.iter().map(read).collect() }
}

/// The literals of some text that has nothing else but brackets, commas and comments.
fn literals(text: &str, within: Range<usize>) -> Option<Vec<Range<usize>>> {
    let (mut found, mut sign) = (Vec::new(), None);
    let code = text.get(within.clone())?;
    for (lexeme, range) in lex(code).filter(|(lexeme, _)| !lexeme.is_blank()) {
        let (start, end) = (within.start + range.start, within.start + range.end);
        match (lexeme, &code[range]) {
            (Lexeme::Number, _) | (_, "true" | "false") => found.push(sign.take().unwrap_or(start)..end),
            (_, "-" | "+") => sign = Some(start),
            (_, "(" | ")" | "[" | "]" | ",") => {}
            _ => return None,
        }
    }
    Some(found)
}

/// In JSON or RON, the bytes of the value whose key ends here.
pub fn value_after(text: &str, key_end: usize) -> Option<Range<usize>> {
    let rest = text.get(key_end..)?;
    let mut tokens = lex(rest).filter(|(lexeme, _)| !lexeme.is_blank()).map(|(_, range)| range);
    tokens.next().filter(|colon| &rest[colon.clone()] == ":")?;
    let (mut value, mut depth) = (None::<Range<usize>>, 0_usize);
    for token in tokens {
        match &rest[token.clone()] {
            "," | ")" | "]" | "}" if depth == 0 => break,
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        value.get_or_insert(key_end + token.start..0).end = key_end + token.end;
    }
    value
}
