//! The programs with which a draw is profiled.

use super::{Differences, Prepared, Printer};
use crate::build::profile::{Flows, Profile};
use crate::build::selection::mutable_at;
use crate::build::{Build, Material, Variant};
use crate::plan::{Draw, DrawId, Measurement, Meters, Plan, Program, Resources, Stage, Tool};
use crate::rewrite::{self, Flow, Instruments, Metering};

const BLANK_FRAGMENT: &str = "layout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(0.5); }\n";

#[derive(Default)]
pub(super) struct Meterer {
    is_on: bool,
    pub flows: Flows,
    /// Draws often share their programs.
    done: Vec<(Differences, Vec<(Tool, Program)>)>,
}

impl Meterer {
    pub fn new(build: &Build, variant: &Variant) -> Self {
        // Numbers that are read from uniforms change what code costs.
        let is_on = variant.cost && variant.live.is_empty();
        let mut flows = Flows::default();
        for (index, unit) in build.units().enumerate().filter(|_| is_on) {
            let muted: Vec<_> = variant.muted.iter().flat_map(|place| mutable_at(unit, place)).collect();
            flows.extend(Flow::new(unit, &muted).map(|flow| (index, flow)));
        }
        Self { is_on, flows, done: Vec::new() }
    }

    /// None, unless the variant asks for a profile.
    pub fn programs(
        &mut self,
        printer: &Printer,
        outline: &Plan<Material>,
        (id, draw): (DrawId, &Draw<Material>),
        colour: &Program,
    ) -> Vec<(Tool, Program)> {
        if !self.is_on {
            return Vec::new();
        }
        let differences = printer.tool_differences(outline, id, draw);
        if let Some((_, programs)) = self.done.iter().find(|(known, _)| *known == differences) {
            return programs.clone();
        }
        let mut programs = Vec::from_iter(blank(colour).map(|it| (Tool::Blank, it)));
        if differences.stages.values().any(|shader| self.flows.contains_key(shader)) {
            programs.extend([Tool::Count, Tool::Clock].map(|tool| (tool, self.metered(printer, &differences, tool))));
        }
        self.done.push((differences, programs.clone()));
        programs
    }

    fn metered(&self, printer: &Printer, differences: &Differences, tool: Tool) -> Program {
        let units = printer.units(&differences.stages, false);
        let tests_depth_late = units.get(Stage::Fragment).is_some_and(|it| rewrite::tests_depth_late(it))
            || differences.alpha_cutoff.is_some();
        let metering =
            |stage| self.flows.get(&differences.stages[stage]).map(|flow| Metering { tool, flow, tests_depth_late });
        let emitted = units.map(|stage, unit| {
            // The host's alpha test comes last and skips no code, but would drop the fragment's report.
            let instruments =
                Instruments { metering: metering(stage), alpha_cutoff: None, ..printer.instruments(unit, differences) };
            rewrite::edit(unit, &instruments).emit()
        });
        let meters = Meters {
            slots: units.iter().filter_map(|(stage, _)| Some((stage, metering(stage)?.slots() as u32))).collect(),
            tests_depth_late,
        };
        let guarded = emitted.iter().filter(|(_, it)| it.guarded).map(|(stage, _)| stage).collect();
        let resources = Resources { guarded, meters, ..Resources::default() };
        Program { stages: emitted.map(|_, it| it.text.as_str().into()), resources }
    }
}

/// `None` for a compute shader.
fn blank(colour: &Program) -> Option<Program> {
    let guarded = colour.resources.guarded.iter().copied().filter(|stage| stage.makes_vertices()).collect();
    let mut stages = colour.stages.clone();
    stages.remove(Stage::Fragment)?;
    stages.insert(Stage::Fragment, BLANK_FRAGMENT.into());
    Some(Program { stages, resources: Resources { guarded, ..Resources::default() } })
}

impl Prepared {
    /// Explains the engine's measurement of this plan.
    pub fn profile(&self, build: &Build, measurement: &Measurement) -> Profile {
        Profile::new(build, &self.flows, measurement)
    }
}
