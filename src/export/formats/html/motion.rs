//! The camera, the lights and the background, as curves. One that does not move has a single key.

use crate::asset::Bounds;
use crate::engine::Inputs;
use crate::plan::{CameraMotion, Curve, Light, LightMotion, Plan};
use glam::Vec3;
use serde_json::{Value as Json, json};

fn fixed(numbers: &[f32]) -> Curve {
    Curve::fixed(numbers.iter().copied().map(f64::from).collect())
}

fn point(vector: Vec3) -> Curve {
    fixed(&vector.to_array())
}

/// `bounds` holds the meshes that it frames.
pub fn camera(plan: &Plan, inputs: &Inputs, bounds: Option<Bounds>) -> Json {
    let (camera, bounds) = (&plan.camera, bounds.unwrap_or(Bounds::UNIT));
    let motion = plan.motion.camera.clone().unwrap_or_else(|| CameraMotion {
        pose: camera.pose.map(|(eye, target)| (point(eye), point(target))),
        arc: false,
        fov: fixed(&[camera.fov]),
        turn: fixed(&[camera.turn]),
    });
    json!({
        "motion": motion,
        "direction": camera.direction,
        "margin": camera.margin,
        "clip": camera.clip,
        "leftHanded": camera.left_handed,
        "orbit": inputs.orbit,
        "aspect": inputs.size[0] as f32 / inputs.size[1] as f32,
        "centre": bounds.centre(),
        "size": bounds.size(),
    })
}

pub fn lights(plan: &Plan) -> Vec<LightMotion> {
    let still = |light: &Light| LightMotion { position: point(light.position), colour: point(light.colour) };
    if plan.motion.lights.is_empty() {
        plan.lights.lights.iter().map(still).collect()
    } else {
        plan.motion.lights.clone()
    }
}

pub fn ambient(plan: &Plan) -> Curve {
    plan.motion.ambient.clone().unwrap_or_else(|| point(plan.lights.ambient))
}

pub fn clear(plan: &Plan, pass: usize) -> Option<Curve> {
    plan.clear_keys(pass).cloned().or(plan.passes[pass].clear.map(|colour| fixed(&colour)))
}
