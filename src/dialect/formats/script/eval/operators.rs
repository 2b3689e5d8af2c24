//! Arithmetic, comparison and the joining of strings, by JavaScript's rules.

use super::{Evaluator, GROWTH_LIMIT};
use crate::dialect::formats::script::value::{Doubt, Kind, Value, Written};
use crate::dialect::formats::script::{formula, live};
use crate::dialect::formats::text::Text;
use oxc_ast::ast::{BinaryExpression, Expression, UnaryExpression};
use oxc_span::{GetSpan, Span};
use oxc_syntax::operator::{BinaryOperator, UnaryOperator};
use std::rc::Rc;

impl<'a> Evaluator<'a> {
    pub(super) fn unary_expression(&mut self, unary: &'a UnaryExpression<'a>) -> Value {
        let span = self.span(unary.span);
        if let (UnaryOperator::Delete, Some(member)) = (unary.operator, unary.argument.get_member_expr()) {
            if let (object, Some(key)) = self.member_parts(member) {
                self.set(&object, &key, Value::Undefined, span);
            }
            return true.into();
        }
        if let (UnaryOperator::UnaryNegation, Expression::NumericLiteral(digits)) = (unary.operator, &unary.argument) {
            return Value::Number(-digits.value, Some(Written::Number(span)));
        }
        let value = self.expression(&unary.argument);
        let result = match (unary.operator, value.likely()) {
            (UnaryOperator::UnaryNegation, _) => {
                self.binary(BinaryOperator::Multiplication, value.clone(), (-1.0).into(), [span; 2])
            }
            (UnaryOperator::UnaryPlus, Value::Live(_)) => value.clone(),
            (UnaryOperator::UnaryPlus, it) => it.number().into(),
            (UnaryOperator::LogicalNot, it) if formula::is_carried_by(&value) => {
                let first = Value::from(it.truth().map(|it| !it)).doubted_like(&value);
                formula::of_choice(first, [value.clone(), false.into(), true.into()])
            }
            (UnaryOperator::LogicalNot, it) => it.truth().map(|it| !it).into(),
            (UnaryOperator::BitwiseNot, it) => it.number().map(|it| f64::from(!to_int32(it))).into(),
            (UnaryOperator::Typeof, it) => self.type_of(it).map(|name| Text::computed(name, span)).into(),
            (UnaryOperator::Void, _) => return Value::Undefined,
            (UnaryOperator::Delete, _) => Value::Unknown,
        };
        result.doubted_like(&value)
    }

