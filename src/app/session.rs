//! Opening, leaving and remembering a project. Nothing unsaved is left without asking.

use super::documents::Event;
use super::layout::Mode;
use super::memory::{Settings, Tuning};
use super::pasting::{self, Texts};
use super::pipeline::Project;
use super::{App, panels, widgets};
use crate::build::{Build, Options};
use crate::project::absolute;
use crate::source::{Place, extension};
use eframe::egui::ViewportCommand;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// What to do once unsaved text has been dealt with.
enum Next {
    /// With texts to put in its files.
    Open(Vec<PathBuf>, Texts),
    /// The same work, with the same values, in another set of files.
    Move(PathBuf, Texts),
    Quit,
}

#[derive(Default)]
pub struct Session {
    pub title: String,
    /// Keep the shaders from the engine until the user asks.
    pub hold: bool,
    /// From the command line.
    options: Options,
    next: Option<Next>,
    may_quit: bool,
    /// As on disk. No tuning is there until the project has been open a moment.
    kept: (Settings, Option<Tuning>),
    keep_at: Option<Instant>,
}

impl Session {
    pub fn new(settings: &Settings) -> Self {
        Self { kept: (settings.clone(), None), ..Self::default() }
    }
}

/// What to call a project: its first file, or the folder that holds its scene.
pub fn project_name(paths: &[PathBuf]) -> String {
    let Some(first) = paths.first() else { return String::new() };
    let named = first.parent().filter(|_| first.ends_with("scene.ron")).unwrap_or(first);
    widgets::file_name(named)
}

/// Puts `to` in place of `from` at the start of a path.
pub fn rename(path: &mut PathBuf, from: &Path, to: &Path) {
    if let Ok(rest) = path.strip_prefix(from) {
        *path = absolute(&to.join(rest));
    }
}

impl App {
    pub(super) fn project(&self) -> Project {
        let (tuning, mut options) = (&self.tuning, self.session.options.clone());
        options.textures.retain(|(name, _)| !tuning.textures.contains_key(name));
        options.textures.extend(tuning.textures.clone());
        (options.mesh, options.dialect) = (tuning.mesh.clone().or(options.mesh), tuning.dialect.clone());
        (options.choice, options.on_grass, options.tuned) = (tuning.choice, tuning.on_grass, tuning.switches());
        options.tied = tuning.ties();
        Project { paths: tuning.paths.clone(), options }
    }

    /// Opens another project, after asking about unsaved text.
    pub(super) fn open(&mut self, paths: Vec<PathBuf>) {
        self.open_with(paths, Texts::new());
    }

    pub(super) fn open_with(&mut self, paths: Vec<PathBuf>, texts: Texts) {
        self.session.next = Some(Next::Open(paths, texts));
        if self.documents.request_close() {
            self.go_on();
        }
    }

    /// Opens another project without asking, since `texts` holds all that is unsaved.
    pub(super) fn move_to(&mut self, project: PathBuf, texts: Texts) {
        self.session.next = Some(Next::Move(project, texts));
        self.documents.give_up_all();
    }

    /// Does what was waiting for the unsaved text to be dealt with.
    fn go_on(&mut self) {
        match self.session.next.take() {
            Some(Next::Open(paths, texts)) => self.start_with(&paths, &texts),
            Some(Next::Move(project, texts)) => {
                let tuning = Tuning { paths: vec![project], ..self.tuning.clone() };
                self.start_with(&tuning.paths, &texts);
                self.tuning = tuning;
            }
            Some(Next::Quit) => {
                self.session.may_quit = true;
                self.context.send_viewport_cmd(ViewportCommand::Close);
            }
            None => {}
        }
    }

    fn start_with(&mut self, paths: &[PathBuf], texts: &Texts) {
        self.switch_to(paths, Options::default());
        self.session.hold &= texts.is_empty();
        texts.iter().for_each(|(path, text)| self.documents.fill(path, text));
    }

    pub(super) fn switch_to(&mut self, paths: &[PathBuf], options: Options) {
        if !self.tuning.paths.is_empty() {
            self.remember();
        }
        let paths: Vec<_> = paths.iter().map(|path| absolute(path)).collect();
        let mut tuning = self.memory.tuning(&paths);
        if pasting::is_new(&paths) {
            // The last new shader's host and values have nothing to do with this one.
            tuning = Tuning { paths, crashed: tuning.crashed, ..Tuning::default() };
        }
        // What the command line says now counts for more than what was set last time.
        tuning.values.retain(|name, _| options.set.iter().all(|(set, _)| set != name));
        tuning.textures.retain(|name, file| file.exists() && options.textures.iter().all(|(set, _)| set != name));
        tuning.mesh.take_if(|_| options.mesh.is_some());
        tuning.dialect = options.dialect.clone().or(tuning.dialect);
        tuning.on_grass |= options.on_grass;
        if options.choice != 0 {
            tuning.choice = options.choice;
        }
        (self.session.hold, self.session.options, self.session.kept.1) = (tuning.crashed, options, None);
        self.tuning = tuning;

        let resets = self.clock.resets + 1;
        (self.built, self.clock, self.probing, self.report, self.feed, self.panels, self.draft) = Default::default();
        self.clock.resets = resets;
        self.viewpoint = panels::picture::Viewpoint { size: self.viewpoint.size, ..Default::default() };
        self.pipeline.wish(Default::default());
        self.documents.set_project(&Build::default());
        self.session.title = self.title();
        self.context.send_viewport_cmd(ViewportCommand::Title(self.session.title.clone()));
        self.rebuild();
    }

