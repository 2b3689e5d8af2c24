//! The numbers behind a vertex attribute. One that the mesh lacks gets a default and a note.

use super::model::Format;
use super::{Mesh, Placement, limits, random};
use crate::plan::Attribute;
use glam::{Mat4, Vec2, Vec3, Vec4};
use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq)]
pub struct Values {
    /// 1 to 4.
    pub components: usize,
    pub data: Vec<f32>,
    pub rate: Rate,
    pub note: Option<String>,
}

/// What each element of [`Values::data`] belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rate {
    Vertex,
    Instance,
    /// There is one element, for all.
    Constant,
}

impl Values {
    fn new<T: bytemuck::Pod>(rate: Rate, elements: &[T]) -> Self {
        Self { components: size_of::<T>() / 4, data: bytemuck::cast_slice(elements).to_vec(), rate, note: None }
    }

    fn constant(value: Vec4) -> Self {
        Self::new(Rate::Constant, &[value])
    }

    fn generate<T: bytemuck::Pod>(rate: Rate, count: usize, element: impl Fn(usize) -> T) -> Self {
        let components = size_of::<T>() / 4;
        let mut data = Vec::with_capacity(count * components);
        (0..count).for_each(|index| data.extend_from_slice(bytemuck::cast_slice(&[element(index)])));
        Self { components, data, rate, note: None }
    }

    /// These uvs, with v counted from the other side.
    fn upside_down(mut self) -> Self {
        self.data.chunks_mut(self.components).filter_map(|uv| uv.get_mut(1)).for_each(|v| *v = 1.0 - *v);
        self
    }

    /// Fills `out` with the elements that `order` names.
    pub fn gather(&self, order: &[u32], out: &mut Vec<f32>) {
        fn gather<const N: usize>(data: &[f32], order: &[u32], out: &mut [f32]) {
            let elements = data.as_chunks::<N>().0;
            for (slot, &index) in out.as_chunks_mut::<N>().0.iter_mut().zip(order) {
                *slot = elements[index as usize];
            }
        }
        out.resize(order.len() * self.components, 0.0);
        [gather::<1>, gather::<2>, gather::<3>, gather::<4>][self.components - 1](&self.data, order, out);
    }
}

