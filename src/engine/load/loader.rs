//! The caches of programs, meshes and images, which all threads share.

use super::bound::Binder;
use super::cache::Cache;
use super::contexts::{ContextPool, PooledContext};
use super::{Bound, Loaded, Outcome, Part, PartKind, Shape, feedback, image};
use crate::asset::Mesh;
use crate::gpu::{self, Context, Gpu, LinkError, SamplerKind};
use crate::plan::*;
use std::mem::{Discriminant, discriminant};
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// How many programs are kept besides those in use: how far undo is immediate.
const RECENT_PROGRAMS: usize = 16;
/// After so many parts that the caches lack, the rest are left for the next look.
const MOST_MISSES: usize = 32;
/// For [`Loader::fill_following`].
const BATCH: Duration = Duration::from_millis(100);

pub struct Loader {
    programs: Cache<ProgramKey, Linked, Vec<LinkError>>,
    /// By the plain program. An error says that it has none.
    drafts: Cache<ProgramKey, Linked, Vec<LinkError>>,
    meshes: Arc<Cache<Geometry, Mesh>>,
    shapes: Arc<Cache<(Geometry, Option<Instances>), Shape>>,
    images: Arc<Cache<(ImageSource, SamplerKind, bool), gpu::Texture>>,
    recordings: Cache<AssetFile, Vec<f32>>,
    pool: Option<Arc<ContextPool>>,
}

pub struct Linked {
    /// No other program has it, now or later.
    pub id: u64,
    pub program: Arc<gpu::Program>,
    /// After `program`, so that the next to take the context finds that one dropped.
    context: Option<PooledContext>,
    pub resources: Resources,
    pub is_draft: bool,
    /// Set once it has been drawn, and so has nothing left to compile.
    warm: OnceLock<()>,
    /// The bits of an `f32`: seconds for each pixel, or 0 until it is measured.
    pub cost: AtomicU32,
}

#[derive(Clone, PartialEq)]
struct ProgramKey {
    program: Program,
    captures: Vec<Vec<String>>,
    surroundings: Option<Surroundings>,
}

/// What llvmpipe builds into a program. With other surroundings it is, in effect, another program.
#[derive(Clone, PartialEq)]
struct Surroundings {
    state: RenderState,
    stencil: Option<[Stencil; 2]>,
    depth: bool,
    /// The bits of each, and whether it is sRGB and multisampled.
    targets: Vec<(u8, bool, bool)>,
    samplers: Vec<(Discriminant<TextureSource>, Filter, Wrap, SamplingDetails)>,
}

impl Linked {
    /// Runs `work` in the context that draws this program.
    pub fn in_context<R>(&self, gl: &Context, work: impl FnOnce(&Context) -> R) -> R {
        match &self.context {
            Some(context) => context.enter(gl, work),
            None => work(gl),
        }
    }
}

impl Loader {
    /// For one thread that compiles and draws.
    pub fn new() -> Self {
        let programs = Cache::new(RECENT_PROGRAMS);
        Self {
            programs,
            drafts: Cache::new(2),
            meshes: Cache::new(1).into(),
            shapes: Cache::new(2).into(),
            images: Cache::new(4).into(),
            recordings: Cache::new(1),
            pool: None,
        }
    }

    /// For one more thread, with programs of its own.
    pub fn sharing_assets(&self) -> Self {
        Self { meshes: self.meshes.clone(), shapes: self.shapes.clone(), images: self.images.clone(), ..Self::new() }
    }

    /// For one thread that draws while others compile.
    pub fn threaded(gpu: &Arc<Gpu>) -> Self {
        Self { pool: gpu.driver().software.then(|| ContextPool::new(gpu.clone())), ..Self::new() }
    }

    /// Work for an idle moment, which makes the next compile quicker.
    pub fn prepare_context(&self) {
        self.pool.iter().for_each(|pool| pool.prepare_context());
    }

    /// Fills what the caches can, and never waits.
    pub fn fill_from_cache(&self, loaded: &Loaded, parts: &[Part]) {
        let mut misses = 0;
        for part in loaded.missing(parts) {
            misses += usize::from(self.try_fill(None, loaded, part, |_| {}).is_none());
            if misses == MOST_MISSES {
                break;
            }
        }
    }

