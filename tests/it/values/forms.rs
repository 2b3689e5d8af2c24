//! Each kind of file takes a slider's value where it is written, and in the form that it has.

use super::SHOW;
use crate::support::{Folder, assert_colour};
use crate::workspace::rig::*;
use fescue::workspace::{Command, Presentation, SaveCommand, Tie, ValueCommand};
use proptest::prelude::*;

/// Opens `file` with `before` in the place of its `§`, and sets one value. Undo must bring back every byte, and a reset the value.
#[track_caller]
fn check(files: &[(&str, &str)], before: &str, name: &str, value: &[f64], after: &str) {
    let (file, template) = files[0];
    let folder = Folder::with(files);
    folder.write(file, template.replace('§', before));
    let mut manual = Manual::open(&folder, file);
    manual.set(name, value);
    assert_eq!(manual.text_of(&folder, file), template.replace('§', after), "from {before}");
    assert!(manual.workspace.tuning().values.is_empty() && manual.is_changed(name), "{before}");
    let read = manual.control(name).value();
    assert!(read.iter().zip(value).all(|(a, b)| (a - b).abs() < 0.003), "{after} is read as {read:?}");
    assert_eq!(read.len(), value.len());

    manual.apply(Command::Undo);
    assert_eq!(manual.text_of(&folder, file), template.replace('§', before));
    manual.apply(Command::Redo);
    manual.apply(ValueCommand::Reset(name.into()));
    assert!(!manual.is_changed(name) && manual.workspace.analysis().unwrap().is_sound(), "{before}");
    assert!(!manual.text_of(&folder, file).contains("value:  }"), "{before}");
}

const TYPES: &str =
    "uniform float k; uniform int n; uniform bool on; uniform vec2 at; uniform vec3 tint; uniform vec4 glow;
void main() { gl_FragColor = glow + vec4(tint + k + float(n) + float(on) + at.x, 1.0); }";

