//! Draws a loaded plan: its passes, then any values and vertices that are asked of that frame.
//!
//! A frame never writes to what it started from. So it can be drawn again, or abandoned half-way,
//! and feedback moves on only at [`Renderer::advance`].

mod bands;
mod bindings;
mod empty;
mod footprints;
mod guards;
mod inspect;
mod instances;
mod listed;
mod marks;
mod orbit;
mod order;
mod passes;
mod pool;
mod probe;
mod profile;
mod setup;
mod sound;
mod stencil;
mod stores;
mod thumbnails;
mod trace;
mod vertices;

pub use bands::{Interrupt, Pace};
pub use guards::Guards;
pub use passes::Drawn;
pub use profile::Profiler;
pub use setup::{FrameSetup, PreviousInputs, warm};

use crate::gpu::{Context, Stream, Texture};
use crate::plan::{DrawId, Fault, Scalar};
use std::collections::HashMap;
use std::sync::Arc;

/// Why a frame was not finished.
#[derive(Debug)]
pub enum Unfinished {
    Interrupted,
    Faults(Vec<Fault>),
}

impl From<crate::gpu::Error> for Unfinished {
    fn from(error: crate::gpu::Error) -> Self {
        error.to_string().into()
    }
}

impl From<String> for Unfinished {
    fn from(message: String) -> Self {
        Self::Faults(vec![Fault::Engine { message }])
    }
}

/// The content of a buffer, or of the picture.
#[derive(Clone)]
struct Layer {
    colour: Arc<Texture>,
    depth: Option<Arc<Texture>>,
}

/// Vertex outputs that feed back, by draw and name, with their type and the number of vertices.
type Streams = HashMap<(DrawId, String), (Stream, Scalar, u32)>;

/// What one frame leaves for the next.
#[derive(Clone, Default)]
struct Memory {
    /// By buffer name; `None` is the picture.
    layers: HashMap<Option<String>, Layer>,
    /// For each layer that has been larger: what it held then, which it gets back if it grows again.
    cropped: HashMap<Option<String>, Arc<Texture>>,
    streams: Streams,
    storage: stores::KeptStorage,
}

/// A renderer's state, apart from it, so that two plans can take turns in one.
pub struct Feedback(Memory, Option<Memory>);

pub struct Renderer {
    pub gl: Context,
    pool: pool::Pool,
    arrangements: instances::Arrangements,
    pictures: stores::Pictures,
    before: Memory,
    after: Option<Memory>,
}

impl Renderer {
    pub fn new(gl: Context) -> Self {
        let (pool, arrangements, pictures, before) = Default::default();
        Self { gl, pool, arrangements, pictures, before, after: None }
    }

    /// Makes this the frame that the next will start from.
    pub fn keep(&mut self, drawn: &Drawn) {
        self.after = Some(drawn.memory.clone());
    }

    /// Moves on to the next frame. False, and nothing changes, if none has been kept since the last time.
    pub fn advance(&mut self) -> bool {
        self.after.take().map(|after| self.before = after).is_some()
    }

    pub fn feedback(&self) -> Feedback {
        Feedback(self.before.clone(), self.after.clone())
    }

    pub fn swap_feedback(&mut self, Feedback(before, after): &mut Feedback) {
        std::mem::swap(&mut self.before, before);
        std::mem::swap(&mut self.after, after);
    }

    pub fn reset(&mut self) {
        (self.before, self.after) = Default::default();
    }
}
