//! The button that sets a key, for the end of a control's row.

use crate::ui::{Cx, theme};
use crate::workspace::{Keyable, MotionCommand};
use eframe::egui::accesskit::Role;
use eframe::egui::{Align, Button, Color32, Layout, Painter, Pos2, Shape, Ui, WidgetInfo, vec2};

/// It is hollow without keys, in the accent with them, and filled while the clock is at one. Gives what a click asks for.
pub fn button(cx: &Cx, ui: &mut Ui, target: Keyable, label: &str, value: &[f64]) -> Option<MotionCommand> {
    let side = ui.spacing().interact_size.y;
    let response = ui.add(Button::selectable(false, "").min_size(vec2(side + 2.0, side)));
    let is_at_key = cx.workspace.keyed(&target, value.len()).map(|keyed| keyed.is_at_key);
    let name = format!("Key {label}");
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_at_key == Some(true), &name));
    let (accent, quiet) = (theme::accent(ui.visuals()), ui.visuals().weak_text_color());
    let (fill, edge, help) = match is_at_key {
        Some(true) => (accent, accent, "Delete the key at this time"),
        Some(false) => (Color32::TRANSPARENT, accent, "Set a key at this time. Changing the value sets one too"),
        None => (Color32::TRANSPARENT, quiet, "Set a key: this value, at the clock's time"),
    };
    diamond(ui.painter(), response.rect.center(), 4.5, fill, edge);
    response.on_hover_text(help).clicked().then(|| MotionCommand::ToggleKey { target, value: value.into() })
}

/// Shows a row's editor, and leaves room for the button after it.
pub fn before_button(ui: &mut Ui, editor: impl FnOnce(&mut Ui)) {
    let side = ui.spacing().interact_size.y;
    let size = vec2((ui.available_width() - side - 4.0).max(40.0), side);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Min), |ui| {
        ui.set_width(size.x);
        editor(ui);
    });
    ui.add_space(2.0 - ui.spacing().item_spacing.x);
}

/// For a value that has keys.
pub fn set(cx: &mut Cx, target: Keyable, value: Vec<f64>) {
    cx.send(MotionCommand::Set { target, value, gesture: cx.gesture() });
}

pub fn diamond(painter: &Painter, centre: Pos2, radius: f32, fill: Color32, edge: Color32) {
    let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)].map(|way| centre + way * radius);
    painter.add(Shape::convex_polygon(corners.into(), fill, (1.3, edge)));
}
