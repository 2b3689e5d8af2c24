//! Questions about a drawn frame: one pixel, one vertex, a thumbnail.
//!
//! Where it can, a pixel is drawn again at the full size, so its value does not depend on the scale of the moment.

use super::setup::Canvas;
use super::{Drawn, Interrupt, Renderer, Unfinished};
use crate::engine::load::{Part, PartKind};
use crate::engine::trace::TracePoint;
use crate::engine::{Channel, Histogram, Sample, Show, Statistics, Tile, Value, Values, Vertex};
use crate::plan::{DrawId, Reading, Stage, Tool, abi};
use glam::{Vec2, Vec3Swizzles, Vec4};

/// A histogram of vertices is made from about this many of them.
const HISTOGRAM_VERTICES: usize = 1 << 18;

/// The pixel at these shares of a target.
pub(super) fn pixel_at(position: [f32; 2], size: [u32; 2]) -> Option<Tile> {
    let origin = [0, 1].map(|axis| (position[axis] * size[axis] as f32) as u32);
    position.iter().all(|share| (0.0..1.0).contains(share)).then_some(Tile { origin, size: [1, 1] })
}

/// From clip space to -1..1, for a point in front of the eye.
pub(super) fn project(position: Vec4) -> Option<glam::Vec3> {
    Some(position.truncate() / position.w).filter(|point| position.w > 0.0 && point.is_finite())
}

/// A loaded program that tells where a draw's vertices land.
fn placing(drawn: &Drawn, draw: DrawId) -> Option<Part> {
    let loaded = &drawn.setup.loaded;
    if !loaded.has_draw(draw) {
        return None;
    }
    // A traced vertex shader runs without the middle stages.
    let parts = [PartKind::Colour, PartKind::Probe, PartKind::Tool(Tool::Trace)].map(|kind| (draw, kind));
    let places_it = |part: &Part| loaded.bound(*part).is_some_and(|bound| !bound.linked.program.has_middle);
    parts.into_iter().find(places_it)
}

/// The square of a point's distance from these shares of the picture, and from this depth. In its units, a step
/// across and a step in depth are both about shares of the distance from the eye.
fn distance(drawn: &Drawn, point: glam::Vec3, position: [f32; 2], depth: Option<f32>) -> f32 {
    let [width, height] = drawn.setup.size.map(|side| side as f32);
    let (pointer, across) = (Vec2::from(position) * 2.0 - 1.0, Vec2::new(width / height, 1.0) * 0.5);
    let along = depth.map_or(0.0, |depth| (depth - point.z) / (1.0 - depth));
    ((point.xy() - pointer) * across).extend(along).length_squared()
}

impl Renderer {
    /// The value at these shares of the picture, and the depth of what has it.
    pub fn at_position(
        &mut self,
        drawn: &Drawn,
        reading: Reading,
        position: [f32; 2],
        interrupt: Interrupt,
    ) -> Result<(Sample, Option<f32>), Unfinished> {
        let size = drawn.can_read(reading).then(|| drawn.setup.exact_size(reading.pass));
        let Some((size, pixel)) = size.and_then(|size| Some((size, pixel_at(position, size)?))) else {
            return Ok((Sample::Uncovered, None));
        };
        let target = self.probe(drawn, reading, Canvas::whole(size), pixel, interrupt)?;
        let mut values = Values { kind: reading.kind, ..Values::default() };
        self.read_values(&target, pixel, &mut values);
        Ok((values.at([0, 0]), self.read_depth(&target, pixel.origin)))
    }

    pub fn at_vertex(&mut self, drawn: &Drawn, reading: Reading, vertex: Vertex) -> Result<Sample, Unfinished> {
        let (mut sample, part) = (Sample::Uncovered, (vertex.draw, PartKind::Probe));
        if drawn.setup.loaded.parts_to_read(reading).contains(&part) {
            self.vertices(drawn, (part, Some(reading)), Some(vertex), None, |captured| sample = captured.sample)?;
        }
        Ok(sample)
    }

    /// Where a vertex lands, as shares of the picture.
    pub fn locate(&mut self, drawn: &Drawn, vertex: Vertex) -> Result<Option<[f32; 2]>, Unfinished> {
        let mut point = None;
        if let Some(part) = placing(drawn, vertex.draw) {
            self.vertices(drawn, (part, None), Some(vertex), None, |captured| point = project(captured.position))?;
        }
        Ok(point.map(|point| (point.xy() * 0.5 + 0.5).into()))
    }

    /// The shown value at these shares of the picture; for a vertex reading, also the nearest vertex and its own value.
    pub fn under_pointer(
        &mut self,
        drawn: &Drawn,
        show: Show,
        position: [f32; 2],
        interrupt: Interrupt,
    ) -> Result<(Sample, Option<(Vertex, Sample)>), Unfinished> {
        let texture = match show {
            Show::Colour => drawn.picture(),
            Show::Buffer(index) => drawn.buffer(index),
            Show::Value(reading) => {
                let (sample, depth) = self.at_position(drawn, reading, position, interrupt)?;
                let nearest =
                    (reading.stage == Stage::Vertex).then(|| self.nearest(drawn, reading, position, depth, interrupt));
                return Ok((sample, nearest.transpose()?.flatten()));
            }
        };
        let mut values = Values::default();
        if let Some((texture, pixel)) = texture.and_then(|texture| Some((texture, pixel_at(position, texture.size)?))) {
            self.read_floats(texture, pixel, &mut values);
        }
        Ok((values.at([0, 0]), None))
    }

