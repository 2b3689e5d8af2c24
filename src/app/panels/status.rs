//! The status bar: saved or not, the host, the compile, and the picture's speed and resolution.

use crate::app::widgets::plate;
use crate::app::{App, commands, theme};
use crate::build::{Build, dialects};
use crate::project::is_example;
use eframe::egui::containers::menu::MenuButton;
use eframe::egui::{Align, Button, Label, Layout, Response, RichText, ScrollArea, TextStyle, Ui};
use std::time::Duration;

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.style_mut().override_text_style = Some(TextStyle::Small);
    ui.spacing_mut().interact_size.y = 18.0;
    ui.spacing_mut().button_padding = (4.0, 1.0).into();
    ui.spacing_mut().item_spacing.x = 12.0;
    ui.horizontal_centered(|ui| {
        let example = app.tuning.paths.first().is_some_and(|path| is_example(path));
        let is_open = app.documents.active().is_some();
        ui.weak(if !is_open {
            "No file"
        } else if app.documents.any_unsaved() {
            "Not saved"
        } else if example {
            "Example"
        } else {
            "Saved"
        });
        if let Some(build) = app.build().filter(|build| !build.host.is_empty()) {
            host(app, ui, &build);
            pair(app, ui, &build);
        }
        if is_open {
            compile(app, ui);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            scale(app, ui);
            speed(app, ui);
            if let Some(document) = app.documents.active() {
                let (line, column) = document.buffer.position();
                ui.weak(document.encoding().name());
                ui.weak(format!("Line {line}, column {column}"));
            }
            if let Some(notice) = notice(app) {
                let text = RichText::new(notice).color(theme::accent(ui.visuals()));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).truncate()));
            }
        });
    });
}

/// For the modes that have no status bar.
pub fn floating_notice(app: &mut App, ui: &mut Ui) {
    if let Some(notice) = notice(app) {
        ui.with_layout(Layout::top_down(Align::Max), |ui| plate(ui).show(ui, |ui| ui.label(notice)));
    }
}

fn notice(app: &App) -> Option<String> {
    const LASTS: Duration = Duration::from_secs(8);
    let (text, since) = app.notice.as_ref()?;
    app.context.request_repaint_after(LASTS.checked_sub(since.elapsed())?);
    Some(text.clone())
}

fn menu(ui: &mut Ui, title: impl Into<RichText>, entries: impl FnOnce(&mut Ui)) -> Response {
    let button = Button::new(title.into()).frame_when_inactive(false);
    let entries = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().max_height(480.0).min_scrolled_height(480.0).show(ui, entries)
    };
    MenuButton::from_button(button).ui(ui, entries).0
}

fn host(app: &mut App, ui: &mut Ui, build: &Build) {
    let mut dialect = app.tuning.dialect.clone();
    let title = if dialect.is_some() { format!("{} (chosen)", build.host) } else { build.host.to_owned() };
    let response = menu(ui, title, |ui| {
        ui.selectable_value(&mut dialect, None, "Recognise the host");
        ui.separator();
        for (name, title) in dialects() {
            ui.selectable_value(&mut dialect, Some(name.to_owned()), title);
        }
    });
    response.on_hover_text("The host whose inputs this shader gets. Click to choose another.");
    if dialect != app.tuning.dialect {
        app.tuning.dialect = dialect;
        app.rebuild();
    }
}

fn pair(app: &mut App, ui: &mut Ui, build: &Build) {
    let Some(last) = build.choices.len().checked_sub(1).filter(|&last| last > 0) else { return };
    let mut choice = app.tuning.choice.min(last);
    let response = menu(ui, format!("{} ({} of {})", build.choices[choice], choice + 1, last + 1), |ui| {
        for (index, name) in build.choices.iter().enumerate() {
            ui.selectable_value(&mut choice, index, name);
        }
    });
    response.on_hover_text("This file has several shaders. Click to run another.");
    if choice != app.tuning.choice.min(last) {
        app.tuning.choice = choice;
        app.rebuild();
    }
}

fn compile(app: &mut App, ui: &mut Ui) {
    /// A shorter compile is over before the word could be read.
    const NOTICED: Duration = Duration::from_millis(400);
    const SLOW: Duration = Duration::from_secs(2);
    let waited = app.feed.compiling_since.map(|since| since.elapsed());
    if let Some(left) = waited.and_then(|waited| NOTICED.checked_sub(waited).or(SLOW.checked_sub(waited))) {
        ui.ctx().request_repaint_after(left);
    }
    let errors = app.feed.problems.iter().filter(|problem| problem.is_error()).count();
    let behind = app.built.as_ref().is_some_and(|built| built.revision != app.documents.revision());
    let title = match app.feed.compile_time {
        _ if app.pause_reason().is_some() => RichText::new("Paused").color(ui.visuals().warn_fg_color),
        _ if waited > Some(NOTICED) => RichText::new("Compiling…"),
        _ if app.settings.compile_on_save && behind => RichText::new("Compiles on save"),
        _ if errors > 0 => {
            let plural = if errors > 1 { "s" } else { "" };
            let picture = if app.feed.picture.is_some() { ": showing the last good picture" } else { "" };
            RichText::new(format!("{errors} error{plural}{picture}")).color(ui.visuals().error_fg_color)
        }
        Some(time) => RichText::new(format!("Compiled in {} ms", time.as_millis())),
        // The engine had its programs already.
        None if app.feed.frame.is_some() => RichText::new("Compiled"),
        None => RichText::new("Starting"),
    };
    let entries = [commands::COMPILE, commands::COMPILE_ON_SAVE, commands::STOP];
    menu(ui, title, |ui| commands::menus::entries(app, ui, &entries))
        .on_hover_text("Compile as you type, or on save only");
    if waited > Some(SLOW) || app.feed.frame.as_ref().is_some_and(|frame| frame.draw_time > SLOW && app.is_moving()) {
        commands::button(app, ui, &commands::STOP);
    }
}

fn speed(app: &App, ui: &mut Ui) {
    let Some(frame) = &app.feed.frame else { return };
    let text = match app.feed.frame_rate() {
        Some(rate) if rate < 10.0 => format!("{rate:.1} fps"),
        Some(rate) => format!("{rate:.0} fps"),
        None => "Still".into(),
    };
    let renderer = app.feed.driver.as_ref().map_or("", |driver| &driver.renderer);
    ui.weak(text).on_hover_text(format!("{:.1} ms to draw\n{renderer}", frame.draw_time.as_secs_f64() * 1e3));
}

fn scale(app: &mut App, ui: &mut Ui) {
    let ([width, height], locked) = (app.viewpoint.size, &mut app.viewpoint.scale);
    let percent = |scale: f32| format!("{:.0}%", scale * 100.0);
    let title = match (*locked, app.feed.frame.as_ref().map_or(1.0, |frame| frame.scale)) {
        (Some(scale), _) => format!("{width} × {height}, locked at {}", percent(scale)),
        (None, scale) if scale < 1.0 => format!("{width} × {height}, lowered to {}", percent(scale)),
        _ => format!("{width} × {height}"),
    };
    let response = menu(ui, title, |ui| {
        ui.selectable_value(locked, None, "Lower it when the shader is slow");
        for scale in [1.0, 0.75, 0.5, 0.25] {
            ui.selectable_value(locked, Some(scale), format!("Lock at {}", percent(scale)));
        }
    });
    response.on_hover_text("The picture's resolution. Click to lock it.");
}
