//! The real window, recording from a real sound server.

use super::pulse::Pulse;
use super::xvfb::Screen;
use crate::audio::sine;
use crate::support::Folder;
use eframe::egui::{Rect, pos2, vec2};
use std::io::Write;

/// Green for 1,500 Hz, which is on the edge of bins 69 and 70. Red for any other sound.
const SHADER: &str = "void mainImage(out vec4 o, vec2 p) {
    float tone = texture(iChannel0, vec2(70. / 512., .25)).r, other = texture(iChannel0, vec2(.9, .25)).r;
    o = vec4(other > .3 && tone <= .8, tone > .8, 1, 1);
}";
const SILENCE: [u8; 3] = [0, 0, 255];
const TONE: [u8; 3] = [0, 255, 255];

/// Until the sink has gone, or the server.
fn play_tone(pulse: &Pulse, sink: &str) {
    let mut player = pulse.player(sink);
    std::thread::spawn(move || {
        let (mut input, second) = (player.stdin.take().unwrap(), sine(1500.0, 0.3, 48_000, 1.0));
        while input.write_all(bytemuck::cast_slice(&second)).is_ok() {}
        player.wait()
    });
}

#[test]
fn a_device_is_recorded_only_when_asked_for_and_is_found_again() {
    let folder = Folder::with(&[("a.glsl", SHADER)]);
    let (pulse, screen) = (Pulse::start(folder.path()), Screen::start(folder.path()));
    let until = |what: &str, colour: [u8; 3]| screen.until_pixel(what, pos2(640.0, 360.0), |pixel| pixel == colour);
    let corner = Rect::from_min_size(pos2(1000.0, 0.0), vec2(280.0, 40.0));
    let has_badge = |pixels: &[[u8; 3]]| pixels.iter().any(|pixel| pixel[2] < 200);
    let open =
        |more: &[&str]| screen.open(pulse.serve(&mut folder.command()).args(["a.glsl", "--view-only"]).args(more));
    let sink = pulse.add_sink("desk");

    let editor = open(&[]);
    screen.until_pixel("the stand-in", pos2(640.0, 360.0), |[red, _, blue]| (red, blue) == (255, 255));
    assert!(pulse.control("list short source-outputs").is_empty() && !has_badge(&screen.region(corner)));
    drop(editor);

    let editor = open(&["--listen", "desk"]);
    until("silence", SILENCE);
    screen.until("the window says that it listens", corner, has_badge);
    play_tone(&pulse, "desk");
    until("the tone", TONE);

    // The server moves both streams to the other sink, and the editor must not go along.
    pulse.add_sink("other");
    pulse.control(&format!("unload-module {sink}"));
    pulse.until("the recording ends", "list short source-outputs", str::is_empty);
    until("silence, with the device gone", SILENCE);
    pulse.add_sink("desk");
    play_tone(&pulse, "desk");
    until("the tone again", TONE);

    pulse.add_sink("quiet");
    pulse.control("set-default-sink quiet");
    drop(editor);
    let _editor = open(&["--listen", "playback"]);
    until("the usual output's silence", SILENCE);
    play_tone(&pulse, "quiet");
    until("the usual output's tone", TONE);
}
