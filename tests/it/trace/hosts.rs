//! Traces in the hosts' own terms: the user's lines and names, and the colour of the picture.

use super::{steps, trace, trace_at, values};
use crate::support::{Folder, assert_colour};
use serde_json::json;

#[test]
fn each_host_is_traced_at_the_users_line_from_the_users_entry_point() {
    let unity = "Shader \"a\" { SubShader { Pass { CGPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n\
        float4 vert(float4 p : POSITION) : SV_POSITION { return UnityObjectToClipPos(p); }\n\
        fixed4 frag() : SV_Target { half2 k = 0.25; return k.xyxy; }\nENDCG } } }";
    let page = "<script type=\"x-shader/x-vertex\">void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.); }</script>\n\
        <script type=\"x-shader/x-fragment\">\nvoid main() { vec2 k = vec2(.25); gl_FragColor = k.xyxy; }</script>";
    for (name, code, line) in [
        ("a.glsl", "void mainImage(out vec4 c, vec2 p) {\nvec2 k = vec2(.25); c = k.xyxy; }", 2),
        ("a.fs", "/*{\"INPUTS\": []}*/\nvoid main() {\nvec2 k = vec2(.25); gl_FragColor = k.xyxy; }", 3),
        ("a.glsl", "vec4 transition(vec2 uv) {\nvec2 k = vec2(.25); return getFromColor(k) * progress; }", 2),
        ("a.frag", "#define SET(v) vec2 v = vec2(.25)\nvoid main() {\nSET(k); gl_FragColor = k.xyxy; }", 3),
        ("a.shader", unity, 5),
        ("a.html", page, 3),
    ] {
        let answer = trace(&Folder::with(&[(name, code)]), &format!("{name} --at 32,32"));
        let step = steps(&answer).iter().find(|it| it["name"] == "k").unwrap_or_else(|| panic!("{code}: {answer}"));
        let found = (&step["file"], &step["line"], &step["value"], &step["depth"]);
        assert_eq!(found, (&json!(name), &json!(line), &json!([0.25, 0.25]), &json!(0)), "{code}");
    }
}

#[test]
fn an_export_is_traced_at_the_lines_of_its_sections() {
    let pass = |kind: &str, name: &str, code: &str| json!({"type": kind, "name": name, "code": code, "inputs": [], "outputs": []});
    let common = pass("common", "Common", "float half_of(float v) {\n\n  return v / 2.;\n}");
    let image = pass("image", "Image", "void mainImage(out vec4 c, vec2 p) {\n  c = vec4(half_of(1.));\n}");
    let export = json!({"Shader": {"info": {"name": "a"}, "renderpass": [common, image]}});
    let folder = Folder::with(&[("a.json", &export.to_string())]);
    let answer = trace(&folder, "a.json --at 1,1");
    for (name, section, line) in [("return", "Common", 3), ("c", "Image", 2)] {
        let step = steps(&answer).iter().rfind(|it| it["name"] == name).unwrap();
        assert_eq!((&step["section"], &step["line"]), (&json!(section), &json!(line)));
    }
    assert!(folder.ok(&["trace", "a.json", "--at", "1,1", "--size", "2x2"]).contains("Common:3    return 0.5"));
}

#[test]
fn a_buffers_pass_is_traced_with_what_the_last_frame_left() {
    let folder = Folder::with(&[
        (
            "sum.frag",
            "uniform sampler2D sum;\nvoid main() { float n = texelFetch(sum, ivec2(2, 3), 0).x + 1.; gl_FragColor = vec4(n); }",
        ),
        (
            "show.frag",
            "uniform sampler2D sum;\nvoid main() { float m = texture2D(sum, vec2(.5)).x; gl_FragColor = vec4(m); }",
        ),
        ("scene.ron", super::FEEDBACK),
    ]);
    assert_eq!(values(&trace(&folder, "scene.ron --at 1,1 --time 0.05"), "m"), json!([[4.0]]));
    let answer = trace(&folder, "scene.ron --at 1,1 --time 0.05 --file sum.frag");
    assert_eq!(values(&answer, "n"), json!([[4.0]]));
    let read = steps(&answer).iter().find(|it| it["kind"] == "read").unwrap();
    assert_eq!(read["value"], json!([2, 3, 3.0, 3.0, 3.0, 3.0]));
}

#[test]
fn a_capture_is_traced_in_its_material_whatever_the_size_of_its_canvas() {
    let scene = r#"(version: 2,
        passes: [(buffer: "canvas", size: (128, 128), objects: [(fragment: "material.frag")])],
        objects: [(fragment: "copy.frag", textures: {"canvas": Buffer(buffer: "canvas")})])"#;
    let folder = Folder::with(&[
        (
            "material.frag",
            "#pragma fescue captured\nvoid main() { vec2 p = gl_FragCoord.xy; vec2 q = p / 128. * p / 128.; gl_FragColor = q.xyxy; }",
        ),
        (
            "copy.frag",
            "#pragma fescue captured\nuniform sampler2D canvas; void main() { gl_FragColor = texture2D(canvas, vec2(0)); }",
        ),
        ("scene.ron", scene),
    ]);
    assert_eq!(values(&trace(&folder, "scene.ron --at 10,50"), "p"), json!([[21.5, 101.5]]));
}

#[test]
fn an_examples_last_colour_is_the_pixels() {
    let folder = Folder::with(&[]);
    for example in ["example:raymarch", "example:face"] {
        let picture = folder.render(&[example]);
        for (x, y) in [(10, 20), (32, 32)] {
            let answer = trace_at(&folder, &format!("{example} --at {x},{y}"), false);
            let last: Vec<f32> = serde_json::from_value(steps(&answer).last().unwrap()["value"].clone()).unwrap();
            assert_colour(&picture, x, y, &last[..3]);
        }
    }
}
