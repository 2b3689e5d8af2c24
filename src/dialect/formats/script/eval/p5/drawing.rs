//! The shapes, images, text and filters of a sketch, as steps.

use super::outlines::Outline;
use super::shapes::{Anchor, Given, aimed, figure, movement, rectangle, with_defaults};
use super::vertices::Vertices;
use super::{State, constant, trails};
use crate::dialect::formats::script::eval::calls::Call;
use crate::dialect::formats::script::eval::{Chance, Evaluator};
use crate::dialect::formats::script::sketch::plan::PICTURE;
use crate::dialect::formats::script::sketch::record::{Background, CANVAS, Paint, Step, SurfaceKind};
use crate::dialect::formats::script::value::{Kind, Object, Value};
use crate::dialect::hosts::p5::figure::Figure;
use crate::dialect::hosts::p5::lens::Lens;
use crate::dialect::hosts::p5::lighting::Light;
use crate::dialect::hosts::p5::model::Model;
use crate::plan::{Blend, Input, Wrap};
use crate::source::Diagnostic;
use glam::{Mat4, Vec2, Vec4, vec2};
use oxc_span::Span;

const MOST_STEPS: usize = 128;
const MOST_LATE_STEPS: usize = 16;
/// Shapes with no shader or picture are counted apart, so that they never crowd out one that has.
const MOST_PLAIN_STEPS: usize = 256;

/// p5.js's own filters: each one's function in assets/preludes/p5.frag, and the amount that it takes by default.
const EFFECTS: [(&str, &str, f32); 8] = [
    ("GRAY", "_fe_gray", 0.0),
    ("INVERT", "_fe_invert", 0.0),
    ("OPAQUE", "_fe_opaque", 0.0),
    ("THRESHOLD", "_fe_threshold", 0.5),
    ("POSTERIZE", "_fe_posterize", 4.0),
    ("BLUR", "_fe_blur", 4.0),
    ("ERODE", "_fe_erode", 0.0),
    ("DILATE", "_fe_dilate", 0.0),
];

impl State {
    /// The canvas's pen draws into the framebuffer that has begun.
    fn target(&self, surface: usize) -> usize {
        self.begun.last().copied().filter(|_| surface == CANVAS).unwrap_or(surface)
    }

    fn lens(&self, surface: usize) -> Lens {
        let layout = &self.record.layout;
        let height = layout.surfaces[self.target(surface)].extent.y;
        self.pens[surface].style.lens.unwrap_or_else(|| Lens::usual(layout.release.eye(height)))
    }

    /// Whether a shape is drawn as its colours, and not as triangles for a shader, a texture or a geometry.
    fn paints(&self, surface: usize) -> bool {
        let style = &self.pens[surface].style;
        self.program_in_use(surface).is_none() && style.texture.is_none() && !self.geometries.is_building()
    }

    /// A background waits for the next shape on its surface, and a reader of that surface may come first.
    fn draw_backgrounds_read_by(&mut self, reader: &Step) {
        for &(_, target) in reader.reads.iter().filter(|(_, source)| reader.is_sure && *source != reader.target) {
            if let Some(background) = self.pens[target].clear.take_if(|it| it.opacity == 1.0) {
                let cover = trails::cover_with(background.colour, reader);
                self.record.steps.push(Step { target, clear: Some(background), ..cover });
                self.plain_steps += 1;
            }
        }
    }

    /// p5.js sets a shader aside if it could not show the lights or the texture.
    fn program_in_use(&self, surface: usize) -> Option<usize> {
        let style = &self.pens[surface].style;
        let program = &self.record.programs[style.program?];
        let can_show =
            if style.lighting.is_on { program.shows_lights } else { style.texture.is_none() || program.has_sampler };
        style.program.filter(|_| can_show || !self.record.layout.release.sets_shaders_aside())
    }
}

