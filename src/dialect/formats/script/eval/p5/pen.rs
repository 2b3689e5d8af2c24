//! The state that p5.js keeps for drawing on a surface, and the calls that set it.

use super::colours::ColourMode;
use super::constant;
use super::lettering::Lettering;
use super::outlines::Outline;
use super::shapes::{Anchor, Given, rectangle};
use super::vertices::Vertices;
use crate::dialect::formats::script::live::FRAME_RATE;
use crate::dialect::formats::script::sketch::record::{Background, Finish, Paint};
use crate::dialect::formats::script::value::Value;
use crate::dialect::hosts::p5::figure::Figure;
use crate::dialect::hosts::p5::lens::Lens;
use crate::dialect::hosts::p5::lighting::Lighting;
use crate::dialect::hosts::p5::model::{Model, Move};
use crate::plan::{Blend, BlendOperation, Factor};
use glam::{Mat4, Vec2, Vec3, vec2, vec3};
use oxc_span::Span;

/// What `push()` saves.
#[derive(Clone)]
pub struct Style {
    pub program: Option<usize>,
    pub texture: Option<Value>,
    pub model: Model,
    /// `None` is the default camera.
    pub lens: Option<Lens>,
    pub lighting: Lighting,
    pub fill: [f32; 4],
    pub is_filled: bool,
    pub tint: [f32; 4],
    pub stroke: Option<[f32; 4]>,
    stroke_weight: f32,
    /// The last `fill()`, and the last `stroke()`, had a colour that is not known.
    lacks_colours: [bool; 2],
    pub shows_normals: bool,
    pub colour_mode: ColourMode,
    pub blend: Option<Blend>,
    pub rect_anchor: Anchor,
    pub ellipse_anchor: Anchor,
    pub image_anchor: Anchor,
    /// A texture's coordinates go from 0 to 1, and not to its size.
    pub has_unit_uvs: bool,
    pub lettering: Lettering,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            program: None,
            texture: None,
            model: Model::default(),
            lens: None,
            lighting: Lighting::default(),
            fill: [1.0; 4],
            is_filled: true,
            tint: [1.0; 4],
            stroke: Some([0.0, 0.0, 0.0, 1.0]),
            stroke_weight: 1.0,
            lacks_colours: [false; 2],
            shows_normals: false,
            colour_mode: ColourMode::default(),
            blend: Some(Blend::PREMULTIPLIED),
            rect_anchor: Anchor::Corner,
            ellipse_anchor: Anchor::Centre,
            image_anchor: Anchor::Corner,
            has_unit_uvs: false,
            lettering: Lettering::default(),
        }
    }
}

fn blend(mode: &str) -> Option<Blend> {
    use Factor::{One, OneMinusDstColour, OneMinusSrcAlpha, OneMinusSrcColour};
    let (colour, operation) = match mode {
        "REPLACE" => return None,
        "MULTIPLY" => return Some(Blend::MULTIPLY),
        "ADD" => return Some(Blend::new((One, One), (One, One), BlendOperation::Add)),
        "SCREEN" => ((One, OneMinusSrcColour), BlendOperation::Add),
        "EXCLUSION" | "DIFFERENCE" => ((OneMinusDstColour, OneMinusSrcColour), BlendOperation::Add),
        "LIGHTEST" => ((One, One), BlendOperation::Max),
        "DARKEST" => ((One, One), BlendOperation::Min),
        "SUBTRACT" => ((One, One), BlendOperation::ReverseSubtract),
        _ => return Some(Blend::PREMULTIPLIED),
    };
    Some(Blend { colour, alpha: (One, OneMinusSrcAlpha), operation, alpha_operation: BlendOperation::Add })
}

impl Style {
    /// Whether shapes get a shader or a texture, and not a paint.
    pub fn has_material(&self) -> bool {
        self.program.is_some() || self.texture.is_some()
    }

    /// `None` for a colour that is not known.
    pub fn set_fill(&mut self, colour: Option<[f32; 4]>) {
        self.fill = colour.unwrap_or(self.fill);
        self.texture = None;
        self.is_filled = true;
        self.lacks_colours[0] = colour.is_none();
        self.shows_normals = false;
    }

    /// The fill alone, if its colour is known.
    pub fn plain(&self, span: Span) -> Option<Paint> {
        let fill = if self.is_filled { self.fill } else { [0.0; 4] };
        let is_known = !self.is_filled || !self.lacks_colours[0];
        is_known.then_some(Paint { fill, stroke: fill, finish: Finish::Flat, span })
    }

    /// The colours of a shape with no shader, and its matrix with room for the outline.
    pub fn paint(&self, figure: &Figure, size: Mat4, span: Span) -> Option<(Paint, Mat4)> {
        let plain = self.plain(span)?;
        match (figure, self.stroke) {
            (Figure::Rect | Figure::Ellipse, _) if self.lacks_colours[1] => None,
            (Figure::Rect | Figure::Ellipse, Some(stroke)) => {
                let sides = vec2(size.x_axis.x, size.y_axis.y);
                let centre = size.w_axis.truncate().truncate() + sides / 2.0;
                let outer = sides.abs() + self.stroke_weight;
                let inner = ((sides.abs() - self.stroke_weight) / outer).max(Vec2::splat(1e-6));
                Some((
                    Paint { stroke, finish: Finish::Bordered(inner), ..plain },
                    rectangle(centre - outer / 2.0, outer),
                ))
            }
            (Figure::Rect | Figure::Ellipse, None) => Some((plain, size)),
            (Figure::Model(_), _) => None,
            _ if self.shows_normals => Some((Paint { finish: Finish::Normals, ..plain }, size)),
            _ => self.is_filled.then_some((plain, size)),
        }
    }

