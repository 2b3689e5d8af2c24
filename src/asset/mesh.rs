//! Vertices and triangles. The normal of a triangle (a, b, c) is (b - a) × (c - a), in either world.

use super::{Bounds, check_limit, limits, model, points, shapes};
use crate::plan::{Geometry, MeshSource};
use glam::{Vec2, Vec3, Vec4};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::BTreeMap;

/// Each list has an entry for every vertex, or is empty where the source has no such data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colours: Vec<Vec4>,
    pub tangents: Vec<Vec4>,
    /// The file's other properties: the number of components, and the values.
    pub named: BTreeMap<String, (usize, Vec<f32>)>,
    /// Three for each triangle. Empty for points.
    pub indices: Vec<u32>,
    pub target_positions: Vec<Vec3>,
    pub target_colours: Vec<Vec4>,
    /// `None` for geometry that the camera ignores.
    pub bounds: Option<Bounds>,
    /// What notes call it.
    pub(super) title: String,
    /// The count of vertices that have no data at all.
    pub(super) bare: usize,
}

impl Mesh {
    pub fn load(geometry: &Geometry) -> Result<Self, String> {
        match geometry {
            Geometry::FullScreen => Ok(shapes::full_screen()),
            &Geometry::Vertices(count) => {
                check_limit(count as usize, limits::VERTICES, "vertices")?;
                Ok(Self { bare: count as usize, title: "a bare vertex count".into(), ..Self::default() })
            }
            Geometry::Mesh { mesh, target: None } => Self::from_source(mesh),
            Geometry::Mesh { mesh, target: Some(target) } => {
                Ok(Self::from_source(mesh)?.morphing_to(&Self::from_source(target)?))
            }
        }
    }

    pub(super) fn from_source(source: &MeshSource) -> Result<Self, String> {
        let (mesh, title) = match source {
            MeshSource::Shape { shape, segments, size } => {
                (shapes::build(*shape, *segments, *size)?, "the mesh".into())
            }
            MeshSource::File(file) => (model::load(&file.path)?, file.path.display().to_string()),
            MeshSource::SamplePoints { pixel_units } => (points::sample(*pixel_units)?, "the sample picture".into()),
            MeshSource::Text { text, height, colour } => (points::text(text, *height, *colour)?, "the text".into()),
        };
        Ok(Self { bounds: Bounds::around(mesh.positions.iter().copied()), title, ..mesh })
    }

