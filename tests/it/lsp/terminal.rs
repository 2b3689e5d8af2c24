//! With no server: problems in the terminal, and the probe of `--view-only`.

use super::link::view;
use super::toy;
use crate::support::Folder;
use crate::window::driver::{CTRL, PATIENCE};
use eframe::egui::{Key, Modifiers};
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};

struct Printing(Child, Receiver<String>);

impl Drop for Printing {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Printing {
    fn new(child: Child, output: impl Read + Send + 'static) -> Self {
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self(child, lines)
    }

    /// Gives the next line that starts so.
    #[track_caller]
    fn until(&self, start: &str) -> String {
        loop {
            let line = self.1.recv_timeout(PATIENCE).unwrap();
            if line.starts_with(start) {
                return line;
            }
        }
    }
}

fn follows_saves(folder: &Folder, mut child: Child) {
    let output = child.stderr.take().unwrap();
    let printing = Printing::new(child, output);
    assert!(printing.until("lib/b.glsl:2:20: error: ").contains("oops"));
    folder.write("lib/b.glsl", "float b() { return 1.0; }");
    printing.until("No problems.");
    folder.write("a.frag", toy("/*草*/ o = nothing;"));
    printing.until("a.frag:2:11: error: ");
}

fn project() -> Folder {
    let main = format!("#include \"lib/b.glsl\"\n{}", toy("o = vec4(b());"));
    Folder::with(&[("a.frag", &main), ("lib/b.glsl", "\nfloat b() { return oops; }")])
}

#[test]
fn check_watch_prints_the_problems_of_each_save() {
    let folder = project();
    follows_saves(
        &folder,
        folder.command().args(["check", "a.frag", "--watch"]).stderr(Stdio::piped()).spawn().unwrap(),
    );
}

#[test]
fn check_watch_gives_json_lines_and_sees_a_file_go() {
    let folder = Folder::with(&[("a.frag", &toy("o = vec4(1.0);"))]);
    let mut child = folder.command().args(["check", ".", "--watch", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    let output = child.stdout.take().unwrap();
    let printing = Printing::new(child, output);
    assert_eq!(printing.until("["), "[]");
    std::fs::remove_file(folder.path().join("a.frag")).unwrap();
    let rows: serde_json::Value = serde_json::from_str(&printing.until("[")).unwrap();
    assert_eq!((&rows[0]["severity"], &rows[0]["file"]), (&"error".into(), &"a.frag".into()));
    assert!(!folder.path().join(".state").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn view_only_prints_the_problems_of_each_save() {
    let folder = project();
    let screen = crate::window::xvfb::Screen::start(folder.path());
    let mut command = folder.command();
    screen.lend(&mut command).args(["a.frag", "--view-only", "--size", "128x128"]).stderr(Stdio::piped());
    follows_saves(&folder, command.spawn().unwrap());
}

#[test]
fn view_only_offers_its_probe_by_name_and_by_line() {
    let main = format!(
        "#include \"b.glsl\"\n{}",
        toy("float low = 0.2;\nfloat high = b(low);\no = vec4(0.0, 0.0, high, 1.0);")
    );
    let folder = Folder::with(&[
        ("a.frag", &main),
        ("b.glsl", "float b(float x) {\nfloat more = x + 0.4;\nreturn more + 0.2;\n}"),
    ]);
    let mut window = view(&folder, "a.frag");
    window.until_colour([0.0, 0.0, 0.8]);
    assert!(!window.says("Controls"), "the picture has the whole window");
    window.press(CTRL, Key::G);
    window.click("Variable");
    window.click("low");
    window.until_colour([0.2; 3]);
    for (watch, gray) in [("4: high * 0.5", 0.4), ("b.glsl:2: more", 0.6)] {
        window.enter("Watch", watch);
        window.until_colour([gray; 3]);
    }
    window.enter("Watch", "40: low");
    window.until_says("There is no line 40");
    window.press(Modifiers::NONE, Key::Escape);
    window.press(Modifiers::SHIFT, Key::F10);
    window.until("the panels go", |window| !window.says("Controls"));
}