    /// For a project's first build.
    pub(super) fn greet(&mut self, build: &Build) {
        self.documents.focus();
        // A page opens at its first shader, not at its head.
        let page = build.documents.first().filter(|path| matches!(&*extension(path), "html" | "htm" | "js"));
        if let Some((path, at)) = page.and_then(|path| Some((path, build.text(path)?.find("void main")?))) {
            self.reveal(build, &Place::new(path, at..at));
        }
        if self.empty_folder(build).is_some() && self.mode == Mode::Editor {
            self.panels.dialog = Some(panels::Dialog::Gallery(panels::gallery::Gallery::new(self)));
        }
    }

    /// The folder that was opened, if it has nothing to run.
    pub(super) fn empty_folder(&self, build: &Build) -> Option<&Path> {
        self.tuning.paths.first().map(PathBuf::as_path).filter(|path| build.documents.is_empty() && path.is_dir())
    }

    fn title(&self) -> String {
        let mark = if self.documents.any_unsaved() { "• " } else { "" };
        format!("{mark}{} - Fescue", project_name(&self.tuning.paths))
    }

    pub(super) fn guard_closing(&mut self) {
        let asked = self.context.input(|input| input.viewport().close_requested());
        if asked && self.export.get_mut().is_busy() {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.export.get_mut().open();
            self.notify("An export is running. Let it finish, or cancel it, before closing.");
            self.session.may_quit = false;
        } else if asked && !self.session.may_quit && !self.documents.request_close() {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            // The question cannot be answered in a minimised window.
            self.context.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.session.next = Some(Next::Quit);
        }
    }

    pub(super) fn follow_documents(&mut self) {
        for event in self.documents.take_events() {
            self.context.request_repaint();
            match event {
                Event::Saved(_) => self.exchange.flush = true,
                Event::Open(path) if self.documents.paths().contains(&path) => self.documents.open(&path),
                Event::Open(path) => self.open(vec![path]),
                Event::Moved { from, to } => self.follow_move(&from, &to),
                Event::MayClose => self.go_on(),
            }
        }
        let title = self.title();
        if title != self.session.title {
            self.context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.session.title = title;
        }
    }

    /// Writes what has changed, a moment after it did: soon enough to outlast a crash.
    pub(super) fn remember_later(&mut self) {
        const DELAY: Duration = Duration::from_millis(800);
        self.settings.editor = self.documents.settings;
        self.settings.zoom = self.context.zoom_factor();
        let (maximized, fullscreen) =
            self.context.input(|input| (input.viewport().maximized, input.viewport().fullscreen));
        if self.remembers_size && fullscreen != Some(true) && self.mode != Mode::Performance {
            self.settings.maximized = maximized == Some(true);
            if !self.settings.maximized {
                self.settings.window_size = self.context.content_rect().size().round().into();
            }
        }
        if (&self.settings, Some(&self.tuning)) == (&self.session.kept.0, self.session.kept.1.as_ref()) {
            return;
        }
        let now = Instant::now();
        match *self.session.keep_at.get_or_insert(now + DELAY) {
            due if now < due => self.context.request_repaint_after(due - now),
            // The disk must not stall a drag. Its end repaints the window.
            _ if self.context.input(|input| input.pointer.any_down()) => {}
            _ => self.remember(),
        }
    }

    pub(super) fn remember(&mut self) {
        let (settings, tuning) =
            std::mem::replace(&mut self.session.kept, (self.settings.clone(), Some(self.tuning.clone())));
        self.session.keep_at = None;
        let settings = (settings != self.settings).then(|| self.memory.keep_settings(&self.settings));
        let tuning = (tuning.as_ref() != Some(&self.tuning)).then(|| self.memory.keep_tuning(&self.tuning));
        if let Some(error) = settings.into_iter().chain(tuning).find_map(Result::err) {
            self.notify(format!("Settings cannot be kept in {}: {error}", self.memory.0.display()));
        }
    }
}
