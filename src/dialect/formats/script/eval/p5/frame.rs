//! One frame that stands for all, from what `setup` and the first calls of `draw` have drawn.

use super::{State, trails};
use crate::dialect::formats::script::eval::Evaluator;
use crate::dialect::formats::script::formula;
use crate::dialect::formats::script::live::Source;
use crate::dialect::formats::script::sketch::plan::PICTURE;
use crate::dialect::formats::script::sketch::record::{CANVAS, Layout, Record, Step, SurfaceKind};
use crate::dialect::formats::script::value::{Doubt, ObjectId, Property, Value};
use crate::dialect::hosts::p5::model::Move;
use crate::plan::Input;
use glam::{Mat4, Vec3};
use oxc_span::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

/// How far the stand-in for a webcam moves from its middle, as a share of its size.
const SWAY: f32 = 0.04;

/// Whether a frame reads what the last one left on a surface, and then draws on it.
pub(super) fn feeds_back(surface: usize, frame: &[Step]) -> bool {
    let first_drawn = frame.iter().position(|step| step.target == surface && step.gate.is_none());
    let reads = |step: &Step| !step.is_filter && step.reads.iter().any(|(_, source)| *source == surface);
    first_drawn.is_some_and(|at| frame[..=at].iter().any(reads))
}

/// The steps of two frames that stand at the same place in them, and have the same shader.
fn alike<'a>(these: &'a [Step], those: &'a [Step]) -> impl Iterator<Item = (&'a Step, &'a Step)> {
    these.iter().zip(those).filter(|(this, that)| this.program == that.program)
}

/// Whether what some shader draws gets to the canvas, in this frame or in the next.
fn shows_shader(frame: &[Step]) -> bool {
    let mut shaded = FxHashSet::default();
    for step in frame.iter().chain(frame) {
        if step.program.is_some() || step.reads.iter().any(|(_, source)| shaded.contains(source)) {
            shaded.insert(step.target);
        }
    }
    shaded.contains(&CANVAS)
}

/// A plane in place of shapes that are not followed would hide those that are, and one serves for all.
fn drop_needless_planes(frame: &mut Vec<Step>) {
    let with_shapes = frame.iter().filter(|step| step.figure.is_some());
    let mut shown: FxHashSet<_> = with_shapes.map(|step| step.program).collect();
    let mut clears = FxHashMap::default();
    frame.retain_mut(|step| {
        step.clear = step.clear.or(clears.remove(&step.target));
        let is_needed = step.figure.is_some() || shown.insert(step.program);
        if !is_needed {
            clears.extend(step.clear.map(|colour| (step.target, colour)));
        }
        is_needed
    });
}

/// A surface that the frame does not clear still has the background that it was given before.
fn keep_backgrounds<'a>(earlier: impl Iterator<Item = &'a Step>, frame: &mut [Step], layout: &Layout) {
    for before in earlier.filter(|step| step.clear.is_some() && step.gate.is_none()) {
        if !feeds_back(before.target, frame)
            && !layout.surfaces[before.target].has_trails
            && let Some(step) = frame.iter_mut().find(|step| step.target == before.target)
        {
            step.clear = step.clear.or(before.clear);
        }
    }
}

/// A pass clears in every frame, so the background of a seed is a shape that is drawn with it.
fn with_own_background(mut step: Step) -> impl Iterator<Item = Step> {
    let background = step.clear.take_if(|_| step.gate.is_some()).map(|it| trails::cover_with(it.colour, &step));
    background.into_iter().chain([step])
}

impl State {
    /// Where a surface's plain shapes are only a part of what is on it, a stand-in serves its readers better.
    fn drop_partial_drawings(&mut self, once: &mut Vec<Step>, first: &[Step], frame: &mut Vec<Step>) {
        for (index, surface) in self.record.layout.surfaces.iter_mut().enumerate() {
            let own = || once.iter().chain(&*frame).filter(|step| step.target == index);
            let Some(span) = own().find_map(|step| Some(step.paint.as_ref()?.span)) else { continue };
            let is_kept = frame.iter().find(|step| step.target == index).is_some_and(|step| step.clear.is_none());
            let places = |steps: &[Step]| -> Vec<_> {
                steps
                    .iter()
                    .filter(|step| step.target == index && step.gate.is_none())
                    .map(|step| (step.model.matrix, step.model.is_spinning()))
                    .collect()
            };
            let piles_up = is_kept && (self.pens[index].is_moving || places(first) != places(frame));
            let is_unread = index == CANVAS && own().all(|step| !step.is_filter);
            let is_all_plain = own().all(|step| step.paint.is_some() || step.is_filter);
            if is_all_plain && (surface.painted.is_some() || piles_up || is_unread) {
                surface.painted.get_or_insert(span);
                once.retain(|step| step.target != index || step.is_filter);
                frame.retain(|step| step.target != index || step.is_filter);
            }
        }
    }
}

