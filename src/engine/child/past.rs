//! The last few frames, kept while there is a trace, so that it can follow a read of a buffer into the frame before.

use crate::engine::Show;
use crate::engine::render::Drawn;
use crate::plan::Tool;
use std::rc::Rc;

/// Each holds all of its frame's buffers.
const MOST_AGE: u32 = 3;

#[derive(Default)]
pub struct PastFrames(Vec<Rc<Drawn>>);

impl PastFrames {
    pub fn remember(&mut self, newest: &Rc<Drawn>) {
        let (loaded, now) = (&newest.setup.loaded, newest.setup.inputs.frame);
        if loaded.plan.buffers.is_empty() || loaded.tool_parts(|tool| tool == Tool::Trace).is_empty() {
            return self.0.clear();
        }
        self.0.retain(|old| (now.saturating_sub(MOST_AGE)..now).contains(&old.setup.inputs.frame));
        self.0.push(newest.clone());
    }

    /// The frame so many before this one, with this one's tools. `None` if it is gone, or was drawn by other code.
    pub fn before(&self, newest: &Drawn, age: u32) -> Option<Drawn> {
        if age == 0 {
            return Some(newest.clone());
        }
        let (loaded, wanted) = (&newest.setup.loaded, newest.setup.inputs.frame.checked_sub(age)?);
        let old = self.0.iter().find(|old| old.setup.inputs.frame == wanted)?;
        old.setup.loaded.looks_like(loaded, Show::Colour).then(|| old.for_plan(loaded.clone()))
    }
}
