//! A scene that is made from what is open gives the same picture.

use crate::support::{Folder, assert_colour};
use crate::workspace::rig::{Manual, await_journal, read};
use fescue::build::Options;
use fescue::scene::edit::{Address, Edit};
use fescue::workspace::{Answer, ProjectCommand, SaveCommand, SceneCommand, TextCommand};

const VERTEX: &str =
    "varying vec2 v;\nvoid main() { v = uv; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }";
const FRAGMENT: &str = "varying vec2 v;\nuniform float k;\nvoid main() { gl_FragColor = vec4(v, k, 0.5); }";
const SCRIPT: &str = "import * as THREE from 'three';
import vertexShader from './a.vert';
import fragmentShader from './a.frag';
const dim = new THREE.ShaderMaterial({ vertexShader, fragmentShader, uniforms: { k: { value: 0.25 } } });
const lit = new THREE.ShaderMaterial({ vertexShader, fragmentShader, side: THREE.BackSide, uniforms: { k: { value: 1 } } });";
const TOY: &str = r#"{"Shader": {"renderpass": [
    {"type": "image", "inputs": [{"channel": 0, "type": "buffer", "id": "257"}],
     "code": "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy); }"},
    {"type": "buffer", "outputs": [{"id": "257"}], "inputs": [{"channel": 0, "type": "buffer", "id": "257"}],
     "code": "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, vec2(0)) + vec4(0.01, p / 99., 0); }"}]}}"#;
const ISF: &str = r#"/*{ "INPUTS": [{"NAME": "gain", "TYPE": "float", "DEFAULT": 0.02}],
    "PASSES": [{"TARGET": "sum", "PERSISTENT": true, "FLOAT": true}] }*/
void main() { gl_FragColor = IMG_THIS_PIXEL(sum) + vec4(gain * isf_FragNormCoord, 0, 1); }"#;
const UNITY: &str = r#"Shader "a" { Properties { _K ("K", Float) = 0.5 } SubShader { Pass { CGPROGRAM
#pragma vertex vert_img
#pragma fragment frag
#include "UnityCG.cginc"
float _K;
fixed4 frag(v2f_img i) : SV_Target { return fixed4(i.uv, _K, 0.2); }
ENDCG } } }"#;
const VIEWER: &str = "uniform sampler2D u_buffer0;\nuniform vec2 u_resolution;\nvoid main() {\n#ifdef BUFFER_0
gl_FragColor = vec4(gl_FragCoord.xy / u_resolution, 0, 1);\n#else\ngl_FragColor = texture2D(u_buffer0, gl_FragCoord.yx / u_resolution);\n#endif\n}";
const TWIGL: &str = "o = texture(b, FC.xy / r) + vec4(0.02, FC.xy / r * 0.02, 0);";

fn files() -> Folder {
    let folder = Folder::with(&[
        ("a.vert", VERTEX),
        ("a.frag", FRAGMENT),
        ("main.js", SCRIPT),
        ("toy.json", TOY),
        ("sum.fs", ISF),
        ("a.shader", UNITY),
        ("viewer.frag", VIEWER),
        ("twigl.frag", TWIGL),
        (
            "picture.frag",
            "uniform float k;\nvoid mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / 20.) * SHARE + k; }",
        ),
    ]);
    let lab = "Tags { \"RenderPipeline\" = \"UniversalPipeline\" } GrabPass {} Pass { Stencil { Ref 1 Comp Equal }";
    folder.write("glass.shader", UNITY.replace("Pass {", lab));
    let picture = image::RgbaImage::from_fn(4, 4, |x, y| [x as u8 * 60, y as u8 * 60, 0, 255].into());
    picture.save(folder.path().join("leaf.png")).unwrap();
    folder
}

#[track_caller]
fn same_picture(name: &str, options: impl Fn(&Folder) -> Options, arguments: &[&str]) -> String {
    let folder = files();
    let mut manual = Manual::open(&folder, "example:blank");
    manual.apply(ProjectCommand::Launch(vec![folder.path().join(name)], options(&folder).into()));
    let before = folder.render(&[&[name, "--time", "0.2"], arguments].concat());
    assert!(before.pixels().any(|pixel| pixel != before.get_pixel(0, 0)), "{name} shows nothing");
    manual.apply(SceneCommand::Make);
    let (path, scene) = manual.workspace.scene().map(|(path, text)| (path.to_owned(), text)).unwrap();
    assert!(!path.exists());
    manual.apply(SaveCommand::SaveAll);
    for opened in [path.to_str().unwrap(), name] {
        assert!(before == folder.render(&[opened, "--time", "0.2"]), "{opened} differs: {scene}");
    }
    scene.to_string()
}

#[test]
fn each_kind_of_file_keeps_its_picture() {
    for name in ["main.js", "toy.json", "sum.fs", "a.shader", "viewer.frag", "twigl.frag"] {
        let scene = same_picture(name, |_| Options::default(), &[]);
        assert!(scene.contains(&format!("from: \"{name}")), "{scene}");
    }
}

#[test]
fn a_material_keeps_its_background_and_what_stands_in_for_other_objects() {
    let scene = same_picture("glass.shader", |_| Options::default(), &[]);
    assert!(scene.contains("from: \"glass.shader\"") && scene.contains("background: (0.16"), "{scene}");
}

