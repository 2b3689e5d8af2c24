//! Objects, passes and post-processes that the window adds to a scene.

use crate::models::file::File;
use crate::support::{Folder, assert_colour, difference};
use crate::workspace::rig::{Live, Manual, RED, await_journal, read, solid};
use fescue::scene::edit::{Address, Outline, apply};
use fescue::text::UndoStep;
use fescue::workspace::{Addition, Command, Presentation, SaveCommand, SceneCommand, TextCommand};
use serde_json::json;

fn add(manual: &mut Manual, addition: Addition) {
    manual.apply(SceneCommand::Add { addition, pass: None });
    manual.apply(SaveCommand::SaveAll);
}

#[test]
fn every_addition_runs_with_no_remark_from_an_empty_folder() {
    let folder = Folder::with(&[]);
    std::fs::create_dir(folder.path().join("p")).unwrap();
    let mut manual = Manual::open(&folder, "p");
    let shapes = ["Sphere", "Sphere", "Plane"].map(Addition::Shape);
    for addition in shapes.into_iter().chain([
        Addition::Backdrop,
        Addition::Pass,
        Addition::PostProcess,
        Addition::Bloom,
        Addition::Bloom,
    ]) {
        add(&mut manual, addition.clone());
        assert_eq!(folder.ok(&["check", "p", "--json"]).trim(), "[]", "{addition:?}");
    }
    assert!(read(&folder, "p/scene.ron").contains("fragment: \"sphere-2.frag\""));
    let picture = folder.render(&["p"]);
    let [red, green, blue, _] = picture.get_pixel(32, 28).0;
    assert!(green > red && red > blue, "a green sphere: {red} {green} {blue}");
}

const SPOT: &str =
    "void main() {\n    if (length(gl_FragCoord.xy - 64.0) > 6.0) discard;\n    gl_FragColor = vec4(1.0);\n}\n";
const SPOT_SCENE: &str = "// Night.\r\n(\r\n\tbackground: (0, 0, 0.2), // sky\r\n\tobjects: [\r\n\t\t// The moon.\r\n\t\t(fragment: \"a.frag\"),\r\n\t],\r\n)\r\n";

#[test]
fn a_post_process_keeps_the_picture_and_the_comments_and_bloom_spreads_light() {
    let folder = Folder::with(&[("a.frag", SPOT), ("scene.ron", SPOT_SCENE)]);
    let render = || folder.render(&["scene.ron", "--size", "128x128"]);
    let (before, mut manual) = (render(), Manual::open(&folder, "scene.ron"));
    add(&mut manual, Addition::PostProcess);
    assert_eq!(difference(&before, &render()), 0.0);
    let scene = read(&folder, "scene.ron");
    assert!(["// Night.", "// sky", "\t\t\t\t// The moon."].iter().all(|it| scene.contains(it)), "{scene}");
    assert!(!scene.replace("\r\n", "").contains('\n') && !scene.contains("    "), "{scene}");

    add(&mut manual, Addition::Bloom);
    let picture = render();
    let red = |x| picture.get_pixel(x, 64)[0];
    assert!(red(72) > red(76) && red(76) > 4, "{} {}", red(72), red(76));
    assert_colour(&picture, 4, 4, &[0.0, 0.0, 0.2]);

    for _ in 0..2 {
        let edits = Outline::new(&read(&folder, "scene.ron")).unwrap().remove_post_process().unwrap();
        manual.apply(SceneCommand::Edit { edits, gesture: None });
        manual.apply(SaveCommand::SaveAll);
    }
    let scene = read(&folder, "scene.ron");
    assert!(before == render() && scene.contains("// The moon.") && !scene.contains("passes"), "{scene}");
}

#[test]
fn a_post_process_keeps_the_keys_of_the_background() {
    let scene = r#"(objects: [(fragment: "a.frag")], background: Keys([(0, 0), (2, (0, 0.8, 0))]))"#;
    let folder = Folder::with(&[("a.frag", "void main() { discard; }"), ("scene.ron", scene)]);
    let mut manual = Manual::open(&folder, "scene.ron");
    add(&mut manual, Addition::PostProcess);
    assert_colour(&folder.render(&["scene.ron", "--time", "1"]), 4, 4, &[0.0, 0.4, 0.0]);

    let edits = Outline::new(&read(&folder, "scene.ron")).unwrap().remove_post_process().unwrap();
    manual.apply(SceneCommand::Edit { edits, gesture: None });
    manual.apply(SaveCommand::SaveAll);
    assert!(!read(&folder, "scene.ron").contains("passes"));
    assert_colour(&folder.render(&["scene.ron", "--time", "1"]), 4, 4, &[0.0, 0.4, 0.0]);
}

