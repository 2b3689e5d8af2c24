//! The directives of the Shader Toy extension for VS Code.

use super::{build, draw, first_error, fourth_frame};
use crate::support::{Folder, assert_colour, assert_near};
use fescue::dialect::origin::Origin;
use image::{Rgba, RgbaImage};

fn showing(directives: &str, value: &str) -> String {
    format!("{directives}\nvoid mainImage(out vec4 o, vec2 p) {{\nvec4 v = {value};\no = v; }}")
}

#[test]
fn a_channel_is_a_pass_that_runs_first_and_may_read_itself() {
    let folder = Folder::with(&[
        ("a.glsl", &showing("#iChannel7 \"file://passes/count.glsl\"", "texture(iChannel7, vec2(.5)) / 10.")),
        ("passes/count.glsl", &showing("#iChannel0 \"self\"", "texture(iChannel0, vec2(.5)) + vec4(1, 2, 0, 0)")),
    ]);
    let frame = ["--time", "0.05"];
    assert_colour(&folder.render(&[&["a.glsl"], &frame[..]].concat()), 9, 9, &[0.4, 0.8, 0.0, 1.0]);
    let found = folder.probe("a.glsl", 3, "v", &[&["--file", "passes/count.glsl"], &frame[..]].concat());
    assert_near(&found["max"], &[4.0, 8.0, 0.0, 0.0]);
    let own = showing("#iChannel0 \"file://self\"", "texture(iChannel0, vec2(.5)) + .2");
    assert_colour(&fourth_frame("a.glsl", &own), 9, 9, &[0.8; 3]);
}

#[test]
fn two_files_may_read_each_other() {
    let reading = |other: &str| showing(&format!("#iChannel0 \"file://{other}\""), "texture(iChannel0, vec2(.5)) + .1");
    let folder = Folder::with(&[("a.glsl", &reading("b.glsl")), ("b.glsl", &reading("a.glsl"))]);
    assert_colour(&folder.render(&["a.glsl", "--time", "0.05"]), 9, 9, &[0.8; 3]);
}

#[test]
fn pictures_are_sampled_as_the_directives_say() {
    let folder = Folder::with(&[]);
    let shade = |red: u8| Rgba([red, 0, 0, 255]);
    RgbaImage::from_fn(1, 2, |_, y| shade([255, 51][y as usize])).save(folder.path().join("two rows.png")).unwrap();
    for (face, red) in ["px", "nx", "py", "ny", "pz", "nz"].into_iter().zip((0..=255).step_by(51)) {
        RgbaImage::from_pixel(2, 2, shade(red)).save(folder.path().join(format!("sky_{face}.png"))).unwrap();
    }
    for (settings, wanted) in [
        ("", 0.2),
        ("#iChannel0::WrapMode \"Clamp\"", 1.0),
        ("#iChannel0::WrapMode \"Mirror\"\n#iChannel0::MagFilter \"Nearest\"", 1.0),
    ] {
        let directives = format!(
            "#iChannel0 \"file://two rows.png\"\n{settings}\n#iChannel1 \"file://sky_{{}}.png\"\n#iChannel1::Type \"CubeMap\""
        );
        let value = "vec4(texture(iChannel0, vec2(1.25)).r, texture(iChannel1, vec3(0, -1, 0)).r, iChannelResolution[0].y / 4., 1)";
        folder.write("a.glsl", showing(&directives, value));
        assert_colour(&folder.render(&["a.glsl"]), 9, 9, &[wanted, 0.6, 0.5]);
    }
}

#[test]
fn a_uniform_has_its_range_and_its_slider_writes_to_its_directive() {
    let directives = "#iUniform float time = 0.25 in { -1.0, 5.0 } step 0.2 // gain\n\
                      #iUniform color3 paint = color3(1, 0.5, 0)\n#iUniform float low in { 0.75, 1 }";
    let code = showing(directives, "vec4(time, paint.g, low, 1)");
    assert_colour(&draw("a.glsl", &code, &["--time", "9"]), 9, 9, &[0.25, 0.5, 0.75]);
    let built = build(&[("a.glsl", &code)]);
    assert_eq!(built.diagnostics, []);
    let control = |name: &str| built.controls.iter().find(|it| it.name == name).unwrap();
    assert_eq!(control("time").shape().unwrap().range, Some((-1.0, 5.0)));
    assert!(control("paint").shape().unwrap().colour);
    let Some(Origin::Numbers(places)) = &control("paint").origin else { panic!("{:?}", control("paint")) };
    assert_eq!(places.iter().map(|it| &code[it.range.clone()]).collect::<Vec<_>>(), ["1", "0.5", "0"]);
}

#[test]
fn an_include_may_hold_directives_and_keys_have_their_codes() {
    let code =
        showing("#iKeyboard\n#include \"common.glsl\"", "vec4(Key_Z, Key_F12, Key_SingleQuote, isKeyDown(Key_A)) + k");
    let folder = Folder::with(&[("a.glsl", &code), ("common.glsl", "#iUniform float k = 0.5")]);
    assert_near(&folder.probe("a.glsl", 4, "v", &[])["max"], &[90.5, 123.5, 222.5, 0.5]);
}

#[test]
fn a_vertex_directive_draws_one_triangle() {
    let vertex = "void main() { gl_Position = vec4(gl_VertexID == 1 ? 1 : -1, gl_VertexID == 2 ? 1 : -1, 0, 1); }";
    let folder = Folder::with(&[("a.glsl", &showing("#iVertex \"file://b.glsl\"", "vec4(1)")), ("b.glsl", vertex)]);
    let picture = folder.render(&["a.glsl"]);
    assert_colour(&picture, 9, 9, &[1.0; 3]);
    assert_colour(&picture, 50, 50, &[0.0; 3]);
}

#[test]
fn a_wrong_directive_is_blamed_at_its_line() {
    for (directive, part) in [
        ("#iChannel0 \"file://gone.glsl\"", "there is no file gone.glsl"),
        ("#iChannel12 \"self\"", "0 to 9"),
        ("#iChannel0", "in quotes"),
        ("#iChannel0::", "in quotes"),
        ("#iChannel0::Wrap \"Clamp\"", "no Wrap"),
        ("#iUniform float", "write this as"),
    ] {
        let folder = Folder::with(&[("a.glsl", &showing(&format!("#iChannel0 \"self\"\n{directive}"), "vec4(1)"))]);
        let (line, message) = first_error(&folder, "a.glsl");
        assert!(line == 2 && message.contains(part), "{directive}: {line}: {message}");
    }
    let notes = build(&[("a.glsl", &showing("#iChannel0 \"https://example.invalid/a.png\"", "vec4(1)"))]).diagnostics;
    assert!(matches!(&notes[..], [note] if note.message.contains("nothing from the web")), "{notes:?}");
}
