//! A sketch's steps as passes. Each surface that is drawn on is a buffer, but for the canvas where nothing reads it.

use super::Part;
use super::record::{CANVAS, Finish, Layout, Paint, Step, SurfaceKind};
use crate::dialect::formats::Opening;
use crate::dialect::hosts::p5::figure::{Figure, SHAPE_MACRO, numbers};
use crate::dialect::hosts::p5::model::Model;
use crate::dialect::hosts::p5::{self, FILTER_MACRO, GUESS_MACRO, P5, lens, stand_in_picture};
use crate::dialect::{Shaders, passes, usual};
use crate::plan::{Binding, Draw, Input, MeshSource, Motif, Pass, Plan, Shape, Texture, TextureSource};
use crate::source::{Diagnostic, Place};
use crate::syntax::Type;
use glam::Vec2;
use rustc_hash::FxHashMap;

/// The sampler of a draw that has no shader of the user's.
pub const PICTURE: &str = "_fe_picture";

/// A 2D canvas draws a true ellipse, where WebGL mode gives it 25 sides.
const SMOOTH_SIDES: u32 = 128;

struct Builder<'a> {
    layout: &'a Layout,
    painted: &'a [Option<Place>],
    plan: Plan<Shaders>,
    /// For each surface that is drawn on.
    buffers: Vec<Option<usize>>,
    /// For each surface that a shader has read since it was last drawn on: its copy as a texture.
    copies: FxHashMap<usize, usize>,
}

fn define(draw: &mut Draw<Shaders>, name: &str) {
    draw.shaders.defines.push((name.into(), "1".into()));
}

fn placed(figure: &Figure, model: &Model, extent: Vec2) -> Draw<Shaders> {
    let defines = vec![(SHAPE_MACRO.into(), figure.function().into())];
    let mut draw = Draw::full_screen(Shaders { host: Some(&P5), defines, ..Shaders::default() });
    figure.place(&mut draw, model, extent);
    draw
}

fn give_paint(draw: &mut Draw<Shaders>, paint: &Paint, is_round: bool) {
    if is_round {
        draw.geometry = MeshSource::Shape { shape: Shape::Plane, segments: Some((SMOOTH_SIDES, 1)), size: None }.into();
    }
    let function = match &paint.finish {
        Finish::Flat => "_fe_flatColour",
        Finish::Stroke => "_fe_strokeColour",
        Finish::Normals => "_fe_normalColour",
        Finish::Bordered(inner) => {
            draw.uniforms.push(numbers("_fe_border", [inner.x, inner.y, f32::from(is_round)]));
            "_fe_borderedColour"
        }
        Finish::Path { points, size, stroked, reach } => {
            draw.uniforms.push(numbers("_fe_path", points.iter().flat_map(Vec2::to_array)));
            draw.uniforms.push(numbers("_fe_pathCounts", [points.len() as f32, *stroked as f32]));
            draw.uniforms.push(numbers("_fe_pathSizes", [size.x, size.y, *reach]));
            "_fe_pathColour"
        }
    };
    draw.shaders.defines.push(("_FE_PAINT".into(), function.into()));
    draw.uniforms.push(numbers("_fe_paint", [paint.fill, paint.stroke].concat()));
}

/// What p5.js itself gives a shader. None of it gets a control.
fn give_style(draw: &mut Draw<Shaders>, step: &Step) {
    let fill = step.fill.map(f64::from).to_vec();
    let mut uniforms = vec![("_fe_fill", fill.clone()), ("uMaterialColor", fill)];
    if let Some(lighting) = step.lighting.as_ref().filter(|_| step.program.is_some()) {
        let is_coloured = matches!(&step.figure, Some(Figure::Triangles(it)) if !it.colours.is_empty());
        let has_texture = draw.textures.iter().any(|(sampler, _)| sampler == "uSampler");
        uniforms.extend(lighting.uniforms());
        uniforms.push(("uTint", step.tint.map(|it| 255.0 * f64::from(it)).into()));
        uniforms.push(("uUseVertexColor", vec![is_coloured.into()]));
        uniforms.push(("isTexture", vec![has_texture.into()]));
    }
    draw.uniforms.extend(uniforms.into_iter().map(|(name, numbers)| (name.into(), Input::Material(numbers).into())));
}

