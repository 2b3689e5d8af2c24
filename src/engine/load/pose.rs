//! The meshes that move, as they are in one frame.

use super::{Column, Loaded, Shape, upload};
use crate::asset::Submesh;
use crate::gpu::{Context, Stream};
use crate::plan::{Attribute, DrawId};
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

/// [`crate::asset::rig::Pose`], uploaded.
pub struct Pose {
    submeshes: Vec<Submesh>,
    streams: Vec<(Attribute, Stream)>,
}

/// Every draw of a frame reads the same one, so a probe sees the vertices that made the picture.
#[derive(Clone, Default)]
pub struct Poses(HashMap<DrawId, Arc<Pose>>);

impl Poses {
    pub fn at(gl: &Context, loaded: &Loaded, time: f64) -> Result<Self, String> {
        let mut poses = HashMap::new();
        for (id, draw) in loaded.draws() {
            let Some(shape) = loaded.shape(id).filter(|shape| shape.mesh.rig().is_some()) else { continue };
            let attributes = draw.attributes.iter().map(|(_, attribute)| attribute);
            let wanted: Vec<_> = attributes.filter(|it| it.follows_pose()).cloned().collect();
            let pose = shape.poses.get(Some(gl), (time.to_bits(), wanted.clone()), |gl| {
                let pose = shape.mesh.pose(time, &wanted).ok_or("the mesh has no rig")?;
                let mut streams = Vec::new();
                for (attribute, values) in pose.attributes {
                    streams.push((attribute, upload(gl, &values, &values.data)?));
                }
                Ok(Pose { submeshes: pose.submeshes, streams })
            });
            poses.extend(pose.transpose()?.map(|pose| (id, pose)));
        }
        Ok(Self(poses))
    }

    pub fn submeshes<'a>(&'a self, id: DrawId, shape: &'a Shape) -> Cow<'a, [Submesh]> {
        self.0.get(&id).map_or_else(|| shape.mesh.submeshes(), |pose| pose.submeshes.as_slice().into())
    }

    pub fn stream(&self, id: DrawId, column: &Column) -> Stream {
        let mut streams = self.0.get(&id).into_iter().flat_map(|pose| &pose.streams);
        let posed = streams.find(|(attribute, _)| column.posed.as_ref() == Some(attribute));
        posed.map_or(&column.stream, |(_, stream)| stream).clone()
    }
}
