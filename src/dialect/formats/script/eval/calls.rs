//! Functions and classes: calling them, and trying those that nothing calls.

use super::p5::signs::Signs;
use super::statement::Flow;
use super::{CALL_STEPS, Callback, Evaluator, Frame, GLOBAL, TOTAL_STEPS, Timing};
use crate::dialect::formats::script::value::{Doubt, Kind, ObjectId, Value};
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::Span;
use smol_str::format_smolstr;

/// Recursion that an unknown condition ends would otherwise use up the budget.
const MOST_CALLS: usize = 24;

#[derive(Clone, Copy)]
enum Code<'a> {
    Function(&'a Function<'a>),
    Arrow(&'a ArrowFunctionExpression<'a>),
    Class(&'a Class<'a>),
}

#[derive(Clone)]
pub struct Closure<'a> {
    code: Code<'a>,
    span: Span,
    frame: usize,
    object: ObjectId,
    /// The class that it is a method of, among the closures.
    class: Option<usize>,
    /// What a class extends.
    parent: Value,
    /// What `bind` has fixed as `this`.
    bound: Option<Value>,
    /// The object that it is a member of, or a class's last instance: `this`, should nothing call it.
    owner: Option<ObjectId>,
}

/// A call to something that the script does not define.
pub struct Call {
    pub receiver: Value,
    pub arguments: Vec<Value>,
    pub span: Span,
}

impl Call {
    pub fn argument(&self, index: usize) -> Value {
        self.arguments.get(index).cloned().unwrap_or_default()
    }

    pub fn string(&self, index: usize) -> Option<&str> {
        self.arguments.get(index)?.string()
    }

    /// The value, with any doubt that there is about the receiver or the arguments.
    pub fn result(&self, value: impl Into<Value>) -> Value {
        self.arguments.iter().fold(value.into(), Value::doubted_like).doubted_like(&self.receiver)
    }
}

impl<'a> Evaluator<'a> {
    fn closure(&mut self, code: Code<'a>, span: Span) -> ObjectId {
        let span = self.span(span);
        let object = self.object(Kind::Function(self.closures.len()), [], span);
        let (frame, class) = (self.frame, self.frames[self.frame].class);
        self.closures.push(Closure {
            code,
            span,
            frame,
            object,
            class,
            parent: Value::Undefined,
            bound: None,
            owner: None,
        });
        object
    }

    pub(super) fn function(&mut self, function: &'a Function<'a>) -> Value {
        let value = Value::from(self.closure(Code::Function(function), function.span));
        if let Some(name) = function.id.as_ref().filter(|_| function.is_expression()) {
            self.declare(name, value.clone());
        }
        value
    }

    pub(super) fn arrow(&mut self, arrow: &'a ArrowFunctionExpression<'a>) -> Value {
        self.closure(Code::Arrow(arrow), arrow.span).into()
    }

    pub(super) fn closure_of(&self, value: &Value) -> Option<usize> {
        if let Kind::Function(index) = self.out.heap.kind(value)? { Some(index) } else { None }
    }

    /// Where a function is written. All closures of it share that.
    pub(super) fn position_of(&self, function: &Value) -> Option<u32> {
        Some(self.closures[self.closure_of(function)?].span.start)
    }

    /// Notes that a function is a member of an object.
    pub(super) fn adopt(&mut self, value: &Value, owner: ObjectId) {
        if let Some(index) = self.closure_of(value) {
            self.closures[index].owner.get_or_insert(owner);
        }
    }

