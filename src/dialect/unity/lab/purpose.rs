//! What a shader is meant to be drawn on. Nothing in ShaderLab says so, but its name, its state and its words tell.

use super::{LAST_OPAQUE_QUEUE, Pass, shader_name};
use crate::dialect::unity::names::mentions;
use crate::plan::{Compare, Cull};
use crate::syntax::lexer::lex;
use rustc_hash::FxHashSet;

/// Parts of the names of screen effects.
const EFFECT_NAMES: &str = "postprocess posteffect postfx imageeffect screeneffect fullscreen blit blur bloom";
const BACKGROUND_QUEUE: i32 = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Mesh,
    /// It reads a picture and no normals, so it is a screen effect if a script blits with it.
    MeshOrScreen,
    /// For `Graphics.Blit`, or for a renderer feature's full-screen pass.
    Screen,
    Skybox,
    /// A mesh whose vertices are painted. It has no texture to show instead.
    PaintedMesh,
}

pub(super) fn purpose(first: &Pass, queue: i32, is_urp: bool, text: &str) -> Purpose {
    let words: FxHashSet<_> = lex(text).map(|(_, range)| &text[range]).collect();
    let has_any = |wanted: &str| wanted.split(' ').any(|word| words.contains(word));
    let name = shader_name(text).unwrap_or_default().to_lowercase().replace([' ', '_', '-'], "");
    // One with six sides is drawn on a box, with its uvs.
    if queue <= BACKGROUND_QUEUE && (name.contains("skybox") || has_any("\"Skybox\"")) && !has_any("_FrontTex") {
        return Purpose::Skybox;
    }
    if !is_urp && !has_any("sampler2D Texture2D SetTexture") && (text.contains("v.color") || name.contains("vertexcol"))
    {
        return Purpose::PaintedMesh;
    }
    let state = first.state;
    let ignores_depth = state.depth_test == Compare::Always;
    let has_blit_state =
        !is_urp && ignores_depth && !state.depth_write && state.cull == Cull::Off && state.blend.is_none();
    let reads_normals = has_any("UnityObjectToWorldNormal") || (has_any("NORMAL") && !has_blit_state);
    if reads_normals || has_any("surface GrabPass SetTexture geometry") {
        return Purpose::Mesh;
    }
    let reads_picture = has_any("_MainTex _SourceTex _BlitTexture _CameraColorTexture");
    let is_named = name.contains("hidden/") || mentions(shader_name(text).unwrap_or_default(), EFFECT_NAMES);
    let has_triangle = text.contains("/Blit.hlsl") || has_any("GetFullScreenTriangleVertexPosition");
    // On a mesh, the depth would be read at the pixel's place on the screen.
    let reads_depth_by_uv = has_any("_CameraDepthTexture _CameraDepthNormalsTexture")
        && !has_any("ComputeScreenPos ComputeGrabScreenPos tex2Dproj SAMPLE_DEPTH_TEXTURE_PROJ VPOS _ScreenParams");
    let filters = state.blend.is_none() && has_any("_MainTex_TexelSize");
    // A lesson on the depth test changes nothing else.
    let is_solid = !is_urp && state.depth_write && state.cull != Cull::Off;
    let is_effect = has_triangle
        || (reads_picture && (is_named || (ignores_depth && !is_solid)))
        || (has_blit_state && has_any("TEXCOORD0 vert_img"))
        || (!is_urp && (reads_depth_by_uv || filters));
    if is_effect && queue <= LAST_OPAQUE_QUEUE {
        Purpose::Screen
    } else if reads_picture || reads_depth_by_uv {
        Purpose::MeshOrScreen
    } else {
        Purpose::Mesh
    }
}
