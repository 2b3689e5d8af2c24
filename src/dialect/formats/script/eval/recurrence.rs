//! The forms in which an assignment builds on the old value of its target.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::ContentEq;

fn is_target(assignment: &AssignmentExpression, other: &Expression) -> bool {
    let other = other.get_inner_expression();
    match (&assignment.left, assignment.left.as_member_expression().zip(other.as_member_expression())) {
        (AssignmentTarget::AssignmentTargetIdentifier(name), _) => other.is_specific_id(&name.name),
        (_, Some((own, other))) => own.content_eq(other),
        _ => false,
    }
}

/// The operator and the `step` of `t *= step` and its kin, or of `t = t + step` and `t = t - step`.
pub fn step<'a>(assignment: &'a AssignmentExpression<'a>) -> Option<(BinaryOperator, &'a Expression<'a>)> {
    if !assignment.operator.is_assign() {
        return Some((assignment.operator.to_binary_operator()?, &assignment.right));
    }
    let Expression::BinaryExpression(sum) = assignment.right.get_inner_expression() else { return None };
    let is_sum = matches!(sum.operator, BinaryOperator::Addition | BinaryOperator::Subtraction);
    (is_sum && is_target(assignment, &sum.left)).then_some((sum.operator, &sum.right))
}

/// The `goal` of `x += (goal - x) * rate` or `x = lerp(x, goal, rate)`, which `x` comes to in some frames.
pub fn eased_towards<'a>(assignment: &'a AssignmentExpression<'a>) -> Option<&'a Expression<'a>> {
    if let (true, Expression::CallExpression(call)) = (assignment.operator.is_assign(), &assignment.right) {
        let [from, goal] = [0, 1].map(|at| call.arguments.get(at).and_then(Argument::as_expression));
        let eases = matches!(call.callee_name(), Some("lerp" | "damp")) && is_target(assignment, from?);
        return goal.filter(|_| eases);
    }
    let (BinaryOperator::Addition, step) = step(assignment)? else { return None };
    let Expression::BinaryExpression(product) = step.get_inner_expression() else { return None };
    let factors = match product.operator {
        BinaryOperator::Multiplication => vec![&product.left, &product.right],
        BinaryOperator::Division => vec![&product.left],
        _ => return None,
    };
    factors.into_iter().find_map(|factor| match factor.get_inner_expression() {
        Expression::BinaryExpression(gap)
            if gap.operator == BinaryOperator::Subtraction && is_target(assignment, &gap.right) =>
        {
            Some(&gap.left)
        }
        _ => None,
    })
}

/// Whether the right side names the left, as in `t = (t + 0.01) % 1`.
pub fn reads_target<'a>(assignment: &'a AssignmentExpression<'a>) -> bool {
    let mut search = Search { assignment, steps_left: SEARCH_STEPS, is_found: false };
    search.visit_expression(&assignment.right);
    search.is_found
}

/// A recurrence is short, and the search is made each time that an assignment is followed.
const SEARCH_STEPS: usize = 64;

struct Search<'a> {
    assignment: &'a AssignmentExpression<'a>,
    steps_left: usize,
    is_found: bool,
}

impl<'a> Visit<'a> for Search<'a> {
    fn visit_expression(&mut self, expression: &Expression<'a>) {
        if self.steps_left > 0 && !expression.is_function() {
            self.steps_left -= 1;
            self.is_found |= is_target(self.assignment, expression);
            walk::walk_expression(self, expression);
        }
    }
}
