//! A control's MIDI knobs: the menu that binds them, and the line under its row that names them.

use crate::build::{Control, Widget};
use crate::plan::Scalar;
use crate::ui::panels::value_editor::part_letter;
use crate::ui::{Cx, theme};
use crate::workspace::{Analysis, ControllerCommand, Learning, TextCommand, file_name};
use eframe::egui::{Label, RichText, Ui};
use std::sync::Arc;

pub(super) fn menu(cx: &mut Cx, ui: &mut Ui, build: &Arc<Analysis>, control: &Control) {
    let Some(shape) = control.shape() else { return };
    let parts = (0..shape.components).filter(|_| (2..=4).contains(&shape.components));
    for letter in parts.map(|part| Some(part_letter(shape, part))).chain([None]) {
        let (title, target) = match letter {
            Some(letter) => (format!("Learn a MIDI knob for {letter}"), format!("{}.{letter}", control.name)),
            None if shape.components > 1 => ("Learn one MIDI knob for all".into(), control.name.clone()),
            None => ("Learn a MIDI knob".into(), control.name.clone()),
        };
        if ui.button(title).clicked() {
            let range = range(cx, control, shape);
            cx.send(ControllerCommand::Learn(Some(Learning { target, range })));
        }
    }
    for (mapping, _) in build.mappings_of(control) {
        let Some(place) = &mapping.place else { continue };
        if ui.button(format!("Show the range of {} in {}", mapping.knob, file_name(&place.path))).clicked() {
            cx.send(TextCommand::Reveal(build.clone(), place.clone()));
        }
        if ui.button(format!("Forget {}", mapping.knob)).clicked() {
            cx.send(ControllerCommand::Unbind(mapping.target.clone()));
        }
    }
    ui.separator();
}

/// A knob goes as far as the widget does.
fn range(cx: &mut Cx, control: &Control, shape: &Widget) -> (f64, f64) {
    let entries = || shape.menu.iter().map(|(_, entry)| *entry);
    match entries().reduce(f64::min).zip(entries().reduce(f64::max)) {
        Some(ends) => ends,
        None if shape.scalar == Scalar::Bool => (0.0, 1.0),
        None => cx.state.panels.controls.range(&control.name, shape, &cx.workspace.value_of(control)),
    }
}

pub(super) fn caption(cx: &mut Cx, ui: &mut Ui, build: &Analysis, control: &Control, indent: f32) {
    let Some(shape) = control.shape() else { return };
    let is_own = |learning: &&Learning| {
        build.targets(&learning.target, 1).is_ok_and(|all| all.iter().any(|it| it.control.name == control.name))
    };
    let is_learning = cx.workspace.learning().filter(is_own).is_some();
    let knobs = build.mappings_of(control).map(|(mapping, part)| match part {
        Some(part) => format!("{}: {}", part_letter(shape, part), mapping.knob),
        None if shape.components > 1 => format!("all: {}", mapping.knob),
        None => mapping.knob.to_string(),
    });
    let knobs: Vec<_> = knobs.collect();
    if !is_learning && knobs.is_empty() {
        return;
    }
    ui.add_space(-ui.spacing().item_spacing.y);
    ui.spacing_mut().interact_size.y = 16.0;
    ui.horizontal(|ui| {
        ui.add_space(indent + ui.spacing().item_spacing.x);
        if is_learning {
            ui.colored_label(theme::accent(ui.visuals()), "Move a knob, or press a pad.");
            if ui.small_button("Cancel").clicked() {
                cx.send(ControllerCommand::Learn(None));
            }
        } else {
            ui.add(Label::new(RichText::new(knobs.join(", ")).small().weak()).truncate());
        }
    });
}
