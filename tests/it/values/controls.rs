//! Which controls there are, how they are grouped, and how they are copied.

use super::SHOW;
use crate::support::Folder;
use crate::workspace::rig::*;
use fescue::workspace::Notation;

#[test]
fn objects_have_their_own_controls_even_where_their_values_are_equal() {
    let scene = |second: &str| {
        format!(
            r#"(objects: [(name: "left", fragment: "a.frag", uniforms: {{ "k": 0.5 }}),
                (name: "right", fragment: "a.frag", uniforms: {{ {second} }})])"#
        )
    };
    let folder = Folder::with(&[("scene.ron", &scene(r#""k": 0.5"#)), ("a.frag", SHOW)]);
    let mut manual = Manual::open(&folder, "scene.ron");
    assert_eq!(["k", "j@right"].map(|name| manual.control(name).object.unwrap()), ["left", "right"]);
    manual.set("k@right", &[0.75]);
    manual.set("j@right", &[1.0]);
    assert_eq!(manual.text_of(&folder, "scene.ron"), scene(r#""k": 0.75, "j": 1"#));
}

#[test]
fn a_picture_goes_to_the_object_whose_sampler_it_is_chosen_for() {
    let scene =
        |second: &str| format!(r#"(objects: [(fragment: "a.frag"), (name: "top", fragment: "a.frag"{second})])"#);
    let shader = "uniform sampler2D map;\nvoid main() { gl_FragColor = texture2D(map, vec2(0.5)); }";
    let folder = Folder::with(&[("scene.ron", &scene("")), ("a.frag", shader)]);
    let file = folder.path().join("red.png");
    image::RgbImage::from_pixel(2, 2, RED.into()).save(&file).unwrap();
    let mut manual = Manual::open(&folder, "scene.ron");
    manual.apply(fescue::workspace::ValueCommand::Texture { sampler: "map@top".into(), file });
    assert_eq!(manual.text_of(&folder, "scene.ron"), scene(r#", textures: { "map": "red.png" }"#));
}

#[test]
fn comments_over_runs_of_declarations_are_headings() {
    let shader = "// My shader, which I wrote on a rainy day in the summer\nuniform float a;\nuniform float b;\n
        // Waves:\nuniform float c; // how high\n// uniform float old;\nuniform float d;\n
        uniform float e;\n// Only this one\nuniform float f;\n
        // ==== 泡 ====\n\nuniform float g;\n\n// a remark\nconst float h = 1.0;
        float wave() { return 0.0; }\nuniform float i;\n// ---------\n// Sky\n// ---------\nuniform float j;
        void main() { gl_FragColor = vec4(0.0); }";
    let folder = Folder::with(&[("a.frag", shader)]);
    let build = Manual::open(&folder, "a.frag").workspace.analysis().unwrap().clone();
    let headings: Vec<_> = build.controls.iter().map(|it| it.heading.as_deref().unwrap_or("-")).collect();
    assert_eq!(headings, ["-", "-", "Waves", "Waves", "-", "-", "泡", "泡", "-", "Sky"]);
}

#[test]
fn the_constants_of_maths_get_no_slider() {
    let shader = "const float PI = 3.14; const float TWO_PI = 6.283185; const float m = 1.5707963; const float DEG2RAD = 0.01745;
        const float tau = 0.5; const float size = 3.142; const float spin = 3.14; void main() { gl_FragColor = vec4(0.0); }";
    let folder = Folder::with(&[("a.frag", shader)]);
    let build = Manual::open(&folder, "a.frag").workspace.analysis().unwrap().clone();
    assert_eq!(build.controls.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["tau", "size", "spin"]);
}

#[test]
fn values_are_copied_in_three_notations_that_read_back() {
    let code = "void main() { gl_FragColor = vec4(tint * k, on ? float(n) : at.x); }";
    let shader =
        format!("uniform float k; uniform int n; uniform bool on; uniform vec3 tint; uniform vec2 at;\n{code}");
    let scene = r#"(objects: [(fragment: "a.frag", uniforms: { "k": 2, "n": -3, "on": true, "tint": (1, 0.1, 0), "at": 0.5 })])"#;
    let folder = Folder::with(&[("scene.ron", scene), ("a.frag", &shader)]);
    let manual = Manual::open(&folder, "scene.ron");
    let controls = &manual.workspace.analysis().unwrap().controls;
    let copy = |notation| manual.workspace.copy_values(controls, notation);
    let json: serde_json::Value = serde_json::from_str(&copy(Notation::Json)).unwrap();
    assert_eq!(json, serde_json::json!({ "k": 2, "n": -3, "on": true, "tint": [1, 0.1, 0], "at": [0.5, 0.5] }));
    assert!(copy(Notation::JavaScript).contains("tint: { value: new THREE.Color(1, 0.1, 0) },\n"));
    assert!(copy(Notation::Glsl).starts_with("const float k = 2.0;\nconst int n = -3;\n"));

    folder.write("b.frag", copy(Notation::Glsl) + code);
    let material =
        format!("new THREE.ShaderMaterial({{ fragmentShader, uniforms: {{ {} }} }});", copy(Notation::JavaScript));
    folder
        .write("c.js", format!("import * as THREE from 'three';\nimport fragmentShader from './a.frag';\n{material}"));
    for name in ["b.frag", "c.js"] {
        let other = Manual::open(&folder, name);
        for control in controls {
            let [a, b] = [other.value(&control.name), control.value()]
                .map(|it| it.iter().map(|it| *it as f32).collect::<Vec<_>>());
            assert_eq!(a, b, "{name}");
        }
    }
}

#[test]
fn the_values_of_several_objects_are_copied_under_their_names() {
    let scene = r#"(objects: [(name: "a \"1\"", fragment: "a.frag", uniforms: { "k": 1 }), (fragment: "a.frag", uniforms: { "j": 2 })])"#;
    let folder = Folder::with(&[("scene.ron", scene), ("a.frag", SHOW)]);
    let workspace = Manual::open(&folder, "scene.ron").workspace;
    let text = workspace.copy_values(&workspace.analysis().unwrap().controls, Notation::Json);
    let wanted = serde_json::json!({ "a \"1\"": { "k": 1, "j": 0 }, "a.frag": { "k": 0, "j": 2 } });
    assert_eq!(serde_json::from_str::<serde_json::Value>(&text).unwrap(), wanted);
}
