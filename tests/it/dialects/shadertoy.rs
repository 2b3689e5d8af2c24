//! Shadertoy's channels and helpers, with the values of the site's own player.

use super::{build, draw};
use crate::support::{Folder, assert_colour, assert_near};
use serde_json::{Value, json};

/// A shader whose second line gives `v` this value.
fn showing(value: &str) -> String {
    format!("void mainImage(out vec4 o, vec2 p) {{\nvec4 v = {value};\no = v; }}")
}

fn channel(id: &str, kind: &str, vflip: bool, srgb: bool) -> Value {
    let sampler = json!({"filter": "linear", "wrap": "repeat", "vflip": vflip.to_string(), "srgb": srgb.to_string()});
    json!({"id": id, "type": kind, "channel": 0, "sampler": sampler})
}

fn export(value: &str, input: Value) -> Folder {
    let image = json!({"type": "image", "inputs": [input], "code": showing(value)});
    Folder::with(&[("toy.json", &json!({"renderpass": [image]}).to_string())])
}

#[track_caller]
fn assert_everywhere(folder: &Folder, name: &str, wanted: &[f64]) {
    let found = folder.probe(name, if name == "toy.json" { 1 } else { 2 }, "v", &["--time", "2"]);
    assert_near(&found["min"], wanted);
    assert_near(&found["max"], wanted);
}

#[test]
fn channels_have_the_sites_sizes_and_times() {
    for (id, kind, wanted) in [
        ("4dXGzn", "texture", [256.0, 256.0, 1.0, 0.0]),
        ("17", "texture", [256.0, 256.0, 1.0, 0.0]),
        ("4sf3Rn", "texture", [64.0, 64.0, 1.0, 0.0]),
        ("Xdf3zn", "texture", [8.0, 8.0, 1.0, 0.0]),
        ("Xsf3Rn", "texture", [256.0, 32.0, 1.0, 0.0]),
        ("XsBSR3", "texture", [1024.0, 1024.0, 1.0, 0.0]),
        ("4sfGRr", "volume", [32.0, 32.0, 32.0, 0.0]),
        ("XsX3zn", "cubemap", [0.0; 4]),
        ("4sXGzn", "music", [512.0, 2.0, 1.0, 2.0]),
    ] {
        let folder = export("vec4(iChannelResolution[0], iChannelTime[0])", channel(id, kind, true, false));
        assert_everywhere(&folder, "toy.json", &wanted);
    }
}

#[test]
fn an_unbound_channel_has_no_size_until_it_is_given_a_picture() {
    let value = "vec4(iChannelResolution[1].x / 8., iCh1.loaded, iChannelTime[1], 1)";
    let folder = export(value, channel("30", "texture", false, false));
    assert_colour(&folder.render(&["toy.json", "--time", "2"]), 3, 3, &[0.0, 0.0, 0.0]);
    image::RgbImage::new(4, 4).save(folder.path().join("a.png")).unwrap();
    assert_colour(&folder.render(&["toy.json", "--time", "2", "--texture", "iChannel1=a.png"]), 3, 3, &[0.5, 1.0, 0.0]);
}

#[test]
fn gray_pictures_have_one_channel() {
    for id in ["4dXGzn", "15", "28", "4sf3Rr"] {
        let folder = export("texture(iChannel0, p / 64.).gbaa", channel(id, "texture", true, false));
        assert_everywhere(&folder, "toy.json", &[0.0, 0.0, 1.0, 1.0]);
    }
}

#[test]
fn bayer_has_each_level_once_and_spreads_them() {
    let picture = export("texelFetch(iChannel0, ivec2(p), 0)", channel("28", "texture", true, false))
        .render(&["toy.json", "--size", "8x8"]);
    let mut levels: Vec<_> = picture.pixels().map(|it| it[0] / 4).collect();
    assert_eq!(levels[..12], [0, 32, 8, 40, 2, 34, 10, 42, 48, 16, 56, 24]);
    levels.sort_unstable();
    assert_eq!(levels, (0..64).collect::<Vec<_>>());
}