pub(super) fn open(layout: &Layout, painted: &[Option<Place>], parts: Vec<Part>, opening: &mut Opening) {
    let canvas = &layout.surfaces[CANVAS];
    let pixels = (canvas.extent * layout.density).round().as_uvec2().to_array();
    let camera = lens::camera(canvas.extent.y, layout.release.eye(canvas.extent.y));
    let mut plan = Plan { opaque: true, camera, ..Plan::single(Vec::new()) };
    plan.size = layout.is_fixed.then_some(pixels);
    plan.passes.clear();

    // Before this step, the canvas is a buffer. A last filter can go straight to the picture.
    let reads_canvas = |part: &Part| part.step.reads.iter().any(|(_, surface)| *surface == CANVAS);
    let shown_from = match parts.iter().rposition(reads_canvas) {
        _ if canvas.has_trails && parts.iter().any(|it| it.step.figure.is_some()) => parts.len(),
        Some(last) if parts[last].step.is_filter && parts[last].step.target == CANVAS => last,
        Some(_) => parts.len(),
        None => 0,
    };
    let mut buffers = vec![None; layout.surfaces.len()];
    for (index, Part { step, .. }) in parts.iter().enumerate() {
        let surface = &layout.surfaces[step.target];
        if buffers[step.target].is_none() && (step.target != CANVAS || index < shown_from) {
            let name = unused_name(&plan, &format!("{} layer", surface.name));
            buffers[step.target] = Some(passes::add_buffer(&mut plan, &name, surface.bits, surface.size.clone()));
        }
    }
    let is_filtered = parts.iter().any(|it| it.step.is_filter && it.step.target == CANVAS);
    if let Some(place) = painted[CANVAS].clone().filter(|_| !is_filtered) {
        let message = "this is not drawn, and other text or shapes may be missing too; capture the page to see them";
        opening.diagnostics.push(Diagnostic::note(message).at(place));
    }

    let last_target = parts.last().map_or(CANVAS, |it| it.step.target);
    let mut builder = Builder { layout, painted, plan, buffers, copies: FxHashMap::default() };
    for (index, part) in parts.into_iter().enumerate() {
        let target = builder.buffers[part.step.target].filter(|_| part.step.target != CANVAS || index < shown_from);
        builder.add(part, target, opening);
    }
    builder.show(last_target);
    opening.plan = Some(builder.plan);
}

/// `wanted` has a space in it, since a sampler would find a buffer of its own name.
fn unused_name(plan: &Plan<Shaders>, wanted: &str) -> String {
    let mut names = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{wanted} {number}")));
    names.find(|name| plan.buffers.iter().all(|it| it.name != *name)).unwrap_or_default()
}

