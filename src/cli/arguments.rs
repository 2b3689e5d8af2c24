//! The arguments that subcommands share, and the loading of what they name.

use super::report::{self, Failure};
use crate::build::{Build, Options, Prepared, Variant};
use crate::dialect::runnables;
use crate::engine::{Engine, Inputs};
use crate::export::{SIDE_LIMIT, USUAL_SIZE};
use crate::plan::Fault;
use crate::project::{Disk, absolute};
use crate::source::{Diagnostic, Files};
use crate::syntax::lexer::is_word;
use clap::Args;
use std::ops::Range;
use std::path::{Path, PathBuf};

// The frame that a command asks about. With `///`, clap would take this for each command's description.
#[derive(Args)]
pub struct Moment {
    /// [default: the scene's `size`, or 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// In seconds
    #[arg(long, value_name = "T", value_parser = finite, default_value = "0", allow_negative_numbers = true)]
    time: f64,
}

impl Moment {
    pub fn inputs(&self, build: &Build) -> Inputs {
        Inputs::at_time(self.size.or(build.size()).unwrap_or(USUAL_SIZE), self.time, 60.0)
    }
}

#[derive(Args, Clone)]
pub struct SceneOptions {
    /// Give a uniform or a global const a value
    #[arg(long, value_name = "NAME=V[,V...]", value_parser = numbers)]
    set: Vec<(String, Vec<f64>)>,
    /// Start with this preset of the scene's; "" turns off the one that the scene chooses
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// Give a sampler an image, a video or a sound file, or "audio" for the chosen sound
    #[arg(long, value_name = "NAME=FILE", value_parser = assignment)]
    texture: Vec<(String, String)>,
    /// The sound that audio inputs hear, from time 0: WAV, MP3, Ogg Vorbis or FLAC
    #[arg(long, value_name = "FILE")]
    audio: Option<PathBuf>,
    /// plane, sphere, torus, box, grass, unity-plane, a model, or an image for a point a pixel
    #[arg(long, value_name = "NAME|FILE")]
    mesh: Option<String>,
    /// The host that the shader was written for, where it is not recognised
    #[arg(long, value_name = "NAME", value_parser = dialect)]
    dialect: Option<String>,
    /// Which of a page's or a folder's shaders, from 1
    #[arg(long, value_name = "N")]
    pair: Option<std::num::NonZeroUsize>,
    /// Also look for includes here
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=V]", value_parser = definition)]
    define: Vec<(String, String)>,
}

impl From<SceneOptions> for Options {
    fn from(given: SceneOptions) -> Self {
        Self {
            set: given.set,
            preset: given.preset,
            textures: given.texture.into_iter().map(|(name, file)| (name, file.into())).collect(),
            audio: given.audio,
            mesh: given.mesh,
            dialect: given.dialect,
            include_folders: given.include,
            defines: given.define,
            choice: given.pair.map_or(0, |pair| pair.get() - 1),
            ..Self::default()
        }
    }
}

#[derive(Args)]
pub struct Target {
    /// A shader, a pair, a page, a scene, a folder or example:NAME
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub options: SceneOptions,
}

impl Target {
    pub fn build(&self) -> Build {
        if let Some(error) = self.unchosen() {
            let mut build = Build::default();
            build.diagnostics.push(error);
            return build;
        }
        let mut build = build_for_driver(&self.paths, self.options.clone().into(), &Disk);
        // A build falls back on the last, which suits a page that is being edited.
        let (wanted, count) = (self.options.pair.map_or(1, usize::from), build.choices.len().max(1));
        if wanted > count && !build.diagnostics.iter().any(Diagnostic::is_error) {
            let path = self.paths[0].display();
            build.diagnostics.push(Diagnostic::error(format!("{path} has no pair {wanted}: it has {count}")));
        }
        build
    }

    /// The error for a folder in which no one thing comes before the rest, where `--pair` does not choose.
    fn unchosen(&self) -> Option<Diagnostic> {
        let ([folder], None) = (&self.paths[..], self.options.pair) else { return None };
        let all = runnables(folder, &Disk);
        if all.get(1)?.kind != all[0].kind {
            return None;
        }
        let list: String = all.iter().zip(1..).map(|(it, number)| format!("\n  {number}: {}", it.name)).collect();
        let advice = "this folder holds several things to run; name a file, or choose one with --pair N";
        Some(Diagnostic::error(format!("{}: {advice}{list}", folder.display())))
    }

    /// Builds, prints any remarks, and fails on an error.
    pub fn build_or_report(&self) -> Result<Build, Failure> {
        let build = self.build();
        report::print(&build, &build.diagnostics)?;
        Ok(build)
    }
}

