//! What the syntax tree tells of a sketch's code, before it is followed.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};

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
