//! The third step: the plan for a variant. That is the plain programs, with whatever is in play added.

mod cost;
mod explain;
mod features;
mod inputs;
mod log;
mod opaque;
mod sites;
mod trace;

use super::analyse::Shader;
use super::numbers::Numbers;
use super::selection::mutable_at;
use super::trace::{TraceMap, Traced, Untraceable};
use super::{Build, Material, Probe, motion};
use crate::plan::{
    Binding, Blend, Draw, DrawId, Geometry, Input, Plan, Program, Programs, Reading, Resources, Stage, StageMap, Tool,
};
use crate::rewrite::{self, Emitted, Instruments, PerInstance, Pipeline, Supersampling};
use crate::source::{Diagnostic, Place};
use crate::syntax::Unit;
use rustc_hash::FxHashMap;
use sites::{Sites, Suspect};
use std::sync::Arc;

/// What to add to the plain program.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variant {
    /// The programs depend on this set, but not on its order, nor on picks among last, nth and count.
    pub probes: Vec<Probe>,
    pub trace: Option<Traced>,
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
    /// The picture will be drawn this many times as large each way, and then shrunk.
    pub supersample: Option<u32>,
    /// Add the programs for a profile.
    pub cost: bool,
    /// Paint over NaN, infinite and out-of-range colour.
    pub marks: bool,
}

pub struct Prepared {
    pub plan: Plan,
    /// For each of the variant's probes: what to ask the engine for, or why it cannot be probed.
    pub readings: Vec<Result<Reading, String>>,
    /// The places that [`Subject::FirstNan`](super::Subject::FirstNan) counts.
    pub suspects: Vec<Suspect>,
    /// As the variant has it.
    pub traced: Option<Traced>,
    pub(super) trace_maps: FxHashMap<DrawId, Arc<TraceMap>>,
    pub(super) untraceable: Option<Untraceable>,
    /// By draw, and by whether it is the probe program.
    printed: FxHashMap<(DrawId, bool), Arc<Printed>>,
    /// The scene or the first shader, to name in a fault that has no place.
    title: String,
    flows: super::profile::Flows,
}

/// A program as the driver gets it.
struct Printed {
    program: Program,
    stages: StageMap<PrintedStage>,
}

struct PrintedStage {
    unit: Arc<Unit>,
    emitted: Emitted,
}

pub fn emit(build: &Build, variant: &Variant) -> Option<Prepared> {
    if build.diagnostics.iter().any(Diagnostic::is_error) {
        return None;
    }
    let outline = build.plan.as_ref()?;
    let sites = Sites::new(build, &variant.probes);
    let mut printer = Printer { build, variant, sites: &sites, done: Vec::new() };
    let mut meterer = cost::Meterer::new(build, variant);
    let live: Vec<_> = (variant.live.iter())
        .filter_map(|index| Some((Numbers::uniform(*index), Binding::Value(vec![build.numbers.value(*index)?]))))
        .collect();
    let mut printed = FxHashMap::default();
    let mut tracer = trace::Tracer::default();
    let plan = outline.map(|id, draw| {
        let colour = printer.print(outline, id, draw, false);
        let ids = sites.ids_for(id, &draw.shaders.stages);
        let probe = (!ids.is_empty()).then(|| printer.print(outline, id, draw, true));
        let mut finished = draw.with_shaders(Programs {
            colour: colour.program.clone(),
            probe: probe.as_ref().map(|probe| probe.program.clone()),
            sites: ids,
            tools: Default::default(),
        });
        finished.shaders.tools.extend(tracer.program(&printer, outline, id, draw).map(|it| (Tool::Trace, it)));
        let stages = colour.stages.values().chain(probe.iter().flat_map(|probe| probe.stages.values()));
        inputs::list(&draw.shaders, stages, &mut finished);
        motion::bind(&mut finished);
        finished.uniforms.extend(live.iter().cloned());
        finished.shaders.tools.extend(meterer.programs(&printer, outline, (id, draw), &colour.program));
        if draw.state.blend == Some(Blend::ALPHA)
            && draw.geometry == Geometry::FullScreen
            && variant.muted.is_empty()
            && motion::keyed_constants(draw).is_empty()
            && colour.stages.get(Stage::Fragment).is_some_and(|it| opaque::writes_alpha_of_one(&it.unit))
        {
            finished.state.blend = None;
        }
        printed.insert((id, false), colour);
        printed.extend(probe.map(|probe| ((id, true), probe)));
        finished
    });
    let title = build.scene.as_ref().or(build.documents.first()).map(|it| it.display().to_string()).unwrap_or_default();
    Some(Prepared {
        plan,
        readings: sites.readings,
        suspects: sites.suspects,
        traced: variant.trace.clone(),
        trace_maps: tracer.maps,
        untraceable: tracer.refusal,
        printed,
        title,
        flows: meterer.flows,
    })
}

/// A stage that the user wrote, laid out for reading, with a title.
pub fn listing(shader: &Shader) -> Option<(String, String)> {
    let name = shader.recipe.code.last()?.path.file_name()?;
    let emitted = rewrite::edit(&shader.unit, &Instruments::default()).emit();
    Some((format!("{} ({})", name.display(), shader.unit.stage.name()), rewrite::readable(&emitted.text)))
}

