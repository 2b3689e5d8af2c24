//! Compute shaders and images.

use super::{assert_says, assigned, json, with_opengl, words};
use crate::support::{Folder, assert_colour, assert_near};
use serde_json::json;

const COUNTER: &str = "#version 430
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba32f) uniform image2D picture;
uniform float rise = 0.125;
void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  float count = imageLoad(picture, at).r + rise;
  imageStore(picture, at, vec4(count, at.x / 64.0, 0, 0));
}";

const BONZOMATIC: &str = "#version 420 core
uniform float fGlobalTime;
layout(r32ui) uniform coherent uimage2D[3] computeTex;
layout(r32ui) uniform coherent uimage2D[3] computeTexBack;
layout(location = 0) out vec4 colour;
void main() {
  uint before = imageAtomicAdd(computeTex[2], ivec2(3), 1u);
  colour = vec4(imageLoad(computeTexBack[2], ivec2(3)).x / 8192.0, 0, 0, 1);
}";

#[test]
fn a_lone_shader_covers_the_picture_and_its_image_keeps_its_content() {
    let folder = Folder::with(&[("a.comp", COUNTER), ("s.ron", r#"(objects: [(from: "a.comp")])"#)]);
    for path in ["a.comp", "s.ron"] {
        // Neither side is a whole number of groups.
        let picture = folder.render(&[path, "--time", "0.05", "--size", "50x21"]);
        assert_colour(&picture, 48, 20, &[0.5, 0.75, 0.0, 1.0]);
    }
    assert_colour(&folder.render(&words("a.comp --time 0.05 --set rise=0.2 --tile 16")), 32, 40, &[0.8, 0.5]);
}

#[test]
fn a_probe_a_trace_and_a_profile_start_from_what_the_frame_found() {
    let folder = Folder::with(&[("a.comp", COUNTER)]);
    let count = folder.probe("a.comp", 7, "count", &words("--time 0.05 --at 9,9"));
    assert_eq!([&count["value"], &count["min"], &count["max"]], [&json!([0.5]); 3]);
    let run = json(&folder, "trace a.comp --at 9,20 --time 0.05");
    assert_eq!([assigned(&run, "at"), assigned(&run, "count")], [json!([[9, 20]]), json!([[0.5]])]);
    let profile = json(&folder, "profile a.comp");
    assert_eq!(profile["lines"].as_array().unwrap().iter().find(|it| it["line"] == 7).unwrap()["runs"], 64 * 64);
}

#[test]
fn an_input_image_takes_a_picture_at_its_own_size_and_the_output_is_shown() {
    let code = "#version 430\nlayout(local_size_x = 1) in;\nlayout(rgba8) uniform image2D source, result;
        void main() { ivec2 at = ivec2(gl_GlobalInvocationID); imageStore(result, at, 1.0 - imageLoad(source, at)); }";
    let folder = Folder::with(&[("a.comp", code)]);
    let top_is_red = image::RgbaImage::from_fn(4, 4, |_, y| [if y < 2 { 255 } else { 0 }, 0, 0, 255].into());
    top_is_red.save(folder.path().join("a.png")).unwrap();
    let picture = folder.render(&words("a.comp --texture source=a.png --time 0.05"));
    assert_colour(&picture, 60, 60, &[0.0, 1.0, 1.0]);
    assert_colour(&picture, 60, 3, &[1.0, 1.0, 1.0]);
    assert_says(&folder.run(&words("check a.comp")).err, &["a.comp:3", "test pattern"]);
}

#[test]
fn shared_memory_and_a_constant_group_size_are_left_alone() {
    let code = "#version 430\nconst uint SIDE = 4u;\nlayout(local_size_x = SIDE, local_size_y = SIDE) in;
        layout(r32ui) writeonly uniform uimage2D sums;\nshared uint total;\nvoid main() {
        if (gl_LocalInvocationIndex == 0u) total = 0u;\nbarrier(); atomicAdd(total, gl_LocalInvocationIndex); barrier();
        imageStore(sums, ivec2(gl_GlobalInvocationID), uvec4(total));\n}";
    let folder = Folder::with(&[("a.comp", code)]);
    assert_colour(&folder.render(&["a.comp"]), 63, 63, &[120.0 / 255.0]);
    assert_colour(&folder.render(&words("a.comp --set SIDE=2")), 63, 63, &[6.0 / 255.0]);
    assert_eq!(folder.probe("a.comp", 9, "total", &[])["min"], json!([120]));
}

#[test]
fn bonzomatics_images_are_cleared_and_swapped_whatever_the_tiles() {
    let folder = Folder::with(&[("a.glsl", BONZOMATIC)]);
    assert_colour(&folder.render(&["a.glsl"]), 9, 9, &[0.0]);
    assert_colour(&folder.render(&words("a.glsl --time 0.05")), 9, 9, &[0.5]);
    assert_colour(&folder.render(&words("a.glsl --time 0.05 --tile 16")), 9, 9, &[0.5]);
    let before = folder.probe("a.glsl", 7, "before", &["--time", "0.05"]);
    assert_eq!([&before["min"], &before["max"]], [&json!([0]), &json!([64 * 64 - 1])]);
}

#[test]
fn a_scene_sizes_an_image_repeats_its_shader_and_samples_it() {
    let scene = r#"(buffers: {"heat": (size: (4, 2), clear: true)},
        passes: [(repeat: 3, objects: [(compute: "a.comp", bind: {"picture": "heat"})])], objects: [(fragment: "a.frag")])"#;
    let fragment = "uniform sampler2D heat;\nvoid main() { gl_FragColor = vec4(texelFetch(heat, ivec2(3, 1), 0).r, vec2(textureSize(heat, 0)) / 8.0, 1.0); }";
    let folder = Folder::with(&[("a.comp", COUNTER), ("a.frag", fragment), ("s.ron", scene)]);
    assert_colour(&folder.render(&words("s.ron --time 1")), 9, 9, &[0.375, 0.5, 0.25]);
    assert_near(&folder.probe("s.ron", 6, "at", &["--file", "a.comp"])["max"], &[3.0, 1.0]);
}

#[test]
fn what_cannot_be_bound_is_refused_at_its_line() {
    for (old, new, parts) in [
        ("image2D", "image3D", ["a.comp:3", "flat images"]),
        ("rgba32f", "rgb10_a2", ["a.comp:3", "rgb10_a2"]),
        ("+ rise", "+ rize", ["a.comp:7", "did you mean `rise`"]),
        ("  float count", "  while (rise > 0.0) at.x ^= 1; float count", ["a.comp:7", "does not end"]),
    ] {
        let folder = Folder::with(&[("a.comp", &COUNTER.replace(old, new))]);
        assert_says(&folder.fails(&words("render a.comp --size 8x8 -o a.png")), &parts);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Mesa poses as an older OpenGL")]
fn an_older_driver_and_an_export_say_what_they_lack() {
    let folder = Folder::with(&[("a.comp", COUNTER), ("a.glsl", BONZOMATIC)]);
    assert_says(
        &with_opengl("4.1", &folder, "check a.comp").err,
        &["a.comp:2", "compute shader needs OpenGL 4.3", "4.1"],
    );
    assert_says(&with_opengl("4.1", &folder, "check a.glsl").err, &["a.glsl:3", "an image needs OpenGL 4.3"]);
    assert_says(&folder.fails(&words("export a.comp --to html -o a.html")), &["cannot carry a compute shader"]);
    assert_says(&folder.fails(&words("export a.glsl --to wgsl -o a.wgsl")), &["a.glsl:3", "cannot carry an image"]);

    let (declarations, _) = BONZOMATIC.split_once("void").unwrap();
    folder.write("a.glsl", format!("{declarations}void main() {{ colour = vec4(1); }}"));
    assert_eq!(with_opengl("4.1", &folder, "check a.glsl").status, 0);
}
