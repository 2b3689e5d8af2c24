//! Meshes and instances, as the arrays that the page uploads.

use super::state::constant;
use crate::asset::camera::View;
use crate::asset::{Bounds, Mesh, Placement, Rate, Submesh};
use crate::export::glsl::web;
use crate::plan::{Attribute, Draw, Geometry, Instances, Plan, Primitive};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};
use std::ops::Range;

/// Arrays of 32-bit numbers in base 64, each once.
#[derive(Default)]
pub struct Blobs(pub Vec<String>);

impl Blobs {
    pub fn add<T: bytemuck::Pod>(&mut self, numbers: &[T]) -> usize {
        let text = BASE64_STANDARD.encode(bytemuck::cast_slice::<T, u8>(numbers));
        self.0.iter().position(|known| *known == text).unwrap_or_else(|| {
            self.0.push(text);
            self.0.len() - 1
        })
    }
}

pub struct Shape {
    mesh: Mesh,
    placement: Option<Placement>,
}

impl Shape {
    pub fn load(draw: &Draw) -> Result<Self, String> {
        // None is culled, since a wider window sees more of them.
        let place = |instances: &Instances| Placement::new(&Instances { reach: None, ..instances.clone() });
        let mesh = Mesh::load(&draw.geometry)?;
        let deforms = mesh.rig().is_some_and(|rig| !rig.deformed.is_empty());
        if deforms && mesh.tangents.is_empty() && draw.attributes.iter().any(|(_, it)| *it == Attribute::Tangent) {
            let advice = "export the model with tangents, or give it `animation: Off`";
            return Err(format!("a page cannot work out the tangents of a model that bends; {advice}"));
        }
        Ok(Self { mesh, placement: draw.instances.as_ref().map(place).transpose()? })
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.mesh.bounds.map(|bounds| self.placement.as_ref().map_or(bounds, |placement| placement.bounds(bounds)))
    }

    pub fn vertices(&self) -> usize {
        self.mesh.vertex_count()
    }

    pub fn instances(&self) -> usize {
        self.placement.as_ref().map_or(1, Placement::count)
    }

    /// Where each of these instances stands, for the page to sort them again as the view moves.
    fn spots(&self, order: &[u32]) -> Vec<f32> {
        let rows = [0, 1, 2].map(|row| self.mesh.values(&Attribute::InstanceRow(row), self.placement.as_ref()));
        order.iter().flat_map(|at| rows.each_ref().map(|row| row.data[4 * *at as usize + 3])).collect()
    }

    /// Holds only the attributes that the vertex shader's text names.
    pub fn describe(&self, draw: &Draw, shader: &str, view: &View, plan: &Plan, blobs: &mut Blobs) -> Json {
        let Self { mesh, placement } = self;
        let is_sorted = draw.state.blend.is_some() && !draw.state.depth_write;
        let order = placement.as_ref().map(|it| it.order(mesh.bounds, draw.transform, view, is_sorted));
        let mut attributes = Vec::new();
        for (name, attribute) in &draw.attributes {
            let name = web::name(name);
            if !shader.contains(&format!(" {name};")) {
                continue;
            }
            let values = mesh.values(attribute, placement.as_ref());
            let mut ordered = Vec::new();
            let data = match order.as_ref().filter(|_| values.rate == Rate::Instance) {
                Some(order) => {
                    values.gather(order, &mut ordered);
                    &ordered
                }
                None => &values.data,
            };
            let feedback =
                if let Attribute::Feedback { varying, .. } = attribute { Some(web::name(varying)) } else { None };
            attributes.push(json!({
                "name": name,
                "blob": blobs.add(data),
                "components": values.components,
                "rate": constant(values.rate),
                "feedback": feedback,
                "posed": super::rig::column(attribute),
            }));
        }
        let moves = plan.motion.camera.is_some() || draw.motion.place.is_some();
        let spots = order.filter(|_| is_sorted && moves).map(|order| blobs.add(&self.spots(&order)));
        let has_faces = draw.geometry == Geometry::FullScreen || !mesh.indices.is_empty();
        let primitive =
            draw.state.primitive.unwrap_or(if has_faces { Primitive::Triangles } else { Primitive::Points });
        let elements = mesh.elements(primitive);
        let describe = |(submesh, range): (&Submesh, &Range<u32>)| {
            json!({
                "range": [range.start, range.len()],
                "vertices": [submesh.vertices.start, submesh.vertices.len()],
                "matrix": submesh.matrix,
                "mover": submesh.mover,
            })
        };
        let submeshes: Json = mesh.submeshes().iter().zip(&elements.ranges).map(describe).collect();
        json!({
            "primitive": constant(primitive),
            "vertices": self.vertices(),
            "instances": self.instances(),
            "indices": elements.indices.map(|indices| blobs.add(&indices)),
            "submeshes": submeshes,
            "attributes": attributes,
            "spots": spots,
            "rig": mesh.rig().map(|rig| super::rig::describe(rig, blobs)),
            "flat": draw.geometry == Geometry::FullScreen,
        })
    }
}
