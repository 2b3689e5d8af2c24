//! A ShaderLab file as draws: one for each pass and light, all on the same mesh.

use super::lab::{self, LightMode, Material, Value};
use super::library::{self, ALPHA_TO_MASK, plain_texture};
use super::pragmas::WISHED;
use super::{Unity, is_shader_lab, screen, stencil, urp};
use crate::dialect::shading::LIGHT_LIMIT;
use crate::dialect::{Hint, Opening, Shaders, project_files};
use crate::plan::{Binding, Camera, Draw, Geometry, MeshSource, Plan, RenderState, Shape, StageMap};
use crate::source::{Files, extension};
use crate::syntax::Snippet;
use glam::Vec3;
use std::path::Path;

/// Not black, so that outlines and darkening blends show.
const BACKDROP: [f32; 4] = [0.16, 0.2, 0.26, 1.0];

/// A lone material, on Unity's Plane.
pub fn open(file: &Snippet, opening: &mut Opening) {
    let object = Draw::full_screen(Shaders::default());
    let Some(material) = read(file, &object, 1, opening) else { return };
    if material.has_both {
        opening.choices = vec!["Built-in pipeline".into(), urp::TITLE.into()];
    }
    let mut plan = Plan::single(draws(&material, &object, 1));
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
    let has_own_stencil = plan.draws().any(|(_, draw)| draw.raster.stencil.is_some());
    for pass in plan.passes.iter_mut().filter(|pass| pass.draws.iter().any(|draw| file_of(draw).is_some())) {
        let mut queued = Vec::new();
        for object in std::mem::take(&mut pass.draws) {
            match file_of(&object).map(|file| read(&file, &object, lights, opening)) {
                Some(Some(material)) => queued.push((material.queue, draws(&material, &object, lights))),
                Some(None) => {}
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
    if !has_own_stencil {
        stencil::drop_if_untested(&mut plan);
    }
    if opening.is_alone && !has_own_stencil {
        stencil::add_stand_in(&mut plan, &mut opening.diagnostics);
    }
    opening.plan = Some(plan);
}

/// What the user sets wins over the object's uniforms.
fn read(file: &Snippet, object: &Draw<Shaders>, lights: u8, opening: &mut Opening) -> Option<Material> {
    let in_scene = object.uniforms.iter().filter_map(|(name, binding)| match binding {
        Binding::Value(numbers) => Some((name, numbers)),
        Binding::Input { .. } => None,
    });
    let set = opening.values.iter().rev().map(|(name, numbers)| (name, numbers)).chain(in_scene);
    let given = |property: &str| set.clone().find(|(name, _)| *name == property)?.1.first().copied();
    let files = opening.files;
    let find = |name: &str| find_shader(name, file, files);
    let prefers_urp = (opening.scene.is_none() && opening.choice == 1) || urp::is_chosen(&object.shaders);
    let context = lab::Context { given: &given, find: &find, further_lights: lights > 1, prefers_urp };
    let mut material = lab::read(file, &context).map_err(|error| opening.diagnostics.push(*error)).ok()?;
    opening.diagnostics.append(&mut material.warnings);
    Some(material)
}

/// Looks in the user's own folder first, and then in the rest of its `Assets` or its package.
fn find_shader(name: &str, user: &Snippet, files: &dyn Files) -> Option<Snippet> {
    let own = user.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let whole = std::path::absolute(own).unwrap_or_default();
    let is_package = |folder: &&Path| files.stamp(&folder.join("package.json")).is_some();
    let package = || own.ancestors().chain(whole.ancestors()).find(is_package).map(Path::to_owned);
    let folders = [Some(own.to_owned()), super::assets_folder(&user.path).or_else(package)];
    let paths = folders.into_iter().flatten().flat_map(|folder| project_files(&folder, files));
    paths.filter(|path| extension(path) == "shader").find_map(|path| {
        let text = files.text(&path).ok().filter(|text| lab::shader_name(text) == Some(name))?;
        Some(Snippet::whole(path.strip_prefix(".").unwrap_or(&path), text))
    })
}

/// What the object states for itself wins over the material.
fn draws(material: &Material, object: &Draw<Shaders>, lights: u8) -> Vec<Draw<Shaders>> {
    let mut shared = object.clone();
    let stated = object.shaders.stated;
    if !stated.geometry {
        shared.geometry = MeshSource::from(Shape::UnityPlane).into();
    }
    shared.shaders.host = Some(&Unity);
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
                shared.shaders.hints.push(Hint { name: format!("{name}_ST"), label, ..property.hint.clone() });
                if !screen::is_from_screen(&name) && !is_grabbed(&name) {
                    shared.textures.push((name, plain_texture(default)));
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
