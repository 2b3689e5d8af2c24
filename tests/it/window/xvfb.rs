//! An X server of our own, driven by xdotool and read from its memory. The benchmarks use it too.

use eframe::egui::{Pos2, Rect};
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const SIZE: &str = "1280x720";
const PATIENCE: Duration = Duration::from_secs(60);

/// It ends when it is dropped.
pub struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The processes end in this order.
pub struct Screen {
    /// It takes commands on its standard input, so that none waits for a program to start.
    hand: Process,
    _server: Process,
    pub display: String,
    pixels: File,
    /// Where the pixels start in that file, and the bytes in a row.
    layout: (u64, u64),
}

impl Screen {
    /// The screen's memory is a file in `folder`.
    pub fn start(folder: &Path) -> Self {
        let mut server = Command::new("Xvfb");
        server.args(format!("-displayfd 1 -screen 0 {SIZE}x24 -nolisten tcp -nocursor -noreset").split(' '));
        let server = server.arg("-fbdir").arg(folder).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(server.spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");

        // An XWD file: a header of big-endian words, a table of colours, then the pixels.
        let pixels = File::open(folder.join("Xvfb_screen0")).unwrap();
        let word = |index: u64| {
            let mut bytes = [0; 4];
            pixels.read_exact_at(&mut bytes, 4 * index).unwrap();
            u64::from(u32::from_be_bytes(bytes))
        };
        let layout = (word(0) + 12 * word(19), word(12));
        let hand = Command::new("xdotool").arg("-").env("DISPLAY", &display).stdin(Stdio::piped()).spawn();
        Self { hand: Process(hand.expect("xdotool is installed")), _server: server, display, pixels, layout }
    }

    /// Starts the editor, to fill the screen.
    pub fn open(&self, editor: &mut Command) -> Process {
        Process(self.lend(editor).args(["--size", SIZE]).spawn().unwrap())
    }

    /// Has a program, and those that it starts, open their windows here.
    pub fn lend<'a>(&self, program: &'a mut Command) -> &'a mut Command {
        program.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1")
    }

    pub fn act(&mut self, command: &str) {
        writeln!(self.hand.0.stdin.as_mut().unwrap(), "{command}").unwrap();
    }

    /// With no window manager, nothing else gives the window the keyboard.
    pub fn focus(&mut self) {
        self.act("search --name Fescue windowfocus\nsleep 0.2");
    }

    pub fn region(&self, rect: Rect) -> Vec<[u8; 3]> {
        let mut row = vec![0; 4 * rect.width() as usize];
        let rows = (rect.top() as u64..rect.bottom() as u64).flat_map(|y| {
            self.pixels.read_exact_at(&mut row, self.layout.0 + y * self.layout.1 + 4 * rect.left() as u64).unwrap();
            row.chunks(4).map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect::<Vec<_>>()
        });
        rows.collect()
    }

    #[track_caller]
    pub fn until(&self, what: &str, rect: Rect, done: impl Fn(&[[u8; 3]]) -> bool) {
        let start = Instant::now();
        while !done(&self.region(rect)) {
            assert!(start.elapsed() < PATIENCE, "never: {what}; the first pixel is {:?}", self.region(rect)[0]);
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    #[track_caller]
    pub fn until_pixel(&self, what: &str, at: Pos2, done: impl Fn([u8; 3]) -> bool) {
        self.until(what, Rect::from_min_size(at.round(), (1.0, 1.0).into()), |seen| done(seen[0]));
    }
}
