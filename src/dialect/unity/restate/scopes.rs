//! Variables that live longer in Cg than their declarations would in GLSL.

use super::with_inserted;
use crate::dialect::unity::cg::Cg;
use crate::dialect::unity::pragmas::{Pragmas, stage_word};
use crate::syntax::{ExprKind, Loop, Role, StmtId, StmtKind, Token, Type, Unit};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::ops::Range;

/// A `uniform` parameter of a stage's function is set by the material, as a global is.
pub fn hoist_uniforms(mut unit: Unit) -> Unit {
    let (tree, pragmas) = (&unit.tree, Pragmas(&unit.code.directives.pragmas));
    let named =
        pragmas.stages().filter_map(|stage| tree.function_named(&pragmas.named(stage_word(stage))?.first()?.text));
    // In the order of the text, since the first of two that share a uniform declares it.
    let functions: BTreeSet<_> = named.map(|function| (tree[function].token, function)).collect();
    let (mut declared, mut hoisted, mut dropped) = (FxHashSet::default(), FxHashMap::default(), FxHashSet::default());
    for (start, function) in functions {
        let mut follows_other = false;
        for parameter in tree[function].members.iter().map(|it| &tree[*it]) {
            if parameter.specifier.clone().all(|at| unit.text(at) != "uniform") {
                follows_other = true;
                continue;
            }
            let own = parameter.specifier.start..parameter.declarator.end;
            let comma = if follows_other { own.start - 1 } else { own.end };
            dropped.extend(own.clone().chain((unit.text(comma) == ",").then_some(comma)));
            let is_global = tree.globals().any(|(_, it)| it.name == parameter.name && it.token < start);
            if !is_global && declared.insert(&parameter.name) {
                let before: &mut Vec<Token> = hoisted.entry(tree[tree[function].statement].tokens.start).or_default();
                before.extend(unit.code.tokens[own].iter().cloned().chain(Token::generated(";")));
            }
        }
    }
    if dropped.is_empty() {
        return unit;
    }
    for (at, token) in std::mem::take(&mut unit.code.tokens).into_iter().enumerate() {
        unit.code.tokens.extend(hoisted.remove(&at).unwrap_or_default());
        unit.code.tokens.extend((!dropped.contains(&at)).then_some(token));
    }
    Unit::parse(unit.code, &Cg, unit.stage)
}

/// A `for` loop's counter outlives the loop, and hides an earlier one. Where later code relies on that, its
/// declaration moves before the loop, into a block that lasts as long as the one round it. What follows the loop
/// gets a block too, in which the name can be declared again.
pub fn free_counters(mut unit: Unit) -> Unit {
    struct Counter<'a> {
        ty: &'a Type,
        /// From `for` to the first `;`.
        header: Range<usize>,
        outlives: Range<usize>,
        block: StmtId,
    }
    let tree = &unit.tree;
    let mut counters: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for statement in &tree.statements {
        let (StmtKind::Loop(Loop { start: Some(start), .. }), Some(block)) = (&statement.kind, statement.parent) else {
            continue;
        };
        for counter in tree.variables(*start).iter().filter(|_| matches!(tree[block].kind, StmtKind::Block(_))) {
            counters.entry((statement.item, &*tree[*counter].name)).or_default().push(Counter {
                ty: &tree[*counter].ty,
                header: statement.tokens.start..tree[*start].tokens.end,
                outlives: statement.tokens.end..tree[block].tokens.end,
                block,
            });
        }
    }
    let mut freed = BTreeSet::new();
    for name in &tree.expressions {
        let (ExprKind::Name(symbol), at) = (&name.kind, name.tokens.start) else { continue };
        let namesakes = counters.get(&(tree[name.statement].item, unit.text(at)));
        let Some(counter) = namesakes.and_then(|all| all.iter().rfind(|it| it.outlives.contains(&at))) else {
            continue;
        };
        if symbol.is_none_or(|it| tree[it].token < counter.header.start && tree[it].ty == *counter.ty) {
            freed.insert((counter.header.start, counter.header.end, counter.outlives.start, counter.block));
        }
    }
    let (mut pieces, mut closing) = (Vec::new(), Vec::new());
    for (start, end, after, block) in freed {
        // `for ( int i = 0 ;` becomes `int i = 0 ; for ( ;`
        unit.code.tokens[start..end].rotate_left(2);
        pieces.push((end, ";".into()));
        // A `case` cannot stand in an inner block.
        if !tree[block].parent.is_some_and(|it| matches!(tree[it].kind, StmtKind::Switch { .. })) {
            pieces.extend([(start, "{".into()), (after, "{".into())]);
            closing.push((tree[block].tokens.end - 1, "} }".into()));
        }
    }
    pieces.append(&mut closing);
    with_inserted(unit, pieces)
}

/// A function's `static` variable keeps its value between calls, so one that is written to becomes a global.
pub fn hoist_statics(mut unit: Unit) -> Unit {
    let tree = &unit.tree;
    let written: FxHashSet<_> = unit.writes().filter_map(|(_, target)| tree.root_symbol(target)).collect();
    // The declarations that could leave their functions, each with the local constants that it would take along.
    let mut movable: FxHashMap<StmtId, Vec<StmtId>> = FxHashMap::default();
    let mut leaving = Vec::new();
    for (id, statement) in tree.all_statements() {
        let is_kept = unit.text(statement.tokens.start) == "static";
        let is_in_block = statement.parent.is_some_and(|parent| matches!(tree[parent].kind, StmtKind::Block(_)));
        if !is_in_block || !(is_kept || unit.text(statement.tokens.start) == "const") {
            continue;
        }
        let named = tree.roles[statement.tokens.clone()].iter().filter_map(|role| match *role {
            Role::Symbol(it) => Some(tree[it].statement),
            _ => None,
        });
        let locals: Vec<_> = named.filter(|it| *it != id && tree[*it].item == statement.item).collect();
        if locals.iter().all(|it| movable.contains_key(it)) {
            movable.insert(id, locals);
            if is_kept && tree.variables(id).iter().any(|it| written.contains(it)) {
                leaving.push(id);
            }
        }
    }
    let mut hoisted = FxHashSet::default();
    while let Some(id) = leaving.pop() {
        hoisted.insert(id);
        leaving.extend(movable.remove(&id).unwrap_or_default());
    }
    if hoisted.is_empty() {
        return unit;
    }
    // Each token is sorted by its own place, or by the start of the function that it leaves.
    let mut order: Vec<_> = (0..unit.code.tokens.len()).map(|at| (at, usize::MAX)).collect();
    for statement in hoisted.iter().map(|id| &tree[*id]) {
        statement.tokens.clone().for_each(|at| order[at] = (tree[statement.item].tokens.start, at));
    }
    for (token, role) in unit.code.tokens.iter_mut().zip(&tree.roles) {
        if let Role::Symbol(symbol) = *role
            && hoisted.contains(&tree[symbol].statement)
        {
            token.text = format!("{}_static{}", token.text, symbol.0).into();
        }
    }
    let mut sorted = Vec::new();
    for start in hoisted.iter().map(|id| tree[*id].tokens.start).filter(|at| unit.text(*at) == "const") {
        // Without it, a global constant is a uniform.
        sorted.extend(Token::generated("static").map(|token| (order[start], token)));
    }
    sorted.extend(order.into_iter().zip(unit.code.tokens));
    sorted.sort_by_key(|(order, _)| *order);
    unit.code.tokens = sorted.into_iter().map(|(_, token)| token).collect();
    Unit::parse(unit.code, &Cg, unit.stage)
}
