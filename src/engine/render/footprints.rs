//! Several small pictures from one pass over the vertices.
//!
//! A thumbnail has so few pixels that most instances, or triangles, of a large draw cover none. One pass finds the box
//! in which each lands. Every probe of that frame then draws only those whose box holds one of its pixels.

use super::setup::Canvas;
use super::{Drawn, Interrupt, Renderer, Unfinished};
use crate::engine::load::{Bound, Part, upload};
use crate::gpu::{Call, Context, Stream, Tile};
use crate::plan::{DrawId, Geometry, Primitive, Reading};
use glam::{U16Vec2, Vec4, Vec4Swizzles};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;

/// A draw with fewer vertices in all is quick enough whole.
const MANY_VERTICES: u64 = 50_000;
/// Fewer instances are each too large to miss every pixel.
const MANY_INSTANCES: u32 = 1000;
/// In pixels. It covers the rounding of a vertex to the rasteriser's grid.
const MARGIN: f32 = 0.02;

/// By draw: a box for each instance or, where there is only one, for each triangle.
pub type Footprints = Arc<Mutex<HashMap<DrawId, Vec<Footprint>>>>;

/// In 65,535ths of the target, from the bottom left.
#[derive(Clone, Copy)]
pub struct Footprint {
    low: U16Vec2,
    high: U16Vec2,
}

impl Footprint {
    const NONE: Self = Self { low: U16Vec2::MAX, high: U16Vec2::ZERO };
    const ALL: Self = Self { low: U16Vec2::ZERO, high: U16Vec2::MAX };

    /// A triangle with a vertex behind the eye may land anywhere.
    fn of(position: Vec4) -> Self {
        let point = (position.xy() / position.w * 0.5 + 0.5) * f32::from(u16::MAX);
        if position.w > 0.0 && point.is_finite() {
            Self { low: point.as_u16vec2(), high: (point + 1.0).as_u16vec2() }
        } else {
            Self::ALL
        }
    }

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

/// For each place along one side of the target, how many of an area's pixel centres lie surely before it, and how
/// many may lie before it or on it.
struct Centres(Vec<[u16; 2]>);

impl Centres {
    fn new(pixels: u32, origin: u32, size: u32) -> Self {
        let counts = |place: u16| {
            let at = f32::from(place) / f32::from(u16::MAX) * pixels as f32 - origin as f32;
            [at - MARGIN, at + MARGIN].map(|at| (at + 0.5).clamp(0.0, size as f32) as u16)
        };
        Self((0..=u16::MAX).map(counts).collect())
    }

    fn has_any(&self, low: u16, high: u16) -> bool {
        self.0[usize::from(low)][0] < self.0[usize::from(high)][1]
    }
}

/// Whether leaving out some of its instances or triangles changes nothing in the others.
fn can_be_narrowed(drawn: &Drawn, (id, _): Part, bound: &Bound) -> bool {
    let (draw, shape) = (drawn.setup.loaded.draw(id), &bound.shape);
    let can_be_gathered = bound.columns.iter().all(|(column, varying)| {
        let is_per_instance = matches!(column.stream, Stream::Buffer { per_instance: true, .. });
        varying.is_none() && is_per_instance == column.per_instance.is_some()
    });
    let has_many_parts = match shape.instances() {
        1 => !shape.mesh.indices.is_empty(),
        instances => instances >= MANY_INSTANCES && can_be_gathered,
    };
    has_many_parts
        && !draw.uses_stores()
        && u64::from(shape.vertices()) * u64::from(shape.instances()) >= MANY_VERTICES
        && matches!(draw.geometry, Geometry::Mesh { .. })
        && bound.primitive == Primitive::Triangles
        && bound.captured_position().is_some()
        && !bound.linked.resources.reads_draw_order
        && draw.raster.viewport.is_none()
        && !drawn.setup.inputs.wireframe
}

impl Renderer {
    /// Prepares the frame for several readings like this one. Gives whether any draw is then the quicker.
    pub fn find_footprints(
        &mut self,
        drawn: &Drawn,
        reading: Reading,
        interrupt: Interrupt,
    ) -> Result<bool, Unfinished> {
        // A GPU runs the vertices again in less time than their positions take to come back.
        if !self.gl.gpu().driver().software {
            return Ok(false);
        }
        let mut found = false;
        for part in drawn.setup.loaded.parts_to_read(reading) {
            let bound = drawn.setup.loaded.bound(part);
            let Some(shape) = bound.filter(|bound| can_be_narrowed(drawn, part, bound)).map(|it| &it.shape) else {
                continue;
            };
            found = true;
            if drawn.footprints.lock().contains_key(&part.0) {
                continue;
            }
            let by_instance = shape.instances() > 1;
            let mut boxes =
                vec![Footprint::NONE; if by_instance { shape.instances() } else { shape.vertices() } as usize];
            self.vertices(drawn, (part, None), None, interrupt, |captured| {
                let index = if by_instance { captured.vertex.instance } else { captured.vertex.index } as usize;
                boxes[index] = boxes[index].union(Footprint::of(captured.position));
            })?;
            if !by_instance {
                let round =
                    |corners: &[u32; 3]| corners.iter().fold(Footprint::NONE, |all, at| all.union(boxes[*at as usize]));
                boxes = shape.mesh.indices.as_chunks().0.iter().map(round).collect();
            }
            drawn.footprints.lock().insert(part.0, boxes);
        }
        Ok(found)
    }
}

/// Leaves out of a probe's call what cannot reach `area`, where that is known. `order` is that of its instances.
pub(super) fn narrow(
    gl: &Context,
    drawn: &Drawn,
    (part, bound): (Part, &Bound),
    (canvas, area): (Canvas, Tile),
    order: Option<&[u32]>,
    call: &mut Call,
) -> Result<(), String> {
    let footprints = drawn.footprints.lock();
    // A shader that is told another size may put its vertices elsewhere.
    let is_as_found =
        canvas.tile == Tile::whole(drawn.setup.exact_size(part.0.pass)) && canvas.tile.size == canvas.size;
    let Some(boxes) = footprints.get(&part.0).filter(|_| is_as_found && can_be_narrowed(drawn, part, bound)) else {
        return Ok(());
    };
    let [across, up] = [0, 1].map(|axis| Centres::new(canvas.pixels[axis], area.origin[axis], area.size[axis]));
    let reaches = |index: &u32| {
        let Footprint { low, high } = boxes[*index as usize];
        across.has_any(low.x, high.x) && up.has_any(low.y, high.y)
    };
    if bound.shape.instances() > 1 {
        let kept: Vec<u32> = match order {
            Some(order) => order.iter().copied().filter(reaches).collect(),
            None => (0..call.instances).filter(reaches).collect(),
        };
        call.instances = kept.len() as u32;
        let mut numbers = Vec::new();
        for ((column, _), stream) in bound.columns.iter().zip(&mut call.streams) {
            if let Some(values) = column.per_instance.as_ref().filter(|_| !kept.is_empty()) {
                values.gather(&kept, &mut numbers);
                *stream = upload(gl, values, &numbers)?;
            }
        }
    } else {
        let (triangles, mut kept) = (bound.shape.mesh.indices.as_chunks::<3>().0, Vec::<u32>::new());
        for batch in &mut call.batches {
            let start = kept.len() as u32;
            kept.extend(
                (batch.range.start / 3..batch.range.end / 3).filter(reaches).flat_map(|at| triangles[at as usize]),
            );
            batch.range = start..kept.len() as u32;
        }
        if !kept.is_empty() {
            call.indices = Some(Arc::new(gl.buffer(&kept)?));
        }
    }
    Ok(())
}
