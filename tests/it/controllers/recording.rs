//! A performance becomes keys, which render as it was played.

use super::midi::play;
use super::{notice, with_scene};
use crate::support::assert_colour;
use crate::workspace::rig::Manual;
use fescue::controller::osc::Message;
use fescue::controller::{Performance, Report};
use fescue::plan::{Curve, Ease, Key};
use fescue::workspace::{ClockCommand, Command, ControllerCommand, Event, ProjectCommand, SaveCommand};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn curve(performance: &Performance, before: &Curve, most: usize) -> Curve {
    Curve { keys: performance.over(before, most), loops: false, whole: false }
}

#[test]
fn knobs_and_a_preset_render_later_as_they_were_played() {
    let fields = r#"controllers: { "red": Cc(1), "green": Note(36) }, presets: { "blue": { "tint": (0, 1, 0) } },"#;
    let folder = with_scene(fields);
    let mut manual = Manual::open(&folder, "scene.ron");
    let before = manual.workspace.scene().unwrap().1;
    manual.apply(ControllerCommand::Midi(true));
    manual.apply(ControllerCommand::Osc(Some(fescue::controller::osc::on_loopback(0))));
    manual.apply(ControllerCommand::Record(true));
    manual.apply(ClockCommand::TogglePause);
    for step in 1..=100_u8 {
        manual.apply(ClockCommand::SetTime(1.0 + f64::from(step) / 50.0));
        play(&mut manual, [0xb0, 1, step]);
    }
    for (time, velocity) in [(4.0, 90), (5.0, 0)] {
        manual.apply(ClockCommand::SetTime(time));
        play(&mut manual, [0x90, 36, velocity]);
    }
    manual.workspace.handle(Event::Controllers(vec![Report::Osc(Ok(Message::Preset("blue".into())))]));
    manual.work();
    assert_eq!(manual.workspace.scene().unwrap().1, before);

    manual.apply(ControllerCommand::Record(false));
    assert!(notice(&manual.workspace).contains("for 3 values"), "{}", notice(&manual.workspace));
    assert_eq!(manual.workspace.unkept(), 0);
    manual.apply(SaveCommand::Save);
    let top = 100.0 / 127.0;
    for (time, colour) in [
        ("0.5", [0.0; 3]),
        ("2", [50.0 / 127.0, 0.0, 0.0]),
        ("3.9", [top, 0.0, 0.0]),
        ("4.9", [top, 1.0, 0.0]),
        ("9", [top, 0.0, 1.0]),
    ] {
        assert_colour(&folder.render(&["scene.ron", "--time", time, "--size", "200x8"]), 5, 5, &colour);
    }
    manual.apply(Command::Undo);
    assert_eq!(manual.workspace.scene().unwrap().1, before);
}

#[test]
fn closing_the_window_asks_about_a_recording() {
    let folder = with_scene(r#"controllers: { "red": Cc(1) },"#);
    let mut manual = Manual::open(&folder, "scene.ron");
    manual.apply(ControllerCommand::Midi(true));
    manual.apply(ControllerCommand::Record(true));
    play(&mut manual, [0xb0, 1, 127]);
    manual.apply(ProjectCommand::Quit);
    assert!(manual.workspace.prompt().is_some() && !manual.workspace.has_quit());
    assert!(manual.workspace.scene().unwrap().1.contains("Keys(["));
}

#[test]
fn the_clock_runs_for_a_recording_though_the_shader_ignores_it() {
    let folder = with_scene("");
    let mut manual = Manual::open(&folder, "scene.ron");
    manual.apply(ControllerCommand::Record(true));
    std::thread::sleep(std::time::Duration::from_millis(50));
    manual.work();
    assert!(manual.workspace.clock().time >= 0.05);
}

#[test]
fn a_pass_replaces_only_the_keys_that_it_was_played_over() {
    let key = |time, value| Key { time, value: vec![value], ease: Ease::Linear };
    let before = Curve { keys: vec![key(0.0, 0.0), key(5.0, 5.0), key(10.0, 0.0)], loops: false, whole: false };
    let mut performance = Performance::default();
    // The clock loops after the second.
    for (time, value) in [(4.0, 20.0), (6.0, 30.0), (1.0, 40.0), (2.0, 41.0)] {
        performance.add(time, vec![value]);
    }
    let after = curve(&performance, &before, 100);
    for (time, wanted) in [(0.5, 0.5), (1.5, 40.0), (3.0, 3.0), (5.0, 20.0), (6.0, 30.0), (8.0, 2.0)] {
        assert!((after.at(time)[0] - wanted).abs() < 1e-9, "{time}: {:?}", after.keys);
    }
}

#[test]
fn an_hour_of_turning_fits_in_a_scene() {
    let (mut performance, wave) = (Performance::default(), |time: f64| (time * 2.0).sin());
    (0..180_000).map(|step| f64::from(step) / 50.0).for_each(|time| performance.add(time, vec![wave(time)]));
    let after = curve(&performance, &Curve::fixed(vec![0.0]), 10_000);
    assert!(after.keys.len() <= 10_000);
    assert!((0..3600).map(f64::from).all(|time| (after.at(time)[0] - wave(time)).abs() < 0.3));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Default::default() })]

    #[test]
    fn keys_pass_within_half_a_step_of_every_move(moves in prop::collection::vec((1..30_u32, 0..128_u8), 1..300)) {
        let (mut performance, mut hundredths, mut played) = (Performance::default(), 0, Vec::new());
        for (wait, value) in moves {
            hundredths += wait;
            played.push((f64::from(hundredths) / 100.0, f64::from(value)));
            performance.add(f64::from(hundredths) / 100.0, vec![value.into()]);
        }
        let after = curve(&performance, &Curve::fixed(vec![0.0]), 10_000);
        prop_assert!(after.keys.is_sorted_by(|a, b| a.time < b.time));
        for (time, value) in played {
            prop_assert!((after.at(time)[0] - value).abs() <= 0.5001, "{time}");
        }
    }
}
