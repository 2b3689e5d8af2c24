//! Keeps a profile going, a few draws at a time between frames, for as long as the plan has the programs for one.

use crate::engine::load::Loaded;
use crate::engine::render::{Drawn, FrameSetup, Pace, Profiler, Renderer, Unfinished};
use crate::engine::{Inputs, Profiled, Show};
use crate::plan::Fault;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Draws are begun for this long, before the picture has its turn again.
const SLICE: Duration = Duration::from_millis(20);

type Outcome = Result<Arc<Profiled>, Vec<Fault>>;

#[derive(Default)]
pub struct Profiling {
    /// It stays with its frame though newer ones come, or a moving picture would never have a profile.
    running: Option<Profiler>,
    /// Moving among probes makes new plans, whose frame needs no new profile.
    last: Option<(FrameSetup, Outcome)>,
}

pub struct Finished {
    pub outcome: Outcome,
    /// It is of an earlier frame.
    pub is_late: bool,
}

impl Profiling {
    /// Whether a plan has the programs for a profile, and all are compiled in their final form. If it has none, all is forgotten.
    pub fn can_start(&mut self, loaded: &Loaded) -> bool {
        let parts = Profiler::parts(loaded);
        if parts.is_empty() {
            *self = Self::default();
            return false;
        }
        !loaded.shows_a_draft(Show::Colour)
            && loaded.missing(&[parts, loaded.parts_to_show(Show::Colour)].concat()).is_empty()
    }

    /// `None` while there is more to do.
    pub fn work(&mut self, renderer: &mut Renderer, drawn: &Drawn, pace: &Pace) -> Option<Finished> {
        let newest = &drawn.setup;
        self.running.take_if(|profiler| !has_same_picture(profiler.setup(), newest));
        if let Some((_, outcome)) = self.last.as_ref().filter(|(setup, _)| is_same_frame(setup, newest)) {
            self.running = None;
            return Some(Finished { outcome: outcome.clone(), is_late: false });
        }
        let outcome = match self.advance(renderer, drawn, pace) {
            Ok(true) | Err(Unfinished::Interrupted) => return None,
            Ok(false) => Ok(()),
            Err(Unfinished::Faults(faults)) => Err(faults),
        };
        let profiler = self.running.take();
        let setup = profiler.as_ref().map_or(newest, Profiler::setup).clone();
        let outcome = match outcome {
            Ok(()) => Ok(Arc::new(profiler?.finish())),
            Err(faults) => Err(faults),
        };
        let is_late = !is_same_frame(&setup, newest);
        self.last = Some((setup, outcome.clone()));
        Some(Finished { outcome, is_late })
    }

    /// Gives whether there is more to do.
    fn advance(&mut self, renderer: &mut Renderer, drawn: &Drawn, pace: &Pace) -> Result<bool, Unfinished> {
        let started = Instant::now();
        let profiler = match &mut self.running {
            Some(profiler) => profiler,
            none => none.insert(Profiler::new(renderer, drawn, Some(pace))?),
        };
        while started.elapsed() < SLICE {
            if !profiler.step(renderer, Some(pace))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn has_same_picture(one: &FrameSetup, other: &FrameSetup) -> bool {
    one.inputs.size == other.inputs.size
        && (Arc::ptr_eq(&one.loaded, &other.loaded) || one.loaded.looks_like(&other.loaded, Show::Colour))
}

/// The date moves even while the clock is paused.
fn is_same_frame(one: &FrameSetup, other: &FrameSetup) -> bool {
    one.inputs == Inputs { date: one.inputs.date, ..other.inputs.clone() } && has_same_picture(one, other)
}
