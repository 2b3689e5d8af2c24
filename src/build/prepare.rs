//! Makes the plan for a variant: the plain programs, with whatever is in play added.

use super::numbers::Numbers;
use super::sites::Sites;
use super::{Build, Pair, Probe};
use crate::plan::{Binding, Draw, DrawId, Plan, Program, Programs, Reading};
use crate::rewrite::{self, Edits, Emitted, Probing, Wanted};
use crate::source::{Diagnostic, Place};
use crate::syntax::Unit;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// What to add to the plain program.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variant {
    /// The programs depend on this set, but not on its order, nor on picks among last, nth and count.
    pub probes: Vec<Probe>,
    /// Literals to read from uniforms. Take it from [`LiveNumbers`](super::LiveNumbers).
    pub live: Vec<u32>,
    /// Statements to leave out.
    pub muted: Vec<Place>,
    /// Add the uniforms for drawing in tiles.
    pub tiled: bool,
    /// Let the engine draw fewer pixels where it cannot just tell the shader a smaller size.
    pub sparse: bool,
    /// Leave the loop guard out, for code that will run elsewhere.
    pub unguarded: bool,
}

pub struct Prepared {
    pub plan: Plan,
    /// For each of the variant's probes: what to ask the engine for, or why it cannot be probed.
    pub readings: Vec<Result<Reading, String>>,
    /// The places that [`Subject::FirstNan`](super::Subject::FirstNan) counts.
    pub suspects: Vec<Place>,
    /// By draw, and by whether it is the probe program.
    printed: FxHashMap<(DrawId, bool), [Printed; 2]>,
    /// The scene or the first shader, to name in a fault that has no place.
    pub(super) title: String,
}

/// A stage as the driver gets it.
pub(super) struct Printed {
    pub unit: Arc<Unit>,
    pub emitted: Emitted,
}

impl Prepared {
    pub(super) fn printed(&self, draw: DrawId, probe: bool) -> Option<&[Printed; 2]> {
        self.printed.get(&(draw, probe))
    }
}

fn program([vertex, fragment]: &[Printed; 2]) -> Program {
    let guarded = [vertex.emitted.guarded, fragment.emitted.guarded];
    Program { vertex: vertex.emitted.text.as_str().into(), fragment: fragment.emitted.text.as_str().into(), guarded }
}

impl Build {
    /// `None` when an error leaves nothing to run.
    pub fn prepare(&self, variant: &Variant) -> Option<Prepared> {
        self.prepare_with(variant, &|_| {})
    }

    /// With one more rewrite of each stage, for code that is bound for another compiler.
    pub fn prepare_with(&self, variant: &Variant, extra: &dyn Fn(&mut Edits)) -> Option<Prepared> {
        let outline = self.plan.as_ref().filter(|_| !self.diagnostics.iter().any(Diagnostic::is_error))?;
        let sites = Sites::new(self, &variant.probes);
        let mut printed = FxHashMap::default();
        let plan = outline.map(|id, draw| {
            let stages = draw.shaders.stages;
            // A shader that is told its size, and shares no pixels with a buffer, can simply be told a smaller one.
            let scales = outline.buffers.is_empty() && self.reads_resolution(draw);
            let sparse = variant.sparse && !scales && outline.passes[id.pass].targets.is_empty();
            let colour = self.print(draw, stages.map(|at| self.plain_unit(at)), [None, None], sparse, variant, extra);
            let ids = sites.ids_for(id, stages);
            let probe = (!ids.is_empty()).then(|| {
                self.print(
                    draw,
                    stages.map(|at| sites.unit(at)),
                    sites.probing(stages).map(Some),
                    variant.sparse,
                    variant,
                    extra,
                )
            });
            let mut finished = draw.with_shaders(Programs {
                colour: program(&colour),
                probe: probe.as_ref().map(program),
                sites: ids,
            });
            self.bind(
                draw,
                colour.iter().chain(probe.iter().flatten()).map(|it| (&*it.unit, &it.emitted)),
                &mut finished,
            );
            let live = variant.live.iter().filter_map(|index| {
                Some((Numbers::uniform(*index), Binding::Value(vec![self.numbers.value(*index)?])))
            });
            finished.uniforms.extend(live);
            printed.insert((id, false), colour);
            printed.extend(probe.map(|probe| ((id, true), probe)));
            finished
        });
        let title =
            self.scene.as_ref().or(self.documents.first()).map(|path| path.display().to_string()).unwrap_or_default();
        Some(Prepared { plan, readings: sites.readings, suspects: sites.suspects, printed, title })
    }

    fn print(
        &self,
        draw: &Draw<Pair>,
        units: [Arc<Unit>; 2],
        mut probing: [Option<Probing>; 2],
        sparse: bool,
        variant: &Variant,
        extra: &dyn Fn(&mut Edits),
    ) -> [Printed; 2] {
        let mut per_instance = self.per_instance(draw, [&units[0], &units[1]]);
        units.map(|unit| {
            let at = unit.stage as usize;
            let wanted = Wanted {
                lifted: self.numbers.lifted(&unit, &variant.live),
                muted: variant.muted.iter().flat_map(|place| super::selection::mutable_at(&unit, place)).collect(),
                probing: probing[at].take(),
                per_instance: per_instance[at].take(),
                tiled: variant.tiled,
                sparse,
                unguarded: variant.unguarded,
            };
            let mut edits = rewrite::edit(&unit, &wanted);
            extra(&mut edits);
            Printed { emitted: edits.emit(), unit: unit.clone() }
        })
    }

    /// The generated GLSL of each stage that the user wrote, laid out for reading, with a title.
    pub fn generated(&self) -> Vec<(String, String)> {
        let written =
            self.shaders.iter().filter_map(|shader| Some((shader.recipe.code.last()?.path.file_name()?, &shader.unit)));
        let listings = written.map(|(name, unit)| {
            let title = format!("{} ({})", name.display(), unit.stage.name());
            (title, rewrite::readable(&rewrite::edit(unit, &Wanted::default()).emit().text))
        });
        listings.collect()
    }
}
