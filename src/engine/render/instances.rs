//! Sorts and culls instances, and keeps the result until the camera moves.

use super::FrameSetup;
use crate::engine::load::{Bound, Column, Shape, upload};
use crate::gpu::{Call, Context, Stream};
use crate::plan::DrawId;
use glam::Mat4;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Arrangements {
    draws: HashMap<DrawId, Arrangement>,
    scratch: Vec<f32>,
}

struct Arrangement {
    shape: Arc<Shape>,
    /// The model, view and projection matrices, and whether it is sorted.
    made_for: ([Mat4; 3], bool),
    order: Vec<u32>,
    streams: Vec<(Arc<Column>, Stream)>,
}

impl Arrangements {
    /// Drops those of shapes that the plan no longer has.
    pub fn retain(&mut self, setup: &FrameSetup) {
        let loaded = &setup.loaded;
        self.draws.retain(|&id, kept| {
            loaded.has_draw(id) && loaded.shape(id).is_some_and(|shape| Arc::ptr_eq(shape, &kept.shape))
        });
    }

    /// Gives the instances that the call now draws, in order, unless it is left as it was.
    pub fn apply(
        &mut self,
        gl: &Context,
        setup: &FrameSetup,
        id: DrawId,
        bound: &Bound,
        call: &mut Call,
    ) -> Result<Option<&[u32]>, String> {
        let (draw, view, shape) = (setup.loaded.draw(id), &setup.view, &bound.shape);
        let sort = draw.state.blend.is_some() && !draw.state.depth_write;
        let Some(placement) = shape.placement.as_ref().filter(|placement| sort || placement.culls()) else {
            return Ok(None);
        };
        // A shader that places its instances by gl_InstanceID alone is not where the placement says.
        // What a store holds for each instance cannot be put in another order.
        if draw.uses_stores() || bound.columns.iter().all(|(column, _)| column.per_instance.is_none()) {
            return Ok(None);
        }
        let transform = draw.transform_at(setup.inputs.time);
        let made_for = ([transform, view.view, view.projection], sort);
        let fresh = self.draws.remove(&id).filter(|kept| kept.made_for == made_for && Arc::ptr_eq(&kept.shape, shape));
        let arrangement = self.draws.entry(id).or_insert(fresh.unwrap_or_else(|| {
            let order = placement.order(shape.mesh.bounds, transform, view, sort);
            Arrangement { shape: shape.clone(), made_for, order, streams: Vec::new() }
        }));
        call.instances = arrangement.order.len() as u32;
        for ((column, _), stream) in bound.columns.iter().zip(&mut call.streams) {
            let (Some(values), Stream::Buffer { per_instance: true, .. }) = (&column.per_instance, &stream) else {
                continue;
            };
            if let Some((_, kept)) = arrangement.streams.iter().find(|(source, _)| Arc::ptr_eq(source, column)) {
                *stream = kept.clone();
            } else {
                values.gather(&arrangement.order, &mut self.scratch);
                *stream = upload(gl, values, &self.scratch)?;
                arrangement.streams.push((column.clone(), stream.clone()));
            }
        }
        Ok(Some(&arrangement.order))
    }
}
