//! What a lone shader takes from its script: values, textures, keywords and the order of its passes.

use super::blits::{self, Step};
use super::csharp::{Asset, MAIN_TEXTURE, Settings, TextureValue};
use super::lab::{Material, Purpose};
use super::pragmas::WISHED;
use super::project::{Declaration, Script, Search, picture_of};
use crate::dialect::passes::WHOLE;
use crate::dialect::{Hint, Opening, Shaders};
use crate::plan::{Binding, Compare, Draw, ImageSource, Texture, TextureSource};
use crate::source::{Diagnostic, file_name};
use crate::syntax::Type;
use crate::syntax::lexer::is_word;
use std::collections::{BTreeMap, BTreeSet};

pub struct Scripted<'a> {
    script: &'a Script,
    /// Empty where each pass is drawn once, in its turn.
    steps: Vec<Step<'a>>,
    /// For each step, or else one list for all passes.
    values: Vec<Vec<(String, Binding)>>,
    /// As the usual frame leaves them.
    settings: Settings,
}

impl<'a> Scripted<'a> {
    /// It may find that the shader is a screen effect, and takes the properties that it sets from their sliders' files.
    pub fn new(script: &'a Script, material: &mut Material, has_mat: bool, object: &Draw<Shaders>) -> Self {
        let (own, is_sure) = blitting_materials(script);
        if is_sure || (script.mentions_blit && material.purpose == Purpose::MeshOrScreen) {
            material.purpose = Purpose::Screen;
        }
        let is_effect = material.purpose == Purpose::Screen;
        let steps = if is_effect && !object.shaders.stated.geometry {
            blits::steps(&script.recording, &own, material.passes.len()).unwrap_or_default()
        } else {
            Vec::new()
        };
        let mut frames = settings_by_frame(script);
        let mut values: Vec<_> = steps.iter().map(bindings_of).collect();
        if steps.is_empty() {
            values.push(Settings::bindings(&Vec::from_iter(&frames), &WHOLE));
        }
        for (name, binding) in values.iter_mut().flatten() {
            if let (Binding::Value(numbers), Some(declaration)) = (binding, script.declared.get(name)) {
                *numbers = fitted(numbers, declaration);
            }
        }

        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        values.iter().flatten().for_each(|(name, binding)| by_name.entry(name.clone()).or_default().push(binding));
        let mut kept = BTreeSet::new();
        for (name, all) in by_name {
            // A script often starts with its effect turned off.
            let is_off =
                all.iter().all(|it| matches!(it, Binding::Value(numbers) if numbers.iter().all(|n| *n == 0.0)));
            if is_off || object.uniforms.iter().any(|(stated, _)| *stated == name) {
                continue;
            }
            if let Some(property) = material.properties.iter_mut().find(|it| it.hint.name == name) {
                // A `.mat` keeps what it was last given, and its sliders are of more use.
                let fits_a_mat = all.iter().all(|it| *it == all[0] && matches!(it, Binding::Value(_)));
                if !is_effect || (has_mat && fits_a_mat) || property.hint.rebuilds {
                    continue;
                }
                // A slider that wrote the default would change nothing.
                property.hint.origin = None;
            }
            kept.insert(name);
        }
        values.iter_mut().for_each(|own| own.retain(|(name, _)| kept.contains(name)));
        let settings = frames.swap_remove(frames.len().min(2) - 1);
        Self { script, steps, values, settings }
    }

    /// Gives the object what all its passes share, and tells what was taken.
    pub fn add_shared(
        &self,
        material: &Material,
        object: &mut Draw<Shaders>,
        search: &mut Search,
        opening: &mut Opening,
    ) {
        let Script { path, bases, scene, declared, .. } = self.script;
        let mut set: BTreeSet<_> = self.values.iter().flatten().map(|(name, _)| name).collect();
        for (sampler, texture) in &self.settings.textures {
            let is_open = sampler != MAIN_TEXTURE && object.textures.iter().all(|(filled, _)| filled != sampler);
            if let TextureValue::Guid(guid) = texture
                && is_open
                && declared.contains_key(sampler)
            {
                object.textures.push((sampler.clone(), picture_of(path, sampler, guid, search, opening).texture));
                set.insert(sampler);
            }
        }
        let is_free = |keyword: &String| material.properties.iter().all(|it| !it.keywords.contains(keyword));
        let keywords =
            self.settings.keywords.iter().filter(|(keyword, on)| **on && is_word(keyword) && is_free(keyword));
        object.shaders.defines.splice(0..0, keywords.map(|(keyword, _)| (format!("{WISHED}{keyword}"), "1".into())));

        let set: Vec<_> =
            set.iter().filter(|name| declared.contains_key(**name)).map(|name| format!("`{name}`")).collect();
        let passes: Vec<_> = self.steps.iter().map(|step| step.pass.to_string()).collect();
        let mut deeds = Vec::from_iter((!set.is_empty()).then(|| format!("sets {}", set.join(", "))));
        if !passes.is_empty() {
            deeds.push(format!("blits with pass {}", passes.join(", ")));
        }
        if !deeds.is_empty() {
            let mut message = format!("{} {}", file_name(path), deeds.join(" and "));
            message.extend(scene.iter().map(|scene| format!(", with its fields as in {}", file_name(scene))));
            opening.diagnostics.push(Diagnostic::note(message).at(material.passes.first().map(|it| it.place.clone())));
        }
        opening.dependencies.extend(bases.iter().chain([path]).chain(scene).cloned());
    }

