//! `fescue trace`

use super::arguments::{Loaded, Moment, Target, document, pixel};
use super::report::{Failure, as_json, say};
use super::sections::SectionNames;
use crate::build::trace::{NanCause, StepKind, Trace, Traced};
use crate::build::{Build, Lines, Variant};
use crate::engine::trace::{Invocation, Recording, TracePoint, TraceQuery};
use crate::engine::{Inputs, Vertex};
use crate::plan::{Scalar, Stage};
use crate::source::Place;
use clap::{ArgGroup, Args};
use serde_json::{Value as Json, json};
use std::num::NonZeroU32;
use std::path::PathBuf;

#[derive(Args)]
#[command(group(ArgGroup::new("point").required(true).args(["at", "vertex"])))]
pub struct TraceArguments {
    #[command(flatten)]
    target: Target,
    /// A pixel, from 0 at the bottom left. With --file or --pass, it is one of that pass's target
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    at: Option<[u32; 2]>,
    /// A vertex, from 0
    #[arg(long, value_name = "N")]
    vertex: Option<u32>,
    /// The vertex's instance, from 0
    #[arg(long, value_name = "N", default_value = "0", conflicts_with = "at")]
    instance: u32,
    /// Which of the fragments that cover the pixel, from 1 [default: the one that shows most]
    #[arg(long, value_name = "N", conflicts_with = "vertex")]
    fragment: Option<NonZeroU32>,
    /// Trace the shader that has code in this file [default: that of the last pass]
    #[arg(long, value_name = "F")]
    file: Option<PathBuf>,
    /// Trace this stage, where one file holds several: geometry, tess_control or tess_evaluation
    #[arg(long, value_name = "NAME", value_parser = middle_stage, conflicts_with = "vertex")]
    stage: Option<Stage>,
    /// Trace this pass, from 1
    #[arg(long, value_name = "N")]
    pass: Option<NonZeroU32>,
    /// Which part of a very long run, from 1
    #[arg(long, value_name = "N", default_value = "1")]
    part: NonZeroU32,
    #[command(flatten)]
    moment: Moment,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn middle_stage(name: &str) -> Result<Stage, &'static str> {
    Stage::MIDDLE.into_iter().find(|it| it.field() == name).ok_or("write geometry, tess_control or tess_evaluation")
}

struct Run {
    recording: Recording,
    /// `None` where nothing covers the pixel.
    trace: Option<Trace>,
}

impl TraceArguments {
    pub fn run(self) -> Result<(), Failure> {
        let build = self.target.build_or_report()?;
        let inputs = self.moment.inputs(&build);
        let [width, height] = inputs.size;
        if self.at.is_some_and(|[x, y]| x >= width || y >= height) && self.pass.is_none() && self.file.is_none() {
            return Err(Failure::Usage(format!("--at lies outside the picture of {width}x{height}")));
        }
        let traced = self.traced(&build)?;
        let mut loaded = Loaded::new(&build, &Variant { trace: Some(traced.clone()), ..Variant::default() })?;
        let run = self.record(&mut loaded, &inputs, traced.pass)?;
        loaded.report(&loaded.engine.notes())?;

        let first_nan = run.trace.as_ref().and_then(|trace| Some((trace, trace.first_nan()?)));
        let mut cause = None;
        if let Some((trace, step)) = first_nan {
            let traced = Traced { detail: Some(trace.place(step).clone()), ..traced };
            let pass = traced.pass;
            loaded.prepared = build
                .prepare(&Variant { trace: Some(traced), ..Variant::default() })
                .ok_or("there is nothing to draw")?;
            loaded.engine.load(loaded.prepared.plan.clone());
            let closer = self.record(&mut loaded, &inputs, pass)?.trace;
            cause = closer.and_then(|closer| closer.nan_cause(closer.first_nan()?));
        }
        let (lines, sections) = (Lines::new(&build), SectionNames::new(&build));
        let mut printer = Printer { build: &build, lines, sections, run: &run, nan: first_nan.map(|it| (it.1, cause)) };
        say(if self.json { printer.json().to_string() } else { printer.text() });
        Ok(())
    }

