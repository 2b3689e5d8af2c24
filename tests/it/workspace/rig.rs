//! Two ways to drive a workspace: with its real worker and engine, or by hand.

use crate::support::{BINARY, Folder};
use fescue::project::{FileChange, Journal, Writing};
use fescue::text::Buffer;
use fescue::workspace::{
    Builder, Caret, Command, Edited, Effect, Event, Job, Presentation, ProjectCommand, Runtime, Workspace,
};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

pub const PATIENCE: Duration = Duration::from_secs(60);
pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];

pub fn solid(colour: [u8; 3]) -> String {
    let [red, green, blue] = colour.map(|part| f32::from(part) / 255.0);
    format!("void main() {{\n    gl_FragColor = vec4({red:?}, {green:?}, {blue:?}, 1.0);\n}}\n")
}

pub fn open(folder: &Folder, name: &str) -> ProjectCommand {
    ProjectCommand::Open(vec![if name.starts_with("example:") { name.into() } else { folder.path().join(name) }])
}

/// What an editor sends after doing this to the tab in front.
pub fn edit(workspace: &Workspace, change: impl FnOnce(&mut Buffer)) -> Command {
    let tab = workspace.documents().active().unwrap();
    let mut buffer = tab.buffer.clone();
    change(&mut buffer);
    Command::Edit(Edited { tab: tab.id, base: tab.buffer.text().clone(), buffer, caret: Caret::default() }.into())
}

pub fn replace(old: &str, new: &str) -> impl FnOnce(&mut Buffer) {
    move |buffer| {
        let start = buffer.text().find(old).unwrap();
        buffer.select(start..start + old.len());
        buffer.paste(new, false);
    }
}

pub fn text(workspace: &Workspace) -> String {
    workspace.documents().active().map(|tab| tab.buffer.text().to_string()).unwrap_or_default()
}

pub fn read(folder: &Folder, name: &str) -> String {
    std::fs::read_to_string(folder.path().join(name)).unwrap()
}

/// For after a workspace has ended with unsaved text. Another test's child process may hold a copy of the journal's
/// lock for a moment.
pub fn await_journal(folder: &Folder) {
    let journal = Journal::new(&folder.path().join(".state"));
    (0..100).take_while(|_| journal.abandoned().is_empty()).for_each(|_| std::thread::sleep(Duration::from_millis(10)));
}

/// A workspace whose jobs run when the test says. It has no watcher and no engine.
pub struct Manual {
    pub workspace: Workspace,
    builder: Builder,
    job: Option<Box<Job>>,
    pub watched: Vec<PathBuf>,
}

impl Manual {
    pub fn open(folder: &Folder, name: &str) -> Self {
        let workspace = Workspace::new(&folder.path().join(".state"), BINARY.into());
        let mut manual = Self { workspace, builder: Builder::default(), job: None, watched: Vec::new() };
        manual.apply(open(folder, name));
        manual
    }

    /// Does all the jobs that are due.
    pub fn work(&mut self) {
        loop {
            for effect in self.workspace.take_effects(Instant::now()) {
                match effect {
                    Effect::Run(job) => self.job = Some(job),
                    Effect::Watch(paths) => self.watched = paths,
                    _ => {}
                }
            }
            let Some(job) = self.job.take() else { return };
            self.workspace.handle(Event::Finished(self.builder.run(*job)));
        }
    }

    pub fn apply(&mut self, command: impl Into<Command>) {
        self.workspace.apply(command);
        self.work();
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut Buffer)) {
        self.apply(edit(&self.workspace, change));
    }

    /// As the watcher would. No job is done.
    pub fn report(&mut self, path: PathBuf, writing: Writing) {
        self.workspace.handle(Event::FilesChanged(vec![FileChange { path, writing }]));
    }

    pub fn text(&self) -> String {
        text(&self.workspace)
    }
}

/// A workspace with its worker, its watcher and its engine.
pub struct Live {
    pub runtime: Runtime,
    /// How long each thing that woke the window could wait.
    pub wakes: Receiver<Duration>,
    /// In the middle of the last frame.
    colour: Option<[u8; 3]>,
    /// Of the picture that is asked for.
    side: u32,
    /// Of the last frame.
    width: u32,
}

