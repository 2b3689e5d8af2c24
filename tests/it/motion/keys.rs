//! What keys do to pictures and probes.

use super::*;
use crate::support::{assert_near, difference};
use fescue::plan::{Curve, Ease, Key};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const WHITE: &str = "void main() { gl_FragColor = vec4(1.0); }\n";

#[test]
fn each_easing_has_its_shape() {
    // A quarter of the way through.
    for (easing, wanted) in [("Linear", 0.25), ("In", 0.0625), ("Out", 0.4375), ("InOut", 0.15625), ("Hold", 0.0)] {
        let folder = with_uniforms(SHOW, &format!("\"k\": Keys([(1, 0, {easing}), (5, 1)])"));
        assert_near(&folder.probe("scene.ron", 2, "k", &["--file", "a.frag", "--time", "2"])["max"], &[wanted]);
    }
}

#[test]
fn keys_hold_at_the_ends_or_loop() {
    let folder = with_uniforms(SHOW, "\"k\": Keys([(1, 0.2), (3, 1)]), \"j\": Keys([(1, 0.2), (3, 1)], Loop)");
    assert_middle(&folder, &[], &[0.2, 0.2]);
    assert_middle(&folder, &["--time", "7.5"], &[1.0, 0.4]);
    assert_middle(&folder, &["--time", "7.5", "--set", "k=0.5"], &[0.5, 0.4]);
}

#[test]
fn colours_integers_and_switches_move_in_their_own_ways() {
    let folder = with_uniforms(
        "uniform vec3 tint; uniform int n; uniform bool on;\nvoid main() { gl_FragColor = vec4(tint.rb, on ? 1.0 : float(n) / 10.0, 1); }",
        r##""tint": Keys([(0, "#ff0000"), (1, (0, 0, 1))]), "n": Keys([(0, 0), (1, 5)]), "on": Keys([(0, false), (1, true)])"##,
    );
    assert_middle(&folder, &["--time", "0.75"], &[0.25, 0.75, 0.4]);
    assert_middle(&folder, &["--time", "1"], &[0.0, 1.0, 1.0]);
}

#[test]
fn a_constant_follows_its_keys_in_its_own_object_only() {
    let folder = project(
        "const float k = 0.9, a = 1.0;\nconst float twice = 2.0 * k;\nvoid main() { gl_FragColor = vec4(k, twice, 0, a); }",
        r#"(objects: [(fragment: "a.frag", uniforms: { "k": Keys([(0, 0.1), (1, 0.3)]) }),
                      (fragment: "a.frag", uniforms: { "k": 0.1 }, blend: Add)])"#,
    );
    assert_middle(&folder, &["--time", "0.5"], &[0.3, 0.6]);
}

#[test]
fn a_keyed_alpha_is_blended() {
    let folder = project(
        "const float a = 1.0;\nvoid main() { gl_FragColor = vec4(1.0, 1.0, 1.0, a); }",
        r#"(objects: [(fragment: "a.frag", uniforms: { "a": Keys([(0, 1), (1, 0)]) }, blend: Alpha)])"#,
    );
    assert_middle(&folder, &["--time", "0.75"], &[0.25; 3]);
}

