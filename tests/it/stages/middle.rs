//! Geometry and tessellation shaders.

use super::{BLUE, assert_says, assigned, blue, json, with_opengl, words};
use crate::support::{Folder, assert_colour, assert_near, difference};
use serde_json::json;

/// Two points, at x = -0.5 and 0.5.
const POINTS: &str = "#version 330
void main() {
  float across = float(gl_VertexID) - 0.5;
  gl_Position = vec4(across, 0, 0, 1);
}";

const SQUARES: &str = "#version 330
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;
uniform float side = 0.5;
void main() {
  for (int i = 0; i < 4; i++) {
    vec2 corner = gl_in[0].gl_Position.xy + (vec2(i % 2, i / 2) - 0.5) * side;
    gl_Position = vec4(corner, 0, 1);
    EmitVertex();
  }
}";

/// The lower left half of the picture.
const TRIANGLE: &str = "#version 400
void main() {
  vec2 corner = vec2(gl_VertexID == 1, gl_VertexID == 2);
  gl_Position = vec4(corner * 2.0 - 1.0, 0, 1);
}";

const CONTROL: &str = "#version 400
layout(vertices = 3) out;
patch out float size;
void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  barrier();
  if (gl_InvocationID > 0) return;
  size = distance(gl_out[0].gl_Position, gl_out[1].gl_Position);
  float level = size * 2.0;
  gl_TessLevelOuter = float[](level, level, level, 1.0);
  gl_TessLevelInner[0] = level;
}";

const EVALUATION: &str = "#version 400
layout(triangles) in;
patch in float size;
void main() {
  vec3 w = gl_TessCoord;
  float wave = sin(w.y * 3.14159265) * size;
  gl_Position = w.x * gl_in[0].gl_Position + w.y * gl_in[1].gl_Position + w.z * gl_in[2].gl_Position;
}";

fn squares() -> Folder {
    let scene = r#"(objects: [(vertex: "a.vert", geometry: "a.geom", mesh: Vertices(2))])"#;
    Folder::with(&[("a.vert", POINTS), ("a.geom", SQUARES), ("a.frag", BLUE), ("s.ron", scene)])
}

fn patch() -> Folder {
    let scene =
        r#"(objects: [(vertex: "a.vert", tess_control: "a.tesc", tess_evaluation: "a.tese", mesh: Vertices(3))])"#;
    Folder::with(&[
        ("a.vert", TRIANGLE),
        ("a.tesc", CONTROL),
        ("a.tese", EVALUATION),
        ("a.frag", BLUE),
        ("s.ron", scene),
    ])
}

#[test]
fn a_geometry_shader_draws_takes_values_and_can_be_tiled() {
    let folder = squares();
    let whole = folder.render(&["s.ron"]);
    assert_eq!(blue(&whole), 2.0 / 16.0);
    assert_eq!(blue(&folder.render(&words("s.ron --set side=1"))), 2.0 / 4.0);
    assert_eq!(difference(&whole, &folder.render(&words("s.ron --tile 16"))), 0.0);
}

#[test]
fn each_file_of_a_program_leads_to_the_others() {
    let vertex = "#version 330\nvoid main() { gl_Position = vec4(0, 0, 0, 1); }";
    for names in [
        ["a.vert", "a.geom", "a.frag"],
        ["my a.VS", "my a.GS", "my a.FS"],
        ["a.vert.glsl", "a.geom.glsl", "a.frag.glsl"],
    ] {
        let geometry = format!("\u{feff}{}", SQUARES.replace('\n', "\r\n"));
        let folder = Folder::with(&[(names[0], vertex), (names[1], &geometry), (names[2], BLUE)]);
        for name in names {
            assert_eq!(blue(&folder.render(&[name, "--mesh", "plane"])), 1.0 / 16.0, "{name}");
        }
    }
}

#[test]
fn one_file_may_mark_a_geometry_stage() {
    let code = format!("#shader vertex\n{POINTS}\n#shader geometry\n{SQUARES}\n#shader fragment\n{BLUE}");
    assert_eq!(blue(&Folder::with(&[("a.glsl", &code)]).render(&words("a.glsl --mesh plane --set side=8"))), 1.0);
}

