//! A draw's uniforms, samplers and attributes, under the names that its emitted code has.

use super::PrintedStage;
use crate::build::Material;
use crate::build::slots::slots;
use crate::dialect::Units;
use crate::plan::{Attribute, Binding, Draw, ImageSource, Input, Programs, Stage, StageMap, TextureSource};
use crate::rewrite::{INSTANCE_ROWS, PerInstance, glsl_name};
use crate::syntax::{SymbolId, Type, Unit};
use rustc_hash::FxHashSet;

/// Puts what the emitted stages declare in the place of the draw's own lists.
pub fn list<'a>(material: &Material, stages: impl Iterator<Item = &'a PrintedStage>, draw: &mut Draw<Programs>) {
    let (mut uniforms, mut textures, mut attributes) = (Vec::new(), Vec::new(), Vec::new());
    let stages: Vec<_> = stages.collect();
    // The first is the colour program's, so that a probe does not turn a picture over.
    let vertex = stages.iter().find(|it| it.unit.stage == Stage::Vertex);
    let v_from_top = draw.geometry.is_gltf() && vertex.is_some_and(|it| reads_own_uvs(material, &it.unit));
    for PrintedStage { unit, emitted } in stages {
        let is_emitted = |symbol: SymbolId| emitted.has_token(unit.tree[symbol].token);
        for slot in slots(unit).into_iter().filter(|slot| is_emitted(slot.symbol)) {
            if !crate::build::audio::is_read(unit, slot.symbol) && material.hears(&slot) {
                continue;
            }
            match slot.ty {
                Type::Opaque(_) => {
                    let mut texture = material.texture(&slot.name);
                    if let TextureSource::Image(ImageSource::Files { flip, .. } | ImageSource::Embedded { flip, .. }) =
                        &mut texture.source
                        && v_from_top
                        && material.source.upright.contains(&slot.name)
                    {
                        *flip = false;
                    }
                    crate::dialect::shading::load_from_top(&mut texture, &slot.name, &material.source);
                    textures.push((slot.glsl, texture));
                }
                _ => uniforms.extend(material.uniform(&slot).map(|binding| (slot.glsl, binding))),
            }
        }
        let inputs = unit.attributes().filter(|(id, _)| is_emitted(*id));
        attributes.extend(inputs.map(|(id, input)| (glsl_name(unit, id), material.attribute(&input.name))));
    }
    // A shader may ask for a texture's size without sampling it.
    for (_, binding) in &uniforms {
        if let Binding::Input { input: Input::TextureSize(sampler), .. } = binding {
            textures.push((sampler.clone(), material.texture(sampler)));
        }
    }
    if draw.instances.is_some() {
        attributes.extend((0..).zip(INSTANCE_ROWS).map(|(row, name)| (name.to_owned(), Attribute::InstanceRow(row))));
    }
    draw.controls = material.controls.clone();
    draw.uniforms = as_reported(uniforms);
    draw.textures = as_reported(textures);
    draw.attributes = as_reported(attributes);
}

/// Whether a vertex shader reads uvs as the mesh's file has them.
fn reads_own_uvs(material: &Material, unit: &Unit) -> bool {
    let mut used = unit.attributes().filter(|(id, _)| unit.reachable().contains(id));
    used.any(|(_, input)| matches!(material.attribute(&input.name), Attribute::Uv | Attribute::UvSet(_)))
}

/// Each name once, and less a last `[0]`.
fn as_reported<T>(mut list: Vec<(String, T)>) -> Vec<(String, T)> {
    let mut seen = FxHashSet::default();
    list.retain_mut(|(name, _)| {
        name.truncate(name.strip_suffix("[0]").unwrap_or(name).len());
        seen.insert(name.clone())
    });
    list
}

/// The whole uniforms that a stage uses, and that follow such an input.
pub fn following(material: &Material, unit: &Unit, is_wanted: impl Fn(&Input) -> bool) -> Vec<(SymbolId, Input)> {
    let mut found = Vec::new();
    for slot in slots(unit) {
        if let Some(input) = material.input(&slot)
            && is_wanted(&input)
            && slot.ty == unit.tree[slot.symbol].ty
            && unit.reachable().contains(&slot.symbol)
        {
            found.push((slot.symbol, input));
        }
    }
    found
}

/// A program that reads an instance's matrix places the instance itself. Any other gets it within its model matrices.
pub fn per_instance(material: &Material, units: &Units, submeshes: bool) -> StageMap<PerInstance> {
    let is_own_matrix = |input: &Input| *input == Input::InstanceMatrix;
    let mut uniforms = units.map(|_, unit| following(material, unit, is_own_matrix));
    if uniforms.iter().all(|(stage, uniforms)| !stage.makes_vertices() || uniforms.is_empty()) {
        uniforms = units.map(|_, unit| following(material, unit, PerInstance::affects));
    }
    let passed_on = uniforms.iter().any(|(stage, uniforms)| stage != Stage::Vertex && !uniforms.is_empty());
    uniforms.map(|_, uniforms| PerInstance { uniforms: uniforms.clone(), passed_on, submeshes })
}
