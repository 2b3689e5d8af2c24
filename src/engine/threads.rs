//! What the threads of the client and of the child have in common.

use std::sync::mpsc::Receiver;
use std::thread::{Builder, JoinHandle};
use std::time::Instant;

/// Starts a thread, with a name for the log, and room for a compiler to recurse through nested code.
pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> JoinHandle<()> {
    Builder::new().name(name.into()).stack_size(32 << 20).spawn(work).expect("a thread can be started")
}

/// The next message, or `None` at the deadline. The caller keeps a sender alive.
pub fn receive_until<T>(messages: &Receiver<T>, deadline: Option<Instant>) -> Option<T> {
    match deadline {
        Some(deadline) => messages.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok(),
        None => messages.recv().ok(),
    }
}