impl Mesh {
    /// With no placement there is one instance, at the origin.
    pub fn values(&self, attribute: &Attribute, placement: Option<&Placement>) -> Values {
        let each_vertex =
            |element: &dyn Fn(usize) -> Vec4| Values::generate(Rate::Vertex, self.vertex_count(), element);
        let each_instance = |element: &dyn Fn(usize) -> Vec4| match placement {
            Some(placement) => Values::generate(Rate::Instance, placement.count(), element),
            None => Values::constant(element(0)),
        };
        let lacking = |what: &str, values: Values, so: &str| Values {
            note: Some(format!("{} has no {what}, so {so}", self.title)),
            ..values
        };
        match attribute {
            Attribute::Position
            | Attribute::TargetPosition
            | Attribute::Normal
            | Attribute::MeanNormal
            | Attribute::Uv
            | Attribute::UvSet(_)
            | Attribute::UpwardUv(_)
            | Attribute::Tangent
                if self.positions.is_empty() =>
            {
                lacking("positions, normals or uvs", Values::constant(Vec4::W), "they read 0")
            }
            Attribute::Position if self.crowded => Values {
                note: Some(format!(
                    "{} has more than {} placed parts, so their places are in its positions and not in the model matrix",
                    self.title,
                    limits::SUBMESHES
                )),
                ..Values::new(Rate::Vertex, &self.positions)
            },
            Attribute::Position => Values::new(Rate::Vertex, &self.positions),
            Attribute::MeanNormal if self.smoothed || self.normals.is_empty() => {
                Values::new(Rate::Vertex, &self.mean_normals())
            }
            Attribute::Normal | Attribute::MeanNormal => Values::new(Rate::Vertex, &self.normals_or_default()),
            Attribute::Uv if self.uvs.is_empty() => lacking(
                "uvs",
                Values::new(Rate::Vertex, &self.uvs_or_default()),
                if self.counts_v_from_top() {
                    "they run across it, left to right and top to bottom"
                } else {
                    "they run across it, left to right and bottom to top"
                },
            ),
            Attribute::Uv => Values::new(Rate::Vertex, &self.uvs),
            &Attribute::UvSet(set) if set == 0 || self.format.is_none() => self.values(&Attribute::Uv, None),
            &Attribute::UvSet(set) => self
                .further_uvs(set)
                .unwrap_or_else(|| lacking(&format!("uv set {set}"), Values::constant(Vec4::W), "it reads 0")),
            &Attribute::UpwardUv(set) => self.upward_uvs(set),
            Attribute::DownwardUv if self.format == Some(Format::Obj) => {
                self.values(&Attribute::Uv, None).upside_down()
            }
            Attribute::DownwardUv => self.values(&Attribute::Uv, None),
            Attribute::LinearColour => self.linear_colours(),
            Attribute::Colour if self.colours.is_empty() => {
                lacking("colours", Values::constant(Vec4::ONE), "they read white")
            }
            Attribute::Colour => Values::new(Rate::Vertex, &self.colours),
            Attribute::Tangent if self.tangents.is_empty() => {
                // A normal map's green points up the picture, whichever way the file counts v.
                let uvs = self.upward_uvs(0);
                let tangents = self.tangents_from(&self.normals_or_default(), bytemuck::cast_slice(&uvs.data));
                Values::new(Rate::Vertex, &tangents)
            }
            Attribute::Tangent => Values::new(Rate::Vertex, &self.tangents),
            Attribute::TargetPosition if self.target_positions.is_empty() => {
                lacking("morph target", self.values(&Attribute::Position, None), "it is its own")
            }
            Attribute::TargetPosition => Values::new(Rate::Vertex, &self.target_positions),
            Attribute::TargetColour if self.target_colours.is_empty() => self.values(&Attribute::Colour, None),
            Attribute::TargetColour => Values::new(Rate::Vertex, &self.target_colours),
            Attribute::VertexIndex => Values::generate(Rate::Vertex, self.vertex_count(), |index| index as f32),
            Attribute::InstanceIndex => match placement {
                Some(placement) => Values::generate(Rate::Instance, placement.count(), |index| index as f32),
                None => Values::constant(Vec4::W),
            },
            Attribute::InstanceRandom => each_instance(&|index| random(placement.map_or(0, Placement::seed), index)),
            Attribute::InstanceRow(row) => each_instance(&|index| {
                placement.map_or(Mat4::IDENTITY, |placement| placement.matrix(index)).row(usize::from(*row).min(3))
            }),
            Attribute::Named(name) if name == "restPosition" && !self.positions.is_empty() => {
                Values::new(Rate::Vertex, &self.positions)
            }
            Attribute::Named(name) => self
                .property(name)
                .unwrap_or_else(|| lacking(&format!("attribute `{name}`"), Values::constant(Vec4::W), "it reads 0")),
            // The engine puts the storage buffer in its place.
            Attribute::Stored(_) => Values::constant(Vec4::W),
            Attribute::Data(_) => lacking("arrays", Values::constant(Vec4::W), "its data reads 0"),
            Attribute::Constant(value) => Values::constant(Vec4::from(*value)),
            &Attribute::Random { low, high, seed, per_instance } => {
                let element = |index| Vec4::from(low) + (Vec4::from(high) - Vec4::from(low)) * random(seed, index);
                if per_instance { each_instance(&element) } else { each_vertex(&element) }
            }
            Attribute::Feedback { start, .. } => self.values(start, placement),
        }
    }

