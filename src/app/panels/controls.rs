//! The Controls panel: a widget for each uniform, constant and sampler, with no set-up.

use super::{textures, ties, transport, value_editor};
use crate::app::App;
use crate::app::icons::Icon;
use crate::app::memory::{Tie, Tuned};
use crate::app::pipeline::Built;
use crate::app::widgets::icon_button;
use crate::build::{Build, Control, ControlKind, Number, Widget};
use crate::text::number::Literal;
use eframe::egui::{Align, Label, Layout, RichText, Sense, Ui, vec2};
use std::collections::HashMap;
use std::sync::Arc;

/// Rows this far out of view are still laid out, so that Tab can reach the next one.
const BEYOND_VIEW: f32 = 300.0;
/// Of a button at the end of a row.
const BUTTON_WIDTH: f32 = 26.0;

#[derive(Default)]
pub struct Controls {
    /// The newest build, unless half-typed text has cost it some sliders.
    build: Option<Arc<Build>>,
    /// Guessed once, since a range that followed its value would run away from the pointer.
    ranges: HashMap<String, (f64, f64)>,
    /// What a constant was last set to, and the revision of the text that says so, until that is built.
    unbuilt: Option<(usize, Vec<f64>, u64)>,
    /// The control being changed, and the undo step that its changes share.
    gesture: Option<(usize, u64)>,
    held: bool,
    /// Of each control's row, when it was last laid out.
    heights: Vec<f32>,
}

impl Controls {
    pub fn adopt(&mut self, built: &Built) {
        if built.is_sound() || self.build.as_ref().is_none_or(|old| old.controls.len() <= built.build.controls.len()) {
            self.build = Some(built.build.clone());
        }
        self.unbuilt.take_if(|(_, _, revision)| built.revision >= *revision);
    }

    /// Whether the pointer is down on a constant's widget.
    pub fn is_held(&self) -> bool {
        self.held
    }

    fn range(&mut self, name: &str, shape: &Widget, values: &[f64]) -> (f64, f64) {
        let guess = || value_editor::guess_range(name, values, shape.scalar);
        let range = shape.range.filter(|(low, high)| low != high);
        range.or(shape.colour.then_some((0.0, 1.0))).unwrap_or_else(|| {
            let range = self.ranges.entry(name.to_owned()).or_insert_with(guess);
            if !self.held && values.iter().any(|value| !(range.0..=range.1).contains(value)) {
                *range = guess();
            }
            *range
        })
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let Some(build) = app.panels.controls.build.clone() else { return };
    let (pressed, down) = ui.input(|input| (input.pointer.any_pressed(), input.pointer.any_down()));
    app.panels.controls.held &= down;
    app.panels.controls.gesture.take_if(|_| pressed);

    let longest = build.controls.iter().map(|control| control.label.chars().count()).max().unwrap_or(0);
    let label_width = (longest as f32 * 7.5).clamp(44.0, (ui.available_width() * 0.33).max(44.0));
    // Numbers come before pictures, and otherwise all is in the order of the text.
    let (samplers, numbers): (Vec<_>, Vec<_>) =
        build.controls.iter().enumerate().partition(|(_, control)| matches!(control.kind, ControlKind::Texture(_)));
    app.panels.controls.heights.resize(build.controls.len(), ui.spacing().interact_size.y);
    for (index, control) in numbers.into_iter().chain(samplers) {
        if ui.clip_rect().y_range().expand(BEYOND_VIEW).contains(ui.cursor().top()) {
            let show = |ui: &mut Ui| ui.horizontal_top(|ui| row(app, ui, &build, index, label_width));
            let height = ui.push_id((&control.name, index), show).response.rect.height();
            app.panels.controls.heights[index] = height;
        } else {
            ui.allocate_space(vec2(0.0, app.panels.controls.heights[index]));
        }
    }
    if build.controls.iter().all(|control| control.kind == ControlKind::Time) {
        ui.weak("Declare a uniform or a global constant, and its slider appears here:");
        ui.label(RichText::new("const float size = 0.5; // 0..2").monospace().weak());
    }
}

fn row(app: &mut App, ui: &mut Ui, build: &Build, index: usize, label_width: f32) {
    let control = &build.controls[index];
    let size = vec2(label_width, ui.spacing().interact_size.y);
    let label = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(size);
        let label = ui.add(Label::new(&control.label).truncate().sense(Sense::CLICK));
        label.on_hover_text(format!("{}\nClick to see its line.", control.help).trim_start())
    });
    if let Some(place) = control.place.as_ref().filter(|_| label.inner.clicked()) {
        app.reveal(build, place);
    }

    // Every row leaves room for both of its buttons, so that sliders line up and keep their length.
    let size = vec2((ui.available_width() - 2.0 * BUTTON_WIDTH).max(40.0), size.y);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Min), |ui| {
        ui.set_width(size.x);
        match &control.kind {
            ControlKind::Time => transport::time_editor(app, ui, &control.label),
            ControlKind::Uniform { shape, default } => uniform(app, ui, build, control, shape, default),
            ControlKind::Constant { shape, numbers } => constant(app, ui, build, index, shape, numbers),
            ControlKind::Texture(texture) => textures::show(app, ui, build, control, texture),
        }
    });
    let name = &control.name;
    ui.add_space(2.0 - ui.spacing().item_spacing.x);
    ui.spacing_mut().item_spacing.x = 2.0;
    if let ControlKind::Uniform { shape, default } = &control.kind
        && shape.can_be_tied
    {
        let tuned = tuned(app, build, name, default);
        let range = app.panels.controls.range(name, shape, &tuned.value);
        if let Some(tie) = ties::menu(ui, &control.label, shape, range, &tuned) {
            app.tuning.values.insert(name.clone(), Tuned { tie, ..tuned });
            app.tuning.values.retain(|other, it| other != name || it.tie.is_some() || it.value != it.default);
        }
    }
    if app.tuning.values.contains_key(name) || app.tuning.textures.contains_key(name) {
        let button = icon_button(ui, Icon::Undo, &format!("Reset {}", control.label), false);
        if button.on_hover_text("Go back to what the files say").clicked() {
            app.tuning.values.remove(name);
            if app.tuning.textures.remove(name).is_some() {
                app.rebuild();
            }
        }
    }
}

