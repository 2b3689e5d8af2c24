//! From a key to its colour on the screen: in Fescue's own pane, and in Neovim with the printed set-up.

use super::xvfb::Screen;
use super::{BINARY, heading, in_folder, row};
use eframe::egui::{Pos2, pos2};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

const KEYS: usize = 30;
/// Longer than the server's own compile is put off, and shorter than a number stays live.
const BETWEEN_KEYS: Duration = Duration::from_millis(400);
const SETTLING: Duration = Duration::from_secs(2);

/// Each key turns the picture's green on or off. The caret is at the end of the first line.
struct Case {
    title: &'static str,
    shader: String,
    /// In turn, each by its name in xdotool and in Neovim.
    keys: [[&'static str; 2]; 2],
}

fn cases() -> [Case; 2] {
    // Each name makes a program that the driver has not seen.
    let names: String = (0..=KEYS).map(|at| format!("float {} = {}.0;\n", "q".repeat(at + 1), 1 - at % 2)).collect();
    let main = "void main() { gl_FragColor = vec4(0.0, GREEN, 1.0, 1.0); }";
    [
        Case { title: "A name", shader: format!("#define GREEN q\n{names}{main}\n"), keys: [["q", "q"]; 2] },
        Case {
            title: "A number",
            shader: format!("const int n = 1\n;\n#define GREEN mod(float(n), 2.0)\n{main}\n"),
            keys: [["0", "0"], ["BackSpace", "<BS>"]],
        },
    ]
}

fn until_green(screen: &Screen, at: Pos2, is_on: bool) {
    screen.until_pixel("the key's colour", at, |pixel| pixel == [0, if is_on { 255 } else { 0 }, 255]);
}

fn time_keys(
    screen: &mut Screen,
    at: Pos2,
    case: &Case,
    mut press: impl FnMut(&mut Screen, [&str; 2]),
) -> Vec<Duration> {
    sleep(SETTLING);
    let time = |index: usize| {
        let pressed = Instant::now();
        press(screen, case.keys[index % 2]);
        until_green(screen, at, index % 2 == 1);
        let taken = pressed.elapsed();
        sleep(BETWEEN_KEYS);
        taken
    };
    (0..KEYS).map(time).collect()
}

fn own_pane(screen: &mut Screen, folder: &Path, case: &Case) -> Vec<Duration> {
    let picture = pos2(960.0, 200.0);
    let _window = screen.open(in_folder(&mut Command::new(BINARY), folder).arg("a.frag"));
    until_green(screen, picture, true);
    screen.focus();
    screen.act("key End");
    time_keys(screen, picture, case, |screen, [key, _]| screen.act(&format!("key --delay 0 {key}")))
}

/// The window is half as wide, so that the picture has about the size that it has beside the pane.
fn neovim(screen: &mut Screen, folder: &Path, case: &Case) -> Vec<Duration> {
    let picture = pos2(320.0, 200.0);
    let setup = Command::new(BINARY).args(["lsp", "--setup", "neovim"]).output().unwrap().stdout;
    let setup = String::from_utf8(setup).unwrap().replace("cmd = { \"fescue\"", &format!("cmd = {{ {BINARY:?}"));
    std::fs::write(folder.join("init.lua"), setup).unwrap();
    let (mut window, mut editor) = (Command::new(BINARY), Command::new("nvim"));
    screen.lend(in_folder(&mut window, folder)).args(["a.frag", "--view-only", "--size", "640x720"]);
    let mut window = window.stderr(Stdio::null()).spawn().unwrap();
    in_folder(&mut editor, folder).args(["--embed", "--headless", "-n", "-i", "NONE", "-u", "init.lua", "a.frag"]);
    let mut editor = editor.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().expect("Neovim is installed");
    let mut input = editor.stdin.take().unwrap();
    // The MessagePack of the notification [2, "nvim_input", [keys]].
    let mut press = |keys: &str| {
        input
            .write_all(&[&b"\x93\x02\xaanvim_input\x91"[..], &[0xa0 + keys.len() as u8], keys.as_bytes()].concat())
            .unwrap();
    };
    until_green(screen, picture, true);
    sleep(SETTLING);
    press(":FescueShow<CR>A");
    let times = time_keys(screen, picture, case, |_, [_, key]| press(key));
    for process in [&mut editor, &mut window] {
        _ = process.kill();
        _ = process.wait();
    }
    times
}

pub fn run() {
    heading("ms from a key to the screen");
    for case in cases() {
        for (place, measure) in [("own pane", own_pane as fn(&mut Screen, &Path, &Case) -> _), ("Neovim", neovim)] {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join("a.frag"), &case.shader).unwrap();
            let times = measure(&mut Screen::start(folder.path()), folder.path(), &case);
            row(&format!("{}, {place}", case.title), times);
        }
    }
}
