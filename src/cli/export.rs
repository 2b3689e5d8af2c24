//! `fescue export`, and the running of any export at a terminal.

use super::arguments::{Target, size};
use super::report::{self, Failure};
use crate::build::{Build, Prepared};
use crate::engine::Inputs;
use crate::export::{self, Error, FORMATS, Format, Job, Kind, Outcome, OutsideFiles, Progress, Settings, Shown};
use crate::source::Diagnostic;
use clap::Args;
use clap::builder::PossibleValuesParser;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::Write;
use std::path::PathBuf;

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    target: Target,
    /// The format [default: by the file's extension]
    #[arg(long, value_name = "FORMAT", value_parser = formats())]
    to: Option<String>,
    /// The file to write
    #[arg(short, value_name = "FILE", allow_hyphen_values = true)]
    output: PathBuf,
    /// The shape of picture for which a page's camera is placed
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1280x720")]
    size: [u32; 2],
    /// Also embed the files that the project names outside its own folders and the -I paths
    #[arg(long)]
    embed_outside: bool,
}

fn formats() -> PossibleValuesParser {
    PossibleValuesParser::new(FORMATS.iter().filter(|format| format.kind() == Kind::Code).map(|format| format.name))
}

impl Export {
    pub fn run(self) -> Result<(), Failure> {
        let format = self.to.as_deref().map_or_else(|| Format::for_file(&self.output, &[Kind::Code]), Format::named);
        let format = format.map_err(Failure::Usage)?;
        let build = self.target.build_or_report()?;
        let settings = Settings::new(format, self.output, Inputs::at_time(self.size, 0.0, format.usual_rate));
        let (job, prepared) = prepare(&build, &Shown::Colour, settings)?;

        let OutsideFiles { chosen, unasked } =
            OutsideFiles::of(&job, &build, &self.target.paths, &self.target.options.clone().into());
        if !unasked.is_empty() && !self.embed_outside {
            let list: String = unasked.iter().map(|file| format!("\n  {}", file.display())).collect();
            let advice = "If these may be published, pass --embed-outside, or their folder with -I.";
            return Err(format!("the export would embed files from outside the project:{list}\n{advice}").into());
        }
        let note = |file: &PathBuf| Diagnostic::note(format!("embedding {}, from outside the project", file.display()));
        report::print(&build, &chosen.iter().chain(&unasked).map(note).collect::<Vec<_>>())?;
        run(&build, &prepared, |progress| job.run(progress))
    }
}

fn failure(error: Error, explain: impl FnOnce(&[crate::plan::Fault]) -> Result<(), Failure>) -> Failure {
    match error {
        Error::Usage(message) => Failure::Usage(message),
        Error::Failed(message) => Failure::Fault(message),
        Error::Faults(faults) => explain(&faults).err().unwrap_or(Failure::Reported),
    }
}

pub fn prepare(build: &Build, shown: &Shown, settings: Settings) -> Result<(Job, Prepared), Failure> {
    Job::new(build, shown, &[], settings).map_err(|error| failure(error, |_| Ok(())))
}

/// Shows progress if standard error is a terminal, answers Ctrl-C, and prints what comes of the work.
pub fn run(build: &Build, prepared: &Prepared, work: impl FnOnce(&dyn Fn(Progress)) -> Outcome) -> Result<(), Failure> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}  {eta} left").expect("the template is valid");
    let bar = ProgressBar::no_length().with_style(style);
    let interrupted_bar = bar.clone();
    export::on_interrupt(move || {
        interrupted_bar.finish_and_clear();
        _ = writeln!(std::io::stderr(), "error: cancelled; no unfinished file is kept");
        export::abandon(INTERRUPTED)
    });
    let outcome = work(&|Progress { done, total }| {
        if total > 1 {
            bar.set_length(total);
            bar.set_position(done);
        }
    });
    bar.finish_and_clear();
    let explain = |faults: &[_]| report::print(build, &prepared.explain(faults));
    explain(&outcome.map_err(|error| failure(error, explain))?)
}
