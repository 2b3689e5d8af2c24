//! What the window and its child say to each other. Each message is its length, then postcard bytes.

use super::{Event, Frame, Queries, Request, Serial, Show};
use crate::plan::Plan;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, Read, Write};
use std::sync::Arc;

#[derive(Clone, Serialize, Deserialize)]
pub struct Submission {
    pub serial: Serial,
    pub plan: Arc<Plan>,
    pub show: Show,
    pub queries: Queries,
    /// It should look like the plan before, so a small frame would only flicker.
    pub quiet: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    Submit(Submission),
    Warm(Arc<Plan>),
    Request(Serial, Box<Request>),
    /// The last frame has been copied, so the shared memory is free.
    Taken,
    Ping,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Event(Event),
    /// Its pixels are in the shared memory.
    Frame {
        frame: Frame,
        top_first: bool,
    },
    Pulse(Pulse),
    /// There is no OpenGL.
    Unusable(String),
}

/// The answer to a ping. A number that stays the same from pulse to pulse is work that is stuck.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Pulse {
    /// Nothing more will happen until the next order.
    pub idle: bool,
    pub drawing: Option<u64>,
    pub compiling: Option<u64>,
    /// A newer plan is waiting for that draw, or for that compile.
    pub draw_is_stale: bool,
    pub compile_is_stale: bool,
}

pub fn send(to: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut bytes = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = u32::try_from(bytes.len() - 4).map_err(io::Error::other)?;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    to.write_all(&bytes)
}

pub fn receive<T: DeserializeOwned>(from: &mut impl Read) -> io::Result<T> {
    let (mut length, mut bytes) = ([0; 4], Vec::new());
    from.read_exact(&mut length)?;
    from.take(u32::from_le_bytes(length).into()).read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
