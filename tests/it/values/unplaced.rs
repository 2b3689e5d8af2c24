//! Values that no file has a place for, and those of a capture.

use super::SHOW;
use crate::support::{Folder, assert_colour};
use crate::workspace::rig::*;
use fescue::plan::AudioValue;
use fescue::workspace::{Answer, Command, ProjectCommand, Prompt, SaveCommand, Tie, ValueCommand};

#[test]
fn the_first_save_makes_a_scene_that_opens_for_the_shader() {
    let shader = "uniform float k, j; uniform sampler2D image;\nvoid main() { gl_FragColor = vec4(k, j, texture2D(image, vec2(0.5)).b, 1.0); }";
    let folder = Folder::with(&[("a.frag", shader), ("b.frag", SHOW)]);
    image::RgbImage::from_pixel(2, 2, [0, 0, 51].into()).save(folder.path().join("dim.png")).unwrap();
    let mut manual = Manual::open(&folder, "a.frag");
    manual.set("k", &[0.25]);
    manual.set("k", &[0.5]);
    manual.tie("j", Some(Tie::Clock { rate: vec![0.25] }));
    manual.apply(ValueCommand::Texture { sampler: "image".into(), file: folder.path().join("dim.png") });
    assert!(manual.workspace.is_unsaved() && manual.is_changed("k") && manual.workspace.scene().is_none());

    manual.apply(SaveCommand::Save);
    assert!(!manual.workspace.is_unsaved() && !manual.is_changed("k"));
    assert_eq!(read(&folder, "a.frag"), shader);
    assert_colour(&folder.render(&["a.frag", "--time", "3"]), 9, 9, &[0.5, 0.75, 0.2]);
    assert_colour(&folder.render(&["b.frag"]), 9, 9, &[0.0, 0.0, 1.0]);

    // The steps from before the save still count.
    (0..2).for_each(|_| manual.apply(Command::Undo));
    assert_eq!((manual.value("k"), manual.workspace.setting(&manual.control("j")).tie), (vec![0.25], None));
    drop(manual);
    std::fs::remove_dir_all(folder.path().join(".state")).unwrap();
    assert_eq!(Manual::open(&folder, "a.frag").value("k"), [0.5]);
}

#[test]
fn closing_asks_about_them_and_a_crash_keeps_them() {
    let folder = Folder::with(&[("a.frag", SHOW)]);
    let quit = |answer| {
        let mut manual = Manual::open(&folder, "a.frag");
        manual.set("k", &[0.5]);
        manual.apply(ProjectCommand::Quit);
        assert!(matches!(manual.workspace.prompt(), Some(Prompt::Close(paths)) if paths[0].ends_with("a.frag.ron")));
        manual.apply(SaveCommand::Answer(answer));
        let has_quit = manual.workspace.has_quit();
        drop(manual);
        (has_quit, Manual::open(&folder, "a.frag").value("k")[0], folder.path().join("a.frag.ron").exists())
    };
    assert_eq!(quit(Answer::DoNotSave), (true, 0.0, false));
    assert_eq!(quit(Answer::Cancel), (false, 0.5, false));
    assert_eq!(quit(Answer::SaveFirst), (true, 0.5, true));
}

