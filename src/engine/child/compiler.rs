//! A thread that loads assets and compiles programs, as far as their first draw. The plan queue gives it its jobs.

use super::plan::LivePlan;
use super::queue::{CompileJob, Input, LANES, Lane};
use super::scheduler::earlier;
use super::{Shared, process};
use crate::engine::render::warm;
use crate::engine::threads::receive_until;
use crate::gpu::Context;
use std::cell::LazyCell;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

/// How long after a job the thread prepares for the next: the new picture comes first.
const BREATHER: Duration = Duration::from_millis(300);

pub enum Message {
    Compile(CompileJob<LivePlan>),
    /// Step the queue at this moment.
    Timer(Instant),
}

pub fn run(shared: &Shared, index: usize, messages: &Receiver<Message>) -> ! {
    if LANES[index] != Lane::Urgent {
        process::give_way();
    }
    let loader = shared.loader.wait();
    let gpu = shared.gpu.wait();
    let gl: LazyCell<Context, _> = LazyCell::new(|| gpu.context().expect("the driver gave no second context"));
    // The first compiler gets the first job, so it has its contexts ready before that comes.
    if index == 0 {
        LazyCell::force(&gl);
        loader.prepare_context();
    }
    let mut timer = None;
    let mut prepare_at = None;
    loop {
        match receive_until(messages, earlier(timer, prepare_at)) {
            Some(Message::Compile(CompileJob { plan: LivePlan { loaded, .. }, part, .. })) => {
                let started = Instant::now();
                loader.fill(&gl, &loaded, part, |bound| _ = warm(&gl, &loaded, part, bound));
                loader.fill_following(&gl, &loaded, part, |part, bound| _ = warm(&gl, &loaded, part, bound));
                tracing::debug!(?part, took = ?started.elapsed(), "loaded");
                shared.step(Input::Compiled(index));
                prepare_at = Some(Instant::now() + BREATHER);
            }
            Some(Message::Timer(moment)) => timer = Some(moment),
            None if timer.take_if(|moment| *moment <= Instant::now()).is_some() => shared.step(Input::Timer),
            None => {
                prepare_at = None;
                loader.prepare_context();
            }
        }
    }
}
