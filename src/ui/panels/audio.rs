//! Choosing what the picture hears, and showing it: the source's menu, its label, and a file's wave.

use super::transport;
use crate::build::ControlKind;
use crate::media::{AUDIO_EXTENSIONS, Device, Recorder, RecorderState, device_names};
use crate::plan::TextureSource;
use crate::ui::chooser::{Chooser, files_of_kind};
use crate::ui::icons::Icon;
use crate::ui::widgets::{icon_button, plate};
use crate::ui::{Cx, actions, theme};
use crate::workspace::{AudioCommand, file_name};
use eframe::egui::{
    Align, Atom, Button, IdSalt, Layout, Mesh, Popup, Rect, RichText, Sense, Shape, TextWrapMode, Ui, pos2, vec2,
};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// Decoding and devices wake nobody, so the window looks for itself.
const LOOK_EVERY: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct State {
    chooser: Chooser,
    /// The inputs' names, and the last frame in which they were shown. They are listed anew each time that a menu opens.
    devices: Option<(u64, Arc<OnceLock<Vec<String>>>)>,
}

/// Call it in every frame.
pub fn follow(cx: &mut Cx) {
    if let Some(file) = cx.state.panels.audio.chooser.chosen_or_typed(cx.egui) {
        cx.send(AudioCommand::File(Some(file)));
    }
    let audio = cx.workspace.audio();
    if audio.recorder().is_some() || audio.file().is_some_and(|file| file.outcome().is_none()) {
        cx.egui.request_repaint_after(LOOK_EVERY);
    }
}

pub fn choose_file(cx: &mut Cx) {
    let dialog = files_of_kind(&AUDIO_EXTENSIONS);
    cx.state.panels.audio.chooser.open(cx.egui, || dialog.pick_file());
}

pub fn is_recording(cx: &Cx, device: &Device) -> bool {
    cx.workspace.audio().recorder().is_some_and(|recorder| recorder.device == *device)
}

pub fn toggle_device(cx: &mut Cx, device: Device) {
    cx.send(AudioCommand::Record((!is_recording(cx, &device)).then_some(device)));
}

fn whole_sound(cx: &Cx) -> Option<[f64; 2]> {
    Some([0.0, cx.workspace.audio().clip()?.seconds().max(0.01)])
}

pub fn loops_sound(cx: &Cx) -> bool {
    transport::is_looping(cx, whole_sound(cx))
}

pub fn toggle_loop(cx: &mut Cx) {
    let if_none = "There is no sound file to loop. Choose one, or drop one on the window.";
    transport::toggle_loop(cx, whole_sound(cx), if_none);
}

/// For the clock bar.
pub fn button(cx: &mut Cx, ui: &mut Ui) {
    let audio = cx.workspace.audio();
    let button = icon_button(ui, Icon::Wave, "Sound source", audio.recorder().is_some() || audio.file().is_some());
    let button = button.on_hover_text("What the shader hears: a file, a microphone, or what this computer plays");
    Popup::menu(&button).show(|ui| menu(cx, ui));
}

fn menu(cx: &mut Cx, ui: &mut Ui) {
    ui.style_mut().override_text_style = None;
    ui.spacing_mut().item_spacing.y = 2.0;
    actions::menus::entries(cx, ui, &actions::audio::SOURCES);
    // In line with the titles of the actions.
    let margin = || Atom::custom(IdSalt::new("mark"), vec2(12.0, 12.0));
    ui.menu_button((margin(), "Listen to another input"), |ui| other_devices(cx, ui));
    if cx.workspace.audio().recorder().is_some() && ui.button((margin(), "Stop listening")).clicked() {
        cx.send(AudioCommand::Record(None));
    }
    if cx.workspace.audio().file().is_some() {
        ui.separator();
        actions::menus::entries(cx, ui, &actions::audio::OF_THE_FILE);
    }
    let controls = cx.workspace.analysis().into_iter().flat_map(|build| &build.controls);
    let pictures = controls.filter(
        |it| matches!(&it.kind, ControlKind::Texture(texture) if matches!(texture.source, TextureSource::Image(_))),
    );
    for (index, sampler) in pictures.take(8).enumerate() {
        if index == 0 {
            ui.separator();
        }
        if ui.button((margin(), format!("Give the sound to {}", sampler.label))).clicked() {
            cx.send(AudioCommand::GiveTo(sampler.name.clone()));
        }
    }
}

