//! Exported pages, shown in headless Chromium and compared with our own picture.

use super::*;
use crate::support::assert_colour;
use std::process::Command;

/// Headless, with a new folder as its profile.
pub fn chromium(profile: &std::path::Path) -> Command {
    let paths: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let names = ["chromium", "chromium-browser", "google-chrome"];
    let found = names.iter().flat_map(|name| paths.iter().map(move |path| path.join(name))).find(|it| it.is_file());
    let mut browser = Command::new(found.expect("Chromium is on the PATH"));
    browser.args(words(
        "--headless --use-angle=swiftshader --enable-unsafe-swiftshader --disable-quic --no-first-run \
         --disable-background-networking --disable-component-update --disable-sync --force-device-scale-factor=1 \
         --force-color-profile=srgb --window-size=500,400",
    ));
    // Chromium's sandbox cannot start as root. A new folder belongs to whoever runs the test.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&profile.metadata().unwrap()) == 0 {
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("--user-data-dir={}", profile.display()));
    browser
}

/// Exports the scene, and gives Chromium's picture of it at that time.
fn shown(folder: &Folder, scene: &str, [width, height]: [u32; 2], time: f32) -> RgbaImage {
    folder.ok(&words(&format!("export {scene} --to html --size {width}x{height} -o page.html")));
    let (here, profile) = (folder.path().display(), tempfile::tempdir().unwrap());
    let mut browser = chromium(profile.path());
    browser.arg(format!("--screenshot={here}/shot.png"));
    let ran = browser.arg(format!("file://{here}/page.html#time={time}&size={width}x{height}")).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    image::imageops::crop_imm(&open(folder, "shot.png"), 0, 0, width, height).to_image()
}

/// The two draw with different software, so edges and texture filtering differ a little.
#[track_caller]
pub fn assert_matches(folder: &Folder, scene: &str, time: f32, allowed: f64) {
    let ours = |time: f32| folder.render(&words(&format!("{scene} --size 128x72 --time {time}")));
    let theirs = shown(folder, scene, [128, 72], time);
    let (gap, gap_to_start) = (mean_gap(&theirs, &ours(time)), mean_gap(&theirs, &ours(0.0)));
    assert!(gap < allowed && gap_to_start > 2.0 * allowed, "{scene}: {gap}, and {gap_to_start} at another time");
}

#[test]
fn the_grass_matches() {
    assert_matches(&Folder::with(&[]), "example:grass --set power=25", 1.0, 1.0);
}

#[test]
fn feedback_through_a_buffer_matches() {
    assert_matches(&Folder::with(&FEEDBACK), "scene.ron", 0.2, 0.3);
}

#[test]
fn feedback_through_vertices_matches() {
    assert_matches(&Folder::with(&[]), "example:fountain", 0.25, 1.5);
}

#[test]
fn a_models_nodes_keep_their_places() {
    let folder = crate::models::two_squares();
    for fields in ["", "instances: (count: 2, grid: 1, turn: 30)"] {
        crate::models::write_scene(&folder, &format!("textures: {{ \"map\": \"t.png\" }}, {fields}"));
        let gap = mean_gap(&shown(&folder, "scene.ron", [64, 64], 0.0), &folder.render(&["scene.ron"]));
        assert!(gap < 0.5, "{fields}: {gap}");
    }
}

#[test]
fn desktop_habits_mean_the_same_in_a_page() {
    let folder = Folder::with(&[("a.frag", HABITS)]);
    assert_colour(&folder.render(&["a.frag"]), 5, 5, &[0.25, 0.5, 0.75]);
    assert_colour(&shown(&folder, "a.frag", [16, 16], 0.0), 5, 5, &[0.25, 0.5, 0.75]);
}

