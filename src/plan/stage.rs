//! The stages of a program, and things that each of them has.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Index;

/// In the order of the pipeline. A compute shader is a program's only stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stage {
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Fragment,
    Compute,
}

impl Stage {
    pub const ALL: [Self; 6] =
        [Self::Vertex, Self::TessControl, Self::TessEvaluation, Self::Geometry, Self::Fragment, Self::Compute];
    /// Those that every program has which draws.
    pub const PAIR: [Self; 2] = [Self::Vertex, Self::Fragment];
    /// Those that may come between the two.
    pub const MIDDLE: [Self; 3] = [Self::TessControl, Self::TessEvaluation, Self::Geometry];

    pub fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::TessControl => "tessellation control",
            Self::TessEvaluation => "tessellation evaluation",
            Self::Geometry => "geometry",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
        }
    }

    /// The field of a scene's object that names its file.
    pub fn field(self) -> &'static str {
        match self {
            Self::TessControl => "tess_control",
            Self::TessEvaluation => "tess_evaluation",
            _ => self.name(),
        }
    }

    pub fn is_middle(self) -> bool {
        Self::MIDDLE.contains(&self)
    }

    /// Whether it runs before the rasteriser, so that its values belong to vertices.
    pub fn makes_vertices(self) -> bool {
        self < Self::Fragment
    }

    /// By which generated code and the engine name it. 0 is none.
    pub fn number(self) -> i32 {
        self as i32 + 1
    }

    /// The first GLSL that has it.
    pub fn version(self) -> u32 {
        match self {
            Self::Vertex | Self::Geometry | Self::Fragment => 330,
            Self::TessControl | Self::TessEvaluation => 400,
            Self::Compute => 430,
        }
    }
}

/// Primitives that only a middle stage takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Assembly {
    /// `level` is the tessellation level, where there is no control shader to set it.
    Patches {
        vertices: u8,
        level: f32,
    },
    LinesAdjacency,
    LineStripAdjacency,
    TrianglesAdjacency,
}

/// What a program uses that not every driver has, and no export of code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Feature {
    pub kind: FeatureKind,
    pub stage: Stage,
    /// Of the stage's text, from 1.
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FeatureKind {
    /// The stage itself.
    Stage,
    Image,
    StorageBuffer,
}

impl Feature {
    pub fn title(&self) -> String {
        match self.kind {
            FeatureKind::Stage => format!("a {} shader", self.stage.name()),
            FeatureKind::Image => "an image".into(),
            FeatureKind::StorageBuffer => "a storage buffer".into(),
        }
    }

    /// The first GLSL with which Fescue runs it.
    pub fn version(&self) -> u32 {
        if self.kind == FeatureKind::Stage { self.stage.version() } else { Stage::Compute.version() }
    }

    /// In the form of a driver's log, which `build` can place in the user's files.
    pub fn log(&self, reason: &str) -> String {
        // A driver's text starts with a `#version`.
        format!("0:{}(1): error: {reason}", self.line + 1)
    }
}

/// A value for each of some stages, in the order of the pipeline. Indexing by a stage that it lacks panics.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StageMap<T>(BTreeMap<Stage, T>);

impl<T> StageMap<T> {
    pub fn only(stage: Stage, value: T) -> Self {
        Self([(stage, value)].into())
    }

    pub fn pair(vertex: T, fragment: T) -> Self {
        Self([(Stage::Vertex, vertex), (Stage::Fragment, fragment)].into())
    }

    pub fn get(&self, stage: Stage) -> Option<&T> {
        self.0.get(&stage)
    }

    pub fn has(&self, stage: Stage) -> bool {
        self.0.contains_key(&stage)
    }

    /// Whether it has a geometry or a tessellation stage.
    pub fn has_middle(&self) -> bool {
        self.0.keys().any(|stage| stage.is_middle())
    }

    pub fn insert(&mut self, stage: Stage, value: T) {
        self.0.insert(stage, value);
    }

    pub fn remove(&mut self, stage: Stage) -> Option<T> {
        self.0.remove(&stage)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Stage, &T)> + Clone {
        self.0.iter().map(|(stage, value)| (*stage, value))
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.0.values()
    }

    pub fn map<'a, U>(&'a self, mut convert: impl FnMut(Stage, &'a T) -> U) -> StageMap<U> {
        self.iter().map(|(stage, value)| (stage, convert(stage, value))).collect()
    }
}

impl<T> Default for StageMap<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> FromIterator<(Stage, T)> for StageMap<T> {
    fn from_iter<I: IntoIterator<Item = (Stage, T)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl<T> Index<Stage> for StageMap<T> {
    type Output = T;

    fn index(&self, stage: Stage) -> &T {
        &self.0[&stage]
    }
}
