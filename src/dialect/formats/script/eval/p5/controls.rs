//! What a sketch reads from its page's controls and from p5.sound.

use crate::dialect::formats::page;
use crate::dialect::formats::script::eval::Evaluator;
use crate::dialect::formats::script::eval::calls::Call;
use crate::dialect::formats::script::sketch::record::Slider;
use crate::dialect::formats::script::value::{Doubt, Value, Written};
use crate::dialect::formats::text::Text;
use oxc_span::Span;
use std::f64::consts::TAU;

/// An element's methods that give the element back, and leave its value.
const CHAINED: [&str; 9] = ["position", "size", "style", "parent", "class", "addClass", "id", "input", "changed"];
/// How many numbers `analyze()` and `waveform()` give.
const BINS: usize = 1024;

/// What a browser's slider holds before it is given its range.
const UNSET_SLIDER: f64 = 50.0;

/// The value that a slider can hold that is nearest to this one. A step of 0 allows any.
fn nearest_notch(value: f64, (low, high): (f64, f64), step: f64) -> f64 {
    let within = value.clamp(low, high);
    if step <= 0.0 {
        return within;
    }
    // Decimal steps have no exact form.
    let notches = ((within - low) / step).round().min(((high - low) / step + 1e-9).floor());
    let notch = low + notches * step;
    if (notch - within).abs() < 1e-9 * step { within } else { notch }
}

impl Evaluator<'_> {
    /// The functions that make a control, which keeps its first value as `start`.
    pub(super) fn create_control(&mut self, name: &str, call: &Call) -> Option<Value> {
        let start = match name {
            "createSlider" => self.slider_start(call)?,
            "createCheckbox" => call.arguments.get(1).cloned().unwrap_or(false.into()),
            "createColorPicker" => self.p5_colour("color", call)?,
            "createInput" => call.argument(0),
            "createSelect" | "createRadio" => Value::Undefined,
            "select" => self.input_of_page(call.string(0)?.strip_prefix('#')?, call.span)?,
            _ => return None,
        };
        Some(self.open_object([("start", start)], call.span).into())
    }

    fn slider_start(&mut self, call: &Call) -> Option<Value> {
        let given = call.arguments.get(2).filter(|it| !it.is_nullish());
        let [low, high, step] = [0, 1, 3].map(|at| self.at_start(&call.argument(at)).filter(|it| it.is_finite()));
        let Some(range) = low.zip(high).filter(|(low, high)| low < high) else { return given.cloned() };
        let Some(wanted) = given.map_or(Some(UNSET_SLIDER), Value::number) else { return given.cloned() };
        let start = nearest_notch(wanted, range, step.unwrap_or(1.0));
        let place = match (given.and_then(Value::written), call.argument(1).written()) {
            (Some(Written::Number(literal)), _) => literal,
            (_, Some(Written::Number(last))) if call.arguments.len() == 2 && self.ends_call(last, call.span) => {
                Span::empty(last.end)
            }
            _ => return Some(given.filter(|_| start == wanted).cloned().unwrap_or(start.into())),
        };
        self.p5.as_mut()?.record.sliders.push(Slider { value: place, range });
        let start = Value::Number(start, Some(Written::Number(place)));
        Some(given.map_or(start.clone(), |it| start.doubted_like(it)))
    }

    /// Whether only the closing bracket comes after a literal.
    fn ends_call(&self, literal: Span, call: Span) -> bool {
        let rest = || self.out.sources.place(Span::new(literal.end, call.end)).range;
        call.contains_inclusive(literal) && self.out.sources.file_at(call.start).1.text[rest()].trim() == ")"
    }

    pub(super) fn control_method(&mut self, name: &str, call: &Call) -> Option<Value> {
        if let ("getElementById", Some(id)) | ("querySelector", Some(id)) = (name, call.string(0)) {
            let value = self.input_of_page(id.trim_start_matches('#'), call.span)?;
            return Some(self.open_object(["value", "checked"].map(|key| (key, value.clone())), call.span).into());
        }
        let start = self.inherited(call.receiver.object()?, "start")?;
        match (name, call.arguments.last()) {
            ("value" | "checked" | "color" | "selected", None) => return Some(start),
            ("value" | "checked" | "selected", Some(new)) => self.set(&call.receiver, "start", new.clone(), call.span),
            ("option", Some(new)) if start.is_nullish() => self.set(&call.receiver, "start", new.clone(), call.span),
            _ if CHAINED.contains(&name) => {}
            _ => return None,
        }
        Some(call.receiver.clone())
    }

    /// What the page's `<input>` with this id starts as.
    fn input_of_page(&mut self, id: &str, span: Span) -> Option<Value> {
        let page = self.environment.file;
        let inputs = self.p5.as_mut()?.inputs.get_or_insert_with(|| page::inputs(page));
        let input = inputs.get(id)?;
        if input.kind == "checkbox" {
            return Some(input.is_checked.into());
        }
        let value = input.value.as_ref()?;
        Some(value.parse::<f64>().map_or_else(|_| Text::computed(value, span).into(), Value::from))
    }

    /// A steady sound of middling loudness stands in, since silence most often leaves nothing to see.
    pub(super) fn sound_method(&mut self, name: &str, call: &Call) -> Option<Value> {
        let steady = |number: f64| Value::from(number).doubted(Doubt::Changes, call.span);
        let bin: fn(f64) -> f64 = match name {
            "getLevel" => return Some(steady(0.2)),
            "getEnergy" => return Some(steady(128.0)),
            "getCentroid" => return Some(steady(2000.0)),
            "analyze" => |share| 200.0 * (1.0 - share).powi(2),
            "waveform" => |share| 0.3 * (4.0 * TAU * share).sin(),
            _ => return None,
        };
        if self.is_spent() {
            return None;
        }
        let bins = (0..BINS).map(|at| steady(bin(at as f64 / BINS as f64))).collect();
        Some(self.array(bins, call.span))
    }
}
