//! p5.js's drawing state, and the shapes, images and filters that become steps.

use super::colours::ColourMode;
use super::{State, constant};
use crate::dialect::formats::script::eval::calls::Call;
use crate::dialect::formats::script::eval::{Chance, Evaluator};
use crate::dialect::formats::script::live::{Live, Source};
use crate::dialect::formats::script::paths::find_asset;
use crate::dialect::formats::script::sketch::plan::PICTURE;
use crate::dialect::formats::script::sketch::record::{CANVAS, Paint, Step, SurfaceKind};
use crate::dialect::formats::script::value::{Kind, Object, ObjectId, Value};
use crate::dialect::hosts::p5::figure::{Figure, Model};
use crate::plan::{Blend, BlendOperation, Factor, Input, MeshSource, Wrap};
use crate::scene::asset_file;
use crate::source::Diagnostic;
use glam::{Mat4, Vec2, Vec3, vec2, vec3};
use oxc_span::Span;

const MOST_STEPS: usize = 64;
/// Shapes with no shader or picture are counted apart, so that they never crowd out one that has.
const MOST_PLAIN_STEPS: usize = 128;
const MOST_DETAIL: f32 = 512.0;
const ADD: Blend = Blend::new((Factor::One, Factor::One), (Factor::One, Factor::One), BlendOperation::Add);

/// What is drawn with no shader, whatever the pen has.
const BY_HAND: [&str; 6] = ["text", "arc", "bezier", "curve", "set", "updatePixels"];

/// What `push()` saves.
#[derive(Clone)]
struct Style {
    program: Option<usize>,
    texture: Option<Value>,
    model: Model,
    fill: [f32; 4],
    is_filled: bool,
    stroke: Option<[f32; 4]>,
    stroke_weight: f32,
    /// The last `fill()`, and the last `stroke()`, had a colour that is not known.
    lacks_colours: [bool; 2],
    colour_mode: ColourMode,
    blend: Option<Blend>,
    centres_rects: bool,
    centres_images: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            program: None,
            texture: None,
            model: Model::default(),
            fill: [1.0; 4],
            is_filled: true,
            stroke: Some([0.0, 0.0, 0.0, 1.0]),
            stroke_weight: 1.0,
            lacks_colours: [false; 2],
            colour_mode: ColourMode::default(),
            blend: Some(Blend::PREMULTIPLIED),
            centres_rects: false,
            centres_images: false,
        }
    }
}

impl Style {
    /// The colours of a flat shape with no shader, and its matrix with room for the outline.
    fn paint(&self, figure: &Figure, size: Mat4, span: Span) -> Option<(Paint, Mat4)> {
        let fill = if self.is_filled { self.fill } else { [0.0; 4] };
        let solid = Paint { fill, stroke: fill, inner: Vec2::ONE, span };
        match (figure, self.stroke) {
            _ if self.lacks_colours.contains(&true) => None,
            (Figure::Rect | Figure::Ellipse, Some(stroke)) => {
                let sides = vec2(size.x_axis.x, size.y_axis.y);
                let (centre, outer) =
                    (size.w_axis.truncate().truncate() + sides / 2.0, sides.abs() + self.stroke_weight);
                let inner = ((sides.abs() - self.stroke_weight) / outer).max(Vec2::splat(1e-6));
                Some((Paint { stroke, inner, ..solid }, rectangle(centre, outer, true)))
            }
            (Figure::Rect | Figure::Ellipse | Figure::Plane(..) | Figure::Quad { .. }, _) if self.is_filled => {
                Some((solid, size))
            }
            _ => None,
        }
    }

    /// A `line()` or a `point()` in the plane, as a shape in the stroke's colour.
    fn stroked(&self, given: &[Option<f32>], span: Span) -> Option<(Figure, Paint, Mat4)> {
        let stroke = self.stroke.filter(|_| !self.lacks_colours[1])?;
        // A dot any smaller could miss every pixel's centre.
        let dot = |x, y| (Figure::Ellipse, rectangle(vec2(x, y), Vec2::splat(self.stroke_weight.max(2.0)), true));
        let (figure, place) = match *given {
            [Some(x), Some(y)] => dot(x, y),
            [Some(x), Some(y), ref to @ ..] if to == [Some(x), Some(y)] => dot(x, y),
            [Some(x), Some(y), Some(to_x), Some(to_y)] => {
                let along = vec2(to_x - x, to_y - y);
                let turned = Mat4::from_translation(vec3(x, y, 0.0)) * Mat4::from_rotation_z(along.to_angle());
                let size = vec2(along.length(), self.stroke_weight);
                (Figure::Rect, turned * rectangle(vec2(0.0, -size.y / 2.0), size, false))
            }
            _ => return None,
        };
        Some((figure, Paint { fill: stroke, stroke, inner: Vec2::ONE, span }, place))
    }
}

