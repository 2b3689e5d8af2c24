//! Live numbers: chosen literals become uniforms, so that changing them compiles nothing.

use super::Edits;
use crate::plan::{Scalar, ValueKind};
use crate::syntax::{Callee, ExprId, ExprKind, Span, StmtKind, SymbolKind, Type, Unit};
use rustc_hash::FxHashSet;

/// A literal that the user wrote, with the minus sign before it.
#[derive(Clone, Debug)]
pub struct Literal {
    pub expression: ExprId,
    pub span: Span,
    pub scalar: Scalar,
    pub value: f64,
}

pub struct Lifted {
    pub expression: ExprId,
    pub uniform: String,
}

impl Lifted {
    /// False for what must be known when the shader is compiled.
    pub fn is_possible(unit: &Unit, expression: ExprId) -> bool {
        !must_stay_constant(unit)[expression.0]
    }
}

pub fn literals(unit: &Unit) -> Vec<Literal> {
    let tokens = &unit.code.tokens;
    let found = unit.tree.all_expressions().filter_map(|(id, literal)| {
        let (ExprKind::Literal, Type::Vector(scalar, 1)) = (&literal.kind, &literal.ty) else { return None };
        let digits = &tokens[literal.tokens.start];
        // In a JavaScript string, a token may stand for a placeholder that a drag must not overwrite.
        // Cg's `2` and `0.5h` are respelled, so the text need not be the token's own.
        let file = unit.code.sources.user_file(digits.span)?;
        let written = file.text.get(digits.span.range())?;
        let is_plain = written.starts_with(|it: char| it.is_ascii_digit() || it == '.')
            && !written.contains(['"', '\'', '`', '$']);
        if written != digits.text && !is_plain {
            return None;
        }
        let signed = literal.parent.filter(|parent| {
            let sign = &tokens[unit.tree[*parent].tokens.start];
            let between = file.text.get(sign.span.end as usize..digits.span.start as usize);
            let adjoins = sign.span.file == digits.span.file && between.is_some_and(|it| it.trim().is_empty());
            matches!(unit.tree[*parent].kind, ExprKind::Prefix(_)) && sign.is("-") && adjoins && *scalar != Scalar::Uint
        });
        let expression = signed.unwrap_or(id);
        let span = tokens[unit.tree[expression].tokens.start].span.join(digits.span);
        Some(Literal { expression, span, scalar: *scalar, value: unit.tree[expression].value? })
    });
    found.collect()
}

/// Gives, for each expression, whether its value now depends on a lifted literal.
/// A `const` that is no longer constant becomes a plain variable.
pub(super) fn lift(edits: &mut Edits, lifted: &[Lifted]) -> Vec<bool> {
    let tree = &edits.unit.tree;
    let mut varies = vec![false; tree.expressions.len()];
    let fixed = if lifted.is_empty() { Vec::new() } else { must_stay_constant(edits.unit) };
    let mut declared = FxHashSet::default();
    for Lifted { expression, uniform } in lifted.iter().filter(|it| !fixed[it.expression.0]) {
        if declared.insert(uniform) {
            edits.header += &format!("uniform {} {uniform};\n", tree.type_name(&tree[*expression].ty));
        }
        // The sign goes too, so that the program stays the same when a number crosses zero.
        for token in tree[*expression].tokens.clone() {
            edits.replace(token, if token + 1 == tree[*expression].tokens.end { uniform } else { "" });
        }
        varies[expression.0] = true;
    }
    for (id, expression) in tree.all_expressions() {
        varies[id.0] |= match expression.kind {
            ExprKind::Name(Some(symbol)) if tree[symbol].constant => tree
                .variables(tree[symbol].statement)
                .iter()
                .filter_map(|it| tree[*it].initialiser)
                .any(|it| varies[it.0]),
            // NVIDIA lets a global `const` come from a uniform or a function, and shaders rely on it.
            ExprKind::Name(Some(_)) | ExprKind::Call(Callee::Function(_), _)
                if tree[expression.statement].parent.is_none() =>
            {
                true
            }
            // An array's length is constant, whatever it holds.
            ExprKind::Method(_) => false,
            _ => expression.operands().iter().any(|operand| varies[operand.0]),
        };
    }
    for statement in &tree.statements {
        let StmtKind::Declaration { qualifiers, variables } = &statement.kind else { continue };
        if variables.iter().filter_map(|it| tree[*it].initialiser).any(|it| varies[it.0]) {
            qualifiers
                .clone()
                .filter(|token| edits.unit.text(*token) == "const")
                .for_each(|token| edits.replace(token, ""));
        }
    }
    if !declared.is_empty() {
        keep_powers_real(edits, &varies);
    }
    varies
}

/// What array lengths, `case` labels and the like are made of, through any constants.
fn must_stay_constant(unit: &Unit) -> Vec<bool> {
    let tree = &unit.tree;
    let mut fixed = vec![false; tree.expressions.len()];
    // One `const` covers all of a declaration's variables.
    let in_layouts: FxHashSet<_> = unit.layouts().flatten().map(|token| unit.text(token)).collect();
    let mut declarations: FxHashSet<_> = tree
        .globals()
        .filter(|(_, it)| it.constant && in_layouts.contains(&*it.name))
        .map(|(_, it)| it.statement)
        .collect();
    for (id, expression) in tree.all_expressions().rev() {
        let inherited =
            expression.parent.map_or(declarations.contains(&expression.statement), |parent| fixed[parent.0]);
        fixed[id.0] = inherited || unit.is_fixed(id);
        if let (true, ExprKind::Name(Some(symbol))) = (fixed[id.0], &expression.kind)
            && tree[*symbol].constant
        {
            declarations.insert(tree[*symbol].statement);
        }
    }
    fixed
}

/// A driver turns `pow(x, 2.0)` into `x * x`, which is fine for a negative x; with the 2.0 in a
/// uniform the result would be NaN. An exponent can reach `pow` through variables and arguments,
/// so every `pow` whose exponent is not still a constant takes the careful way.
fn keep_powers_real(edits: &mut Edits, varies: &[bool]) {
    let unit = edits.unit;
    let mut sizes = FxHashSet::default();
    for (id, call) in unit.tree.all_expressions() {
        let (ExprKind::Call(Callee::Free, arguments), Type::Vector(_, size)) = (&call.kind, &call.ty) else { continue };
        let [_, exponent] = arguments[..] else { continue };
        if unit.text(call.tokens.start) != "pow" || (unit.tree[exponent].value.is_some() && !varies[exponent.0]) {
            continue;
        }
        let is_constant = |id: ExprId| {
            !varies[id.0] && matches!(unit.tree[id].kind, ExprKind::Literal | ExprKind::Call(Callee::Constructor, _))
        };
        let in_constant =
            unit.tree.declares_constants(call.statement) || unit.tree.declares(call.statement, SymbolKind::Uniform);
        if unit.tree.descendants(exponent).all(is_constant) || (in_constant && !varies[id.0]) {
            continue;
        }
        edits.replace(call.tokens.start, format!("_fe_pow{size}"));
        if sizes.insert(*size) {
            let ty = ValueKind { scalar: Scalar::Float, components: *size }.glsl_name();
            edits.header += &format!(
                "{ty} _fe_pow{size}({ty} x, {ty} y) {{ {ty} whole = 1.0 - ceil(fract(y)); \
                 {ty} flip = whole * (1.0 - step(0.0, x)); \
                 return pow(x * (1.0 - 2.0 * flip), y) * (1.0 - 2.0 * flip * mod(y, 2.0)); }}\n"
            );
        }
    }
}
