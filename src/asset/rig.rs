//! What moves a mesh as the clock runs: nodes with keys, and the vertices that follow them.
//!
//! A pose depends on the time alone, and is worked out here and not in a shader, so that users' shaders need no change.

use super::camera::inverse;
use super::channel::{Channel, Property};
use super::deformation::Deformation;
use super::{Mesh, Submesh, Values};
use crate::plan::{Attribute, Playback};
use glam::{Mat4, Quat, Vec3, Vec4};
use serde::Serialize;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

impl Transform {
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct RigNode {
    /// An earlier one.
    pub parent: Option<usize>,
    pub transform: Transform,
    /// In the place of the transform, for a node that has no keys.
    pub matrix: Option<Mat4>,
    /// Of its mesh's morph targets.
    pub weights: Vec<f32>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Skin {
    /// The rig's nodes.
    pub joints: Vec<usize>,
    pub inverse_binds: Vec<Mat4>,
}

/// A run of a mesh's vertices.
#[derive(Debug, PartialEq)]
pub struct Deformed {
    pub first: usize,
    /// It has their weights, and they stay in its coordinates.
    pub node: usize,
    pub skin: Option<usize>,
    pub deformation: Arc<Deformation>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Rig {
    pub nodes: Vec<RigNode>,
    pub skins: Vec<Skin>,
    pub deformed: Vec<Deformed>,
    pub channels: Vec<Channel>,
    pub playback: Playback,
}

/// A mesh at one moment.
pub struct Pose {
    pub submeshes: Vec<Submesh>,
    /// Of the attributes that were asked for, those that the rig changes.
    pub attributes: Vec<(Attribute, Values)>,
}

impl Rig {
    fn nodes_at(&self, clock: f64) -> Vec<RigNode> {
        let mut nodes = self.nodes.clone();
        for channel in &self.channels {
            let value = channel.value_at(self.playback.time_within(channel.duration.into(), clock) as f32);
            let RigNode { transform, weights, .. } = &mut nodes[channel.node];
            match channel.property {
                Property::Translation => transform.translation = Vec3::from_slice(&value),
                Property::Rotation => {
                    transform.rotation = Quat::from_vec4(Vec4::from_slice(&value).normalize_or(Vec4::W))
                }
                Property::Scale => transform.scale = Vec3::from_slice(&value),
                Property::Weights => *weights = value,
            }
        }
        nodes
    }

    /// Writes over the vertices that it moves. `places` has each node's matrix within the model.
    fn deform(&self, nodes: &[RigNode], places: &[Mat4], mesh: &mut Mesh) {
        for Deformed { first, node, skin, deformation } in &self.deformed {
            // A skin's joints alone say where its vertices are, so the node's place in the model matrix is undone.
            let into_node = inverse(places[*node]);
            let joints =
                skin.iter().flat_map(|&skin| self.skins[skin].joints.iter().zip(&self.skins[skin].inverse_binds));
            let joints: Vec<_> = joints.map(|(&joint, &unbind)| into_node * places[joint] * unbind).collect();
            let range = *first..first + deformation.positions.len();
            let tangents = if deformation.tangents.is_empty() { 0..0 } else { range.clone() };
            deformation.apply(
                &nodes[*node].weights,
                &joints,
                &mut mesh.positions[range.clone()],
                &mut mesh.normals[range],
                &mut mesh.tangents[tangents],
            );
        }
    }
}

fn places(nodes: &[RigNode]) -> Vec<Mat4> {
    let mut places = Vec::<Mat4>::with_capacity(nodes.len());
    for node in nodes {
        let own = node.matrix.unwrap_or_else(|| node.transform.matrix());
        places.push(node.parent.map_or(own, |parent| places[parent] * own));
    }
    places
}

impl Attribute {
    /// Whether skins and morph targets change it.
    pub fn follows_pose(&self) -> bool {
        matches!(self, Self::Position | Self::Normal | Self::MeanNormal | Self::Tangent)
    }
}

impl Mesh {
    /// Puts the mesh in the rig's rest pose, and keeps the rig if it has keys.
    pub(super) fn take_rig(&mut self, rig: Rig) {
        rig.deform(&rig.nodes, &places(&rig.nodes), self);
        self.rig = (!rig.channels.is_empty()).then(|| Arc::new(rig));
    }

    /// `None` for a mesh that stands still.
    pub fn rig(&self) -> Option<&Rig> {
        self.rig.as_deref()
    }

    /// `None` for a mesh that stands still.
    pub fn pose(&self, clock: f64, wanted: &[Attribute]) -> Option<Pose> {
        let rig = self.rig()?;
        let nodes = rig.nodes_at(clock);
        let places = places(&nodes);
        let moved = |submesh: &Submesh| {
            let mut submesh = submesh.clone();
            submesh.matrix = submesh.mover.map_or(submesh.matrix, |(node, within)| places[node] * within);
            submesh
        };
        let submeshes = self.submeshes().iter().map(moved).collect();
        if rig.deformed.is_empty() {
            return Some(Pose { submeshes, attributes: Vec::new() });
        }
        let mut mesh = Mesh {
            positions: self.positions.clone(),
            normals: self.normals.clone(),
            tangents: self.tangents.clone(),
            format: self.format,
            ..Mesh::default()
        };
        rig.deform(&nodes, &places, &mut mesh);
        // Tangents that the file lacks are worked out from the faces as they now lie.
        if self.tangents.is_empty() && wanted.contains(&Attribute::Tangent) {
            mesh.indices = self.indices.clone();
            mesh.uvs = self.uvs_or_default().into_owned();
        }
        let attributes = wanted.iter().filter(|it| it.follows_pose()).map(|it| (it.clone(), mesh.values(it, None)));
        Some(Pose { submeshes, attributes: attributes.collect() })
    }
}