    /// A rectangle that holds an outline and its stroke, with the paint that draws them on it.
    pub fn traced(&self, outline: &Outline, span: Span) -> Option<(Figure, Paint, Mat4)> {
        let plain = self.plain(span).filter(|_| !self.lacks_colours[1])?;
        let (low, high) = outline.bounds()?;
        let reach = self.stroke_weight / 2.0;
        let (corner, size) = (low - reach, high - low + 2.0 * reach);
        let points = outline.points.iter().map(|it| *it - corner).collect();
        let finish = Finish::Path { points, size, stroked: self.stroke.map_or(0, |_| outline.stroked), reach };
        let paint = Paint { stroke: self.stroke.unwrap_or_default(), finish, ..plain };
        Some((Figure::Rect, paint, rectangle(corner, size)))
    }

    /// A `line()` or a `point()` in the plane, as a shape in the stroke's colour.
    pub fn stroked(&self, given: &Given, span: Span) -> Option<(Figure, Paint, Mat4)> {
        let stroke = self.stroke.filter(|_| !self.lacks_colours[1])?;
        // A dot any smaller could miss every pixel's centre.
        let width = self.stroke_weight.max(2.0);
        let dot = |x, y| (Figure::Ellipse, rectangle(vec2(x, y) - width / 2.0, Vec2::splat(width)));
        let (figure, place) = match *given {
            [Some(x), Some(y)] => dot(x, y),
            [Some(x), Some(y), ref to @ ..] if to == [Some(x), Some(y)] => dot(x, y),
            [Some(x), Some(y), Some(to_x), Some(to_y)] => {
                let along = vec2(to_x - x, to_y - y);
                let turned = Mat4::from_translation(vec3(x, y, 0.0)) * Mat4::from_rotation_z(along.to_angle());
                let size = vec2(along.length(), self.stroke_weight);
                (Figure::Rect, turned * rectangle(vec2(0.0, -size.y / 2.0), size))
            }
            _ => return None,
        };
        Some((figure, Paint { fill: stroke, stroke, finish: Finish::Stroke, span }, place))
    }
}

#[derive(Default)]
pub struct Pen {
    /// Its origin is the top left, and not the middle.
    pub is_2d: bool,
    pub style: Style,
    saved: Vec<Style>,
    /// For the next step on this surface.
    pub clear: Option<Background>,
    pub vertices: Vertices,
    /// No unknown condition stood round the last `beginShape()`.
    pub began_sure: bool,
    /// Some call has had an argument that changes from frame to frame, in a way that is not followed.
    pub is_moving: bool,
    has_reset: bool,
}

impl Pen {
    /// A layer keeps its matrix and its lights, so what a frame has added since `before` goes on with the clock.
    pub fn go_on_since(&mut self, before: Style) {
        self.style.lighting.pile_up_since(&before.lighting);
        let before = before.model;
        let (scale, turn, shift) = (before.matrix.inverse() * self.style.model.matrix).to_scale_rotation_translation();
        let is_only_turn = scale.abs_diff_eq(Vec3::ONE, 1e-4) && shift.abs_diff_eq(Vec3::ZERO, 1e-3);
        if is_only_turn && turn.xyz().length() > 1e-5 && !self.has_reset {
            self.style.model = before;
            self.style.model.add_move(Move::Spin(turn.to_scaled_axis() * FRAME_RATE as f32));
        }
    }

    pub fn save(&mut self) {
        self.saved.push(self.style.clone());
    }

    pub fn restore(&mut self) {
        if let Some(style) = self.saved.pop() {
            self.style = style;
        }
    }

    /// Follows a call that only sets the style. `colour` is what its arguments give. `None` for any other call.
    pub fn set(&mut self, name: &str, arguments: &[Value], given: &Given, colour: Option<[f32; 4]>) -> Option<()> {
        let (style, first) = (&mut self.style, arguments.first().cloned().unwrap_or_default());
        match name {
            "resetShader" => style.program = None,
            "texture" => style.texture = Some(first),
            "textureMode" => style.has_unit_uvs = constant(&first) == "NORMAL",
            "fill" => style.set_fill(colour),
            "noFill" => style.is_filled = false,
            "stroke" | "noStroke" => {
                style.stroke = colour;
                style.lacks_colours[1] = name == "stroke" && colour.is_none();
            }
            "strokeWeight" => style.stroke_weight = given.first().copied().flatten()?.abs(),
            "tint" | "noTint" => style.tint = colour.unwrap_or([1.0; 4]),
            "normalMaterial" => {
                style.set_fill(Some([1.0; 4]));
                style.shows_normals = true;
                style.stroke = None;
            }
            "colorMode" => style.colour_mode = ColourMode::new(&first, given)?,
            "blendMode" => style.blend = blend(&constant(&first)),
            "rectMode" => style.rect_anchor = Anchor::named(&constant(&first)),
            "ellipseMode" => style.ellipse_anchor = Anchor::named(&constant(&first)),
            "imageMode" => style.image_anchor = Anchor::named(&constant(&first)),
            "push" => self.save(),
            "pop" => self.restore(),
            "resetMatrix" | "reset" => {
                style.model = Model::default();
                if name == "reset" {
                    style.lighting.turn_off();
                }
                self.has_reset = true;
            }
            _ => return style.lettering.set(name, arguments, given),
        }
        Some(())
    }
}
