//! Whole commands and the real window, on small and large projects, each beside its floor.
//!
//! Figures are `time / floor`. A `!` marks one that is over both twice its floor and a tenth of a second.

mod assets;
mod cases;
mod exports;
pub mod floors;
#[cfg(target_os = "linux")]
#[path = "../../../tests/it/window/pulse.rs"]
mod pulse;
#[cfg(target_os = "linux")]
pub mod tone;
#[cfg(target_os = "linux")]
pub mod window;
#[cfg(target_os = "linux")]
#[path = "../../../tests/it/window/xvfb.rs"]
mod xvfb;

pub use exports::exports;

use crate::rig::timed;
use cases::{Case, GREENS};
use clap::Args;
use floors::Floors;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use tempfile::TempDir;

/// About that of the picture in the window.
const SIZE: [u32; 2] = [640, 360];

#[derive(Args)]
pub struct Wide {
    /// Only the projects whose names hold one of these
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// One more project, which includes this file
    #[arg(long, value_name = "FILE")]
    header: Option<PathBuf>,
    /// The program to time
    #[arg(long, default_value = env!("CARGO_BIN_EXE_fescue"))]
    binary: PathBuf,
}

impl Wide {
    fn wants(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|part| name.contains(part))
    }

    /// Each in a folder of its own, with its floors.
    fn projects(&self, runs: usize) -> impl Iterator<Item = (Case, TempDir, Floors)> {
        cases::all(self.header.as_deref()).into_iter().filter(|case| self.wants(&case.name)).map(move |case| {
            let folder = tempfile::tempdir().unwrap();
            case.write(folder.path());
            if let Some(asset) = case.asset {
                std::fs::write(folder.path().join(asset.file()), asset.bytes(GREENS[0])).unwrap();
            }
            let floors = Floors::measure(&case, folder.path(), runs);
            (case, folder, floors)
        })
    }

    fn command(&self, folder: &Path) -> Command {
        let mut command = Command::new(fescue::project::absolute(&self.binary));
        command.current_dir(folder).env("FESCUE_STATE_DIR", folder.join("state"));
        command
    }
}

pub fn commands(wide: &Wide, runs: usize) {
    heading(&["check", "render", "probe"]);
    for (case, folder, floors) in wide.projects(runs) {
        let time = |arguments: &str| {
            let mut command = wide.command(folder.path());
            time_command(command.args(arguments.split(' ')).args(case.paths(folder.path())), runs)
        };
        let (size, loaded) = (format!("--size {}x{}", SIZE[0], SIZE[1]), floors.start + floors.asset + floors.link);
        let probe = format!("probe {size} --file {} --line {} --expr testValue", case.file, case.probed_line());
        let cells = [
            (time("check"), loaded),
            (time(&format!("render {size} -o out.png")), loaded + floors.first_frame),
            (time(&probe), loaded + floors.first_frame),
        ];
        row(&case.name, cells.map(Some));
    }
}

fn time_command(command: &mut Command, runs: usize) -> Duration {
    median((0..runs).map(|_| {
        let (output, time) = timed(|| command.output().unwrap());
        assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
        time
    }))
}

fn median(times: impl Iterator<Item = Duration>) -> Duration {
    let mut times: Vec<_> = times.collect();
    times.sort();
    times[times.len() / 2]
}

fn heading(titles: &[&str]) {
    println!("\n{:<38}{}", "", titles.iter().map(|title| format!("{title:>14}  ")).collect::<String>());
}

/// A cell is a time and its floor.
fn row(name: &str, cells: impl IntoIterator<Item = Option<(Duration, Duration)>>) {
    let cell = |(time, floor): (Duration, Duration)| {
        let mark = if time > (2 * floor).max(Duration::from_millis(100)) { '!' } else { ' ' };
        format!("{} / {} {mark}", time.as_millis(), floor.as_millis())
    };
    let cells: String = cells.into_iter().map(|it| format!("{:>16}", it.map(cell).unwrap_or_default())).collect();
    println!("{name:<38}{cells}");
}
