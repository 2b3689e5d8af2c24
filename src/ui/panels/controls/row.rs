//! One line of the Controls panel: a control with its name and its buttons, or a group's title.

use super::{Subset, is_anything_down, knobs};
use crate::build::{Build, Control, ControlKind, Number, Widget};
use crate::dialect::origin::{to_linear, to_srgb};
use crate::text::number::Literal;
use crate::ui::icons::Icon;
use crate::ui::panels::{keys, textures, ties, transport, value_editor};
use crate::ui::widgets::icon_button;
use crate::ui::{Cx, theme};
use crate::workspace::{Analysis, ControllerCommand, Keyable, TextCommand, Tuned, ValueCommand, file_name};
use eframe::egui::accesskit::Role;
use eframe::egui::{
    Align, Color32, Label, Layout, Popup, Response, RichText, Sense, SetOpenCommand, Shape, Stroke, TextStyle, Ui,
    WidgetInfo, vec2,
};
use std::sync::Arc;

/// Of a button at the end of a row.
const BUTTON_WIDTH: f32 = 26.0;
/// Every row leaves room for all of them, so that sliders line up and keep their length.
const BUTTONS: f32 = 3.0;

/// `one` holds the control.
pub(super) fn show(cx: &mut Cx, ui: &mut Ui, one: &Subset, label_width: f32) {
    let index = one.indices[0];
    let is_long = cx.state.panels.controls.widths[index] > label_width;
    let mut label = None;
    if is_long {
        ui.spacing_mut().item_spacing.y = 2.0;
        label = Some(title(cx, ui, one));
    }
    let row = ui.horizontal_top(|ui| {
        let size = vec2(label_width, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            if !is_long {
                label = Some(title(cx, ui, one));
            }
        });
        widgets(cx, ui, one.build, index, one.changed[index]);
    });
    let control = &one.build.controls[index];
    knobs::caption(cx, ui, one.build, control, label_width);
    let Some(label) = label else { return };
    let mut popup = Popup::context_menu(&label);
    // The widgets take the click themselves, and have no menu of their own.
    let is_in_row = control.shape().is_some() && ui.rect_contains_pointer(row.response.rect);
    if is_in_row && ui.input(|input| input.pointer.secondary_clicked()) {
        popup = popup.open_memory(SetOpenCommand::Bool(true));
    }
    popup.show(|ui| menu(cx, ui, one));
}

fn title(cx: &mut Cx, ui: &mut Ui, one: &Subset) -> Response {
    let (control, is_changed) = (&one.build.controls[one.indices[0]], one.changed[one.indices[0]]);
    let colour = if is_changed { theme::accent(ui.visuals()) } else { ui.visuals().text_color() };
    let label = ui.add(Label::new(RichText::new(&control.title).color(colour)).sense(Sense::CLICK));
    if is_changed {
        changed_mark(ui, label.rect.left_center() - vec2(6.0, 0.0));
    }
    let label = label.on_hover_ui(|ui| {
        let name = Some(&control.variable).filter(|name| **name != control.title);
        name.into_iter().chain(Some(&control.help).filter(|it| !it.is_empty())).for_each(|line| _ = ui.label(line));
        if control.shape().is_some() {
            ui.weak(match control.written_in() {
                Some(place) => format!("Its value goes into {}.", file_name(&place.path)),
                None => "No file has a place for its value, so saving makes a scene.".into(),
            });
        }
        ui.weak("Click to see its line. Right click to bind a MIDI knob, or to copy it.");
    });
    if let (Some(place), true) = (&control.place, label.clicked()) {
        cx.send(TextCommand::Reveal(one.build.clone(), place.clone()));
    }
    label
}

fn menu(cx: &mut Cx, ui: &mut Ui, one: &Subset) {
    let control = &one.build.controls[one.indices[0]];
    knobs::menu(cx, ui, one.build, control);
    let key = control.entries.iter().find_map(|entry| entry.key.as_ref());
    if let Some(place) = control.origin.as_ref().map(|origin| &origin.places()[0]).or(key)
        && ui.button(format!("Show it in {}", file_name(&place.path))).clicked()
    {
        cx.send(TextCommand::Reveal(one.build.clone(), place.clone()));
    }
    one.menu(cx, ui);
}

