//! Small plans, and shaders that keep to `plan::abi` as generated ones do.

use fescue::engine::{Engine, Inputs, View};
use fescue::plan::*;
use image::RgbaImage;

pub const SIZE: [u32; 2] = [16, 16];
pub const COVER: &str = "in vec3 position; void main() { gl_Position = vec4(position, 1); }";

pub fn program(vertex: &str, fragment: &str) -> Program {
    let mut program = Program::plain(vertex, fragment);
    if fragment.contains(abi::GUARD_BLOCK) {
        program.resources.guarded.push(Stage::Fragment);
    }
    program.resources.records_vertices = vertex.contains(abi::VERTEX_BITS);
    if fragment.contains(abi::PIXEL_STEP) {
        program.resources.pixel_position = PixelPosition::Sparse;
    } else if fragment.contains("gl_FragCoord") {
        program.resources.pixel_position = PixelPosition::Plain;
    }
    program
}

pub fn draw(vertex: &str, fragment: &str, geometry: Geometry, state: RenderState) -> Draw {
    let shaders = Programs::plain(program(vertex, fragment));
    let mut draw = Draw::new(shaders, geometry, state);
    draw.attributes.push(("position".into(), Attribute::Position));
    let inputs = [
        ("time", Input::Time),
        ("frame", Input::Frame),
        ("size", Input::Resolution),
        ("mouse", Input::MouseDrag),
        ("project", Input::ModelViewProjection),
    ];
    draw.uniforms = inputs.map(|(name, input)| (name.into(), input.into())).into();
    draw
}

/// Covers the target. The body writes `colour`.
pub fn flat(declarations: &str, body: &str) -> Draw {
    let fragment = format!(
        "uniform float time; uniform int frame; uniform vec2 size; layout(location = 0) out vec4 colour;
        {declarations} void main() {{ {body} }}"
    );
    draw(COVER, &fragment, Geometry::FullScreen, RenderState::FLAT)
}

pub fn painted(colour: &str) -> Plan {
    Plan::single(vec![flat("", &format!("colour = {colour};"))])
}

pub fn reading(mut draw: Draw, sources: &[(&str, TextureSource)]) -> Draw {
    draw.textures.extend(sources.iter().map(|(name, source)| (name.to_string(), source.clone().into())));
    draw
}

pub fn into(targets: &[usize], draw: Draw) -> Pass {
    Pass { targets: targets.into(), clear: Some([0.0; 4]), draws: vec![draw] }
}

pub fn with_buffers(count: usize, passes: Vec<Pass>) -> Plan {
    let buffer = |index| Buffer::new(&format!("buffer {index}"), 32, BufferSize::Scale(1.0, 1.0));
    Plan { buffers: (0..count).map(buffer).collect(), passes, ..Plan::single(Vec::new()) }
}

/// A buffer gains `gain` in each frame, and the picture's red byte shows it.
pub fn counter(gain: f32) -> Plan {
    let pass = |targets: &[usize], formula: String| {
        let body = format!("vec4 old = texelFetch(last, ivec2(gl_FragCoord), 0); colour = {formula};");
        into(targets, reading(flat("uniform sampler2D last;", &body), &[("last", TextureSource::Buffer(0))]))
    };
    with_buffers(1, vec![pass(&[0], format!("old + {gain:?}")), pass(&[], "vec4(old.r, frame, 0, 255) / 255.0".into())])
}

/// Reports loop 9 where the condition holds, as a guard would.
pub fn guarded(condition: &str) -> Plan {
    let guard = format!("layout(std430) buffer {} {{ uint fired; }}; uniform float knob;", abi::GUARD_BLOCK);
    Plan::single(vec![flat(&guard, &format!("if ({condition}) fired = 9u; colour = vec4(0, 0, 1, 1);"))])
}

const PROBE_OUTPUTS: &str = "layout(location = 0) out uvec4 bits; layout(location = 1) out uint state;";

/// Site 1 is `sqrt(x - 4.0)` left of x = 12, and is not reached beyond. Site 2 is a large `uint`. Site 3 is the time.
pub fn probed() -> Plan {
    let mut draw = flat("", "colour = vec4(0, 1, 0, 1);");
    let fragment = format!(
        "{PROBE_OUTPUTS} uniform ivec3 _fe_select; uniform float time; uniform vec2 size;
        void main() {{
            float x = floor(gl_FragCoord.x / size.x * 16.0);
            state = _fe_select.x != 1 || x < 12.0 ? 2u : 1u;
            bits = uvec4(_fe_select.x == 2 ? 4000000007u + uint(gl_FragCoord.y) : floatBitsToUint(_fe_select.x == 1 ? sqrt(x - 4.0) : time));
        }}"
    );
    (draw.shaders.probe, draw.shaders.sites) = (Some(program(COVER, &fragment)), vec![1, 2, 3]);
    Plan::single(vec![draw])
}

/// Three instances of four points, far apart. Site 1 is ten times the instance, plus the vertex.
pub fn probed_points() -> Plan {
    let vertex = "flat out uvec4 _fe_vertex_bits; flat out uint _fe_vertex_state;
        void main() {
            _fe_vertex_bits = uvec4(10 * gl_InstanceID + gl_VertexID);
            _fe_vertex_state = gl_VertexID == 0 ? 1u : 2u;
            gl_Position = vec4((vec2(gl_VertexID, gl_InstanceID) * 4.0 + 2.5) / 8.0 - 1.0, 0, 1);
            gl_PointSize = 1.0;
        }";
    let fragment = format!(
        "{PROBE_OUTPUTS} flat in uvec4 _fe_vertex_bits; flat in uint _fe_vertex_state;
        void main() {{ bits = _fe_vertex_bits; state = _fe_vertex_state; }}"
    );
    let mut draw =
        draw(vertex, "out vec4 colour; void main() { colour = vec4(1); }", Geometry::Vertices(4), RenderState::FLAT);
    (draw.shaders.probe, draw.shaders.sites) = (Some(program(vertex, &fragment)), vec![1]);
    draw.instances = Some(instances(3, Layout::Grid(1.0)));
    Plan::single(vec![draw])
}

pub fn instances(count: u32, layout: Layout) -> Instances {
    Instances { count, layout, seed: 1, scale: (1.0, 1.0), turn: (0.0, 0.0), reach: None }
}

pub fn site(site: u32, stage: Stage, scalar: Scalar) -> Reading {
    Reading { pass: 0, site, stage, kind: ValueKind { scalar, components: 1 }, pick: Pick::Last }
}

/// A white mesh, placed by `position`, an expression in clip space.
pub fn solid(shape: Shape, position: &str) -> Draw {
    let vertex = format!("in vec3 position; uniform mat4 project; void main() {{ gl_Position = {position}; }}");
    let fragment = "out vec4 colour; uniform vec4 tint = vec4(1); void main() { colour = tint; }";
    draw(&vertex, fragment, MeshSource::from(shape).into(), RenderState::SOLID)
}

pub const PROJECTED: &str = "project * vec4(position, 1)";

pub fn engine_with(plan: Plan) -> Engine {
    let mut engine = Engine::new().unwrap();
    engine.load(plan);
    engine
}

pub fn at(frame: u32) -> Inputs {
    Inputs::at_frame(SIZE, frame, 10.0)
}

#[track_caller]
pub fn render(plan: Plan, inputs: &Inputs) -> RgbaImage {
    engine_with(plan).render(inputs, &View::default()).unwrap()
}
