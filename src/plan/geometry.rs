//! Meshes, instances and vertex attributes.

use super::{Arrays, AssetFile, StoredAttribute, VertexData};
use crate::source::extension;
use glam::{Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Geometry {
    /// Covers the target: positions span -1..1 and uv spans 0..1. The camera ignores it.
    FullScreen,
    /// So many vertices, with no data but their index.
    Vertices(u32),
    /// The camera ignores these too.
    Arrays(Arrays),
    Mesh {
        mesh: MeshSource,
        /// A second shape, matched to the first vertex for vertex.
        target: Option<MeshSource>,
    },
}

impl Geometry {
    pub fn files(&self) -> Vec<&AssetFile> {
        let Self::Mesh { mesh, target } = self else { return Vec::new() };
        std::iter::once(mesh).chain(target).filter_map(MeshSource::file).collect()
    }

    /// Such a mesh may have submeshes, and counts v from the top.
    pub fn is_gltf(&self) -> bool {
        let Self::Mesh { mesh, .. } = self else { return false };
        mesh.file().is_some_and(AssetFile::is_gltf)
    }

    /// What it takes of a glTF model.
    pub fn model(&self) -> Option<Model> {
        match self {
            Self::Mesh { mesh: MeshSource::Model(model), .. } => Some(model.clone()),
            Self::Mesh { mesh: MeshSource::File(file), .. } if file.is_gltf() => Some(file.clone().into()),
            _ => None,
        }
    }

    /// For geometry that has a [model](Self::model).
    pub fn change_model(&mut self, change: impl FnOnce(&mut Model)) {
        if let (Some(mut model), Self::Mesh { mesh, .. }) = (self.model(), self) {
            change(&mut model);
            *mesh = MeshSource::Model(model);
        }
    }

    /// Whether both are the same parts of the same files, which may have changed meanwhile.
    pub fn is_version_of(&self, other: &Self) -> bool {
        fn parts(geometry: &Geometry) -> Option<&[u32]> {
            let Geometry::Mesh { mesh: MeshSource::Model(model), .. } = geometry else { return None };
            model.parts.as_deref()
        }
        AssetFile::same_paths(&self.files(), &other.files()) && parts(self) == parts(other)
    }

    /// Puts the places of a model's nodes into its vertices, so that the model matrix is the object's alone.
    pub fn bake_nodes(&mut self) {
        self.change_model(|model| {
            model.baked = true;
            model.playback.animations = Some(Vec::new());
        });
    }
}

impl AssetFile {
    pub fn is_gltf(&self) -> bool {
        matches!(&*extension(&self.path), "gltf" | "glb")
    }

    /// False where there are none.
    pub(super) fn same_paths(these: &[&Self], those: &[&Self]) -> bool {
        !these.is_empty() && these.iter().map(|file| &file.path).eq(those.iter().map(|file| &file.path))
    }
}

/// What to take of a glTF model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub file: AssetFile,
    /// Indices among its outline's parts, in order. `None` is all of them.
    pub parts: Option<Vec<u32>>,
    pub playback: Playback,
    /// Each node's place is applied to its vertices.
    pub baked: bool,
}

impl From<AssetFile> for Model {
    fn from(file: AssetFile) -> Self {
        Self { file, parts: None, playback: Playback::default(), baked: false }
    }
}

/// How a model's animations follow the clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Playback {
    /// By their indices in the file. `None` leaves the choice to the file.
    pub animations: Option<Vec<u32>>,
    pub speed: f64,
    /// Seconds into the animation, when the clock is at 0.
    pub start: f64,
    pub repeat: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self { animations: None, speed: 1.0, start: 0.0, repeat: true }
    }
}

impl Playback {
    /// Seconds into an animation of this duration.
    pub fn time_within(&self, duration: f64, clock: f64) -> f64 {
        let time = self.start + self.speed * clock;
        if self.repeat && duration > 0.0 { time.rem_euclid(duration) } else { time }
    }
}

