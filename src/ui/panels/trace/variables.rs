//! The variables in scope, and beside them the second point's.

use super::short;
use crate::build::trace::{Group, Variable};
use crate::ui::{Cx, theme};
use crate::workspace::{Stop, TraceCommand};
use eframe::egui::accesskit::Role;
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Color32, Rect, RichText, Sense, TextStyle, Ui, WidgetInfo, vec2};

const ROW: f32 = 17.0;

pub fn show(cx: &mut Cx, ui: &mut Ui, stop: &Stop) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let letter = ui.fonts_mut(|fonts| fonts.glyph_width(&TextStyle::Monospace.resolve(ui.style()), '0'));
    for variables in stop.variables.chunk_by(|one, other| one.group == other.group) {
        let longest = variables.iter().map(|it| it.value.key.label.chars().count()).max().unwrap_or(0);
        let names = (letter * (longest.max(6) + 2) as f32).min(ui.available_width() * 0.4);
        let heading = match variables[0].group {
            Group::Local => None,
            Group::Global => Some("Globals and outputs"),
            Group::Given => Some("Inputs and uniforms"),
        };
        if let Some(heading) = heading {
            ui.add_space(4.0);
            ui.label(RichText::new(heading).small().weak());
        }
        variables.iter().for_each(|variable| row(cx, ui, stop, variable, names));
    }
    if stop.variables.is_empty() {
        ui.weak("No variable is set yet. Step on to see them.");
    }
}

fn row(cx: &mut Cx, ui: &mut Ui, stop: &Stop, Variable { value, step, .. }: &Variable, names: f32) {
    let others = stop.second_variables.iter().flatten();
    let other =
        others.map(|it| &it.value).find(|other| other.key == value.key && other.to_string() != value.to_string());
    let height = if other.is_some() { 2.0 * ROW } else { ROW };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK);
    let label = &value.key.label;
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{label} = {value}")));
    if !ui.is_rect_visible(rect) {
        return;
    }
    let visuals = ui.visuals();
    if response.hovered() {
        ui.painter().rect_filled(rect, 2.0, visuals.widgets.inactive.weak_bg_fill);
    }
    let is_plotted = stop.course.as_ref().is_some_and(|course| course.label == *label);
    let ink = match *step == Some(stop.step) {
        _ if value.has_nan() => visuals.warn_fg_color,
        true => theme::accent(visuals),
        false => visuals.text_color(),
    };
    let (name, values) = rect.split_left_right_at_x(rect.left() + names);
    text(ui, name, label, if is_plotted { visuals.strong_text_color() } else { visuals.weak_text_color() });
    text(ui, values, &short(value), ink);
    if let Some(other) = other {
        text(ui, values.translate(vec2(0.0, ROW)), &short(other), super::marks::second_colour(visuals));
    }
    let response = response.on_hover_ui(|ui| {
        ui.monospace(format!("{} {label} = {value}", value.type_name).trim_start());
        if let Some(other) = other {
            ui.monospace(format!("At the second point: {other}"));
        }
        if step.is_some() {
            let plot = if stop.loops.is_empty() { "" } else { "Click to plot it over the iterations. " };
            ui.weak(format!("{plot}Double-click to go to where it was set."));
        }
    });
    match step {
        Some(step) if response.double_clicked() => cx.send(TraceCommand::ToStep(*step)),
        _ if response.clicked() => cx.send(TraceCommand::Plot(label.clone())),
        _ => {}
    }
}

fn text(ui: &Ui, rect: Rect, text: &str, colour: Color32) {
    let mut job = LayoutJob::simple_singleline(text.into(), TextStyle::Monospace.resolve(ui.style()), colour);
    job.wrap = TextWrapping::truncate_at_width(rect.width() - 4.0);
    ui.painter().galley(rect.min + vec2(2.0, 1.0), ui.painter().layout_job(job), colour);
}
