//! Finished GLSL, and the names by which instrumented shaders and the engine talk.

use super::{Feature, Meters, Stage, StageMap};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Equal programs are the same program, so this is the key of every cache.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Program {
    /// GLSL with no `#version`. The engine puts exactly one line before it, naming the highest core version that it has.
    pub stages: StageMap<Arc<str>>,
    pub resources: Resources,
}

/// What a program reads and writes, beyond the uniforms and attributes that the driver reports.
/// The engine never looks into a program's text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Resources {
    /// The stages that have a loop guard. See [`abi::GUARD_BINDING`].
    pub guarded: Vec<Stage>,
    pub meters: Meters,
    /// It has the outputs [`abi::VERTEX_BITS`] and [`abi::VERTEX_STATE`]. A trace has its
    /// [own](super::trace::output), below GLSL 4.30.
    pub records_vertices: bool,
    /// It reads `gl_InstanceID` or `gl_PrimitiveID`, and so would notice if some of a draw were left out.
    pub reads_draw_order: bool,
    pub pixel_position: PixelPosition,
    pub features: Vec<Feature>,
    /// The stage whose run a [`Tool::Trace`] records.
    pub traced: Option<Stage>,
}

/// How a program reads `gl_FragCoord`, which makes its picture depend on the number of pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PixelPosition {
    #[default]
    Unread,
    Plain,
    /// Through [`abi::PIXEL_STEP`], so it can be told one size and drawn at a smaller one.
    Sparse,
}

