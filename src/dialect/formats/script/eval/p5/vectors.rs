//! `p5.Vector`, where it differs from three.js's vectors.

use crate::dialect::formats::script::eval::Evaluator;
use crate::dialect::formats::script::eval::calls::Call;
use crate::dialect::formats::script::value::{Kind, Value};
use glam::{DQuat, DVec3};
use oxc_span::Span;
use oxc_syntax::operator::BinaryOperator::{Addition, Division, Multiplication, Subtraction};
use std::f64::consts::TAU;

const AXES: [&str; 3] = ["x", "y", "z"];

impl Evaluator<'_> {
    pub(super) fn axes_of(&self, vector: &Value) -> Option<[Value; 3]> {
        let object = self.out.heap.of(vector).filter(|it| it.kind == Kind::Vector(3))?;
        Some(AXES.map(|axis| object.get(axis)))
    }

    /// The axes of a vector, or the elements of an array.
    pub(super) fn axes_or_elements(&self, value: &Value) -> Option<Vec<Value>> {
        self.axes_of(value).map(Vec::from).or_else(|| self.elements(value))
    }

    fn point_of(&self, vector: &Value) -> Option<DVec3> {
        let [x, y, z] = self.axes_of(vector)?.map(|it| self.at_start(&it));
        Some(DVec3::new(x?, y?, z?))
    }

    fn new_vector(&mut self, axes: [Value; 3], span: Span) -> Option<Value> {
        self.vector("Vector3", &Call { receiver: Value::Undefined, arguments: axes.into(), span })
    }

    /// A function of the class. Most are a method of a copy of the first argument.
    pub(super) fn p5_vector_function(&mut self, name: &str, call: &Call) -> Option<Value> {
        let direction = match name {
            "fromAngle" | "random2D" | "random3D" => {
                let random = &mut self.p5.as_mut()?.random;
                let (turn, height) = (TAU * random.f64(), 2.0 * random.f64() - 1.0);
                let angle = if name == "fromAngle" { self.at_start(&call.argument(0))? } else { turn };
                let z = if name == "random3D" { height } else { 0.0 };
                let length = call.arguments.get(1).map_or(Some(1.0), |it| self.at_start(it))?;
                (glam::DVec2::from_angle(angle) * (1.0 - z * z).sqrt()).extend(z) * length
            }
            _ => {
                let receiver = self.new_vector(self.axes_of(&call.argument(0))?, call.span)?;
                let call = Call { receiver, arguments: call.arguments[1..].into(), span: call.span };
                return self.p5_vector_method(name, &call).or_else(|| self.vector_method(name, &call));
            }
        };
        self.new_vector(direction.to_array().map(Value::from), call.span)
    }

    pub(in super::super) fn p5_vector_method(&mut self, name: &str, call: &Call) -> Option<Value> {
        let in_degrees = self.p5.as_ref()?.in_degrees;
        let (own, first, span) = (self.axes_of(&call.receiver)?, call.argument(0), call.span);
        let point = self.point_of(&call.receiver);
        let new: [Value; 3] = match name {
            "copy" if call.arguments.is_empty() => return self.new_vector(own, span),
            "mag" => return Some(point?.length().into()),
            "magSq" => return Some(point?.length_squared().into()),
            "dist" => return Some(point?.distance(self.point_of(&first)?).into()),
            "heading" => {
                let angle = point?.y.atan2(point?.x);
                return Some((if in_degrees { angle.to_degrees() } else { angle }).into());
            }
            "set" => self.axes_of(&first)?,
            "add" | "sub" | "mult" | "div" => {
                let (operator, neutral) = match name {
                    "add" => (Addition, 0.0),
                    "sub" => (Subtraction, 0.0),
                    "mult" => (Multiplication, 1.0),
                    _ => (Division, 1.0),
                };
                let mut other = self.axes_or_elements(&first).unwrap_or_else(|| call.arguments.clone());
                let is_scalar = other.len() == 1 && matches!(operator, Multiplication | Division);
                other.resize(3, if is_scalar { first } else { neutral.into() });
                [0, 1, 2].map(|axis| self.binary(operator, own[axis].clone(), other[axis].clone(), [span; 2]))
            }
            "lerp" => {
                let (share, goal) = call.arguments.split_last()?;
                let goal = self.axes_of(&first).map_or_else(|| goal.into(), Vec::from);
                let axis = |at: usize| [own[at].clone(), goal.get(at).cloned().unwrap_or(0.0.into()), share.clone()];
                [0, 1, 2].map(|at| self.lerp(axis(at), span))
            }
            "setMag" | "limit" | "rotate" => {
                let (point, amount) = (point?, self.at_start(&first)?);
                let moved = match name {
                    "setMag" => point.normalize_or_zero() * amount,
                    "limit" => point.normalize_or_zero() * point.length().min(amount),
                    _ => {
                        let angle = if in_degrees { amount.to_radians() } else { amount };
                        DQuat::from_rotation_z(if angle.is_finite() { angle } else { 0.0 }) * point
                    }
                };
                moved.to_array().map(|it| call.result(it))
            }
            _ => return None,
        };
        for (axis, value) in AXES.into_iter().zip(new) {
            self.set(&call.receiver, axis, value, span);
        }
        Some(call.receiver.clone())
    }
}
