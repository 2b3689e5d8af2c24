//! The code: tabs, the lesson's card, and the code widget with what the probes add to it.

use super::{lesson, overlays};
use crate::app::anchor::{Tracked, carry_diagnostic};
use crate::app::editor::{Decorations, Picture};
use crate::app::layout::Mode;
use crate::app::pipeline::Line;
use crate::app::pointing::carry_report;
use crate::app::widgets::{brief, tuple};
use crate::app::{App, commands, theme};
use crate::build::{Build, Subject};
use crate::engine::{Sample, Value};
use crate::plan::Scalar;
use crate::project::{is_example, read_bytes};
use crate::source::Diagnostic;
use crate::text::Selection;
use eframe::egui::{Frame, Margin, Rect, Ui};
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Code {
    /// The file in front, its revision and its selection, in the last frame.
    seen: Option<(PathBuf, u64, Selection)>,
}

impl Code {
    /// The caret's next move is not the user's, so the probe must not follow it.
    pub fn overlook_caret(&mut self) {
        self.seen = None;
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let Some(build) = app.build() else { return };
    ui.spacing_mut().item_spacing.y = 0.0;
    if app.mode == Mode::Editor && app.documents.active().is_some() {
        Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin { top: 2, ..Margin::ZERO }).show(ui, |ui| {
            ui.take_available_width();
            app.documents.tabs_ui(ui);
        });
        lesson::card(app, ui, &build);
    }
    app.documents.banners_ui(ui);
    if app.documents.active().is_none() {
        return nothing_open(app, ui);
    }
    let revision = app.documents.revision();
    match app.draft.clone() {
        Some((_, draft)) => {
            let problems: Vec<_> = app.feed.problems.iter().map(|it| carry_diagnostic(it, &build, &draft)).collect();
            widget(app, ui, &draft, Some(&problems));
            carry_report(&mut app.report, &draft, &build);
        }
        None => widget(app, ui, &build, None),
    }

    let report = &app.report;
    if report.dragging && revision != app.documents.revision() {
        app.exchange.flush = true;
        let sets_pace = || report.numbers.iter().any(|number| build.number_sets_pace(number));
        app.clock.stay_near_zero(app.tuning.tempo, sets_pace);
    }
    follow_caret(app, &build);
    if let Some(place) = app.report.picture.take() {
        app.probing.choose(&build, Subject::Code(place));
    }
    let line = app.report.mute.take();
    app.mute(line);
}

fn widget(app: &mut App, ui: &mut Ui, build: &Build, problems: Option<&[Diagnostic]>) {
    let (probing, feed) = (&app.probing, &app.feed);
    let code = |tracked: &Tracked| tracked.anchor()?.in_build(build);
    let probe = probing.focus().and_then(code);
    let accent = theme::accent(ui.visuals());
    let pins: Vec<_> = probing.pins.iter().filter_map(|pin| Some((code(&pin.tracked)?, accent))).collect();
    let muted: Vec<_> = probing.muted.iter().filter_map(|anchor| anchor.in_build(build)).collect();

    let mut values = Vec::new();
    let mut pictures = Vec::new();
    for (line, miniature) in feed.line_pictures.iter().filter(|_| probing.xray) {
        let Some(place) = line.anchor.in_build(build) else { continue };
        // A picture of one flat value says less than the value does.
        let constant = miniature.constant.filter(|_| probing.point.is_none());
        values.extend(constant.map(|value| (place.clone(), inline_text(line, exact(value)))));
        let (texture, uv) = (&miniature.texture, Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0));
        pictures.push(Picture { place, texture: texture.id(), uv, aspect: texture.aspect_ratio() });
    }
    for (line, sample) in feed.line_values.iter().filter(|it| probing.point == Some(it.0)).flat_map(|it| &it.1) {
        values.extend(line.anchor.in_build(build).map(|place| (place, inline_text(line, short(*sample)))));
    }

    let decorations = Decorations {
        build: Some(build),
        diagnostics: problems.unwrap_or(&feed.problems),
        probe: probe.as_ref(),
        pins: &pins,
        muted: &muted,
        values: &values,
        many_values: probing.point.is_some(),
        xray: probing.xray,
        pictures: &pictures,
        transparent: app.mode == Mode::Performance,
    };
    app.report = app.documents.editor_ui(ui, &decorations);
}

fn inline_text(line: &Line, value: String) -> String {
    line.member.as_ref().map(|member| format!("{member}: ")).unwrap_or_default() + &value
}

fn exact(value: Value) -> String {
    if value.kind.components > 1 { format!("({value})") } else { value.to_string() }
}

/// For a value that may change in every frame.
fn short(sample: Sample) -> String {
    match sample {
        Sample::Reached(value) if value.kind.scalar == Scalar::Float => tuple(value.numbers().map(brief)),
        Sample::Reached(value) => exact(value),
        _ => overlays::sample_text(sample),
    }
}

/// The probe goes where the caret is put, but stays on its expression while that is being typed in.
fn follow_caret(app: &mut App, build: &Build) {
    let now =
        app.documents.active().map(|it| (it.path().to_owned(), it.buffer.revision(), it.buffer.selections().primary()));
    let Some((before, now)) = std::mem::replace(&mut app.panels.code.seen, now.clone()).zip(now) else { return };
    if before.0 != now.0 || before.2 == now.2 {
        return;
    }
    app.probing.caret_moved = true;
    if let Some(selection) = app.report.selection.as_ref().filter(|_| app.probing.grayscale && before.1 == now.1) {
        app.probing.follow(build, selection);
    }
}

fn nothing_open(app: &mut App, ui: &mut Ui) {
    let missing = app.tuning.paths.first().filter(|path| !is_example(path) && !path.exists()).cloned();
    ui.spacing_mut().item_spacing.y = 10.0;
    ui.add_space(ui.available_height() / 3.0);
    ui.vertical_centered(|ui| {
        ui.weak("There is no shader here yet.");
        if let Some(path) = missing
            && ui.button(format!("Create {}", crate::app::widgets::file_name(&path))).clicked()
        {
            match create(&path) {
                Ok(()) => app.switch_to(&app.tuning.paths.clone(), app.project().options),
                Err(error) => app.notify(format!("{}: {error}", path.display())),
            }
        }
        commands::button(app, ui, &commands::GALLERY);
        commands::button(app, ui, &commands::OPEN);
    });
}

/// A name with no extension becomes a folder, for an example to be copied into.
fn create(path: &Path) -> std::io::Result<()> {
    let starter = match &*crate::source::extension(path) {
        "" => return std::fs::create_dir_all(path),
        "vert" | "vs" => "example:new-vertex/main.vert",
        "html" | "htm" => "example:new-page/main.html",
        "shader" => "example:new-unity/main.shader",
        _ => "example:blank/main.frag",
    };
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    std::fs::File::create_new(path)?.write_all(&read_bytes(Path::new(starter))?)
}
