//! `KHR_draco_mesh_compression`.

use super::accessor::{Numbers, layout};
use super::{Document, item};
use crate::asset::{ParseError, check_limit, limits};
use crate::project::FILE_LIMIT;
use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub struct Compressed {
    buffer_view: usize,
    /// The id of each within the stream.
    attributes: BTreeMap<String, u32>,
}

pub struct Decoded<'a> {
    compressed: &'a Compressed,
    mesh: draco_core::Mesh,
}

/// A stream of a few bytes can claim any size, so it is held to what the accessors say, which the limits have checked.
/// Some exporters write the counts from before compression, which splits vertices.
fn with_room(declared: usize) -> usize {
    declared.saturating_mul(4).saturating_add(4096)
}

impl Document {
    /// The counts are the accessors'.
    pub fn decompress<'a>(
        &self,
        compressed: &'a Compressed,
        vertices: usize,
        corners: usize,
    ) -> Result<Decoded<'a>, ParseError> {
        const MOST_VERTEX_BYTES: usize = 256;
        let points = with_room(vertices).min(limits::VERTICES);
        let faces = with_room((corners / 3).max(2 * vertices)).min(limits::TRIANGLES);
        let limits = DecodeLimits::default()
            .with_max_points(points as u64)
            .with_max_faces(faces as u64)
            .with_max_decoded_bytes((points.saturating_mul(MOST_VERTEX_BYTES) as u64).min(FILE_LIMIT));
        let mut stream = DecoderBuffer::new(self.view_bytes(compressed.buffer_view)?).with_limits(limits);
        let mut mesh = draco_core::Mesh::new();
        let view = compressed.buffer_view;
        if let Err(error) = MeshDecoder::new().decode(&mut stream, &mut mesh) {
            return Err(format!("the Draco data in buffer view {view} cannot be decoded: {error}").into());
        }
        if mesh.num_points() > points {
            return Err(format!("the Draco data in buffer view {view} has far more vertices than its accessors").into());
        }
        Ok(Decoded { compressed, mesh })
    }
}

impl Decoded<'_> {
    pub fn vertex_count(&self) -> usize {
        self.mesh.num_points()
    }

    /// Three for each triangle.
    pub fn corners(&self) -> Vec<u32> {
        self.mesh.faces().as_flattened().iter().map(|corner| corner.0).collect()
    }

    /// `None` for an attribute that is not compressed.
    pub fn numbers(&self, document: &Document, name: &str, accessor: usize) -> Result<Option<Numbers>, ParseError> {
        let Some(&id) = self.compressed.attributes.get(name) else { return Ok(None) };
        let attribute = self.mesh.attribute_by_unique_id(id).ok_or_else(|| format!("the Draco data has no {name}"))?;
        let accessor = item(&document.root.accessors, accessor, "accessor")?;
        let components = layout(accessor)?.1;
        check_limit(components, 4, "components")?;
        let data = attribute.read_f32s(self.vertex_count(), components);
        if attribute.data_type().is_integral() {
            Numbers::of(accessor, data).map(Some)
        } else {
            Ok(Some(Numbers { components, data, quantised: false }))
        }
    }
}
