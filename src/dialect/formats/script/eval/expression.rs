//! Expressions, other than calls, arithmetic and assignments.

use super::{Chance, DEPTH_LIMIT, Evaluator};
use crate::dialect::formats::script::formula;
use crate::dialect::formats::script::value::{Doubt, Kind, Object, Value, Written};
use crate::dialect::formats::text::Text;
use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};
use oxc_syntax::operator::LogicalOperator;
use smol_str::{SmolStr, format_smolstr};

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
    pub(super) fn logical(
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
            Some(true) => self.in_known_branch(|this| this.expression(right)),
            Some(false) => left,
            None => {
                let right = self.in_branch(condition, chance, |this| this.expression(right));
                match (takes_right(left.likely()), &left) {
                    (Some(is_taken), _) if formula::is_carried_by(&left) && !operator.is_coalesce() => {
                        let first = if is_taken { right.clone().doubted_like(&left) } else { left.clone() };
                        let [this, that] =
                            if operator.is_and() { [right, left.clone()] } else { [left.clone(), right] };
                        formula::of_choice(first, [left, this, that])
                    }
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
            let taken = if holds { &choice.consequent } else { &choice.alternate };
            return self.in_known_branch(|this| this.expression(taken));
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
}
