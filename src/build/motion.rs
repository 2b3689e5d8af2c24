//! Matches a scene's keys and presets with the variables that its shaders declare.
//!
//! A keyed uniform follows its curve. A keyed constant is read from a uniform, as a number is while it is dragged.

use super::analyse::Shader;
use super::material::fitted;
use super::{Build, Control, Material, Options};
use crate::plan::{Binding, Curve, Draw, DrawId, Input, Plan, Scalar, Stage};
use crate::rewrite::{Lifted, PREFIX};
use crate::scene::Presets;
use crate::source::{Diagnostic, did_you_mean, likely_spelling};
use crate::syntax::{Symbol, SymbolKind, Type, Unit};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// Gives each curve its uniform's type and name in the plan, and leaves a preset's values only where they are declared.
pub fn settle(plan: &mut Plan<Material>, shaders: &[Shader], presets: &Presets, options: &Options) -> Vec<Diagnostic> {
    let mut found = unknown_variables(plan, shaders, presets);
    let in_presets: FxHashSet<_> = presets.variables.iter().map(|(_, place)| place).collect();
    for draw in plan.draws_mut() {
        let own: Vec<_> = draw.shaders.stages.values().map(|at| &shaders[*at]).collect();
        let is_declared = |name: &str| own.iter().any(|shader| variables(shader).any(|it| it == name));
        draw.shaders.source.names.retain(|(name, place)| !in_presets.contains(place) || is_declared(name));
        for (name, curve) in std::mem::take(&mut draw.motion.values) {
            if options.set.iter().any(|(set, _)| *set == name) {
                continue;
            }
            match bind_curve(&name, &curve, &draw.shaders, &own) {
                Ok(bound) => draw.motion.values.extend(bound),
                Err(refusal) => {
                    let named = draw.shaders.source.names.iter().find(|(it, _)| *it == name);
                    found.push(Diagnostic::error(refusal.to_string()).at(named.map(|(_, place)| place.clone())));
                }
            }
        }
    }
    found
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("`{0}` cannot have keys: the shader needs it before it runs, as for an array's length or a `case`")]
    Fixed(String),
    #[error("`{0}` has no alpha, so every key's colour must be opaque")]
    Alpha(String),
}

/// The uniforms that follow the curve.
fn bind_curve(
    name: &str,
    curve: &Curve,
    material: &Material,
    own: &[&Shader],
) -> Result<Vec<(String, Curve)>, Refusal> {
    let fit = |ty: &Type| {
        let mut curve = curve.clone().for_scalar(ty.scalars().map_or(Scalar::Float, |(scalar, _)| scalar));
        for key in &mut curve.keys {
            key.value = fitted(std::mem::take(&mut key.value), name, ty, &material.source);
        }
        let is_even = curve.keys.iter().all(|key| key.value.len() == curve.start().len());
        if is_even { Ok(curve) } else { Err(Refusal::Alpha(name.into())) }
    };
    if chooses_code(material, name) {
        return Err(Refusal::Fixed(name.into()));
    }
    let mut bound = Vec::new();
    for Shader { unit, slots, .. } in own {
        // A tie made in the window comes first.
        let is_free = |slot: &&_| matches!(material.uniform(slot), Some(Binding::Value(_)));
        for slot in slots.iter().filter(|slot| slot.name == name).filter(is_free) {
            bound.push((slot.glsl.clone(), fit(&slot.ty)?));
        }
        for constant in constants(unit).filter(|it| it.name == name) {
            if !constant.initialiser.is_some_and(|it| Lifted::is_possible(unit, it)) {
                return Err(Refusal::Fixed(name.into()));
            }
            bound.push((uniform_for(name, unit.stage), fit(&constant.ty)?));
        }
    }
    Ok(bound)
}

fn chooses_code(material: &Material, name: &str) -> bool {
    material.source.hints.iter().any(|hint| hint.rebuilds && hint.name == name)
}

pub(super) fn constants(unit: &Unit) -> impl Iterator<Item = &Symbol> {
    unit.tree.globals().map(|(_, it)| it).filter(|it| it.constant && it.kind == SymbolKind::Global)
}

fn variables(shader: &Shader) -> impl Iterator<Item = &str> {
    shader.slots.iter().map(|slot| &*slot.name).chain(constants(&shader.unit).map(|it| &*it.name))
}

impl Build {
    /// False for samplers, and for what chooses code or render state.
    pub fn takes_keys(&self, control: &Control) -> bool {
        let mut materials = control.draws.iter().filter_map(|draw| self.material(*draw));
        control.shape().is_some() && !materials.any(|material| chooses_code(material, &control.variable))
    }

    /// Those whose shaders have a uniform or a global constant of this name.
    pub fn draws_declaring(&self, variable: &str) -> impl Iterator<Item = DrawId> {
        let declares = move |at: &usize| variables(&self.shaders[*at]).any(|it| it == variable);
        let draws = self.plan.iter().flat_map(Plan::draws);
        draws.filter(move |(_, draw)| draw.shaders.stages.values().any(declares)).map(|(id, _)| id)
    }
}

/// Two stages may each have a constant of one name.
pub(super) fn uniform_for(constant: &str, stage: Stage) -> String {
    format!("{PREFIX}keyed{stage:?}{constant}")
}

fn unknown_variables(plan: &Plan<Material>, shaders: &[Shader], presets: &Presets) -> Vec<Diagnostic> {
    if presets.variables.is_empty() || shaders.iter().any(|shader| !shader.unit.is_understood()) {
        return Vec::new();
    }
    // A Unity property that chooses render state is in no shader.
    let properties = plan.draws().flat_map(|(_, draw)| &draw.shaders.source.hints).map(|hint| &*hint.name);
    let declared: BTreeSet<_> = shaders.iter().flat_map(variables).chain(properties).collect();
    let unknown = presets.variables.iter().filter(|(name, _)| !declared.contains(&**name));
    let warnings = unknown.map(|(name, place)| {
        let hint = did_you_mean(likely_spelling(name, declared.iter().copied()));
        let message = format!("no shader has a uniform or a global const `{name}`{hint}");
        Diagnostic::warning(message).at(place.clone())
    });
    warnings.collect()
}

/// The uniforms that stand for those of a draw's constants that keys, a controller or an input move.
pub fn keyed_constants<S>(draw: &Draw<S>) -> Vec<String> {
    let keyed = draw.motion.values.iter().map(|(name, _)| name).filter(|name| name.starts_with(PREFIX));
    keyed.chain(draw.motion.lifted.iter().map(|(name, _)| name)).cloned().collect()
}

/// `keyed` is from [`keyed_constants`].
pub fn lifted(unit: &Unit, keyed: &[String]) -> Vec<Lifted> {
    if keyed.is_empty() {
        return Vec::new();
    }
    let all = constants(unit)
        .filter_map(|it| Some(Lifted { expression: it.initialiser?, uniform: uniform_for(&it.name, unit.stage) }));
    all.filter(|it| keyed.contains(&it.uniform)).collect()
}

/// Makes an emitted draw's keyed uniforms follow their curves, and binds those that stand for other constants.
pub fn bind(draw: &mut Draw) {
    draw.uniforms.append(&mut draw.motion.lifted);
    for (name, curve) in std::mem::take(&mut draw.motion.values) {
        draw.uniforms.retain(|(it, _)| *it != name);
        draw.uniforms.push((name, Input::Keyed(curve).into()));
    }
}
