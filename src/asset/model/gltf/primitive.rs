//! A mesh's primitives, as vertices and triangles in the mesh's own coordinates.

use super::accessor::Numbers;
use super::draco::{Compressed, Decoded};
use super::extensions::UvTransforms;
use super::{Document, MOST_ATTRIBUTES};
use crate::asset::deformation::{Deformation, Influences, MorphTarget};
use crate::asset::model::{no_such, strip_triangles};
use crate::asset::{Mesh, ParseError, check_limit, limits};
use ::gltf::json::mesh::{LINE_LOOP, LINE_STRIP, LINES, TRIANGLE_FAN, TRIANGLE_STRIP, TRIANGLES};
use glam::{Vec2, Vec3, Vec4Swizzles};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[derive(Deserialize)]
pub struct Primitive {
    pub attributes: BTreeMap<String, usize>,
    #[serde(default)]
    targets: Vec<BTreeMap<String, usize>>,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    mode: Option<u32>,
    #[serde(default)]
    extensions: Extensions,
}

#[derive(Default, Deserialize)]
struct Extensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    draco: Option<Compressed>,
}

impl Primitive {
    pub fn positions(&self) -> Option<usize> {
        self.attributes.get("POSITION").copied()
    }

    pub fn has_faces(&self) -> bool {
        matches!(self.mode, None | Some(TRIANGLES | TRIANGLE_STRIP | TRIANGLE_FAN))
    }

    pub fn has_lines(&self) -> bool {
        matches!(self.mode, Some(LINES | LINE_LOOP | LINE_STRIP))
    }
}

/// Primitives over the same vertices, and how a node uses them.
pub struct Run<'a> {
    pub primitives: Vec<&'a Primitive>,
    /// Other primitives use these vertices too, so only those with a face here are kept.
    pub is_partial: bool,
    /// Of the morph targets, at rest.
    pub weights: &'a [f32],
    pub weights_change: bool,
    pub has_skin: bool,
}

#[derive(Clone)]
pub struct Surface {
    pub mesh: Mesh,
    pub deformation: Option<Arc<Deformation>>,
}

/// Reads attributes for the vertices that are kept.
struct Columns<'a> {
    document: &'a Document,
    primitive: &'a Primitive,
    decoded: Option<Decoded<'a>>,
    /// In the file.
    count: usize,
    /// `None` keeps all, in their order.
    kept: Option<Vec<u32>>,
}

impl Columns<'_> {
    fn attribute(&self, name: &str) -> Result<Option<Numbers>, ParseError> {
        let Some(&accessor) = self.primitive.attributes.get(name) else { return Ok(None) };
        let decoded = self.decoded.as_ref().map_or(Ok(None), |it| it.numbers(self.document, name, accessor))?;
        let numbers = match (decoded, &self.kept) {
            (Some(numbers), Some(kept)) => numbers.gathered(kept, 0),
            (Some(numbers), None) => numbers,
            (None, _) => self.plain(name, accessor)?,
        };
        check_limit(numbers.components, 4, "components")?;
        Ok(Some(numbers))
    }

    fn plain(&self, name: &str, accessor: usize) -> Result<Numbers, ParseError> {
        let count = self.document.root.count_of(accessor)?;
        if count != self.count {
            return Err(format!("{name} has {count} values for {} vertices", self.count).into());
        }
        let Some(kept) = &self.kept else { return self.document.numbers(accessor) };
        let [first, last] = [kept.iter().min(), kept.iter().max()].map(|it| it.map_or(0, |it| *it as usize));
        Ok(self.document.numbers_within(accessor, first..last + 1)?.gathered(kept, first))
    }
}

impl Document {
    /// Exporters write a primitive for each material, all over the same vertices.
    pub fn share_vertices(&self, a: &Primitive, b: &Primitive) -> bool {
        let is_plain = a.extensions.draco.is_none() && b.extensions.draco.is_none();
        is_plain
            && a.attributes == b.attributes
            && a.targets == b.targets
            && self.uv_transforms(a) == self.uv_transforms(b)
    }

    fn uv_transforms(&self, primitive: &Primitive) -> Option<&UvTransforms> {
        self.uv_transforms.get(primitive.material?)
    }

    /// How many vertices and corners of faces the accessors say that it has.
    pub fn declared_size(&self, primitive: &Primitive) -> Result<(usize, usize), ParseError> {
        let vertices = primitive.positions().map_or(Ok(0), |accessor| self.root.count_of(accessor))?;
        Ok((vertices, primitive.indices.map_or(Ok(vertices), |accessor| self.root.count_of(accessor))?))
    }

