//! An object's `from`: a file as it opens alone, with the object's own fields laid over it.
//!
//! Its draws take the object's place, and its passes run just before the object's. The camera, the lights and the
//! background stay the scene's.

use super::Opening;
use crate::dialect::{Clues, Shaders};
use crate::plan::{Draw, Pass, Plan, TextureSource};
use crate::source::{Diagnostic, Place, extension, likely_spelling};
use std::path::PathBuf;

/// What an object's `from` names.
#[derive(Clone)]
pub struct Embedded {
    pub paths: Vec<PathBuf>,
    /// Which of the file's materials, by its name or its number from 1.
    pub choice: Option<(String, Place)>,
    pub place: Place,
}

/// Opens the files of each object that has a `from`.
pub fn open_all(opening: &mut Opening) {
    let Some(mut plan) = opening.plan.take() else { return };
    if let Some((sound, first)) = opening.sound.as_mut().zip(plan.passes.last().and_then(|pass| pass.draws.first())) {
        share_with_sound(sound, first);
    }
    expand(&mut plan, |object| {
        let had_sound = opening.sound.is_some();
        let (mut inner, is_bare) =
            open(object.shaders.embedded.as_ref()?, opening).unwrap_or((Plan::single(Vec::new()), false));
        if let Some(sound) = opening.sound.as_mut().filter(|_| !had_sound) {
            share_with_sound(sound, object);
        }
        let is_alone = inner.draws().count() == 1;
        for pass in &mut inner.passes {
            for draw in &mut pass.draws {
                lay_over(draw, object, pass.targets.is_empty());
                draw.shaders.awaits_passes = is_bare;
                if !is_alone {
                    keep_own_names(&mut draw.shaders);
                }
            }
        }
        Some(inner)
    });
    opening.plan = Some(plan);
}

/// Lets the host of each such object add its passes, as it does for a file that is opened alone.
pub fn arrange_embedded(plan: &mut Plan<Shaders>, mut clues: impl FnMut(&Shaders) -> Clues) {
    if plan.draws().all(|(_, draw)| !draw.shaders.awaits_passes) {
        return;
    }
    expand(plan, |draw| {
        draw.shaders.awaits_passes.then(|| {
            let mut inner = Plan::single(vec![draw.clone()]);
            draw.shaders.host().arrange(&clues(&draw.shaders), &mut inner);
            inner.draws_mut().for_each(|own| own.motion.values = draw.motion.values.clone());
            inner
        })
    });
}

/// With whether it is one bare draw, for its host to arrange.
fn open(embedded: &Embedded, outer: &mut Opening) -> Option<(Plan<Shaders>, bool)> {
    let refusal = |reason: String, place: &Place| Diagnostic::error(reason).at(place.clone());
    if embedded.paths.iter().any(|path| extension(path) == "ron") {
        outer.diagnostics.push(refusal(
            "`from` names a shader, a page, a script or an export, and no scene".into(),
            &embedded.place,
        ));
        return None;
    }
    let open = |choice| {
        let mut inner = Opening { choice, values: outer.values.clone(), ..Opening::new(outer.files) };
        inner.open_files(&embedded.paths);
        inner
    };
    let mut inner = open(0);
    if let Some((name, place)) = embedded.choice.as_ref().filter(|_| !inner.choices.is_empty()) {
        let by_number = || name.parse::<usize>().ok()?.checked_sub(1).filter(|at| *at < inner.choices.len());
        match inner.choices.iter().position(|it| it == name).or_else(by_number) {
            Some(0) => {}
            Some(choice) => inner = open(choice),
            None => {
                let hint = match likely_spelling(name, inner.choices.iter().map(String::as_str)) {
                    Some(likely) => format!("did you mean `{likely}`?"),
                    None => format!("the choices are {}", inner.choices.join(", ")),
                };
                inner.diagnostics = vec![refusal(format!("this file has no `{name}`; {hint}"), place)];
            }
        }
    }
    inner.documents.retain(|path| !outer.documents.contains(path));
    outer.documents.append(&mut inner.documents);
    outer.sound = outer.sound.take().or(inner.sound);
    outer.dependencies.append(&mut inner.dependencies);
    outer.mappings.append(&mut inner.mappings);
    for diagnostic in inner.diagnostics {
        let place = diagnostic.place.clone().unwrap_or_else(|| embedded.place.clone());
        outer.diagnostics.push(diagnostic.at(place));
    }
    Some((inner.plan?, inner.bare))
}

/// A sound shader is no object, and takes its values from one.
fn share_with_sound(sound: &mut Draw<Shaders>, object: &Draw<Shaders>) {
    let host = sound.shaders.host;
    lay_over(sound, object, false);
    sound.textures.extend(object.textures.iter().cloned());
    sound.shaders.host = host;
}