    pub(super) fn class(&mut self, class: &'a Class<'a>) -> Value {
        let parent = self.optional(class.heritage_expression()).unwrap_or_default();
        let (index, span) = (self.closures.len(), self.span(class.span));
        let object = self.closure(Code::Class(class), class.span);
        let prototype = self.object(Kind::Plain, [], span);
        self.out.heap[prototype].prototype = self.get(&parent, "prototype", span).object();
        self.out.heap[object].set("prototype", prototype.into(), span);
        self.out.heap[object].prototype = parent.object();
        self.closures[index].parent = parent;
        if let Some(name) = &class.id {
            self.declare(name, object.into());
        }
        for element in &class.body.body {
            let holder = if element.r#static() { object } else { prototype };
            let Some(key) = element.property_key().and_then(|key| self.key(key)) else { continue };
            let (key, value) = match element {
                ClassElement::MethodDefinition(method) if !method.kind.is_constructor() => {
                    let value = self.function(&method.value);
                    self.closures.last_mut().into_iter().for_each(|it| it.class = Some(index));
                    match method.kind {
                        MethodDefinitionKind::Get => (format_smolstr!("get {key}"), value),
                        MethodDefinitionKind::Set => (format_smolstr!("set {key}"), value),
                        _ => (key, value),
                    }
                }
                ClassElement::PropertyDefinition(field) if field.r#static => {
                    (key, self.optional(field.value.as_ref()).unwrap_or_default())
                }
                _ => continue,
            };
            self.christen(&value, &key);
            self.out.heap[holder].set(&key, value, span);
        }
        object.into()
    }

    pub(super) fn superclass(&self) -> Value {
        self.frames[self.frame].class.map_or(Value::Unknown, |class| self.closures[class].parent.clone())
    }

    fn arguments(&mut self, arguments: &'a [Argument<'a>]) -> Vec<Value> {
        let mut values = Vec::new();
        for argument in arguments {
            if let Argument::SpreadElement(spread) = argument {
                let list = self.expression(&spread.argument);
                let elements = self.elements(&list).filter(|_| !self.is_spent());
                values.extend(elements.unwrap_or_else(|| vec![Value::Unknown; 4]));
            } else {
                values.extend(self.optional(argument.as_expression()));
            }
        }
        self.steps += values.len();
        values
    }

    pub(super) fn call_expression(&mut self, call: &'a CallExpression<'a>) -> Value {
        let (callee, span) = (call.callee.get_inner_expression(), self.span(call.span));
        let this = self.frames[self.frame].this.clone();
        if let Expression::Super(_) = callee {
            let (parent, arguments) = (self.superclass(), self.arguments(&call.arguments));
            if let (Some(instance), Some(class)) = (this.object(), self.frames[self.frame].class) {
                self.initialise(&parent, instance, arguments, span);
                self.initialise_fields(class);
            }
            return this;
        }
        let Some(member) = callee.as_member_expression() else {
            let (function, arguments) = (self.expression(callee), self.arguments(&call.arguments));
            return self.call(&function, GLOBAL.into(), arguments, span);
        };
        let (receiver, name) = self.member_parts(member);
        let arguments = self.arguments(&call.arguments);
        let Some(name) = name else { return Value::Unknown };
        match receiver.object().and_then(|id| self.inherited(id, &name)) {
            Some(method) if member.object().is_super() => self.call(&method, this, arguments, span),
            Some(method) => self.call(&method, receiver, arguments, span),
            None => self.call_built_in(&name, &Call { receiver, arguments, span }),
        }
    }

    fn call_built_in(&mut self, name: &str, call: &Call) -> Value {
        let modelled = match (call.receiver.likely(), self.out.heap.kind(&call.receiver)) {
            _ if name == "then" => {
                Some(self.call(&call.argument(0), GLOBAL.into(), vec![call.receiver.clone()], call.span))
            }
            _ if matches!(name, "catch" | "finally" | "valueOf") => Some(call.receiver.clone()),
            (Value::Text(text), _) => self.string_method(text, name, call),
            (Value::Number(number, _), _) => self.number_method(*number, name, call),
            (_, Some(Kind::Array)) => self.array_method(name, call),
            (_, Some(Kind::Function(index))) => self.function_method(index, name, call),
            (_, Some(Kind::Vector(_) | Kind::Colour | Kind::Matrix(_))) => {
                self.p5_vector_method(name, call).or_else(|| self.vector_method(name, call))
            }
            (Value::External(owner), _) => {
                let member = self.get(&call.receiver, name, call.span);
                if member.object().is_some() {
                    return self.call(&member, call.receiver.clone(), call.arguments.clone(), call.span);
                }
                self.call_external(&owner.name, name, call)
            }
            _ => self.call_external("", name, call),
        };
        modelled.unwrap_or(Value::Unknown)
    }

    fn call_external(&mut self, owner: &str, name: &str, call: &Call) -> Option<Value> {
        self.p5_function(owner, name, call)
            .or_else(|| self.standard_function(owner, name, call))
            .or_else(|| self.three_function(owner, name, call))
            .or_else(|| self.react_function(name, call))
            .or_else(|| self.browser_function(owner, name, call))
    }

    fn function_method(&mut self, index: usize, name: &str, call: &Call) -> Option<Value> {
        let arguments = match name {
            "call" => call.arguments.iter().skip(1).cloned().collect(),
            "apply" => self.elements(&call.argument(1)).unwrap_or_else(|| vec![Value::Missing; 8]),
            "bind" if call.arguments.len() == 1 => {
                let object = self.object(Kind::Function(self.closures.len()), [], call.span);
                self.closures.push(Closure { object, bound: Some(call.argument(0)), ..self.closures[index].clone() });
                return Some(object.into());
            }
            _ => return None,
        };
        Some(self.call(&call.receiver, call.argument(0), arguments, call.span))
    }

    pub(super) fn call(&mut self, function: &Value, this: Value, arguments: Vec<Value>, span: Span) -> Value {
        if let Value::External(external) = function {
            let call = Call { receiver: this, arguments, span };
            return self.call_external(&external.owner, &external.name, &call).into();
        }
        let Some(index) = self.closure_of(function) else { return Value::Unknown };
        let closure = self.closures[index].clone();
        let outer_this = self.frames[closure.frame].this.clone();
        let result = match closure.code {
            Code::Function(it) => {
                self.enter(index, closure.bound.unwrap_or(this), |inner| inner.run_function(it, arguments))
            }
            Code::Arrow(arrow) => self.enter(index, outer_this, |inner| {
                inner.bind_parameters(&arrow.params, arguments);
                match arrow.get_function_body() {
                    Some(body) => inner.run_body(body),
                    None => inner.optional(arrow.get_expression()).into(),
                }
            }),
            Code::Class(_) => None,
        };
        Value::from(result).doubted_like(function)
    }

    /// Follows a closure's code in a new frame, if the budget allows.
    fn enter(&mut self, index: usize, this: Value, follow: impl FnOnce(&mut Self) -> Value) -> Option<Value> {
        let Closure { code, span, frame: parent, class, .. } = self.closures[index];
        let is_first_entry = !self.entered.contains(&span.start);
        // Each function may be entered once whatever it costs: together, that is one pass over the script.
        if self.calls >= MOST_CALLS || (self.is_spent() && !is_first_entry) {
            return None;
        }
        self.entered.insert(span.start);
        if self.trial != Some(span.start) {
            self.out.called.insert(span.start);
        }
        let class = if matches!(code, Code::Class(_)) { Some(index) } else { class };
        let module = self.frames[parent].module;
        self.frames.push(Frame::new(Some(parent), module, this, class));
        let (outer, deadline) = (self.frame, self.deadline);
        if self.calls == 0 {
            self.deadline = TOTAL_STEPS.min(self.steps + CALL_STEPS);
        }
        self.frame = self.frames.len() - 1;
        self.calls += 1;
        let result = follow(self);
        self.calls -= 1;
        self.frame = outer;
        self.deadline = deadline;
        Some(result)
    }

    fn bind_parameters(&mut self, parameters: &'a FormalParameters<'a>, arguments: Vec<Value>) {
        let mut arguments = arguments.into_iter();
        for parameter in &parameters.items {
            let value = self.or_default(arguments.next().unwrap_or_default(), parameter.initializer.as_deref());
            if let Some(name) = parameter.pattern.get_identifier_name().filter(|_| parameter.has_modifier()) {
                self.set(&self.frames[self.frame].this.clone(), &name, value.clone(), self.span(parameter.span));
            }
            self.bind(&parameter.pattern, value);
        }
        if let Some(rest) = &parameters.rest {
            let others = self.array(arguments.collect(), self.span(rest.span));
            self.bind(&rest.rest.argument, others);
        }
    }

    fn run_function(&mut self, function: &'a Function<'a>, arguments: Vec<Value>) -> Value {
        self.bind_parameters(&function.params, arguments);
        let result = function.body.as_ref().map(|body| self.run_body(body));
        if function.generator { Value::Unknown } else { result.into() }
    }

    fn run_body(&mut self, body: &'a FunctionBody<'a>) -> Value {
        let result = if let Flow::Return(value) = self.statements(&body.statements) { value } else { Value::Undefined };
        let result = self.frames[self.frame].likely_result.take().unwrap_or(result);
        match self.frames[self.frame].may_have_returned {
            Some(_) if result.is_nullish() => Value::Unknown,
            Some(condition) => result.doubted(Doubt::Depends, condition),
            None => result,
        }
    }

    pub(super) fn new_expression(&mut self, new: &'a NewExpression<'a>) -> Value {
        let (class, arguments) = (self.expression(&new.callee), self.arguments(&new.arguments));
        self.construct(&class, arguments, self.span(new.span))
    }

    pub(super) fn construct(&mut self, class: &Value, arguments: Vec<Value>, span: Span) -> Value {
        if let Value::External(external) = class {
            let call = Call { receiver: Value::Undefined, arguments: arguments.clone(), span };
            let made = self.standard_object(&external.name, &call).or_else(|| self.three_value(&external.name, &call));
            if let Some(made) = made.or_else(|| self.p5_instance(&external.name, &call)) {
                return made;
            }
        }
        let instance = self.object(Kind::Plain, [], span);
        self.out.heap[instance].prototype = self.get(class, "prototype", span).object();
        let result = self.initialise(class, instance, arguments, span);
        if result.object().is_some() { result } else { instance.into() }
    }

    /// Runs a constructor on an object.
    fn initialise(&mut self, class: &Value, instance: ObjectId, arguments: Vec<Value>, span: Span) -> Value {
        let Some(index) = self.closure_of(class) else {
            self.initialise_external(class, instance, &Call { receiver: instance.into(), arguments, span });
            return Value::Undefined;
        };
        self.closures[index].owner = Some(instance);
        let result = match self.closures[index].code {
            Code::Class(code) => self.enter(index, instance.into(), |inner| {
                let constructor = code.body.body.iter().find_map(|element| match element {
                    ClassElement::MethodDefinition(it) if it.kind.is_constructor() && it.value.body.is_some() => {
                        Some(&*it.value)
                    }
                    _ => None,
                });
                if constructor.is_none() && code.heritage.is_some() {
                    inner.initialise(&inner.superclass(), instance, arguments.clone(), span);
                }
                if constructor.is_none() || code.heritage.is_none() {
                    inner.initialise_fields(index);
                }
                constructor.map(|it| inner.run_function(it, arguments)).unwrap_or_default()
            }),
            _ => Some(self.call(class, instance.into(), arguments, span)),
        };
        let result = Value::from(result);
        self.out.heap[instance].open |= matches!(result, Value::Unknown);
        result
    }

    fn initialise_fields(&mut self, class: usize) {
        let (Code::Class(code), Some(instance)) = (self.closures[class].code, self.frames[self.frame].this.object())
        else {
            return;
        };
        for element in &code.body.body {
            if let ClassElement::PropertyDefinition(field) = element
                && !field.r#static
                && let (Some(key), Some(value)) = (self.key(&field.key), self.optional(field.value.as_ref()))
            {
                self.set(&instance.into(), &key, value, self.span(field.span));
            }
        }
    }

    /// Follows a function after the code that is running now, once for each place that it is written.
    pub(super) fn queue(&mut self, function: &Value, arguments: Vec<Value>, timing: Timing) {
        if self.position_of(function).is_some_and(|it| self.queued.insert((it, timing == Timing::EachFrame))) {
            self.callbacks.push_back(Callback { function: function.clone(), arguments, timing });
        }
    }

    /// Follows the callbacks, and then each function that may matter and has not been entered.
    pub(super) fn run_the_rest(&mut self) {
        let (mut next, mut searched) = (0, 0);
        loop {
            // A frame shows what the events before it have left.
            let event = self.callbacks.iter().take(64).position(|it| it.timing != Timing::EachFrame);
            if let Some(Callback { function, arguments, timing }) = self.callbacks.remove(event.unwrap_or(0)) {
                self.timing = timing;
                self.begin();
                if let Some(position) = self.position_of(&function) {
                    // It was not entered for this purpose, whatever has called it before.
                    self.entered.remove(&position);
                    self.frequency = self.timers.get(&position).copied().unwrap_or(self.frequency);
                }
                self.call(&function, GLOBAL.into(), arguments, Span::default());
            } else if searched < self.closures.len() && self.awaits_sketch() {
                self.try_as_sketch(searched);
                searched += 1;
            } else if next < self.closures.len() {
                self.try_uncalled(next);
                next += 1;
            } else {
                return;
            }
        }
    }

    /// Runs a p5.js sketch that another file would start: a function that gives its argument a `setup`, or a `setup`
    /// with the `preload` and the `draw` that are written beside it.
    fn try_as_sketch(&mut self, index: usize) {
        let Closure { code, span, frame, object, class, .. } = self.closures[index];
        let mut signs = Signs::default();
        let parameters = match code {
            Code::Function(it) => {
                it.body.iter().for_each(|body| signs.visit_function_body(body));
                &it.params
            }
            Code::Arrow(it) => {
                signs.visit_arrow_function_expression(it);
                &it.params
            }
            Code::Class(code) => return self.try_class_as_sketch(index, code),
        };
        let instance = parameters.items.first().and_then(|it| it.pattern.get_identifier_name());
        self.timing = Timing::AtStart;
        self.trial = None;
        if instance.is_some_and(|name| signs.owners_of_setup.contains(&name.as_str())) {
            self.start_instance(&object.into(), span);
        } else if self.out.heap[object].name == "setup" && class.is_none() && signs.creates_canvas {
            let holder = self.object(Kind::Plain, [], span);
            for sibling in self.closures.iter().filter(|it| it.frame == frame) {
                let name = self.out.heap[sibling.object].name.clone();
                if matches!(&*name, "preload" | "setup" | "draw") && self.out.heap[holder].property(&name).is_none() {
                    self.out.heap[holder].set(&name, sibling.object.into(), span);
                }
            }
            self.run_sketch(&holder.into());
        }
    }

    /// Runs a class that has a sketch's functions as methods, or a method that gives them to its argument.
    fn try_class_as_sketch(&mut self, index: usize, code: &'a Class<'a>) {
        let mut signs = Signs::default();
        signs.visit_class(code);
        if !signs.creates_canvas {
            return;
        }
        let (Closure { span, object, owner, .. }, p5) = (self.closures[index].clone(), Value::external("", "p5"));
        self.timing = Timing::AtStart;
        self.trial = None;
        let instance = owner.map_or_else(|| self.construct(&object.into(), vec![p5.clone()], span), Value::from);
        for element in &code.body.body {
            let mut signs = Signs::default();
            signs.visit_class_element(element);
            if let Some(name) =
                element.static_name().filter(|_| !signs.owners_of_setup.is_empty() && self.awaits_sketch())
            {
                let method = self.get(&instance, &name, span);
                self.call(&method, instance.clone(), vec![p5.clone()], span);
            }
        }
        self.run_sketch(&p5);
        self.run_sketch(&instance);
    }

    fn try_uncalled(&mut self, index: usize) {
        let Closure { code, span, frame, object, class, owner, .. } = self.closures[index];
        if self.entered.contains(&span.start) || !self.modules[self.frames[frame].module].may_matter(span) {
            return;
        }
        self.timing = if self.listeners.contains(&span.start) { Timing::AtEvent } else { Timing::Later };
        self.begin();
        self.trial = Some(span.start);
        let arguments = vec![Value::Missing; 8];
        if let Code::Class(_) = code {
            let instance = self.construct(&object.into(), arguments, span);
            self.christen(&instance, &self.out.heap[object].name.clone());
        } else {
            let this = class.and_then(|it| self.closures[it].owner).or(owner);
            let this = this.unwrap_or_else(|| self.open_object([], span));
            self.call(&object.into(), this.into(), arguments, span);
        }
    }
}
