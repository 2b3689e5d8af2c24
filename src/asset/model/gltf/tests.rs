use super::*;
use base64::prelude::*;
use glam::{Vec2, Vec3};

fn parse(bytes: &[u8], folder: &Path) -> Result<Mesh, ParseError> {
    Document::new(bytes.to_vec(), folder)?.mesh(None, &Playback::default())
}

/// Three positions, then three normalised bytes.
fn buffer() -> Vec<u8> {
    let positions = [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes);
    [positions.as_flattened(), &[0, 51, 255, 0]].concat()
}

fn document(uri: &str) -> String {
    let uri = if uri.is_empty() { String::new() } else { format!(r#","uri":"{uri}""#) };
    format!(
        r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],
        "nodes":[{{"translation":[0,0,5],"children":[1]}},{{"mesh":0,"scale":[-2,1,1]}}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"_SIZE":1}}}}]}}],
        "accessors":[{{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}},
            {{"bufferView":0,"byteOffset":36,"componentType":5121,"normalized":true,"count":3,"type":"SCALAR"}}],
        "bufferViews":[{{"buffer":0,"byteLength":40}}],"buffers":[{{"byteLength":40{uri}}}]}}"#
    )
}

fn embedded() -> String {
    document(&format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(buffer())))
}

#[test]
fn the_three_ways_to_hold_a_buffer_agree() {
    let folder = tempfile::tempdir().unwrap();
    let mesh = parse(embedded().as_bytes(), folder.path()).unwrap();
    assert_eq!((mesh.positions[1], mesh.normals[1]), (Vec3::X, Vec3::Z));
    assert_eq!(mesh.placed_positions()[1], Vec3::new(-2.0, 0.0, 5.0));
    assert_eq!(mesh.named["_SIZE"].1, [0.0, 0.2, 1.0]);

    std::fs::write(folder.path().join("a b.bin"), buffer()).unwrap();
    assert_eq!(parse(document("a%20b.bin").as_bytes(), folder.path()).unwrap(), mesh);

    let header = ::gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let glb = ::gltf::Glb { header, json: document("").into_bytes().into(), bin: Some(buffer().into()) };
    assert_eq!(parse(&glb.to_vec().unwrap(), folder.path()).unwrap(), mesh);
}

#[test]
fn primitives_share_their_vertices() {
    let one = r#"{"attributes":{"POSITION":0,"_SIZE":1}}"#;
    let mesh = parse(embedded().replace(one, &[one; 5].join(",")).as_bytes(), Path::new("")).unwrap();
    assert_eq!((mesh.positions.len(), mesh.indices), (3, [0, 1, 2].repeat(5)));
}

#[test]
fn only_what_shapes_need_is_read() {
    // This animation moves a material's colour, so it names no node.
    let more = r#"{},{"nodes":[0]}],"scene":1,"animations":[{"channels":[{"target":{"path":"pointer"}}]}"#;
    let mesh = parse(embedded().replace(r#"{"nodes":[0]}"#, more).as_bytes(), Path::new("")).unwrap();
    assert_eq!(mesh.positions.len(), 3);
    let old = parse(br#"{"accessors":{},"asset":{"version":"1.0"}}"#, Path::new("")).unwrap_err();
    assert!(old.message.contains("glTF 1.0"), "{old:?}");
}

fn edited(edits: &[(&str, &str)]) -> Result<Mesh, ParseError> {
    let text = edits.iter().fold(embedded(), |text, (from, to)| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to)
    });
    parse(text.as_bytes(), Path::new(""))
}

#[test]
fn morph_targets_have_their_default_weights() {
    // The target is the positions themselves, so a weight of w scales them by 1 + w.
    let target = (r#""_SIZE":1}}]"#, r#""_SIZE":1},"targets":[{"POSITION":0}]}],"weights":[0.5]"#);
    assert_eq!(edited(&[target]).unwrap().positions[1], Vec3::X * 1.5);
    assert_eq!(edited(&[target, (r#""mesh":0"#, r#""mesh":0,"weights":[2]"#)]).unwrap().positions[1], Vec3::X * 3.0);
}

#[test]
fn only_quantised_uvs_take_their_materials_transform() {
    let material = r#""materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0,"extensions":
        {"KHR_texture_transform":{"offset":[1,2],"scale":[10,5],"rotation":1.57079633}}}}}],"scenes""#;
    let uvs = |accessor: &str| {
        let attribute = format!(r#""TEXCOORD_0":{accessor}}},"material":0"#);
        let pairs = (r#""byteOffset":36,"#, r#""byteOffset":34,"#);
        edited(&[(r#""scenes""#, material), (r#""_SIZE":1}"#, &attribute), pairs, ("SCALAR", "VEC2")]).unwrap().uvs
    };
    // (0, 0.2) is scaled to (0, 1), turned to (1, 0) and moved.
    assert!(uvs("1")[1].abs_diff_eq(Vec2::new(2.0, 2.0), 1e-5), "{:?}", uvs("1"));
    assert_eq!(uvs("0"), [Vec2::ZERO, Vec2::X, Vec2::Y]);
}

#[test]
fn a_required_extension_is_followed_or_named() {
    let requiring = |name: &str, node: &str| {
        let required = format!(r#""extensionsRequired":["{name}"],"scenes""#);
        edited(&[(r#""scenes""#, &required), (r#""mesh":0"#, &format!(r#""mesh":0,"extensions":{{"{name}":{node}}}"#))])
    };
    let copies = requiring("EXT_mesh_gpu_instancing", r#"{"attributes":{"TRANSLATION":0}}"#).unwrap();
    let origins: Vec<_> = copies.placed_positions().iter().step_by(3).map(|origin| origin.to_array()).collect();
    assert_eq!(origins, [[0.0, 0.0, 5.0], [-2.0, 0.0, 5.0], [0.0, 1.0, 5.0]]);
    assert_eq!(requiring("KHR_node_visibility", r#"{"visible":false}"#).unwrap().positions, []);
    assert_eq!(requiring("KHR_materials_unlit", "{}").unwrap().positions.len(), 3);
    for name in ["EXT_meshopt_compression", "VENDOR_curved_faces"] {
        assert_eq!(requiring(name, "{}").unwrap_err().extension.as_deref(), Some(name));
    }
}

#[test]
fn buffers_stay_within_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let outside = folder.path().join("a.bin");
    std::fs::write(&outside, buffer()).unwrap();
    let outside = outside.display().to_string().replace('\\', "/");
    for address in ["../a.bin", "%2e%2e/a.bin", &outside, &format!("file://{outside}")] {
        let error = parse(document(address).as_bytes(), &folder.path().join("model")).unwrap_err();
        assert!(error.message.contains("outside"), "{error:?}");
    }
}

#[test]
fn bad_references_are_errors() {
    for (from, to, wanted) in [
        (r#""POSITION":0"#, r#""POSITION":7"#, "no accessor 7"),
        (r#""bufferView":0,"componentType":5126,"count":3"#, r#""componentType":5126,"count":9000000"#, "more values"),
        (r#""mesh":0"#, r#""children":[0]"#, "two parents"),
        (r#""byteOffset":36"#, r#""byteOffset":38"#, "past the end"),
        (r#""count":3,"type":"VEC3""#, r#""count":4000000000,"type":"VEC3""#, "limit"),
    ] {
        let error = parse(embedded().replace(from, to).as_bytes(), Path::new("")).unwrap_err();
        assert!(error.message.contains(wanted), "{error:?}");
    }
}
