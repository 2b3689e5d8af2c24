//! The code: tabs, the lesson's card, and the code widget with what the probes add to it.

use super::{lesson, trace};
use crate::build::Subject;
use crate::project::is_example;
use crate::source::Diagnostic;
use crate::ui::editor::{Decorations, Picture};
use crate::ui::layout::Mode;
use crate::ui::widgets::WHOLE_TEXTURE;
use crate::ui::{Cx, actions, documents, theme};
use crate::workspace::readout::{exact, inline_text};
use crate::workspace::{Analysis, Anchor, ProbeCommand, ProjectCommand, TrackedProbe, carry_diagnostic, file_name};
use eframe::egui::{Frame, Margin, Ui};
use std::sync::Arc;

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let workspace = cx.workspace;
    let has_tabs = workspace.documents().active().is_some();
    ui.spacing_mut().item_spacing.y = 0.0;
    if cx.state.mode == Mode::Editor && has_tabs {
        Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin { top: 2, ..Margin::ZERO }).show(ui, |ui| {
            ui.take_available_width();
            cx.state.code.tabs(ui, workspace, &mut cx.commands);
        });
        lesson::card(cx, ui);
        trace::bar::show(cx, ui);
    }
    documents::banners(ui, workspace, &mut cx.commands);
    let problems = &workspace.output().problems;
    match (workspace.analysis(), workspace.unrun()) {
        (None, _) if !has_tabs => {}
        (Some(_), _) if !has_tabs => nothing_open(cx, ui),
        (None, _) => _ = cx.state.code.editor(ui, workspace, &Decorations::default(), &mut cx.commands),
        (Some(build), None) => widget(cx, ui, build, problems),
        (Some(build), Some(unrun)) => {
            let problems: Vec<_> = problems.iter().map(|it| carry_diagnostic(it, build, unrun)).collect();
            widget(cx, ui, unrun, &problems);
        }
    }
}

fn widget(cx: &mut Cx, ui: &mut Ui, build: &Arc<Analysis>, problems: &[Diagnostic]) {
    let (probing, output) = (cx.workspace.probing(), cx.workspace.output());
    let code = |tracked: &TrackedProbe| tracked.anchor()?.in_build(build);
    let probe = probing.focus().and_then(code);
    let accent = theme::accent(ui.visuals());
    let pins: Vec<_> = probing.pins.iter().filter_map(|pin| Some((code(&pin.tracked)?, accent))).collect();
    let muted: Vec<_> = probing.muted.iter().filter_map(|anchor| anchor.in_build(build)).collect();

    let trace::bar::CodeMarks { step, unrun, mut values } = trace::bar::code_marks(cx.workspace, build);
    let mut pictures = Vec::new();
    for (line, miniature) in if probing.xray { &output.line_pictures[..] } else { &[] } {
        let Some(place) = line.anchor.in_build(build) else { continue };
        // A picture of one flat value says less than the value does.
        if let (Some(value), None, None) = (miniature.constant, probing.point, &step) {
            values.push((place.clone(), inline_text(line, exact(value))));
        }
        let texture = cx.state.textures.miniature(cx.egui, miniature);
        pictures.push(Picture { place, texture: texture.id(), uv: WHOLE_TEXTURE, aspect: texture.aspect_ratio() });
    }
    values.extend(cx.workspace.pinned_values(build));

    let costs = super::cost::bars(cx.workspace, build);
    let decorations = Decorations {
        build: Some(build),
        diagnostics: problems,
        probe: probe.as_ref(),
        pins: &pins,
        muted: &muted,
        step: step.as_ref(),
        unrun: &unrun,
        values: &values,
        many_values: probing.point.is_some() || cx.workspace.tracing().is_on(),
        xray: probing.xray,
        pictures: &pictures,
        costs: costs.as_ref(),
        transparent: cx.state.mode == Mode::Performance,
    };
    let report = cx.state.code.editor(ui, cx.workspace, &decorations, &mut cx.commands);
    if let Some(place) = report.picture {
        cx.send(ProbeCommand::Choose(build.clone(), Subject::Code(place)));
    }
    if let Some(line) = report.mute.and_then(|place| Anchor::new(build, place)) {
        cx.send(ProbeCommand::ToggleMute(Some(line)));
    }
}

fn nothing_open(cx: &mut Cx, ui: &mut Ui) {
    let missing = cx.workspace.tuning().paths.first().filter(|path| !is_example(path) && !path.exists()).cloned();
    ui.spacing_mut().item_spacing.y = 10.0;
    ui.add_space(ui.available_height() / 3.0);
    ui.vertical_centered(|ui| {
        if cx.workspace.offer().is_some() {
            ui.weak("This project's shaders will open here once its page is captured.");
            return;
        }
        ui.weak("There is no shader here yet.");
        if let Some(path) = missing
            && ui.button(format!("Create {}", file_name(&path))).clicked()
        {
            cx.send(ProjectCommand::Create(path));
        }
        actions::button(cx, ui, &actions::GALLERY);
        actions::button(cx, ui, &actions::OPEN);
    });
}
