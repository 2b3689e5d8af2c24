//! `fescue sweep`: tries the probes on a folder of shaders.

use super::arguments::{SceneOptions, finite, size};
use super::report::{Failure, Row, Rows, say};
use crate::build::{Build, Options, Probe, Subject, Variant};
use crate::engine::{Engine, Inputs, View};
use crate::plan::{Draw, Fault, Geometry, RenderState};
use crate::project::{Disk, absolute};
use crate::source::{Diagnostic, Files, Place, extension};
use clap::Args;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const KINDS: [&str; 9] = ["glsl", "gdshader", "frag", "fs", "fsh", "html", "json", "shader", "ron"];
/// These come last, and are swept alone only where no partner or scene has brought them in.
const VERTEX_KINDS: [&str; 3] = ["vert", "vs", "vsh"];

#[derive(Args)]
pub struct Sweep {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// How many expressions to wrap in one program
    #[arg(long, value_name = "N", default_value = "200")]
    batch: std::num::NonZeroUsize,
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "64x36")]
    size: [u32; 2],
    /// In seconds
    #[arg(long, value_name = "T", value_parser = finite, default_value = "0.5")]
    time: f64,
    #[command(flatten)]
    options: SceneOptions,
}

#[derive(Default)]
struct Tally {
    shaders: usize,
    not_running: usize,
    expressions: usize,
    refused: usize,
    changed: usize,
}

/// Red, green and blue as a screen would show them, for each pixel.
type Colours = Vec<[u8; 3]>;

impl Sweep {
    pub fn run(self) -> Result<(), Failure> {
        let mut paths = Disk.list(&self.folder).map_err(|error| format!("{}: {error}", self.folder.display()))?;
        let is_vertex = |path: &Path| VERTEX_KINDS.contains(&&*extension(path));
        let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        paths.retain(|path| {
            !is_hidden(path) && (KINDS.contains(&&*extension(path)) || is_vertex(path) || path.is_dir())
        });
        if paths.is_empty() {
            return Err(format!("{} holds no shaders", self.folder.display()).into());
        }
        paths.sort_by_cached_key(|path| (is_vertex(path), path.clone()));
        let (mut engine, mut tally) = (Engine::new()?, Tally::default());
        let options = Options { extensions: engine.driver().extensions.clone(), ..self.options.clone().into() };
        let mut swept = BTreeSet::new();
        for path in &paths {
            if is_vertex(path) && swept.contains(&absolute(path)) {
                continue;
            }
            let build = Build::new(std::slice::from_ref(path), &options, &Disk);
            swept.extend(build.documents.iter().map(|document| absolute(document)));
            tally.shaders += 1;
            if let Err(reason) = self.sweep(path, &build, &mut engine, &mut tally) {
                tally.not_running += 1;
                say(format!("{}: does not run: {reason}", path.display()));
            }
        }
        let Tally { shaders, not_running, expressions, refused, changed } = tally;
        let share = 100.0 * (expressions - refused) as f64 / expressions.max(1) as f64;
        say(format!("{} of {shaders} shaders run", shaders - not_running));
        say(format!("{} of {expressions} expressions can be probed ({share:.2}%)", expressions - refused));
        say(format!("{changed} pictures change when probed"));
        if not_running + changed == 0 { Ok(()) } else { Err(Failure::Reported) }
    }

    fn sweep(&self, path: &Path, build: &Build, engine: &mut Engine, tally: &mut Tally) -> Result<(), String> {
        let plain = self.colours(build, engine, None)?.0;
        let whole_files = build.documents.iter().filter_map(|path| Some(Place::new(path, 0..build.text(path)?.len())));
        let values: Vec<Place> = whole_files.flat_map(|file| build.values(&file)).collect();
        let mut worst = (0, 0);
        let mut rows = Rows::new(build);
        for batch in values.chunks(self.batch.get()) {
            tally.expressions += batch.len();
            let (colours, refusals) = self.colours(build, engine, Some(batch)).unwrap_or_else(|reason| {
                (plain.clone(), batch.iter().map(|place| (place.clone(), reason.clone())).collect())
            });
            tally.refused += refusals.len();
            for (place, reason) in refusals {
                let Row { file, line, .. } = rows.of(&Diagnostic::note("").at(place));
                say(format!("{file}:{line}: cannot probe: {reason}"));
            }
            let gaps =
                plain.iter().zip(colours).map(|(a, b)| (0..3).map(|at| a[at].abs_diff(b[at])).max().unwrap_or(0));
            worst =
                worst.max(gaps.filter(|gap| *gap > 1).fold((0, 0), |(count, most), gap| (count + 1, gap.max(most))));
        }
        if worst.0 > 0 {
            tally.changed += 1;
            say(format!(
                "{}: {} of {} pixels change, by up to {} of 255",
                path.display(),
                worst.0,
                plain.len(),
                worst.1
            ));
        }
        Ok(())
    }

    /// The picture with these places probed, and the reasons for those that cannot be.
    fn colours(
        &self,
        build: &Build,
        engine: &mut Engine,
        probed: Option<&[Place]>,
    ) -> Result<(Colours, Vec<(Place, String)>), String> {
        let first_error = |diagnostics: &[Diagnostic]| {
            let row = diagnostics.iter().find(|it| it.is_error()).map(|it| Rows::new(build).of(it));
            row.map(|row| format!("line {}: {}", row.line, row.message.lines().next().unwrap_or_default()))
                .unwrap_or_default()
        };
        let places = probed.unwrap_or_default();
        let probes = places.iter().cloned().map(Subject::Code).chain([Subject::Output]).map(Probe::from).collect();
        let prepared =
            build.prepare(&Variant { probes, ..Variant::default() }).ok_or_else(|| first_error(&build.diagnostics))?;
        let explain = |faults: Vec<Fault>| first_error(&prepared.explain(&faults));
        let refused =
            places.iter().zip(&prepared.readings).filter_map(|(place, it)| Some((place.clone(), it.clone().err()?)));
        let inputs = Inputs::at_time(self.size, self.time, 60.0);
        let byte = |number: f32| (number.clamp(0.0, 1.0) * 255.0).round() as u8;
        engine.load(prepared.plan.clone());
        // Where draws blend or overlap, the picture is not the shader's own output.
        let last = prepared.plan.passes.last().map(|pass| &pass.draws[..]);
        let is_flat = |draw: &Draw| draw.state == RenderState::FLAT && draw.geometry == Geometry::FullScreen;
        let is_output = matches!(last, Some([draw]) if is_flat(draw));
        if probed.is_none() && is_output {
            let picture = engine.render_float(&inputs, &View::default(), None).map_err(explain)?;
            return Ok((
                picture.rows().rev().flatten().map(|it| [0, 1, 2].map(|at| byte(it[at]))).collect(),
                Vec::new(),
            ));
        }
        let mut values = None;
        // Each pass's probe program must compile, so read one site of each. The colour comes last.
        let mut readings: Vec<_> = prepared.readings.iter().flatten().rev().collect();
        readings.dedup_by_key(|reading| reading.pass);
        for reading in readings.into_iter().rev() {
            values = Some(engine.values(&inputs, *reading, None).map_err(explain)?);
        }
        let colour = |bits: Option<[u32; 4]>| [0, 1, 2].map(|at| byte(f32::from_bits(bits.unwrap_or_default()[at])));
        let values = values.filter(|_| prepared.readings[places.len()].is_ok()).ok_or("it writes no colour")?;
        Ok((values.samples().map(|sample| colour(sample.value().map(|value| value.bits))).collect(), refused.collect()))
    }
}
