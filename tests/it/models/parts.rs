//! A model's parts: their materials, and their own shaders and values.

use super::file::{File, write_scene};
use super::{FRAGMENT, VERTEX};
use crate::support::{Folder, assert_colour};
use base64::prelude::*;
use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};

const RED: [f32; 3] = [1.0, 0.0, 0.0];
const GREEN: [f32; 3] = [0.0, 1.0, 0.0];
const BLUE: [f32; 3] = [0.0, 0.0, 1.0];
const BLACK: [f32; 3] = [0.0; 3];

fn picture(top: [u8; 4], bottom: [u8; 4], format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let picture = RgbaImage::from_fn(16, 16, |_, row| image::Rgba(if row < 8 { top } else { bottom }));
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The reference to a texture whose picture lies in the model's buffer.
fn embed(file: &mut File, top: [u8; 4], bottom: [u8; 4]) -> Value {
    let view = file.view(&picture(top, bottom, ImageFormat::Png));
    let image = file.add("images", json!({"bufferView": view}));
    json!({"index": file.add("textures", json!({"source": image}))})
}

fn add_square(file: &mut File, material: Value, node: Value) {
    let mut square = file.square();
    square["material"] = file.add("materials", material).into();
    file.place(square, node);
}

fn textured(reference: Value) -> Value {
    json!({"pbrMetallicRoughness": {"baseColorTexture": reference}})
}

fn coloured(name: &str, colour: [f32; 4]) -> Value {
    json!({"name": name, "pbrMetallicRoughness": {"baseColorFactor": colour}})
}

/// The colours of three squares in a row, at this height in the picture.
#[track_caller]
fn assert_row(picture: &RgbaImage, y: u32, wanted: [[f32; 3]; 3]) {
    for (x, colour) in [16, 32, 48].into_iter().zip(wanted) {
        assert_colour(picture, x, y, &colour);
    }
}

/// A red trunk, and two green leaves under one node.
pub fn tree() -> File {
    let mut file = File::new();
    add_square(&mut file, coloured("bark", [1.0, 0.0, 0.0, 1.0]), json!({"name": "trunk", "translation": [-1, 0, 0]}));
    add_square(&mut file, coloured("young", [0.0, 1.0, 0.0, 1.0]), json!({"name": "leaf.001"}));
    add_square(&mut file, coloured("old", [0.0, 1.0, 0.0, 1.0]), json!({"name": "leaf.002", "translation": [1, 0, 0]}));
    file.add("nodes", json!({"name": "crown", "children": [1, 2]}));
    file
}

#[test]
fn pictures_stand_upright_wherever_they_are_kept() {
    let (red, green, blue) = ([255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]);
    let mut file = File::new();
    let in_buffer = embed(&mut file, red, green);
    let webp = BASE64_STANDARD.encode(picture(green, blue, ImageFormat::WebP));
    let image = file.add("images", json!({"uri": format!("data:image/webp;base64,{webp}")}));
    let in_address = file.add("textures", json!({"extensions": {"EXT_texture_webp": {"source": image}}}));
    let image = file.add("images", json!({"uri": "maps/a%20b.png"}));
    let in_file = file.add("textures", json!({"source": image}));
    file.root["extensionsRequired"] = json!(["EXT_texture_webp"]);
    for (x, reference) in (-1..).zip([in_buffer, json!({"index": in_address}), json!({"index": in_file})]) {
        add_square(&mut file, textured(reference), json!({"translation": [x, 0, 0]}));
    }
    let folder = file.folder();
    let missing = folder.run(&["check", "scene.ron"]);
    assert!(missing.status == 0 && missing.err.contains("a picture of `material 3` is missing"), "{}", missing.err);

    folder.write("maps/a b.png", picture(blue, red, ImageFormat::Png));
    let drawn = folder.render(&["scene.ron"]);
    assert_row(&drawn, 36, [RED, GREEN, BLUE]);
    assert_row(&drawn, 28, [GREEN, BLUE, RED]);
    assert_row(&folder.render(&["scene.ron", "--texture", "map=maps/a b.png"]), 36, [BLUE; 3]);

    folder.write("a.frag", FRAGMENT.replace("map", "uLeaf"));
    write_scene(&folder, r#"textures: { "uLeaf": Material(BaseColour) }"#);
    assert_row(&folder.render(&["scene.ron"]), 36, [RED, GREEN, BLUE]);
}

#[test]
fn a_shader_gets_the_factors_and_the_other_maps() {
    let mut file = File::new();
    let mut glow = embed(&mut file, [0, 0, 255, 255], [0, 0, 51, 255]);
    glow["extensions"] = json!({"KHR_texture_transform": {"offset": [0, 0.5]}});
    let pbr = json!({"baseColorFactor": [0.25, 0, 0, 1], "roughnessFactor": 0.5});
    add_square(&mut file, json!({"pbrMetallicRoughness": pbr, "emissiveTexture": glow}), json!({}));
    let square = file.square();
    file.place(square, json!({"translation": [1, 0, 0]}));
    let folder = file.folder();
    let shader = "varying vec2 place; uniform sampler2D map, emissiveMap; uniform mat3 emissiveMapTransform;
        uniform vec4 baseColorFactor; uniform float u_roughnessFactor;
        void main() {
            vec4 glow = texture2D(emissiveMap, (emissiveMapTransform * vec3(place, 1.0)).xy);
            gl_FragColor = vec4((texture2D(map, place) * baseColorFactor).r, u_roughnessFactor, glow.b, 1.0);
        }";
    folder.write("a.frag", shader);
    assert_row(&folder.render(&["scene.ron"]), 36, [BLACK, [0.25, 0.5, 0.2], [1.0; 3]]);
    write_scene(&folder, r#"uniforms: { "u_roughnessFactor": 0 }"#);
    assert_row(&folder.render(&["scene.ron"]), 36, [BLACK, [0.25, 0.0, 0.2], [1.0, 0.0, 1.0]]);
}

#[test]
fn colours_look_the_same_in_a_shader_that_works_in_linear_light() {
    let mut file = File::new();
    let gray = embed(&mut file, [128, 128, 128, 255], [0; 4]);
    add_square(&mut file, textured(gray), json!({}));
    add_square(&mut file, coloured("plain", [0.214, 0.214, 0.214, 1.0]), json!({"translation": [1, 0, 0]}));
    let folder = file.folder();
    for shader in [FRAGMENT.to_owned(), FRAGMENT.replace('}', "\n#include <colorspace_fragment>\n}")] {
        folder.write("a.frag", shader);
        assert_row(&folder.render(&["scene.ron"]), 36, [BLACK, [0.5; 3], [0.5; 3]]);
    }
}

#[test]
fn alpha_is_ignored_cut_or_blended_as_each_material_says() {
    let mut file = File::new();
    let faint = embed(&mut file, [255, 0, 0, 153], [255, 0, 0, 51]);
    for (x, mode) in (-1..).zip(["OPAQUE", "MASK", "BLEND"]) {
        let mut material = textured(faint.clone());
        material["alphaMode"] = mode.into();
        add_square(&mut file, material, json!({"translation": [x, 0, 0]}));
    }
    // It comes last in the file, and shows only if what blends is drawn after it.
    add_square(
        &mut file,
        coloured("wall", [0.0, 0.0, 1.0, 1.0]),
        json!({"translation": [0, 0, -1], "scale": [9, 9, 1]}),
    );
    let folder = file.folder();
    let drawn = folder.render(&["scene.ron"]);
    assert_row(&drawn, 36, [RED, RED, [0.6, 0.0, 0.4]]);
    assert_row(&drawn, 28, [RED, BLUE, [0.2, 0.0, 0.8]]);
    let found = folder.probe("scene.ron", 2, "texture2D(map, place).b", &["--file", "a.frag", "--at", "32,28"]);
    assert_eq!(found["value"], json!([1.0]), "a probe sees the wall through the hole");
    write_scene(&folder, "blend: Off");
    assert_row(&folder.render(&["scene.ron"]), 28, [RED; 3]);
}

#[test]
fn a_double_sided_part_shows_its_back() {
    let mut file = tree();
    file.root["materials"][1]["doubleSided"] = true.into();
    let folder = file.folder();
    write_scene(&folder, "rotation: (180, 0, 0)");
    assert_row(&folder.render(&["scene.ron"]), 32, [BLACK, GREEN, BLACK]);
    write_scene(&folder, "rotation: (180, 0, 0), cull: Back");
    assert_row(&folder.render(&["scene.ron"]), 32, [BLACK; 3]);
}

#[test]
fn leaves_sway_while_the_trunk_stands_still() {
    let folder = tree().folder();
    let lifted = VERTEX.replace("varying vec2", "uniform float lift; varying vec2");
    folder.write(
        "leaf.vert",
        lifted.replace("Matrix * vec4(position, 1.0);", "Matrix * vec4(position + vec3(0, lift, 0), 1.0);"),
    );
    let parts = r#""crown": (vertex: "leaf.vert"), "old": (vertex: "leaf.vert", uniforms: { "lift": -1 })"#;
    write_scene(&folder, &format!("uniforms: {{ \"lift\": 1 }}, parts: {{ {parts} }}"));
    let drawn = folder.render(&["scene.ron"]);
    assert_row(&drawn, 48, [BLACK, GREEN, BLACK]);
    assert_row(&drawn, 32, [RED, BLACK, BLACK]);
    assert_row(&drawn, 16, [BLACK, BLACK, GREEN]);
    assert!(!folder.run(&["check", "scene.ron"]).err.contains("do not declare"));
    // Another mesh takes the place of all the parts.
    assert_row(&folder.render(&["scene.ron", "--mesh", "plane"]), 48, [BLACK; 3]);
}

#[test]
fn a_parts_lone_shader_takes_its_own_partner_or_else_the_objects() {
    let folder = tree().folder();
    for name in ["leaf.vert", "bark.vert"] {
        folder.write(name, VERTEX);
    }
    folder.write("bark.frag", "void main() { gl_FragColor = vec4(0.0, 0.0, 1.0, 1.0); }");
    let parts = r#"parts: { "young": (vertex: "leaf.vert"), "bark": (vertex: "bark.vert") }"#;
    let write = |shader: &str| {
        folder.write("scene.ron", format!("({}, objects: [({shader}, mesh: \"m.glb\", {parts})])", super::CAMERA));
    };
    write(r#"vertex: "a.vert""#);
    assert_row(&folder.render(&["scene.ron"]), 32, [BLUE, GREEN, GREEN]);
    folder.write("leaf.frag", FRAGMENT);
    write(r#"from: "a.vert""#);
    assert_row(&folder.render(&["scene.ron"]), 32, [BLUE, GREEN, GREEN]);
}

#[test]
fn parts_are_chosen_by_any_of_their_names() {
    let folder = tree().folder();
    for (parts, wanted) in [
        (r#""bark": Off"#, [BLACK, GREEN, GREEN]),
        (r#""leaf*": Off"#, [RED, BLACK, BLACK]),
        (r#""*e*.*2": (textures: { "map": (0, 0, 1) })"#, [RED, GREEN, BLUE]),
        (r#""*": Off, "young": ()"#, [BLACK, GREEN, BLACK]),
        (r#""*": Off"#, [BLACK; 3]),
    ] {
        write_scene(&folder, &format!("parts: {{ {parts} }}"));
        assert_row(&folder.render(&["scene.ron"]), 32, wanted);
    }
}

#[test]
fn unitys_main_texture_is_the_parts_own_and_stands_upright() {
    let mut file = File::new();
    let reference = embed(&mut file, [255, 0, 0, 255], [0, 0, 255, 255]);
    add_square(&mut file, textured(reference), json!({}));
    let folder = file.folder();
    let shader = r#"Shader "a" { Properties { _MainTex ("Picture", 2D) = "white" {} } SubShader { Pass { CGPROGRAM
        #pragma vertex vert_img
        #pragma fragment frag
        #include "UnityCG.cginc"
        sampler2D _MainTex;
        float4 frag(v2f_img i) : SV_Target { return tex2D(_MainTex, i.uv); }
        ENDCG } } }"#;
    folder.write("a.shader", shader);
    folder.write("scene.ron", format!(r#"({}, objects: [(fragment: "a.shader", mesh: "m.glb")])"#, super::CAMERA));
    let drawn = folder.render(&["scene.ron"]);
    assert_colour(&drawn, 32, 36, &RED);
    assert_colour(&drawn, 32, 28, &BLUE);
}

#[test]
fn a_model_that_is_exported_again_keeps_its_parts_until_it_is_whole() {
    let mut file = tree();
    let folder = file.folder();
    write_scene(&folder, r#"parts: { "trunk": (cull: Off) }"#);
    let mut live = crate::workspace::rig::Live::open(&folder, "scene.ron");
    live.until_colour([0, 255, 0]);
    file.root["materials"][1] = coloured("young", [0.0, 0.0, 1.0, 1.0]);
    folder.write("m.glb", &file.glb()[..200]);
    live.until("the cut file is reported", |it| it.output().has_errors());
    live.idle();
    assert_eq!(live.present(), Some([0, 255, 0]));
    folder.write("m.glb", file.glb());
    live.until_colour([0, 0, 255]);
}

#[test]
fn a_part_keeps_only_its_own_of_shared_vertices() {
    let mut file = File::new();
    let positions = file.floats(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [7.0, 0.0, 0.0], [0.0, 5.0, 0.0]]);
    let primitives = [("small", [[0], [1], [2]]), ("large", [[1], [3], [4]])].map(|(name, corners)| {
        let (indices, material) = (file.bytes(&corners), file.add("materials", json!({"name": name})));
        json!({"attributes": {"POSITION": positions}, "indices": indices, "material": material})
    });
    file.add("meshes", json!({"primitives": primitives}));
    file.add("nodes", json!({"mesh": 0}));
    let folder = file.folder();
    write_scene(&folder, r#"parts: { "small": Off }"#);
    super::assert_span(&folder, "world.x + world.y", &[1.0], &[7.0]);
}

#[test]
fn wrong_parts_are_errors_at_their_place() {
    let folder = tree().folder();
    for (fields, wanted) in [
        (r#"parts: { "trunc": Off }"#, "`trunc` is not a part of this model; did you mean `trunk`?"),
        (r#"parts: { "trunk": (position: 1) }"#, "`position` is not a field of a part"),
        (r#"parts: { "trunk": Sphere }"#, "a part is `Off`, or"),
        (r#"parts: { "trunk": (uniforms: { "map": 1 }) }"#, "belongs in `textures`"),
        (r#"morph_to: Plane, parts: { "trunk": Off }"#, "has no parts"),
    ] {
        write_scene(&folder, fields);
        let error = folder.fails(&["check", "scene.ron"]);
        assert!(error.contains(wanted) && error.contains("scene.ron:2"), "{error}");
    }
    let sphere = Folder::with(&[("a.vert", VERTEX), ("scene.ron", r#"(objects: [(vertex: "a.vert", parts: {})])"#)]);
    assert!(sphere.fails(&["check", "scene.ron"]).contains("only a glTF model has parts"));
}

#[test]
fn a_picture_that_cannot_be_had_is_named() {
    for (image, texture, wanted) in [
        (json!({"uri": "../a.png"}), json!({"source": 0}), "outside the model's folder"),
        (json!({}), json!({"extensions": {"KHR_texture_basisu": {"source": 0}}}), "needs KHR_texture_basisu"),
        (json!({}), json!({"source": 5}), "is not in the model"),
        (json!({"bufferView": 0}), json!({"source": 0}), "m.glb: image 0: this is not a PNG"),
    ] {
        let mut file = File::new();
        file.add("images", image);
        file.add("textures", texture);
        add_square(&mut file, textured(json!({"index": 0})), json!({}));
        let told = file.folder().run(&["check", "scene.ron"]).err;
        assert!(told.contains(wanted), "{told}");
    }
}
