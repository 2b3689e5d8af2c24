//! The numbers behind an accessor.
//!
//! The `gltf` crate's checked view refuses custom attributes and panics on a bad index, so accessors are followed here.

use super::{Document, Root, item};
use crate::asset::{ParseError, check_limit, limits};
use ::gltf::json::accessor::ComponentType;
use ::gltf::json::validation::{Checked, USize64};
use ::gltf::json::{self, Index};
use glam::{Vec3, Vec4};
use std::ops::Range;

pub struct Numbers {
    /// 1 to 16.
    pub components: usize,
    pub data: Vec<f32>,
    /// The file holds them as integers.
    pub quantised: bool,
}

impl Numbers {
    /// `data` has the values as they are stored, before any normalising.
    pub fn of(accessor: &json::Accessor, mut data: Vec<f32>) -> Result<Self, ParseError> {
        let (kind, components) = layout(accessor)?;
        if accessor.normalized && kind != ComponentType::F32 {
            let signed = matches!(kind, ComponentType::I8 | ComponentType::I16);
            let full = ((1u64 << (8 * kind.size() - usize::from(signed))) - 1) as f32;
            data.iter_mut().for_each(|value| *value = (*value / full).max(-1.0));
        }
        Ok(Self { components, data, quantised: kind != ComponentType::F32 })
    }

    pub fn count(&self) -> usize {
        self.data.len() / self.components
    }

    /// Missing components are those of (0, 0, 0, 1).
    pub fn vectors(&self) -> impl Iterator<Item = Vec4> {
        let padded = |element: &[f32]| std::array::from_fn(|at| element.get(at).copied().unwrap_or(Vec4::W[at]));
        self.data.chunks_exact(self.components).map(padded).map(Vec4::from_array)
    }

    pub fn into_triples(self) -> Vec<Vec3> {
        if self.components == 3 {
            bytemuck::try_cast_vec(self.data).unwrap_or_else(|(_, data)| bytemuck::pod_collect_to_vec(&data))
        } else {
            self.vectors().map(Vec4::truncate).collect()
        }
    }

    /// The elements at these places. The first that it holds has the place `first`.
    pub fn gathered(self, places: &[u32], first: usize) -> Self {
        let element = |place: &u32| &self.data[(*place as usize - first) * self.components..][..self.components];
        Self { data: places.iter().flat_map(element).copied().collect(), ..self }
    }
}

fn valid<T>(checked: Checked<T>) -> Result<T, ParseError> {
    match checked {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err("an accessor has an unknown type".into()),
    }
}

/// The type of each component, and how many an element has.
pub fn layout(accessor: &json::Accessor) -> Result<(ComponentType, usize), ParseError> {
    Ok((valid(accessor.component_type)?.0, valid(accessor.type_)?.multiplicity()))
}

/// What values are read as. Indices need all of their 32 bits.
trait Number: Copy + Default {
    fn from_stored(value: f64) -> Self;
}

impl Number for f32 {
    fn from_stored(value: f64) -> Self {
        value as f32
    }
}

impl Number for u32 {
    fn from_stored(value: f64) -> Self {
        value as u32
    }
}

fn convert<'a, const BYTES: usize, Stored: Into<f64>, T: Number>(
    runs: impl Iterator<Item = &'a [u8]>,
    read: impl Fn([u8; BYTES]) -> Stored,
    numbers: &mut Vec<T>,
) {
    for run in runs {
        numbers.extend(run.as_chunks().0.iter().map(|&bytes| T::from_stored(read(bytes).into())));
    }
}

impl Root {
    pub fn count_of(&self, accessor: usize) -> Result<usize, ParseError> {
        Ok(item(&self.accessors, accessor, "accessor")?.count.0 as usize)
    }
}

impl Document {
    pub fn numbers(&self, accessor: usize) -> Result<Numbers, ParseError> {
        self.numbers_within(accessor, 0..self.root.count_of(accessor)?)
    }

    /// `wanted` lies within the accessor's count.
    pub fn numbers_within(&self, accessor: usize, wanted: Range<usize>) -> Result<Numbers, ParseError> {
        Numbers::of(item(&self.root.accessors, accessor, "accessor")?, self.stored(accessor, wanted)?)
    }

