//! Expressions, other than calls and arithmetic.

use super::p5::signs;
use super::{Chance, DEPTH_LIMIT, Evaluator, Holder, Timing};
use crate::dialect::formats::script::value::{Doubt, Kind, Object, Value, Written};
use crate::dialect::formats::script::{formula, live};
use crate::dialect::formats::text::Text;
use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};
use oxc_syntax::operator::{BinaryOperator, LogicalOperator, UpdateOperator};
use smol_str::{SmolStr, format_smolstr};

/// What an assignment changes.
enum Target<'a> {
    Variable(&'a IdentifierReference<'a>),
    Member(Value, Option<SmolStr>, &'a MemberExpression<'a>),
    Other,
}

impl<'a> Evaluator<'a> {
    pub(super) fn expression(&mut self, expression: &'a Expression<'a>) -> Value {
        if self.depth >= DEPTH_LIMIT {
            return Value::Unknown;
        }
        self.steps += 1;
        self.depth += 1;
        let value = self.expression_within_limit(expression.get_inner_expression());
        self.depth -= 1;
        value
    }

    pub(super) fn optional(&mut self, expression: Option<&'a Expression<'a>>) -> Option<Value> {
        expression.map(|it| self.expression(it))
    }

    fn expression_within_limit(&mut self, expression: &'a Expression<'a>) -> Value {
        let span = self.span(expression.span());
        match expression {
            Expression::BooleanLiteral(it) => it.value.into(),
            Expression::NullLiteral(_) => Value::Null,
            Expression::NumericLiteral(it) => Value::Number(it.value, Some(Written::Number(span))),
            Expression::StringLiteral(it) => self.quoted(it),
            Expression::TemplateLiteral(it) => self.template(it),
            // Tags such as `glsl` only mark the language.
            Expression::TaggedTemplateExpression(it) => self.template(&it.quasi),
            Expression::RegExpLiteral(it) => {
                let source = Text::computed(&it.regex.pattern.text, span).into();
                let flags = Text::computed(&it.regex.flags.to_string(), span).into();
                self.object(Kind::Pattern, [("source", source), ("flags", flags)], span).into()
            }
            Expression::Identifier(it) => self.read(it),
            Expression::ThisExpression(_) => self.frames[self.frame].this.clone(),
            Expression::Super(_) => {
                let parent = self.superclass();
                self.get(&parent, "prototype", span)
            }
            Expression::ArrayExpression(it) => self.array_literal(it, span),
            Expression::ObjectExpression(it) => self.object_literal(it, span),
            Expression::FunctionExpression(it) => self.function(it),
            Expression::ArrowFunctionExpression(it) => self.arrow(it),
            Expression::ClassExpression(it) => self.class(it),
            Expression::CallExpression(it) => self.call_expression(it),
            Expression::NewExpression(it) => self.new_expression(it),
            Expression::ImportExpression(it) => {
                let source = self.expression(&it.source);
                source.string().map(|specifier| self.import(specifier, span)).into()
            }
            // A promise is taken for what it resolves to.
            Expression::AwaitExpression(it) => self.expression(&it.argument),
            Expression::ChainExpression(chain) => match &chain.expression {
                ChainElement::CallExpression(it) => self.call_expression(it),
                ChainElement::TSNonNullExpression(it) => self.expression(&it.expression),
                other => other.as_member_expression().map(|it| self.member(it)).into(),
            },
            Expression::SequenceExpression(it) => {
                it.expressions.iter().fold(Value::Undefined, |_, it| self.expression(it))
            }
            Expression::UnaryExpression(it) => self.unary_expression(it),
            Expression::BinaryExpression(it) => self.binary_expression(it),
            Expression::LogicalExpression(it) => {
                let left = self.expression(&it.left);
                let chance = if it.operator.is_and() { Chance::Unknown.unless_held(&it.left) } else { Chance::Unknown };
                self.logical(it.operator, left, &it.right, self.span(it.left.span()), chance)
            }
            Expression::ConditionalExpression(it) => self.conditional(it, span),
            Expression::AssignmentExpression(it) => self.assignment(it, span),
            Expression::UpdateExpression(it) => self.update(it, span),
            Expression::JSXElement(it) => self.element(it),
            Expression::JSXFragment(it) => {
                let children = self.children(&it.children);
                self.array(children, span)
            }
            other => other.as_member_expression().map(|it| self.member(it)).into(),
        }
    }

