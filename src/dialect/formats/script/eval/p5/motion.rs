//! How a shape follows those arguments of a call that differ from frame to frame.
//!
//! A place that only adds up with the clock stays at its start. The sketch most often bounces or wraps it in a way
//! that is not followed, and it would leave the canvas for good.

use super::shapes::{Anchor, rotation_axis};
use crate::dialect::formats::script::eval::Evaluator;
use crate::dialect::formats::script::eval::calls::Call;
use crate::dialect::formats::script::formula;
use crate::dialect::formats::script::live::{Live, Source};
use crate::dialect::formats::script::sketch::record::{CANVAS, Step};
use crate::dialect::formats::script::value::{Doubt, Value};
use crate::dialect::hosts::p5::model::Move;
use glam::{Vec2, Vec3, vec2};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// Each is a program to compile.
const MOST_FORMULAS: usize = 24;

fn differs_by_frame(argument: &Value) -> bool {
    match argument {
        Value::Live(live) => !matches!(live.source, Source::Size(_) | Source::InverseSize(_) | Source::Aspect),
        Value::Guess(guess) => guess.doubt == Doubt::Changes,
        _ => false,
    }
}

/// The arguments of a call that give its place.
fn place_among(name: &str) -> Option<Range<usize>> {
    match name {
        "translate" => Some(0..3),
        "rect" | "square" | "ellipse" | "circle" | "point" => Some(0..2),
        "image" | "text" => Some(1..3),
        "line" => Some(2..4),
        _ => None,
    }
}

