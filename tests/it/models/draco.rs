//! Models that Draco has compressed.

use super::animation::{assert_refused_or_whole, config};
use super::file::{File, write_scene};
use super::{VERTEX, assert_span};
use crate::support::assert_colour;
use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute, PointIndex,
};
use proptest::prelude::*;
use serde_json::json;

/// Vertices along each side of the sheet.
const SIDE: u32 = 9;

fn attribute(kind: GeometryAttributeType, ty: DataType, components: u8, bytes: &[u8]) -> PointAttribute {
    let mut attribute = PointAttribute::new();
    attribute.init(kind, components, ty, false, (SIDE * SIDE) as usize);
    attribute.buffer_mut().write(0, bytes);
    attribute
}

/// A sheet from -1 to 1 that faces +z. Its uvs are its x and y from 0 to 1, and its red is its u, as bytes.
fn stream() -> Vec<u8> {
    let uvs: Vec<_> =
        (0..SIDE * SIDE).map(|at| [at % SIDE, at / SIDE].map(|it| it as f32 / (SIDE - 1) as f32)).collect();
    let positions: Vec<_> = uvs.iter().map(|[u, v]| [2.0 * u - 1.0, 2.0 * v - 1.0, 0.0]).collect();
    let colours: Vec<_> = uvs.iter().flat_map(|[u, _]| [(u * 255.0).round() as u8, 0, 51]).collect();
    let mut mesh = Mesh::new();
    mesh.add_attribute(attribute(
        GeometryAttributeType::Position,
        DataType::Float32,
        3,
        bytemuck::cast_slice(&positions),
    ));
    mesh.add_attribute(attribute(GeometryAttributeType::Color, DataType::Uint8, 3, &colours));
    mesh.add_attribute(attribute(GeometryAttributeType::TexCoord, DataType::Float32, 2, bytemuck::cast_slice(&uvs)));
    for corner in (0..SIDE * (SIDE - 1)).filter(|corner| corner % SIDE < SIDE - 1) {
        mesh.add_face([corner, corner + 1, corner + SIDE].map(PointIndex));
        mesh.add_face([corner + SIDE, corner + 1, corner + SIDE + 1].map(PointIndex));
    }
    let (mut encoder, mut options, mut out) = (MeshEncoder::new(), EncoderOptions::new(), EncoderBuffer::new());
    options.set_compression_level(7);
    for id in [0, 2] {
        options.set_attribute_int(id, "quantization_bits", 14);
    }
    encoder.set_mesh(mesh);
    encoder.encode(&options, &mut out).unwrap();
    out.data().to_vec()
}

fn holding(stream: &[u8]) -> File {
    let mut file = File::new();
    let view = file.view(stream);
    let mut accessor = |kind: &str, component: u32, count: u32| {
        file.add(
            "accessors",
            json!({"type": kind, "componentType": component, "count": count, "normalized": component == 5121}),
        )
    };
    let count = SIDE * SIDE;
    let primitive = json!({
        "attributes": {
            "POSITION": accessor("VEC3", 5126, count),
            "TEXCOORD_0": accessor("VEC2", 5126, count),
            "COLOR_0": accessor("VEC3", 5121, count),
        },
        "indices": accessor("SCALAR", 5123, 6 * (SIDE - 1) * (SIDE - 1)),
        "extensions": {
            "KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0, "COLOR_0": 1, "TEXCOORD_0": 2}},
        },
    });
    file.place(primitive, json!({}));
    file.root["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    file
}

pub fn compressed() -> File {
    holding(&stream())
}

#[test]
fn a_compressed_model_has_its_faces_and_attributes() {
    let folder = compressed().folder();
    folder.write("a.vert", VERTEX.replace("varying vec2", "attribute vec3 color; varying vec2"));
    assert_span(&folder, "position", &[-1.0, -1.0, 0.0], &[1.0, 1.0, 0.0]);
    assert_span(
        &folder,
        "vec4(2.0 * uv - position.xy, color.r - uv.x, color.b)",
        &[1.0, 1.0, 0.0, 0.2],
        &[1.0, 1.0, 0.0, 0.2],
    );
    write_scene(&folder, r##"textures: { "map": "#ffffff" }"##);
    let picture = folder.render(&["scene.ron"]);
    assert_eq!(picture.pixels().filter(|pixel| pixel[0] == 255).count(), 32 * 32);
    assert_colour(&picture, 16, 47, &[1.0]);
}

#[test]
fn a_cut_stream_is_named() {
    let error = holding(&stream()[..40]).folder().fails(&["check", "scene.ron"]);
    assert!(error.contains("m.glb: the Draco data in buffer view 0 cannot be decoded"), "{error}");
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_damaged_stream_does_no_harm(changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4)) {
        let mut stream = stream();
        for (place, byte) in changes {
            *place.get_mut(&mut stream) = byte;
        }
        assert_refused_or_whole(&holding(&stream).glb());
    }
}
