//! What each value depends on, and so how much of its work a compiler can do beforehand.

use crate::syntax::{Callee, ExprKind, SymbolKind, Unit};
use rustc_hash::FxHashSet;

/// The most changeable thing that a value depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variability {
    Constant,
    Uniform,
    Varying,
}

impl Variability {
    /// The part of its work that a compiler leaves, in code that an invocation passes so many times.
    /// A GPU's compiler does uniform work only once, and llvmpipe's every time.
    pub fn remains(self, software: bool, repeats: f64) -> f64 {
        match self {
            Self::Constant => 0.001,
            Self::Uniform if !software => 1.0 / repeats.max(1.0),
            Self::Uniform | Self::Varying => 1.0,
        }
    }
}

/// A bit for each of a function's first 32 parameters.
type Parameters = u32;

/// How changeable the arguments of one call are.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arguments {
    constant: Parameters,
    /// The constant ones too.
    uniform: Parameters,
}

impl Arguments {
    pub(super) fn new(each: impl Iterator<Item = Variability>) -> Self {
        let mut all = Self::default();
        for (variability, at) in each.zip(0..Parameters::BITS) {
            all.constant |= Parameters::from(variability == Variability::Constant) << at;
            all.uniform |= Parameters::from(variability <= Variability::Uniform) << at;
        }
        all
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Dependence {
    /// Apart from those parameters.
    pub on: Variability,
    pub parameters: Parameters,
}

impl Dependence {
    fn new(on: Variability) -> Self {
        Self { on, parameters: 0 }
    }

    fn with(self, other: Self) -> Self {
        Self { on: self.on.max(other.on), parameters: self.parameters | other.parameters }
    }

    /// Where its function is called with these.
    pub fn given(self, arguments: Arguments) -> Variability {
        if self.parameters & !arguments.constant == 0 {
            self.on
        } else if self.parameters & !arguments.uniform == 0 {
            self.on.max(Variability::Uniform)
        } else {
            Variability::Varying
        }
    }

    /// Whatever its function is called with.
    pub fn variability(self) -> Variability {
        self.given(Arguments::default())
    }
}

/// For each expression. A call depends on its arguments, and on what its function reads.
pub(super) fn of_expressions(unit: &Unit) -> Vec<Dependence> {
    let (tree, varying) = (&unit.tree, Dependence::new(Variability::Varying));
    let written: FxHashSet<_> = unit.writes().filter_map(|(_, target)| tree.root_symbol(target)).collect();
    // For each top-level statement so far: that of all it reads from outside.
    let mut of_items = vec![Variability::Constant; tree.statements.len()];
    let mut found: Vec<Dependence> = Vec::with_capacity(tree.expressions.len());
    for expression in &tree.expressions {
        let item = tree[expression.statement].item;
        let (own, is_outside) = match expression.kind {
            ExprKind::Name(Some(id)) => {
                let symbol = &tree[id];
                let own = match symbol.kind {
                    _ if written.contains(&id) => None,
                    SymbolKind::Uniform => Some(Dependence::new(Variability::Uniform)),
                    SymbolKind::Parameter { .. } => {
                        let all = tree.function_of(expression.statement).map(|function| &tree[function].members);
                        let bit = all.and_then(|all| 1_u32.checked_shl(all.iter().position(|it| *it == id)? as u32));
                        bit.map(|parameters| Dependence { on: Variability::Constant, parameters })
                    }
                    _ => symbol.initialiser.and_then(|value| found.get(value.0).copied()),
                };
                (own.unwrap_or(varying), tree[symbol.statement].item != item)
            }
            ExprKind::Call(Callee::Function(function), _) if tree[function].statement < item => {
                (Dependence::new(of_items[tree[function].statement.0]), true)
            }
            ExprKind::Name(None) | ExprKind::Call(Callee::Function(_), _) => (varying, true),
            _ => (Dependence::new(Variability::Constant), false),
        };
        if is_outside {
            of_items[item.0] = of_items[item.0].max(own.on);
        }
        found.push(expression.operands().iter().map(|operand| found[operand.0]).fold(own, Dependence::with));
    }
    found
}
