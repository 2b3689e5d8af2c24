//! The methods of arrays.

use super::calls::Call;
use super::members::MOST_ELEMENTS;
use super::{Chance, Evaluator, GLOBAL, Holder, Timing};
use crate::dialect::formats::script::value::{ObjectId, Value};
use crate::dialect::formats::text::Text;

impl Evaluator<'_> {
    pub(super) fn array_method(&mut self, name: &str, call: &Call) -> Option<Value> {
        let (id, span) = (call.receiver.object()?, call.span);
        if name == "push" {
            self.change_array(id, |elements| elements.extend(call.arguments.iter().cloned()));
            return None;
        }
        let Some(mut items) = self.elements(&call.receiver).filter(|_| name == "join" || !self.is_spent()) else {
            self.follow_for_unknown_item(name, call);
            return None;
        };
        self.steps += items.len();
        let index = |at: usize, default: usize| match call.argument(at) {
            Value::Undefined => Some(default),
            given => Some(from_either_end(given.number()?, items.len())),
        };
        Some(match name {
            "join" if let Some(file) = self.rejoined_file(call) => file,
            "join" => {
                let separator = call.arguments.first().cloned().unwrap_or(Text::computed(",", span).into());
                let mut text = Text::default();
                for (at, item) in items.iter().enumerate() {
                    if at > 0 {
                        self.append(&mut text, &separator.spelled().map(|it| Text::computed(&it, span)).into(), span);
                    }
                    if !item.is_nullish() {
                        self.append(&mut text, item, span);
                    }
                }
                self.string(text)
            }
            "slice" => {
                let part = items.get(index(0, 0)?..index(1, items.len())?).unwrap_or_default().to_vec();
                self.array(part, span)
            }
            "concat" | "flat" => {
                let parts = if name == "flat" { std::mem::take(&mut items) } else { call.arguments.clone() };
                for part in parts {
                    items.extend(self.elements(&part).or_else(|| (!part.is_opaque()).then(|| vec![part]))?);
                    if items.len() > MOST_ELEMENTS {
                        return None;
                    }
                }
                self.array(items, span)
            }
            "includes" | "indexOf" => {
                let spelled: Vec<_> = items.iter().map(Value::spelled).collect::<Option<_>>()?;
                let wanted = call.argument(0).spelled()?;
                let found = spelled.iter().position(|it| *it == wanted);
                call.result(if name == "includes" { found.is_some().into() } else { position(found) })
            }
            "fill" if call.arguments.len() == 1 => {
                self.change_array(id, |elements| elements.fill(call.argument(0)));
                call.receiver.clone()
            }
            "flatMap" => {
                let receiver = self.iterate("map", items, call)?;
                return self.array_method("flat", &Call { receiver, arguments: Vec::new(), span });
            }
            "forEach" | "map" | "filter" | "reduce" => return self.iterate(name, items, call),
            "pop" | "shift" | "unshift" | "reverse"
                if self.p5.is_some() && matches!(self.timing, Timing::AtStart | Timing::EachFrame) =>
            {
                let result = match name {
                    "pop" => items.pop().unwrap_or_default(),
                    "shift" if items.is_empty() => Value::Undefined,
                    "shift" => items.remove(0),
                    "unshift" => {
                        items.splice(..0, call.arguments.iter().cloned());
                        (items.len() as f64).into()
                    }
                    _ => {
                        items.reverse();
                        call.receiver.clone()
                    }
                };
                self.change_array(id, |elements| *elements = items);
                result
            }
            "pop" | "shift" | "unshift" | "splice" | "sort" | "reverse" | "fill" | "set" | "copyWithin" => {
                self.out.heap[id].open |= self.timing == Timing::AtStart;
                return None;
            }
            _ => return None,
        })
    }

    /// Makes a change that certainly happens at the start. After any other, the array is not known.
    fn change_array(&mut self, id: ObjectId, change: impl FnOnce(&mut Vec<Value>)) {
        // A sketch's first frames have none of what only an event would add.
        let waits = self.branch.is_some_and(|it| matches!(it.chance, Chance::Unlikely | Chance::WhileHeld));
        if self.p5.is_some() && waits {
            return;
        }
        // A sketch's frames are followed in order, so what they add is certain too.
        let is_in_order = self.timing == Timing::AtStart || (self.timing == Timing::EachFrame && self.p5.is_some());
        let is_later = !is_in_order && self.began.is_after(Holder::Object(id));
        let is_doubtful = self
            .branch
            .is_some_and(|it| it.began.is_after(Holder::Object(id)) && !(it.is_likely() && self.p5.is_some()));
        let array = &mut self.out.heap[id];
        if is_doubtful || array.elements.len() >= MOST_ELEMENTS || (is_later && array.elements.is_empty()) {
            array.open = true;
        } else if !is_later {
            change(&mut array.elements);
        }
    }

    fn follow_for_unknown_item(&mut self, name: &str, call: &Call) {
        if matches!(name, "forEach" | "map") {
            let arguments = vec![Value::Unknown; 2];
            self.perhaps(call.span, |this| this.call(&call.argument(0), GLOBAL.into(), arguments, call.span));
        }
    }

    fn iterate(&mut self, name: &str, items: Vec<Value>, call: &Call) -> Option<Value> {
        let mut total = call.arguments.get(1).cloned();
        let mut results = Vec::new();
        for (index, item) in items.into_iter().enumerate() {
            let mut arguments = vec![item.clone(), (index as f64).into(), call.receiver.clone()];
            if name == "reduce" {
                let Some(so_far) = total.take() else {
                    total = Some(item);
                    continue;
                };
                arguments.insert(0, so_far);
            }
            let result = self.call(&call.argument(0), call.argument(1), arguments, call.span);
            match name {
                "reduce" => total = Some(result),
                "filter" => results.extend(result.truth()?.then_some(item)),
                _ => results.push(result),
            }
        }
        if name == "reduce" { total } else { Some(self.array(results, call.span)) }
    }
}

/// An index that counts from the end if it is negative.
pub fn from_either_end(index: f64, length: usize) -> usize {
    if index < 0.0 { length.saturating_sub(-index as usize) } else { length.min(index as usize) }
}

/// What `indexOf` gives.
pub fn position(found: Option<usize>) -> Value {
    found.map_or(-1.0, |at| at as f64).into()
}
