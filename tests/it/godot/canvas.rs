//! `canvas_item`.

use super::{FILE, draw, folder};
use crate::support::{assert_colour, assert_near};

const RED: &[f32] = &[1.0, 0.0, 0.0];
const NAVY: &[f32] = &[0.0, 0.0, 0.502];

fn canvas(code: &str) -> String {
    format!("shader_type canvas_item;\n{code}")
}

#[test]
fn rows_count_from_the_top() {
    let code = canvas(
        "void fragment() { COLOR = vec4(UV.y, SCREEN_UV.y, FRAGCOORD.y / 128.0, 1.0);\nfloat down = dFdy(UV.y); }",
    );
    assert_colour(&draw(&code, &[]), 16, 48, &[15.5 / 64.0, 15.5 / 64.0, 15.5 / 128.0]);
    assert_near(&folder(&code).probe(FILE, 3, "down", &[])["max"], &[1.0 / 64.0]);
}

#[test]
fn a_picture_stands_upright_however_it_is_given() {
    let folder = folder(&canvas("uniform sampler2D under;\nvoid fragment() { COLOR = texture(under, UV); }"));
    folder.write("plain.gdshader", canvas(""));
    folder.write("card.frag", "uniform sampler2D card; in vec2 uv; void main() { gl_FragColor = texture(card, uv); }");
    folder.write("given.ron", r#"(objects: [(fragment: "a.gdshader", textures: {"under": "card.png"})])"#);
    let pass = r#"(buffer: "under", objects: [(fragment: "card.frag", textures: {"card": "card.png"})])"#;
    folder.write("drawn.ron", format!(r#"(passes: [{pass}], objects: [(fragment: "a.gdshader")])"#));
    let screen = "uniform sampler2D seen : hint_screen_texture;\nvoid fragment() { COLOR = texture(seen, SCREEN_UV); }";
    folder.write("screen.gdshader", canvas(screen));
    let objects = r#"(fragment: "card.frag", textures: {"card": "card.png"}), (from: "screen.gdshader")"#;
    folder.write("screen.ron", format!("(objects: [{objects}])"));
    let ways: [&[&str]; 5] = [
        &[FILE, "--texture", "under=card.png"],
        &["plain.gdshader", "--texture", "TEXTURE=card.png"],
        &["given.ron"],
        &["drawn.ron"],
        &["screen.ron"],
    ];
    for arguments in ways {
        eprintln!("{arguments:?}");
        let picture = folder.render(arguments);
        assert_colour(&picture, 32, 56, RED);
        assert_colour(&picture, 32, 8, NAVY);
    }
}

#[test]
fn vertices_are_in_the_textures_pixels_and_varyings_reach_the_fragment() {
    let code = canvas(
        "varying flat int two;\nvarying vec2 own;\nfloat halved(float x) { return x / 2.0; }
        void vertex() { two = 2; own = VERTEX; VERTEX.y = halved(VERTEX.y) + 2.0; }
        void fragment() { COLOR = vec4(halved(float(two)), own.x / 8.0 + 0.5, 0.0, 1.0); }",
    );
    let picture = draw(&code, &["--texture", "TEXTURE=card.png"]);
    assert_colour(&picture, 16, 28, &[1.0, 16.5 / 64.0, 0.0]);
    assert_colour(&picture, 16, 36, &[0.3; 3]);
}

#[test]
fn blend_modes_follow_their_equations() {
    for (mode, wanted) in
        [("mix", 0.35), ("add", 0.5), ("sub", 0.1), ("mul", 0.12), ("premul_alpha", 0.55), ("disabled", 0.4)]
    {
        eprintln!("{mode}");
        let code = canvas(&format!("render_mode blend_{mode};\nvoid fragment() {{ COLOR = vec4(vec3(0.4), 0.5); }}"));
        assert_colour(&draw(&code, &[]), 9, 9, &[wanted; 3]);
    }
}

#[test]
fn light_is_added_and_sees_what_fragment_left() {
    let code = canvas(
        "varying float kept;\nvoid fragment() { kept = 0.8; COLOR = vec4(0.1, 0.1, 0.1, 1.0); }
        void light() { LIGHT = vec4(kept, COLOR.r, LIGHT_DIRECTION.z, 0.5); }",
    );
    assert_colour(&draw(&code, &[]), 32, 32, &[0.5, 0.15, 0.6]);
    assert_colour(&draw(&code.replace("varying", "render_mode unshaded; varying"), &[]), 32, 32, &[0.1; 3]);
}

#[test]
fn hints_choose_a_samplers_default_and_how_it_repeats() {
    let code = canvas(
        "uniform sampler2D dark : hint_default_black;\nuniform sampler2D plain;\nuniform sampler2D tiled : repeat_enable;
        void fragment() { COLOR = vec4(texture(dark, UV).r, texture(plain, UV).g, texture(tiled, vec2(0.5, 1.25)).r, 1.0); }",
    );
    assert_colour(&draw(&code, &["--texture", "tiled=card.png"]), 9, 9, &[0.0, 1.0, 1.0]);
    assert_colour(
        &draw(&code.replace(" : repeat_enable", ""), &["--texture", "tiled=card.png"]),
        9,
        9,
        &[0.0, 1.0, 0.0],
    );
}
