//! From the engine's measurement of a frame to the cost of the user's passes, objects, functions and lines.

mod shares;

use super::{Build, Lines};
use crate::plan::{DrawId, Measurement, StageMeasurement};
use crate::rewrite::Flow;
use crate::source::Place;
use rustc_hash::FxHashMap;
use shares::Shares;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Where a frame's time goes. Shares are parts of the whole frame.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub size: [u32; 2],
    /// Of all its draws, with the plain programs.
    pub seconds: f64,
    /// There was no shader clock, so a shader's time is shared among its lines by their runs and operations alone.
    pub is_estimate: bool,
    pub passes: Vec<PassCost>,
    /// The costliest first, by its own lines.
    pub functions: Vec<FunctionCost>,
    /// By file, in order.
    pub lines: Vec<LineCost>,
}

#[derive(Clone, Debug)]
pub struct PassCost {
    /// The buffers that it draws into, or "Picture".
    pub name: String,
    pub seconds: f64,
    pub objects: Vec<ObjectCost>,
}

#[derive(Clone, Debug)]
pub struct ObjectCost {
    pub draw: DrawId,
    pub name: String,
    /// Where its code starts.
    pub place: Option<Place>,
    pub seconds: f64,
    /// The user's code in it could be followed line by line.
    pub has_lines: bool,
}

#[derive(Clone, Debug)]
pub struct FunctionCost {
    pub name: String,
    pub place: Place,
    /// As [`LineCost::number`].
    pub line: usize,
    pub calls: u64,
    /// Of its own lines.
    pub share: f64,
    /// With the functions that it calls.
    pub total: f64,
}

#[derive(Clone, Debug)]
pub struct LineCost {
    /// The first token of its first statement.
    pub place: Place,
    /// From 1, in its file or in its section of a JSON export.
    pub number: usize,
    /// Of its first statement.
    pub runs: u64,
    pub share: f64,
    /// With the functions that it calls.
    pub total: f64,
}

/// The flow of each of a build's shaders that has one, by its index.
pub(super) type Flows = FxHashMap<usize, Flow>;

impl Profile {
    pub(super) fn new(build: &Build, flows: &Flows, measurement: &Measurement) -> Self {
        let seconds: f64 = measurement.draws.iter().map(|draw| draw.seconds).sum();
        let mut tally = Tally { lines: Lines::new(build), by_line: BTreeMap::new(), by_function: BTreeMap::new() };
        let mut profile = Self { size: measurement.size, seconds, ..Self::default() };
        for draws in measurement.draws.chunk_by(|a, b| a.draw.pass == b.draw.pass) {
            let mut objects = Vec::new();
            for draw in draws {
                let Some(material) = build.material(draw.draw) else { continue };
                let mut has_lines = true;
                for (stage, shader) in material.stages.iter() {
                    match (flows.get(shader), draw.stages.get(stage)) {
                        (Some(flow), Some(measured)) if measured.counts.len() == flow.counters => {
                            profile.is_estimate |= measured.ticks.is_empty();
                            let share = measured.seconds / seconds.max(f64::MIN_POSITIVE);
                            tally.add(flow, measured, &Shares::new(flow, measured, measurement.software), share);
                        }
                        (flow, _) => has_lines &= flow.is_none() && build.shaders[*shader].unit.is_understood(),
                    }
                }
                let object = build.object(draw.draw);
                let file = || Some(crate::source::file_name(&material.source.stages.values().last()?.last()?.path));
                let name = object.as_ref().and_then(|object| object.name).map(String::from).or_else(file);
                objects.push(ObjectCost {
                    draw: draw.draw,
                    name: name.unwrap_or_else(|| format!("Object {}", draw.draw.draw + 1)),
                    place: object.map(|object| object.code),
                    seconds: draw.seconds,
                    has_lines,
                });
            }
            let seconds = objects.iter().map(|object| object.seconds).sum();
            profile.passes.push(PassCost { name: pass_name(build, draws[0].draw.pass), seconds, objects });
        }
        profile.lines = tally.by_line.into_values().collect();
        profile.functions = tally.by_function.into_values().collect();
        profile.functions.sort_by(|a, b| b.share.total_cmp(&a.share));
        profile
    }

    /// The share that is in none of the user's lines: filling and blending pixels, and a host's own code.
    pub fn rest(&self) -> f64 {
        (1.0 - self.lines.iter().map(|line| line.share).sum::<f64>()).max(0.0)
    }
}

fn pass_name(build: &Build, pass: usize) -> String {
    let names = build.plan.iter().flat_map(|plan| {
        let targets = plan.passes.get(pass).into_iter().flat_map(|pass| &pass.targets);
        targets.map(|buffer| plan.buffers[*buffer].name.as_str())
    });
    let names: Vec<_> = names.collect();
    let is_compute = build.plan.iter().filter_map(|plan| plan.passes.get(pass)).any(|it| it.dispatch().is_some());
    match names[..] {
        [] if is_compute => "Compute".into(),
        [] => "Picture".into(),
        _ => names.join(", "),
    }
}

/// Adds up the stages of all draws, since they may share files. The keys are files and offsets in them.
struct Tally<'a> {
    lines: Lines<'a>,
    by_line: BTreeMap<(PathBuf, usize), LineCost>,
    by_function: BTreeMap<(PathBuf, usize), FunctionCost>,
}

impl Tally<'_> {
    /// `share` is the stage's part of the frame.
    fn add(&mut self, flow: &Flow, measured: &StageMeasurement, shares: &Shares, share: f64) {
        // For each line: its first statement, and that one's runs.
        let mut firsts: BTreeMap<(PathBuf, usize), (&Place, u64)> = BTreeMap::new();
        for (index, node) in flow.nodes.iter().enumerate() {
            let Some(place) = &node.place else { continue };
            let (start, number) = self.lines.of(place);
            let key = (place.path.clone(), start);
            let first = firsts.entry(key.clone()).or_insert((place, measured.counts[node.counter]));
            if place.range.start < first.0.range.start {
                *first = (place, measured.counts[node.counter]);
            }
            let new = || LineCost { place: place.clone(), number, runs: 0, share: 0.0, total: 0.0 };
            let line = self.by_line.entry(key).or_insert_with(new);
            line.share += shares.own[index] * share;
            // A function on the line of its call would be counted twice.
            line.total = (line.total + shares.with_calls[index] * share).min(1.0);
        }
        for (key, (place, runs)) in firsts {
            self.by_line.entry(key).and_modify(|line| (line.place, line.runs) = (place.clone(), line.runs + runs));
        }
        for (index, function) in flow.functions.iter().enumerate() {
            let Some(place) = &function.place else { continue };
            let cost = self.by_function.entry((place.path.clone(), place.range.start)).or_insert_with(|| {
                let (name, line) = (function.name.clone(), self.lines.of(place).1);
                FunctionCost { name, place: place.clone(), line, calls: 0, share: 0.0, total: 0.0 }
            });
            cost.calls += measured.counts[function.counter];
            cost.share += shares.function_own[index] * share;
            cost.total += shares.function_total[index] * share;
        }
    }
}
