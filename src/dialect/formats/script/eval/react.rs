//! React Three Fiber: JSX, hooks, and drei's `shaderMaterial()`.

use super::calls::Call;
use super::{Evaluator, GLOBAL, RENDERER, Timing};
use crate::dialect::formats::script::constants::{self, keys};
use crate::dialect::formats::script::live::Source;
use crate::dialect::formats::script::value::{Kind, Object, ObjectId, Value};
use crate::dialect::formats::text::Text;
use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

impl<'a> Evaluator<'a> {
    /// What a `<Canvas>` sets on its renderer.
    pub(super) fn use_fiber_defaults(&mut self, span: Span) {
        let renderer = &mut self.out.heap[RENDERER];
        if renderer.property("fiber").is_none() {
            renderer.set("fiber", true.into(), span);
            renderer.set("toneMapping", constants::number("ACESFilmicToneMapping").into(), span);
            renderer.set("outputColorSpace", Text::computed("srgb", span).into(), span);
        }
    }

    pub(super) fn react_function(&mut self, name: &str, call: &Call) -> Option<Value> {
        let (first, span) = (call.argument(0), call.span);
        Some(match name {
            "useMemo" => self.call(&first, GLOBAL.into(), Vec::new(), span),
            "useCallback" | "forwardRef" | "memo" => first,
            "useRef" | "createRef" => self.object(Kind::Plain, [("current", first)], span).into(),
            "useState" => {
                let initial = match self.closure_of(&first) {
                    Some(_) => self.call(&first, GLOBAL.into(), Vec::new(), span),
                    None => first,
                };
                self.array(vec![initial, Value::Unknown], span)
            }
            "useEffect" | "useLayoutEffect" | "onMounted" | "onMount" => {
                self.queue(&first, Vec::new(), Timing::AtStart);
                Value::Undefined
            }
            "useFrame" => {
                let state = self.fiber_state(span);
                self.queue(&first, vec![state, Source::Delta.value()], Timing::EachFrame);
                Value::Undefined
            }
            "useThree" if first.is_nullish() => self.fiber_state(span),
            "useThree" => {
                let state = self.fiber_state(span);
                self.call(&first, GLOBAL.into(), vec![state], span)
            }
            "useTexture" => self.textures(&first, span),
            "useLoader" if matches!(&first, Value::External(loader) if loader.name == "TextureLoader") => {
                self.textures(&call.argument(1), span)
            }
            "useControls" => self.controls(call)?,
            "extend" if self.out.heap.kind(&first) == Some(Kind::Plain) => {
                for (tag, property) in self.out.heap.of(&first)?.entries() {
                    self.tags.insert(tag.to_lowercase().into(), property.value);
                }
                Value::Undefined
            }
            "extend" if self.out.heap.kind(&first) == Some(Kind::MaterialClass) => first,
            "shaderMaterial" => self.material_class(call).into(),
            _ => return None,
        })
    }

    fn fiber_state(&mut self, span: Span) -> Value {
        let [x, y] = [0, 1].map(|axis| Source::UnitPointer(axis).scaled(2.0, -1.0));
        let pointer = Value::from(self.object(Kind::Vector(2), [("x", x), ("y", y)], span));
        self.open_object([("pointer", pointer.clone()), ("mouse", pointer)], span).into()
    }

    /// One texture, or a list or an object of them.
    fn textures(&mut self, addresses: &Value, span: Span) -> Value {
        let Some(mut all) = self.out.heap.of(addresses).cloned() else {
            return self.texture(&Value::Undefined, addresses, span);
        };
        all.elements = all.elements.iter().map(|it| self.texture(&Value::Undefined, it, span)).collect();
        for (key, property) in all.entries() {
            all.set(&key, self.texture(&Value::Undefined, &property.value, span), span);
        }
        self.allocate(all).into()
    }

    /// The values that leva's panel starts with.
    fn controls(&mut self, call: &Call) -> Option<Value> {
        let schema = call.arguments.iter().find(|it| self.out.heap.kind(it) == Some(Kind::Plain))?;
        let mut values = Object::new(Kind::Plain, call.span);
        values.open = true;
        for (key, property) in self.out.heap.of(schema)?.entries() {
            let control = self.out.heap.of(&property.value).and_then(|it| it.property("value")).unwrap_or(&property);
            values.set(&key, control.value.clone(), control.span);
        }
        Some(self.allocate(values).into())
    }

    fn material_class(&mut self, call: &Call) -> ObjectId {
        let (values, span) = (call.argument(0), call.span);
        let mut uniforms = Object::new(Kind::Plain, Span::empty(span.start));
        uniforms.open = self.own_entries(&values).is_none();
        for (name, property) in self.out.heap.of(&values).map(Object::entries).unwrap_or_default() {
            uniforms.set(
                &name,
                self.object(Kind::Plain, [("value", property.value)], property.span).into(),
                property.span,
            );
        }
        let properties = [
            ("uniforms", self.allocate(uniforms).into()),
            (keys::BARE_UNIFORMS, values),
            ("vertexShader", call.argument(1)),
            ("fragmentShader", call.argument(2)),
            ("onInit", call.argument(3)),
        ];
        self.object(Kind::MaterialClass, properties, span)
    }