#[test]
fn the_options_go_into_the_scene() {
    let set = vec![("k".to_owned(), vec![0.25])];
    let pair = |_: &Folder| Options { mesh: Some("torus".into()), set: set.clone(), ..Options::default() };
    let scene = same_picture("a.frag", pair, &["--mesh", "torus", "--set", "k=0.25"]);
    assert!(
        scene.contains(r#"(vertex: "a.vert", fragment: "a.frag", mesh: Torus, uniforms: { "k": 0.25 })"#),
        "{scene}"
    );

    let toy = |folder: &Folder| Options {
        textures: vec![("iChannel0".into(), folder.path().join("leaf.png"))],
        defines: vec![("SHARE".into(), "0.5".into())],
        set: set.clone(),
        ..Options::default()
    };
    same_picture("picture.frag", toy, &["--texture", "iChannel0=leaf.png", "-D", "SHARE=0.5", "--set", "k=0.25"]);
}

#[test]
fn a_scripts_material_is_named_and_the_objects_values_win() {
    let folder = files();
    let mut manual = Manual::open(&folder, "example:blank");
    manual.apply(ProjectCommand::Launch(
        vec![folder.path().join("main.js")],
        Options { choice: 1, ..Options::default() }.into(),
    ));
    manual.apply(SceneCommand::Make);
    manual.apply(SaveCommand::SaveAll);
    let scene = read(&folder, "main-1.ron");
    assert!(scene.contains("(from: \"main.js#lit\")"), "{scene}");
    assert_eq!(folder.render(&["main-1.ron"]).get_pixel(32, 32)[2], 255);
    folder.write("scene.ron", scene.replace("lit\"", "lit\", uniforms: { \"k\": 0.2 }"));
    assert_eq!(folder.render(&["scene.ron"]).get_pixel(32, 32)[2], 51);
    folder.write("scene.ron", scene.replace("#lit", "#lot"));
    assert!(folder.fails(&["check", "scene.ron"]).contains("`lot`"));
    folder.write("scene.ron", "(objects: [(from: \"scene.ron\")])");
    assert!(folder.fails(&["check", "scene.ron"]).contains("no scene"));
}

#[test]
fn two_objects_from_one_file_have_their_own_buffers() {
    let folder = files();
    let scene = r#"(passes: [(buffer: "first", objects: [(from: "sum.fs", uniforms: { "gain": 0.5 })])],
        objects: [(from: "sum.fs", uniforms: { "gain": 0.1 })])"#;
    folder.write("scene.ron", scene);
    // Three frames of a tenth, at the top right.
    assert_colour(&folder.render(&["scene.ron", "--time", "0.034"]), 63, 63, &[0.3, 0.3, 0.0]);
}

fn set_k() -> SceneCommand {
    let edits = vec![Edit::Set(Address::object(0).field("uniforms").key("k"), "0.75".into())];
    SceneCommand::Edit { edits, gesture: None }
}

#[test]
fn an_edit_makes_a_scene_and_closing_it_unsaved_goes_back() {
    let folder = files();
    let (mut manual, scene) = (Manual::open(&folder, "a.frag"), folder.path().join("a.frag.ron"));
    manual.apply(set_k());
    assert!(manual.workspace.scene().is_some_and(|(path, text)| path == scene && text.contains("\"k\": 0.75")));
    assert_eq!(manual.workspace.analysis().unwrap().scene.as_ref(), Some(&scene));
    assert_eq!(manual.text(), FRAGMENT);

    manual.apply(TextCommand::ShowFile(scene.clone()));
    manual.apply(SaveCommand::Close(None));
    manual.apply(SaveCommand::Answer(Answer::DoNotSave));
    assert!(manual.workspace.scene().is_none() && !scene.exists());
    assert!(manual.workspace.newest_plan().unwrap().is_sound());
}

#[test]
fn a_new_scene_outlasts_a_crash() {
    let folder = files();
    Manual::open(&folder, "a.frag").apply(set_k());
    await_journal(&folder);
    let manual = Manual::open(&folder, "a.frag");
    assert!(manual.workspace.scene().is_some_and(|(_, text)| text.contains("\"k\": 0.75")));
}

#[test]
fn include_folders_and_the_grass_field_go_into_the_scene() {
    let folder = files();
    for (example, copy) in [("grass.vert", "a.vert"), ("grass.frag", "a.frag"), ("light.glsl", "lib/light.glsl")] {
        folder.write(copy, fescue::project::read_text(format!("example:grass/{example}").as_ref()).unwrap());
    }
    let set = vec![("power".into(), vec![10.0]), ("speed".into(), vec![2.0])];
    let options =
        Options { include_folders: vec![folder.path().join("lib")], on_grass: true, set, ..Options::default() };
    let before = folder.render(&["example:grass"]);
    let mut manual = Manual::open(&folder, "example:blank");
    manual.apply(ProjectCommand::Launch(vec![folder.path().join("a.frag")], options.into()));
    manual.apply(SceneCommand::Make);
    manual.apply(SaveCommand::SaveAll);
    assert!(before == folder.render(&["a.frag"]), "{}", read(&folder, "a.frag.ron"));
    assert_eq!(folder.ok(&["check", "a.frag", "--json"]).trim(), "[]");
}
