//! A ShaderLab file as draws: one for each pass and light, all on the same mesh.

use super::csharp::MAIN_TEXTURE;
use super::lab::{self, LightMode, Material, Purpose, Value};
use super::library::{self, ALPHA_TO_MASK, SKYBOX, plain_texture};
use super::pragmas::WISHED;
use super::project::{self, Mat, Script, Search};
use super::scripted::Scripted;
use super::{Unity, company, is_shader_lab, meshes, screen, stencil, urp};
use crate::dialect::shading::LIGHT_LIMIT;
use crate::dialect::{Hint, Opening, Shaders};
use crate::plan::{Binding, Camera, Draw, Geometry, MeshSource, Motif, Plan, RenderState, StageMap};
use crate::source::{Diagnostic, extension, file_name};
use crate::syntax::Snippet;
use glam::Vec3;

/// Not black, so that outlines and darkening blends show.
const BACKDROP: [f32; 4] = [0.16, 0.2, 0.26, 1.0];

/// The macro in which an object keeps the choice that follows its file's `#`. No program sees it.
const CHOICE: &str = "FESCUE_CHOICE";

pub fn choice_macro(title: &str) -> Option<(String, String)> {
    Some((CHOICE.into(), title.into()))
}

fn choice_of(object: &Draw<Shaders>) -> Option<&str> {
    object.shaders.defines.iter().find(|(name, _)| name == CHOICE).map(|(_, title)| title.as_str())
}

/// A lone material, on the mesh that suits it.
pub fn open(file: &Snippet, opening: &mut Opening) {
    let mut object = Draw::full_screen(Shaders::default());
    let mut search = Search::new(opening.files);
    let mats = search.materials_of(&file.path);
    let mat = mats.get(opening.choice);
    if opening.choice == mats.len() + 1 {
        object.shaders.defines.extend(choice_macro(urp::TITLE));
    }
    let Some(mut material) = read(file, &object, 1, opening, mat) else { return };
    opening.choices = mats.iter().map(Mat::title).collect();
    if material.has_both {
        opening.choices.extend(["Built-in pipeline".into(), urp::TITLE.into()]);
    } else if !mats.is_empty() {
        opening.choices.push("No material".into());
    }
    if let Some(mat) = mat {
        let message = format!("the properties are set by {}", mat.path.display());
        let place = material.properties.first().and_then(|property| property.hint.place.clone());
        opening.diagnostics.extend(place.map(|place| Diagnostic::note(message).at(place)));
        mat.apply(&mut material, &mut object, &mut search, opening);
    }
    let mut plan = Plan::single(finished_draws(file, material, mat, &object, 1, &mut search, opening));
    company::add(&mut plan, &mut opening.diagnostics);
    stencil::drop_if_untested(&mut plan);
    stencil::add_stand_in(&mut plan, &mut opening.diagnostics);
    plan.passes[0].clear = Some(BACKDROP);
    plan.opaque = true;
    // From this side, the Plane's texture stands upright and reads from left to right.
    plan.camera = Camera { direction: Vec3::new(-0.25, 0.9, 1.0), left_handed: true, ..Camera::default() };
    opening.plan = Some(plan);
}

/// In a scene, puts a material's passes in the place of each object that names a ShaderLab file,
/// and orders the objects by their queues.
pub fn unfold(opening: &mut Opening) {
    let Some(mut plan) = opening.plan.take() else { return };
    let lights = plan.lights.lights.len().min(LIGHT_LIMIT.into()) as u8;
    let file_of = |draw: &Draw<Shaders>| {
        draw.shaders.stages.values().rev().flatten().find(|file| is_shader_lab(file.code())).cloned()
    };
    let mut search = Search::new(opening.files);
    let has_own_stencil = plan.draws().any(|(_, draw)| draw.raster.stencil.is_some());
    for pass in plan.passes.iter_mut().filter(|pass| pass.draws.iter().any(|draw| file_of(draw).is_some())) {
        let mut queued = Vec::new();
        for object in std::mem::take(&mut pass.draws) {
            match file_of(&object).map(|file| unfolded(&file, object.clone(), lights, &mut search, opening)) {
                Some(draws) => queued.extend(draws),
                // A backdrop stays behind everything.
                None if object.geometry == Geometry::FullScreen && queued.is_empty() => {
                    queued.push((i32::MIN, vec![object]))
                }
                None => queued.push((lab::GEOMETRY_QUEUE, vec![object])),
            }
        }
        queued.sort_by_key(|(queue, _)| *queue);
        pass.draws = queued.into_iter().flat_map(|(_, draws)| draws).collect();
    }
    if opening.is_alone && !has_own_stencil {
        company::add(&mut plan, &mut opening.diagnostics);
    }
    if !has_own_stencil {
        stencil::drop_if_untested(&mut plan);
    }
    if opening.is_alone && !has_own_stencil {
        stencil::add_stand_in(&mut plan, &mut opening.diagnostics);
    }
    opening.plan = Some(plan);
}

