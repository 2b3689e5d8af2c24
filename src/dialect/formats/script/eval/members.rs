//! Reading and writing the properties of objects.

use super::{Evaluator, GLOBAL, Holder, Merged, RENDERER};
use crate::dialect::formats::script::value::{Doubt, External, Kind, ObjectId, Value};
use oxc_span::Span;
use smol_str::SmolStr;

/// The longest array that is kept. Longer ones hold geometry, not uniforms.
pub const MOST_ELEMENTS: usize = 4096;
/// Prototypes may be made to form a ring.
const MOST_PROTOTYPES: usize = 32;
const RENDERER_SETTINGS: [&str; 6] =
    ["outputColorSpace", "outputEncoding", "gammaOutput", "toneMapping", "toneMappingExposure", "fog"];

impl Evaluator<'_> {
    fn lineage(&self, id: ObjectId) -> impl Iterator<Item = ObjectId> {
        std::iter::successors(Some(id), |it| self.out.heap[*it].prototype).take(MOST_PROTOTYPES)
    }

    /// A property that the script has given to an object or its prototypes.
    pub(super) fn inherited(&self, id: ObjectId, key: &str) -> Option<Value> {
        self.lineage(id).find_map(|it| self.out.heap[it].property(key)).map(|it| it.value.clone())
    }

    pub(super) fn get(&mut self, owner: &Value, key: &str, span: Span) -> Value {
        let value = match owner.likely() {
            Value::Object(GLOBAL) => self.global(key, span),
            Value::Object(id) => self.property(*id, key, span),
            Value::Text(text) if key == "length" && text.unknown.is_none() => {
                (text.text.encode_utf16().count() as f64).into()
            }
            // As in `require("./a.glsl").default`.
            Value::Text(_) if key == "default" => owner.clone(),
            Value::External(external) => self.external_member(&external.name, key, span),
            Value::Missing => match self.external_member("", key, span) {
                live @ Value::Live(_) => live,
                _ => Value::Missing,
            },
            Value::Bool(_) | Value::Number(..) => Value::Undefined,
            _ => self.external_member("", key, span),
        };
        value.doubted_like(owner)
    }

    fn property(&mut self, id: ObjectId, key: &str, span: Span) -> Value {
        if let Some(value) = self.inherited(id, key) {
            return value;
        }
        if let Some(getter) = self.inherited(id, &format!("get {key}")) {
            return self.call(&getter, id.into(), Vec::new(), span);
        }
        let is_open = self.lineage(id).any(|it| self.out.heap[it].open);
        let object = &self.out.heap[id];
        match (object.kind, key, key.parse::<usize>()) {
            (Kind::Array, ..) if is_open => Value::Unknown,
            (Kind::Array, "length", _) => (object.elements.len() as f64).into(),
            (Kind::Array, _, Ok(index)) => object.elements.get(index).cloned().unwrap_or_default(),
            (Kind::Function(_), "prototype", _) => {
                let prototype = self.object(Kind::Plain, [], span);
                self.out.heap[id].set(key, prototype.into(), span);
                prototype.into()
            }
            (Kind::Vector(2), "width", _) => object.get("x"),
            (Kind::Vector(2), "height", _) => object.get("y"),
            (Kind::Material, ..) if self.uniform_behind(id, key).is_some() => {
                self.uniform_behind(id, key).map(|uniform| self.out.heap[uniform].get("value")).into()
            }
            (Kind::Plain, ..) if !is_open => Value::Undefined,
            _ => self.external_member("", key, span),
        }
    }

    pub(super) fn set(&mut self, owner: &Value, key: &str, value: Value, span: Span) {
        self.christen(&value, key);
        let is_external = self.out.heap.of(owner).is_none_or(|it| it.open && it.kind == Kind::Plain);
        if is_external && RENDERER_SETTINGS.contains(&key) {
            self.set_own(RENDERER, key, value.clone(), span);
        }
        if is_external && key.starts_with("on") {
            self.listen(&key[2..], &value);
        }
        match owner.likely() {
            Value::Object(id) => self.set_property(*id, key, value, span),
            Value::External(owner) if owner.owner == "THREE" || owner.owner.is_empty() => {
                self.out.patches.insert(External { owner: owner.name.clone(), name: key.into() }, value);
            }
            _ => {}
        }
    }

    fn set_property(&mut self, id: ObjectId, key: &str, value: Value, span: Span) {
        if let Some(setter) = self.inherited(id, &format!("set {key}")) {
            self.call(&setter, id.into(), vec![value], span);
        } else if let Some(uniform) = self.uniform_behind(id, key) {
            self.set_own(uniform, "value", value, span);
        } else if self.out.heap[id].kind != Kind::Array {
            self.adopt(&value, id);
            self.set_own(id, key, value, span);
        } else if let Ok(index @ ..MOST_ELEMENTS) = key.parse::<usize>() {
            let elements = &mut self.out.heap[id].elements;
            elements.resize(elements.len().max(index + 1), Value::Undefined);
            let old = std::mem::take(&mut elements[index]);
            self.out.heap[id].elements[index] = self.merge(Holder::Object(id), old, value, span).value();
        } else if key == "length" || key.parse::<usize>().is_ok() {
            self.out.heap[id].open = true;
        }
    }

    pub(super) fn set_own(&mut self, id: ObjectId, key: &str, value: Value, span: Span) {
        let old = self.out.heap[id].get(key);
        let old_span = self.out.heap[id].property(key).map_or(span, |it| it.span);
        // A slider writes over what gave the value, so a value that is kept keeps its place too.
        let (mut merged, giver) = match self.merge(Holder::Object(id), old.clone(), value, span) {
            Merged::Old(value) => (value, old_span),
            Merged::New(value) => (value, span),
        };
        // The value that a uniform started with is a better guess than none.
        if key == "value" && merged.is_opaque() && !matches!(merged, Value::Live(_)) && !old.is_nullish() {
            merged = old.doubted(Doubt::Depends, span);
        }
        self.out.heap[id].set(key, merged, giver);
    }

    /// The elements of an array, if they are all there.
    pub(super) fn elements(&self, list: &Value) -> Option<Vec<Value>> {
        let array = self.out.heap.of(list).filter(|it| it.kind == Kind::Array && !it.open)?;
        Some(array.elements.iter().map(|element| element.clone().doubted_like(list)).collect())
    }

    /// What `Object.entries` gives, if that is known.
    pub(super) fn own_entries(&self, value: &Value) -> Option<Vec<(SmolStr, Value)>> {
        if value.is_nullish() || matches!(value, Value::Missing) {
            return Some(Vec::new());
        }
        let object = self.out.heap.of(value).filter(|it| !it.open)?;
        let elements = object.elements.iter().enumerate().map(|(index, it)| (index.to_string().into(), it.clone()));
        Some(elements.chain(object.entries().into_iter().map(|(key, it)| (key, it.value))).collect())
    }

    /// `{ ...source }`, into an object that is being made.
    pub(super) fn spread(&mut self, id: ObjectId, source: &Value) {
        let Some(object) = self.out.heap.of(source).filter(|it| it.size() < 64 || !self.is_spent()) else {
            self.out.heap[id].open |=
                source.object().is_some() || (source.is_opaque() && !matches!(source, Value::Missing));
            return;
        };
        let (entries, is_open) = (object.entries(), object.open);
        self.steps += entries.len();
        self.out.heap[id].open |= is_open;
        for (key, property) in entries {
            self.out.heap[id].set(&key, property.value.doubted_like(source), property.span);
        }
    }

    /// `Object.assign(target, source)`.
    pub(super) fn assign_all(&mut self, target: &Value, source: &Value) {
        let entries = self.out.heap.of(source).map(|it| it.entries()).unwrap_or_default();
        self.steps += entries.len();
        for (key, property) in entries {
            self.set(target, &key, property.value.doubted_like(source), property.span);
        }
        if let (Some(id), None) = (target.object(), self.own_entries(source)) {
            self.out.heap[id].open = true;
        }
    }
}
