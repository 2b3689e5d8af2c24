//! The actions of the Motion menu.

use super::{Action, Groups};
use crate::ui::Cx;
use crate::ui::panels::{presets, timeline, transport};
use crate::workspace::MotionCommand;
use eframe::egui::{Key, Modifiers};

const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub const CAMERA: [Action; 3] = [KEEP_VIEW, KEY_VIEW, TURNTABLE];
pub const ON_THE_CLOCK: [Action; 3] = [PREVIOUS_KEY, NEXT_KEY, LOOP_KEYS];

pub fn menu() -> Groups {
    vec![CAMERA.into(), ON_THE_CLOCK.into(), vec![SAVE_PRESET], super::live::CONTROLLERS.into()]
}

const KEEP_VIEW: Action = Action::new("Keep this view", "Make the present view the scene's camera", |cx| {
    cx.send(MotionCommand::KeepView { key: false })
});
const KEY_VIEW: Action = Action::new("Key this view", "Give the camera the present view at the clock's time", |cx| {
    cx.send(MotionCommand::KeepView { key: true })
})
.keys(CTRL_SHIFT, Key::I);
const TURNTABLE: Action =
    Action::new("Turntable", "Make the camera go round, from the present view", |cx| cx.send(MotionCommand::Turntable));
const PREVIOUS_KEY: Action =
    Action::new("Previous key", "Pause at the key before the clock", |cx| timeline::go_to_neighbour(cx, false))
        .keys(Modifiers::ALT, Key::PageUp);
const NEXT_KEY: Action =
    Action::new("Next key", "Pause at the key after the clock", |cx| timeline::go_to_neighbour(cx, true))
        .keys(Modifiers::ALT, Key::PageDown);
const LOOP_KEYS: Action =
    Action::new("Loop the keys", "Run the clock from 0 to the last key, again and again", toggle_loop).lit(loops_keys);
pub const SAVE_PRESET: Action =
    Action::new("Save as a preset", "Keep the sliders' present values under a name, in the scene", presets::save);

fn loops_keys(cx: &Cx) -> bool {
    transport::is_looping(cx, cx.workspace.key_span())
}

fn toggle_loop(cx: &mut Cx) {
    let if_none = "There are no keys yet. Set one with the diamond beside a slider.";
    transport::toggle_loop(cx, cx.workspace.key_span(), if_none);
}
