//! What the engines' hosts share: linear light, the scene's lights, and copies of what is on the screen.
//!
//! A host says what a draw needs in its [`Shading`]. [`arrange`] then gives the plan the passes and buffers for that.

mod backdrop;
mod offscreen;
mod segments;
mod top_down;

pub use backdrop::add_backdrop;
pub use offscreen::{Content, Offscreen, RenderTexture, Transfer};
pub use top_down::load_from_top;

use super::Shaders;
use super::origin::to_linear;
use crate::plan::{Binding, Draw, Filter, ImageSource, Input, Motif, Plan, TextureSource};
use std::sync::LazyLock;

/// Later lights of a scene are not used.
pub const LIGHT_LIMIT: u8 = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shading {
    /// The draw writes linear light, and blends in it. What its pass leaves is encoded as sRGB.
    pub linear: bool,
    /// The samplers whose pictures are decoded from sRGB, and any uniforms that the host decodes itself.
    pub srgb: Vec<String>,
    pub screen: Vec<ScreenRead>,
    /// If it is opaque, its undeformed mesh is in the depth that it and earlier draws read.
    pub in_depth_prepass: bool,
    /// Its pictures, and its copies of the screen, have their top row at v = 0.
    pub v_from_top: bool,
    /// It covers the picture whatever the camera does, and so has no mesh for the camera to frame.
    pub is_screen_effect: bool,
    pub offscreen: Option<Offscreen>,
}

impl Shading {
    fn reads_screen(&self) -> bool {
        !self.screen.is_empty() || self.offscreen.is_some()
    }
}

/// A sampler that reads a copy of its own pass's target, unless it is given a texture.
#[derive(Clone, Debug, PartialEq)]
pub struct ScreenRead {
    pub sampler: String,
    pub content: Screen,
    pub moment: Moment,
    pub filter: Filter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    /// In the reader's own colour space.
    Colour,
    /// From 0 at the near plane to 1 at the far one, in red.
    Depth,
    ReversedDepth,
    /// In world space, worked out from the depth.
    Normals,
    /// The same in view space, from 0 to 1, with a roughness of 1 in alpha.
    ViewNormals,
    /// As Unity's `EncodeDepthNormal` packs them.
    DepthNormals,
}

impl ScreenRead {
    /// The name of its copy. A sampler may read the start in one draw, and a later copy in another.
    fn title(&self) -> &str {
        if self.moment == Moment::Start { "original" } else { &self.sampler }
    }
}

/// When the copy is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// Before the first transparent draw, or before the reader if that is earlier.
    Opaque,
    /// Just before the reader.
    Now,
    /// The same, unless the pass has made a copy of this name already.
    FirstUse,
    /// Before the first draw that reads any copy.
    Start,
}

/// Whether it is a scene that says to blend the draw, and so to draw it over the rest. A host's own blending moves nothing.
pub fn is_drawn_last<S>(draw: &Draw<S>, shaders: &Shaders) -> bool {
    shaders.stated.blend && !shaders.stated.order && draw.state.blend.is_some()
}

/// A sampler that has a texture, or a buffer of its name, reads no copy of the screen.
pub fn leave_given_samplers(plan: &mut Plan<Shaders>, is_given: impl Fn(&str) -> bool) {
    let buffers: Vec<_> = plan.buffers.iter().map(|buffer| buffer.name.clone()).collect();
    for Draw { shaders, textures, .. } in plan.draws_mut() {
        let is_filled =
            |sampler: &String| buffers.contains(sampler) || textures.iter().any(|(name, _)| name == sampler);
        shaders.shading.screen.retain(|read| !is_given(&read.sampler) && !is_filled(&read.sampler));
    }
}

/// The last step of laying a plan out, when each draw has its textures.
pub fn arrange(plan: &mut Plan<Shaders>) {
    for Draw { shaders, textures, .. } in plan.draws_mut() {
        let is_srgb = |name: &String| shaders.shading.srgb.contains(name) && !shaders.srgb_stated.contains(name);
        for (_, texture) in textures.iter_mut().filter(|(name, _)| is_srgb(name)) {
            if let TextureSource::Image(image) = &mut texture.source {
                decode(image);
            }
        }
    }
    top_down::copy_buffers(plan);
    segments::split(plan);
}

fn decode(image: &mut ImageSource) {
    let stand_in = |motif| ImageSource::StandIn { motif, red_only: false, flip: true, srgb: true };
    match image {
        ImageSource::Files { srgb, .. } | ImageSource::Embedded { srgb, .. } | ImageSource::StandIn { srgb, .. } => {
            *srgb = true;
        }
        ImageSource::Solid(colour) | ImageSource::PartColour(colour) => {
            for byte in &mut colour[..3] {
                *byte = (to_linear(f64::from(*byte) / 255.0) * 255.0).round() as u8;
            }
        }
        ImageSource::Camera { srgb, .. } => *srgb = true,
        ImageSource::Pattern => *image = stand_in(Motif::Pattern),
        ImageSource::Sample => *image = stand_in(Motif::Sample),
        _ => {}
    }
}

const POSITION: &str = "_fe_light_position";
const COLOUR: &str = "_fe_light_srgb";
const AMBIENT: &str = "_fe_ambient_srgb";

/// GLSL: the functions of lighting.glsl, and those that give the scene's lights in linear light.
pub fn prelude() -> &'static str {
    static CODE: LazyLock<String> = LazyLock::new(|| {
        let each = |text: fn(u8) -> String| (0..LIGHT_LIMIT).map(text).collect::<String>();
        let uniforms = each(|at| format!("uniform vec3 {POSITION}{at};\nuniform vec3 {COLOUR}{at};\n"));
        let positions = each(|at| format!("light == {at} ? {POSITION}{at} : "));
        let colours = each(|at| format!("light == {at} ? {COLOUR}{at} : "));
        // A light that the scene lacks stands at the origin, and so has no direction.
        let count = each(|at| format!("if (length({POSITION}{at}) > 0.0) count = {at} + 1;\n"));
        format!(
            "{}{uniforms}uniform vec3 {AMBIENT};
            int _fe_light_count() {{ int count = 0; {count} return count; }}
            vec3 _fe_light_direction(int light) {{
                vec3 position = {positions}vec3(0.0);
                return position / max(length(position), 1e-9);
            }}
            vec3 _fe_light_colour(int light) {{ return _fe_to_linear({colours}vec3(0.0)); }}
            vec3 _fe_ambient() {{ return _fe_to_linear({AMBIENT}); }}\n",
            prelude!("shading/lighting.glsl")
        )
    });
    &CODE
}

/// For the uniforms of the [`prelude`].
pub fn uniform(name: &str) -> Option<Binding> {
    let light = |prefix: &str| name.strip_prefix(prefix)?.parse().ok();
    let input = light(POSITION).map(Input::LightPosition).or(light(COLOUR).map(Input::LightColour));
    input.or((name == AMBIENT).then_some(Input::Ambient)).map(Binding::from)
}

/// A draw of our own GLSL over the whole target, with the camera's uniforms.
fn helper(code: String) -> Draw<Shaders> {
    let mut draw = super::passes::own_draw(format!("{}{code}", prelude!("shading/lighting.glsl")));
    let inputs = [
        ("_fe_view", Input::View),
        ("_fe_project", Input::Projection),
        ("_fe_view_to_world", Input::ViewInverse),
        ("_fe_unproject", Input::ProjectionInverse),
        ("_fe_clip", Input::CameraClip),
    ];
    draw.uniforms = inputs.map(|(name, input)| (name.into(), input.into())).into();
    draw
}
