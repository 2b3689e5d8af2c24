//! The questions that stop everything else: where, whether to save, and what to do about a save that was refused.
//!
//! Paths can always be typed, so nothing depends on the desktop having a file chooser.

use super::saving::{Closing, Save};
use super::{Documents, Event};
use crate::app::chooser::Chooser;
use crate::app::widgets::{file_name, select_in_field, typed_path, usual_answer};
use crate::project::{Consent, SaveError, absolute, example_of, is_example};
use eframe::egui::{Align, Button, Context, Frame, Id, Key, Layout, Modal, Modifiers, RichText, TextEdit, Ui};
use std::path::{Path, PathBuf};

pub(super) enum Dialog {
    Ask(Ask),
    Close(Closing),
    Refused(Save, SaveError),
}

pub(super) enum Purpose {
    /// Starting beside this file.
    Open(PathBuf),
    SaveAs(PathBuf),
}

pub(super) struct Ask {
    purpose: Purpose,
    field: String,
    trouble: Option<String>,
    /// A file that the user has been told would be replaced.
    replaces: Option<PathBuf>,
    is_new: bool,
    chooser: Chooser,
}

impl Dialog {
    pub fn ask(purpose: Purpose) -> Self {
        let here = absolute(Path::new("."));
        let suggestion = match &purpose {
            Purpose::Open(beside) => beside.parent().filter(|_| !is_example(beside)).unwrap_or(&here).join(""),
            Purpose::SaveAs(path) => example_of(path).map_or(path.clone(), |(name, _)| {
                let numbered = (2..100).map(|number| here.join(format!("{name}-{number}")));
                std::iter::once(here.join(&name)).chain(numbered).find(|folder| !folder.exists()).unwrap_or_default()
            }),
        };
        let field = suggestion.display().to_string();
        Self::Ask(Ask { purpose, field, trouble: None, replaces: None, is_new: true, chooser: Chooser::default() })
    }
}

impl Ask {
    fn path(&self) -> PathBuf {
        absolute(&typed_path(&self.field))
    }

    fn browse(&mut self, context: &Context, wants_folder: bool) {
        let (path, opens) = (self.path(), matches!(self.purpose, Purpose::Open(_)));
        let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&path);
        let (dialog, name) = (rfd::FileDialog::new().set_directory(folder), file_name(&path));
        self.chooser.open(context, move || match (opens, wants_folder) {
            (true, _) => dialog.pick_file(),
            (false, true) => Some(dialog.pick_folder()?.join(name)),
            (false, false) => dialog.set_file_name(name).save_file(),
        });
    }

    /// Whether the user is done: by Enter, or in the system's chooser.
    fn field(&mut self, ui: &mut Ui, wants_folder: bool) -> bool {
        let id = Id::unique("path field");
        if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
            let end = self.field.chars().count();
            let last = self.field.chars().rev().take_while(|&character| !std::path::is_separator(character)).count();
            select_in_field(ui.ctx(), id, end - last..end);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let row = ui.horizontal(|ui| {
            let edit = TextEdit::singleline(&mut self.field)
                .id(id)
                .return_key(None)
                .desired_width(ui.available_width() - 90.0);
            let response = ui.add(edit).accessible_name(if wants_folder { "Folder" } else { "Path" });
            if response.changed() {
                (self.trouble, self.replaces) = (None, None);
            }
            if ui.button("Browse…").clicked() {
                self.browse(ui.ctx(), wants_folder);
            }
            let chosen = self.chooser.chosen();
            if let Some(path) = &chosen {
                // The system's chooser has asked about replacing.
                (self.field, self.replaces) = (path.display().to_string(), (!wants_folder).then(|| path.clone()));
            }
            let has_focus = ui.memory(|memory| memory.has_focus(id));
            (chosen.is_some() && !wants_folder)
                || (has_focus && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter)))
        });
        self.chooser.excuse(ui);
        if let Some(trouble) = &self.trouble {
            ui.colored_label(ui.visuals().warn_fg_color, trouble);
        }
        row.inner
    }
}

fn title(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).strong().size(16.0));
}

/// A row of buttons, with Cancel. The first is the usual answer, and has the keyboard unless a field does.
fn choice<'a>(ui: &mut Ui, answers: &[&'a str]) -> Option<&'a str> {
    ui.add_space(4.0);
    let row =
        ui.allocate_ui_with_layout([ui.available_width(), 24.0].into(), Layout::right_to_left(Align::Center), |ui| {
            let mut chosen = None;
            for (index, &answer) in answers.iter().chain(&["Cancel"]).enumerate() {
                let button = Button::new(answer).min_size([72.0, 24.0].into());
                let response = ui.add(if index == 0 { usual_answer(ui, button) } else { button });
                let is_free =
                    ui.memory(|memory| memory.focused().is_none_or(|id| id == crate::app::editor::Editor::id()));
                if index == 0 && is_free {
                    response.request_focus();
                }
                chosen = chosen.or(response.clicked().then_some(answer));
            }
            chosen
        });
    row.inner
}

