//! The Problems panel. A click goes to the place; a fix is one more.

use crate::app::icons::Icon;
use crate::app::widgets::{file_name, icon};
use crate::app::{App, commands};
use crate::build::Build;
use crate::source::{Diagnostic, Severity};
use eframe::egui::text::LayoutJob;
use eframe::egui::{Align, Button, CursorIcon, Label, Layout, RichText, ScrollArea, Sense, TextFormat, TextStyle, Ui};

/// A driver can list thousands, and only the first few help.
const MOST_LISTED: usize = 50;

pub fn show(app: &mut App, ui: &mut Ui) {
    let Some(build) = app.build() else { return };
    ui.spacing_mut().interact_size.y = 18.0;
    ui.spacing_mut().item_spacing.y = 3.0;
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        let problems: Vec<_> = app.feed.problems.iter().take(MOST_LISTED).cloned().collect();
        // Other hosts bring a mesh that suits their shaders. For them the button is in the Scene panel.
        let offer = build.fits_grass && build.host == "three.js" && !app.tuning.on_grass && !app.feed.has_errors();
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
            0 if !offer && !build.documents.is_empty() => drop(ui.weak(tip(app, ui))),
            all if all > MOST_LISTED => drop(ui.weak(format!("and {} more", all - MOST_LISTED))),
            _ => {}
        }
    });
}

fn tip(app: &App, ui: &Ui) -> String {
    let keys = |command: &commands::Command| command.keys_text(ui.ctx());
    match &app.probing.refusal {
        Some(reason) if app.probing.grayscale => format!("No problems. The probe has stayed where it was: {reason}"),
        _ if app.probing.grayscale => format!(
            "No problems. Click a variable, or select an expression, to see it. {} and {} grow and shrink the probe; {} pins it.",
            keys(&commands::GROW),
            keys(&commands::SHRINK),
            keys(&commands::PIN),
        ),
        _ => format!(
            "No problems. Hold Alt and drag any number, or press {} to see any value.",
            keys(&commands::GRAYSCALE)
        ),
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
    let (mark, colour) = match problem.severity {
        Severity::Error => (Icon::Error, visuals.error_fg_color),
        Severity::Warning => (Icon::Warning, visuals.warn_fg_color),
        Severity::Note => (Icon::Note, visuals.weak_text_color()),
    };
    let format = |colour| TextFormat::simple(TextStyle::Body.resolve(ui.style()), colour);
    let mut text = LayoutJob::default();
    if let Some((place, source)) = problem.place.as_ref().and_then(|place| Some((place, build.text(&place.path)?))) {
        let line = source.as_bytes().iter().take(place.range.start).filter(|&&byte| byte == b'\n').count() + 1;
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
                let Some(place) = &problem.place else { return drop(ui.add(Label::new(text).wrap().selectable(true))) };
                if ui
                    .add(Label::new(text).wrap().sense(Sense::click()))
                    .on_hover_cursor(CursorIcon::PointingHand)
                    .clicked()
                {
                    app.reveal(build, place);
                }
            });
        });
    });
}
