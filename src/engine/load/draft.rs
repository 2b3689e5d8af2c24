//! Which programs get a draft, to stand in for them while they compile.
//!
//! That is judged by a program's size, and not by how long its last compile took: a project's first compile has no
//! last one, and one that came from the driver's disk cache says nothing of the next.

use super::{Loaded, Part, PartKind, Slot, feedback};
use crate::engine::{Driver, Show};
use crate::plan::{Program, StageMap, TextureSource, Tool};
use crate::rewrite;
use std::sync::Arc;

/// A program of this size takes about 50 ms on llvmpipe.
const SLOW_SIZE: u64 = 1500;
/// Other drivers take about as long over one of this size.
const SLOW_SIZE_ON_A_GPU: u64 = 4000;
/// `optionNV(inline none)` would gain more, but a quarter of shaders then fail to link, and some draw wrongly.
const NVIDIA_PRAGMAS: &str = "#pragma optionNV(unroll none)\n#pragma debug(on)\n#pragma optimize(off)\n";

/// `None` where a draft would gain too little.
pub fn stages(program: &Program, driver: &Driver) -> Option<StageMap<Arc<str>>> {
    // A draft folds calls together, and knows nothing of their writes to stores or of the vertices that they emit.
    if !program.resources.features.is_empty() {
        return None;
    }
    let is_nvidia = driver.has_extension("GL_NV_gpu_program5");
    let pragmas = if is_nvidia { NVIDIA_PRAGMAS } else { "" };
    let (mut plain_size, mut size) = (0, 0);
    let mut stages = StageMap::default();
    for (stage, text) in program.stages.iter() {
        let draft = rewrite::draft(text, stage, driver.glsl, &driver.extensions)?;
        plain_size += draft.plain_size;
        size += draft.size;
        stages.insert(stage, [pragmas, &draft.text].concat().into());
    }
    let is_slow = plain_size >= if driver.software { SLOW_SIZE } else { SLOW_SIZE_ON_A_GPU };
    let is_worthwhile = is_slow && (is_nvidia || size * 5 <= plain_size * 4);
    tracing::debug!(plain_size, size, is_worthwhile, "a draft");
    is_worthwhile.then_some(stages)
}

impl Loaded {
    /// The same plan with nothing loaded, whose slow programs will be drafts.
    pub fn with_drafts(&self) -> Arc<Self> {
        let slots = self.plan.passes.iter().map(|pass| pass.draws.iter().map(Slot::new).collect()).collect();
        Arc::new(Self {
            plan: self.plan.clone(),
            grid: self.grid,
            slots,
            drafts_from: Some(self.first_pass_without_state()),
        })
    }

    pub fn may_draft(&self, (id, kind): Part) -> bool {
        self.drafts_from.is_some_and(|first| match kind {
            PartKind::Colour => id.pass >= first,
            // These leave nothing behind, whatever their pass does.
            PartKind::Probe | PartKind::Tool(Tool::Trace) => true,
            // The other tools measure the plain program's cost.
            PartKind::Shape | PartKind::Tool(_) => false,
        })
    }

    /// Whether a draft has a part in what is shown.
    pub fn shows_a_draft(&self, show: Show) -> bool {
        let is_draft = |part: Part| part.1 != PartKind::Shape && self.bound(part).is_some_and(|it| it.linked.is_draft);
        self.drafts_from.is_some() && self.parts_to_show(show).into_iter().any(is_draft)
    }

    /// From this pass on, nothing is left for the next frame. A draft's roundings would stay in feedback for good.
    pub fn first_pass_without_state(&self) -> usize {
        let passes = &self.plan.passes;
        let is_read_by = |buffer: usize, last_pass: usize| {
            let mut textures = passes[..=last_pass].iter().flat_map(|it| &it.draws).flat_map(|it| &it.textures);
            textures.any(
                |(_, it)| matches!(it.source, TextureSource::Buffer(at) | TextureSource::Depth(at) if at == buffer),
            )
        };
        let keeps_state = |index: &usize| {
            let pass = &passes[*index];
            let is_drawn_over = |targets: &[usize]| {
                let first = passes.iter().find(|it| it.targets.first() == targets.first());
                first.is_some_and(|first| first.clear.is_none())
            };
            is_drawn_over(&pass.targets)
                || pass.targets.iter().any(|buffer| is_read_by(*buffer, *index))
                || pass.draws.iter().any(|draw| feedback(draw).next().is_some() || draw.changes_stores())
        };
        (0..passes.len()).rfind(keeps_state).map_or(0, |last| last + 1)
    }
}
