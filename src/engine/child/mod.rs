//! The child process.
//!
//! The main thread reads orders onto the [`Desk`], and never touches OpenGL, so it always answers.
//! Compiling threads fill in the plans there. One thread draws the newest plan that is ready, and
//! never compiles.

mod compiler;
mod desk;
mod director;
mod process;
mod scale;
mod screen;
mod side;
mod subject;

pub use process::end as end_process;

use super::Event;
use super::load::Library;
use super::shared::SharedFrame;
use super::wire::{self, Order, Reply};
use crate::gpu::Gpu;
use desk::{Desk, Lane};
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::fs::File;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

/// What the threads share.
struct Office {
    desk: Mutex<Desk>,
    /// Tells the drawing thread, and the compiling threads, that the desk has changed.
    to_draw: Condvar,
    to_compile: Condvar,
    graphics: OnceLock<(Arc<Gpu>, Library)>,
    replies: Mutex<File>,
}

impl Office {
    fn reply(&self, reply: &Reply) {
        if wire::send(&mut *self.replies.lock(), reply).is_err() {
            process::end(0);
        }
    }

    fn tell(&self, event: Event) {
        self.reply(&Reply::Event(event));
    }

    /// Changes the desk, and does what follows from that.
    fn update(&self, change: impl FnOnce(&mut Desk)) {
        let mut desk = self.desk.lock();
        change(&mut desk);
        if let Some((_, library)) = self.graphics.get() {
            desk.settle(library).into_iter().for_each(|event| self.tell(event));
        }
        self.to_draw.notify_one();
        if desk.has_jobs() {
            self.to_compile.notify_all();
        }
    }
}

fn wait(signal: &Condvar, desk: &mut MutexGuard<Desk>, limit: Option<Duration>) {
    match limit {
        Some(limit) => _ = signal.wait_for(desk, limit),
        None => signal.wait(desk),
    }
}

/// Runs the engine for the [`Client`](super::Client) that started this process, until that ends.
pub fn serve() -> ! {
    let (frame, replies) =
        SharedFrame::inherit().and_then(|frame| Ok((frame, process::set_up()?))).unwrap_or_else(|error| {
            eprintln!("fescue engine: {error}");
            process::end(2)
        });
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        process::end(101)
    }));
    let (desk, to_draw, to_compile, graphics) = Default::default();
    let office = &Office { desk, to_draw, to_compile, graphics, replies: Mutex::new(replies) };
    let (taken, free) = mpsc::channel();
    std::thread::scope(|threads| {
        threads.spawn(move || {
            process::give_way();
            match Gpu::open() {
                Ok(gl) => {
                    office.tell(Event::Started(gl.gpu().driver().clone()));
                    office.update(|_| _ = office.graphics.set((gl.gpu().clone(), Library::threaded(gl.gpu()))));
                    director::run(office, gl, screen::Screen::new(frame, free));
                }
                Err(message) => office.reply(&Reply::Unusable(message)),
            }
        });
        for (index, lane) in Lane::ALL.into_iter().enumerate() {
            threads.spawn(move || compiler::run(office, lane, index == 0));
        }
        let mut orders = std::io::stdin().lock();
        while let Ok(order) = wire::receive(&mut orders) {
            match order {
                Order::Submit(submission) => office.update(|desk| desk.submit(submission)),
                Order::Warm(plan) => office.update(|desk| desk.warm(plan)),
                Order::Request(serial, request) => office.update(|desk| desk.request(serial, *request)),
                Order::Taken => _ = taken.send(()),
                Order::Ping => {
                    let pulse = office.desk.lock().pulse();
                    office.reply(&Reply::Pulse(pulse));
                }
            }
        }
        process::end(0)
    })
}
