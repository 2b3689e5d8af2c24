//! Assignments, and what one amounts to when each frame makes it.

use super::{Chance, Evaluator, GLOBAL, Holder, Timing, recurrence};
use crate::dialect::formats::script::live;
use crate::dialect::formats::script::value::{Doubt, ObjectId, Value, Written};
use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};
use oxc_syntax::operator::{BinaryOperator, UpdateOperator};
use oxc_syntax::symbol::SymbolId;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

/// What an assignment changes.
enum Target<'a> {
    Variable(&'a IdentifierReference<'a>),
    Member(Value, Option<SmolStr>, &'a MemberExpression<'a>),
    Other,
}

/// A variable or a property, however it is reached.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Slot {
    Variable { frame: usize, symbol: SymbolId },
    Property(ObjectId, SmolStr),
}

impl Slot {
    pub(super) fn holder(&self) -> Holder {
        match *self {
            Self::Variable { frame, .. } => Holder::Frame(frame),
            Self::Property(object, _) => Holder::Object(object),
        }
    }
}

/// The slots that a frame has set afresh, so that nothing is left in them of the last frame.
#[derive(Default)]
pub struct Reset {
    slots: FxHashSet<Slot>,
    order: Vec<Slot>,
}

impl Reset {
    pub fn contains(&self, slot: &Slot) -> bool {
        self.slots.contains(slot)
    }

    pub fn insert(&mut self, slot: Slot) {
        if self.slots.insert(slot.clone()) {
            self.order.push(slot);
        }
    }

    /// Keeps the first so many.
    pub fn truncate(&mut self, count: usize) {
        for slot in self.order.split_off(count.min(self.order.len())) {
            self.slots.remove(&slot);
        }
    }
}

