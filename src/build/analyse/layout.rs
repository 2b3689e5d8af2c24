//! Lets each draw's host fill in what the scene and the options leave open: geometry, state and passes.

use super::shaders::ShaderParser;
use crate::build::Options;
use crate::dialect::{Opening, Shaders, shading, usual};
use crate::plan::{AssetFile, Draw, ImageSource, Plan};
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
        first.host().arrange(&parser.clues(&first), &mut plan);
    }
    crate::dialect::arrange_embedded(&mut plan, |shaders| parser.clues(shaders));
    shading::leave_given_samplers(&mut plan, |sampler| options.textures.iter().any(|(name, _)| name == sampler));
    if opening.is_alone {
        shading::add_backdrop(&mut plan);
    }
    for (name, path) in &options.textures {
        opening.dependencies.push(path.clone());
        match scene::asset_file(path, opening.files) {
            Ok(file) => plan.draws_mut().for_each(|draw| give_picture(draw, name, &file)),
            Err(reason) => opening.diagnostics.push(Diagnostic::error(reason)),
        }
    }
    crate::build::parts::apply_materials(&mut plan, |shaders| parser.written(shaders), opening);
    shading::arrange(&mut plan);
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

/// A new picture is read and sampled as the old one was.
fn give_picture(draw: &mut Draw<Shaders>, name: &str, file: &AssetFile) {
    let listed = draw.textures.iter().find(|(it, _)| it == name).map(|(_, texture)| texture.clone());
    let earlier = listed.or_else(|| draw.shaders.host().texture(name));
    let texture = earlier.unwrap_or_else(|| ImageSource::Pattern.into()).with_file(file.clone());
    draw.textures.retain(|(it, _)| it != name);
    draw.textures.push((name.into(), texture));
    draw.shaders.upright.push(name.into());
}
