//! Textures, which Cg passes about and types more freely than GLSL does.

use super::with_inserted;
use crate::dialect::unity::cg::{Cg, is_sampler_state};
use crate::syntax::{Expr, ExprKind, Language, Role, StmtKind, Symbol, SymbolId, SymbolKind, Type, Unit};
use rustc_hash::{FxHashMap, FxHashSet};

/// GLSL has no local textures, so one that only gives another a second name is replaced by the first.
pub fn inline_textures(mut unit: Unit) -> Unit {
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
pub fn inline_texture_fields(mut unit: Unit) -> Unit {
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
pub fn narrow_texels(unit: Unit) -> Unit {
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
