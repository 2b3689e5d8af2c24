//! The server drives a window.

use super::client::Client;
use super::serve;
use crate::support::Folder;
use crate::window::driver::{CTRL, Window, solid};
use eframe::egui::{Key, Modifiers};
use fescue::ui::Launch;
use serde_json::{Value, json};
use std::time::Duration;

const SHADER: &str = "const float level = 0.20; // 0..1\nvoid main() {\n    float a = level + 0.2;\n    \
                      vec2 b = vec2(a * 2.0, 3.0);\n    gl_FragColor = vec4(level, 0.0, 1.0, 1.0);\n}\n";

pub fn view(folder: &Folder, path: &str) -> Window {
    Window::launch(folder, path, Launch { size: Some([720, 540]), view_only: true, ..Launch::default() }, 1.0)
}

/// Lets both ends run.
#[track_caller]
fn until(window: &mut Window, client: &mut Client, what: &str, mut done: impl FnMut(&mut Client) -> bool) {
    window.until(what, |_| {
        while client.listen(Duration::ZERO) {}
        done(client)
    });
}

fn hints(client: &mut Client) -> Vec<(Value, Value)> {
    let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}});
    let found =
        client.ask("textDocument/inlayHint", json!({"textDocument": {"uri": client.uri("a.frag")}, "range": range}));
    found.as_array().unwrap().iter().map(|hint| (hint["position"].clone(), hint["label"].clone())).collect()
}

fn joined(folder: &Folder, text: &str) -> (Window, Client) {
    let (mut window, mut client) = (view(folder, "a.frag"), serve(folder));
    window.until("a picture", |window| window.picture().is_some());
    client.open("a.frag", text);
    client.command("fescue.show");
    window.until_says("Controls");
    (window, client)
}

#[test]
fn the_window_runs_unsaved_text_follows_the_selection_and_sends_values_back() {
    let folder = Folder::with(&[("a.frag", &solid("0.0, 1.0, 0.0")), ("b.frag", &solid("1.0, 1.0, 0.0"))]);
    let (mut window, mut client) = joined(&folder, SHADER);
    window.until_colour([0.2, 0.0, 1.0]);
    client.replace("a.frag", "0.0, 1.0, 1.0", "0.6, 1.0, 1.0");
    window.until_colour([0.2, 0.6, 1.0]);

    client.select("a.frag", "a * 2.0");
    client.command("fescue.toggleProbe");
    window.until_colour([0.8; 3]);
    client.select("a.frag", "level + 0.2");
    window.until_colour([0.4; 3]);
    client.command("fescue.toggleProbe");
    window.until_colour([0.2, 0.6, 1.0]);

    window.press(Modifiers::SHIFT, Key::F9);
    let wanted = (json!({"line": 3, "character": 32}), json!("(0.800, 3)"));
    until(&mut window, &mut client, "the values", |client| hints(client).contains(&wanted));
    assert!(client.heard.iter().any(|(method, _)| method == "workspace/inlayHint/refresh"));

    // The same window goes on to another shader, and asks nothing about text that is not its own.
    client.open("b.frag", &solid("1.0, 0.0, 0.0"));
    client.command("fescue.show");
    window.until_colour([1.0, 0.0, 0.0]);
    until(&mut window, &mut client, "no values", |client| hints(client).is_empty());
    assert!(!folder.path().join(".state/unsaved").exists());

    client.server.kill().unwrap();
    window.until_colour([1.0, 1.0, 0.0]);
    window.until_says("Your editor has gone");
    window.press(CTRL, Key::Z);
    window.until_colour([1.0, 0.0, 0.0]);
}

#[test]
fn a_slider_comes_back_as_one_edit_and_the_editor_alone_saves() {
    let folder = Folder::with(&[("a.frag", SHADER)]);
    let text = format!("// 🌿\n{SHADER}").replace('\n', "\r\n");
    let (mut window, mut client) = joined(&folder, &text);
    let slider = window.rect("level");
    window.drag(&[
        slider.left_center().lerp(slider.center(), 0.4),
        slider.center(),
        slider.right_center() + (40.0, 0.0).into(),
    ]);
    until(&mut window, &mut client, "the edit", |client| client.text("a.frag") == text.replace("0.20", "1.00"));
    window.until_colour([1.0, 0.0, 1.0]);
    assert_eq!(client.heard.iter().filter(|(method, _)| method == "workspace/applyEdit").count(), 1);

    window.press(CTRL, Key::S);
    window.until_says("Save it there");
    assert_eq!(std::fs::read_to_string(folder.path().join("a.frag")).unwrap(), SHADER);

    client.takes_edits = false;
    window.drag(&[slider.center(), slider.left_center()]);
    until(&mut window, &mut client, "a second edit", |client| {
        client.heard.iter().filter(|(method, _)| method == "workspace/applyEdit").count() == 2
    });
    window.until_says("did not take");
    assert_eq!(window.text(), client.text("a.frag"));

    drop(window);
    client.replace("a.frag", "a * 2.0", "oops");
    assert!(client.problems("a.frag")[0].contains("oops"));
}

