//! Splits a slow draw into bands of rows, between which newer work can take over.

use super::Unfinished;
use crate::engine::load::Linked;
use crate::gpu::{Call, Context, Target, Tile};
use crate::plan::Access;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// With none, draws are whole and nothing waits for them.
pub type Interrupt<'a> = Option<&'a Pace<'a>>;

pub struct Pace<'a> {
    /// How long a band should take. Each costs a little, since the GPU runs dry between them.
    pub band: Duration,
    /// Asked between bands whether to stop.
    pub interrupted: Box<dyn Fn() -> bool + 'a>,
}

/// Every band runs all the vertices again, so each vertex makes a band this much longer.
const BAND_PER_VERTEX: f32 = 3e-6;
/// An area smaller than this says little about the cost of a pixel.
const TELLING_PIXELS: usize = 4096;

pub fn draw(
    gl: &Context,
    linked: &Linked,
    mut call: Call,
    target: &Target,
    area: Tile,
    interrupt: Interrupt,
) -> Result<(), Unfinished> {
    gl.give_copies(&mut call)?;
    let Some(Pace { band, interrupted }) = interrupt else {
        return Ok(linked.in_context(gl, |gl| gl.draw(&call, target, area))?);
    };
    // Every band would make a vertex's writes again, and a dispatch has no rows.
    if call.groups.is_some() || call.stores.iter().any(|store| store.access == Access::Write) {
        if interrupted() {
            return Err(Unfinished::Interrupted);
        }
        return Ok(linked.in_context(gl, |gl| gl.draw(&call, target, area).map(|()| gl.finish()))?);
    }
    let [width, height] = area.size;
    let vertices = call.batches.iter().map(|batch| batch.range.len()).sum::<usize>() as f32 * call.instances as f32;
    let budget = band.as_secs_f32() + vertices * BAND_PER_VERTEX;
    let cost = f32::from_bits(linked.cost.load(Relaxed));
    let mut rows =
        if cost > 0.0 { budget / (cost * width as f32) } else { height as f32 * (vertices / 50_000.0).max(0.1) };
    let (mut done, mut total) = (0, 0.0);
    while done < height {
        if interrupted() {
            return Err(Unfinished::Interrupted);
        }
        // Multiples of 4 suit llvmpipe's blocks, and a sliver at the end is not worth a band.
        let left = height - done;
        let band = if rows * 1.3 >= left as f32 { left } else { (rows as u32).max(1).next_multiple_of(4).min(left) };
        let part = Tile { origin: [area.origin[0], area.origin[1] + done], size: [width, band] };
        let started = Instant::now();
        linked.in_context(gl, |gl| gl.draw(&call, target, part).map(|()| gl.finish()))?;
        let took = started.elapsed().as_secs_f32();
        (call.capture, call.clear) = (None, None);
        (done, total) = (done + band, total + took);
        // The next rows may cost far more than these, so grow with care.
        rows = band as f32 * (budget / took).min(3.0);
        if width as usize * done as usize >= TELLING_PIXELS {
            linked.cost.store((total / (width as f32 * done as f32)).to_bits(), Relaxed);
        }
    }
    Ok(())
}