/// What the user sets wins over the object's uniforms, and those over the `.mat`.
fn read(
    file: &Snippet,
    object: &Draw<Shaders>,
    lights: u8,
    opening: &mut Opening,
    mat: Option<&Mat>,
) -> Option<Material> {
    let in_scene = object.uniforms.iter().filter_map(|(name, binding)| match binding {
        Binding::Value(numbers) => Some((name, numbers)),
        Binding::Input { .. } => None,
    });
    let set = opening.values.iter().rev().map(|(name, numbers)| (name, numbers)).chain(in_scene);
    let given = |property: &str, is_integer: bool| match set.clone().find(|(name, _)| *name == property) {
        Some((_, numbers)) => numbers.first().copied(),
        None => Some(mat?.numbers(property, 1, is_integer)?.0[0]),
    };
    let files = opening.files;
    let find = |name: &str| project::find_shader(name, file, files);
    let prefers_urp = choice_of(object).is_some_and(|title| title.eq_ignore_ascii_case(urp::TITLE));
    let context = lab::Context { given: &given, find: &find, further_lights: lights > 1, prefers_urp };
    let mut material = lab::read(file, &context).map_err(|error| opening.diagnostics.push(*error)).ok()?;
    opening.diagnostics.append(&mut material.warnings);
    Some(material)
}

/// The queue, and the draws.
fn unfolded(
    file: &Snippet,
    mut object: Draw<Shaders>,
    lights: u8,
    search: &mut Search,
    opening: &mut Opening,
) -> Option<(i32, Vec<Draw<Shaders>>)> {
    let mats;
    let mut mat = None;
    if let Some(title) = choice_of(&object).filter(|title| extension(title.as_ref()) == "mat") {
        mats = search.materials_of(&file.path);
        mat = mats.iter().filter(|mat| mat.title().eq_ignore_ascii_case(title)).min_by_key(|mat| mat.title() != title);
        if mat.is_none() {
            let message = format!("no material {title} of this project uses {}", file_name(&file.path));
            opening.diagnostics.push(Diagnostic::error(message).at(object.shaders.scene_object.clone()));
        }
    }
    let mut material = read(file, &object, lights, opening, mat)?;
    if let Some(mat) = mat {
        mat.apply(&mut material, &mut object, search, opening);
    }
    Some((material.queue, finished_draws(file, material, mat, &object, lights, search, opening)))
}

/// With their mesh, and what a script gives them. In a scene with other objects, the scene takes the script's place.
fn finished_draws(
    file: &Snippet,
    mut material: Material,
    mat: Option<&Mat>,
    object: &Draw<Shaders>,
    lights: u8,
    search: &mut Search,
    opening: &mut Opening,
) -> Vec<Draw<Shaders>> {
    let mut object = object.clone();
    if !object.shaders.stated.geometry {
        object.geometry = MeshSource::from(meshes::shape_for(&material, file.code(), opening.is_alone)).into();
    }
    let script = if opening.is_alone && !material.is_urp { Script::of(file, material.purpose, search) } else { None };
    let Some(script) = script else { return draws(&material, &object, lights, opening.is_alone) };
    let scripted = Scripted::new(&script, &mut material, mat.is_some(), &object);
    scripted.add_shared(&material, &mut object, search, opening);
    scripted.arrange(draws(&material, &object, lights, true))
}

