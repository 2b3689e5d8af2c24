//! `fescue check`

use super::arguments::{Loaded, Target, build_for_driver};
use super::report::{self, Failure, Rows};
use crate::build::{Build, Options, Variant};
use crate::dialect::{runnables, stage_by_name};
use crate::project::{Disk, Overlay, absolute};
use crate::source::Diagnostic;
use crate::workspace::{CheckTarget, Checker, ProblemLog, Wrapper, includers, is_cg_include};
use clap::Args;
use std::path::Path;

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    target: Target,
    /// Print the problems as a JSON list
    #[arg(long)]
    json: bool,
    /// Check again at each save, and print each problem as FILE:LINE:COLUMN: MESSAGE
    #[arg(long)]
    watch: bool,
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
        if self.watch {
            return self.watch();
        }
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

    /// Until it is interrupted. With `--json`, each line of standard output is a whole list.
    fn watch(&self) -> Result<(), Failure> {
        let options: Options = self.target.options.clone().into();
        let paths: Vec<_> = self.target.paths.iter().map(|path| absolute(path)).collect();
        let mut target = CheckTarget { paths: paths.clone(), choice: options.choice, wrapper: None };
        if let [path] = &paths[..] {
            if let Some(chosen) = runnables(path, &Disk).into_iter().nth(options.choice) {
                target = CheckTarget::of(chosen.paths);
            } else if Build::new(&paths, &options, &Disk).lacks_main() {
                target = CheckTarget::for_include(path, &options, &Disk, []).unwrap_or(target);
            }
        }
        let (wake, news) = std::sync::mpsc::channel();
        let checker = Checker::start(options, move || _ = wake.send(())).map_err(|error| error.to_string())?;
        checker.run(&target);
        let mut log = ProblemLog::default();
        for () in news {
            match checker.with(|workspace| log.follow(workspace)) {
                true if self.json => report::say(serde_json::json!(log.rows())),
                true => log.print(),
                false => {}
            }
        }
        Ok(())
    }

    /// By itself, if it needs nothing else; or else within a shader that includes it. `as_shader` is its own build.
    fn check_include(&self, path: &Path, as_shader: Build) -> Result<Checked, Failure> {
        let options: Options = self.target.options.clone().into();
        // Such a file is an include only if something includes it: its `main` may be misspelt.
        let is_named_as_shader = stage_by_name(path).is_some();
        let is_cg = is_cg_include(path);
        let mut alone = None;
        if !is_named_as_shader && !is_cg {
            let wrapper = Wrapper::round(path, as_shader.text_ref(path).unwrap_or_default());
            let mut files = Overlay::default();
            files.insert(&wrapper.path, wrapper.text.clone());
            let mut checked =
                Checked::of(build_for_driver(std::slice::from_ref(&wrapper.path), options.clone(), &files))?;
            wrapper.hide(&mut checked.diagnostics);
            checked.build.documents.retain(|path| *path != wrapper.path);
            if checked.passes() {
                return Ok(checked);
            }
            alone = Some(checked);
        }
        if let Some((paths, _)) = includers(path, &options, &Disk).next() {
            let mut checked = Checked::of(build_for_driver(&paths, options.clone(), &Disk))?;
            checked.diagnostics.push(Diagnostic::note(format!(
                "{} is checked within {}",
                path.display(),
                paths[0].display()
            )));
            return Ok(checked);
        } else if is_cg {
            let reason = "no .shader file near it includes it, and Cg can only be checked within one";
            return Err(format!("{}: {reason}", path.display()).into());
        }
        alone.map_or_else(|| Checked::of(as_shader), Ok)
    }
}