#[test]
fn blocks_of_varyings_and_every_kind_of_image_are_carried() {
    let vertex = "in vec3 position;\nout Data { vec2 uv; flat int kind; } sent;
void main() { sent.uv = position.xy * 0.5 + 0.5; sent.kind = 2; gl_Position = vec4(position, 1.0); }";
    let fragment = "in Data { vec2 uv; flat int kind; } got;\nuniform sampler2D glass;\nuniform samplerCube sky;
uniform sampler3D fog;\nvoid main() {\n  vec3 p = vec3(got.uv, 0.3);
  gl_FragColor = vec4(texture(glass, p.xy).r * got.kind, textureLod(sky, p - 0.5, 0.0).g,
    texelFetch(fog, ivec3(p * 8), 0).b, 1);\n}";
    let scene = r#"(objects: [(vertex: "a.vert", fragment: "a.frag", mesh: Screen, blend: Off,
        textures: {"glass": "clear.png", "fog": Noise(8)})])"#;
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", fragment), ("scene.ron", scene)]);
    RgbaImage::from_pixel(2, 2, [64, 0, 0, 0].into()).save(folder.path().join("clear.png")).unwrap();
    let theirs = shown(&folder, "scene.ron", [64, 64], 0.0);
    assert_colour(&theirs, 9, 9, &[0.5]);
    let gap = mean_gap(&theirs, &folder.render(&["scene.ron"]));
    assert!(gap < 1.0, "{gap}");
    folder.ok(&words("export scene.ron -o a.wgsl"));
}

#[test]
fn a_shader_that_writes_no_colour_stops_nothing() {
    let scene = r#"(objects: [(fragment: "a.frag"), (fragment: "idle.frag")])"#;
    let folder = Folder::with(&[("scene.ron", scene), ("a.frag", CLOCK), ("idle.frag", "void main() {}")]);
    assert_colour(&shown(&folder, "scene.ron", [16, 16], 0.5), 0, 12, &[0.5, 12.5 / 16.0, 0.0]);
}

#[test]
fn the_users_text_stays_text() {
    let name = "<b id=loose>§player§&amp;.frag";
    let folder = Folder::with(&[(
        name,
        "// </script><b id=loose>\nvoid main() { int a, script; gl_FragColor = vec4(a < script); }",
    )]);
    folder.ok(&["export", name, "-o", "a.html"]);
    let page = String::from_utf8(read(&folder, "a.html")).unwrap();
    assert!(page.contains("<title>&lt;b id=loose>§player§&amp;amp;</title>") && !page.contains("<b id"));
    assert!(page.contains("a \\u003c script"));
    assert_eq!(page.matches("</script").count(), 2);
}

#[test]
fn what_webgl_lacks_is_refused_by_name_at_its_line() {
    for (declaration, value, name) in [
        ("uniform sampler2D s;", "textureGather(s, vec2(0))", "textureGather"),
        ("", "vec4(bitCount(int(gl_FragCoord.x)))", "bitCount"),
        ("", "vec4(gl_PrimitiveID)", "gl_PrimitiveID"),
        ("uniform sampler2DRect s;", "texture(s, vec2(0))", "sampler2DRect"),
        ("float one(out int k) { k = 1; return 1.; } float f;", "vec4(one(f))", "`out` argument"),
        ("uniform double d;", "vec4(d)", "double"),
    ] {
        let shader = format!("#version 430\nout vec4 o;\n{declaration} void main() {{ o = {value}; }}\n");
        let folder = Folder::with(&[("a.frag", &shader)]);
        let said = folder.fails(&words("export a.frag -o a.html"));
        let message = said.lines().next().unwrap();
        assert!(message.contains(name) && message.contains("WebGL") && said.contains("a.frag:3"), "{said}");
        assert_eq!(listing(&folder), ["a.frag"]);
    }
}

#[test]
fn sizes_follow_their_formulas_in_a_page() {
    let isf = r#"/*{"PASSES": [{"TARGET": "small", "WIDTH": "floor(sqrt($HEIGHT))", "HEIGHT": "$WIDTH / 3"}, {}]}*/
        void main() { gl_FragColor = vec4(IMG_SIZE(small) / 20., TIMEDELTA * 30., 1); }"#;
    assert_colour(&shown(&Folder::with(&[("a.fs", isf)]), "a.fs", [32, 27], 0.0), 5, 5, &[0.25, 0.55, 0.0]);
}

#[test]
fn channels_have_their_sizes_in_a_page() {
    let toy = r#"{"renderpass": [{"type": "image", "inputs": [{"id": 39, "ctype": "volume", "channel": 0}], "code":
        "void mainImage(out vec4 o, vec2 p) { o = vec4(iCh0.size.z / 64., iChannelResolution[1].x, unpackHalf2x16(13312u).x, 1); }"}]}"#;
    assert_colour(&shown(&Folder::with(&[("toy.json", toy)]), "toy.json", [16, 16], 0.0), 5, 5, &[0.5, 0.0, 0.25]);
}

