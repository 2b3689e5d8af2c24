//! What 0.2.0 and 0.3.0 left in the state folder: values, ties, choices and unsaved text.

use super::SHOW;
use crate::support::{Folder, assert_colour};
use crate::workspace::rig::*;
use fescue::workspace::{SaveCommand, Tie};
use serde_json::{Value, json};

/// Writes the project's file in the state folder as those releases did, with these fields changed.
fn remember_fields(folder: &Folder, name: &str, fields: Value) {
    drop(Manual::open(folder, name));
    let file = std::fs::read_dir(folder.path().join(".state/projects")).unwrap().next().unwrap().unwrap().path();
    let mut stored = json!({
        "version": 1, "paths": [folder.path().join(name)], "values": {},
        "tempo": { "rate": 1.0, "looping": false, "span": [0.0, 10.0] },
        "textures": {}, "mesh": null, "dialect": null, "choice": 0, "on_grass": false, "crashed": false
    });
    stored.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    std::fs::write(file, stored.to_string()).unwrap();
}

fn remember(folder: &Folder, name: &str, values: Value) {
    remember_fields(folder, name, json!({ "values": values }));
}

#[test]
fn remembered_values_become_unsaved_edits_of_the_objects_that_had_them() {
    let scene = |values: [&str; 3]| {
        let objects = ["a", "b", "c"]
            .iter()
            .zip(values)
            .map(|(name, values)| format!("(name: \"{name}\", fragment: \"a.frag\", uniforms: {{ {values} }}),\n"));
        format!("(objects: [\n{}])", objects.collect::<String>())
    };
    let folder = Folder::with(&[
        ("scene.ron", &scene([r#""k": 0.1, "j": 1"#, r#""k": 0.1, "j": 2"#, r#""k": 0.3, "j": 3"#])),
        ("a.frag", SHOW),
    ]);
    let values = json!({
        "k": { "value": [0.6], "default": [0.1] },
        "k@c": { "value": [0.3], "default": [0.3], "rebuilds": false, "tie": { "Clock": { "rate": [0.5] } } },
        "j": { "value": [9.0], "default": [5.0], "rebuilds": false, "tie": null },
    });
    remember(&folder, "scene.ron", values);
    let mut manual = Manual::open(&folder, "scene.ron");
    let carried = scene([r#""k": 0.6, "j": 1"#, r#""k": 0.6, "j": 2"#, r#""k": Time(scale: 0.5), "j": 3"#]);
    assert_eq!(manual.text_of(&folder, "scene.ron"), carried);
    assert!(manual.workspace.notice().unwrap().text.contains("remembered values are now in scene.ron"));
    manual.apply(SaveCommand::Save);
    assert_eq!(read(&folder, "scene.ron"), carried);
    assert!(manual.workspace.tuning().values.is_empty());
}

#[test]
fn a_remembered_colour_is_known_by_a_default_of_many_digits() {
    let script = "import * as THREE from 'three';\nnew THREE.ShaderMaterial({ uniforms: { deep: { value: new THREE.Color('#186691') } },
        fragmentShader: `uniform vec3 deep; void main() { gl_FragColor = vec4(deep, 1.0); }` });";
    let folder = Folder::with(&[("main.js", script)]);
    let default = [0.009134058972826209, 0.1328683257311731, 0.2831487684477432];
    remember(&folder, "main.js", json!({ "deep": { "value": [1.0, default[1], default[2]], "default": default } }));
    assert_eq!(Manual::open(&folder, "main.js").text(), script.replace("#186691", "#ff6691"));
}

#[test]
fn a_remembered_value_of_a_lone_shader_is_saved_in_a_new_scene() {
    let folder = Folder::with(&[("a.frag", SHOW)]);
    remember(&folder, "a.frag", json!({ "k": { "value": [0.6], "default": [0.0] } }));
    let mut manual = Manual::open(&folder, "a.frag");
    assert!(manual.workspace.is_unsaved());
    manual.apply(SaveCommand::Save);
    assert_colour(&folder.render(&["a.frag"]), 9, 9, &[0.6, 0.0, 1.0]);
}

#[test]
fn a_colour_from_before_scripts_were_decoded_keeps_the_hex_that_was_picked() {
    let script = "import * as THREE from 'three';\nnew THREE.ShaderMaterial({ uniforms: { deep: { value: new THREE.Color(0x336699) } },
        fragmentShader: `uniform vec3 deep; void main() { gl_FragColor = vec4(deep, 1.0); }` });";
    let opened = |default: [f64; 3]| {
        let folder = Folder::with(&[("main.js", script)]);
        remember(&folder, "main.js", json!({ "deep": { "value": [0.8, 0.4, 0.2], "default": default } }));
        Manual::open(&folder, "main.js").text()
    };
    assert_eq!(opened([0.2, 0.4, 0.6]), script.replace("0x336699", "0xcc6633"));
    assert_eq!(opened([0.2, 0.4, 0.8]), script, "the script's colour was edited since");
}

#[test]
fn a_value_wins_over_a_guess_that_its_release_did_not_make() {
    let shader = "uniform float uGain; uniform vec3 uColor; uniform float uScale = 0.5; out vec4 o;
        void main() { o = TDOutputSwizzle(vec4(uGain, uColor.g, uScale, 1.0)); }";
    let folder = Folder::with(&[("a.frag", shader)]);
    let values = json!({
        "uGain": { "value": [0.4], "default": [0.0] },
        "uColor": { "value": [0.0, 0.2, 0.0], "default": [0.0, 0.0, 0.0] },
        "uScale": { "value": [0.9], "default": [0.0] },
    });
    remember(&folder, "a.frag", values);
    Manual::open(&folder, "a.frag").apply(SaveCommand::Save);
    assert_colour(&folder.render(&["a.frag"]), 9, 9, &[0.4, 0.2, 0.5]);
}

#[test]
fn every_kind_of_value_reaches_the_picture_after_a_save() {
    let shader = "uniform vec2 aim; uniform float filter, list[2]; uniform int count = 1; uniform bool on;
        uniform sampler2D image;
        void main() {
            gl_FragColor = gl_FragCoord.x < 32.0 ? vec4(aim.y, filter, list[1], 1)
                : vec4(float(count) / 10.0, on, texture2D(image, vec2(0.5)).b, 1);
        }";
    let folder = Folder::with(&[("a.frag", shader)]);
    let picture = folder.path().join("my picture.png");
    image::RgbImage::from_pixel(2, 2, [0, 0, 51].into()).save(&picture).unwrap();
    let tuned =
        |value: &[f64], default: &[f64]| json!({ "value": value, "default": default, "rebuilds": false, "tie": null });
    let (from, to) = (vec![0.0, 0.2], vec![1.0, 1.0]);
    let values = json!({
        "aim": { "value": [0.0, 0.0], "default": [0.0, 0.0], "tie": { "Mouse": { "from": from, "to": to } } },
        "filter_fe": tuned(&[0.4], &[0.0]),
        "list": tuned(&[0.1, 0.8], &[0.0, 0.0]),
        "count": tuned(&[3.0], &[1.0]),
        "on": tuned(&[1.0], &[0.0]),
    });
    remember_fields(&folder, "a.frag", json!({ "values": values, "textures": { "image": picture } }));
    let mut manual = Manual::open(&folder, "a.frag");
    manual.apply(SaveCommand::Save);
    assert_eq!(manual.workspace.setting(&manual.control("aim")).tie, Some(Tie::Mouse { from, to }));
    let picture = folder.render(&["a.frag"]);
    // The pointer starts in the middle.
    assert_colour(&picture, 9, 9, &[0.6, 0.4, 0.8]);
    assert_colour(&picture, 50, 9, &[0.3, 1.0, 0.2]);
}

#[test]
fn a_unity_property_and_a_toggle_go_into_the_properties() {
    let shader = r#"Shader "a" { Properties { _Tint ("Tint", Color) = (1, 1, 1, 1)
        [Toggle(BLUE)] _Blue ("Blue", Float) = 0 }
        SubShader { Pass { CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        #pragma shader_feature BLUE
        float4 _Tint;
        float4 vert(float4 at : POSITION) : SV_POSITION { return UnityObjectToClipPos(at); }
        float4 frag() : SV_Target {
        #ifdef BLUE
            return float4(_Tint.rg, 1, 1);
        #endif
            return float4(_Tint.rg, 0, 1);
        }
        ENDCG } } }"#;
    let folder = Folder::with(&[("a.shader", shader)]);
    let values = json!({
        "_Tint": { "value": [0.2, 0.6, 1.0, 1.0], "default": [1.0, 1.0, 1.0, 1.0], "rebuilds": false, "tie": null },
        "_Blue": { "value": [1.0], "default": [0.0], "rebuilds": true, "tie": null },
    });
    remember(&folder, "a.shader", values);
    Manual::open(&folder, "a.shader").apply(SaveCommand::Save);
    assert_eq!(read(&folder, "a.shader"), shader.replace("(1, 1, 1, 1)", "(0.2, 0.6, 1, 1)").replace("= 0 }", "= 1 }"));
    assert_colour(&folder.render(&["a.shader"]), 32, 32, &[0.2, 0.6, 1.0]);
}

