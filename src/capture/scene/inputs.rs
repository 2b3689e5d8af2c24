//! A draw's mesh, attributes, uniforms and textures, in a scene's words.

use super::camera::Camera;
use super::data::Data;
use super::motion::{FRAMES_PER_SECOND, Track};
use super::passes::Sampled;
use super::state::{FILTERS, TESTS, WRAPS, name_in};
use super::text::{Fields, float, floats, quoted, tuple};
use crate::capture::Error;
use crate::capture::frame::{Attribute, Draw, Frame, Sampler, Scalar, Uniform};
use std::collections::BTreeMap;

/// The three lists that one object can take over from another, each by quoted name.
pub type Inputs = [(&'static str, Fields); 3];

pub struct InputWriter<'a> {
    pub frame: &'a Frame,
    pub data: Data<'a>,
    pub camera: Option<Camera>,
    pub buffer_names: BTreeMap<usize, String>,
}

impl InputWriter<'_> {
    pub fn mesh(&mut self, draw: &Draw) -> Result<String, Error> {
        let mut fields = Fields::default().with("vertices", draw.vertices).unless("instances", draw.instances, 1);
        if let Some(indices) = draw.indices {
            fields.add("indices", self.data.vertices(indices)?.with("count", indices.length / 4).inline("Data"));
        } else if draw.first > 0 {
            fields.add("range", tuple([draw.first, draw.vertices.saturating_sub(draw.first)]));
        }
        Ok(fields.inline("Arrays"))
    }

    /// `index` is the draw's among the frame's operations.
    pub fn inputs(&mut self, index: usize, draw: &Draw, sources: &[Sampled]) -> Result<Inputs, Error> {
        let mut uniforms = Fields::default();
        let spaces = self.camera.as_ref().map(|it| it.spaces(draw)).unwrap_or_default();
        for (at, uniform) in draw.uniforms.iter().enumerate() {
            uniforms.add(quoted(&uniform.name), self.uniform(uniform, spaces.get(at).copied().flatten())?);
        }
        let mut textures = Fields::default();
        for (sampler, &source) in draw.textures.iter().zip(sources) {
            textures.add(quoted(&sampler.name), self.texture(source, sampling(sampler))?);
        }
        let mut attributes = Fields::default();
        for attribute in &draw.attributes {
            attributes.add(quoted(&attribute.name), self.attribute(attribute, index)?);
        }
        Ok([("uniforms", uniforms), ("textures", textures), ("attributes", attributes)])
    }

    fn uniform(&mut self, uniform: &Uniform, space: Option<&str>) -> Result<String, Error> {
        let width = uniform.values.len();
        let track = uniform.track.map(|span| Track::new(self.frame.bytes(span), width)).filter(|it| it.frames() > 1);
        let value = match track {
            None => numbers(uniform.scalar, &uniform.values),
            Some(track) => {
                if let (None, Some(steady)) = (space, following_the_clock(uniform, &track)) {
                    return Ok(steady);
                }
                let frames = track.frames();
                let fields = self.data.track(&track.filled())?;
                fields.with("frames", frames).unless("components", width, 1).inline("Recorded")
            }
        };
        Ok(match space {
            Some(space) => format!("Orbit({space}, {value})"),
            None => value,
        })
    }

    fn attribute(&mut self, attribute: &Attribute, own_operation: usize) -> Result<String, Error> {
        let array = match attribute.data {
            Some(span) => self.data.vertices(span)?,
            None => return Ok(numbers(attribute.scalar, &attribute.constant)),
        };
        let data = array
            .with("components", attribute.components)
            .unless("type", format!("{:?}", attribute.scalar), "Float".into())
            .unless("per_instance", attribute.per_instance, false)
            .inline("Data");
        let Some(feedback) = &attribute.feedback else { return Ok(data) };
        let fields = Fields::default().with("from", quoted(&feedback.varying)).with("start", data);
        Ok(fields.unless("shared", feedback.operation != own_operation, false).inline("Feedback"))
    }

    pub fn texture(&mut self, source: Sampled, settings: Fields) -> Result<String, Error> {
        let named = |buffer| Fields::default().with("buffer", quoted(&self.buffer_names[&buffer]));
        let (kind, mut fields) = match source {
            Sampled::Black => return Ok(quoted("#000000")),
            Sampled::Buffer(buffer) => ("Buffer", named(buffer)),
            Sampled::Depth(buffer) => ("Depth", named(buffer)),
            Sampled::Texels(surface) => self.data.texture(surface)?,
        };
        fields.0.extend(settings.0);
        Ok(fields.inline(kind))
    }
}

fn numbers(scalar: Scalar, values: &[f64]) -> String {
    tuple(values.iter().map(|&value| match scalar {
        Scalar::Float => float(value as f32),
        Scalar::Bool => (value != 0.0).to_string(),
        Scalar::Byte | Scalar::Int | Scalar::Uint => (value as i64).to_string(),
    }))
}

/// An input that gives the track's values and goes on past its end, if there is one.
fn following_the_clock(uniform: &Uniform, track: &Track) -> Option<String> {
    if uniform.columns != 1 || uniform.values.len() != uniform.rows || uniform.scalar == Scalar::Bool {
        return None;
    }
    let rates = track.rates()?;
    let (input, scale) = if uniform.scalar == Scalar::Float {
        ("Time", floats(rates.iter().map(|&rate| rate as f32)))
    } else {
        let steps: Vec<_> = rates.iter().map(|rate| rate / FRAMES_PER_SECOND).collect();
        if steps.iter().any(|step| step.fract() != 0.0) {
            return None;
        }
        ("Frame", numbers(Scalar::Int, &steps))
    };
    Some(Fields::default().with("scale", scale).with("offset", numbers(uniform.scalar, &uniform.values)).inline(input))
}

fn sampling(sampler: &Sampler) -> Fields {
    let filter = name_in(FILTERS, sampler.filter);
    let enlarging = |filter: &str| if filter.starts_with("Nearest") { "Nearest" } else { "Linear" };
    let [s, t, r] = sampler.wrap.map(|it| name_in(WRAPS, it));
    let fields = Fields::default()
        .with("filter", filter)
        .unless("magnify", enlarging(name_in(FILTERS, sampler.magnify)), enlarging(filter))
        .with("wrap", if s == t && t == r { s.into() } else { tuple([s, t, r]) })
        .unless("anisotropy", (sampler.anisotropy as u8).clamp(1, 16), 1);
    match sampler.compare {
        Some(test) => fields.with("compare", name_in(TESTS, test)),
        None => fields,
    }
}
