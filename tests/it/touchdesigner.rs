//! TouchDesigner's DATs as files. Its names and values are tested with the other hosts'.

use crate::support::{Folder, assert_colour, assert_near};
use fescue::build::{Build, Options};
use fescue::project::Disk;

const TOP: &str = "glsl/top.frag";

/// A project whose TOP shows `shade()`.
fn project(include: &str, more: &[(&str, &str)]) -> Folder {
    let code = format!(
        "#include {include}\r\nout vec4 c;\r\nvoid main() {{ c = TDOutputSwizzle(vec4(vec3(shade()), 1.0)); }}"
    );
    Folder::with(&[&[("show.toe", ""), (TOP, code.as_str())], more].concat())
}

fn shade(value: &str) -> String {
    format!("float shade() {{\nreturn {value}; }}")
}

#[test]
fn a_dat_is_found_by_the_end_of_its_path() {
    let (right, wrong) = (shade("0.5"), shade("0.9"));
    for (include, file) in [
        ("</project1/lib/Common>", "code/lib/common.glsl"),
        ("\"../common\"", "dats/common.txt"),
        ("<common>", "dats/common_1734.glsl"),
    ] {
        let folder =
            project(include, &[(file, &right), ("glsl/uncommon.glsl", &wrong), ("other/common_1.glsl", &wrong)]);
        assert_colour(&folder.render(&[TOP]), 9, 9, &[0.5; 3]);
        assert_near(&folder.probe(TOP, 2, "0.5", &["--file", file])["max"], &[0.5]);
    }
    let folder = project("<b/util>", &[("a/util.glsl", &wrong), ("b/util.glsl", &right)]);
    assert_colour(&folder.render(&[TOP]), 9, 9, &[0.5; 3]);
}

#[test]
fn a_dat_may_include_another_and_name_inputs() {
    let outer = format!("#include <inner>\n{}", shade("inner() * float(TD_NUM_2D_INPUTS)"));
    let inner = "float inner() { return 0.25 + 0.0 * texture(sTD2DInputs[2], vUV.st).r; }";
    let folder = project("<outer>", &[("a/outer.glsl", &outer), ("b/inner.glsl", inner)]);
    assert_colour(&folder.render(&[TOP]), 9, 9, &[0.75; 3]);
}

#[test]
fn a_dat_of_another_name_is_found_by_what_it_declares() {
    let whole = format!("{} void main() {{}}", shade("0.9"));
    let folder = project("<text1>", &[("glsl/other.frag", &whole), ("lib/shading.glsl", &shade("0.5"))]);
    assert_colour(&folder.render(&[TOP]), 9, 9, &[0.5; 3]);
    assert!(folder.run(&["check", TOP]).err.contains("shading.glsl"));
}

#[test]
fn a_missing_dat_stops_only_code_that_needs_it() {
    let folder = project("<lost>", &[]);
    let error = folder.fails(&["check", TOP]);
    assert!(error.contains("top.frag:1") && error.contains("`shade`") && error.contains("#pragma"), "{error}");
    let folder = project(&format!("<lost>\n{}", shade("0.5")), &[]);
    assert_colour(&folder.render(&[TOP]), 9, 9, &[0.5; 3]);
    assert!(folder.run(&["check", TOP]).err.contains("warning"));
}

#[test]
fn the_user_can_point_at_a_dats_file() {
    let (folder, elsewhere) = (project("<lost>", &[]), Folder::with(&[("my lib.txt", &shade("0.5"))]));
    let build = Build::new(&[folder.path().join(TOP)], &Options::default(), &Disk);
    let place = build.diagnostics.iter().find(|it| it.is_error()).unwrap().place.clone().unwrap();
    let fix = build.point_include_at(&place, &elsewhere.path().join("my lib.txt")).unwrap();
    let mut text = build.text(&place.path).unwrap().to_string();
    text.replace_range(fix.place.range, &fix.text);
    assert!(
        text.starts_with("#pragma fescue include \"lost\" \"../../") && text.contains("txt\"\r\n#include <lost>\r\n"),
        "{text}"
    );
    folder.write(TOP, text);
    assert_colour(&folder.render(&[TOP]), 9, 9, &[0.5; 3]);
}

