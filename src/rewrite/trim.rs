//! Code left out: what a host offers and nobody uses, and statements that the user has muted.

use super::Edits;
use super::zero::zero;
use crate::syntax::{Role, StmtId, StmtKind, SymbolKind};

/// Keeps compiles short, and leaves only the inputs that the shader really has.
pub(super) fn drop_unused_host_code(edits: &mut Edits, probed: &[StmtId]) {
    let unit = edits.unit;
    let items = || unit.tree.all_statements().filter(|(_, statement)| statement.parent.is_none());
    let main = unit.tree.function_named("main").map(|main| unit.tree[main].statement);
    let is_root =
        |id: StmtId| unit.span_of(unit.tree[id].tokens.clone()).is_some() || Some(id) == main || probed.contains(&id);
    let needed = unit.needed_by(items().map(|(id, _)| id).filter(|id| is_root(*id)));
    for (id, item) in items().filter(|(id, _)| !is_root(*id)) {
        let declares_needed = match &item.kind {
            StmtKind::Function { symbol, .. } => needed.contains(symbol),
            StmtKind::Declaration { .. } => item.tokens.clone().any(|token| match unit.tree.roles[token] {
                Role::Symbol(symbol) => unit.tree[symbol].statement == id && needed.contains(&symbol),
                _ => false,
            }),
            _ => true,
        };
        // The next stage may read an output that this one never writes.
        let is_varying = unit.stage.makes_vertices() && unit.tree.declares(id, SymbolKind::Output);
        if !declares_needed && !is_varying {
            edits.cut(item.tokens.clone(), "");
        }
    }
}

/// A muted declaration still declares, with the value zero.
pub(super) fn mute(edits: &mut Edits, statements: &[StmtId]) {
    let unit = edits.unit;
    for statement in statements.iter().map(|id| &unit.tree[*id]) {
        let StmtKind::Declaration { variables, .. } = &statement.kind else {
            edits.cut(statement.tokens.clone(), ";");
            continue;
        };
        for variable in variables.iter().map(|id| &unit.tree[*id]) {
            if let Some((initialiser, zero)) = variable.initialiser.zip(zero(unit, &variable.ty)) {
                edits.cut(unit.tree[initialiser].tokens.clone(), &zero);
            }
        }
    }
}
