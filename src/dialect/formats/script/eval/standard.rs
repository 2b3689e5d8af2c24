//! The language's own globals: `Math`, `Object`, `Array`, `Number` and their kin.

use super::Evaluator;
use super::calls::Call;
use super::members::MOST_ELEMENTS;
use crate::dialect::formats::script::live::Source;
use crate::dialect::formats::script::value::{Kind, Object, Value};
use crate::dialect::formats::text::Text;
use oxc_span::Span;
use std::f64::consts;

pub fn constant(owner: &str, name: &str) -> Option<f64> {
    Some(match (owner, name) {
        ("Math", "PI") => consts::PI,
        ("Math", "E") => consts::E,
        ("Math", "SQRT2") => consts::SQRT_2,
        ("Math", "SQRT1_2") => consts::FRAC_1_SQRT_2,
        ("Math", "LN2") => consts::LN_2,
        ("Math", "LN10") => consts::LN_10,
        ("Math", "LOG2E") => consts::LOG2_E,
        ("MathUtils", "DEG2RAD") => 1f64.to_radians(),
        ("MathUtils", "RAD2DEG") => 1f64.to_degrees(),
        ("Number", "EPSILON") => f64::EPSILON,
        ("Number", "MAX_VALUE") => f64::MAX,
        ("", "Infinity") | ("Number", "POSITIVE_INFINITY") => f64::INFINITY,
        ("", "NaN") => f64::NAN,
        _ => return None,
    })
}

/// `Math`'s functions, and those of three.js's `MathUtils`.
fn maths(name: &str, numbers: &[f64]) -> Option<f64> {
    Some(match (name, numbers) {
        ("min", _) => numbers.iter().copied().fold(f64::INFINITY, f64::min),
        ("max", _) => numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max),
        ("hypot", _) => numbers.iter().copied().fold(0.0, f64::hypot),
        ("pow", [x, y]) => x.powf(*y),
        ("atan2", [y, x]) => y.atan2(*x),
        ("clamp", [x, low, high]) => x.min(*high).max(*low),
        ("lerp", [from, to, share]) => from + (to - from) * share,
        ("mapLinear", [x, a, b, c, d]) => c + (x - a) * (d - c) / (b - a),
        ("abs", [x]) => x.abs(),
        ("floor", [x]) => x.floor(),
        ("ceil", [x]) => x.ceil(),
        ("trunc", [x]) => x.trunc(),
        ("round", [x]) => (x + 0.5).floor(),
        ("sign", [x]) => f64::from(i8::from(*x > 0.0) - i8::from(*x < 0.0)),
        ("sqrt", [x]) => x.sqrt(),
        ("cbrt", [x]) => x.cbrt(),
        ("exp", [x]) => x.exp(),
        ("log", [x]) => x.ln(),
        ("log2", [x]) => x.log2(),
        ("log10", [x]) => x.log10(),
        ("sin", [x]) => x.sin(),
        ("cos", [x]) => x.cos(),
        ("tan", [x]) => x.tan(),
        ("asin", [x]) => x.asin(),
        ("acos", [x]) => x.acos(),
        ("atan", [x]) => x.atan(),
        ("tanh", [x]) => x.tanh(),
        ("degToRad", [x]) => x.to_radians(),
        ("radToDeg", [x]) => x.to_degrees(),
        _ => return None,
    })
}