impl Evaluator<'_> {
    pub(super) fn p5_drawing(&mut self, surface: usize, name: &str, call: &Call) -> Option<Value> {
        let is_movement = matches!(name, "translate" | "scale") || rotation_axis(name, &[]).is_some();
        let spread = |it: &Value| {
            self.axes_or_elements(it).filter(|_| is_movement || name == "normal").unwrap_or_else(|| vec![it.clone()])
        };
        let arguments: Vec<_> = call.arguments.iter().flat_map(spread).collect();
        if !arguments.iter().any(differs_by_frame) {
            return self.use_pen(surface, name, call, &arguments);
        }
        let pen = &mut self.p5.as_mut()?.pens[surface];
        let anchor = match name {
            "rect" | "square" => pen.style.rect_anchor,
            "ellipse" | "circle" => pen.style.ellipse_anchor,
            "image" => pen.style.image_anchor,
            _ => Anchor::Corner,
        };
        // One corner that moves changes the shape, and not only its place.
        if matches!(anchor, Anchor::Corners) {
            pen.is_moving = true;
            return self.use_pen(surface, name, call, &arguments);
        }
        let travel = self.pointer_travel(name, &arguments);
        let added = if travel.is_some() { None } else { self.move_of(name, &arguments) };
        if added.is_some() && !self.p5.as_ref()?.pens[surface].style.model.has_room_for_move() {
            self.note("this shape has too many moving transforms, so this one stays as it starts", call.span);
        }
        if name == "scale" && arguments.iter().any(|it| self.finite_at_start(it) == Some(0.0)) {
            self.note("this scale starts at 0 and stays so, which hides what is drawn after it", call.span);
        }
        let followed = match (&added, travel) {
            (None, None) => 0..0,
            (Some(Move::Scale { .. }), _) => 0..3,
            _ if name == "line" => 0..4,
            _ => place_among(name).unwrap_or(0..1),
        };
        let pen = &mut self.p5.as_mut()?.pens[surface];
        pen.is_moving |= arguments.iter().enumerate().any(|(at, it)| differs_by_frame(it) && !followed.contains(&at));
        let before = (!is_movement && !followed.is_empty()).then(|| pen.style.model.clone());
        pen.style.model.follow_pointer(travel.unwrap_or_default());
        added.into_iter().for_each(|it| pen.style.model.add_move(it));
        let result = self.use_pen(surface, name, call, &arguments);
        if let Some(before) = before {
            self.p5.as_mut()?.pens[surface].style.model = before;
        }
        result
    }

    /// How far a call's place moves as the pointer crosses the canvas, if nothing else moves it.
    fn pointer_travel(&self, name: &str, arguments: &[Value]) -> Option<Vec2> {
        let rate = |at: usize, axis: Source| match arguments.get(at)? {
            Value::Live(live) if live.source == axis => Some(live.scale as f32),
            other => (!differs_by_frame(other)).then_some(0.0),
        };
        let rates = |at: usize| Some(vec2(rate(at, Source::Pointer(0))?, rate(at + 1, Source::PointerFromTop)?));
        let own = rates(place_among(name)?.start).filter(|it| *it != Vec2::ZERO)?;
        // Of a line with one fixed end, neither moves.
        let layout = &self.p5.as_ref().filter(|_| name != "line" || rates(0) == Some(own))?.record.layout;
        Some(own * layout.density * layout.surfaces[CANVAS].extent)
    }

    /// GLSL for a number of a shape, which is laid out on a canvas of one size.
    fn formula_for_shape(&self, value: &Value) -> Option<String> {
        let layout = &self.p5.as_ref()?.record.layout;
        Some(formula::on_canvas(&formula::of(value)?, layout.surfaces[CANVAS].extent * layout.density))
    }

    /// A vector at time 0, and as GLSL. `usual` is for the axes that have no argument.
    fn moving_vector(&self, arguments: &[Value], usual: f64) -> Option<(Vec3, String)> {
        let adds_up = |it: &Value| matches!(it, Value::Live(Live { source: Source::Time, .. }));
        if arguments.iter().any(adds_up) || !arguments.iter().any(differs_by_frame) {
            return None;
        }
        let axes = [0, 1, 2].map(|at| arguments.get(at).cloned().unwrap_or(usual.into()));
        let [x, y, z] = axes.each_ref().map(|it| self.finite_at_start(it));
        let formulas = axes.iter().map(|it| self.formula_for_shape(it)).collect::<Option<Vec<_>>>()?;
        Some((Vec3::new(x?, y?, z?), format!("vec3({})", formulas.join(", "))))
    }

    fn move_of(&self, name: &str, arguments: &[Value]) -> Option<Move> {
        let given: Vec<_> = arguments.iter().map(|it| self.finite_at_start(it)).collect();
        if let Some(axis) = rotation_axis(name, &given) {
            let axis = axis * self.p5.as_ref()?.radians();
            return Some(match arguments.first()? {
                Value::Live(Live { source: Source::Time, scale, .. }) => Move::Spin(axis * *scale as f32),
                angle => Move::Turn { axis, angle: format!("{} - ({:?})", self.formula_for_shape(angle)?, given[0]?) },
            });
        }
        let sizes = match (name, arguments) {
            ("scale" | "box", [size]) | ("sphere", [size, ..]) => vec![size.clone(); 3],
            ("scale", sizes) => sizes.into(),
            ("line", _) => return None,
            _ => {
                let among = place_among(name)?;
                let (start, place) =
                    self.moving_vector(arguments.get(among.start..among.end.min(arguments.len()))?, 0.0)?;
                return Some(Move::Shift { start, place });
            }
        };
        let (start, size) = self.moving_vector(&sizes, 1.0)?;
        start.element_product().is_normal().then_some(Move::Scale { start, size })
    }

    /// Where too many shapes have formulas of their own, none does.
    pub(super) fn limit_moves(&mut self, frame: &mut [Step]) -> Option<()> {
        let formulas: FxHashSet<_> = frame.iter().filter_map(|step| step.model.own_code()).collect();
        if formulas.len() > MOST_FORMULAS {
            let state = self.p5.as_mut()?;
            for step in frame.iter_mut().filter(|step| step.model.own_code().is_some()) {
                step.model.drop_own_code();
                state.pens[step.target].is_moving = true;
            }
            let span = state.record.canvas_call.unwrap_or_default();
            self.note(
                &format!("more than {MOST_FORMULAS} shapes move in ways of their own, so they stand still"),
                span,
            );
        }
        Some(())
    }
}
