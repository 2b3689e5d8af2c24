//! The bar above the picture of a page, or of its capture.

use super::INSTALL;
use crate::ui::widgets::usual_answer;
use crate::ui::{Cx, actions, theme};
use crate::workspace::{Activity, Connection, Offer, OfferKind, PageCommand, Workspace, file_name};
use eframe::egui::{Align, Button, Color32, Label, Layout, ProgressBar, RichText, Sense, Ui, vec2};

pub const HEIGHT: f32 = 34.0;

pub fn is_shown(workspace: &Workspace) -> bool {
    workspace.offer().is_some() || workspace.page().connection().is_some()
}

/// It is filled from the right, so that the words get what room the buttons leave.
pub fn show(cx: &mut Cx, ui: &mut Ui) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        if let Some(connection) = cx.workspace.page().connection() {
            connected(cx, ui, connection);
        } else if let Some(offer) = cx.workspace.offer() {
            offered(cx, ui, offer);
        }
    });
}

fn connected(cx: &mut Cx, ui: &mut Ui, connection: &Connection) {
    let (address, quiet) = (&connection.address, ui.visuals().weak_text_color());
    if connection.activity != Activity::Idle {
        let help =
            if connection.is_established { "Stop. The browser stays open" } else { "Stop, and close the browser" };
        if connection.activity == Activity::Loading && connection.has_captured() {
            actions::DISCONNECT.attach(cx, ui.button("Disconnect"));
        } else if ui.button("Cancel").on_hover_text(help).clicked() {
            cx.send(PageCommand::Cancel);
        }
        if connection.activity == Activity::Capturing {
            progress(ui, connection.progress);
        }
        let verb = match connection.activity {
            Activity::Loading => "Loading",
            _ if connection.progress < 1.0 => "Recording",
            _ => "Making a scene of",
        };
        return status(ui, Some(quiet), RichText::new(format!("{verb} {address}…")), "");
    }
    actions::DISCONNECT.attach(cx, ui.button("Disconnect"));
    actions::CAPTURE.attach(cx, ui.button("Capture again"));
    // Fescue's own errors say it better, and at their lines.
    match connection.refusal.as_ref().filter(|_| !cx.workspace.output().has_errors()) {
        Some(reason) => {
            let warning = ui.visuals().warn_fg_color;
            let text = format!("The page keeps its last good shader. {}", reason.lines().next().unwrap_or_default());
            status(ui, Some(warning), RichText::new(text).color(warning), reason);
        }
        None if connection.has_captured() => {
            let help = "Edits and sliders show in the page as you make them.";
            status(ui, Some(theme::accent(ui.visuals())), RichText::new(format!("Connected to {address}")), help);
        }
        None => status(ui, Some(quiet), RichText::new(format!("{address} is open in the browser")), ""),
    }
}

fn progress(ui: &mut Ui, share: f32) {
    let bar = ProgressBar::new(share).fill(theme::accent(ui.visuals()));
    ui.add(bar.desired_width(120.0).desired_height(6.0));
}

fn offered(cx: &mut Cx, ui: &mut Ui, offer: &Offer) {
    let (button, text) = match &offer.kind {
        OfferKind::File { missing_script: Some(script) } => {
            let mesh = model(cx.workspace).map(|name| format!("Shown on {name}. ")).unwrap_or_default();
            (None, format!("{mesh}The page's {} is missing.", file_name(script)))
        }
        OfferKind::Captured { .. } => (Some("Connect…"), format!("Captured from {}", offer.address)),
        _ if !offer.has_browser => (None, INSTALL.into()),
        OfferKind::Example => (Some("Save a copy…"), "Save this example, and its page can be captured.".into()),
        OfferKind::File { .. } => (Some("Capture the page"), format!("Shown without running {}.", offer.address)),
        OfferKind::DevServer | OfferKind::Unknown => {
            (Some("Capture the page…"), "Shown without running its page.".into())
        }
    };
    let suits_grass = cx.workspace.analysis().is_some_and(|build| build.fits_grass);
    match button {
        Some(title) => _ = actions::CAPTURE.attach(cx, ui.add(usual_answer(ui, Button::new(title)))),
        None if suits_grass || cx.workspace.tuning().on_grass => _ = actions::button(cx, ui, &actions::ON_GRASS),
        None if offer.has_browser => _ = actions::CAPTURE.attach(cx, ui.button("Capture anyway")),
        None => {}
    }
    status(ui, None, RichText::new(text).weak(), "");
}

/// Whether the bar has the grass field's button.
pub fn offers_grass(workspace: &Workspace) -> bool {
    workspace.offer().is_some_and(|offer| match offer.kind {
        OfferKind::File { missing_script: Some(_) } => true,
        _ => !offer.has_browser,
    })
}

fn model(workspace: &Workspace) -> Option<String> {
    let plan = &workspace.newest_plan()?.prepared.as_ref()?.plan;
    plan.draws().find_map(|(_, draw)| Some(file_name(&draw.geometry.files().first()?.path)))
}

fn status(ui: &mut Ui, light: Option<Color32>, text: RichText, help: &str) {
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        if let Some(colour) = light {
            let (rect, _) = ui.allocate_exact_size(vec2(8.0, 8.0), Sense::hover());
            ui.painter().circle_filled(rect.center(), 4.0, colour);
        }
        let label = ui.add(Label::new(text).truncate());
        if !help.is_empty() {
            label.on_hover_text(help);
        }
    });
}
