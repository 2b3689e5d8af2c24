//! Model files, as shaders see them.

mod animation;
mod draco;
pub mod file;
mod parts;

use crate::support::{Folder, assert_colour, assert_near};
use base64::prelude::*;
use serde_json::{Value, json};

const VERTEX: &str = "varying vec2 place; varying vec3 world;
void main() {
    place = uv;
    world = (modelMatrix * vec4(position, 1.0)).xyz;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}";
const FRAGMENT: &str = "varying vec2 place; varying vec3 world; uniform sampler2D map;
void main() { gl_FragColor = texture2D(map, place); }";
/// It sees from -2 to 2 in x and y, so a unit is 16 pixels.
const CAMERA: &str = "camera: (position: (0, 0, 2), look_at: (0, 0, 0), fov: 90)";

/// A square from -0.5 to 0.5 that faces +z, under each of the nodes. Its second set of uvs is its positions.
fn squares(nodes: Value) -> String {
    let positions = [[-0.5_f32, -0.5, 0.0], [0.5, -0.5, 0.0], [-0.5, 0.5, 0.0], [0.5, 0.5, 0.0]];
    let uvs = [[0.0_f32, 1.0], [1.0, 1.0], [0.0, 0.25], [1.0, 0.25]];
    let numbers = [positions.as_flattened(), uvs.as_flattened()].concat();
    let bytes: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    let accessor = |view: u8, kind: &str| json!({"bufferView": view, "componentType": 5126, "count": 4, "type": kind});
    let model = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": (0..nodes.as_array().unwrap().len()).collect::<Vec<_>>()}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2}, "mode": 5}]}],
        "accessors": [accessor(0, "VEC3"), accessor(1, "VEC2"), accessor(0, "VEC2")],
        "bufferViews": [
            {"buffer": 0, "byteLength": 48, "byteStride": 12},
            {"buffer": 0, "byteOffset": 48, "byteLength": 32},
        ],
        "buffers": [{"byteLength": 80, "uri": format!("data:application/gltf-buffer;base64,{}", BASE64_STANDARD.encode(bytes))}],
    });
    model.to_string()
}

/// One square to the left, and one to the right that is mirrored and twice as tall.
/// The picture is red at the top and blue at the bottom.
pub fn two_squares() -> Folder {
    let nodes =
        json!([{"mesh": 0, "translation": [-1, 0, 0]}, {"mesh": 0, "translation": [1, 0, 0], "scale": [-1, 2, 1]}]);
    let folder = Folder::with(&[("a.vert", VERTEX), ("a.frag", FRAGMENT), ("m.gltf", &squares(nodes))]);
    let colour = |_, row| image::Rgb(if row < 40 { [255_u8, 0, 0] } else { [0, 0, 255] });
    image::RgbImage::from_fn(64, 64, colour).save(folder.path().join("t.png")).unwrap();
    folder
}

pub fn write_scene(folder: &Folder, fields: &str) {
    folder.write("scene.ron", format!("({CAMERA}, objects: [(vertex: \"a.vert\", mesh: \"m.gltf\", {fields})])"));
}

#[track_caller]
fn assert_span(folder: &Folder, expression: &str, low: &[f64], high: &[f64]) {
    let found = folder.probe("scene.ron", 4, expression, &["--file", "a.vert"]);
    assert_near(&found["min"], low);
    assert_near(&found["max"], high);
}

#[test]
fn attributes_are_the_files_own_and_nodes_are_in_the_model_matrix() {
    let folder = two_squares();
    write_scene(&folder, "position: (0, 0, -3), scale: 10");
    assert_span(&folder, "vec4(position.xy, uv)", &[-0.5, -0.5, 0.0, 0.25], &[0.5, 0.5, 1.0, 1.0]);
    assert_span(&folder, "world", &[-15.0, -10.0, -3.0], &[15.0, 10.0, -3.0]);
    assert_span(&folder, "modelMatrix[3].x * modelMatrix[1].y", &[-100.0], &[200.0]);
}

