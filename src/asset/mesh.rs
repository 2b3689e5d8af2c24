//! Vertices and triangles. The normal of a triangle (a, b, c) is (b - a) × (c - a), in either world.

use super::model::Format;
use super::rig::Rig;
use super::{Bounds, Error, Submesh, check_limit, limits, model, points, shapes};
use crate::plan::{Arrays, Geometry, MeshSource, Model, Triangles};
use glam::{Vec2, Vec3, Vec4};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Each list has an entry for every vertex, or is empty where the source has no such data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colours: Vec<Vec4>,
    pub tangents: Vec<Vec4>,
    /// The file's other properties, further sets of uvs among them: the number of components, and the values.
    pub named: BTreeMap<String, (usize, Vec<f32>)>,
    /// Three for each triangle. Empty for points.
    pub indices: Vec<u32>,
    pub target_positions: Vec<Vec3>,
    pub target_colours: Vec<Vec4>,
    /// Round the submeshes in their places. `None` for geometry that the camera ignores.
    pub bounds: Option<Bounds>,
    /// In order, and covering every vertex. Empty for a mesh that is all in one place.
    pub(super) submeshes: Vec<Submesh>,
    /// What moves it. The lists above have its rest pose.
    pub(super) rig: Option<Arc<Rig>>,
    /// It had too many submeshes to draw one by one, and was baked.
    pub(super) crowded: bool,
    /// `None` unless it is from a model file.
    pub(super) format: Option<Format>,
    /// Its file names materials.
    pub has_materials: bool,
    /// Its file has no normals, and all of these are smooth ones that were made up for it.
    pub(super) smoothed: bool,
    /// What notes call it.
    pub(super) title: String,
    /// The count of vertices that have no data at all.
    pub(super) bare: usize,
}

impl Mesh {
    pub fn load(geometry: &Geometry) -> Result<Self, Error> {
        match geometry {
            Geometry::FullScreen => Ok(shapes::full_screen()),
            &Geometry::Vertices(count) | &Geometry::Arrays(Arrays { vertices: count, .. }) => {
                check_limit(count as usize, limits::VERTICES, "vertices").map_err(Error::Generated)?;
                Ok(Self { bare: count as usize, title: "a bare vertex count".into(), ..Self::default() })
            }
            Geometry::Mesh { mesh, target: None } => Self::from_source(mesh),
            // A shader mixes the two positions, so they must be in one space.
            Geometry::Mesh { mesh, target: Some(target) } => {
                Ok(Self::from_source(mesh)?.baked().morphing_to(&Self::from_source(target)?.baked()))
            }
        }
    }

    pub(super) fn from_source(source: &MeshSource) -> Result<Self, Error> {
        let generated = |mesh: Result<Mesh, String>, title: &str| {
            mesh.map(|mesh| Self { title: title.into(), ..mesh }).map_err(Error::Generated)
        };
        let mut mesh = match source {
            MeshSource::File(file) => model::load(&Model::from(file.clone()))?,
            MeshSource::Model(chosen) => model::load(chosen)?,
            MeshSource::Shape { shape, segments, size } => {
                generated(shapes::build(*shape, *segments, *size), "the mesh")?
            }
            MeshSource::Floor { side, height } => generated(Ok(shapes::floor(*side, *height)), "the floor")?,
            MeshSource::SamplePoints { pixel_units } => generated(points::sample(*pixel_units), "the sample picture")?,
            MeshSource::Text { text, height, colour } => generated(points::text(text, *height, *colour), "the text")?,
            MeshSource::Triangles(triangles) => generated(Ok(Self::listed(*triangles.clone())), "the mesh")?,
        };
        mesh.bounds = Bounds::around(mesh.placed_positions().iter().copied());
        Ok(mesh)
    }

    fn listed(Triangles { positions, normals, uvs, colours, indices }: Triangles) -> Self {
        let mut mesh = Self { positions, normals, uvs, colours, indices, ..Self::default() };
        if mesh.normals.is_empty() {
            mesh.normals = mesh.mean_normals();
        }
        mesh
    }

    pub fn vertex_count(&self) -> usize {
        self.positions.len() + self.bare
    }

    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        self.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|corner| corner as usize))
    }

    /// Two indices for each edge, the lower first, in order and with shared edges once.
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
        if old == 0 && self.submeshes.is_empty() && self.named.is_empty() {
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
        self.append_submeshes(&part.submeshes);
        self.indices.extend(part.indices.iter().map(|index| index + old as u32));
        self.positions.append(&mut part.positions);
        Ok(())
    }

    /// Adds a copy of each of these vertices, with all its data.
    pub(super) fn copy_vertices(&mut self, sources: &[u32]) {
        fn copy<T: Copy>(list: &mut Vec<T>, width: usize, sources: &[u32]) {
            if list.is_empty() {
                return;
            }
            list.reserve_exact(sources.len() * width);
            for start in sources.iter().map(|&source| source as usize * width) {
                list.extend_from_within(start..start + width);
            }
        }
        copy(&mut self.positions, 1, sources);
        copy(&mut self.normals, 1, sources);
        copy(&mut self.uvs, 1, sources);
        copy(&mut self.colours, 1, sources);
        copy(&mut self.tangents, 1, sources);
        for (components, data) in self.named.values_mut() {
            copy(data, *components, sources);
        }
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