impl Evaluator<'_> {
    /// `painted` tells, for each surface, where `setup` draws on it what is not followed. `dragged` is from `mouseDragged`.
    pub(super) fn finish_sketch(
        &mut self,
        mut steps: Vec<Step>,
        painted: &[Option<Span>],
        first: &[Step],
        mut frame: Vec<Step>,
        dragged: Vec<Step>,
    ) -> Option<()> {
        // Surfaces that take turns from frame to frame are one buffer, which reads its own last frame.
        let pairs = alike(first, &frame).filter(|(a, _)| a.target != CANVAS);
        let turns: Vec<_> = pairs.map(|(a, b)| (a.target, b.target)).filter(|(_, b)| *b != CANVAS).collect();
        let is_drawn = |surface: usize| turns.iter().any(|(_, target)| *target == surface);
        let stand_for = |surface: usize| turns.iter().find(|(a, _)| *a == surface && !is_drawn(surface)).map(|it| it.1);
        let mut seeds = if self.starts_otherwise(first, &frame) { first.to_vec() } else { Vec::new() };
        for (_, source) in frame.iter_mut().chain(&mut seeds).flat_map(|step| &mut step.reads) {
            *source = stand_for(*source).unwrap_or(*source);
        }
        frame.splice(..0, dragged.into_iter().filter(|step| step.gate.is_some()));
        for (surface, span) in painted.iter().enumerate() {
            if let Some(span) = span.filter(|_| feeds_back(stand_for(surface).unwrap_or(surface), &frame)) {
                self.note("this is not drawn, so the feedback loop starts from a stand-in picture", span);
                steps.extend(self.stand_in(surface, span));
            }
        }
        self.stand_in_for_drawings(&mut frame);
        self.sway_webcams(&mut frame);
        self.limit_moves(&mut frame)?;
        drop_needless_planes(&mut frame);
        for once in &mut steps {
            let target = stand_for(once.target).unwrap_or(once.target);
            if feeds_back(target, &frame) {
                once.target = target;
                once.gate = Some(Input::FirstFrame);
            }
        }
        if frame.iter().any(|step| feeds_back(step.target, &frame)) {
            for seed in seeds.into_iter().filter(|it| it.is_sure && it.gate.is_none() && it.figure.is_some()) {
                let target = stand_for(seed.target).unwrap_or(seed.target);
                steps.push(Step { target, gate: Some(Input::FirstFrame), ..seed });
            }
        }
        let state = self.p5.as_mut()?;
        state.drop_partial_drawings(&mut steps, first, &mut frame);
        state.keep_trails(&mut steps, first, &mut frame);
        keep_backgrounds(steps.iter().chain(first), &mut frame, &state.record.layout);
        let is_drawn_over = |once: &Step| frame.iter().any(|step| step.target == once.target);
        steps.retain(|once| once.gate.is_some() || !is_drawn_over(once) && stand_for(once.target).is_none());
        steps = steps.into_iter().flat_map(with_own_background).collect();
        steps.append(&mut frame);
        let sure: Vec<_> = steps.iter().filter(|it| it.is_sure && it.paint.is_none()).map(|it| it.target).collect();
        steps.retain(|step| step.is_sure || !sure.contains(&step.target));
        if let Some(last) = steps.iter().rposition(|step| step.program.is_some()).filter(|_| !shows_shader(&steps)) {
            let span = self.out.heap[state.objects[steps[last].target]].span;
            self.note("nothing is seen to put this on the canvas, so it is shown alone", span);
            steps.truncate(last + 1);
            steps.retain(|step| step.target != CANVAS);
        }

        let state = self.p5.as_mut()?;
        let mut layout = state.record.layout.clone();
        for (surface, object) in layout.surfaces.iter_mut().zip(&state.objects) {
            let name = &self.out.heap[*object].name;
            surface.name = if name.is_empty() { "canvas".into() } else { name.to_string() };
        }
        // One that nothing is seen to draw on gets its note where it is made.
        for (surface, object) in layout.surfaces.iter_mut().zip(&state.objects).skip(CANVAS + 1) {
            surface.painted.get_or_insert(self.out.heap[*object].span);
        }
        self.out.sketch = Some(Record::new(layout, steps));
        Some(())
    }

    fn parts_of(&self, value: &Value) -> Vec<Value> {
        self.elements(value).unwrap_or_else(|| vec![value.clone()])
    }

    /// The uniforms of `now` that `before` has too, but works out differently.
    fn changed_uniforms(&self, before: ObjectId, now: ObjectId) -> Vec<SmolStr> {
        let formulas = |value: &Value| -> Vec<_> { self.parts_of(value).iter().map(formula::of).collect() };
        let (before, mut entries) = (&self.out.heap[before], self.out.heap[now].entries());
        entries.retain(|(name, new)| {
            before.property(name).is_some_and(|old| formulas(&old.value) != formulas(&new.value))
        });
        entries.into_iter().map(|(name, _)| name).collect()
    }

    pub(super) fn has_changes(&self, before: &[Step], now: &[Step]) -> bool {
        alike(before, now).any(|(old, new)| !self.changed_uniforms(old.uniforms, new.uniforms).is_empty())
    }

    /// A uniform that the next frame works out differently builds on its last value, which no formula follows.
    /// Where the budget has cut that frame short, the first one tells.
    pub(super) fn doubt_changes(&mut self, frame: &[Step], next: &[Step], first: &[Step]) {
        for (other, step) in alike(if next.len() < frame.len() { first } else { next }, frame) {
            for name in self.changed_uniforms(other.uniforms, step.uniforms) {
                let Some(Property { value, span, .. }) = self.out.heap[step.uniforms].property(&name).cloned() else {
                    continue;
                };
                let doubted = |part: Value| {
                    // What eases towards the pointer seems to follow it at a new scale in each frame.
                    let is_eased = matches!(part, Value::Live(it) if it.source != Source::Time);
                    let part = self.frozen(&part, span).filter(|_| is_eased).unwrap_or(part);
                    formula::replaced(part.doubted(Doubt::Changes, span), None)
                };
                let value = match self.elements(&value) {
                    Some(parts) => {
                        let parts = parts.into_iter().map(doubted).collect();
                        self.array(parts, span)
                    }
                    None => doubted(value),
                };
                self.out.heap[step.uniforms].set(&name, value, span);
            }
        }
    }

    /// Whether the first frame draws something of its own, as after `if (frameCount == 1)`.
    fn starts_otherwise(&self, first: &[Step], frame: &[Step]) -> bool {
        let has_other_value = |old: &Step, new: &Step| {
            self.out.heap[new.uniforms].entries().iter().any(|(name, it)| {
                let before = self.out.heap[old.uniforms].get(name);
                let is_certain = |value: &Value| matches!(value, Value::Number(..) | Value::Bool(_));
                is_certain(&before) && is_certain(&it.value) && before.number() != it.value.number()
            })
        };
        let samplers = |step: &Step| step.reads.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>();
        let differ = |(old, new): (&Step, &Step)| {
            old.program != new.program || samplers(old) != samplers(new) || has_other_value(old, new)
        };
        first.len() != frame.len() || first.iter().zip(frame).any(differ)
    }

    /// A shader may read the very surface that it draws on, after a drawing of which nothing is followed.
    fn stand_in_for_drawings(&mut self, frame: &mut Vec<Step>) -> Option<()> {
        let painted: Vec<_> = self.p5.as_ref()?.record.layout.surfaces.iter().map(|it| it.painted).collect();
        for (surface, span) in painted.into_iter().enumerate() {
            let Some((at, span)) = frame.iter().position(|step| step.target == surface).zip(span) else { continue };
            if frame[at].clear.is_some()
                && feeds_back(surface, frame)
                && frame[at].reads.iter().any(|(_, it)| *it == surface)
            {
                let stand_in = Step { clear: frame[at].clear.take(), ..self.stand_in(surface, span)? };
                frame.insert(at, stand_in);
            }
        }
        Some(())
    }

    /// A shader that compares a webcam with its last frame would find nothing in a still picture.
    fn sway_webcams(&mut self, frame: &mut Vec<Step>) -> Option<()> {
        for webcam in self.p5.as_ref()?.webcams.clone() {
            let copies = |step: &Step| step.program.is_none() && step.reads.iter().any(|(_, source)| *source == webcam);
            if !frame.iter().any(|step| copies(step) && feeds_back(step.target, frame)) {
                continue;
            }
            let span = self.out.heap[self.p5.as_ref()?.objects[webcam]].span;
            let mut step = self.stand_in(webcam, span)?;
            let place = format!("{SWAY:?} * vec3(cos(3.0 * _fe_time), sin(3.0 * _fe_time), 0.0)");
            step.model.add_move(Move::Shift { start: Vec3::ZERO, place });
            step.model.matrix *= Mat4::from_scale(Vec3::splat(1.0 + 2.0 * SWAY));
            frame.insert(0, step);
            self.p5.as_mut()?.surface(webcam).kind = SurfaceKind::Canvas;
            self.note("a swaying picture stands in for the webcam", span);
        }
        Some(())
    }

    /// A step that covers a surface with a picture, in place of what is not followed.
    fn stand_in(&mut self, target: usize, span: Span) -> Option<Step> {
        let picture = self.add_surface(SurfaceKind::Picture, &Value::Undefined, &Value::Undefined, span)?;
        let extent = self.p5.as_mut()?.surface(target).extent;
        Some(Step {
            target,
            reads: vec![(PICTURE.into(), picture)],
            blend: None,
            tint: [1.0; 4],
            is_sure: true,
            ..self.step(target, None, None)?.covering(extent)
        })
    }
}
