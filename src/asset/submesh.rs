//! The runs of a mesh that stand in places of their own, as a glTF's nodes do. Each is drawn with its own model matrix.

use super::Mesh;
use crate::plan::Primitive;
use glam::{Mat3, Mat4, Vec3};
use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Submesh {
    /// From its own coordinates to the object's. It applies before an instance's matrix.
    pub matrix: Mat4,
    /// For one that is animated: its node in the rig, and its place within that.
    pub mover: Option<(usize, Mat4)>,
    pub vertices: Range<u32>,
    /// Within [`Mesh::indices`].
    indices: Range<u32>,
}

/// What to draw, to join a mesh's vertices as some primitive.
pub struct Elements<'a> {
    /// `None` takes the vertices in order.
    pub indices: Option<Cow<'a, [u32]>>,
    /// For each submesh: its indices, or its vertices where there are none.
    pub ranges: Vec<Range<u32>>,
}

fn slice<'a, T>(list: &'a mut [T], range: &Range<u32>) -> &'a mut [T] {
    list.get_mut(range.start as usize..range.end as usize).unwrap_or_default()
}

impl Mesh {
    fn whole(&self, matrix: Mat4, mover: Option<(usize, Mat4)>) -> Submesh {
        Submesh { matrix, mover, vertices: 0..self.vertex_count() as u32, indices: 0..self.indices.len() as u32 }
    }

    /// In order. There is at least one, and they cover every vertex.
    pub fn submeshes(&self) -> Cow<'_, [Submesh]> {
        if self.submeshes.is_empty() {
            vec![self.whole(Mat4::IDENTITY, None)].into()
        } else {
            self.submeshes.as_slice().into()
        }
    }

    pub fn elements(&self, primitive: Primitive) -> Elements<'_> {
        let submeshes = self.submeshes();
        let ranges = |range: &dyn Fn(&Submesh) -> Range<u32>| submeshes.iter().map(range).collect();
        match primitive {
            Primitive::Triangles if !self.indices.is_empty() => {
                Elements { indices: Some(self.indices.as_slice().into()), ranges: ranges(&|it| it.indices.clone()) }
            }
            Primitive::Lines if !self.indices.is_empty() => {
                let edges = self.edges();
                let start = |vertex| 2 * edges.as_chunks::<2>().0.partition_point(|edge| edge[0] < vertex) as u32;
                let ranges = ranges(&|it| start(it.vertices.start)..start(it.vertices.end));
                Elements { indices: Some(edges.into()), ranges }
            }
            _ => Elements { indices: None, ranges: ranges(&|it| it.vertices.clone()) },
        }
    }

    pub(super) fn placed_at(self, matrix: Mat4, mover: Option<(usize, Mat4)>) -> Self {
        Self { submeshes: vec![self.whole(matrix, mover)], ..self }
    }

    /// Takes the submeshes of a mesh whose vertices and indices are about to be added.
    pub(super) fn append_submeshes(&mut self, more: &[Submesh]) {
        let shifted = |range: &Range<u32>, by: usize| range.start + by as u32..range.end + by as u32;
        for next in more {
            let vertices = shifted(&next.vertices, self.positions.len());
            let indices = shifted(&next.indices, self.indices.len());
            match self.submeshes.last_mut() {
                // Neighbours in one place need only one draw call.
                Some(last) if last.matrix == next.matrix && last.mover == next.mover => {
                    last.vertices.end = vertices.end;
                    last.indices.end = indices.end;
                }
                _ => self.submeshes.push(Submesh { vertices, indices, ..*next }),
            }
        }
    }

    /// In the object's coordinates.
    pub(super) fn placed_positions(&self) -> Cow<'_, [Vec3]> {
        let mut positions = Cow::from(self.positions.as_slice());
        for Submesh { matrix, vertices, .. } in self.submeshes.iter().filter(|it| it.matrix != Mat4::IDENTITY) {
            slice(positions.to_mut(), vertices).iter_mut().for_each(|it| *it = matrix.transform_point3(*it));
        }
        positions
    }

    /// The same shape in one piece, with each submesh's place applied to its vertices. It stands still.
    pub(super) fn baked(mut self) -> Self {
        self.rig = None;
        if let Cow::Owned(placed) = self.placed_positions() {
            self.positions = placed;
        }
        for Submesh { matrix, vertices, indices, .. } in std::mem::take(&mut self.submeshes) {
            let for_normals = Mat3::from_mat4(matrix).inverse().transpose();
            let mirrored = matrix.determinant() < 0.0;
            for normal in slice(&mut self.normals, &vertices) {
                *normal = (for_normals * *normal).normalize_or(Vec3::Z);
            }
            for tangent in slice(&mut self.tangents, &vertices) {
                let along = matrix.transform_vector3(tangent.truncate()).normalize_or(Vec3::X);
                *tangent = along.extend(if mirrored { -tangent.w } else { tangent.w });
            }
            if mirrored {
                slice(&mut self.indices, &indices).chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn triangles(matrices: &[Mat4]) -> Mesh {
        let positions = vec![Vec3::ZERO, Vec3::X, Vec3::Y];
        let triangle = Mesh { positions, normals: vec![Vec3::Z; 3], indices: vec![0, 1, 2], ..Mesh::default() };
        let mut whole = Mesh::default();
        matrices.iter().for_each(|matrix| whole.append(triangle.clone().placed_at(*matrix, None)).unwrap());
        whole
    }

    #[test]
    fn neighbours_in_one_place_are_drawn_together() {
        let mesh = triangles(&[Mat4::IDENTITY, Mat4::IDENTITY, Mat4::from_translation(Vec3::Z)]);
        assert_eq!(mesh.elements(Primitive::Triangles).ranges, [0..6, 6..9]);
        assert_eq!(mesh.elements(Primitive::Lines).ranges, [0..12, 12..18]);
        assert_eq!(mesh.elements(Primitive::Points).ranges, [0..6, 6..9]);
    }

    #[test]
    fn baking_a_mirror_keeps_the_front_side() {
        let mesh = triangles(&[Mat4::IDENTITY, Mat4::from_scale(Vec3::new(-2.0, 1.0, 1.0))]).baked();
        assert_eq!((mesh.positions[4], mesh.normals[4]), (Vec3::X * -2.0, Vec3::Z));
        assert_eq!((mesh.submeshes().len(), mesh.indices), (1, vec![0, 1, 2, 3, 5, 4]));
    }
}
