//! The real window, on an X server of the test's own, driven by xdotool and read from the screen's memory.

use super::driver::{PATIENCE, Window, is_near, solid};
use crate::support::Folder;
use eframe::egui::{Pos2, Rect};
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const SIZE: &str = "1280x720";

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The processes end in this order.
struct Screen {
    /// It takes commands on its standard input, so that none waits for a program to start.
    hand: Process,
    _editor: Process,
    _server: Process,
    pixels: File,
    /// Where the pixels start in that file, and the bytes in a row.
    layout: (u64, u64),
}

impl Screen {
    fn start(folder: &Folder, path: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            &format!("{SIZE}x24"),
            "-nolisten",
            "tcp",
            "-nocursor",
            "-noreset",
        ]);
        let server = server.arg("-fbdir").arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(server.spawn().expect("Xvfb is installed"));
        let display =
            format!(":{}", BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap());

        // An XWD file: a header of big-endian words, a table of colours, then the pixels.
        let pixels = File::open(folder.path().join("Xvfb_screen0")).unwrap();
        let word = |index: u64| {
            let mut bytes = [0; 4];
            pixels.read_exact_at(&mut bytes, 4 * index).unwrap();
            u64::from(u32::from_be_bytes(bytes))
        };
        let layout = (word(0) + 12 * word(19), word(12));
        let mut editor = folder.command();
        editor.args([path, "--size", SIZE]).env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1");
        let hand = Command::new("xdotool").arg("-").env("DISPLAY", &display).stdin(Stdio::piped()).spawn();
        let hand = Process(hand.expect("xdotool is installed"));
        Self { hand, _editor: Process(editor.spawn().unwrap()), _server: server, pixels, layout }
    }

    fn act(&mut self, command: &str) {
        writeln!(self.hand.0.stdin.as_mut().unwrap(), "{command}").unwrap();
    }

    fn point_at(&mut self, at: Pos2) {
        self.act(&format!("mousemove {:.0} {:.0}\nsleep 0.15", at.x, at.y));
    }

    /// With no window manager, nothing else gives the window the keyboard.
    fn focus(&mut self) {
        self.act("search --name Fescue windowfocus\nsleep 0.2");
    }

    fn region(&self, rect: Rect) -> Vec<[u8; 3]> {
        let mut row = vec![0; 4 * rect.width() as usize];
        let rows = (rect.top() as u64..rect.bottom() as u64).flat_map(|y| {
            self.pixels.read_exact_at(&mut row, self.layout.0 + y * self.layout.1 + 4 * rect.left() as u64).unwrap();
            row.chunks(4).map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect::<Vec<_>>()
        });
        rows.collect()
    }

    #[track_caller]
    fn until(&self, what: &str, rect: Rect, done: impl Fn(&[[u8; 3]]) -> bool) {
        let start = Instant::now();
        while !done(&self.region(rect)) {
            assert!(start.elapsed() < PATIENCE, "never: {what}; the first pixel is {:?}", self.region(rect)[0]);
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    #[track_caller]
    fn until_colour(&self, at: Pos2, colour: [f32; 3]) {
        self.until(&format!("{colour:?}"), Rect::from_min_size(at.round(), (1.0, 1.0).into()), |it| {
            is_near(it[0], colour)
        });
    }
}

#[test]
fn the_real_window_follows_a_save_an_error_a_slider_and_the_toggle() {
    let shader = |colour| {
        format!("uniform float level; // 0..1\n{}", solid(colour)).replace("{\n", "{\n    float testValue = 0.4;\n")
    };
    let folder = Folder::with(&[("a.frag", &shader("level, 0.0, 1.0"))]);
    // The harness lays the window out in the same way, and can say where things are.
    let mut model = Window::open(&folder, "a.frag");
    let (picture, slider) = (model.rect("Picture").center(), model.rect("level"));
    let problems = model.rect("Height of the problems");
    let problems = Rect::from_min_size(problems.left_bottom(), (300.0, 26.0).into());
    drop(model);
    let is_red = |[red, green, _]: &[u8; 3]| red.saturating_sub(*green) > 70;

    let mut screen = Screen::start(&folder, "a.frag");
    screen.until_colour(picture, [0.0, 0.0, 1.0]);
    screen.focus();
    std::fs::rename(folder.write("a.tmp", shader("level, 1.0, 0.0")), folder.path().join("a.frag")).unwrap();
    screen.until_colour(picture, [0.0, 1.0, 0.0]);

    folder.write("a.frag", shader("level, oops, 0.0"));
    screen.until("an error is listed", problems, |pixels| pixels.iter().any(is_red));
    screen.until_colour(picture, [0.0, 1.0, 0.0]);
    folder.write("a.frag", shader("level, 0.5, 0.0"));
    screen.until("the error goes", problems, |pixels| !pixels.iter().any(is_red));

    screen.point_at(slider.center());
    screen.act("mousedown 1\nsleep 0.15");
    screen.point_at(slider.right_center());
    screen.until_colour(picture, [1.0, 0.5, 0.0]);
    screen.act("mouseup 1\nkey ctrl+g");
    screen.until_colour(picture, [0.4; 3]);
    screen.act("key ctrl+g");
    screen.until_colour(picture, [1.0, 0.5, 0.0]);
}

/// From the key's press at the X server to the changed pixels of its line. Each key makes new code to compile.
#[test]
#[ignore = "a timing: cargo test --release --test it keystroke -- --ignored --nocapture"]
fn keystroke_to_screen_beside_a_slow_shader() {
    let turns = std::env::var("FESCUE_TURNS").unwrap_or("1500".into());
    let shader = format!(
        "float k = 1.0;\nuniform float time;\nvoid main() {{\n float x = gl_FragCoord.x + gl_FragCoord.y + time;\n \
         for (int i = 0; i < {turns}; i++) x = sin(x * 1.7) + cos(x + k);\n gl_FragColor = vec4(0.0, 0.0, 1.0, 1.0) + x * 1e-4;\n}}\n"
    );
    let folder = Folder::with(&[("a.frag", &shader)]);
    let mut model = Window::open(&folder, "a.frag");
    let picture = model.rect("Picture");
    drop(model);
    let start = Instant::now();
    folder.ok(&["render", "a.frag", "-o", "out.png", "--size", &format!("{}x{}", picture.width(), picture.height())]);
    println!("`fescue render` of one frame at the picture's size: {:?} (FESCUE_TURNS={turns})", start.elapsed());

    let mut screen = Screen::start(&folder, "a.frag");
    screen.until_colour(picture.center(), [0.0, 0.0, 1.0]);
    screen.focus();
    screen.act(
        "key ctrl+shift+p\nsleep 0.5\ntype \"Lock full\"\nsleep 0.5\nkey Return\nsleep 0.5\nkey ctrl+Home End Left",
    );
    std::thread::sleep(Duration::from_secs(4));
    let first_line = Rect::from_x_y_ranges(60.0..=picture.left() - 20.0, 62.0..=84.0);
    let mut random = fastrand::Rng::with_seed(1);
    let mut times: Vec<_> = (0..40)
        .map(|index| {
            std::thread::sleep(Duration::from_millis(random.u64(150..450)));
            let (before, start) = (screen.region(first_line), Instant::now());
            screen.act(&format!("key --delay 0 {}", if index % 2 == 0 { "0x002a" } else { "2" }));
            screen.until("the key shows", first_line, |now| now != before);
            start.elapsed()
        })
        .collect();
    times.sort();
    println!("keystroke to screen: median {:?}, 95% {:?}, worst {:?}", times[20], times[37], times[39]);
}