    fn traced(&self, build: &Build) -> Result<Traced, Failure> {
        let file = self.file.as_ref().map(|file| document(build, file)).transpose()?.cloned();
        let pass = self.pass.map(|pass| pass.get() as usize - 1);
        let stage = if self.vertex.is_some() { Stage::Vertex } else { build.stage_at_pixel(file.as_deref(), pass) };
        let stage = self.stage.unwrap_or(stage);
        let pass = match self.pass.map(|pass| pass.get() as usize) {
            Some(pass) if pass > build.pass_count() => {
                return Err(Failure::Usage(format!("--pass must be from 1 to {}", build.pass_count())));
            }
            Some(pass) => pass - 1,
            None => {
                let start = file.as_ref().map(|file| Place::new(file, 0..0));
                build.to_trace(Some(stage), start.as_ref()).map_or(0, |traced| traced.pass)
            }
        };
        Ok(Traced { file, ..Traced::new(pass, stage) })
    }

    fn record(&self, loaded: &mut Loaded, inputs: &Inputs, pass: usize) -> Result<Run, Failure> {
        let path = self.target.paths[0].display();
        let draws = loaded.prepared.traced_draws().map_err(|reason| loaded.refuse(format!("{path}: {reason}")))?;
        let point = match self.at {
            Some(pixel) if self.pass.is_some() || self.file.is_some() => TracePoint::Texel(pixel),
            // The pass that was not asked for by name may have another size than the picture.
            Some(pixel) => TracePoint::Picture(TracePoint::shares(pixel, inputs.size)),
            None => {
                TracePoint::Vertex(Vertex { draw: draws[0], instance: self.instance, index: self.vertex.unwrap_or(0) })
            }
        };
        let mut ask = |query: &TraceQuery| {
            loaded.attempt(|engine| engine.trace(inputs, query))?.map_err(|error| match error {
                crate::engine::trace::TraceError::Refused(_) => Failure::from(error.to_string()),
                _ => Failure::Usage(error.to_string()),
            })
        };
        let mut query = TraceQuery { part: self.part.get() - 1, ..TraceQuery::new(pass, point) };
        let mut recording = ask(&query)?;
        if let Some(wanted) = self.fragment {
            let count = recording.invocations.len();
            let fragment = recording.invocations.get(wanted.get() as usize - 1);
            query.fragment =
                Some(fragment.ok_or(Failure::Usage(format!("--fragment is too high: the pixel has {count}")))?.id);
            recording = ask(&query)?;
        }
        if recording.part != query.part {
            return Err(Failure::Usage(format!("--part is too high: the run has {}", recording.parts)));
        }
        let map = recording.invocation().and_then(|it| loaded.prepared.trace_map(it.id.draw));
        Ok(Run { trace: map.map(|map| Trace::new(map.clone(), &recording.earlier, &recording.records)), recording })
    }
}

struct Printer<'a> {
    build: &'a Build,
    lines: Lines<'a>,
    sections: SectionNames<'a>,
    run: &'a Run,
    /// The first step that has one.
    nan: Option<(usize, Option<NanCause>)>,
}

