//! The times of plain draws, and of the parts of them that are no shader's.

use super::super::{Pace, Unfinished, bands};
use super::Bench;
use crate::engine::load::PartKind;
use crate::gpu::Tile;
use crate::plan::{DrawId, Stage, Tool};
use std::time::Duration;

/// A draw is timed again until one of these is reached, and at least twice. The quickest counts.
const MOST_TRIES: u32 = 7;
const ENOUGH: Duration = Duration::from_millis(150);
/// Bands cost time of their own, so a draw that is quicker than this is timed whole.
const BAND: Duration = Duration::from_millis(150);

/// How much of a draw is made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Extent {
    /// One primitive and one pixel: the cost of asking.
    Nothing,
    /// All vertices, and one pixel.
    Vertices,
    /// All pixels, with a fragment shader that does nothing.
    Blank,
    Whole,
}

impl Extent {
    pub const ALL: [Self; 4] = [Self::Nothing, Self::Vertices, Self::Blank, Self::Whole];
}

#[derive(Default)]
pub(super) struct Timings([Tries; Extent::ALL.len()]);

#[derive(Default)]
struct Tries {
    count: u32,
    spent: Duration,
    quickest: Option<Duration>,
}

impl Timings {
    /// In seconds. 0 if it could not be drawn.
    pub fn of(&self, extent: Extent) -> f64 {
        self.0[extent as usize].quickest.unwrap_or_default().as_secs_f64()
    }

    /// The stages' times never add up to more than the whole.
    pub fn of_stage(&self, stage: Stage, software: bool) -> f64 {
        let whole = self.of(Extent::Whole);
        let vertices = self.of(Extent::Vertices).min(whole);
        let unshaded = vertices.max(self.of(Extent::Blank)).min(whole);
        let seconds = match stage {
            Stage::Compute => whole - self.of(Extent::Nothing),
            Stage::Fragment if software => whole - unshaded,
            // A GPU fills some pixels while it shades others, so the shorter of the two is mostly hidden.
            Stage::Fragment => (whole * whole - unshaded * unshaded)
                .sqrt()
                .min(whole - vertices + self.of(Extent::Nothing).min(vertices)),
            _ => vertices - self.of(Extent::Nothing),
        };
        seconds.max(0.0)
    }
}

impl Bench<'_, '_> {
    /// Gives whether it should be timed again.
    pub(super) fn time(&mut self, id: DrawId, extent: Extent, timings: &mut Timings) -> Result<bool, Unfinished> {
        let part = (id, if extent == Extent::Blank { PartKind::Tool(Tool::Blank) } else { PartKind::Colour });
        if self.drawn.setup.loaded.bound(part).is_none() {
            return Ok(false);
        }
        let target = &self.surface.plain;
        let (bound, mut call, _) = self.call(part, target)?;
        if extent == Extent::Nothing {
            call.shorten();
        }
        let area = if matches!(extent, Extent::Nothing | Extent::Vertices) { Tile::whole([1, 1]) } else { self.area() };
        let tries = &mut timings.0[extent as usize];
        let may_be_slow = tries.quickest.is_none_or(|quickest| quickest > BAND);
        let pace = self.interrupt.filter(|_| may_be_slow);
        let pace = pace.map(|pace| Pace { band: BAND, interrupted: Box::new(|| (pace.interrupted)()) });
        let gl = &self.renderer.gl;
        let (drawn, took) = gl.time(|| bands::draw(gl, &bound.linked, call, target, area, pace.as_ref()))?;
        drawn?;
        tries.count += 1;
        tries.spent += took;
        tries.quickest = Some(tries.quickest.map_or(took, |quickest| quickest.min(took)));
        Ok(tries.count < 2 || (tries.count < MOST_TRIES && tries.spent < ENOUGH))
    }
}
