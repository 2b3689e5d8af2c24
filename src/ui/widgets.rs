//! Small controls and wording that several panels share.

use super::icons::Icon;
use crate::workspace::file_name;
pub use crate::workspace::readout::{brief, tuple};
use eframe::egui::accesskit::Role;
use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{
    Align, Button, Color32, Context, Frame, Id, Key, KeyboardShortcut, Layout, Margin, ModifierNames, Rect, Response,
    RichText, Sense, TextEdit, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub const WHOLE_TEXTURE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

/// A square button with a picture. `name` is what a screen reader says.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str, lit: bool) -> Response {
    let side = ui.spacing().interact_size.y;
    let response = ui.add(Button::selectable(lit, "").min_size(vec2(side + 2.0, side)));
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    let colour = ui.style().interact_selectable(&response, lit).text_color();
    icon.paint(ui.painter(), response.rect.center(), colour);
    response
}

pub fn icon(ui: &mut Ui, icon: Icon, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(14.0, 18.0), Sense::hover());
    icon.paint(ui.painter(), rect.center(), colour);
}

/// Marks the button of a dialog that most people want.
pub fn usual_answer<'a>(ui: &Ui, button: Button<'a>) -> Button<'a> {
    button.stroke((1.0, super::theme::accent(ui.visuals())))
}

/// Buttons that are joined into one control.
pub fn joined(ui: &mut Ui, buttons: impl FnOnce(&mut Ui)) {
    Frame::new().fill(ui.visuals().widgets.inactive.weak_bg_fill).corner_radius(4).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.horizontal(buttons);
    });
}

/// A choice among a few values, each with its title and its tooltip.
pub fn segments<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, choices: &[(T, &str, &str)]) {
    joined(ui, |ui| {
        for &(value, title, help) in choices {
            ui.selectable_value(chosen, value, title).on_hover_text(help);
        }
    });
}

/// A heading that can be chosen, underlined while it is.
pub fn tab(ui: &mut Ui, title: &str, chosen: bool) -> Response {
    let visuals = ui.visuals();
    let colour = if chosen { visuals.strong_text_color() } else { visuals.weak_text_color() };
    let response = ui.add(Button::new(RichText::new(title).color(colour)).frame_when_inactive(false));
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, chosen, title));
    if chosen {
        let rect = response.rect.shrink2(vec2(ui.spacing().button_padding.x, 0.0));
        ui.painter().hline(rect.x_range(), rect.bottom(), (1.5, super::theme::accent(ui.visuals())));
    }
    response
}

/// Selects some characters of a text field, before it is shown.
pub fn select_in_field(context: &Context, field: Id, characters: Range<usize>) {
    let mut state = TextEdit::load_state(context, field).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(characters.start), CCursor::new(characters.end))));
    state.store(context, field);
}

/// As menus and the docs write it.
pub fn shortcut_text(KeyboardShortcut { modifiers, logical_key: key }: KeyboardShortcut, mac: bool) -> String {
    let key = match key {
        Key::Minus => "-",
        _ => Some(key.symbol_or_name()).filter(|symbol| symbol.is_ascii()).unwrap_or(key.name()),
    };
    match ModifierNames::NAMES.format(&modifiers, mac) {
        modifiers if modifiers.is_empty() => key.to_owned(),
        modifiers => format!("{modifiers}+{key}"),
    }
}

/// The key that is taught for gestures. Alt will not do, since many Linux desktops move the window with it.
pub fn command_key(context: &Context) -> &'static str {
    if context.os().is_mac() { "Cmd" } else { "Ctrl" }
}

/// Fills `rect` with `content`, which is cut off at its edges and takes no room from `ui`.
pub fn region<R>(ui: &mut Ui, name: &str, rect: Rect, margin: Margin, content: impl FnOnce(&mut Ui) -> R) -> R {
    let builder = UiBuilder::new().id_salt(name).max_rect(rect - margin).layout(Layout::top_down(Align::Min));
    let mut child = ui.new_child(builder);
    child.shrink_clip_rect(rect);
    content(&mut child)
}

/// A plate that keeps text readable over any picture.
pub fn plate(ui: &Ui) -> Frame {
    let fill = ui.visuals().panel_fill.gamma_multiply(0.92);
    Frame::new().fill(fill).corner_radius(5).inner_margin(Margin::symmetric(8, 4))
}

/// The part of a picture of this shape that fills `rect` without stretching.
pub fn cover(aspect: f32, rect: Rect) -> Rect {
    let wider = aspect / rect.aspect_ratio();
    Rect::from_center_size((0.5, 0.5).into(), vec2(wider.recip().min(1.0), wider.min(1.0)))
}

/// The first of 1, 2, 5, 10, 20 and so on, at any scale, that is no less than a positive number.
pub fn round_up(least: f64) -> f64 {
    let exponent = least.log10().floor();
    // MinGW's `pow` is a last bit off for negative exponents.
    let decade = if exponent < 0.0 { 10f64.powf(-exponent).recip() } else { 10f64.powf(exponent) };
    [1.0, 2.0, 5.0].map(|step| step * decade).into_iter().find(|&round| round >= least).unwrap_or(10.0 * decade)
}

/// A path as people type it: with quotation marks from a file manager, or `~` from a shell.
pub fn typed_path(text: &str) -> PathBuf {
    let typed = Path::new(text.trim().trim_matches(['"', '\'']));
    let at_home = typed.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    at_home.unwrap_or_else(|| typed.into())
}

/// What to call a project: its first file, or the folder that holds its scene.
pub fn project_name(paths: &[PathBuf]) -> String {
    match paths.first() {
        Some(first) if first.ends_with("scene.ron") => file_name(first.parent().unwrap_or(first)),
        Some(first) => file_name(first),
        None => String::new(),
    }
}
