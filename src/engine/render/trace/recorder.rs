//! The draws of a trace program, with a storage buffer and without. `plan::trace` has what they give.

use crate::engine::Vertex;
use crate::engine::load::Bound;
use crate::engine::trace::{Invocation, InvocationId};
use crate::gpu::{Call, Context, Error, Format, Target, Tile};
use crate::plan::trace::{DISCARDED, OUTPUTS, PART, PICK, RECORD, Record, SUMMARISE, SUMMARISED, WHO, output};
use crate::plan::{DrawId, Rectangle, Stage, abi};
use std::ops::Range;
use std::sync::Arc;

/// The records in one part of a run, with a storage buffer.
const PART_LENGTH: u32 = 1 << 16;
/// The most fragments of one submesh that are listed for a pixel.
const MOST_FRAGMENTS: u32 = 1024;
/// The most invocations of a middle stage that are listed for a pixel. Each costs a draw.
const MOST_SOURCES: usize = 4;
/// With no storage buffer, each draw lands on a cell of its own, so that one read fetches a whole part.
/// A cell is two pixels a side, as derivatives need, and this many make a row.
const CELLS: u32 = 32;

type Words = [u32; 4];

#[derive(Clone, Copy)]
pub enum Subject {
    /// Of a target of this size.
    Pixel {
        pixel: [u32; 2],
        size: [u32; 2],
    },
    Vertex(Vertex),
}

impl Subject {
    pub fn target_size(self, gl: &Context) -> [u32; 2] {
        match self {
            Self::Pixel { size, .. } if gl.gpu().driver().has_storage_buffers() => size,
            Self::Pixel { .. } => [2 * CELLS; 2],
            Self::Vertex(_) => [1, 1],
        }
    }
}

/// One submesh of one draw.
pub struct Recorder<'a> {
    pub gl: &'a Context,
    pub bound: &'a Bound,
    pub call: Call,
    pub target: &'a Target,
    pub subject: Subject,
}