#[test]
fn glslviewers_scene_matches() {
    let code = "uniform float u_time; uniform sampler2D u_pyramid0; uniform mat4 u_inverseProjectionMatrix;
        uniform sampler2D u_lightShadowMap; varying vec4 v_lightCoord; varying vec2 v_texcoord; void main() {
        #if defined(PYRAMID_0)\ngl_FragColor = vec4(v_texcoord, u_time, 1) * step(.4, abs(v_texcoord.x - .5));
        #elif defined(BACKGROUND)\ngl_FragColor = texture2D(u_pyramid0, v_texcoord);
        #elif defined(FLOOR)\ngl_FragColor = vec4(step(v_lightCoord.z - .01, texture2D(u_lightShadowMap, v_lightCoord.xy).r));
        #else\ngl_FragColor = vec4(u_inverseProjectionMatrix[0].x / 2., 0, 0, 1);\n#endif\n}";
    assert_matches(&Folder::with(&[("a.frag", code)]), "a.frag --mesh torus", 0.5, 1.0);
}

#[test]
fn corners_from_vertex_numbers_and_inputs_in_structs_are_carried() {
    let vertex =
        "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }";
    let fragment =
        "#version 330\nuniform struct Frame { float time; } frame; out vec4 o; void main() { o = vec4(frame.time); }";
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", fragment)]);
    assert_colour(&shown(&folder, "a.frag", [16, 16], 0.5), 15, 15, &[0.5; 3]);
}

#[test]
fn transparent_objects_are_sorted_in_a_page() {
    let shader = r#"Shader "T" { Properties { _Tint ("Tint", Color) = (1, 1, 1, 1) } SubShader { Tags { "Queue" = "Transparent" }
        Pass { Blend SrcAlpha OneMinusSrcAlpha ZWrite Off Cull Off CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        float4 vert(float4 at : POSITION) : SV_Position { return float4(at.xz, 0, 1); }
        float4 _Tint; float4 frag() : SV_Target { return _Tint; }
        ENDCG } } }"#;
    let scene = r#"(camera: (position: (0, 0, 20)), objects: [
        (fragment: "a.shader", position: (0, 0, 1), uniforms: {"_Tint": (1, 0, 0, 0.5)}),
        (fragment: "a.shader", position: (0, 0, -1), uniforms: {"_Tint": (0, 0, 1, 0.5)})])"#;
    let folder = Folder::with(&[("a.shader", shader), ("scene.ron", scene)]);
    assert_colour(&shown(&folder, "scene.ron", [16, 16], 0.0), 8, 8, &[0.5, 0.0, 0.25]);
}

#[test]
fn layouts_mean_the_same_in_a_page() {
    let vertex = "#version 450\nin vec3 position;\nlayout(location = 0) out float a;\nlayout(location = 1) out float b;\n\
                  void main() { a = 0.25; b = 0.75; gl_Position = vec4(position.xy, 0, 1); }";
    let fragment = "#version 450\nlayout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;\n\
                    layout(location = 1) in float a;\nout vec4 o;\nvoid main() { o = vec4(gl_FragCoord.xy / 8., a, 1); }";
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", fragment)]);
    // The pixel is the fifth from the left, and the third from the top.
    assert_colour(&folder.render(&words("a.frag --size 8x8")), 4, 5, &[0.5, 0.25, 0.75]);
    assert_colour(&shown(&folder, "a.frag", [8, 8], 0.0), 4, 5, &[0.5, 0.25, 0.75]);
}

#[test]
fn a_depth_offset_is_carried() {
    let scene = r#"(objects: [(fragment: "a.frag", mesh: Plane, uniforms: {"tint": (1, 0, 0, 1)}),
        (fragment: "a.frag", mesh: Plane, depth: (offset: (1, 100)), uniforms: {"tint": (0, 1, 0, 1)})])"#;
    let folder =
        Folder::with(&[("scene.ron", scene), ("a.frag", "uniform vec4 tint; void main() { gl_FragColor = tint; }")]);
    assert_colour(&shown(&folder, "scene.ron", [16, 16], 0.0), 8, 8, &[1.0, 0.0, 0.0]);
}
