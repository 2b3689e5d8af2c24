//! The protocol between the client and its child process.
//!
//! [`Order`]s go down the child's standard input, and [`Reply`]s come up its standard output. Each is its length in
//! four bytes, then postcard bytes. Both ends are the same binary, so there is no version.
//!
//! ```text
//! client                              child
//!                                <--  Started, or NoOpenGl
//! Request (inputs, view, queries) -->
//! Submit (a plan)                 -->
//!                                <--  Event::Checked, once the plan is compiled
//!                                <--  Frame, small; its pixels are in the shared memory
//! Taken                           -->
//!                                <--  Rows, Rows, ...
//!                                <--  Frame, at full size; then events that answer the queries
//! Taken, Ping                     -->
//!                                <--  Pulse
//! ```
//!
//! - **Orders state what is wanted, and the newest wins.** Either side may skip a plan or a request that a newer one
//!   has overtaken, so not every order gets a reply.
//! - **Work carries its [`Epoch`].** A higher one makes the child forget the last project: its plans, its request,
//!   its feedback and its frame number. A reply has the epoch of the work that it came from, and the client drops
//!   those of an old one.
//! - **The shared memory holds one frame.** It is the client's from `Frame` to `Taken`, and otherwise the child's.
//!   Every `Frame` gets its `Taken`, even one that is dropped. A large frame is handed over in strips, by `Rows`, so
//!   that the client copies one strip while the next comes back from the GPU.
//! - **Every `Ping` gets a `Pulse`**, from a thread that never enters the driver. The client pings only while the
//!   child has work, and finds hangs by comparing pulses.
//! - **Closing either pipe ends the child.**

use super::report::Event;
use super::{DrawnStill, Driver, Epoch, Frame, Request, Serial, Still, Submission};
use crate::plan::Plan;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, Read, Write};
use std::sync::Arc;

/// In the environment of a child that is not to give way to the editor.
pub const KEEP_PRIORITY: &str = "FESCUE_ENGINE_KEEPS_PRIORITY";

#[derive(Serialize, Deserialize)]
pub enum Order {
    Submit(Epoch, Submission),
    /// Compile this plan when there is nothing else to compile, and show nothing.
    Warm(Epoch, Arc<Plan>),
    /// The serial names the plan that its readings belong to.
    Request(Epoch, Serial, Box<Request>),
    /// The last frame has been copied, so the shared memory is free.
    Taken,
    Ping,
    /// Draw this for an export, beside all else. Its reply has the same number.
    Still(u64, Box<Still>),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Started(Driver),
    /// The text says what to install.
    NoOpenGl(String),
    Event(Epoch, Event),
    /// So many rows of the next frame are in the shared memory, the bottom one first.
    Rows {
        size: [u32; 2],
        ready: u32,
    },
    /// Its pixels are in the shared memory.
    Frame {
        epoch: Epoch,
        frame: Frame,
        top_first: bool,
    },
    Pulse(Pulse),
    Still(u64, Option<DrawnStill>),
}

/// The answer to a ping.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Pulse {
    /// Nothing more will happen until the next order.
    pub idle: bool,
    /// The band that is being drawn.
    pub drawing: Option<Work>,
    /// The oldest of the compiles in progress.
    pub compiling: Option<Work>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Work {
    /// One that stays the same from pulse to pulse is stuck.
    pub number: u64,
    /// It holds up a newer plan.
    pub stale: bool,
}

pub fn send(to: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut bytes = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = u32::try_from(bytes.len() - 4).map_err(io::Error::other)?;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    to.write_all(&bytes)
}

pub fn receive<T: DeserializeOwned>(from: &mut impl Read) -> io::Result<T> {
    let mut length = [0; 4];
    from.read_exact(&mut length)?;
    let mut bytes = Vec::new();
    from.take(u32::from_le_bytes(length).into()).read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
