//! The run of one pixel or vertex. One draw lists the fragments that cover the pixel, and one records the chosen.

mod recorder;

use super::guards::watch;
use super::inspect::{pixel_at, project};
use super::setup::{Canvas, DrawTarget};
use super::{Drawn, Interrupt, Renderer, Unfinished};
use crate::engine::load::{Loaded, PartKind};
use crate::engine::trace::{Invocation, InvocationId, Recording, TraceError, TracePoint, TraceQuery};
use crate::gpu::Tile;
use crate::plan::trace::Record;
use crate::plan::{Compare, DrawId, Geometry, Tool};
use glam::Vec3Swizzles;
use recorder::{Recorder, Subject};
use rustc_hash::FxHashMap;

const TRACE: PartKind = PartKind::Tool(Tool::Trace);

impl Renderer {
    pub fn trace(
        &mut self,
        drawn: &Drawn,
        query: &TraceQuery,
        interrupt: Interrupt,
    ) -> Result<Result<Recording, TraceError>, Unfinished> {
        let (setup, pass) = (&drawn.setup, query.pass);
        let loaded = &setup.loaded;
        if pass >= loaded.plan.passes.len() {
            return Ok(Ok(Recording::default()));
        }
        let mut draws = setup.draw_order(pass);
        draws.retain(|id| loaded.program((*id, TRACE)).is_some());
        if let Some(log) = draws.iter().find_map(|id| loaded.compile_log((*id, TRACE))) {
            return Ok(Err(TraceError::Refused(log.into())));
        }
        let size = match query.point {
            TracePoint::Uv(_) | TracePoint::Texel(_) => setup.canvas(pass, None).size,
            _ => setup.exact_size(pass),
        };
        let pixel = |pixel: Option<[u32; 2]>| pixel.map(|pixel| Subject::Pixel { pixel, size });
        let subject = match query.point {
            TracePoint::Picture(shares) | TracePoint::Uv(shares) => pixel(pixel_at(shares, size).map(|it| it.origin)),
            TracePoint::Texel(texel) => pixel((texel[0] < size[0] && texel[1] < size[1]).then_some(texel)),
            TracePoint::Vertex(vertex) => Some(Subject::Vertex(vertex)),
            TracePoint::NearestVertex(shares) => match self.nearest_in_front(drawn, &draws, shares, interrupt)? {
                None => return Ok(Ok(Recording::default())),
                vertex => vertex.map(Subject::Vertex),
            },
        };
        let Some(subject) = subject else { return Ok(Err(TraceError::Outside(size))) };
        let mut recording = Recording::default();
        if let Subject::Vertex(vertex) = subject {
            draws.retain(|id| *id == vertex.draw);
            recording.vertex = Some(vertex);
        }

        let gl = &self.gl;
        let target = setup.blank_target(gl, &mut self.pool, pass, TRACE, subject.target_size(gl))?;
        let draw_target = DrawTarget { canvas: Canvas::whole(size), layers: drawn.layers_for(pass), reading: None };
        let mut found = Vec::new();
        for id in draws {
            let Some(bound) = loaded.bound((id, TRACE)) else { continue };
            let mut call = setup.call((id, TRACE), bound, &draw_target);
            let (vertices, instances) = (bound.shape.vertices(), bound.shape.instances());
            if matches!(subject, Subject::Vertex(it) if it.index >= vertices || it.instance >= instances) {
                return Ok(Err(TraceError::NoVertex { vertices, instances }));
            }
            recording.instances = instances;
            // The picture's own frames report loops. Here a guard only needs its buffer, where it has one.
            if gl.gpu().driver().has_storage_buffers() {
                watch(gl, &mut self.pool, bound, &mut call, &target, Tile::whole([0, 0]))?;
            }
            let covers_once = loaded.draw(id).geometry == Geometry::FullScreen;
            for (submesh, batch) in std::mem::take(&mut call.batches).into_iter().enumerate() {
                if matches!(subject, Subject::Vertex(it) if !batch.vertices.contains(&it.index)) {
                    continue;
                }
                let mut call = call.clone();
                call.batches.push(batch);
                let recorder = Recorder { gl, bound, call, target: &target, subject };
                let mut invocations = recorder.summaries(id, submesh, covers_once)?;
                sort_as_drawn(&mut invocations, loaded, id);
                found.push((recorder, invocations));
            }
        }

        let invocations: Vec<_> = found.iter().flat_map(|(_, invocations)| invocations).copied().collect();
        let asked = invocations.iter().position(|it| Some(it.id) == query.fragment);
        let chosen = asked.or_else(|| most_visible(&invocations, loaded));
        recording.invocations = invocations;
        recording.chosen = chosen;
        let invocation = recording.invocation().copied();
        (recording.pixel, recording.position) = match subject {
            Subject::Pixel { pixel, size } => (Some(pixel), Some(TracePoint::shares(pixel, size))),
            Subject::Vertex(_) => {
                (None, invocation.and_then(|it| project(it.result.into())).map(|it| (it.xy() * 0.5 + 0.5).into()))
            }
        };
        let has = |invocations: &[Invocation], id: InvocationId| invocations.iter().any(|it| it.id == id);
        if let Some(invocation) = invocation
            && let Some((recorder, _)) = found.iter().find(|(_, invocations)| has(invocations, invocation.id))
        {
            record(recorder, &invocation, query.part, interrupt, &mut recording)?;
        }
        Ok(Ok(recording))
    }
}

