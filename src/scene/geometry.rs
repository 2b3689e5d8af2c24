//! An object's `mesh` and `instances`.

use super::asset_file;
use super::reader::Reader;
use super::syntax::{Node, Value};
use super::value::{Result, same_word};
use crate::asset::{limits, segments_of};
use crate::plan::{Geometry, Instances, Layout, MeshSource, Shape};
use crate::source::{Files, likely_spelling, normalize, split_part};
use std::path::Path;

/// As a scene spells them.
pub const SHAPES: [&str; 6] = ["Plane", "Sphere", "Torus", "Box", "Grass", "UnityPlane"];
const OTHER_MESHES: [&str; 5] = ["Text", "Sample", "Vertices", "Screen", "Arrays"];

fn shape_named(name: &str) -> Option<Shape> {
    Shape::NAMED.iter().find(|shape| same_word(shape.0, name)).map(|shape| shape.1)
}

/// A built-in shape, or else a file relative to `folder`.
pub fn mesh_named(name_or_path: &str, folder: &Path, files: &dyn Files) -> std::result::Result<MeshSource, String> {
    if let Some(shape) = shape_named(name_or_path) {
        return Ok(shape.into());
    }
    asset_file(&normalize(&folder.join(name_or_path)), files).map(MeshSource::File).map_err(|missing| {
        let names = Shape::NAMED.map(|shape| shape.0);
        match likely_spelling(name_or_path, names) {
            _ if name_or_path.contains(['.', '/', '\\']) => missing,
            Some(likely) => format!("there is no mesh `{name_or_path}`; did you mean `{likely}`?"),
            None => format!("there is no mesh `{name_or_path}`; name a file, or one of {}", names.join(", ")),
        }
    })
}

impl Reader<'_> {
    pub(super) fn geometry(&mut self, node: &Node) -> Result<Geometry> {
        if node.is("Screen") {
            Ok(Geometry::FullScreen)
        } else if node.is("Arrays") {
            self.arrays(node).map(Geometry::Arrays)
        } else if node.is("Vertices") {
            let count = node.fields("Vertices", &["count"])?.need("count")?;
            count.whole(1..=limits::VERTICES as u32).map(Geometry::Vertices)
        } else if let Value::Text(text) = &node.value
            && let (file, animation) = split_part(text, |whole| self.is_file(whole))
            && !animation.is_empty()
        {
            let mut geometry = MeshSource::File(self.file_named(node, file)?).into();
            super::play_named(&mut geometry, animation).map_err(|error| node.wrong(error.to_string()))?;
            Ok(geometry)
        } else {
            self.mesh(node).map(Into::into)
        }
    }

    pub(super) fn mesh(&mut self, node: &Node) -> Result<MeshSource> {
        if let Some(shape) = shape_named(node.word()) {
            if node.name.is_empty() {
                return Ok(shape.into());
            }
            let fields = node.fields(&node.name, &["segments", "size"])?;
            let segments = fields.get("segments", |pair| {
                let counts = pair.several::<_, 2>(|count| count.whole(1..=limits::VERTICES as u32))?.into();
                segments_of(shape, Some(counts)).map_err(|reason| pair.wrong(reason))
            })?;
            let size = fields.get("size", |size| match size.items() {
                [_, _] if shape == Shape::Plane => size.pair().map(|(width, height)| glam::vec3(width, height, 1.0)),
                _ => size.vector(),
            })?;
            return Ok(MeshSource::Shape { shape, segments, size });
        }
        if matches!(&node.value, Value::Text(text) if text.contains('.')) {
            self.file(node).map(MeshSource::File)
        } else if node.is("Sample") {
            Ok(MeshSource::SamplePoints { pixel_units: true })
        } else if node.is("Text") {
            let fields = node.fields("Text", &["text", "height", "colour"])?;
            Ok(MeshSource::Text {
                text: fields.need("text")?.text()?.into(),
                height: fields.or("height", 128.0, |height| height.number_in(4.0..=2048.0))?,
                colour: fields.or("colour", [1.0; 4], Node::colour)?,
            })
        } else if node.is("Screen") || node.is("Vertices") || node.is("Arrays") {
            Err(node.wrong("a mesh with positions is needed here"))
        } else {
            Err(node.not_among("a mesh or a \"file\"", SHAPES.into_iter().chain(OTHER_MESHES)))
        }
    }

    pub(super) fn instances(&mut self, node: &Node, geometry: &Geometry) -> Result<Instances> {
        let names = ["count", "scatter", "grid", "surface", "scale", "turn", "seed", "reach"];
        if matches!(geometry, Geometry::Arrays(_)) {
            return Err(node.wrong("Arrays has its own count of `instances`"));
        }
        let fields = node.fields_or_first("instances", &names)?;
        let layout = match ["scatter", "grid", "surface"].map(|name| fields.node(name)) {
            [None, None, None] => Layout::Grid(room_for(geometry)),
            [Some(size), None, None] => Layout::Scatter(match size.items() {
                [_, _, _] => size.vector()?,
                _ => size.pair().map(|(x, z)| glam::vec3(x, 0.0, z))?,
            }),
            [None, Some(spacing), None] => Layout::Grid(spacing.number()?),
            [None, None, Some(mesh)] => Layout::Surface(self.mesh(mesh)?),
            _ => return Err(node.wrong("choose one of `scatter`, `grid` and `surface`")),
        };
        let usual_turn = if matches!(layout, Layout::Grid(_)) { (0.0, 0.0) } else { (0.0, 360.0) };
        Ok(Instances {
            count: fields.need("count")?.whole(0..=limits::INSTANCES as u32)?,
            layout,
            seed: fields.or("seed", 0, Node::seed)?,
            scale: fields.or("scale", (1.0, 1.0), Node::pair)?,
            turn: fields.or("turn", usual_turn, Node::pair)?,
            reach: fields.get("reach", |reach| reach.number_in(0.0..=1e9))?,
        })
    }
}

/// A spacing at which copies stand apart. A model is taken to be about as large as the sphere.
fn room_for(geometry: &Geometry) -> f32 {
    let Geometry::Mesh { mesh, .. } = geometry else { return 0.0 };
    let MeshSource::Shape { shape, size, .. } = mesh else { return 2.5 };
    let spacing = match shape {
        Shape::Plane | Shape::Box => 1.5,
        Shape::Sphere => 2.5,
        Shape::Torus => 3.0,
        Shape::UnityPlane => 12.0,
        Shape::Grass => 20.0,
    };
    spacing * size.map_or(1.0, |size| size.x.max(size.z))
}
