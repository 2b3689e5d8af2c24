//! Expressions, each from its operands, which come before it in the tree.

use super::Lowering;
use super::code::{Code, generated, respell};
use crate::dialect::unity::cg::{self, Operation};
use crate::plan::Scalar;
use crate::syntax::{Expr, ExprId, ExprKind, Token, Type};

impl<'a> Lowering<'a> {
    pub fn ends(&self, expression: &Expr) -> [&'a Token; 2] {
        [self.token(expression.tokens.start), self.token(expression.tokens.end - 1)]
    }

    pub fn take(&mut self, id: ExprId) -> Code {
        std::mem::take(&mut self.codes[id.0])
    }

    pub fn take_as(&mut self, id: ExprId, ty: &Type) -> Code {
        let code = self.take(id);
        self.convert(code, ty, self.unit.tree[id].tokens.start)
    }

    pub fn expression(&mut self, id: ExprId) -> Code {
        let (tree, expression) = (&self.unit.tree, &self.unit.tree[id]);
        let ([first, last], ty) = (self.ends(expression), expression.ty.clone());
        // One fault is told once.
        if expression.operands().iter().any(|operand| self.codes[operand.0].is_faulty()) {
            return Code::default();
        }
        let after = |operand: &ExprId| tree[*operand].tokens.end;
        match &expression.kind {
            ExprKind::Literal if ty == Type::Unknown => {
                self.fault(expression.tokens.start, format!("`{}` is not a number that fits in 32 bits", first.text))
            }
            ExprKind::Literal => Code { tokens: vec![literal(first, &ty)], ty, tight: true, constant: true },
            ExprKind::Name(Some(symbol)) => {
                let tokens = vec![respell(first, &self.names[symbol.0])];
                Code { tokens, ty, tight: true, constant: self.is_constant(*symbol) }
            }
            ExprKind::Name(None) if ty == Type::Unknown => self.undeclared(expression.tokens.start),
            ExprKind::Name(None) => Code { tokens: vec![first.clone()], ty, tight: true, constant: false },
            ExprKind::Bracketed(inner) => Code::call("", [self.take(*inner)], ty).placed([first, last]),
            ExprKind::Prefix(operand) => self.prefix(expression, *operand),
            ExprKind::Postfix(operand) => {
                let mut code = self.take(*operand);
                code.tokens.push(last.clone());
                Code { constant: false, tight: false, ..code }
            }
            ExprKind::Binary(left, right) => {
                let sides = [self.take(*left), self.take(*right)];
                self.binary(after(left), self.unit.text(after(left)), sides)
            }
            ExprKind::Assign(target, value) => self.assign(*target, *value),
            ExprKind::Comma(left, right) => Code {
                constant: false,
                ..self.take(*left).infix(self.token(after(left)).clone(), self.take(*right), ty)
            },
            ExprKind::Choice(condition, then, otherwise) => self.choice([*condition, *then, *otherwise], ty),
            ExprKind::Member(of) => self.member(id, *of),
            ExprKind::Index(of, _) if ty == Type::Unknown => {
                self.fault(after(of), format!("a {} has no elements to index", self.cg_name(&tree[*of].ty)))
            }
            ExprKind::Index(of, index) if matches!(tree[*of].ty, Type::Opaque(_)) => {
                let arguments = vec![self.take(*of), self.take(*index)];
                self.intrinsic(after(of), "fescue_texel", arguments).placed([first, last])
            }
            ExprKind::Index(of, _) if matches!(tree[*of].ty, Type::Vector(_, 1)) => {
                self.construct(&ty, [self.codes[of.0].clone()]).placed([first, last])
            }
            ExprKind::Index(of, index) => {
                let whole =
                    if let Type::Vector(Scalar::Uint, 1) = tree[*index].ty { &tree[*index].ty } else { &Type::INT };
                let mut index = self.take_as(*index, whole);
                if matches!(tree[*of].kind, ExprKind::Name(Some(array)) if cg::is_unbound(self.unit, array)) {
                    index = Code::call("0 * int", [index], Type::INT);
                }
                let mut code = self.take(*of).tightened().infix(self.token(after(of)).clone(), index, ty);
                code.tokens.push(last.clone());
                Code { tight: true, ..code }
            }
            ExprKind::Call(callee, arguments) => self.call(id, *callee, arguments),
            ExprKind::Method(operands) => self.intrinsic_call(expression, after(&operands[0]) + 1, ".", operands),
            ExprKind::Cast(operand) => self.cast(expression, *operand),
            // A list is read from the top down, once its type is known.
            ExprKind::List(_) | ExprKind::Missing => Code::default(),
        }
    }

