//! A [`Plan`](crate::plan::Plan) and inputs go in; frames, values and faults come out.
//!
//! [`Engine`] works in this process and waits for its results: it serves the command line and
//! export. [`client::Client`] never waits: it keeps a child process, which runs [`serve`]. Both draw with
//! the same stepper. Nothing here reads GLSL syntax or knows of the window.
//!
//! Pixel positions count from the bottom left, as `gl_FragCoord` does. Pictures have their top row first.

mod child;
pub mod client;
mod direct;
mod error;
mod inputs;
mod load;
mod look;
mod media;
mod paint;
mod profile;
mod render;
mod report;
mod request;
pub mod screen;
#[cfg(test)]
mod seeds;
mod shared;
mod sound;
mod stepper;
mod still;
mod table;
mod threads;
pub mod trace;
mod values;
mod video;
mod wire;

pub use crate::gpu::{Driver, Tile};
pub use child::{end_process, serve, take_children_along};
pub use direct::{Engine, Pending};
pub use error::{Failure, StartError};
pub use inputs::{Inputs, Keys, Mouse};
pub use look::{Channel, Look, Mapping, Mark};
pub use report::{EmptyReason, Frame, Moment, Picture, Profiled, Uses};
pub use request::*;
pub use sound::stereo;
pub use still::{DrawnStill, Still};
pub use table::{Table, TableQuery};
pub use values::{Histogram, Sample, Statistics, Value, Values};

/// The hidden argument with which the client starts the binary. It must lead to [`serve`].
pub const SERVE_ARGUMENT: &str = "engine";
