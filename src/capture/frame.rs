//! A frame as the hook reports it, in `assets/capture/report.js`. Once it is read, its indices and spans are in range.
//! Enumerations keep OpenGL's numbers.

use super::Error;
use crate::asset::limits::IMAGE_SIDE;
use serde::Deserialize;

/// Of textures, vertices and tracks together.
pub const MOST_DATA: usize = 512 << 20;
/// Of the description, with the shaders' texts.
pub const MOST_TEXT: usize = 128 << 20;
const LONGEST_SHADER: usize = 4 << 20;
const LONGEST_NAME: usize = 1024;

/// One of the page's programs. Once the page has loaded again, it is an error to use it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct ProgramId(pub(super) u64);

/// One draw of one capture. The page knows its like in later frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct ObjectId(pub(super) u64);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    /// Its surface.
    pub canvas: usize,
    pub premultiplied: bool,
    /// WebGL 1 reads a depth texture as grey, where later versions read it as red.
    pub has_grey_depth: bool,
    pub backdrop: [u8; 3],
    pub operations: Vec<Operation>,
    pub surfaces: Vec<Surface>,
    pub programs: Vec<Program>,
    pub notes: Vec<String>,
    #[serde(skip)]
    data: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
pub struct Span {
    start: usize,
    pub length: usize,
}

#[derive(Deserialize)]
pub struct Program {
    pub id: ProgramId,
    pub vertex: String,
    pub fragment: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum Scalar {
    Byte,
    Float,
    Int,
    Uint,
    Bool,
}

/// The pixels of a texture, a renderbuffer or the canvas.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Surface {
    pub size: [u32; 2],
    /// Not a cube, a volume or an array.
    pub is_flat: bool,
    pub layers: u32,
    pub levels: u32,
    pub samples: u32,
    #[serde(rename = "type")]
    pub scalar: Scalar,
    pub bits: u8,
    pub channels: usize,
    pub srgb: bool,
    pub depth: bool,
    pub stencil: bool,
    /// From before the frame, if the frame depends on that.
    pub texels: Option<Span>,
    pub successor: Option<Successor>,
    /// The frame drew it in a way that a scene cannot.
    pub is_frozen: bool,
}

/// For a step of a simulation: the surface that gets the newest step, and how many steps behind this one is.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub struct Successor {
    pub from: usize,
    pub age: u32,
}

#[derive(Deserialize)]
pub struct Operation {
    /// By fragment output.
    pub colour: Vec<Option<usize>>,
    pub depth: Option<usize>,
    /// The surfaces of which it leaves nothing as it was.
    pub replaces: Vec<usize>,
    pub state: State,
    pub action: Action,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Draw(Draw),
    Clear(Clear),
    Copy(Blit),
}

#[derive(Clone, Copy, Deserialize)]
pub struct Clear {
    pub colour: Option<[f32; 4]>,
    pub depth: Option<f32>,
    pub stencil: Option<f64>,
}

/// Each box is two corners.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Blit {
    pub source: usize,
    pub from: [i32; 4],
    pub to: [i32; 4],
    pub is_depth: bool,
    pub is_linear: bool,
}

