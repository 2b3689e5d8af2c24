//! The actions that choose what the picture hears.

use super::{Action, Groups};
use crate::media::Device;
use crate::ui::panels::audio::{choose_file, is_recording, loops_sound, toggle_device, toggle_loop};
use crate::workspace::AudioCommand;

pub const SOURCES: [Action; 3] = [FILE, MICROPHONE, PLAYBACK];
pub const OF_THE_FILE: [Action; 2] = [LOOP, NO_FILE];

pub fn groups() -> Groups {
    vec![SOURCES.into(), OF_THE_FILE.into()]
}

const FILE: Action =
    Action::new("Choose a sound file…", "Give audio inputs a WAV, MP3, Ogg or FLAC file, from time 0", choose_file);
const MICROPHONE: Action =
    Action::new("Listen to the microphone", "Give audio inputs the system's usual input", |cx| {
        toggle_device(cx, Device::Microphone)
    })
    .lit(|cx| is_recording(cx, &Device::Microphone));
const PLAYBACK: Action = Action::new("Listen to this computer", "Give audio inputs what other programs play", |cx| {
    toggle_device(cx, Device::Playback)
})
.lit(|cx| is_recording(cx, &Device::Playback));
const LOOP: Action =
    Action::new("Loop the sound", "Run the clock from 0 to the sound file's end, again and again", toggle_loop)
        .lit(loops_sound);
const NO_FILE: Action =
    Action::new("Use no sound file", "Give audio inputs the stand-in again", |cx| cx.send(AudioCommand::File(None)));
