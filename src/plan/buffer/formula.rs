//! Numbers that follow the size of the picture. assets/player/formulas.js works them out for web pages.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Formula {
    Number(f64),
    /// Of the picture, in pixels.
    Width,
    Height,
    /// An operand that is missing counts as NaN.
    Apply(Operation, Vec<Formula>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Floor,
    Ceil,
    Round,
    Abs,
    Sqrt,
    Log2,
}

impl Formula {
    pub fn apply(self, operation: Operation) -> Self {
        Self::Apply(operation, vec![self])
    }

    pub fn with(self, operation: Operation, other: Self) -> Self {
        Self::Apply(operation, vec![self, other])
    }

    pub fn times(self, factor: f64) -> Self {
        self.with(Operation::Multiply, Self::Number(factor))
    }

    pub fn plus(self, term: f64) -> Self {
        self.with(Operation::Add, Self::Number(term))
    }

    pub fn at(&self, picture: [u32; 2]) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Width => picture[0].into(),
            Self::Height => picture[1].into(),
            Self::Apply(operation, operands) => {
                let [a, b] = [0, 1].map(|at| operands.get(at).map_or(f64::NAN, |it| it.at(picture)));
                operation.of(a, b)
            }
        }
    }

    pub fn follows_picture(&self) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Width | Self::Height => true,
            Self::Apply(_, operands) => operands.iter().any(Self::follows_picture),
        }
    }
}

/// A scalar goes with each component of the other side.
pub fn by_component<T: Copy>(left: &[T], right: &[T], operation: impl Fn(T, T) -> T) -> Vec<T> {
    let pairs = left.iter().cycle().zip(right.iter().cycle()).take(left.len().max(right.len()));
    pairs.map(|(a, b)| operation(*a, *b)).collect()
}

impl Operation {
    /// As C and its kin write it.
    pub fn of_sign(sign: &str) -> Option<Self> {
        match sign {
            "+" => Some(Self::Add),
            "-" => Some(Self::Subtract),
            "*" => Some(Self::Multiply),
            "/" => Some(Self::Divide),
            "%" => Some(Self::Remainder),
            _ => None,
        }
    }

    pub fn of(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => a % b,
            Self::Power => a.powf(b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Floor => a.floor(),
            Self::Ceil => a.ceil(),
            Self::Round => a.round(),
            Self::Abs => a.abs(),
            Self::Sqrt => a.sqrt(),
            Self::Log2 => a.log2(),
        }
    }
}