/// Reads a part of a run, and what stays of the parts before it.
fn record(
    recorder: &Recorder,
    invocation: &Invocation,
    part: u32,
    interrupt: Interrupt,
    recording: &mut Recording,
) -> Result<(), Unfinished> {
    let length = recorder.part_length();
    recording.parts = invocation.records.div_ceil(length).max(1);
    recording.part = part.min(recording.parts - 1);
    let read = |part: u32| recorder.records(invocation.id, part * length..invocation.records.min((part + 1) * length));
    // A function's start is kept once for each place that calls it, so that every call is known to have run.
    let mut latest: FxHashMap<(usize, usize), (u32, Record)> = FxHashMap::default();
    for part in 0..recording.part {
        if interrupt.is_some_and(|pace| (pace.interrupted)()) {
            return Err(Unfinished::Interrupted);
        }
        latest.extend(
            (part * length..).zip(read(part)?).map(|(at, record)| ((record.number(), record.caller()), (at, record))),
        );
    }
    let mut earlier: Vec<_> = latest.into_values().collect();
    earlier.sort_by_key(|(at, _)| *at);
    recording.earlier = earlier.into_iter().map(|(_, record)| record).collect();
    recording.records = read(recording.part)?;
    Ok(())
}

/// A trace leaves instances in their own order, so that they keep their numbers. The picture may have them sorted.
fn sort_as_drawn(invocations: &mut [Invocation], loaded: &Loaded, id: DrawId) {
    let draw = loaded.draw(id);
    invocations.sort_by_key(|it| (it.id.instance, it.id.primitive));
    if draw.instances.is_some() && draw.state.blend.is_some() && !draw.state.depth_write {
        invocations.sort_by(|one, other| other.depth.total_cmp(&one.depth));
    }
}

/// The one with the largest share in the pixel, after the depth test and blending. If none has any, the last.
fn most_visible(invocations: &[Invocation], loaded: &Loaded) -> Option<usize> {
    let (mut depth, mut best, mut share) = (1.0, None, 0.0);
    for (index, invocation) in invocations.iter().enumerate().filter(|(_, it)| !it.discarded) {
        let state = loaded.draw(invocation.id.draw).state;
        if !passes(state.depth_test, invocation.depth, depth) {
            continue;
        }
        if state.depth_write {
            depth = invocation.depth;
        }
        let alpha = if state.blend.is_some() { invocation.result[3].clamp(0.0, 1.0) } else { 1.0 };
        share *= 1.0 - alpha;
        if alpha >= share || alpha.is_nan() || share.is_nan() {
            (best, share) = (Some(index), alpha);
        }
    }
    best.or(invocations.len().checked_sub(1))
}

fn passes(test: Compare, new: f32, old: f32) -> bool {
    match test {
        Compare::Never => false,
        Compare::Less => new < old,
        Compare::LessEqual => new <= old,
        Compare::Equal => new == old,
        Compare::NotEqual => new != old,
        Compare::GreaterEqual => new >= old,
        Compare::Greater => new > old,
        Compare::Always => true,
    }
}
