//! The widget that fits a value's type: slider, checkbox, menu, colour, or rows of numbers.

use crate::build::Widget;
use crate::plan::Scalar;
use crate::ui::editor::{Pad, on_screen};
use crate::ui::theme;
use crate::ui::widgets::round_up;
use eframe::egui::emath::{remap_clamp, round_to_decimals};
use eframe::egui::{Button, ComboBox, DragValue, Popup, PopupCloseBehavior, Rect, Slider, SliderClamping, Ui, vec2};
use std::f64::consts::TAU;

const NUMBER_WIDTH: f32 = 62.0;

/// A range with round ends that holds the values with room to spare. An angle gets a whole turn.
pub fn guess_range(name: &str, values: &[f64], scalar: Scalar) -> (f64, f64) {
    // A literal can be larger than any float, and a slider must have ends.
    let sizes = values.iter().map(|value| value.abs()).filter(|size| *size <= f32::MAX.into());
    let largest = sizes.fold(0.0, f64::max);
    let is_angle = name.starts_with("angle") || name.contains("Angle") || name.contains("_angle");
    let high = match scalar {
        Scalar::Int | Scalar::Uint => round_up((2.0 * largest).max(10.0)),
        _ if is_angle && largest <= TAU => TAU,
        _ if largest == 0.0 || (0.1..1.0).contains(&largest) => 1.0,
        _ => round_up(2.0 * largest),
    };
    (if values.iter().any(|&value| value < 0.0) { -high } else { 0.0 }, high)
}

/// Of one of a vector's components.
pub fn part_letter(shape: &Widget, index: usize) -> &'static str {
    (if shape.colour { ["r", "g", "b", "a"] } else { ["x", "y", "z", "w"] })[index]
}

/// Edits `values` in the width that is left. The range bounds the slider, but not what is typed.
pub fn show(ui: &mut Ui, name: &str, shape: &Widget, range: (f64, f64), values: &mut [f64]) {
    let part_name = |index: usize| match shape.components {
        1 => name.to_owned(),
        2..=4 => format!("{name} {}", part_letter(shape, index)),
        _ => format!("{name} {index}"),
    };
    match values {
        [value] if !shape.menu.is_empty() => menu(ui, name, &shape.menu, value),
        _ if shape.scalar == Scalar::Bool => {
            for (index, value) in values.iter_mut().enumerate() {
                let mut on = *value != 0.0;
                if ui.checkbox(&mut on, "").accessible_name(part_name(index)).changed() {
                    *value = f64::from(on);
                }
            }
        }
        [value] => {
            ui.spacing_mut().slider_width =
                (ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x).max(40.0);
            slider(ui, name, shape.scalar, range, value);
            number(ui, &format!("{name} value"), shape, range, value, NUMBER_WIDTH);
        }
        _ => {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            if shape.colour && matches!(values.len(), 3 | 4) {
                swatch(ui, name, values);
            }
            let columns = if values.len() == 9 { 3 } else { values.len().clamp(1, 4) };
            let width = (ui.available_width() + 4.0) / columns as f32 - 4.0;
            ui.vertical(|ui| {
                for (row, numbers) in values.chunks_mut(columns).enumerate() {
                    ui.horizontal(|ui| {
                        for (column, value) in numbers.iter_mut().enumerate() {
                            number(ui, &part_name(row * columns + column), shape, range, value, width);
                        }
                    });
                }
            });
        }
    }
}

/// Enough decimals for about a thousand steps across the range.
fn decimals(scalar: Scalar, (low, high): (f64, f64)) -> usize {
    if scalar == Scalar::Float { (3.0 - (high - low).abs().log10().ceil()).clamp(1.0, 9.0) as usize } else { 0 }
}

/// The part of a slider that its handle moves along.
pub(super) fn rail_of(slider: Rect) -> Rect {
    slider.shrink2(vec2(slider.height() / 2.5, 0.0))
}

pub(super) fn slider(ui: &mut Ui, name: &str, scalar: Scalar, range: (f64, f64), value: &mut f64) {
    let slider = Slider::new(value, range.0..=range.1).clamping(SliderClamping::Never).show_value(false);
    let slider = if scalar == Scalar::Float { slider.max_decimals(decimals(scalar, range)) } else { slider.integer() };
    // egui gives the handle the rail's colour, so its slider does the work unseen and ours is painted.
    let response = ui.scope(|ui| {
        ui.set_opacity(0.0);
        ui.add(slider).accessible_name(name)
    });
    let (response, visuals) = (response.inner, ui.visuals());
    let (rail, accent) = (rail_of(response.rect), theme::accent(visuals));
    // Nor does it notice a tap that goes down and up between two frames.
    let tap = ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.primary_pressed()));
    if response.contains_pointer()
        && response.interact_pointer_pos().is_none()
        && let Some(tap) = tap
    {
        let along = remap_clamp(f64::from(tap.x), rail.left().into()..=rail.right().into(), range.0..=range.1);
        *value = round_to_decimals(along, decimals(scalar, range));
    }
    let share = ((*value - range.0) / (range.1 - range.0)).clamp(0.0, 1.0) as f32;
    let handle = rail.lerp_inside(vec2(share, 0.5));
    ui.painter().line_segment([rail.left_center(), rail.right_center()], (3.0, visuals.widgets.hovered.bg_fill));
    ui.painter().line_segment([rail.left_center(), handle], (3.0, accent.gamma_multiply(0.75)));
    if response.hovered() || response.dragged() || response.has_focus() {
        ui.painter().circle_filled(handle, 9.0, accent.gamma_multiply(0.3));
    }
    ui.painter().circle_filled(handle, 5.5, accent);
}

