//! From the message that tells of a key to the list, over the protocol, while the server builds and compiles each key.

use super::client::{Client, end_of};
use super::{BINARY, heading, in_folder, row};
use fescue::project::Disk;
use fescue::source::{Files, extension};
use serde_json::json;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

const NAME: &str = "a.frag";
const MAIN: &str = "void main() {\n    vec2 st = gl_FragCoord.xy / 512.0;\n    vec3 color = vec3(0.0);\n";
const LINES: [&str; 4] = [
    "color.rg = rotate(st, snoise(st.yx)).xy",
    "color += hsv2rgb(color.bgr) * circleSDF(st)",
    "color = mixOklab(color, saturate(color), fbm(st))",
    "gl_FragColor = vec4(linear2gamma(color), random(st.x))",
];

fn shaders(folder: &Path) -> Vec<PathBuf> {
    let entries = Disk.list(folder).expect("it is a folder").into_iter();
    entries
        .flat_map(|it| if it.is_dir() { shaders(&it) } else { vec![it] })
        .filter(|it| extension(it) == "glsl")
        .collect()
}

pub fn run(library: &Path) {
    let library = std::path::absolute(library).unwrap();
    let mut files = shaders(&library);
    // `aabb/aabb.glsl` declares the struct that its neighbours use.
    files.sort_by_key(|file| file.file_stem() != file.parent().and_then(Path::file_name));
    let includes: String = files.iter().map(|file| format!("#include \"{}\"\n", file.display())).collect();
    heading(&format!("ms, with {} files included", files.len()));
    for (title, between_keys) in [("A key each 150 ms", 150), ("A key each 50 ms", 50)] {
        let folder = tempfile::tempdir().unwrap();
        // One of its files includes another by way of `lygia/`.
        let scene = format!("(include: [{:?}], objects: [(fragment: {NAME:?})])", library.parent().unwrap());
        std::fs::write(folder.path().join("scene.ron"), scene).unwrap();
        let mut client = Client::start(in_folder(&mut Command::new(BINARY), folder.path()), folder.path());
        client.open(NAME, &format!("{includes}{MAIN}}}\n"));
        client.problems(NAME);
        let times = LINES.iter().flat_map(|line| type_line(&mut client, line, Duration::from_millis(between_keys)));
        row(title, times.collect());
    }
}

/// Asks for the list after each letter and dot, as an editor does.
fn type_line(client: &mut Client, line: &str, between_keys: Duration) -> Vec<Duration> {
    let start = client.text(NAME).len() - "}\n".len();
    let mut times = Vec::new();
    let line = format!("{line};\n");
    for (at, key) in line.char_indices() {
        let position = end_of(&format!("{}{key}", &client.text(NAME)[..start + at]));
        let asked = json!({"textDocument": {"uri": client.uri(NAME)}, "position": position});
        let pressed = Instant::now();
        client.splice(NAME, start + at..start + at, &key.to_string());
        if key.is_ascii_alphabetic() || key == '.' {
            let list = client.ask("textDocument/completion", asked);
            times.push(pressed.elapsed());
            assert!(list["items"][0].is_object(), "there was no list to time after `{}`", &line[..=at]);
        }
        std::thread::sleep(between_keys.saturating_sub(pressed.elapsed()));
    }
    times
}