#[test]
fn in_a_capture_a_value_goes_to_the_script_too_if_that_says_what_was_captured() {
    let script =
        "import * as THREE from 'three';\nimport fragmentShader from './a.frag';\nimport other from './b.frag';
        new THREE.ShaderMaterial({ fragmentShader: other, uniforms: { k: { value: 0.25 } } });
        new THREE.ShaderMaterial({ fragmentShader, uniforms: { k: { value: 0.25 }, j: { value: 0.1 } } }); // mine";
    let scene = r#"(version: 2, page: (address: "http://localhost:5173/", root: "../site"),
        objects: [(name: "pond", fragment: "../site/a.frag", uniforms: { "k": 0.25, "j": 0.9 })])"#;
    let folder = Folder::with(&[
        ("site/index.html", r#"<script type="module" src="main.js"></script>"#),
        ("site/main.js", script),
        ("site/a.frag", SHOW),
        ("site/b.frag", SHOW),
        ("capture/scene.ron", scene),
    ]);
    let mut manual = Manual::open(&folder, "capture/scene.ron");
    for (name, value) in [("k", 0.5), ("k", 0.75), ("j", 0.2)] {
        manual.set(name, &[value]);
    }
    manual.apply(SaveCommand::Save);
    assert_eq!(read(&folder, "site/main.js"), script.replace("0.25 }, j", "0.75 }, j"));
    assert_eq!(read(&folder, "capture/scene.ron"), scene.replace("0.25", "0.75").replace("0.9", "0.2"));
    (0..2).for_each(|_| manual.apply(Command::Undo));
    assert_eq!(manual.text_of(&folder, "site/main.js"), script.replace("0.25 }, j", "0.50 }, j"));
    assert_eq!(manual.value("k"), [0.5]);
    manual.set("k", &[0.125]);
    manual.apply(ValueCommand::Reset("k".into()));
    assert_eq!(manual.text_of(&folder, "site/main.js"), read(&folder, "site/main.js"));
}

#[test]
fn in_a_capture_the_colours_of_the_script_keep_their_pickers_whatever_their_names() {
    let script = "import * as THREE from 'three';\nimport fragmentShader from './a.frag';
        new THREE.ShaderMaterial({ fragmentShader, uniforms: { deep: { value: new THREE.Color('#ff8000') },
            sky: { value: new THREE.Color(0.1, 0.2, 0.3) }, wind: { value: new THREE.Vector3(0.1, 0.2, 0.3) } } });";
    let scene = r#"(version: 2, page: (address: "index.html", root: "../site"), objects: [(fragment: "../site/a.frag",
        uniforms: { "deep": (1, 0.2158605, 0), "sky": (0.1, 0.2, 0.3), "wind": (0.1, 0.2, 0.3) })])"#;
    let folder = Folder::with(&[
        ("site/index.html", r#"<script type="module" src="main.js"></script>"#),
        ("site/main.js", script),
        ("site/a.frag", "uniform vec3 deep, sky, wind;\nvoid main() { gl_FragColor = vec4(deep + sky + wind, 1.0); }"),
        ("capture/scene.ron", scene),
    ]);
    let mut manual = Manual::open(&folder, "capture/scene.ron");
    let pickers = |manual: &Manual| {
        let (build, controls) =
            (manual.workspace.analysis().unwrap(), ["deep", "sky", "wind"].map(|it| manual.control(it)));
        controls.map(|control| (control.shape().unwrap().colour, build.is_decoded(&control)))
    };
    let wanted = [(true, true), (true, false), (false, false)];
    assert_eq!(pickers(&manual), wanted);
    manual.set("deep", &[0.0, 0.2158605, 1.0]);
    assert_eq!(manual.text_of(&folder, "site/main.js"), script.replace("#ff8000", "#0080ff"));
    assert_eq!(pickers(&manual), wanted);
}

#[test]
fn a_tie_is_saved_with_as_many_numbers_as_its_uniform_has() {
    let shader = "uniform float k; uniform vec2 at;\nvoid main() { gl_FragColor = vec4(k, at, 1.0); }";
    let folder = Folder::with(&[("a.frag", shader)]);
    let mut manual = Manual::open(&folder, "a.frag");
    manual.tie("k", Some(Tie::Sound { level: AudioValue::Low, from: vec![0.25], to: vec![0.75] }));
    manual.tie("at", Some(Tie::Clock { rate: vec![2.0, 0.0] }));
    manual.apply(SaveCommand::Save);
    let scene = read(&folder, "a.frag.ron");
    assert!(scene.contains("Low(scale: 0.5, offset: 0.25)"), "{scene}");
    assert!(scene.contains("Time(scale: (2, 0), offset: (0, 0))"), "{scene}");
}