    fn type_of(&self, value: &Value) -> Option<&'static str> {
        Some(match value {
            Value::Undefined => "undefined",
            Value::Bool(_) => "boolean",
            Value::Number(..) | Value::Live(_) => "number",
            Value::Text(_) => "string",
            _ if matches!(self.out.heap.kind(value), Some(Kind::Function(_))) => "function",
            Value::Null | Value::Object(_) => "object",
            _ => return None,
        })
    }

    /// A shader may be a sum of thousands of lines, so the left operands are not followed by recursion.
    pub(super) fn binary_expression(&mut self, outermost: &'a BinaryExpression<'a>) -> Value {
        let mut chain = vec![outermost];
        let mut first = &outermost.left;
        while let Expression::BinaryExpression(inner) = first {
            chain.push(inner);
            first = &inner.left;
        }
        let mut value = self.expression(first);
        for binary in chain.into_iter().rev() {
            let right = self.expression(&binary.right);
            let spans = [binary.left.span(), binary.right.span()].map(|it| self.span(it));
            value = self.binary(binary.operator, value, right, spans);
        }
        if let Value::Text(text) = value { self.string(text) } else { value }
    }

    /// `spans` are those of the operands.
    pub(super) fn binary(&mut self, operator: BinaryOperator, left: Value, right: Value, spans: [Span; 2]) -> Value {
        let is_text = |value: &Value| matches!(value.likely(), Value::Text(_));
        if operator == BinaryOperator::Addition && (is_text(&left) || is_text(&right)) {
            return self.concatenate(left, &right, spans).into();
        }
        if let Some(answer) = self.test_of_frame(operator, [&left, &right], spans) {
            return answer;
        }
        let (a, b) = (left.likely(), right.likely());
        let result = match operator {
            BinaryOperator::Equality => equals(a, b, false).into(),
            BinaryOperator::StrictEquality => equals(a, b, true).into(),
            BinaryOperator::Inequality => equals(a, b, false).map(|it| !it).into(),
            BinaryOperator::StrictInequality => equals(a, b, true).map(|it| !it).into(),
            BinaryOperator::In => match (a.spelled(), self.out.heap.of(b)) {
                (Some(key), Some(object)) if object.property(&key).is_some() => true.into(),
                (Some(_), Some(object)) if !object.open && object.kind == Kind::Plain && object.prototype.is_none() => {
                    false.into()
                }
                _ => Value::Unknown,
            },
            _ => match (a.number(), b.number()) {
                (Some(a), Some(b)) => arithmetic(operator, a, b),
                _ if formula::is_carried_by(&left) || formula::is_carried_by(&right) => {
                    self.at_first_frame(operator, [a, b], spans).into()
                }
                _ => live::combine(operator, a, b).or_else(|| self.at_first_frame(operator, [a, b], spans)).into(),
            },
        };
        formula::of_operation(result.doubted_like(&left).doubted_like(&right), operator, [left, right])
    }

    /// In a sketch, what cannot follow the clock, the canvas or the pointer has its first value.
    fn at_first_frame(&mut self, operator: BinaryOperator, operands: [&Value; 2], spans: [Span; 2]) -> Option<Value> {
        let (left, right) = (self.frozen(operands[0], spans[0])?, self.frozen(operands[1], spans[1])?);
        left.number().and(right.number())?;
        Some(self.binary(operator, left, right, spans))
    }

    fn concatenate(&mut self, left: Value, right: &Value, spans: [Span; 2]) -> Text {
        let mut text = Text::default();
        match left {
            Value::Text(own) if Rc::strong_count(&own) == 1 => text = Rc::unwrap_or_clone(own),
            Value::Text(shared) if self.out.grown <= GROWTH_LIMIT && shared.text.contains('\n') => {
                // A shader that is built up with `+=` is copied for each line, and the copies do not last.
                self.out.grown += shared.weight() / 16;
                text = Rc::unwrap_or_clone(shared);
            }
            other => self.append(&mut text, &other, spans[0]),
        }
        self.append(&mut text, right, spans[1]);
        text
    }

    /// Adds a value to a string, as the expression at `span` gives it.
    pub(super) fn append(&mut self, text: &mut Text, value: &Value, span: Span) {
        let first_value = self.frozen(value, span);
        let value = first_value.as_ref().unwrap_or(value);
        let part = match (value.likely(), self.elements(value)) {
            (Value::Text(part), _) => part.clone(),
            (_, Some(elements)) if !self.is_spent() => {
                self.steps += elements.len();
                let spelled: Option<Vec<_>> = elements.iter().map(Value::spelled).collect();
                spelled.map_or(Text::unknown(span), |parts| Text::computed(&parts.join(","), span)).into()
            }
            // In a shader, `undefined` can only come of something that was not followed.
            (Value::Undefined, _) => Text::unknown(span).into(),
            (other, _) => other.spelled().map_or(Text::unknown(span), |it| Text::computed(&it, span)).into(),
        };
        self.out.grown += part.weight();
        let part = if self.out.grown > GROWTH_LIMIT { Rc::new(Text::unknown(span)) } else { part };
        text.append(&part, span);
        if matches!(value, Value::Guess(guess) if guess.doubt == Doubt::Depends) {
            text.guessed = text.guessed.or(Some(span));
        }
    }
}

fn equals(left: &Value, right: &Value, strictly: bool) -> Option<bool> {
    match (left, right) {
        (Value::Missing, other) | (other, Value::Missing) if other.is_nullish() => {
            Some(!strictly || matches!(other, Value::Undefined))
        }
        (Value::Live(_), other) | (other, Value::Live(_)) if other.is_nullish() => Some(false),
        _ if left.is_opaque() || right.is_opaque() => None,
        (Value::Object(a), Value::Object(b)) => Some(a == b),
        (Value::Text(a), Value::Text(b)) => Some(a.text == b.text),
        _ if strictly && std::mem::discriminant(left) != std::mem::discriminant(right) => Some(false),
        _ if left.is_nullish() || right.is_nullish() => Some(left.is_nullish() && right.is_nullish()),
        _ => Some(left.number()? == right.number()?),
    }
}

fn to_int32(number: f64) -> i32 {
    if number.is_finite() { number.trunc().rem_euclid(2f64.powi(32)) as u32 as i32 } else { 0 }
}

fn arithmetic(operator: BinaryOperator, a: f64, b: f64) -> Value {
    let (bits, shift) = (to_int32(a), to_int32(b) as u32 % 32);
    Value::from(match operator {
        BinaryOperator::Addition => a + b,
        BinaryOperator::Subtraction => a - b,
        BinaryOperator::Multiplication => a * b,
        BinaryOperator::Division => a / b,
        BinaryOperator::Remainder => a % b,
        BinaryOperator::Exponential => a.powf(b),
        BinaryOperator::BitwiseAnd => f64::from(bits & to_int32(b)),
        BinaryOperator::BitwiseOR => f64::from(bits | to_int32(b)),
        BinaryOperator::BitwiseXOR => f64::from(bits ^ to_int32(b)),
        BinaryOperator::ShiftLeft => f64::from(bits << shift),
        BinaryOperator::ShiftRight => f64::from(bits >> shift),
        BinaryOperator::ShiftRightZeroFill => f64::from(bits as u32 >> shift),
        BinaryOperator::LessThan => return (a < b).into(),
        BinaryOperator::LessEqualThan => return (a <= b).into(),
        BinaryOperator::GreaterThan => return (a > b).into(),
        BinaryOperator::GreaterEqualThan => return (a >= b).into(),
        _ => return Value::Unknown,
    })
}
