//! What a sketch reads from its page's controls and from p5.sound.

use crate::dialect::formats::script::eval::Evaluator;
use crate::dialect::formats::script::eval::calls::Call;
use crate::dialect::formats::script::value::{Doubt, Value, Written};
use crate::dialect::formats::text::Text;
use oxc_span::Span;
use regex::Regex;
use std::f64::consts::TAU;
use std::sync::LazyLock;

/// An element's methods that give the element back, and leave its value.
const CHAINED: [&str; 9] = ["position", "size", "style", "parent", "class", "addClass", "id", "input", "changed"];
/// How many numbers `analyze()` and `waveform()` give.
const BINS: usize = 1024;

static INPUT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<input\b[^>]*").expect("a valid pattern"));
static ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\s([\w-]+)(?:\s*=\s*["']?([^"'\s]*))?"#).expect("a valid pattern"));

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
        let start = call.arguments.get(2).cloned().unwrap_or(call.argument(0));
        if let (Some(low), Some(high)) = (call.argument(0).number(), call.argument(1).number())
            && low < high
        {
            if let Some(outside) = start.number().filter(|number| !(low..=high).contains(number)) {
                // A browser takes the nearer end.
                return Some(outside.clamp(low, high).into());
            } else if let Some(Written::Number(literal)) = start.written() {
                self.p5.as_mut()?.record.sliders.push((literal, (low, high)));
            }
        }
        Some(start)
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
        self.steps += self.environment.file.text.len() / 256;
        let page = Some(&self.environment.file.text).filter(|_| !self.is_spent())?;
        let attribute = |tag: &str, name: &str| {
            let found = ATTRIBUTE.captures_iter(tag).find(|it| &it[1] == name)?;
            Some(found.get(2).map_or("", |it| it.as_str()).to_owned())
        };
        let tag = INPUT.find_iter(page).map(|it| it.as_str()).find(|it| attribute(it, "id").as_deref() == Some(id))?;
        if attribute(tag, "type").as_deref() == Some("checkbox") {
            return Some(attribute(tag, "checked").is_some().into());
        }
        let value = attribute(tag, "value")?;
        Some(value.parse::<f64>().map_or_else(|_| Text::computed(&value, span).into(), Value::from))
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
