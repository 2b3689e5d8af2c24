//! The variables that code reads and writes, which tell whether two pieces of it may change places.

use crate::syntax::{Callee, ExprId, ExprKind, SymbolId, SymbolKind, Unit};
use rustc_hash::{FxHashMap, FxHashSet};

/// `None` stands for all the built-in variables.
#[derive(Default)]
pub struct Access {
    /// What is written is named, and so is among these too.
    named: FxHashSet<Option<SymbolId>>,
    written: FxHashSet<Option<SymbolId>>,
}

impl Access {
    /// Of these expressions, not counting their operands, and of the functions that they call.
    pub fn of(unit: &Unit, expressions: impl Iterator<Item = ExprId>, functions: &FxHashMap<SymbolId, Self>) -> Self {
        let mut access = Self::default();
        for id in expressions {
            access.written.extend(unit.targets(id).into_iter().map(|target| unit.tree.root_symbol(target)));
            match unit.tree[id].kind {
                ExprKind::Name(symbol) => _ = access.named.insert(symbol),
                ExprKind::Call(Callee::Function(function), _) => {
                    if let Some(callee) = functions.get(&function) {
                        access.named.extend(&callee.named);
                        access.written.extend(&callee.written);
                    }
                }
                _ => {}
            }
        }
        access
    }

    /// What a caller can notice of a function's body.
    pub fn outside(mut self, unit: &Unit) -> Self {
        let is_shared = |variable: &Option<SymbolId>| {
            variable.is_none_or(|it| unit.tree[it].is_shared() || unit.tree[it].kind == SymbolKind::BlockMember)
        };
        self.named.retain(is_shared);
        self.written.retain(is_shared);
        self
    }

    pub fn conflicts_with(&self, other: &Self) -> bool {
        !self.written.is_disjoint(&other.named) || !other.written.is_disjoint(&self.named)
    }
}
