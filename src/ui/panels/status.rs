//! The status bar: saved or not, the host, the compile, and the picture's speed and resolution.

use crate::build::{Build, dialects};
use crate::project::is_example;
use crate::ui::cost_bar::milliseconds;
use crate::ui::{Cx, actions, theme};
use crate::workspace::{PictureCommand, ProjectCommand, RunState, Trend, ValueCommand, file_name};
use eframe::egui::containers::menu::MenuButton;
use eframe::egui::{Align, Button, Layout, Response, RichText, ScrollArea, TextStyle, Ui};
use std::time::Duration;

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    ui.style_mut().override_text_style = Some(TextStyle::Small);
    ui.spacing_mut().interact_size.y = 18.0;
    ui.spacing_mut().button_padding = (4.0, 1.0).into();
    ui.spacing_mut().item_spacing.x = 12.0;
    ui.horizontal_centered(|ui| {
        let example = cx.workspace.tuning().paths.first().is_some_and(|path| is_example(path));
        let is_open = cx.workspace.documents().active().is_some();
        ui.weak(if !is_open {
            "No file"
        } else if cx.workspace.is_unsaved() {
            "Not saved"
        } else if example {
            "Example"
        } else {
            "Saved"
        });
        runnables(cx, ui);
        if let Some(build) = cx.workspace.analysis().filter(|build| !build.host.is_empty()) {
            host(cx, ui, build);
            pair(cx, ui, build);
        }
        if is_open {
            compile(cx, ui);
        }
        super::audio::label(cx, ui);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            scale(cx, ui);
            speed(cx, ui);
            frame_time(cx, ui);
            if let Some(tab) = cx.workspace.documents().active() {
                let (line, column) = tab.buffer.position();
                ui.weak(tab.document.encoding().name());
                ui.weak(format!("Line {line}, column {column}"));
            }
            super::notice::in_bar(cx, ui);
        });
    });
}

fn menu(ui: &mut Ui, title: impl Into<RichText>, entries: impl FnOnce(&mut Ui)) -> Response {
    let button = Button::new(title.into()).frame_when_inactive(false);
    let entries = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().max_height(480.0).min_scrolled_height(480.0).show(ui, entries)
    };
    MenuButton::from_button(button).ui(ui, entries).0
}

/// The things that can be run in the open folder, where there is a choice.
fn runnables(cx: &mut Cx, ui: &mut Ui) {
    let (all, Some(entry)) = (cx.workspace.runnables(), &cx.workspace.tuning().entry) else { return };
    let title = match all.iter().position(|runnable| runnable.paths == *entry) {
        Some(index) if all.len() > 1 => format!("{} ({} of {})", all[index].name, index + 1, all.len()),
        None if !all.is_empty() => entry.last().map(|path| file_name(path)).unwrap_or_default(),
        _ => return,
    };
    let response = menu(ui, title, |ui| {
        for runnable in all {
            let is_running = runnable.paths == *entry;
            if ui.selectable_label(is_running, &runnable.name).clicked() && !is_running {
                cx.send(ProjectCommand::Choose(runnable.paths.clone()));
            }
        }
    });
    response.on_hover_text("This folder has several things to run. Click to run another.");
}

fn host(cx: &mut Cx, ui: &mut Ui, build: &Build) {
    let mut dialect = cx.workspace.tuning().dialect.clone();
    let title = if dialect.is_some() { format!("{} (chosen)", build.host) } else { build.host.to_owned() };
    let response = menu(ui, title, |ui| {
        ui.selectable_value(&mut dialect, None, "Recognise the host");
        ui.separator();
        for (name, title) in dialects() {
            ui.selectable_value(&mut dialect, Some(name.to_owned()), title);
        }
    });
    response.on_hover_text("The host whose inputs this shader gets. Click to choose another.");
    if dialect != cx.workspace.tuning().dialect {
        cx.send(ValueCommand::Dialect(dialect));
    }
}

fn pair(cx: &mut Cx, ui: &mut Ui, build: &Build) {
    let Some(last) = build.choices.len().checked_sub(1).filter(|&last| last > 0) else { return };
    let mut choice = cx.workspace.tuning().choice.min(last);
    let response = menu(ui, format!("{} ({} of {})", build.choices[choice], choice + 1, last + 1), |ui| {
        for (index, name) in build.choices.iter().enumerate() {
            ui.selectable_value(&mut choice, index, name);
        }
    });
    response.on_hover_text("This file has several shaders. Click to run another.");
    if choice != cx.workspace.tuning().choice.min(last) {
        cx.send(ValueCommand::Choice(choice));
    }
}

