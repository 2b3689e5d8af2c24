//! Pictures, videos, pages and other shader languages.
//!
//! A [`Job`] is plain data, made from a build and [`Settings`]. The command line runs it in its own
//! process and the window in a [`child`]. A file appears whole or not at all, and never in place of
//! one of the job's inputs.

pub mod child;
mod formats;
mod frames;
mod glsl;
mod job;
mod names;
mod output;
mod outside;
mod process;
mod soundtrack;
mod tiles;

pub use formats::{FORMATS, Format, Kind};
pub use job::{Job, SIDE_LIMIT, SUPERSAMPLE_LIMIT, Settings, Shown, USUAL_SIZE, title};
pub use output::abandon;
pub use outside::OutsideFiles;
pub use process::on_interrupt;

use crate::plan::Fault;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Error {
    /// The settings ask for something that cannot be.
    Usage(String),
    /// For [`Prepared::explain`](crate::build::Prepared::explain).
    Faults(Vec<Fault>),
    Failed(String),
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self::Failed(message)
    }
}

impl From<Vec<Fault>> for Error {
    fn from(faults: Vec<Fault>) -> Self {
        Self::Faults(faults)
    }
}

/// In frames, or in tiles where frames are split.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

/// A finished job gives the [`Fault::Note`]s that it met.
pub type Outcome = Result<Vec<Fault>, Error>;
