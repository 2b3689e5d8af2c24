//! What the drawer is asked for, and what of that its picture depends on.

use super::plan::{PlanHandle, PlanId};
use crate::engine::load::Scaling;
use crate::engine::{Inputs, Request, Show, Uses};

/// The plan to draw, with all that is asked of it.
pub struct Wanted<P> {
    pub id: PlanId,
    pub plan: P,
    pub quiet: bool,
    /// Its view and queries are the plan's own.
    pub request: Box<Request>,
}

pub struct Goal<P> {
    pub wanted: Wanted<P>,
    pub key: FrameKey,
    /// The ids of the programs that draw it.
    pub programs: Vec<u64>,
}

/// All that a picture depends on, apart from its plan and its look. While it stays the same, nothing is drawn again.
#[derive(PartialEq)]
pub struct FrameKey {
    pub show: Show,
    /// At the locked size, and with what the plan does not use set to nothing.
    pub inputs: Inputs,
    pub uses: Uses,
    pub scaling: Scaling,
    /// The share of the size that the resolution is locked to.
    pub locked: Option<f32>,
    ticks: u32,
    resets: u32,
}

impl<P: PlanHandle> Goal<P> {
    pub fn new(wanted: Wanted<P>) -> Self {
        let Wanted { plan, request, .. } = &wanted;
        let show = request.view.show;
        let uses = plan.uses();
        let key = FrameKey {
            show,
            inputs: used_inputs(request, uses),
            uses,
            scaling: if request.scale.is_some() { Scaling::Never } else { plan.scaling(show) },
            locked: request.scale,
            ticks: if uses.clock { request.ticks } else { 0 },
            resets: request.resets,
        };
        Self { programs: plan.programs(show), key, wanted }
    }
}

fn used_inputs(request: &Request, uses: Uses) -> Inputs {
    let asked = &request.inputs;
    // The date is left out: it moves even while the clock is paused, and is read afresh with each frame.
    let mut inputs = Inputs {
        values: asked.values.clone(),
        wireframe: asked.wireframe,
        grid: asked.grid,
        camera: asked.camera.clone(),
        ..Inputs::at_frame(scaled(asked.size, request.scale.unwrap_or(1.0)), 0, 1.0)
    };
    if uses.clock {
        inputs.time = asked.time;
        inputs.live = asked.live.clone();
    }
    if uses.mouse {
        inputs.mouse = asked.mouse;
    }
    if uses.keys {
        inputs.keys = asked.keys.clone();
    }
    if uses.camera {
        inputs.orbit = asked.orbit;
    }
    inputs
}

pub fn scaled(size: [u32; 2], scale: f32) -> [u32; 2] {
    size.map(|side| ((side as f32 * scale).ceil() as u32).max(1))
}