#[derive(Deserialize)]
pub struct Draw {
    pub id: ObjectId,
    pub program: usize,
    pub mode: u32,
    /// Of the vertices, where there are no indices.
    pub first: u32,
    pub vertices: u32,
    pub instances: u32,
    pub indices: Option<Span>,
    pub attributes: Vec<Attribute>,
    pub uniforms: Vec<Uniform>,
    pub textures: Vec<Sampler>,
    /// In later frames the page changed its vertices.
    pub reshaped: bool,
    /// In later frames the page uploaded to its textures.
    pub repainted: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attribute {
    pub name: String,
    pub scalar: Scalar,
    pub components: u8,
    pub per_instance: bool,
    pub data: Option<Span>,
    #[serde(default)]
    pub constant: Vec<f64>,
    pub feedback: Option<Feedback>,
}

#[derive(Deserialize)]
pub struct Feedback {
    pub operation: usize,
    pub varying: String,
}

#[derive(Deserialize)]
pub struct Uniform {
    pub name: String,
    pub scalar: Scalar,
    pub rows: usize,
    pub columns: usize,
    pub values: Vec<f64>,
    /// Its values in each recorded frame, as floats, with NaN for a frame that did not draw it.
    pub track: Option<Span>,
}

#[derive(Deserialize)]
pub struct Sampler {
    pub name: String,
    /// `None` reads black.
    pub surface: Option<usize>,
    pub filter: u32,
    pub magnify: u32,
    pub wrap: [u32; 3],
    pub anisotropy: f32,
    pub compare: Option<u32>,
}

/// Each list is the arguments of the WebGL method of that name.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub blend: bool,
    pub depth_test: bool,
    pub stencil_test: bool,
    pub scissor_test: bool,
    pub cull: bool,
    pub offset: bool,
    pub alpha_to_coverage: bool,
    pub discards: bool,
    pub viewport: [i32; 4],
    pub scissor: [i32; 4],
    pub blend_func_separate: [u32; 4],
    pub blend_equation_separate: [u32; 2],
    pub blend_color: [f32; 4],
    pub color_mask: [f32; 4],
    pub depth_func: [u32; 1],
    pub depth_mask: [f32; 1],
    pub depth_range: [f32; 2],
    pub polygon_offset: [f32; 2],
    pub cull_face: [u32; 1],
    pub front_face: [u32; 1],
    pub front: Stencil,
    pub back: Stencil,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stencil {
    /// The test, the reference and the mask.
    pub test: [i32; 3],
    pub operations: [u32; 3],
    pub write_mask: [i32; 1],
}

impl Frame {
    /// `bytes` are the length of the JSON in four bytes, the JSON, and the data.
    pub fn read(mut bytes: Vec<u8>) -> Result<Self, Error> {
        let length = bytes.first_chunk().map_or(0, |it| u32::from_le_bytes(*it) as usize);
        let json = bytes.get(4..4 + length.min(MOST_TEXT)).ok_or_else(|| malformed("it is cut short"))?;
        let mut frame: Self = serde_json::from_slice(json).map_err(|error| malformed(&error.to_string()))?;
        bytes.drain(..4 + length.min(MOST_TEXT));
        frame.data = bytes;
        frame.check().map_err(malformed)?;
        Ok(frame)
    }

    pub fn bytes(&self, span: Span) -> &[u8] {
        &self.data[span.start..span.start + span.length]
    }

    pub fn draws(&self) -> impl Iterator<Item = (&Operation, &Draw)> {
        self.operations.iter().filter_map(|operation| match &operation.action {
            Action::Draw(draw) => Some((operation, draw)),
            _ => None,
        })
    }

    fn holds(&self, span: Option<Span>) -> bool {
        span.is_none_or(|it| it.length.is_multiple_of(4) && it.start.saturating_add(it.length) <= self.data.len())
    }

    fn has_surface(&self, index: usize) -> bool {
        index < self.surfaces.len()
    }

    fn check(&self) -> Result<(), &'static str> {
        let is_valid = |surface: &Surface| {
            surface.size.iter().all(|side| (1..=IMAGE_SIDE).contains(side))
                && self.holds(surface.texels)
                && surface.successor.is_none_or(|it| self.has_surface(it.from))
        };
        if !self.has_surface(self.canvas) || !self.surfaces.iter().all(is_valid) {
            Err("a texture is out of range")
        } else if !self.operations.iter().all(|it| self.is_valid(it)) {
            Err("a draw is out of range")
        } else if self.programs.iter().any(|it| it.vertex.len().max(it.fragment.len()) > LONGEST_SHADER) {
            Err("a shader is longer than 4 MiB")
        } else {
            Ok(())
        }
    }

    fn is_valid(&self, operation: &Operation) -> bool {
        let targets: Vec<_> = operation.colour.iter().chain([&operation.depth]).flatten().collect();
        let has_targets = (1..=9).contains(&targets.len()) && operation.colour.len() <= 8;
        let is_action_valid = match &operation.action {
            Action::Draw(draw) => self.is_draw_valid(draw),
            Action::Clear(_) => true,
            Action::Copy(blit) => self.has_surface(blit.source),
        };
        has_targets && is_action_valid && targets.into_iter().all(|&it| self.has_surface(it))
    }

    fn is_draw_valid(&self, draw: &Draw) -> bool {
        let is_name = |name: &str| {
            name.len() <= LONGEST_NAME && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_.[]".contains(&it))
        };
        let attribute = |it: &Attribute| {
            is_name(&it.name) && self.holds(it.data) && it.feedback.as_ref().is_none_or(|it| is_name(&it.varying))
        };
        let uniform = |it: &Uniform| {
            let is_shape = [it.rows, it.columns].iter().all(|side| (1..=4).contains(side));
            is_name(&it.name) && is_shape && !it.values.is_empty() && self.holds(it.track)
        };
        let sampler = |it: &Sampler| is_name(&it.name) && it.surface.is_none_or(|it| self.has_surface(it));
        draw.program < self.programs.len()
            && self.holds(draw.indices)
            && draw.attributes.iter().all(attribute)
            && draw.uniforms.iter().all(uniform)
            && draw.textures.iter().all(sampler)
    }
}

fn malformed(reason: &str) -> Error {
    Error::Malformed(super::printable(reason))
}
