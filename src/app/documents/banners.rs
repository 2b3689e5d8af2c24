//! News about files that the user should see, but that stops no work: collisions, lost files, recovered text.

use super::saving::Save;
use super::{Documents, Event, Tab};
use crate::app::widgets::file_name;
use crate::project::example_of;
use crate::text::{Collision, Keep};
use eframe::egui::{Color32, Frame, Label, Margin, RichText, ScrollArea, Ui};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// Gives the answer that was clicked.
fn banner<'a>(
    ui: &mut Ui,
    tint: Color32,
    message: String,
    answers: &[&'a str],
    more: impl FnOnce(&mut Ui),
) -> Option<&'a str> {
    let frame = Frame::new()
        .fill(ui.visuals().panel_fill.blend(tint.gamma_multiply(0.14)))
        .inner_margin(Margin::symmetric(10, 6));
    let shown = frame.show(ui, |ui| {
        ui.set_min_width(ui.available_width());
        let row = ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new(message).strong());
            if answers.len() > 2 {
                ui.end_row();
            }
            answers.iter().fold(None, |chosen, &answer| ui.button(answer).clicked().then_some(answer).or(chosen))
        });
        more(ui);
        row.inner
    });
    shown.inner
}

fn versions(ui: &mut Ui, collisions: &[Collision]) {
    const MOST_SHOWN: usize = 20;
    ScrollArea::vertical().max_height(140.0).show(ui, |ui| {
        for collision in collisions.iter().take(MOST_SHOWN) {
            let sides =
                [(format!("Mine, line {}", collision.line), &collision.mine), ("On disk".into(), &collision.theirs)];
            ui.columns(2, |columns| {
                for (ui, (title, text)) in columns.iter_mut().zip(sides) {
                    let text = text[..text.floor_char_boundary(2000)].trim_end().replace('\r', "");
                    ui.weak(title);
                    ui.add(
                        Label::new(RichText::new(if text.is_empty() { "(nothing)" } else { &text }).monospace()).wrap(),
                    );
                }
            });
        }
        if collisions.len() > MOST_SHOWN {
            ui.weak(format!("and {} more", collisions.len() - MOST_SHOWN));
        }
    });
}

impl Documents {
    /// Takes no room when there is nothing to say.
    pub fn banners_ui(&mut self, ui: &mut Ui) {
        let (accent, warning) = (ui.visuals().hyperlink_color, ui.visuals().warn_fg_color);
        if let Some(failure) = self.journal.failure() {
            let message = format!("Unsaved text would not survive a crash, so save often. {failure}");
            banner(ui, warning, message, &[], |_| {});
        }
        if self.notice.clone().and_then(|notice| banner(ui, warning, notice, &["Dismiss"], |_| {})).is_some() {
            self.notice = None;
        }
        for index in 0..self.tabs.len() {
            let path = self.tabs.get(index).map(|tab| tab.document.path().to_owned());
            if let Some(path) = path.filter(|path| self.journalled.contains_key(path)) {
                ui.push_id(path, |ui| self.trouble(ui, index));
            }
        }
        self.recovered(ui, accent);
        if let Some(path) = self.abandoned.first().filter(|_| !self.project.is_empty()).cloned() {
            let message = format!("An earlier run left unsaved changes to {}.", path.display());
            match banner(ui, accent, message, &["Show them", "Later"], |_| {}) {
                Some("Later") => self.abandoned.clear(),
                Some(_) => self.show_abandoned(&path),
                None => {}
            }
        }
        self.sync();
    }

    /// A file on disk may be a part of any project, and gets a tab. That of an example runs only with the rest of it.
    fn show_abandoned(&mut self, path: &Path) {
        match example_of(path).map(|(name, _)| PathBuf::from(format!("example:{name}"))) {
            Some(example) if !self.project.iter().any(|open| open.starts_with(&example)) => {
                self.events.push(Event::Open(example));
            }
            _ => {
                self.abandoned.retain(|other| other != path);
                self.open(path);
            }
        }
    }

    fn trouble(&mut self, ui: &mut Ui, index: usize) {
        let (document, warning) = (&mut self.tabs[index].document, ui.visuals().warn_fg_color);
        let (name, path) = (file_name(document.path()), document.path().to_owned());
        if let Some(error) = document.lost() {
            let what = if error.kind() == ErrorKind::NotFound {
                "was deleted or moved".into()
            } else {
                format!("cannot be read: {error}")
            };
            if banner(ui, warning, format!("{name} {what}. Its text is still here."), &["Save it again"], |_| {})
                .is_some()
            {
                self.resume(Save::of(&path));
            }
        } else if !document.collisions().is_empty() {
            let choices = [("Keep mine", Keep::Mine), ("Take the file's", Keep::Theirs), ("Keep both", Keep::Both)];
            let message = format!("{name} changed on disk, on lines that you changed too.");
            let answer =
                banner(ui, warning, message, &choices.map(|choice| choice.0), |ui| versions(ui, document.collisions()));
            if let Some((_, keep)) = choices.into_iter().find(|choice| Some(choice.0) == answer) {
                document.resolve(keep);
                self.activate(index);
            }
        }
    }

    fn recovered(&mut self, ui: &mut Ui, tint: Color32) {
        let is_news = |tab: &&mut Tab| tab.is_recovered && tab.document.lost().is_none();
        self.tabs.iter_mut().for_each(|tab| tab.is_recovered &= tab.document.is_unsaved());
        let mut tabs: Vec<_> = self.tabs.iter_mut().filter(is_news).collect();
        if tabs.is_empty() {
            return;
        }
        let names: Vec<_> = tabs.iter().map(|tab| file_name(tab.document.path())).collect();
        let message = format!("Your unsaved changes to {} were recovered.", names.join(", "));
        let Some(answer) = banner(ui, tint, message, &["Keep them", "Discard them"], |_| {}) else { return };
        for tab in &mut tabs {
            tab.is_recovered = false;
            if answer == "Discard them" {
                tab.document.revert();
            }
        }
        self.focus();
    }
}
