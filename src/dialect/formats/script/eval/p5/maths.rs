//! p5.js's numbers: its variables, its maths and its sliders.

use super::{WINDOW, constant};
use crate::dialect::formats::script::eval::calls::Call;
use crate::dialect::formats::script::eval::{Evaluator, Timing};
use crate::dialect::formats::script::formula;
use crate::dialect::formats::script::live::{FRAME_RATE, Live, Source};
use crate::dialect::formats::script::sketch::record::CANVAS;
use crate::dialect::formats::script::value::{Doubt, Value};
use oxc_span::Span;
use oxc_syntax::operator::BinaryOperator::{self, Addition, Division, Multiplication, Subtraction};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

/// Whether it follows the canvas's size, and is a whole number for any.
fn is_whole_size(value: &Value) -> bool {
    let Value::Live(Live { source: Source::Size(_), scale, offset }) = value else { return false };
    scale.fract() == 0.0 && offset.fract() == 0.0
}

impl Evaluator<'_> {
    pub(in super::super) fn p5_member(&self, owner: &str, name: &str, span: Span) -> Option<Value> {
        let state = self.p5.as_ref().filter(|_| matches!(owner, "" | "p5"))?;
        // In `setup`, the canvas may yet be given the window's size.
        let has_own_window = state.record.layout.is_fixed && self.timing == Timing::EachFrame;
        let unit = 1.0 / f64::from(state.record.layout.density);
        Some(match name {
            "width" => Source::Size(0).scaled(unit, 0.0),
            "height" => Source::Size(1).scaled(unit, 0.0),
            "windowWidth" | "displayWidth" if has_own_window => f64::from(WINDOW.x).into(),
            "windowHeight" | "displayHeight" if has_own_window => f64::from(WINDOW.y).into(),
            "windowWidth" | "displayWidth" => Source::Size(0).scaled(unit / state.window_share[0], 0.0),
            "windowHeight" | "displayHeight" => Source::Size(1).scaled(unit / state.window_share[1], 0.0),
            "mouseX" | "pmouseX" | "winMouseX" => Source::Pointer(0).scaled(unit, 0.0),
            "mouseY" | "pmouseY" | "winMouseY" => Source::PointerFromTop.scaled(unit, 0.0),
            "mouseIsPressed" => {
                formula::replaced(Value::Bool(false).doubted(Doubt::MayChange, span), Some("_fe_pressed".into()))
            }
            "keyIsPressed" => Value::Bool(false).doubted(Doubt::MayChange, span),
            "frameCount" => Source::Time.scaled(FRAME_RATE, 1.0),
            "deltaTime" => Source::Delta.scaled(1000.0, 0.0),
            "canvas" | "_renderer" => state.objects[CANVAS].into(),
            "PI" => PI.into(),
            "TWO_PI" | "TAU" => TAU.into(),
            "HALF_PI" => FRAC_PI_2.into(),
            "QUARTER_PI" => FRAC_PI_4.into(),
            _ => return None,
        })
    }

    /// A number as it is in the first frame. The pointer starts in the middle.
    pub(super) fn at_start(&self, value: &Value) -> Option<f64> {
        let Value::Live(Live { source, scale, offset }) = value else { return value.number() };
        let layout = &self.p5.as_ref()?.record.layout;
        let size = (layout.surfaces[CANVAS].extent * layout.density).as_dvec2();
        let base = match *source {
            Source::Time => 0.0,
            Source::Pointer(axis) => size[axis] / 2.0,
            Source::PointerFromTop => size.y / 2.0,
            Source::Delta => 1.0 / FRAME_RATE,
            Source::Size(axis) => size[axis],
            Source::InverseSize(axis) => 1.0 / size[axis],
            Source::Aspect => size.x / size.y,
            Source::UnitPointer(_) => 0.5,
        };
        Some(base * scale + offset)
    }

    pub(super) fn finite_at_start(&self, value: &Value) -> Option<f32> {
        self.at_start(value).map(|it| it as f32).filter(|it| it.is_finite())
    }

    /// In a sketch, a live number as its first value, which carries the formula for the others.
    pub(in super::super) fn frozen(&self, value: &Value, span: Span) -> Option<Value> {
        let is_fixed = self.p5.as_ref()?.record.layout.is_fixed;
        let Value::Live(live) = value else { return Some(value.clone()) };
        let number = Value::from(self.at_start(value)?);
        let first = match live.source {
            Source::Size(_) | Source::InverseSize(_) | Source::Aspect if is_fixed => number,
            Source::Size(_) | Source::InverseSize(_) | Source::Aspect => number.doubted(Doubt::MayChange, span),
            _ => number.doubted(Doubt::Changes, span),
        };
        Some(formula::replaced(first, formula::of(value)))
    }

    /// A test of a count of frames that has one answer in the first frame, and one in all the others.
    pub(in super::super) fn test_of_frame(
        &mut self,
        operator: BinaryOperator,
        operands: [&Value; 2],
        spans: [Span; 2],
    ) -> Option<Value> {
        let is_later = self.p5.as_ref()?.is_past_first_frame;
        let [Value::Live(Live { source: Source::Time, scale: FRAME_RATE, offset }), Value::Number(..)] = operands
        else {
            return None;
        };
        if !(operator.is_equality() || operator.is_compare()) || offset.fract() != 0.0 {
            return None;
        }
        let mut after =
            |frames: f64| self.binary(operator, (offset + frames).into(), operands[1].clone(), spans).truth();
        let is_settled = operands[1].number()? <= offset + 1.0 && after(1.0) == after(2.0);
        is_settled.then(|| after(f64::from(is_later)).into())
    }

    pub(super) fn p5_maths(&mut self, name: &str, call: &Call, in_degrees: bool) -> Option<Value> {
        let (first, spans) = (call.argument(0), [call.span; 2]);
        Some(match name {
            "map" => {
                let [low, high] = [3, 4].map(|at| call.argument(at));
                let mapped = self.map([0, 1, 2, 3, 4].map(|at| call.argument(at)), call.span);
                match call.argument(5).truth() {
                    Some(true) if self.at_start(&low)? <= self.at_start(&high)? => {
                        self.maths("clamp", &[mapped, low, high], call.span)?
                    }
                    Some(true) => self.maths("clamp", &[mapped, high, low], call.span)?,
                    _ => mapped,
                }
            }
            "norm" => self.map([first, call.argument(1), call.argument(2), 0.0.into(), 1.0.into()], call.span),
            "lerp" => self.lerp([0, 1, 2].map(|at| call.argument(at)), call.span),
            "radians" => self.binary(Multiplication, first, 1f64.to_radians().into(), spans),
            "degrees" => self.binary(Multiplication, first, 1f64.to_degrees().into(), spans),
            "float" if formula::of(&first).is_some() && first.string().is_none() => first,
            "float" => call.result(first.number()),
            "sq" => self.binary(Multiplication, first.clone(), first, spans),
            "noise" => self.noise(call).or_else(|| self.random(name, call))?,
            "random" | "fxrand" => self.random(name, call)?,
            "randomGaussian" => {
                let random = &mut self.p5.as_mut()?.random;
                let deviate = (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (TAU * random.f64()).cos();
                let given = |at: usize, usual: f64| call.arguments.get(at).map_or(Some(usual), |it| self.at_start(it));
                (given(0, 0.0)? + given(1, 1.0)? * deviate).into()
            }
            "dist" if matches!(call.arguments.len(), 4 | 6) => {
                let (from, to) = call.arguments.split_at(call.arguments.len() / 2);
                let along = |(from, to): (&Value, &Value)| self.binary(Subtraction, to.clone(), from.clone(), spans);
                let sides: Vec<_> = from.iter().zip(to).map(along).collect();
                self.maths("hypot", &sides, call.span)?
            }
            "floor" | "round" | "ceil" | "int" if is_whole_size(&first) => first,
            "constrain" => self.maths("clamp", &call.arguments, call.span)?,
            "int" => self.maths("trunc", &[first], call.span)?,
            "mag" => self.maths("hypot", &call.arguments, call.span)?,
            "sin" | "cos" | "tan" if in_degrees => {
                let angle = self.binary(Multiplication, first, 1f64.to_radians().into(), spans);
                self.maths(name, &[angle], call.span)?
            }
            "asin" | "acos" | "atan" | "atan2" if in_degrees => {
                let angle = self.maths(name, &call.arguments, call.span)?;
                self.binary(Multiplication, angle, 1f64.to_degrees().into(), spans)
            }
            _ => {
                let listed = self.elements(&first).filter(|_| matches!(name, "min" | "max"));
                self.maths(name, listed.as_ref().unwrap_or(&call.arguments), call.span)?
            }
        })
    }

    /// `fract`, or a function of `Math`.
    pub(super) fn maths(&mut self, name: &str, arguments: &[Value], span: Span) -> Option<Value> {
        let first_values = arguments.iter().map(|it| self.frozen(it, span)).collect::<Option<_>>()?;
        let call = Call { receiver: Value::Undefined, arguments: first_values, span };
        let result = match name {
            "fract" => call.result(call.arguments.first()?.number()?.rem_euclid(1.0)),
            _ => self.standard_function("Math", name, &call).filter(|it| it.number().is_some())?,
        };
        Some(formula::of_call(result, name, arguments))
    }

    /// Two waves that cross. Like p5.js's noise it is smooth, and stays round one half.
    fn noise(&mut self, call: &Call) -> Option<Value> {
        let (mut total, spans) = (Value::from(0.5), [call.span; 2]);
        for (height, phase, rates) in [(0.2, 0.7, [1.9, 1.3, 1.1]), (0.15, 2.1, [-4.3, 3.7, 2.9])] {
            let mut angle = Value::from(phase);
            for (place, rate) in call.arguments.iter().zip(rates) {
                let along = self.binary(Multiplication, place.clone(), Value::from(rate), spans);
                angle = self.binary(Addition, angle, along, spans);
            }
            let wave = self.maths("sin", &[angle], call.span)?;
            let scaled = self.binary(Multiplication, wave, Value::from(height), spans);
            total = self.binary(Addition, total, scaled, spans);
        }
        Some(total)
    }

    /// As a sum of shares, since a difference of two readings of the clock would be taken for a time that has passed.
    pub(super) fn lerp(&mut self, [from, to, share]: [Value; 3], span: Span) -> Value {
        let spans = [span; 2];
        let rest = self.binary(Subtraction, 1.0.into(), share.clone(), spans);
        let kept = self.binary(Multiplication, from, rest, spans);
        let taken = self.binary(Multiplication, to, share, spans);
        self.binary(Addition, kept, taken, spans)
    }

    fn map(&mut self, [value, from, to, low, high]: [Value; 5], span: Span) -> Value {
        let spans = [span; 2];
        let along = self.binary(Subtraction, value, from.clone(), spans);
        let given = self.binary(Subtraction, to, from, spans);
        let wanted = self.binary(Subtraction, high, low.clone(), spans);
        // Either order may be the one that keeps it live: from pixels to pixels, or from pixels to a share.
        let scaled = if matches!(wanted, Value::Live(_)) {
            let ratio = self.binary(Division, wanted, given, spans);
            self.binary(Multiplication, along, ratio, spans)
        } else {
            let share = self.binary(Division, along, given, spans);
            self.binary(Multiplication, share, wanted, spans)
        };
        self.binary(Addition, scaled, low, spans)
    }

    /// Seeded, so that the same sketch gives the same picture.
    fn random(&mut self, name: &str, call: &Call) -> Option<Value> {
        let share = self.p5.as_mut()?.random.f64();
        let value = match (self.elements(&call.argument(0)), &call.arguments[..]) {
            (Some(items), _) => items.get((share * items.len() as f64) as usize)?.clone(),
            (None, [high]) if name == "random" => (share * self.at_start(high)?).into(),
            (None, [low, high]) if name == "random" => {
                let low = self.at_start(low)?;
                (low + share * (self.at_start(high)? - low)).into()
            }
            _ => share.into(),
        };
        Some(if self.timing == Timing::AtStart { value } else { value.doubted(Doubt::Changes, call.span) })
    }

    /// The functions that give a value, and the settings that change one.
    pub(super) fn p5_value(&mut self, name: &str, call: &Call) -> Option<Value> {
        let (first, span) = (call.argument(0), call.span);
        Some(match name {
            "millis" if self.timing == Timing::AtStart => 0.0.into(),
            "millis" => Source::Time.scaled(1000.0, 0.0),
            "frameRate" if call.arguments.is_empty() => FRAME_RATE.into(),
            "hour" | "minute" | "second" if call.arguments.is_empty() => Value::from(0.0).doubted(Doubt::Changes, span),
            "keyIsDown" => Value::Bool(false).doubted(Doubt::MayChange, span),
            "displayDensity" => 1.0.into(),
            "pixelDensity" => {
                let state = self.p5.as_mut()?;
                let is_canvas = state.surface_of(&call.receiver).is_none_or(|it| it == CANVAS);
                if let Some(density) = first.number().filter(|it| is_canvas && (0.1..=4.0).contains(it)) {
                    state.record.layout.density = density as f32;
                }
                f64::from(state.record.layout.density).into()
            }
            "angleMode" => {
                self.p5.as_mut()?.in_degrees = constant(&first) == "DEGREES";
                Value::Undefined
            }
            "createVector" => self.vector("Vector3", call)?,
            "shuffle" => first,
            _ => return None,
        })
    }
}
