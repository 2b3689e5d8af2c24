//! A setting applies, or is refused.

use crate::support::{Folder, assert_colour};

fn scene(shader: &str, fields: &str) -> Folder {
    Folder::with(&[("a.frag", shader), ("scene.ron", &format!("(objects: [(fragment: \"a.frag\",\n{fields})])"))])
}

#[test]
fn a_scenes_value_reaches_a_const_of_its_own_object() {
    let shader = "const float k = 0.25, side = 0.0; const vec2 v[2] = vec2[](vec2(0), vec2(0));
        void main() { if (step(32.0, gl_FragCoord.x) != side) discard; gl_FragColor = vec4(k, v[1], 1); }";
    let objects = r#"(objects: [(fragment: "a.frag"),
        (fragment: "a.frag", uniforms: { "k": 1, "side": 1, "v": [(0, 0), (0.5, 0.75)] })])"#;
    let folder = Folder::with(&[("a.frag", shader), ("scene.ron", objects)]);
    let picture = folder.render(&["scene.ron"]);
    assert_colour(&picture, 5, 5, &[0.25, 0.0, 0.0]);
    assert_colour(&picture, 50, 5, &[1.0, 0.5, 0.75]);
    assert_colour(&folder.render(&["scene.ron", "--set", "k=0.5"]), 50, 5, &[0.5, 0.5, 0.75]);
}

#[test]
fn a_value_that_does_not_fit_is_refused_at_its_line() {
    let shader = "uniform vec3 p; uniform vec4 q; uniform int n; uniform uint u; uniform mat2 m; uniform vec2 list[2];
        uniform sampler2D tex; const int N = 2; void main() { gl_FragColor = vec4(1); }";
    for (fields, reason) in [
        (r#"uniforms: { "p": (1, 2) }"#, "`p` takes 3 numbers, not 2"),
        (r#"uniforms: { "q": (1, 2, 3) }"#, "`q` takes 4 numbers, not 3"),
        (r##"uniforms: { "p": "#ff000080" }"##, "`p` takes 3 numbers, not 4"),
        (r#"uniforms: { "m": 1 }"#, "`m` takes 4 numbers, not 1"),
        (r#"uniforms: { "list": [1, 2, 3] }"#, "`list` takes 4 numbers, not 3"),
        (r#"uniforms: { "n": 2.7 }"#, "whole numbers of 32 bits, not 2.7"),
        (r#"uniforms: { "N": 2.7 }"#, "whole numbers of 32 bits, not 2.7"),
        (r#"uniforms: { "u": -1 }"#, "from 0, not -1"),
        (r#"uniforms: { "N": Frame }"#, "cannot follow an input"),
        (r#"uniforms: { "tex": 1 }"#, "belongs in `textures`"),
        (r#"textures: { "p": Pattern }"#, "belongs in `uniforms`"),
    ] {
        let error = scene(shader, fields).fails(&["check", "scene.ron"]);
        assert!(error.contains(reason) && error.contains("scene.ron:2:"), "{fields}: {error}");
    }
    let folder = scene(shader, "");
    for (setting, reason) in [("n=2.7", "not 2.7"), ("n=3e9", "32 bits"), ("p=1,2", "not 2"), ("tex=1", "a sampler")] {
        assert!(folder.fails(&["check", "a.frag", "--set", setting]).contains(reason), "{setting}");
    }
}

#[test]
fn a_colour_fits_three_components_or_four() {
    let shader = "uniform vec4 tint; uniform vec3 ramp[2];
        void main() { gl_FragColor = vec4(tint.a, ramp[1].rg, 1); }";
    let folder = scene(shader, r##"uniforms: { "tint": (0, 0, 0), "ramp": ["#000000", "#4080ff"] }"##);
    assert_colour(&folder.render(&["scene.ron"]), 5, 5, &[1.0, 0.25, 0.5]);
}

#[test]
fn a_buffer_holds_more_than_a_half_float_can() {
    let folder = Folder::with(&[
        ("add.frag", "void main() { gl_FragColor = vec4(4097.0); }"),
        ("show.frag", "uniform sampler2D sum; void main() { gl_FragColor = texture2D(sum, vec2(0.5)) - 4096.5; }"),
        (
            "scene.ron",
            r#"(passes: [(buffer: "sum", objects: [(fragment: "add.frag")])], objects: [(fragment: "show.frag")])"#,
        ),
    ]);
    assert_colour(&folder.render(&["scene.ron"]), 5, 5, &[0.5; 3]);
}

#[test]
fn supersampling_keeps_the_size_and_the_place_of_points() {
    // Each covers pixels 36 to 43 of 64, across and up.
    for size in ["8.0", "resolution.y / 8.0"] {
        let vertex = format!(
            "uniform vec2 resolution;
             void main() {{ gl_Position = vec4(16.0 / resolution, 0, 1); gl_PointSize = {size}; }}"
        );
        let folder = Folder::with(&[
            ("a.vert", &vertex),
            ("a.frag", "void main() { gl_FragColor = vec4(1); }"),
            ("scene.ron", r#"(objects: [(vertex: "a.vert", mesh: Vertices(1))])"#),
        ]);
        let picture = folder.render(&["scene.ron", "--supersample", "4"]);
        assert_eq!(picture.pixels().filter(|pixel| pixel[0] > 250).count(), 64, "{size}");
        assert_colour(&picture, 36, 43, &[1.0; 3]);
    }
}
