//! What the engine is asked about the run of one pixel or vertex, and what it answers.

use super::load::Part;
use super::{Engine, Inputs, Show, Vertex};
use crate::gpu::Format;
use crate::plan::trace::Record;
use crate::plan::{DrawId, Fault, Stage, Tool};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TracePoint {
    /// Shares of the picture. Where it can be, the pass is run at its full size, whatever the scale of the moment.
    Picture([f32; 2]),
    /// Shares of the pass's target, as it was drawn.
    Uv([f32; 2]),
    /// A pixel of that target.
    Texel([u32; 2]),
    Vertex(Vertex),
    /// The vertex that is nearest to these shares of the picture.
    NearestVertex([f32; 2]),
}

impl TracePoint {
    /// The pixel at these shares of the picture, or the nearest vertex.
    pub fn near(shares: [f32; 2], stage: Stage) -> Self {
        if stage == Stage::Vertex { Self::NearestVertex(shares) } else { Self::Picture(shares) }
    }

    /// The middle of a pixel.
    pub fn shares(pixel: [u32; 2], size: [u32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| (pixel[axis] as f32 + 0.5) / size[axis].max(1) as f32)
    }

    pub fn stage(self) -> Stage {
        if matches!(self, Self::Vertex(_) | Self::NearestVertex(_)) { Stage::Vertex } else { Stage::Fragment }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TraceQuery {
    pub pass: usize,
    pub point: TracePoint,
    /// With a point on the picture, a middle stage's run is the one that made what is there.
    pub stage: Stage,
    /// With none, or with one that does not cover the pixel, it is the one that shows most.
    pub fragment: Option<InvocationId>,
    /// Which part of a long run, from 0.
    pub part: u32,
    /// How many frames before the shown one.
    pub age: u32,
}

impl TraceQuery {
    pub fn new(pass: usize, point: TracePoint) -> Self {
        Self { pass, point, stage: point.stage(), fragment: None, part: 0, age: 0 }
    }

    /// A stage's run at these shares of the picture.
    pub fn near(pass: usize, shares: [f32; 2], stage: Stage) -> Self {
        Self { stage, ..Self::new(pass, TracePoint::near(shares, stage)) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InvocationId {
    pub draw: DrawId,
    pub submesh: usize,
    pub instance: u32,
    /// 0 for a vertex, and a compute invocation's number. With middle stages, it only tells runs apart.
    pub primitive: u32,
}

/// One run of a shader, in short.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invocation {
    pub id: InvocationId,
    /// How many its whole run has.
    pub records: u32,
    /// What it wrote: the first colour, or the position.
    pub result: [f32; 4],
    /// 0 to 1.
    pub depth: f32,
    pub discarded: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// Of the pass's target. For a vertex, `None`.
    pub pixel: Option<[u32; 2]>,
    pub vertex: Option<Vertex>,
    /// Of that vertex's draw.
    pub instances: u32,
    /// Where the point is, as shares of the picture.
    pub position: Option<[f32; 2]>,
    /// The vertex, or each fragment that covers the pixel, in the order of drawing.
    pub invocations: Vec<Invocation>,
    /// The one whose records these are.
    pub chosen: Option<usize>,
    /// The part that they are, which is the last if the run has too few. And how many it has.
    pub part: u32,
    pub parts: u32,
    /// Of the parts before this one, the last record with each number, in order. They give the stack and the variables.
    pub earlier: Vec<Record>,
    pub records: Vec<Record>,
}

impl Recording {
    pub fn invocation(&self) -> Option<&Invocation> {
        self.invocations.get(self.chosen?)
    }

    /// Whether the run goes on after these records.
    pub fn is_cut(&self) -> bool {
        self.part + 1 < self.parts
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum TraceError {
    #[error("the driver refused this shader once the trace was added to it. {}", .0.trim())]
    Refused(String),
    #[error("the point lies outside this pass's target of {}x{}", .0[0], .0[1])]
    Outside([u32; 2]),
    #[error("there is no such vertex: the mesh has {vertices}, in {instances} instance(s)")]
    NoVertex { vertices: u32, instances: u32 },
    #[error("that frame was drawn before the trace or the last edit, or too long ago. Go one frame on")]
    FrameGone,
}

impl Engine {
    /// Records a run, with a plan that was built for it.
    pub fn trace(&mut self, inputs: &Inputs, query: &TraceQuery) -> Result<Result<Recording, TraceError>, Vec<Fault>> {
        let parts: Vec<Part> = self.loaded.tool_parts(|tool| tool == Tool::Trace);
        // The plain frame is what finds a mistake in the shader, or a loop that does not end.
        let (drawn, _) = self.frame(inputs, Show::Colour, Format::Rgba8, None)?;
        drawn.guards.check(&self.stepper.renderer.gl)?;
        self.fill(&parts);
        Ok(self.stepper.renderer.trace(&drawn, query, None)?)
    }
}
