//! A frame's copy, from the shared memory into memory that an earlier frame has given back.

use crate::engine::Picture;
use parking_lot::Mutex;
use rayon::prelude::*;

const OPAQUE: u32 = u32::from_ne_bytes([0, 0, 0, 255]);
/// No thread is woken for fewer pixels.
const PIXELS_PER_THREAD: usize = 1 << 18;
/// The window has one frame and the next is on its way, so any more would lie idle.
const MOST_SPARE: usize = 2;

static SPARE: Mutex<Vec<Vec<u32>>> = Mutex::new(Vec::new());

impl Picture {
    /// Leaves a frame's memory to a later one. New memory for a 4K frame costs several times its copy.
    pub fn recycle(self) {
        let mut spare = SPARE.lock();
        spare.insert(0, self.pixels);
        spare.truncate(MOST_SPARE);
    }

    /// Copies it into memory of its own size, and recycles it.
    pub fn move_into(self, to: &mut [u32]) {
        let started = std::time::Instant::now();
        if to.len() < 4 * PIXELS_PER_THREAD {
            to.copy_from_slice(&self.pixels);
        } else {
            let shares = to.par_chunks_mut(PIXELS_PER_THREAD).zip(self.pixels.par_chunks(PIXELS_PER_THREAD));
            shares.for_each(|(to, from)| to.copy_from_slice(from));
        }
        tracing::trace!(took = ?started.elapsed(), "a frame is with the window");
        self.recycle();
    }
}

fn memory_for(count: usize) -> Vec<u32> {
    let mut spare = SPARE.lock();
    match spare.iter().position(|pixels| pixels.len() == count) {
        Some(index) => spare.remove(index),
        None => vec![0; count],
    }
}

/// A frame whose rows are copied as the child writes them.
#[derive(Default)]
pub struct IncomingFrame {
    pixels: Vec<u32>,
    /// How many of the shared memory's pixels have been copied.
    copied: usize,
}

impl IncomingFrame {
    /// Copies what is new among the first `rows`. One that has its bottom row first is turned over, and made opaque.
    pub fn copy(&mut self, shared: &[u32], width: u32, rows: u32, top_first: bool) {
        if self.copied == 0 {
            self.pixels = memory_for(shared.len());
        }
        let (width, ready) = (width.max(1) as usize, width as usize * rows as usize);
        let new = &shared[self.copied..ready];
        if top_first {
            self.pixels[self.copied..ready].copy_from_slice(new);
        } else {
            let upright = &mut self.pixels[shared.len() - ready..shared.len() - self.copied];
            let share = (PIXELS_PER_THREAD / width).max(1) * width;
            if new.len() < 4 * share {
                turn_over(new, upright, width);
            } else {
                let shares = new.par_chunks(share).zip(upright.par_rchunks_mut(share));
                shares.for_each(|(from, to)| turn_over(from, to, width));
            }
        }
        self.copied = ready;
    }

    pub fn finish(&mut self) -> Vec<u32> {
        std::mem::take(self).pixels
    }
}

fn turn_over(from: &[u32], to: &mut [u32], width: usize) {
    for (from, to) in from.chunks(width).zip(to.rchunks_mut(width)) {
        to.iter_mut().zip(from).for_each(|(to, from)| *to = from | OPAQUE);
    }
}
