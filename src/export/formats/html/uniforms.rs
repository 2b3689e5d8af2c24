//! Each uniform's numbers, or the name of the input that the page follows for it.

use super::{Job, Shape};
use crate::export::glsl::web;
use crate::plan::{Binding, Draw, Input, abi};
use serde_json::{Value as Json, json};

/// By the plan's names. Of two that set the same numbers, the later wins.
pub fn describe(job: &Job, draw: &Draw, shape: &Shape) -> Vec<(String, Json)> {
    let target_size = (web::TARGET_SIZE.to_owned(), Input::Resolution.into());
    let mut bound: Vec<_> = draw.uniforms.iter().chain([&target_size]).collect();
    // A whole array goes before its elements.
    bound.sort_by_key(|(name, _)| name.ends_with(']'));
    let bound = bound.into_iter().map(|(name, binding)| match binding {
        Binding::Value(numbers) => (name.clone(), json!({"numbers": numbers})),
        Binding::Input { input, scale, offset } => {
            let mut described = self::input(draw, shape, input);
            described["scale"] = json!(scale);
            described["offset"] = json!(offset);
            (name.clone(), described)
        }
    });
    let tuned = draw
        .own_values(&job.settings.inputs.values)
        .map(|(name, numbers)| (name.to_owned(), json!({"numbers": numbers})));
    let submesh = (abi::SUBMESH.to_owned(), json!({"submesh": true}));
    let has_submesh_uniform = draw.instances.is_some() && draw.geometry.is_gltf();
    bound.chain(tuned).chain(has_submesh_uniform.then_some(submesh)).collect()
}

/// Whether a uniform asks for the size of this sampler's texture.
pub fn measures(draw: &Draw, sampler: &str) -> bool {
    draw.uniforms.iter().any(|(_, binding)| match binding {
        Binding::Input { input: Input::TextureSize(name), .. } => name == sampler,
        _ => false,
    })
}

fn input(draw: &Draw, shape: &Shape, input: &Input) -> Json {
    let count = |count: usize| json!({"vector": [count, count, count, count]});
    match *input {
        Input::Model
        | Input::ModelInverse
        | Input::ModelView
        | Input::NormalMatrix
        | Input::ModelViewProjection
        | Input::InstanceMatrix
        | Input::View
        | Input::ViewInverse
        | Input::Projection
        | Input::ProjectionInverse
        | Input::CameraPosition
        | Input::CameraTarget
        | Input::CameraDistance
        | Input::CameraFarClip
        | Input::CameraClip
        | Input::Ambient => json!({"world": input}),
        Input::LightPosition(index) => json!({"world": "LightPosition", "light": index}),
        Input::LightDirectionInView(index) => json!({"world": "LightDirectionInView", "light": index}),
        Input::LightColour(index) => json!({"world": "LightColour", "light": index}),
        Input::Keyed(ref curve) => json!({"curve": curve}),
        Input::Audio(value) => json!({"input": value}),
        Input::Recorded(_) | Input::Orbiting(_) => Json::Null,
        Input::Video(_, crate::plan::VideoFact::Time) => json!({"input": Input::Time}),
        Input::Video(..) | Input::Sample => count(0),
        Input::Material(ref numbers) => json!({"numbers": numbers}),
        Input::VertexCount => count(shape.vertices()),
        Input::InstanceCount => count(shape.instances()),
        Input::TextureSize(ref sampler) => match draw.depth_of(sampler) {
            Some(depth) => json!({"measures": web::name(sampler), "depth": depth}),
            None => count(0),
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
        | Input::MouseHeight
        | Input::MouseFromBottom
        | Input::MouseFromTop
        | Input::MouseDrag
        | Input::MouseDown
        | Input::Clicks => json!({"input": input}),
    }
}
