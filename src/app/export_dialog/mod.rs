//! The Export dialog. It blocks nothing: a job is made on a thread and runs in another process.

mod form;
mod task;

use crate::app::widgets::usual_answer;
use crate::build::{Build, Options};
use crate::engine::{Inputs, Look};
use crate::export::{Format, Kind, Progress, Settings, Shown};
use crate::source::{Diagnostic, Place};
use eframe::egui::{Align, Button, Context, Key, Layout, ProgressBar, Ui, Window, pos2};
use form::Form;
use std::path::PathBuf;
use std::sync::Arc;
use task::{Destination, Ending, Task};

/// The project as the user sees it just now.
#[derive(Clone)]
pub struct Snapshot {
    /// Made from the unsaved text.
    pub build: Arc<Build>,
    pub paths: Vec<PathBuf>,
    pub options: Options,
    /// The picture's size, the time, the values and the camera.
    pub inputs: Inputs,
    pub shown: Shown,
    pub look: Look,
    pub muted: Vec<Place>,
}

/// Dropping it cancels the export that is running.
#[derive(Default)]
pub struct ExportDialog {
    /// The first and the last second of the clock's loop, while it loops.
    pub looped: Option<[f64; 2]>,
    binary: PathBuf,
    open: bool,
    wants_keyboard: bool,
    /// In the last frame, since egui drops the focus before a frame with an Escape in it.
    had_keyboard: bool,
    /// Made when the dialog first shows a project.
    form: Option<Form>,
    task: Option<Task>,
    last: Option<Ending>,
}

impl ExportDialog {
    pub fn new(binary: PathBuf) -> Self {
        Self { binary, ..Self::default() }
    }

    pub fn open(&mut self) {
        (self.open, self.wants_keyboard) = (true, true);
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    /// Puts the picture on the clipboard, at full size. While an export runs, it shows that instead.
    pub fn copy_picture(&mut self, context: &Context, snapshot: Snapshot) {
        let png = Format::named("png").expect("PNG is a format");
        let settings = Settings { look: snapshot.look, ..Settings::new(png, PathBuf::new(), snapshot.inputs.clone()) };
        self.start(context, snapshot, settings, Destination::Clipboard);
    }

    /// Call it in every frame. Gives a line for the user when an export ends with the dialog closed.
    pub fn show(&mut self, context: &Context, snapshot: impl FnOnce() -> Option<Snapshot>) -> Option<String> {
        let mut notice = None;
        if let Some(ending) = self.task.as_mut().and_then(Task::ending) {
            notice = (!self.open).then(|| ending.to_string());
            (self.task, self.last) = (None, Some(ending));
        }
        if self.open {
            // Over the code, so that the picture stays in view. It grows downwards, so its rows stay under the pointer.
            let window = Window::new("Export").title_bar(false).resizable(false).default_pos(pos2(40.0, 64.0));
            window.show(context, |ui| self.contents(ui, snapshot()));
        }
        notice
    }

    fn start(&mut self, context: &Context, snapshot: Snapshot, settings: Settings, destination: Destination) {
        if self.is_busy() {
            return self.open();
        }
        self.last = None;
        self.task = Some(Task::start(context.clone(), self.binary.clone(), snapshot, settings, destination));
    }

    fn heading(&mut self, ui: &mut Ui) {
        ui.heading("Export");
        let close = ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Close")).inner;
        if ui.is_visible() && std::mem::take(&mut self.wants_keyboard) {
            close.request_focus();
        }
        self.open = !(close.clicked() || (self.had_keyboard && ui.input(|input| input.key_pressed(Key::Escape))));
        let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
        let is_editing = ui.ctx().text_edit_focused() || ui.ctx().any_popup_open();
        self.had_keyboard = !is_editing && focused.is_some_and(|it| it.layer_id == ui.layer_id());
    }

    fn contents(&mut self, ui: &mut Ui, snapshot: Option<Snapshot>) {
        ui.set_width(400.0);
        ui.horizontal(|ui| self.heading(ui));
        ui.add_space(4.0);
        if let Some(snapshot) = &snapshot {
            self.form.take_if(|form| form.project != snapshot.paths);
            let form = self.form.get_or_insert_with(|| Form::new(snapshot));
            if let Some(span) = self.looped {
                form.follow_loop(span);
            }
            if ui.add_enabled_ui(self.task.is_none(), |ui| form.show(ui, snapshot)).inner {
                self.last = None;
            }
            ui.separator();
        }
        match (&self.task, snapshot) {
            (Some(task), _) => progress(ui, task),
            (None, Some(snapshot)) => self.buttons(ui, snapshot),
            (None, None) => _ = ui.weak("There is nothing to export until a shader is open."),
        }
    }

    fn buttons(&mut self, ui: &mut Ui, snapshot: Snapshot) {
        let Some(form) = &self.form else { return };
        let settings = form.settings(&snapshot);
        let has_errors = snapshot.build.diagnostics.iter().any(Diagnostic::is_error);
        let problem =
            if has_errors { Some("Fix the errors in Problems first.".into()) } else { settings.check().err() };
        let file = |replace, embed_outside| Destination::File { replace, embed_outside };
        let (label, destination) = match &self.last {
            Some(Ending::Exists(_)) => ("Replace", file(true, false)),
            Some(Ending::Outside(_)) => ("Embed them and export", file(true, true)),
            _ => ("Export", file(false, false)),
        };
        match (&problem, &self.last) {
            (Some(problem), _) => _ = ui.colored_label(ui.visuals().warn_fg_color, problem),
            (None, Some(ending @ (Ending::Done(_) | Ending::Cancelled))) => _ = ui.label(ending.to_string()),
            (None, Some(ending @ Ending::Failed(_))) => {
                _ = ui.colored_label(ui.visuals().error_fg_color, ending.to_string())
            }
            (None, Some(question)) => _ = ui.colored_label(ui.visuals().warn_fg_color, question.to_string()),
            (None, None) => {}
        }
        let is_still = form.format.kind() == Kind::Still && settings.frames.is_none();
        let chosen = ui.horizontal(|ui| {
            let export = ui.add_enabled(problem.is_none(), usual_answer(ui, Button::new(label)));
            let export = export.on_hover_text("Write the file. You can go on editing meanwhile.");
            let copy = is_still.then(|| {
                let copy = ui.add_enabled(!has_errors, Button::new("Copy to the clipboard"));
                copy.on_hover_text("Copy the picture at this size, and write no file")
            });
            let copied = copy.is_some_and(|copy| copy.clicked()).then_some(Destination::Clipboard);
            copied.or(export.clicked().then_some(destination))
        });
        if let Some(destination) = chosen.inner {
            self.start(ui.ctx(), snapshot, settings, destination);
        }
    }
}

fn progress(ui: &mut Ui, task: &Task) {
    let Progress { done, total } = task.progress();
    // A GIF goes through its frames twice, so a count would not match its length.
    let text = if total > 1 { format!("{}%", 100 * done / total) } else { "Working…".into() };
    ui.add(ProgressBar::new(done as f32 / total.max(1) as f32).text(text));
    if ui.button("Cancel").on_hover_text("Stop, and keep no unfinished file").clicked() {
        task.cancel();
    }
}