impl Evaluator<'_> {
    pub(super) fn standard_function(&mut self, owner: &str, name: &str, call: &Call) -> Option<Value> {
        let (first, span) = (call.argument(0), call.span);
        Some(match (owner, name) {
            // A value that eases towards another comes to follow it.
            ("MathUtils", "lerp" | "damp") if matches!(call.argument(1), Value::Live(_)) => call.argument(1),
            ("Math", "floor" | "round" | "ceil") if is_whole(&first) => first,
            ("Math" | "MathUtils", _) => {
                call.result(maths(name, &call.arguments.iter().map(Value::number).collect::<Option<Vec<_>>>()?))
            }
            ("" | "Number", "Number" | "parseFloat") => call.result(first.number()),
            ("" | "Number", "parseInt") => match call.argument(1).number() {
                Some(16.0) => {
                    let digits = first.string()?.trim_start_matches("0x");
                    call.result(u32::from_str_radix(digits, 16).ok().map(f64::from))
                }
                Some(radix) if radix == 10.0 || radix.is_nan() => call.result(first.number().map(f64::trunc)),
                _ => Value::Unknown,
            },
            ("Number", "isInteger") => call.result(first.number().map(|it| it.fract() == 0.0)),
            ("", "Boolean") => first.truth().into(),
            ("", "String") => {
                let mut text = Text::default();
                self.append(&mut text, &first, span);
                text.into()
            }
            ("", "require") => self.import(first.string()?, span),
            ("", "glsl" | "glslify") if first.string().is_some_and(|it| !it.contains('\n') && !it.contains(';')) => {
                self.import(first.string()?, span)
            }
            ("", "glsl" | "glslify") | ("Object", "freeze" | "seal") | ("Promise", "resolve" | "all") => first,
            ("", "Array") => return self.standard_object(name, call),
            ("Object", "assign") => {
                call.arguments.iter().skip(1).for_each(|source| self.assign_all(&first, source));
                first
            }
            ("Object", "create") => {
                let object = self.object(Kind::Plain, [], span);
                self.out.heap[object].prototype = first.object();
                self.out.heap[object].open = first.is_opaque();
                object.into()
            }
            ("Object", "keys" | "values" | "entries") if !self.is_spent() => {
                let mut items = Vec::new();
                for (key, value) in self.own_entries(&first)? {
                    let key = Text::computed(&key, span).into();
                    items.push(match name {
                        "keys" => key,
                        "values" => value,
                        _ => self.array(vec![key, value], span),
                    });
                }
                self.array(items, span)
            }
            ("Object", "fromEntries") => {
                let mut object = Object::new(Kind::Plain, span);
                for entry in self.elements(&first)? {
                    let entry = self.elements(&entry)?;
                    object.set(&entry.first()?.spelled()?, entry.get(1)?.clone(), span);
                }
                self.allocate(object).into()
            }
            ("Array", "isArray") if !first.is_opaque() => (self.out.heap.kind(&first) == Some(Kind::Array)).into(),
            ("Array" | "Float32Array", "from") => {
                let length = self.get(&first, "length", span);
                let items = self.elements(&first).or_else(|| self.filled(&length, Value::Undefined))?;
                let receiver = self.array(items, span);
                match call.arguments.get(1) {
                    Some(function) => {
                        self.array_method("map", &Call { receiver, arguments: vec![function.clone()], span })?
                    }
                    None => receiver,
                }
            }
            _ => return None,
        })
    }

    fn filled(&self, length: &Value, value: Value) -> Option<Vec<Value>> {
        let length = length.number().filter(|it| (0.0..=MOST_ELEMENTS as f64).contains(it) && !self.is_spent())?;
        Some(vec![value; length as usize])
    }

    /// What `new` makes of a standard class.
    pub(super) fn standard_object(&mut self, class: &str, call: &Call) -> Option<Value> {
        let first = call.argument(0);
        let items = match class {
            "Array" if matches!(first.likely(), Value::Number(..)) && call.arguments.len() == 1 => {
                self.filled(&first, Value::Undefined)
            }
            "Array" if !first.is_opaque() => Some(call.arguments.clone()),
            "Float32Array" | "Float64Array" | "Int32Array" | "Uint32Array" => {
                self.elements(&first).or_else(|| self.filled(&first, 0.0.into()))
            }
            "RegExp" => {
                return Some(
                    self.object(Kind::Pattern, [("source", first), ("flags", call.argument(1))], call.span).into(),
                );
            }
            // As in `new URL("./a.png", import.meta.url)`.
            "URL" => return Some(self.open_object([("href", first)], call.span).into()),
            _ => return None,
        };
        Some(items.map(|items| self.array(items, call.span)).into())
    }

    pub(super) fn number_method(&mut self, number: f64, name: &str, call: &Call) -> Option<Value> {
        let digits = match call.argument(0) {
            Value::Undefined => None,
            given => Some(given.number().filter(|it| (0.0..=100.0).contains(it))? as usize),
        };
        let spelled = match (name, digits) {
            ("toString", None | Some(10)) => call.receiver.spelled()?,
            ("toFixed", _) => to_fixed(number, digits.unwrap_or(0)),
            ("toPrecision", Some(digits)) => {
                let whole_digits = if number == 0.0 { 1.0 } else { number.abs().log10().floor() + 1.0 };
                to_fixed(number, usize::try_from(digits as i64 - whole_digits as i64).ok().filter(|it| *it <= 100)?)
            }
            _ => return None,
        };
        Some(call.result(Text::computed(&spelled, call.span)))
    }

    pub(super) fn json(&mut self, json: &serde_json::Value, span: Span) -> Value {
        match json {
            serde_json::Value::Null => Value::Null,
            serde_json::Value::Bool(flag) => (*flag).into(),
            serde_json::Value::Number(number) => number.as_f64().into(),
            serde_json::Value::String(text) => Text::computed(text, span).into(),
            serde_json::Value::Array(items) => {
                let items = items.iter().map(|item| self.json(item, span)).collect();
                self.array(items, span)
            }
            serde_json::Value::Object(entries) => {
                let mut object = Object::new(Kind::Plain, span);
                entries.iter().for_each(|(key, value)| object.set(key, self.json(value, span), span));
                self.allocate(object).into()
            }
        }
    }
}

/// Whether it is a size in whole pixels, which rounding leaves as it is.
fn is_whole(value: &Value) -> bool {
    matches!(value, Value::Live(it) if matches!(it.source, Source::Size(_)) && it.scale.fract() == 0.0)
}

/// JavaScript rounds an exact half away from zero, and Rust to the even digit.
fn to_fixed(number: f64, digits: usize) -> String {
    let is_half = (number * 2f64.powi(digits as i32 + 1)).abs() % 2.0 == 1.0;
    let nudged = if is_half { number * (1.0 + f64::EPSILON) } else { number };
    format!("{nudged:.digits$}")
}
