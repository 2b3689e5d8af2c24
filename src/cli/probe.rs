//! `fescue probe`

use super::arguments::{Loaded, Moment, Target, document, document_at, pixel};
use super::export;
use super::report::{Failure, as_json, say};
use crate::build::{self, Build, Variant};
use crate::engine::Statistics;
use crate::export::{Format, Kind, Settings, Shown};
use crate::plan::Pick;
use crate::source::{LineIndex, Place};
use clap::Args;
use serde_json::{Value as Json, json};
use std::path::PathBuf;

#[derive(Args)]
pub struct Probe {
    #[command(flatten)]
    target: Target,
    /// The line, from 1
    #[arg(long, value_name = "N")]
    line: usize,
    /// A variable that the line assigns, an expression on it, or any expression that is valid there
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    expr: String,
    /// The file that holds the line [default: the first PATH]
    #[arg(long, value_name = "F")]
    file: Option<PathBuf>,
    /// A pixel, from 0 at the bottom left
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    at: Option<[u32; 2]>,
    /// Which iteration or call: first, last, a number from 1, min, max, sum or count
    #[arg(long, value_name = "WHICH", value_parser = pick, default_value = "last")]
    iteration: Pick,
    #[command(flatten)]
    moment: Moment,
    /// Write the grayscale picture: 0 is black and 1 is white. An .exr file holds the numbers themselves
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn pick(text: &str) -> Result<Pick, String> {
    Ok(match text {
        "first" => Pick::Nth(1),
        "last" => Pick::Last,
        "min" => Pick::Min,
        "max" => Pick::Max,
        "sum" => Pick::Sum,
        "count" => Pick::Count,
        _ => Pick::Nth(
            text.parse()
                .ok()
                .filter(|nth| *nth > 0)
                .ok_or("use first, last, a number from 1, min, max, sum or count")?,
        ),
    })
}

impl Probe {
    pub fn run(self) -> Result<(), Failure> {
        let build = self.target.build_or_report()?;
        let inputs = self.moment.inputs(&build);
        let size = inputs.size;
        if self.at.is_some_and(|[x, y]| x >= size[0] || y >= size[1]) {
            return Err(Failure::Usage(format!("--at lies outside the picture of {}x{}", size[0], size[1])));
        }
        let settings = |path: &PathBuf| {
            let settings = Settings::new(Format::for_file(path, &[Kind::Still])?, path.clone(), inputs.clone());
            settings.check().map(|()| settings)
        };
        let settings = self.output.as_ref().map(settings).transpose().map_err(Failure::Usage)?;
        let line = self.line(&build)?;
        let subject = build.subject_on_line(&line, &self.expr);
        let members = build.describe(&subject).map(|info| info.members).unwrap_or_default();
        let probe = build::Probe { pick: self.iteration, ..subject.into() };
        let mut loaded = Loaded::new(&build, &Variant { probes: vec![probe.clone()], ..Variant::default() })?;
        let reading = match (&loaded.prepared.readings[0], members.first()) {
            (Ok(reading), None) => Ok(*reading),
            (Ok(_), Some(member)) => {
                Err(format!("it is not a number or a vector; probe a member, such as `{}{member}`", self.expr))
            }
            (Err(reason), _) => Err(reason.clone()),
        };
        let place = format!("{}:{}", line.path.display(), self.line);
        let reading =
            reading.map_err(|reason| loaded.refuse(format!("{place}: cannot probe `{}`: {reason}", self.expr)))?;

        let statistics = loaded.attempt(|engine| engine.statistics(&inputs, reading))?;
        let sample =
            self.at.map(|at| loaded.attempt(|engine| Ok(engine.values(&inputs, reading, None)?.at(at)))).transpose()?;
        if let Some(settings) = settings {
            let (job, prepared) = export::prepare(&build, &Shown::Probe(probe), settings)?;
            export::run(&build, &prepared, |progress| job.run_in(&mut loaded.engine, progress))?;
        } else {
            loaded.report(&loaded.engine.notes())?;
        }

        let number = |number: f64| as_json(reading.kind.scalar, number);
        let list = |numbers: &[Option<f64>]| numbers.iter().map(|it| it.map_or(Json::Null, number)).collect::<Json>();
        let value = sample.and_then(|sample| sample.value());
        let Statistics { min, max, nan, .. } = &statistics;
        let (ty, reached) = (reading.kind.glsl_name(), statistics.reached_share());
        if self.json {
            let value = value.map(|value| value.numbers().map(number).collect::<Json>());
            say(
                json!({"type": ty, "value": value, "min": list(min), "max": list(max), "reached": reached, "nan": nan}),
            );
        } else {
            let here = sample
                .map(|_| format!("value    {}\n", value.map_or("not reached".into(), |it| it.to_string())))
                .unwrap_or_default();
            say(format!(
                "type     {ty}\n{here}min      {}\nmax      {}\nreached  {:.1}%\nNaN      {nan}",
                list(min),
                list(max),
                reached * 100.0
            ));
        }
        Ok(())
    }

    fn line(&self, build: &Build) -> Result<Place, Failure> {
        let path = match &self.file {
            Some(file) => document(build, file)?,
            None => (document_at(build, &self.target.paths[0]).filter(|it| Some(*it) != build.scene.as_ref()))
                .or(build.documents.first())
                .ok_or("there is no file to probe")?,
        };
        let range = build.text(path).and_then(|text| LineIndex::new(&text).line(self.line));
        Ok(Place::new(path, range.ok_or_else(|| format!("{} has no line {}", path.display(), self.line))?))
    }
}
