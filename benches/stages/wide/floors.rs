//! What the driver and the file alone need for a case.

use super::cases::Case;
use super::{SIZE, median, time_command};
use crate::bare::Bare;
use crate::rig::{plain, timed};
use eframe::egui::{CentralPanel, Color32, Frame, ViewportBuilder};
use fescue::source::Place;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

/// With these as its first argument, this binary only starts OpenGL, or only shows a window.
pub const START_ARGUMENT: &str = "bare-start";
pub const WINDOW_ARGUMENT: &str = "bare-window";

/// How many of X-ray's pictures the window has room for.
const XRAY_ROWS: usize = 13;

pub struct Floors {
    /// A process that only starts OpenGL.
    pub start: Duration,
    /// Reading and decoding the asset, and giving it to the driver.
    pub asset: Duration,
    pub link: Duration,
    /// With the compiling that the driver leaves until then.
    pub first_frame: Duration,
    pub frame: Duration,
    /// One of X-ray's size for each assignment on the last screenful.
    pub miniatures: Duration,
}

impl Floors {
    pub fn measure(case: &Case, folder: &Path, runs: usize) -> Self {
        let run = |edit| {
            std::fs::write(folder.join(case.file), case.edited(edit).0).unwrap();
            let build = case.build(folder);
            let (plan, lines) = (plain(&build), build.assignments(&Place::new(folder.join(case.file), 0..1 << 24)));
            let read = || case.asset.and_then(|asset| asset.read(&std::fs::read(folder.join(asset.file())).unwrap()));
            let (image, read) = timed(read);
            // A driver keeps its own small programs, such as the one that makes mipmaps, for each context.
            let bare = Bare::new();
            let mut bound = bare.bind(&plan.passes[0].draws[0], SIZE);
            let ((), texture) = timed(|| image.iter().for_each(|image| bound.sample(image)));
            let [first_frame, frame] = [(); 2].map(|()| timed(|| bound.frame()).1);
            bound.resize([64, 36]);
            let miniatures = timed(|| bound.frame()).1 * lines.len().min(XRAY_ROWS) as u32;
            [read + texture + bound.upload_time, bound.link_time, first_frame, frame, miniatures]
        };
        let all: Vec<_> = (1..=runs).map(run).collect();
        let [asset, link, first_frame, frame, miniatures] =
            std::array::from_fn(|at| median(all.iter().map(|times| times[at])));
        Self { start: start(runs), asset, link, first_frame, frame, miniatures }
    }

    pub fn new_program(&self) -> Duration {
        self.link + self.first_frame
    }
}

pub fn start(runs: usize) -> Duration {
    time_command(&mut this_binary(START_ARGUMENT), runs)
}

pub fn this_binary(argument: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.arg(argument);
    command
}

pub fn bare_window() {
    let viewport = ViewportBuilder::default().with_inner_size([1280.0, 720.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let fill =
        |ui: &mut _, _: &mut _| _ = CentralPanel::default().frame(Frame::new().fill(Color32::RED)).show(ui, |_| {});
    eframe::run_ui_native("Bare", options, fill).unwrap();
}
