//! What a picture depends on, and so when work on one should give way to the next.

use super::Office;
use super::desk::Wanted;
use crate::engine::load::{Scaling, Traits};
use crate::engine::render::Pace;
use crate::engine::{Inputs, Show};
use std::cell::Cell;
use std::time::{Duration, Instant};

/// The longest that a change waits for work that gives way readily.
const SHORT_BAND: Duration = Duration::from_millis(10);
const LONG_BAND: Duration = Duration::from_millis(50);
/// A frame younger than this is finished even for a new program: dropping it would freeze the picture for longer.
const YOUNG: Duration = Duration::from_millis(100);

/// All that a picture depends on, apart from its plan and its look.
#[derive(Clone, PartialEq)]
pub struct Subject {
    pub show: Show,
    /// At the locked size, and with what the plan does not use set to nothing.
    pub inputs: Inputs,
    pub traits: Traits,
    pub scaling: Scaling,
    pub locked: Option<f32>,
    resets: u32,
}

impl Subject {
    pub fn of(Wanted { loaded, request, .. }: &Wanted) -> Self {
        let (traits, mut inputs) = (loaded.traits(), request.inputs.clone());
        let unused = Inputs::at_frame(inputs.size, 0, 1.0);
        inputs.size = scaled(inputs.size, request.scale.unwrap_or(1.0));
        inputs.delta = unused.delta;
        // The date moves even while the clock is paused; it is read afresh with each frame.
        inputs.date = unused.date;
        if !traits.uses.clock {
            (inputs.time, inputs.frame) = (unused.time, unused.frame);
        }
        if !traits.uses.mouse {
            inputs.mouse = unused.mouse;
        }
        if !traits.uses.keys {
            inputs.keys = unused.keys;
        }
        if !traits.uses.camera {
            inputs.orbit = unused.orbit;
        }
        let scaling = if request.scale.is_some() { Scaling::Never } else { loaded.scaling(request.view.show) };
        Self { scaling, show: request.view.show, inputs, traits, locked: request.scale, resets: request.resets }
    }
}

pub fn scaled(size: [u32; 2], scale: f32) -> [u32; 2] {
    size.map(|side| ((side as f32 * scale).ceil() as u32).max(1))
}

/// The ids of the programs that draw it.
pub fn programs(wanted: &Wanted) -> Vec<u64> {
    let parts = wanted.loaded.parts_to_show(wanted.request.view.show);
    let programs = parts.into_iter().filter(|&part| wanted.loaded.program(part).is_some());
    programs.filter_map(|part| Some(wanted.loaded.bound(part)?.linked.id)).collect()
}

/// When work gives way to newer work.
#[derive(Clone, Copy, PartialEq)]
pub enum Yield {
    /// Only to other programs: during a drag, newer requests never stop coming.
    Seldom,
    /// Once it has taken this long.
    After(Duration),
    /// To any change of the picture.
    Readily,
}

/// The pace of work on `wanted`, which the desk gave at `version`. Each band also shows that the thread is not stuck.
pub fn pace<'a>(office: &'a Office, wanted: &'a Wanted, version: u64, manner: Yield) -> Pace<'a> {
    let (started, checked) = (Instant::now(), Cell::new(version));
    let interrupted = move || {
        let mut desk = office.desk.lock();
        desk.begin_band(wanted.serial);
        let since = |overtaken: &dyn Fn(Wanted) -> bool| {
            checked.replace(desk.version) != desk.version && desk.wanted().is_none_or(overtaken)
        };
        match manner {
            Yield::Seldom => started.elapsed() > YOUNG && since(&|now| programs(&now) != programs(wanted)),
            Yield::After(limit) => started.elapsed() > limit,
            Yield::Readily => since(&|now| now.serial != wanted.serial || Subject::of(&now) != Subject::of(wanted)),
        }
    };
    Pace { band: if manner == Yield::Seldom { LONG_BAND } else { SHORT_BAND }, interrupted: Box::new(interrupted) }
}