fn number(ui: &mut Ui, name: &str, shape: &Widget, range: (f64, f64), value: &mut f64, width: f32) {
    let mut edited = *value;
    let field = DragValue::new(&mut edited).speed((range.1 - range.0).abs() / 300.0).update_while_editing(false);
    let shown = |value: f64| match shape.components {
        _ if shape.colour => spell(round_to_decimals(value, 3), 4),
        1 => spell(value, 6),
        _ => spell(value, 4),
    };
    let field = match shape.scalar {
        Scalar::Float => field.custom_formatter(|value, _| shown(value)),
        Scalar::Uint => field.max_decimals(0).range(0..=u32::MAX),
        _ => field.max_decimals(0).range(i32::MIN..=i32::MAX),
    };
    ui.spacing_mut().button_padding.x = 2.0;
    ui.spacing_mut().interact_size.x = width;
    let response = ui.add_sized(vec2(width, ui.spacing().interact_size.y), field.clip_text(true));
    let is_dragged = response.dragged();
    let is_changed = response.accessible_name(name).on_hover_text("Drag, or click to type any value").changed();
    // A field that is entered and left gives back what it shows, which must not cost the value its other digits.
    let is_as_shown = shape.scalar == Scalar::Float && shown(*value).parse() == Ok(edited);
    if is_changed && edited.is_finite() && !is_as_shown {
        *value = if is_dragged { round_to_decimals(edited, decimals(shape.scalar, range)) } else { edited };
    }
}

/// In at most so many significant digits, though a whole part keeps all of its own.
fn spell(value: f64, digits: usize) -> String {
    let whole = value.abs().log10().max(0.0) as usize + 1;
    let rounded = format!("{value:.*e}", digits.max(whole).min(9) - 1).parse().unwrap_or(value);
    format!("{rounded:?}")
}

fn menu(ui: &mut Ui, name: &str, entries: &[(String, f64)], value: &mut f64) {
    let chosen = entries.iter().find(|(_, it)| it == value).map_or_else(|| value.to_string(), |it| it.0.clone());
    let list = ComboBox::from_id_salt(name).selected_text(chosen).width(ui.available_width()).show_ui(ui, |ui| {
        for (title, entry) in entries {
            ui.selectable_value(value, *entry, title);
        }
    });
    list.response.accessible_name(name);
}

fn swatch(ui: &mut Ui, name: &str, values: &mut [f64]) {
    let colour = on_screen(std::array::from_fn(|index| values[index] as f32));
    let button = Button::new("").fill(colour).stroke(ui.visuals().window_stroke).min_size(vec2(26.0, 22.0));
    let button = ui.add(button).accessible_name(format!("{name} colour")).on_hover_text("Pick a colour");
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).style(|_: &mut _| {}).show(|ui| {
        // The pad knows a gray's hue, which holds until something else changes the values.
        let kept = ui.data(|data| data.get_temp::<(Pad, Vec<f64>)>(button.id)).filter(|(_, kept)| kept == values);
        let mut pad = kept.map_or_else(|| Pad::new(values, true), |(pad, _)| pad);
        pad.ui(ui, values);
        ui.data_mut(|data| data.insert_temp(button.id, (pad, values.to_vec())));
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_shows_few_digits() {
        let cases =
            [(0.21586050011389926, 3, "0.216"), (1.0, 3, "1.0"), (43758.5453, 4, "43759.0"), (0.000125, 6, "0.000125")];
        for (value, digits, text) in cases {
            assert_eq!(spell(value, digits), text);
        }
    }

    #[test]
    fn guessed_ranges_are_round_and_roomy() {
        assert_eq!(guess_range("a", &[10.0], Scalar::Float), (0.0, 20.0));
        assert_eq!(guess_range("a", &[3.0], Scalar::Float), (0.0, 10.0));
        assert_eq!(guess_range("a", &[0.0], Scalar::Float), (0.0, 1.0));
        assert_eq!(guess_range("a", &[0.3, -0.2], Scalar::Float), (-1.0, 1.0));
        assert_eq!(guess_range("a", &[0.004], Scalar::Float), (0.0, 0.01));
        assert_eq!(guess_range("a", &[1.0], Scalar::Int), (0.0, 10.0));
        assert_eq!(guess_range("uAngle", &[0.0], Scalar::Float), (0.0, TAU));
        assert_eq!(guess_range("uAngle", &[45.0], Scalar::Float), (0.0, 100.0));
        assert_eq!(guess_range("a", &[1e308, f64::NAN], Scalar::Float), (0.0, 1.0));
    }
}
