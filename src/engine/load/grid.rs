//! The ground grid: one more draw, which is compiled and drawn only while it is switched on.

use crate::plan::*;

/// Lines in each direction; the shader has the same number.
const LINES: u32 = 41;

const VERTEX: &str = "uniform mat4 view, projection;
uniform vec3 eye;
out vec2 across;
flat out vec4 tint;
void main() {
    float cell = pow(10.0, floor(log2(max(length(eye), 1e-6) / 2.0) / log2(10.0)));
    int line = gl_VertexID / 2 % 41 - 20;
    bool along_x = gl_VertexID < 82;
    across = vec2(gl_VertexID % 2 * 2 - 1, float(line) / 20.0);
    vec2 place = (along_x ? across : across.yx) * 20.0 * cell;
    vec4 axis = along_x ? vec4(0.9, 0.3, 0.3, 0.9) : vec4(0.3, 0.5, 0.9, 0.9);
    tint = line == 0 ? axis : vec4(vec3(0.6), line % 10 == 0 ? 0.7 : 0.35);
    gl_Position = projection * view * vec4(place.x, 0.0, place.y, 1.0);
}";

const FRAGMENT: &str = "in vec2 across;
flat in vec4 tint;
out vec4 colour;
void main() { colour = vec4(tint.rgb, tint.a * (1.0 - smoothstep(0.5, 1.0, length(across)))); }";

/// Adds the grid to the last pass that draws a mesh into one target.
pub fn add(plan: &mut Plan) -> Option<DrawId> {
    let has_mesh = |pass: &Pass| pass.draws.iter().any(|draw| matches!(draw.geometry, Geometry::Mesh { .. }));
    let pass = plan.passes.iter().rposition(|pass| pass.targets.len() <= 1 && has_mesh(pass))?;
    let draws = &mut plan.passes[pass].draws;
    let depth_test =
        if draws.iter().any(|draw| draw.state.uses_depth()) { Compare::LessEqual } else { Compare::Always };
    let state =
        RenderState { blend: Some(Blend::ALPHA), depth_test, primitive: Some(Primitive::Lines), ..RenderState::FLAT };
    let colour = Program::plain(VERTEX, FRAGMENT);
    let mut draw = Draw::new(Programs::plain(colour), Geometry::Vertices(4 * LINES), state);
    let inputs = [("view", Input::View), ("projection", Input::Projection), ("eye", Input::CameraPosition)];
    draw.uniforms = inputs.map(|(name, input)| (name.into(), input.into())).into();
    draws.push(draw);
    Some(DrawId { pass, draw: draws.len() - 1 })
}