    pub fn vertex_count(&self) -> usize {
        self.positions.len() + self.bare
    }

    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        self.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|corner| corner as usize))
    }

    /// Two indices for each edge, with shared edges once.
    pub fn edges(&self) -> Vec<u32> {
        let sides = self.indices.as_chunks::<3>().0.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let mut edges: Vec<[u32; 2]> = sides.map(|(a, b)| [a.min(b), a.max(b)]).collect();
        edges.sort_unstable();
        edges.dedup();
        edges.into_flattened()
    }

    /// Spreads the target's vertices evenly over ours. Points repeat until they can cover a larger target.
    fn morphing_to(mut self, target: &Mesh) -> Self {
        if self.indices.is_empty() && self.vertex_count() < target.vertex_count() {
            let count = target.vertex_count();
            self.positions = spread(&self.positions, count);
            self.normals = spread(&self.normals, count);
            self.uvs = spread(&self.uvs, count);
            self.colours = spread(&self.colours, count);
            self.tangents = spread(&self.tangents, count);
            for (components, data) in self.named.values_mut() {
                *data = spread(&data.chunks(*components).collect::<Vec<_>>(), count).concat();
            }
        }
        self.target_positions = spread(&target.positions, self.vertex_count());
        self.target_colours = spread(&target.colours, self.vertex_count());
        self.bounds = self.bounds.into_iter().chain(target.bounds).reduce(Bounds::union);
        self
    }

    /// Adds another part of the same model. Data that only one of them has is filled in for the other.
    pub(super) fn append(&mut self, mut part: Mesh) -> Result<(), String> {
        let (old, new) = (self.positions.len(), part.positions.len());
        check_limit(old + new, limits::VERTICES, "vertices")?;
        check_limit((self.indices.len() + part.indices.len()) / 3, limits::TRIANGLES, "triangles")?;
        if part.normals.is_empty() {
            part.normals = part.smooth_normals();
        }
        if old == 0 && self.named.is_empty() {
            *self = part;
            return Ok(());
        }
        join(&mut self.normals, old, &part.normals, new, Vec3::Z);
        join(&mut self.uvs, old, &part.uvs, new, Vec2::ZERO);
        join(&mut self.colours, old, &part.colours, new, Vec4::ONE);
        join(&mut self.tangents, old, &part.tangents, new, Vec4::new(1.0, 0.0, 0.0, 1.0));
        for (name, (components, _)) in &part.named {
            self.named.entry(name.clone()).or_insert((*components, Vec::new()));
        }
        for (name, (components, data)) in &mut self.named {
            let more = part.named.get(name).filter(|more| more.0 == *components).map_or(&[][..], |more| &more.1);
            join(data, old * *components, more, new * *components, 0.0);
        }
        self.indices.extend(part.indices.iter().map(|index| index + old as u32));
        self.positions.append(&mut part.positions);
        Ok(())
    }

    /// Normals weighted by area, smooth across the seams where a file splits a vertex.
    pub(super) fn smooth_normals(&self) -> Vec<Vec3> {
        if self.indices.is_empty() {
            return vec![Vec3::Z; self.positions.len()];
        }
        let mut sums = vec![Vec3::ZERO; self.positions.len()];
        for corners in self.triangles() {
            let [a, b, c] = corners.map(|corner| self.positions[corner]);
            corners.into_iter().for_each(|corner| sums[corner] += (b - a).cross(c - a));
        }
        // Each vertex is welded to the first that stands in its place.
        let mut firsts = FxHashMap::with_capacity_and_hasher(sums.len(), FxBuildHasher);
        let first =
            |(position, at): (&Vec3, u32)| *firsts.entry((*position + 0.0).to_array().map(f32::to_bits)).or_insert(at);
        let firsts: Vec<u32> = self.positions.iter().zip(0..).map(first).collect();
        let mut welded = vec![Vec3::ZERO; sums.len()];
        firsts.iter().zip(&sums).for_each(|(&first, sum)| welded[first as usize] += *sum);
        let normal = |(first, own): (u32, Vec3)| {
            let (own, shared) = (own.normalize_or(Vec3::Z), welded[first as usize].normalize_or_zero());
            // A sharp corner, or the other side of a sheet, keeps its own normal.
            if own.dot(shared) > 0.8 { shared } else { own }
        };
        firsts.into_iter().zip(sums).map(normal).collect()
    }

    /// The direction in which u grows. w times normal × tangent is the direction in which v grows.
    pub(super) fn tangents_from(&self, normals: &[Vec3], uvs: &[Vec2]) -> Vec<Vec4> {
        let mut sums = vec![(Vec3::ZERO, Vec3::ZERO); self.positions.len()];
        for [a, b, c] in self.triangles() {
            let (ab, ac) = (self.positions[b] - self.positions[a], self.positions[c] - self.positions[a]);
            let (uv_ab, uv_ac) = (uvs[b] - uvs[a], uvs[c] - uvs[a]);
            let sign = uv_ab.perp_dot(uv_ac).signum();
            for corner in [a, b, c] {
                sums[corner].0 += (ab * uv_ac.y - ac * uv_ab.y) * sign;
                sums[corner].1 += (ac * uv_ab.x - ab * uv_ac.x) * sign;
            }
        }
        let tangent = |(normal, (along_u, along_v)): (&Vec3, (Vec3, Vec3))| {
            let normal = normal.normalize_or(Vec3::Z);
            let tangent = along_u.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
            tangent.extend(if normal.cross(tangent).dot(along_v) < 0.0 { -1.0 } else { 1.0 })
        };
        normals.iter().zip(sums).map(tangent).collect()
    }
}

/// `count` entries, taken evenly from first to last. An empty list stays empty.
fn spread<T: Copy>(list: &[T], count: usize) -> Vec<T> {
    (0..count as u64).filter_map(|at| list.get((at * list.len() as u64 / count as u64) as usize).copied()).collect()
}

fn join<T: Copy>(list: &mut Vec<T>, old: usize, more: &[T], new: usize, filler: T) {
    if !list.is_empty() || !more.is_empty() {
        list.resize(old, filler);
        list.extend(more);
        list.resize(old + new, filler);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn points(xs: &[f32]) -> Mesh {
        Mesh { positions: xs.iter().map(|&x| Vec3::X * x).collect(), ..Mesh::default() }
    }

    #[test]
    fn a_morph_reaches_every_point_of_both_shapes() {
        let xs = |list: &[Vec3]| list.iter().map(|point| point.x).collect::<Vec<_>>();
        let (few, many) = (points(&[1.0, 2.0]), points(&[5.0, 6.0, 7.0, 8.0]));
        let growing = few.clone().morphing_to(&many);
        assert_eq!(xs(&growing.positions), [1.0, 1.0, 2.0, 2.0]);
        assert_eq!(xs(&growing.target_positions), [5.0, 6.0, 7.0, 8.0]);
        assert_eq!(xs(&many.morphing_to(&few).target_positions), [1.0, 1.0, 2.0, 2.0]);
    }

    #[test]
    fn parts_with_different_data_stay_in_step() {
        let mut whole = Mesh::default();
        whole.append(points(&[0.0])).unwrap();
        whole.append(Mesh { colours: vec![Vec4::X], ..points(&[1.0]) }).unwrap();
        whole.append(points(&[2.0])).unwrap();
        assert_eq!(whole.colours, [Vec4::ONE, Vec4::X, Vec4::ONE]);
        assert!(whole.uvs.is_empty());
    }

    #[test]
    fn a_quad_has_five_edges() {
        let quad = Mesh { indices: vec![0, 1, 2, 2, 1, 3], ..points(&[0.0; 4]) };
        assert_eq!(quad.edges(), [0, 1, 0, 2, 1, 2, 1, 3, 2, 3]);
    }
}
