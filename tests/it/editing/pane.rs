//! A window with only the editor in it. It builds whenever the text changes, and draws no picture.

use crate::support::Folder;
use eframe::egui::os::OperatingSystem;
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Ui};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use fescue::app::documents::{self, Documents};
use fescue::app::editor::{Decorations, Picture, Report};
use fescue::build::{Build, Options};
use fescue::source::{Diagnostic, Place};
use std::ops::Range;
use std::path::PathBuf;

pub const CTRL: Modifiers = Modifiers { ctrl: true, ..Modifiers::COMMAND };
pub const NONE: Modifiers = Modifiers::NONE;

pub struct Window {
    pub documents: Documents,
    pub paths: Vec<PathBuf>,
    pub build: Build,
    /// The revision that was built. Set `frozen` to let the build fall behind.
    built: Option<u64>,
    pub frozen: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub pictures: Vec<Picture>,
    pub reports: Vec<Report>,
    pub events: Vec<documents::Event>,
}

impl Window {
    fn ui(&mut self, ui: &mut Ui) {
        if !self.frozen && self.built != Some(self.documents.revision()) {
            self.built = Some(self.documents.revision());
            self.build = Build::new(&self.paths, &Options::default(), &self.documents.overlay());
            self.documents.set_project(&self.build);
        }
        self.documents.tabs_ui(ui);
        self.documents.banners_ui(ui);
        let decorations = Decorations {
            build: Some(&self.build),
            diagnostics: &self.diagnostics,
            xray: !self.pictures.is_empty(),
            pictures: &self.pictures,
            ..Decorations::default()
        };
        self.reports.push(self.documents.editor_ui(ui, &decorations));
        self.documents.dialogs(ui.ctx());
        for event in self.documents.take_events() {
            if let documents::Event::Moved { to, .. } = &event {
                self.paths = vec![to.clone()];
            }
            self.events.push(event);
        }
    }
}

pub struct Pane {
    pub harness: Harness<'static, Window>,
    pub folder: Folder,
}

impl Pane {
    /// On a file `a.frag` with this text.
    pub fn with(text: &str) -> Self {
        Self::open(Folder::with(&[("a.frag", text)]), "a.frag")
    }

    pub fn open(folder: Folder, name: &str) -> Self {
        let window = Window {
            documents: Documents::new(&folder.path().join(".state")),
            paths: vec![if name.starts_with("example:") { name.into() } else { folder.path().join(name) }],
            build: Build::default(),
            built: None,
            frozen: false,
            diagnostics: Vec::new(),
            pictures: Vec::new(),
            reports: Vec::new(),
            events: Vec::new(),
        };
        let builder = Harness::builder().with_size([720.0, 480.0]).with_os(OperatingSystem::Nix).with_step_dt(0.02);
        let harness = builder.allow_missing_glyphs().build_ui_state(|ui, window: &mut Window| window.ui(ui), window);
        let mut pane = Self { harness, folder };
        pane.settle();
        pane
    }

    /// Ends without saving or asking, as a crash does, and starts again.
    pub fn restart(self, name: &str) -> Self {
        drop(self.harness);
        // Another test's child process may hold a copy of the journal's lock for a moment.
        let journal = fescue::project::Journal::new(&self.folder.path().join(".state"));
        (0..100)
            .take_while(|_| journal.abandoned().is_empty())
            .for_each(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
        Self::open(self.folder, name)
    }

    pub fn settle(&mut self) {
        self.harness.run_steps(4);
    }

    pub fn window(&mut self) -> &mut Window {
        self.harness.state_mut()
    }

    pub fn act(&mut self, action: impl FnOnce(&mut Documents, &Build)) {
        let window = self.window();
        action(&mut window.documents, &window.build);
        self.settle();
    }

    pub fn document(&self) -> &fescue::project::Document {
        self.harness.state().documents.active().unwrap()
    }

    pub fn name(&self) -> &str {
        self.document().path().file_name().unwrap().to_str().unwrap()
    }

    pub fn text(&self) -> &str {
        self.document().buffer.text()
    }

    pub fn selected(&self) -> &str {
        &self.text()[self.document().buffer.selections().primary().range()]
    }

    pub fn position(&self) -> (usize, usize) {
        self.document().buffer.position()
    }

    pub fn report(&self) -> &Report {
        self.harness.state().reports.last().unwrap()
    }

    pub fn on_disk(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    /// All in one frame.
    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.harness.input_mut().events.extend(events);
        self.settle();
    }

    pub fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn write(&mut self, text: &str) {
        for character in text.chars() {
            if character == '\n' { self.key(NONE, Key::Enter) } else { self.send([Event::Text(character.into())]) }
        }
    }

    pub fn range(&self, code: &str) -> Range<usize> {
        let start = self.text().find(code).unwrap();
        start..start + code.len()
    }

    pub fn place(&self, code: &str) -> Place {
        Place::new(self.document().path(), self.range(code))
    }

    pub fn rect(&self, code: &str) -> Option<Rect> {
        self.harness.state().documents.editor().unwrap().rect_of(&self.range(code))
    }

    /// Just inside the start of some code.
    pub fn point(&self, code: &str) -> Pos2 {
        self.rect(code).unwrap().left_center() + [1.0, 0.0].into()
    }

    /// Presses at the first point, moves through the others and lets go.
    pub fn drag(&mut self, modifiers: Modifiers, points: &[Pos2]) {
        let button = |pos, pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
        self.send([Event::ModifiersChanged(modifiers), Event::PointerMoved(points[0])]);
        self.send([button(points[0], true)]);
        points[1..].iter().for_each(|&point| self.send([Event::PointerMoved(point)]));
        self.send([button(points[points.len() - 1], false), Event::ModifiersChanged(NONE)]);
    }

    pub fn click(&mut self, modifiers: Modifiers, code: &str) {
        self.drag(modifiers, &[self.point(code)]);
    }

    pub fn press(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.settle();
    }

    pub fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }
}