impl Recorder<'_> {
    fn has_storage(&self) -> bool {
        self.gl.gpu().driver().has_storage_buffers()
    }

    pub fn part_length(&self) -> u32 {
        if self.has_storage() { PART_LENGTH } else { CELLS * CELLS * OUTPUTS as u32 }
    }

    /// The vertex, or the fragments that cover the pixel, in no order.
    pub fn summaries(&self, draw: DrawId, submesh: usize, covers_once: bool) -> Result<Vec<Invocation>, Error> {
        let traced = self.bound.linked.resources.traced;
        let (mut bound, is_alone) = match self.subject {
            Subject::Pixel { pixel: [x, y], size } if traced == Some(Stage::Compute) => ([0, y * size[0] + x], true),
            Subject::Pixel { .. } => ([i32::MAX.cast_unsigned(), 0], covers_once),
            Subject::Vertex(vertex) => ([vertex.instance, 0], true),
        };
        let invocation = |summary: Words, result: Words| Invocation {
            id: InvocationId { draw, submesh, instance: summary[1], primitive: summary[2] },
            records: summary[0] & !(DISCARDED | SUMMARISED),
            result: result.map(f32::from_bits),
            depth: f32::from_bits(summary[3]),
            discarded: summary[0] & DISCARDED != 0,
        };
        let is_written = |summary: &Words| summary[0] & SUMMARISED != 0;
        let listed = |mode: i32, who: [u32; 2]| -> Result<Vec<Invocation>, Error> {
            let list = self.store(self.asking(mode, who, 0..0), 1 + 2 * MOST_FRAGMENTS)?;
            let pairs = list[1..].chunks_exact(2).filter(|pair| is_written(&pair[0]));
            Ok(pairs.map(|pair| invocation(pair[0], pair[1])).collect())
        };
        if traced.is_some_and(Stage::is_middle) {
            let (mut fragments, mut found) = (listed(PICK, bound)?, Vec::<Invocation>::new());
            // Of two at one depth, the later shows.
            fragments.reverse();
            fragments.sort_by(|one, other| one.depth.total_cmp(&other.depth));
            for Invocation { id, depth, .. } in fragments {
                if found.len() < MOST_SOURCES && found.iter().all(|it| it.id != id) {
                    let own = listed(SUMMARISE, [id.instance, id.primitive])?;
                    found.extend(own.first().map(|own| Invocation { depth, ..*own }));
                }
            }
            return Ok(found);
        } else if self.has_storage() {
            return listed(SUMMARISE, bound);
        }
        // Of the fragments before the bound, the target keeps the last. That one is the next bound.
        let mut found = Vec::new();
        for _ in 0..if is_alone { 1 } else { MOST_FRAGMENTS } {
            let outputs = self.outputs(vec![self.asking(SUMMARISE, bound, 0..0)])?;
            if !is_written(&outputs[0]) {
                break;
            }
            found.push(invocation(outputs[0], outputs[1]));
            bound = [outputs[0][1], outputs[0][2]];
        }
        Ok(found)
    }

    /// No more than [`Recorder::part_length`].
    pub fn records(&self, id: InvocationId, range: Range<u32>) -> Result<Vec<Record>, Error> {
        let (who, count) = ([id.instance, id.primitive], range.len());
        let words = if self.has_storage() {
            self.store(self.asking(RECORD, who, range), count as u32 + 1)?
        } else {
            let each = |first: u32| self.asking(RECORD, who, first..first + OUTPUTS as u32);
            self.outputs(range.step_by(OUTPUTS).map(each).collect())?
        };
        Ok(words.into_iter().take(count).map(Record).collect())
    }

    fn asking(&self, mode: i32, [instance, primitive]: [u32; 2], records: Range<u32>) -> Call {
        let mut call = self.call.clone();
        call.instances = call.instances.min(instance + 1);
        call.set(WHO, &[mode.into(), instance.into(), primitive.into(), MOST_FRAGMENTS.into()]);
        call.set(PART, &[records.start.into(), records.len() as f64]);
        call
    }

    fn draw(&self, call: &Call, area: Tile) -> Result<(), Error> {
        self.bound.linked.in_context(self.gl, |gl| gl.draw(call, self.target, area))
    }

    /// Makes a draw, and gives the list in its storage block.
    fn store(&self, mut call: Call, length: u32) -> Result<Vec<Words>, Error> {
        let buffer = Arc::new(self.gl.buffer(&vec![[0_u32; 4]; 1 + length as usize])?);
        call.records = Some(buffer.clone());
        match self.subject {
            Subject::Pixel { pixel, .. } => self.draw(&call, Tile { origin: pixel, size: [1, 1] })?,
            Subject::Vertex(vertex) => {
                self.draw(&call.for_vertices(vertex.index..vertex.index + 1, call.instances), Tile::whole([0, 0]))?;
            }
        }
        self.bound.linked.in_context(self.gl, Context::finish);
        self.gl.read_buffer(&buffer, |words| words.as_chunks().0[1..].to_vec())
    }

    /// Makes these draws, and gives the outputs of each in turn.
    fn outputs(&self, calls: Vec<Call>) -> Result<Vec<Words>, Error> {
        match self.subject {
            Subject::Pixel { pixel, size } => self.fragment_outputs(calls, pixel, size),
            Subject::Vertex(vertex) => {
                let each = calls.iter().map(|call| self.vertex_outputs(call, vertex));
                Ok(each.collect::<Result<Vec<_>, _>>()?.concat())
            }
        }
    }

    fn fragment_outputs(&self, calls: Vec<Call>, pixel: [u32; 2], size: [u32; 2]) -> Result<Vec<Words>, Error> {
        let whole = Tile::whole(self.target.size());
        self.target.colours.iter().for_each(|texture| self.gl.clear(texture, [0.0; 4], whole));
        let places: Vec<_> = (0..calls.len() as u32)
            .map(|cell| [cell % CELLS * 2 + pixel[0] % 2, cell / CELLS * 2 + pixel[1] % 2])
            .collect();
        for (mut call, &place) in calls.into_iter().zip(&places) {
            let shift = [0, 1].map(|axis| place[axis].cast_signed() - pixel[axis].cast_signed());
            let moved = |it: Rectangle| Rectangle { origin: [0, 1].map(|axis| it.origin[axis] + shift[axis]), ..it };
            let all = Rectangle { origin: [0, 0], size: size.map(u32::cast_signed) };
            call.raster.viewport = Some(moved(call.raster.viewport.unwrap_or(all)));
            call.raster.scissor = call.raster.scissor.map(moved);
            let [x, y] = shift.map(f64::from);
            call.set(abi::TILE_ORIGIN, &[-x, -y]);
            call.set(abi::TILE_TOP_LEFT, &[-x, f64::from(size[1]) - f64::from(whole.size[1]) + y]);
            self.draw(&call, Tile { origin: place, size: [1, 1] })?;
        }
        self.bound.linked.in_context(self.gl, Context::finish);
        let mut textures = vec![vec![[0; 4]; whole.pixels()]; OUTPUTS];
        for (texture, words) in self.target.colours.iter().zip(&mut textures) {
            self.gl.read(texture, whole, Format::Rgba32Uint, bytemuck::cast_slice_mut(words));
        }
        let outputs_at = |&[x, y]: &[u32; 2]| textures.iter().map(move |words| words[(y * whole.size[0] + x) as usize]);
        Ok(places.iter().flat_map(outputs_at).collect())
    }

    fn vertex_outputs(&self, call: &Call, vertex: Vertex) -> Result<Vec<Words>, Error> {
        let stride = self.bound.linked.program.capture_stride;
        let buffer = Arc::new(self.gl.empty_buffer(stride * call.instances as usize, true)?);
        self.draw(
            &call.capturing(vertex.index..vertex.index + 1, call.instances, buffer.clone()),
            Tile::whole([0, 0]),
        )?;
        self.gl.read_buffer(&buffer, |words| {
            let last = &words[words.len() - stride / 4..];
            let of =
                |index| self.bound.captured(&output(index)).map_or([0; 4], |at| [0, 1, 2, 3].map(|it| last[at + it]));
            (0..OUTPUTS).map(of).collect()
        })
    }
}