/// Gives the values if the user changed them.
fn edit(
    app: &mut App,
    ui: &mut Ui,
    build: &Build,
    control: &Control,
    shape: &Widget,
    before: &[f64],
) -> Option<Vec<f64>> {
    let range = app.panels.controls.range(&control.name, shape, before);
    let mut values = before.to_vec();
    value_editor::show(ui, &control.label, shape, range, &mut values);
    if values.iter().zip(before).all(|(a, b)| a.to_bits() == b.to_bits()) {
        return None;
    }
    app.panels.controls.held = ui.input(|input| input.pointer.any_down());
    app.clock.stay_near_zero(app.tuning.tempo, || build.name_sets_pace(&control.name));
    Some(values)
}

/// What the user has made of a uniform, or else its default.
fn tuned(app: &App, build: &Build, name: &str, default: &[f64]) -> Tuned {
    let (mut value, tie) =
        app.tuning.values.get(name).map_or((default.to_vec(), None), |it| (it.value.clone(), it.tie.clone()));
    value.resize(default.len(), 0.0);
    Tuned { value, tie, default: default.to_vec(), rebuilds: build.value_rebuilds(name) }
}

fn uniform(app: &mut App, ui: &mut Ui, build: &Build, control: &Control, shape: &Widget, default: &[f64]) {
    let mut tuned = tuned(app, build, &control.name, default);
    if let Some(before) = tuned.tie.clone() {
        let range = |part: &str, shape: &Widget, values: &[f64]| {
            app.panels.controls.range(&format!("{} {part}", control.name), shape, values)
        };
        let tie = ties::edit(ui, &control.label, shape, before.clone(), range);
        if tie == before {
            return;
        }
        app.panels.controls.held = ui.input(|input| input.pointer.any_down());
        app.clock.stay_near_zero(app.tuning.tempo, || matches!(tie, Tie::Clock { .. }));
        tuned.tie = Some(tie);
    } else if let Some(value) = edit(app, ui, build, control, shape, &tuned.value) {
        tuned.value = value;
    } else {
        return;
    }
    app.tuning.values.insert(control.name.clone(), tuned);
}

/// Its value has been rounded to 32 bits, and writing that back would change digits that the user never touched.
fn as_written(build: &Build, Number { place, value, .. }: &Number) -> f64 {
    let literal = build.text(&place.path).and_then(|text| Literal::parse(text.get(place.range.clone())?));
    literal.map_or(*value, |literal| literal.value)
}

fn constant(app: &mut App, ui: &mut Ui, build: &Build, index: usize, shape: &Widget, numbers: &[Number]) {
    let before = match &app.panels.controls.unbuilt {
        Some((which, values, _)) if *which == index && values.len() == numbers.len() => values.clone(),
        _ => numbers.iter().map(|number| as_written(build, number)).collect(),
    };
    // `vec3(0.5)` has one number to move.
    let shape = Widget { components: numbers.len(), ..shape.clone() };
    let Some(values) = edit(app, ui, build, &build.controls[index], &shape, &before) else { return };
    let controls = &mut app.panels.controls;
    let gesture = controls.gesture.filter(|(which, _)| *which == index).map_or_else(|| fastrand::u64(..), |it| it.1);
    app.documents.set_numbers(build, numbers, &values, gesture);
    (controls.gesture, controls.unbuilt) = (Some((index, gesture)), Some((index, values, app.documents.revision())));
    app.exchange.flush = true;
}