#[test]
fn the_host_the_pair_the_field_and_the_tempo_are_as_they_were_left() {
    let script = |id: &str| format!("<script id='{id}' type='x-shader/x-fragment'>{}</script>", SHOW.replace('k', id));
    let folder = Folder::with(&[("a.html", &[script("first"), script("second")].concat())]);
    let tempo = json!({ "rate": -0.5, "looping": true, "span": [2.0, 3.0] });
    let values = json!({ "second": { "value": [0.6], "default": [0.0] } });
    remember_fields(&folder, "a.html", json!({ "choice": 1, "dialect": "glsl", "tempo": tempo, "values": values }));
    let manual = Manual::open(&folder, "a.html");
    assert_eq!(manual.value("second"), [0.6]);
    assert_eq!(manual.workspace.analysis().unwrap().source.options.dialect.as_deref(), Some("glsl"));
    assert_eq!(json!(manual.workspace.tuning().tempo), tempo);

    let vertex = "void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }";
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", SHOW)]);
    remember_fields(&folder, "a.vert", json!({ "on_grass": true }));
    let mut manual = Manual::open(&folder, "a.vert");
    let plan = manual.workspace.analysis().unwrap().prepare(&Default::default()).unwrap().plan;
    assert!(plan.draws().any(|(_, draw)| draw.instances.is_some()));
    manual.apply(SaveCommand::Save);
    assert!(!manual.workspace.is_unsaved());
}

/// In 0.2.0 the example's values were initialisers, and the unsaved text began from that.
#[test]
fn unsaved_text_of_an_example_that_has_changed_since_is_merged_with_it() {
    let path = "example:grass/grass.vert";
    let today = fescue::project::read_text(path.as_ref()).unwrap();
    let base = today.replace("float power;", "float power = 10.0;").replace("float speed;", "float speed = 2.0;");
    assert_ne!(base, *today);
    let unsaved = format!("{base}// mine\n");
    let header = json!({ "version": 1, "path": path, "text_bytes": unsaved.len() });
    let entry = format!("{header}\n{unsaved}{base}");
    let folder = Folder::with(&[(".state/unsaved/editor-a/lock", ""), (".state/unsaved/editor-a/1.txt", &entry)]);
    let manual = Manual::open(&folder, "example:grass");
    assert_eq!(manual.text(), format!("{today}// mine\n"));
    assert_eq!(manual.value("power"), [10.0]);
}
