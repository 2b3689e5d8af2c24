//! Bytes go in where a device's would, since a test has no MIDI driver.

use super::{SHADER, notice, value, with_scene};
use crate::support::{Folder, assert_colour};
use crate::window::driver::Window;
use crate::workspace::rig::{Live, Manual, PATIENCE, read, replace};
use eframe::egui::{Event as Input, Modifiers, PointerButton};
use fescue::controller::midi::{self, Device, Devices, Kind, Knob, Receive, Turn};
use fescue::controller::{Deliver, Listener, Report};
use fescue::workspace::{Command, ControllerCommand, Event, Learning, SaveCommand};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::channel;

pub fn turn(bytes: [u8; 3]) -> Event {
    Event::Controllers(vec![Report::Turned(Turn::parse(&bytes).unwrap())])
}

pub fn play(manual: &mut Manual, bytes: [u8; 3]) {
    manual.workspace.handle(turn(bytes));
    manual.work();
}

fn learn(manual: &mut Manual, target: &str, range: (f64, f64), bytes: [u8; 3]) {
    manual.apply(ControllerCommand::Learn(Some(Learning { target: target.into(), range })));
    play(manual, bytes);
}

#[test]
fn messages_are_read_as_the_standard_has_them() {
    let read =
        |bytes: &[u8]| Turn::parse(bytes).map(|Turn { knob: Knob { kind, channel }, share }| (kind, channel, share));
    assert_eq!(read(&[0xb0, 21, 127]), Some((Kind::Cc(21), Some(1), 1.0)));
    assert_eq!(read(&[0x99, 36, 5]), Some((Kind::Note(36), Some(10), 1.0)));
    assert_eq!(read(&[0x99, 36, 0]), Some((Kind::Note(36), Some(10), 0.0)));
    assert_eq!(read(&[0x8f, 36, 64]), Some((Kind::Note(36), Some(16), 0.0)));
    assert_eq!(read(&[0xe0, 0, 64]), Some((Kind::PitchBend, Some(1), 8192.0 / 16383.0)));
    for other in [&[][..], &[0xf8], &[0xb0, 21], &[21, 5], &[0xb0, 200, 200], &[0xf0, 1, 2, 0xf7], &[0xc0, 3]] {
        assert_eq!(read(other), None, "{other:?}");
    }
}

#[test]
fn a_learnt_knob_is_saved_with_the_project_and_is_off_when_that_opens() {
    let folder = Folder::with(&[("a.frag", SHADER)]);
    let mut manual = Manual::open(&folder, "a.frag");
    learn(&mut manual, "red", (2.0, 4.0), [0xb2, 21, 9]);
    learn(&mut manual, "tint.g", (0.0, 1.0), [0x90, 36, 9]);
    manual.apply(SaveCommand::Save);
    let scene = read(&folder, "a.frag.ron");
    assert!(scene.contains("\n        \"red\": Cc(number: 21, channel: 3, from: 2, to: 4),\n"), "{scene}");
    drop(manual);

    let mut manual = Manual::open(&folder, "a.frag");
    assert_eq!(manual.workspace.controllers().ports, Default::default());
    play(&mut manual, [0xb2, 21, 127]);
    assert_eq!(value(&manual.workspace, "red"), [0.0]);
    manual.apply(ControllerCommand::Midi(true));
    for bytes in [[0xb2, 21, 127], [0xb0, 21, 0], [0xb2, 22, 0], [0x90, 36, 1]] {
        play(&mut manual, bytes);
    }
    assert_eq!([value(&manual.workspace, "red"), value(&manual.workspace, "tint")], [vec![4.0], vec![0.0, 1.0, 0.0]]);

    for target in ["red", "tint.g"] {
        manual.apply(ControllerCommand::Unbind(target.into()));
    }
    assert!(!manual.workspace.scene().unwrap().1.contains("controllers"));
}

