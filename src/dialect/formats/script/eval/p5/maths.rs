//! p5.js's numbers: its variables, its maths, its colours and its sliders.

use super::constant;
use crate::dialect::formats::script::eval::calls::Call;
use crate::dialect::formats::script::eval::{Evaluator, Timing};
use crate::dialect::formats::script::live::{FRAME_RATE, Live, Source};
use crate::dialect::formats::script::sketch::record::CANVAS;
use crate::dialect::formats::script::value::{Doubt, Kind, Value, Written};
use oxc_span::Span;
use oxc_syntax::operator::BinaryOperator::{Addition, Division, Multiplication, Subtraction};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

impl Evaluator<'_> {
    pub(in super::super) fn p5_member(&self, owner: &str, name: &str, span: Span) -> Option<Value> {
        let state = self.p5.as_ref().filter(|_| matches!(owner, "" | "p5"))?;
        let unit = 1.0 / f64::from(state.record.layout.density);
        Some(match name {
            "width" | "windowWidth" | "displayWidth" => Source::Size(0).scaled(unit, 0.0),
            "height" | "windowHeight" | "displayHeight" => Source::Size(1).scaled(unit, 0.0),
            "mouseX" | "pmouseX" | "winMouseX" => Source::Pointer(0).scaled(unit, 0.0),
            "mouseY" | "pmouseY" | "winMouseY" => Source::PointerFromTop.scaled(unit, 0.0),
            "mouseIsPressed" | "keyIsPressed" => Value::Bool(false).doubted(Doubt::MayChange, span),
            "frameCount" => Source::Time.scaled(FRAME_RATE, 1.0),
            "deltaTime" => Source::Delta.scaled(1000.0, 0.0),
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

    /// In a sketch, a live number as a plain one, for what cannot follow it.
    pub(in super::super) fn frozen(&self, value: &Value, span: Span) -> Option<Value> {
        let is_fixed = self.p5.as_ref()?.record.layout.is_fixed;
        let Value::Live(live) = value else { return Some(value.clone()) };
        let number = Value::from(self.at_start(value)?);
        Some(match live.source {
            Source::Size(_) | Source::InverseSize(_) | Source::Aspect if is_fixed => number,
            Source::Size(_) | Source::InverseSize(_) | Source::Aspect => number.doubted(Doubt::MayChange, span),
            _ => number.doubted(Doubt::Changes, span),
        })
    }

    pub(super) fn p5_maths(&mut self, name: &str, call: &Call, in_degrees: bool) -> Option<Value> {
        let (first, spans) = (call.argument(0), [call.span; 2]);
        let is_live = matches!(first, Value::Live(_));
        Some(match name {
            "map" => self.map([0, 1, 2, 3, 4].map(|at| call.argument(at)), call.span),
            "norm" => self.map([first, call.argument(1), call.argument(2), 0.0.into(), 1.0.into()], call.span),
            // A value that eases towards the pointer comes to follow it.
            "lerp" if matches!(call.argument(1), Value::Live(_)) => call.argument(1),
            "lerp" => self.map([call.argument(2), 0.0.into(), 1.0.into(), first, call.argument(1)], call.span),
            "radians" => self.binary(Multiplication, first, 1f64.to_radians().into(), spans),
            "degrees" => self.binary(Multiplication, first, 1f64.to_degrees().into(), spans),
            "float" | "constrain" if is_live => first,
            "random" | "noise" => self.random(name, call)?,
            "floor" | "round" | "ceil" | "int" if matches!(first, Value::Live(it) if matches!(it.source, Source::Size(_))) => {
                first
            }
            _ => {
                let mut arguments: Vec<_> =
                    call.arguments.iter().map(|it| self.frozen(it, call.span)).collect::<Option<_>>()?;
                let name = match name {
                    "constrain" => "clamp",
                    "int" => "trunc",
                    "mag" => "hypot",
                    "float" => return Some(call.result(first.number())),
                    "sq" => return Some(self.binary(Multiplication, first.clone(), first, spans)),
                    "sin" | "cos" | "tan" if in_degrees => {
                        arguments = vec![self.binary(Multiplication, first, 1f64.to_radians().into(), spans)];
                        arguments = vec![self.frozen(&arguments[0], call.span)?];
                        name
                    }
                    other => other,
                };
                let call = Call { receiver: Value::Undefined, arguments, span: call.span };
                self.standard_function("Math", name, &call).filter(|it| it.number().is_some())?
            }
        })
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

    /// The colour that a call's arguments give, from 0 to 1. Numbers are read as RGB out of 255.
    pub(super) fn colour_of(&self, call: &Call) -> Option<[f32; 4]> {
        let first = call.argument(0);
        if let Some(text) = first.string() {
            return Some(csscolorparser::parse(text).ok()?.to_array());
        }
        let levels = self.out.heap.of(&first).map(|it| it.get("levels")).and_then(|it| self.elements(&it));
        let parts = levels.or_else(|| self.elements(&first)).unwrap_or_else(|| call.arguments.clone());
        let parts: Vec<_> = parts.iter().map(|it| Some(self.at_start(it)? as f32 / 255.0)).collect::<Option<_>>()?;
        match parts[..] {
            _ if !parts.iter().all(|it| it.is_finite()) => None,
            [gray] => Some([gray, gray, gray, 1.0]),
            [gray, alpha] => Some([gray, gray, gray, alpha]),
            [red, green, blue] => Some([red, green, blue, 1.0]),
            [red, green, blue, alpha] => Some([red, green, blue, alpha]),
            _ => None,
        }
    }

    /// The functions that give a value, and the settings that change one.
    pub(super) fn p5_value(&mut self, name: &str, call: &Call) -> Option<Value> {
        let (first, span) = (call.argument(0), call.span);
        Some(match name {
            "millis" if self.timing == Timing::AtStart => 0.0.into(),
            "millis" => Source::Time.scaled(1000.0, 0.0),
            "frameRate" if call.arguments.is_empty() => FRAME_RATE.into(),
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
            "color" => {
                let colour = self.colour_of(call)?.map(f64::from);
                let levels = self.array(colour.map(|it| (it * 255.0).round().into()).into(), span);
                let shares = self.array(colour.map(Value::from).into(), span);
                self.object(Kind::Plain, [("levels", levels), ("_array", shares)], span).into()
            }
            "red" | "green" | "blue" | "alpha" => {
                let channel = ["red", "green", "blue", "alpha"].iter().position(|it| *it == name)?;
                f64::from(self.colour_of(call)?[channel] * 255.0).round().into()
            }
            "createSlider" => {
                let mut start = call.arguments.get(2).cloned().unwrap_or(first.clone());
                if let (Some(low), Some(high)) = (first.number(), call.argument(1).number())
                    && low < high
                {
                    if let Some(outside) = start.number().filter(|number| !(low..=high).contains(number)) {
                        // A browser takes the nearer end.
                        start = outside.clamp(low, high).into();
                    } else if let Some(Written::Number(literal)) = start.written() {
                        self.p5.as_mut()?.record.sliders.push((literal, (low, high)));
                    }
                }
                self.open_object([("start", start)], span).into()
            }
            "createCheckbox" => {
                let start = call.arguments.get(1).cloned().unwrap_or(false.into());
                self.open_object([("start", start)], span).into()
            }
            "createColorPicker" => {
                let start = self.p5_value("color", call)?;
                self.open_object([("start", start)], span).into()
            }
            _ => return None,
        })
    }
}