#[derive(Default)]
pub struct Pen {
    /// Its origin is the top left, and not the middle.
    pub is_2d: bool,
    style: Style,
    saved: Vec<Style>,
    /// For the next step on this surface.
    clear: Option<[f32; 4]>,
    /// Since `beginShape()`, with their uvs.
    vertices: Vec<(Vec3, Vec2)>,
    is_strip: bool,
}

impl Pen {
    pub fn end_frame(&mut self) {
        self.style.model = Model::default();
    }

    pub fn colour_mode(&self) -> ColourMode {
        self.style.colour_mode
    }

    fn restore(&mut self) {
        if let Some(style) = self.saved.pop() {
            self.style = style;
        }
    }

    /// A shape of three or four vertices, or of two triangles.
    fn ended_shape(&self) -> Option<Figure> {
        let mut corners = self.vertices.clone();
        let is_pair = corners.len() == 6;
        corners.dedup();
        if is_pair {
            corners.sort_by(|a, b| a.0.y.total_cmp(&b.0.y).then(a.0.x.total_cmp(&b.0.x)));
            corners.dedup();
        }
        if let [_, _, last] = corners[..] {
            corners.push(last);
        }
        let mut corners: [(Vec3, Vec2); 4] = corners.try_into().ok()?;
        if self.is_strip || is_pair {
            corners.swap(2, 3);
        }
        Some(Figure::quad_with_uvs(corners.map(|it| it.0), corners.map(|it| it.1)))
    }
}

impl State {
    /// The canvas's pen draws into the framebuffer that has begun.
    fn target(&self, surface: usize) -> usize {
        self.begun.last().copied().filter(|_| surface == CANVAS).unwrap_or(surface)
    }
}

/// The matrix that takes the unit square to a rectangle.
fn rectangle(corner: Vec2, size: Vec2, is_centred: bool) -> Mat4 {
    let corner = if is_centred { corner - size / 2.0 } else { corner };
    Mat4::from_translation(corner.extend(0.0)) * Mat4::from_scale(size.extend(1.0))
}

/// A shape, and the matrix that gives it its size. An argument that is `None` was left out, or is not known.
fn figure(name: &str, given: &[Option<f32>], style: &Style, extent: Vec2) -> Option<(Figure, Mat4)> {
    let or = |index: usize, default: f32| given.get(index).copied().flatten().unwrap_or(default);
    let detail = |index: usize, default: f32| or(index, default).clamp(1.0, MOST_DETAIL) as u32;
    let scale = |x: f32, y: f32, z: f32| Mat4::from_scale(vec3(x, y, z));
    let (first, corner) = (or(0, 50.0), vec2(or(0, 0.0), or(1, 0.0)));
    let size = if given.len() == 3 || name == "square" {
        Vec2::splat(or(2, extent.y))
    } else {
        vec2(or(2, extent.x), or(3, extent.y))
    };
    Some(match name {
        "rect" | "square" => (Figure::Rect, rectangle(corner, size, style.centres_rects)),
        "ellipse" | "circle" => (Figure::Ellipse, rectangle(corner, size, true)),
        "plane" if given.first() == Some(&None) => (Figure::Plane(1, 1), scale(extent.x, extent.y, 1.0)),
        "plane" => (Figure::Plane(detail(2, 1.0), detail(3, 1.0)), scale(first, or(1, first), 1.0)),
        "quad" => {
            let axes = if given.len() < 12 { 2 } else { 3 };
            let point = |at: usize| vec3(or(at, 0.0), or(at + 1, 0.0), if axes == 3 { or(at + 2, 0.0) } else { 0.0 });
            (Figure::quad([0, 1, 2, 3].map(|corner| point(corner * axes))), Mat4::IDENTITY)
        }
        "triangle" => (Figure::quad([0, 2, 4, 4].map(|at| vec3(or(at, 0.0), or(at + 1, 0.0), 0.0))), Mat4::IDENTITY),
        "sphere" => (Figure::Sphere(detail(1, 24.0), detail(2, 16.0)), scale(first, first, first)),
        "ellipsoid" => (Figure::Sphere(detail(3, 24.0), detail(4, 16.0)), scale(first, or(1, first), or(2, first))),
        "torus" => {
            let detail = (detail(2, 24.0), detail(3, 16.0));
            (Figure::Torus { tube: or(1, 10.0) / first, detail }, scale(first, first, first))
        }
        "cylinder" | "cone" => {
            (Figure::Cylinder { top: f32::from(name == "cylinder") }, scale(first, or(1, first), first))
        }
        "box" => (Figure::Box, scale(first, or(1, first), or(2, or(1, first)))),
        _ => return None,
    })
}

