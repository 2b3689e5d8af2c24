//! `render_mode`, as render state.

use super::outline::Outline;
use super::uniforms::screen_of;
use crate::plan::{Blend, BlendOperation, Compare, Cull, Factor, RenderState};

const OF_BOTH: [&str; 8] = [
    "blend_mix",
    "blend_add",
    "blend_sub",
    "blend_mul",
    "blend_premul_alpha",
    "unshaded",
    "skip_vertex_transform",
    "world_vertex_coords",
];
const OF_CANVAS_ITEM: &str = "blend_disabled light_only";
const OF_SPATIAL: &str = "depth_draw_opaque depth_draw_always depth_draw_never depth_prepass_alpha depth_test_default \
    depth_test_disabled depth_test_inverted cull_back cull_front cull_disabled diffuse_lambert diffuse_lambert_wrap \
    diffuse_burley diffuse_toon specular_schlick_ggx specular_toon specular_disabled specular_occlusion_disabled \
    ensure_correct_normals shadows_disabled ambient_light_disabled fog_disabled sss_mode_skin wireframe \
    shadow_to_opacity vertex_lighting particle_trails alpha_to_coverage alpha_to_coverage_and_one debug_shadow_splits";

pub fn known(outline: &Outline) -> impl Iterator<Item = &'static str> + Clone + use<> {
    let own = if outline.is_spatial() { OF_SPATIAL } else { OF_CANVAS_ITEM };
    OF_BOTH.into_iter().chain(own.split_whitespace())
}

/// `None` for `blend_mix`.
fn stated_blend(outline: &Outline) -> Option<Blend> {
    let adding = (Factor::SrcAlpha, Factor::One);
    outline.modes.iter().find_map(|at| match outline.text(*at) {
        "blend_add" => Some(Blend::ADD),
        "blend_sub" => Some(Blend::new(adding, (Factor::Zero, Factor::One), BlendOperation::ReverseSubtract)),
        "blend_mul" => Some(Blend::MULTIPLY),
        "blend_premul_alpha" => Some(Blend::PREMULTIPLIED),
        _ => None,
    })
}

/// Whether a spatial shader is drawn after what is opaque, from far to near.
pub fn is_transparent(outline: &Outline) -> bool {
    let is_cut_out = outline.mentions("ALPHA_SCISSOR_THRESHOLD") || outline.mentions("ALPHA_HASH_SCALE");
    (outline.mentions("ALPHA") && !is_cut_out)
        || outline.uniforms.iter().any(|uniform| screen_of(outline, uniform).is_some())
        || stated_blend(outline).is_some()
        || outline.has_mode("depth_test_disabled")
}

pub fn state(outline: &Outline) -> RenderState {
    let blend = Some(stated_blend(outline).unwrap_or(Blend::ALPHA));
    let has = |mode| outline.has_mode(mode);
    if !outline.is_spatial() {
        return RenderState { blend: blend.filter(|_| !has("blend_disabled")), ..RenderState::FLAT };
    }
    let mut state = RenderState::SOLID;
    if is_transparent(outline) {
        state.blend = blend;
        state.depth_write = has("depth_draw_always") || has("depth_prepass_alpha");
    }
    for at in &outline.modes {
        match outline.text(*at) {
            "cull_front" => state.cull = Cull::Front,
            "cull_disabled" => state.cull = Cull::Off,
            "depth_draw_never" => state.depth_write = false,
            "depth_test_inverted" => state.depth_test = Compare::Greater,
            "depth_test_disabled" => (state.depth_test, state.depth_write) = (Compare::Always, false),
            _ => {}
        }
    }
    state
}
