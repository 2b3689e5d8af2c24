//! The actions for controllers and for the second screen.

use super::Action;
use crate::controller::osc;
use crate::ui::Cx;
use crate::workspace::{ControllerCommand, ScreenCommand};
use eframe::egui::{Key, Modifiers};

pub const CONTROLLERS: [Action; 5] = [MIDI, OSC, KEEP, RELEASE, RECORD];
pub const ON_SCREEN: [Action; 2] = [SECOND_SCREEN, HOLD_EDITS];

pub const MIDI: Action = Action::new("Listen to MIDI", "Let the knobs that are bound move their values", |cx| {
    cx.send(ControllerCommand::Midi(!cx.workspace.controllers().ports.midi))
})
.lit(|cx| cx.workspace.controllers().ports.midi);
pub const OSC: Action =
    Action::new("Listen to OSC", "Take values, presets and the clock on port 9000 of this machine", |cx| {
        let is_off = cx.workspace.controllers().ports.osc.is_none();
        cx.send(ControllerCommand::Osc(is_off.then(|| osc::on_loopback(osc::USUAL_PORT))));
    })
    .lit(|cx| cx.workspace.controllers().ports.osc.is_some());
pub const KEEP: Action =
    Action::new("Keep the controllers' values", "Write what MIDI and OSC have set into the project's text", |cx| {
        cx.send(ControllerCommand::Keep)
    });
pub const RELEASE: Action =
    Action::new("Drop the controllers' values", "Go back to the values in the project's text", |cx| {
        cx.send(ControllerCommand::Release(None))
    });
pub const RECORD: Action =
    Action::new("Record a performance", "Start or stop turning every move of a value into keys", |cx| {
        cx.send(ControllerCommand::Record(!cx.workspace.is_recording()))
    })
    .keys(Modifiers::COMMAND, Key::F6)
    .lit(|cx| cx.workspace.is_recording());

pub const SECOND_SCREEN: Action =
    Action::new("Second screen", "Open or close a window with only the picture, on another monitor", toggle_screen)
        .keys(Modifiers::SHIFT, Key::F11)
        .lit(|cx| cx.workspace.second_screen().is_open);
pub const HOLD_EDITS: Action =
    Action::new("Hold edits back", "Keep edits off the second screen until Compile now fades them in", |cx| {
        cx.send(ScreenCommand::HoldEdits(!cx.workspace.second_screen().holds_edits))
    })
    .lit(|cx| cx.workspace.second_screen().holds_edits);

fn toggle_screen(cx: &mut Cx) {
    let middle =
        cx.egui.input(|input| input.viewport().outer_rect).map(|rect| rect.center() * cx.egui.pixels_per_point());
    let open = ScreenCommand::Open { monitor: None, editor: middle.map(|at| [at.x as i32, at.y as i32]) };
    cx.send(if cx.workspace.second_screen().is_open { ScreenCommand::Close } else { open });
}
