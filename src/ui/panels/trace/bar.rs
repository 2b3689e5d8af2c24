//! What a trace adds to the code: a bar with the steps and the call stack, and marks and values on the lines.

use super::short;
use crate::build::trace::{StepKind, Trace};
use crate::source::Place;
use crate::ui::Cx;
use crate::ui::actions::{self, trace};
use crate::ui::icons::Icon;
use crate::ui::widgets::{icon_button, joined};
use crate::workspace::{Analysis, Anchor, TraceCommand, Workspace};
use eframe::egui::{Align, Button, Frame, Label, Layout, Margin, RichText, Role, Ui, WidgetInfo};

const BUTTONS: [(&str, actions::Action); 5] = [
    ("Back", trace::BACK),
    ("Over", trace::OVER),
    ("Into", trace::INTO),
    ("Out", trace::OUT),
    ("To caret", trace::TO_CARET),
];

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let tracing = cx.workspace.tracing();
    if !tracing.is_on() {
        return;
    }
    let stopped = tracing.stopped().map(|(_, trace, stop)| (trace, stop.step));
    Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin::symmetric(8, 5)).show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.spacing_mut().button_padding.x = 6.0;
        ui.horizontal(|ui| {
            ui.add_enabled_ui(stopped.is_some(), |ui| {
                joined(ui, |ui| {
                    for (title, action) in BUTTONS {
                        action.attach(cx, ui.button(title).accessible_name(action.title));
                    }
                });
            });
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                trace::TRACE.attach(cx, icon_button(ui, Icon::Close, "End the trace", false));
                stopped.into_iter().for_each(|(trace, step)| progress(cx, ui, trace, step));
            });
        });
        // The row keeps its room while a run is recorded, so that the code does not jump.
        ui.horizontal(|ui| {
            ui.set_min_height(ui.spacing().interact_size.y);
            stopped.into_iter().for_each(|(trace, step)| stack(cx, ui, trace, step));
        });
    });
}

fn progress(cx: &mut Cx, ui: &mut Ui, trace: &Trace, step: usize) {
    let steps = trace.steps();
    let (number, count) = (step - steps.start + 1, steps.len());
    // As wide for every step, so that the slider keeps its length under a drag.
    let digits = count.to_string().len();
    ui.label(RichText::new(format!("{number:digits$}/{count}")).monospace().weak());
    let help = "Every step of the run, in order";
    if let Some(number) = super::count_slider(ui, ("Step of the run", help), 1..=count as u32, number as u32) {
        cx.send(TraceCommand::ToStep(steps.start + number as usize - 1));
    }
}

/// The calls that led here, each a way back to its line, and then what the step did.
fn stack(cx: &mut Cx, ui: &mut Ui, trace: &Trace, step: usize) {
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().button_padding.x = 2.0;
    for caller in trace.stack(step).into_iter().rev() {
        let Some(function) = trace.function(caller) else { continue };
        let name = RichText::new(function).monospace();
        if caller == step {
            ui.label(name.strong());
            ui.add_space(10.0);
        } else {
            let button = ui.add(Button::new(name.weak()).frame_when_inactive(false));
            if button.on_hover_text(format!("Go to the call in {function}")).clicked() {
                cx.send(TraceCommand::ToStep(caller));
            }
            ui.weak("›");
        }
    }
    let told = trace.describe(step, None);
    let text = RichText::new(&told).monospace().color(ui.visuals().hyperlink_color);
    ui.add(Label::new(text).truncate()).widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Step: {told}")));
}

/// In the text of the build that the code pane shows.
#[derive(Default)]
pub struct CodeMarks {
    pub step: Option<Place>,
    pub unrun: Vec<Place>,
    pub values: Vec<(Place, String)>,
}

pub fn code_marks(workspace: &Workspace, build: &Analysis) -> CodeMarks {
    let Some((view, trace, stop)) = workspace.tracing().stopped() else {
        return CodeMarks::default();
    };
    let carry = |place: &Place| Anchor::new(&view.entry.analysis, place.clone())?.in_build(build);
    let value = |&step: &usize| Some((carry(trace.place(step))?, beside_line(trace, step)?));
    CodeMarks {
        step: carry(stop.nan_cause.as_ref().map_or(trace.place(stop.step), |cause| &cause.place)),
        unrun: view.unrun.iter().filter_map(carry).collect(),
        values: stop.recent.iter().filter_map(value).collect(),
    }
}

fn beside_line(trace: &Trace, step: usize) -> Option<String> {
    let values = trace.values(step);
    let named = || values.iter().map(|it| format!("{} = {}", it.key.label, short(it))).collect::<Vec<_>>().join(", ");
    let text = match trace.kind(step) {
        // The line itself names a whole variable, as it does beside a pinned pixel.
        StepKind::Assign if matches!(&values[..], [only] if only.key.label == trace.name(step)) => short(&values[0]),
        StepKind::Assign | StepKind::Enter => named(),
        StepKind::Branch if trace.name(step) == "?" => return None,
        StepKind::Branch | StepKind::Return => values.iter().map(short).collect::<Vec<_>>().join(", "),
        StepKind::Iteration => trace.describe(step, None),
        _ => return None,
    };
    (!text.is_empty()).then_some(text)
}
