//! Says outright what Cg leaves implied, where that takes the tree to find. Each step edits tokens, and parses them again.

use super::cg::{Cg, components, components_given, is_sampler_state, parameter_position};
use super::pragmas::{BRANCHES, Pragmas, stage_word};
use crate::syntax::{
    Expr, ExprKind, Language, Loop, Role, Stmt, StmtId, StmtKind, Symbol, SymbolId, SymbolKind, Token, Type, Unit,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::ops::Range;

pub fn all(mut unit: Unit) -> Unit {
    let steps: [fn(Unit) -> Unit; 10] = [
        read_keywords,
        hoist_uniforms,
        repeat_defaults,
        free_counters,
        zero_own_names,
        inline_textures,
        inline_texture_fields,
        narrow_texels,
        measure_arrays,
        hoist_statics,
    ];
    for step in steps {
        if unit.is_understood() {
            unit = step(unit);
        }
    }
    unit
}

/// Puts each piece of code before its token.
fn with_inserted(mut unit: Unit, mut pieces: Vec<(usize, String)>) -> Unit {
    if pieces.is_empty() {
        return unit;
    }
    pieces.sort_by_key(|(at, _)| *at);
    let mut pieces = pieces.into_iter().peekable();
    for (at, token) in std::mem::take(&mut unit.code.tokens).into_iter().enumerate() {
        while let Some((_, code)) = pieces.next_if(|(before, _)| *before == at) {
            unit.code.tokens.extend(Token::generated(&code));
        }
        unit.code.tokens.push(token);
    }
    Unit::parse(unit.code, &Cg, unit.stage)
}

/// `if (KEYWORD)`, where the keyword is no macro: it is off, or is a dynamic branch's.
fn read_keywords(mut unit: Unit) -> Unit {
    let pragmas = Pragmas(&unit.code.directives.pragmas);
    let keywords: FxHashSet<_> = pragmas.keyword_sets().flat_map(|(_, set)| set).map(|it| &it.text).collect();
    let on: FxHashSet<_> = pragmas.named(BRANCHES).unwrap_or_default().iter().map(|it| &it.text).collect();
    let mut has_changed = false;
    for name in unit.tree.expressions.iter().filter(|it| matches!(it.kind, ExprKind::Name(None))) {
        let token = &mut unit.code.tokens[name.tokens.start];
        if keywords.contains(&token.text) {
            token.text = on.contains(&token.text).to_string().into();
            has_changed = true;
        }
    }
    if has_changed { Unit::parse(unit.code, &Cg, unit.stage) } else { unit }
}

/// A `uniform` parameter of a stage's function is set by the material, as a global is.
fn hoist_uniforms(mut unit: Unit) -> Unit {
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

/// A function has the default arguments of its prototype.
fn repeat_defaults(unit: Unit) -> Unit {
    let tree = &unit.tree;
    let mut pieces = FxHashMap::default();
    for (id, parameter) in tree.all_symbols().filter(|(_, it)| matches!(it.kind, SymbolKind::Parameter { .. })) {
        if let (StmtKind::Function { symbol, body: None }, Some(default)) =
            (&tree[parameter.statement].kind, parameter.initialiser)
            && let Some(defined) = tree[*symbol].members.get(parameter_position(tree, id)).map(|it| &tree[*it])
            && defined.initialiser.is_none()
        {
            let words: Vec<_> = tree[default].tokens.clone().map(|at| unit.text(at)).collect();
            pieces.insert(defined.declarator.end, format!("= {}", words.join(" ")));
        }
    }
    with_inserted(unit, pieces.into_iter().collect())
}

/// A `for` loop's counter outlives the loop, and hides an earlier one. Where later code relies on that, its
/// declaration moves before the loop, into a block that lasts as long as the one round it. What follows the loop
/// gets a block too, in which the name can be declared again.
fn free_counters(mut unit: Unit) -> Unit {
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

/// A variable can be read in its own initialiser, where it is still zero.
fn zero_own_names(mut unit: Unit) -> Unit {
    let tree = &unit.tree;
    let mut pieces = Vec::new();
    for name in tree.expressions.iter().filter(|it| matches!(it.kind, ExprKind::Name(None))) {
        let (at, variables) = (name.tokens.start, tree.variables(name.statement));
        let latest = variables.partition_point(|it| tree[*it].token < at).checked_sub(1).map(|it| &tree[variables[it]]);
        if let Some(own) = latest.filter(|it| it.name == unit.code.tokens[at].text)
            && matches!(own.ty, Type::Vector(..) | Type::Matrix(..) | Type::Struct(_))
        {
            // A number here would be offered for dragging.
            unit.code.tokens[at].text = "false".into();
            pieces.extend([(at, format!("(({})", tree.type_name(&own.ty))), (at + 1, ")".into())]);
        }
    }
    with_inserted(unit, pieces)
}

/// GLSL has no local textures, so one that only gives another a second name is replaced by the first.
fn inline_textures(mut unit: Unit) -> Unit {
    let tree = &unit.tree;
    let (mut sources, mut dropped) = (FxHashMap::default(), FxHashSet::default());
    for (id, local) in tree.all_symbols().filter(|(_, it)| it.kind == SymbolKind::Local) {
        let statement = &tree[local.statement];
        if let (Type::Opaque(_), Some(ExprKind::Name(Some(source)))) =
            (&local.ty, local.initialiser.map(|it| &tree[it].kind))
            && tree[*source].ty == local.ty
            && tree.variables(local.statement) == [id]
            && statement.parent.is_some_and(|parent| matches!(tree[parent].kind, StmtKind::Block(_)))
            && !is_sampler_state(&local.ty)
        {
            sources.insert(id, *sources.get(source).unwrap_or(source));
            dropped.extend(statement.tokens.clone());
        }
    }
    if sources.is_empty() {
        return unit;
    }
    for (at, mut token) in std::mem::take(&mut unit.code.tokens).into_iter().enumerate() {
        if let Role::Symbol(symbol) = tree.roles[at]
            && let Some(source) = sources.get(&symbol)
        {
            token.text = tree[*source].name.clone();
        }
        unit.code.tokens.extend((!dropped.contains(&at)).then_some(token));
    }
    Unit::parse(unit.code, &Cg, unit.stage)
}

/// Nor can a GLSL struct carry a texture about. A field that is only ever given one global is replaced by that.
fn inline_texture_fields(mut unit: Unit) -> Unit {
    let tree = &unit.tree;
    let field_of = |member: &Expr| match (&member.kind, &member.ty) {
        (ExprKind::Member(_), Type::Opaque(_)) => match tree.roles[member.tokens.end - 1] {
            Role::Symbol(field) => Some(field),
            _ => None,
        },
        _ => None,
    };
    // `None` for a field that is given anything else.
    let mut sources: FxHashMap<SymbolId, Option<SymbolId>> = FxHashMap::default();
    for assignment in &tree.expressions {
        let ExprKind::Assign(target, value) = assignment.kind else { continue };
        let Some(field) = field_of(&tree[target]) else { continue };
        let global = match tree[value].kind {
            ExprKind::Name(Some(it)) if tree.is_global(&tree[it]) && assignment.parent.is_none() => Some(it),
            _ => None,
        };
        let source = sources.entry(field).or_insert(global);
        if *source != global {
            *source = None;
        }
    }
    let has_own_type = |field: &Symbol| field.specifier.end == field.token && unit.text(field.token + 1) == ";";
    sources.retain(|field, source| source.is_some() && has_own_type(&tree[*field]));
    if sources.is_empty() {
        return unit;
    }
    let mut dropped = FxHashSet::default();
    // The field stays, since a struct cannot be empty.
    for specifier in sources.keys().map(|field| &tree[*field].specifier) {
        unit.code.tokens[specifier.start].text = "int".into();
        dropped.extend(specifier.start + 1..specifier.end);
    }
    for (id, member) in tree.all_expressions() {
        let Some(source) = field_of(member).and_then(|field| *sources.get(&field)?) else { continue };
        match member.parent.map(|parent| &tree[parent]) {
            Some(Expr { kind: ExprKind::Assign(target, _), tokens, .. }) if *target == id => {
                dropped.extend(tokens.clone())
            }
            _ => {
                dropped.extend(member.tokens.start..member.tokens.end - 1);
                unit.code.tokens[member.tokens.end - 1].text = tree[source].name.clone();
            }
        }
    }
    // A global that is declared after the struct moves before it. Each token is sorted by its own place, or by that.
    let mut order: Vec<_> = (0..unit.code.tokens.len()).map(|at| (at, usize::MAX)).collect();
    for (field, source) in sources.iter().filter_map(|(field, source)| Some((*field, (*source)?))) {
        let start = tree[tree[tree[field].statement].item].tokens.start;
        tree[tree[source].statement].tokens.clone().for_each(|at| order[at] = order[at].min((start, at)));
    }
    let tokens = unit.code.tokens.into_iter().enumerate();
    let mut kept: Vec<_> = tokens.filter(|(at, _)| !dropped.contains(at)).collect();
    kept.sort_by_key(|(at, _)| order[*at]);
    unit.code.tokens = kept.into_iter().map(|(_, token)| token).collect();
    Unit::parse(unit.code, &Cg, unit.stage)
}

/// What is read from a `Texture2D<float2>` is a `float2`.
fn narrow_texels(unit: Unit) -> Unit {
    let tree = &unit.tree;
    let mut pieces = Vec::new();
    for read in tree.expressions.iter().filter(|it| it.ty == Type::vec(4)) {
        let texture = match &read.kind {
            ExprKind::Index(texture, _) => *texture,
            // It gives one channel of four texels.
            ExprKind::Method(all) if !unit.text(tree[all[0]].tokens.end + 1).starts_with("Gather") => all[0],
            _ => continue,
        };
        let Some(symbol) = tree.root_symbol(texture).filter(|_| matches!(tree[texture].ty, Type::Opaque(_))) else {
            continue;
        };
        let element = tree[symbol].specifier.clone().find(|at| unit.text(*at) == ">").map(|at| unit.text(at - 1));
        if let Some(element) = element.filter(|it| Cg.type_named(it).is_some_and(|ty| ty != read.ty)) {
            // The user's own bracket closes the conversion, so that a probe of the call reads that.
            let end = read.tokens.end - usize::from(matches!(read.kind, ExprKind::Method(_)));
            pieces.extend([(read.tokens.start, format!("{element}(")), (end, ")".into())]);
        }
    }
    with_inserted(unit, pieces)
}

/// `float2 a[] = { 1, 2, 3, 4 }` has two elements.
fn measure_arrays(unit: Unit) -> Unit {
    let tree = &unit.tree;
    let mut pieces = Vec::new();
    for array in tree.symbols.iter().filter(|it| unit.text(it.token + 1) == "[" && unit.text(it.token + 2) == "]") {
        if let (Type::Array(element, Some(items)), Some(list)) = (&array.ty, array.initialiser)
            && let (Some(given), Some(each @ 1..)) = (components_given(tree, list), components(tree, element))
            && given.is_multiple_of(each)
            && given / each != *items as usize
        {
            pieces.push((array.token + 2, (given / each).to_string()));
        }
    }
    with_inserted(unit, pieces)
}

/// A function's `static` variable keeps its value between calls, so one that is written to becomes a global.
fn hoist_statics(mut unit: Unit) -> Unit {
    let tree = &unit.tree;
    let written: FxHashSet<_> = unit.writes().filter_map(|(_, target)| tree.root_symbol(target)).collect();
    let is_hoisted = |(id, statement): &(StmtId, &Stmt)| {
        let is_local = |declared: StmtId| declared != *id && tree[declared].item == statement.item;
        let needs_function = |role: &Role| matches!(*role, Role::Symbol(it) if is_local(tree[it].statement));
        statement.parent.is_some_and(|parent| matches!(tree[parent].kind, StmtKind::Block(_)))
            && unit.text(statement.tokens.start) == "static"
            && tree.variables(*id).iter().any(|it| written.contains(it))
            && !tree.roles[statement.tokens.clone()].iter().any(needs_function)
    };
    let hoisted: FxHashSet<StmtId> = tree.all_statements().filter(is_hoisted).map(|(id, _)| id).collect();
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
    let mut sorted: Vec<_> = order.into_iter().zip(unit.code.tokens).collect();
    sorted.sort_by_key(|(order, _)| *order);
    unit.code.tokens = sorted.into_iter().map(|(_, token)| token).collect();
    Unit::parse(unit.code, &Cg, unit.stage)
}
