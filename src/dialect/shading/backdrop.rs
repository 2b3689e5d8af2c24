//! Glass, water and screen effects show nothing against a plain background, so a lone shader that reads the screen gets
//! something to see.

use super::helper;
use crate::dialect::Shaders;
use crate::plan::{Binding, Draw, Geometry, ImageSource, Input, MeshSource, Plan, RenderState, Shape};
use glam::Vec3;

/// Of a model, as a share of the distance from which the camera frames it.
const RADIUS_BY_DISTANCE: f32 = 0.3;

/// For a screen effect, the scene has the size of an engine's, since fog and focus are set in its units: the floor is
/// at 0, and the balls are 2.4 high. The far plane is near enough for a picture of the depth to show them.
const EFFECT_MIDDLE: [f64; 3] = [0.0, 1.2, 0.0];
const EFFECT_RADIUS: f64 = 4.0;
const EFFECT_POSE: (Vec3, Vec3) = (Vec3::new(-2.2, 4.8, 10.0), Vec3::new(0.0, 1.5, 0.0));
const EFFECT_CLIP: (f32, f32) = (0.3, 25.0);

/// For a plan that [is one file alone](crate::dialect::Opening::is_alone).
pub fn add_backdrop(plan: &mut Plan<Shaders>) {
    let Some((id, reader)) = plan.draws().find(|(_, draw)| draw.shaders.shading.reads_screen()) else { return };
    let is_spatial = matches!(reader.geometry, Geometry::Mesh { .. }) || plan.camera.left_handed;
    let (code, colour) = if is_spatial {
        (prelude!("shading/props.glsl"), "props()")
    } else {
        ("uniform sampler2D backdrop;\nin vec2 uv;\n", "texture(backdrop, uv).rgb")
    };
    // In the reader's colour space, which saves a pass that converts.
    let linear = reader.shaders.shading.linear;
    let decode = if linear { "_fe_to_linear" } else { "" };
    let mut draw = helper(format!("{code}void main() {{ gl_FragColor = vec4({decode}({colour}), 1.0); }}\n"));
    draw.shaders.shading.linear = linear;
    if is_spatial {
        draw.state = RenderState { depth_write: true, ..RenderState::FLAT };
        draw.uniforms.extend(["_fe_middle", "_fe_radius"].map(String::from).into_iter().zip(extent(reader)));
    } else {
        draw.textures.push(("backdrop".into(), ImageSource::Sample.into()));
    }
    if reader.shaders.shading.is_screen_effect {
        plan.camera.pose.get_or_insert(EFFECT_POSE);
        plan.camera.clip.get_or_insert(EFFECT_CLIP);
    }
    plan.passes[id.pass].draws.insert(0, draw);
}

/// The middle and the radius of what the camera frames.
fn extent(reader: &Draw<Shaders>) -> [Binding; 2] {
    if reader.shaders.shading.is_screen_effect {
        return [Binding::Value(EFFECT_MIDDLE.into()), Binding::Value(vec![EFFECT_RADIUS])];
    }
    let radius = match reader.geometry {
        Geometry::Mesh { mesh: MeshSource::Shape { shape: Shape::UnityPlane, .. }, .. } => 5.0,
        Geometry::Mesh { mesh: MeshSource::Shape { .. }, .. } => 1.0,
        Geometry::Mesh { .. } => {
            let scale = [RADIUS_BY_DISTANCE; 4];
            return [
                Input::CameraTarget.into(),
                Binding::Input { input: Input::CameraDistance, scale, offset: [0.0; 4] },
            ];
        }
        _ => 1.0,
    };
    [Binding::Value(vec![0.0; 3]), Binding::Value(vec![radius])]
}
