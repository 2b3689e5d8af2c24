//! What the syntax tree tells of a sketch's code, before it is followed.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::ContentEq;

/// Whether a condition is that the button is held, and nothing else.
pub fn tests_button(condition: &Expression) -> bool {
    match condition.get_inner_expression() {
        Expression::Identifier(name) => name.name == "mouseIsPressed",
        Expression::StaticMemberExpression(member) => member.property.name == "mouseIsPressed",
        Expression::BinaryExpression(test) => {
            let is_equality = matches!(test.operator, BinaryOperator::Equality | BinaryOperator::StrictEquality);
            let is_true = matches!(&test.right, Expression::BooleanLiteral(it) if it.value);
            is_equality && is_true && tests_button(&test.left)
        }
        _ => false,
    }
}

/// The right side of `t = t + step` or `t = t - step`.
pub fn sum_with_itself<'a>(assignment: &'a AssignmentExpression<'a>) -> Option<&'a BinaryExpression<'a>> {
    let (AssignmentTarget::AssignmentTargetIdentifier(name), Expression::BinaryExpression(sum)) =
        (&assignment.left, &assignment.right)
    else {
        return None;
    };
    let is_sum = matches!(sum.operator, BinaryOperator::Addition | BinaryOperator::Subtraction);
    (assignment.operator.is_assign() && is_sum && sum.left.is_specific_id(&name.name)).then_some(&**sum)
}

/// The `goal` of `x += (goal - x) * rate` or `x = lerp(x, goal, rate)`, which `x` comes to in some frames.
pub fn eased_towards<'a>(assignment: &'a AssignmentExpression<'a>) -> Option<&'a Expression<'a>> {
    let is_target = |other: &Expression| match (&assignment.left, other.get_inner_expression()) {
        (AssignmentTarget::AssignmentTargetIdentifier(name), other) => other.is_specific_id(&name.name),
        (AssignmentTarget::StaticMemberExpression(own), Expression::StaticMemberExpression(other)) => {
            own.content_eq(other)
        }
        _ => false,
    };
    match (assignment.operator, &assignment.right) {
        (AssignmentOperator::Assign, Expression::CallExpression(call)) if call.callee_name() == Some("lerp") => {
            let [from, goal] = [0, 1].map(|at| call.arguments.get(at).and_then(Argument::as_expression));
            goal.filter(|_| from.is_some_and(is_target))
        }
        (AssignmentOperator::Addition, Expression::BinaryExpression(step))
            if matches!(step.operator, BinaryOperator::Multiplication | BinaryOperator::Division) =>
        {
            [&step.left, &step.right].into_iter().find_map(|factor| match factor.get_inner_expression() {
                Expression::BinaryExpression(gap)
                    if gap.operator == BinaryOperator::Subtraction && is_target(&gap.right) =>
                {
                    Some(&gap.left)
                }
                _ => None,
            })
        }
        _ => None,
    }
}

/// What a function has in it, at any depth.
#[derive(Default)]
pub struct Signs<'a> {
    /// The names before `.setup`.
    pub owners_of_setup: Vec<&'a str>,
    pub creates_canvas: bool,
}

impl<'a> Visit<'a> for Signs<'a> {
    fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
        self.creates_canvas |= name.name == "createCanvas";
    }

    fn visit_static_member_expression(&mut self, member: &StaticMemberExpression<'a>) {
        self.creates_canvas |= member.property.name == "createCanvas";
        if member.property.name == "setup" {
            self.owners_of_setup.extend(match member.object.get_inner_expression() {
                Expression::Identifier(owner) => Some(owner.name.as_str()),
                Expression::StaticMemberExpression(owner) => Some(owner.property.name.as_str()),
                _ => None,
            });
        }
        walk::walk_static_member_expression(self, member);
    }
}
