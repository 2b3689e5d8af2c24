//! Finds the type that each expression's place wants, which desktop GLSL converts to in silence.

use crate::plan::Scalar;
use crate::syntax::{Callee, ExprId, ExprKind, StmtKind, SymbolKind, Type, Unit, builtins};

/// The same shape, of another scalar.
fn of_scalar(ty: &Type, scalar: Scalar) -> Type {
    if let Type::Vector(_, size) = ty { Type::Vector(scalar, *size) } else { ty.clone() }
}

fn scalar(ty: &Type) -> Option<Scalar> {
    ty.scalars().map(|(scalar, _)| scalar)
}

/// By expression. `Unknown` where any type will do.
pub fn wanted(unit: &Unit) -> Vec<Type> {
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
        let (operands, operator) = (expression.operands(), unit.operator(expression));
        let given: Vec<Type> = operands.iter().map(|operand| tree[*operand].ty.clone()).collect();
        let all_as = |scalar: Option<Scalar>| scalar.map(|it| given.iter().map(|ty| of_scalar(ty, it)).collect());
        let types: Option<Vec<Type>> = match &expression.kind {
            _ if operator.starts_with("<<") || operator.starts_with(">>") => None,
            ExprKind::Binary(..) => all_as(scalar(&given[0]).max(scalar(&given[1]))),
            ExprKind::Assign(..) => all_as(scalar(&given[0])),
            ExprKind::Choice(..) => Some(vec![Type::BOOL, expression.ty.clone(), expression.ty.clone()]),
            ExprKind::Call(Callee::Function(function), _) => {
                let parameters = tree[*function].members.iter().map(|parameter| &tree[*parameter]);
                let is_written = |kind| matches!(kind, SymbolKind::Parameter { writes: true, .. });
                Some(parameters.map(|it| if is_written(it.kind) { Type::Unknown } else { it.ty.clone() }).collect())
            }
            ExprKind::Call(Callee::Constructor, _) => parts(unit, &expression.ty, false, given.len()),
            ExprKind::List(_) => parts(unit, &wanted[id.0], true, given.len()),
            ExprKind::Call(Callee::Free, _) => built_in(unit, id, given),
            _ => None,
        };
        for (operand, ty) in operands.into_iter().zip(types.unwrap_or_default()) {
            wanted[operand.0] = ty;
        }
    }
    wanted
}

/// The constructors of vectors and matrices convert for themselves.
fn parts(unit: &Unit, whole: &Type, is_list: bool, count: usize) -> Option<Vec<Type>> {
    match whole {
        Type::Array(element, _) => Some(vec![(**element).clone(); count]),
        Type::Struct(id) => Some(unit.tree[*id].members.iter().map(|field| unit.tree[*field].ty.clone()).collect()),
        Type::Matrix(_, rows) if is_list => Some(vec![Type::vec(*rows); count]),
        _ => None,
    }
}

/// The fewest conversions that make the arguments fit an overload exactly.
fn built_in(unit: &Unit, call: ExprId, mut given: Vec<Type>) -> Option<Vec<Type>> {
    let name = unit.text(unit.tree[call].tokens.start);
    let function = builtins::function(name).filter(|_| given.len() <= 6)?;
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
    let fits = |types: &Vec<Type>| function.resolve(types) == Some((unit.tree[call].ty.clone(), 0));
    tries.find_map(|(chosen, scalar)| Some(converted(chosen, scalar)).filter(fits))
}
