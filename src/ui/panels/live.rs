//! What shows that a port, a recording or the second screen is on. Each is a button with its settings behind it.

use crate::controller::osc;
use crate::ui::actions::{self, live, menus};
use crate::ui::widgets::{plate, segments};
use crate::ui::{Cx, theme};
use crate::workspace::{ControllerCommand, ScreenCommand};
use eframe::egui::{
    Align2, Area, Button, Color32, DragValue, Id, Key, Popup, PopupCloseBehavior, RichText, TextEdit, TextStyle, Ui,
    ViewportCommand, vec2,
};

const MENU_WIDTH: f32 = 280.0;

#[derive(Clone, Copy, PartialEq)]
enum Tone {
    Off,
    On,
    /// It needs the user's eye.
    Warning,
}

struct Indicator {
    title: String,
    tone: Tone,
    menu: fn(&mut Cx, &mut Ui),
}

fn midi(cx: &Cx) -> Option<Indicator> {
    let controllers = cx.workspace.controllers();
    let has_knobs = cx.workspace.analysis().is_some_and(|build| !build.controllers.mappings.is_empty());
    let (title, tone) = match controllers.ports.midi {
        false if has_knobs => ("MIDI off", Tone::Off),
        false => return None,
        true if !controllers.lost_devices.is_empty() => ("MIDI: unplugged", Tone::Warning),
        true if controllers.devices.is_empty() => ("MIDI: no device", Tone::Warning),
        true => ("MIDI", Tone::On),
    };
    Some(Indicator { title: title.into(), tone, menu: midi_menu })
}

fn osc(cx: &Cx) -> Option<Indicator> {
    let controllers = cx.workspace.controllers();
    let address = controllers.listening.or(controllers.ports.osc)?;
    let (title, tone) = match controllers.port_failure {
        Some(_) => (format!("OSC {}: failed", address.port()), Tone::Warning),
        None if address.ip().is_loopback() => (format!("OSC {}", address.port()), Tone::On),
        None => (format!("OSC {address}"), Tone::Warning),
    };
    Some(Indicator { title, tone, menu: osc_menu })
}

fn values(cx: &Cx) -> Option<Indicator> {
    let (title, tone) = match cx.workspace.unkept() {
        _ if cx.workspace.is_recording() => ("Recording".into(), Tone::Warning),
        0 => return None,
        count => (format!("{count} not kept"), Tone::On),
    };
    Some(Indicator { title, tone, menu: |cx, ui| closing_entries(cx, ui, &[live::KEEP, live::RELEASE, live::RECORD]) })
}

fn screen(cx: &Cx) -> Option<Indicator> {
    let screen = Some(cx.workspace.second_screen()).filter(|screen| screen.is_open)?;
    let (title, tone) = if screen.missing_monitor().is_some() {
        ("Screen 2: no monitor".into(), Tone::Warning)
    } else if cx.workspace.has_held_edits() {
        (format!("Screen 2: {} sends edits", actions::COMPILE.keys_text(cx.egui)), Tone::Warning)
    } else if screen.is_behind() {
        ("Screen 2: an earlier edit".into(), Tone::Warning)
    } else {
        (screen.rate.map_or("Screen 2".into(), |rate| format!("Screen 2: {rate:.0} fps")), Tone::On)
    };
    Some(Indicator { title, tone, menu: screen_menu })
}

fn all(cx: &Cx) -> [Option<Indicator>; 4] {
    [midi(cx), osc(cx), values(cx), screen(cx)]
}

/// For a layout that runs from right to left. Those that the bar has no room for float below it.
pub fn in_menu_bar(cx: &mut Cx, ui: &mut Ui) {
    let (all, font) = (all(cx), TextStyle::Small.resolve(ui.style()));
    let text = |it: &Indicator| ui.painter().layout_no_wrap(it.title.clone(), font.clone(), Color32::WHITE).size().x;
    let width: f32 = all.iter().flatten().map(|it| text(it) + 2.0 * ui.spacing().button_padding.x).sum();
    if width > ui.available_width().max(0.0) {
        return float(cx, ui.max_rect().bottom() + 12.0);
    }
    take_keyboard_back(cx);
    all.into_iter().enumerate().rev().for_each(|(index, indicator)| show(cx, ui, index, indicator));
}

/// For the modes that have no menu bar, where a port that is on must show as well.
pub fn over_picture(cx: &mut Cx) {
    let ports = cx.workspace.controllers().ports;
    if ports.midi || ports.osc.is_some() || cx.workspace.is_recording() || cx.workspace.second_screen().is_open {
        // A microphone's badge has the corner.
        float(cx, if cx.workspace.audio().recorder().is_some() { 44.0 } else { 8.0 });
    }
}

fn float(cx: &mut Cx, top: f32) {
    take_keyboard_back(cx);
    Area::new(Id::unique("live")).anchor(Align2::RIGHT_TOP, vec2(-8.0, top)).show(cx.egui, |ui| {
        let row = |ui: &mut Ui| all(cx).into_iter().enumerate().for_each(|(index, it)| show(cx, ui, index, it));
        plate(ui).show(ui, |ui| ui.horizontal(row));
    });
}

