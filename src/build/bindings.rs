//! What each uniform, sampler and attribute of a draw is given.
//!
//! A tie made in the window comes first, then `--set`, then the scene, then the host.
//! Names are the user's until the plan is made.

use super::{Build, Options, Pair};
use crate::dialect::Host;
use crate::plan::{Attribute, Binding, Draw, ImageSource, Input, Programs, Stage, Texture, TextureSource};
use crate::rewrite::{Emitted, INSTANCE_ROWS, PerInstance, glsl_name};
use crate::source::{Diagnostic, likely_spelling};
use crate::syntax::{StmtKind, Symbol, SymbolId, SymbolKind, Type, Unit};

/// The most members that one uniform is split into.
const MEMBER_LIMIT: usize = 256;

/// A uniform that GL sets by one name: a struct's members and an array's samplers are each one.
pub(super) struct Slot {
    pub symbol: SymbolId,
    pub name: String,
    pub glsl: String,
    pub ty: Type,
}

pub(super) fn slots(unit: &Unit) -> Vec<Slot> {
    let mut slots = Vec::new();
    let is_uniform = |it: &Symbol| match (it.kind, &unit.tree[it.statement].kind) {
        (SymbolKind::BlockMember, StmtKind::Declaration { qualifiers, .. }) => {
            qualifiers.clone().any(|token| unit.text(token) == "uniform")
        }
        (kind, _) => kind == SymbolKind::Uniform,
    };
    for (symbol, uniform) in unit.tree.globals().filter(|(_, it)| is_uniform(it)) {
        // GL knows a block's members by the block's name, not by its instance's.
        let named = match uniform.ty {
            Type::Struct(block) if unit.is_block(&uniform.ty) => block,
            _ => symbol,
        };
        let mut pending =
            vec![Slot { symbol, name: uniform.name.to_string(), glsl: glsl_name(unit, named), ty: uniform.ty.clone() }];
        for _ in 0..MEMBER_LIMIT {
            let Some(slot) = pending.pop() else { break };
            let part = |name: &str, glsl: &str, ty: &Type| Slot {
                symbol,
                name: slot.name.clone() + name,
                glsl: slot.glsl.clone() + glsl,
                ty: ty.clone(),
            };
            match &slot.ty {
                Type::Struct(id) => pending.extend(unit.tree[*id].members.iter().rev().map(|field| {
                    part(
                        &format!(".{}", unit.tree[*field].name),
                        &format!(".{}", glsl_name(unit, *field)),
                        &unit.tree[*field].ty,
                    )
                })),
                Type::Array(element, Some(length)) if slot.ty.scalars().is_none() => {
                    let indices = (0..(*length).min(MEMBER_LIMIT as u32)).rev().map(|at| format!("[{at}]"));
                    pending.extend(indices.map(|index| part(&index, &index, element)));
                }
                _ => slots.push(slot),
            }
        }
    }
    slots
}

fn named<'a, T>(list: &'a [(String, T)], name: &str) -> Option<&'a T> {
    list.iter().find(|(it, _)| it == name).map(|(_, value)| value)
}