fn changed_mark(ui: &Ui, centre: eframe::egui::Pos2) {
    ui.painter().circle_filled(centre, 2.0, theme::accent(ui.visuals()));
}

/// A line that folds the controls under it.
pub(super) fn heading(ui: &mut Ui, title: &str, is_object: bool, is_folded: bool, is_changed: bool) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ui.spacing().interact_size.y), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, title));
    let (visuals, painter) = (ui.visuals(), ui.painter().with_clip_rect(rect.expand(8.0).intersect(ui.clip_rect())));
    let is_lit = is_object || response.hovered() || response.has_focus();
    let colour: Color32 = if is_lit { visuals.strong_text_color() } else { visuals.weak_text_color() };
    let corners =
        if is_folded { [(2.0, -4.0), (7.0, 0.0), (2.0, 4.0)] } else { [(0.0, -2.0), (8.0, -2.0), (4.0, 3.0)] };
    let corners = corners.map(|(x, y)| rect.left_center() + vec2(x, y));
    painter.add(Shape::convex_polygon(corners.into(), visuals.weak_text_color(), Stroke::NONE));
    let font = if is_object { TextStyle::Body } else { TextStyle::Small }.resolve(ui.style());
    let text =
        painter.text(rect.left_center() + vec2(14.0, 0.0), eframe::egui::Align2::LEFT_CENTER, title, font, colour);
    if is_object && text.right() + 8.0 < rect.right() {
        painter.hline(text.right() + 8.0..=rect.right(), rect.center().y, visuals.window_stroke);
    }
    if is_changed && is_folded {
        changed_mark(ui, rect.left_center() - vec2(6.0, 0.0));
    }
    response
}

fn widgets(cx: &mut Cx, ui: &mut Ui, build: &Arc<Analysis>, index: usize, is_changed: bool) {
    let control = &build.controls[index];
    let target = || Keyable::Control(build.clone(), index);
    let keyed = cx.workspace.keyed_control(build, control).map(|keyed| keyed.value);
    let size = vec2((ui.available_width() - BUTTONS * BUTTON_WIDTH).max(40.0), ui.spacing().interact_size.y);
    // Rows of numbers grow downwards.
    let align = if matches!(control.kind, ControlKind::Texture(_)) { Align::Center } else { Align::Min };
    ui.allocate_ui_with_layout(size, Layout::left_to_right(align), |ui| {
        ui.set_width(size.x);
        match &control.kind {
            ControlKind::Time => transport::time_editor(cx, ui, &control.label),
            ControlKind::Uniform { shape, .. } => match &keyed {
                Some(now) => edit(cx, ui, control, shape, now).into_iter().for_each(|it| keys::set(cx, target(), it)),
                None => uniform(cx, ui, control, shape),
            },
            ControlKind::Constant { shape, .. } if cx.workspace.setting(control).tie.is_some() => {
                uniform(cx, ui, control, shape)
            }
            ControlKind::Constant { shape, numbers } => constant(cx, ui, build, index, shape, numbers),
            ControlKind::Texture(texture) => textures::show(cx, ui, control, texture),
        }
    });
    let name = &control.name;
    ui.add_space(2.0 - ui.spacing().item_spacing.x);
    ui.spacing_mut().item_spacing.x = 2.0;
    let (tie, value) = (cx.workspace.setting(control).tie, cx.workspace.value_of(control));
    if build.takes_keys(control) && tie.is_none() {
        let toggle = keys::button(cx, ui, target(), &control.label, keyed.as_ref().unwrap_or(&value));
        toggle.into_iter().for_each(|command| cx.send(command));
    } else {
        ui.add_space(BUTTON_WIDTH);
    }
    if let Some(shape) = control.shape().filter(|shape| shape.can_be_tied && keyed.is_none()) {
        let tuned = cx.workspace.setting(control);
        let range = cx.state.panels.controls.range(name, shape, &tuned.value);
        if let Some(tie) = ties::menu(ui, &control.label, shape, range, &tuned) {
            cx.send(ValueCommand::Set(name.clone(), Tuned { tie, ..tuned }));
        }
    } else {
        ui.add_space(BUTTON_WIDTH);
    }
    if is_changed {
        let button = icon_button(ui, Icon::Undo, &format!("Reset {}", control.label), false);
        if button.on_hover_text("Go back to what is saved").clicked() {
            cx.send(ValueCommand::Reset(name.clone()));
        }
    }
}