    pub(super) fn normals_or_default(&self) -> Cow<'_, [Vec3]> {
        if self.normals.is_empty() { self.smooth_normals().into() } else { self.normals.as_slice().into() }
    }

    fn counts_v_from_top(&self) -> bool {
        self.format == Some(Format::Gltf)
    }

    fn further_uvs(&self, set: u8) -> Option<Values> {
        let (components, data) = self.named.get(&format!("TEXCOORD_{set}"))?.clone();
        Some(Values { components, data, rate: Rate::Vertex, note: None })
    }

    fn upward_uvs(&self, set: u8) -> Values {
        let further = (1..=set).rev().find_map(|set| self.further_uvs(set));
        let uvs = further.unwrap_or_else(|| self.values(&Attribute::Uv, None));
        if self.counts_v_from_top() { uvs.upside_down() } else { uvs }
    }

    fn linear_colours(&self) -> Values {
        let mut colours = self.values(&Attribute::Colour, None);
        if matches!(self.format, Some(Format::Obj | Format::Ply)) {
            for channel in colours.data.chunks_mut(4).flat_map(|colour| &mut colour[..3]) {
                *channel = super::srgb_to_linear(*channel);
            }
        }
        colours
    }

    /// Seen from the front; a mesh that lies flat is seen from above.
    pub(super) fn uvs_or_default(&self) -> Cow<'_, [Vec2]> {
        if !self.uvs.is_empty() {
            return self.uvs.as_slice().into();
        }
        let bounds = self.bounds.unwrap_or_default();
        let uv = |position: &Vec3| {
            let within = (*position - bounds.min) / bounds.size().max(Vec3::splat(f32::MIN_POSITIVE));
            let up = if bounds.size().y > 0.0 { within.y } else { 1.0 - within.z };
            Vec2::new(within.x, if self.counts_v_from_top() { 1.0 - up } else { up })
        };
        self.placed_positions().iter().map(uv).collect()
    }

    /// `size` also finds glTF's `_SIZE`, and `velocity` finds PLY's `velocity_x`, `velocity_y`, ...
    fn property(&self, name: &str) -> Option<Values> {
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        let find = |wanted: &str| {
            self.named.get(wanted).or_else(|| self.named.iter().find(|it| plain(it.0) == plain(wanted)).map(|it| it.1))
        };
        let (components, data) = find(name).cloned().or_else(|| {
            ["xyzw", "0123", "rgba"].into_iter().find_map(|suffixes| {
                let column = |suffix| find(&format!("{name}{suffix}")).filter(|column| column.0 == 1);
                let columns: Vec<_> = suffixes.chars().map_while(column).collect();
                let data =
                    (0..columns.first()?.1.len()).flat_map(|row| columns.iter().map(move |column| column.1[row]));
                Some((columns.len(), data.collect()))
            })
        })?;
        Some(Values { components, data, rate: Rate::Vertex, note: None })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::asset::Bounds;

    fn pair() -> Mesh {
        let positions = vec![Vec3::new(-1.0, 2.0, 0.0), Vec3::new(3.0, 4.0, 0.0)];
        let named = [("velocity_x", [1.0, 2.0]), ("velocity_y", [3.0, 4.0]), ("_SIZE", [5.0, 6.0])];
        let named = named.into_iter().map(|(name, data)| (name.into(), (1, data.to_vec()))).collect();
        Mesh { bounds: Bounds::around(positions.clone()), positions, named, title: "a.ply".into(), ..Mesh::default() }
    }

    #[test]
    fn properties_are_found_as_files_spell_them() {
        let named = |name: &str| pair().values(&Attribute::Named(name.into()), None);
        assert_eq!(named("velocity").data, [1.0, 3.0, 2.0, 4.0]);
        assert_eq!(named("size").data, [5.0, 6.0]);
        assert_eq!(named("phase").note.unwrap(), "a.ply has no attribute `phase`, so it reads 0");
    }

    #[test]
    fn missing_uvs_span_the_mesh() {
        let uvs = pair().values(&Attribute::Uv, None);
        assert_eq!(uvs.data, [0.0, 0.0, 1.0, 1.0]);
        assert!(uvs.note.is_some());
        let mut reversed = Vec::new();
        uvs.gather(&[1, 0], &mut reversed);
        assert_eq!(reversed, [1.0, 1.0, 0.0, 0.0]);
    }

    #[test]
    fn each_host_has_its_own_way_with_uvs_and_colours() {
        let values = |format: Option<Format>, attribute: Attribute| {
            let mut mesh = Mesh { format, uvs: vec![Vec2::splat(0.25)], colours: vec![Vec4::splat(0.5)], ..pair() };
            mesh.named.insert("TEXCOORD_1".into(), (2, vec![0.0, 0.125]));
            mesh.values(&attribute, None).data[1]
        };
        let (gltf, obj) = (Some(Format::Gltf), Some(Format::Obj));
        assert_eq!([0, 1, 2].map(|set| values(gltf, Attribute::UvSet(set))), [0.25, 0.125, 0.0]);
        assert_eq!([0, 1, 2].map(|set| values(gltf, Attribute::UpwardUv(set))), [0.75, 0.875, 0.875]);
        assert_eq!([values(obj, Attribute::UpwardUv(0)), values(None, Attribute::UvSet(2))], [0.25; 2]);
        assert_eq!([gltf, obj].map(|format| values(format, Attribute::DownwardUv)), [0.25, 0.75]);
        assert_eq!(values(gltf, Attribute::LinearColour), 0.5);
        assert!((values(obj, Attribute::LinearColour) - 0.21404).abs() < 1e-5);
    }

    #[test]
    fn a_mean_normal_ignores_the_faces_areas() {
        let positions = vec![Vec3::ZERO, Vec3::X, Vec3::Y * 9.0, Vec3::Z];
        let fold = Mesh { positions, indices: vec![0, 1, 2, 1, 0, 3], ..Mesh::default() };
        let normal = Vec3::from_slice(&fold.values(&Attribute::MeanNormal, None).data);
        assert!(normal.abs_diff_eq(Vec3::new(0.0, 1.0, 1.0).normalize(), 1e-6), "{normal}");
    }

    #[test]
    fn random_values_fill_their_range() {
        let mesh = Mesh::load(&crate::plan::Geometry::Vertices(2000)).unwrap();
        let values =
            mesh.values(&Attribute::Random { low: [2.0; 4], high: [4.0; 4], seed: 1, per_instance: false }, None);
        assert!(values.data.iter().all(|value| (2.0..4.0).contains(value)));
        let mean = values.data.iter().sum::<f32>() / 8000.0;
        assert!((mean - 3.0).abs() < 0.03, "{mean}");
    }
}