    fn push_literal(&self, text: &mut Text, inside: Span) {
        text.push_escaped(inside.source_text(self.module().program.source_text), self.span(inside).start);
    }

    pub(super) fn quoted(&mut self, literal: &StringLiteral) -> Value {
        let mut text = Text::default();
        self.push_literal(&mut text, literal.span.shrink(1));
        self.string(text)
    }

    fn template(&mut self, template: &'a TemplateLiteral<'a>) -> Value {
        let mut text = Text::default();
        for (index, run) in template.quasis.iter().enumerate() {
            self.push_literal(&mut text, run.span);
            if let (Some(inner), Some(next)) = (template.expressions.get(index), template.quasis.get(index + 1)) {
                let value = self.expression(inner);
                self.append(&mut text, &value, self.span(Span::new(run.span.end, next.span.start)));
            }
        }
        self.string(text)
    }

    fn array_literal(&mut self, literal: &'a ArrayExpression<'a>, span: Span) -> Value {
        let mut array = Object::new(Kind::Array, span);
        for element in &literal.elements {
            if let ArrayExpressionElement::SpreadElement(spread) = element {
                let list = self.expression(&spread.argument);
                let elements = self.elements(&list).filter(|_| !self.is_spent());
                array.open |= elements.is_none();
                array.elements.extend(elements.unwrap_or_default());
            } else {
                array.elements.push(self.optional(element.as_expression()).unwrap_or_default());
            }
        }
        self.allocate(array).into()
    }

    fn object_literal(&mut self, literal: &'a ObjectExpression<'a>, span: Span) -> Value {
        let id = self.object(Kind::Plain, [], span);
        for property in &literal.properties {
            match property {
                ObjectPropertyKind::SpreadProperty(spread) => {
                    let source = self.expression(&spread.argument);
                    self.spread(id, &source);
                }
                ObjectPropertyKind::ObjectProperty(property) => {
                    let (key, value) = (self.key(&property.key), self.expression(&property.value));
                    let Some(key) = key else {
                        self.out.heap[id].open = true;
                        continue;
                    };
                    let key = match property.kind {
                        PropertyKind::Init => key,
                        PropertyKind::Get => format_smolstr!("get {key}"),
                        PropertyKind::Set => format_smolstr!("set {key}"),
                    };
                    self.christen(&value, &key);
                    self.adopt(&value, id);
                    let span = self.span(property.value.span());
                    self.out.heap[id].set(&key, value, span);
                }
            }
        }
        id.into()
    }

    pub(super) fn key(&mut self, key: &'a PropertyKey<'a>) -> Option<SmolStr> {
        match key {
            PropertyKey::StaticIdentifier(it) => Some(it.name.as_str().into()),
            PropertyKey::PrivateIdentifier(it) => Some(format_smolstr!("#{}", it.name)),
            other => self.computed_key(other.as_expression()?),
        }
    }

    fn computed_key(&mut self, key: &'a Expression<'a>) -> Option<SmolStr> {
        match self.expression(key) {
            Value::Guess(guess) if guess.doubt == Doubt::Depends => None,
            key => key.spelled().map(Into::into),
        }
    }

    /// The object of a member, and its name.
    pub(super) fn member_parts(&mut self, member: &'a MemberExpression<'a>) -> (Value, Option<SmolStr>) {
        let object = self.expression(member.object());
        let key = match member {
            MemberExpression::StaticMemberExpression(it) => Some(it.property.name.as_str().into()),
            MemberExpression::PrivateFieldExpression(it) => Some(format_smolstr!("#{}", it.field.name)),
            MemberExpression::ComputedMemberExpression(it) => self.computed_key(&it.expression),
        };
        (object, key)
    }

    fn member(&mut self, member: &'a MemberExpression<'a>) -> Value {
        let (object, key) = self.member_parts(member);
        key.map(|key| self.get(&object, &key, self.span(member.span()))).into()
    }

    /// `chance` is that of `right`, where `left` is not known.
    fn logical(
        &mut self,
        operator: LogicalOperator,
        left: Value,
        right: &'a Expression<'a>,
        condition: Span,
        chance: Chance,
    ) -> Value {
        let takes_right = |left: &Value| match (operator, left) {
            (LogicalOperator::And, _) => left.truth(),
            (_, Value::Missing) => Some(true),
            (_, Value::Live(_)) => Some(false),
            (LogicalOperator::Or, _) => left.truth().map(|it| !it),
            (LogicalOperator::Coalesce, _) => left.truth().map(|_| left.is_nullish()),
        };
        match takes_right(&left) {
            Some(true) => self.expression(right),
            Some(false) => left,
            None => {
                let right = self.in_branch(condition, chance, |this| this.expression(right));
                match (takes_right(left.likely()), &left) {
                    (Some(true), _) => right.doubted_like(&left),
                    (Some(false), _) => left,
                    // As in `window.requestAnimationFrame || polyfill`.
                    (None, Value::External(_)) if operator.is_or() && right.spelled().is_none() => left,
                    (None, _) => right.doubted(Doubt::Depends, condition),
                }
            }
        }
    }