    /// `offsets` counts what the morph targets of the whole mesh hold so far.
    pub fn surface(&self, run: &Run, offsets: &AtomicUsize) -> Result<Surface, ParseError> {
        let primitive = run.primitives[0];
        check_limit(primitive.attributes.len(), MOST_ATTRIBUTES, "attributes")?;
        check_limit(primitive.targets.len(), limits::MORPH_TARGETS, "morph targets")?;
        let (declared, corners) = self.declared_size(primitive)?;
        let decoded =
            primitive.extensions.draco.as_ref().map(|it| self.decompress(it, declared, corners)).transpose()?;
        let count = decoded.as_ref().map_or(declared, Decoded::vertex_count);
        let mut indices = Vec::new();
        for primitive in &run.primitives {
            indices.append(&mut self.triangles(primitive, decoded.as_ref(), count)?);
            check_limit(indices.len() / 3, limits::TRIANGLES, "triangles")?;
        }

        let is_used = |target: &usize| run.weights_change || run.weights.get(*target).is_some_and(|it| *it != 0.0);
        let targets: Vec<usize> = (0..primitive.targets.len()).filter(is_used).collect();
        let has_skin = run.has_skin && primitive.attributes.contains_key("JOINTS_0");
        let deforms = has_skin || !targets.is_empty();
        let has_normals = primitive.attributes.contains_key("NORMAL");
        // Faces that lie in one plane at rest need not stay so, and each gets vertices of its own.
        let is_faceted = deforms && !has_normals && !indices.is_empty();
        let kept = if is_faceted {
            check_limit(indices.len(), limits::VERTICES, "vertices")?;
            let in_order = (0..indices.len() as u32).collect();
            Some(std::mem::replace(&mut indices, in_order))
        } else {
            (run.is_partial && !indices.is_empty()).then(|| renumber(&mut indices))
        };

        let columns = Columns { document: self, primitive, decoded, count, kept };
        let mut mesh = Mesh { indices, ..self.vertices(&columns, run.weights)? };
        // So glTF asks: with no normals, faces are flat and tangents are ignored.
        if !has_normals {
            mesh.tangents.clear();
            if deforms {
                mesh.normals = vec![Vec3::Z; mesh.positions.len()];
            } else {
                mesh.flatten_normals(|_| true);
            }
        }
        if !deforms {
            return Ok(Surface { mesh, deformation: None });
        }
        let deformation = Deformation {
            positions: mesh.positions.clone(),
            normals: mesh.normals.clone(),
            tangents: mesh.tangents.clone(),
            is_faceted,
            targets: targets.into_iter().map(|it| morph_target(&columns, it, offsets)).collect::<Result<_, _>>()?,
            influences: if has_skin { influences(&mesh)? } else { Influences::default() },
        };
        Ok(Surface { mesh, deformation: Some(Arc::new(deformation)) })
    }

    /// Morph targets reach positions, normals and tangents through the deformation. The rest take `weights` here.
    fn vertices(&self, columns: &Columns, weights: &[f32]) -> Result<Mesh, ParseError> {
        let (mut mesh, primitive) = (Mesh::default(), columns.primitive);
        for name in primitive.attributes.keys() {
            let Some(mut numbers) = columns.attribute(name)? else { continue };
            let is_deformed = matches!(name.as_str(), "POSITION" | "NORMAL" | "TANGENT");
            for (target, &weight) in primitive.targets.iter().zip(weights) {
                if let Some(&offsets) = target.get(name).filter(|_| weight != 0.0 && !is_deformed) {
                    add_weighted(&mut numbers, &columns.plain(name, offsets)?, weight);
                }
            }
            match (name.as_str(), name.strip_prefix("TEXCOORD_").and_then(|set| set.parse().ok())) {
                ("POSITION", _) => mesh.positions = numbers.into_triples(),
                ("NORMAL", _) => mesh.normals = numbers.into_triples(),
                ("TANGENT", _) => mesh.tangents = numbers.vectors().collect(),
                ("COLOR_0", _) => mesh.colours = numbers.vectors().collect(),
                (_, Some(0)) => mesh.uvs = self.uvs(primitive, 0, &numbers),
                (_, Some(set)) => {
                    let uvs = bytemuck::cast_slice(&self.uvs(primitive, set, &numbers)).to_vec();
                    mesh.named.insert(name.clone(), (2, uvs));
                }
                _ => _ = mesh.named.insert(name.clone(), (numbers.components, numbers.data)),
            }
        }
        Ok(mesh)
    }

