//! A trace in the workspace, with its worker and its engine: how long until it shows, and until it follows a move.

use crate::Setup;
use crate::rig::{plain, timed};
use fescue::build::Build;
use fescue::engine::{Engine, Inputs, View};
use fescue::project::Disk;
use fescue::workspace::{
    Builder, ClockCommand, Command, Presentation, ProjectCommand, Runtime, TraceCommand, TracePoint, Workspace,
};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

struct Editor {
    runtime: Runtime,
    wakes: Receiver<Duration>,
    size: [u32; 2],
}

impl Editor {
    /// Gives the milliseconds from the command until `done`.
    fn time(&self, command: impl Into<Command>, done: impl Fn(&Workspace) -> bool) -> f64 {
        let start = Instant::now();
        self.runtime.with(|workspace| workspace.apply(command));
        let present = |workspace: &mut Workspace| {
            workspace.apply(Command::Present(Presentation { size: self.size, ..Presentation::default() }));
            done(workspace)
        };
        while !self.runtime.with(present) {
            assert!(start.elapsed() < Duration::from_secs(120), "it never came");
            _ = self.wakes.recv_timeout(Duration::from_millis(50));
        }
        start.elapsed().as_secs_f64() * 1e3
    }
}

fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers[numbers.len() / 2]
}

/// In this process, with the driver's full optimiser and no draft: what `fescue render` waits for.
fn plain_compile(engine: &mut Engine, path: &Path) -> f64 {
    let build = Build::new(&[path.into()], &Default::default(), &Disk);
    engine.load(plain(&build));
    let (picture, time) = timed(|| engine.render(&Inputs::at_time([1, 1], 0.0, 60.0), &View::default()));
    picture.unwrap();
    time.as_secs_f64() * 1e3
}

/// The wait for the trace, the wait after a move, and the run's steps.
fn measure(path: &Path, Setup { size, runs }: Setup) -> (f64, f64, usize) {
    let (state, binary) = (tempfile::tempdir().unwrap(), std::env::current_exe().unwrap());
    let (waker, wakes) = channel();
    let workspace = Workspace::new(state.path(), binary.clone());
    let runtime = Runtime::start(workspace, Builder::default(), binary, move |can_wait| _ = waker.send(can_wait));
    let editor = Editor { runtime, wakes, size };
    let is_settled =
        |it: &Workspace| it.output().frame.as_ref().is_some_and(|frame| frame.scale >= 1.0 && !frame.is_draft);
    editor.time(Command::Notify(None), |_| true);
    // The driver's first compile includes its own start.
    editor.time(ProjectCommand::Open(vec!["example:blank".into()]), is_settled);
    editor.time(ProjectCommand::Open(vec![path.into()]), |it| it.output().frame.is_some());
    editor.time(ClockCommand::TogglePause, |_| true);
    std::thread::sleep(Duration::from_millis(300));
    editor.time(Command::Notify(None), is_settled);

    let shown = editor.time(TraceCommand::Start(size), |it| it.tracing().view().is_some());
    let serial = || editor.runtime.with(|it| it.newest_plan().map(|plan| plan.serial));
    let before = serial();
    let moves = (1..=runs as u32).map(|run| {
        let pixel = size.map(|side| side * run / (runs as u32 + 1) + 1);
        let shares = TracePoint::shares(pixel, size);
        editor.time(TraceCommand::Point(shares), |it| {
            it.tracing().view().is_some_and(|it| it.recording.pixel == Some(pixel))
        })
    });
    let moved = median(moves.collect());
    assert_eq!(serial(), before, "a move made a new plan");
    let steps = editor.runtime.with(|it| it.tracing().view().and_then(|it| Some(it.trace.as_ref()?.steps().len())));
    (shown, moved, steps.unwrap_or(0))
}

/// Of fragment shaders that fill the picture.
pub fn traces(shaders: &[PathBuf], setup: Setup) {
    println!("\nTraces at {}x{}: plain compile, trace shown, their ratio, move, steps", setup.size[0], setup.size[1]);
    let (mut ratios, mut moves) = (Vec::new(), Vec::new());
    let mut engine = Engine::new().unwrap();
    plain_compile(&mut engine, "example:blank".as_ref());
    for path in shaders {
        let plain = plain_compile(&mut engine, path);
        let (shown, moved, steps) = measure(path, setup);
        println!("{:40} {plain:8.1} {shown:8.1} {:6.1} {moved:8.1} {steps:7}", path.display(), shown / plain);
        ratios.push(shown / plain);
        moves.push(moved);
    }
    let (within, slowest) =
        (ratios.iter().filter(|ratio| **ratio <= 1.5).count(), moves.iter().copied().fold(0.0, f64::max));
    println!(
        "median ratio {:.1}, {within} within 1.5; median move {:.1}, slowest {slowest:.1}",
        median(ratios),
        median(moves)
    );
}
