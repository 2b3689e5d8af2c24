//! `fescue check`

use super::arguments::{Loaded, Target, build_for_driver};
use super::report::{self, Failure, Rows};
use crate::build::{Build, Options, Variant};
use crate::dialect::{runnables_beside, stage_by_code, stage_by_name};
use crate::plan::Stage;
use crate::project::{Disk, absolute};
use crate::source::{Diagnostic, Files, Place, extension, normalize};
use clap::Args;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How many folders up from an include's own its shader is looked for.
const LEVELS_UP: usize = 2;
/// The most shaders that are tried for it.
const MOST_TRIED: usize = 200;

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    target: Target,
    /// Print the problems as a JSON list
    #[arg(long)]
    json: bool,
}

struct Checked {
    build: Build,
    diagnostics: Vec<Diagnostic>,
}

impl Checked {
    fn of(build: Build) -> Result<Self, Failure> {
        let mut diagnostics = build.diagnostics.clone();
        if !diagnostics.iter().any(Diagnostic::is_error) {
            let mut loaded = Loaded::new(&build, &Variant::default())?;
            diagnostics.extend(loaded.prepared.explain(&loaded.engine.check()));
        }
        Ok(Self { build, diagnostics })
    }

    fn passes(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

impl Check {
    pub fn run(self) -> Result<(), Failure> {
        let build = self.target.build();
        let Checked { build, mut diagnostics } = match &self.target.paths[..] {
            [path] if build.lacks_main() && build.documents.first() == Some(path) => self.check_include(path, build)?,
            _ => Checked::of(build)?,
        };
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        if self.json {
            let mut rows = Rows::new(&build);
            report::say(serde_json::json!(diagnostics.iter().map(|it| rows.of(it)).collect::<Vec<_>>()));
        }
        report::print(&build, &diagnostics)
    }

    /// By itself, if it needs nothing else; or else within a shader that includes it. `as_shader` is its own build.
    fn check_include(&self, path: &Path, as_shader: Build) -> Result<Checked, Failure> {
        let options: Options = self.target.options.clone().into();
        // Such a file is an include only if something includes it: its `main` may be misspelt.
        let is_named_as_shader = stage_by_name(path).is_some();
        let is_cg = matches!(&*extension(path), "cginc" | "hlsl");
        let mut alone = None;
        if !is_named_as_shader && !is_cg {
            let files = Wrapper::round(path, as_shader.text_ref(path).unwrap_or_default());
            let checked = Checked::of(build_for_driver(std::slice::from_ref(&files.path), options.clone(), &files))?;
            if checked.passes() {
                return Ok(files.hide(checked, path));
            }
            alone = Some(files.hide(checked, path));
        }
        if let Some((shader, build)) = includer_of(path, &options) {
            let mut checked = Checked::of(build)?;
            checked.diagnostics.push(Diagnostic::note(format!(
                "{} is checked within {}",
                path.display(),
                shader.display()
            )));
            return Ok(checked);
        } else if is_cg {
            let reason = "no .shader file near it includes it, and Cg can only be checked within one";
            return Err(format!("{}: {reason}", path.display()).into());
        }
        alone.map_or_else(|| Checked::of(as_shader), Ok)
    }
}

/// The nearest thing to run that includes this file: in its folder, in one above, or in one just within those.
fn includer_of(include: &Path, options: &Options) -> Option<(PathBuf, Build)> {
    let whole = absolute(include);
    let above = std::iter::successors(Some(normalize(include)), |path| Some(normalize(&path.join(".."))));
    let folders = above.skip(1).take(LEVELS_UP + 1).flat_map(|folder| {
        let mut within = Disk.list(&folder).unwrap_or_default();
        within.retain(|entry| entry.is_dir());
        [folder].into_iter().chain(within)
    });
    folders.flat_map(|folder| runnables_beside(&folder, &Disk)).take(MOST_TRIED).find_map(|runnable| {
        let build = Build::new(&runnable.paths, options, &Disk);
        let includes_it = build.included().into_iter().any(|path| absolute(path) == whole);
        includes_it.then(|| (runnable.paths[0].clone(), build_for_driver(&runnable.paths, options.clone(), &Disk)))
    })
}

/// The disk, with one more file beside an include: a shader that only includes it.
struct Wrapper {
    path: PathBuf,
    text: Arc<str>,
}

impl Wrapper {
    fn round(include: &Path, code: &str) -> Self {
        let name = include.file_name().unwrap_or_default().display();
        let is_vertex = stage_by_code(code) == Some(Stage::Vertex) || code.contains("\nattribute ");
        let path = include.with_file_name(format!("({name}).{}", if is_vertex { "vert" } else { "frag" }));
        Self { path, text: format!("void main() {{}}\n#include \"{name}\"\n").into() }
    }

    /// Leaves no word of the extra file.
    fn hide(&self, mut checked: Checked, include: &Path) -> Checked {
        let is_here = |it: &Diagnostic| it.place.as_ref().is_some_and(|place| place.path == self.path);
        checked.diagnostics.retain(|it| it.is_error() || !is_here(it));
        for error in checked.diagnostics.iter_mut().filter(|it| is_here(it)) {
            error.place = Some(Place::new(normalize(include), 0..0));
        }
        checked.build.documents.retain(|path| *path != self.path);
        checked
    }
}

impl Files for Wrapper {
    fn text(&self, path: &Path) -> io::Result<Arc<str>> {
        if path == self.path { Ok(self.text.clone()) } else { Disk.text(path) }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        Disk.list(folder)
    }

    fn stamp(&self, path: &Path) -> Option<u64> {
        if path == self.path { Some(0) } else { Disk.stamp(path) }
    }
}