impl Build {
    fn host_of(&self, draw: &Draw<Pair>) -> &'static dyn Host {
        self.shaders[draw.shaders.stages[0]].recipe.host
    }

    pub(super) fn binding(&self, draw: &Draw<Pair>, slot: &Slot) -> Option<Binding> {
        match self.untied_binding(draw, slot) {
            // Such a uniform has no control with which to untie it.
            input @ Some(Binding::Input { .. }) => input,
            value => named(&self.tied, &slot.glsl).cloned().or(value),
        }
    }

    pub(super) fn untied_binding(&self, draw: &Draw<Pair>, slot: &Slot) -> Option<Binding> {
        let set = self
            .set
            .iter()
            .rev()
            .find(|(name, _)| *name == slot.name)
            .map(|(_, numbers)| Binding::Value(numbers.clone()));
        let binding = set
            .or_else(|| named(&draw.uniforms, &slot.name).cloned())
            .or_else(|| self.host_of(draw).uniform(&slot.name, &slot.ty));
        match (binding?, &slot.ty) {
            (Binding::Value(one), Type::Vector(_, size)) if one.len() == 1 => {
                Some(Binding::Value(one.repeat(usize::from(*size))))
            }
            (binding, _) => Some(binding),
        }
    }

    pub(super) fn texture(&self, draw: &Draw<Pair>, name: &str) -> Texture {
        let buffer = || {
            self.plan
                .as_ref()?
                .buffers
                .iter()
                .position(|buffer| buffer.name == name)
                .map(|at| TextureSource::Buffer(at).into())
        };
        let found = named(&draw.textures, name).cloned().or_else(buffer).or_else(|| self.host_of(draw).texture(name));
        found.unwrap_or_else(|| TextureSource::Image(ImageSource::Pattern).into())
    }

    pub(super) fn reads_resolution(&self, draw: &Draw<Pair>) -> bool {
        let unit = &self.shaders[draw.shaders.stages[1]].unit;
        let mut used = slots(unit).into_iter().filter(|slot| unit.reachable().contains(&slot.symbol));
        used.any(|slot| matches!(self.binding(draw, &slot), Some(Binding::Input { input: Input::Resolution, .. })))
    }

    pub(super) fn per_instance(&self, draw: &Draw<Pair>, units: [&Unit; 2]) -> [Option<PerInstance>; 2] {
        let uniforms = units.map(|unit| {
            let used = unit.reachable();
            let whole = slots(unit)
                .into_iter()
                .filter(|slot| slot.ty == unit.tree[slot.symbol].ty && used.contains(&slot.symbol));
            let bound = whole.filter_map(|slot| match self.binding(draw, &slot)? {
                Binding::Input { input, .. } if PerInstance::affects(&input) => Some((slot.symbol, input)),
                _ => None,
            });
            bound.collect::<Vec<(SymbolId, Input)>>()
        });
        let passed_on = !uniforms[1].is_empty();
        uniforms.map(|uniforms| draw.instances.as_ref().map(|_| PerInstance { uniforms, passed_on }))
    }

    /// Lists what the emitted stages declare, under their emitted names.
    pub(super) fn bind<'a>(
        &self,
        from: &Draw<Pair>,
        stages: impl Iterator<Item = (&'a Unit, &'a Emitted)>,
        to: &mut Draw<Programs>,
    ) {
        (to.uniforms, to.textures, to.attributes) = Default::default();
        fn add<T>(list: &mut Vec<(String, T)>, name: &str, value: impl FnOnce() -> Option<T>) {
            let name = name.strip_suffix("[0]").unwrap_or(name);
            if named(list, name).is_none() {
                list.extend(value().map(|value| (name.to_owned(), value)));
            }
        }
        for (unit, emitted) in stages {
            let is_emitted = |symbol: SymbolId| emitted.has_token(unit.tree[symbol].token);
            for slot in slots(unit).iter().filter(|slot| is_emitted(slot.symbol)) {
                match slot.ty {
                    Type::Opaque(_) => add(&mut to.textures, &slot.glsl, || Some(self.texture(from, &slot.name))),
                    _ => add(&mut to.uniforms, &slot.glsl, || self.binding(from, slot)),
                }
            }
            let inputs = unit
                .tree
                .globals()
                .filter(|(id, it)| unit.stage == Stage::Vertex && it.kind == SymbolKind::Input && is_emitted(*id));
            for (id, input) in inputs {
                let found =
                    named(&from.attributes, &input.name).cloned().or_else(|| self.host_of(from).attribute(&input.name));
                add(&mut to.attributes, &glsl_name(unit, id), || {
                    Some(found.unwrap_or_else(|| Attribute::Named(input.name.to_string())))
                });
            }
        }
        // A shader may ask for a texture's size without sampling it.
        for (_, binding) in &to.uniforms {
            if let Binding::Input { input: Input::TextureSize(sampler), .. } = binding {
                add(&mut to.textures, sampler, || Some(self.texture(from, sampler)));
            }
        }
        if from.instances.is_some() {
            to.attributes
                .extend((0..).zip(INSTANCE_ROWS).map(|(row, name)| (name.to_owned(), Attribute::InstanceRow(row))));
        }
    }

    /// Some drivers link a varying that only the fragment shader has, and let it read anything.
    pub(super) fn check_varyings(&mut self) {
        for (_, draw) in self.plan.iter().flat_map(|plan| plan.draws()) {
            let [vertex, fragment] = draw.shaders.stages.map(|stage| &*self.shaders[stage].unit);
            let by_name = |it: &Symbol| {
                !fragment.is_block(&it.ty) && !it.specifier.clone().any(|token| fragment.text(token) == "location")
            };
            let read = fragment
                .tree
                .globals()
                .filter(|(id, it)| it.kind == SymbolKind::Input && fragment.reachable().contains(id) && by_name(it));
            for (_, input) in read.filter(|(_, input)| {
                !vertex.tree.globals().any(|(_, it)| it.kind == SymbolKind::Output && it.name == input.name)
            }) {
                let message = format!("the vertex shader has no varying `{}` for this one to read", input.name);
                self.diagnostics
                    .extend(fragment.spelling(input.token).map(|place| Diagnostic::warning(message).at(place)));
            }
        }
    }

    /// A name that the options or the scene give a value to must be declared somewhere.
    pub(super) fn check_names(&mut self, options: &Options) {
        let Some(plan) = &self.plan else { return };
        let declared_in = |unit: &Unit| {
            let others = unit.tree.globals().filter(|(_, it)| it.constant || it.kind == SymbolKind::Input);
            let others = others.map(|(_, it)| (it.name.to_string(), it.ty.clone()));
            slots(unit).into_iter().map(|slot| (slot.name, slot.ty)).chain(others).collect::<Vec<_>>()
        };
        let missing = |name: &str, among: &[(String, Type)]| {
            let near = likely_spelling(name, among.iter().map(|(it, _)| &**it));
            named(among, name)
                .is_none()
                .then(|| near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default())
        };
        let all: Vec<_> = self.units().flat_map(declared_in).collect();
        let mut found = Vec::new();
        for (name, numbers) in &options.set {
            let wanted = named(&all, name).and_then(Type::scalars).map(|(_, count)| count);
            match missing(name, &all) {
                Some(hint) => found.push(Diagnostic::error(format!(
                    "--set: no shader has a uniform or a global const `{name}`{hint}"
                ))),
                None if numbers.len() == 1 && wanted.is_some() || wanted == Some(numbers.len()) => {}
                None => found.push(Diagnostic::error(format!(
                    "--set: `{name}` takes {} numbers, not {}",
                    wanted.unwrap_or(0),
                    numbers.len()
                ))),
            }
        }
        for (name, _) in &options.textures {
            found.extend(
                missing(name, &all).map(|hint| Diagnostic::warning(format!("no shader has a sampler `{name}`{hint}"))),
            );
        }
        for (_, draw) in plan.draws() {
            let declared: Vec<_> =
                draw.shaders.stages.iter().flat_map(|stage| declared_in(&self.shaders[*stage].unit)).collect();
            for (name, place) in &draw.shaders.source.names {
                let Some(hint) = missing(name, &declared) else { continue };
                found.push(
                    Diagnostic::warning(format!("this object's shaders do not declare `{name}`{hint}"))
                        .at(place.clone()),
                );
            }
        }
        self.diagnostics.extend(found);
    }
}
