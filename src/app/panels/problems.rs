//! The Problems panel. A click goes to the place; a fix is one more.

use crate::app::editor::severity_colour;
use crate::app::icons::Icon;
use crate::app::widgets::{file_name, icon};
use crate::app::{App, commands};
use crate::build::Build;
use crate::source::{Diagnostic, LineIndex, Place, Severity};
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
    /// From 1.
    fn number(&mut self, build: &Build, place: &Place) -> Option<usize> {
        let text = build.text(&place.path)?;
        let (counted, starts) = self.0.entry(place.path.clone()).or_default();
        if !Arc::ptr_eq(counted, &text) {
            (*starts, *counted) = (LineIndex::starts(&text), text);
        }
        Some(starts.partition_point(|&start| start <= place.range.start).max(1))
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let Some(build) = app.build() else { return };
    ui.spacing_mut().interact_size.y = 18.0;
    ui.spacing_mut().item_spacing.y = 3.0;
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        let problems: Vec<_> = app.feed.problems.iter().take(MOST_LISTED).cloned().collect();
        // Other hosts bring a mesh that suits their shaders. For them the button is in the Scene panel.
        let offer = build.fits_grass && build.host == "three.js" && !app.tuning.on_grass && !app.feed.has_errors();
        let refusal = app.probing.refusal.as_ref().filter(|_| app.probing.grayscale);
        let is_quiet = refusal.is_none() && !offer;
        if let Some(reason) = refusal {
            ui.weak(format!("The probe has not moved ({reason})."));
        }
        if offer {
            ui.horizontal_wrapped(|ui| {
                commands::button(app, ui, &commands::ON_GRASS);
                ui.weak("These shaders have no scene of their own.");
            });
        }
        for problem in &problems {
            row(app, ui, &build, problem);
        }
        match app.feed.problems.len() {
            0 if is_quiet && !build.documents.is_empty() => drop(ui.weak(tip(app, ui))),
            all if all > MOST_LISTED => drop(ui.weak(format!("and {} more", all - MOST_LISTED))),
            _ => {}
        }
    });
}

fn tip(app: &App, ui: &Ui) -> String {
    let [grayscale, grow, shrink, pin] = [commands::GRAYSCALE, commands::GROW, commands::SHRINK, commands::PIN]
        .map(|command| command.keys_text(ui.ctx()));
    if app.probing.grayscale {
        format!(
            "No problems. Click a variable, or select an expression, to see it. \
             {grow} and {shrink} grow and shrink the probe; {pin} pins it."
        )
    } else {
        format!("No problems. Hold Alt and drag any number, or press {grayscale} to see any value.")
    }
}

/// The first few errors, for showing over the picture.
pub fn errors(app: &mut App, ui: &mut Ui) {
    let Some(build) = app.build() else { return };
    let errors: Vec<_> = app.feed.problems.iter().filter(|problem| problem.is_error()).take(4).cloned().collect();
    for error in &errors {
        row(app, ui, &build, error);
    }
}

fn row(app: &mut App, ui: &mut Ui, build: &Build, problem: &Diagnostic) {
    let visuals = ui.visuals();
    let colour = severity_colour(problem.severity, visuals);
    let mark = match problem.severity {
        Severity::Error => Icon::Error,
        Severity::Warning => Icon::Warning,
        Severity::Note => Icon::Note,
    };
    let format = |colour| TextFormat::simple(TextStyle::Body.resolve(ui.style()), colour);
    let mut text = LayoutJob::default();
    if let Some(place) = &problem.place
        && let Some(line) = app.panels.problems.number(build, place)
    {
        text.append(&format!("{}:{line}  ", file_name(&place.path)), 0.0, format(colour));
    }
    text.append(&problem.message, 0.0, format(visuals.text_color()));

    ui.horizontal_top(|ui| {
        icon(ui, mark, colour);
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            if let Some(fix) = &problem.fix
                && ui.add(Button::new(RichText::new(&fix.label)).small()).on_hover_text("Make this change").clicked()
            {
                app.documents.replace(build, &fix.place, &fix.text);
                app.documents.focus();
            }
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                let label = Label::new(text).wrap();
                let Some(place) = &problem.place else { return drop(ui.add(label.selectable(true))) };
                if ui.add(label.sense(Sense::click())).on_hover_cursor(CursorIcon::PointingHand).clicked() {
                    app.reveal(build, place);
                }
            });
        });
    });
}
