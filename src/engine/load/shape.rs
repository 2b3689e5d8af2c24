//! A mesh and its instances, with their data uploaded as shaders ask for it.

use super::cache::Cache;
use crate::asset::{Bounds, Mesh, Placement, Rate, Values};
use crate::gpu::{Buffer, Context, Stream};
use crate::plan::{Attribute, Instances, Primitive, Scalar};
use std::sync::Arc;

pub struct Shape {
    pub mesh: Arc<Mesh>,
    pub placement: Option<Placement>,
    /// Round all instances, before the draw's transform.
    pub bounds: Option<Bounds>,
    columns: Cache<(Attribute, Scalar), Column>,
    /// By whether they list edges.
    indices: Cache<bool, Buffer>,
}

/// One attribute's values, in the order of the mesh or the instances.
pub struct Column {
    pub stream: Stream,
    /// Kept where they belong to instances, to be sorted. Integers are held as bits.
    pub per_instance: Option<Values>,
    pub note: Option<String>,
}

impl Shape {
    pub fn new(mesh: Arc<Mesh>, instances: Option<&Instances>) -> Result<Self, String> {
        let placement = instances.map(Placement::new).transpose()?;
        let bounds = mesh.bounds.map(|bounds| placement.as_ref().map_or(bounds, |placement| placement.bounds(bounds)));
        Ok(Self { mesh, placement, bounds, columns: Cache::new(4), indices: Cache::new(2) })
    }

    pub fn vertices(&self) -> u32 {
        self.mesh.vertex_count() as u32
    }

    pub fn instances(&self) -> u32 {
        self.placement.as_ref().map_or(1, |placement| placement.count() as u32)
    }

    pub fn column(
        &self,
        gl: Option<&Context>,
        attribute: &Attribute,
        scalar: Scalar,
    ) -> Option<Result<Arc<Column>, String>> {
        self.columns.get(gl, (attribute.clone(), scalar), |gl| {
            let mut values = self.mesh.values(attribute, self.placement.as_ref());
            let note = values.note.take();
            if values.rate == Rate::Constant {
                let value =
                    std::array::from_fn(|index| values.data.get(index).copied().unwrap_or(f32::from(index == 3)));
                return Ok(Column { stream: Stream::Constant(value), per_instance: None, note });
            }
            if scalar != Scalar::Float {
                values.data.iter_mut().for_each(|number| *number = f32::from_bits(scalar.encode((*number).into())));
            }
            let stream = upload(gl, &values, &values.data)?;
            Ok(Column { stream, per_instance: Some(values).filter(|values| values.rate == Rate::Instance), note })
        })
    }

    /// The indices that join the vertices as `primitive`, where the mesh's faces give any.
    pub fn indices(&self, gl: Option<&Context>, primitive: Primitive) -> Option<Result<Option<Arc<Buffer>>, String>> {
        let edges = primitive == Primitive::Lines;
        if self.mesh.indices.is_empty() || !(edges || primitive == Primitive::Triangles) {
            return Some(Ok(None));
        }
        let make = |gl: &Context| if edges { gl.buffer(&self.mesh.edges()) } else { gl.buffer(&self.mesh.indices) };
        Some(self.indices.get(gl, edges, make)?.map(Some))
    }
}

/// `data` is laid out like `values`' own.
pub fn upload(gl: &Context, values: &Values, data: &[f32]) -> Result<Stream, String> {
    Ok(Stream::Buffer {
        buffer: Arc::new(gl.buffer(data)?),
        components: values.components as u8,
        offset: 0,
        stride: values.components * 4,
        per_instance: values.rate == Rate::Instance,
    })
}
