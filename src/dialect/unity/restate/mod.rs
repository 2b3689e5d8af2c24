//! Says outright what Cg leaves implied, where that takes the tree to find. Each step edits tokens, and parses them again.

mod scopes;
mod textures;

use super::cg::{Cg, components, components_given, parameter_position};
use super::pragmas::{BRANCHES, Pragmas};
use crate::syntax::{ExprKind, StmtKind, SymbolKind, Token, Type, Unit};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn all(mut unit: Unit) -> Unit {
    let steps: [fn(Unit) -> Unit; 10] = [
        read_keywords,
        scopes::hoist_uniforms,
        repeat_defaults,
        scopes::free_counters,
        zero_own_names,
        textures::inline_textures,
        textures::inline_texture_fields,
        textures::narrow_texels,
        measure_arrays,
        scopes::hoist_statics,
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