fn compile(cx: &mut Cx, ui: &mut Ui) {
    /// A shorter compile is over before the word could be read.
    const NOTICED: Duration = Duration::from_millis(400);
    const SLOW: Duration = Duration::from_secs(2);
    let waited = cx.workspace.output().compiling_since.map(|since| since.elapsed());
    if let Some(left) = waited.and_then(|waited| NOTICED.checked_sub(waited).or(SLOW.checked_sub(waited))) {
        ui.ctx().request_repaint_after(left);
    }
    let errors = cx.workspace.output().problems.iter().filter(|problem| problem.is_error()).count();
    let behind = cx.workspace.analysis().is_some_and(|build| build.source.version != cx.workspace.files().version());
    let title = match cx.workspace.output().compile_time {
        _ if *cx.workspace.run_state() != RunState::Running => {
            RichText::new("Paused").color(ui.visuals().warn_fg_color)
        }
        _ if waited > Some(NOTICED) => RichText::new("Compiling…"),
        _ if cx.workspace.compiles_on_save() && behind => RichText::new("Compiles on save"),
        _ if errors > 0 => {
            let plural = if errors > 1 { "s" } else { "" };
            let picture = if cx.workspace.output().frame.is_some() { ": showing the last good picture" } else { "" };
            RichText::new(format!("{errors} error{plural}{picture}")).color(ui.visuals().error_fg_color)
        }
        Some(time) if cx.workspace.output().frame.as_ref().is_some_and(|frame| frame.is_draft) => {
            RichText::new(format!("Draft in {} ms", time.as_millis()))
        }
        Some(time) => RichText::new(format!("Compiled in {} ms", time.as_millis())),
        // The engine had its programs already.
        None if cx.workspace.output().frame.is_some() => RichText::new("Compiled"),
        None => RichText::new("Starting"),
    };
    let entries = [actions::COMPILE, actions::COMPILE_ON_SAVE, actions::STOP];
    menu(ui, title, |ui| actions::menus::entries(cx, ui, &entries))
        .on_hover_text("Compile as you type, or on save only");
    if waited > Some(SLOW)
        || cx.workspace.output().frame.as_ref().is_some_and(|frame| frame.draw_time > SLOW && cx.workspace.is_moving())
    {
        actions::button(cx, ui, &actions::STOP);
    }
}

fn speed(cx: &Cx, ui: &mut Ui) {
    let Some(frame) = &cx.workspace.output().frame else { return };
    let text = match cx.workspace.output().frame_rate() {
        Some(rate) if rate < 10.0 => format!("{rate:.1} fps"),
        Some(rate) => format!("{rate:.0} fps"),
        None => "Still".into(),
    };
    let renderer = cx.workspace.output().driver.as_ref().map_or("", |driver| &driver.renderer);
    ui.weak(text).on_hover_text(format!("{:.1} ms to draw\n{renderer}", frame.draw_time.as_secs_f64() * 1e3));
}

/// At full size, with what the last edit did to it.
fn frame_time(cx: &mut Cx, ui: &mut Ui) {
    const TELLS_OF_EDIT: Duration = Duration::from_secs(20);
    let speed = &cx.workspace.output().speed;
    let Some(time) = speed.frame_time() else { return };
    let mut text = milliseconds(time.seconds);
    if time.is_estimate {
        text = format!("~{text} at full size");
    }
    let mut colour = ui.visuals().weak_text_color();
    if let Some(change) = speed.change()
        && let Some(left) = TELLS_OF_EDIT.checked_sub(change.at.elapsed())
    {
        ui.ctx().request_repaint_after(left);
        let was = milliseconds(change.before);
        (text, colour) = match change.trend {
            Trend::Faster => (format!("{text}, faster (was {was})"), theme::accent(ui.visuals())),
            Trend::Slower => (format!("{text}, slower (was {was})"), ui.visuals().warn_fg_color),
            Trend::Same => (format!("{text}, as before"), colour),
        };
    }
    let response = ui.add(Button::new(RichText::new(text).color(colour)).frame_when_inactive(false));
    let response = response.on_hover_text(match time.is_estimate {
        true => "The time to draw a frame at full size, worked out from the smaller ones.",
        false => "The time to draw a frame.",
    });
    actions::COST.attach(cx, response);
}

fn scale(cx: &mut Cx, ui: &mut Ui) {
    let ([width, height], mut locked) = (cx.state.panels.picture_size, cx.workspace.viewpoint().scale);
    let percent = |scale: f32| format!("{:.0}%", scale * 100.0);
    let title = match (locked, cx.workspace.output().frame.as_ref().map_or(1.0, |frame| frame.scale)) {
        (Some(scale), _) => format!("{width} × {height}, locked at {}", percent(scale)),
        (None, scale) if scale < 1.0 => format!("{width} × {height}, lowered to {}", percent(scale)),
        _ => format!("{width} × {height}"),
    };
    let response = menu(ui, title, |ui| {
        ui.selectable_value(&mut locked, None, "Lower it when the shader is slow");
        for scale in [1.0, 0.75, 0.5, 0.25] {
            ui.selectable_value(&mut locked, Some(scale), format!("Lock at {}", percent(scale)));
        }
    });
    response.on_hover_text("The picture's resolution. Click to lock it.");
    if locked != cx.workspace.viewpoint().scale {
        cx.send(PictureCommand::LockScale(locked));
    }
}
