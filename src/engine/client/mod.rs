//! The editor's side of the child process.
//!
//! Every decision is the [`Supervisor`]'s, a state machine with no thread and no clock. Whichever thread has news
//! steps it, and passes its actions on: orders to the thread that writes, starting and killing to the thread that
//! keeps the process, and events to the mailbox. `wire.rs` explains the protocol.

mod mailbox;
mod pixels;
mod plans;
mod process;
mod stills;
mod supervisor;
#[cfg(test)]
mod tests;
mod watchdog;

pub use super::report::Event;
pub use super::{Failure, Submission};
pub use plans::fingerprint;
pub use stills::Stills;
pub use watchdog::Deadlines;

use super::wire::Order;
use super::{Epoch, Request, Serial};
use crate::plan::Plan;
use mailbox::Mailbox;
use parking_lot::Mutex;
use process::Message;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use supervisor::{Action, Input, Instruction, Supervisor};

/// No method waits for the child, and any thread may call them. Dropping it ends the child.
///
/// A call with a higher [`Epoch`] than any before forgets the last project, and its unread events with it.
/// A call with a lower one does nothing. An epoch draws once it has both a plan and a request.
pub struct Client {
    shared: Arc<Shared>,
    keeper: Option<JoinHandle<()>>,
}

struct Shared {
    state: Mutex<State>,
    to_keeper: Sender<Message>,
    priority: Priority,
    wake: Box<dyn Fn(Duration) + Send + Sync>,
}

struct State {
    supervisor: Supervisor,
    mailbox: Mailbox,
    /// To the thread that writes to the present child.
    to_writer: Option<Sender<Vec<Order>>>,
    still: Option<stills::Awaited>,
}

impl Shared {
    /// Actions are queued under the lock, which keeps them in order. None of them blocks.
    fn step(&self, input: Input) {
        let mut state = self.state.lock();
        let now = Instant::now();
        let mut waits = Vec::new();
        for action in state.supervisor.step(input, now) {
            // A channel closes only when its child, or the whole client, is ending.
            match action {
                Action::Spawn => _ = self.to_keeper.send(Message::Spawn),
                Action::Kill => _ = self.to_keeper.send(Message::Kill),
                Action::TickAt(moment) => _ = self.to_keeper.send(Message::TickAt(moment)),
                Action::Write(orders) => _ = state.to_writer.as_ref().map(|writer| writer.send(orders)),
                Action::Publish(epoch, event) => waits.push(state.mailbox.push(epoch, event, now)),
            }
        }
        drop(state);
        if let Some(can_wait) = waits.into_iter().min() {
            (self.wake)(can_wait);
        }
    }
}

/// How the child's drawing stands to other work on the machine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Priority {
    /// It gives way to the editor.
    Low,
    /// For sound, which cannot be late, and must not wait for the picture.
    Editors,
}

impl Client {
    /// Starts `binary` with [`SERVE_ARGUMENT`](super::SERVE_ARGUMENT). `wake` is called, usually on another thread,
    /// whenever [`Client::events`] has something new, with how long that can wait to be shown.
    pub fn start(binary: PathBuf, deadlines: Deadlines, wake: impl Fn(Duration) + Send + Sync + 'static) -> Self {
        Self::start_with(Priority::Low, binary, deadlines, wake)
    }

    pub fn start_with(
        priority: Priority,
        binary: PathBuf,
        deadlines: Deadlines,
        wake: impl Fn(Duration) + Send + Sync + 'static,
    ) -> Self {
        let (to_keeper, messages) = channel();
        let state =
            State { supervisor: Supervisor::new(deadlines), mailbox: Mailbox::default(), to_writer: None, still: None };
        let shared = Arc::new(Shared { state: Mutex::new(state), to_keeper, priority, wake: Box::new(wake) });
        shared.step(Input::Launch);
        let theirs = shared.clone();
        let keeper = super::threads::spawn("engine keeper", move || process::keep(&theirs, &binary, &messages));
        Self { shared, keeper: Some(keeper) }
    }

    /// Replaces any plan that is still waiting. If it fails, the last good one keeps running, with the readings
    /// that were last requested for it. Where there is no child, this starts one.
    pub fn submit(&self, epoch: Epoch, submission: Submission) {
        self.shared.step(Input::Instruction(epoch, Instruction::Submit(submission)));
    }

    /// Compiles a plan's programs while nothing else needs compiling, and shows nothing.
    pub fn warm(&self, epoch: Epoch, plan: Arc<Plan>) {
        self.shared.step(Input::Instruction(epoch, Instruction::Warm(plan)));
    }

    /// Call it as often as you like: an equal request costs a comparison. `serial` names the plan that
    /// its readings belong to; for any other plan, only its look and its inputs count.
    pub fn request(&self, epoch: Epoch, serial: Serial, request: &Request) {
        let is_known = self.shared.state.lock().supervisor.has_request(epoch, serial, request);
        if !is_known {
            self.shared.step(Input::Instruction(epoch, Instruction::Request(serial, request.clone().into())));
        }
    }

    /// Gives up on slow work: ends the child and forgets its plans. No event follows.
    pub fn stop(&self, epoch: Epoch) {
        self.shared.step(Input::Instruction(epoch, Instruction::Stop));
    }

    /// What has happened since the last call, in order. Of frames, only the newest is kept.
    pub fn events(&self) -> Vec<(Epoch, Event)> {
        let mut state = self.shared.state.lock();
        let epoch = state.supervisor.epoch();
        state.mailbox.take(epoch)
    }

    /// The child's process id, while there is one.
    pub fn process_id(&self) -> Option<u32> {
        self.shared.state.lock().supervisor.process_id()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let epoch = self.shared.state.lock().supervisor.epoch();
        self.stop(epoch);
        _ = self.shared.to_keeper.send(Message::Quit);
        if let Some(keeper) = self.keeper.take() {
            _ = keeper.join();
        }
    }
}