#[test]
fn a_scene_keeps_its_forms_and_its_comments() {
    let scene = "(objects: [(\r\n  fragment: \"a.frag\", // 池\r\n  uniforms: { § },\r\n)])\r\n";
    let cases: &[(&str, &str, &[f64], &str)] = &[
        (r#""k": /* low */ 0.50"#, "k", &[0.7], r#""k": /* low */ 0.70"#),
        (r#""k": 3"#, "k", &[-2.5], r#""k": -2.5"#),
        (r#""k": 3"#, "k", &[4.0], r#""k": 4"#),
        (r#""k": 0.21586050"#, "k", &[0.5], r#""k": 0.5"#),
        (r#""k": 1_000"#, "k", &[5.0], r#""k": 5"#),
        (r#""n": 3"#, "n", &[7.0], r#""n": 7"#),
        (r#""on": false"#, "on", &[1.0], r#""on": true"#),
        (r#""at": [1.0, /* y */ -2]"#, "at", &[1.0, 3.0], r#""at": [1.0, /* y */ 3]"#),
        (r#""at": 1"#, "at", &[1.0, 2.0], r#""at": (1, 2)"#),
        (r##""tint": "#F80""##, "tint", &[0.2, 0.4, 1.0], r##""tint": "#3366FF""##),
        (r##""tint": "#ff8000""##, "tint", &[2.0, 0.5, 0.0], r#""tint": (2, 0.5, 0)"#),
        (r##""glow": "#ff0000""##, "glow", &[1.0, 0.0, 0.0, 0.2], r##""glow": "#ff000033""##),
        (r#""k": 1"#, "n", &[2.0], r#""k": 1, "n": 2"#),
    ];
    for (before, name, value, after) in cases {
        check(&[("scene.ron", scene), ("a.frag", TYPES)], before, name, value, after);
    }
}

#[test]
fn a_script_keeps_its_literals() {
    let script = "import * as THREE from 'three';\nimport fragmentShader from './a.frag';\n§\n";
    let material = |entry: &str| format!("new THREE.ShaderMaterial({{ fragmentShader, uniforms: {{ {entry} }} }});");
    // sRGB's 0x33 and 0x66 as linear light.
    let linear: &[f64] = &[0.0331, 0.1329, 1.0];
    let cases: &[(&str, &str, &[f64], &str)] = &[
        ("k: { value: .5 }", "k", &[0.25], "k: { value: .25 }"),
        ("k: { value: -1 }", "k", &[2.0], "k: { value: 2 }"),
        ("k: new THREE.Uniform(1.0)", "k", &[-3.0], "k: new THREE.Uniform(-3.0)"),
        ("k: { value: Math.PI / 4 }", "k", &[0.9], "k: { value: 0.9 }"),
        ("k: { value: 1 }", "on", &[1.0], "on: { value: true }, k: { value: 1 }"),
        ("on: { value: false }", "on", &[1.0], "on: { value: true }"),
        ("at: { value: [1, 2] }", "at", &[1.0, 2.5], "at: { value: [1, 2.5] }"),
        ("at: { value: { x: 1, y: 2 } }", "at", &[3.0, 2.0], "at: { value: { x: 3, y: 2 } }"),
        ("at: { value: new THREE.Vector2() }", "at", &[0.5, 0.0], "at: { value: new THREE.Vector2(0.5, 0) }"),
        (
            "tint: { value: new THREE.Vector3(1, 0.5, 0) }",
            "tint",
            &[1.0, 0.5, 0.125],
            "tint: { value: new THREE.Vector3(1, 0.5, 0.125) }",
        ),
        ("tint: { value: new THREE.Color(0xFF8000) }", "tint", linear, "tint: { value: new THREE.Color(0x3366FF) }"),
        ("tint: { value: new THREE.Color('#f80') }", "tint", linear, "tint: { value: new THREE.Color('#3366ff') }"),
        (
            "tint: { value: new THREE.Color(\"hotpink\") }",
            "tint",
            linear,
            "tint: { value: new THREE.Color(\"#3366ff\") }",
        ),
        (
            "tint: { value: new THREE.Color(1, 0, 0) }",
            "tint",
            &[1.0, 0.2, 0.0],
            "tint: { value: new THREE.Color(1, 0.2, 0) }",
        ),
        ("k: { value: 1 }", "n", &[2.0], "n: { value: 2 }, k: { value: 1 }"),
    ];
    let files = [("main.js", script), ("a.frag", TYPES)];
    for (before, name, value, after) in cases {
        check(&files, &material(before), name, value, &material(after));
    }
    let by_way_of = |start: &str| {
        format!(
            "const params = {{ {start} }};\n{}",
            material("k: { value: params.speed }, tint: { value: new THREE.Color(params.deep) }")
        )
    };
    let start = by_way_of("speed: 0.75, deep: '#000'");
    check(&files, &start, "k", &[1.5], &by_way_of("speed: 1.50, deep: '#000'"));
    check(&files, &start, "tint", linear, &by_way_of("speed: 0.75, deep: '#3366ff'"));
}

#[test]
fn a_slider_changes_where_a_value_starts_and_not_what_an_event_does_to_it() {
    for (name, before, after, handler) in [
        ("on", "false", "true", "u.value = true"),
        ("k", "0", "1", "u.value += 0.1"),
        ("k", "3", "1", "u.value *= 2"),
        ("k", "1 / 4", "1", "u.value = 1 / 2"),
    ] {
        let script = format!(
            "import * as THREE from 'three';\nimport fragmentShader from './a.frag';\nconst u = {{ value: § }};
            new THREE.ShaderMaterial({{ fragmentShader, uniforms: {{ {name}: u }} }});
            addEventListener('click', () => {{ {handler}; }});"
        );
        check(&[("main.js", &script), ("a.frag", TYPES)], before, name, &[1.0], after);
    }
}

#[test]
fn a_value_that_a_script_works_out_has_no_place_in_it() {
    let script = "import * as THREE from 'three';\nimport fragmentShader from './a.frag';\nconst size = 2;
        const uniforms = { k: { value: size * 2 }, at: { value: new THREE.Vector2(size, size) }, tint: { value: new THREE.Color() } };
        uniforms.tint.value.multiplyScalar(size);
        uniforms.on = { value: 1 }; uniforms.on.value *= 1;
        for (let i = 0; i < 1; i++) uniforms.n = { value: i };
        new THREE.ShaderMaterial({ fragmentShader, uniforms });";
    let folder = Folder::with(&[("main.js", script), ("a.frag", TYPES)]);
    let manual = Manual::open(&folder, "main.js");
    for name in ["k", "at", "tint", "n", "on"] {
        assert_eq!(manual.control(name).origin, None, "{name}");
    }
}

#[test]
fn a_unity_property_an_isf_header_and_an_initialiser_take_their_values() {
    let unity = r#"Shader "A" { Properties { § } SubShader { Pass { CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        float _Size; float4 _Color;
        float4 vert(float4 p : POSITION) : SV_POSITION { return UnityObjectToClipPos(p); }
        fixed4 frag() : SV_Target { return _Color * _Size; }
        ENDCG } } }"#;
    let files = [("a.shader", unity)];
    check(&files, r#"_Size ("S", Range(-1, 9)) = -0.5"#, "_Size", &[3.0], r#"_Size ("S", Range(-1, 9)) = 3.0"#);
    check(
        &files,
        r#"_Color ("C", Color) = (1,.5,0,1)"#,
        "_Color",
        &[1.0, 0.25, 0.0, 1.0],
        r#"_Color ("C", Color) = (1,.25,0,1)"#,
    );
    check(
        &files,
        r#"_Color ("C", Color) = (1,1,1)"#,
        "_Color",
        &[1.0, 1.0, 1.0, 0.5],
        r#"_Color ("C", Color) = (1, 1, 1, 0.5)"#,
    );

    let isf = "/*{ \"DESCRIPTION\": \"a \\\"DEFAULT\\\": {\", \"INPUTS\": [\n{ \"NAME\": \"first\", \"TYPE\": \"float\", \"DEFAULT\": 9 },\n{ § },\n] }*/
        void main() { gl_FragColor = vec4(first) + vec4(isf_FragNormCoord, 0, 1); }";
    let cases: &[(&str, &[f64], &str)] = &[
        (r#""DEFAULT": 0.5, "NAME": "v", "TYPE": "float""#, &[1.0], r#""DEFAULT": 1.0, "NAME": "v", "TYPE": "float""#),
        (r#""NAME": "v", "TYPE": "bool", "DEFAULT": 0"#, &[1.0], r#""NAME": "v", "TYPE": "bool", "DEFAULT": 1"#),
        (
            r#""NAME": "v", "TYPE": "point2D", "DEFAULT": [0, 1]"#,
            &[0.5, 1.0],
            r#""NAME": "v", "TYPE": "point2D", "DEFAULT": [0.5, 1]"#,
        ),
        (r#""NAME": "v", "TYPE": "point2D""#, &[0.5, 1.0], r#""NAME": "v", "DEFAULT": [0.5, 1], "TYPE": "point2D""#),
    ];
    for (before, value, after) in cases {
        check(&[("a.fs", isf)], before, "v", value, after);
    }

    let files = [("a.frag", "#version 330\nuniform §\nout vec4 colour;\nvoid main() { colour = vec4(v, v, v, v); }")];
    check(&files, "float v = 1.;", "v", &[-2.0], "float v = -2.;");
    let files = [("a.frag", "#version 330\nuniform §\nout vec4 colour;\nvoid main() { colour = vec4(v, 1); }")];
    check(&files, "vec3 v = vec3(0.5);", "v", &[0.5, 1.0, 0.5], "vec3 v = vec3(0.5, 1.0, 0.5);");
    let files =
        [("a.glsl", "uniform vec2 v; // = §\nvec4 transition(vec2 uv) { return getFromColor(uv + v * progress); }")];
    check(&files, "vec2(0.0, -1.0); the way", "v", &[0.5, -1.0], "vec2(0.5, -1.0); the way");
}

fn hold(holds_slider: bool) -> Command {
    Command::Present(Presentation { holds_slider, ..Presentation::default() })
}

fn scene(uniforms: &str) -> Folder {
    Folder::with(&[("scene.ron", &format!("(objects: [(fragment: \"a.frag\"{uniforms})])")), ("a.frag", SHOW)])
}

#[test]
fn a_value_is_unsaved_work_that_outlasts_a_crash_and_that_save_gives_to_the_command_line() {
    let folder = scene(r#", uniforms: { "k": 0.25 }"#);
    let mut manual = Manual::open(&folder, "scene.ron");
    manual.set("k", &[0.75]);
    assert!(manual.workspace.is_unsaved());
    assert_colour(&folder.render(&["scene.ron"]), 9, 9, &[0.25, 0.0, 1.0]);
    drop(manual);
    await_journal(&folder);

    let mut manual = Manual::open(&folder, "scene.ron");
    assert_eq!((manual.value("k"), manual.is_changed("k"), manual.is_changed("j")), (vec![0.75], true, false));
    assert_eq!(manual.text(), SHOW, "the shader is in front");
    manual.apply(SaveCommand::Save);
    assert!(!manual.workspace.is_unsaved() && !manual.is_changed("k"));
    assert_colour(&folder.render(&["scene.ron"]), 9, 9, &[0.75, 0.0, 1.0]);
}

#[test]
fn a_reset_brings_back_the_saved_text() {
    for uniforms in ["", r#", uniforms: { "k": 1 }"#, r#", uniforms: { "j": 2.50 }"#] {
        let folder = scene(uniforms);
        let mut manual = Manual::open(&folder, "scene.ron");
        [0.125, 7.0].iter().for_each(|value| manual.set("k", &[*value]));
        manual.apply(ValueCommand::Reset("k".into()));
        assert_eq!(manual.text_of(&folder, "scene.ron"), read(&folder, "scene.ron"));
        assert!(!manual.workspace.is_unsaved());
    }
}

#[test]
fn a_drag_builds_nothing_until_it_ends_and_is_one_step() {
    let text = "#version 330\nuniform float k = 0.5;\nout vec4 colour;\nvoid main() { colour = vec4(k); }";
    let folder = Folder::with(&[("a.frag", text)]);
    let mut manual = Manual::open(&folder, "a.frag");
    let serial = manual.workspace.newest_plan().unwrap().serial;
    for step in 1..=30 {
        manual.workspace.apply(manual.slider("k", &[f64::from(step) / 40.0]));
        manual.apply(hold(true));
    }
    assert_eq!((manual.workspace.newest_plan().unwrap().serial, manual.value("k")), (serial, vec![0.75]));
    manual.apply(hold(false));
    assert_eq!(manual.text(), text.replace("0.5", "0.75"));
    // Until the new program has been drawn, the old one must go on showing the value.
    assert_eq!(manual.workspace.export_source().unwrap().inputs.values["k"], [0.75]);
    manual.apply(Command::Undo);
    assert_eq!((manual.text(), manual.value("k")), (text.into(), vec![0.5]));
}

#[test]
fn a_value_is_written_while_the_shader_is_half_typed() {
    let folder = scene(r#", uniforms: { "k": 0.25 }"#);
    let mut manual = Manual::open(&folder, "scene.ron");
    manual.edit(replace("1.0, 1.0", "1.0 +"));
    manual.set("k", &[0.75]);
    assert!(manual.text_of(&folder, "scene.ron").contains("0.75") && manual.is_changed("k"));
}

#[test]
fn plain_numbers_never_take_the_place_of_keys() {
    let folder = scene(r#", uniforms: { "k": Keys([(0, 0.25), (1, 1)]) }"#);
    let mut manual = Manual::open(&folder, "scene.ron");
    manual.set("k", &[0.75]);
    assert!(!manual.workspace.is_unsaved() && manual.workspace.tuning().values.is_empty());
}

#[test]
fn a_save_does_not_wait_for_the_build() {
    let folder = scene("");
    let mut manual = Manual::open(&folder, "scene.ron");
    manual.workspace.apply(edit(&manual.workspace, replace("void", "\nvoid")));
    manual.workspace.apply(manual.slider("k", &[0.5]));
    manual.workspace.apply(SaveCommand::Save);
    assert_colour(&folder.render(&["scene.ron"]), 9, 9, &[0.5, 0.0, 1.0]);
}

#[test]
fn a_tie_is_written_into_the_scene_and_keeps_its_control() {
    let folder = scene(r#", uniforms: { "k": 0.25 }"#);
    let mut manual = Manual::open(&folder, "scene.ron");
    let (clock, mouse) = (Tie::Clock { rate: vec![0.1] }, Tie::Mouse { from: vec![0.2], to: vec![0.6] });
    manual.tie("k", Some(clock.clone()));
    manual.tie("j", Some(mouse.clone()));
    manual.apply(SaveCommand::Save);
    assert_colour(&folder.render(&["scene.ron", "--time", "6"]), 9, 9, &[0.6, 0.4, 1.0]);

    let mut manual = Manual::open(&folder, "scene.ron");
    assert_eq!(["k", "j"].map(|name| manual.workspace.setting(&manual.control(name)).tie), [Some(clock), Some(mouse)]);
    manual.tie("k", None);
    assert!(manual.text_of(&folder, "scene.ron").contains(r#""k": 0,"#));
}

#[test]
fn a_constant_that_the_scene_sets_has_its_slider_there() {
    let shader = "const float k = 1.0;\nvoid main() { gl_FragColor = vec4(k); }";
    let scene = r#"(objects: [(fragment: "a.frag", uniforms: { "k": § })])"#;
    check(&[("scene.ron", scene), ("a.frag", shader)], "0.5", "k", &[0.25], "0.25");

    let scene = |first: &str| {
        let object = |k: &str| format!(r#"(fragment: "a.frag", uniforms: {{ "k": {k} }})"#);
        format!("(objects: [{}, {}])", object(first), object("9"))
    };
    let folder = Folder::with(&[("scene.ron", &scene("0.5")), ("a.frag", shader)]);
    let mut manual = Manual::open(&folder, "scene.ron");
    let mut programs = Vec::new();
    for value in ["0.25", "-1.0", "3.0"] {
        manual.workspace.apply(manual.slider("k", &[value.parse().unwrap()]));
        manual.apply(hold(true));
        assert_eq!(manual.text_of(&folder, "scene.ron"), scene(value));
        let plan = &manual.workspace.newest_plan().unwrap().prepared.as_ref().unwrap().plan;
        let live = fescue::plan::Binding::Value(vec![value.parse().unwrap()]);
        assert!(plan.passes[0].draws[0].uniforms.iter().any(|(_, binding)| *binding == live));
        programs.push(plan.draws().map(|(_, draw)| draw.shaders.clone()).collect::<Vec<_>>());
    }
    assert!(programs.iter().all(|it| *it == programs[0]), "a drag compiles once");
    manual.apply(hold(false));
    manual.apply(Command::Undo);
    assert_eq!(manual.text_of(&folder, "scene.ron"), scene("0.5"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: proptest::test_runner::RngSeed::Fixed(18), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_float_is_written_so_that_it_reads_back(
        number in prop::num::f32::NORMAL | prop::num::f32::ZERO,
        style in prop::sample::select(vec!["1", "-1.50", ".5", "2.", "1e3", "0x10", "true", "Math.PI"]),
    ) {
        let origin = fescue::dialect::origin::Origin::Numbers(Vec::new());
        let texts = origin.rewrite(&[number.into()], fescue::plan::Scalar::Float, &[style.into()], &[style.into()]).texts;
        let read = match &*texts[0] {
            "false" => 0.0,
            text => text.strip_prefix("0x").map_or_else(|| text.parse().unwrap(), |hex| u32::from_str_radix(hex, 16).unwrap() as f32),
        };
        prop_assert_eq!(read, number, "{}", &texts[0]);
    }
}
