//! Matches controllers with a build's controls.
//!
//! A uniform is set by name while it runs. A constant that a controller moves, or that follows an input, is read from a
//! uniform for that, as a keyed one is.

use super::analyse::Shader;
use super::motion::{constants, uniform_for};
use super::{Build, Control, Material, Options};
use crate::controller::Mapping;
use crate::plan::{Binding, Plan};
use crate::rewrite::Lifted;
use crate::scene::tracks::sized;
use crate::source::{Diagnostic, did_you_mean, likely_spelling};
use crate::syntax::Type;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Controllers {
    /// Those that have something to move.
    pub mappings: Vec<Mapping>,
    /// By a constant's control: the names by which the engine sets the uniforms that stand for it.
    lifted: BTreeMap<String, BTreeSet<String>>,
}

/// A control, or one of its components.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub control: &'a Control,
    pub part: Option<usize>,
}

impl Target<'_> {
    /// How many numbers it takes.
    pub fn count(&self) -> usize {
        if self.part.is_some() { 1 } else { self.control.shape().map_or(0, |shape| shape.components) }
    }
}

/// The control of this name, or else all those of a variable. `tint.g` is one component of `tint`.
fn targets<'a>(controls: &'a [Control], name: &str) -> Vec<Target<'a>> {
    let named = |name: &str, part: Option<usize>| {
        let fits = |it: &&Control| it.shape().is_some_and(|shape| part.is_none_or(|part| part < shape.components));
        let is_own = controls.iter().filter(fits).any(|it| it.name == name);
        let found = controls.iter().filter(fits).filter(|it| *name == *if is_own { &it.name } else { &it.variable });
        found.map(|control| Target { control, part }).collect::<Vec<_>>()
    };
    let component = name.rsplit_once('.').and_then(|(whole, letter)| {
        let at = ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|it| *it == letter)?;
        Some((whole, at % 4))
    });
    match (named(name, None), component) {
        (whole, Some((name, part))) if whole.is_empty() => named(name, Some(part)),
        (whole, _) => whole,
    }
}

#[derive(Debug, thiserror::Error)]
pub enum TargetError {
    #[error("no control is called {name:?}{}", did_you_mean(likely.as_deref()))]
    Unknown { name: String, likely: Option<String> },
    #[error("`{name}` takes {wanted} number{}, not {given}", if *wanted == 1 { "" } else { "s" })]
    Count { name: String, wanted: usize, given: usize },
}

/// Those that can take so many numbers: their own count, or one for all. A colour may gain or lose its alpha.
fn checked<'a>(controls: &'a [Control], name: &str, given: usize) -> Result<Vec<Target<'a>>, TargetError> {
    let found = targets(controls, name);
    if found.is_empty() {
        let likely = likely_spelling(name, controls.iter().filter(|it| it.shape().is_some()).map(|it| &*it.name));
        return Err(TargetError::Unknown { name: name.into(), likely: likely.map(String::from) });
    }
    let is_colour = |it: &Target| it.part.is_none() && it.control.shape().is_some_and(|shape| shape.colour);
    let fits = |it: &&Target| given == 1 || given == it.count() || (is_colour(it) && matches!(given, 3 | 4));
    match found.iter().find(|it| !fits(it)) {
        Some(misfit) => Err(TargetError::Count { name: name.into(), wanted: misfit.count(), given }),
        None => Ok(found),
    }
}

impl Build {
    /// What a controller means by a name, when it gives so many numbers.
    pub fn targets(&self, name: &str, given: usize) -> Result<Vec<Target<'_>>, TargetError> {
        checked(&self.controls, name, given)
    }

    /// The knobs that move a control, each with the component that it moves.
    pub fn mappings_of<'a>(&'a self, control: &'a Control) -> impl Iterator<Item = (&'a Mapping, Option<usize>)> {
        let may_be = |it: &&Mapping| it.target.starts_with(&control.variable) || it.target.starts_with(&control.name);
        self.controllers.mappings.iter().filter(may_be).filter_map(|mapping| {
            let own = targets(&self.controls, &mapping.target).into_iter().find(|it| it.control.name == control.name);
            Some((mapping, own?.part))
        })
    }

    /// The names by which the engine is given a control's value.
    pub fn engine_names<'a>(&'a self, control: &'a str) -> impl Iterator<Item = &'a str> {
        let lifted = self.controllers.lifted.get(control).into_iter().flatten();
        std::iter::once(control).chain(lifted.map(String::as_str))
    }
}

