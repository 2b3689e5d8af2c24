//! The bar below the picture: the clock, and what the picture shows.

use super::value_editor;
use crate::app::clock::Tempo;
use crate::app::icons::Icon;
use crate::app::widgets::{icon_button, joined};
use crate::app::{App, commands};
use crate::build::Widget;
use crate::plan::Scalar;
use eframe::egui::{Align, Button, ComboBox, DragValue, Grid, Layout, Popup, PopupCloseBehavior, Ui, vec2};

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        commands::icon(app, ui, &commands::RESET, Icon::Restart);
        commands::icon(app, ui, &commands::PLAY, if app.clock.paused { Icon::Play } else { Icon::Pause });
        commands::icon(app, ui, &commands::STEP, Icon::Step);
        tempo_button(ui, &mut app.tuning.tempo);
        ui.add_space(8.0);
        ui.spacing_mut().item_spacing.x = 8.0;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            commands::button(app, ui, &commands::XRAY);
            grayscale_switch(app, ui);
            buffer_list(app, ui);
            ui.add_space(4.0);
            if ui.available_width() > 110.0 {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| time_editor(app, ui, "Clock"));
            }
        });
    });
}

/// The clock as a slider. The clock waits while it is dragged or typed in.
pub fn time_editor(app: &mut App, ui: &mut Ui, name: &str) {
    let tempo = app.tuning.tempo;
    let open_end =
        [10.0, 30.0].into_iter().find(|&end| end >= app.clock.time).unwrap_or((app.clock.time / 60.0).ceil() * 60.0);
    let range = app.panels.clock_held.map(|(_, range)| range).unwrap_or(if tempo.looping {
        tempo.span.into()
    } else {
        (0.0, open_end)
    });
    let shape = Widget {
        scalar: Scalar::Float,
        components: 1,
        can_be_tied: false,
        colour: false,
        range: None,
        menu: Vec::new(),
    };
    let before = (app.clock.time * 100.0).round() / 100.0;
    let mut time = [before];
    let rect = ui.scope(|ui| value_editor::show(ui, name, &shape, range, &mut time)).response.rect;
    if time[0] != before {
        app.clock.time = time[0];
    }
    let typed_in = ui.memory(|memory| memory.focused()).filter(|_| ui.ctx().text_edit_focused());
    let hand = typed_in.or(ui.ctx().dragged_id()).and_then(|id| ui.ctx().read_response(id));
    if hand.is_some_and(|control| control.layer_id == ui.layer_id() && rect.contains(control.rect.center())) {
        app.panels.clock_held = Some((ui.ctx().cumulative_frame_nr(), range));
    }
}

fn tempo_button(ui: &mut Ui, tempo: &mut Tempo) {
    let button = icon_button(ui, Icon::Loop, "Rate and loop", tempo.looping || tempo.rate != 1.0);
    let button = button.on_hover_text("The clock's rate, and a range to loop");
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).style(|_: &mut _| {}).show(|ui| {
        Grid::new("tempo").spacing(vec2(10.0, 8.0)).show(ui, |ui| {
            ui.label("Rate");
            ui.add(DragValue::new(&mut tempo.rate).range(0.01..=100.0).speed(0.01).suffix(" ×"))
                .accessible_name("Rate");
            ui.end_row();
            ui.checkbox(&mut tempo.looping, "Loop");
            let [first, last] = &mut tempo.span;
            ui.horizontal(|ui| {
                let from = DragValue::new(first).range(0.0..=*last - 0.01).speed(0.05).suffix(" s");
                let from = ui.add(from).accessible_name("Loop from");
                ui.label("to");
                let to = DragValue::new(last).range(*first + 0.01..=1e6).speed(0.05).suffix(" s");
                tempo.looping |= from.union(ui.add(to).accessible_name("Loop to")).changed();
            });
        });
    });
}

fn grayscale_switch(app: &mut App, ui: &mut Ui) {
    joined(ui, |ui| {
        // The bar is filled from the right.
        for (title, grayscale) in [("Grayscale", true), ("Colour", false)] {
            let response = ui.add(Button::selectable(app.probing.grayscale == grayscale, title));
            if grayscale || app.probing.grayscale {
                commands::GRAYSCALE.attach(app, response);
            }
        }
    });
}

fn buffer_list(app: &mut App, ui: &mut Ui) {
    let running = app.running();
    let Some(buffers) = running.as_ref().and_then(|built| Some(&built.prepared.as_ref()?.plan.buffers)) else { return };
    let chosen = &mut app.viewpoint.buffer;
    chosen.take_if(|name| buffers.iter().all(|buffer| buffer.name != *name));
    if buffers.is_empty() {
        return;
    }
    let list = ComboBox::from_id_salt("buffer").width(80.0).selected_text(chosen.clone().unwrap_or("Picture".into()));
    let list = list.show_ui(ui, |ui| {
        ui.selectable_value(chosen, None, "Picture");
        for buffer in buffers {
            app.probing.grayscale &= !ui.selectable_value(chosen, Some(buffer.name.clone()), &buffer.name).clicked();
        }
    });
    list.response.accessible_name("Buffer").on_hover_text("Show the picture, or any buffer");
}
