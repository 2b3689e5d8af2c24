//! The two threads on a child's pipes. Each ends when the child does.

use super::{Pause, Shared, State};
use crate::engine::shared::SharedFrame;
use crate::engine::wire::{self, Order, Reply};
use crate::engine::{Event, Frame};
use std::io::{self, BufReader};
use std::mem::take;
use std::process::{ChildStdin, ChildStdout};

/// How many sent plans are kept, in case a frame shows that one of them is the last good one.
const RECENT: usize = 4;

impl State {
    fn has_orders(&self) -> bool {
        let unsent = &self.unsent;
        unsent.good || unsent.latest || unsent.request || unsent.warm.is_some() || unsent.taken || unsent.ping
    }

    /// The request goes before the plan, whose first frame should have the newest inputs.
    fn take_orders(&mut self) -> Vec<Order> {
        let unsent = take(&mut self.unsent);
        let latest = self.latest.clone().filter(|_| unsent.latest);
        let good =
            self.good.clone().filter(|good| unsent.good && latest.as_ref().is_some_and(|it| it.serial != good.serial));
        self.recent.extend(latest.clone());
        self.recent.drain(..self.recent.len().saturating_sub(RECENT));
        let request = self.request.clone().filter(|_| unsent.request);
        let work = [
            request.map(|(serial, request)| Order::Request(serial, request.into())),
            good.map(Order::Submit),
            latest.map(Order::Submit),
            unsent.warm.map(Order::Warm),
        ];
        let ordered = work.iter().any(Option::is_some);
        self.child.busy |= ordered;
        self.child.ordered_since_ping = !unsent.ping && (self.child.ordered_since_ping || ordered);
        let orders =
            [unsent.taken.then_some(Order::Taken)].into_iter().chain(work).chain([unsent.ping.then_some(Order::Ping)]);
        orders.flatten().collect()
    }
}

pub fn write(shared: &Shared, mut pipe: ChildStdin) -> io::Result<()> {
    loop {
        let mut state = shared.wait_until(|state| state.child.gone || state.has_orders());
        if state.child.gone {
            return Ok(());
        }
        let orders = state.take_orders();
        drop(state);
        shared.changed.notify_all();
        orders.iter().try_for_each(|order| wire::send(&mut pipe, order))?;
    }
}

pub fn read(shared: &Shared, pipe: ChildStdout, mut memory: SharedFrame) -> io::Result<()> {
    let mut pipe = BufReader::new(pipe);
    loop {
        match wire::receive(&mut pipe)? {
            Reply::Event(event) => shared.update(|state| state.push(event)),
            Reply::Frame { mut frame, top_first } => {
                frame.picture.pixels =
                    copy(memory.pixels(frame.picture.size)?, frame.picture.size[0] as usize, top_first);
                shared.update(|state| arrive(state, frame));
            }
            Reply::Pulse(pulse) => shared.update(|state| {
                state.child.busy = !pulse.idle || state.child.ordered_since_ping;
                state.child.pulse = Some(pulse);
            }),
            Reply::Unusable(message) => shared.update(|state| {
                state.pause = Some(Pause::Unusable(message));
                state.refuse_latest();
            }),
        }
    }
}

fn arrive(state: &mut State, frame: Frame) {
    state.unsent.taken = true;
    state.child.first_frame.get_or_insert_with(std::time::Instant::now);
    if let Some(index) = state.recent.iter().position(|submission| submission.serial == frame.of.serial) {
        state.good = Some(state.recent.remove(index));
    }
    state.push(Event::Frame(frame));
}

/// The one copy of a frame, which also turns it upright and makes it opaque.
fn copy(pixels: &[u32], width: usize, top_first: bool) -> Vec<u32> {
    if top_first {
        return pixels.to_vec();
    }
    let (mut upright, alpha) = (Vec::with_capacity(pixels.len()), u32::from_ne_bytes([0, 0, 0, 255]));
    for row in pixels.chunks(width.max(1)).rev() {
        upright.extend(row.iter().map(|pixel| pixel | alpha));
    }
    upright
}
