//! Surfaces on which each frame draws over what the last one left.
//!
//! p5.js clears nothing by itself. But a plan that keeps a frame has to be drawn frame after frame, so a surface is
//! kept only where that would show.

use super::frame::feeds_back;
use super::{LARGEST_SIDE, State};
use crate::dialect::formats::script::sketch::record::{Finish, Paint, Step};
use crate::dialect::hosts::p5::figure::Figure;
use crate::plan::{Blend, Input};
use glam::{Vec2, Vec3};
use oxc_span::Span;

/// A step that covers the target of another with a colour, at the same times. An opaque or a clear one replaces it all.
pub fn cover_with(fill: [f32; 4], like: &Step) -> Step {
    Step {
        program: None,
        reads: Vec::new(),
        paint: Some(Paint { fill, stroke: fill, finish: Finish::Flat, span: Span::default() }),
        lighting: None,
        blend: (fill[3] > 0.0 && fill[3] < 1.0).then_some(Blend::PREMULTIPLIED),
        clear: None,
        is_filter: false,
        effect: None,
        ..like.clone().covering(Vec2::splat(LARGEST_SIDE))
    }
}

impl State {
    /// Whether drawing a step twice gives another picture than drawing it once.
    fn builds_up(&self, step: &Step) -> bool {
        let is_translucent = match (step.program, &step.paint) {
            (Some(program), _) => self.record.programs[program].is_translucent,
            (None, Some(paint)) => [paint.fill[3], paint.stroke[3]].iter().any(|it| *it > 0.0 && *it < 1.0),
            (None, None) => step.tint[3] < 1.0,
        };
        match step.blend {
            None => false,
            Some(blend) => is_translucent || blend != Blend::PREMULTIPLIED && blend != Blend::ALPHA,
        }
    }

    /// Whether a step leaves nothing of what was on its target. A picture is taken to be opaque.
    fn hides_all(&self, step: &Step) -> bool {
        if step.is_filter || step.gate.is_some() || self.builds_up(step) {
            return false;
        }
        let (low, high) = match step.figure {
            _ if step.program.is_some_and(|it| !self.record.programs[it].has_camera) => return true,
            None => return true,
            _ if step.model.moves() => return false,
            Some(Figure::Rect) => (Vec3::ZERO, Vec3::new(1.0, 1.0, 0.0)),
            Some(Figure::Plane(..)) => (Vec3::new(-0.5, -0.5, 0.0), Vec3::new(0.5, 0.5, 0.0)),
            Some(Figure::Quad { corners, .. }) => (corners.x_axis.truncate(), corners.z_axis.truncate()),
            Some(_) => return false,
        };
        let [first, second] = [low, high].map(|it| step.model.matrix.transform_point3(it).truncate());
        let half = self.record.layout.surfaces[step.target].extent / 2.0 - 1.0;
        first.min(second).cmple(-half).all() && first.max(second).cmpge(half).all()
    }

    /// Marks the surfaces that have trails. What `setup` has drawn on them, in `once`, is drawn in the first frame only.
    pub(super) fn keep_trails(&mut self, once: &mut Vec<Step>, first: &[Step], frame: &mut Vec<Step>) {
        for surface in 0..self.pens.len() {
            let is_own = |step: &&Step| step.target == surface;
            let own: Vec<_> = frame.iter().filter(is_own).filter(|it| it.is_sure).collect();
            let Some(&start) = own.first() else { continue };
            let veil = start.clear.filter(|it| it.opacity < 1.0);
            let is_cleared = own.iter().skip(usize::from(veil.is_some())).any(|it| it.clear.is_some());
            if is_cleared || feeds_back(surface, frame) || own.iter().any(|it| self.hides_all(it)) {
                continue;
            }
            let is_seeded = once.iter().any(|it| it.target == surface);
            let moves = own.iter().any(|it| it.model.moves() || it.gate.is_some());
            // A filter with nothing under it reads a stand-in, or nothing.
            let is_refiltered = own.iter().any(|it| it.is_filter) && own.iter().any(|it| !it.is_filter);
            let builds_up = is_seeded || is_refiltered || own.iter().any(|it| self.builds_up(it));
            // What is not followed would be missing from the trail.
            let is_whole = self.record.layout.surfaces[surface].painted.is_none();
            if !is_whole || !(moves || builds_up && veil.is_none()) {
                continue;
            }
            let start = Step { gate: None, ..start.clone() };
            // The background of a `setup` that draws nothing else comes with the first frame's first step.
            if let Some(background) = first.iter().find(is_own).and_then(|it| it.clear) {
                let seed = Step { gate: Some(Input::FirstFrame), ..cover_with(background.colour, &start) };
                once.insert(if veil.is_some() { 0 } else { once.len() }, seed);
            }
            once.iter_mut().filter(|it| it.target == surface).for_each(|it| it.gate = Some(Input::FirstFrame));
            if let Some((veil, at)) = veil.zip(frame.iter().position(|it| it.target == surface && it.is_sure)) {
                let [red, green, blue, _] = veil.colour;
                frame[at].clear = None;
                frame.insert(at, cover_with([red, green, blue, veil.opacity], &start));
            }
            self.surface(surface).has_trails = true;
        }
    }
}
