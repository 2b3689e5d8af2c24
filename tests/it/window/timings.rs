//! From a key in the window to the picture's new pixels, with the real pipeline and engine, but no painting.

use super::driver::{CTRL, Window};
use crate::support::Folder;
use eframe::egui::{Key, Modifiers};
use std::time::{Duration, Instant};

/// A still picture that is slow to compile and quick to draw. `salt` makes it a program that no cache holds.
fn shader(salt: u64) -> String {
    let lines: String = (0..120).map(|line| format!("    x = sin(x * 1.{line}) + cos(x + {line}.0);\n")).collect();
    format!(
        "void main() {{\n    float level = 0.10;\n    float mixed = level * 2.0 + 0.25;\n    float far = 0.9;\n    \
         float x = gl_FragCoord.x + {salt}.0;\n{lines}    gl_FragColor = vec4(vec3(level + far * x * 1e-4), 1.0);\n}}\n"
    )
}

impl Window {
    /// After a rest, from `act` until the middle of the picture changes.
    fn time(&mut self, act: impl FnOnce(&mut Self)) -> Duration {
        self.idle(Duration::from_millis(2500));
        let (before, start) = (self.pixel(0.5, 0.5), Instant::now());
        act(self);
        while self.pixel(0.5, 0.5) == before {
            assert!(start.elapsed() < super::driver::PATIENCE);
            std::thread::sleep(Duration::from_millis(1));
            self.harness.step();
        }
        start.elapsed()
    }
}

#[test]
#[ignore = "a timing: cargo test --release --test it window_timings -- --ignored --nocapture"]
fn window_timings() {
    let rounds: Vec<_> = (0..5).map(|_| round()).collect();
    let names =
        ["new code", "number under the caret", "probe at a new place", "probe in the same statement", "probe at a pin"];
    for (index, name) in names.into_iter().enumerate() {
        let mut times: Vec<_> = rounds.iter().map(|round| round[index]).collect();
        times.sort();
        println!("{name}: median {:?}, worst {:?}", times[2], times[4]);
    }
}

fn round() -> [Duration; 5] {
    let folder = Folder::with(&[("a.frag", &shader(fastrand::u64(..1_000_000)))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour([0.1; 3]);
    window.select("level + far", 0);
    let code = window.time(|window| window.type_text("0.2 + "));
    window.select("10;", 1);
    let number = window.time(|window| window.type_text("3"));

    window.select("far =", 0);
    window.press(Modifiers::NONE, Key::F9);
    let elsewhere = window.time(|window| window.select("level * 2.0", 0));
    let part = window.time(|window| window.press(Modifiers::ALT | Modifiers::SHIFT, Key::ArrowRight));
    let pin = window.time(|window| window.select("far =", 0));
    window.press(CTRL, Key::G);
    [code, number, elsewhere, part, pin]
}
