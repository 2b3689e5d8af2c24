//! An object's stages beyond its pair, what its images and storage blocks are bound to, and a scene's `storage`.

use super::reader::Reader;
use super::syntax::{Node, Value};
use super::value::{Fields, Result};
use crate::plan::{Attribute, Dispatch, Stage, StageMap, Storage, StoredAttribute};
use crate::source::Place;
use std::path::PathBuf;

/// What only an object that draws can have.
const DRAWING: [&str; 10] = [
    "vertex",
    "fragment",
    "geometry",
    "tess_control",
    "tess_evaluation",
    "from",
    "mesh",
    "morph_to",
    "instances",
    "attributes",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Staging {
    pub files: StageMap<PathBuf>,
    /// How many vertices a patch has.
    pub patch: Option<u8>,
    /// Of tessellation, where there is no control shader.
    pub level: Option<f32>,
    pub invocations: Option<[u32; 3]>,
    pub binds: Vec<Bind>,
}

/// An image uniform or a storage block that is bound to a buffer of another name.
#[derive(Clone, Debug, PartialEq)]
pub struct Bind {
    pub declared: String,
    pub buffer: String,
    /// It is that buffer as the last frame left it.
    pub previous: bool,
    pub place: Place,
}

impl Reader<'_> {
    /// The name of a part of a file goes into `parts`.
    pub(super) fn staging(&mut self, object: &Fields, parts: &mut StageMap<(String, Place)>) -> Result<Staging> {
        let mut staging = Staging::default();
        for stage in Stage::MIDDLE.into_iter().chain([Stage::Compute]) {
            if let Some(path) = object.get(stage.field(), |file| self.shader(file, stage, parts))? {
                staging.files.insert(stage, path);
            }
        }
        let is_compute = staging.files.has(Stage::Compute);
        if let Some((name, node)) = DRAWING.iter().find_map(|name| Some((name, object.node(name)?)))
            && is_compute
        {
            return Err(node.wrong(format!("a `compute` object draws nothing, so `{name}` belongs in another object")));
        }
        if let Some(node) = object.node("patch") {
            let fields = node.fields_or_first("a patch", &["vertices", "level"])?;
            staging.patch = fields.get("vertices", |count| count.whole(1..=32))?.map(|count| count as u8);
            staging.level = fields.get("level", |level| level.number_in(1.0..=64.0))?;
        }
        if let Some(node) = object.node("invocations").filter(|_| !is_compute) {
            return Err(node.wrong("only a `compute` object has `invocations`"));
        }
        staging.invocations = object.get("invocations", invocations)?;
        for entry in object.or("bind", &[][..], |it| it.entries(|a, b| a == b))? {
            let previous = entry.value.is("Previous") && !matches!(entry.value.value, Value::Text(_));
            let name =
                if previous { entry.value.fields("Previous", &["buffer"])?.need("buffer")? } else { &entry.value };
            let (declared, place) = (entry.key.clone(), self.place(&entry.key_range));
            staging.binds.push(Bind { declared, buffer: name.text()?.into(), previous, place });
        }
        Ok(staging)
    }
}

/// Whether a pass has nothing but compute shaders, and so needs no buffer to draw into.
pub fn only_computes(pass: &Fields) -> bool {
    let objects = pass.node("objects").map_or(&[][..], Node::items);
    !objects.is_empty() && objects.iter().all(|object| object.field("compute").is_some())
}

fn invocations(node: &Node) -> Result<[u32; 3]> {
    let mut counts = [1; 3];
    for (count, given) in counts.iter_mut().zip(node.items()) {
        *count = given.whole(1..=Dispatch::MOST_INVOCATIONS)?;
    }
    let total = counts.iter().try_fold(1_u32, |total, count| total.checked_mul(*count));
    if !(1..=3).contains(&node.items().len()) {
        Err(node.wrong("give one, two or three counts"))
    } else if total.is_none_or(|total| total > Dispatch::MOST_INVOCATIONS) {
        Err(node.wrong(format!("that is more invocations than the limit of {}", Dispatch::MOST_INVOCATIONS)))
    } else {
        Ok(counts)
    }
}

/// Their layouts come from the shaders.
pub fn storage(node: &Node) -> Result<Vec<Storage>> {
    let mut all = Vec::new();
    for entry in node.entries(|a, b| a == b)? {
        let fields = entry.value.fields_or_first("a storage buffer", &["count", "clear"])?;
        let count = fields.get("count", |count| count.whole(1..=Dispatch::MOST_INVOCATIONS))?;
        let cleared = fields.or("clear", false, Node::flag)?;
        all.push(Storage { name: entry.key.clone(), count, cleared, ..Storage::default() });
    }
    Ok(all)
}

/// `name` is the attribute's.
pub fn stored_attribute(name: &str, node: &Node) -> Result<Attribute> {
    let fields = node.fields("Storage", &["buffer", "member", "per_instance"])?;
    Ok(Attribute::Stored(StoredAttribute {
        storage: fields.need("buffer")?.text()?.into(),
        column: fields.or("member", name, Node::text)?.into(),
        per_instance: fields.get("per_instance", Node::flag)?,
    }))
}
