//! What a project gives its shaders.

use super::{folder, problems};
use crate::support::{Folder, assert_colour, assert_near};

const SHADER: &str = "water/deep/a.gdshader";
const SCENE: &str = r#"[gd_scene load_steps=5 format=3]

[ext_resource type="Shader" uid="uid://a" path="res://water/deep/a.gdshader" id="1_a"]
[ext_resource type="Texture2D" path="res://card.png" id="2_b"]

[sub_resource type="Gradient" id="Gradient_a"]
offsets = PackedFloat32Array(0.2, 0.6)
colors = PackedColorArray(1, 0, 0, 1, 0, 1, 0, 1)

[sub_resource type="GradientTexture1D" id="Ramp"]
gradient = SubResource("Gradient_a")

[sub_resource type="Curve" id="Curve_a"]
_data = [Vector2(0, 0), 0.0, 0.0, 0, 0, Vector2(1, 1), 2.0, 0.0, 0, 0]

[sub_resource type="CurveTexture" id="Square"]
curve = SubResource("Curve_a")

[sub_resource type="ShaderMaterial" id="Mine"]
shader = ExtResource("1_a")
shader_parameter/stated = 9.0
shader_parameter/offset = Vector2(-1.5, 2e-01)
shader_parameter/tint = Color(0.25, 0.5, 0.75, 1)
shader_parameter/colours = SubResource("Ramp")
shader_parameter/shape = SubResource("Square")

[sub_resource type="PlaneMesh" id="Pond"]
size = Vector2(6, 4)

[node name="Sprite" type="Sprite2D"]
material = SubResource("Mine")
texture = ExtResource("2_b")
mesh = SubResource("Pond")
"#;

fn project(code: &str) -> Folder {
    let folder = folder("");
    folder.write("project.godot", "[shader_globals]\n\nwind={\n\"type\": \"vec2\",\n\"value\": Vector2(3, 4)\n}\n");
    folder.write("levels/pond.tscn", SCENE.replace('\n', "\r\n"));
    folder.write(SHADER, code);
    folder
}

#[test]
fn what_has_no_default_comes_from_the_material() {
    let folder = project(
        "shader_type canvas_item;\nuniform float stated = 1.0; uniform vec2 offset; uniform vec3 tint : source_color;
        uniform sampler2D colours; uniform sampler2D shape; global uniform vec2 wind;\nvoid fragment() {
        vec4 numbers = vec4(stated, offset, tint.b + length(wind));
        vec2 read = vec2(texture(colours, vec2(0.3)).g, texture(shape, vec2(0.6)).r); }",
    );
    assert_near(&folder.probe(SHADER, 5, "numbers", &[])["max"], &[1.0, -1.5, 0.2, 5.75]);
    let read: Vec<f64> = serde_json::from_value(folder.probe(SHADER, 6, "read", &[])["max"].clone()).unwrap();
    assert!((read[0] - 0.25).abs() < 0.01 && (read[1] - 0.36).abs() < 0.01, "{read:?}");
    assert_colour(&folder.render(&[SHADER]), 32, 56, &[1.0, 0.0, 0.0]);
    assert!(matches!(&problems(&folder, SHADER)[..], [(_, 2, message)] if message.contains("pond.tscn")));
}

#[test]
fn the_node_or_else_the_project_says_how_its_texture_repeats() {
    let (top, bottom) = ([1.0, 0.0, 0.0], [0.0, 0.0, 0.5]);
    let folder = project("shader_type canvas_item;\nvoid fragment() { COLOR = texture(TEXTURE, vec2(0.5, 1.25)); }");
    assert_colour(&folder.render(&[SHADER]), 32, 32, &bottom);
    folder.write("levels/pond.tscn", format!("{SCENE}texture_repeat = 2\n"));
    assert_colour(&folder.render(&[SHADER]), 32, 32, &top);
    folder.write("project.godot", "[rendering]\ntextures/canvas_textures/default_texture_repeat=1\n");
    for (line, colour) in [("", top), ("texture_repeat = 1", bottom)] {
        folder.write("levels/pond.tscn", format!("{SCENE}{line}\n"));
        assert_colour(&folder.render(&[SHADER]), 32, 32, &colour);
    }
}

#[test]
fn a_folder_out_of_its_project_keeps_its_material() {
    let folder = folder("");
    folder.write(SHADER, "shader_type canvas_item;\nuniform vec4 tint;\nvoid fragment() { COLOR = tint; }");
    folder.write("water/deep/pond.tscn", SCENE);
    assert_colour(&folder.render(&[SHADER]), 9, 9, &[0.25, 0.5, 0.75]);
}

#[test]
fn the_materials_plane_is_the_mesh() {
    let folder = project(
        "shader_type spatial;\nvoid vertex() {\nvec3 at = VERTEX;\nvec2 off = UV - VERTEX.xz / vec2(6.0, 4.0); }",
    );
    assert_near(&folder.probe(SHADER, 3, "at", &[])["max"], &[3.0, 0.0, 2.0]);
    let off = folder.probe(SHADER, 4, "off", &[]);
    assert_near(&off["min"], &[0.5, 0.5]);
    assert_near(&off["max"], &[0.5, 0.5]);
}

#[test]
fn includes_start_from_the_project_and_are_read_once() {
    let folder = project(
        "shader_type canvas_item;\n#include \"res://lib/a.gdshaderinc\"\n#include \"../../lib/b.gdshaderinc\"
        void fragment() { COLOR = vec4(vec3(twice()), 1.0); }",
    );
    folder.write("lib/a.gdshaderinc", "uniform float gain : hint_range(0, 1) = 0.2;");
    let inner = "#include \"a.gdshaderinc\"\n#if CURRENT_RENDERER == RENDERER_FORWARD_PLUS\nfloat twice() { return 2.0 * gain; }\n#endif";
    folder.write("lib/b.gdshaderinc", inner);
    assert_colour(&folder.render(&[SHADER]), 9, 9, &[0.4; 3]);
    assert_near(&folder.probe(SHADER, 3, "2.0 * gain", &["--file", "lib/b.gdshaderinc"])["max"], &[0.4]);
    assert_colour(&folder.render(&["water"]), 9, 9, &[0.4; 3]);
}

#[test]
fn a_resource_may_spell_paths_in_any_case_and_end_its_lines_in_any_way() {
    let folder = project(
        "shader_type canvas_item;\nuniform vec3 tint;
        void fragment() { COLOR = vec4(texture(TEXTURE, vec2(0.5, 0.25)).r, tint.gb, 1.0); }",
    );
    let scene = SCENE.replace("water/deep/a.", "Water/Deep/A.").replace("card.png", "Card.PNG");
    folder.write("levels/pond.tscn", scene.replace('\n', "\r"));
    assert_colour(&folder.render(&[SHADER]), 32, 32, &[1.0, 0.5, 0.75]);
}
