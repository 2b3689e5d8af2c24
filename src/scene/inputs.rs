//! What an object's `uniforms` and `attributes` are set from.

use super::syntax::{Node, Value};
use super::value::{Fields, Result};
use crate::plan::{Attribute, Binding, Input};

const INPUTS: [(&str, Input); 25] = [
    ("Time", Input::Time),
    ("Delta", Input::Delta),
    ("Frame", Input::Frame),
    ("FrameRate", Input::FrameRate),
    ("Date", Input::Date),
    ("Resolution", Input::Resolution),
    ("Mouse", Input::Mouse),
    ("MouseUnit", Input::MouseUnit),
    ("MouseDrag", Input::MouseDrag),
    ("MouseDown", Input::MouseDown),
    ("Clicks", Input::Clicks),
    ("VertexCount", Input::VertexCount),
    ("InstanceCount", Input::InstanceCount),
    ("Model", Input::Model),
    ("ModelInverse", Input::ModelInverse),
    ("View", Input::View),
    ("Projection", Input::Projection),
    ("ModelView", Input::ModelView),
    ("ModelViewProjection", Input::ModelViewProjection),
    ("NormalMatrix", Input::NormalMatrix),
    ("CameraPosition", Input::CameraPosition),
    ("CameraClip", Input::CameraClip),
    ("Ambient", Input::Ambient),
    ("LightPosition", Input::LightPosition(0)),
    ("LightColour", Input::LightColour(0)),
];

const MESH_DATA: [(&str, Attribute); 9] = [
    ("Position", Attribute::Position),
    ("Normal", Attribute::Normal),
    ("Uv", Attribute::Uv),
    ("Colour", Attribute::Colour),
    ("Tangent", Attribute::Tangent),
    ("TargetPosition", Attribute::TargetPosition),
    ("TargetColour", Attribute::TargetColour),
    ("VertexIndex", Attribute::VertexIndex),
    ("InstanceIndex", Attribute::InstanceIndex),
];

/// What GL gives an attribute's missing components.
const PADDING: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

pub fn binding(node: &Node) -> Result<Binding> {
    let named = node.find(&INPUTS);
    if named.is_none() && node.is_numeric() {
        return node.numbers().map(Binding::Value);
    }
    let fields = |first: &[&'static str]| node.fields(node.word(), &[first, &["scale", "offset"]].concat());
    let light = |fields: &Fields| fields.or("light", 0, |light| light.whole(0..=255)).map(|light| light as u8);
    let (input, fields) = match named {
        Some(input) if matches!(node.value, Value::Text(_)) => return Ok(input.into()),
        Some(Input::LightPosition(_)) => {
            fields(&["light"]).and_then(|it| Ok((Input::LightPosition(light(&it)?), it)))?
        }
        Some(Input::LightColour(_)) => fields(&["light"]).and_then(|it| Ok((Input::LightColour(light(&it)?), it)))?,
        Some(input) => (input, fields(&[])?),
        None if node.is("TextureSize") => {
            let fields = fields(&["sampler"])?;
            (Input::TextureSize(fields.need("sampler")?.text()?.into()), fields)
        }
        None => {
            return Err(
                node.not_among("a number or an input", INPUTS.map(|input| input.0).into_iter().chain(["TextureSize"]))
            );
        }
    };
    let [scale, offset] =
        [("scale", [1.0; 4]), ("offset", [0.0; 4])].map(|(name, usual)| fields.or(name, usual, |it| it.four(usual)));
    Ok(Binding::Input { input, scale: scale?, offset: offset? })
}

pub fn attribute(name: &str, node: &Node) -> Result<Attribute> {
    if let Some(data) = node.find(&MESH_DATA) {
        Ok(data)
    } else if node.is_numeric() {
        node.four(PADDING).map(Attribute::Constant)
    } else if node.is("Random") || node.is("InstanceRandom") {
        let fields = node.fields(&node.name, &["low", "high", "seed"])?;
        // Seeded by name, so that two attributes differ and neither changes when they are reordered.
        let usual_seed = name.bytes().fold(1u64, |hash, byte| hash.wrapping_mul(257).wrapping_add(byte.into()));
        Ok(Attribute::Random {
            low: fields.or("low", [0.0; 4], |low| low.four(PADDING))?,
            high: fields.or("high", [1.0; 4], |high| high.four(PADDING))?,
            seed: fields.or("seed", usual_seed, Node::seed)?,
            per_instance: node.is("InstanceRandom"),
        })
    } else if node.is("FromMesh") {
        let property = node.fields("FromMesh", &["property"])?.or("property", name, Node::text)?;
        Ok(Attribute::Named(property.into()))
    } else if node.is("Feedback") {
        let fields = node.fields("Feedback", &["from", "start"])?;
        let start = fields.or("start", Attribute::Constant([0.0; 4]), |start| match attribute(name, start)? {
            Attribute::Feedback { .. } => Err(start.wrong("feedback cannot start from feedback")),
            start => Ok(start),
        })?;
        Ok(Attribute::Feedback { varying: fields.need("from")?.text()?.into(), start: start.into() })
    } else {
        let others = ["Random", "InstanceRandom", "FromMesh", "Feedback"];
        Err(node.not_among("a number or a source of values", others.into_iter().chain(MESH_DATA.map(|data| data.0))))
    }
}