impl From<MeshSource> for Geometry {
    fn from(mesh: MeshSource) -> Self {
        Self::Mesh { mesh, target: None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MeshSource {
    /// `segments` and `size` default by shape. `size` scales the coordinates that the shader sees.
    Shape {
        shape: Shape,
        segments: Option<(u32, u32)>,
        size: Option<Vec3>,
    },
    /// A model, or an image: a point for each pixel, centred, in pixel units.
    File(AssetFile),
    /// A glTF model, where it is not to be taken whole and as it comes.
    Model(Model),
    /// A square that faces +y, centred below the origin, with u along x and v along z.
    Floor {
        side: f32,
        height: f32,
    },
    /// A point for each pixel of the built-in sample picture: in pixel units, or within -1..1.
    SamplePoints {
        pixel_units: bool,
    },
    /// Points that spell a line of text, centred, `height` pixel units tall.
    Text {
        text: String,
        height: f32,
        colour: [f32; 4],
    },
    Triangles(Box<Triangles>),
}

/// A mesh that a script lists. Each list of attributes is empty, or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Triangles {
    pub positions: Vec<Vec3>,
    /// If there are none, each vertex gets the mean of its faces'.
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colours: Vec<Vec4>,
    /// Three for each triangle, all within `positions`.
    pub indices: Vec<u32>,
}

impl MeshSource {
    pub fn file(&self) -> Option<&AssetFile> {
        match self {
            Self::File(file) | Self::Model(Model { file, .. }) => Some(file),
            _ => None,
        }
    }
}

impl From<Shape> for MeshSource {
    fn from(shape: Shape) -> Self {
        Self::Shape { shape, segments: None, size: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    Plane,
    Sphere,
    Torus,
    Box,
    Grass,
    UnityPlane,
}

impl Shape {
    pub const NAMED: [(&str, Shape); 6] = [
        ("plane", Self::Plane),
        ("sphere", Self::Sphere),
        ("torus", Self::Torus),
        ("box", Self::Box),
        ("grass", Self::Grass),
        ("unity-plane", Self::UnityPlane),
    ];
}

/// Copies of a mesh in one draw call. Each has a matrix, applied before the draw's transform.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instances {
    pub count: u32,
    pub layout: Layout,
    pub seed: u64,
    /// The range of the uniform scale.
    pub scale: (f32, f32),
    /// The range of the turn about the instance's y axis, in degrees.
    pub turn: (f32, f32),
    /// How far the vertex shader may move a vertex, in world units. Only then are instances culled.
    pub reach: Option<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Layout {
    /// At random in a box of this size, centred on the origin.
    Scatter(Vec3),
    /// In rows on the xz plane, this far apart.
    Grid(f32),
    /// At random over a mesh, with y along its normal.
    Surface(MeshSource),
}

/// Where a vertex attribute's values come from. Missing components read as (0, 0, 0, 1).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Attribute {
    Position,
    Normal,
    /// The same, but where a smooth one must be made up, the plain mean over the vertex's faces, as glslViewer's is.
    MeanNormal,
    /// The first set, as the file has it: glTF counts v from the top of a picture, and all others from the bottom.
    Uv,
    /// A set by its number, from 0, as the file has it. A built-in shape repeats its one set.
    UvSet(u8),
    /// The same with v counted from the bottom, for hosts that turn a glTF's over as they import it.
    /// A set that the mesh lacks repeats the last before it.
    UpwardUv(u8),
    /// The first set, with v counted from the top in an OBJ too, as glslViewer reads it.
    DownwardUv,
    Colour,
    /// The colour in linear light: OBJ and PLY files hold sRGB.
    LinearColour,
    Tangent,
    TargetPosition,
    TargetColour,
    VertexIndex,
    /// The instance's number, which sorting does not change.
    InstanceIndex,
    /// Four seeded numbers in 0..1 for each instance.
    InstanceRandom,
    /// Row 0, 1 or 2 of the instance's matrix.
    InstanceRow(u8),
    /// A property of the mesh file. Where the mesh lacks it, it reads 0, with a note.
    Named(String),
    Constant([f32; 4]),
    /// Only for [`Geometry::Arrays`].
    Data(VertexData),
    Stored(StoredAttribute),
    Random {
        low: [f32; 4],
        high: [f32; 4],
        seed: u64,
        per_instance: bool,
    },
    /// Transform feedback: what the vertex shader wrote to `varying` in the last frame.
    Feedback {
        varying: String,
        start: Box<Attribute>,
        /// It is another draw that feeds this varying back, and this one only reads it.
        shared: bool,
    },
}
