//! The speakers' button, what the speakers and the camera have to say, and a sound shader's values as a wave.

use super::plots;
use crate::media::RATE;
use crate::plan::sound::BLOCK;
use crate::ui::icons::Icon;
use crate::ui::widgets::{plate, region, round_up, segments};
use crate::ui::{Cx, actions, theme};
use crate::workspace::{PictureCommand, PlaybackCommand, Show};
use eframe::egui::{Align, Button, Label, Layout, Margin, Rect, RichText, Sense, Ui, Vec2};
use std::time::{Duration, Instant};

/// Devices come and go, and the clock follows the sound, with nothing to wake the window.
const LOOK_EVERY: Duration = Duration::from_millis(100);
/// How long a line about a moment's trouble stays.
const LINGERS: Duration = Duration::from_secs(3);
/// Samples for each point of a wave, with the time that the wave then spans.
const STRIDES: [(u32, &str, &str); 4] = [
    (1, "46 ms", "Every sample, from the clock's time on"),
    (11, "0.5 s", "Half a second, from the clock's time on"),
    (43, "2 s", "Two seconds, from the clock's time on"),
    (172, "8 s", "Eight seconds, from the clock's time on"),
];

#[derive(Default)]
pub struct Remarks {
    missed_blocks: u64,
    last: Option<(Instant, String)>,
}

/// For the clock bar, while the project has a sound.
pub fn speaker_button(cx: &mut Cx, ui: &mut Ui) {
    let playback = cx.workspace.playback();
    if playback.has_sound() {
        actions::icon(cx, ui, &actions::SOUND, if playback.is_sound_on() { Icon::Speaker } else { Icon::Muted });
    }
}

/// In the picture's top right corner, in every mode.
pub fn over_picture(cx: &mut Cx, ui: &mut Ui, rect: Rect) {
    let corner = Rect { min: rect.right_top() - Vec2::X * rect.width().min(340.0), ..rect };
    region(ui, "playback", corner, Margin::same(8), |ui| {
        ui.with_layout(Layout::top_down(Align::Max), |ui| {
            camera(cx, ui);
            speakers(cx, ui);
        })
    });
}

fn speakers(cx: &mut Cx, ui: &mut Ui) {
    let playback = cx.workspace.playback();
    if playback.has_sound() && playback.is_untouched() {
        let button = Button::new(RichText::new("Play the sound").color(theme::accent(ui.visuals())));
        actions::SOUND.attach(cx, ui.add(button));
    }
    if !playback.has_sound() || !playback.is_sound_on() {
        return;
    }
    ui.ctx().request_repaint_after(LOOK_EVERY);
    let (remarks, overshoot) = (&mut cx.state.panels.playback, playback.overshoot());
    let is_behind = std::mem::replace(&mut remarks.missed_blocks, playback.missed_blocks()) < playback.missed_blocks();
    let remark = match overshoot.peak {
        _ if cx.workspace.clock().paused => None,
        _ if overshoot.has_nan => Some("The sound has NaN or infinite samples, which are silent.".to_owned()),
        Some(_) => Some("The sound leaves -1..1, so it is turned down.".to_owned()),
        None => is_behind.then(|| "The sound shader is not keeping up.".to_owned()),
    };
    remarks.last = remark.map(|text| (Instant::now(), text)).or(remarks.last.take());
    remarks.last.take_if(|(since, _)| since.elapsed() > LINGERS);
    let trouble = playback.speakers_trouble().map(|error| format!("{error}."));
    if let Some(text) = trouble.or_else(|| Some(remarks.last.as_ref()?.1.clone())) {
        warning(ui, text);
    }
}

fn warning(ui: &mut Ui, text: String) {
    plate(ui).show(ui, |ui| ui.add(Label::new(RichText::new(text).color(ui.visuals().warn_fg_color)).wrap()));
}

fn camera(cx: &mut Cx, ui: &mut Ui) {
    let playback = cx.workspace.playback();
    let Some(camera) = playback.camera() else {
        if playback.reads_camera() {
            let button = ui.button("Turn on the camera").on_hover_text("Until then, the shader reads a stand-in");
            if button.clicked() {
                cx.send(PlaybackCommand::Camera(Some(String::new())));
            }
        }
        return;
    };
    ui.ctx().request_repaint_after(LOOK_EVERY);
    plate(ui).show(ui, |ui| {
        // The row is filled from the right.
        ui.horizontal(|ui| {
            if ui.button("Turn off").accessible_name("Turn off the camera").clicked() {
                cx.send(PlaybackCommand::Camera(None));
            }
            let devices = camera.devices();
            if devices.len() > 1 {
                ui.menu_button("Choose", |ui| {
                    for device in devices {
                        if ui.button(format!("{} ({})", device.title, device.id)).clicked() {
                            cx.send(PlaybackCommand::Camera(Some(device.id)));
                        }
                    }
                });
            }
            ui.label("The camera is on");
            let (dot, _) = ui.allocate_exact_size(Vec2::splat(10.0), Sense::hover());
            ui.painter().circle_filled(dot.center(), 4.5, ui.visuals().error_fg_color);
        })
    });
    if let Some(trouble) = camera.trouble() {
        warning(ui, format!("{trouble}. It is picked up when it is there."));
    }
}

/// Takes the picture's place, while that shows a value of the sound pass.
pub fn wave(cx: &mut Cx, ui: &mut Ui, rect: Rect) {
    /// The legend's room.
    const TOP: i8 = 62;
    let plan = cx.workspace.running_plan().and_then(|entry| entry.prepared.as_ref()).map(|prepared| &prepared.plan);
    let output = cx.workspace.output();
    let Some(frame) = output.frame.as_ref().filter(|frame| plan.is_some_and(|plan| frame.show.is_sound(plan))) else {
        return;
    };
    ui.painter().rect_filled(rect, 0.0, ui.visuals().extreme_bg_color);
    // The pointer is over the plot, which has no pixels to read.
    cx.commands.push(PictureCommand::Hover(None).into());
    let mut stride = cx.workspace.playback().wave_stride.max(1);
    let (start, step) = (frame.of.time, f64::from(stride) / f64::from(RATE));
    let samples = output.measures.row.iter().flat_map(|(_, samples)| samples);
    let timed = samples.zip(0..).map(|(sample, at): (_, u32)| (start + f64::from(at) * step, *sample));
    let mut points = plots::points(cx.workspace.probing().look.channel, timed);
    if matches!(frame.show, Show::Buffer(_)) {
        points.truncate(2);
    }
    // Round ends keep the scale from changing with every frame.
    let levels = || points.iter().flatten().map(|[_, level]| *level).filter(|level| level.is_finite());
    let end = |furthest: f64| if furthest > 0.0 { round_up(furthest) } else { 0.0 };
    let (low, high) = (-end(-levels().fold(0.0, f64::min)), end(levels().fold(0.0, f64::max)));
    let room = if high > low { 0.05 * (high - low) } else { 1.0 };
    region(ui, "wave", rect, Margin { top: TOP, ..Margin::same(8) }, |ui| {
        ui.horizontal(|ui| segments(ui, &mut stride, &STRIDES));
        let lines = plots::lines(ui, &points);
        plots::plot(ui, true, move |plot| {
            plot.set_plot_bounds_x(start..=start + BLOCK as f64 * step);
            plot.set_plot_bounds_y(low - room..=high + room);
            lines.into_iter().for_each(|line| plot.line(line));
        });
    });
    if stride != cx.workspace.playback().wave_stride.max(1) {
        cx.send(PlaybackCommand::WaveStride(stride));
    }
}
