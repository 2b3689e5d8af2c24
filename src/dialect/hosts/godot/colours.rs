//! A spatial shader's `source_color` uniforms hold sRGB, as their widgets and defaults do, and are read as linear light.

use crate::plan::{Scalar, Stage};
use crate::syntax::{Glsl, Preprocessed, Role, Symbol, SymbolKind, Token, Type, Unit};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// An array's elements are decoded one by one.
const LONGEST_ARRAY: u32 = 256;

/// Each use reads a variable that follows the uniform's declaration.
pub fn decode(code: Preprocessed, stage: Stage, names: &FxHashSet<String>) -> Preprocessed {
    let mut decoded = Preprocessed { tokens: Vec::new(), ..code.clone() };
    let unit = Unit::parse(code, &Glsl, stage);
    let colours = unit.tree.globals().filter(|(_, it)| it.kind == SymbolKind::Uniform && names.contains(&*it.name));
    let declarations: FxHashMap<_, _> = colours.filter_map(|(id, it)| Some((id, declaration(it)?))).collect();
    let ends: FxHashMap<_, _> =
        declarations.iter().map(|(id, code)| (unit.tree[unit.tree[*id].statement].tokens.end, code)).collect();
    for (at, (token, role)) in unit.code.tokens.iter().zip(&unit.tree.roles).enumerate() {
        decoded.tokens.push(match role {
            Role::Symbol(id) if declarations.contains_key(id) && unit.tree[*id].token != at => {
                Token { text: variable(&token.text).into(), ..token.clone() }
            }
            _ => token.clone(),
        });
        decoded.tokens.extend(ends.get(&(at + 1)).into_iter().flat_map(|code| Token::generated(code)));
    }
    decoded.original = Some(Arc::new(unit));
    decoded
}

fn variable(uniform: &str) -> String {
    format!("_fe_linear_{uniform}")
}

fn declaration(uniform: &Symbol) -> Option<String> {
    let Type::Vector(Scalar::Float, size @ (3 | 4)) = uniform.ty.element() else { return None };
    let linear = |colour: &str| match size {
        3 => format!("_fe_to_linear({colour})"),
        _ => format!("vec4(_fe_to_linear({colour}.rgb), {colour}.a)"),
    };
    let (name, ty) = (&uniform.name, uniform.ty.spell(&|_| String::new()));
    let value = match uniform.ty {
        Type::Array(_, length) => {
            let indices = 0..length.filter(|it| *it <= LONGEST_ARRAY)?;
            format!("{ty}({})", indices.map(|at| linear(&format!("{name}[{at}]"))).collect::<Vec<_>>().join(", "))
        }
        _ => linear(name),
    };
    Some(format!("{ty} {} = {value};", variable(name)))
}
