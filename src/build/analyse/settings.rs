//! A value from the options or the scene applies to its shader, or is refused.

use super::Shader;
use super::constants::is_settable;
use crate::build::material::fitted;
use crate::build::{Material, Options};
use crate::plan::{Binding, Draw, Plan, Scalar};
use crate::source::{Diagnostic, did_you_mean, likely_spelling};
use crate::syntax::Type;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Uniform,
    Constant,
    Attribute,
}

/// The names that can be given something.
struct Settable<'a>(BTreeMap<&'a str, (Kind, &'a Type)>);

impl<'a> Settable<'a> {
    fn of(shaders: impl Iterator<Item = &'a Shader>) -> Self {
        let mut names = BTreeMap::new();
        for shader in shaders {
            let constants = shader.unit.tree.globals().filter(|(_, it)| is_settable(it));
            names.extend(constants.map(|(_, it)| (&*it.name, (Kind::Constant, &it.ty))));
            names.extend(shader.unit.attributes().map(|(_, it)| (&*it.name, (Kind::Attribute, &it.ty))));
            names.extend(shader.slots.iter().map(|it| (&*it.name, (Kind::Uniform, &it.ty))));
        }
        Self(names)
    }

    fn get(&self, name: &str) -> Option<(Kind, &'a Type)> {
        self.0.get(name).copied()
    }

    fn suggestion(&self, name: &str) -> String {
        did_you_mean(likely_spelling(name, self.0.keys().copied()))
    }
}

pub fn check(plan: &Plan<Material>, shaders: &[Shader], options: &Options) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let all = Settable::of(shaders.iter());
    for (name, numbers) in &options.set {
        let reason = match all.get(name) {
            None | Some((Kind::Attribute, _)) => {
                Some(format!("no shader has a uniform or a global const `{name}`{}", all.suggestion(name)))
            }
            Some((kind, ty)) => misfit(numbers, name, kind, ty),
        };
        found.extend(reason.map(|reason| Diagnostic::error(format!("--set: {reason}"))));
    }
    for name in options.textures.iter().map(|(name, _)| name).chain(&options.audio_samplers) {
        match all.get(name) {
            Some((_, Type::Opaque(_))) => {}
            Some(_) => found.push(Diagnostic::error(format!("--texture: `{name}` is not a sampler"))),
            None => {
                found.push(Diagnostic::warning(format!("no shader has a sampler `{name}`{}", all.suggestion(name))))
            }
        }
    }
    let settable = |draw: &Draw<Material>| Settable::of(draw.shaders.stages.values().map(|at| &shaders[*at]));
    // A model's parts and a host's passes inherit their object's values, and each need not use them all.
    let is_for_another_draw = |named: &(String, _)| {
        let mut heirs = plan.draws().filter(|(_, it)| it.shaders.source.names.contains(named));
        heirs.any(|(_, heir)| settable(heir).get(&named.0).is_some())
    };
    for (_, draw) in plan.draws().filter(|(_, draw)| !draw.shaders.source.names.is_empty()) {
        let own = settable(draw);
        for (name, place) in &draw.shaders.source.names {
            let problem = match own.get(name) {
                Some((kind, ty)) => scene_misfit(draw, name, kind, ty).map(Diagnostic::error),
                None if is_for_another_draw(&(name.clone(), place.clone())) => None,
                // One pass of a Unity material need not declare the property that another does.
                None if draw.shaders.source.hints.iter().any(|hint| hint.name == *name) => None,
                None => Some(Diagnostic::warning(format!(
                    "this object's shaders do not declare `{name}`{}",
                    own.suggestion(name)
                ))),
            };
            found.extend(problem.map(|problem| problem.at(place.clone())));
        }
    }
    found
}

fn scene_misfit(draw: &Draw<Material>, name: &str, kind: Kind, ty: &Type) -> Option<String> {
    let misplaced = |what: &str, list: &str| Some(format!("`{name}` is {what}, so it belongs in `{list}`"));
    let uniform = draw.uniforms.iter().find(|(it, _)| it == name).map(|(_, binding)| binding);
    match (kind, ty, uniform) {
        (Kind::Attribute, ..) if draw.attributes.iter().any(|(it, _)| it == name) => None,
        (Kind::Attribute, ..) => misplaced("an attribute", "attributes"),
        (_, Type::Opaque(_), _) if draw.textures.iter().any(|(it, _)| it == name) => None,
        (_, Type::Opaque(_), _) => misplaced("a sampler", "textures"),
        (_, _, None) => misplaced("made of numbers", "uniforms"),
        (Kind::Constant, _, Some(binding @ Binding::Input { .. })) if !super::controls::is_tie(binding, ty) => {
            Some(format!("`{name}` is a const, so it cannot follow an input like this; declare it as a uniform"))
        }
        (_, _, Some(Binding::Input { .. })) => None,
        (_, _, Some(Binding::Value(numbers))) => {
            misfit(&fitted(numbers.clone(), name, ty, &draw.shaders.source), name, kind, ty)
        }
    }
}

/// Why these numbers cannot be the value.
fn misfit(numbers: &[f64], name: &str, kind: Kind, ty: &Type) -> Option<String> {
    let (scalar, wanted) = match ty.scalars() {
        Some(shape) => shape,
        None if matches!(ty, Type::Opaque(_)) => return Some(format!("`{name}` is a sampler, and takes a picture")),
        // The driver knows a `double`, or an array whose length Fescue could not work out.
        None => return None,
    };
    let given = numbers.len();
    let fits = match ty {
        Type::Vector(..) => given == wanted || given == 1,
        // A uniform array's last elements may be left out.
        Type::Array(element, _) if kind == Kind::Uniform => {
            given <= wanted && element.scalars().is_some_and(|(_, each)| given.is_multiple_of(each))
        }
        _ => given == wanted,
    };
    if !fits {
        return Some(format!("`{name}` takes {wanted} number{}, not {given}", if wanted == 1 { "" } else { "s" }));
    }
    let (range, what) = match scalar {
        Scalar::Int => (f64::from(i32::MIN)..=f64::from(i32::MAX), "whole numbers of 32 bits"),
        Scalar::Uint => (0.0..=f64::from(u32::MAX), "whole numbers of 32 bits, from 0"),
        Scalar::Float | Scalar::Bool => return None,
    };
    let wrong = numbers.iter().find(|number| number.fract() != 0.0 || !range.contains(number))?;
    Some(format!("`{name}` takes {what}, not {wrong}"))
}
