//! `fescue export`, and the running of any export at a terminal.

use super::report::{self, Failure};
use crate::build::{Build, Prepared};
use crate::export::{self, Error, Job, Outcome, Progress, Settings, Shown};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::Write;

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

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