impl Program {
    /// One with no resources.
    pub fn plain(vertex: &str, fragment: &str) -> Self {
        Self { stages: StageMap::pair(vertex.into(), fragment.into()), resources: Resources::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Programs {
    pub colour: Program,
    /// The same shaders, writing a value in place of their colour. It takes the same uniforms.
    pub probe: Option<Program>,
    /// The sites that `probe` can record.
    pub sites: Vec<u32>,
    /// The programs that study the draw. They take the same uniforms, and the picture never waits for them.
    pub tools: BTreeMap<Tool, Program>,
}

impl Programs {
    pub fn plain(colour: Program) -> Self {
        Self { colour, probe: None, sites: Vec::new(), tools: BTreeMap::new() }
    }
}

/// What one more program of a draw is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tool {
    /// Records the run of one pixel or vertex.
    Trace,
    /// Counts how often each statement runs.
    Count,
    /// Times statements with the shader clock.
    Clock,
    /// Covers the same pixels and computes nothing, to show what the draw costs without its fragment shader.
    Blank,
}

/// One value to read from the probe programs of a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reading {
    pub pass: usize,
    pub site: u32,
    pub stage: Stage,
    pub kind: ValueKind,
    pub pick: Pick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ValueKind {
    pub scalar: Scalar,
    /// 1 to 4.
    pub components: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

impl Scalar {
    /// The bits that stand for a number. Integers round to the nearest.
    pub fn encode(self, number: f64) -> u32 {
        match self {
            Self::Float => (number as f32).to_bits(),
            Self::Int => (number.round() as i32).cast_unsigned(),
            Self::Uint => number.round() as u32,
            Self::Bool => (number != 0.0).into(),
        }
    }

    /// The number that recorded bits stand for.
    pub fn decode(self, bits: u32) -> f64 {
        match self {
            Self::Float => f32::from_bits(bits).into(),
            Self::Int => bits.cast_signed().into(),
            Self::Uint | Self::Bool => bits.into(),
        }
    }
}

/// Which of the times that one pixel or vertex passes a site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pick {
    #[default]
    Last,
    /// From 1.
    Nth(u32),
    Min,
    Max,
    Sum,
    Count,
}

impl Reading {
    /// The value of [`abi::SELECT`]: the site, the pick, and the pass number that the pick wants.
    pub fn selector(&self) -> [i32; 3] {
        let (pick, nth) = match self.pick {
            Pick::Last => (0, i32::MAX),
            Pick::Nth(nth) => (1, nth.try_into().unwrap_or(i32::MAX)),
            Pick::Count => (2, 0),
            Pick::Min => (3, 1),
            Pick::Max => (4, 1),
            Pick::Sum => (5, 1),
        };
        [self.site.cast_signed(), pick, nth]
    }
}

/// The names that generated code shares with the engine.
///
/// A probe program has two fragment outputs, to be drawn unblended, with depth test (`LEQUAL`) and
/// depth write on for meshes. Location 0 is a `uvec4`, the value's bits. Location 1 is a `uint`:
/// [`COVERED`](abi::COVERED) or [`REACHED`](abi::REACHED), over a target cleared to 0.
pub mod abi {
    /// `uniform ivec3`: see [`Reading::selector`](super::Reading::selector).
    pub const SELECT: &str = "_fe_select";
    /// The pixel was drawn, but never passed the site.
    pub const COVERED: u32 = 1;
    pub const REACHED: u32 = 2;
    /// `flat out uvec4`: a vertex's value, for transform feedback. Only with a vertex site.
    pub const VERTEX_BITS: &str = "_fe_vertex_bits";
    /// `flat out uint`: [`COVERED`] or [`REACHED`], beside [`VERTEX_BITS`].
    pub const VERTEX_STATE: &str = "_fe_vertex_state";
    /// `uniform ivec3`, from GLSL 4.30, in a probe program with middle stages: the stage that lists its values, by its
    /// [number](super::Stage::number); how many there is room for; and the mesh's vertices. [`RECORD_BLOCK`] gets the
    /// length that the list needs, and then [`LIST_WORDS`] for each value: its bits and its state.
    pub const LIST: &str = "_fe_list";
    pub const LIST_WORDS: usize = 5;
    /// The images in which a compute shader's probe leaves what a fragment shader's gives as its two outputs.
    pub const PROBE_IMAGES: [&str; 2] = ["_fe_out_bits", "_fe_out_state"];
    /// `uniform ivec4`: a dispatch's invocations along each axis, and the width of its [grid](super::Dispatch::grid).
    pub const GRID: &str = "_fe_grid";
    /// From GLSL 4.30, a guarded program reads and writes one `uint` in this storage block. The engine zeroes it;
    /// a loop that does not end leaves its number there, and invocations that start later skip their loops.
    pub const GUARD_BLOCK: &str = "_fe_Guard";
    /// The block's binding in the text. Every block is given another after linking.
    pub const GUARD_BINDING: u32 = 7;
    /// From GLSL 4.30, the storage block that a [`Tool`](super::Tool) writes to. The engine finds it a binding.
    pub const RECORD_BLOCK: &str = "_fe_Records";
    /// `out uint`: before 4.30, each guarded stage gives that number here, or 0.
    /// In a web page, which has no engine to tell, such pixels are magenta.
    pub const GUARD_REPORT: &str = "_fe_loop_report";
    /// The location of a fragment shader's [`GUARD_REPORT`].
    pub const GUARD_LOCATION: usize = 7;
    /// `uniform mat4`, in a program for instances of a glTF model: the place of the submesh being drawn.
    pub const SUBMESH: &str = "_fe_submesh";
    /// `uniform vec2`, added to `gl_FragCoord.xy` in programs built for drawing in tiles.
    pub const TILE_ORIGIN: &str = "_fe_tile_origin";
    /// The same, for a shader that counts rows from the top.
    pub const TILE_TOP_LEFT: &str = "_fe_tile_top_left";
    /// `uniform vec2`: in a sparse program, `gl_FragCoord.xy` reads `floor(gl_FragCoord.xy * v) + 0.5`.
    /// A small target then holds some of the full picture's pixels, and the shader cannot tell.
    pub const PIXEL_STEP: &str = "_fe_pixel_step";
    /// `uniform float`, in a program for a multisampled buffer: the pixels by which the driver's `gl_PointCoord` is off.
    pub const POINT_SHIFT: &str = "_fe_point_shift";
    /// `uniform vec4`: programs for tiles end with `gl_Position.xy = gl_Position.xy * v.xy + v.zw * gl_Position.w`.
    pub const TILE_CLIP: &str = "_fe_tile_clip";
}
