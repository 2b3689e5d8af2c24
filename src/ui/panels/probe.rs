//! The Probe panel: which value is shown, how it looks, and what it comes to.

use super::plots;
use crate::build::{ProbeInfo, Subject};
use crate::plan::Pick;
use crate::ui::Cx;
use crate::ui::actions;
use crate::ui::icons::Icon;
use crate::ui::widgets::{joined, region, segments};
use crate::workspace::{Analysis, Channel, Look, Mapping, ProbeCommand, ResolvedProbe, Workspace};
use eframe::egui::{
    Align, Button, ComboBox, DragValue, Id, Key, Layout, Margin, RichText, TextEdit, TextStyle, Ui, vec2,
};
use std::sync::{Arc, Weak};

/// What the list offers for one build. Describing each variable takes a walk over its shader.
#[derive(Default)]
pub struct Variables(Weak<Analysis>, Vec<(Subject, ProbeInfo)>);

impl Variables {
    fn of(&mut self, build: &Arc<Analysis>) -> &[(Subject, ProbeInfo)] {
        if self.0.as_ptr() != Arc::as_ptr(build) {
            let described = |subject| build.describe(&subject).ok().map(|info| (subject, info));
            *self = Self(Arc::downgrade(build), build.variables().into_iter().filter_map(described).collect());
        }
        &self.1
    }
}

pub fn is_in_use(workspace: &Workspace) -> bool {
    workspace.probing().grayscale || workspace.viewpoint().buffer.is_some()
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let Some(entry) = cx.workspace.newest_plan() else { return };
    let components = if cx.workspace.probing().grayscale {
        let resolved = if cx.workspace.probing().is_searching() { None } else { entry.probes.focus.as_ref() };
        subject_row(cx, ui, &entry.analysis, resolved.and_then(|it| it.as_ref().ok()));
        match resolved {
            Some(Ok(resolved)) => {
                detail_row(cx, ui, resolved);
                resolved.reading.kind.components
            }
            Some(Err(reason)) => return drop(ui.colored_label(ui.visuals().warn_fg_color, reason.to_string())),
            None => 1,
        }
    } else if cx.workspace.viewpoint().buffer.is_some() {
        4
    } else {
        return invitation(cx, ui);
    };
    let mut look = cx.workspace.probing().look;
    look_row(ui, &mut look, components);
    if look != cx.workspace.probing().look {
        cx.send(ProbeCommand::SetLook(look));
    }
    if cx.workspace.output().has_errors() {
        ui.weak("Values will show when the errors are fixed.");
    } else {
        plots::show(cx, ui, components);
    }
}

fn invitation(cx: &mut Cx, ui: &mut Ui) {
    let keys = actions::GRAYSCALE.keys_text(ui.ctx());
    ui.label("See any value as a picture.");
    ui.weak(format!(
        "Turn on Grayscale ({keys}), then click a variable or select an expression: 0 is black, 1 is white."
    ));
    ui.horizontal_wrapped(|ui| {
        actions::button(cx, ui, &actions::FIND_NAN);
        if cx.workspace.probing().point.is_some() {
            actions::button(cx, ui, &actions::UNPIN_POINT);
        }
        if !cx.workspace.probing().muted.is_empty() {
            actions::button(cx, ui, &actions::UNMUTE);
        }
    });
}

/// The list of variables, the watch field and the pin.
fn subject_row(cx: &mut Cx, ui: &mut Ui, build: &Arc<Analysis>, resolved: Option<&ResolvedProbe>) {
    let row = vec2(ui.available_width(), ui.spacing().interact_size.y);
    let (list, rest) = ui.allocate_space(row).1.split_left_right_at_fraction(0.5);
    region(ui, "variables", list.expand(1.0), Margin::same(1), |ui| {
        let title = RichText::new(resolved.or(cx.workspace.output().shown.as_ref()).map_or("", |it| &it.info.label))
            .monospace();
        let list = ComboBox::from_id_salt("variable").width(list.width() - 6.0).truncate().selected_text(title);
        let response = list.show_ui(ui, |ui| variables(cx, ui, build)).response;
        response.accessible_name("Variable").on_hover_text("Choose a variable, or click one in the code");
    });
    region(ui, "watch", rest.expand(1.0), Margin::same(1), |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            actions::icon(cx, ui, &actions::PIN, Icon::Pin);
            watch_field(cx, ui);
        });
    });
}

fn variables(cx: &mut Cx, ui: &mut Ui, build: &Arc<Analysis>) {
    let current = cx.workspace.probing().focus().map(|focus| focus.probe.subject.clone());
    for (subject, info) in cx.state.panels.variables.of(build) {
        let stage = info.stage.name();
        let entry = Button::selectable(current.as_ref() == Some(subject), RichText::new(&info.label).monospace());
        if ui.add(entry.shortcut_text(format!("{}, {stage}", info.type_name))).accessible_name(&info.label).clicked() {
            cx.commands.push(ProbeCommand::Choose(build.clone(), subject.clone()).into());
        }
    }
}

