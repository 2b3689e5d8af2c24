//! What a plan may hold that the page's player cannot draw.

use crate::plan::{Binding, Draw, Filter, Geometry, ImageSource, Input, Plan, Raster, SamplingDetails, TextureSource};

/// The first such thing, in the scene's words.
pub fn unplayable(plan: &Plan) -> Option<&'static str> {
    if plan.buffers.iter().any(|buffer| buffer.srgb || buffer.multisampled || buffer.start.is_some()) {
        return Some("a buffer with `srgb`, `samples` or `start`");
    }
    if plan.buffers.iter().any(|buffer| buffer.is_cube()) {
        return Some("Shadertoy's Cube A");
    }
    plan.draws().find_map(|(_, draw)| in_draw(draw))
}

fn in_draw(draw: &Draw) -> Option<&'static str> {
    let is_recorded =
        |binding: &Binding| matches!(binding, Binding::Input { input: Input::Recorded(_) | Input::Orbiting(_), .. });
    let textures = || draw.textures.iter().map(|(_, texture)| texture);
    let found = [
        (matches!(draw.geometry, Geometry::Arrays(_)), "an `Arrays` mesh"),
        (
            Raster { depth_offset: None, ..draw.raster } != Raster::default(),
            "a viewport, scissor, stencil or their kin",
        ),
        (draw.state.blend.is_some_and(|it| it.operation != it.alpha_operation), "an `alpha_operation`"),
        (draw.uniforms.iter().any(|(_, binding)| is_recorded(binding)), "a `Recorded` or `Orbit` value"),
        (textures().any(|it| matches!(it.source, TextureSource::Image(ImageSource::Texels(_)))), "`Texels`"),
        (
            textures().any(|it| it.details != SamplingDetails::default()),
            "`magnify`, `anisotropy`, `compare` or several wraps",
        ),
        (textures().any(|it| it.filter.has_mipmaps() && it.filter != Filter::Mipmap), "this mipmap filter"),
    ];
    found.into_iter().find_map(|(is_there, what)| is_there.then_some(what))
}
