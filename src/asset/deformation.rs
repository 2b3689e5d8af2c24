//! Vertices that morph targets and a skin move.

use glam::{Mat4, Vec3, Vec4};
use rayon::prelude::*;

/// Fewer vertices than this are not worth another thread.
const BATCH: usize = 8192;

#[derive(Debug, PartialEq)]
pub struct Deformation {
    /// These three are the file's own. There may be no tangents.
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec4>,
    /// Each three vertices are a face, and have its normal.
    pub is_faceted: bool,
    pub targets: Vec<MorphTarget>,
    pub influences: Influences,
}

/// Its offsets are those that are not 0, each with its vertex.
#[derive(Debug, PartialEq)]
pub struct MorphTarget {
    /// Among its node's weights.
    pub index: usize,
    pub positions: Vec<(u32, Vec3)>,
    pub normals: Vec<(u32, Vec3)>,
    pub tangents: Vec<(u32, Vec3)>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Influences {
    pub per_vertex: usize,
    /// Joints and their weights, which add up to 1 for each vertex.
    pub pairs: Vec<(u32, f32)>,
    /// The highest that has any weight. `None` where there is no skin.
    pub last_joint: Option<u32>,
}

impl Influences {
    /// As in three.js, a vertex with no weights follows its first joint.
    pub fn new(per_vertex: usize, mut pairs: Vec<(u32, f32)>) -> Self {
        for vertex in pairs.chunks_mut(per_vertex) {
            let sum: f32 = vertex.iter().map(|(_, weight)| weight.abs()).sum();
            for (at, (_, weight)) in vertex.iter_mut().enumerate() {
                *weight = if sum.is_normal() { *weight / sum } else { f32::from(at == 0) };
            }
        }
        let last_joint = pairs.iter().filter(|(_, weight)| *weight != 0.0).map(|(joint, _)| *joint).max();
        Self { per_vertex, pairs, last_joint }
    }

    fn matrix(&self, vertex: usize, joints: &[Mat4]) -> Mat4 {
        let pairs = self.pairs[vertex * self.per_vertex..][..self.per_vertex].iter().filter(|pair| pair.1 != 0.0);
        pairs.fold(Mat4::ZERO, |sum, &(joint, weight)| sum + joints[joint as usize] * weight)
    }
}

impl Deformation {
    /// Fills the lists, which are as long as its own. `joints` is empty where there is no skin.
    pub fn apply(
        &self,
        weights: &[f32],
        joints: &[Mat4],
        positions: &mut [Vec3],
        normals: &mut [Vec3],
        tangents: &mut [Vec4],
    ) {
        positions.copy_from_slice(&self.positions);
        normals.copy_from_slice(&self.normals);
        tangents.copy_from_slice(&self.tangents);
        for target in &self.targets {
            let Some(&weight) = weights.get(target.index).filter(|weight| **weight != 0.0) else { continue };
            target.positions.iter().for_each(|&(vertex, offset)| positions[vertex as usize] += offset * weight);
            target.normals.iter().for_each(|&(vertex, offset)| normals[vertex as usize] += offset * weight);
            for &(vertex, offset) in target.tangents.iter().filter(|_| !self.tangents.is_empty()) {
                tangents[vertex as usize] += (offset * weight).extend(0.0);
            }
        }
        let skin = |vertex| if joints.is_empty() { Mat4::IDENTITY } else { self.influences.matrix(vertex, joints) };
        let vertices = positions.par_iter_mut().zip(normals.par_iter_mut()).enumerate().with_min_len(BATCH);
        vertices.for_each(|(vertex, (position, normal))| {
            let matrix = skin(vertex);
            *position = matrix.transform_point3(*position);
            *normal = matrix.transform_vector3(*normal).normalize_or(Vec3::Z);
        });
        tangents.par_iter_mut().enumerate().with_min_len(BATCH).for_each(|(vertex, tangent)| {
            *tangent = skin(vertex).transform_vector3(tangent.truncate()).normalize_or(Vec3::X).extend(tangent.w);
        });
        if self.is_faceted {
            for (&[a, b, c], normals) in positions.as_chunks::<3>().0.iter().zip(normals.as_chunks_mut::<3>().0) {
                *normals = [(b - a).cross(c - a).normalize_or(Vec3::Z); 3];
            }
        }
    }
}