fn other_devices(cx: &mut Cx, ui: &mut Ui) {
    ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
    let frame = ui.ctx().cumulative_frame_nr();
    let known = cx.state.panels.audio.devices.take().filter(|(shown, _)| shown + 1 >= frame);
    let names = known.map(|(_, names)| names).unwrap_or_else(|| {
        let (names, context) = (Arc::new(OnceLock::new()), ui.ctx().clone());
        let filled = names.clone();
        std::thread::spawn(move || {
            filled.get_or_init(device_names);
            context.request_repaint();
        });
        names
    });
    cx.state.panels.audio.devices = Some((frame, names.clone()));
    let Some(names) = names.get().filter(|names| !names.is_empty()) else {
        return drop(ui.weak(if names.get().is_some() { "No input was found" } else { "Looking…" }));
    };
    for name in names {
        let device = Device::Named(name.clone());
        if ui.selectable_label(is_recording(cx, &device), name).clicked() {
            toggle_device(cx, device);
        }
    }
}

/// For the status bar: what is heard, if anything is. A device is always shown.
pub fn label(cx: &mut Cx, ui: &mut Ui) {
    let (audio, visuals) = (cx.workspace.audio(), ui.visuals().clone());
    let usual = "What the shader hears. Click to choose.".to_owned();
    let (text, help) = match (audio.recorder(), audio.file()) {
        (Some(recorder), _) => (recording(recorder, ui), usual),
        (None, Some(file)) => {
            let name = shortened(&file_name(&file.file.path));
            match file.outcome() {
                None => (RichText::new(format!("Reading {name}…")), usual),
                Some(Ok(_)) => (RichText::new(format!("Sound: {name}")), usual),
                Some(Err(error)) => {
                    (RichText::new(format!("{name} cannot be read")).color(visuals.error_fg_color), error.to_string())
                }
            }
        }
        (None, None) if cx.workspace.playback().has_shader() => (RichText::new("Sound: the shader"), usual),
        (None, None) if audio.is_heard() => (RichText::new("Sound: a stand-in"), usual),
        (None, None) => return,
    };
    let button = ui.add(Button::new(text).frame_when_inactive(false)).on_hover_text(help);
    Popup::menu(&button).show(|ui| menu(cx, ui));
}

/// For when there is no status bar.
pub fn badge(cx: &mut Cx, ui: &mut Ui) {
    if cx.workspace.audio().recorder().is_some() {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            plate(ui).show(ui, |ui| ui.horizontal(|ui| label(cx, ui)))
        });
    }
}

/// Paints a light that swells with the sound, and gives the words that go with it.
fn recording(recorder: &Recorder, ui: &mut Ui) -> RichText {
    let name = match &recorder.device {
        Device::Microphone => "the microphone".into(),
        Device::Playback => "this computer's sound".into(),
        Device::Named(name) => shortened(name),
    };
    let (text, colour) = match recorder.state() {
        RecorderState::Waiting(error) => (format!("Waiting for {name}: {error}"), ui.visuals().warn_fg_color),
        RecorderState::Opening | RecorderState::Recording => {
            (format!("Listening to {name}"), ui.visuals().error_fg_color)
        }
    };
    let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 0.0);
    let (light, _) = ui.allocate_exact_size(vec2(14.0, 14.0), Sense::hover());
    ui.spacing_mut().item_spacing.x = spacing;
    ui.painter().circle_filled(light.center(), 3.0 + 4.0 * recorder.peak().min(1.0).sqrt(), colour.gamma_multiply(0.4));
    ui.painter().circle_filled(light.center(), 3.0, colour);
    RichText::new(text).color(colour)
}

fn shortened(name: &str) -> String {
    const MOST: usize = 28;
    if name.chars().count() > MOST { name.chars().take(MOST - 1).chain(['…']).collect() } else { name.into() }
}

/// The file's loudness across `rect`, which stands for these seconds. What has been played is brighter.
pub fn wave(cx: &Cx, ui: &Ui, rect: Rect, (first, last): (f64, f64)) -> Shape {
    let Some(decoded) = cx.workspace.audio().decoded() else { return Shape::Noop };
    let columns = (rect.width() * ui.pixels_per_point()).max(1.0) as u16;
    let time = |column: u16| first + (last - first) * f64::from(column) / f64::from(columns);
    let sizes: Vec<_> = (0..columns).map(|column| decoded.waveform.loudness(time(column), time(column + 1))).collect();
    let largest = sizes.iter().copied().fold(0.01, f32::max);
    let (mut mesh, width) = (Mesh::default(), rect.width() / f32::from(columns));
    for (column, size) in (0..columns).zip(sizes) {
        let is_past = time(column) < cx.workspace.clock().time;
        let colour = if is_past { theme::accent(ui.visuals()) } else { ui.visuals().weak_text_color() };
        let centre = pos2(rect.left() + (f32::from(column) + 0.5) * width, rect.center().y);
        let bar = Rect::from_center_size(centre, vec2(width, rect.height() * size / largest));
        mesh.add_colored_rect(bar, colour.gamma_multiply(0.5));
    }
    mesh.into()
}
