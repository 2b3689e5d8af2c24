//! The window's side of the child process.
#![allow(unused_variables)]

use super::{Event, Queries, Request, Serial, View};
use crate::plan::Plan;
use std::path::PathBuf;
use std::time::Duration;

/// How long the child may take before it counts as hung.
#[derive(Clone, Copy, Debug)]
pub struct Deadlines {
    pub compile: Duration,
    /// For one draw call; slow frames are drawn in bands.
    pub draw: Duration,
    /// For any sign of life.
    pub answer: Duration,
}

impl Default for Deadlines {
    fn default() -> Self {
        Self { compile: Duration::from_secs(120), draw: Duration::from_secs(60), answer: Duration::from_secs(5) }
    }
}

/// No method waits for the child, and any thread may call them. Dropping it ends the child.
pub struct Client {}

impl Client {
    /// Starts `binary` with [`SERVE_ARGUMENT`](super::SERVE_ARGUMENT). `wake` is called, on another
    /// thread, whenever [`Client::events`] has something new.
    pub fn start(binary: PathBuf, deadlines: Deadlines, wake: impl Fn() + Send + Sync + 'static) -> Self {
        unimplemented!()
    }
    /// Replaces any plan that is still waiting. If it fails, the last good one keeps running, with
    /// the readings that were last requested for it.
    pub fn submit(&self, serial: Serial, plan: Plan, view: View, queries: Queries) {
        unimplemented!()
    }
    /// Compiles a plan's programs while nothing else needs compiling, and shows nothing.
    pub fn warm(&self, plan: Plan) {
        unimplemented!()
    }
    /// Call it as often as you like: an equal request costs a comparison. `serial` names the plan that
    /// its readings belong to; while a newer plan has been submitted, only its look and its inputs count.
    pub fn request(&self, serial: Serial, request: &Request) {
        unimplemented!()
    }
    /// What has happened since the last call, in order. Of frames, only the newest is kept.
    pub fn events(&self) -> Vec<Event> {
        unimplemented!()
    }
    /// Gives up on slow work: ends the child and pauses.
    pub fn cancel(&self) {
        unimplemented!()
    }
    /// Leaves a pause.
    pub fn retry(&self) {
        unimplemented!()
    }
    /// The child's process id, while there is one.
    pub fn process_id(&self) -> Option<u32> {
        unimplemented!()
    }
}