    fn prefix(&mut self, expression: &Expr, operand: ExprId) -> Code {
        let (ends, ty) = (self.ends(expression), expression.ty.clone());
        if ty == Type::Unknown {
            let message =
                format!("`{}` does not work on a {}", ends[0].text, self.cg_name(&self.unit.tree[operand].ty));
            return self.fault(expression.tokens.start, message);
        }
        let mut code = self.take_as(operand, &ty);
        if let Type::Vector(Scalar::Bool, 2..) = ty {
            return Code::call("not", [code], ty).placed(ends);
        }
        code.tokens.insert(0, ends[0].clone());
        Code { tight: false, constant: code.constant && !matches!(&*ends[0].text, "++" | "--"), ..code }
    }

    /// `at` is the operator's token.
    pub fn binary(&mut self, at: usize, operator: &str, [left, right]: [Code; 2]) -> Code {
        let Some(Operation { sides, result }) = cg::operation(operator, &left.ty, &right.ty) else {
            let (left, right) = (self.cg_name(&left.ty), self.cg_name(&right.ty));
            return self.fault(at, format!("`{operator}` does not work on a {left} and a {right}"));
        };
        let (left, right) = (self.convert(left, &sides[0], at), self.convert(right, &sides[1], at));
        let is_plainly_positive = |code: &Code| code.constant && !code.tokens.iter().any(|token| token.is("-"));
        let by_component = matches!(result, Type::Vector(_, 2..));
        let function = match (operator, &result) {
            ("%", Type::Vector(Scalar::Float, _)) => return self.intrinsic(at, "fmod", vec![left, right]),
            ("%", Type::Vector(Scalar::Int, _)) if !is_plainly_positive(&left) || !is_plainly_positive(&right) => {
                return self.intrinsic(at, "fescue_remainder", vec![left, right]);
            }
            ("&&", _) if by_component => return self.intrinsic(at, "and", vec![left, right]),
            ("||", _) if by_component => return self.intrinsic(at, "or", vec![left, right]),
            ("<", _) if by_component => "lessThan",
            ("<=", _) if by_component => "lessThanEqual",
            (">", _) if by_component => "greaterThan",
            (">=", _) if by_component => "greaterThanEqual",
            ("==", _) if by_component => "equal",
            ("!=", _) if by_component => "notEqual",
            ("*", Type::Matrix(..)) if sides[0] == sides[1] => "matrixCompMult",
            _ => return left.infix(respell(self.token(at), operator), right, result),
        };
        Code::call(function, [left, right], result)
    }

    fn assign(&mut self, target: ExprId, value: ExprId) -> Code {
        let at = self.unit.tree[target].tokens.end;
        let (sign, ty) = (self.token(at), &self.unit.tree[target].ty);
        let (operator, left) = (sign.text.trim_end_matches('='), self.take(target));
        if !matches!(self.unit.tree[self.unit.tree.root(target)].kind, ExprKind::Name(_)) {
            return self.fault(at, "only a variable, or a part of one, can be assigned to");
        }
        let scattered = self.scattered(target);
        let in_place = cg::operation(operator, ty, &self.unit.tree[value].ty).filter(|it| {
            let differs = operator == "%" || (operator == "*" && matches!(it.sides[1], Type::Matrix(..)));
            it.result == *ty && !differs && scattered.is_none()
        });
        let code = match in_place {
            _ if operator.is_empty() => {
                let value = self.take_as(value, ty);
                self.store(left, scattered, sign.clone(), value)
            }
            Some(operation) => left.infix(sign.clone(), self.take_as(value, &operation.sides[1]), ty.clone()),
            // A scalar takes the first component, whichever side is cut down first.
            None if matches!((ty, &self.unit.tree[value].ty), (&Type::FLOAT, Type::Vector(..)))
                && "+-*/".contains(operator) =>
            {
                left.infix(sign.clone(), self.take_as(value, ty), ty.clone())
            }
            None if !self.unit.is_pure(target) => {
                return self.fault(
                    at,
                    format!("put this index in a variable: with these types, `{}` would work it out twice", sign.text),
                );
            }
            None => {
                let old = scattered.as_ref().map_or_else(|| left.echo(), |elements| self.gather(left.echo(), elements));
                let sides = [old, self.take(value).tightened()];
                let result = self.binary(at, operator, sides);
                let value = self.convert(result, ty, at);
                self.store(left, scattered, respell(sign, "="), value)
            }
        };
        Code { constant: false, ..code }
    }

