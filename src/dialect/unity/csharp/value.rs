//! What an expression can come to, and C#'s operators.

use super::Asset;
use crate::plan::{Operation, by_component};

/// The size of the screen, where a value cannot follow the picture's.
pub const SCREEN: [f64; 2] = [1280.0, 720.0];
/// Strings that are joined to themselves double.
pub const MOST_LETTERS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    /// On a screen of the size [`SCREEN`].
    pub value: f64,
    /// Of an integer type.
    pub is_whole: bool,
    /// It is in proportion to these powers of the screen's width and height.
    pub powers: [i8; 2],
}

impl Number {
    pub fn float(value: f64) -> Self {
        Self { value, is_whole: false, powers: [0; 2] }
    }

    /// What is in proportion to the screen is not rounded, so that it stays so at other sizes.
    pub fn truncated(self) -> Self {
        Self { value: if self.powers == [0; 2] { self.value.trunc() } else { self.value }, is_whole: true, ..self }
    }

    fn combined(self, operation: Operation, other: Self) -> Self {
        let powers = match operation {
            Operation::Multiply => [0, 1].map(|axis| self.powers[axis].saturating_add(other.powers[axis])),
            Operation::Divide => [0, 1].map(|axis| self.powers[axis].saturating_sub(other.powers[axis])),
            Operation::Add | Operation::Subtract if self.powers == other.powers => self.powers,
            _ => [0; 2],
        };
        let result = Self { value: operation.of(self.value, other.value), is_whole: false, powers };
        if self.is_whole && other.is_whole { result.truncated() } else { result }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    /// With the last word of what named it, such as `Mathf`, or `Point` for `FilterMode.Point`.
    Unknown(&'a str),
    Null,
    This,
    /// A `bool`, a number, a vector or a colour. There is at least one.
    Numbers(Vec<Number>),
    /// A string, or the id that `Shader.PropertyToID` gives for it.
    Text(String),
    /// A shader or a texture.
    Asset(Asset),
    /// These three are indices.
    List(usize),
    Material(usize),
    Target(usize),
}

impl<'a> Value<'a> {
    pub const UNKNOWN: Self = Self::Unknown("");

    pub fn floats(values: &[f64]) -> Self {
        Self::Numbers(values.iter().copied().map(Number::float).collect())
    }

    pub fn whole(value: f64) -> Self {
        Self::Numbers(vec![Number::float(value).truncated()])
    }

    pub fn truth(is_true: bool) -> Self {
        Self::whole(f64::from(is_true))
    }

    pub fn number(&self) -> Option<Number> {
        if let Self::Numbers(numbers) = self { numbers.first().copied() } else { None }
    }

    pub fn index(&self) -> Option<usize> {
        self.number().filter(|it| it.value >= 0.0).map(|it| it.value as usize)
    }

    /// What is unknown counts as an object that is there, or as a feature that is supported.
    pub fn is_true(&self) -> bool {
        *self != Self::Null && self.number().is_none_or(|it| it.value != 0.0)
    }

    /// To a type of this name.
    pub fn converted(self, ty: &str) -> Self {
        let Self::Numbers(mut numbers) = self else { return self };
        match ty {
            "int" | "uint" | "long" | "bool" => numbers[0] = numbers[0].truncated(),
            "float" | "double" => numbers[0].is_whole = false,
            "Vector2" => numbers.resize(2, Number::float(0.0)),
            "Vector3" => numbers.resize(3, Number::float(0.0)),
            "Vector4" => numbers.resize(4, Number::float(0.0)),
            _ => {}
        }
        Self::Numbers(numbers)
    }

    /// To the type of the value that it replaces.
    pub fn converted_like(self, old: &Self) -> Self {
        if old.number().is_some_and(|it| !it.is_whole) { self.converted("float") } else { self }
    }

    pub fn combined(self, sign: &str, other: Self) -> Self {
        match (&self, sign, &other) {
            (Self::Numbers(left), _, Self::Numbers(right)) => on_numbers(left, sign, right),
            (Self::Text(text), "+", _) if text.len() < MOST_LETTERS => match other {
                Self::Text(end) => Self::Text(format!("{text}{end}")),
                _ => other.number().map_or(Self::UNKNOWN, |it| Self::Text(format!("{text}{}", it.value))),
            },
            (Self::Unknown(_), "==" | "!=", Self::Numbers(_)) => Self::truth((sign == "==") == other.is_true()),
            (_, "==" | "!=", _) => Self::truth((sign == "==") == (self == other)),
            (_, "<" | ">" | "<=" | ">=", _) => Self::Unknown(UNDECIDED),
            _ => Self::UNKNOWN,
        }
    }
}

/// The name of a comparison with what is unknown.
pub const UNDECIDED: &str = "<";

fn on_numbers<'a>(left: &[Number], sign: &str, right: &[Number]) -> Value<'a> {
    if let Some(operation) = Operation::of_sign(sign) {
        return Value::Numbers(by_component(left, right, |a, b| a.combined(operation, b)));
    }
    let (a, b) = (left[0].value, right[0].value);
    let shift = Number::float(b.clamp(0.0, 31.0).exp2()).truncated();
    match sign {
        "==" | "!=" => Value::truth((sign == "==") == left.iter().zip(right).all(|(a, b)| a.value == b.value)),
        "<" => Value::truth(a < b),
        ">" => Value::truth(a > b),
        "<=" => Value::truth(a <= b),
        ">=" => Value::truth(a >= b),
        "<<" => Value::Numbers(vec![left[0].combined(Operation::Multiply, shift)]),
        ">>" => Value::Numbers(vec![left[0].combined(Operation::Divide, shift)]),
        "&" => Value::whole((a as i64 & b as i64) as f64),
        "|" => Value::whole((a as i64 | b as i64) as f64),
        "^" => Value::whole((a as i64 ^ b as i64) as f64),
        _ => Value::UNKNOWN,
    }
}