/// What the object states for itself wins over the material.
fn draws(material: &Material, object: &Draw<Shaders>, lights: u8, is_alone: bool) -> Vec<Draw<Shaders>> {
    let mut shared = object.clone();
    shared.shaders.host = Some(&Unity);
    shared.shaders.defines.retain(|(name, _)| name != CHOICE);
    if material.purpose == Purpose::Screen && is_alone {
        shared.shaders.defines.push((screen::BLIT.into(), "1".into()));
        if material.passes.iter().flat_map(|pass| &pass.code).any(|code| screen::numbers_corners(code.code())) {
            shared.shaders.defines.push((screen::CORNER_IN_Z.into(), "1".into()));
        }
    } else if material.purpose == Purpose::Skybox {
        shared.shaders.defines.push((SKYBOX.into(), "1".into()));
    } else if material.purpose == Purpose::PaintedMesh && is_alone {
        shared.shaders.defines.push((meshes::SHOWS_COLOURS.into(), "1".into()));
    }
    if material.is_urp {
        urp::adopt(&mut shared.shaders);
    }
    // The built-in pipeline draws its depth texture beforehand, with the passes for shadows.
    shared.shaders.shading.in_depth_prepass = material.casts_shadows && !material.is_urp;
    let is_grabbed = |name: &str| material.passes.iter().flat_map(|pass| &pass.grabs).any(|grab| grab.sampler == name);
    shared.sort = (material.queue > lab::LAST_OPAQUE_QUEUE).then_some(material.queue);
    let keywords = material.properties.iter().filter_map(|property| property.keyword.as_ref());
    shared.shaders.defines.splice(0..0, keywords.map(|keyword| (format!("{WISHED}{keyword}"), "1".into())));
    for property in &material.properties {
        let name = property.hint.name.clone();
        shared.shaders.hints.push(property.hint.clone());
        shared.shaders.shading.srgb.extend(property.is_srgb.then(|| name.clone()));
        match &property.value {
            Value::Numbers(numbers) => shared.uniforms.push((name, Binding::Value(numbers.clone()))),
            Value::Texture(default) => {
                let label = property.hint.label.as_ref().map(|label| format!("{label}: tiling, offset"));
                let origin = property.tiling_origin.clone();
                shared.shaders.hints.push(Hint { name: format!("{name}_ST"), label, origin, ..property.hint.clone() });
                if !screen::is_from_screen(&name) && !is_grabbed(&name) {
                    let is_sprite = property.is_per_renderer && name == MAIN_TEXTURE && is_alone;
                    let texture = if is_sprite { Motif::Sprite.plain().into() } else { plain_texture(default) };
                    shared.textures.push((name, texture));
                }
            }
        }
    }
    let mut draws = Vec::new();
    for pass in &material.passes {
        for light in if pass.mode == LightMode::ForwardAdd { 1..lights } else { 0..1 } {
            let mut draw = with_pass(shared.clone(), pass);
            draw.uniforms.extend(library::light(light));
            draws.push(draw);
        }
    }
    draws
}

fn with_pass(mut draw: Draw<Shaders>, pass: &lab::Pass) -> Draw<Shaders> {
    draw.shaders.stages = StageMap::pair(pass.code.clone(), pass.code.clone());
    let mut macros = Vec::from_iter(pass.mode.macro_name());
    if pass.alpha_to_mask {
        macros.push(ALPHA_TO_MASK);
    }
    draw.shaders.defines.extend(macros.into_iter().map(|name| (name.to_owned(), "1".to_owned())));

    draw.shaders.defines.extend(pass.macros.iter().cloned());
    draw.shaders.shading.screen = pass.grabs.clone();

    let (own, stated) = (draw.state, &mut draw.shaders.stated);
    draw.state = RenderState { primitive: own.primitive, ..pass.state };
    draw.raster.stencil = draw.raster.stencil.or(pass.stencil);
    draw.raster.depth_offset = draw.raster.depth_offset.or(pass.offset);
    if stated.cull {
        draw.state.cull = own.cull;
    }
    if stated.depth {
        draw.state.depth_test = own.depth_test;
        draw.state.depth_write = own.depth_write;
    }
    match own.blend {
        _ if !stated.blend => {}
        // A further light is added, whatever the object's own blending.
        Some(blend) if pass.mode == LightMode::ForwardAdd => draw.state.blend = Some(lab::adding(blend.colour.0)),
        None if pass.mode == LightMode::ForwardAdd => stated.blend = false,
        blend => draw.state.blend = blend,
    }
    draw
}
