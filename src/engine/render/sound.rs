//! Draws a sound pass by itself, outside any frame.

use super::guards::watch;
use super::setup::{Canvas, DrawTarget};
use super::{FrameSetup, Guards, Interrupt, Renderer, Unfinished, bands};
use crate::engine::Values;
use crate::engine::load::PartKind;
use crate::gpu::Tile;
use crate::plan::sound::{BLOCK_SIZE, DRAW};

impl Renderer {
    /// The block that starts at the setup's time. The pass's program must be loaded.
    pub fn sound_block(&mut self, setup: &FrameSetup, interrupt: Interrupt) -> Result<Values, Unfinished> {
        let (part, area) = ((DRAW, PartKind::Colour), Tile::whole(BLOCK_SIZE));
        let bound = setup.loaded.bound(part).ok_or_else(|| Unfinished::Faults(setup.loaded.faults()))?;
        let target = setup.blank_target(&self.gl, &mut self.pool, DRAW.pass, PartKind::Colour, BLOCK_SIZE)?;
        let layers = &vec![None; setup.loaded.plan.buffers.len() + 1];
        let mut call =
            setup.call(part, bound, &DrawTarget { canvas: Canvas::whole(BLOCK_SIZE), layers, reading: None });
        call.clear = Some([0.0; 4]);
        let mut guards = Guards::default();
        guards.add(DRAW, watch(&self.gl, &mut self.pool, bound, &mut call, &target, area)?);
        bands::draw(&self.gl, &bound.linked, call, &target, area, interrupt)?;
        guards.check(&self.gl)?;
        let mut values = Values::default();
        self.read_floats(&target.colours[0], area, &mut values);
        Ok(values)
    }
}
