//! Textures for a draw that counts v from the top. Everywhere else, v = 0 is a picture's bottom row.

use crate::dialect::Shaders;
use crate::dialect::passes::{add_buffer, own_draw, pass};
use crate::plan::{Filter, ImageSource, Motif, Plan, Texture, TextureSource};

const TURN: &str = "uniform sampler2D _fe_source;\nin vec2 uv;\n\
    void main() { gl_FragColor = texture(_fe_source, vec2(uv.x, 1.0 - uv.y)); }\n";

/// Loads a sampler's picture with its top row first, unless the scene says which way up it goes.
pub fn load_from_top(texture: &mut Texture, sampler: &str, shaders: &Shaders) {
    let is_stated = shaders.flip_stated.iter().any(|name| name == sampler);
    let TextureSource::Image(image) = &mut texture.source else { return };
    match image {
        _ if !shaders.shading.v_from_top || is_stated => {}
        ImageSource::Files { flip, .. }
        | ImageSource::Embedded { flip, .. }
        | ImageSource::StandIn { flip, .. }
        | ImageSource::Camera { flip, .. } => {
            *flip = false;
        }
        ImageSource::Pattern | ImageSource::Sample => {
            let motif = if *image == ImageSource::Sample { Motif::Sample } else { Motif::Pattern };
            *image = ImageSource::StandIn { motif, red_only: false, flip: false, srgb: false };
        }
        _ => {}
    }
}

/// Such a draw reads a scene's buffer through an upside-down copy, made just before its pass.
pub(super) fn copy_buffers(plan: &mut Plan<Shaders>) {
    let named: Vec<_> = plan.buffers.iter().map(|buffer| buffer.name.clone()).collect();
    for mut reading in std::mem::take(&mut plan.passes) {
        let draws = reading.draws.iter_mut().filter(|draw| draw.shaders.shading.v_from_top);
        let mut copies = Vec::new();
        for (sampler, texture) in draws.flat_map(|draw| &mut draw.textures) {
            // A sampler finds a buffer by its name, before it takes its host's default.
            if let TextureSource::Image(ImageSource::Solid(_) | ImageSource::StandIn { .. }) = texture.source
                && let Some(buffer) = named.iter().position(|name| name == sampler)
            {
                texture.source = TextureSource::Buffer(buffer);
            }
            let (TextureSource::Buffer(source) | TextureSource::Depth(source)) = texture.source else { continue };
            let known = copies.iter().find(|(original, _)| *original == texture.source).map(|(_, copy)| *copy);
            let copy = known.unwrap_or_else(|| {
                let name = format!("({} from the top, {})", plan.buffers[source].name, plan.buffers.len());
                let copy = add_buffer(plan, &name, 32, plan.buffers[source].size.clone());
                let mut draw = own_draw(TURN.into());
                let original = Texture { filter: Filter::Nearest, ..texture.source.clone().into() };
                draw.textures.push(("_fe_source".into(), original));
                plan.passes.push(pass(Some(copy), draw));
                copies.push((texture.source.clone(), copy));
                copy
            });
            texture.source = TextureSource::Buffer(copy);
        }
        plan.passes.push(reading);
    }
}