    fn choice(&mut self, parts: [ExprId; 3], ty: Type) -> Code {
        let tree = &self.unit.tree;
        let [question, colon] = [parts[0], parts[1]].map(|part| tree[part].tokens.end);
        if ty == Type::Unknown {
            let [condition, then, otherwise] = parts.map(|part| self.cg_name(&tree[part].ty));
            return self.fault(question, format!("a {condition} cannot choose between a {then} and a {otherwise}"));
        } else if let Type::Vector(_, 2..) = tree[parts[0]].ty {
            let arguments = vec![self.take(parts[0]), self.take_as(parts[1], &ty), self.take_as(parts[2], &ty)];
            let chosen = self.intrinsic(question, "select", arguments);
            return self.convert(chosen, &ty, question);
        }
        let start = self.take_as(parts[0], &Type::BOOL).infix(
            self.token(question).clone(),
            self.take_as(parts[1], &ty),
            Type::Void,
        );
        start.infix(self.token(colon).clone(), self.take_as(parts[2], &ty), ty)
    }

    fn cast(&mut self, expression: &Expr, operand: ExprId) -> Code {
        let (ty, at) = (&expression.ty, expression.tokens.start);
        let (code, value) = (self.take(operand), self.unit.tree[operand].value);
        let cast = match (&code.ty, ty, value) {
            (from, Type::Struct(_), _) if from == ty => Code::call("", [code], ty.clone()),
            (_, Type::Struct(_), Some(value)) => match self.filled(ty, value, 0, &mut 4096) {
                Some(filled) => Code { tokens: generated(&filled), ty: ty.clone(), tight: true, constant: true },
                None => return self.fault(at, "this struct cannot be filled with a number"),
            },
            (Type::Struct(_) | Type::Array(..), ..) | (_, Type::Struct(_), _) => self.regrouped(operand, code, ty, at),
            (Type::Vector(_, 1), Type::Vector(scalar, _), _) => self.construct(ty, [code.with_digits_as(*scalar)]),
            (from, ..) if from.scalars().is_some_and(|it| it.1 == 4) && ty.scalars().is_some_and(|it| it.1 == 4) => {
                self.construct(ty, [code])
            }
            _ => {
                let is_constructed = code.ty != *ty && matches!(ty, Type::Matrix(..));
                let converted = self.convert(code, ty, at);
                if is_constructed || converted.is_faulty() { converted } else { self.construct(ty, [converted]) }
            }
        };
        cast.placed(self.ends(expression))
    }

    /// A value with one number throughout. `room` counts down the parts that it may have.
    fn filled(&self, ty: &Type, value: f64, depth: usize, room: &mut usize) -> Option<String> {
        *room = room.checked_sub(1).filter(|_| depth < 16)?;
        let mut fill = |ty: &Type| self.filled(ty, value, depth + 1, room);
        let parts: Vec<_> = match ty {
            Type::Vector(..) => vec![format!("{value:?}")],
            Type::Matrix(rows, columns) => vec![fill(&Type::vec(*columns))?; usize::from(*rows)],
            Type::Array(element, Some(length)) => (0..*length).map(|_| fill(element)).collect::<Option<_>>()?,
            Type::Struct(id) => {
                self.unit.tree[*id].members.iter().map(|it| fill(&self.unit.tree[*it].ty)).collect::<Option<_>>()?
            }
            _ => return None,
        };
        Some(if *ty == Type::FLOAT { parts.concat() } else { format!("{}({})", self.type_name(ty), parts.join(", ")) })
    }
}

/// GLSL has no `h`, and needs no `f`.
fn literal(token: &Token, ty: &Type) -> Token {
    match token.text.strip_suffix(['f', 'F', 'h', 'H']).filter(|_| *ty == Type::FLOAT) {
        Some(digits) if digits.contains(['.', 'e', 'E']) => respell(token, digits),
        Some(digits) => respell(token, &format!("{digits}.0")),
        None => token.clone(),
    }
}