impl<'a> Evaluator<'a> {
    fn target(&mut self, target: &'a SimpleAssignmentTarget<'a>) -> Target<'a> {
        let inner = target.get_expression().map(Expression::get_inner_expression);
        match (target, target.as_member_expression().or(inner.and_then(Expression::as_member_expression))) {
            (SimpleAssignmentTarget::AssignmentTargetIdentifier(name), _) => Target::Variable(name),
            (_, Some(member)) => {
                let (object, key) = self.member_parts(member);
                Target::Member(object, key, member)
            }
            _ => inner.and_then(Expression::get_identifier_reference).map_or(Target::Other, Target::Variable),
        }
    }

    fn load(&mut self, target: &Target<'a>, span: Span) -> Value {
        match target {
            Target::Variable(name) => self.read(name),
            Target::Member(object, Some(key), member) => match (object.object(), updated_uniform(member)) {
                (None, Some(_)) => 0.0.into(),
                _ => self.get(object, key, span),
            },
            _ => Value::Unknown,
        }
    }

    fn store(&mut self, target: Target<'a>, value: Value, span: Span) {
        if self.is_choosing() && self.slot(&target).is_some_and(|slot| self.put_within_choice(&slot, &value, span)) {
            return;
        }
        match target {
            Target::Variable(name) => self.write(name, value, span),
            Target::Member(object, Some(key), member) => match (object.object(), updated_uniform(member)) {
                (None, Some(name)) => self.update_stray_uniform(name, value, span),
                _ => self.set(&object, &key, value, span),
            },
            Target::Member(object, None, _) => object.object().into_iter().for_each(|id| self.out.heap[id].open = true),
            Target::Other => {}
        }
    }

    fn update_stray_uniform(&mut self, name: &str, value: Value, span: Span) {
        if matches!(value, Value::Live(_)) {
            self.out.stray_updates.insert(name.into(), value);
        } else {
            let changed = Value::Null.doubted(Doubt::MayChange, span);
            self.out.stray_updates.entry(name.into()).or_insert(changed);
        }
    }

    pub(super) fn assign(&mut self, target: &'a AssignmentTarget<'a>, value: Value, span: Span) {
        match target {
            AssignmentTarget::ArrayAssignmentTarget(array) => {
                for (index, element) in array.elements.iter().enumerate() {
                    let part = self.get(&value, &index.to_string(), span);
                    element.iter().for_each(|element| self.assign_or_default(element, part.clone(), span));
                }
            }
            AssignmentTarget::ObjectAssignmentTarget(object) => {
                for property in &object.properties {
                    match property {
                        AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
                            let part = self.get(&value, &it.binding.name, span);
                            let part = self.or_default(part, it.init.as_ref());
                            self.write(&it.binding, part, span);
                        }
                        AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                            let part = self.key(&it.name).map(|key| self.get(&value, &key, span));
                            self.assign_or_default(&it.binding, part.into(), span);
                        }
                    }
                }
            }
            simple => {
                let target = simple.as_simple_assignment_target().map_or(Target::Other, |it| self.target(it));
                self.store(target, value, span);
            }
        }
    }

    fn assign_or_default(&mut self, target: &'a AssignmentTargetMaybeDefault<'a>, value: Value, span: Span) {
        if let AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) = target {
            let value = self.or_default(value, Some(&it.init));
            self.assign(&it.binding, value, span);
        } else if let Some(target) = target.as_assignment_target() {
            self.assign(target, value, span);
        }
    }

    pub(super) fn assignment(&mut self, assignment: &'a AssignmentExpression<'a>, span: Span) -> Value {
        let spans = [assignment.left.span(), assignment.right.span()].map(|it| self.span(it));
        let Some(simple) = assignment.left.as_simple_assignment_target() else {
            let value = self.expression(&assignment.right);
            self.assign(&assignment.left, value.clone(), span);
            return value;
        };
        let target = self.target(simple);
        let is_repeated = self.is_repeated(&target);
        let mut step = recurrence::step(assignment);
        if is_repeated && step.is_none() {
            step = recurrence::leading_step(assignment);
        }
        // A slider may replace what gave a value. The right side alone gives it only in a plain assignment.
        let giver = if assignment.operator.is_assign() { spans[1] } else { span };
        let value = if is_repeated && let Some(goal) = recurrence::eased_towards(assignment) {
            self.expression(goal)
        } else if let Some((operator, operand)) = step {
            let operand = self.expression(operand);
            self.changed_by(&target, operator, operand, spans)
        } else if let Some(operator) = assignment.operator.to_logical_operator() {
            let old = self.load(&target, span);
            self.logical(operator, old, &assignment.right, spans[0], Chance::Unknown)
        } else if is_repeated && recurrence::reads_target(assignment) {
            self.recurrent(&target, &assignment.right, span)
        } else {
            if is_repeated
                && self.branch.is_none()
                && let Some(slot) = self.slot(&target)
            {
                self.reset.insert(slot);
            }
            self.expression(&assignment.right)
        };
        self.store(target, value.clone(), giver);
        value
    }

    /// What each frame works out from the target's own value, in a way that has no closed form here.
    fn recurrent(&mut self, target: &Target<'a>, formula: &'a Expression<'a>, span: Span) -> Value {
        let (old, new) = (self.load(target, span), self.expression(formula));
        let changes = match new {
            // As in `start = start || now`.
            Value::Live(_) => matches!(formula.get_inner_expression(), Expression::BinaryExpression(_)),
            _ => new.number().is_some() && !old.is_nullish() && new.number() != old.number(),
        };
        // A sketch is followed for several frames, which shows such a change.
        if changes && self.p5.is_none() { Value::Unknown } else { new }
    }

    /// Follows a branch that this frame takes. The next may not, so what it sets counts as reset only within it.
    pub(super) fn in_known_branch<T>(&mut self, follow: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.reset.order.len();
        let result = follow(self);
        self.reset.truncate(before);
        result
    }

    pub(super) fn update(&mut self, update: &'a UpdateExpression<'a>, span: Span) -> Value {
        let target = self.target(&update.argument);
        let old = self.load(&target, span);
        let step = if update.operator == UpdateOperator::Increment { 1.0 } else { -1.0 };
        let new = self.changed_by(&target, BinaryOperator::Addition, step.into(), [span; 2]);
        self.store(target, new.clone(), span);
        if update.prefix { new } else { old }
    }

    fn slot(&self, target: &Target<'a>) -> Option<Slot> {
        match target {
            Target::Variable(name) => match self.symbol_of(name) {
                Some(symbol) => Some(Slot::Variable { frame: self.frame_of(symbol)?, symbol }),
                None => Some(Slot::Property(GLOBAL, name.name.as_str().into())),
            },
            Target::Member(object, key, _) => Some(Slot::Property(object.object()?, key.clone()?)),
            Target::Other => None,
        }
    }

    /// Whether a change builds on that of the last frame. What a frame makes or sets for itself starts afresh in the next.
    fn is_repeated(&self, target: &Target<'a>) -> bool {
        if self.timing != Timing::EachFrame {
            return false;
        }
        self.slot(target).is_none_or(|slot| self.is_from_last_frame(&slot))
    }

    pub(super) fn is_from_last_frame(&self, slot: &Slot) -> bool {
        self.began.is_after(slot.holder()) && !self.reset.contains(slot)
    }

    /// The result of `target += operand` and its kin.
    fn changed_by(&mut self, target: &Target<'a>, operator: BinaryOperator, operand: Value, spans: [Span; 2]) -> Value {
        let old = self.load(target, spans[0]);
        if let Some(Written::Number(start)) = old.written() {
            self.out.counters.insert(start);
        }
        let is_delta = matches!(operand, Value::Live(it) if it.source == live::Source::Delta);
        let is_repeated = self.is_repeated(target) || is_delta;
        if !is_repeated || matches!(old.likely(), Value::Text(_)) {
            let result = self.binary(operator, old, operand, spans);
            return if let Value::Text(text) = result { self.string(text) } else { result };
        }
        let sign = match operator {
            BinaryOperator::Addition => 1.0,
            BinaryOperator::Subtraction => -1.0,
            _ => return Value::Unknown,
        };
        let step = self.binary(BinaryOperator::Multiplication, operand, sign.into(), spans);
        live::accumulate(&old, &step, self.frequency).into()
    }
}

/// The `NAME` of `anything.uniforms.NAME.value`.
fn updated_uniform<'a>(member: &MemberExpression<'a>) -> Option<&'a str> {
    let uniform = member.object().get_member_expr().filter(|_| member.static_property_name() == Some("value"))?;
    let is_uniforms = match uniform.object().get_member_expr() {
        Some(list) => list.static_property_name() == Some("uniforms"),
        None => uniform.object().is_specific_id("uniforms"),
    };
    uniform.static_property_name().filter(|_| is_uniforms)
}
