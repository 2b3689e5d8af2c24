//! The bar below the picture: the clock, and what the picture shows.

use super::{audio, timeline, value_editor};
use crate::build::Widget;
use crate::plan::Scalar;
use crate::ui::icons::Icon;
use crate::ui::widgets::{icon_button, joined};
use crate::ui::{Cx, actions};
use crate::workspace::{ClockCommand, PictureCommand, ProbeCommand, Tempo};
use eframe::egui::{Align, Button, ComboBox, DragValue, Grid, Layout, Popup, PopupCloseBehavior, Shape, Ui, vec2};

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    // The layout has made room for what was wanted in the last frame.
    let had_keys = cx.state.panels.timeline.is_shown;
    cx.state.panels.timeline.is_shown = !cx.workspace.tracks_in_use(&cx.workspace.tracks()).is_empty();
    if had_keys != cx.state.panels.timeline.is_shown {
        ui.ctx().request_repaint();
    }
    ui.spacing_mut().item_spacing.y = 6.0;
    buttons(cx, ui, had_keys);
    if had_keys {
        timeline::ruler(cx, ui);
    }
}

fn buttons(cx: &mut Cx, ui: &mut Ui, has_keys: bool) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        actions::icon(cx, ui, &actions::RESET, Icon::Restart);
        actions::icon(cx, ui, &actions::PLAY, if cx.workspace.clock().paused { Icon::Play } else { Icon::Pause });
        actions::icon(cx, ui, &actions::STEP, Icon::Step);
        super::playback::speaker_button(cx, ui);
        let mut tempo = cx.workspace.tuning().tempo;
        tempo_button(ui, &mut tempo);
        if tempo != cx.workspace.tuning().tempo {
            cx.send(ClockCommand::SetTempo(tempo));
        }
        audio::button(cx, ui);
        ui.add_space(8.0);
        ui.spacing_mut().item_spacing.x = 8.0;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            actions::button(cx, ui, &actions::XRAY);
            grayscale_switch(cx, ui);
            buffer_list(cx, ui);
            ui.add_space(4.0);
            if ui.available_width() > 110.0 {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| match has_keys {
                    true => timeline::controls(cx, ui),
                    false => time_editor(cx, ui, "Clock"),
                });
            }
        });
    });
}

/// The clock as a slider. The clock waits while it is dragged or typed in.
pub fn time_editor(cx: &mut Cx, ui: &mut Ui, name: &str) {
    let tempo = cx.workspace.tuning().tempo;
    let sound_end = cx.workspace.audio().clip().map(|clip| clip.seconds().max(1.0));
    let open_end = sound_end
        .into_iter()
        .chain([10.0, 30.0])
        .find(|&end| end >= cx.workspace.clock().time)
        .unwrap_or((cx.workspace.clock().time / 60.0).ceil() * 60.0);
    let range = cx.state.panels.clock_held.map(|(_, range)| range).unwrap_or(if tempo.looping {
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
    let before = (cx.workspace.clock().time * 100.0).round() / 100.0;
    let mut time = [before];
    let wave = ui.painter().add(Shape::Noop);
    let shown = ui.scope(|ui| {
        value_editor::show(ui, name, &shape, range, &mut time);
        ui.spacing().slider_width
    });
    let rect = shown.response.rect;
    let rail = value_editor::rail_of(rect.with_max_x(rect.left() + shown.inner));
    ui.painter().set(wave, audio::wave(cx, ui, rail, range));
    if time[0] != before {
        cx.send(ClockCommand::SetTime(time[0]));
    }
    let typed_in = ui.memory(|memory| memory.focused()).filter(|_| ui.ctx().text_edit_focused());
    let held = typed_in.or(ui.ctx().dragged_id()).and_then(|id| ui.ctx().read_response(id));
    if held.is_some_and(|control| control.layer_id == ui.layer_id() && rect.contains(control.rect.center())) {
        cx.state.panels.clock_held = Some((ui.ctx().cumulative_frame_nr(), range));
    }
}

pub fn is_looping(cx: &Cx, span: Option<[f64; 2]>) -> bool {
    let tempo = cx.workspace.tuning().tempo;
    tempo.looping && Some(tempo.span) == span
}

/// Loops the clock over `span`, or stops that. With no span, it says `if_none`.
pub fn toggle_loop(cx: &mut Cx, span: Option<[f64; 2]>, if_none: &str) {
    let Some(span) = span else { return cx.notify(if_none) };
    let looping = !is_looping(cx, Some(span));
    cx.send(ClockCommand::SetTempo(Tempo { looping, span, ..cx.workspace.tuning().tempo }));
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

fn grayscale_switch(cx: &mut Cx, ui: &mut Ui) {
    joined(ui, |ui| {
        // The bar is filled from the right.
        for (title, grayscale) in [("Grayscale", true), ("Colour", false)] {
            let response = ui.add(Button::selectable(cx.workspace.probing().grayscale == grayscale, title));
            if grayscale || cx.workspace.probing().grayscale {
                actions::GRAYSCALE.attach(cx, response);
            }
        }
    });
}

fn buffer_list(cx: &mut Cx, ui: &mut Ui) {
    let Some(prepared) = cx.workspace.running_plan().and_then(|entry| entry.prepared.as_ref()) else { return };
    let buffers = &prepared.plan.buffers;
    if buffers.is_empty() {
        return;
    }
    let chosen = cx.workspace.viewpoint().buffer.as_ref().filter(|name| buffers.iter().any(|it| it.name == **name));
    let list = ComboBox::from_id_salt("buffer").width(80.0).selected_text(chosen.map_or("Picture", String::as_str));
    let list = list.show_ui(ui, |ui| {
        if ui.selectable_label(chosen.is_none(), "Picture").clicked() {
            cx.send(PictureCommand::ShowBuffer(None));
        }
        for buffer in buffers {
            if ui.selectable_label(chosen == Some(&buffer.name), &buffer.name).clicked() {
                cx.send(PictureCommand::ShowBuffer(Some(buffer.name.clone())));
                cx.send(ProbeCommand::Grayscale(false));
            }
        }
    });
    list.response.accessible_name("Buffer").on_hover_text("Show the picture, or any buffer");
}