    fn conditional(&mut self, choice: &'a ConditionalExpression<'a>, span: Span) -> Value {
        let test = self.expression(&choice.test);
        if let Some(holds) = test.truth() {
            return self.expression(if holds { &choice.consequent } else { &choice.alternate });
        }
        let [first, second] =
            self.perhaps(span, |this| [&choice.consequent, &choice.alternate].map(|it| this.expression(it)));
        match (test.likely().truth(), &test) {
            (Some(holds), _) if formula::is_carried_by(&test) => {
                let taken = self.frozen(if holds { &first } else { &second }, span);
                formula::of_choice(Value::from(taken).doubted_like(&test), [test, first, second])
            }
            (Some(holds), _) => if holds { first } else { second }.doubted_like(&test),
            (None, Value::Missing) => second.doubted(Doubt::Depends, span),
            (None, _) if first.is_opaque() && !matches!(first, Value::Live(_)) => second.doubted(Doubt::Depends, span),
            (None, _) => first.doubted(Doubt::Depends, span),
        }
    }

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

    fn assignment(&mut self, assignment: &'a AssignmentExpression<'a>, span: Span) -> Value {
        let spans = [assignment.left.span(), assignment.right.span()].map(|it| self.span(it));
        let Some(simple) = assignment.left.as_simple_assignment_target() else {
            let value = self.expression(&assignment.right);
            self.assign(&assignment.left, value.clone(), span);
            return value;
        };
        let target = self.target(simple);
        let is_in_frame = self.p5.is_some() && self.timing == Timing::EachFrame;
        let value = if let Some(goal) = signs::eased_towards(assignment).filter(|_| is_in_frame && self.lasts(&target))
        {
            self.expression(goal)
        } else if let Some(operator) = assignment.operator.to_binary_operator() {
            let operand = self.expression(&assignment.right);
            self.changed_by(&target, operator, operand, spans)
        } else if let Some(sum) = signs::sum_with_itself(assignment).filter(|_| self.p5.is_some()) {
            let operand = self.expression(&sum.right);
            self.changed_by(&target, sum.operator, operand, spans)
        } else if let Some(operator) = assignment.operator.to_logical_operator() {
            let old = self.load(&target, span);
            self.logical(operator, old, &assignment.right, spans[0], Chance::Unknown)
        } else {
            self.expression(&assignment.right)
        };
        self.store(target, value.clone(), spans[1]);
        value
    }

    fn update(&mut self, update: &'a UpdateExpression<'a>, span: Span) -> Value {
        let target = self.target(&update.argument);
        let old = self.load(&target, span);
        let step = if update.operator == UpdateOperator::Increment { 1.0 } else { -1.0 };
        let new = self.changed_by(&target, BinaryOperator::Addition, step.into(), [span; 2]);
        self.store(target, new.clone(), span);
        if update.prefix { new } else { old }
    }

    /// What a frame makes for itself, such as a loop's counter, starts afresh in the next.
    fn lasts(&self, target: &Target<'a>) -> bool {
        let holder = match target {
            Target::Variable(name) => self.symbol_of(name).and_then(|it| self.frame_of(it)).map(Holder::Frame),
            Target::Member(object, ..) => object.object().map(Holder::Object),
            Target::Other => None,
        };
        holder.is_none_or(|it| self.began.is_after(it))
    }

    /// The result of `target += operand` and its kin.
    fn changed_by(&mut self, target: &Target<'a>, operator: BinaryOperator, operand: Value, spans: [Span; 2]) -> Value {
        let old = self.load(target, spans[0]);
        if let Some(Written::Number(start)) = old.written() {
            self.out.counters.insert(start);
        }
        let lasts = self.timing == Timing::EachFrame && self.lasts(target);
        let is_repeated = lasts || matches!(operand, Value::Live(it) if it.source == live::Source::Delta);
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
        live::accumulate(&old, &step).into()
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
