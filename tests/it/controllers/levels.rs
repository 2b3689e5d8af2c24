//! Any value can follow a sound level: a uniform, and a constant too.

use super::{SHADER, control};
use crate::support::{Folder, assert_colour};
use crate::window::driver::Window;
use crate::workspace::rig::Manual;
use fescue::plan::AudioValue;
use fescue::workspace::{SaveCommand, Tie, Tuned, ValueCommand};

/// A second of silence, then a second of a loud 80 Hz.
fn write_sound(folder: &Folder) {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 44_100,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut file = hound::WavWriter::create(folder.path().join("bass.wav"), spec).unwrap();
    for time in (0..88_200).map(|sample| sample as f32 / 44_100.0) {
        file.write_sample(if time < 1.0 { 0.0 } else { 0.9 * (std::f32::consts::TAU * 80.0 * time).sin() }).unwrap();
    }
    file.finalize().unwrap();
}

#[test]
fn a_tie_to_a_level_is_saved_and_renders() {
    let folder = Folder::with(&[("a.frag", SHADER)]);
    write_sound(&folder);
    let mut manual = Manual::open(&folder, "a.frag");
    let tie = |level, from: f64, to: f64| Some(Tie::Sound { level, from: vec![from], to: vec![to] });
    let ties = [("red", tie(AudioValue::Low, 0.0, 1.0)), ("green", tie(AudioValue::Low, 0.75, 0.25))];
    for (name, tie) in ties.clone() {
        let setting = manual.workspace.setting(&control(&manual.workspace, name));
        manual.apply(ValueCommand::Set(name.into(), Tuned { tie, ..setting }));
    }
    manual.apply(SaveCommand::Save);
    drop(manual);

    let at = |time| folder.render(&["a.frag", "--audio", "bass.wav", "--time", time]);
    assert_colour(&at("0.5"), 5, 5, &[0.0, 0.75, 0.0]);
    let loud = at("1.8");
    let level = f32::from(loud.get_pixel(5, 5)[0]) / 255.0;
    assert!(level > 0.5, "{level}");
    assert_colour(&loud, 5, 5, &[level, 0.75 - 0.5 * level, 0.0]);

    let mut manual = Manual::open(&folder, "a.frag");
    for (name, tie) in ties {
        let setting = manual.workspace.setting(&control(&manual.workspace, name));
        assert_eq!(setting.tie, tie);
        manual.apply(ValueCommand::Set(name.into(), Tuned { tie: None, ..setting }));
    }
    manual.apply(SaveCommand::Save);
    assert_colour(&at("1.8"), 5, 5, &[0.0; 3]);
}

#[test]
fn a_constant_that_the_compiler_needs_is_refused_at_its_line() {
    let shader = "const int N = 2; void main() { float a[N]; a[0] = 1.0; gl_FragColor = vec4(a[0]); }";
    let scene = "(objects: [(fragment: \"a.frag\",\n uniforms: { \"N\": Beat })])";
    let error = Folder::with(&[("a.frag", shader), ("scene.ron", scene)]).fails(&["check", "scene.ron"]);
    assert!(error.contains("`N` cannot follow an input") && error.contains("scene.ron:2:"), "{error}");
}

#[test]
fn a_constants_menu_offers_the_levels() {
    let folder = Folder::with(&[("a.frag", SHADER)]);
    let mut window = Window::open(&folder, "a.frag");
    window.click("Move green");
    window.click("Follow the low sounds");
    window.until_says("with loud lows");
    window.until("the stand-in moves it", |window| window.pixel(0.5, 0.5).is_some_and(|[_, green, _]| green > 0));
}