#[test]
fn the_rgba_noise_repeats_itself_at_an_offset() {
    for (down, vflip) in [(17, false), (239, true)] {
        let value =
            format!("texture(iChannel0, p / 256.).rbrb - texture(iChannel0, (p + vec2(37., {down}.)) / 256.).gaga");
        assert_everywhere(&export(&value, channel("Xsf3zn", "texture", vflip, false)), "toy.json", &[0.0; 4]);
        assert_everywhere(&Folder::with(&[("a.glsl", &showing(&value))]), "a.glsl", &[0.0; 4]);
    }
}

#[test]
fn a_given_picture_is_read_as_its_channel_says() {
    for (vflip, srgb, wanted) in
        [(false, false, [1.0, 0.0, 0.0]), (true, false, [128.0 / 255.0; 3]), (true, true, [0.216; 3])]
    {
        let folder = export("texelFetch(iChannel0, ivec2(0), 0)", channel("XsfGRn", "texture", vflip, srgb));
        let picture = image::RgbImage::from_vec(1, 2, vec![255, 0, 0, 128, 128, 128]).unwrap();
        picture.save(folder.path().join("a.png")).unwrap();
        assert_colour(&folder.render(&["toy.json", "--texture", "iChannel0=a.png"]), 3, 3, &wanted);
    }
}

#[test]
fn a_failed_assertion_colours_its_pixel() {
    let code = "void mainImage(out vec4 o, vec2 p) { o = vec4(.5);
                st_assert(p.x < 10.); st_assert(p.x < 20., 1); st_assert(p.x < 30., 2); st_assert(p.x < 40., 3); }";
    let picture = draw("a.glsl", code, &[]);
    for (x, wanted) in
        [(5, [0.5; 3]), (15, [1.0, 0.0, 0.0]), (25, [0.0, 1.0, 0.0]), (35, [0.0, 0.0, 1.0]), (45, [1.0, 1.0, 0.0])]
    {
        assert_colour(&picture, x, 3, &wanted);
    }
}

#[test]
fn a_channels_struct_agrees_with_the_channel() {
    let value = "vec4(iCh0.size.x, iCh0.time, iCh0.loaded, textureSize(iCh0.sampler, 0).y)";
    assert_everywhere(&export(value, channel("16", "texture", true, false)), "toy.json", &[64.0, 0.0, 1.0, 64.0]);
}

#[test]
fn inputs_that_the_user_declares_are_still_given() {
    let members = ["float iTime;", "highp vec3 iChannelResolution[4];", "float iSampleRate;"];
    let loose = members.map(|member| format!("uniform {member} ")).concat();
    for header in [loose, format!("uniform Inputs {{ {} }};", members.concat())] {
        let code = header + &showing("vec4(iTime, iChannelResolution[2].xy, iSampleRate)");
        assert_everywhere(&Folder::with(&[("a.glsl", &code)]), "a.glsl", &[2.0, 256.0, 256.0, 44_100.0]);
    }
}

#[test]
fn a_transition_may_have_a_helper_called_main_image() {
    let code = "void mainImage(out vec4 o, vec2 p) { o = vec4(progress, p.x, 0, 1); }
                vec4 transition(vec2 p) { vec4 o; mainImage(o, p); return o; }";
    assert_eq!(build(&[("a.glsl", code)]).host, "gl-transitions");
    assert_colour(&draw("a.glsl", code, &[]), 15, 3, &[0.5, 15.5 / 64.0, 0.0]);
}

