//! The client's three threads, which only carry messages.
//!
//! The keeper starts and kills the child, and is the supervisor's timer. One thread writes to each child and one
//! reads from it. A child that hangs can block both of those, and so the keeper touches no pipe.

use super::Shared;
use super::pixels::IncomingFrame;
use super::supervisor::Input;
use crate::engine::shared::SharedFrame;
use crate::engine::threads::{receive_until, spawn};
use crate::engine::wire::{self, Order, Reply};
use crate::engine::{SERVE_ARGUMENT, StartError};
use std::io::{self, BufReader};
use std::path::Path;
use std::process::{self, ChildStdin, ChildStdout, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::thread::JoinHandle;
use std::time::Instant;

pub enum Message {
    Spawn,
    Kill,
    TickAt(Instant),
    Quit,
}

/// On Linux a child ends with the thread that started it, so this one lasts as long as the client.
pub fn keep(shared: &Arc<Shared>, binary: &Path, messages: &Receiver<Message>) {
    let mut child = None;
    let mut tick = None;
    loop {
        match receive_until(messages, tick) {
            None => {
                tick = None;
                shared.step(Input::Tick);
            }
            Some(Message::TickAt(moment)) => tick = Some(moment),
            Some(Message::Spawn) => match ChildProcess::start(shared, binary) {
                Ok(started) => child = Some(started),
                Err(error) => shared.step(Input::Spawned(Err(StartError::Spawn { binary: binary.into(), error }))),
            },
            Some(Message::Kill) => {
                tick = None;
                drop(child.take());
            }
            Some(Message::Quit) => return,
        }
    }
}

/// Dropping it ends the process, and waits until nothing more can be heard of it.
struct ChildProcess {
    shared: Arc<Shared>,
    process: process::Child,
    threads: Vec<JoinHandle<()>>,
}

impl ChildProcess {
    fn start(shared: &Arc<Shared>, binary: &Path) -> io::Result<Self> {
        let mut command = process::Command::new(binary);
        command.arg(SERVE_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped());
        let keeps_priority = shared.priority == super::Priority::Editors;
        command.envs(keeps_priority.then_some((wire::KEEP_PRIORITY, "1")));
        #[cfg(windows)]
        {
            use windows_sys::Win32::System::Threading::{BELOW_NORMAL_PRIORITY_CLASS, CREATE_NO_WINDOW};
            let priority = if keeps_priority { 0 } else { BELOW_NORMAL_PRIORITY_CLASS };
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW | priority);
        }
        let memory = SharedFrame::create(&mut command)?;
        let mut process = command.spawn()?;
        let (input, output) = process.stdin.take().zip(process.stdout.take()).expect("both are piped");

        let (to_writer, batches) = channel();
        shared.state.lock().to_writer = Some(to_writer);
        shared.step(Input::Spawned(Ok(process.id())));

        let (writing, reading) = (shared.clone(), shared.clone());
        // A write fails only where the child has ended, which the reader reports.
        let writer = spawn("engine writer", move || _ = write(&writing, input, &batches));
        let reader = spawn("engine reader", move || {
            if let Err(error) = read(&reading, output, memory) {
                tracing::debug!(%error, "the child's replies have ended");
            }
            reading.step(Input::Disconnected);
        });
        Ok(Self { shared: shared.clone(), process, threads: vec![writer, reader] })
    }
}

impl Drop for ChildProcess {
    fn drop(&mut self) {
        self.shared.state.lock().to_writer = None;
        self.shared.state.lock().still = None;
        // It fails only where the child has ended already.
        _ = self.process.kill();
        let status = self.process.wait();
        tracing::debug!(id = self.process.id(), ?status, "the child has ended");
        for thread in self.threads.drain(..) {
            _ = thread.join();
        }
    }
}

fn write(shared: &Shared, mut pipe: ChildStdin, batches: &Receiver<Vec<Order>>) -> io::Result<()> {
    for orders in batches {
        for order in orders {
            wire::send(&mut pipe, &order)?;
        }
        shared.step(Input::Written);
    }
    Ok(())
}

fn read(shared: &Shared, pipe: ChildStdout, mut memory: SharedFrame) -> io::Result<()> {
    let mut pipe = BufReader::new(pipe);
    let mut incoming = IncomingFrame::default();
    loop {
        let mut reply = wire::receive(&mut pipe)?;
        match &mut reply {
            Reply::Rows { size, ready } => incoming.copy(memory.pixels(*size)?, size[0], *ready, false),
            Reply::Frame { frame, top_first, .. } => {
                let size = frame.picture.size;
                let started = Instant::now();
                incoming.copy(memory.pixels(size)?, size[0], size[1], *top_first);
                tracing::trace!(took = ?started.elapsed(), "a frame's last rows are copied");
                frame.picture.pixels = incoming.finish();
            }
            Reply::Still(number, drawn) => {
                if let Some(awaited) = shared.state.lock().still.take_if(|awaited| awaited.number == *number) {
                    _ = awaited.answer.send(drawn.take());
                }
            }
            _ => {}
        }
        shared.step(Input::Reply(reply));
    }
}