impl<'a> Printer<'a> {
    fn steps(&self) -> impl Iterator<Item = (&'a Trace, usize)> + use<'a> {
        self.run.trace.iter().flat_map(|trace| trace.steps().map(move |step| (trace, step)))
    }

    fn step_json(&mut self, trace: &'a Trace, step: usize) -> Json {
        let (place, values) = (trace.place(step), trace.values(step));
        let kind = match trace.kind(step) {
            StepKind::Assign | StepKind::Given | StepKind::Operand(_) => "assign",
            StepKind::Call(_) => "call",
            StepKind::Enter => "enter",
            StepKind::Return => "return",
            StepKind::Branch => "branch",
            StepKind::Iteration if trace.iteration(step).is_some_and(|(goes_on, _)| goes_on) => "turn",
            StepKind::Iteration => "end",
            StepKind::Break => "break",
            StepKind::Continue => "continue",
            StepKind::Discard => "discard",
            StepKind::Read(_) => "read",
        };
        let numbers = values.iter().flat_map(|it| it.numbers.iter().map(|number| as_json(it.scalar, *number)));
        let value: Json = numbers.chain(trace.iteration(step).map(|(_, iterations)| json!(iterations))).collect();
        let (name, (_, line)) = (trace.name(step), self.lines.of(place));
        let mut row = json!({"kind": kind, "name": name, "value": value, "depth": trace.depth(step)});
        if values.iter().any(|it| it.key.label != name && !it.key.label.is_empty()) {
            row["parts"] = values.iter().map(|it| json!({"name": it.key.label, "count": it.numbers.len()})).collect();
        }
        self.sections.locate(row, place, line)
    }

    fn json(&mut self) -> Json {
        let recording = &self.run.recording;
        let floats = |numbers: &[f32]| numbers.iter().map(|it| as_json(Scalar::Float, (*it).into())).collect::<Json>();
        let fragment = |it: &Invocation| {
            json!({"object": self.object(it), "instance": it.id.instance, "primitive": it.id.primitive,
                "depth": as_json(Scalar::Float, it.depth.into()), "colour": floats(&it.result), "discarded": it.discarded})
        };
        let fragments: Json =
            recording.invocations.iter().filter(|_| recording.pixel.is_some()).map(fragment).collect();
        let first = self.run.trace.as_ref().map_or(0, |trace| trace.steps().start);
        let nan = self.nan.as_ref().map(|(step, cause)| {
            let input = |(code, value): &(String, Option<crate::build::trace::Shown>)| {
                let numbers =
                    value.as_ref().map(|it| it.numbers.iter().map(|n| as_json(it.scalar, *n)).collect::<Json>());
                json!({"code": code, "value": numbers})
            };
            let cause = cause.as_ref();
            json!({"step": step - first, "code": cause.map(|it| &it.code), "operation": cause.map(|it| &it.operation),
                "inputs": cause.map(|it| it.inputs.iter().map(input).collect::<Json>())})
        });
        let steps: Json = self.steps().map(|(trace, step)| self.step_json(trace, step)).collect();
        json!({
            "steps": steps,
            "truncated": recording.is_cut(),
            "part": recording.part + 1,
            "parts": recording.parts.max(1),
            "result": recording.invocation().filter(|it| !it.discarded).map(|it| floats(&it.result)),
            "fragments": fragments,
            "fragment": recording.chosen.filter(|_| recording.pixel.is_some()).map(|index| index + 1),
            "nan": nan,
        })
    }

    fn object(&self, invocation: &Invocation) -> Option<&'a str> {
        self.build.object(invocation.id.draw)?.name
    }

    fn text(&mut self) -> String {
        let recording = &self.run.recording;
        if recording.invocations.is_empty() {
            return "Nothing of this shader covers the pixel.".into();
        }
        let mut rows = Vec::new();
        for (trace, step) in self.steps() {
            let place = trace.place(step);
            let (file, (_, line)) =
                (place.path.file_name().unwrap_or_default().to_string_lossy(), self.lines.of(place));
            let at = format!("{}:{line}", self.sections.section(place).unwrap_or(&file));
            rows.push((at, format!("{}{}", "  ".repeat(trace.depth(step)), trace.describe(step, None))));
        }
        let width = rows.iter().map(|(at, _)| at.chars().count()).max().unwrap_or(0);
        let first = self.run.trace.as_ref().map_or(0, |trace| trace.steps().start);
        let mut lines: Vec<_> = rows.iter().map(|(at, what)| format!("{at:width$}  {what}")).collect();
        if let Some((step, cause)) = &self.nan {
            let cause = cause.as_ref().map(|cause| format!(": {cause}")).unwrap_or_default();
            lines.push(format!("The first NaN is at {}{cause}.", rows[step - first].0));
        }
        if let (Some(chosen), count @ 2..) = (recording.chosen, recording.invocations.len()) {
            lines.push(format!(
                "This is fragment {} of the {count} at this pixel. Choose another with --fragment.",
                chosen + 1
            ));
        }
        if recording.is_cut() {
            let (part, parts) = (recording.part + 1, recording.parts);
            lines.push(format!("The run is cut here, after part {part} of {parts}. Go on with --part {}.", part + 1));
        }
        // Control characters in the user's text must not reach a terminal.
        lines.iter().map(|line| line.replace(char::is_control, " ")).collect::<Vec<_>>().join("\n")
    }
}
