//! `fescue profile`

use super::arguments::{Loaded, Moment, Target};
use super::report::{Failure, say};
use super::sections::SectionNames;
use crate::build::{Profile, Variant};
use crate::engine::{Picture, Profiled};
use clap::Args;
use serde_json::{Value as Json, json};
use std::path::{Path, PathBuf};

/// The table lists so many functions and lines. JSON has them all.
const ROWS: usize = 12;

#[derive(Args)]
pub struct Command {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    moment: Moment,
    /// Write the heat map, as a .png file
    #[arg(short, value_name = "FILE", value_parser = png)]
    output: Option<PathBuf>,
    /// Print the result as JSON, with every line that holds a statement
    #[arg(long)]
    json: bool,
}

fn png(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    if crate::source::extension(&path) == "png" { Ok(path) } else { Err("the heat map is a .png file") }
}

impl Command {
    pub fn run(self) -> Result<(), Failure> {
        let build = self.target.build_or_report()?;
        let inputs = self.moment.inputs(&build);
        let mut loaded = Loaded::new(&build, &Variant { cost: true, ..Variant::default() })?;
        let Profiled { measurement, heat, .. } = loaded.attempt(|engine| engine.profile(&inputs))?;
        loaded.report(&loaded.engine.notes())?;
        if let Some(path) = &self.output {
            save(&heat, path)?;
        }
        let (profile, names) = (loaded.prepared.profile(&build, &measurement), SectionNames::new(&build));
        say(if self.json { as_json(&profile, &names).to_string() } else { as_table(&profile, &names) });
        Ok(())
    }
}

fn save(picture: &Picture, path: &Path) -> Result<(), Failure> {
    let ([width, height], bytes) = (picture.size, bytemuck::cast_slice(&picture.pixels));
    image::save_buffer_with_format(path, bytes, width, height, image::ColorType::Rgba8, image::ImageFormat::Png)
        .map_err(|error| format!("{}: {error}", path.display()).into())
}

fn as_json(profile: &Profile, names: &SectionNames) -> Json {
    let passes = profile.passes.iter().map(|pass| {
        let objects = pass.objects.iter();
        let objects = objects.map(|it| json!({"name": it.name, "ms": it.seconds * 1e3, "has_lines": it.has_lines}));
        json!({"name": pass.name, "ms": pass.seconds * 1e3, "objects": objects.collect::<Json>()})
    });
    let functions = profile.functions.iter().map(|it| {
        let row = json!({"name": it.name, "calls": it.calls, "share": it.share, "total": it.total});
        names.locate(row, &it.place, it.line)
    });
    let lines = profile.lines.iter();
    let lines = lines
        .map(|it| names.locate(json!({"runs": it.runs, "share": it.share, "total": it.total}), &it.place, it.number));
    json!({
        "frame_ms": profile.seconds * 1e3,
        "estimated": profile.is_estimate,
        "passes": passes.collect::<Json>(),
        "functions": functions.collect::<Json>(),
        "lines": lines.collect::<Json>(),
    })
}

fn as_table(profile: &Profile, names: &SectionNames) -> String {
    let [width, height] = profile.size;
    let mut rows = vec![format!("{:9.3} ms  the frame, at {width}x{height}", profile.seconds * 1e3)];
    for pass in &profile.passes {
        rows.push(format!("{:9.3} ms    {}", pass.seconds * 1e3, pass.name));
        for object in pass.objects.iter().filter(|object| pass.objects.len() > 1 || !object.has_lines) {
            let remark = if object.has_lines { "" } else { " (its lines could not be measured)" };
            rows.push(format!("{:9.3} ms      {}{remark}", object.seconds * 1e3, object.name));
        }
    }
    let row = |share: f64, total: f64, count: u64, what: String| {
        format!("{:5.1}%  {:9.1}%  {count:13}  {what}", share * 100.0, total * 100.0)
    };
    rows.push("\n   own  with calls          calls  function".into());
    rows.extend(
        profile
            .functions
            .iter()
            .take(ROWS)
            .map(|it| row(it.share, it.total, it.calls, format!("{} ({})", it.name, names.label(&it.place, it.line)))),
    );
    rows.push(format!(
        "{:5.1}%  {:25}  outside your code: filling pixels, blending, the host",
        profile.rest() * 100.0,
        ""
    ));
    let mut lines: Vec<_> = profile.lines.iter().collect();
    lines.sort_by(|a, b| b.share.total_cmp(&a.share));
    rows.push("\n   own  with calls           runs  line".into());
    rows.extend(lines.iter().take(ROWS).map(|it| row(it.share, it.total, it.runs, names.label(&it.place, it.number))));
    if profile.is_estimate {
        rows.push("\nThe shares are estimates, from runs and operations: this driver has no shader clock.".into());
    }
    rows.join("\n")
}