#[test]
fn copies_get_their_own_names_and_a_removed_pass_takes_its_wires() {
    let scene = r#"(passes: [(buffer: "a", objects: [(name: "x", fragment: "a.frag")])],
        objects: [(fragment: "b.frag", textures: { "t": Depth("a"), "u": Noise })])"#;
    let (outline, first) = (Outline::new(scene).unwrap(), Address::target(Some(0)).field("objects").item(0));
    assert!(
        apply(scene, &outline.copy_object(&first))
            .unwrap()
            .contains(r#""a.frag"), (name: "x-2", fragment: "a.frag")]"#)
    );
    assert_eq!(Outline::new(&apply(scene, &outline.copy_pass(0)).unwrap()).unwrap().buffers(), ["a", "a-2"]);
    assert!(apply(scene, &outline.remove_pass(0)).unwrap().ends_with(r#"textures: { "u": Noise })])"#));

    let folder = Folder::with(&[("b.frag", &format!("uniform sampler2D t, u;\n{}", solid(RED)))]);
    folder.write("scene.ron", apply(scene, &outline.take_object(&first, None)).unwrap());
    assert_colour(&folder.render(&["scene.ron"]), 1, 1, &[1.0, 0.0, 0.0]);
}

#[test]
fn a_model_is_copied_into_the_project_and_a_part_gets_its_own_shaders() {
    let (folder, mut model) = (Folder::with(&[]), File::new());
    for (name, x) in [("trunk", -0.6), ("the leaves", 0.6)] {
        let square = model.square();
        model.place(square, json!({"name": name, "translation": [x, 0, 0]}));
    }
    let outside = folder.write("downloads/My Tree.GLB", model.glb());
    std::fs::create_dir(folder.path().join("p")).unwrap();
    let mut manual = Manual::open(&folder, "p");
    manual.apply(fescue::workspace::ProjectCommand::Open(vec![outside.clone()]));
    manual.apply(SaveCommand::SaveAll);
    let before = folder.render(&["p"]);

    manual.apply(SceneCommand::Import(Address::object(0).field("mesh")));
    manual.apply(SceneCommand::OwnShaders { object: Address::object(0), part: Some("the leaves".into()) });
    manual.apply(SaveCommand::SaveAll);
    std::fs::remove_file(outside).unwrap();
    assert!(before == folder.render(&["p"]));

    folder.write("p/the-leaves.frag", solid(RED));
    let picture = folder.render(&["p"]);
    assert_colour(&picture, 42, 32, &[1.0, 0.0, 0.0]);
    assert_eq!(picture.get_pixel(22, 32), before.get_pixel(22, 32));
}

#[test]
fn added_shaders_outlast_a_crash() {
    let folder = Folder::with(&[("a.frag", SPOT), ("scene.ron", SPOT_SCENE)]);
    Manual::open(&folder, "scene.ron").apply(SceneCommand::Add { addition: Addition::Bloom, pass: None });
    await_journal(&folder);
    let mut manual = Manual::open(&folder, "scene.ron");
    manual.work();
    assert!(manual.workspace.newest_plan().unwrap().is_sound() && manual.workspace.files().unsaved().count() == 4);
}

#[test]
fn each_buffer_has_a_thumbnail() {
    let scene =
        r#"(passes: [(buffer: "halves", objects: [(fragment: "halves.frag")])], objects: [(fragment: "a.frag")])"#;
    let halves = "void main() { gl_FragColor = gl_FragCoord.y > 16.0 ? vec4(0, 1, 0, 1) : vec4(0, 0, 1, 1); }";
    let folder = Folder::with(&[("scene.ron", scene), ("halves.frag", halves), ("a.frag", &solid(RED))]);
    let mut live = Live::open(&folder, "scene.ron");
    live.until_colour(RED);
    let start = std::time::Instant::now();
    let picture = loop {
        live.apply(Command::Present(Presentation {
            size: [32, 32],
            buffer_height: Some(8),
            ..Presentation::default()
        }));
        if let Some(miniature) = live.ask(|it| it.output().buffer_pictures.get("halves").cloned()) {
            break miniature.picture;
        }
        assert!(start.elapsed() < crate::workspace::rig::PATIENCE);
        std::thread::sleep(std::time::Duration::from_millis(5));
    };
    assert_eq!(picture.size, [8, 8]);
    assert_eq!([picture.pixels[0], picture.pixels[63]].map(u32::to_ne_bytes), [[0, 255, 0, 255], [0, 0, 255, 255]]);
}

#[test]
fn untouched_new_shaders_come_and_go_with_their_objects() {
    let folder = Folder::with(&[("a.frag", SPOT), ("scene.ron", SPOT_SCENE)]);
    let (mut manual, path) = (Manual::open(&folder, "scene.ron"), folder.path().join("scene.ron"));
    manual.apply(SceneCommand::Add { addition: Addition::Bloom, pass: None });
    let with_bloom = manual.workspace.scene().unwrap().1.to_string();
    for (text, unsaved) in [(SPOT_SCENE.to_owned(), 0), (with_bloom, 4)] {
        manual.apply(TextCommand::ShowFile(path.clone()));
        manual.edit(|buffer| _ = buffer.set_text(&text, UndoStep::Alone));
        assert_eq!(manual.workspace.files().unsaved().count(), unsaved);
        assert!(manual.workspace.newest_plan().unwrap().is_sound());
    }
}

#[test]
fn presets_and_likenesses_follow_an_objects_new_name() {
    let scene = r#"(objects: [(name: "oak"), (name: "oaks", like: "oak")],
        presets: { "oak": { "k@oak": 1, "k@oak: leaves": 2, "k@oaks": 3 } })"#;
    let edits = Outline::new(scene).unwrap().rename_object(&Address::object(0), "elm");
    let wanted = r#"(objects: [(name: "elm"), (name: "oaks", like: "elm")],
        presets: { "oak": { "k@elm": 1, "k@elm: leaves": 2, "k@oaks": 3 } })"#;
    assert_eq!(apply(scene, &edits).unwrap(), wanted);
}

#[test]
fn a_first_plane_is_not_seen_from_its_edge() {
    let folder = Folder::with(&[("p/notes.txt", "")]);
    add(&mut Manual::open(&folder, "p"), Addition::Shape("Plane"));
    assert!(folder.render(&["p"]).get_pixel(32, 34)[1] > 100);
}
