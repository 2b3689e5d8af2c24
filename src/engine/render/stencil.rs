//! The stencil that a probe's draw is tested against. A frame keeps only what each pass left, so the draws before it
//! are made again.

use super::guards::watch;
use super::pool::Pool;
use super::setup::{DrawTarget, FrameSetup};
use super::{Interrupt, Unfinished, bands};
use crate::engine::load::PartKind;
use crate::gpu::{Call, Context, Format, Target, Tile};
use crate::plan::DrawId;

/// One pass, drawn as far as the latest probed draw.
pub(super) struct StencilReplay<'a> {
    gl: &'a Context,
    setup: &'a FrameSetup,
    draw_target: DrawTarget<'a>,
    area: Tile,
    /// Nothing is drawn for a pass with no stencil test.
    progress: Option<Progress>,
}

struct Progress {
    target: Target,
    order: Vec<DrawId>,
    done: usize,
}

impl<'a> StencilReplay<'a> {
    pub fn new(gl: &'a Context, setup: &'a FrameSetup, probed: &DrawTarget<'a>, area: Tile) -> Self {
        let draw_target = DrawTarget { reading: None, ..*probed };
        Self { gl, setup, draw_target, area, progress: None }
    }

    /// Gives a probe's call its draw's stencil test, and its target the stencil as that draw found it.
    pub fn apply(
        &mut self,
        pool: &mut Pool,
        id: DrawId,
        call: &mut Call,
        probed: &mut Target,
        interrupt: Interrupt,
    ) -> Result<(), Unfinished> {
        let (gl, setup, area) = (self.gl, self.setup, self.area);
        let Some(test) = setup.loaded.draw(id).raster.stencil else { return Ok(()) };
        let mut progress = match self.progress.take().filter(|it| it.order[it.done..].contains(&id)) {
            Some(progress) => progress,
            None => self.start(pool, id.pass)?,
        };
        for &earlier in progress.order[progress.done..].iter().take_while(|it| **it != id) {
            progress.done += 1;
            let (part, draw) = ((earlier, PartKind::Colour), setup.loaded.draw(earlier));
            let matters = draw.state.depth_write || draw.raster.stencil.is_some();
            let Some(bound) = setup.loaded.bound(part).filter(|_| matters) else { continue };
            let mut call = setup.call(part, bound, &self.draw_target);
            watch(gl, pool, bound, &mut call, &progress.target, area)?;
            bands::draw(gl, &bound.linked, call, &progress.target, area, interrupt)?;
        }
        if probed.depth.is_none() {
            let depth = pool.texture(gl, Format::DepthStencil, self.draw_target.canvas.pixels)?;
            gl.clear(&depth, [0.0; 4], area);
            probed.depth = Some(depth);
        }
        if let (Some(from), Some(to)) = (&progress.target.depth, &probed.depth) {
            gl.copy_stencil(from, to, area);
        }
        call.raster.stencil = Some(test);
        self.progress = Some(progress);
        Ok(())
    }

    fn start(&self, pool: &mut Pool, pass: usize) -> Result<Progress, Unfinished> {
        let (gl, setup, size) = (self.gl, self.setup, self.draw_target.canvas.pixels);
        let target = setup.blank_target(gl, pool, pass, PartKind::Colour, size)?;
        let layer = self.draw_target.layers[setup.targets(pass)[0]].as_ref();
        let is_kept = setup.loaded.plan.passes[pass].clear.is_none();
        let kept = layer.and_then(|it| it.depth.as_ref()).filter(|it| is_kept && it.size == size);
        match (kept, &target.depth) {
            (Some(kept), Some(depth)) => gl.copy_area(kept, depth, self.area),
            (None, Some(depth)) => gl.clear(depth, [0.0; 4], self.area),
            (_, None) => {}
        }
        Ok(Progress { target, order: setup.draw_order(pass), done: 0 })
    }
}