    /// Quantised uvs mean nothing without their material's texture transform, which holds their range.
    /// With any others, that transform only places the material's own pictures.
    fn uvs(&self, primitive: &Primitive, set: u64, numbers: &Numbers) -> Vec<Vec2> {
        let uvs = numbers.vectors().map(|uv| uv.xy());
        match self.uv_transforms(primitive).and_then(|transforms| transforms.for_set(set)) {
            Some(transform) if numbers.quantised => uvs.map(|uv| transform.transform_point2(uv)).collect(),
            _ => uvs.collect(),
        }
    }

    /// Three indices for each, among `count` vertices. Points and lines have none.
    fn triangles(
        &self,
        primitive: &Primitive,
        decoded: Option<&Decoded>,
        count: usize,
    ) -> Result<Vec<u32>, ParseError> {
        let (mut corners, mode) = match (decoded, primitive.indices) {
            (Some(decoded), _) => (decoded.corners(), None),
            (None, Some(accessor)) => (self.indices(accessor)?, primitive.mode),
            (None, None) => ((0..count as u32).collect(), primitive.mode),
        };
        if let Some(wrong) = corners.iter().copied().max().filter(|&corner| corner as usize >= count) {
            return Err(no_such("vertex", wrong, count).into());
        }
        Ok(match mode.unwrap_or(TRIANGLES) {
            TRIANGLES => {
                corners.truncate(corners.len() / 3 * 3);
                corners
            }
            TRIANGLE_STRIP => strip_triangles(&corners).flatten().collect(),
            TRIANGLE_FAN => corners.windows(3).flat_map(|three| [corners[0], three[1], three[2]]).collect(),
            _ => Vec::new(),
        })
    }
}

/// The vertices that the indices name, in order. The indices then count among those alone.
fn renumber(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    indices.iter_mut().for_each(|index| *index = used.partition_point(|vertex| vertex < index) as u32);
    used
}

fn add_weighted(numbers: &mut Numbers, offsets: &Numbers, weight: f32) {
    for (element, offset) in numbers.data.chunks_mut(numbers.components).zip(offsets.data.chunks(offsets.components)) {
        element.iter_mut().zip(offset).for_each(|(value, offset)| *value += offset * weight);
    }
}

fn morph_target(columns: &Columns, index: usize, total: &AtomicUsize) -> Result<MorphTarget, ParseError> {
    let offsets = |name: &str| -> Result<Vec<(u32, Vec3)>, ParseError> {
        let Some(&accessor) = columns.primitive.targets[index].get(name) else { return Ok(Vec::new()) };
        let all = columns.plain(name, accessor)?.into_triples();
        let moved: Vec<_> = (0..).zip(all).filter(|(_, offset)| *offset != Vec3::ZERO).collect();
        let so_far = total.fetch_add(moved.len(), Relaxed) + moved.len();
        check_limit(so_far, limits::MORPH_OFFSETS, "offsets in morph targets")?;
        Ok(moved)
    };
    Ok(MorphTarget {
        index,
        positions: offsets("POSITION")?,
        normals: offsets("NORMAL")?,
        tangents: offsets("TANGENT")?,
    })
}

/// From `JOINTS_0` and `WEIGHTS_0`, and any further sets.
fn influences(mesh: &Mesh) -> Result<Influences, ParseError> {
    let column =
        |name: &str, set: usize| mesh.named.get(&format!("{name}_{set}")).filter(|it| it.0 == 4).map(|it| &it.1);
    let sets: Vec<_> = (0..).map_while(|set| column("JOINTS", set).zip(column("WEIGHTS", set))).collect();
    if sets.is_empty() {
        return Err("a skinned mesh needs JOINTS_0 and WEIGHTS_0, with four numbers each".into());
    }
    let pairs = (0..mesh.positions.len()).flat_map(|vertex| {
        let four = 4 * vertex..4 * vertex + 4;
        sets.iter().flat_map(move |(joints, weights)| four.clone().map(|at| (joints[at] as u32, weights[at])))
    });
    Ok(Influences::new(4 * sets.len(), pairs.collect()))
}