impl Documents {
    /// Call every frame.
    pub fn dialogs(&mut self, context: &Context) {
        let Some(dialog) = self.dialog.take() else { return };
        let frame = Frame::popup(&context.global_style()).inner_margin(18);
        Modal::new(Id::unique("documents dialog")).frame(frame).show(context, |ui| {
            ui.set_width(460.0);
            ui.spacing_mut().item_spacing.y = 8.0;
            let is_cancelled = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape))
                || match dialog {
                    Dialog::Ask(ask) => self.ask(ui, ask),
                    Dialog::Close(closing) => self.ask_close(ui, closing),
                    Dialog::Refused(save, error) => self.refused(ui, save, error),
                } == Some("Cancel");
            if is_cancelled {
                self.cancel_saving();
            }
        });
        if self.dialog.is_none() {
            self.focus();
            context.request_repaint();
        }
    }

    fn ask(&mut self, ui: &mut Ui, mut ask: Ask) -> Option<&'static str> {
        let example =
            if let Purpose::SaveAs(path) = &ask.purpose { example_of(path).map(|(name, _)| name) } else { None };
        let (heading, help, verb) = match (&ask.purpose, &example) {
            (Purpose::Open(_), _) => {
                ("Open".into(), "A shader, a page, a scene, or a folder with a scene in it.", "Open")
            }
            (_, Some(name)) => (
                format!("Save your copy of “{name}”"),
                "The whole example goes into this folder, with your changes.",
                "Save",
            ),
            (Purpose::SaveAs(path), None) => {
                (format!("Save {} as", file_name(path)), "The old file stays as it was last saved.", "Save")
            }
        };
        title(ui, heading);
        ui.label(help);
        let entered = ask.field(ui, example.is_some());
        let answer = choice(ui, &[if ask.replaces.is_some() { "Replace" } else { verb }]);
        if answer == Some("Cancel") {
            return answer;
        } else if entered || answer.is_some() {
            ask.trouble = self.answer(&mut ask, example.as_deref()).err();
            ask.trouble.as_ref()?;
        }
        self.dialog = Some(Dialog::Ask(ask));
        None
    }

    fn answer(&mut self, ask: &mut Ask, example: Option<&str>) -> Result<(), String> {
        let path = ask.path();
        match (&ask.purpose, example) {
            _ if ask.field.trim().is_empty() => return Err("Type a path.".into()),
            (Purpose::Open(_), _) if path.exists() || is_example(&path) => self.events.push(Event::Open(path)),
            (Purpose::Open(_), _) => return Err(format!("There is nothing at {}.", path.display())),
            _ if is_example(&path) => return Err("The examples are built in. Choose a place on disk.".into()),
            (_, Some(name)) => {
                self.save_example(name, &path).map_err(|error| format!("{error}. Choose another folder."))?
            }
            _ if path.is_dir() => return Err("That is a folder. Add a name for the file.".into()),
            (Purpose::SaveAs(from), None) => {
                if path != *from && path.exists() && ask.replaces.replace(path.clone()).as_ref() != Some(&path) {
                    return Err(format!("{} exists already. Replace it?", file_name(&path)));
                }
                self.resume(Save { target: Some(path), ..Save::of(from) });
            }
        }
        Ok(())
    }

    fn ask_close(&mut self, ui: &mut Ui, closing: Closing) -> Option<&'static str> {
        let names: Vec<_> = self.at_stake(&closing).iter().map(|path| file_name(path)).collect();
        title(ui, "Save your changes?");
        ui.label(format!("{} {} unsaved changes.", names.join(", "), if names.len() == 1 { "has" } else { "have" }));
        let answer = choice(ui, &["Save", "Don't save"]);
        match answer {
            Some("Save") => self.save_then(&closing.clone(), Some(closing)),
            Some("Don't save") => self.close(closing),
            Some(_) => {}
            None => self.dialog = Some(Dialog::Close(closing)),
        }
        answer
    }

    fn refused(&mut self, ui: &mut Ui, save: Save, error: SaveError) -> Option<&'static str> {
        title(ui, format!("{} was not saved", file_name(save.target.as_ref().unwrap_or(&save.path))));
        ui.label(error.to_string());
        ui.weak("Your text is still here, and the file is as it was.");
        let answers: &[_] = match error {
            SaveError::Conflict => &["Show both versions", "Save as…"],
            SaveError::ReadOnly | SaveError::Unread => &["Save as…", "Save anyway"],
            SaveError::Unencodable { .. } => &["Save as UTF-8"],
            SaveError::Io(_) | SaveError::Example => &["Try again", "Save as…"],
        };
        let answer = choice(ui, answers);
        match answer {
            Some("Show both versions") => {
                self.open(&save.path);
                self.cancel_saving();
            }
            Some("Save as…") => self.dialog = Some(Dialog::ask(Purpose::SaveAs(save.path))),
            Some("Save anyway") => self.resume(Save { consent: Consent { overwrite: true, ..save.consent }, ..save }),
            Some("Save as UTF-8") => self.resume(Save { consent: Consent { utf8: true, ..save.consent }, ..save }),
            Some("Try again") => self.resume(save),
            Some(_) => {}
            None => self.dialog = Some(Dialog::Refused(save, error)),
        }
        answer
    }
}
