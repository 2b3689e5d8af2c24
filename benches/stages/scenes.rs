//! Many instances, and many particles.

use crate::Setup;
use crate::bare::Bare;
use crate::rig::*;
use fescue::asset::camera::Orbit;
use fescue::build::{Build, Options};
use fescue::plan::*;
use fescue::project::Disk;
use glam::{Vec2, Vec3};

const TUFT_VERTEX: &str = "in vec3 position; in vec2 uv; in vec4 row0, row1, row2, chance;
uniform mat4 project; uniform float time; out vec3 shade;
void main() {
    vec4 bent = vec4(position + vec3(sin(time + chance.x * 6.0) * uv.y * uv.y * 10.0, 0, 0), 1);
    shade = vec3(0.3 * chance.y, 0.3 + 0.6 * uv.y, 0.1);
    gl_Position = project * vec4(dot(row0, bent), dot(row1, bent), dot(row2, bent), 1);
}";
const SHADED: &str = "in vec3 shade; out vec4 colour; void main() { colour = vec4(shade, 1); }";

const PARTICLE_VERTEX: &str = "in vec4 state; out vec4 next; out vec3 shade;
void main() {
    vec2 speed = state.zw - state.xy * 0.0005;
    next = vec4(state.xy + speed, speed);
    shade = vec3(0.3, 0.15, 0.05);
    gl_Position = vec4(state.xy, 0, 1);
    gl_PointSize = 1.0;
}";

fn shaded(vertex: &str, geometry: Geometry, state: RenderState) -> Draw {
    let colour = Program::plain(vertex, SHADED);
    Draw::new(Programs::plain(colour), geometry, state)
}

/// Seen through a fixed matrix, so that bare OpenGL can draw the very same.
fn tufts(count: u32, geometry: Geometry, state: RenderState) -> Plan {
    let camera = Camera { pose: Some((Vec3::new(0.0, 60.0, 330.0), Vec3::ZERO)), ..Camera::default() };
    let view = Orbit::default().view(&camera, None, 16.0 / 9.0);
    let mut draw = shaded(TUFT_VERTEX, geometry, state);
    let layout = Layout::Scatter(Vec3::new(640.0, 0.0, 640.0));
    draw.instances = Some(Instances { count, layout, seed: 1, scale: (0.02, 0.04), turn: (0.0, 360.0), reach: None });
    let project = Binding::Value((view.projection * view.view).to_cols_array().map(f64::from).into());
    draw.uniforms = vec![("project".into(), project), ("time".into(), Input::Time.into())];
    let rows = [0, 1, 2].map(|row| (format!("row{row}"), Attribute::InstanceRow(row)));
    let others = [("position", Attribute::Position), ("uv", Attribute::Uv), ("chance", Attribute::InstanceRandom)];
    draw.attributes = others.map(|(name, attribute)| (name.into(), attribute)).into_iter().chain(rows).collect();
    Plan { camera, ..Plan::single(vec![draw]) }
}

/// Frames at the full size, at rest and while orbiting.
fn run(table: &mut Table, setup: Setup, name: &str, plan: Plan, orbit: bool, mut between: impl FnMut(&mut Table)) {
    let (mut rig, camera) = (Rig::new(setup.size), plan.camera);
    rig.request.scale = Some(1.0);
    rig.settle(plan);
    for (orbiting, label) in [(false, name.to_string()), (true, format!("{name}, orbiting"))] {
        for _ in (0..setup.runs).filter(|_| orbit || !orbiting) {
            if orbiting {
                rig.request.inputs.orbit.drag(Vec2::new(0.002, 0.0), &camera);
            }
            rig.tick();
            table.time(&label, rig.frame().draw_time);
            between(table);
        }
    }
}

pub fn prairie(setup: Setup, bare: &Bare) {
    let mut table = Table::new("instances: a frame", setup);
    let example = Build::new(&["example:prairie".into()], &Options::default(), &Disk);
    run(&mut table, setup, "example:prairie", plain(&example), true, |_| {});

    let grass = Geometry::from(MeshSource::Shape { shape: Shape::Grass, segments: Some((2, 2)), size: None });
    for count in [100_000, 1_000_000] {
        let plan = tufts(count, grass.clone(), RenderState::SOLID);
        let bound = bare.bind(&plan.passes[0].draws[0], setup.size);
        bound.frame();
        let on_bare =
            |table: &mut Table| table.time(&format!("{count} tufts, bare instanced draw"), timed(|| bound.frame()).1);
        run(&mut table, setup, &format!("{count} tufts"), plan, false, on_bare);
    }

    // With no vertices and one pixel, all that is left is the engine's own sorting and uploading.
    let mut plan = tufts(65_536, Geometry::Vertices(0), RenderState { blend: Some(Blend::ALPHA), ..RenderState::FLAT });
    plan.passes[0].draws[0].uniforms[0].1 = Input::ModelViewProjection.into();
    run(&mut table, Setup { size: [1, 1], ..setup }, "own work for 65536 sorted", plan, true, |_| {});
}

pub fn particles(setup: Setup) {
    let mut draw = shaded(
        PARTICLE_VERTEX,
        Geometry::Vertices(1_000_000),
        RenderState { blend: Some(Blend::ADD), ..RenderState::FLAT },
    );
    let start = Attribute::Random {
        low: [-0.8, -0.8, -0.01, -0.01],
        high: [0.8, 0.8, 0.01, 0.01],
        seed: 1,
        per_instance: false,
    };
    draw.attributes
        .push(("state".into(), Attribute::Feedback { varying: "next".into(), start: start.into(), shared: false }));
    let mut table = Table::new("particles: a frame", setup);
    run(&mut table, setup, "1000000, by transform feedback", Plan::single(vec![draw]), false, |_| {});
}
