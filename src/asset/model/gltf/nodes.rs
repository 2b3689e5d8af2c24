//! Where the scene's nodes put their meshes.

use super::{Document, Root, item};
use crate::asset::ParseError;
use crate::asset::rig::Transform;
use glam::{Mat4, Quat, Vec3, Vec4};
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub struct Scene {
    #[serde(default)]
    nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    mesh: Option<usize>,
    pub skin: Option<usize>,
    pub matrix: Option<Mat4>,
    translation: Vec3,
    rotation: Quat,
    scale: Option<Vec3>,
    /// Of its mesh's morph targets.
    pub weights: Option<Vec<f32>>,
    extensions: Extensions,
}

#[derive(Default, Deserialize)]
struct Extensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    visibility: Option<Visibility>,
}

#[derive(Deserialize)]
struct Instancing {
    attributes: BTreeMap<String, usize>,
}

#[derive(Deserialize)]
struct Visibility {
    visible: Option<bool>,
}

/// A node of the scene.
pub struct Placed {
    /// `None` in a file with no scene.
    pub node: Option<usize>,
    /// Among the placed nodes, of which it is an earlier one.
    pub parent: Option<usize>,
    pub mesh: Option<usize>,
    /// The node's, after those of its parents.
    pub matrix: Mat4,
}

impl Node {
    pub fn transform(&self) -> Transform {
        let own = (self.scale.unwrap_or(Vec3::ONE), self.rotation, self.translation);
        let (scale, rotation, translation) = self.matrix.map_or(own, |matrix| matrix.to_scale_rotation_translation());
        Transform { translation, rotation, scale }
    }

    /// Its weights, or else its mesh's.
    pub fn morph_weights<'a>(&'a self, root: &'a Root) -> &'a [f32] {
        let of_mesh = || self.mesh.and_then(|mesh| root.meshes.get(mesh)).map_or(&[][..], |mesh| &mesh.weights);
        self.weights.as_deref().unwrap_or_else(of_mesh)
    }

    fn instancing(&self) -> Option<&BTreeMap<String, usize>> {
        self.extensions.instancing.as_ref().map(|instancing| &instancing.attributes)
    }
}

impl Root {
    /// A file with no scene gives its meshes as they are.
    pub fn placed_nodes(&self) -> Result<Vec<Placed>, ParseError> {
        let Some(scene) = self.scenes.get(self.scene.unwrap_or(0)) else {
            let alone = |mesh| Placed { node: None, parent: None, mesh: Some(mesh), matrix: Mat4::IDENTITY };
            return Ok((0..self.meshes.len()).map(alone).collect());
        };
        let mut pending: Vec<(usize, Option<usize>)> = scene.nodes.iter().rev().map(|&node| (node, None)).collect();
        let (mut placed, mut seen) = (Vec::<Placed>::new(), vec![false; self.nodes.len()]);
        while let Some((index, parent)) = pending.pop() {
            let node = item(&self.nodes, index, "node")?;
            if std::mem::replace(&mut seen[index], true) {
                return Err(format!("node {index} has two parents, or is its own").into());
            }
            if node.extensions.visibility.as_ref().is_some_and(|it| it.visible == Some(false)) {
                continue;
            }
            let own = node.matrix.unwrap_or_else(|| node.transform().matrix());
            let matrix = parent.map_or(own, |parent| placed[parent].matrix * own);
            if !matrix.is_finite() {
                return Err(format!("the place of node {index} is not a number").into());
            }
            pending.extend(node.children.iter().rev().map(|&child| (child, Some(placed.len()))));
            placed.push(Placed { node: Some(index), parent, mesh: node.mesh, matrix });
        }
        Ok(placed)
    }

    pub fn node_of(&self, placed: &Placed) -> Option<&Node> {
        self.nodes.get(placed.node?)
    }

    /// How many [copies](Document::copies) there are.
    pub fn copy_count(&self, placed: &Placed) -> Result<usize, ParseError> {
        let accessors = self.node_of(placed).and_then(Node::instancing).into_iter().flat_map(BTreeMap::values);
        accessors.into_iter().try_fold(1, |most, &accessor| Ok(self.count_of(accessor)?.max(most)))
    }
}

impl Document {
    /// Within the node, the place of each copy of the mesh that it asks for.
    pub fn copies(&self, placed: &Placed) -> Result<Vec<Mat4>, ParseError> {
        let Some(instancing) = self.root.node_of(placed).and_then(Node::instancing) else {
            return Ok(vec![Mat4::IDENTITY]);
        };
        let column = |name: &str| match instancing.get(name) {
            Some(&accessor) => self.numbers(accessor).map(|numbers| numbers.vectors().collect()),
            None => Ok(Vec::<Vec4>::new()),
        };
        let (scales, rotations, translations) = (column("SCALE")?, column("ROTATION")?, column("TRANSLATION")?);
        let count = scales.len().max(rotations.len()).max(translations.len()).max(1);
        let matrix = |index: usize| {
            let scale = scales.get(index).map_or(Vec3::ONE, |scale| scale.truncate());
            let rotation = rotations.get(index).copied().map_or(Quat::IDENTITY, Quat::from_vec4);
            let translation = translations.get(index).map_or(Vec3::ZERO, |translation| translation.truncate());
            Mat4::from_scale_rotation_translation(scale, rotation, translation)
        };
        Ok((0..count).map(matrix).collect())
    }
}
