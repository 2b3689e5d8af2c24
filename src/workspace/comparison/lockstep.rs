//! Keeps two engines on the same frame.
//!
//! An engine may drop requests, and feedback takes one step for each change that it sees. So neither is told of the
//! next moment until both have drawn this one.

use crate::engine::{Frame, Inputs, Request};

struct Step {
    inputs: Inputs,
    ticks: u32,
    resets: u32,
}

impl Step {
    /// What makes it another step.
    fn moment(&self) -> (f64, u32, u32) {
        (self.inputs.time, self.ticks, self.resets)
    }
}

#[derive(Clone, Copy)]
pub enum Side {
    Held,
    Now,
}

#[derive(Default)]
struct Latest {
    frame: Option<Frame>,
    /// That frame is of the present step.
    is_of_step: bool,
}

#[derive(Default)]
pub struct Lockstep {
    step: Option<Step>,
    /// The step clears feedback, so only a frame 0 is of it.
    starts_over: bool,
    sides: [Latest; 2],
}

impl Lockstep {
    /// Holds a request back to the moment that the two are drawing.
    pub fn pace(&mut self, request: &mut Request, is_playing: bool) {
        let wanted = Step { inputs: request.inputs.clone(), ticks: request.ticks, resets: request.resets };
        if self.step.as_ref().is_none_or(|step| step.moment() != wanted.moment() && self.pair().is_some()) {
            self.starts_over = self.step.as_ref().is_none_or(|step| step.resets != wanted.resets);
            self.sides.iter_mut().for_each(|side| side.is_of_step = false);
            self.step = Some(wanted);
        }
        let Some(step) = &self.step else { return };
        // A pointer that moved within a step could reach one side's feedback and not the other's.
        if is_playing {
            request.inputs = Inputs { values: std::mem::take(&mut request.inputs.values), ..step.inputs.clone() };
        }
        request.inputs.time = step.inputs.time;
        request.ticks = step.ticks;
        request.resets = step.resets;
    }

    pub fn take(&mut self, side: Side, frame: Frame) {
        let is_on_time = self.step.as_ref().is_some_and(|step| step.inputs.time == frame.of.time);
        let is_of_step = is_on_time && (frame.number == 0 || !self.starts_over);
        self.sides[side as usize] = Latest { frame: Some(frame), is_of_step };
    }

    pub fn latest(&self, side: Side) -> Option<&Frame> {
        self.sides[side as usize].frame.as_ref()
    }

    /// The held side's frame and the other's, once both are of the present step. One that ignores the clock always is.
    pub fn pair(&self) -> Option<[&Frame; 2]> {
        let [held, now] =
            self.sides.each_ref().map(|side| side.frame.as_ref().filter(|frame| side.is_of_step || !frame.uses.clock));
        Some([held?, now?])
    }
}
