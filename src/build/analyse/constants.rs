//! Gives global constants the values that `--set` and the scene name.

use crate::build::Options;
use crate::build::material::fitted;
use crate::dialect::{ListForm, Shaders};
use crate::plan::{Binding, Draw, Scalar};
use crate::syntax::{Glsl, Symbol, SymbolKind, Token, Type, Unit};
use std::collections::BTreeMap;
use std::sync::Arc;

pub type Constants = BTreeMap<String, Vec<f64>>;

pub fn is_settable(symbol: &Symbol) -> bool {
    symbol.constant && symbol.kind == SymbolKind::Global && symbol.ty.scalars().is_some()
}

/// A script's or a host's value is only for a uniform, as it is at home.
pub fn constants_for(unit: &Unit, draw: &Draw<Shaders>, options: &Options) -> Constants {
    // The object's own list has what it takes from another too.
    let listed = draw.shaders.uniform_list.as_ref().filter(|list| list.form == ListForm::SceneObject);
    let is_given = |name: &str| {
        draw.shaders.names.iter().any(|(it, _)| it == name)
            || listed.is_some_and(|list| list.given.iter().any(|it| it == name))
    };
    let in_scene = |name: &str| match draw.uniforms.iter().find(|(it, _)| it == name)? {
        (_, Binding::Value(numbers)) if is_given(name) => Some(numbers),
        _ => None,
    };
    let mut constants = Constants::new();
    for (_, symbol) in unit.tree.globals().filter(|(_, it)| is_settable(it)) {
        let set = options.set.iter().rfind(|(name, _)| *name == symbol.name).map(|(_, numbers)| numbers);
        if let Some(numbers) = set.or_else(|| in_scene(&symbol.name)) {
            let numbers = fitted(numbers.clone(), &symbol.name, &symbol.ty, &draw.shaders);
            constants.insert(symbol.name.to_string(), numbers);
        }
    }
    constants
}

/// The code is parsed again, since a constant may be an array's length or a loop's bound.
pub fn set_constants(unit: Arc<Unit>, constants: &Constants) -> Arc<Unit> {
    if constants.is_empty() {
        return unit;
    }
    let mut code = unit.code.clone();
    // From the last, so that the earlier ones stay where they are.
    for (_, symbol) in unit.tree.globals().rev().filter(|(_, it)| is_settable(it)) {
        let (Some(numbers), Some(initialiser)) = (constants.get(&*symbol.name), symbol.initialiser) else { continue };
        let Some((scalar, _)) = symbol.ty.scalars() else { continue };
        let value = constructor(&unit, &symbol.ty, scalar, numbers);
        code.tokens.splice(unit.tree[initialiser].tokens.clone(), Token::generated(&value));
    }
    Arc::new(Unit::parse(code, &Glsl, unit.stage))
}

fn constructor(unit: &Unit, ty: &Type, scalar: Scalar, numbers: &[f64]) -> String {
    let parts: Vec<String> = match ty {
        Type::Array(element, _) => {
            let each = element.scalars().map_or(1, |(_, count)| count.max(1));
            numbers.chunks(each).map(|numbers| constructor(unit, element, scalar, numbers)).collect()
        }
        _ => numbers.iter().map(|number| spell(*number, scalar)).collect(),
    };
    format!("{}({})", unit.tree.type_name(ty), parts.join(", "))
}

fn spell(number: f64, scalar: Scalar) -> String {
    match scalar {
        Scalar::Int => format!("{}", number as i32),
        Scalar::Uint => format!("{}u", number as u32),
        Scalar::Float | Scalar::Bool => format!("{:?}", number as f32),
    }
}