#[test]
fn a_moment_looks_like_the_scene_with_its_values_written_in() {
    let lit = "uniform vec3 lightPosition, lightColor, ambientLight;
void main() { gl_FragColor = vec4(lightColor * lightPosition + ambientLight, 1.0); }";
    let scene = |values: [&str; 10]| {
        let [position, rotation, scale, eye, target, fov, light, colour, ambient, background] = values;
        format!(
            "(objects: [(vertex: \"mesh.vert\", fragment: \"a.frag\", mesh: Box, position: {position}, rotation: {rotation}, \
             scale: {scale})], camera: (position: {eye}, look_at: {target}, fov: {fov}), \
             lights: [(position: {light}, colour: {colour})], ambient: {ambient}, background: {background})"
        )
    };
    let ends = [
        ("0", "(1, 0, 0)", "(0.5, 0, 0)"),
        ("0", "(40, 60, 80)", "(20, 30, 40)"),
        ("1", "(3, 1, 1)", "(2, 1, 1)"),
        ("(0, 0, 6)", "(2, 2, 4)", "(1, 1, 5)"),
        ("0", "(0, 1, 0)", "(0, 0.5, 0)"),
        ("30", "50", "40"),
        ("0", "(1, 1, 2)", "(0.5, 0.5, 1)"),
        ("1", "(1, 0, 0)", "(1, 0.5, 0.5)"),
        ("0", "0.2", "0.1"),
        ("\"#000000\"", "(0, 0.4, 0)", "(0, 0.2, 0)"),
    ];
    let keyed = ends.map(|(from, to, _)| format!("Keys([(0, {from}), (2, {to})])"));
    let moving = project(lit, &scene(keyed.each_ref().map(String::as_str))).render(&["scene.ron", "--time", "1"]);
    assert_colour(&moving, 32, 28, &[0.6, 0.35, 0.6]);
    assert_eq!(difference(&moving, &project(lit, &scene(ends.map(|it| it.2))).render(&["scene.ron"])), 0.0);
}

#[test]
fn a_turn_and_an_arc_go_round_the_target() {
    let eye = "void main() { vec3 eye = cameraPosition;\n gl_FragColor = vec4(eye, 1.0); }";
    for (camera, wanted) in [
        ("position: (0, 1, 5), turn: Keys([(0, 0), (8, 360)], Loop)", [3.0, 1.0, 2.0]),
        ("position: Keys([(9, (0, 0, 4)), (11, (4, 0, 2))]), arc: true", [2.1213, 0.0, 4.1213]),
        ("position: Keys([(9, (-1, 0, 0)), (11, (1, 0, 0))]), arc: true", [0.0, 0.0, -0.2361]),
    ] {
        let object = "(vertex: \"mesh.vert\", fragment: \"a.frag\", position: (0, 0, 2), scale: 0.5)";
        let folder = project(eye, &format!("(objects: [{object}], camera: (look_at: (0, 0, 2), {camera}))"));
        assert_near(&folder.probe("scene.ron", 1, "eye", &["--file", "a.frag", "--time", "10"])["max"], &wanted);
    }
}

#[test]
fn a_framing_camera_stands_still_and_holds_the_whole_way() {
    let object = r#"(vertex: "mesh.vert", fragment: "a.frag", position: Keys([(0, (-3, 0, 0)), (1, (3, 0, 0))]))"#;
    let folder = project(WHITE, &format!("(objects: [{object}])"));
    let [start, end] = ["0", "1"].map(|time| folder.render(&["scene.ron", "--time", time]));
    assert_colour(&start, 12, 32, &[1.0]);
    assert_colour(&start, 51, 32, &[0.0]);
    assert!(difference(&start, &image::imageops::flip_horizontal(&end)) < 0.002);
}

#[test]
fn a_split_range_gives_the_frames_of_the_whole() {
    let folder = project(
        "uniform sampler2D sum;\nvoid main() { gl_FragColor = texture2D(sum, vec2(0.5)); }",
        r#"(passes: [(buffer: "sum", objects: [(fragment: "add.frag", uniforms: { "k": Keys([(0, 0), (1, 0.1)]) })])],
            objects: [(fragment: "a.frag")])"#,
    );
    folder.write(
        "add.frag",
        "uniform sampler2D sum; uniform float k;\nvoid main() { gl_FragColor = texture2D(sum, vec2(0.5)) + k; }",
    );
    folder.ok(&["render", "scene.ron", "--size", "8x8", "--fps", "10", "--frames", "8..13", "-o", "f%d.png"]);
    // 0.01 + 0.02 + ... up to the last key, and then 0.1 a frame.
    for (frame, sum) in [(8, 0.36), (10, 0.55), (12, 0.75)] {
        assert_colour(&image::open(folder.path().join(format!("f{frame}.png"))).unwrap().to_rgba8(), 4, 4, &[sum]);
    }
}

