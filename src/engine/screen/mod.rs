//! The second screen: one more child process, which draws into a window of its own.
//!
//! ```text
//! editor --Place--> window (main thread) --size--> drawer --> the display
//!        --State------------------------------------^  ^
//!        --Cue----> compiler --------------------------+
//! ```
//!
//! The drawer waits for nobody. It has its own clock, and goes on with its plan until another has been compiled and has
//! drawn a frame without fault. Messages are framed as in `wire.rs`, and closing either pipe ends the process.

mod client;
mod drawer;
mod monitors;
mod window;

pub use client::{Event, ScreenClient};
pub use window::serve;

use super::{Epoch, Inputs, Serial};
use crate::plan::Plan;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

/// The hidden argument with which the client starts the binary. It must lead to [`serve`].
pub const SERVE_ARGUMENT: &str = "screen-engine";

/// Where the window is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The monitor that it fills, by its name or its number from 1. With none, or while that one is missing, it is an
    /// ordinary window.
    pub monitor: Option<String>,
    /// Of the ordinary window: its outer position and its inner size, in pixels.
    pub position: Option<[i32; 2]>,
    pub size: Option<[u32; 2]>,
}

/// How the window first opens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Opening {
    At(Place),
    /// On a monitor that does not hold this point, or else is not the primary one. With only one, as a window.
    AwayFrom(Option<[i32; 2]>),
}

/// A plan to show, once it is compiled.
#[derive(Clone, Serialize, Deserialize)]
struct Cue {
    serial: Serial,
    /// A plan fades in over one with another number, and cuts to one with the same.
    take: u64,
    plan: Arc<Plan>,
}

/// All that changes without a new plan. The newest wins.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    /// A plan of an earlier epoch goes on with the state that it has.
    pub epoch: Epoch,
    /// The plan that the values of `inputs` are for. An earlier one keeps its own.
    pub serial: Serial,
    /// The window gives the size, and `clock` the time.
    pub inputs: Inputs,
    /// Controllers' values, which are for every plan.
    pub controlled: BTreeMap<String, Vec<f64>>,
    pub clock: Clock,
    /// As in a [`Request`](super::Request). Ticks count only while the clock stands.
    pub ticks: u32,
    pub resets: u32,
    /// The share of the window's size at which to draw.
    pub scale: f32,
    /// Seconds.
    pub fade: f64,
}

/// A reading of the shader's clock, from which any later one follows.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Clock {
    pub time: f64,
    /// Two processes share no other kind of moment.
    pub read_at: SystemTime,
    /// 0 while it stands.
    pub rate: f64,
    /// The loop's first and last second.
    pub span: Option<[f64; 2]>,
}

/// The time so many seconds on, or back. It stays within a loop, and stops at 0.
pub fn time_after(time: f64, seconds: f64, span: Option<[f64; 2]>) -> f64 {
    match span {
        Some([first, last]) if first < last => first + (time + seconds - first).rem_euclid(last - first),
        _ => (time + seconds).max(0.0),
    }
}

#[derive(Serialize, Deserialize)]
enum Order {
    /// It comes first, and once.
    Open(Opening),
    Move(Place),
    Cue(Cue),
    State(Box<State>),
}

/// What the process tells of itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Report {
    /// With the names of the monitors that there are.
    Placed(Place, Vec<String>),
    Shown(Serial),
    /// It did not compile, or its first frame had a fault.
    Refused(Serial),
    /// Frames a second, or `None` for a still picture.
    Rate(Option<f32>),
    /// By the user, or for this reason.
    Closed(Option<String>),
}
