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
        let result = &tree[function].ty;
        // GLSL wants what is written to have the parameter's type, so any other is copied in before, and out after.
        let (mut before, mut given, mut after) = (Vec::new(), Vec::new(), Vec::new());
        for (argument, parameter) in arguments.iter().zip(parameters) {
            let (from, to) = (&tree[*argument].ty, &tree[*parameter].ty);
            let is_narrower = matches!((from, to), (Type::Vector(a, n), Type::Vector(b, m)) if a == b && m <= n);
            // GLSL converts this on the way out.
            let is_made_float = matches!((from, to), (Type::Vector(Scalar::Float, n), Type::Vector(Scalar::Int | Scalar::Uint, m)) if n == m);
            if is_made_float && matches!(tree[*parameter].kind, SymbolKind::Parameter { reads: false, .. }) {
                given.push(self.take(*argument));
                continue;
            }
            let reads = match tree[*parameter].kind {
                SymbolKind::Parameter { reads, writes: true } if from != to && !is_narrower => reads,
                _ => {
                    given.push(self.take_as(*argument, to));
                    continue;
                }
            };
            let at = tree[*argument].tokens.start;
            let is_variable = matches!(tree[tree.root(*argument)].kind, ExprKind::Name(_));
            let fits = matches!((from, to), (Type::Vector(_, n), Type::Vector(_, m)) if n <= m);
            let can_copy = (fits || self.are_alike(from, to))
                && matches!(result, Type::Void | Type::Vector(..) | Type::Matrix(..));
            if !can_copy || !is_variable || !self.unit.is_pure(*argument) {
                let message = format!(
                    "`{}` writes a {} here, not a {}",
                    tree[function].name,
                    self.cg_name(to),
                    self.cg_name(from)
                );
                return self.fault(at, message);
            }
            let (variable, copy) = (self.take(*argument), self.temporary("argument", at, to));
            if reads {
                before.push(copy.clone().assigned(self.convert(variable.echo(), to, at)));
            }
            after.push(variable.assigned(self.convert(copy.clone(), from, at)));
            given.push(copy);
        }
        if given.iter().chain(&defaults).chain(&before).any(Code::is_faulty) {
            return Code::default();
        }
        // A default's place is in the function's declaration, which must not stretch the call's.
        let unplaced = |code: &Code| Code {
            tokens: code.tokens.iter().flat_map(|it| generated(&it.text)).collect(),
            ..code.clone()
        };
        given.extend(defaults.iter().map(unplaced));
        let mut code = Code::call(&self.names[function.0], given, result.clone());
        if !after.is_empty() {
            if *result != Type::Void {
                let kept = self.temporary("result", call.tokens.start, result);
                code = kept.clone().assigned(code);
                after.push(kept);
            }
            code = Code::call("", before.into_iter().chain([code]).chain(after), result.clone());
        }
        Code { constant: false, ..code.placed(self.ends(call)) }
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
            if let Some(matrix) = intrinsics::by_rows(name, &types) {
                return self.by_rows(at, name, arguments, matrix);
            }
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

    /// Calls a helper function that works out an intrinsic for each row of its matrices.
    fn by_rows(&mut self, at: usize, name: &str, arguments: Vec<Code>, ty: Type) -> Code {
        let Type::Matrix(rows, columns) = ty else { return Code::default() };
        let parameters = (0..arguments.len()).map(|index| format!("m{index}"));
        let mut results = Vec::new();
        for row in 0..rows {
            let given = parameters.clone().map(|it| Code::named(&format!("{it}[{row}]"), Type::vec(columns)));
            results.push(self.intrinsic(at, name, given.collect()));
        }
        let (helper, matrix) = (format!("fescue_{name}_rows"), self.type_name(&ty));
        let parameters: Vec<_> = parameters.map(|it| format!("{matrix} {it}")).collect();
        let start = generated(&format!("{matrix} {helper}({}) {{ return", parameters.join(", ")));
        self.helpers.push((self.item, [start, self.construct(&ty, results).tokens, generated("; }")].concat()));
        let arguments: Vec<_> = arguments.into_iter().map(|code| self.convert(code, &ty, at)).collect();
        Code { constant: false, ..Code::call(&helper, arguments, ty) }
    }

    /// A global variable that only the code at the token `at` uses. Cg has no recursion to upset it.
    fn temporary(&mut self, purpose: &str, at: usize, ty: &Type) -> Code {
        let name = format!("fescue_{purpose}{at}");
        let declaration = generated(&format!("{} {name};", self.type_name(ty)));
        self.temporaries.entry(self.item).or_default().extend(declaration);
        Code::named(&name, ty.clone())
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