#[test]
fn values_are_painted_on_what_is_emitted_and_measured_exactly() {
    let folder = squares();
    let corner = folder.probe("s.ron", 7, "corner", &words("--file a.geom --at 48,32"));
    assert_near(&corner["value"], &[48.5 / 32.0 - 1.0, 0.5 / 32.0]);
    assert_near(&corner["min"], &[-0.75, -0.25]);
    assert_near(&corner["max"], &[0.75, 0.25]);
    let across = folder.probe("s.ron", 3, "across", &words("--file a.vert --at 12,30"));
    assert_eq!([&across["value"], &across["min"], &across["max"]], [&json!([-0.5]), &json!([-0.5]), &json!([0.5])]);
}

#[test]
fn a_value_counts_where_nothing_is_emitted() {
    let folder = squares();
    folder
        .write("a.geom", SQUARES.replace("  for (", "  float x = gl_in[0].gl_Position.x; if (x > 0.0) return; for ("));
    assert_near(&folder.probe("s.ron", 6, "x", &["--file", "a.geom"])["max"], &[0.5]);
}

#[test]
fn a_trace_follows_the_run_that_made_a_pixel() {
    let folder = squares();
    let run = json(&folder, "trace s.ron --file a.geom --at 48,32");
    assert_eq!(assigned(&run, "corner"), json!([[0.25, -0.25], [0.75, -0.25], [0.25, 0.25], [0.75, 0.25]]));
    assert_eq!(assigned(&json(&folder, "trace s.ron --vertex 1"), "across"), json!([[0.5]]));
    assert_eq!(json(&folder, "trace s.ron --at 14,30")["result"], json!([0.0, 0.0, 1.0, 1.0]));
}

#[test]
fn tessellation_is_drawn_probed_and_traced_in_each_stage() {
    let folder = patch();
    assert!((blue(&folder.render(&["s.ron"])) - 0.5).abs() < 0.02);
    // At level 4 a vertex lies in the middle of an edge.
    assert_near(&folder.probe("s.ron", 6, "wave", &["--file", "a.tese"])["max"], &[2.0]);
    let level = folder.probe("s.ron", 9, "level", &words("--file a.tesc --at 5,5"));
    assert_near(&level["value"], &[4.0]);
    assert_near(&json!([level["reached"]]), &[1.0 / 3.0]);
    assert_near(
        &folder.probe("s.ron", 3, "corner", &words("--file a.vert --at 16,8"))["value"],
        &[16.5 / 64.0, 8.5 / 64.0],
    );

    assert_eq!(assigned(&json(&folder, "trace s.ron --file a.tesc --at 5,5"), "level"), json!([[4.0]]));
    let weights = assigned(&json(&folder, "trace s.ron --file a.tese --at 60,1"), "w");
    assert!(weights[0][1].as_f64().unwrap() > 0.6 && weights[1].is_null(), "{weights}");
    assert_eq!(json(&folder, "trace s.ron --at 9,5")["fragments"].as_array().unwrap().len(), 1);
}

#[test]
fn a_profile_counts_the_runs_of_a_middle_stage() {
    let profile = json(&squares(), "profile s.ron");
    let mut lines = profile["lines"].as_array().unwrap().iter();
    let corner = lines.find(|it| it["file"].as_str().unwrap().ends_with("a.geom") && it["line"] == 7);
    assert_eq!(corner.unwrap()["runs"], 8);
}

#[test]
fn a_mesh_gives_quads_to_an_evaluation_shader_with_no_control_shader() {
    let evaluation = "#version 400\nlayout(quads) in;\nvoid main() {\nvec2 t = gl_TessCoord.xy;
        gl_Position = mix(mix(gl_in[0].gl_Position, gl_in[1].gl_Position, t.x), mix(gl_in[3].gl_Position, gl_in[2].gl_Position, t.x), t.y); }";
    let vertex = "#version 400\nin vec2 uv;\nvoid main() { gl_Position = vec4(uv - 0.5, 0, 1); }";
    let folder = Folder::with(&[("a.vert", vertex), ("a.tese", evaluation), ("a.frag", BLUE)]);
    folder.write("s.ron", r#"(objects: [(vertex: "a.vert", tess_evaluation: "a.tese", mesh: Plane(segments: 3))])"#);
    assert_eq!(blue(&folder.render(&["s.ron"])), 0.25);
}

