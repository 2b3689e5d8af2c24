//! What one frame of a p5.js sketch draws, as the evaluator saw it.

use crate::dialect::formats::script::value::{ObjectId, Value};
use crate::dialect::hosts::p5::figure::{Figure, Model};
use crate::plan::{Blend, BufferSize, Filter, Input, Wrap};
use glam::{Mat4, Vec2};
use oxc_span::Span;

/// The canvas, among the surfaces.
pub const CANVAS: usize = 0;

#[derive(Clone, Copy, PartialEq)]
pub enum SurfaceKind {
    /// The canvas or a `p5.Graphics`. As a texture, its top row comes first.
    Canvas,
    /// It is drawn upside down, and read as it is.
    Framebuffer,
    /// A webcam, or an image that the sketch fills by itself.
    Picture,
}

/// Something to draw on, or to read.
#[derive(Clone)]
pub struct Surface {
    pub kind: SurfaceKind,
    pub name: String,
    pub size: BufferSize,
    /// In the sketch's own units.
    pub extent: Vec2,
    pub bits: u8,
    pub filter: Filter,
    /// Where something is drawn on it that is not followed.
    pub painted: Option<Span>,
}

/// A `p5.Shader`.
pub struct Program {
    pub object: ObjectId,
    /// `None` for a filter, and where it is not known.
    pub vertex: Option<Value>,
    pub fragment: Value,
    pub uniforms: ObjectId,
}

impl Program {
    /// Whether it places its shape with p5.js's matrices.
    pub fn has_camera(&self) -> bool {
        self.vertex.as_ref().and_then(Value::string).is_none_or(|code| code.contains("ProjectionMatrix"))
    }

    pub fn has_sampler(&self) -> bool {
        self.fragment.string().is_none_or(|code| code.contains("sampler2D"))
    }
}

/// How a paint's colours are spread over its shape.
#[derive(Clone, PartialEq)]
pub enum Finish {
    Flat,
    /// With the shares of a rectangle's or an ellipse's width and height that lie within its stroke.
    Bordered(Vec2),
    /// A polygon on a rectangle of this size. The stroke goes `reach` to each side of its first `stroked` edges.
    Path {
        points: Vec<Vec2>,
        size: Vec2,
        stroked: usize,
        reach: f32,
    },
    Lit,
    Normals,
}

/// The colours of a shape that has neither a shader nor a picture.
#[derive(Clone)]
pub struct Paint {
    pub fill: [f32; 4],
    pub stroke: [f32; 4],
    pub finish: Finish,
    pub span: Span,
}

/// One shape, image or filter.
#[derive(Clone)]
pub struct Step {
    pub target: usize,
    /// `None` draws `paint`, or else the picture `_fe_picture`.
    pub program: Option<usize>,
    /// As they were at that moment, less those in `reads`.
    pub uniforms: ObjectId,
    /// The samplers that read surfaces.
    pub reads: Vec<(String, usize)>,
    /// `None` leaves it to the shaders' host.
    pub figure: Option<Figure>,
    pub model: Model,
    pub fill: [f32; 4],
    pub tint: [f32; 4],
    pub paint: Option<Paint>,
    /// For one of p5.js's own filters: the prelude's function, and its amount.
    pub effect: Option<(&'static str, f32)>,
    pub blend: Option<Blend>,
    pub clear: Option<[f32; 4]>,
    /// It is drawn only while this input is 1.
    pub gate: Option<Input>,
    pub is_filter: bool,
    /// No unknown condition stands round it.
    pub is_sure: bool,
}

impl Step {
    /// The same, on a plane that covers a surface of this size.
    pub fn covering(self, extent: Vec2) -> Self {
        let model = Model::default().times(Mat4::from_scale(extent.extend(1.0)));
        Self { figure: Some(Figure::Plane(1, 1)), model, ..self }
    }
}

/// All but the shaders' code and values.
#[derive(Clone)]
pub struct Layout {
    pub surfaces: Vec<Surface>,
    /// The sketch gives its canvas's size in numbers.
    pub is_fixed: bool,
    pub density: f32,
    pub wrap: Wrap,
}

pub struct Record {
    pub layout: Layout,
    pub programs: Vec<Program>,
    pub steps: Vec<Step>,
    /// One for each program that the frame does not draw with.
    pub spares: Vec<Step>,
    /// The literal that each slider starts from, and its range.
    pub sliders: Vec<(Span, (f64, f64))>,
}
