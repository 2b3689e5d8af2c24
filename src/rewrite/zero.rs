//! Starts every variable at zero, as WebGL does. Desktop GL leaves them undefined.

use super::Edits;
use super::names::{glsl_name, type_name};
use crate::plan::Stage;
use crate::syntax::{StmtKind, SymbolId, SymbolKind, Type, Unit};

/// A constructor names every element, so longer arrays are left as they are.
const LONGEST_ARRAY: u32 = 1024;

/// Code for a type's zero, where it has one.
pub(super) fn zero(unit: &Unit, ty: &Type) -> Option<String> {
    match ty {
        Type::Vector(..) | Type::Matrix(..) => Some(format!("{}(0)", type_name(unit, ty))),
        Type::Array(element, Some(length @ 1..=LONGEST_ARRAY)) => {
            let each = zero(unit, element).filter(|each| each.len() * (*length as usize) < 1 << 16)?;
            Some(format!("{}({})", type_name(unit, ty), vec![each; *length as usize].join(", ")))
        }
        // By a constant, because a variable may hide the struct's own name.
        Type::Struct(symbol) if has_zero(unit, ty, 0) => Some(format!("_fe_zero{}", symbol.0)),
        _ => None,
    }
}

fn has_zero(unit: &Unit, ty: &Type, depth: usize) -> bool {
    match ty {
        Type::Struct(id) => {
            let symbol = &unit.tree[*id];
            let statement = &unit.tree[symbol.statement].kind;
            let stands_alone = matches!(statement, StmtKind::Declaration { variables, .. } if variables.is_empty());
            let fields = || symbol.members.iter().all(|field| has_zero(unit, &unit.tree[*field].ty, depth + 1));
            symbol.kind == SymbolKind::Struct && stands_alone && depth < 4 && fields()
        }
        Type::Array(element, Some(1..=LONGEST_ARRAY)) if matches!(**element, Type::Struct(_)) => {
            has_zero(unit, element, depth + 1)
        }
        other => zero(unit, other).is_some(),
    }
}

pub(super) fn initialise(edits: &mut Edits) {
    let unit = edits.unit;
    let used = unit.reachable();
    for (id, symbol) in unit.tree.all_symbols() {
        match symbol.kind {
            SymbolKind::Local | SymbolKind::Global if symbol.initialiser.is_none() => {
                if let Some(zero) = zero(unit, &symbol.ty) {
                    edits.wrap(symbol.declarator.clone(), "", format!("= {zero}"));
                }
            }
            SymbolKind::Output if unit.is_users(id) || used.contains(&id) => clear_output(edits, id),
            SymbolKind::Struct => define_struct_zero(edits, id),
            SymbolKind::Function => complete_function(edits, id),
            _ => {}
        }
    }
    if unit.stage == Stage::Vertex {
        edits.main_start += "gl_Position = vec4(0.0);\ngl_PointSize = 1.0;\n";
    }
}

fn clear_output(edits: &mut Edits, output: SymbolId) {
    let unit = edits.unit;
    let (name, ty) = (glsl_name(unit, output), &unit.tree[output].ty);
    let parts = match ty {
        Type::Struct(block) => unit.tree[*block]
            .members
            .iter()
            .map(|it| (format!("{name}.{}", glsl_name(unit, *it)), &unit.tree[*it].ty))
            .collect(),
        Type::Array(element, Some(length @ ..=32)) => {
            (0..*length).map(|at| (format!("{name}[{at}]"), &**element)).collect()
        }
        _ => vec![(name, ty)],
    };
    edits.main_start.extend(parts.iter().filter_map(|(part, ty)| Some(format!("{part} = {};\n", zero(unit, ty)?))));
}

fn define_struct_zero(edits: &mut Edits, id: SymbolId) {
    let unit = edits.unit;
    let symbol = &unit.tree[id];
    let fields: Option<Vec<_>> = symbol.members.iter().map(|field| zero(unit, &unit.tree[*field].ty)).collect();
    if let Some((constant, fields)) = zero(unit, &symbol.ty).zip(fields) {
        let name = glsl_name(unit, id);
        edits.wrap_statement(
            symbol.statement,
            "",
            &format!("const {name} {constant} = {name}({});", fields.join(", ")),
        );
    }
}

/// Clears `out` parameters, and returns zero from a path that returns nothing.
fn complete_function(edits: &mut Edits, function: SymbolId) {
    let unit = edits.unit;
    let Some(body) = unit.tree.body_of(function) else { return };
    for &parameter in &unit.tree[function].members {
        let symbol = &unit.tree[parameter];
        let is_out = matches!(symbol.kind, SymbolKind::Parameter { reads: false, .. }) && !symbol.name.is_empty();
        if let Some(zero) = is_out.then(|| zero(unit, &symbol.ty)).flatten() {
            edits.open_block_with(body, &format!("{} = {zero};", glsl_name(unit, parameter)));
        }
    }
    let StmtKind::Block(statements) = &unit.tree[body].kind else { return };
    let returns = statements.last().is_some_and(|last| matches!(unit.tree[*last].kind, StmtKind::Return(_)));
    // A function with no `return` at all is a mistake for the driver to report.
    let ever_returns = || unit.tree[body].tokens.clone().any(|token| unit.text(token) == "return");
    if let Some(zero) = zero(unit, &unit.tree[function].ty).filter(|_| !returns && ever_returns()) {
        let end = unit.tree[body].tokens.end;
        edits.wrap(end - 1..end, format!("return {zero};"), "");
    }
}