/// What a call multiplies the model matrix by.
fn movement(name: &str, given: &[Option<f32>], in_degrees: bool) -> Option<Mat4> {
    let or = |index: usize, default: f32| given.get(index).copied().flatten().unwrap_or(default);
    let angle = if in_degrees { or(0, 0.0).to_radians() } else { or(0, 0.0) };
    Some(match name {
        "translate" => Mat4::from_translation(vec3(or(0, 0.0), or(1, 0.0), or(2, 0.0))),
        "scale" if given.len() == 1 => Mat4::from_scale(Vec3::splat(or(0, 1.0))),
        "scale" => Mat4::from_scale(vec3(or(0, 1.0), or(1, 1.0), or(2, 1.0))),
        "rotateX" => Mat4::from_rotation_x(angle),
        "rotateY" => Mat4::from_rotation_y(angle),
        "rotate" | "rotateZ" => Mat4::from_axis_angle(rotation_axis(given), angle),
        _ => return None,
    })
}

/// That of `rotate(angle, axis)`.
fn rotation_axis(given: &[Option<f32>]) -> Vec3 {
    match *given {
        [_, Some(x), Some(y), Some(z)] => vec3(x, y, z).normalize_or(Vec3::Z),
        _ => Vec3::Z,
    }
}

/// The axis of a call whose angle follows the clock, times its radians in a second. Zero for any other.
fn turning_speed(name: &str, angle: &Value, given: &[Option<f32>], in_degrees: bool) -> Vec3 {
    let Value::Live(Live { source: Source::Time, scale, .. }) = angle else { return Vec3::ZERO };
    let axis = match name {
        "rotateX" => Vec3::X,
        "rotateY" => Vec3::Y,
        "rotate" | "rotateZ" => rotation_axis(given),
        _ => Vec3::ZERO,
    };
    axis * (if in_degrees { scale.to_radians() } else { *scale }) as f32
}