/// Call it once the keys are settled.
pub fn settle(
    plan: &mut Plan<Material>,
    shaders: &[Shader],
    controls: &[Control],
    mut mappings: Vec<Mapping>,
    options: &Options,
    mut report: impl FnMut(Diagnostic),
) -> Controllers {
    let mut moved: BTreeSet<&str> = options.controlled.iter().map(String::as_str).collect();
    // A scene's knob comes first, and takes the place of its host's.
    let mut seen = BTreeSet::new();
    mappings.retain(|mapping| seen.insert(mapping.target.clone()));
    mappings.retain(|Mapping { target, from, to, place, .. }| {
        match checked(controls, target, from.len()).and(checked(controls, target, to.len())) {
            Ok(targets) => moved.extend(targets.iter().map(|it| &*it.control.name)),
            Err(error) => {
                // A host's list serves all the shaders beside it.
                place.iter().for_each(|place| report(Diagnostic::warning(error.to_string()).at(place.clone())));
                return false;
            }
        }
        true
    });
    let mut lifted = BTreeMap::new();
    for control in controls.iter().filter(|it| it.is_constant) {
        let tied = options.tied.iter().find(|(name, _)| *name == control.name).map(|(_, binding)| binding);
        let follows = tied.or(control.follows.as_ref());
        if follows.is_none() && !moved.contains(&*control.name) {
            continue;
        }
        let Some(names) = lift(plan, shaders, control, follows) else {
            let reason = "the shader needs it before it runs, as for an array's length or a `case`";
            let name = &control.variable;
            report(match control.entries.iter().find_map(|entry| entry.key.clone()) {
                Some(key) if control.follows.is_some() => {
                    Diagnostic::error(format!("`{name}` cannot follow an input: {reason}")).at(key)
                }
                _ => Diagnostic::warning(format!("`{name}` cannot be moved: {reason}")).at(control.place.clone()),
            });
            continue;
        };
        lifted.insert(control.name.clone(), names);
    }
    Controllers { mappings, lifted }
}

/// Has a constant read from uniforms, and gives the engine's names for those. `None` if it must stay constant.
fn lift(
    plan: &mut Plan<Material>,
    shaders: &[Shader],
    control: &Control,
    follows: Option<&Binding>,
) -> Option<BTreeSet<String>> {
    let Type::Vector(_, components) = control.ty else { return None };
    let binding = follows.cloned().unwrap_or_else(|| Binding::Value(sized(control.value(), components.into())));
    let mut stages = Vec::new();
    for id in &control.draws {
        for unit in plan.passes[id.pass].draws[id.draw].shaders.stages.values().map(|at| &*shaders[*at].unit) {
            // Each stage may have a constant of this name, with a control of its own.
            let is_own = |it: &&crate::syntax::Symbol| {
                let is_set_by_scene = control.origin.is_none();
                it.name == control.variable && (is_set_by_scene || unit.spelling(it.token) == control.place)
            };
            if let Some(constant) = constants(unit).find(is_own) {
                constant.initialiser.filter(|it| Lifted::is_possible(unit, *it))?;
                stages.push((*id, unit.stage));
            }
        }
    }
    let mut names = BTreeSet::new();
    for (id, stage) in stages {
        let draw = &mut plan.passes[id.pass].draws[id.draw];
        let (uniform, name) = (uniform_for(&control.variable, stage), uniform_for(&control.name, stage));
        if name != uniform {
            draw.shaders.controls.push((uniform.clone(), Some(name.clone())));
        }
        if draw.motion.values.iter().all(|(keyed, _)| *keyed != uniform) {
            draw.motion.lifted.push((uniform, binding.clone()));
        }
        names.insert(name);
    }
    Some(names)
}
