//! Glass, water and screen effects show nothing against a plain background, so a lone shader that reads the screen gets
//! something to see.

use super::helper;
use crate::dialect::Shaders;
use crate::plan::{Binding, Draw, Geometry, ImageSource, Input, MeshSource, Plan, RenderState, Shape};

/// Of a model, as a share of the distance from which the camera frames it.
const RADIUS_BY_DISTANCE: f32 = 0.3;

/// For a plan that [is one file alone](crate::dialect::Opening::is_alone).
pub fn add_backdrop(plan: &mut Plan<Shaders>) {
    let Some((id, reader)) = plan.draws().find(|(_, draw)| !draw.shaders.shading.screen.is_empty()) else { return };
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
    plan.passes[id.pass].draws.insert(0, draw);
}

/// The middle and the radius of what the camera frames.
fn extent(reader: &Draw<Shaders>) -> [Binding; 2] {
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
