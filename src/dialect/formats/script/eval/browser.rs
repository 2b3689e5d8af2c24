//! The browser: its clocks, its window, its events and a page's script elements.

use super::calls::Call;
use super::{Evaluator, GLOBAL, Timing, standard};
use crate::dialect::formats::script::live::Source;
use crate::dialect::formats::script::value::{Doubt, External, Kind, Value};
use crate::dialect::formats::text::Text;
use oxc_span::Span;

/// How the names of the events begin that a user causes.
const INPUT_EVENTS: [&str; 9] = ["click", "dblclick", "mouse", "pointer", "touch", "key", "wheel", "input", "change"];
/// In milliseconds. Browsers repeat a timer no faster.
const SHORTEST_INTERVAL: f64 = 4.0;

impl Evaluator<'_> {
    pub(super) fn global(&mut self, name: &str, span: Span) -> Value {
        // fxhash's own is seeded from a hash that only its site gives.
        if name == "fxrand" && self.p5.is_some() {
            return Value::external("", name);
        }
        if let Some(property) = self.out.heap[GLOBAL].property(name) {
            return property.value.clone();
        }
        match name {
            "undefined" => Value::Undefined,
            "window" | "globalThis" | "self" => GLOBAL.into(),
            "module" | "exports" if !self.module().is_classic => self.common_js(name),
            _ => self.external_member("", name, span),
        }
    }

    /// A member of something that the script does not define. `owner` is empty where that has no name.
    pub(super) fn external_member(&mut self, owner: &str, name: &str, span: Span) -> Value {
        if let Some(patched) = self.out.patches.get(&External { owner: owner.into(), name: name.into() }) {
            return patched.clone();
        }
        if let Some(value) = self.p5_member(owner, name, span) {
            return value;
        }
        let is_picture = matches!(owner, "size" | "domElement" | "canvas");
        match name {
            "innerWidth" | "clientWidth" | "offsetWidth" | "drawingBufferWidth" => Source::Size(0).value(),
            "innerHeight" | "clientHeight" | "offsetHeight" | "drawingBufferHeight" => Source::Size(1).value(),
            "width" if is_picture => Source::Size(0).value(),
            "height" if is_picture => Source::Size(1).value(),
            "devicePixelRatio" | "dpr" => 1.0.into(),
            "clientX" | "pageX" | "offsetX" => Source::Pointer(0).value(),
            "clientY" | "pageY" | "offsetY" => Source::PointerFromTop.value(),
            "elapsedTime" => self.clock(1.0, span),
            _ => match standard::constant(owner, name) {
                Some(number) => number.into(),
                None => self.three_member(owner, name, span).unwrap_or_else(|| Value::external(owner, name)),
            },
        }
    }

    /// A reading of a clock that counts so many in a second. One that is taken at the start or at an event does not move.
    fn clock(&self, rate: f64, span: Span) -> Value {
        match self.timing {
            Timing::AtStart | Timing::AtEvent => Value::from(0.0).doubted(Doubt::Depends, span),
            Timing::Later | Timing::EachFrame => Source::Time.scaled(rate, 0.0),
        }
    }

    pub(super) fn listen(&mut self, event: &str, listener: &Value) {
        match event {
            "load" | "DOMContentLoaded" => self.queue(listener, vec![Value::Unknown], Timing::AtStart),
            "resize" | "mousemove" | "pointermove" => self.queue(listener, vec![Value::Unknown], Timing::AtEvent),
            _ if INPUT_EVENTS.iter().any(|start| event.starts_with(start)) => {
                let position = self.position_of(listener);
                self.listeners.extend(position);
            }
            _ => {}
        }
    }

    pub(super) fn browser_function(&mut self, owner: &str, name: &str, call: &Call) -> Option<Value> {
        let (first, span) = (call.argument(0), call.span);
        match name {
            "requestAnimationFrame" | "requestAnimFrame" | "setAnimationLoop" => {
                self.queue(&first, vec![Source::Time.scaled(1000.0, 0.0)], Timing::EachFrame);
            }
            // A function that sets a timeout for itself repeats.
            "setInterval" | "setTimeout" if name == "setInterval" || self.position_of(&first) == Some(self.trial?) => {
                self.queue(&first, Vec::new(), Timing::EachFrame);
                let interval = call.argument(1).number()?.max(SHORTEST_INTERVAL);
                self.timers.insert(self.position_of(&first)?, 1000.0 / interval);
            }
            "to" | "from" | "fromTo" if matches!(owner, "gsap" | "TweenMax" | "TweenLite") => self.tween(call)?,
            "add" if owner == "ticker" => self.queue(&first, vec![Source::Time.value()], Timing::EachFrame),
            "addEventListener" => self.listen(call.string(0)?, &call.argument(1)),
            "now" | "getTime" => return Some(self.clock(1000.0, span)),
            "getElapsedTime" | "getElapsed" => return Some(self.clock(1.0, span)),
            "getDelta" => return Some(Source::Delta.value()),
            "getPixelRatio" => return Some(1.0.into()),
            "getSize" | "getDrawingBufferSize" if self.out.heap.kind(&first) == Some(Kind::Vector(2)) => {
                self.set(&first, "x", Source::Size(0).value(), span);
                self.set(&first, "y", Source::Size(1).value(), span);
                return Some(first);
            }
            "getElementById" => return self.script_element(call.string(0)?, span),
            "querySelector" => return self.script_element(call.string(0)?.split_once('#')?.1, span),
            "$" | "jQuery" => {
                let element = self.script_element(call.string(0)?.strip_prefix('#')?, span)?;
                let body = self.get(&element, "text", span);
                return Some(self.object(Kind::Response, [("body", body)], span).into());
            }
            "fetch" => {
                let body = self.fetch(call.string(0)?)?;
                return Some(self.object(Kind::Response, [("body", body)], span).into());
            }
            "text" | "html" => return self.inherited(call.receiver.object()?, "body"),
            // Such a method fills in the vector that it is given.
            _ if name.starts_with("get") => self.forget_components(&first, span),
            _ => {}
        }
        None
    }

    /// GSAP moves those properties of its first argument that its last one names.
    fn tween(&mut self, call: &Call) -> Option<()> {
        let target = call.argument(0).object()?;
        for (key, _) in self.own_entries(call.arguments.last()?)? {
            if let Some(old) = self.out.heap[target].property(&key).cloned() {
                self.out.heap[target].set(&key, old.value.doubted(Doubt::MayChange, call.span), old.span);
            }
        }
        Some(())
    }

    fn script_element(&mut self, id: &str, span: Span) -> Option<Value> {
        let range = self.environment.scripts.iter().find(|it| it.id == id && it.source.is_none())?.range.clone();
        self.out.grown += range.len() / 16;
        let code = self.environment.file.text.get(range.clone()).filter(|_| self.out.grown <= super::GROWTH_LIMIT)?;
        let text = self.string(Text::verbatim(code, range.start as u32));
        self.christen(&text, id);
        let node = self.open_object(["nodeValue", "data", "textContent"].map(|key| (key, text.clone())), span);
        let element =
            self.open_object(["textContent", "innerHTML", "innerText", "text"].map(|key| (key, text.clone())), span);
        self.out.heap[element].set("firstChild", node.into(), span);
        Some(element.into())
    }
}
