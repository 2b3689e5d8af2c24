//! What a scene's objects turned out to need, for the panel that edits them.

use super::{Build, ControlKind};
use crate::plan::{Geometry, Plan, uniform_of};
use crate::syntax::Type;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Debug, Default)]
pub struct ObjectFacts {
    /// Those that the user can set, in the order of the code.
    pub samplers: Vec<String>,
    pub covers_screen: bool,
    /// All of its code is a captured library's.
    pub is_library: bool,
}

impl Build {
    /// By the offset in the scene at which each object, or each part of one, is written.
    pub fn object_facts(&self) -> FxHashMap<usize, ObjectFacts> {
        let offered = self.controls.iter().filter(|control| matches!(control.kind, ControlKind::Texture(_)));
        let offered: FxHashSet<_> = offered.map(|control| uniform_of(&control.name)).collect();
        // Objects that share their stages share the answer, which takes a walk through their code.
        let mut libraries = FxHashMap::default();
        let mut all = FxHashMap::<_, ObjectFacts>::default();
        for (id, draw) in self.plan.iter().flat_map(Plan::draws) {
            let Some(place) = &draw.shaders.source.scene_object else { continue };
            let facts = all.entry(place.range.start).or_default();
            let stages: Vec<usize> = draw.shaders.stages.values().copied().collect();
            for shader in stages.iter().map(|at| &self.shaders[*at]) {
                for slot in shader.slots.iter().filter(|slot| matches!(slot.ty, Type::Opaque(_))) {
                    let is_wanted = shader.unit.is_users(slot.symbol) || shader.unit.reachable().contains(&slot.symbol);
                    let is_offered = offered.contains(&*slot.name) || offered.contains(&*slot.glsl);
                    if is_wanted && is_offered && !facts.samplers.contains(&slot.name) {
                        facts.samplers.push(slot.name.clone());
                    }
                }
            }
            facts.covers_screen = draw.geometry == Geometry::FullScreen;
            facts.is_library =
                *libraries.entry(stages).or_insert_with(|| self.object(id).is_some_and(|object| !object.is_users));
        }
        all
    }
}
