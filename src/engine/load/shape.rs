//! A mesh and its instances, with their data uploaded as shaders ask for it.

use super::cache::Cache;
use super::pose::Pose;
use crate::asset::{Bounds, Mesh, Placement, Rate, Values, data};
use crate::gpu::{Buffer, Context, Stream};
use crate::plan::{Arrays, Assembly, Attribute, Draw, Geometry, Primitive, Scalar, VertexData};
use std::ops::Range;
use std::sync::Arc;

pub struct Shape {
    pub mesh: Arc<Mesh>,
    pub placement: Option<Placement>,
    /// Round all instances, before the draw's transform.
    pub bounds: Option<Bounds>,
    columns: Cache<(Attribute, Scalar), Column>,
    elements: Cache<(Primitive, Option<Assembly>), Elements>,
    arrays: Option<Arrays>,
    /// By the bits of the time, and the attributes that were wanted.
    pub(super) poses: Cache<(u64, Vec<Attribute>), Pose>,
}

/// [`crate::asset::Elements`], uploaded.
pub struct Elements {
    pub indices: Option<Arc<Buffer>>,
    pub ranges: Vec<Range<u32>>,
}

/// One attribute's values, in the order of the mesh or the instances.
pub struct Column {
    pub stream: Stream,
    /// Kept where they belong to instances, to be sorted. Integers are held as bits.
    pub per_instance: Option<Values>,
    pub note: Option<String>,
    /// Which attribute of a pose takes its place, if the mesh moves.
    pub(super) posed: Option<Attribute>,
}

impl Shape {
    pub fn new(mesh: Arc<Mesh>, draw: &Draw) -> Result<Self, String> {
        let arrays = if let Geometry::Arrays(arrays) = &draw.geometry { Some(arrays.clone()) } else { None };
        let placement = draw.instances.as_ref().map(Placement::new).transpose()?;
        let bounds = mesh.bounds.map(|bounds| placement.as_ref().map_or(bounds, |placement| placement.bounds(bounds)));
        Ok(Self {
            mesh,
            placement,
            bounds,
            columns: Cache::new(4),
            elements: Cache::new(2),
            arrays,
            poses: Cache::new(1),
        })
    }

    pub fn vertices(&self) -> u32 {
        self.mesh.vertex_count() as u32
    }

    pub fn instances(&self) -> u32 {
        match (&self.placement, &self.arrays) {
            (Some(placement), _) => placement.count() as u32,
            (None, Some(arrays)) => arrays.instances,
            (None, None) => 1,
        }
    }

    pub fn column(
        &self,
        gl: Option<&Context>,
        attribute: &Attribute,
        scalar: Scalar,
    ) -> Option<Result<Arc<Column>, String>> {
        self.columns.get(gl, (attribute.clone(), scalar), |gl| {
            let first = if let Attribute::Feedback { start, .. } = attribute { start } else { attribute };
            if let Attribute::Data(data) = first {
                return Ok(Column {
                    stream: self.raw_stream(gl, data, scalar)?,
                    per_instance: None,
                    note: None,
                    posed: None,
                });
            }
            let mut values = self.mesh.values(attribute, self.placement.as_ref());
            let note = values.note.take();
            if values.rate == Rate::Constant {
                let value =
                    std::array::from_fn(|index| values.data.get(index).copied().unwrap_or(f32::from(index == 3)));
                return Ok(Column { stream: Stream::Constant(value), per_instance: None, note, posed: None });
            }
            if scalar != Scalar::Float {
                values.data.iter_mut().for_each(|number| *number = f32::from_bits(scalar.encode((*number).into())));
            }
            let stream = upload(gl, &values, &values.data)?;
            let posed = (attribute.follows_pose() && scalar == Scalar::Float).then(|| attribute.clone());
            Ok(Column {
                stream,
                per_instance: Some(values).filter(|values| values.rate == Rate::Instance),
                note,
                posed,
            })
        })
    }

    fn raw_stream(&self, gl: &Context, from: &VertexData, scalar: Scalar) -> Result<Stream, String> {
        let &VertexData { components, per_instance, .. } = from;
        let count = if per_instance { self.instances() } else { self.vertices() };
        let mut words = data::words(&from.data, u64::from(count) * u64::from(components))?;
        if from.scalar != scalar {
            words.iter_mut().for_each(|word| *word = scalar.encode(from.scalar.decode(*word)));
        }
        let stride = 4 * usize::from(components);
        Ok(Stream::Buffer { buffer: Arc::new(gl.buffer(&words)?), components, offset: 0, stride, per_instance })
    }

    pub fn elements(
        &self,
        gl: Option<&Context>,
        primitive: Primitive,
        assembly: Option<Assembly>,
    ) -> Option<Result<Arc<Elements>, String>> {
        self.elements.get(gl, (primitive, assembly), |gl| {
            let elements = match (&self.arrays, assembly) {
                (Some(arrays), None) => data::elements(arrays, primitive)?,
                (Some(arrays), Some(_)) => data::elements(arrays, Primitive::Points)?,
                (None, None) => self.mesh.elements(primitive),
                (None, Some(assembly)) => super::assembly::regroup(&self.mesh, self.mesh.elements(primitive), assembly),
            };
            let indices = elements.indices.map(|indices| gl.buffer(&indices)).transpose()?;
            Ok(Elements { indices: indices.map(Arc::new), ranges: elements.ranges })
        })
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
