//! Expressions, printed from the inside out.

use super::{Code, Refusal, Target};
use crate::dialect::wanted_types;
use crate::plan::Scalar;
use crate::syntax::{Callee, ExprId, ExprKind, Glsl, Language, Role, StmtId, Type};
use std::collections::BTreeSet;

/// Fills in the text of each expression within these top-level statements.
pub(super) fn print_all<T: Target>(code: &mut Code, target: &mut T, items: &BTreeSet<StmtId>) -> Result<(), Refusal> {
    let (unit, tree) = (code.unit, &code.unit.tree);
    let wanted = wanted_types(unit);
    for (id, expression) in tree.all_expressions().filter(|(_, it)| items.contains(&tree[it.statement].item)) {
        let (operands, wanted, calls_before) = (expression.operands(), &wanted[id.0], code.helper_calls);
        let mut texts: Vec<String> = operands.iter().map(|operand| code.take(*operand)).collect();
        code.widen_coordinates(id, &mut texts);
        let text = match target.expression(code, id, &texts)? {
            Some(text) => text,
            None => code.plain(id, texts, wanted),
        };
        code.texts[id.0] = match Glsl.conversion(&expression.ty, wanted) {
            Some(1..) if *wanted == Type::FLOAT && text.bytes().all(|it| it.is_ascii_digit()) && !is_octal(&text) => {
                text + ".0"
            }
            Some(1..) => format!("{}({text})", code.spell(wanted)),
            _ => text,
        };
        code.constant[id.0] = match expression.kind {
            ExprKind::Name(symbol) => symbol.is_some_and(|symbol| {
                tree[symbol].constant && tree[symbol].initialiser.is_some_and(|value| code.constant[value.0])
            }),
            ExprKind::Call(Callee::Function(_), _) | ExprKind::Comma(..) => false,
            _ if code.helper_calls > calls_before => false,
            _ => operands.iter().all(|operand| code.constant[operand.0]) && T::folds(unit, id),
        };
    }
    Ok(())
}

fn is_octal(digits: &str) -> bool {
    digits.len() > 1 && digits.starts_with('0')
}

impl Code<'_> {
    /// The built-in function that an expression calls, or an empty string.
    pub(super) fn built_in(&self, id: ExprId) -> &str {
        let expression = &self.unit.tree[id];
        if let ExprKind::Call(Callee::Free, _) = expression.kind { self.unit.text(expression.tokens.start) } else { "" }
    }

    pub(super) fn operand_types(&self, id: ExprId) -> Vec<Type> {
        self.unit.tree[id].operands().into_iter().map(|operand| self.unit.tree[operand].ty.clone()).collect()
    }

    /// A `sampler1D` becomes a `sampler2D` of one row.
    fn widen_coordinates(&self, id: ExprId, arguments: &mut [String]) {
        let (function, [_, place, ..]) = (self.built_in(id), arguments) else { return };
        if !function.is_empty() && matches!(&self.operand_types(id)[0], Type::Opaque(name) if name == "sampler1D") {
            match function {
                "texture" | "textureLod" => *place = format!("vec2({place}, 0.0)"),
                "texelFetch" => *place = format!("ivec2({place}, 0)"),
                _ => {}
            }
        }
    }

    /// In the forms that both targets take.
    fn plain(&self, id: ExprId, operands: Vec<String>, wanted: &Type) -> String {
        let (unit, expression) = (self.unit, &self.unit.tree[id]);
        let call = |ty: &Type| format!("{}({})", self.spell(ty), operands.join(", "));
        match (&expression.kind, &self.operand_types(id)[..]) {
            // Alone, a scalar's `.x` may be written to.
            (ExprKind::Member(_), [own @ Type::Vector(_, 1)]) if *own == expression.ty => format!("({})", operands[0]),
            (ExprKind::Call(Callee::Constructor, _), _) | (ExprKind::Member(_), [Type::Vector(_, 1)]) => {
                call(&expression.ty)
            }
            (ExprKind::List(_), _) => call(wanted),
            (ExprKind::Method(_), [Type::Array(_, Some(length))]) => length.to_string(),
            (ExprKind::Method(_), [Type::Vector(_, length) | Type::Matrix(length, _)]) => length.to_string(),
            (ExprKind::Literal, _) if expression.ty == Type::Vector(Scalar::Float, 1) => {
                unit.text(expression.tokens.start).trim_end_matches(['f', 'F']).into()
            }
            _ => self.spliced(id, operands),
        }
    }

    /// As it was written, round its operands' new text.
    pub(super) fn spliced(&self, id: ExprId, operands: Vec<String>) -> String {
        let (unit, expression) = (self.unit, &self.unit.tree[id]);
        let word = |token: usize| match unit.tree.roles[token] {
            Role::Symbol(symbol) => &self.names[symbol.0],
            _ => unit.text(token),
        };
        let (mut text, mut at) = (String::new(), expression.tokens.start);
        for (operand, piece) in expression.operands().into_iter().zip(operands) {
            let tokens = &unit.tree[operand].tokens;
            text.extend((at..tokens.start).flat_map(|token| [" ", word(token)]));
            // A long sum grows in place.
            text = if text.is_empty() { piece } else { text + " " + &piece };
            at = tokens.end;
        }
        for token in at..expression.tokens.end {
            text.extend([if text.is_empty() { "" } else { " " }, word(token)]);
        }
        text
    }
}
