//! What the programs of a profile report, and how the engine asks them.

use super::{DrawId, StageMap};
use serde::{Deserialize, Serialize};

/// What a program for [`Tool::Count`](super::Tool::Count) or [`Tool::Clock`](super::Tool::Clock) keeps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Meters {
    /// How many numbers each stage has. A stage with none of the user's code is not listed.
    pub slots: StageMap<u32>,
    /// The fragment shader discards or writes a depth, so it runs for hidden fragments too.
    pub tests_depth_late: bool,
}

/// The raw costs of one frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub size: [u32; 2],
    /// The driver draws on the CPU, where textures and functions such as `sin` weigh far more.
    pub software: bool,
    /// In the order of drawing.
    pub draws: Vec<DrawMeasurement>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DrawMeasurement {
    pub draw: DrawId,
    /// Of the plain program.
    pub seconds: f64,
    pub stages: StageMap<StageMeasurement>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StageMeasurement {
    /// The part of the draw's time that is this shader's.
    pub seconds: f64,
    /// By counter.
    pub counts: Vec<u64>,
    /// By timer: its time less that of the timers within it, in the clock's own unit. Empty with no clock.
    pub ticks: Vec<i64>,
    /// What it would add to those if every invocation passed one more timer.
    pub timer_ticks: i64,
    /// The driver goes through the code of a branch even where no invocation takes it.
    pub runs_every_branch: bool,
}

/// A metered program adds its slots, as 64-bit numbers with the low word first, to one cell of
/// [`abi::RECORD_BLOCK`](super::abi::RECORD_BLOCK). Its colour's red is what the fragment cost, to be blended by adding.
///
/// Below GLSL 4.30 only counting works, four slots a draw: as the fragment's colour, or as [`meter::VERTEX_COUNTS`].
pub mod meter {
    /// `uniform ivec4`: the stage that reports, by its [number](super::Stage::number); below 4.30, the first of the four slots, or
    /// [`HEAT`]; the side of a cell in pixels; and that stage's number of slots.
    pub const SELECT: &str = "_fe_meter";
    pub const HEAT: i32 = -1;
    /// The cells are a grid of this many each way. Many cells keep invocations out of each other's way, and confine
    /// an interruption by the system to a few of them.
    pub const GRID: u32 = 64;
    /// `flat out uvec4`
    pub const VERTEX_COUNTS: &str = "_fe_counts";

    /// A clock's slots after its timers: what one timer costs, and a vote that is positive if branches that were not
    /// taken took time.
    pub const CLOCK_EXTRAS: usize = 2;
}