fn watch_field(cx: &mut Cx, ui: &mut Ui) {
    let field = TextEdit::singleline(&mut cx.state.panels.watch).id(watch_id()).font(TextStyle::Monospace);
    let hint = if cx.workspace.caret().selection.is_some() { "Watch…" } else { "Line: expression" };
    let response = ui.add(field.hint_text(hint).desired_width(f32::INFINITY)).accessible_name("Watch");
    let response = response.on_hover_text(
        "Any expression, read at the caret, or at a line: `12: uv.x` or `noise.glsl:12: uv.x`. Press Enter.",
    );
    let expression = cx.state.panels.watch.trim().to_owned();
    if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !expression.is_empty() {
        cx.send(ProbeCommand::Watch(expression));
        response.request_focus();
    }
}

pub fn watch_id() -> Id {
    Id::unique("watch")
}

/// The member of a matrix or a struct, and the iteration of a loop, where there is a choice.
fn detail_row(cx: &mut Cx, ui: &mut Ui, ResolvedProbe { tracked, info, .. }: &ResolvedProbe) {
    if info.members.is_empty() && !info.repeats {
        return;
    }
    let (mut member, mut pick) = (tracked.probe.member.clone(), tracked.probe.pick);
    ui.horizontal(|ui| {
        if let Some(first) = info.members.first() {
            let title = if member.is_empty() { first.clone() } else { member.clone() };
            let list = ComboBox::from_id_salt("member").width(70.0).selected_text(title).show_ui(ui, |ui| {
                for name in &info.members {
                    ui.selectable_value(&mut member, name.clone(), name);
                }
            });
            list.response.accessible_name("Member");
        }
        if info.repeats {
            pick_list(ui, &mut pick);
        }
    });
    if (&member, pick) != (&tracked.probe.member, tracked.probe.pick) {
        cx.send(ProbeCommand::Adjust { member, pick });
    }
}

fn pick_list(ui: &mut Ui, pick: &mut Pick) {
    let nth = if let Pick::Nth(nth @ 2..) = *pick { nth } else { 2 };
    let picks = [
        (Pick::Last, "Last iteration"),
        (Pick::Nth(1), "First iteration"),
        (Pick::Nth(nth), "Nth iteration"),
        (Pick::Min, "Minimum"),
        (Pick::Max, "Maximum"),
        (Pick::Sum, "Sum"),
        (Pick::Count, "Count"),
    ];
    let title = picks.iter().find(|(it, _)| it == pick).map_or("", |(_, title)| title);
    let list = ComboBox::from_id_salt("pick").selected_text(title).show_ui(ui, |ui| {
        for (value, title) in picks {
            ui.selectable_value(pick, value, title);
        }
    });
    list.response.accessible_name("Iteration").on_hover_text("This code may run many times for one pixel or vertex");
    if let Pick::Nth(nth @ 2..) = pick {
        ui.add(DragValue::new(nth).range(2..=1_000_000).speed(0.1)).accessible_name("Iteration number");
    }
}

fn look_row(ui: &mut Ui, look: &mut Look, components: u8) {
    /// The width that the looks and a `vec4`'s channels take side by side.
    const ONE_ROW: f32 = 500.0;
    let is_wide = ui.available_width() >= ONE_ROW;
    ui.spacing_mut().button_padding.x = 6.0;
    ui.horizontal(|ui| {
        let mappings = [
            (Mapping::Gray, "0..1", "0 and below are black, 1 and above white"),
            (Mapping::Fitted, "Fit", "The smallest value is black, the largest white"),
            (Mapping::Signed, "Sign", "Blue below zero, orange above"),
            (Mapping::Heat, "Heat", "From 0 to the largest value, for counts"),
        ];
        segments(ui, &mut look.mapping, &mappings);
        joined(ui, |ui| {
            ui.toggle_value(&mut look.contours, "Contours").on_hover_text("Lines at round values");
            ui.toggle_value(&mut look.tint, "Tint").on_hover_text("Blue below the range, red above it");
        });
        if is_wide {
            channels(ui, &mut look.channel, components);
        }
    });
    if !is_wide {
        channels(ui, &mut look.channel, components);
    }
}

fn channels(ui: &mut Ui, channel: &mut Channel, components: u8) {
    if components > 1 {
        let parts = (0..components).zip(["x", "y", "z", "w"]);
        let parts = parts.map(|(index, name)| (Channel::Component(index), name, "This component alone"));
        let colour = (Channel::Colour, "As colour", "x, y and z as red, green and blue");
        let length = (Channel::Length, "Length", "The vector's length");
        segments(ui, channel, &[colour].into_iter().chain(parts).chain([length]).collect::<Vec<_>>());
    }
}
