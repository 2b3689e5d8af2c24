//! What expressions should cost, by their operations. This chooses which statements are worth timing, and shares a
//! measured time among those that are too quick for the clock.

use crate::syntax::{Callee, Expr, ExprKind, Type, Unit};
use std::ops::AddAssign;

/// Numbers of operations on one component.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Work {
    arithmetic: f64,
    /// `sin`, `exp` and their kin.
    transcendental: f64,
    texture_reads: f64,
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        self.arithmetic += other.arithmetic;
        self.transcendental += other.transcendental;
        self.texture_reads += other.texture_reads;
    }
}

impl Work {
    fn arithmetic(arithmetic: f64) -> Self {
        Self { arithmetic, ..Self::default() }
    }

    /// In additions. A GPU has units for what a CPU does with long series.
    pub fn weight(self, software: bool) -> f64 {
        let (transcendental, texture_read) = if software { (20.0, 150.0) } else { (6.0, 16.0) };
        self.arithmetic + self.transcendental * transcendental + self.texture_reads * texture_read
    }
}

/// For each statement, the work of its own expressions, less the bodies of the functions that they call.
pub(super) fn of_statements(unit: &Unit) -> Vec<Work> {
    let tree = &unit.tree;
    let mut work = vec![Work::default(); tree.statements.len()];
    let mut is_constant = Vec::with_capacity(tree.expressions.len());
    for expression in &tree.expressions {
        let constant = match expression.kind {
            ExprKind::Name(symbol) => symbol.is_some_and(|symbol| tree[symbol].constant),
            ExprKind::Call(Callee::Function(_), _) => false,
            _ => expression.operands().iter().all(|operand| is_constant[operand.0]),
        };
        if !constant {
            work[expression.statement.0] += of_operation(unit, expression, &is_constant);
        }
        is_constant.push(constant);
    }
    work
}

fn components(ty: &Type) -> f64 {
    ty.scalars().map_or(1.0, |(_, count)| count.min(16) as f64)
}

fn of_operation(unit: &Unit, expression: &Expr, is_constant: &[bool]) -> Work {
    let tree = &unit.tree;
    let size = components(&expression.ty);
    let arithmetic = match expression.kind {
        ExprKind::Binary(left, right) | ExprKind::Assign(left, right) => {
            match (unit.operator(expression), &tree[left].ty, &tree[right].ty) {
                ("=", ..) => 0.0,
                ("*" | "*=", Type::Matrix(inner, _), Type::Matrix(..) | Type::Vector(_, 2..))
                | ("*" | "*=", Type::Vector(_, inner @ 2..), Type::Matrix(..)) => size * f64::from(*inner) * 1.5,
                ("/" | "/=" | "%" | "%=", ..) if !is_constant[right.0] => size * 4.0,
                _ => size,
            }
        }
        ExprKind::Prefix(_) | ExprKind::Postfix(_) => size * 0.5,
        ExprKind::Choice(..) => size,
        ExprKind::Index(_, index) if !is_constant[index.0] => size * 3.0,
        ExprKind::Call(Callee::Free, ref arguments) => {
            let widest = arguments.iter().map(|argument| components(&tree[*argument].ty)).fold(1.0, f64::max);
            return of_built_in(unit.text(expression.tokens.start), widest);
        }
        _ => 0.0,
    };
    Work::arithmetic(arithmetic)
}

fn of_built_in(name: &str, size: f64) -> Work {
    if name.starts_with("texture") || name.starts_with("shadow") || name.starts_with("texel") {
        let texture_reads = match name {
            "textureSize" | "textureQueryLevels" => 0.0,
            "texelFetch" | "texelFetchOffset" => 0.4,
            _ => 1.0,
        };
        return Work { texture_reads, ..Work::default() };
    }
    let (arithmetic, transcendental) = match name {
        "sin" | "cos" | "exp" | "exp2" | "log" | "log2" => (0.0, size),
        "tan" | "pow" | "sinh" | "cosh" | "tanh" | "asinh" | "acosh" | "atanh" => (3.0 * size, 2.0 * size),
        "asin" | "acos" => (18.0 * size, 0.0),
        "atan" => (35.0 * size, 0.0),
        "sqrt" | "inversesqrt" | "mod" => (5.0 * size, 0.0),
        "smoothstep" => (9.0 * size, 0.0),
        "length" => (1.5 * size + 5.0, 0.0),
        "distance" | "normalize" => (2.5 * size + 6.0, 0.0),
        "cross" | "reflect" | "faceforward" | "mix" | "determinant" => (3.0 * size, 0.0),
        "refract" | "inverse" => (8.0 * size, 0.0),
        "clamp" | "fract" | "sign" | "step" | "dFdx" | "dFdy" | "fwidth" => (2.0 * size, 0.0),
        "dot" => (1.5 * size, 0.0),
        _ => (size, 0.0),
    };
    Work { arithmetic, transcendental, texture_reads: 0.0 }
}