    /// For a moment, goes on to the later draws whose programs of this kind are compiled already. A capture has
    /// thousands, each with a mesh of its own, and a job for each would cost far more than they do.
    pub fn fill_following(&self, gl: &Context, loaded: &Loaded, (last, kind): Part, warm: impl Fn(Part, &Bound)) {
        let started = Instant::now();
        let following = loaded.draws().skip_while(|(id, _)| *id != last).skip(1).map(|(id, _)| (id, kind));
        for part in following.take_while(|_| started.elapsed() < BATCH) {
            let Some(program) = loaded.program(part).filter(|_| loaded.outcome(part).is_none()) else { continue };
            if self.link(None, loaded, part, program).is_some() {
                self.fill(gl, loaded, part, |bound| warm(part, bound));
            }
        }
    }

    /// Loads or compiles a part. `warm` is called, once for each program, to make its first draw.
    pub fn fill(&self, gl: &Context, loaded: &Loaded, part: Part, warm: impl FnOnce(&Bound)) {
        self.try_fill(Some(gl), loaded, part, warm);
    }

    fn try_fill(
        &self,
        gl: Option<&Context>,
        loaded: &Loaded,
        (id, kind): Part,
        warm: impl FnOnce(&Bound),
    ) -> Option<()> {
        let (slot, draw) = (&loaded.slots[id.pass][id.draw], loaded.draw(id));
        let linked = match loaded.program((id, kind)) {
            Some(program) => Some(self.link(gl, loaded, (id, kind), program)?),
            None => None,
        };
        if slot.shape.get().is_none() {
            _ = slot.shape.set(self.shape(draw, gl.is_some())?);
        }
        let outcome = match (linked, loaded.shape(id)) {
            (None, _) => return Some(()),
            (Some(Err(errors)), _) => {
                let fault =
                    |LinkError { stage, log }| Fault::Compile { draw: id, probe: kind == PartKind::Probe, stage, log };
                Outcome { value: None, faults: errors.into_iter().map(fault).collect() }
            }
            (Some(Ok(_)), None) => Outcome { value: None, faults: Vec::new() },
            (Some(Ok(linked)), Some(shape)) => {
                Binder::bind(self, gl, draw, loaded.plan.audio.as_ref(), &loaded.plan.buffers, linked, shape.clone())?
            }
        };
        if let Some(bound) = &outcome.value {
            if gl.is_some() {
                bound.linked.warm.get_or_init(|| warm(bound));
            }
            bound.linked.warm.get()?;
        }
        slot.program(kind)?.set(outcome).ok()
    }

    fn link(
        &self,
        gl: Option<&Context>,
        loaded: &Loaded,
        (id, kind): Part,
        program: &Program,
    ) -> Option<Result<Arc<Linked>, Vec<LinkError>>> {
        let (pass, draw) = (&loaded.plan.passes[id.pass], loaded.draw(id));
        let mut needed: Vec<String> = match kind {
            PartKind::Probe if program.resources.records_vertices => {
                vec![abi::VERTEX_BITS.into(), abi::VERTEX_STATE.into()]
            }
            PartKind::Probe | PartKind::Tool(_) => Vec::new(),
            _ => feedback(draw).map(String::from).collect(),
        };
        // Transform feedback would see only the last stage, and in numbers that are not known beforehand.
        let is_captured = !program.stages.has_middle();
        needed.retain(|_| is_captured);
        needed.sort();
        needed.dedup();
        // Positions find the vertex under the pointer and explain an empty picture, but a shader need not write one.
        let wished = (is_captured && (draw.geometry != Geometry::FullScreen || !needed.is_empty()))
            .then(|| [&needed[..], &[super::bound::POSITION.into()]].concat());
        let captures: Vec<_> = wished.into_iter().chain([needed]).collect();
        let surroundings = self.pool.as_ref().map(|_| Surroundings {
            state: draw.state,
            depth: pass.uses_depth(),
            stencil: draw.raster.stencil,
            targets: pass
                .targets
                .iter()
                .map(|&index| &loaded.plan.buffers[index])
                .map(|it| (it.bits, it.srgb, it.multisampled))
                .collect(),
            samplers: draw
                .textures
                .iter()
                .map(|(_, it)| (discriminant(&it.source), it.filter, it.wrap, it.details))
                .collect(),
        });
        let key = ProgramKey { program: program.clone(), captures: captures.clone(), surroundings };
        let make = |gl: &Context, stages: &StageMap<Arc<str>>, is_draft| -> Result<Linked, Vec<LinkError>> {
            static NEXT: AtomicU64 = AtomicU64::new(0);
            let resources = program.resources.clone();
            require_features(&resources, gl.gpu().driver().glsl)?;
            let mut captures = captures.clone();
            let reports_by_capture = is_captured && !gl.gpu().driver().has_storage_buffers();
            if resources.guarded.contains(&Stage::Vertex) && reports_by_capture {
                captures.iter_mut().for_each(|names| names.push(abi::GUARD_REPORT.into()));
            }
            if resources.meters.slots.has(Stage::Vertex) && reports_by_capture {
                captures.iter_mut().for_each(|names| names.push(meter::VERTEX_COUNTS.into()));
            }
            let traces_vertex = kind == PartKind::Tool(Tool::Trace) && resources.records_vertices;
            if traces_vertex && reports_by_capture {
                captures.iter_mut().for_each(|names| names.extend((0..trace::OUTPUTS).map(trace::output)));
            }
            let link = |gl: &Context| gl.link(stages, &captures);
            let context = self
                .pool
                .as_ref()
                .map(ContextPool::take)
                .transpose()
                .map_err(|log| vec![LinkError { stage: None, log }])?;
            let program = Arc::new(context.as_ref().map_or_else(|| link(gl), |context| context.enter(gl, link))?);
            Ok(Linked {
                id: NEXT.fetch_add(1, Relaxed),
                program,
                context,
                resources,
                is_draft,
                warm: OnceLock::new(),
                cost: AtomicU32::new(0),
            })
        };
        let is_compiled =
            || self.programs.ready(&key).is_some_and(|it| it.ok().is_none_or(|it| it.warm.get().is_some()));
        if loaded.may_draft((id, kind)) && !is_compiled() {
            let draft =
                |gl: &Context| make(gl, &super::draft::stages(program, gl.gpu().driver()).ok_or_else(Vec::new)?, true);
            // A draft that fails gives way in silence.
            if let Ok(draft) = self.drafts.get(gl, key.clone(), draft)? {
                return Some(Ok(draft));
            }
        }
        self.programs.get(gl, key, |gl| make(gl, &program.stages, false))
    }

