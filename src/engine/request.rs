//! What the editor asks of the engine: what to run, what to show, and what to measure beside it.

use super::trace::TraceQuery;
use super::{Inputs, Look, TableQuery};
use crate::plan::{DrawId, Plan, Reading};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The caller's number for a project, higher for each that it opens. Nothing of an epoch shows in a later one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Epoch(pub u64);

impl Epoch {
    #[must_use]
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// The caller's number for a plan. Later plans of an epoch must have higher ones, but the newest may be submitted again.
pub type Serial = u64;

/// A plan to run. Its readings come with it, so that its first frame is already the one that is wanted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Submission {
    pub serial: Serial,
    pub plan: Arc<Plan>,
    pub show: Show,
    pub queries: Box<Queries>,
    /// It should look like the plan before, as the plain program does after live numbers.
    /// So it takes over with no small frame, which would only flicker.
    pub quiet: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Show {
    #[default]
    Colour,
    /// An index into the plan's buffers. Its four channels are values, shown with the look.
    Buffer(usize),
    Value(Reading),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub show: Show,
    /// For a buffer or a value. A new look redraws no shader.
    pub look: Look,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vertex {
    pub draw: DrawId,
    pub instance: u32,
    pub index: u32,
}

/// Where to read a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Point {
    /// Of the full-size picture. A vertex reading gives its interpolated value there.
    Pixel([u32; 2]),
    /// A fragment reading gives its value at the pixel that the vertex lands on.
    Vertex(Vertex),
}

/// Questions about the shown frame. Each costs nothing while it is not asked for, and none delays the picture much.
/// Their readings, like the view's, belong to the newest plan.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Queries {
    /// Of the shown buffer or value: answered by [`Event::Statistics`](super::client::Event::Statistics).
    pub statistics: bool,
    /// The pixel under the pointer: answered by [`Event::Hover`](super::client::Event::Hover).
    pub hover: Option<[u32; 2]>,
    /// A pixel whose draws are wanted: answered by [`Event::Picked`](super::client::Event::Picked).
    pub pick: Option<[u32; 2]>,
    /// A row of the shown buffer or value: answered by [`Event::Row`](super::client::Event::Row).
    pub row: Option<u32>,
    /// A pinned point, and what to read there: answered by [`Event::Pinned`](super::client::Event::Pinned).
    pub pinned: Option<(Point, Vec<Reading>)>,
    /// Runs to record, all from one frame: answered by [`Event::Traced`](super::client::Event::Traced).
    pub traces: Vec<TraceQuery>,
    /// Drawn in turn, each answered by [`Event::Thumbnail`](super::client::Event::Thumbnail).
    pub thumbnails: Vec<Thumbnail>,
    /// The height of a small picture of each buffer: answered by [`Event::Buffer`](super::client::Event::Buffer).
    pub buffers: Option<u32>,
    /// Answered by [`Event::Table`](super::client::Event::Table).
    pub table: Option<TableQuery>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thumbnail {
    pub reading: Reading,
    pub look: Look,
    /// In pixels. The width follows the picture's shape.
    pub height: u32,
}

/// All that the window wants just now, but for the plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// The engine numbers the frames itself, and measures each step from `time`; `delta` serves for the first.
    pub inputs: Inputs,
    pub view: View,
    pub queries: Queries,
    /// Locks the resolution to this share of the size. `None` lowers it only to keep a slow picture moving.
    pub scale: Option<f32>,
    /// A hidden window draws nothing, though its plans are still compiled.
    pub hidden: bool,
    /// Any change is one step to the next frame, since requests may be dropped. Feedback advances at no other time.
    pub ticks: u32,
    /// A change clears all feedback, and starts the frame number again.
    pub resets: u32,
}

impl Request {
    pub fn new(inputs: Inputs) -> Self {
        Self {
            inputs,
            view: View::default(),
            queries: Queries::default(),
            scale: None,
            hidden: false,
            ticks: 0,
            resets: 0,
        }
    }
}
