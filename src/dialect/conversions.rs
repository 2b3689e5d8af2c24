//! The type that each expression's place wants. Desktop GLSL converts to it in silence, and stricter compilers do not.

use crate::plan::Scalar;
use crate::syntax::{Callee, Expr, ExprId, ExprKind, StmtKind, SymbolKind, Type, Unit, builtins};

/// No built-in takes more, and each one doubles the search for an overload.
const MOST_ARGUMENTS: usize = 6;

/// The same shape, of another scalar.
fn of_scalar(ty: &Type, scalar: Scalar) -> Type {
    if let Type::Vector(_, size) = ty { Type::Vector(scalar, *size) } else { ty.clone() }
}

pub(super) fn scalar(ty: &Type) -> Option<Scalar> {
    ty.scalars().map(|(scalar, _)| scalar)
}

/// By expression. `Unknown` where any type will do.
pub fn wanted_types(unit: &Unit) -> Vec<Type> {
    let tree = &unit.tree;
    let mut wanted = vec![Type::Unknown; tree.expressions.len()];
    for symbol in &tree.symbols {
        if let Some(initialiser) = symbol.initialiser {
            wanted[initialiser.0] = symbol.ty.clone();
        }
    }
    for (id, statement) in tree.all_statements() {
        if let (StmtKind::Return(Some(value)), Some(function)) = (&statement.kind, tree.function_of(id)) {
            wanted[value.0] = tree[function].ty.clone();
        }
    }
    // From the outside in, since a list in braces has only the type that is wanted of it.
    for (id, expression) in tree.all_expressions().rev() {
        let (operands, types) = match &expression.kind {
            ExprKind::Binary(..) | ExprKind::Assign(..) if unit.operator(expression).starts_with("<<") => continue,
            ExprKind::Binary(..) | ExprKind::Assign(..) if unit.operator(expression).starts_with(">>") => continue,
            &ExprKind::Binary(left, right) => (&[left, right][..], widest(unit, &[left, right])),
            &ExprKind::Assign(target, value) => {
                wanted[value.0] = scalar(&tree[target].ty).map(|it| of_scalar(&tree[value].ty, it)).unwrap_or_default();
                continue;
            }
            &ExprKind::Choice(_, then, otherwise) => (&[then, otherwise][..], vec![expression.ty.clone(); 2]),
            ExprKind::List(items) => (&items[..], parts(unit, &wanted[id.0], true, items.len())),
            ExprKind::Call(callee, given) if expression.ty != Type::Unknown => {
                (&given[..], arguments(unit, expression, *callee, given))
            }
            _ => continue,
        };
        for (operand, ty) in operands.iter().zip(types) {
            wanted[operand.0] = ty;
        }
    }
    wanted
}

/// Each in its own shape, of the scalar that they meet in.
fn widest(unit: &Unit, sides: &[ExprId]) -> Vec<Type> {
    let types = || sides.iter().map(|side| &unit.tree[*side].ty);
    let widest = types().filter_map(scalar).max();
    widest.map(|scalar| types().map(|ty| of_scalar(ty, scalar)).collect()).unwrap_or_default()
}

fn arguments(unit: &Unit, call: &Expr, callee: Callee, given: &[ExprId]) -> Vec<Type> {
    let (tree, name) = (&unit.tree, unit.text(call.tokens.start));
    match callee {
        Callee::Constructor => parts(unit, &call.ty, false, given.len()),
        Callee::Function(function) => {
            let parameters = tree[function].members.iter().map(|parameter| &tree[*parameter]);
            let is_written = |kind| matches!(kind, SymbolKind::Parameter { writes: true, .. });
            parameters.map(|it| if is_written(it.kind) { Type::Unknown } else { it.ty.clone() }).collect()
        }
        // These compare integers too, which would lose their low bits as floats.
        Callee::Free if name.contains("Than") || matches!(name, "equal" | "notEqual") => widest(unit, given),
        Callee::Free => {
            built_in(name, given.iter().map(|it| tree[*it].ty.clone()).collect(), &call.ty).unwrap_or_default()
        }
    }
}

/// The constructors of vectors and matrices convert for themselves.
fn parts(unit: &Unit, whole: &Type, is_list: bool, count: usize) -> Vec<Type> {
    match whole {
        Type::Array(element, _) => vec![(**element).clone(); count],
        Type::Struct(id) => unit.tree[*id].members.iter().map(|field| unit.tree[*field].ty.clone()).collect(),
        Type::Matrix(_, rows) if is_list => vec![Type::vec(*rows); count],
        _ => Vec::new(),
    }
}

/// The fewest conversions that make the arguments fit an overload exactly.
fn built_in(name: &str, mut given: Vec<Type>, result: &Type) -> Option<Vec<Type>> {
    let has_integers = given.iter().any(|ty| matches!(scalar(ty), Some(Scalar::Int | Scalar::Uint)));
    let function = builtins::function(name).filter(|_| has_integers && given.len() <= MOST_ARGUMENTS)?;
    if name.starts_with("texture") && name != "textureSize" && given.len() > 1 {
        given[1] = of_scalar(&given[1], Scalar::Float);
    }
    let converted = |chosen: u32, scalar: Scalar| {
        let convert = |(at, ty): (usize, &Type)| if chosen >> at & 1 == 1 { of_scalar(ty, scalar) } else { ty.clone() };
        given.iter().enumerate().map(convert).collect::<Vec<_>>()
    };
    let mut choices: Vec<u32> = (0..1 << given.len()).collect();
    choices.sort_by_key(|chosen| chosen.count_ones());
    let mut tries =
        [Scalar::Float, Scalar::Uint].into_iter().flat_map(|it| choices.iter().map(move |chosen| (*chosen, it)));
    let fits = |types: &Vec<Type>| function.resolve(types) == Some((result.clone(), 0));
    tries.find_map(|(chosen, scalar)| Some(converted(chosen, scalar)).filter(fits))
}