    /// `passes` has a draw for each of the material's.
    pub fn arrange(self, mut passes: Vec<Draw<Shaders>>) -> Vec<Draw<Shaders>> {
        // A property that the script fills with what cannot be told gets a placeholder, as any other sampler does.
        let is_unknown = |(sampler, texture): &(String, Texture)| {
            matches!(texture.source, TextureSource::Image(ImageSource::Solid(_)))
                && self.settings.textures.contains_key(sampler)
        };
        passes.iter_mut().for_each(|draw| draw.textures.retain(|texture| !is_unknown(texture)));
        if self.steps.is_empty() {
            passes.iter_mut().for_each(|draw| _ = draw.uniforms.splice(0..0, self.values[0].iter().cloned()));
            return passes;
        }
        let varying = varying_names(&self.values);
        let mut draws = Vec::new();
        for (step, values) in self.steps.into_iter().zip(self.values) {
            let Some(mut draw) = passes.get(step.pass).cloned() else { continue };
            draw.uniforms.splice(0..0, values);
            draw.state.depth_test = Compare::Always;
            draw.state.depth_write = false;
            draw.shaders.shading.offscreen = Some(step.offscreen);
            varying.iter().for_each(|name| label_with_blit(&mut draw.shaders.hints, name, draws.len() + 1));
            draws.push(draw);
        }
        draws
    }
}

/// The uniforms whose value is not the same in each step.
fn varying_names(values: &[Vec<(String, Binding)>]) -> BTreeSet<String> {
    let mut first = BTreeMap::new();
    let differing = values.iter().flatten().filter(|(name, binding)| *first.entry(name).or_insert(binding) != binding);
    differing.map(|(name, _)| name.clone()).collect()
}

/// Each value of such a uniform has a slider of its own.
fn label_with_blit(hints: &mut Vec<Hint>, name: &str, number: usize) {
    if hints.iter().all(|hint| hint.name != name) {
        hints.push(Hint { name: name.into(), ..Hint::default() });
    }
    for hint in hints.iter_mut().filter(|hint| hint.name == name) {
        hint.label = Some(format!("{}, blit {number}", hint.label.as_deref().unwrap_or(name)));
    }
}

/// Of the materials that the script blits with, those that have the shader, and whether the script says that they do.
fn blitting_materials(script: &Script) -> (Vec<usize>, bool) {
    let frame = script.recording.usual_frame();
    let used = || frame.blits.iter().filter_map(|blit| Some((blit.material?, &blit.settings)));
    let shader_of = |material: usize| &frame.materials[material].shader;
    let sure: Vec<_> =
        used().map(|(material, _)| material).filter(|it| script.assets.contains(shader_of(*it))).collect();
    if !sure.is_empty() {
        return (sure, true);
    }
    let shared = |settings: &Settings| {
        settings
            .values
            .keys()
            .chain(settings.textures.keys())
            .filter(|name| script.declared.contains_key(*name))
            .count()
    };
    let unknown = used().filter(|(material, _)| *shader_of(*material) == Asset::Unknown);
    (Vec::from_iter(unknown.max_by_key(|(_, settings)| shared(settings)).map(|(material, _)| material)), false)
}

/// Of all the script's materials together. Those that are known to have the shader win.
fn settings_by_frame(script: &Script) -> Vec<Settings> {
    let materials = &script.recording.usual_frame().materials;
    let mut order: Vec<_> = (0..materials.len()).collect();
    order.sort_by_key(|at| (script.assets.contains(&materials[*at].shader), materials[*at].shader == Asset::Unknown));
    let frames = script.recording.frames.iter();
    frames.map(|frame| script.recording.on_request.clone().with(&frame.settings_of(&order))).collect()
}

fn bindings_of(step: &Step) -> Vec<(String, Binding)> {
    Settings::bindings(&step.settings, step.offscreen.target.as_ref().map_or(&WHOLE, |target| &target.size))
}

/// A script gives four numbers for each vector, whatever the shader declares.
fn fitted(numbers: &[f64], declaration: &Declaration) -> Vec<f64> {
    let Type::Vector(_, size) = declaration.ty else { return numbers.to_vec() };
    let sized =
        |vector: &[f64]| (0..size.into()).map(|at: usize| vector.get(at).copied().unwrap_or(0.0)).collect::<Vec<_>>();
    match (declaration.is_array, size) {
        (false, _) => sized(numbers),
        (true, 1) => numbers.to_vec(),
        (true, _) => numbers.chunks(4).flat_map(sized).collect(),
    }
}