#[test]
fn floats_are_packed_on_drivers_that_cannot() {
    // The bits are IEEE 754's. Adding the time keeps the compiler from working them out.
    let code = "void mainImage(out vec4 o, vec2 p) { vec2 z = vec2(iTime);
      bool halves = packHalf2x16(z + vec2(1., -2.5)) == 0xc1003c00u && packHalf2x16(z + vec2(1e6, 6e-8)) == 0x00017c00u
        && packHalf2x16(z + vec2(.1, 65504.)) == 0x7bff2e66u
        && unpackHalf2x16(0xc1000001u + uint(iFrame)) == vec2(exp2(-24.), -2.5);
      bool signs = packSnorm2x16(z + vec2(-1., .25)) == 0x20008001u
        && distance(unpackSnorm2x16(0x20008000u + uint(iFrame)), vec2(-1., .25)) < 1e-4;
      bool units = packUnorm2x16(z + vec2(2., .2)) == 0x3333ffffu
        && distance(unpackUnorm2x16(0x3333ffffu + uint(iFrame)), vec2(1., .2)) < 1e-6;
      o = vec4(halves, signs, units, 1); }";
    let folder = Folder::with(&[("a.glsl", code)]);
    assert_colour(&folder.render(&["a.glsl"]), 3, 3, &[1.0; 3]);
    for version in ["4.1", "3.3"] {
        let mut command = folder.command();
        crate::support::pose_as(&mut command, version);
        let ran = command.args(["render", "a.glsl", "--size", "8x8", "-o", "old.png"]).output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
        assert_colour(&image::open(folder.path().join("old.png")).unwrap().to_rgba8(), 3, 3, &[1.0; 3]);
    }
}

fn with_cube(cube: &str, value: &str) -> Folder {
    let input = channel("4dX3Rr", "cubemap", false, false);
    let code = format!("void mainCubemap(out vec4 o, vec2 p, vec3 from, vec3 way) {{ vec4 c = {cube}; o = c; }}");
    let image = json!({"type": "image", "inputs": [input], "code": showing(value)});
    let cube = json!({"type": "cubemap", "inputs": [input], "outputs": [{"id": "4dX3Rr"}], "code": code});
    Folder::with(&[("toy.json", &json!({"renderpass": [image, cube]}).to_string())])
}

#[test]
fn cube_a_gives_back_each_direction() {
    let way = "normalize(vec3(cos(p.x) * cos(p.y), sin(p.y), sin(p.x) * cos(p.y)))";
    let folder = with_cube("vec4(way + from, 1)", &format!("abs(texture(iChannel0, {way}) - vec4({way}, 1))"));
    assert_near(&folder.probe("toy.json", 1, "v", &[])["max"], &[0.0; 4]);
}

#[test]
fn cube_a_reads_its_last_frame_and_is_told_of_one_face() {
    let cube = "vec4(texture(iChannel0, way).r + .25, gl_FragCoord.xy / iResolution.xy, 1)";
    let folder = with_cube(cube, "texture(iChannel0, vec3(.5, .5, -1))");
    assert_colour(&folder.render(&["toy.json", "--time", "0.0167"]), 9, 9, &[0.5, 0.25, 0.25]);
    assert!(folder.fails(&["export", "toy.json", "--to", "html", "-o", "a.html"]).contains("Cube A"));
}

#[test]
fn a_discarded_pixel_of_a_buffer_keeps_its_value() {
    let input = channel("4dXGR8", "buffer", false, false);
    let code = "void mainImage(out vec4 o, vec2 p) { if (iFrame > 1) discard; o = vec4(0.5); }";
    let image = json!({"type": "image", "inputs": [input], "code": showing("texture(iChannel0, vec2(.5))")});
    let buffer = json!({"type": "buffer", "inputs": [], "outputs": [{"id": "4dXGR8"}], "code": code});
    let folder = Folder::with(&[("toy.json", &json!({"renderpass": [image, buffer]}).to_string())]);
    assert_colour(&folder.render(&["toy.json", "--time", "0.1"]), 9, 9, &[0.5; 3]);
}

#[test]
fn a_buffer_with_an_unknown_id_is_one_of_its_own() {
    let buffer = |id: &str, step: f32| {
        let code = format!("void mainImage(out vec4 o, vec2 p) {{ o = texture(iChannel0, vec2(.5)) + {step}; }}");
        json!({"type": "buffer", "inputs": [channel(id, "buffer", false, false)], "outputs": [{"id": id}], "code": code})
    };
    let inputs = [channel("4dXGR8", "buffer", false, false)];
    let image = json!({"type": "image", "inputs": inputs, "code": showing("texture(iChannel0, vec2(.5))")});
    let passes = [image, buffer("4dXGR8", 0.25), buffer("other", 0.125)];
    let folder = Folder::with(&[("toy.json", &json!({"renderpass": passes}).to_string())]);
    assert_colour(&folder.render(&["toy.json", "--time", "0.0167"]), 9, 9, &[0.5; 3]);
}