impl Evaluator<'_> {
    /// `arguments` are the call's own, with each vector or array of a movement spread out.
    pub(super) fn use_pen(&mut self, surface: usize, name: &str, call: &Call, arguments: &[Value]) -> Option<Value> {
        let given: Vec<_> = arguments.iter().map(|it| self.finite_at_start(it)).collect();
        let (first, colour, is_sure, span) = (call.argument(0), self.colour_of(call), self.is_sure(), call.span);
        let radians = self.p5.as_ref()?.radians();
        let light = self.aimed_light(name, call, radians);
        let is_picture = self.size_of(&first).is_some();
        let state = self.p5.as_mut()?;
        let (target, program) = (state.target(surface), state.program_of(&first));
        let (lens, release) = (state.lens(surface), state.record.layout.release);
        let (kind, extent) = (state.surface(surface).kind, state.surface(target).extent);
        let pen = &mut state.pens[surface];
        if let Some(light) = light {
            let lighting = &mut pen.style.lighting;
            lighting.add(Light { specular: lighting.next_specular, ..light });
            return Some(call.receiver.clone());
        }
        let known: Vec<_> = given.iter().flatten().copied().collect();
        if pen.set(name, &call.arguments, &given, colour).is_some()
            || pen.style.set_lighting(name, &known, colour.map(Vec4::from), release).is_some()
        {
            return Some(call.receiver.clone());
        }
        match name {
            "shader" => pen.style.program = program.or(pen.style.program),
            "line" | "point" => {
                let shape = pen.style.stroked(&given, span);
                self.draw_plain(surface, shape, span)?;
            }
            "beginShape" => {
                pen.vertices = Vertices::new(constant(&first));
                pen.began_sure = is_sure;
            }
            _ if Vertices::CALLS.contains(&name) => {
                pen.vertices.is_partial |= !is_sure && pen.began_sure;
                pen.vertices.add(name, &given, pen.style.fill);
            }
            "endShape" => self.end_shape(surface, constant(&first) == "CLOSE", span)?,
            "text" => self.draw_text(surface, &first, given.get(1..)?, span)?,
            "textWidth" => return Some(f64::from(pen.style.lettering.width(&first.spelled()?)).into()),
            "background" if is_picture => self.draw_image(surface, first, &[], span)?,
            "clear" | "background" if is_sure => {
                let is_blank = state.record.steps.iter().all(|step| step.target != target);
                let is_2d = pen.is_2d;
                let background = match colour {
                    _ if name == "clear" => Some(Background { colour: [0.0; 4], opacity: 1.0 }),
                    // WebGL mode clears to a translucent colour, where a 2D canvas is veiled with it.
                    Some([red, green, blue, alpha]) if alpha == 1.0 || is_blank && alpha > 0.0 => {
                        Some(Background { colour: [red, green, blue, 1.0], opacity: if is_2d { alpha } else { 1.0 } })
                    }
                    _ => None,
                };
                state.pens[target].clear = background.or(state.pens[target].clear);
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
            "image" => self.draw_image(surface, first, &given, span)?,
            "copy" => self.draw_image(surface, first, &[], span)?,
            "filter" if program.is_some() => self.draw_filter(target, program, None, span)?,
            "filter" => self.draw_effect(target, call)?,
            "beginGeometry" | "endGeometry" | "buildGeometry" => return self.build_geometry(surface, name, call),
            "model" => self.draw_geometry(surface, &first, span)?,
            "set" | "updatePixels" => self.draw_plain(surface, None, span)?,
            "camera" | "setPosition" | "lookAt" | "perspective" | "ortho" => {
                pen.style.lens = Some(aimed(lens, name, &given, extent, radians)?);
            }
            // The surface stands for its camera, whose methods are among the above.
            "createCamera" if kind == SurfaceKind::Canvas => return Some(state.objects[surface].into()),
            _ => match movement(name, &given, radians) {
                Some(matrix) => pen.style.model.matrix *= matrix,
                None => self.draw_named(surface, name, call, &given, radians)?,
            },
        }
        Some(call.receiver.clone())
    }

    /// `None` if the call is no shape's.
    fn draw_named(&mut self, surface: usize, name: &str, call: &Call, given: &Given, radians: f32) -> Option<()> {
        let state = self.p5.as_ref()?;
        let (style, extent) = (&state.pens[surface].style, state.record.layout.surfaces[state.target(surface)].extent);
        let mode = call.arguments.last().map(constant).unwrap_or_default();
        let outline = Outline::of(name, given, &mode, style, radians);
        let figure = figure(name, given, style, extent);
        let paints = state.paints(surface);
        let is_curve = matches!(name, "arc" | "bezier" | "curve");
        if let Some(outline) = outline.as_ref().filter(|_| paints || is_curve && name != "arc") {
            let shape = style.traced(outline, call.span);
            return self.draw_plain(surface, shape, call.span);
        }
        // A rounded rectangle's corners are in pixels, which a vertex shader with no camera is not written for.
        let has_camera = state.program_in_use(surface).is_none_or(|it| state.record.programs[it].has_camera);
        let shape = match figure {
            Some((Figure::Rect, _)) if has_camera && outline.is_some() => outline?.figure().zip(Some(Mat4::IDENTITY)),
            // A shader's shape is drawn whatever its size, since most such shaders pay that no heed.
            Some(_) => figure.filter(|_| !paints || !given.contains(&None)),
            None if is_curve => outline.and_then(|it| it.figure()).zip(Some(Mat4::IDENTITY)),
            None => return None,
        };
        self.draw_shape(surface, shape, call.span)
    }

    fn end_shape(&mut self, surface: usize, is_closed: bool, span: Span) -> Option<()> {
        let texture = self.p5.as_ref()?.pens[surface].style.texture.as_ref().and_then(|it| self.size_of(it));
        let state = self.p5.as_mut()?;
        let (paints, pen) = (state.paints(surface), &mut state.pens[surface]);
        let mut vertices = std::mem::take(&mut pen.vertices);
        if let Some(outline) = vertices.outline(is_closed).filter(|_| paints) {
            let shape = pen.style.traced(&outline, span);
            return self.draw_plain(surface, shape, span);
        }
        if let Some(size) = texture.filter(|it| !pen.style.has_unit_uvs && it.min_element() > 0.0) {
            vertices.corners.iter_mut().for_each(|corner| corner.uv /= size);
        }
        self.draw_shape(surface, vertices.figure().zip(Some(Mat4::IDENTITY)), span)
    }

    fn draw_text(&mut self, surface: usize, text: &Value, given: &Given, span: Span) -> Option<()> {
        let pen = &self.p5.as_ref()?.pens[surface];
        if !pen.is_2d && !pen.style.lettering.has_font {
            return Some(());
        }
        let lines = text.spelled().and_then(|it| pen.style.lettering.lines(&it, given));
        let Some((lines, paint)) = lines.zip(pen.style.plain(span).filter(|_| pen.style.is_filled)) else {
            return self.draw_plain(surface, None, span);
        };
        lines
            .into_iter()
            .try_for_each(|(line, place)| self.draw_plain(surface, Some((line, paint.clone(), place)), span))
    }

    fn use_framebuffer(&mut self, framebuffer: usize, method: &str, call: &Call) -> Option<()> {
        if method != "end" {
            let state = self.p5.as_mut()?;
            let pen = &mut state.pens[CANVAS];
            pen.save();
            pen.style.lens = None;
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

    /// `None` for a shape that is not followed.
    pub(super) fn draw_shape(&mut self, surface: usize, shape: Option<(Figure, Mat4)>, span: Span) -> Option<()> {
        let state = self.p5.as_mut()?;
        let mut style = state.pens[surface].style.clone();
        if state.geometries.is_building() {
            state.geometries.add(shape, &style);
            return Some(());
        }
        style.program = state.program_in_use(surface);
        let release = state.record.layout.release;
        let lacks_vertex_shader = style.program.is_some_and(|it| state.record.programs[it].vertex.is_none());
        match shape {
            // Most such rectangles are for a vertex shader that covers the canvas with them.
            Some((Figure::Rect, _)) if lacks_vertex_shader => {
                let extent = state.surface(state.target(surface)).extent;
                let step = self.step(surface, style.program, None)?;
                self.add_step(step.covering(extent), span)
            }
            Some((figure, size)) if style.has_material() => {
                let sampler = if style.program.is_some() { "uSampler" } else { PICTURE };
                let is_blended = style.texture.is_some() || style.fill[3] < 1.0;
                let mut step = self.step(surface, style.program, style.texture.map(|it| (sampler, it)))?;
                if step.program.is_some() && step.blend == Some(Blend::PREMULTIPLIED) && !release.blends_shaders() {
                    step.blend = is_blended.then_some(Blend::ALPHA);
                }
                let (model, lighting) = (step.model.clone().times(size), Some(style.lighting));
                self.add_step(Step { figure: Some(figure), model, lighting, ..step }, span)
            }
            Some((figure, size)) => {
                let painted = style.paint(&figure, size, span).map(|(paint, place)| (figure, paint, place));
                self.draw_plain(surface, painted, span)
            }
            None if style.program.is_some() && style.is_filled => {
                self.note("this shape is not followed; a shader with no other is drawn on a plane or a sphere", span);
                let step = self.step(surface, style.program, None)?;
                self.add_step(step, span)
            }
            None => self.draw_plain(surface, None, span),
        }
    }

    /// `None` for a shape that is not followed.
    fn draw_plain(&mut self, surface: usize, shape: Option<(Figure, Paint, Mat4)>, span: Span) -> Option<()> {
        let chance = self.branch.map(|it| it.chance);
        if chance == Some(Chance::Unlikely) || self.p5.as_ref()?.geometries.is_building() {
            return Some(());
        }
        let is_held = chance == Some(Chance::WhileHeld);
        // Past the budget, loops are cut short, and so is what they draw.
        let is_whole = (self.is_sure() || is_held) && !self.is_spent();
        let state = self.p5.as_mut()?;
        let has_room = state.plain_steps < MOST_PLAIN_STEPS;
        let Some((figure, paint, place)) = shape.filter(|_| is_whole && has_room) else {
            state.surface(state.target(surface)).painted.get_or_insert(span);
            return Some(());
        };
        let lighting = Some(state.pens[surface].style.lighting.clone());
        let step = Step { lighting, ..self.step(surface, None, None)? };
        let model = step.model.clone().times(place);
        let gate = is_held.then_some(Input::MouseDown);
        self.add_step(Step { figure: Some(figure), model, paint: Some(paint), gate, is_sure: true, ..step }, span)
    }

    /// `given` are the arguments of `image()`. One whose size is not known covers its surface.
    pub(super) fn draw_image(&mut self, surface: usize, picture: Value, given: &Given, span: Span) -> Option<()> {
        let own_size = self.size_of(&picture).filter(|_| !given.is_empty());
        let state = self.p5.as_mut()?;
        let (target, source) = (state.target(surface), state.surface_of(&picture));
        let (extent, pen) = (state.record.layout.surfaces[target].extent, &state.pens[surface]);
        let whole = own_size.unwrap_or(
            source.filter(|_| !given.is_empty()).map_or(extent, |it| state.record.layout.surfaces[it].extent),
        );
        let or = with_defaults(given);
        let origin = if pen.is_2d { Vec2::ZERO } else { -extent / 2.0 };
        let corner = vec2(or(1, origin.x), or(2, origin.y));
        let anchor = match pen.style.image_anchor {
            Anchor::Corners if given.len() < 5 => Anchor::Corner,
            anchor if given.len() > 2 => anchor,
            _ => Anchor::Corner,
        };
        let (corner, size) = anchor.area(corner, vec2(or(3, whole.x), or(4, whole.y)));
        let place = rectangle(corner, size);
        if source.is_none() && self.out.heap.kind(&picture) != Some(Kind::Texture) {
            return self.draw_plain(surface, None, span);
        }
        let step = self.step(surface, None, Some((PICTURE, picture)))?;
        self.add_step(Step { figure: Some(Figure::Rect), model: step.model.clone().times(place), ..step }, span)
    }

    /// `None` if the call names none of p5.js's own filters.
    pub(super) fn draw_effect(&mut self, target: usize, call: &Call) -> Option<()> {
        let (_, function, usual) = EFFECTS.into_iter().find(|(name, ..)| *name == constant(&call.argument(0)))?;
        let amount = if let Value::Bool(_) = call.argument(1) { None } else { self.at_start(&call.argument(1)) };
        let amount = amount.map(|it| it as f32).filter(|it| it.is_finite()).unwrap_or(usual);
        self.draw_filter(target, None, Some((function, amount)), call.span)
    }

    fn draw_filter(
        &mut self,
        target: usize,
        program: Option<usize>,
        effect: Option<(&'static str, f32)>,
        span: Span,
    ) -> Option<()> {
        let state = self.p5.as_mut()?;
        let (object, extent) = (state.objects[target], state.surface(target).extent);
        let sampler = if program.is_some() { "tex0" } else { PICTURE };
        let step = Step { effect, tint: [1.0; 4], ..self.step(target, program, Some((sampler, object.into())))? };
        self.add_step(Step { target, blend: None, is_filter: true, ..step.covering(extent) }, span)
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
        let mut model = pen.style.model.within(Mat4::from_translation(corner.extend(0.0)));
        model.lens = state.lens(surface);
        let (own, canvas) = (&state.record.layout.surfaces[target], &state.record.layout.surfaces[CANVAS]);
        // The camera that can be orbited is made for the canvas's height.
        if own.extent.y != canvas.extent.y {
            model.lens.projection = Some(model.lens.projection(own.extent));
        }
        let (fill, tint, blend, is_sure) = (pen.style.fill, pen.style.tint, pen.style.blend, self.is_sure());
        let uniforms = self.allocate(list);
        Some(Step {
            target,
            program,
            uniforms,
            reads,
            figure: None,
            model,
            fill,
            tint,
            effect: None,
            blend,
            paint: None,
            lighting: None,
            gate: None,
            clear: None,
            is_filter: false,
            is_sure,
        })
    }

    fn add_step(&mut self, mut step: Step, span: Span) -> Option<()> {
        let state = self.p5.as_mut()?;
        // What takes a layer on to the canvas comes last, and must not be crowded out.
        let room = if step.reads.is_empty() { MOST_STEPS } else { MOST_STEPS + MOST_LATE_STEPS };
        if step.paint.is_some() || state.record.steps.len() - state.plain_steps < room {
            state.draw_backgrounds_read_by(&step);
            state.plain_steps += usize::from(step.paint.is_some());
            step.clear = state.pens[step.target].clear.take_if(|_| step.is_sure);
            state.record.steps.push(step);
        } else {
            self.note(&format!("only a frame's first {MOST_STEPS} shapes are drawn"), span);
        }
        Some(())
    }

    /// Tells something once, of the frame and not of the functions that are tried after it.
    pub(super) fn note(&mut self, message: &str, span: Span) {
        if self.out.sketch.is_none() && self.out.diagnostics.iter().all(|known| known.message != message) {
            self.out.diagnostics.push(Diagnostic::note(message).at(self.out.sources.place(span)));
        }
    }
}