#[test]
fn a_triangles_neighbours_are_found_across_seams() {
    let geometry = "#version 330\nlayout(triangles_adjacency) in;\nlayout(points, max_vertices = 1) out;\nvoid main() {
        int others = 0; for (int i = 0; i < 6; i += 2) others += int(gl_in[i + 1].gl_Position != gl_in[(i + 4) % 6].gl_Position);
        int found = others;\n}";
    let vertex = "#version 330\nin vec3 position;\nvoid main() { gl_Position = vec4(position, 1); }";
    let folder = Folder::with(&[("a.vert", vertex), ("a.geom", geometry)]);
    assert_eq!(folder.probe("a.geom", 6, "found", &["--mesh", "box"])["min"], json!([3]));
    assert_eq!(folder.probe("a.geom", 6, "found", &["--mesh", "plane"])["min"], json!([1]));
}

#[test]
fn an_instances_matrix_reaches_a_geometry_shader() {
    let geometry = SQUARES
        .replace("gl_in[0].gl_Position.xy", "modelMatrix[3].xz")
        .replace("uniform", "uniform mat4 modelMatrix; uniform");
    let folder = squares();
    folder.write("a.geom", geometry);
    folder.write(
        "s.ron",
        r#"(objects: [(vertex: "a.vert", geometry: "a.geom", mesh: Vertices(1), instances: (count: 4, grid: 1))])"#,
    );
    let picture = folder.render(&["s.ron"]);
    assert_eq!(blue(&picture), 4.0 / 16.0);
    assert_colour(&picture, 16, 48, &[0.0, 0.0, 1.0]);
}

#[test]
fn mistakes_are_named_at_their_lines() {
    let cases = [
        (squares(), "a.geom", SQUARES.replace("* side", "* sied"), ["a.geom:7", "did you mean `side`"]),
        (squares(), "a.geom", SQUARES.replace("i++", "i += int(side)"), ["a.geom:6", "does not end"]),
        (squares(), "a.geom", SQUARES.replace("triangle_strip, ", ""), ["a.geom:2", "primitive"]),
        (patch(), "a.tese", EVALUATION.replace("w.y * 3", "w.q * 3"), ["a.tese:6", "q"]),
        (
            patch(),
            "s.ron",
            r#"(objects: [(vertex: "a.vert", tess_control: "a.tesc")])"#.into(),
            ["a.tesc:2", "evaluation"],
        ),
        (
            squares(),
            "s.ron",
            r#"(objects: [(geometry: "a.geom", primitive: Lines)])"#.into(),
            ["a.geom:2", "takes points"],
        ),
    ];
    for (folder, file, text, parts) in cases {
        folder.write(file, text);
        assert_says(&folder.fails(&words("render s.ron --size 16x16 -o a.png")), &parts);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Mesa poses as an older OpenGL")]
fn an_older_driver_runs_what_it_can_and_names_the_rest() {
    let ran = with_opengl(
        "3.3",
        &squares(),
        "probe s.ron --file a.geom --line 7 --expr corner --size 64x64 --at 48,32 --json",
    );
    assert_eq!(ran.status, 0, "{}", ran.err);
    let found: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert_near(&found["max"], &[0.75 - 1.0 / 64.0, 0.25 - 1.0 / 64.0]);
    assert_says(&with_opengl("3.3", &patch(), "check s.ron").err, &["a.tesc:2", "control shader needs OpenGL 4.0"]);
    assert_eq!(with_opengl("4.1", &patch(), "trace s.ron --at 9,5 --size 64x64").status, 0);
}

#[test]
fn an_export_of_code_refuses_a_stage_by_name() {
    for format in ["html", "wgsl", "spirv"] {
        let said = squares().fails(&["export", "s.ron", "--to", format, "-o", "out"]);
        assert_says(&said, &["a.geom:2", "cannot carry a geometry shader"]);
    }
}