/// All that makes one draw's program differ from another's.
#[derive(Clone, PartialEq)]
struct Differences {
    stages: StageMap<usize>,
    keyed_constants: Vec<String>,
    probes: bool,
    sparse: bool,
    multisampled: bool,
    alpha_cutoff: Option<f32>,
    marks: bool,
    per_instance: StageMap<PerInstance>,
    supersampling: Option<Supersampling>,
}

struct Printer<'a> {
    build: &'a Build,
    variant: &'a Variant,
    sites: &'a Sites,
    /// Draws often share a program.
    done: Vec<(Differences, Arc<Printed>)>,
}

impl Printer<'_> {
    fn units(&self, stages: &StageMap<usize>, probes: bool) -> StageMap<Arc<Unit>> {
        stages.map(|_, at| if probes { self.sites.unit(*at) } else { self.build.plain_unit(*at) })
    }

    fn differences(&self, outline: &Plan<Material>, id: DrawId, draw: &Draw<Material>, probes: bool) -> Differences {
        let material = &draw.shaders;
        let stages = &material.stages;
        let units = self.units(stages, probes);
        let targets = &outline.passes[id.pass].targets;
        // A multisampled buffer of bytes stands for a page's canvas, and clamps as the picture does.
        let is_shown = targets.iter().map(|buffer| &outline.buffers[*buffer]).all(|it| it.multisampled && it.bits == 8);
        let resolutions = |stage| match units.get(stage) {
            Some(unit) => inputs::following(material, unit, |input| *input == Input::Resolution),
            None => Vec::new(),
        };
        // A shader that is told its size, and shares no pixels with a buffer, can simply be told a smaller one.
        let scales =
            || outline.buffers.is_empty() && outline.storage.is_empty() && !resolutions(Stage::Fragment).is_empty();
        let grows = targets.iter().all(|buffer| outline.buffers[*buffer].size.follows_picture());
        Differences {
            stages: stages.clone(),
            keyed_constants: motion::keyed_constants(draw),
            probes,
            sparse: self.variant.sparse && (probes || (targets.is_empty() && !scales())),
            multisampled: !probes && targets.iter().any(|&buffer| outline.buffers[buffer].multisampled),
            alpha_cutoff: material.source.alpha_cutoff,
            marks: self.variant.marks && !probes && is_shown,
            per_instance: match draw.instances {
                Some(_) => inputs::per_instance(material, &units, draw.geometry.is_gltf()),
                None => StageMap::default(),
            },
            supersampling: match self.variant.supersample {
                Some(factor @ 2..) if grows => {
                    let resolutions = resolutions(Stage::Vertex).into_iter().map(|(symbol, _)| symbol).collect();
                    Some(Supersampling { factor, resolutions })
                }
                _ => None,
            },
        }
    }

    /// A tool draws at full size, with one sample, and gives the shader's own colour.
    fn tool_differences(&self, outline: &Plan<Material>, id: DrawId, draw: &Draw<Material>) -> Differences {
        Differences { sparse: false, multisampled: false, marks: false, ..self.differences(outline, id, draw, false) }
    }

    fn print(&mut self, outline: &Plan<Material>, id: DrawId, draw: &Draw<Material>, probes: bool) -> Arc<Printed> {
        let differences = self.differences(outline, id, draw, probes);
        let units = self.units(&differences.stages, probes);
        if let Some((_, printed)) = self.done.iter().find(|(known, _)| *known == differences) {
            return printed.clone();
        }
        let stages =
            units.map(|_, unit| PrintedStage { emitted: self.rewrite(unit, &differences), unit: unit.clone() });
        let resources = Resources {
            guarded: stages.iter().filter(|(_, it)| it.emitted.guarded).map(|(stage, _)| stage).collect(),
            records_vertices: probes && self.sites.has_vertex_sites(&differences.stages),
            reads_draw_order: (stages.values())
                .any(|it| ["gl_InstanceID", "gl_PrimitiveID"].iter().any(|name| it.emitted.text.contains(name))),
            pixel_position: stages.get(Stage::Fragment).map(|it| it.emitted.pixel_position).unwrap_or_default(),
            features: stages.values().flat_map(features::of).collect(),
            ..Resources::default()
        };
        let program = Program { stages: stages.map(|_, it| it.emitted.text.as_str().into()), resources };
        let printed = Arc::new(Printed { program, stages });
        self.done.push((differences, printed.clone()));
        printed
    }

    fn rewrite(&self, unit: &Unit, differences: &Differences) -> Emitted {
        rewrite::edit(unit, &self.instruments(unit, differences)).emit()
    }

    fn instruments<'a>(&'a self, unit: &Unit, differences: &'a Differences) -> Instruments<'a> {
        let mut lifted = self.build.numbers.lifted(unit, &self.variant.live);
        lifted.extend(motion::lifted(unit, &differences.keyed_constants));
        Instruments {
            pipeline: Pipeline::of(&differences.stages),
            lifted,
            muted: self.variant.muted.iter().flat_map(|place| mutable_at(unit, place)).collect(),
            probing: differences.probes.then(|| self.sites.probing(&differences.stages, unit.stage)),
            per_instance: differences.per_instance.get(unit.stage),
            supersampling: differences.supersampling.as_ref(),
            alpha_cutoff: differences.alpha_cutoff,
            marks: differences.marks,
            tiled: self.variant.tiled,
            sparse: differences.sparse,
            multisampled: differences.multisampled,
            unguarded: self.variant.unguarded,
            ..Instruments::default()
        }
    }
}
