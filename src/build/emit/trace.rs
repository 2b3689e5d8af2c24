//! The programs that record a run.

use super::{Differences, Printer};
use crate::build::Material;
use crate::build::locate::first_problem_line;
use crate::build::trace::{TraceMap, Traced, Untraceable};
use crate::plan::trace::MOST_NUMBERS;
use crate::plan::{Draw, DrawId, Plan, Program, Resources, Stage};
use crate::rewrite::{self, Coverage, Instruments, Pipeline, Tracing};
use crate::source::Place;
use crate::syntax::{StmtId, Unit};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A traced vertex draws nothing, so its fragment shader is not worth compiling.
const NO_FRAGMENT: &str = "void main() {}\n";

#[derive(Default)]
pub(super) struct Tracer {
    pub maps: FxHashMap<DrawId, Arc<TraceMap>>,
    /// Why a draw that should have a trace has none.
    pub refusal: Option<Untraceable>,
    done: Vec<(Differences, Program, Arc<TraceMap>)>,
}

impl Tracer {
    pub fn program(
        &mut self,
        printer: &Printer,
        outline: &Plan<Material>,
        id: DrawId,
        draw: &Draw<Material>,
    ) -> Option<Program> {
        let (build, traced) = (printer.build, printer.variant.trace.as_ref()?);
        let unit = build.plain_unit(*draw.shaders.stages.get(traced.stage)?);
        if id.pass != traced.pass || !traced.has_code_in(&unit) {
            return None;
        }
        let differences = printer.tool_differences(outline, id, draw);
        if self.done.iter().all(|(known, ..)| *known != differences) {
            let map =
                map(unit, traced, !outline.buffers.is_empty()).map_err(|reason| self.refusal = Some(reason)).ok()?;
            let program = print(printer, &differences, &map);
            self.done.push((differences.clone(), program, map.into()));
        }
        let (_, program, map) = self.done.iter().find(|(known, ..)| *known == differences)?;
        self.maps.insert(id, map.clone());
        Some(program.clone())
    }
}

fn map(unit: Arc<Unit>, traced: &Traced, has_buffers: bool) -> Result<TraceMap, Untraceable> {
    if !unit.is_understood() {
        return Err(Untraceable::NotUnderstood(first_problem_line(&unit)));
    }
    let detail = traced.detail.as_ref().map(|place| statements_at(&unit, place)).unwrap_or_default();
    let sites = rewrite::trace_sites(&unit, &Coverage { reads: has_buffers, detail });
    if sites.last().is_some_and(|last| last.number + last.records() > MOST_NUMBERS) {
        return Err(Untraceable::TooLarge);
    }
    Ok(TraceMap::new(unit, sites))
}

/// The innermost statement round a place. A macro may have made several there.
fn statements_at(unit: &Unit, place: &Place) -> Vec<StmtId> {
    let span = |id: StmtId| unit.span_of(unit.tree[id].tokens.clone());
    let Some(innermost) = unit.code.sources.span(place).and_then(|it| unit.statement_at(it)) else { return Vec::new() };
    unit.tree.all_statements().map(|(id, _)| id).filter(|id| span(*id) == span(innermost)).collect()
}

fn print(printer: &Printer, differences: &Differences, map: &TraceMap) -> Program {
    let traced = map.unit.stage;
    let mut resources =
        Resources { records_vertices: traced == Stage::Vertex, traced: Some(traced), ..Resources::default() };
    let mut stages = printer.units(&differences.stages, false);
    if traced == Stage::Vertex {
        Stage::MIDDLE.into_iter().for_each(|stage| _ = stages.remove(stage));
    }
    let pipeline = Pipeline::of(&stages);
    let emitted = stages.map(|stage, unit| {
        let tracing = match stage {
            _ if stage == traced => Tracing::Record(&map.sites),
            _ if stage < traced => Tracing::Identify,
            Stage::Fragment => return None,
            _ => Tracing::PassOn,
        };
        // With no storage buffer the engine moves the picture, which `gl_FragCoord` must not show.
        let tiled = stage == Stage::Fragment;
        let instruments =
            Instruments { tracing: Some(tracing), tiled, pipeline, ..printer.instruments(unit, differences) };
        Some(rewrite::edit(unit, &instruments).emit())
    });
    let guarded = emitted.iter().filter(|(_, it)| it.as_ref().is_some_and(|it| it.guarded));
    resources.guarded = guarded.map(|(stage, _)| stage).collect();
    let fragment = if traced.is_middle() { rewrite::trace_picker() } else { NO_FRAGMENT.into() };
    Program { stages: emitted.map(|_, it| it.as_ref().map_or(&fragment, |it| &it.text).as_str().into()), resources }
}