impl Builder<'_> {
    fn add(&mut self, part: Part, target: Option<usize>, opening: &mut Opening) {
        let Part { step, stages, mut uniforms } = part;
        let surface = &self.layout.surfaces[step.target];
        if let Some(buffer) = target.filter(|_| surface.has_trails) {
            self.carry_over(buffer);
        }
        let mut draw = match &step.figure {
            Some(figure) => placed(figure, &step.model, surface.extent),
            None => Draw::full_screen(Shaders { host: Some(&P5), ..Shaders::default() }),
        };
        if step.figure.is_none() {
            define(&mut draw, GUESS_MACRO);
        }
        if matches!(step.figure, Some(Figure::Model(_))) {
            self.plan.camera = Default::default();
        }
        draw.state.blend = step.blend;
        if let Some(gate) = &step.gate {
            define(&mut draw, "_FE_GATED");
            draw.uniforms.push(("_fe_gate".into(), gate.clone().into()));
        }
        if let Some(paint) = &step.paint {
            give_paint(&mut draw, paint, step.figure == Some(Figure::Ellipse));
        } else if step.program.is_none() {
            draw.uniforms.push(numbers("_fe_tint", step.tint));
            if step.reads.is_empty() {
                define(&mut draw, "_FE_FROM_FILE");
            }
        }
        if let Some(lighting) = step.lighting.as_ref().filter(|it| it.is_on && step.program.is_none()) {
            lighting.give_to_prelude(&mut draw);
        }
        if let Some((function, amount)) = step.effect {
            draw.shaders.defines.push(("_FE_EFFECT".into(), function.into()));
            draw.uniforms.push(numbers("_fe_effect", [1.0 / surface.extent.x, 1.0 / surface.extent.y, amount]));
        }
        if surface.kind == SurfaceKind::Framebuffer {
            define(&mut draw, "_FE_FRAMEBUFFER");
        } else if step.is_filter {
            define(&mut draw, FILTER_MACRO);
        }
        for found in stages {
            draw.shaders.stages.insert(found.stage, found.code);
            opening.diagnostics.extend(found.problem);
        }
        draw.textures = uniforms.take_textures(Motif::Sample, opening);
        // Two layers that looked alike would cancel in a difference.
        let others = (0..=u8::MAX).map(|seed| Motif::Clouds { seed, size: [256; 2] });
        let mut motifs = [Motif::Sample, Motif::Pattern].into_iter().chain(others);
        for (sampler, source) in &step.reads {
            let texture = self.read(*source, &step, &mut draw).unwrap_or_else(|| {
                if let Some(place) = self.painted[*source].clone() {
                    let message =
                        format!("`{sampler}` reads a stand-in in place of this; give it a picture of your own");
                    uniforms.doubt(sampler, message, place);
                }
                usual::linear(stand_in_picture(motifs.next().unwrap_or(Motif::Sample)))
            });
            draw.textures.push((sampler.clone(), texture));
        }
        for (_, texture) in &mut draw.textures {
            texture.wrap = self.layout.wrap;
            texture.details = Default::default();
        }
        // What the user sets has to stay a uniform.
        uniforms.formulas.retain(|(name, _)| opening.values.iter().all(|(set, _)| set != name));
        if !uniforms.formulas.is_empty() {
            draw.shaders.defines.push(p5::computed_uniforms(&uniforms.formulas));
            uniforms.bindings.push(("_fe_canvas".into(), Input::Resolution.into()));
        }
        uniforms.bindings.iter_mut().for_each(|(name, binding)| self.fit(name, binding, surface.extent));
        draw.uniforms.splice(..0, uniforms.bindings);
        give_style(&mut draw, &step);
        draw.shaders.hints = uniforms.hints;
        draw.shaders.doubts = uniforms.doubts;
        self.push(draw, target, &step);
    }

    /// Starts a frame with the last one's colours. A pass that did not clear would keep its depths too.
    fn carry_over(&mut self, buffer: usize) {
        if self.plan.passes.iter().all(|pass| pass.targets != [buffer]) {
            self.plan.passes.push(Pass { targets: vec![buffer], ..passes::show(buffer) });
        }
    }

    fn push(&mut self, draw: Draw<Shaders>, target: Option<usize>, step: &Step) {
        self.copies.remove(&step.target);
        let targets = Vec::from_iter(target);
        let reads_itself = step.reads.iter().any(|(_, source)| *source == step.target);
        let is_first = self.plan.passes.iter().all(|pass| pass.targets != targets);
        match self.plan.passes.last_mut() {
            Some(pass) if pass.targets == targets && step.clear.is_none() && !reads_itself => pass.draws.push(draw),
            _ => {
                let blank = [0.0, 0.0, 0.0, if target.is_none() { 1.0 } else { 0.0 }];
                // A seed or a brush stroke goes over what the last frame left.
                let keeps_content = step.gate.is_some() && target.is_some();
                self.plan.passes.push(Pass {
                    targets,
                    clear: step.clear.map(|it| it.colour).or((is_first && !keeps_content).then_some(blank)),
                    draws: vec![draw],
                });
            }
        }
    }

    /// `None` if nothing that is followed draws on it.
    fn read(&mut self, source: usize, step: &Step, reader: &mut Draw<Shaders>) -> Option<Texture> {
        let surface = &self.layout.surfaces[source];
        let mut buffer = self.buffers[source]?;
        if step.is_filter && source == step.target && self.plan.passes.iter().all(|pass| pass.targets != [buffer]) {
            return None;
        }
        if surface.kind == SurfaceKind::Canvas && step.program.is_none() {
            define(reader, "_FE_FROM_CANVAS");
        } else if let Some(copy) = self.copies.get(&source) {
            buffer = *copy;
        } else if surface.kind == SurfaceKind::Canvas {
            let copy = copy_of(buffer);
            let name = unused_name(&self.plan, &format!("{} as a texture", surface.name));
            buffer = passes::add_buffer(&mut self.plan, &name, surface.bits, surface.size.clone());
            self.plan.passes.push(passes::pass([buffer], copy));
            self.copies.insert(source, buffer);
        }
        Some(Texture { filter: surface.filter, ..TextureSource::Buffer(buffer).into() })
    }

    /// The sketch's sizes are the canvas's, where an input's are those of the draw's target.
    fn fit(&self, name: &str, binding: &mut Binding, target: Vec2) {
        let canvas = self.layout.surfaces[CANVAS].extent;
        let share = target / canvas;
        if let Binding::Input { input: input @ Input::Mouse, .. } = binding {
            *input = Input::MouseFromBottom;
        }
        let is_size = usual::uniform(name, &Type::vec(2)) == Some(Input::Resolution.into());
        match binding {
            Binding::Input {
                input: Input::Resolution | Input::MouseFromBottom | Input::MouseFromTop, scale, ..
            } => {
                scale[0] /= share.x;
                scale[1] /= share.y;
            }
            Binding::Input { input: Input::PixelSize, scale, .. } => {
                scale[0] *= share.x;
                scale[1] *= share.y;
            }
            // So that it fits a picture of any size.
            Binding::Value(size) if is_size && target == canvas && *size == canvas.as_dvec2().to_array() => {
                *binding = usual::scaled(Input::Resolution, 1.0 / self.layout.density, 0.0);
            }
            _ => {}
        }
    }

    /// Where no step has drawn the picture, it is the canvas's buffer, or else the last surface.
    fn show(&mut self, last: usize) {
        let source = if self.buffers[CANVAS].is_some() { CANVAS } else { last };
        let Some(buffer) = self.buffers[source] else { return };
        if self.plan.passes.iter().all(|pass| !pass.targets.is_empty()) {
            let mut copy = copy_of(buffer);
            if self.layout.surfaces[source].kind == SurfaceKind::Canvas {
                define(&mut copy, "_FE_FROM_CANVAS");
            }
            self.plan.passes.push(passes::pass(None, copy));
        }
    }
}

/// A draw that covers its target with a buffer, upside down.
fn copy_of(buffer: usize) -> Draw<Shaders> {
    let mut draw = placed(&Figure::Plane(1, 1), &Model::default(), Vec2::ONE);
    draw.textures.push((PICTURE.into(), TextureSource::Buffer(buffer).into()));
    draw
}
