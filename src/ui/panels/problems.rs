//! The Problems panel. A click goes to the place; a fix is one more.

use crate::project::absolute;
use crate::source::{Diagnostic, LineIndex, Place, Severity};
use crate::ui::editor::severity_colour;
use crate::ui::icons::Icon;
use crate::ui::widgets::{command_key, icon};
use crate::ui::{Cx, actions, page};
use crate::workspace::{Analysis, TextCommand, file_name};
use eframe::egui::text::LayoutJob;
use eframe::egui::{Align, Button, CursorIcon, Label, Layout, RichText, ScrollArea, Sense, TextFormat, TextStyle, Ui};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// A driver can list thousands, and only the first few help.
const MOST_LISTED: usize = 50;

/// Where each file's lines start, so that they are counted once for a text and not in every frame.
#[derive(Default)]
pub struct Lines(HashMap<PathBuf, (Arc<str>, Vec<usize>)>);

impl Lines {
    /// The name of the place's tab, and its line there.
    fn location(&mut self, build: &Analysis, place: &Place) -> Option<String> {
        if let Some((section, line)) = build.line_in_section(place) {
            return Some(format!("{section}:{line}"));
        }
        let text = build.text(&place.path)?;
        let (counted, starts) = self.0.entry(place.path.clone()).or_default();
        if !Arc::ptr_eq(counted, &text) {
            *starts = LineIndex::starts(&text);
            *counted = text;
        }
        let line = starts.partition_point(|&start| start <= place.range.start).max(1);
        Some(format!("{}:{line}", file_name(&place.path)))
    }
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let (build, problems) = (cx.workspace.analysis(), &cx.workspace.output().problems);
    ui.spacing_mut().interact_size.y = 18.0;
    ui.spacing_mut().item_spacing.y = 3.0;
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        let fits_grass = build.is_some_and(|build| build.fits_grass) && !page::bar::offers_grass(cx.workspace);
        let offer = fits_grass && !cx.workspace.tuning().on_grass && !cx.workspace.output().has_errors();
        let refusal = if cx.workspace.probing().grayscale { cx.workspace.probing().refusal.as_ref() } else { None };
        let is_quiet = refusal.is_none() && !offer;
        if let Some(reason) = refusal {
            ui.weak(format!("The probe has not moved ({reason})."));
        }
        if offer {
            ui.horizontal_wrapped(|ui| {
                actions::button(cx, ui, &actions::ON_GRASS);
                ui.weak("These shaders have no scene of their own.");
            });
        }
        for problem in problems.iter().take(MOST_LISTED) {
            row(cx, ui, problem);
        }
        match problems.len() {
            0 if is_quiet && build.is_some_and(|build| !build.documents.is_empty()) => drop(ui.weak(tip(cx, ui))),
            all if all > MOST_LISTED => drop(ui.weak(format!("and {} more", all - MOST_LISTED))),
            _ => {}
        }
    });
}

fn tip(cx: &Cx, ui: &Ui) -> String {
    let [grayscale, grow, shrink, pin] =
        [actions::GRAYSCALE, actions::GROW, actions::SHRINK, actions::PIN].map(|command| command.keys_text(ui.ctx()));
    if cx.workspace.probing().grayscale {
        format!("Click any value to see it. {grow} and {shrink} grow and shrink the probe; {pin} pins it.")
    } else {
        format!(
            "No problems. Hold {} and drag any number, or press {grayscale} to see any value.",
            command_key(ui.ctx())
        )
    }
}

/// The first few errors, for showing over the picture.
pub fn errors(cx: &mut Cx, ui: &mut Ui) {
    for error in cx.workspace.output().problems.iter().filter(|problem| problem.is_error()).take(4) {
        row(cx, ui, error);
    }
}

pub fn go_to_next(cx: &mut Cx) {
    let Some(build) = cx.workspace.analysis() else { return };
    let caret = cx.workspace.caret().selection.as_ref().and_then(|selection| selection.near(build));
    let is_at_caret = |place: &&Place| caret.as_ref().is_some_and(|caret| place.covers(caret));
    let places = || cx.workspace.output().problems.iter().filter_map(|problem| problem.place.as_ref());
    let next = places().skip_while(|place| !is_at_caret(place)).find(|place| !is_at_caret(place));
    match next.or(places().next()) {
        Some(place) => cx.send(TextCommand::Reveal(build.clone(), place.clone())),
        None => cx.notify("No problem has a place in the code."),
    }
}

/// A button that points an include at a file, where the place has one that leads to none.
fn find_include(cx: &mut Cx, ui: &mut Ui, build: &Arc<Analysis>, place: &Place) {
    let Some(name) = build.missing_include(place) else { return };
    let button = ui.add(Button::new("Find file…").small());
    let chooser = cx.state.panels.include_choosers.entry(name.into()).or_default();
    if button.on_hover_text("Choose the file that this include stands for").clicked() {
        let dialog = rfd::FileDialog::new().set_directory(absolute(&place.path).with_file_name(""));
        chooser.open(ui.ctx(), || dialog.pick_file());
    }
    if let Some(file) = chooser.chosen_or_typed(ui.ctx()) {
        match build.point_include_at(place, &file) {
            Some(fix) => cx.send(TextCommand::ApplyFix(build.clone(), fix)),
            None => cx.notify("The include needs a line of its own, and the file a name with no quotes."),
        }
    }
}

fn row(cx: &mut Cx, ui: &mut Ui, problem: &Diagnostic) {
    let build = cx.workspace.analysis();
    let visuals = ui.visuals();
    let colour = severity_colour(problem.severity, visuals);
    let mark = match problem.severity {
        Severity::Error => Icon::Error,
        Severity::Warning => Icon::Warning,
        Severity::Note => Icon::Note,
    };
    let format = |colour| TextFormat::simple(TextStyle::Body.resolve(ui.style()), colour);
    let mut text = LayoutJob::default();
    if let Some((place, build)) = problem.place.as_ref().zip(build)
        && let Some(location) = cx.state.panels.problems.location(build, place)
    {
        text.append(&format!("{location}  "), 0.0, format(colour));
    }
    text.append(&problem.message, 0.0, format(visuals.text_color()));

    ui.horizontal_top(|ui| {
        icon(ui, mark, colour);
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            if let Some((fix, build)) = problem.fix.as_ref().zip(build)
                && ui.add(Button::new(RichText::new(&fix.label)).small()).on_hover_text("Make this change").clicked()
            {
                cx.send(TextCommand::ApplyFix(build.clone(), fix.clone()));
            }
            if let Some((place, build)) =
                problem.place.as_ref().zip(build).filter(|_| problem.severity != Severity::Note)
            {
                find_include(cx, ui, build, place);
            }
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                let label = Label::new(text).wrap();
                let Some((place, build)) = problem.place.as_ref().zip(build) else {
                    return drop(ui.add(label.selectable(true)));
                };
                if ui.add(label.sense(Sense::click())).on_hover_cursor(CursorIcon::PointingHand).clicked() {
                    cx.send(TextCommand::Reveal(build.clone(), place.clone()));
                }
            });
        });
    });
}
