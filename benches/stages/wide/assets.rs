//! Generated pictures and models. Each holds one telling number, which its shader shows as green.

use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use std::fmt::Write;
use std::io::Cursor;

#[derive(Clone, Copy)]
pub enum Asset {
    Image(ImageFormat, [u32; 2]),
    /// With the number of triangles.
    Model(Model, usize),
}

#[derive(Clone, Copy)]
pub enum Model {
    /// With uvs and normals, as modelling tools write it.
    Obj,
    /// Positions alone, as scanners write it.
    PlyBinary,
    PlyText,
    Glb,
}

impl Asset {
    pub fn file(self) -> String {
        let extension = match self {
            Self::Image(format, _) => format.extensions_str()[0],
            Self::Model(Model::Obj, _) => "obj",
            Self::Model(Model::PlyBinary | Model::PlyText, _) => "ply",
            Self::Model(Model::Glb, _) => "glb",
        };
        format!("asset.{extension}")
    }

    pub fn bytes(self, green: f32) -> Vec<u8> {
        match self {
            Self::Image(format, size) => picture(format, size, green),
            Self::Model(model, triangles) => Sheet::new(triangles, green).write(model),
        }
    }

    /// The least that gets the numbers out of the file: the library's decoder, or Rust's parser on each word.
    pub fn read(self, bytes: &[u8]) -> Option<DynamicImage> {
        match self {
            Self::Image(format, _) => return image::load_from_memory_with_format(bytes, format).ok(),
            Self::Model(Model::Obj | Model::PlyText, _) => {
                let words = str::from_utf8(bytes).unwrap().split([' ', '/', '\n']);
                std::hint::black_box(words.filter_map(|word| word.parse().ok()).collect::<Vec<f32>>());
            }
            Self::Model(Model::PlyBinary | Model::Glb, _) => {}
        }
        None
    }
}

/// It has a photograph's grain, so that it packs no better than one.
fn picture(format: ImageFormat, [width, height]: [u32; 2], green: f32) -> Vec<u8> {
    let mut chance = fastrand::Rng::with_seed(1);
    let picture = DynamicImage::from(RgbImage::from_fn(width, height, |x, y| {
        let (grain, middle) = (chance.f32() * 8.0 - 3.5, [x as f32 / width as f32, green, y as f32 / height as f32]);
        Rgb(middle.map(|level| (level * 255.0 + grain) as u8))
    }));
    let floats = matches!(format, ImageFormat::OpenExr | ImageFormat::Hdr);
    let mut file = Cursor::new(Vec::new());
    if floats { picture.into_rgb32f().into() } else { picture }.write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// A grid over the whole picture, with `green` as its z.
struct Sheet {
    positions: Vec<[f32; 3]>,
    faces: Vec<[u32; 3]>,
}

impl Sheet {
    fn new(triangles: usize, green: f32) -> Self {
        let cells = (triangles as f32 / 2.0).sqrt().ceil() as u32;
        let (side, along) = (cells + 1, |at: u32| at as f32 / cells as f32 * 2.0 - 1.0);
        let corners = (0..cells * side).filter(|at| at % side < cells);
        Self {
            positions: (0..side * side).map(|at| [along(at % side), along(at / side), green]).collect(),
            faces: corners.flat_map(|at| [[at, at + 1, at + side], [at + 1, at + side + 1, at + side]]).collect(),
        }
    }

    fn write(&self, model: Model) -> Vec<u8> {
        match model {
            Model::Obj => self.obj().into(),
            Model::PlyText => {
                let mut text = self.ply_header("ascii");
                self.positions.iter().for_each(|[x, y, z]| _ = writeln!(text, "{x:.6} {y:.6} {z:.6}"));
                self.faces.iter().for_each(|[a, b, c]| _ = writeln!(text, "3 {a} {b} {c}"));
                text.into()
            }
            Model::PlyBinary => {
                let mut bytes = self.ply_header("binary_little_endian").into_bytes();
                bytes.extend(bytemuck::cast_slice(&self.positions));
                self.faces.iter().for_each(|face| bytes.extend([3].iter().chain(bytemuck::bytes_of(face))));
                bytes
            }
            Model::Glb => self.glb(),
        }
    }

    fn obj(&self) -> String {
        let mut text = String::new();
        self.positions.iter().for_each(|[x, y, z]| _ = writeln!(text, "v {x:.6} {y:.6} {z:.6}"));
        self.positions.iter().for_each(|[x, y, _]| _ = writeln!(text, "vn {x:.4} {y:.4} 1.0000"));
        self.positions.iter().for_each(|[x, y, _]| _ = writeln!(text, "vt {:.6} {:.6}", x.abs(), y.abs()));
        for [a, b, c] in self.faces.iter().map(|face| face.map(|corner| corner + 1)) {
            _ = writeln!(text, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}");
        }
        text
    }

    fn ply_header(&self, format: &str) -> String {
        format!(
            "ply\nformat {format} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n\
             element face {}\nproperty list uchar int vertex_indices\nend_header\n",
            self.positions.len(),
            self.faces.len()
        )
    }

    fn glb(&self) -> Vec<u8> {
        let (points, faces) = (self.positions.len(), self.faces.len());
        let normals = vec![[0.0_f32, 0.0, 1.0]; points];
        let data: [&[u8]; 3] =
            [bytemuck::cast_slice(&self.positions), bytemuck::cast_slice(&normals), bytemuck::cast_slice(&self.faces)];
        let data = data.concat();
        let vectors = |at: usize| {
            serde_json::json!({"bufferView": 0, "byteOffset": at * points * 12, "componentType": 5126,
                "count": points, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 1]})
        };
        let json = serde_json::json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2}]}],
            "accessors": [vectors(0), vectors(1),
                {"bufferView": 0, "byteOffset": points * 24, "componentType": 5125,
                    "count": faces * 3, "type": "SCALAR"}],
            "bufferViews": [{"buffer": 0, "byteLength": data.len()}],
            "buffers": [{"byteLength": data.len()}],
        });
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        gltf::Glb { header, json: json.to_string().into_bytes().into(), bin: Some(data.into()) }.to_vec().unwrap()
    }
}