    /// Loads all of a plan's meshes and instances, which needs no context.
    pub fn fill_shapes(&self, loaded: &Loaded) {
        for (id, draw) in loaded.draws() {
            _ = self.shape(draw, true).map(|shape| loaded.slots[id.pass][id.draw].shape.set(shape));
        }
    }

    fn shape(&self, draw: &Draw, may_wait: bool) -> Option<Outcome<Shape>> {
        let key = (draw.geometry.clone(), draw.instances.clone());
        let mesh = || self.meshes.make(draw.geometry.clone(), || Ok(Mesh::load(&draw.geometry)?));
        let shape = || Shape::new(mesh()?, draw);
        let made = if may_wait { self.shapes.make(key, shape) } else { self.shapes.ready(&key)? };
        let is_version = |(geometry, _): &(Geometry, _)| geometry.is_version_of(&draw.geometry);
        Some(Outcome::new(self.shapes.newest(&made, is_version), made.err()))
    }

    /// All the numbers of a track's file.
    pub(super) fn recording(&self, track: &Track, may_wait: bool) -> Option<Result<Arc<Vec<f32>>, String>> {
        let file = &track.data.file;
        let read = || Ok(crate::asset::data::floats(file)?);
        let made = if may_wait { self.recordings.make(file.clone(), read) } else { self.recordings.ready(file)? };
        Some(made.and_then(|numbers| match numbers.len() < track.end() {
            true => Err(format!("{}: the file ends before a recorded value does", file.path.display())),
            false => Ok(numbers),
        }))
    }

    pub(super) fn image(
        &self,
        gl: Option<&Context>,
        source: &ImageSource,
        kind: SamplerKind,
        mipmaps: bool,
    ) -> Option<Outcome<gpu::Texture>> {
        let made = self.images.get(gl, (source.clone(), kind, mipmaps), |gl| image::load(gl, source, kind, mipmaps))?;
        let is_version = |key: &(ImageSource, _, _)| (key.1, key.2) == (kind, mipmaps) && key.0.is_version_of(source);
        Some(Outcome::new(self.images.newest(&made, is_version), made.err()))
    }
}

/// Names the first thing that the driver is too old for, at its line.
fn require_features(resources: &Resources, glsl: u32) -> Result<(), Vec<LinkError>> {
    let Some(feature) = resources.features.iter().find(|it| it.version() > glsl) else { return Ok(()) };
    let [needed, had] = [feature.version(), glsl].map(|version| format!("{}.{}", version / 100, version / 10 % 10));
    let reason = format!("{} needs OpenGL {needed}, and this driver has {had}", feature.title());
    Err(vec![LinkError { stage: Some(feature.stage), log: feature.log(&reason) }])
}

impl<T> Outcome<T> {
    fn new(value: Option<Arc<T>>, failure: Option<String>) -> Self {
        Self { value, faults: failure.map(|message| Fault::Asset { message }).into_iter().collect() }
    }
}