    pub fn indices(&self, accessor: usize) -> Result<Vec<u32>, ParseError> {
        self.stored(accessor, 0..self.root.count_of(accessor)?)
    }

    fn stored<T: Number>(&self, index: usize, wanted: Range<usize>) -> Result<Vec<T>, ParseError> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let ((kind, components), count) = (layout(accessor)?, accessor.count.0 as usize);
        check_limit(count.saturating_mul(components), 3 * limits::TRIANGLES, "numbers in an accessor")?;
        // An accessor with no view costs the file nothing, however much memory it asks for.
        if count > self.buffer_bytes() {
            return Err(format!("accessor {index} has more values than the buffers have bytes").into());
        }
        let offset = accessor.byte_offset.unwrap_or_default();
        let mut data = match accessor.buffer_view {
            Some(view) => self.elements(view, offset, kind, components, wanted.clone())?,
            None => vec![T::default(); wanted.len() * components],
        };
        if let Some(json::accessor::sparse::Sparse { count: changes, indices, values, .. }) = &accessor.sparse {
            let (changes, index_kind) = (count.min(changes.0 as usize), valid(indices.component_type)?.0);
            let places: Vec<u32> =
                self.elements(indices.buffer_view, indices.byte_offset, index_kind, 1, 0..changes)?;
            let values: Vec<T> = self.elements(values.buffer_view, values.byte_offset, kind, components, 0..changes)?;
            for (place, value) in places.into_iter().map(|it| it as usize).zip(values.chunks(components)) {
                if place >= count {
                    return Err("a sparse index is past the end".into());
                } else if wanted.contains(&place) {
                    data[(place - wanted.start) * components..][..components].copy_from_slice(value);
                }
            }
        }
        Ok(data)
    }

    pub fn view_bytes(&self, index: usize) -> Result<&[u8], ParseError> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let buffer = item(&self.buffers, view.buffer.value(), "buffer")?;
        let rest = buffer.get(view.byte_offset.unwrap_or_default().0 as usize..);
        let bytes = rest.and_then(|rest| rest.get(..view.byte_length.0 as usize));
        bytes.ok_or_else(|| format!("buffer view {index} reaches past the end of its buffer").into())
    }

    fn elements<T: Number>(
        &self,
        view: Index<json::buffer::View>,
        offset: USize64,
        kind: ComponentType,
        components: usize,
        wanted: Range<usize>,
    ) -> Result<Vec<T>, ParseError> {
        let (bytes, size) = (self.view_bytes(view.value())?, kind.size() * components);
        if wanted.is_empty() {
            return Ok(Vec::new());
        }
        let stride = self.root.buffer_views[view.value()].byte_stride.map_or(size, |stride| stride.0).max(size);
        let bytes = bytes
            .get(offset.0 as usize..)
            .filter(|bytes| bytes.len() >= size && (bytes.len() - size) / stride >= wanted.end - 1)
            .ok_or("an accessor reads past the end of its buffer")?;
        let bytes = &bytes[wanted.start * stride..(wanted.end - 1) * stride + size];
        // Elements with no gaps between them are one long run, which converts several times faster.
        let (step, length) = if stride == size { (bytes.len(), bytes.len()) } else { (stride, size) };
        let runs = bytes.chunks(step).map(|run| &run[..length]);
        let mut numbers = Vec::with_capacity(wanted.len() * components);
        match kind {
            ComponentType::I8 => convert(runs, i8::from_le_bytes, &mut numbers),
            ComponentType::U8 => convert(runs, u8::from_le_bytes, &mut numbers),
            ComponentType::I16 => convert(runs, i16::from_le_bytes, &mut numbers),
            ComponentType::U16 => convert(runs, u16::from_le_bytes, &mut numbers),
            ComponentType::U32 => convert(runs, u32::from_le_bytes, &mut numbers),
            ComponentType::F32 => convert(runs, f32::from_le_bytes, &mut numbers),
        }
        Ok(numbers)
    }
}
