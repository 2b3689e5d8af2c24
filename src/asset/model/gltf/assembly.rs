//! The chosen parts as one mesh: each a submesh in its node's place, with the rig that moves them.

use super::animation::RigBuilder;
use super::primitive::{Primitive, Run, Surface};
use super::{Document, MOST_ATTRIBUTES, Part};
use crate::asset::{Mesh, ParseError, check_limit, limits};
use crate::plan::Playback;
use glam::{Vec2, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

/// Neighbouring parts of one node, over the same vertices.
struct Group<'a> {
    parts: &'a [&'a Part],
    /// Other primitives of the mesh use those vertices too.
    is_partial: bool,
}

impl Document {
    fn primitive(&self, part: &Part) -> &Primitive {
        &self.root.meshes[part.mesh].primitives[part.primitive]
    }

    fn groups<'a>(&self, parts: &'a [&'a Part]) -> Vec<Group<'a>> {
        let mut users = FxHashMap::<_, usize>::default();
        for (index, mesh) in self.root.meshes.iter().enumerate() {
            mesh.primitives.iter().for_each(|it| *users.entry((index, it.positions())).or_default() += 1);
        }
        let belong_together =
            |a: &&Part, b: &&Part| a.placed == b.placed && self.share_vertices(self.primitive(a), self.primitive(b));
        let group = |parts: &'a [&'a Part]| Group {
            parts,
            is_partial: users[&(parts[0].mesh, self.primitive(parts[0]).positions())] > parts.len(),
        };
        parts.chunk_by(belong_together).map(group).collect()
    }

    /// The limits are for the whole model, however many draws it is shared among.
    pub fn check_size(&self) -> Result<(), ParseError> {
        let parts: Vec<_> = self.outline.parts.iter().collect();
        let (mut all_parts, mut all_vertices, mut all_corners) = (0_usize, 0_usize, 0_usize);
        for Group { parts, is_partial } in self.groups(&parts) {
            let (mut vertices, mut corners) = (0, 0_usize);
            for part in parts {
                let size = self.declared_size(self.primitive(part))?;
                check_limit(size.0, limits::VERTICES, "vertices")?;
                vertices = size.0;
                corners = corners.saturating_add(size.1);
            }
            if is_partial && self.primitive(parts[0]).has_faces() && corners >= 3 {
                vertices = vertices.min(corners);
            }
            let copies = self.root.copy_count(&self.outline.placed[parts[0].placed])?;
            all_parts = all_parts.saturating_add(parts.len().saturating_mul(copies));
            all_vertices = all_vertices.saturating_add(vertices.saturating_mul(copies));
            all_corners = all_corners.saturating_add(corners.saturating_mul(copies));
        }
        check_limit(all_parts, limits::PARTS, "parts")?;
        check_limit(all_vertices, limits::VERTICES, "vertices")?;
        Ok(check_limit(all_corners / 3, limits::TRIANGLES, "triangles")?)
    }

    /// At rest. `None` takes all parts.
    pub fn mesh(&self, chosen: Option<&[u32]>, playback: &Playback) -> Result<Mesh, ParseError> {
        let parts: Vec<_> = match chosen {
            Some(chosen) => chosen.iter().filter_map(|&part| self.outline.parts.get(part as usize)).collect(),
            None => self.outline.parts.iter().collect(),
        };
        let groups = self.groups(&parts);
        let mut rig = RigBuilder::new(self, playback)?;
        let mut whole = Mesh::default();
        for (group, surface) in groups.iter().zip(self.surfaces(&groups, &rig)?) {
            let Surface { mesh, deformation } = Arc::unwrap_or_clone(surface);
            if mesh.positions.is_empty() {
                continue;
            }
            let at = group.parts[0].placed;
            let (placed, mover) = (&self.outline.placed[at], rig.mover_of(at)?);
            let copies = self.copies(placed)?;
            for (mesh, copy) in std::iter::repeat_n(mesh, copies.len()).zip(copies) {
                if let Some(deformation) = &deformation {
                    rig.deform(whole.positions.len(), group.parts[0], deformation.clone())?;
                }
                whole.append(mesh.placed_at(placed.matrix * copy, mover.map(|node| (node, copy))))?;
            }
            check_limit(whole.named.len(), MOST_ATTRIBUTES, "attributes")?;
        }
        // A part reads the same whether or not it is drawn with the others, and only what all lack brings a note.
        let is_anywhere = |name| self.outline.parts.iter().any(|it| self.primitive(it).attributes.contains_key(name));
        if is_anywhere("TEXCOORD_0") {
            whole.uvs.resize(whole.positions.len(), Vec2::ZERO);
        }
        if is_anywhere("COLOR_0") {
            whole.colours.resize(whole.positions.len(), Vec4::ONE);
        }
        whole.take_rig(rig.finish()?);
        if whole.submeshes.len() > limits::SUBMESHES {
            whole = Mesh { crowded: true, ..whole.baked() };
        }
        Ok(Mesh { has_materials: !self.root.materials.is_empty(), ..whole })
    }

    /// One for each group. What several nodes use alike is read once.
    fn surfaces(&self, groups: &[Group], rig: &RigBuilder) -> Result<Vec<Arc<Surface>>, ParseError> {
        let (mut runs, mut known) = (Vec::new(), FxHashMap::default());
        let run_of = |&Group { parts, is_partial }: &Group| {
            let placed = &self.outline.placed[parts[0].placed];
            let node = self.root.node_of(placed);
            let own_weights = node.and_then(|node| node.weights.as_deref());
            let run = Run {
                primitives: parts.iter().map(|part| self.primitive(part)).collect(),
                is_partial,
                weights: own_weights.unwrap_or(&self.root.meshes[parts[0].mesh].weights),
                weights_change: placed.node.is_some_and(|node| rig.changes_weights(node)),
                has_skin: node.is_some_and(|node| node.skin.is_some()),
            };
            let primitives: Vec<_> = parts.iter().map(|part| part.primitive).collect();
            let key = (parts[0].mesh, primitives, own_weights.and(placed.node), run.weights_change, run.has_skin);
            *known.entry(key).or_insert_with(|| {
                runs.push(run);
                runs.len() - 1
            })
        };
        let wanted: Vec<usize> = groups.iter().map(run_of).collect();
        let offsets = AtomicUsize::new(0);
        // Gathered in order first, so that a broken model always gives the same error.
        let read: Vec<_> = runs.par_iter().map(|run| self.surface(run, &offsets).map(Arc::new)).collect();
        let surfaces = read.into_iter().collect::<Result<Vec<_>, _>>()?;
        Ok(wanted.into_iter().map(|run| surfaces[run].clone()).collect())
    }
}