#[test]
fn a_value_in_a_scene_that_the_editor_has_not_opened_comes_back_once_it_has() {
    let scene = "(objects: [(fragment: \"a.frag\", uniforms: {\"level\": 0.25})])\n";
    let shader = SHADER.replace("const float level = 0.20", "uniform float level");
    let folder = Folder::with(&[("a.frag", &shader), ("a.frag.ron", scene)]);
    let (mut window, mut client) = joined(&folder, &shader);
    let slider = window.rect("level");
    window.drag(&[slider.center(), slider.right_center() + (40.0, 0.0).into()]);
    let uri = client.uri("a.frag.ron");
    until(&mut window, &mut client, "a request to open it", |client| {
        client.heard.iter().any(|(method, it)| method == "window/showDocument" && it["uri"] == uri)
    });
    client.open("a.frag.ron", scene);
    until(&mut window, &mut client, "the edit", |client| client.text("a.frag.ron") == scene.replace("0.25", "1.00"));
}

#[test]
fn what_was_typed_in_the_window_is_not_lost_to_an_editor_that_joins() {
    let folder = Folder::with(&[("a.frag", SHADER)]);
    let (mut window, mut first) = (Window::open(&folder, "a.frag"), serve(&folder));
    window.until_colour([0.2, 0.0, 1.0]);
    window.select("const", 0);
    window.press(Modifiers::NONE, Key::Enter);
    window.press(Modifiers::NONE, Key::ArrowUp);
    window.type_text("// mine");
    let theirs = SHADER.replace("0.0, 1.0, 1.0", "0.6, 1.0, 1.0");
    first.open("a.frag", &theirs);
    first.command("fescue.show");
    until(&mut window, &mut first, "both edits", |client| client.text("a.frag") == format!("// mine\n{theirs}"));

    // A second editor takes the window over, and the first goes on alone.
    let mut second = serve(&folder);
    second.open("a.frag", &solid("0.0, 1.0, 0.0"));
    window.until("the window has the echo", |window| window.text() == first.text("a.frag"));
    first.replace("a.frag", "0.6", "0.8");
    window.until_colour([0.2, 0.8, 1.0]);
    second.command("fescue.show");
    window.until_colour([0.0, 1.0, 0.0]);
    assert_eq!(window.text(), second.text("a.frag"));
    assert_eq!(first.problems("a.frag"), [""; 0]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_window_that_the_server_starts_is_private_and_outlives_it() {
    use crate::window::driver::is_near;
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::with(&[("a.frag", &solid("0.0, 1.0, 0.0"))]);
    let mut blind = serve(&folder);
    blind.open("a.frag", SHADER);
    blind.command("fescue.show");
    blind.until("why there is no window", |client| {
        client
            .heard
            .iter()
            .any(|(_, it)| it["message"].as_str().is_some_and(|it| it.contains("needs a display")))
            .then_some(())
    });

    // The window ends with its screen.
    let screen = crate::window::xvfb::Screen::start(folder.path());
    let mut client = Client::start(screen.lend(&mut folder.command()), folder.path());
    client.open("a.frag", SHADER);
    client.command("fescue.show");
    screen.until_pixel("the unsaved text", (400.0, 200.0).into(), |pixel| is_near(pixel, [0.2, 0.0, 1.0]));
    let sockets = folder.path().join(".state/windows");
    assert_eq!(sockets.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    drop(client);
    screen.until_pixel("the saved text", (400.0, 200.0).into(), |pixel| is_near(pixel, [0.0, 1.0, 0.0]));
}

#[test]
#[cfg(unix)]
fn a_new_window_removes_the_sockets_of_killed_ones_and_no_other() {
    use std::os::unix::net::UnixListener;
    let folder = Folder::with(&[("a.frag", SHADER), (".state/windows/.keep", "")]);
    let [killed, running] = ["1-killed", "2-running"].map(|name| folder.path().join(".state/windows").join(name));
    drop(UnixListener::bind(&killed).unwrap());
    let _listener = UnixListener::bind(&running).unwrap();
    // The newer is looked at first.
    for (socket, time) in [(&running, "202001020000"), (&killed, "202001010000")] {
        assert!(std::process::Command::new("touch").args(["-t", time]).arg(socket).status().unwrap().success());
    }
    view(&folder, "a.frag").until("the socket is gone", |_| !killed.exists());
    assert!(running.exists());
}