/// X11 gives the keyboard to a new window, whatever that asks for.
fn take_keyboard_back(cx: &Cx) {
    let (screen, id) = (cx.workspace.second_screen(), Id::unique("appearances"));
    let seen = cx.egui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default::<u32>(id), screen.appearances));
    if seen != screen.appearances && screen.is_aside() {
        cx.egui.send_viewport_cmd(ViewportCommand::Focus);
    }
}

fn show(cx: &mut Cx, ui: &mut Ui, index: usize, indicator: Option<Indicator>) {
    let Some(Indicator { title, tone, menu }) = indicator else { return };
    let colour = match tone {
        Tone::Off => ui.visuals().weak_text_color(),
        Tone::On => theme::accent(ui.visuals()),
        Tone::Warning => ui.visuals().warn_fg_color,
    };
    let button = ui.add(Button::new(RichText::new(title).small().color(colour)).frame_when_inactive(false));
    let popup = Popup::menu(&button).id(Id::unique(("live", index)));
    popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(MENU_WIDTH);
        menu(cx, ui);
    });
}

/// A click on one of these closes the menu, unlike one on a setting.
fn closing_entries(cx: &mut Cx, ui: &mut Ui, entries: &[actions::Action]) {
    let sent = cx.commands.len();
    ui.scope(|ui| menus::entries(cx, ui, entries));
    if cx.commands.len() > sent {
        ui.close();
    }
}

fn midi_menu(cx: &mut Cx, ui: &mut Ui) {
    let controllers = cx.workspace.controllers();
    for device in &controllers.devices {
        ui.label(device);
    }
    for device in &controllers.lost_devices {
        ui.colored_label(ui.visuals().warn_fg_color, format!("{device} is unplugged."));
    }
    ui.weak(match (controllers.ports.midi, controllers.devices.is_empty()) {
        (false, _) => "This project has knobs bound to its values.",
        (true, true) => "A device is picked up when you plug it in.",
        (true, false) => "Right-click a control to bind a knob to it.",
    });
    ui.separator();
    closing_entries(cx, ui, &[live::MIDI]);
}

fn osc_menu(cx: &mut Cx, ui: &mut Ui) {
    let controllers = cx.workspace.controllers();
    let Some(address) = controllers.listening.or(controllers.ports.osc) else { return };
    let id = Id::unique("OSC address");
    let mut text = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| address.to_string());
    let field = ui.add(TextEdit::singleline(&mut text).desired_width(f32::INFINITY)).accessible_name("OSC address");
    if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
        match osc::address(&text) {
            Ok(address) => cx.send(ControllerCommand::Osc(Some(address))),
            Err(error) => cx.notify(format!("OSC: {error}.")),
        }
    }
    let is_typing = field.has_focus();
    ui.data_mut(|data| {
        data.remove::<String>(id);
        if is_typing {
            data.insert_temp(id, text);
        }
    });
    let warning = ui.visuals().warn_fg_color;
    match &controllers.port_failure {
        Some(failure) => ui.colored_label(warning, failure),
        None if address.ip().is_loopback() => {
            ui.weak("Only this machine can send. For a phone, type this machine's address on your network.")
        }
        None => ui.colored_label(warning, "Anyone on this network can set values, presets and the clock."),
    };
    ui.separator();
    closing_entries(cx, ui, &[live::OSC]);
}

fn screen_menu(cx: &mut Cx, ui: &mut Ui) {
    let screen = cx.workspace.second_screen();
    let filled = screen.place.as_ref().and_then(|place| place.monitor.as_ref());
    let monitors = screen.monitors.iter().chain(screen.missing_monitor()).map(Some);
    for monitor in monitors.chain([None]) {
        let title = match monitor {
            Some(name) if monitor == screen.missing_monitor() => format!("Fill {name}, when it is plugged in"),
            Some(name) => format!("Fill {name}"),
            None => "As a window".into(),
        };
        if ui.selectable_label(monitor == filled, title).clicked() {
            cx.send(ScreenCommand::Fill(monitor.cloned()));
        }
    }
    ui.separator();
    let (mut fade, mut scale) = (screen.fade, screen.scale);
    ui.horizontal(|ui| {
        ui.label("Resolution");
        ui.spacing_mut().button_padding.x = 6.0;
        let help = "A slow shader runs faster with fewer pixels";
        segments(ui, &mut scale, &[(1.0, "100%", help), (0.75, "75%", help), (0.5, "50%", help), (0.25, "25%", help)]);
    });
    ui.horizontal(|ui| {
        ui.label("Cross-fade");
        let field = DragValue::new(&mut fade).range(0.0..=60.0).speed(0.02).max_decimals(1).suffix(" s");
        ui.add(field).accessible_name("Cross-fade seconds");
    });
    if fade != screen.fade {
        cx.send(ScreenCommand::Fade(fade));
    }
    if scale != screen.scale {
        cx.send(ScreenCommand::Scale(scale));
    }
    ui.separator();
    closing_entries(cx, ui, &[live::HOLD_EDITS, live::SECOND_SCREEN]);
}