impl Evaluator<'_> {
    pub(super) fn p5_drawing(&mut self, surface: usize, name: &str, call: &Call) -> Option<Value> {
        let Some(travel) = self.pointer_travel(name, call) else { return self.use_pen(surface, name, call) };
        let model = &mut self.p5.as_mut()?.pens[surface].style.model;
        let before = model.clone();
        model.follow_pointer(travel);
        let result = self.use_pen(surface, name, call);
        if name != "translate" {
            self.p5.as_mut()?.pens[surface].style.model = before;
        }
        result
    }

    fn use_pen(&mut self, surface: usize, name: &str, call: &Call) -> Option<Value> {
        let number = |it: &Value| self.at_start(it).map(|it| it as f32).filter(|it| it.is_finite());
        // A vector or an array stands for its numbers in a movement.
        let spread = |it: &Value| {
            let parts = self.axes_of(it).map(Vec::from).or_else(|| self.elements(it));
            parts.filter(|_| matches!(name, "translate" | "rotate" | "scale")).unwrap_or_else(|| vec![it.clone()])
        };
        let given: Vec<_> = call.arguments.iter().flat_map(spread).map(|it| number(&it)).collect();
        let (first, colour, is_sure) = (call.argument(0), self.colour_of(call), self.is_sure());
        let state = self.p5.as_mut()?;
        let (target, program, in_degrees) = (state.target(surface), state.program_of(&first), state.in_degrees);
        let (kind, extent) = (state.surface(surface).kind, state.surface(target).extent);
        let pen = &mut state.pens[surface];
        match name {
            "shader" => pen.style.program = program.or(pen.style.program),
            "resetShader" => pen.style.program = None,
            "texture" => pen.style.texture = Some(first),
            "fill" => {
                pen.style.fill = colour.unwrap_or(pen.style.fill);
                pen.style.texture = None;
                pen.style.is_filled = true;
                pen.style.lacks_colours[0] = colour.is_none();
            }
            "noFill" => pen.style.is_filled = false,
            "stroke" | "noStroke" => {
                pen.style.stroke = colour;
                pen.style.lacks_colours[1] = name == "stroke" && colour.is_none();
            }
            "strokeWeight" => pen.style.stroke_weight = given.first().copied().flatten()?.abs(),
            "colorMode" => pen.style.colour_mode = ColourMode::new(&first, &given)?,
            "line" | "point" => {
                let shape = pen.style.stroked(&given, call.span);
                self.draw_plain(surface, shape, call.span)?;
            }
            "blendMode" => {
                pen.style.blend = match &*constant(&first) {
                    "REPLACE" => None,
                    "ADD" => Some(ADD),
                    "MULTIPLY" => Some(Blend::MULTIPLY),
                    _ => Some(Blend::PREMULTIPLIED),
                };
            }
            "rectMode" => pen.style.centres_rects = constant(&first) == "CENTER",
            "imageMode" => pen.style.centres_images = constant(&first) == "CENTER",
            "push" => pen.saved.push(pen.style.clone()),
            "pop" => pen.restore(),
            "resetMatrix" => pen.style.model = Model::default(),
            "beginShape" => {
                pen.vertices.clear();
                pen.is_strip = constant(&first).ends_with("STRIP");
            }
            "vertex" if pen.vertices.len() < 8 => {
                let at = |index: usize| given.get(index).copied().flatten().unwrap_or(0.0);
                let (z, uv) = if given.len() == 4 { (0.0, vec2(at(2), at(3))) } else { (at(2), vec2(at(3), at(4))) };
                pen.vertices.push((vec3(at(0), at(1), z), uv));
            }
            "endShape" => {
                let shape = pen.ended_shape().map(|it| (it, Mat4::IDENTITY));
                self.draw_shape(surface, shape, call.span)?;
            }
            "clear" | "background" if is_sure => {
                let colour = if name == "clear" { Some([0.0; 4]) } else { colour.filter(|it| it[3] == 1.0) };
                state.pens[target].clear = colour.or(state.pens[target].clear);
            }
            "textureWrap" => {
                state.record.layout.wrap = match &*constant(&first) {
                    "REPEAT" => Wrap::Repeat,
                    "MIRROR" => Wrap::Mirror,
                    _ => Wrap::Clamp,
                };
            }
            "begin" | "end" | "draw" if kind == SurfaceKind::Framebuffer => {
                self.use_framebuffer(surface, name, call)?
            }
            "image" | "copy" => {
                self.draw_image(surface, first, if name == "image" { &given[..] } else { &[] }, call.span)?
            }
            "filter" => self.draw_filter(target, program?, call.span)?,
            "model" => {
                let shape = self.model_of(&first).map(|it| (it, Mat4::IDENTITY));
                self.draw_shape(surface, shape, call.span)?;
            }
            _ if BY_HAND.contains(&name) => self.draw_shape(surface, None, call.span)?,
            _ => match movement(name, &given, in_degrees) {
                Some(matrix) => {
                    pen.style.model.keep_turning(turning_speed(name, &first, &given, in_degrees));
                    pen.style.model.matrix *= matrix;
                }
                None => {
                    let shape = figure(name, &given, &pen.style, extent)?;
                    // A shader's shape is drawn whatever its size, since most such shaders pay that no heed.
                    let is_followed =
                        pen.style.program.is_some() || pen.style.texture.is_some() || !given.contains(&None);
                    self.draw_shape(surface, is_followed.then_some(shape), call.span)?;
                }
            },
        }
        Some(call.receiver.clone())
    }

    fn use_framebuffer(&mut self, framebuffer: usize, method: &str, call: &Call) -> Option<()> {
        if method != "end" {
            let state = self.p5.as_mut()?;
            let pen = &mut state.pens[CANVAS];
            pen.saved.push(pen.style.clone());
            pen.style.model = Model::default();
            state.begun.push(framebuffer);
        }
        if method == "draw" {
            self.call(&call.argument(0), Value::Undefined, Vec::new(), call.span);
        }
        if method != "begin" {
            let state = self.p5.as_mut()?;
            state.pens[CANVAS].restore();
            state.begun.pop();
        }
        Some(())
    }

    fn model_of(&mut self, model: &Value) -> Option<Figure> {
        let (files, object) = (self.environment.files, self.out.heap.of(model)?);
        let path = find_asset(object.get("address").string()?, &self.out.sources.place(object.span).path, files)?;
        self.out.dependencies.push(path.clone());
        Some(Figure::Model(MeshSource::File(asset_file(&path, files).ok()?)))
    }

    /// `None` for a shape that is not followed.
    fn draw_shape(&mut self, surface: usize, shape: Option<(Figure, Mat4)>, span: Span) -> Option<()> {
        let state = self.p5.as_mut()?;
        let style = state.pens[surface].style.clone();
        match shape {
            Some((figure, size)) if style.program.is_some() || style.texture.is_some() => {
                let sampler = if style.program.is_some() { "uSampler" } else { PICTURE };
                let step = self.step(surface, style.program, style.texture.map(|it| (sampler, it)))?;
                self.add_step(Step { figure: Some(figure), model: step.model.clone().times(size), ..step }, span)
            }
            Some((figure, size)) => {
                let painted = style.paint(&figure, size, span).map(|(paint, place)| (figure, paint, place));
                self.draw_plain(surface, painted, span)
            }
            None => self.draw_plain(surface, None, span),
        }
    }

    /// `None` for a shape that is not followed.
    fn draw_plain(&mut self, surface: usize, shape: Option<(Figure, Paint, Mat4)>, span: Span) -> Option<()> {
        // Past the budget, loops are cut short, and so is what they draw.
        let is_held = self.branch.is_some_and(|it| it.chance == Chance::WhileHeld);
        let is_whole = (self.is_sure() || is_held) && !self.is_spent();
        let state = self.p5.as_mut()?;
        let has_room = state.plain_steps < MOST_PLAIN_STEPS;
        let Some((figure, paint, place)) = shape.filter(|_| is_whole && has_room) else {
            state.surface(state.target(surface)).painted.get_or_insert(span);
            return Some(());
        };
        let step = self.step(surface, None, None)?;
        let model = step.model.clone().times(place);
        let gate = is_held.then_some(Input::MouseDown);
        self.add_step(Step { figure: Some(figure), model, paint: Some(paint), gate, is_sure: true, ..step }, span)
    }

    /// How far a call's place moves as the pointer crosses the canvas.
    fn pointer_travel(&self, name: &str, call: &Call) -> Option<Vec2> {
        let first = match name {
            "translate" | "rect" | "square" | "ellipse" | "circle" | "point" => 0,
            "image" => 1,
            "line" => 2,
            _ => return None,
        };
        let rate = |at: usize, axis: Source| match call.argument(at) {
            Value::Live(live) if live.source == axis => live.scale as f32,
            _ => 0.0,
        };
        let layout = &self.p5.as_ref()?.record.layout;
        let rates = vec2(rate(first, Source::Pointer(0)), rate(first + 1, Source::PointerFromTop));
        // Of a line with one fixed end, neither moves.
        let is_whole = name != "line" || rates == vec2(rate(0, Source::Pointer(0)), rate(1, Source::PointerFromTop));
        is_whole.then_some(rates * layout.density * layout.surfaces[CANVAS].extent)
    }

    /// `given` are the arguments of `image()`. One whose size is not known covers its surface.
    fn draw_image(&mut self, surface: usize, picture: Value, given: &[Option<f32>], span: Span) -> Option<()> {
        let own_size = self.size_of(&picture).filter(|_| !given.is_empty());
        let state = self.p5.as_mut()?;
        let (target, source) = (state.target(surface), state.surface_of(&picture));
        let (extent, pen) = (state.record.layout.surfaces[target].extent, &state.pens[surface]);
        let whole = own_size.unwrap_or(
            source.filter(|_| !given.is_empty()).map_or(extent, |it| state.record.layout.surfaces[it].extent),
        );
        let or = |index: usize, default: f32| given.get(index).copied().flatten().unwrap_or(default);
        let origin = if pen.is_2d { Vec2::ZERO } else { -extent / 2.0 };
        let corner = vec2(or(1, origin.x), or(2, origin.y));
        let place =
            rectangle(corner, vec2(or(3, whole.x), or(4, whole.y)), pen.style.centres_images && given.len() > 2);
        if source.is_none() && self.out.heap.kind(&picture) != Some(Kind::Texture) {
            return self.draw_shape(surface, None, span);
        }
        let step = self.step(surface, None, Some((PICTURE, picture)))?;
        self.add_step(Step { figure: Some(Figure::Rect), model: step.model.clone().times(place), ..step }, span)
    }

    fn draw_filter(&mut self, target: usize, program: usize, span: Span) -> Option<()> {
        let state = self.p5.as_mut()?;
        let (object, extent) = (state.objects[target], state.surface(target).extent);
        let step = self.step(target, Some(program), Some(("tex0", object.into())))?;
        let (figure, model) = (Some(Figure::Plane(1, 1)), Model::default().times(Mat4::from_scale(extent.extend(1.0))));
        self.add_step(Step { target, figure, model, blend: None, is_filter: true, ..step }, span)
    }

    /// A step for a shader that the frame leaves out. It takes the values that it lacks from `model`.
    pub(super) fn spare(&mut self, program: usize, model: Option<ObjectId>) -> Option<Step> {
        let own = self.p5.as_ref()?.record.programs[program].uniforms;
        for (name, property) in model.map(|it| self.out.heap[it].entries()).unwrap_or_default() {
            if self.out.heap[own].property(&name).is_none() {
                self.out.heap[own].set(&name, property.value, property.span);
            }
        }
        self.step(CANVAS, Some(program), None)
    }

    /// A step with no shape yet, in the pen's style and with the program's uniforms as they are now.
    pub(super) fn step(
        &mut self,
        surface: usize,
        program: Option<usize>,
        picture: Option<(&str, Value)>,
    ) -> Option<Step> {
        let state = self.p5.as_ref()?;
        let (pen, target) = (&state.pens[surface], state.target(surface));
        let own = program.map(|it| self.out.heap[state.record.programs[it].uniforms].clone());
        let mut list = own.unwrap_or_else(|| Object::new(Kind::Plain, Span::default()));
        if let Some((sampler, picture)) = picture {
            list.set(sampler, picture, list.span);
        }
        let is_surface = |(name, it): (smol_str::SmolStr, _)| Some((name.to_string(), state.surface_of(&it)?));
        let reads: Vec<_> =
            list.entries().into_iter().map(|(name, it)| (name, it.value)).filter_map(is_surface).collect();
        reads.iter().for_each(|(name, _)| list.remove(name));
        let corner = if pen.is_2d { -state.record.layout.surfaces[target].extent / 2.0 } else { Vec2::ZERO };
        let model = pen.style.model.within(Mat4::from_translation(corner.extend(0.0)));
        let (fill, blend, is_sure) = (pen.style.fill, pen.style.blend, self.is_sure());
        let uniforms = self.allocate(list);
        Some(Step {
            target,
            program,
            uniforms,
            reads,
            figure: None,
            model,
            fill,
            blend,
            paint: None,
            gate: None,
            clear: None,
            is_filter: false,
            is_sure,
        })
    }

    fn add_step(&mut self, mut step: Step, span: Span) -> Option<()> {
        let state = self.p5.as_mut()?;
        if step.paint.is_some() || state.record.steps.len() - state.plain_steps < MOST_STEPS {
            state.plain_steps += usize::from(step.paint.is_some());
            step.clear = state.pens[step.target].clear.take_if(|_| step.is_sure);
            state.record.steps.push(step);
        } else if self.out.sketch.is_none() {
            let note = Diagnostic::note(format!("only a frame's first {MOST_STEPS} shapes are drawn"));
            let note = note.at(self.out.sources.place(span));
            if self.out.diagnostics.iter().all(|known| known.message != note.message) {
                self.out.diagnostics.push(note);
            }
        }
        Some(())
    }
}
