//! The Trace panel: whose run it is, the loops that the step is in, and its variables.

pub mod bar;
mod loops;
pub mod marks;
mod subject;
mod variables;

use super::value_editor;
use crate::build::trace::{Parting, Shown};
use crate::plan::Scalar;
use crate::ui::Cx;
use crate::ui::actions::{self, trace};
use crate::ui::widgets::{brief, tuple};
use crate::workspace::{TraceCommand, TraceView, Workspace};
use eframe::egui::{Label, RichText, Ui};
use std::ops::RangeInclusive;

/// With this much room, the variables stand beside the loops.
const TWO_COLUMNS: f32 = 520.0;

pub fn is_in_use(workspace: &Workspace) -> bool {
    workspace.tracing().is_on()
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let tracing = cx.workspace.tracing();
    if !tracing.is_on() {
        return invitation(cx, ui);
    }
    ui.spacing_mut().item_spacing.y = 4.0;
    subject::show(cx, ui);
    if let Some(reason) = obstacle(cx.workspace) {
        ui.weak(reason);
        if tracing.can_return() {
            actions::button(cx, ui, &trace::RETURN);
        }
        return;
    }
    let Some(view) = tracing.view() else { return };
    findings(cx, ui, view);
    let Some(stop) = &view.stop else { return };
    if ui.available_width() >= TWO_COLUMNS && !stop.loops.is_empty() {
        ui.columns_const(|[left, right]| {
            variables::show(cx, left, stop);
            let height = right.available_height();
            loops::show(cx, right, stop, height);
        });
    } else {
        loops::show(cx, ui, stop, 0.0);
        variables::show(cx, ui, stop);
    }
}

fn invitation(cx: &mut Cx, ui: &mut Ui) {
    ui.label("See how one pixel or vertex got its value.");
    let keys = trace::TRACE.keys_text(ui.ctx());
    ui.weak(format!("Turn on Trace ({keys}) and click the picture. Then step through the run, forwards and back."));
    ui.horizontal_wrapped(|ui| {
        actions::button(cx, ui, &trace::TRACE);
        actions::button(cx, ui, &actions::FIND_NAN);
    });
}

/// Why there is no run to step through.
fn obstacle(workspace: &Workspace) -> Option<String> {
    let tracing = workspace.tracing();
    let prepared = workspace.newest_plan().and_then(|entry| entry.prepared.as_ref()).filter(|it| it.traced.is_some());
    // Through a mistake in the text, the last good run stays.
    let refusal = prepared.filter(|_| !workspace.output().has_errors()).and_then(|it| it.traced_draws().err());
    if let Some(reason) = refusal.map(|it| it.to_string()).or(tracing.error().map(ToString::to_string)) {
        return Some(format!("No trace: {reason}."));
    }
    match tracing.view() {
        None if workspace.output().has_errors() => Some("The run will show when the errors are fixed.".into()),
        None => Some("Recording…".into()),
        Some(view) if view.trace.is_none() => {
            Some("Nothing of this pass is here. Click an object in the picture.".into())
        }
        Some(_) => None,
    }
}

/// What is worth knowing of this run, each with the way there.
fn findings(cx: &mut Cx, ui: &mut Ui, view: &TraceView) {
    let (tracing, recording) = (cx.workspace.tracing(), &view.recording);
    let step = view.stop.as_ref().map(|stop| stop.step);
    if let Some(cause) = view.stop.as_ref().and_then(|stop| stop.nan_cause.as_ref()) {
        ui.add(Label::new(RichText::new(format!("{cause}.")).color(ui.visuals().warn_fg_color)).wrap());
    } else if view.first_nan.is_some()
        && view.first_nan != step
        && ui.link("This run has a NaN: go to the first").clicked()
    {
        cx.send(TraceCommand::ToNan);
    }
    if recording.parts > 1 {
        ui.horizontal_wrapped(|ui| {
            ui.weak(format!("A very long run: this is part {} of {}.", recording.part + 1, recording.parts));
            if recording.part > 0 && ui.link("Earlier part").clicked() {
                cx.send(TraceCommand::Part(recording.part - 1));
            }
            if recording.is_cut() && ui.link("Later part").clicked() {
                cx.send(TraceCommand::Part(recording.part + 1));
            }
        });
    }
    if let Some(second) = &view.second {
        parting(cx, ui, second.parting, step);
    }
    let caret = cx.workspace.caret().selection.as_ref().and_then(|caret| caret.near(&view.entry.analysis));
    if let Some((_, read)) = view.buffer_read(caret.as_ref()) {
        let when = if read.is_last_frame { ", a frame ago" } else { "" };
        trace::FOLLOW_READ.attach(cx, ui.link(format!("Go to where `{}` got this texel{when}", read.buffer)));
    }
    if tracing.can_return() {
        trace::RETURN.attach(cx, ui.link(trace::RETURN.title));
    }
}

fn parting(cx: &mut Cx, ui: &mut Ui, parting: Option<Parting>, step: Option<usize>) {
    let text = match parting {
        Some(Parting::Branch(at)) if Some(at) == step => "The two part ways here.",
        Some(Parting::Value(at)) if Some(at) == step => "The two go the same way. Their values first differ here.",
        Some(Parting::Branch(_)) => return drop(trace::TO_PARTING.attach(cx, ui.link(trace::TO_PARTING.title))),
        Some(Parting::Value(_)) => {
            return drop(trace::TO_PARTING.attach(cx, ui.link("They go the same way: go to the first other value")));
        }
        Some(Parting::Never) => "The two have the same steps and values.",
        Some(Parting::Unrelated) => "The two run different code, or have parted before this part.",
        None => "Nothing of this pass is at the second point.",
    };
    ui.weak(text);
}

/// A slider that fills the row. Gives the number that it was moved to.
fn count_slider(ui: &mut Ui, (name, help): (&str, &str), range: RangeInclusive<u32>, now: u32) -> Option<u32> {
    let (first, last, mut value) = (*range.start(), *range.end(), f64::from(now));
    ui.spacing_mut().slider_width = (ui.available_width() - 4.0).max(16.0);
    let ends = (first.into(), last.max(first + 1).into());
    ui.scope(|ui| value_editor::slider(ui, name, Scalar::Uint, ends, &mut value)).response.on_hover_text(help);
    Some((value.round() as u32).clamp(first, last)).filter(|moved| *moved != now)
}

/// For a value that may change in every frame.
fn short(value: &Shown) -> String {
    if value.scalar == Scalar::Float && !value.numbers.is_empty() {
        tuple(value.numbers.iter().copied().map(brief))
    } else {
        value.to_string()
    }
}
