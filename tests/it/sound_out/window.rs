//! A sound shader in the window, with the speakers left off.

use super::*;
use crate::support::Folder;
use crate::workspace::rig::Live;
use fescue::build::Subject;
use fescue::plan::Stage;
use fescue::workspace::{ClockCommand, PlaybackCommand, ProbeCommand, Workspace};

#[test]
fn a_value_is_a_wave_from_the_clocks_time_on() {
    let folder =
        Folder::with(&[("a.glsl", "vec2 mainSound(int n, float t) { int count = n; return vec2(count) * 0.0; }")]);
    let mut live = Live::open(&folder, "a.glsl");
    live.until("there is a picture", |it| it.output().frame.is_some());
    assert!(live.ask(|it| it.playback().has_sound() && !it.playback().is_sound_on()));
    live.apply(ClockCommand::TogglePause);
    live.apply(ClockCommand::SetTime(2.0));
    let analysis = live.ask(|it| it.analysis().unwrap().clone());
    live.apply(ProbeCommand::Choose(analysis, Subject::Variable(Stage::Fragment, "count".into())));

    let wave = |workspace: &Workspace| -> Vec<usize> {
        let samples = workspace.output().measures.row.iter().flat_map(|(_, samples)| samples);
        samples.filter_map(|sample| Some(sample.value()?.bits[0] as usize)).collect()
    };
    live.until("it has every sample", |it| wave(it).into_iter().eq(2 * RATE..2 * RATE + 2048));
    live.apply(PlaybackCommand::WaveStride(100));
    live.until("it has one of each hundred", |it| wave(it).into_iter().map(|it| it / 100).eq(882..882 + 2048));
}

#[test]
fn the_window_offers_to_play_and_shows_the_wave() {
    let folder = Folder::with(&[("a.glsl", TONE)]);
    let mut window = crate::window::driver::Window::open(&folder, "a.glsl");
    window.until_says("Play the sound");
    window.click("Grayscale");
    window.select("phase =", 5);
    window.until_says("46 ms");
}
