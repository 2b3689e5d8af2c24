//! Calls and constructors.

use super::Lowering;
use super::code::{Code, generated, respell};
use crate::dialect::unity::cg::{self, Operation};
use crate::dialect::unity::entry::APPEND;
use crate::dialect::unity::intrinsics::{self, Form};
use crate::dialect::unity::samplers::may_be_inline;
use crate::plan::Scalar;
use crate::syntax::{Callee, Expr, ExprId, ExprKind, SymbolId, SymbolKind, Token, Type};

impl Lowering<'_> {
    pub fn call(&mut self, id: ExprId, callee: Callee, arguments: &[ExprId]) -> Code {
        let expression = &self.unit.tree[id];
        let (ends, at) = (self.ends(expression), expression.tokens.start);
        match (callee, &*ends[0].text, arguments) {
            (Callee::Constructor, ..) => {
                let parts = arguments.iter().map(|argument| self.take(*argument)).collect();
                self.numbers(&expression.ty, parts, at).placed(ends)
            }
            (Callee::Function(function), ..) => self.function_call(expression, function, arguments),
            (_, "mul", &[left, right]) if expression.ty != Type::Unknown => self.product(expression, [left, right]),
            (_, "transpose", &[matrix]) if expression.ty != Type::Unknown => {
                Code::call("transpose", [self.take(matrix)], expression.ty.clone()).placed(ends)
            }
            (_, "pow", &[base, exponent]) if self.is_multiplied_out(expression, base, exponent) => {
                let arguments = vec![self.take(base), self.take(exponent)];
                self.intrinsic(at, "fescue_power", arguments).placed(ends)
            }
            _ => self.intrinsic_call(expression, at, "", arguments),
        }
    }

    /// Unity's compiler turns a small whole power into products, so that its base may be below zero.
    fn is_multiplied_out(&self, call: &Expr, base: ExprId, exponent: ExprId) -> bool {
        let (Some(power), Type::Vector(_, size)) = (self.unit.tree[exponent].value, &call.ty) else { return false };
        let whole = power.abs() as u32;
        let allowed = u32::from(if power > 0.0 { 2 * size + 1 } else { size + 1 });
        let is_small = whole.checked_ilog2().is_some_and(|squarings| squarings + whole.count_ones() - 1 <= allowed);
        power.fract() == 0.0 && is_small && !self.codes[base.0].constant
    }

    fn function_call(&mut self, call: &Expr, function: SymbolId, arguments: &[ExprId]) -> Code {
        let tree = &self.unit.tree;
        let parameters = &tree[function].members;
        let defaults: Option<Vec<_>> =
            (arguments.len()..parameters.len()).map(|at| self.defaults.get(&(function, at)).cloned()).collect();
        let Some(defaults) = defaults.filter(|_| arguments.len() <= parameters.len()) else {
            let message =
                format!("`{}` takes {} arguments, not {}", tree[function].name, parameters.len(), arguments.len());
            return self.fault(call.tokens.start, message);
        };
        let mut given = Vec::new();
        for (argument, parameter) in arguments.iter().zip(parameters) {
            let (from, to) = (&tree[*argument].ty, &tree[*parameter].ty);
            let is_narrower = matches!((from, to), (Type::Vector(a, n), Type::Vector(b, m)) if a == b && m <= n);
            // GLSL converts this on the way out.
            let is_made_float = matches!((from, to), (Type::Vector(Scalar::Float, n), Type::Vector(Scalar::Int | Scalar::Uint, m)) if n == m);
            if is_made_float && matches!(tree[*parameter].kind, SymbolKind::Parameter { reads: false, .. }) {
                given.push(self.take(*argument));
                continue;
            }
            if matches!(tree[*parameter].kind, SymbolKind::Parameter { writes: true, .. }) && from != to && !is_narrower
            {
                let message = format!(
                    "`{}` writes a {} here, not a {}",
                    tree[function].name,
                    self.cg_name(to),
                    self.cg_name(from)
                );
                return self.fault(tree[*argument].tokens.start, message);
            }
            given.push(self.take_as(*argument, to));
        }
        if given.iter().chain(&defaults).any(Code::is_faulty) {
            return Code::default();
        }
        // A default's place is in the function's declaration, which must not stretch the call's.
        let unplaced = |code: &Code| Code {
            tokens: code.tokens.iter().flat_map(|it| generated(&it.text)).collect(),
            ..code.clone()
        };
        given.extend(defaults.iter().map(unplaced));
        Code {
            constant: false,
            ..Code::call(&self.names[function.0], given, tree[function].ty.clone()).placed(self.ends(call))
        }
    }

    /// Matrices are held by row, which swaps the sides of a product.
    fn product(&mut self, call: &Expr, [left, right]: [ExprId; 2]) -> Code {
        let (tree, ends) = (&self.unit.tree, self.ends(call));
        let Some(Operation { sides, result }) = cg::product(&tree[left].ty, &tree[right].ty) else {
            return Code::default();
        };
        let (left, right) = (self.take_as(left, &sides[0]), self.take_as(right, &sides[1]));
        if let [Type::Vector(_, 2..), Type::Vector(_, 2..)] = sides {
            return self.intrinsic(call.tokens.start, "dot", vec![left, right]).placed(ends);
        }
        // The sign stands for the whole call, so that the product is what a probe there reads.
        let sign = Token { span: ends[0].span.join(ends[1].span), ..respell(ends[0], "*") };
        let product = right.tightened().infix(sign, left.tightened(), result);
        let is_operand = call.parent.is_some_and(|parent| {
            !matches!(
                tree[parent].kind,
                ExprKind::Assign(..) | ExprKind::Call(..) | ExprKind::Bracketed(_) | ExprKind::List(_)
            )
        });
        if is_operand || ends[0].expansion != 0 { product.tightened().placed(ends) } else { product }
    }

    /// `name` is the token that names it, and a method's `prefix` is a dot.
    pub fn intrinsic_call(&mut self, call: &Expr, name: usize, prefix: &str, arguments: &[ExprId]) -> Code {
        let mut function = format!("{prefix}{}", self.unit.text(name));
        if let (".Append", Type::Void, [_, vertex]) = (&*function, &call.ty, arguments) {
            return Code {
                constant: false,
                ..Code::call(APPEND, [self.take(*vertex)], Type::Void).placed(self.ends(call))
            };
        }
        if arguments.get(1).is_some_and(|state| may_be_inline(self.unit, *state)) {
            let filtered = format!("fescue_{}", self.unit.text(name));
            let types: Vec<_> = arguments.iter().map(|argument| self.unit.tree[*argument].ty.clone()).collect();
            if intrinsics::resolve(&filtered, &types).is_some() {
                self.helpers.push((self.item, generated(prelude!("unity/samplers.glsl"))));
                function = filtered;
            }
        }
        let arguments = arguments.iter().map(|argument| self.take(*argument)).collect();
        self.intrinsic(name, &function, arguments).placed(self.ends(call))
    }

    pub fn intrinsic(&mut self, at: usize, name: &str, arguments: Vec<Code>) -> Code {
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty.clone()).collect();
        let Some(fit) = intrinsics::resolve(name, &types) else {
            let types = types.iter().map(|ty| self.cg_name(ty)).collect::<Vec<_>>().join(", ");
            return match (intrinsics::exists(name), name.strip_prefix('.')) {
                (true, _) => self.fault(at, format!("`{name}` does not take ({types})")),
                (_, Some(method)) => self.fault(at, format!("Fescue has no method `{method}` for ({types})")),
                _ => self.undeclared(at),
            };
        };
        let mut arguments: Vec<_> =
            arguments.into_iter().zip(&fit.parameters).map(|(code, ty)| self.convert(code, ty, at)).collect();
        // Nothing that samples, looks at other pixels or writes is constant.
        let constant = arguments.iter().all(|it| it.constant) && !name.starts_with("dd") && name != "fwidth";
        match fit.row.form {
            Form::Same => Code { constant, ..Code::call(name, arguments, fit.result) },
            Form::Helper(body) => {
                let mut name = name.trim_start_matches('.').to_owned();
                if self.unit.users_globals().contains(&*name) {
                    name.insert_str(0, "fescue_");
                }
                let call = Code::call(&name, arguments, fit.result.clone());
                self.helpers.push((self.item, fit.helper(&name, body)));
                Code { constant: false, ..call }
            }
            Form::Inline(template) => {
                let fill = |token: Token| match fit.row.parameters.iter().position(|it| token.is(it.name)) {
                    Some(at) => std::mem::take(&mut arguments[at].tokens),
                    None => vec![token],
                };
                Code {
                    tokens: fit.tokens(template).into_iter().flat_map(fill).collect(),
                    ty: fit.result,
                    tight: true,
                    constant,
                }
            }
        }
    }

    /// A vector or a matrix, from parts whose components add up to its own.
    pub fn numbers(&mut self, ty: &Type, mut parts: Vec<Code>, at: usize) -> Code {
        let (Type::Vector(..) | Type::Matrix(..), Some((scalar, wanted))) = (ty, ty.scalars()) else {
            return self.fault(
                at,
                format!("a {} has no constructor; give it a {{ }} list where it is declared", self.cg_name(ty)),
            );
        };
        let size =
            |part: &Code| part.ty.scalars().filter(|_| !matches!(part.ty, Type::Array(..))).map(|(_, size)| size);
        match (parts.iter().map(size).sum::<Option<usize>>(), parts.len(), ty) {
            (Some(given), ..) if given == wanted => {}
            (Some(given), 1, Type::Vector(..)) if given == 1 || given > wanted => {}
            (Some(_), 1, _) => return self.convert(parts.remove(0), ty, at),
            (Some(given), ..) => {
                return self.fault(at, format!("a {} needs {wanted} numbers, not {given}", self.cg_name(ty)));
            }
            (None, ..) => return self.fault(at, format!("a {} is made of numbers and vectors", self.cg_name(ty))),
        }
        self.construct(ty, parts.into_iter().map(|part| part.with_digits_as(scalar)))
    }
}
