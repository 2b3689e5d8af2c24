//! Skins and animations, as a rig that has only the nodes that the chosen parts depend on.

use super::{Document, Part, item};
use crate::asset::channel::{Channel, Interpolation, Property};
use crate::asset::deformation::Deformation;
use crate::asset::rig::{Deformed, Rig, RigNode, Skin};
use crate::asset::{ParseError, check_limit, limits};
use crate::plan::Playback;
use glam::Mat4;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Animation {
    channels: Vec<FileChannel>,
    samplers: Vec<Sampler>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FileChannel {
    sampler: usize,
    target: Target,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Target {
    node: Option<usize>,
    path: String,
}

#[derive(Clone, Deserialize)]
struct Sampler {
    input: usize,
    output: usize,
    interpolation: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FileSkin {
    joints: Vec<usize>,
    inverse_bind_matrices: Option<usize>,
}

/// A channel whose numbers are not read yet.
struct Listed {
    animation: usize,
    sampler: Sampler,
    duration: f32,
}

pub struct RigBuilder<'a> {
    document: &'a Document,
    rig: Rig,
    /// By the file's node. Of several animations of one property, the last is played.
    listed: BTreeMap<(usize, Property), Listed>,
    /// For each of the file's nodes.
    parents: Vec<Option<usize>>,
    /// For each placed node: whether it or one above it is animated.
    moves: Vec<bool>,
    /// From the file's indices to the rig's.
    nodes: FxHashMap<usize, usize>,
    skins: FxHashMap<usize, usize>,
}

/// Blender writes an animation for each object that moves, and those are meant to play together.
/// Animations that share a node are alternatives, such as a walk and a run.
fn usual_animations(animations: &[Value]) -> Vec<u32> {
    let mut owners = FxHashMap::default();
    for (index, animation) in animations.iter().enumerate() {
        let nodes =
            animation["channels"].as_array().into_iter().flatten().filter_map(|it| it["target"]["node"].as_u64());
        for node in nodes {
            if *owners.entry(node).or_insert(index) != index {
                return vec![0];
            }
        }
    }
    (0..animations.len() as u32).collect()
}

fn in_animation(document: &Document, animation: usize, error: ParseError) -> ParseError {
    format!("animation `{}` cannot be played: {}", document.outline.animations[animation], error.message).into()
}

fn list_channels(
    document: &Document,
    index: usize,
    listed: &mut BTreeMap<(usize, Property), Listed>,
) -> Result<(), ParseError> {
    let animation = Animation::deserialize(&document.root.animations[index]).map_err(|error| error.to_string())?;
    let (mut duration, mut found) = (0.0_f32, Vec::new());
    for FileChannel { sampler, target } in &animation.channels {
        let (node, property) = match (target.node, target.path.as_str()) {
            (Some(node), "translation") => (node, Property::Translation),
            (Some(node), "rotation") => (node, Property::Rotation),
            (Some(node), "scale") => (node, Property::Scale),
            (Some(node), "weights") => (node, Property::Weights),
            _ => continue,
        };
        let sampler = item(&animation.samplers, *sampler, "sampler")?;
        let Some(last) = document.root.count_of(sampler.input)?.checked_sub(1) else { continue };
        duration = duration.max(document.numbers_within(sampler.input, last..last + 1)?.data[0]);
        found.push(((node, property), sampler.clone()));
    }
    listed.extend(found.into_iter().map(|(key, sampler)| (key, Listed { animation: index, sampler, duration })));
    Ok(())
}

impl<'a> RigBuilder<'a> {
    pub fn new(document: &'a Document, playback: &Playback) -> Result<Self, ParseError> {
        let (root, mut listed) = (&document.root, BTreeMap::new());
        let chosen = playback.animations.clone().unwrap_or_else(|| usual_animations(&root.animations));
        for animation in chosen.into_iter().map(|it| it as usize).filter(|it| *it < root.animations.len()) {
            list_channels(document, animation, &mut listed)
                .map_err(|error| in_animation(document, animation, error))?;
        }
        let mut parents = vec![None; root.nodes.len()];
        for (index, node) in root.nodes.iter().enumerate() {
            node.children.iter().filter(|it| **it < root.nodes.len()).for_each(|&child| parents[child] = Some(index));
        }
        let is_moved = |node| listed.range((node, Property::Translation)..(node, Property::Weights)).next().is_some();
        let mut moves = Vec::<bool>::new();
        for placed in &document.outline.placed {
            moves.push(placed.node.is_some_and(is_moved) || placed.parent.is_some_and(|parent| moves[parent]));
        }
        let rig = Rig { playback: playback.clone(), ..Rig::default() };
        Ok(Self { document, rig, listed, parents, moves, nodes: FxHashMap::default(), skins: FxHashMap::default() })
    }

    pub fn changes_weights(&self, node: usize) -> bool {
        self.listed.contains_key(&(node, Property::Weights))
    }

    /// The rig's node for a placed one, if the animation moves it.
    pub fn mover_of(&mut self, placed: usize) -> Result<Option<usize>, ParseError> {
        match self.document.outline.placed[placed].node {
            Some(node) if self.moves[placed] => self.node(node).map(Some),
            _ => Ok(None),
        }
    }

    /// Adds a part's vertices, which start at `first` in the mesh.
    pub fn deform(&mut self, first: usize, part: &Part, deformation: Arc<Deformation>) -> Result<(), ParseError> {
        let root = &self.document.root;
        let placed = &self.document.outline.placed[part.placed];
        let node = match placed.node {
            Some(node) => self.node(node)?,
            None => {
                self.rig.nodes.push(RigNode { weights: root.meshes[part.mesh].weights.clone(), ..RigNode::default() });
                self.rig.nodes.len() - 1
            }
        };
        let skin = match root.node_of(placed).and_then(|node| node.skin).zip(deformation.influences.last_joint) {
            Some((index, last_joint)) => {
                let skin = self.skin(index)?;
                let count = self.rig.skins[skin].joints.len();
                if last_joint as usize >= count {
                    return Err(format!("a vertex follows joint {last_joint}, and skin {index} has {count}").into());
                }
                Some(skin)
            }
            None => None,
        };
        self.rig.deformed.push(Deformed { first, node, skin, deformation });
        Ok(())
    }

    /// Adds a node if it is new, after those above it.
    fn node(&mut self, index: usize) -> Result<usize, ParseError> {
        let root = &self.document.root;
        item(&root.nodes, index, "node")?;
        let upwards = std::iter::successors(Some(index), |node| self.parents[*node]);
        let new: Vec<_> =
            upwards.take_while(|node| !self.nodes.contains_key(node)).take(root.nodes.len() + 1).collect();
        if new.len() > root.nodes.len() {
            return Err(format!("a node above node {index} is its own parent").into());
        }
        for index in new.into_iter().rev() {
            let node = &root.nodes[index];
            let is_animated =
                self.listed.range((index, Property::Translation)..(index, Property::Weights)).next().is_some();
            self.rig.nodes.push(RigNode {
                parent: self.parents[index].map(|parent| self.nodes[&parent]),
                transform: node.transform(),
                matrix: node.matrix.filter(|_| !is_animated),
                weights: node.morph_weights(root).iter().take(limits::MORPH_TARGETS).copied().collect(),
            });
            self.nodes.insert(index, self.rig.nodes.len() - 1);
        }
        Ok(self.nodes[&index])
    }

    fn skin(&mut self, index: usize) -> Result<usize, ParseError> {
        if let Some(&known) = self.skins.get(&index) {
            return Ok(known);
        }
        let described = item(&self.document.root.skins, index, "skin")?;
        let skin = FileSkin::deserialize(described).map_err(|error| format!("skin {index}: {error}"))?;
        let count = skin.joints.len();
        let inverse_binds = match skin.inverse_bind_matrices {
            None => vec![Mat4::IDENTITY; count],
            Some(accessor) => {
                let there = self.document.root.count_of(accessor)?;
                let numbers = self.document.numbers_within(accessor, 0..count.min(there))?;
                if numbers.components != 16 || there < count {
                    return Err(format!("skin {index} lacks a matrix for some of its joints").into());
                }
                numbers.data.as_chunks::<16>().0.iter().map(Mat4::from_cols_array).collect()
            }
        };
        let joints = skin.joints.into_iter().map(|joint| self.node(joint)).collect::<Result<_, _>>()?;
        self.rig.skins.push(Skin { joints, inverse_binds });
        self.skins.insert(index, self.rig.skins.len() - 1);
        Ok(self.rig.skins.len() - 1)
    }

    pub fn finish(mut self) -> Result<Rig, ParseError> {
        let mut total = 0;
        for (&(node, property), listed) in &self.listed {
            let Some(&node) = self.nodes.get(&node) else { continue };
            let channel = self.channel(node, property, listed);
            let channel = channel.map_err(|error| in_animation(self.document, listed.animation, error))?;
            // Any number of channels can name one accessor.
            total += channel.times.len() + channel.values.len();
            check_limit(total, limits::ANIMATION_NUMBERS, "numbers in an animation")?;
            self.rig.channels.push(channel);
        }
        Ok(self.rig)
    }

    fn channel(&self, node: usize, property: Property, listed: &Listed) -> Result<Channel, ParseError> {
        let Listed { sampler, duration, .. } = listed;
        let (times, values) = (self.document.numbers(sampler.input)?, self.document.numbers(sampler.output)?.data);
        let (interpolation, per_key) = match sampler.interpolation.as_deref() {
            Some("STEP") => (Interpolation::Step, 1),
            Some("CUBICSPLINE") => (Interpolation::Cubic, 3),
            _ => (Interpolation::Linear, 1),
        };
        let elements = times.count() * per_key;
        let width = match property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::Weights => (values.len() / elements).clamp(1, limits::MORPH_TARGETS),
        };
        if times.components != 1 || values.len() != elements * width {
            return Err(format!("a channel has {} numbers for {} keys", values.len(), times.count()).into());
        }
        if !times.data.iter().chain(&values).all(|number| number.is_finite()) {
            return Err("one of its keys is not a number".into());
        }
        Ok(Channel { node, property, interpolation, duration: *duration, width, times: times.data, values })
    }
}
