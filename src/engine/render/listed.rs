//! Exact values of the stages before the rasteriser, in a program with middle stages. [`abi::LIST`] describes the list.

use super::guards::watch;
use super::setup::{Canvas, DrawTarget};
use super::vertices::Captured;
use super::{Drawn, Guards, Interrupt, Renderer, Unfinished};
use crate::engine::load::Part;
use crate::engine::{Sample, Show, Values, Vertex};
use crate::gpu::Tile;
use crate::plan::{DrawId, Reading, Storage, abi};
use glam::Vec4;
use std::sync::Arc;

const MOST_VALUES: u32 = (Storage::MOST_BYTES as usize / 4 / abi::LIST_WORDS - 1) as u32;

/// Where such a value lands is not known.
fn unplaced(draw: DrawId, instance: u32, index: u32, sample: Sample) -> Captured {
    Captured { vertex: Vertex { draw, instance, index }, position: Vec4::NAN, sample }
}

impl Renderer {
    /// Only a vertex shader's values come with their true vertices.
    pub(super) fn listed(
        &mut self,
        drawn: &Drawn,
        (part, reading): (Part, Reading),
        interrupt: Interrupt,
        mut visit: impl FnMut(Captured),
    ) -> Result<(), Unfinished> {
        let (gl, setup, pass) = (&self.gl, &drawn.setup, part.0.pass);
        let Some(bound) = setup.loaded.bound(part) else { return Ok(()) };
        let canvas = Canvas::whole(setup.exact_size(pass));
        let draw_target = DrawTarget { canvas, layers: drawn.layers_for(pass), reading: Some(reading) };
        let (mut call, mut guards) = (setup.call(part, bound, &draw_target), Guards::default());
        let (target, nothing) = (setup.blank_target(gl, &mut self.pool, pass, part.1, [1, 1])?, Tile::whole([0, 0]));
        guards.add(part.0, watch(gl, &mut self.pool, bound, &mut call, &target, nothing)?);
        call.rasterise = false;
        let vertices = bound.shape.vertices().max(1);
        let mut list = |room: u32| -> Result<_, Unfinished> {
            if interrupt.is_some_and(|pace| (pace.interrupted)()) {
                return Err(Unfinished::Interrupted);
            }
            let buffer = Arc::new(gl.buffer(&vec![0_u32; 1 + abi::LIST_WORDS * (room as usize).max(1)])?);
            call.records = Some(buffer.clone());
            call.set(abi::LIST, &[reading.stage.number().into(), room.into(), vertices.into()]);
            bound.linked.in_context(gl, |gl| gl.draw(&call, &target, nothing))?;
            guards.check(gl).map(|()| buffer)
        };
        let length = gl.read_buffer(&*list(0)?, |words| words[0])?;
        if length > MOST_VALUES {
            return Err(format!("This stage makes {length} values, and at most {MOST_VALUES} can be measured.").into());
        }
        gl.read_buffer(&*list(length)?, |words| {
            for (at, &[x, y, z, w, state]) in (0_u32..).zip(words[1..].as_chunks::<{ abi::LIST_WORDS }>().0) {
                visit(unplaced(part.0, at / vertices, at % vertices, Sample::new(reading.kind, [x, y, z, w], state)));
            }
        })?;
        Ok(())
    }

    /// With no storage buffers there is no list, and the painted pixels stand in for it.
    pub(super) fn painted(
        &mut self,
        drawn: &Drawn,
        (draw, reading): (DrawId, Reading),
        interrupt: Interrupt,
        mut visit: impl FnMut(Captured),
    ) -> Result<(), Unfinished> {
        let mut values = Values::default();
        self.shown_values(drawn, Show::Value(reading), None, interrupt, &mut values)?;
        values.samples().for_each(|sample| visit(unplaced(draw, 0, 0, sample)));
        Ok(())
    }
}
