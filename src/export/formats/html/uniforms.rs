//! Each uniform's numbers, or the name of the input that the page follows for it.

use super::{Job, Shape};
use crate::asset::camera::{View, inverse};
use crate::export::glsl::web;
use crate::plan::{Binding, Draw, Input, abi};
use glam::{Mat4, Vec3, Vec4};
use serde_json::{Value as Json, json};

/// By the plan's names. Of two that set the same numbers, the later wins.
pub fn describe(job: &Job, draw: &Draw, shape: &Shape, view: &View) -> Vec<(String, Json)> {
    let target_size = (web::TARGET_SIZE.to_owned(), Input::Resolution.into());
    let mut bound: Vec<_> = draw.uniforms.iter().chain([&target_size]).collect();
    // A whole array goes before its elements.
    bound.sort_by_key(|(name, _)| name.ends_with(']'));
    let bound = bound.into_iter().map(|(name, binding)| match binding {
        Binding::Value(numbers) => (name.clone(), json!({"numbers": numbers})),
        Binding::Input { input, scale, offset } => {
            let mut described = self::input(job, draw, shape, view, input);
            (described["scale"], described["offset"]) = (json!(scale), json!(offset));
            (name.clone(), described)
        }
    });
    let tuned = draw
        .own_values(&job.settings.inputs.values)
        .map(|(name, numbers)| (name.to_owned(), json!({"numbers": numbers})));
    let submesh = (abi::SUBMESH.to_owned(), json!({"placed": abi::SUBMESH}));
    bound.chain(tuned).chain(has_submesh_uniform(draw).then_some(submesh)).collect()
}

fn has_submesh_uniform(draw: &Draw) -> bool {
    draw.instances.is_some() && draw.geometry.is_gltf()
}

/// The matrices that differ by submesh, under the names that `placed` gives them.
pub fn placed_matrices(draw: &Draw, view: &View, submesh: Mat4) -> Json {
    let model = draw.model_matrix(submesh);
    let mut matrices = json!({});
    for (_, binding) in &draw.uniforms {
        let Binding::Input { input, .. } = binding else { continue };
        let matrix = match input {
            Input::Model => model,
            Input::ModelInverse => inverse(model),
            Input::ModelView => view.view * model,
            Input::NormalMatrix => view.normal_matrix(model),
            Input::ModelViewProjection => view.projection * view.view * model,
            _ => continue,
        };
        matrices[format!("{input:?}")] = json!(matrix.to_cols_array());
    }
    if has_submesh_uniform(draw) {
        matrices[abi::SUBMESH] = json!(submesh.to_cols_array());
    }
    matrices
}

/// Whether a uniform asks for the size of this sampler's texture.
pub fn measures(draw: &Draw, sampler: &str) -> bool {
    draw.uniforms.iter().any(|(_, binding)| match binding {
        Binding::Input { input: Input::TextureSize(name), .. } => name == sampler,
        _ => false,
    })
}

fn input(job: &Job, draw: &Draw, shape: &Shape, view: &View, input: &Input) -> Json {
    let lights = &job.plan.lights;
    let matrix = |matrix: Mat4, projects: bool| json!({"matrix": matrix.to_cols_array(), "projects": projects});
    let triple = |vector: Vec3| json!({"vector": vector.extend(0.0).to_array()});
    let all = |number: f32| json!({"vector": Vec4::splat(number).to_array()});
    let count = |count: usize| json!({"vector": [count, count, count, count]});
    let light = |index: u8| lights.lights.get(usize::from(index));
    match *input {
        Input::Model | Input::ModelInverse | Input::ModelView | Input::NormalMatrix | Input::ModelViewProjection => {
            json!({"placed": format!("{input:?}"), "projects": *input == Input::ModelViewProjection})
        }
        Input::InstanceMatrix => matrix(Mat4::IDENTITY, false),
        Input::View => matrix(view.view, false),
        Input::ViewInverse => matrix(inverse(view.view), false),
        Input::ProjectionInverse => json!({"matrix": inverse(view.projection).to_cols_array(), "unprojects": true}),
        Input::Projection => matrix(view.projection, true),
        Input::CameraPosition => triple(view.eye),
        Input::CameraTarget => triple(view.target),
        Input::CameraDistance => all(view.eye.distance(view.target)),
        Input::CameraFarClip => all(view.far),
        Input::CameraClip => triple(Vec3::new(view.near, view.far, 0.0)),
        Input::LightPosition(index) => triple(light(index).map_or(Vec3::ZERO, |light| light.position)),
        Input::LightDirectionInView(index) => {
            triple(light(index).map_or(Vec3::ZERO, |light| light.direction_in(view.view)))
        }
        Input::LightColour(index) => triple(light(index).map_or(Vec3::ZERO, |light| light.colour)),
        Input::Recorded(_) | Input::Orbiting(_) => Json::Null,
        Input::Ambient => triple(lights.ambient),
        Input::Material(ref numbers) => json!({"numbers": numbers}),
        Input::VertexCount => count(shape.vertices()),
        Input::InstanceCount => count(shape.instances()),
        Input::TextureSize(ref sampler) => match draw.depth_of(sampler) {
            Some(depth) => json!({"measures": web::name(sampler), "depth": depth}),
            None => triple(Vec3::ZERO),
        },
        Input::Formula(ref formula) => json!({"formula": formula}),
        Input::Time
        | Input::Delta
        | Input::Elapsed
        | Input::FirstFrame
        | Input::PixelSize
        | Input::FrameRate
        | Input::Frame
        | Input::Date
        | Input::Resolution
        | Input::Aspect
        | Input::Mouse
        | Input::MouseUnit
        | Input::MouseCentred
        | Input::MouseDrag
        | Input::MouseDown
        | Input::Clicks => json!({"input": input}),
    }
}
