//! Writes glTF models for the tests.

use super::{CAMERA, FRAGMENT, VERTEX};
use crate::support::Folder;
use serde_json::{Value, json};

pub struct File {
    pub root: Value,
    bytes: Vec<u8>,
}

impl File {
    pub fn new() -> Self {
        Self { root: json!({"asset": {"version": "2.0"}}), bytes: Vec::new() }
    }

    /// Gives its index in the list.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let items = self.root.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, components: usize, count: usize) -> usize {
        let kind = match components {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{components}"),
        };
        let view = self.view(bytes);
        self.add("accessors", json!({"bufferView": view, "componentType": component, "count": count, "type": kind}))
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        self.accessor(bytemuck::cast_slice(elements.as_flattened()), 5126, N, elements.len())
    }

    pub fn bytes<const N: usize>(&mut self, elements: &[[u8; N]]) -> usize {
        self.accessor(elements.as_flattened(), 5121, N, elements.len())
    }

    /// A primitive from -0.5 to 0.5 that faces +z, with a picture upright on it. It has no normals.
    pub fn square(&mut self) -> Value {
        let positions = self.floats(&[[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [-0.5, 0.5, 0.0], [0.5, 0.5, 0.0]]);
        let uvs = self.floats(&[[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]]);
        json!({"attributes": {"POSITION": positions, "TEXCOORD_0": uvs}, "mode": 5})
    }

    /// Adds the primitive as the mesh of a node.
    pub fn place(&mut self, primitive: Value, mut node: Value) -> usize {
        node["mesh"] = self.add("meshes", json!({"primitives": [primitive]})).into();
        self.add("nodes", node)
    }

    /// Its scene has every node that is no other's child.
    pub fn glb(&self) -> Vec<u8> {
        let mut root = self.root.clone();
        let nodes = self.root["nodes"].as_array().unwrap();
        let is_child =
            |index: &usize| nodes.iter().filter_map(|it| it["children"].as_array()).flatten().any(|it| it == index);
        root["scenes"] = json!([{"nodes": (0..nodes.len()).filter(|it| !is_child(it)).collect::<Vec<_>>()}]);
        root["buffers"] = json!([{"byteLength": self.bytes.len()}]);
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let glb = gltf::Glb { header, json: root.to_string().into_bytes().into(), bin: Some((&self.bytes).into()) };
        glb.to_vec().unwrap()
    }

    /// As `m.glb`, beside the usual shaders.
    pub fn folder(&self) -> Folder {
        let folder = Folder::with(&[("a.vert", VERTEX), ("a.frag", FRAGMENT)]);
        folder.write("m.glb", self.glb());
        write_scene(&folder, "");
        folder
    }
}

pub fn write_scene(folder: &Folder, fields: &str) {
    let object = format!("(vertex: \"a.vert\", fragment: \"a.frag\", mesh: \"m.glb\",\n{fields})");
    folder.write("scene.ron", format!("({CAMERA}, objects: [{object}])"));
}
