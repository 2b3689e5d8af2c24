//! Which draws leave a mark, found by making them again over a background of our own.
//!
//! An occlusion query would tell too, but llvmpipe compiles every program again for one.

use super::guards::watch;
use super::setup::DrawTarget;
use super::{Drawn, Interrupt, Renderer, Unfinished, bands};
use crate::engine::load::PartKind;
use crate::gpu::{Format, Tile};
use crate::plan::DrawId;

/// Any blend with an alpha above 0 changes it.
const BACKGROUND: [f32; 4] = [0.3, 0.55, 0.75, 0.4];

impl Renderer {
    /// The draws that reach the point at these shares of the picture, in the order in which they are made.
    /// A pass of another shape than the picture's, such as a shadow map, shows something else there.
    pub fn draws_at(
        &mut self,
        drawn: &Drawn,
        position: [f32; 2],
        interrupt: Interrupt,
    ) -> Result<Vec<DrawId>, Unfinished> {
        let setup = &drawn.setup;
        let aspect = |[width, height]: [u32; 2]| width as f32 / height as f32;
        let mut found = Vec::new();
        for pass in 0..setup.loaded.plan.passes.len() {
            let canvas = setup.canvas(pass, None);
            let draws_pixels = setup.loaded.plan.passes[pass].dispatch().is_none();
            if draws_pixels && (aspect(canvas.size) / aspect(setup.size) - 1.0).abs() < 0.02 {
                let at =
                    |axis: usize| ((position[axis] * canvas.pixels[axis] as f32) as u32).min(canvas.pixels[axis] - 1);
                let mut draws = setup.draw_order(pass);
                draws.retain(|id| Some(*id) != setup.loaded.grid);
                found.extend(self.marking(drawn, &draws, Tile { origin: [at(0), at(1)], size: [1, 1] }, interrupt)?);
            }
        }
        Ok(found)
    }

    /// Those of some draws of one pass that change a pixel of `area`. Each is hidden by the depth of those before it.
    pub(super) fn marking(
        &mut self,
        drawn: &Drawn,
        draws: &[DrawId],
        area: Tile,
        interrupt: Interrupt,
    ) -> Result<Vec<DrawId>, Unfinished> {
        let (gl, setup) = (&self.gl, &drawn.setup);
        let Some(&DrawId { pass, .. }) = draws.first() else { return Ok(Vec::new()) };
        let draw_target =
            DrawTarget { canvas: setup.canvas(pass, None), layers: drawn.layers_for(pass), reading: None };
        let resolved = setup.blank_target(gl, &mut self.pool, pass, PartKind::Colour, draw_target.canvas.pixels)?;
        let multisampled = setup.multisamples(gl, pass);
        let target = if multisampled { self.pool.multisampled_like(gl, &resolved)? } else { resolved.clone() };
        let read = || {
            if multisampled {
                gl.copy_area(&target.colours[0], &resolved.colours[0], area);
            }
            let mut pixels = vec![0; 4 * area.pixels()];
            gl.read(&resolved.colours[0], area, Format::Rgba8, &mut pixels);
            pixels
        };
        target.textures().for_each(|texture| gl.clear(texture, BACKGROUND, area));
        let background = read();
        let mut found = Vec::new();
        for &id in draws {
            let Some(bound) = setup.loaded.bound((id, PartKind::Colour)) else { continue };
            let mut call = setup.call((id, PartKind::Colour), bound, &draw_target);
            watch(gl, &mut self.pool, bound, &mut call, &target, area)?;
            bands::draw(gl, &bound.linked, call, &target, area, interrupt)?;
            if read() != background {
                found.push(id);
                gl.clear(&target.colours[0], BACKGROUND, area);
            }
        }
        Ok(found)
    }
}