impl Live {
    pub fn open(folder: &Folder, name: &str) -> Self {
        Self::with_builder(folder, name, Builder::default())
    }

    pub fn with_builder(folder: &Folder, name: &str, builder: Builder) -> Self {
        Self::with_engine(folder, name, builder, BINARY.into())
    }

    pub fn with_engine(folder: &Folder, name: &str, builder: Builder, engine: PathBuf) -> Self {
        let (workspace, (waker, wakes)) = (Workspace::new(&folder.path().join(".state"), BINARY.into()), channel());
        let runtime = Runtime::start(workspace, builder, engine, move |can_wait| _ = waker.send(can_wait));
        let mut live = Self { runtime, wakes, colour: None, side: 32, width: 0 };
        live.present();
        live.apply(open(folder, name));
        live
    }

    pub fn apply(&self, command: impl Into<Command>) {
        self.runtime.with(|workspace| workspace.apply(command));
    }

    pub fn edit(&self, change: impl FnOnce(&mut Buffer)) {
        self.runtime.with(|workspace| workspace.apply(edit(workspace, change)));
    }

    pub fn ask<R>(&self, question: impl FnOnce(&Workspace) -> R) -> R {
        self.runtime.with(|workspace| question(workspace))
    }

    /// Does what a window's frame does, and gives the colour that it would show.
    pub fn present(&mut self) -> Option<[u8; 3]> {
        self.runtime.with(|workspace| {
            workspace.apply(Command::Present(Presentation { size: [self.side; 2], ..Presentation::default() }));
            if let Some(picture) = workspace.take_picture() {
                let [width, height] = picture.size;
                let [red, green, blue, _] = picture.pixels[(height / 2 * width + width / 2) as usize].to_ne_bytes();
                self.colour = Some([red, green, blue]);
                self.width = width;
            } else if workspace.output().frame.is_none() {
                self.colour = None;
            }
        });
        self.colour
    }

    #[track_caller]
    fn wait(&mut self, what: &str, mut done: impl FnMut(&Self) -> bool) {
        let start = Instant::now();
        self.present();
        while !done(self) {
            let state = self.ask(|workspace| format!("{:?} {:?}", workspace.run_state(), workspace.output().problems));
            assert!(start.elapsed() < PATIENCE, "never: {what}\n{:?} {state}", self.colour);
            std::thread::sleep(Duration::from_millis(5));
            self.present();
        }
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, mut done: impl FnMut(&Workspace) -> bool) {
        self.wait(what, |live| live.ask(&mut done));
    }

    #[track_caller]
    pub fn until_colour(&mut self, colour: [u8; 3]) {
        self.wait(&format!("{colour:?}"), |live| live.colour == Some(colour));
    }

    #[track_caller]
    pub fn until_built(&mut self) {
        self.until("it is built", |it| it.analysis().is_some_and(|built| built.source.version == it.files().version()));
    }

    /// For checks that something does not happen.
    pub fn idle(&mut self) {
        let start = Instant::now();
        self.until("time passes", |_| start.elapsed() > Duration::from_millis(500));
    }

    /// Ends the engine's process, as a driver that crashes does, until the project is paused.
    #[cfg(unix)]
    pub fn crash(&mut self) {
        use fescue::workspace::RunState;
        let is_paused = |live: &Self| live.ask(|workspace| *workspace.run_state() != RunState::Running);
        let mut last = None;
        while !is_paused(self) {
            self.wait("a new engine", |live| {
                is_paused(live) || live.runtime.engine_process().is_some_and(|id| Some(id) != last)
            });
            // An engine that ends before it has drawn is taken for a broken driver. Only this one can give a new size.
            self.side += 1;
            self.wait("it has drawn", |live| is_paused(live) || live.width == live.side);
            last = self.runtime.engine_process();
            if let Some(id) = last {
                std::process::Command::new("kill").args(["-9", &id.to_string()]).status().unwrap();
            }
        }
    }
}
