//! News about files that the user should see, but that stops no work: collisions, lost files, recovered text.

use crate::project::Document;
use crate::text::{Collision, Keep};
use crate::workspace::{Command, ProjectCommand, SaveCommand, TextCommand, Workspace, file_name};
use eframe::egui::{Color32, Frame, Label, Margin, RichText, ScrollArea, Ui};
use std::io::ErrorKind;

/// Gives the command of the answer that was clicked.
fn banner(
    ui: &mut Ui,
    tint: Color32,
    message: String,
    answers: Vec<(&str, Command)>,
    more: impl FnOnce(&mut Ui),
) -> Option<Command> {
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
            answers.into_iter().filter(|(title, _)| ui.button(*title).clicked()).last().map(|(_, command)| command)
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

/// Takes no room when there is nothing to say.
pub fn banners(ui: &mut Ui, workspace: &Workspace, commands: &mut Vec<Command>) {
    let (files, accent, warning) = (workspace.files(), ui.visuals().hyperlink_color, ui.visuals().warn_fg_color);
    if let Some(failure) = files.journal_failure() {
        let message = format!("Unsaved text would not survive a crash, so save often. {failure}");
        banner(ui, warning, message, Vec::new(), |_| {});
    }
    if let Some(message) = workspace.documents().warning() {
        let answers = vec![("Dismiss", TextCommand::DismissWarning.into())];
        commands.extend(banner(ui, warning, message.into(), answers, |_| {}));
    }
    for (id, document) in files.documents().filter(|(_, document)| files.is_unsaved(document.path())) {
        commands.extend(ui.push_id(id, |ui| trouble(ui, document)).inner);
    }
    let recovered = files.documents().filter(|(_, document)| document.is_recovered());
    let names: Vec<_> = recovered.map(|(_, document)| file_name(document.path())).collect();
    if !names.is_empty() {
        let message = format!("Your unsaved changes to {} were recovered.", names.join(", "));
        let answers = vec![
            ("Keep them", TextCommand::KeepRecovered.into()),
            ("Discard them", TextCommand::DiscardRecovered.into()),
        ];
        commands.extend(banner(ui, accent, message, answers, |_| {}));
    }
    // Until the first build, it is not known which files the project will open and recover by itself.
    if let (Some(path), Some(_)) = (files.abandoned().first(), workspace.analysis()) {
        let message = format!("An earlier run left unsaved changes to {}.", path.display());
        let answers =
            vec![("Show them", ProjectCommand::ShowAbandoned.into()), ("Later", TextCommand::IgnoreAbandoned.into())];
        commands.extend(banner(ui, accent, message, answers, |_| {}));
    }
}

fn trouble(ui: &mut Ui, document: &Document) -> Option<Command> {
    let (name, path, warning) = (file_name(document.path()), document.path(), ui.visuals().warn_fg_color);
    if let Some(error) = document.lost() {
        // It has never been saved.
        if error.kind() == ErrorKind::NotFound && document.unsaved().is_some_and(|it| it.base.is_empty()) {
            return None;
        }
        let what = match error.kind() {
            ErrorKind::NotFound => "was deleted or moved".into(),
            _ => format!("cannot be read: {error}"),
        };
        let answers = vec![("Save it again", SaveCommand::SaveFile(path.into()).into())];
        return banner(ui, warning, format!("{name} {what}. Its text is still here."), answers, |_| {});
    }
    if document.collisions().is_empty() {
        return None;
    }
    let choices = [("Keep mine", Keep::Mine), ("Take the file's", Keep::Theirs), ("Keep both", Keep::Both)];
    let answers = choices.map(|(title, keep)| (title, TextCommand::Resolve(path.into(), keep).into()));
    let message = format!("{name} changed on disk, on lines that you changed too.");
    banner(ui, warning, message, answers.into(), |ui| versions(ui, document.collisions()))
}