#[test]
fn knobs_change_no_text_until_they_are_kept_as_one_step() {
    let folder = with_scene(r#"controllers: { "red": Cc(1), "green": Cc(2), "tint": Cc(number: 3, to: (0, 1, 0)) },"#);
    let mut live = Live::open(&folder, "scene.ron");
    live.until_colour([0, 0, 0]);
    let version = live.ask(|it| it.files().version());
    // MIDI is off again before the runtime hears of it, so that this machine's own devices are left alone.
    live.runtime.with(|workspace| {
        workspace.apply(ControllerCommand::Midi(true));
        [[0xb0, 1, 127], [0xb5, 2, 64], [0xb0, 3, 32]].into_iter().for_each(|bytes| workspace.handle(turn(bytes)));
        workspace.apply(ControllerCommand::Midi(false));
    });
    live.until_colour([255, 129, 64]);
    live.apply(Command::Undo);
    assert_eq!(live.ask(|it| (it.files().version(), it.is_unsaved(), it.unkept())), (version, false, 3));

    live.apply(ControllerCommand::Keep);
    live.apply(SaveCommand::Save);
    assert!(read(&folder, "a.frag").contains("green = 0.5039;"), "{}", read(&folder, "a.frag"));
    assert_colour(&folder.render(&["scene.ron"]), 5, 5, &[1.0, 64.0 / 127.0, 32.0 / 127.0]);
    live.until_built();
    assert_eq!(live.ask(|it| it.unkept()), 0);
    live.apply(Command::Undo);
    live.until_colour([0, 0, 0]);
}

#[test]
fn a_value_outlasts_other_edits_but_not_an_edit_of_its_own() {
    let folder = with_scene(r#"controllers: { "red": Cc(1), "green": Cc(2) },"#);
    let mut manual = Manual::open(&folder, "scene.ron");
    manual.apply(ControllerCommand::Midi(true));
    play(&mut manual, [0xb0, 1, 127]);
    manual.edit(replace("gl_FragColor", "(( gl_FragColor"));
    play(&mut manual, [0xb0, 2, 127]);
    manual.edit(replace("(( ", ""));
    manual.edit(replace("red = 0.0", "red = 0.25"));
    assert_eq!([value(&manual.workspace, "red"), value(&manual.workspace, "green")], [[0.25], [1.0]]);
}

#[test]
fn bonzomatics_names_follow_their_controllers_on_any_channel() {
    let shader = "#version 410 core\nuniform float fGlobalTime; uniform float fMidiKnob; uniform float other;
        layout(location = 0) out vec4 o; void main() { o = vec4(fMidiKnob, other, 0, 1); }";
    let config = "{ // as the host reads it\n \"midi\": { \"fMidiKnob\": 16, \"fUnused\": 17, \"other\": 300 } }";
    let folder = Folder::with(&[("a.glsl", shader), ("config.json", config)]);
    let mut manual = Manual::open(&folder, "a.glsl");
    manual.apply(ControllerCommand::Midi(true));
    play(&mut manual, [0xb7, 16, 100]);
    assert_eq!(value(&manual.workspace, "fMidiKnob"), [100.0 / 127.0]);
    let problems: Vec<_> = manual.workspace.output().problems.iter().map(|it| &it.message).collect();
    assert!(matches!(&problems[..], [one] if one.contains("`other`") && one.contains("0 to 127")), "{problems:?}");

    learn(&mut manual, "other", (0.0, 1.0), [0xb0, 1, 0]);
    play(&mut manual, [0xb0, 16, 127]);
    assert_eq!(value(&manual.workspace, "fMidiKnob"), [1.0]);
}

#[test]
fn a_wrong_mapping_is_told_at_its_line() {
    for (mapping, is_error, reason) in [
        (r#""red": Cc(128)"#, true, "from 0 to the limit of 127"),
        (r#""red": Cc(number: 1, channel: 0)"#, true, "from 1 to the limit of 16"),
        (r#""red": Fader(1)"#, true, "not a MIDI control"),
        (r#""red": Note"#, true, "`number` is missing"),
        (r#""gren": PitchBend"#, false, "did you mean `green`?"),
        (r#""tint.a": Cc(1)"#, false, "no control is called"),
        (r#""tint": Cc(number: 1, to: (1, 2))"#, false, "takes 3 numbers, not 2"),
    ] {
        let ran = with_scene(&format!("controllers: {{ {mapping} }},")).run(&["check", "scene.ron"]);
        let said = ran.out + &ran.err;
        assert!(said.contains(reason) && said.contains("scene.ron:3:"), "{mapping}: {said}");
        assert_eq!(ran.status, i32::from(is_error), "{mapping}");
    }
}

/// Those that are plugged in, each with the way to its listener while it is open.
#[derive(Clone, Default)]
struct Desk(Arc<Mutex<BTreeMap<&'static str, Option<Receive>>>>);

impl Devices for Desk {
    type Connection = ();

    fn list(&self) -> Vec<Device> {
        self.0.lock().keys().map(|name| Device { id: name.to_string(), name: name.to_string() }).collect()
    }

    fn connect(&self, device: &Device, receive: Receive) -> Option<()> {
        self.0.lock().get_mut(&*device.id).map(|slot| *slot = Some(receive))
    }
}

#[test]
fn a_device_that_is_pulled_out_is_told_of_and_picked_up_again() {
    let folder = with_scene(r#"controllers: { "red": Cc(1) },"#);
    let mut manual = Manual::open(&folder, "scene.ron");
    manual.apply(ControllerCommand::Midi(true));
    let (desk, (sender, reports), mut listener) = (Desk::default(), channel(), Listener::default());
    let (theirs, deliver): (_, Deliver) = (desk.clone(), Arc::new(move |batch| _ = sender.send(batch)));
    listener.replace(move |stop| midi::listen_to(&theirs, stop, &deliver));
    let mut next = || {
        manual.workspace.handle(Event::Controllers(reports.recv_timeout(PATIENCE).unwrap()));
        (notice(&manual.workspace).to_owned(), value(&manual.workspace, "red")[0])
    };
    let send = |bytes: &[u8]| desk.0.lock().get_mut("Faders").unwrap().as_mut().unwrap()(bytes);

    assert!(next().0.starts_with("No MIDI device"));
    desk.0.lock().insert("Faders", None);
    next();
    send(&[0xf8]);
    send(&[0xb0, 1, 127]);
    assert_eq!(next().1, 1.0);
    desk.0.lock().clear();
    assert_eq!(next(), ("Faders was unplugged. It is picked up when it returns.".into(), 1.0));
    desk.0.lock().insert("Faders", None);
    assert_eq!(next().0, "Faders is back.");
    send(&[0xb0, 1, 0]);
    assert_eq!(next().1, 0.0);
}

#[test]
fn a_right_click_on_a_slider_offers_its_knobs_and_moves_nothing() {
    let folder = with_scene(r#"controllers: { "red": Cc(number: 7, channel: 2) },"#);
    let mut window = Window::open(&folder, "scene.ron");
    window.until_says("CC 7 on channel 2");
    window.until_says("MIDI off");
    let pos = window.rect("red").center();
    window.harness.hover_at(pos);
    for pressed in [true, false] {
        let (button, modifiers) = (PointerButton::Secondary, Modifiers::NONE);
        window.harness.event(Input::PointerButton { pos, button, pressed, modifiers });
    }
    window.until_says("Learn a MIDI knob");
    window.click("Forget CC 7 on channel 2");
    window.until("the knob is forgotten", |window| !window.says("MIDI off"));
    assert_eq!(window.text(), SHADER);
}
