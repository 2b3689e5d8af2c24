//! What one frame of a p5.js sketch draws, as the evaluator saw it.

use super::program::Program;
use crate::dialect::formats::script::value::ObjectId;
use crate::dialect::hosts::p5::figure::Figure;
use crate::dialect::hosts::p5::lens;
use crate::dialect::hosts::p5::lighting::Lighting;
use crate::dialect::hosts::p5::model::Model;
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
    /// Each frame draws over what the last one left.
    pub has_trails: bool,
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
    /// All in the stroke's colour, which no light changes.
    Stroke,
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

/// What `background()` or `clear()` leaves.
#[derive(Clone, Copy)]
pub struct Background {
    pub colour: [f32; 4],
    /// Below 1 for a translucent one. What stands still under it comes to have the colour itself.
    pub opacity: f32,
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
    /// `None` for what no light falls on, such as an image.
    pub lighting: Option<Lighting>,
    /// For one of p5.js's own filters: the prelude's function, and its amount.
    pub effect: Option<(&'static str, f32)>,
    pub blend: Option<Blend>,
    pub clear: Option<Background>,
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

/// The major and minor numbers of p5.js.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release(pub u32, pub u32);

impl Release {
    /// For a sketch whose page does not tell.
    pub const USUAL: Self = Self(1, 11);

    /// Before, a shader's colour was blended only with a texture or a translucent fill, and was not premultiplied.
    pub fn blends_shaders(self) -> bool {
        self >= Self(1, 6)
    }

    /// Before, each material set the fill.
    pub fn has_material_colours(self) -> bool {
        self >= Self(1, 5)
    }

    /// Later, a shader is used even where it could not show the lights or the texture.
    pub fn sets_shaders_aside(self) -> bool {
        self < Self(2, 0)
    }

    /// How far the default camera stands from a canvas of this height. It used to keep a view of 60 degrees.
    pub fn eye(self, height: f32) -> f32 {
        if self >= Self(1, 9) { lens::EYE } else { height / 2.0 / 30f32.to_radians().tan() }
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
    pub release: Release,
}

/// A `createSlider()` whose value is a literal, or can be added.
pub struct Slider {
    /// Where there is no literal, it is empty, and lies after the last argument.
    pub value: Span,
    pub range: (f64, f64),
}

pub struct Record {
    pub layout: Layout,
    pub programs: Vec<Program>,
    pub steps: Vec<Step>,
    /// One for each program that the frame does not draw with.
    pub spares: Vec<Step>,
    pub sliders: Vec<Slider>,
    /// The call that makes the canvas.
    pub canvas_call: Option<Span>,
}

impl Record {
    pub fn new(layout: Layout, steps: Vec<Step>) -> Self {
        Self { layout, steps, programs: Vec::new(), spares: Vec::new(), sliders: Vec::new(), canvas_call: None }
    }
}