    pub(super) fn children(&mut self, children: &'a [JSXChild<'a>]) -> Vec<Value> {
        let mut values = Vec::new();
        if self.depth >= super::DEPTH_LIMIT {
            return values;
        }
        self.depth += 1;
        for child in children {
            match child {
                JSXChild::Element(it) => values.push(self.element(it)),
                JSXChild::Fragment(it) => values.extend(self.children(&it.children)),
                JSXChild::ExpressionContainer(it) => values.extend(self.optional(it.expression.as_expression())),
                JSXChild::Text(_) | JSXChild::Spread(_) => {}
            }
        }
        self.depth -= 1;
        values
    }

    fn attributes(&mut self, element: &'a JSXOpeningElement<'a>) -> ObjectId {
        let props = self.object(Kind::Plain, [], self.span(element.span));
        for item in &element.attributes {
            match item {
                JSXAttributeItem::SpreadAttribute(spread) => {
                    let source = self.expression(&spread.argument);
                    self.spread(props, &source);
                }
                JSXAttributeItem::Attribute(attribute) => {
                    let value = match &attribute.value {
                        None => true.into(),
                        Some(JSXAttributeValue::StringLiteral(it)) => self.quoted(it),
                        Some(JSXAttributeValue::ExpressionContainer(it)) => {
                            self.optional(it.expression.as_expression()).into()
                        }
                        Some(_) => Value::Unknown,
                    };
                    let (name, span) = (attribute.name.get_identifier().name, self.span(attribute.span));
                    self.out.heap[props].set(&name, value, span);
                }
            }
        }
        self.out.spent.insert(props);
        props
    }

    /// The object that an element stands for, or what its component returns.
    pub(super) fn element(&mut self, element: &'a JSXElement<'a>) -> Value {
        let (name, span) = (&element.opening_element.name, self.span(element.opening_element.span));
        let props = self.attributes(&element.opening_element);
        let tag = name.span().source_text(self.module().program.source_text).to_lowercase();
        let class = match name {
            JSXElementName::IdentifierReference(it) => self.read(it),
            _ => self.tags.get(&*tag).cloned().unwrap_or_else(|| match &*tag {
                "shadermaterial" => Value::external("THREE", "ShaderMaterial"),
                "rawshadermaterial" => Value::external("THREE", "RawShaderMaterial"),
                "fog" => Value::external("THREE", "Fog"),
                "fogexp2" => Value::external("THREE", "FogExp2"),
                _ => Value::Unknown,
            }),
        };
        let children = self.children(&element.children);
        if matches!(name, JSXElementName::IdentifierReference(_)) && self.closure_of(&class).is_some() {
            let children = self.array(children, span);
            self.out.heap[props].set("children", children, span);
            return self.call(&class, GLOBAL.into(), vec![props.into(), Value::Missing], span);
        }
        let given = self.out.heap[props].clone();
        let instance = match &*tag {
            "primitive" => given.get("object"),
            _ => self.construct(&class, self.elements(&given.get("args")).unwrap_or_default(), span),
        };
        for (key, property) in given.entries() {
            match (&*tag, &*key) {
                (_, "ref") => self.set(&property.value, "current", instance.clone(), span),
                (_, "args" | "key" | "object") => {}
                (_, "attach") if property.value.string() == Some("fog") => {
                    self.set_renderer("fog", instance.clone(), span)
                }
                ("canvas", _) => self.apply_canvas_prop(&key, &property.value, span),
                _ => self.apply_prop(&instance, &key, property.value, property.span),
            }
        }
        let material = children
            .into_iter()
            .chain([given.get("material")])
            .find(|it| self.out.heap.kind(it) == Some(Kind::Material));
        if let Some(material) = material {
            self.draw_as(&material, &tag, span);
            self.set(&instance, "material", material, span);
        }
        instance
    }

    fn set_renderer(&mut self, key: &str, value: Value, span: Span) {
        self.out.heap[RENDERER].set(key, value, span);
    }

    fn apply_canvas_prop(&mut self, key: &str, value: &Value, span: Span) {
        match key {
            "flat" if value.truth() == Some(true) => self.set_renderer("toneMapping", 0.0.into(), span),
            "linear" if value.truth() == Some(true) => {
                self.set_renderer("outputColorSpace", Text::computed("srgb-linear", span).into(), span);
            }
            "gl" => self.spread(RENDERER, value),
            _ => {}
        }
    }

    /// `a-b-c` names `a.b.c`. A vector or a colour that is already there is set, not replaced.
    fn apply_prop(&mut self, instance: &Value, path: &str, value: Value, span: Span) {
        if matches!(value, Value::Undefined | Value::Missing) {
            return;
        }
        let (owners, key) = path.rsplit_once('-').unwrap_or(("", path));
        let owner = owners.split_terminator('-').fold(instance.clone(), |owner, key| self.get(&owner, key, span));
        let receiver = self.get(&owner, key, span);
        let (method, arguments) = match (self.out.heap.kind(&receiver), self.elements(&value), value.likely()) {
            (Some(Kind::Vector(_) | Kind::Colour), Some(elements), _) => ("set", elements),
            (Some(Kind::Vector(_)), _, Value::Number(..)) => ("setScalar", vec![value]),
            (Some(Kind::Colour), _, Value::Number(..) | Value::Text(_)) => ("set", vec![value]),
            _ => return self.set(&owner, key, value, span),
        };
        self.vector_method(method, &Call { receiver, arguments, span });
    }
}