    /// Depth counts too, or a vertex on the far side would often win.
    fn nearest(
        &mut self,
        drawn: &Drawn,
        reading: Reading,
        position: [f32; 2],
        depth: Option<f32>,
        interrupt: Interrupt,
    ) -> Result<Option<(Vertex, Sample)>, Unfinished> {
        let mut best = (f32::INFINITY, None);
        for part in drawn.setup.loaded.parts_to_read(reading) {
            self.vertices(drawn, (part, Some(reading)), None, interrupt, |captured| {
                let Some(point) = project(captured.position) else { return };
                let distance = distance(drawn, point, position, depth);
                if distance < best.0 {
                    best = (distance, Some((captured.vertex, captured.sample)));
                }
            })?;
        }
        Ok(best.1)
    }

    /// The same with no probe to give the depth, which is taken from the foremost of the few nearest.
    pub(super) fn nearest_in_front(
        &mut self,
        drawn: &Drawn,
        draws: &[DrawId],
        position: [f32; 2],
        interrupt: Interrupt,
    ) -> Result<Option<Vertex>, Unfinished> {
        const FEW: usize = 8;
        let mut nearest: Vec<(f32, glam::Vec3, Vertex)> = Vec::new();
        for part in draws.iter().filter_map(|draw| placing(drawn, *draw)) {
            self.vertices(drawn, (part, None), None, interrupt, |captured| {
                // One that lands nowhere is the last choice, and may be the very one that needs a trace.
                let point = project(captured.position).unwrap_or(glam::Vec3::splat(1e6));
                let distance = distance(drawn, point, position, None);
                let rank = nearest.partition_point(|(known, ..)| *known <= distance);
                if rank < FEW {
                    nearest.insert(rank, (distance, point, captured.vertex));
                    nearest.truncate(FEW);
                }
            })?;
        }
        let depth = nearest.iter().map(|(_, point, _)| point.z).reduce(f32::min).filter(|depth| *depth < 1.0);
        let each = nearest.iter().map(|(_, point, vertex)| (distance(drawn, *point, position, depth), *vertex));
        Ok(each.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, vertex)| vertex))
    }

    /// The statistics of all vertices, and the histogram of an even share of them.
    pub fn vertex_summary(
        &mut self,
        drawn: &Drawn,
        reading: Reading,
        channel: Channel,
        interrupt: Interrupt,
    ) -> Result<(Statistics, Histogram), Unfinished> {
        let (mut statistics, mut kept) = (Statistics::new(reading.kind), Vec::new());
        let mut chance = fastrand::Rng::with_seed(0);
        self.read_vertices(drawn, reading, interrupt, |captured| {
            let before = statistics.min[0];
            statistics.add(captured.sample);
            if statistics.min[0] != before && reading.stage == Stage::Vertex {
                statistics.lowest = Some(TracePoint::Vertex(captured.vertex));
            }
            let Some(value) = captured.sample.value() else { return };
            if kept.len() < HISTOGRAM_VERTICES {
                kept.push(value.bits);
            } else if let Some(slot) = kept.get_mut(chance.u64(..statistics.reached) as usize) {
                *slot = value.bits;
            }
        })?;
        let (size, states) = ([kept.len() as u32, 1], vec![abi::REACHED as u8; kept.len()]);
        Ok((statistics, Values { kind: reading.kind, size, bits: kept, states }.histogram(channel)))
    }

    /// A small picture of values, and the one value that they all have, if so.
    pub fn thumbnail(
        &mut self,
        drawn: &Drawn,
        reading: Reading,
        height: u32,
        interrupt: Interrupt,
    ) -> Result<(Values, Option<Value>), Unfinished> {
        let (setup, mut values) = (&drawn.setup, Values { kind: reading.kind, ..Values::default() });
        if !drawn.can_read(reading) {
            return Err(Unfinished::Faults(Vec::new()));
        }
        let full = setup.exact_size(reading.pass);
        let height = height.clamp(1, full[1]);
        let small = [(u64::from(full[0]) * u64::from(height) / u64::from(full[1])).max(1) as u32, height];
        let canvas = match &setup.loaded {
            loaded if loaded.draws_sparsely(reading.pass, PartKind::Probe) => {
                Canvas { pixels: small, ..Canvas::whole(full) }
            }
            loaded if loaded.stands_alone(reading.pass) && !loaded.counts_pixels(reading.pass) => Canvas::whole(small),
            _ => Canvas::whole(full),
        };
        let (whole, shrinks) = (Tile::whole(canvas.pixels), canvas.pixels != full);
        let target = self.probe(drawn, reading, canvas, whole, interrupt)?;
        if shrinks {
            self.read_values(&target, whole, &mut values);
        } else {
            values = super::thumbnails::sample_rows(full, small, |tile, row| {
                row.kind = reading.kind;
                self.read_values(&target, tile, row);
            });
        }
        let constant = match values.constant() {
            // A value such as a derivative is another number in the real picture.
            Some(_) if shrinks => {
                let index = values.samples().position(|sample| sample.value().is_some()).unwrap_or(0) as u32;
                let position = [
                    ((index % small[0]) as f32 + 0.5) / small[0] as f32,
                    ((index / small[0]) as f32 + 0.5) / height as f32,
                ];
                self.at_position(drawn, reading, position, interrupt)?.0.value()
            }
            constant => constant,
        };
        Ok((values, constant))
    }
}
