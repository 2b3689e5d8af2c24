//! A step's values, and the words for it.

use super::{Step, StepKind, Trace};
use crate::plan::Scalar;
use crate::syntax::{Callee, ExprKind, StmtKind, SymbolId, Type};
use std::fmt;

/// Tells one variable, or one part of it, from all others.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VariableKey {
    pub(super) symbol: Option<SymbolId>,
    /// Such as `hit.normal`. It is empty for a value that is no variable's.
    pub label: String,
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Debug, PartialEq)]
pub struct Shown {
    pub key: VariableKey,
    pub type_name: String,
    pub scalar: Scalar,
    /// A matrix's go column by column. There are none for a value that is too large to record.
    pub numbers: Vec<f64>,
}

impl Shown {
    pub fn has_nan(&self) -> bool {
        self.numbers.iter().any(|number| number.is_nan())
    }
}

/// The shortest digits that give the same bits, or with a precision, so many significant ones.
impl fmt::Display for Shown {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let digits = out.precision();
        let one = |&number: &f64| match (self.scalar, digits) {
            (Scalar::Float, Some(digits)) => {
                let rounded = format!("{number:.*e}", digits.saturating_sub(1)).parse().unwrap_or(number);
                format!("{:?}", rounded as f32)
            }
            (Scalar::Float, None) => format!("{:?}", number as f32),
            (Scalar::Bool, _) => (number != 0.0).to_string(),
            (Scalar::Int | Scalar::Uint, _) => number.to_string(),
        };
        match &self.numbers[..] {
            [] => out.write_str("(not recorded)"),
            [only] => out.write_str(&one(only)),
            all => write!(out, "({})", all.iter().map(one).collect::<Vec<_>>().join(", ")),
        }
    }
}

impl Trace {
    pub(super) fn values_of(&self, step: Step) -> Vec<Shown> {
        let site = &self.map.sites[step.site];
        let (indices, mut words) = self.words_of(step).split_at(site.indices.len());
        let shown = site.leaves.iter().map(|leaf| {
            let mut label = format!("{}{}", leaf.name, leaf.path);
            for index in indices {
                label = label.replacen("[]", &format!("[{}]", index.cast_signed()), 1);
            }
            let own = words.split_off(..leaf.count).unwrap_or_default();
            Shown {
                key: VariableKey { symbol: leaf.variable, label },
                type_name: if leaf.ty == Type::Unknown {
                    String::new()
                } else {
                    self.map.unit.tree.type_name(&leaf.ty)
                },
                scalar: leaf.scalar,
                numbers: own.iter().map(|bits| leaf.scalar.decode(*bits)).collect(),
            }
        });
        shown.collect()
    }

    /// What was assigned, passed in, returned, tested or read.
    pub fn values(&self, step: usize) -> Vec<Shown> {
        self.values_of(self.steps[step])
    }

    /// For a loop's step: whether it goes on, and how many iterations it has begun.
    pub fn iteration(&self, step: usize) -> Option<(bool, u32)> {
        let words = self.words_of(self.steps[step]);
        (self.kind(step) == StepKind::Iteration).then(|| (words[0] != 0, words[1]))
    }

    /// The variable that it assigns, the function that it calls or starts, or else its keyword.
    pub fn name(&self, step: usize) -> &str {
        let (unit, site) = (&self.map.unit, self.site(step));
        let keyword = unit.text(unit.tree[site.statement].tokens.start);
        match site.kind {
            StepKind::Assign => site.leaves.first().map_or("", |leaf| &leaf.name),
            StepKind::Enter => self.function(step).unwrap_or_default(),
            StepKind::Call(call) | StepKind::Read(call) => match unit.tree[call].kind {
                ExprKind::Call(Callee::Function(function), _) => &unit.tree[function].name,
                _ => unit.text(site.tokens.start),
            },
            StepKind::Branch if unit.text(site.tokens.end) == "?" => "?",
            StepKind::Branch if matches!(unit.tree[site.statement].kind, StmtKind::Loop(_)) => "while",
            _ => keyword,
        }
    }

    /// One line on what happened. `digits` limits those of each float.
    pub fn describe(&self, step: usize, digits: Option<usize>) -> String {
        let one = |value: &Shown| {
            let numbers = digits.map_or_else(|| value.to_string(), |digits| format!("{value:.digits$}"));
            match value.key.label.trim_start_matches('.') {
                "" => numbers,
                label => format!("{label} = {numbers}"),
            }
        };
        let (name, values) = (self.name(step), self.values(step));
        let all = values.iter().map(one).collect::<Vec<_>>().join(", ");
        match (self.kind(step), self.iteration(step), &values[..]) {
            (_, Some((true, iteration)), _) => format!("iteration {iteration}"),
            (_, Some((false, iterations)), _) => {
                format!("the loop ends after {iterations} iteration{}", if iterations == 1 { "" } else { "s" })
            }
            (StepKind::Assign, ..) => all,
            (StepKind::Call(_), ..) => format!("call {name}"),
            (StepKind::Enter, ..) => format!("{name}({all})"),
            (StepKind::Branch, ..) => format!("{} is {all}", self.map.quote(self.place(step))),
            (StepKind::Read(_), _, [at, colour]) => {
                format!("{name} {} gives {}", one(at).replace(" = ", " "), one(colour))
            }
            _ => format!("{name} {all}").trim_end().into(),
        }
    }
}
