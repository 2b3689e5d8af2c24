//! Lets each draw's host fill in what the scene and the options leave open: geometry, state and passes.

use super::shaders::ShaderParser;
use crate::build::Options;
use crate::dialect::{Opening, Shaders, shading, usual};
use crate::plan::{AssetFile, Draw, ImageSource, Plan, camera_named};
use crate::scene;
use crate::source::Diagnostic;

pub fn complete(
    mut plan: Plan<Shaders>,
    options: &Options,
    parser: &mut ShaderParser,
    opening: &mut Opening,
) -> Plan<Shaders> {
    for draw in plan.draws_mut() {
        furnish(draw, parser);
        opening.diagnostics.extend(usual::other_stages(&parser.clues(&draw.shaders)));
    }
    let first = plan.draws().next().map(|(_, draw)| draw.shaders.clone());
    if let Some(first) = first
        && opening.bare
    {
        let clues = parser.clues(&first);
        first.host().arrange(&clues, &mut plan);
        let sizing = first.host().sizing_sampler(&clues);
        if let Some((_, path)) = options.textures.iter().rfind(|(name, _)| Some(&**name) == sizing) {
            plan.size = crate::asset::picture_size(path);
        }
    }
    crate::dialect::arrange_embedded(&mut plan, |shaders| parser.clues(shaders));
    shading::leave_given_samplers(&mut plan, |sampler| options.textures.iter().any(|(name, _)| name == sampler));
    if opening.is_alone {
        shading::add_backdrop(&mut plan);
    }
    for (name, path) in &options.textures {
        let is_file = camera_named(path).is_none();
        opening.dependencies.extend(is_file.then(|| path.clone()));
        match is_file.then(|| scene::asset_file(path, opening.files)).transpose() {
            Ok(file) => plan.draws_mut().chain(&mut opening.sound).for_each(|it| give_picture(it, name, file.as_ref())),
            Err(reason) => opening.diagnostics.push(Diagnostic::error(reason)),
        }
    }
    crate::build::parts::apply_materials(&mut plan, |shaders| parser.written(shaders), opening);
    shading::arrange(&mut plan);
    if let Some(mut sound) = opening.sound.take() {
        sound.shaders.defines.extend(options.defines.iter().cloned());
        crate::dialect::sound::add_pass(&mut plan, sound, |shaders| parser.clues(shaders));
    }
    plan
}

fn furnish(draw: &mut Draw<Shaders>, parser: &mut ShaderParser) {
    let mut offered = draw.clone();
    draw.shaders.host().furnish(&parser.clues(&draw.shaders), &parser.written(&draw.shaders), &mut offered);
    let stated = draw.shaders.stated;
    if !stated.geometry {
        draw.geometry = offered.geometry;
    }
    if !stated.blend {
        draw.state.blend = offered.state.blend;
    }
    if !stated.depth {
        draw.state.depth_test = offered.state.depth_test;
        draw.state.depth_write = offered.state.depth_write;
    }
    if !stated.cull {
        draw.state.cull = offered.state.cull;
    }
    if !stated.primitive {
        draw.state.primitive = offered.state.primitive;
    }
    draw.sort = offered.sort;
    // The first of a name wins, and the draw's own come first.
    draw.uniforms = offered.uniforms;
    draw.textures = offered.textures;
    draw.attributes = offered.attributes;
    draw.shaders.hints = offered.shaders.hints;
    draw.shaders.shading = offered.shaders.shading;
}

/// A new picture is read and sampled as the old one was. With no file, it is the camera's.
fn give_picture(draw: &mut Draw<Shaders>, name: &str, file: Option<&AssetFile>) {
    let listed = draw.textures.iter().find(|(it, _)| it == name).map(|(_, texture)| texture.clone());
    let earlier = listed.or_else(|| draw.shaders.host().texture(name));
    let earlier = earlier.unwrap_or_else(|| ImageSource::Pattern.into());
    let texture = file.map_or_else(|| earlier.with_camera(), |file| earlier.with_file(file.clone()));
    draw.textures.retain(|(it, _)| it != name);
    draw.textures.push((name.into(), texture));
    draw.shaders.upright.push(name.into());
}
