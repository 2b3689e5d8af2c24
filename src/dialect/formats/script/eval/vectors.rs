//! three.js's vectors, colours and matrices.

use super::Evaluator;
use super::calls::Call;
use crate::dialect::formats::script::value::{Kind, Object, Value, Written};
use crate::dialect::origin::{to_linear, to_srgb};
use glam::{DMat4, DVec3};
use oxc_span::Span;
use oxc_syntax::operator::BinaryOperator;

pub fn component_names(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Vector(size) => &["x", "y", "z", "w"][..size],
        Kind::Colour => &["r", "g", "b"],
        _ => &[],
    }
}

fn values(numbers: impl IntoIterator<Item = f64>) -> Vec<Value> {
    numbers.into_iter().map(Value::from).collect()
}

fn numbers(values: &[Value]) -> Option<Vec<f64>> {
    values.iter().map(Value::number).collect()
}

/// Where a script spells a colour as one number, or as the whole inside of a string.
fn colour_literal(value: &Value) -> Option<Span> {
    match value.likely() {
        Value::Number(_, Some(Written::Number(span))) => Some(*span),
        Value::Text(text) => {
            let last = text.text.len().checked_sub(1)?;
            let span = Span::sized(text.position(0)?, text.text.len() as u32);
            (text.position(last)? + 1 == span.end).then_some(span)
        }
        _ => None,
    }
}

fn decoded(channel: &Value) -> Option<Value> {
    let written = match channel.written() {
        Some(Written::Channel { span, channel, is_decoded: false }) => {
            Some(Written::Channel { span, channel, is_decoded: true })
        }
        _ => None,
    };
    Some(Value::Number(to_linear(channel.number()?), written))
}

/// The top left of a 4 by 4 matrix, by columns.
fn corner(matrix: DMat4, rows: usize) -> Vec<Value> {
    values(matrix.to_cols_array_2d().into_iter().take(rows).flat_map(|column| column.into_iter().take(rows)))
}

/// Whether a method that is not modelled leaves its object as it is.
fn only_reads(method: &str) -> bool {
    ["get", "to", "dist", "angle", "equals", "length", "manhattan", "determinant", "extract", "decompose"]
        .iter()
        .any(|start| method.starts_with(start))
}

