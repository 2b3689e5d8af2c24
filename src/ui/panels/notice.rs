//! The passing line that tells what has just happened.

use crate::ui::Cx;
use crate::ui::widgets::plate;
use eframe::egui::{
    Align, Align2, Area, Id, Label, Layout, Order, RichText, TextStyle, TextWrapMode, Ui, WidgetText, vec2,
};
use std::time::Duration;

/// Of a notice that floats, in points.
const WIDTH: f32 = 520.0;

/// In the room that the status bar has left. One that would be cut off floats above the bar.
pub fn in_bar(cx: &mut Cx, ui: &mut Ui) {
    let Some(notice) = notice(cx) else { return };
    // It may tell of a success or a failure, so it has the colour of neither.
    let text = RichText::new(notice).strong();
    let line =
        WidgetText::from(text.clone()).into_galley(ui, Some(TextWrapMode::Extend), f32::INFINITY, TextStyle::Small);
    if line.size().x <= ui.available_width() {
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.label(text));
        return;
    }
    let area = Area::new(Id::unique("notice")).order(Order::Foreground).interactable(false);
    area.anchor(Align2::RIGHT_BOTTOM, vec2(-12.0, -34.0)).show(ui.ctx(), |ui| {
        ui.set_max_width(WIDTH);
        let frame = plate(ui).fill(ui.visuals().window_fill).stroke(ui.visuals().window_stroke);
        frame.show(ui, |ui| ui.add(Label::new(text).wrap()));
    });
}

/// For the modes that have no status bar.
pub fn over_picture(cx: &mut Cx, ui: &mut Ui) {
    if let Some(notice) = notice(cx) {
        ui.with_layout(Layout::bottom_up(Align::Max), |ui| plate(ui).show(ui, |ui| ui.label(notice)));
    }
}

fn notice(cx: &Cx) -> Option<String> {
    const LASTS: Duration = Duration::from_secs(8);
    if cx.workspace.probing().is_searching() {
        return Some("Looking for a NaN…".into());
    }
    let notice = cx.workspace.notice()?;
    cx.egui.request_repaint_after(LASTS.checked_sub(notice.since.elapsed())?);
    Some(notice.text.clone())
}
