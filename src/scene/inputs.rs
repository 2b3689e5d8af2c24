//! What an object's `uniforms` and `attributes` are set from.

use super::reader::Reader;
use super::syntax::{Node, Value};
use super::value::{Fields, Result};
use crate::plan::{Attribute, AudioValue, Binding, Input, Orbiting, Resting, Space};

const INPUTS: [(&str, Input); 30] = [
    ("Time", Input::Time),
    ("Delta", Input::Delta),
    ("Frame", Input::Frame),
    ("FrameRate", Input::FrameRate),
    ("Date", Input::Date),
    ("Resolution", Input::Resolution),
    ("Mouse", Input::Mouse),
    ("MouseUnit", Input::MouseUnit),
    ("MouseCentred", Input::MouseCentred),
    ("MouseDrag", Input::MouseDrag),
    ("MouseDown", Input::MouseDown),
    ("Clicks", Input::Clicks),
    ("Low", Input::Audio(AudioValue::Low)),
    ("Middle", Input::Audio(AudioValue::Middle)),
    ("High", Input::Audio(AudioValue::High)),
    ("Beat", Input::Audio(AudioValue::Beat)),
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

const SPACES: [(&str, Space); 6] = [
    ("View", Space::View),
    ("ViewInverse", Space::ViewInverse),
    ("Clip", Space::Clip),
    ("Point", Space::Point),
    ("Direction", Space::Direction),
    ("Eye", Space::Eye),
];

impl Reader<'_> {
    pub(super) fn binding(&mut self, node: &Node) -> Result<Binding> {
        if node.is_keys() {
            Ok(Input::Keyed(node.number_curve()?).into())
        } else if node.is("Recorded") {
            Ok(Input::Recorded(self.track(node)?).into())
        } else if node.is("Orbit") {
            let fields = node.fields("Orbit", &["space", "value"])?;
            let space = fields.need("space")?.choice("a way to follow the view", &SPACES)?;
            let value = fields.need("value")?;
            let at_rest = if value.is("Recorded") {
                Resting::Recorded(self.track(value)?)
            } else {
                Resting::Fixed(value.numbers()?)
            };
            Ok(Input::Orbiting(Orbiting { space, at_rest }).into())
        } else {
            number_or_input(node)
        }
    }

    pub(super) fn attribute(&mut self, name: &str, node: &Node, has_arrays: bool) -> Result<Attribute> {
        if node.is("Data") && !has_arrays {
            Err(node.wrong("Data needs an object whose mesh is Arrays"))
        } else if node.is("Data") {
            self.vertex_data(node).map(Attribute::Data)
        } else if node.is("Storage") {
            super::staging::stored_attribute(name, node)
        } else if node.is("Feedback") {
            let fields = node.fields("Feedback", &["from", "start", "shared"])?;
            let start = fields.or("start", Attribute::Constant([0.0; 4]), |start| {
                match self.attribute(name, start, has_arrays)? {
                    Attribute::Feedback { .. } => Err(start.wrong("feedback cannot start from feedback")),
                    Attribute::Stored(_) => Err(start.wrong("feedback cannot start from a storage buffer")),
                    start => Ok(start),
                }
            })?;
            let shared = fields.or("shared", false, Node::flag)?;
            Ok(Attribute::Feedback { varying: fields.need("from")?.text()?.into(), start: start.into(), shared })
        } else {
            generated_attribute(name, node)
        }
    }
}

fn number_or_input(node: &Node) -> Result<Binding> {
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
            return Err(node.not_among(
                "a number or an input",
                INPUTS.map(|input| input.0).into_iter().chain(["TextureSize", "Keys", "Recorded", "Orbit"]),
            ));
        }
    };
    let [scale, offset] =
        [("scale", [1.0; 4]), ("offset", [0.0; 4])].map(|(name, usual)| fields.or(name, usual, |it| it.four(usual)));
    Ok(Binding::Input { input, scale: scale?, offset: offset? })
}

fn generated_attribute(name: &str, node: &Node) -> Result<Attribute> {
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
    } else {
        let others = ["Random", "InstanceRandom", "FromMesh", "Feedback", "Data", "Storage"];
        Err(node.not_among("a number or a source of values", others.into_iter().chain(MESH_DATA.map(|data| data.0))))
    }
}
