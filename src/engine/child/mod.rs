//! The child process.
//!
//! ```text
//! orders --> plan queue --jobs--> compilers
//!               |  ^                  |
//!        updates|  +---- results -----+
//!               v  |
//!        frame scheduler --> drawer --> frames, answers
//! ```
//!
//! The [`PlanQueue`] and the [`FrameScheduler`](scheduler::FrameScheduler) make every decision, and are tested with
//! no thread, clock or OpenGL. The main thread reads orders and never enters the driver, so it always answers a ping.

mod answers;
mod compiler;
mod drawer;
mod entry;
mod frame_writer;
mod goal;
mod live_inputs;
mod outbox;
mod past;
mod plan;
pub(super) mod process;
mod profiling;
mod queries;
mod queue;
mod scale;
mod scheduler;
#[cfg(test)]
mod tests;

pub(super) use goal::scaled;
pub use process::{end as end_process, take_children_along};

use super::Submission;
use super::load::{Loaded, Loader};
use super::shared::SharedFrame;
use super::threads::spawn;
use super::wire::{self, Order, Reply};
use crate::gpu::Gpu;
use crate::plan::Plan;
use compiler::Message;
use entry::Entry;
use frame_writer::FrameWriter;
use outbox::Outbox;
use parking_lot::Mutex;
use plan::{LivePlan, PlanId};
use queue::{Action, Input, LANES, PlanQueue, Update};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

struct Shared {
    queue: Mutex<PlanQueue<LivePlan>>,
    to_drawer: Sender<Update<LivePlan>>,
    to_compilers: Vec<Sender<Message>>,
    outbox: Outbox,
    /// These two are empty until OpenGL has started.
    gpu: OnceLock<Arc<Gpu>>,
    loader: Arc<OnceLock<Loader>>,
}

impl Shared {
    /// Steps the queue on the thread that has news. Actions are queued under the lock, which keeps them in order.
    fn step(&self, input: Input<LivePlan>) {
        let mut queue = self.queue.lock();
        for action in queue.step(input, Instant::now()) {
            // No thread ends before the process does.
            match action {
                Action::Report(epoch, event) => self.outbox.push(Reply::Event(epoch, event)),
                Action::Draw(update) => _ = self.to_drawer.send(update),
                Action::Compile(index, job) => _ = self.to_compilers[index].send(Message::Compile(job)),
                Action::Timer(index, moment) => _ = self.to_compilers[index].send(Message::Timer(moment)),
            }
        }
        drop(queue);
        self.outbox.flush();
    }

    fn handle_on(&self, plan: Arc<Plan>) -> LivePlan {
        LivePlan { loaded: Loaded::new(Arc::unwrap_or_clone(plan)), loader: self.loader.clone() }
    }
}

/// Runs the engine for the [`Client`](super::client::Client) that started this process, until that ends.
pub fn serve() -> ! {
    let inherited = SharedFrame::inherit().and_then(|memory| Ok((memory, process::set_up()?)));
    let (memory, replies) = inherited.unwrap_or_else(|error| {
        eprintln!("fescue engine: {error}");
        process::end(2)
    });
    process::end_on_panic();
    if gives_way() {
        process::lower_priority();
    }

    let (to_drawer, updates) = channel();
    let (to_compilers, messages): (_, Vec<_>) = LANES.iter().map(|_| channel()).unzip();
    let (to_frame_writer, taken) = channel();
    let shared = Arc::new(Shared {
        queue: Mutex::new(PlanQueue::new()),
        to_drawer,
        to_compilers,
        outbox: Outbox::new(replies),
        gpu: OnceLock::new(),
        loader: Arc::default(),
    });
    let theirs = shared.clone();
    spawn("drawer", move || start_drawing(&theirs, FrameWriter::new(memory, taken), updates));
    for (index, messages) in messages.into_iter().enumerate() {
        let theirs = shared.clone();
        spawn(&format!("compiler {index}"), move || compiler::run(&theirs, index, &messages));
    }
    read_orders(&shared, &to_frame_writer);
    process::end(0)
}

fn gives_way() -> bool {
    std::env::var_os(wire::KEEP_PRIORITY).is_none()
}

fn start_drawing(shared: &Shared, frame_writer: FrameWriter, updates: Receiver<Update<LivePlan>>) {
    if gives_way() {
        process::give_way();
    }
    let gl = match Gpu::open() {
        Ok(gl) => gl,
        Err(error) => return shared.outbox.send(Reply::NoOpenGl(error.to_string())),
    };
    let gpu = shared.gpu.get_or_init(|| gl.gpu().clone());
    shared.loader.get_or_init(|| Loader::threaded(gpu));
    tracing::info!(driver = ?gpu.driver(), "OpenGL is open");
    shared.outbox.send(Reply::Started(gpu.driver().clone()));
    shared.step(Input::Started);
    drawer::run(shared, gl, frame_writer, updates)
}

/// Until the client closes the pipe.
fn read_orders(shared: &Arc<Shared>, to_frame_writer: &Sender<()>) {
    let mut pipe = std::io::stdin().lock();
    while let Ok(order) = wire::receive(&mut pipe) {
        match order {
            Order::Submit(epoch, Submission { serial, plan, show, queries, quiet }) => {
                tracing::debug!(epoch = epoch.0, serial, quiet, "a plan has come");
                let entry = Entry::new(PlanId { epoch, serial }, shared.handle_on(plan), show, *queries, quiet);
                shared.step(Input::Submit(entry.into()));
            }
            Order::Warm(epoch, plan) => shared.step(Input::Warm(epoch, shared.handle_on(plan))),
            Order::Request(epoch, serial, request) => shared.step(Input::Request(PlanId { epoch, serial }, request)),
            Order::Taken => _ = to_frame_writer.send(()),
            Order::Still(number, still) => {
                let shared = shared.clone();
                spawn("still", move || {
                    process::give_way();
                    let drawn = still.draw(shared.gpu.wait(), shared.loader.wait());
                    shared.outbox.send(Reply::Still(number, drawn));
                });
            }
            Order::Ping => {
                let pulse = shared.queue.lock().pulse();
                shared.outbox.send(Reply::Pulse(pulse));
            }
        }
    }
}
