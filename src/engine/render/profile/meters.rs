//! Draws with the metered programs, and reads what they report. [`meter`] describes that.

use super::super::{Unfinished, bands};
use super::Bench;
use crate::engine::load::{Part, PartKind};
use crate::gpu::{Buffer, Call, Format, Target, Texture, Tile};
use crate::plan::{Blend, BlendOperation, Compare, Draw, DrawId, Factor, RenderState, Stage, Tool, meter};
use std::sync::Arc;

/// Vertices are run in pieces of about so many, over all instances, between which newer work can take over.
const VERTICES_AT_ONCE: u32 = 1 << 20;
const CELLS: usize = (meter::GRID * meter::GRID) as usize;

/// Every fragment that the plain draw shades adds to the target.
pub(in crate::engine::render) fn metered_state(draw: &Draw, tool: Tool) -> RenderState {
    let is_late = draw.shaders.tools.get(&tool).is_some_and(|program| program.resources.meters.tests_depth_late);
    RenderState {
        blend: Some(Blend::new((Factor::One, Factor::One), (Factor::One, Factor::One), BlendOperation::Add)),
        depth_test: if is_late { Compare::Always } else { draw.state.depth_test },
        colour_mask: [true; 4],
        ..draw.state
    }
}

/// The slots of each cell.
pub(super) struct Cells {
    slots: usize,
    numbers: Vec<i64>,
}

impl Cells {
    /// Each cell from whichever draw took less time over it.
    pub fn quickest(mut self, other: &Self) -> Self {
        for (ours, theirs) in self.numbers.chunks_mut(self.slots).zip(other.numbers.chunks(self.slots)) {
            if total(theirs.iter()) < total(ours.iter()) {
                ours.copy_from_slice(theirs);
            }
        }
        self
    }

    /// By slot.
    pub fn sums(&self) -> Vec<i64> {
        (0..self.slots).map(|slot| total(self.numbers.iter().skip(slot).step_by(self.slots))).collect()
    }
}

fn total<'a>(numbers: impl Iterator<Item = &'a i64>) -> i64 {
    numbers.fold(0, |sum, number| sum.saturating_add(*number))
}

impl Bench<'_, '_> {
    /// The counters from `first` on: all of them, or with no storage buffers the next four.
    pub(super) fn count(&mut self, id: DrawId, stage: Stage, first: u32) -> Result<Vec<u64>, Unfinished> {
        let (part, scratch) = ((id, PartKind::Tool(Tool::Count)), &self.surface.metered.colours[0]);
        if self.renderer.gl.gpu().driver().has_storage_buffers() {
            return Ok(self.record(part, stage, scratch)?.sums().into_iter().map(i64::cast_unsigned).collect());
        }
        let mut four = [0_u64; 4];
        let area = self.area();
        self.renderer.gl.clear(scratch, [0.0; 4], area);
        self.run(part, stage, first.cast_signed(), scratch, None, |counts| {
            four.iter_mut().zip(counts).for_each(|(sum, count)| *sum += u64::from(*count));
        })?;
        if stage == Stage::Fragment {
            let mut pixels = vec![[0.0_f32; 4]; area.pixels()];
            self.renderer.gl.read(scratch, area, Format::Rgba32Float, bytemuck::cast_slice_mut(&mut pixels));
            for pixel in pixels {
                four.iter_mut().zip(pixel).for_each(|(sum, count)| *sum += count as u64);
            }
        }
        Ok(four.into_iter().take((self.slots(part, stage) - first) as usize).collect())
    }

    pub(super) fn estimate(&mut self, id: DrawId) -> Result<(), Unfinished> {
        self.run((id, PartKind::Tool(Tool::Count)), Stage::Fragment, meter::HEAT, &self.surface.heat[0], None, |_| {})
    }

    pub(super) fn clock(&mut self, id: DrawId, stage: Stage, nth: usize) -> Result<Cells, Unfinished> {
        let colour = self.surface.heat.get(nth).unwrap_or(&self.surface.metered.colours[0]);
        self.record((id, PartKind::Tool(Tool::Clock)), stage, colour)
    }

    fn record(&mut self, part: Part, stage: Stage, colour: &Arc<Texture>) -> Result<Cells, Unfinished> {
        let slots = self.slots(part, stage) as usize;
        let records = Arc::new(self.renderer.gl.buffer(&vec![0_u64; CELLS * slots])?);
        self.run(part, stage, 0, colour, Some(records.clone()), |_| {})?;
        let join = |[low, high]: &[u32; 2]| (u64::from(*high) << 32 | u64::from(*low)).cast_signed();
        let numbers = self.renderer.gl.read_buffer(&records, |words| words.as_chunks().0.iter().map(join).collect())?;
        Ok(Cells { slots, numbers })
    }

    /// Runs one stage for all its fragments, or once for each vertex. Where vertices report through an output,
    /// `captured` gets each one's.
    fn run(
        &mut self,
        part: Part,
        stage: Stage,
        first: i32,
        colour: &Arc<Texture>,
        records: Option<Arc<Buffer>>,
        mut captured: impl FnMut(&[u32]),
    ) -> Result<(), Unfinished> {
        let target = Target { colours: vec![colour.clone()], depth: self.surface.metered.depth.clone() };
        let (bound, mut call, guards) = self.call(part, &target)?;
        let area = self.area();
        // A multiple of 8 keeps a group of invocations within one cell.
        let side = area.size[0].max(area.size[1]).div_ceil(meter::GRID).next_multiple_of(8);
        let slots = if records.is_some() { self.slots(part, stage) } else { 0 };
        call.set(meter::SELECT, &[stage.number().into(), first.into(), side.into(), slots.into()]);
        call.records = records;
        let gl = &self.renderer.gl;
        if stage == Stage::Fragment {
            bands::draw(gl, &bound.linked, call, &target, area, self.interrupt)?;
            return guards.check(gl);
        } else if bound.linked.program.has_middle || stage == Stage::Compute {
            call.rasterise = false;
            bound.linked.in_context(gl, |gl| gl.draw(&call, &target, Tile::whole([0, 0])))?;
            return guards.check(gl);
        }

        let (all, stride) = (bound.shape.vertices(), bound.linked.program.capture_stride);
        let at_once = (VERTICES_AT_ONCE / call.instances.max(1)).max(1);
        for start in (0..if call.instances > 0 { all } else { 0 }).step_by(at_once as usize) {
            if self.interrupt.is_some_and(|pace| (pace.interrupted)()) {
                return Err(Unfinished::Interrupted);
            }
            let offset = bound.captured(meter::VERTEX_COUNTS);
            let piece = call.for_vertices(start..all.min(start.saturating_add(at_once)), call.instances);
            let count = piece.batches.iter().map(|batch| batch.range.len()).sum::<usize>() * call.instances as usize;
            let buffer =
                offset.filter(|_| count > 0).map(|_| self.renderer.pool.buffer(gl, stride * count)).transpose()?;
            let piece = Call { capture: buffer.clone(), ..piece };
            bound.linked.in_context(gl, |gl| gl.draw(&piece, &target, Tile::whole([0, 0])).map(|()| gl.finish()))?;
            if let Some((buffer, offset)) = buffer.zip(offset) {
                gl.read_buffer(&buffer, |words| words.chunks(stride / 4).for_each(|it| captured(&it[offset..][..4])))?;
            }
        }
        guards.check(gl)
    }
}