#[test]
fn wrong_keys_are_errors_at_their_line() {
    let fragment =
        "uniform float k; uniform vec3 v; const int n = 2;\nfloat list[n];\nvoid main() { gl_FragColor = vec4(v, k); }";
    for (uniforms, reason) in [
        ("\"k\": Keys([])", "at least one key"),
        ("\"k\": Keys([(2, 0), (1, 1)])", "in order of time"),
        ("\"k\": Keys([(0, 0, Smooth), (1, 1)])", "InOut"),
        ("\"k\": Keys([(0, 0), (1, 1)], Again)", "Loop"),
        ("\"k\": Keys([(0, (1, 2)), (1, 1)])", "takes 1 number"),
        ("\"v\": Keys([(0, 1, 0, 0), (1, 1)])", "its own brackets"),
        ("\"v\": Keys([(0, (1, 0)), (1, (1, 0, 0))])", "another has 3"),
        ("\"v\": Keys([(0, \"#ffffff\"), (1, \"#ffffff80\")])", "opaque"),
        ("\"n\": Keys([(0, 2), (1, 4)])", "cannot have keys"),
    ] {
        let error = with_uniforms(fragment, &format!("\n{uniforms}")).fails(&["check", "scene.ron"]);
        assert!(error.contains(reason) && error.contains("scene.ron:2"), "{uniforms}: {error}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_curve_meets_its_keys_and_stays_between_them(
        steps in prop::collection::vec((0.01..5.0, -9.0..9.0, 0..5usize), 1..8), share in 0.0..1.0, loops: bool,
    ) {
        let mut time = 0.0;
        let keys = steps.into_iter().map(|(step, value, ease): (f64, f64, usize)| {
            time += step;
            Key { time, value: vec![value], ease: Ease::NAMED[ease].1 }
        });
        let curve = Curve { keys: keys.collect(), loops, whole: false };
        for key in &curve.keys {
            prop_assert_eq!(&curve.at(key.time), &key.value);
        }
        for pair in curve.keys.windows(2) {
            let (from, to) = (pair[0].value[0], pair[1].value[0]);
            let between = curve.at(pair[0].time + (pair[1].time - pair[0].time) * share)[0];
            prop_assert!(from.min(to) - 1e-9 <= between && between <= from.max(to) + 1e-9);
        }
    }
}

#[test]
fn a_file_that_is_taken_whole_follows_its_objects_keys() {
    let folder = project(
        "",
        r#"(objects: [(from: "main.js", mesh: Box, position: Keys([(0, (9, 0, 0)), (1, 0)]), uniforms: { "k": Keys([(0, 0), (2, 1)]) })],
            camera: (position: (0, 0, 4)))"#,
    );
    let uniforms = "uniforms: { k: { value: 0.1 }, j: { value: 0.25 } }";
    folder.write(
        "main.js",
        format!("new THREE.ShaderMaterial({{ vertexShader: `{PLACE}`, fragmentShader: `{SHOW}`, {uniforms} }});"),
    );
    assert_middle(&folder, &["--time", "0.5"], &[0.0, 0.0]);
    assert_middle(&folder, &["--time", "1"], &[0.5, 0.25]);
}

#[test]
fn a_captures_recorded_values_go_round_with_a_turntable() {
    let folder = project(
        "uniform vec3 eye;\nvoid main() { gl_FragColor = vec4(eye, 1.0); }",
        r#"(objects: [(fragment: "a.frag", uniforms: { "eye": Orbit(Eye, (0, 0.5, 1)) })],
            camera: (position: (0, 0.5, 1), turn: Keys([(0, 0), (8, 360)], Loop)))"#,
    );
    assert_middle(&folder, &[], &[0.0, 0.5, 1.0]);
    assert_middle(&folder, &["--time", "2"], &[1.0, 0.5, 0.0]);
}
