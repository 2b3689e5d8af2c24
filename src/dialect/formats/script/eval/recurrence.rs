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

/// The same for `t = step + t`, which is no step where `t` is a string.
pub fn leading_step<'a>(assignment: &'a AssignmentExpression<'a>) -> Option<(BinaryOperator, &'a Expression<'a>)> {
    let [step, old] = operands(&assignment.right, BinaryOperator::Addition)?;
    (assignment.operator.is_assign() && is_target(assignment, old)).then_some((BinaryOperator::Addition, step))
}

fn operands<'a>(expression: &'a Expression<'a>, operator: BinaryOperator) -> Option<[&'a Expression<'a>; 2]> {
    match expression.get_inner_expression() {
        Expression::BinaryExpression(it) if it.operator == operator => Some([&it.left, &it.right]),
        _ => None,
    }
}

fn literal(expression: &Expression) -> Option<f64> {
    if let Expression::NumericLiteral(it) = expression.get_inner_expression() { Some(it.value) } else { None }
}

/// With a smaller share of the way in each frame, a value takes many seconds to arrive.
const SLOWEST_EASING: f64 = 0.005;

/// The `goal` that `x` comes to in some frames, as in `x += (goal - x) * rate`.
pub fn eased_towards<'a>(assignment: &'a AssignmentExpression<'a>) -> Option<&'a Expression<'a>> {
    let (goal, rate) = by_gap(assignment).or_else(|| by_call(assignment)).or_else(|| by_weights(assignment))?;
    rate.is_none_or(|it| it >= SLOWEST_EASING).then_some(goal)
}

/// A goal, and the rate if that is a literal.
type Easing<'a> = (&'a Expression<'a>, Option<f64>);

/// `x += (goal - x) * rate`, or `/ frames`
fn by_gap<'a>(assignment: &'a AssignmentExpression<'a>) -> Option<Easing<'a>> {
    let (BinaryOperator::Addition, step) = step(assignment)? else { return None };
    let goal_of = |gap| operands(gap, BinaryOperator::Subtraction).filter(|it| is_target(assignment, it[1]));
    if let Some([gap, frames]) = operands(step, BinaryOperator::Division) {
        return Some((goal_of(gap)?[0], literal(frames).map(f64::recip)));
    }
    let [a, b] = operands(step, BinaryOperator::Multiplication)?;
    [(a, b), (b, a)].into_iter().find_map(|(gap, rate)| Some((goal_of(gap)?[0], literal(rate))))
}

/// `x = lerp(x, goal, rate)`
fn by_call<'a>(assignment: &'a AssignmentExpression<'a>) -> Option<Easing<'a>> {
    let Expression::CallExpression(call) = &assignment.right else { return None };
    let [from, goal, rate] = [0, 1, 2].map(|at| call.arguments.get(at).and_then(Argument::as_expression));
    let eases = assignment.operator.is_assign() && matches!(call.callee_name(), Some("lerp" | "damp"));
    (eases && is_target(assignment, from?)).then_some((goal?, rate.and_then(literal)))
}

/// `x = x * 0.9 + goal * 0.1`
fn by_weights<'a>(assignment: &'a AssignmentExpression<'a>) -> Option<Easing<'a>> {
    let weighted = |term| {
        let [a, b] = operands(term, BinaryOperator::Multiplication)?;
        [(a, b), (b, a)].into_iter().find_map(|(value, weight)| Some((value, literal(weight)?)))
    };
    let [a, b] = operands(&assignment.right, BinaryOperator::Addition)?;
    let (a, b) = (weighted(a)?, weighted(b)?);
    let (_, (goal, rate)) = [(a, b), (b, a)].into_iter().find(|((own, _), _)| is_target(assignment, own))?;
    (assignment.operator.is_assign() && (a.1 + b.1 - 1.0).abs() < 1e-9).then_some((goal, Some(rate)))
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