#[test]
fn values_that_would_leave_nothing_to_see_are_guessed_only_with_no_scene() {
    let code = "uniform float uNoiseScale, uAmount, uCells, uGain = 3.0;\nuniform vec2 uShift; // default: (0.25, -2)
        out vec4 c; void main() {\nvec4 read = vec4(uNoiseScale + uGain, uAmount + 8.0 / (uCells + 1.0) + 0.0 / uCells, uShift);
        c = TDOutputSwizzle(read); }";
    let folder =
        Folder::with(&[("a.frag", code), ("own.ron", r#"(objects: [(fragment: "a.frag", uniforms: {"uCells": 3})])"#)]);
    assert_near(&folder.probe("a.frag", 4, "read", &[])["max"], &[4.0, 4.0, 0.25, -2.0]);
    assert_near(&folder.probe("a.frag", 4, "read.x", &["--set", "uNoiseScale=0"])["max"], &[3.0]);
    assert!(folder.run(&["check", "a.frag"]).err.contains("guess for `uNoiseScale`, `uCells`, `uShift`"));
    assert_near(&folder.probe("own.ron", 4, "read", &["--file", "a.frag"])["max"], &[3.0, 2.0, 0.0, 0.0]);
}

#[test]
fn vulkans_words_and_further_colour_buffers_run() {
    let code = "layout(constant_id = 0) const int Mode = 1;\nlayout(location = 0) out vec4 c[TD_NUM_COLOR_BUFFERS];
        void main() { c[2] = texture(sTD2DInputs[nonuniformEXT(0)], vUV.st); c[0] = vec4(Mode, TD_NUM_COLOR_BUFFERS, 0, 4) / 4.0; }";
    assert_colour(&Folder::with(&[("a.frag", code)]).render(&["a.frag"]), 9, 9, &[0.25, 0.75, 0.0]);
}

#[test]
fn a_top_takes_the_size_of_its_first_input() {
    let size = |read: &str, more: &[&str]| {
        let folder = Folder::with(&[("a.frag", &format!("out vec4 c; void main() {{ c = {read}; }}"))]);
        image::RgbaImage::new(24, 10).save(folder.path().join("in.png")).unwrap();
        folder.ok(&[&["render", "a.frag", "-o", "out.png"], more].concat());
        image::image_dimensions(folder.path().join("out.png")).unwrap()
    };
    let (by_pixel, by_uv) =
        ("texelFetch(sTD2DInputs[0], ivec2(gl_FragCoord.xy), 0)", "texture(sTD2DInputs[0], vUV.st)");
    let sample = image::image_dimensions(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/sample.jpg")).unwrap();
    assert_eq!(size(by_pixel, &[]), sample);
    assert_eq!(size(by_uv, &[]), (1280, 720));
    for read in [by_pixel, by_uv] {
        assert_eq!(size(read, &["--texture", "sTD2DInputs[0]=in.png"]), (24, 10));
        assert_eq!(size(read, &["--texture", "sTD2DInputs[0]=in.png", "--size", "8x8"]), (8, 8));
    }
}

#[test]
fn an_input_may_be_named_by_a_variable() {
    for (declaration, count) in [("const int MASK = 3;", 4.0), ("int MASK = 1;", 2.0), ("uniform int MASK;", 3.0)] {
        let code = format!(
            "{declaration} out vec4 c; void main() {{\nint n = TD_NUM_2D_INPUTS;\nc = n * texture(sTD2DInputs[MASK], vUV.st); }}"
        );
        assert_near(&Folder::with(&[("a.frag", &code)]).probe("a.frag", 2, "n", &[])["max"], &[count]);
    }
}

#[test]
fn a_guess_goes_by_what_the_code_does_with_a_uniform() {
    for (uniform, body, wanted) in [
        ("float k;", "v.x = k; c *= k;", [0.5, 0.0]),
        ("float k;", "v.x = k; c /= max(k, 0.001);", [1.0, 0.0]),
        ("int k;", "for (int i = 0; i < k; i++) v.x++;", [8.0, 0.0]),
        ("float uAngle;", "v.x = uAngle; c *= cos(2.0 * uAngle);", [0.0, 0.0]),
        ("vec4 k;", "float octaves = k.x; v = vec2(octaves, k.y);", [4.0, 0.0]),
        ("vec4 k;", "float soft = k.y; v = k.xy; c = mix(c, c.wzyx, soft);", [0.0, 0.5]),
        ("vec2 k;", "v = k; c.xy = gl_FragCoord.xy / k;", [64.0, 64.0]),
        ("vec4 uOutRes;", "v = uOutRes.xy;", [64.0, 64.0]),
        ("mat4 k;", "v = k[1].xy;", [0.0, 1.0]),
        ("vec2 uScale; // = vec2(0.25)", "v = uScale;", [0.25, 0.25]),
        ("float k; // default 0", "v.x = k; c *= k;", [0.0, 0.0]),
        ("float k = 0.0;", "v.x = k; c *= k;", [0.0, 0.0]),
    ] {
        let code = format!(
            "uniform {uniform}\nout vec4 c; void main() {{ c = vec4(vUV, 1); vec2 v = vec2(0); {body}\nvec2 read = v;\nc.xy += read; }}"
        );
        assert_near(&Folder::with(&[("a.frag", &code)]).probe("a.frag", 3, "read", &[])["max"], &wanted);
    }
}

/// Moves each triangle of the mesh to the left half of the picture, and paints it.
fn material(layouts: &str, names: [&str; 3]) -> Folder {
    let vertex = "out Vertex { vec3 place; flat int camera; } oVert;
        void main() { oVert.place = TDDeform(P).xyz; oVert.camera = TDCameraIndex(); }";
    let geometry = format!(
        "{layouts} in Vertex {{ vec3 place; flat int camera; }} iVert[]; out vec3 tint;
        void main() {{ for (int i = 0; i < 3; i++) {{
        vec3 moved = 0.5 * iVert[i].place - vec3(0.7, 0.0, 0.0);
        gl_Position = TDWorldToProj(vec4(moved, 1.0), iVert[i].camera); tint = TDHSVToRGB(vec3(0.5, 1.0, 1.0)); EmitVertex(); }} }}"
    );
    let pixel = "in vec3 tint; out vec4 c; void main() { TDCheckDiscard(); c = TDOutputSwizzle(vec4(tint, 1.0)); }";
    Folder::with(&[(names[0], vertex), (names[1], &geometry), (names[2], pixel)])
}

#[test]
fn a_geometry_shader_joins_its_material_from_any_of_the_files() {
    let layouts = "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;";
    for (layouts, names) in [
        (layouts, ["lowVertex_Vertex.glsl", "lowVertex_Geo.glsl", "lowVertex_Pixel.glsl"]),
        ("layout(invocations = 1) in; layout(max_vertices = 3) out;", ["a.vert", "a.geom", "a.frag"]),
        ("", ["glsl1_vertex.glsl", "glsl1_geometry.glsl", "glsl1_pixel.glsl"]),
    ] {
        let folder = material(layouts, names);
        for name in names {
            let picture = folder.render(&[name]);
            assert_colour(&picture, 18, 32, &[0.0, 1.0, 1.0]);
            assert_colour(&picture, 40, 32, &[0.0; 3]);
        }
        assert_near(&folder.probe(names[1], 3, "moved", &[])["max"], &[-0.2, 0.5, 0.5]);
        let is_guessed = folder.run(&["check", names[0]]).err.contains("layout(triangles) in");
        assert_eq!(is_guessed, !layouts.contains("triangles"));
    }
}

#[test]
fn a_material_that_only_places_its_points_gets_the_plain_sphere() {
    let picture = |position: &str| {
        let vertex = format!("void main() {{ gl_Position = TDWorldToProj(TDDeform({position})); }}");
        let pixel = "out vec4 c; void main() { c = TDOutputSwizzle(vec4(1.0)); }";
        Folder::with(&[("a.vert", &vertex), ("a.frag", pixel)]).render(&["a.vert"])
    };
    assert!(picture("P.xyz") == picture("P"));
    assert!(picture("P * 1.0") != picture("P"));
}

#[test]
fn a_compute_top_shows_its_first_output() {
    let colour = "vec4(vec2(gl_GlobalInvocationID.xy) * uTDOutputInfo.res.xy, 0.5, 1.0)";
    for code in [
        format!("void main() {{ TDImageStoreOutput(1, gl_GlobalInvocationID, vec4(1)); TDImageStoreOutput(0, gl_GlobalInvocationID, {colour}); }}"),
        format!(
            "layout(local_size_x = 16, local_size_y = 4) in;
            void main() {{ imageStore(sTDComputeOutputs[0], ivec2(gl_GlobalInvocationID.xy), TDOutputSwizzle({colour})); }}"
        ),
        format!("void main() {{ imageStore(mTDComputeOutputs[0], ivec2(gl_GlobalInvocationID.xy), {colour}); }}"),
    ] {
        for name in ["glsl1_compute.glsl", "step.frag"] {
            assert_colour(&Folder::with(&[(name, &code)]).render(&[name]), 16, 48, &[0.25, 0.75, 0.5]);
        }
    }
    let pop = Folder::with(&[("a.comp", "void main() { P[TDIndex()] = TDIn_P(); }")]);
    assert!(pop.fails(&["check", "a.comp"]).contains("GLSL POP"));
}
