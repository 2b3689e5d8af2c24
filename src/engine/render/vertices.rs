//! Exact values and positions of vertices, by transform feedback.

use super::guards::watch;
use super::setup::{Canvas, DrawTarget};
use super::{Drawn, Guards, Interrupt, Renderer, Unfinished};
use crate::engine::load::Part;
use crate::engine::{Sample, Vertex};
use crate::gpu::Tile;
use crate::plan::{Reading, abi};
use glam::Vec4;

/// How many vertices are captured at a time, over all instances.
const BATCH: u32 = 1 << 18;
/// Each batch goes through every instance, which costs more than a few vertices do. So it may grow to this for them.
const LARGEST_BATCH: u32 = 1 << 22;
const FEW_VERTICES: u32 = 8;

#[derive(Clone, Copy)]
pub struct Captured {
    pub vertex: Vertex,
    /// In clip space. NaN where the shader writes none.
    pub position: Vec4,
    pub sample: Sample,
}

impl Renderer {
    /// Visits every vertex of every instance of a draw, or only one. It visits none where the program has middle stages.
    pub fn vertices(
        &mut self,
        drawn: &Drawn,
        (part, reading): (Part, Option<Reading>),
        only: Option<Vertex>,
        interrupt: Interrupt,
        mut visit: impl FnMut(Captured),
    ) -> Result<(), Unfinished> {
        let (gl, setup, pass) = (&self.gl, &drawn.setup, part.0.pass);
        let Some(bound) = setup.loaded.bound(part) else { return Ok(()) };
        let (mut range, mut instances) = (0..bound.shape.vertices(), bound.shape.instances());
        if let Some(only) = only {
            (range, instances) = (
                only.index..range.end.min(only.index.saturating_add(1)),
                instances.min(only.instance.saturating_add(1)),
            );
        }
        let words = bound.linked.program.capture_stride / 4;
        if words == 0 || instances == 0 {
            return Ok(());
        }
        let draw_target =
            DrawTarget { canvas: Canvas::whole(setup.exact_size(pass)), layers: drawn.layers_for(pass), reading };
        let (mut call, mut guards) = (setup.call(part, bound, &draw_target), Guards::default());
        let (target, nothing) = (setup.blank_target(gl, &mut self.pool, pass, part.1, [1, 1])?, Tile::whole([0, 0]));
        guards.add(part.0, watch(gl, &mut self.pool, bound, &mut call, &target, nothing)?);
        let (position, bits, state) =
            (bound.captured_position(), bound.captured(abi::VERTEX_BITS), bound.captured(abi::VERTEX_STATE));
        let batch = (BATCH / instances).max((LARGEST_BATCH / instances).min(FEW_VERTICES));
        let batch = batch.clamp(1, range.len().max(1) as u32);
        let buffer = std::sync::Arc::new(gl.empty_buffer(batch as usize * instances as usize * words * 4, true)?);
        for first in range.clone().step_by(batch as usize) {
            if interrupt.is_some_and(|pace| (pace.interrupted)()) {
                return Err(Unfinished::Interrupted);
            }
            let count = batch.min(range.end - first);
            let capture = call.capturing(first..first + count, instances, buffer.clone());
            bound.linked.in_context(gl, |gl| gl.draw(&capture, &target, nothing))?;
            guards.check(gl)?;
            let order = capture.batches.iter().flat_map(|batch| {
                let each = |instance| batch.range.clone().map(move |index| Vertex { draw: part.0, instance, index });
                (0..instances).flat_map(each)
            });
            gl.read_buffer(&buffer, |records| {
                order.zip(records.chunks_exact(words)).for_each(|(vertex, record)| {
                    let four = |start: usize| [0, 1, 2, 3].map(|index| record[start + index]);
                    let sample = match (reading, bits, state) {
                        (Some(reading), Some(bits), Some(state)) => {
                            Sample::new(reading.kind, four(bits), record[state])
                        }
                        _ => Sample::Uncovered,
                    };
                    let position = position.map_or(Vec4::NAN, |start| four(start).map(f32::from_bits).into());
                    if only.is_none_or(|only| only == vertex) {
                        visit(Captured { vertex, position, sample });
                    }
                });
            })?;
        }
        Ok(())
    }

    /// Visits the vertices of every draw that records the reading.
    pub fn read_vertices(
        &mut self,
        drawn: &Drawn,
        reading: Reading,
        interrupt: Interrupt,
        mut visit: impl FnMut(Captured),
    ) -> Result<(), Unfinished> {
        let parts = drawn.setup.loaded.parts_to_read(reading);
        let has_middle = |part: &Part| drawn.setup.loaded.draw(part.0).shaders.colour.stages.has_middle();
        if let Some(part) = parts.iter().find(|part| has_middle(part))
            && !self.gl.gpu().driver().has_storage_buffers()
        {
            return self.painted(drawn, (part.0, reading), interrupt, visit);
        }
        for part in parts {
            if has_middle(&part) {
                self.listed(drawn, (part, reading), interrupt, &mut visit)?;
            } else {
                self.vertices(drawn, (part, Some(reading)), None, interrupt, &mut visit)?;
            }
        }
        Ok(())
    }
}