impl Evaluator<'_> {
    /// What `new` makes of a class of vector, colour or matrix.
    pub(super) fn vector(&mut self, class: &str, call: &Call) -> Option<Value> {
        let kind = match class {
            "Vector2" => Kind::Vector(2),
            "Vector3" => Kind::Vector(3),
            "Vector4" | "Quaternion" => Kind::Vector(4),
            "Color" => Kind::Colour,
            "Matrix2" => Kind::Matrix(2),
            "Matrix3" => Kind::Matrix(3),
            "Matrix4" => Kind::Matrix(4),
            _ => return None,
        };
        let mut object = Object::new(kind, call.span);
        for (index, name) in component_names(kind).iter().enumerate() {
            let value = match call.argument(index) {
                _ if kind == Kind::Colour => 1.0.into(),
                Value::Undefined => f64::from(index == 3).into(),
                given => given,
            };
            object.set(name, value, call.span);
        }
        if let Kind::Matrix(rows) = kind {
            object.set("elements", self.array(corner(DMat4::IDENTITY, rows), call.span), call.span);
        }
        let receiver = Value::from(self.allocate(object));
        if !matches!(kind, Kind::Vector(_)) && call.arguments.iter().any(|it| !matches!(it, Value::Undefined)) {
            self.vector_method(
                "set",
                &Call { receiver: receiver.clone(), arguments: call.arguments.clone(), span: call.span },
            );
        }
        Some(receiver)
    }

    /// The components of `value`, read as an object of this kind has them.
    fn components(&mut self, value: &Value, kind: Kind, span: Span) -> Vec<Value> {
        if let Kind::Matrix(rows) = kind {
            let elements = self.get(value, "elements", span);
            return self
                .elements(&elements)
                .filter(|it| it.len() == rows * rows)
                .unwrap_or(vec![Value::Unknown; rows * rows]);
        }
        component_names(kind).iter().map(|name| self.get(value, name, span)).collect()
    }

    fn set_components(&mut self, target: &Value, components: Vec<Value>, span: Span) {
        let Some(kind) = self.out.heap.kind(target) else { return };
        let elements = self.get(target, "elements", span);
        for (index, value) in components.into_iter().enumerate() {
            match (kind, component_names(kind).get(index)) {
                (Kind::Matrix(_), _) => self.set(&elements, &index.to_string(), value, span),
                (_, Some(name)) => self.set(target, name, value, span),
                _ => {}
            }
        }
    }

    pub(super) fn forget_components(&mut self, target: &Value, span: Span) {
        if let Some(kind) = self.out.heap.kind(target) {
            let count = self.components(target, kind, span).len();
            self.set_components(target, vec![Value::Unknown; count], span);
        }
    }

    pub(super) fn vector_method(&mut self, name: &str, call: &Call) -> Option<Value> {
        let (kind, span) = (self.out.heap.kind(&call.receiver)?, call.span);
        let own = self.components(&call.receiver, kind, span);
        match name {
            "clone" => return Some(self.copy(&call.receiver, 2)),
            "toArray" | "array" if call.arguments.is_empty() => return Some(self.array(own, span)),
            "length" => return Some(numbers(&own).map(|it| it.into_iter().fold(0.0, f64::hypot)).into()),
            "dot" => {
                let other = numbers(&self.components(&call.argument(0), kind, span))?;
                return Some(numbers(&own)?.iter().zip(other).map(|(a, b)| a * b).sum::<f64>().into());
            }
            _ if only_reads(name) => return None,
            _ => {}
        }
        let new = match (name, kind) {
            ("copy", _) => Some(self.components(&call.argument(0), kind, span)),
            ("fromArray", _) if call.arguments.len() == 1 => self.elements(&call.argument(0)),
            (_, Kind::Matrix(rows)) => self.changed_matrix(rows, &own, name, call),
            (_, Kind::Colour) => {
                self.changed_colour(&own, name, call).or_else(|| self.changed_vector(kind, &own, name, call))
            }
            _ => self.changed_vector(kind, &own, name, call),
        };
        match new {
            Some(new) => self.set_components(&call.receiver, new.into_iter().take(own.len()).collect(), span),
            None => self.forget_components(&call.receiver, span),
        }
        Some(call.receiver.clone())
    }

    fn changed_vector(&mut self, kind: Kind, own: &[Value], name: &str, call: &Call) -> Option<Vec<Value>> {
        let (first, span) = (call.argument(0), call.span);
        let operator = match name.trim_end_matches("Scalar").trim_end_matches("Vectors") {
            "add" => Some(BinaryOperator::Addition),
            "sub" => Some(BinaryOperator::Subtraction),
            "multiply" => Some(BinaryOperator::Multiplication),
            "divide" => Some(BinaryOperator::Division),
            _ => None,
        };
        if let Some(operator) = operator {
            let (left, right) = if name.ends_with("Scalar") {
                (own.to_vec(), vec![first; own.len()])
            } else if name.ends_with("Vectors") {
                (self.components(&first, kind, span), self.components(&call.argument(1), kind, span))
            } else {
                (own.to_vec(), self.components(&first, kind, span))
            };
            return Some(left.into_iter().zip(right).map(|(a, b)| self.binary(operator, a, b, [span; 2])).collect());
        }
        let computed = match name {
            "set" if kind != Kind::Colour => return Some(call.arguments.clone()),
            "setScalar" => return Some(vec![first; own.len()]),
            "setX" | "setY" | "setZ" | "setW" => {
                let mut new = own.to_vec();
                *new.get_mut("XYZW".find(&name[3..])?)? = first;
                return Some(new);
            }
            "lerp" => {
                let target = self.components(&first, kind, span);
                // A vector that eases towards the pointer comes to follow it.
                if target.iter().any(|it| matches!(it, Value::Live(_))) {
                    return Some(target);
                }
                let share = call.argument(1).number().filter(|_| self.timing != super::Timing::EachFrame)?;
                numbers(own)?.iter().zip(numbers(&target)?).map(|(from, to)| from + (to - from) * share).collect()
            }
            "negate" => numbers(own)?.iter().map(|it| -it).collect(),
            "normalize" | "setLength" => {
                let own = numbers(own)?;
                let length = own.iter().copied().fold(0.0, f64::hypot).max(f64::MIN_POSITIVE);
                let wanted = if name == "normalize" { 1.0 } else { first.number()? };
                own.iter().map(|it| it / length * wanted).collect()
            }
            "setFromSphericalCoords" => {
                let [radius, down, round] = numbers(&call.arguments)?[..] else { return None };
                vec![radius * down.sin() * round.sin(), radius * down.cos(), radius * down.sin() * round.cos()]
            }
            _ => return None,
        };
        Some(computed.into_iter().map(|it| own.iter().fold(call.result(it), Value::doubted_like)).collect())
    }

    fn changed_colour(&mut self, own: &[Value], name: &str, call: &Call) -> Option<Vec<Value>> {
        let first = call.argument(0);
        let is_triple = call.arguments.len() >= 3 && !matches!(call.arguments[2], Value::Undefined);
        // The numbers, and whether they are in sRGB unless a last argument names their colour space.
        let (rgb, is_srgb) = match (name, first.likely()) {
            ("set" | "setRGB", _) if is_triple && call.arguments.len() == 3 => return Some(call.arguments.clone()),
            ("setRGB", _) => (numbers(call.arguments.get(..3)?)?, false),
            ("set", Value::Object(_)) => return Some(self.components(&first, Kind::Colour, call.span)),
            ("set" | "setHex", Value::Number(hex, _)) => {
                ((*hex as u32).to_be_bytes()[1..].iter().map(|byte| f64::from(*byte) / 255.0).collect(), true)
            }
            ("set" | "setStyle" | "setColorName", Value::Text(_)) => {
                let colour = csscolorparser::parse(first.string()?).ok()?;
                ([colour.r, colour.g, colour.b].map(f64::from).into(), true)
            }
            ("setHSL", _) => {
                let [hue, saturation, lightness] = numbers(call.arguments.get(..3)?)?[..] else { return None };
                let [saturation, lightness] = [saturation, lightness].map(|it| it.clamp(0.0, 1.0) as f32);
                let colour =
                    csscolorparser::Color::from_hsla(hue.rem_euclid(1.0) as f32 * 360.0, saturation, lightness, 1.0);
                ([colour.r, colour.g, colour.b].map(f64::from).into(), false)
            }
            ("convertSRGBToLinear", _) => return own.iter().map(decoded).collect(),
            ("convertLinearToSRGB", _) => return Some(values(numbers(own)?.into_iter().map(to_srgb))),
            _ => return None,
        };
        let space = call.arguments.iter().skip(1).find_map(Value::string);
        let decodes = space.map_or(is_srgb, |it| it == "srgb") && self.manages_colours();
        let span = colour_literal(&first).filter(|_| is_srgb);
        let channel = |(channel, part): (usize, f64)| {
            let written = span.map(|span| Written::Channel { span, channel, is_decoded: decodes });
            call.result(Value::Number(if decodes { to_linear(part) } else { part }, written))
        };
        Some(rgb.into_iter().enumerate().map(channel).collect())
    }

    fn changed_matrix(&mut self, rows: usize, own: &[Value], name: &str, call: &Call) -> Option<Vec<Value>> {
        let transposed =
            |all: &[Value]| (0..rows * rows).map(|at| all.get(at % rows * rows + at / rows).cloned()).collect();
        let matrix = |elements: &[Value]| {
            let mut columns = DMat4::IDENTITY.to_cols_array_2d();
            for (at, number) in numbers(elements)?.into_iter().enumerate() {
                columns[at / rows][at % rows] = number;
            }
            Some(DMat4::from_cols_array_2d(&columns))
        };
        let result = match (name, rows, numbers(&call.arguments).as_deref()) {
            // Its arguments go by rows.
            ("set", ..) => return transposed(&call.arguments),
            ("transpose", ..) => return transposed(own),
            ("identity", ..) => DMat4::IDENTITY,
            ("invert", ..) => matrix(own)?.try_inverse()?,
            ("multiply", ..) => {
                matrix(own)? * matrix(&self.components(&call.argument(0), Kind::Matrix(rows), call.span))?
            }
            ("makeRotationX", 4, Some([angle])) => DMat4::from_rotation_x(*angle),
            ("makeRotationY", 4, Some([angle])) => DMat4::from_rotation_y(*angle),
            ("makeRotationZ", 4, Some([angle])) | ("makeRotation", 3, Some([angle])) => DMat4::from_rotation_z(*angle),
            ("makeScale", 4, Some([x, y, z])) => DMat4::from_scale(DVec3::new(*x, *y, *z)),
            ("makeScale", 3, Some([x, y])) => DMat4::from_scale(DVec3::new(*x, *y, 1.0)),
            ("makeTranslation", 4, Some([x, y, z])) => DMat4::from_translation(DVec3::new(*x, *y, *z)),
            _ => return None,
        };
        Some(corner(result, rows).into_iter().map(|it| call.result(it)).collect())
    }
}
