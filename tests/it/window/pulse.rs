//! A PulseAudio server of our own, whose only device is a null sink. The benchmarks use it too.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub struct Pulse {
    server: Child,
    folder: PathBuf,
}

impl Pulse {
    /// It has no sink yet. Its socket and all its files are in `folder`.
    pub fn start(folder: &Path) -> Self {
        let listen = format!("module-native-protocol-unix auth-anonymous=1 socket={}", folder.join("pulse").display());
        let mut command = Command::new("pulseaudio");
        command.args("-n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm=yes -L".split(' '));
        for variable in ["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "PULSE_RUNTIME_PATH", "PULSE_STATE_PATH"] {
            command.env(variable, folder.join("pulse-home"));
        }
        for bus in ["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"] {
            command.env(bus, format!("unix:path={}", folder.join("no-bus").display()));
        }
        std::fs::create_dir_all(folder.join("pulse-home")).unwrap();
        let server = command.arg(listen).stderr(Stdio::null()).spawn().expect("pulseaudio is installed");
        let pulse = Self { server, folder: folder.to_owned() };
        pulse.until("it answers", "info", |said| !said.is_empty());
        pulse
    }

    /// Makes a program use this server and no other.
    pub fn serve<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("PULSE_SERVER", format!("unix:{}", self.folder.join("pulse").display()));
        command.env("PULSE_COOKIE", self.folder.join("pulse-home/cookie"))
    }

    /// Runs `pactl`, and gives what it prints.
    pub fn control(&self, arguments: &str) -> String {
        let output = self.serve(&mut Command::new("pactl")).args(arguments.split(' ')).output().unwrap();
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    /// At 48 kHz, as most devices are. Gives the number of its module.
    pub fn add_sink(&self, name: &str) -> String {
        let settings = format!("sink_name={name} sink_properties=device.description={name} rate=48000 norewinds=1");
        self.control(&format!("load-module module-null-sink {settings}"))
    }

    #[track_caller]
    pub fn until(&self, what: &str, question: &str, done: impl Fn(&str) -> bool) {
        let start = Instant::now();
        while !done(&self.control(question)) {
            assert!(start.elapsed() < Duration::from_secs(60), "never: {what}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Plays whatever is written to its standard input: floats in one channel, at 48 kHz. It ends when that is closed.
    pub fn player(&self, sink: &str) -> Child {
        let mut command = Command::new("pacat");
        command.args("--format=float32le --channels=1 --rate=48000 --latency-msec=30 --device".split(' ')).arg(sink);
        self.serve(&mut command).stdin(Stdio::piped()).stderr(Stdio::null()).spawn().expect("pacat is installed")
    }
}

impl Drop for Pulse {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