#[test]
fn an_instance_carries_the_whole_model() {
    let folder = two_squares();
    // A quarter turn lays the row of squares along z, and the two copies stand 8 apart in x.
    write_scene(&folder, "instances: (count: 2, grid: 8, turn: 90, scale: 2), position: (0, 5, 0)");
    assert_span(&folder, "world", &[-4.0, 3.0, -3.0], &[4.0, 7.0, 3.0]);
    assert_span(&folder, "normalize(normalMatrix * (normal + vec3(0, 1, 0))).y", &[0.2_f64.sqrt()], &[0.5_f64.sqrt()]);
}

#[test]
fn each_node_is_drawn_in_its_place_and_from_its_front() {
    let folder = two_squares();
    for fields in ["", "instances: (count: 1)", "morph_to: Plane"] {
        write_scene(&folder, &format!("textures: {{ \"map\": \"#00ff00\" }}, {fields}"));
        let picture = folder.render(&["scene.ron"]);
        for (x, y, green) in [(16, 32, 1.0), (48, 45, 1.0), (16, 45, 0.0), (32, 32, 0.0)] {
            assert_colour(&picture, x, y, &[0.0, green, 0.0]);
        }
    }
}

#[test]
fn a_picture_stands_upright_unless_its_flip_is_stated() {
    let (red, blue) = ([1.0, 0.0, 0.0], [0.0, 0.0, 1.0]);
    let folder = two_squares();
    let bottom = |fields: &str, more: &[&str], wanted: [f32; 3]| {
        write_scene(&folder, fields);
        assert_colour(&folder.render(&[&["scene.ron"], more].concat()), 16, 26, &wanted);
    };
    bottom(r#"textures: { "map": "t.png" }"#, &[], blue);
    bottom("", &["--texture", "map=t.png"], blue);
    bottom(r#"textures: { "map": Image(file: "t.png", flip: false) }"#, &[], blue);
    bottom(r#"textures: { "map": Image(file: "t.png", flip: true) }"#, &[], red);
    bottom(r#"textures: { "map": Image("t.png", true) }"#, &[], red);
    // As with a matcap, nothing reads the file's uvs.
    folder.write("a.vert", VERTEX.replace("= uv", "= position.xy + 0.5"));
    bottom("", &["--texture", "map=t.png"], blue);
}

#[test]
fn glslviewer_bakes_the_nodes() {
    let folder = two_squares();
    let vertex = "attribute vec4 a_position;\nuniform mat4 u_modelViewProjectionMatrix;\nvoid main() {\n\
                  vec2 p = a_position.xy; gl_Position = u_modelViewProjectionMatrix * a_position; }";
    folder.write("a.vert", vertex);
    folder.write("a.frag", "void main() { gl_FragColor = vec4(1.0); }");
    write_scene(&folder, "dialect: glslviewer");
    assert_span(&folder, "p", &[-1.5, -1.0], &[1.5, 1.0]);
}

#[test]
fn feedback_keeps_each_nodes_vertices_apart() {
    let folder = two_squares();
    folder.write(
        "a.vert",
        VERTEX.replace("varying vec2", "attribute vec3 before; varying vec2").replace("= uv", "= before.xy"),
    );
    write_scene(&folder, r#"attributes: { "before": Feedback(from: "world") }"#);
    let found = folder.probe("scene.ron", 4, "vec3(before - world).xy", &["--file", "a.vert", "--time", "0.1"]);
    assert_near(&found["min"], &[0.0, 0.0]);
    assert_near(&found["max"], &[0.0, 0.0]);
}

#[test]
fn a_model_of_very_many_nodes_is_baked_with_a_note() {
    let nodes: Vec<_> = (0..16_385).map(|x| json!({"mesh": 0, "translation": [x, 0, 0]})).collect();
    let folder = two_squares();
    folder.write("m.gltf", squares(nodes.into()));
    write_scene(&folder, "");
    assert_span(&folder, "position.x", &[-0.5], &[16_384.5]);
    assert!(folder.run(&["check", "scene.ron"]).err.contains("more than 16384 placed parts"));
}