/// Starts OpenGL early, and builds again, only for code that tests the driver's extensions.
pub fn build_for_driver(paths: &[PathBuf], options: Options, files: &dyn Files) -> Build {
    let mut build = Build::new(paths, &options, files);
    if build.tests_extensions() {
        match Engine::new() {
            Ok(engine) => {
                let extensions = engine.driver().extensions.clone();
                build = Build::new(paths, &Options { extensions, ..options }, files);
            }
            Err(reason) => build.diagnostics = vec![Diagnostic::error(reason)],
        }
    }
    build
}

/// A plan in an engine, with the means to explain its faults.
pub struct Loaded<'a> {
    pub build: &'a Build,
    pub prepared: Prepared,
    pub engine: Engine,
}

impl<'a> Loaded<'a> {
    pub fn new(build: &'a Build, variant: &Variant) -> Result<Self, Failure> {
        let prepared = build.prepare(variant).ok_or("there is nothing to draw")?;
        let engine = Engine::with(prepared.plan.clone())?;
        Ok(Self { build, prepared, engine })
    }

    /// Runs the engine, and prints its faults if it fails.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Engine) -> Result<T, Vec<Fault>>) -> Result<T, Failure> {
        work(&mut self.engine).map_err(|faults| self.report(&faults).err().unwrap_or(Failure::Reported))
    }

    /// For what cannot be probed or traced. A mistake in the shader is the better explanation, and is printed instead.
    pub fn refuse(&mut self, reason: String) -> Failure {
        let faults = self.engine.check();
        self.report(&faults).err().unwrap_or(Failure::Fault(reason))
    }

    pub fn report(&self, faults: &[Fault]) -> Result<(), Failure> {
        report::print(self.build, &self.prepared.explain(faults))
    }
}

pub fn document_at<'a>(build: &'a Build, wanted: &Path) -> Option<&'a PathBuf> {
    build.documents.iter().find(|it| absolute(it) == absolute(wanted))
}

/// The file that `--file` names.
pub fn document<'a>(build: &'a Build, file: &Path) -> Result<&'a PathBuf, Failure> {
    document_at(build, file).or_else(|| build.documents.iter().find(|it| it.ends_with(file))).ok_or_else(|| {
        let names: Vec<_> = build.documents.iter().map(|it| it.display().to_string()).collect();
        format!("--file must be one of {}", names.join(", ")).into()
    })
}

pub fn range(text: &str) -> Result<Range<u32>, String> {
    let range = text.split_once("..").and_then(|(from, to)| Some(from.trim().parse().ok()?..to.trim().parse().ok()?));
    range.ok_or_else(|| "write it as A..B, such as 0..120".into())
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let [width, height] = pair(text, ['x', 'X', '×']).ok_or("write it as WIDTHxHEIGHT, such as 1280x720")?;
    let fits = |side: u32| (1..=SIDE_LIMIT).contains(&side);
    if fits(width) && fits(height) {
        Ok([width, height])
    } else {
        Err(format!("each side must be from 1 to {SIDE_LIMIT}"))
    }
}

pub fn pixel(text: &str) -> Result<[u32; 2], String> {
    pair(text, [',']).ok_or_else(|| "write it as X,Y, from 0 at the bottom left".into())
}

fn pair<const N: usize>(text: &str, separators: [char; N]) -> Option<[u32; 2]> {
    let (first, second) = text.split_once(separators)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

pub fn finite(text: &str) -> Result<f64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| format!("`{text}` is not a number"))
}

fn assignment(text: &str) -> Result<(String, String), String> {
    text.split_once('=')
        .map(|(name, value)| (name.trim().into(), value.into()))
        .ok_or_else(|| "write it as NAME=VALUE".into())
}

pub fn definition(text: &str) -> Result<(String, String), String> {
    let (head, value) = assignment(text).unwrap_or_else(|_| (text.into(), "1".into()));
    // Parameters may follow the name.
    let name = head.split('(').next().unwrap_or_default();
    if is_word(name) {
        Ok((head, value))
    } else {
        Err(format!("`{name}` is not a macro's name; write it as NAME or NAME=VALUE"))
    }
}

fn numbers(text: &str) -> Result<(String, Vec<f64>), String> {
    let (name, values) = assignment(text)?;
    let number = |text: &str| text.trim().parse::<bool>().map(f64::from).or_else(|_| finite(text));
    Ok((name, values.split(',').map(number).collect::<Result<_, _>>()?))
}

pub fn dialect(text: &str) -> Result<String, String> {
    crate::dialect::host_named(text).map(|host| host.name().into())
}
