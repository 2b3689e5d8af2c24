//! Whose run it is: the pixel or the vertex, the pass, and the fragment.

use crate::plan::Stage;
use crate::ui::Cx;
use crate::ui::actions::{self, trace};
use crate::ui::widgets::segments;
use crate::workspace::{Analysis, Invocation, TraceCommand, TracePoint, TraceView, file_name};
use eframe::egui::{Color32, ComboBox, DragValue, Label, RichText, Sense, StrokeKind, Ui, Vec2};

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let tracing = cx.workspace.tracing();
    let Some((query, analysis)) = tracing.query().zip(cx.workspace.analysis()) else { return };
    let stage = query.stage;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.spacing_mut().button_padding.x = 6.0;
        let mut chosen = stage;
        let stages = [
            (Stage::Fragment, "Pixel", "Trace the fragment shader at a pixel"),
            (Stage::Vertex, "Vertex", "Trace the vertex shader at the nearest vertex"),
            (Stage::TessControl, "Control", "Trace the tessellation control shader of the patch at a pixel"),
            (Stage::TessEvaluation, "Evaluation", "Trace the tessellation evaluation shader at a pixel's triangle"),
            (Stage::Geometry, "Geometry", "Trace the run of the geometry shader that made what is at a pixel"),
            (Stage::Compute, "Compute", "Trace one invocation of the compute shader"),
        ];
        let has_code = |it: &(Stage, &str, &str)| it.0 == stage || !analysis.passes_to_trace(it.0).is_empty();
        match &stages.into_iter().filter(has_code).collect::<Vec<_>>()[..] {
            [(_, only, _)] => _ = ui.label(*only),
            several => segments(ui, &mut chosen, several),
        }
        if chosen != stage {
            cx.send(TraceCommand::Stage(chosen));
        }
        if let TracePoint::Vertex(vertex) = query.point {
            let (mut index, mut instance) = (vertex.index, vertex.instance);
            ui.add(DragValue::new(&mut index).speed(0.2))
                .accessible_name("Vertex number")
                .on_hover_text("The vertex's number");
            if tracing.view().is_none_or(|view| view.recording.instances > 1) {
                ui.add(DragValue::new(&mut instance).speed(0.2).prefix("instance ")).accessible_name("Instance");
            }
            if (index, instance) != (vertex.index, vertex.instance) {
                cx.send(TraceCommand::Vertex { index, instance });
            }
        } else if let Some([x, y]) = tracing.view().and_then(|view| view.recording.pixel) {
            let place = Label::new(RichText::new(format!("{x}, {y}")).monospace()).extend();
            ui.add(place).on_hover_text("Click the picture, or drag the mark on it");
        }
        passes(cx, ui, analysis, query.pass, stage);
        if query.age > 0 {
            ui.weak(if query.age == 1 { "a frame ago".into() } else { format!("{} frames ago", query.age) });
        }
        if let Some(view) = tracing.view().filter(|_| stage == Stage::Fragment) {
            fragments(cx, ui, view);
        }
        actions::button(cx, ui, &trace::SECOND);
    });
}

fn passes(cx: &mut Cx, ui: &mut Ui, analysis: &Analysis, pass: usize, stage: Stage) {
    if analysis.pass_count() < 2 && pass == 0 {
        return;
    }
    let list = ComboBox::from_id_salt("pass").width(60.0).selected_text(analysis.pass_title(pass)).show_ui(ui, |ui| {
        for other in analysis.passes_to_trace(stage) {
            if ui.selectable_label(other == pass, analysis.pass_title(other)).clicked() && other != pass {
                cx.send(TraceCommand::Pass(other));
            }
        }
    });
    list.response.accessible_name("Traced pass").on_hover_text("The pass to trace");
}

fn fragments(cx: &mut Cx, ui: &mut Ui, view: &TraceView) {
    let (all, Some(chosen)) = (&view.recording.invocations, view.recording.chosen) else { return };
    if all.len() < 2 {
        return swatch(ui, &all[chosen]);
    }
    let is_automatic = cx.workspace.tracing().query().is_some_and(|query| query.fragment != Some(all[chosen].id));
    let title = format!("Fragment {} of {}", chosen + 1, all.len());
    let list = ComboBox::from_id_salt("fragment").selected_text(title).show_ui(ui, |ui| {
        if ui.selectable_label(is_automatic, "The one that shows most").clicked() {
            cx.send(TraceCommand::Fragment(None));
        }
        for (index, fragment) in all.iter().enumerate() {
            ui.horizontal(|ui| {
                swatch(ui, fragment);
                let title = format!("{}. {}", index + 1, describe(view, fragment));
                if ui.selectable_label(index == chosen && !is_automatic, title).clicked() {
                    cx.send(TraceCommand::Fragment(Some(fragment.id)));
                }
            });
        }
    });
    list.response.accessible_name("Fragment").on_hover_text("Several fragments cover this pixel, in this order");
    swatch(ui, &all[chosen]);
}

fn describe(view: &TraceView, fragment: &Invocation) -> String {
    let id = fragment.id;
    let (all, mut parts) = (&view.recording.invocations, Vec::new());
    if let Some(object) = view.entry.analysis.object(id.draw).filter(|_| all.iter().any(|it| it.id.draw != id.draw)) {
        parts.push(object.name.map_or_else(|| file_name(&object.code.path), String::from));
    }
    if all.iter().any(|it| it.id.draw == id.draw && it.id.instance > 0) {
        parts.push(format!("instance {}", id.instance));
    } else {
        parts.push(format!("primitive {}", id.primitive));
    }
    parts.push(if fragment.discarded { "discarded".into() } else { format!("depth {:.4}", fragment.depth) });
    if !fragment.discarded && fragment.result[3] < 1.0 {
        parts.push(format!("alpha {:.2}", fragment.result[3]));
    }
    parts.join(", ")
}

/// The colour that a fragment wrote.
fn swatch(ui: &mut Ui, fragment: &Invocation) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(14.0), Sense::hover());
    let [red, green, blue, _] = fragment.result.map(|part| (part * 255.0).round() as u8);
    let fill = if fragment.discarded { Color32::TRANSPARENT } else { Color32::from_rgb(red, green, blue) };
    ui.painter().rect(rect, 2.0, fill, (1.0, ui.visuals().weak_text_color()), StrokeKind::Inside);
    response.on_hover_text(if fragment.discarded {
        "Discarded".into()
    } else {
        format!("It writes {:?}", fragment.result)
    });
}
