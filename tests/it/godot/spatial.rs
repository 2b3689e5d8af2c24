//! `spatial`.

use super::{FILE, draw, folder, to_srgb};
use crate::support::{Folder, assert_colour, assert_near};
use std::f32::consts::PI;

fn spatial(code: &str) -> String {
    format!("shader_type spatial;\n{code}")
}

/// A plane that faces the eye from 4 away, with these lights and no other.
fn staged(code: &str, lights: &str) -> Folder {
    let folder = folder(&spatial(code));
    let scene = format!(
        r#"(camera: (position: (0, 0, 4), look_at: (0, 0, 0), clip: (1, 9)), ambient: (0, 0, 0), lights: [{lights}],
        objects: [(fragment: "a.gdshader", mesh: Plane, scale: 8)])"#
    );
    folder.write("scene.ron", scene);
    folder
}

fn middle(folder: &Folder, linear: [f32; 3]) {
    assert_colour(&folder.render(&["scene.ron", "--size", "65x65"]), 32, 32, &linear.map(to_srgb));
}

/// 60 degrees from the normal.
const SLANTED: &str = "(position: (0.866025, 0, 0.5), colour: (1, 1, 1))";

#[test]
fn source_colours_are_set_in_srgb_and_read_as_linear_light() {
    let code = spatial(
        "render_mode unshaded;\nuniform vec3 tint : source_color = vec3(0.5, 0.25, 1.0);
        uniform vec4 list[2] : source_color;\nuniform sampler2D map : source_color;
        void fragment() { ALBEDO = tint;\nfloat read = tint.r + list[1].g + texture(map, vec2(0.5, 0.75)).b; }",
    );
    assert_colour(&draw(&code, &[]), 32, 32, &[0.5, 0.25, 1.0]);
    assert_colour(&draw(&code, &["--set", "tint=0.2,0.4,0.6"]), 32, 32, &[0.2, 0.4, 0.6]);
    let more = ["--set", "list=0,0,0,0,0,0.5,0,0", "--texture", "map=card.png"];
    assert_near(&folder(&code).probe(FILE, 7, "read", &more)["max"], &[0.2140 + 0.2140 + 0.2159]);
}

#[test]
fn each_sampler_of_an_array_has_the_hints() {
    let code = spatial(
        "uniform sampler2D maps[2] : source_color;\nvoid fragment() {
        float read = texture(maps[0], UV).r + texture(maps[1], vec2(0.5, -0.25)).b; }",
    );
    assert_near(&folder(&code).probe(FILE, 4, "read", &["--texture", "maps[1]=card.png"])["max"], &[1.2159]);
}

#[test]
fn each_diffuse_mode_follows_its_formula() {
    // Seen head on, with a roughness of 1. The half vector is 30 degrees from the light.
    let burley = 0.5 * (1.0 + (2.0 * 0.75 - 0.5) * 0.5_f32.powi(5));
    let toon = 0.75 * 0.75 * (3.0 - 2.0 * 0.75);
    for (mode, share) in [("lambert", 0.5), ("lambert_wrap", 1.5 / 4.0), ("burley", burley), ("toon", toon)] {
        eprintln!("{mode}");
        let code = format!(
            "render_mode diffuse_{mode}, specular_disabled, ambient_light_disabled;
            void fragment() {{ ALBEDO = vec3(1.0, 0.5, 0.0); EMISSION = vec3(0.0, 0.0, 0.25); }}"
        );
        middle(&staged(&code, SLANTED), [share, 0.5 * share, 0.25]);
    }
}

#[test]
fn a_metal_has_a_ggx_highlight_in_its_own_colour() {
    let code = "render_mode ambient_light_disabled;\nvoid fragment() { ALBEDO = vec3(1.0, 0.5, 0.0); METALLIC = 1.0; ROUGHNESS = 0.6; }";
    let (alpha, n_h) = (0.36_f32, 0.75_f32.sqrt());
    let distribution = alpha * alpha / (PI * (n_h * n_h * (alpha * alpha - 1.0) + 1.0).powi(2));
    let visibility = 0.5 / (1.0 + alpha * 0.5);
    let highlight = PI * 0.5 * distribution * visibility;
    middle(&staged(code, SLANTED), [highlight, 0.5 * highlight, 0.0]);
}

#[test]
fn light_runs_for_each_light_in_view_space() {
    let code = "render_mode ambient_light_disabled;\nvoid fragment() { ALBEDO = vec3(0.5); }
        void light() { DIFFUSE_LIGHT += dot(NORMAL, LIGHT) * ATTENUATION * LIGHT_COLOR / PI; SPECULAR_LIGHT.g += 0.1; }";
    middle(&staged(code, &format!("{SLANTED}, (position: (0, 0, 1), colour: (1, 0, 0))")), [0.75, 0.45, 0.25]);
}