/// `is_shown` tells whether the draw goes into the picture, where the file is opened alone.
fn lay_over(draw: &mut Draw<Shaders>, object: &Draw<Shaders>, is_shown: bool) {
    fn put_first<T: Clone>(own: &mut Vec<(String, T)>, given: &[(String, T)]) {
        own.retain(|(name, _)| given.iter().all(|(other, _)| other != name));
        own.splice(..0, given.iter().cloned());
    }
    put_first(&mut draw.uniforms, &object.uniforms);
    draw.motion.values = object.motion.values.clone();
    put_first(&mut draw.attributes, &object.attributes);
    put_first(&mut draw.shaders.defines, &object.shaders.defines);
    // They are put in once the buffers of both have one numbering.
    draw.textures.retain(|(name, _)| object.textures.iter().all(|(other, _)| other != name));

    let (own, given) = (&mut draw.shaders, &object.shaders);
    own.name = given.name.clone();
    own.host = given.host.or(own.host);
    own.names = given.names.clone();
    own.flip_stated = given.flip_stated.clone();
    own.srgb_stated = given.srgb_stated.clone();
    own.staging = given.staging.clone();
    own.scene_object = given.scene_object.clone();
    own.colours.extend(given.colours.iter().cloned());
    own.upright.extend(given.upright.iter().cloned());
    own.doubts.retain(|(doubted, _)| given.names.iter().all(|(name, _)| name != doubted));
    own.doubts.retain(|(doubted, _)| given.defines.iter().all(|(name, _)| name != doubted));
    own.uniform_list = given.uniform_list.clone();
    if is_shown {
        take_place_and_state(draw, object);
    }
}

fn take_place_and_state(draw: &mut Draw<Shaders>, object: &Draw<Shaders>) {
    let (own, given) = (&mut draw.shaders.stated, object.shaders.stated);
    draw.transform = object.transform * draw.transform;
    draw.motion.place = object.motion.place.clone();
    draw.instances = object.instances.clone();
    draw.raster = object.raster;
    if given.geometry {
        draw.geometry = object.geometry.clone();
    }
    if given.blend {
        draw.state.blend = object.state.blend;
    }
    if given.depth {
        draw.state.depth_test = object.state.depth_test;
        draw.state.depth_write = object.state.depth_write;
    }
    if given.cull {
        draw.state.cull = object.state.cull;
    }
    if given.primitive {
        draw.state.primitive = object.state.primitive;
    }
    draw.state.colour_mask = std::array::from_fn(|at| draw.state.colour_mask[at] && object.state.colour_mask[at]);
    own.geometry |= given.geometry;
    own.blend |= given.blend;
    own.depth |= given.depth;
    own.cull |= given.cull;
    own.primitive |= given.primitive;
    own.order = given.order;
}

/// One pass need not declare what another does.
fn keep_own_names(shaders: &mut Shaders) {
    let Shaders { names, stages, .. } = shaders;
    names.retain(|(name, _)| stages.values().flatten().any(|code| code.code().contains(name)));
}

/// Puts a plan in the place of each draw for which there is one. That plan's buffers count from 0, but for the
/// textures that the draw had already, which are the scene's.
fn expand(plan: &mut Plan<Shaders>, mut plan_for: impl FnMut(&Draw<Shaders>) -> Option<Plan<Shaders>>) {
    for mut pass in std::mem::take(&mut plan.passes) {
        for object in std::mem::take(&mut pass.draws) {
            let Some(mut inner) = plan_for(&object) else {
                pass.draws.push(object);
                continue;
            };
            take_buffers(plan, &mut inner, &object);
            plan.opaque |= inner.opaque;
            for Pass { targets, clear, mut draws } in inner.passes {
                if targets.is_empty() {
                    pass.draws.append(&mut draws);
                } else {
                    plan.passes.push(Pass { targets, clear, draws });
                }
            }
        }
        plan.passes.push(pass);
    }
}

fn take_buffers(plan: &mut Plan<Shaders>, inner: &mut Plan<Shaders>, object: &Draw<Shaders>) {
    let first = plan.buffers.len();
    let mut renamed = Vec::new();
    for mut buffer in std::mem::take(&mut inner.buffers) {
        let is_free = |name: &String| plan.buffers.iter().all(|other| other.name != *name);
        if !is_free(&buffer.name) {
            // A sampler finds a buffer by its name.
            renamed.push((buffer.name.clone(), TextureSource::Buffer(plan.buffers.len()).into()));
            buffer.name = (2..).map(|count| format!("{} {count}", buffer.name)).find(is_free).unwrap_or_default();
        }
        plan.buffers.push(buffer);
    }
    inner.passes.iter_mut().flat_map(|pass| &mut pass.targets).for_each(|target| *target += first);
    for draw in inner.draws_mut() {
        draw.textures.retain(|texture| !object.textures.contains(texture));
        for (_, texture) in &mut draw.textures {
            if let TextureSource::Buffer(index) | TextureSource::Depth(index) = &mut texture.source {
                *index += first;
            }
        }
        draw.textures.splice(..0, object.textures.iter().cloned());
        draw.textures.extend(renamed.iter().cloned());
    }
}