/// Gives the values if the user changed them.
fn edit(cx: &mut Cx, ui: &mut Ui, control: &Control, shape: &Widget, before: &[f64]) -> Option<Vec<f64>> {
    let controlled = cx.workspace.controlled(control).and_then(|value| value.get(..before.len()));
    let before = controlled.unwrap_or(before);
    let range = cx.state.panels.controls.range(&control.name, shape, before);
    // A script's hex colour is shown and picked as it is written, and not as the linear light that the shader gets.
    let is_decoded = cx.state.panels.controls.build.as_ref().is_some_and(|build| build.is_decoded(control));
    let before: Vec<_> = before.iter().map(|part| if is_decoded { to_srgb(*part) } else { *part }).collect();
    let mut values = before.clone();
    value_editor::show(ui, &control.label, shape, range, &mut values);
    // egui's slider follows any button, and the right one is for the menu.
    let is_for_menu = ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_released());
    if is_for_menu || values.iter().zip(before).all(|(a, b)| a.to_bits() == b.to_bits()) {
        return None;
    }
    cx.send(ControllerCommand::Release(Some(control.name.clone())));
    cx.state.panels.controls.held = ui.input(is_anything_down);
    Some(if is_decoded { values.into_iter().map(to_linear).collect() } else { values })
}

fn uniform(cx: &mut Cx, ui: &mut Ui, control: &Control, shape: &Widget) {
    let mut tuned = cx.workspace.setting(control);
    if let Some(before) = tuned.tie.clone() {
        let range = |part: &str, shape: &Widget, values: &[f64]| {
            cx.state.panels.controls.range(&format!("{} {part}", control.name), shape, values)
        };
        let tie = ties::edit(ui, &control.label, shape, before.clone(), range);
        if tie == before {
            return;
        }
        cx.state.panels.controls.held = ui.input(is_anything_down);
        tuned.tie = Some(tie);
    } else if let Some(value) = edit(cx, ui, control, shape, &tuned.value) {
        tuned.value = value;
    } else {
        return;
    }
    cx.send(ValueCommand::Set(control.name.clone(), tuned));
}

/// Its value has been rounded to 32 bits, and writing that back would change digits that the user never touched.
fn as_written(build: &Build, Number { place, value, .. }: &Number) -> f64 {
    let literal = build.text(&place.path).and_then(|text| Literal::parse(text.get(place.range.clone())?));
    literal.map_or(*value, |literal| literal.value)
}

fn constant(cx: &mut Cx, ui: &mut Ui, build: &Arc<Analysis>, index: usize, shape: &Widget, numbers: &[Number]) {
    let before = match &cx.state.panels.controls.unbuilt {
        Some((which, values)) if *which == index && values.len() == numbers.len() => values.clone(),
        _ => numbers.iter().map(|number| as_written(build, number)).collect(),
    };
    // `vec3(0.5)` has one number to move.
    let shape = Widget { components: numbers.len(), ..shape.clone() };
    let Some(values) = edit(cx, ui, &build.controls[index], &shape, &before) else { return };
    let controls = &mut cx.state.panels.controls;
    let gesture = controls.gesture.filter(|(which, _)| *which == index).map_or_else(|| fastrand::u64(..), |it| it.1);
    controls.gesture = Some((index, gesture));
    controls.unbuilt = Some((index, values.clone()));
    cx.send(TextCommand::SetNumbers { analysis: build.clone(), numbers: numbers.to_vec(), values, gesture });
}