#[test]
fn the_depth_texture_and_the_projection_agree() {
    let code = "render_mode unshaded;\nuniform sampler2D depths : hint_depth_texture;\nvoid fragment() {
        float depth = texture(depths, SCREEN_UV).r;
        vec4 behind = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, depth, 1.0);
        vec3 gap = behind.xyz / behind.w - VERTEX * 1.5; }";
    let folder = staged(code, SLANTED);
    folder.write("wall.gdshader", spatial(""));
    let wall = r#"scale: 8), (fragment: "wall.gdshader", mesh: Plane, scale: 16, position: (0, 0, -2))"#;
    folder.write(
        "scene.ron",
        std::fs::read_to_string(folder.path().join("scene.ron")).unwrap().replace("scale: 8)", wall),
    );
    let at = ["--file", FILE, "--at", "10,50"];
    // Reversed: near (far - z) / (z (far - near)).
    assert_near(&folder.probe("scene.ron", 5, "depth", &at)["value"], &[3.0 / 48.0]);
    assert_near(&folder.probe("scene.ron", 7, "gap", &at)["value"], &[0.0; 3]);
}

#[test]
fn position_is_in_godots_clip_space() {
    let code = spatial(
        "render_mode unshaded;\nvoid vertex() { POSITION = vec4(VERTEX.x, 0.5 * VERTEX.y + 0.5, 1.0, 1.0); }
        void fragment() { ALBEDO = vec3(1.0, 0.0, FRAGCOORD.z); }",
    );
    let picture = draw(&code, &[]);
    assert_colour(&picture, 2, 2, &[1.0, 0.0, 1.0]);
    assert_colour(&picture, 2, 40, &[0.3; 3]);
}

#[test]
fn alpha_blends_in_linear_light_unless_it_is_scissored() {
    let code = |more: &str| spatial(&format!("render_mode unshaded;\nvoid fragment() {{ ALPHA = 0.5; {more} }}"));
    assert_colour(&draw(&code(""), &[]), 32, 32, &[to_srgb(0.5 + 0.5 * 0.0732); 3]);
    assert_colour(&draw(&code("ALPHA_SCISSOR_THRESHOLD = 0.4;"), &[]), 32, 32, &[1.0; 3]);
    assert_colour(&draw(&code("ALPHA_SCISSOR_THRESHOLD = 0.6;"), &[]), 32, 32, &[0.3; 3]);
}

#[test]
fn the_vertex_modes_choose_the_space() {
    for (mode, highest) in [("unshaded", 0.5), ("world_vertex_coords", 4.0)] {
        let folder = staged(&format!("render_mode {mode};\nvoid vertex() {{ float y = VERTEX.y; }}"), SLANTED);
        assert_near(&folder.probe("scene.ron", 3, "y", &["--file", FILE])["max"], &[highest]);
    }
    let own = "render_mode unshaded, skip_vertex_transform;\nvoid vertex() { VERTEX.z = -2.0; }
        void fragment() { ALBEDO = -VERTEX.zzz / 4.0; }";
    middle(&staged(own, SLANTED), [0.5; 3]);
}

#[test]
fn a_back_face_has_its_normal_turned() {
    let code = spatial(
        "render_mode unshaded, cull_front;\nvoid fragment() { ALBEDO = vec3(float(FRONT_FACING), NORMAL.z, 0.0); }",
    );
    assert_colour(&draw(&code, &[]), 32, 32, &[0.0, 1.0, 0.0]);
}

#[test]
fn a_normal_maps_green_points_up_while_v_runs_down() {
    let code = "render_mode specular_disabled, ambient_light_disabled;
        void fragment() { NORMAL_MAP = vec3(0.5, 0.8, 1.0);\nfloat v = UV.y; }";
    let folder = staged(code, "(position: (0, 1, 0), colour: (1, 1, 1))");
    middle(&folder, [0.6; 3]);
    assert!(folder.probe("scene.ron", 4, "v", &["--file", FILE, "--at", "32,60"])["value"][0].as_f64().unwrap() < 0.4);
}

#[test]
fn a_stated_flip_holds_in_an_object_that_is_like_its_own() {
    let folder = folder(&spatial(
        "render_mode unshaded;\nuniform sampler2D map;\nvoid fragment() { ALBEDO = texture(map, vec2(0.5, 0.9)).rrr; }",
    ));
    // With the picture's bottom row first, v = 0.9 is in its red top.
    for (flip, red) in [("true", 1.0), ("false", 0.0)] {
        let scene = format!(
            r#"(camera: (position: (0, 0, 4), look_at: (0, 0, 0)), objects: [
            (name: "first", fragment: "a.gdshader", position: (50, 0, 0), textures: {{ "map": Image("card.png", {flip}) }}),
            (like: "first", fragment: "a.gdshader", mesh: Plane, scale: 8)])"#
        );
        folder.write("scene.ron", scene);
        middle(&folder, [red; 3]);
    }
}
