//! A project's files: found in its folders, made and renamed.

use crate::support::{Folder, assert_colour};
use crate::workspace::rig::{Manual, RED, read, replace, solid};
use fescue::dialect::runnables;
use fescue::project::Disk;
use fescue::workspace::{Command, FileCommand, TextCommand};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const VERTEX: &str = "void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }";
const SCRIPT: &str = "import * as THREE from 'three';
import vertexShader from './shaders/ball.vert'; // it's here
import fragmentShader from './shaders/ball.frag?raw';
new THREE.ShaderMaterial({ vertexShader, fragmentShader, uniforms: { k: { value: 0.25 } } });";

fn web_project() -> Folder {
    Folder::with(&[
        ("p/package.json", "{}"),
        ("p/index.html", "<script type=module src=/src/main.js></script>"),
        ("p/src/main.js", SCRIPT),
        ("p/src/shaders/ball.vert", VERTEX),
        (
            "p/src/shaders/ball.frag",
            "#include \"../lib/half.glsl\"\nuniform float k;\nvoid main() { gl_FragColor = vec4(k, HALF, 0, 1); }",
        ),
        ("p/src/lib/half.glsl", "#define HALF 0.5\n"),
        ("p/node_modules/x/a.frag", &solid(RED)),
        ("p/dist/b.frag", &solid(RED)),
    ])
}

fn rename(manual: &mut Manual, folder: &Folder, from: &str, to: &str, partner: Option<[&str; 2]>) {
    let path = |name: &str| folder.path().join(name);
    manual.apply(Command::File(FileCommand::Rename {
        from: path(from),
        to: path(to),
        partner: partner.map(|it| it.map(path)),
    }));
}

#[test]
fn a_projects_folder_opens_on_the_script_that_imports_its_shaders() {
    let folder = web_project();
    let names: Vec<_> = runnables(&folder.path().join("p"), &Disk).into_iter().map(|it| it.name).collect();
    assert_eq!(names, ["src/main.js", "src/shaders/ball.vert and ball.frag"]);
    assert_colour(&folder.render(&["p"]), 32, 32, &[0.25, 0.5, 0.0]);
    assert!(Manual::open(&folder, "p").workspace.empty_folder().is_none());
}

#[test]
fn imports_and_includes_follow_a_file_into_another_folder() {
    let folder = web_project();
    let mut manual = Manual::open(&folder, "p");
    rename(&mut manual, &folder, "p/src/shaders/ball.frag", "p/glsl/my ball.frag", None);
    rename(&mut manual, &folder, "p/src/lib/half.glsl", "p/glsl/share.glsl", None);
    assert_eq!(read(&folder, "p/src/main.js"), SCRIPT.replace("./shaders/ball.frag", "../glsl/my ball.frag"));
    assert!(read(&folder, "p/glsl/my ball.frag").starts_with("#include \"./share.glsl\""));
    assert_colour(&folder.render(&["p"]), 32, 32, &[0.25, 0.5, 0.0]);
    assert!(manual.workspace.newest_plan().unwrap().is_sound() && !manual.workspace.files().any_unsaved());
}

#[test]
fn a_scene_follows_and_keeps_its_bytes_and_unsaved_text_stays_unsaved() {
    // Shift_JIS, with a partner that is found by its name.
    let scene = b"// \x91\x90\x82\xcc\x97\x74\x82\xc5\x82\xb7\r\n(objects: [(name: \"a\", vertex: \"a.vert\")])\r\n";
    let folder = Folder::with(&[("a.vert", VERTEX), ("a.frag", &solid(RED)), ("taken.frag", "mine")]);
    folder.write("scene.ron", scene);
    let mut manual = Manual::open(&folder, "scene.ron");
    manual.apply(TextCommand::ShowFile(folder.path().join("a.frag")));
    manual.edit(replace("1.0, 0.0", "1.0, 1.0"));

    rename(&mut manual, &folder, "a.frag", "taken.frag", None);
    assert_eq!(read(&folder, "taken.frag"), "mine");
    rename(&mut manual, &folder, "a.frag", "b.frag", None);
    let saved = std::fs::read(folder.path().join("scene.ron")).unwrap();
    assert!(saved.starts_with(&scene[..15]) && saved.ends_with(b"\"a.vert\", fragment: \"b.frag\")])\r\n"));
    assert_colour(&folder.render(&["scene.ron"]), 32, 32, &[1.0, 0.0, 0.0]);
    assert!(manual.text().contains("1.0, 1.0") && manual.workspace.files().is_unsaved(&folder.path().join("b.frag")));
}

#[test]
fn a_pair_and_its_companion_are_renamed_together() {
    let scene = "(objects: [(vertex: \"a.vert\", fragment: \"a.frag\", uniforms: { \"k\": 0.5 })])";
    let fragment = "uniform float k;\nvoid main() { gl_FragColor = vec4(k, 0, 0, 1); }";
    let folder = Folder::with(&[("a.vert", VERTEX), ("a.frag", fragment), ("a.frag.ron", scene)]);
    let mut manual = Manual::open(&folder, "a.frag");
    rename(&mut manual, &folder, "a.frag", "b.frag", Some(["a.vert", "b.vert"]));
    assert_eq!(read(&folder, "b.frag.ron"), scene.replace("\"a.", "\"b."));
    assert_colour(&folder.render(&["b.vert"]), 32, 32, &[0.5, 0.0, 0.0]);
    assert!(manual.workspace.newest_plan().unwrap().is_sound() && !folder.path().join("a.vert").exists());
}

#[test]
fn the_first_file_of_an_empty_folder_runs_and_no_file_is_replaced() {
    let folder = Folder::with(&[("p/notes.txt", "mine")]);
    let mut manual = Manual::open(&folder, "p");
    for name in ["p/notes.txt", "p/shaders/sea.frag"] {
        manual.apply(Command::File(FileCommand::Create(folder.path().join(name))));
    }
    assert_eq!(read(&folder, "p/notes.txt"), "mine");
    assert!(manual.workspace.newest_plan().unwrap().is_sound() && manual.text().contains("gl_FragColor"));
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Config::default() })]

    /// Wherever its files go, a script still finds its shaders, and they their include.
    #[test]
    fn no_moves_break_a_project(moves in prop::collection::vec((0..4usize, 0..4usize, 0..3usize), 1..5)) {
        let folder = web_project();
        let mut manual = Manual::open(&folder, "p");
        let mut names = ["src/main.js", "src/shaders/ball.vert", "src/shaders/ball.frag", "src/lib/half.glsl"].map(|it| format!("p/{it}"));
        for (file, place, stem) in moves {
            let kind = names[file].rsplit('.').next().unwrap();
            let to = format!("p/{}{}.{kind}", ["", "src/", "a b/c/", "src/shaders/"][place], ["ball", "草", "x.y"][stem]);
            rename(&mut manual, &folder, &names[file], &to, None);
            names[file] = to;
            let build = fescue::build::Build::new(&[folder.path().join(&names[0])], &Default::default(), &Disk);
            let runs = |name: &String| build.documents.contains(&folder.path().join(name));
            prop_assert!(build.diagnostics.is_empty() && names.iter().all(runs), "{:?} {:?}", names, build.diagnostics);
            prop_assert!(manual.workspace.newest_plan().unwrap().is_sound());
        }
    }
}
