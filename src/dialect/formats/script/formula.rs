//! Numbers of a sketch that no one input gives, such as `sin(frameCount)`, as GLSL that works them out in each frame.
//!
//! The evaluator goes on with such a number's first value, as a guess that carries the formula.
//! assets/preludes/p5.glsl declares the names that formulas use.

use super::live::{Live, Source};
use super::value::{Doubt, Guess, Value};
use glam::Vec2;
use oxc_syntax::operator::BinaryOperator;
use std::rc::Rc;

/// A loop that feeds a number back into itself doubles its formula at each turn.
const LONGEST: usize = 2000;

pub fn is_carried_by(value: &Value) -> bool {
    matches!(value, Value::Guess(guess) if guess.formula.is_some())
}

/// Whether it is worked out from the canvas's size.
pub fn follows_canvas(value: &Value) -> bool {
    is_carried_by(value) && of(value).is_some_and(|it| it.contains("_fe_canvas"))
}

/// The same formula, for a canvas that always has so many pixels.
pub fn on_canvas(formula: &str, size: Vec2) -> String {
    formula.replace("_fe_canvas", &format!("vec2({:?}, {:?})", size.x, size.y))
}

/// `None` for what is no number, or changes in a way that is not known.
pub fn of(value: &Value) -> Option<String> {
    match value {
        Value::Live(live) => of_live(live),
        Value::Guess(guess) if guess.formula.is_some() => guess.formula.as_deref().map(str::to_owned),
        Value::Guess(guess) if guess.doubt != Doubt::MayChange => None,
        _ => literal(value.number()?),
    }
}

fn literal(number: f64) -> Option<String> {
    let number = number as f32;
    number.is_finite().then(|| format!("({number:?})"))
}

fn of_live(live: &Live) -> Option<String> {
    let source = match live.source {
        Source::Time => "_fe_time".into(),
        Source::Delta => "_fe_delta".into(),
        Source::Size(axis) => format!("_fe_canvas[{axis}]"),
        Source::InverseSize(axis) => format!("1.0 / _fe_canvas[{axis}]"),
        Source::Aspect => "_fe_canvas.x / _fe_canvas.y".into(),
        Source::Pointer(axis) => format!("_fe_pointer[{axis}] * _fe_canvas[{axis}]"),
        Source::PointerFromTop => "(1.0 - _fe_pointer.y) * _fe_canvas.y".into(),
        Source::UnitPointer(axis) => format!("_fe_pointer[{axis}]"),
    };
    Some(format!("({source} * {} + {})", literal(live.scale)?, literal(live.offset)?))
}

/// The same guess with another formula. Any other value stays as it is.
pub fn replaced(value: Value, formula: Option<String>) -> Value {
    let Value::Guess(guess) = &value else { return value };
    let formula = formula.filter(|it| it.len() <= LONGEST).map(Rc::from);
    Value::Guess(Rc::new(Guess { value: guess.value.clone(), doubt: guess.doubt, span: guess.span, formula }))
}

/// Gives a result the formula that `spell` makes of its operands' own, if any of them moves.
fn derived(result: Value, operands: &[Value], spell: impl FnOnce(&[String]) -> Option<String>) -> Value {
    if !operands.iter().any(|it| is_carried_by(it) || matches!(it, Value::Live(_))) {
        return result;
    }
    let formulas: Option<Vec<_>> = operands.iter().map(of).collect();
    replaced(result, formulas.and_then(|it| spell(&it)))
}

pub fn of_operation(result: Value, operator: BinaryOperator, operands: [Value; 2]) -> Value {
    use BinaryOperator::*;
    derived(result, &operands, |formulas| {
        let ([a, b], sign) = (<&[String; 2]>::try_from(formulas).ok()?, operator.as_str());
        Some(match operator {
            Addition | Subtraction | Multiplication | Division => format!("({a} {sign} {b})"),
            LessThan | LessEqualThan | GreaterThan | GreaterEqualThan => format!("float({a} {sign} {b})"),
            Remainder => format!("_fe_remainder({a}, {b})"),
            Exponential => format!("_fe_power({a}, {b})"),
            _ => return None,
        })
    })
}

/// For `operands[0] ? operands[1] : operands[2]`.
pub fn of_choice(result: Value, operands: [Value; 3]) -> Value {
    derived(result, &operands, |it| Some(format!("({} != 0.0 ? {} : {})", it[0], it[1], it[2])))
}

/// For a function of `Math`.
pub fn of_call(result: Value, name: &str, arguments: &[Value]) -> Value {
    derived(result, arguments, |formulas| {
        Some(match (name, formulas) {
            (
                "abs" | "floor" | "ceil" | "trunc" | "fract" | "sign" | "sqrt" | "exp" | "log" | "log2" | "sin" | "cos"
                | "tan" | "asin" | "acos" | "atan" | "tanh",
                [x],
            ) => format!("{name}({x})"),
            ("round", [x]) => format!("floor({x} + 0.5)"),
            ("pow", [x, y]) => format!("_fe_power({x}, {y})"),
            ("atan2", [y, x]) => format!("atan({y}, {x})"),
            ("clamp", [x, low, high]) => format!("max(min({x}, {high}), {low})"),
            ("hypot", [_, _] | [_, _, _]) => format!("length(vec{}({}))", formulas.len(), formulas.join(", ")),
            ("min" | "max", _) => formulas.iter().cloned().reduce(|a, b| format!("{name}({a}, {b})"))?,
            _ => return None,
        })
    })
}

/// A `vec4` for a uniform with these components, if any carries a formula.
pub fn of_uniform(components: &[Value]) -> Option<String> {
    if components.len() > 4 || !components.iter().any(is_carried_by) {
        return None;
    }
    let mut formulas = components.iter().map(of).collect::<Option<Vec<_>>>()?;
    formulas.resize(4, "0.0".into());
    Some(format!("vec4({})", formulas.join(", ")))
}
