//! What expressions should cost, by their operations. This chooses which statements are worth timing, and shares a
//! measured time among those that are too quick for the clock.

use super::dependence::{Arguments, Dependence, Variability};
use crate::plan::Scalar;
use crate::syntax::{Callee, Expr, ExprId, ExprKind, Type, Unit};
use std::ops::{Add, Mul};

/// In additions of one component: on a driver that draws on the CPU, and on a GPU.
/// The weights come from timing chains of each operation, on llvmpipe and on an NVIDIA H200.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Work(f64, f64);

const ADDITION: Work = Work(1.0, 1.0);
const DIVISION: Work = Work(2.5, 7.0);
const ROOT: Work = Work(5.0, 7.0);

impl Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Mul<f64> for Work {
    type Output = Self;

    fn mul(self, times: f64) -> Self {
        Self(self.0 * times, self.1 * times)
    }
}

/// The work of a statement's own expressions, less the bodies of the functions that they call.
#[derive(Clone, Debug, Default)]
pub struct StatementWork(Vec<(Dependence, Work)>);

impl StatementWork {
    /// For each time, where an invocation passes it `repeats` times. `callers` has each call of its function, with
    /// that call's part of those times.
    pub fn weight(&self, software: bool, repeats: f64, callers: &[(Arguments, f64)]) -> f64 {
        let weight = |&(dependence, Work(on_cpu, on_gpu)): &(Dependence, Work)| {
            let remains = if dependence.parameters == 0 || callers.is_empty() {
                dependence.variability().remains(software, repeats)
            } else {
                // Each call is compiled on its own, with its arguments in place.
                let of_call = |&(arguments, part): &(Arguments, f64)| {
                    part * dependence.given(arguments).remains(software, repeats * part)
                };
                callers.iter().map(of_call).sum()
            };
            remains * if software { on_cpu } else { on_gpu }
        };
        self.0.iter().map(weight).sum()
    }

    /// Where nothing is known of the calls.
    pub(super) fn at_most(&self, software: bool) -> f64 {
        self.weight(software, 1.0, &[])
    }
}

pub(super) fn of_statements(unit: &Unit, dependences: &[Dependence]) -> Vec<StatementWork> {
    let mut work = vec![StatementWork::default(); unit.tree.statements.len()];
    let is_constant = |id: ExprId| dependences[id.0].variability() == Variability::Constant;
    for (id, expression) in unit.tree.all_expressions().filter(|(id, _)| !is_constant(*id)) {
        let own = of_operation(unit, expression, is_constant);
        work[expression.statement.0].0.extend((own != Work::default()).then_some((dependences[id.0], own)));
    }
    work
}

fn components(ty: &Type) -> f64 {
    ty.scalars().map_or(4.0, |(_, count)| count.min(16) as f64)
}

fn of_operation(unit: &Unit, expression: &Expr, is_constant: impl Fn(ExprId) -> bool) -> Work {
    let tree = &unit.tree;
    let each = match expression.kind {
        ExprKind::Binary(left, right) | ExprKind::Assign(left, right) => {
            match (unit.operator(expression), &tree[left].ty, &tree[right].ty) {
                ("=", ..) => Work::default(),
                ("*" | "*=", Type::Matrix(inner, _), Type::Matrix(..) | Type::Vector(_, 2..))
                | ("*" | "*=", Type::Vector(_, inner @ 2..), Type::Matrix(..)) => Work(1.7, 1.3) * f64::from(*inner),
                ("/" | "/=" | "%" | "%=", Type::Vector(Scalar::Int | Scalar::Uint, _), _) => {
                    if is_constant(right) {
                        Work(12.0, 5.0)
                    } else {
                        Work(70.0, 27.0)
                    }
                }
                ("/" | "/=", ..) if !is_constant(right) => DIVISION,
                _ => ADDITION,
            }
        }
        ExprKind::Prefix(_) | ExprKind::Postfix(_) => ADDITION * 0.5,
        ExprKind::Choice(..) => ADDITION,
        ExprKind::Index(_, index) if !is_constant(index) => Work(15.0, 3.0),
        ExprKind::Call(Callee::Free, ref arguments) => {
            let widest = arguments.iter().map(|argument| components(&tree[*argument].ty)).fold(1.0, f64::max);
            return match unit.text(expression.tokens.start) {
                "pow" if arguments.get(1).is_some_and(|power| tree[*power].value == Some(2.0)) => ADDITION * widest,
                name => of_built_in(name, widest),
            };
        }
        _ => Work::default(),
    };
    each * components(&expression.ty)
}

fn of_built_in(name: &str, size: f64) -> Work {
    let each = match name {
        "textureSize" | "textureQueryLevels" => return ADDITION,
        "texelFetch" | "texelFetchOffset" => return Work(70.0, 12.0),
        _ if name.starts_with("texture") || name.starts_with("shadow") => return Work(220.0, 28.0),
        "length" => return Work(1.7, 1.3) * size + ROOT,
        "distance" | "normalize" => return Work(2.7, 2.3) * size + ROOT,
        "sin" | "cos" => Work(28.0, 7.0),
        "tan" => Work(32.0, 22.0),
        "sinh" | "cosh" | "tanh" | "asinh" | "acosh" | "atanh" => Work(30.0, 35.0),
        "exp" | "exp2" => Work(13.0, 7.0),
        "log" | "log2" => Work(20.0, 7.0),
        "pow" => Work(34.0, 15.0),
        "asin" | "acos" => Work(14.0, 12.0),
        "atan" => Work(36.0, 42.0),
        "sqrt" | "inversesqrt" => ROOT,
        "floor" | "ceil" | "round" | "roundEven" | "trunc" => Work(1.0, 5.0),
        "fract" => Work(2.0, 6.0),
        "mod" => Work(6.0, 8.0),
        "smoothstep" => Work(10.0, 6.0),
        "cross" | "reflect" | "faceforward" | "mix" | "determinant" | "clamp" => Work(3.0, 2.3),
        "refract" | "inverse" => ADDITION * 8.0,
        "sign" | "step" | "dFdx" | "dFdy" | "fwidth" => ADDITION * 2.0,
        "dot" => Work(1.7, 1.3),
        "abs" => Work(1.0, 0.1),
        _ => ADDITION * 1.5,
    };
    each * size
}
