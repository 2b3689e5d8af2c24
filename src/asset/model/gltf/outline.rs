//! A model's parts, materials and animations, from its JSON alone: what a scene can choose among.

use super::accessor::layout;
use super::nodes::Placed;
use super::{Material, Root, folder_of, item, name_or_number};
use crate::asset::{ParseError, check_limit, limits, read};
use crate::plan::AssetFile;
use ::gltf::json::accessor::ComponentType;
use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How many models' outlines are remembered.
const KEPT: usize = 256;

pub struct Outline {
    /// In the order of the scene's nodes.
    pub parts: Vec<Part>,
    pub materials: Vec<Material>,
    pub animations: Vec<String>,
    pub(super) placed: Vec<Placed>,
    /// For each placed node.
    node_names: Vec<Option<String>>,
    mesh_names: Vec<Option<String>>,
}

/// One primitive of one node's mesh.
pub struct Part {
    /// Among the outline's own.
    pub material: Option<usize>,
    /// Its uvs have taken their material's transform already.
    pub has_quantised_uvs: bool,
    /// Among the placed nodes.
    pub(super) placed: usize,
    pub(super) mesh: usize,
    pub(super) primitive: usize,
}

struct Remembered {
    path: PathBuf,
    stamp: u64,
    outline: Option<Arc<Outline>>,
}

impl Outline {
    /// `None` for a file that is no glTF model. A broken one, which loading will report, keeps its last good outline.
    pub fn of(file: &AssetFile) -> Option<Arc<Self>> {
        /// The latest is first. A project is built at every key, so this must not read the file each time.
        static RECENT: Mutex<Vec<Remembered>> = Mutex::new(Vec::new());
        if !file.is_gltf() {
            return None;
        }
        let last = match RECENT.lock().iter().find(|known| known.path == file.path) {
            Some(known) if known.stamp == file.stamp => return known.outline.clone(),
            known => known.and_then(|known| known.outline.clone()),
        };
        let new = read(&file.path, |bytes| Self::new(&Root::parse(bytes)?.0, folder_of(&file.path)));
        let outline = new.ok().map(Arc::new).or(last);
        let mut recent = RECENT.lock();
        recent.retain(|known| known.path != file.path);
        recent.insert(0, Remembered { path: file.path.clone(), stamp: file.stamp, outline: outline.clone() });
        recent.truncate(KEPT);
        outline
    }

    pub(super) fn new(root: &Root, folder: &Path) -> Result<Self, ParseError> {
        let placed = root.placed_nodes()?;
        let has_faces = root.meshes.iter().flat_map(|mesh| &mesh.primitives).any(|it| it.has_faces());
        let is_quantised = |accessor: &usize| {
            root.accessors.get(*accessor).is_some_and(|it| layout(it).is_ok_and(|it| it.0 != ComponentType::F32))
        };
        let mut parts = Vec::new();
        for (at, mesh) in placed.iter().enumerate().filter_map(|(at, node)| Some((at, node.mesh?))) {
            let primitives = &item(&root.meshes, mesh, "mesh")?.primitives;
            check_limit(parts.len() + primitives.len(), limits::PARTS, "parts")?;
            for (index, primitive) in primitives.iter().enumerate() {
                let count = primitive.positions().map_or(Ok(0), |accessor| root.count_of(accessor))?;
                // Among surfaces, the ends of lines would show as stray points.
                if count == 0 || (has_faces && primitive.has_lines()) {
                    continue;
                }
                parts.push(Part {
                    material: primitive.material.filter(|material| *material < root.materials.len()),
                    has_quantised_uvs: primitive.attributes.get("TEXCOORD_0").is_some_and(is_quantised),
                    placed: at,
                    mesh,
                    primitive: index,
                });
            }
        }
        let named = |name: &Option<String>| name.clone().filter(|name| !name.is_empty());
        Ok(Self {
            parts,
            materials: (0..root.materials.len()).map(|index| Material::read(root, index, folder)).collect(),
            animations: root
                .animations
                .iter()
                .enumerate()
                .map(|(at, it)| name_or_number(it, "animation", at))
                .collect(),
            node_names: placed.iter().map(|it| named(&root.node_of(it)?.name)).collect(),
            mesh_names: root.meshes.iter().map(|mesh| named(&mesh.name)).collect(),
            placed,
        })
    }

    /// For each part, whether its material, its mesh, its node or a node above that has such a name.
    pub fn parts_named(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<bool> {
        let fits = |name: &Option<String>| is_wanted(name.as_deref().unwrap_or_default());
        let mut nodes = Vec::<bool>::with_capacity(self.placed.len());
        for (placed, name) in self.placed.iter().zip(&self.node_names) {
            nodes.push(fits(name) || placed.parent.is_some_and(|parent| nodes[parent]));
        }
        let by_material = |part: &Part| part.material.is_some_and(|at| is_wanted(&self.materials[at].name));
        let is_named = |part: &Part| nodes[part.placed] || fits(&self.mesh_names[part.mesh]) || by_material(part);
        self.parts.iter().map(is_named).collect()
    }

    /// The names to offer, each once: those of the nodes that hold parts, and then those of their materials.
    pub fn part_names(&self) -> Vec<&str> {
        let node = |part: &Part| self.node_names[part.placed].as_deref().or(self.mesh_names[part.mesh].as_deref());
        let material = |part: &Part| Some(self.materials[part.material?].name.as_str());
        let mut seen = FxHashSet::default();
        let names = self.parts.iter().filter_map(node).chain(self.parts.iter().filter_map(material));
        names.filter(|name| seen.insert(*name)).collect()
    }
}
