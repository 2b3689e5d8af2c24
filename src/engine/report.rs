//! What the engine tells the editor.

use super::trace::{Recording, TraceError, TraceQuery};
use super::{Driver, Failure, Histogram, Point, Sample, Serial, Show, Statistics, Table, Thumbnail, Value, Vertex};
use crate::plan::{DrawId, Fault, Measurement, Reading};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// The child has OpenGL. It is said again in each new epoch.
    Started(Driver),
    /// All that is wrong with a plan; it replaces any earlier list. It comes when the plan has been
    /// compiled, and again whenever the list changes. Plans that newer ones overtook get none.
    Checked {
        serial: Serial,
        faults: Vec<Fault>,
        /// Zero when every program was cached.
        compile_time: Duration,
    },
    Frame(Frame),
    /// Why the picture is empty, or `None` once it no longer is.
    Empty(Option<EmptyReason>),
    /// Of covered pixels; for a vertex reading, of all vertices.
    Statistics {
        of: Moment,
        show: Show,
        statistics: Statistics,
        histogram: Histogram,
    },
    /// `vertex` is the one nearest the pixel, with its exact value, when a vertex reading is shown.
    Hover {
        of: Moment,
        pixel: [u32; 2],
        sample: Sample,
        vertex: Option<(Vertex, Sample)>,
    },
    /// The draws that reach the pixel, in the order in which they are made.
    Picked {
        of: Moment,
        pixel: [u32; 2],
        draws: Vec<DrawId>,
    },
    /// Each run that was asked for.
    Traced {
        of: Moment,
        answers: Vec<(TraceQuery, Result<Recording, TraceError>)>,
    },
    /// From left to right, at the frame's own width.
    Row {
        of: Moment,
        row: u32,
        samples: Vec<Sample>,
    },
    /// `position` is where the point is now, as shares of the picture from the bottom left.
    Pinned {
        of: Moment,
        point: Point,
        position: Option<[f32; 2]>,
        samples: Vec<(Reading, Sample)>,
    },
    /// `range` is that of the thumbnail's few pixels: it explains the picture, and is no measurement.
    /// `constant` is the real value, where all the thumbnail's pixels have the same one.
    Thumbnail {
        of: Moment,
        thumbnail: Thumbnail,
        picture: Picture,
        range: [f64; 2],
        constant: Option<Value>,
    },
    /// A small picture of the buffer with this index.
    Buffer {
        of: Moment,
        index: usize,
        picture: Picture,
    },
    /// `None` where the plan has no such storage buffer.
    Table {
        of: Moment,
        table: Option<Table>,
    },
    /// For a plan with the programs for a profile. While the picture moves, it is of a frame a little while ago.
    Profiled {
        serial: Serial,
        outcome: Result<Arc<Profiled>, Vec<Fault>>,
    },
    /// The child ended or hung. Another has taken its place, with the last good plan and the newest, from frame 0.
    Restarted(Failure),
    /// The same programs have ended two children. There is now no child and no plan, until the next is submitted.
    Halted(Failure),
}

/// What one frame costs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profiled {
    pub measurement: Measurement,
    /// The cost of each pixel, in the colours of [`Look::heat`](super::Look::heat). It may be smaller than the picture.
    pub heat: Picture,
    /// The seconds that fragment shaders would take if every pixel were like the map's brightest.
    pub hottest: f32,
}

/// Which frame an answer belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub serial: Serial,
    pub time: f64,
}

/// Opaque pixels, top row first. Each is R, G, B, A in memory, so `bytemuck::cast_vec` makes egui's colours of them.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<u32>,
}

impl fmt::Debug for Picture {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Picture({}x{})", self.size[0], self.size[1])
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub of: Moment,
    /// Stretch it over the whole picture: it may be smaller, or a buffer of another shape.
    pub picture: Picture,
    pub show: Show,
    /// The share of the full size at which it was drawn.
    pub scale: f32,
    /// A draft has a part in it, so it and the answers about it may be off by roundings. The plain frame will follow.
    pub is_draft: bool,
    /// The values at the two ends of the look's ramp, for a buffer or a value.
    pub range: Option<[f64; 2]>,
    /// The frame number that the shaders saw.
    pub number: u32,
    pub draw_time: Duration,
    /// Of reading the pixels back.
    pub copy_time: Duration,
    pub uses: Uses,
    /// The eye, and the point that it looks at.
    pub pose: (glam::Vec3, glam::Vec3),
    /// How many textures, buffers, programs and samplers the child holds.
    pub objects: usize,
}

/// Which inputs matter to a plan. A change to any other redraws nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Uses {
    /// It reads the clock or keeps state: send the next time and tick when this frame has come.
    pub clock: bool,
    pub mouse: bool,
    pub keys: bool,
    pub camera: bool,
    /// Each frame depends on the last.
    pub feedback: bool,
}

/// The likely reason for a picture with nothing but its background.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EmptyReason {
    PositionsNan,
    OutOfView,
    Collapsed,
    Culled,
    Transparent,
    /// No reason in the geometry. A uniform that is still 0 is a likely one.
    Blank,
}

impl fmt::Display for EmptyReason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::PositionsNan => "Nothing is drawn: every gl_Position is NaN or infinite.",
            Self::OutOfView => "Nothing is drawn: every vertex is out of view.",
            Self::Collapsed => "Nothing is drawn: every vertex lands on the same point.",
            Self::Culled => "Nothing is drawn: every triangle faces away, and is culled.",
            Self::Transparent => "Nothing shows: the shape is in view, so its alpha is probably 0.",
            Self::Blank => "Every pixel has the background's colour.",
        })
    }
}
