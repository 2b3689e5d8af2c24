//! The editor's sound, recorded from a PulseAudio server of the test's own, which has a sink and no hardware.

use super::*;
use crate::support::Folder;
use crate::window::pulse::Pulse;
use crate::workspace::rig::{Live, replace};
use fescue::workspace::{ClockCommand, PlaybackCommand};
use parking_lot::Mutex;
use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

/// Tells the test's second process where its server is.
const HOME: &str = "FESCUE_TEST_SPEAKERS";

struct Server {
    pulse: Pulse,
    recorder: Child,
    recorded: Arc<Mutex<Vec<u8>>>,
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.recorder.kill().and_then(|()| self.recorder.wait());
    }
}

impl Server {
    fn start(home: &str) -> Self {
        let (pulse, mut recorder) = (Pulse::start(home.as_ref()), Command::new("parec"));
        pulse.add_sink("speakers");
        recorder.args("-d speakers.monitor --format=float32le --rate=44100 --channels=2 --latency-msec=50".split(' '));
        let mut recorder = pulse.serve(&mut recorder).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (mut pipe, recorded) = (recorder.stdout.take().unwrap(), Arc::<Mutex<Vec<u8>>>::default());
        let filled = recorded.clone();
        std::thread::spawn(move || {
            let mut bytes = [0; 8 * 441];
            while pipe.read_exact(&mut bytes).is_ok() {
                filled.lock().extend(bytes);
            }
        });
        Self { pulse, recorder, recorded }
    }

    fn is_played_to(&self) -> bool {
        !self.pulse.control("list short sink-inputs").is_empty()
    }

    /// Waits for a tenth of a second, all of it recorded from now on, that passes the test.
    #[track_caller]
    fn until(&self, live: &mut Live, what: &str, test: impl Fn(&[Sample]) -> bool) {
        const BYTES: usize = 8 * RATE / 10;
        let start = self.recorded.lock().len();
        live.until(what, |_| {
            let recorded = self.recorded.lock();
            recorded.len() >= start + BYTES && test(&from_floats(&recorded[recorded.len() - BYTES..]))
        });
    }

    #[track_caller]
    fn until_tone(&self, live: &mut Live, hertz: f64) {
        self.until(live, &format!("{hertz} Hz"), |heard| (amplitude(heard, hertz) - 0.25).abs() < 0.01);
    }
}

#[test]
fn a_sound_shader_is_heard_through_edits_and_the_loss_of_the_speakers() {
    match std::env::var(HOME) {
        Ok(home) => play(&home),
        // The environment chooses the server, so the test needs a process of its own.
        Err(_) => {
            let (folder, name) =
                (Folder::with(&[("asound.conf", "")]), std::thread::current().name().unwrap().to_owned());
            let mut again = Command::new(std::env::current_exe().unwrap());
            again.args(["--exact", &name]).env("PULSE_SERVER", format!("unix:{}/pulse", folder.path().display()));
            // The server takes any cookie, but there must be one.
            again.env("PULSE_COOKIE", folder.write("cookie", [0_u8; 256]));
            again.envs([HOME, "HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"].map(|name| (name, folder.path())));
            // With no server, it must find no real speakers either.
            again.env("ALSA_CONFIG_PATH", folder.path().join("asound.conf")).env_remove("DBUS_SESSION_BUS_ADDRESS");
            let said = String::from_utf8_lossy(&again.output().unwrap().stdout).into_owned();
            assert!(said.contains("1 passed"), "{said}");
        }
    }
}

fn play(home: &str) {
    let folder = Folder::with(&[("a.glsl", TONE)]);
    let mut live = Live::open(&folder, "a.glsl");
    let server = Server::start(home);
    live.until("the clock runs", |it| it.clock().time > 0.3);
    server.until(&mut live, "something is recorded", |_| true);
    assert_eq!((server.is_played_to(), peak(&from_floats(&server.recorded.lock()))), (false, 0.0));

    live.apply(ClockCommand::TogglePause);
    live.apply(ClockCommand::TogglePause);
    server.until_tone(&mut live, 441.0);
    live.edit(replace("1.0 * phase", "2.0 * phase"));
    server.until_tone(&mut live, 882.0);
    live.edit(replace("0.25 *", "wrong *"));
    live.until("the error is found", |it| it.output().has_errors());
    // Further on than any block that was drawn before the mistake.
    live.apply(ClockCommand::SetTime(1000.0));
    live.until("the clock goes on", |it| it.clock().time > 1000.3);
    server.until_tone(&mut live, 882.0);
    live.edit(replace("wrong * sin(6.2831853 * 2.0", "2500.0 * sin(6.2831853 * 3.0"));
    server.until_tone(&mut live, 1323.0);
    // Where the machine is busy the sink runs dry, and the wave is cut, but it is never made larger.
    assert!(peak(&from_floats(&server.recorded.lock())) < 0.8);

    drop(server);
    live.until("the speakers are missed", |it| it.playback().speakers_trouble().is_some());
    let time = live.ask(|it| it.clock().time);
    live.until("the clock goes on", |it| it.clock().time > time + 0.6);
    let server = Server::start(home);
    server.until_tone(&mut live, 1323.0);
    live.until("the trouble is over", |it| it.playback().speakers_trouble().is_none());

    live.apply(PlaybackCommand::ToggleSound);
    live.until("the device is closed", |_| !server.is_played_to());
}
