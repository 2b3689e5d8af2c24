//! Measures a frame by making its draws again: with the plain programs for their times, and with the metered ones for
//! counts and for the times of statements. It goes a draw at a time, so that the picture can move meanwhile.

mod heat;
mod meters;
mod timing;

pub(super) use meters::metered_state;

use super::guards::watch;
use super::setup::{Canvas, DrawTarget};
use super::{Drawn, FrameSetup, Guards, Interrupt, Renderer, Unfinished};
use crate::engine::Profiled;
use crate::engine::load::{Bound, Loaded, Part, PartKind};
use crate::gpu::{Call, Format, Target, Texture, Tile};
use crate::plan::{DrawId, DrawMeasurement, Measurement, Stage, StageMap, StageMeasurement, Tool};
use heat::Heat;
use meters::Cells;
use std::collections::VecDeque;
use std::sync::Arc;
use timing::{Extent, Timings};

/// Each cell and each pixel keeps the quickest of so many timed draws.
const CLOCK_DRAWS: usize = 3;

#[derive(Clone, Copy, Debug)]
enum Task {
    BeginPass(usize),
    /// From this slot on, where one draw cannot give them all.
    Count(DrawId, Stage, u32),
    /// With no clock, the heat is the work that each pixel should be.
    Estimate(DrawId),
    Clock(DrawId, Stage, usize),
    Time(DrawId, Extent),
    EndDraw(DrawId),
    EndPass(usize),
}

/// What one pass is measured on.
struct Surface {
    canvas: Canvas,
    /// Like the pass's own. Its depth is scratch.
    plain: Target,
    /// As the draws so far have left it.
    depth: Option<Arc<Texture>>,
    /// For metered draws. Its colour is scratch.
    metered: Target,
    /// One for each timed draw. All of the pass's draws add to them.
    heat: Vec<Arc<Texture>>,
}

/// What is known of the draw in hand.
#[derive(Default)]
struct Findings {
    timings: Timings,
    counts: [Vec<u64>; Stage::ALL.len()],
    clocks: [Option<Cells>; Stage::ALL.len()],
}

pub struct Profiler {
    drawn: Drawn,
    tasks: VecDeque<Task>,
    surface: Option<Surface>,
    findings: Findings,
    measurement: Measurement,
    heat: Heat,
}

impl Profiler {
    /// The programs that a plan's profile waits for. Some may fail, and it does without those.
    pub fn parts(loaded: &Loaded) -> Vec<Part> {
        loaded.tool_parts(|tool| matches!(tool, Tool::Count | Tool::Clock | Tool::Blank))
    }

    /// For the frame at its full size, however small it was drawn.
    pub fn new(renderer: &mut Renderer, drawn: &Drawn, interrupt: Interrupt) -> Result<Self, Unfinished> {
        let size = drawn.setup.inputs.size;
        let mut drawn = drawn.clone();
        drawn.setup.sparse = None;
        let reads_layers = !drawn.setup.loaded.plan.buffers.is_empty();
        if std::mem::replace(&mut drawn.setup.size, size) != size && reads_layers {
            drawn = renderer.draw(drawn.setup, None, None, interrupt)?;
        }
        for part in Self::parts(&drawn.setup.loaded) {
            drawn.setup.loaded.compile_log(part).inspect(|log| tracing::debug!(?part, log, "profiling without it"));
        }
        let passes = 0..drawn.setup.loaded.plan.passes.len();
        let has_storage = renderer.gl.gpu().driver().has_storage_buffers();
        let tasks = passes.flat_map(|pass| tasks(&drawn.setup, pass, has_storage)).collect();
        let measurement = Measurement { size, software: renderer.gl.gpu().driver().software, draws: Vec::new() };
        Ok(Self { drawn, tasks, surface: None, findings: Findings::default(), measurement, heat: Heat::new(size) })
    }

    pub fn setup(&self) -> &FrameSetup {
        &self.drawn.setup
    }

    /// Makes one draw, or so. False once there is no more to do. One that is interrupted is made again.
    pub fn step(&mut self, renderer: &mut Renderer, interrupt: Interrupt) -> Result<bool, Unfinished> {
        let Some(task) = self.tasks.pop_front() else { return Ok(false) };
        self.perform(task, renderer, interrupt).inspect_err(|_| self.tasks.push_front(task)).map(|()| true)
    }

    fn perform(&mut self, task: Task, renderer: &mut Renderer, interrupt: Interrupt) -> Result<(), Unfinished> {
        if let Task::BeginPass(pass) = task {
            self.surface = Some(renderer.surface(&self.drawn, pass)?);
        }
        let Some(surface) = &mut self.surface else { return Ok(()) };
        let findings = &mut self.findings;
        let mut bench = Bench { renderer, drawn: &self.drawn, surface, interrupt };
        match task {
            Task::BeginPass(_) => {}
            Task::Count(id, stage, first) => {
                let counts = &mut findings.counts[stage as usize];
                counts.extend(bench.count(id, stage, first)?);
                if counts.len() < bench.slots((id, PartKind::Tool(Tool::Count)), stage) as usize {
                    self.tasks.push_front(Task::Count(id, stage, counts.len() as u32));
                }
            }
            Task::Estimate(id) => bench.estimate(id)?,
            Task::Clock(id, stage, nth) => {
                let (cells, kept) = (bench.clock(id, stage, nth)?, &mut findings.clocks[stage as usize]);
                *kept = Some(match kept.take() {
                    Some(kept) => kept.quickest(&cells),
                    None => cells,
                });
            }
            Task::Time(id, extent) => {
                if bench.time(id, extent, &mut findings.timings)? {
                    self.tasks.push_front(task);
                }
            }
            Task::EndDraw(id) => {
                // The whole plain draw was the last.
                if let (Some(after), Some(kept)) = (&mut surface.plain.depth, &mut surface.depth) {
                    std::mem::swap(after, kept);
                }
                let software = self.measurement.software;
                self.measurement.draws.push(std::mem::take(findings).sum_up(id, software));
            }
            Task::EndPass(pass) => {
                let draws = self.measurement.draws.iter().filter(|draw| draw.draw.pass == pass);
                let seconds = draws.filter_map(|draw| draw.stages.get(Stage::Fragment)).map(|it| it.seconds).sum();
                if self.drawn.setup.loaded.plan.passes[pass].dispatch().is_none() {
                    self.heat.add(&renderer.gl, &surface.heat, seconds);
                }
                self.surface = None;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Profiled {
        let (heat, hottest) = self.heat.paint();
        Profiled { measurement: self.measurement, heat, hottest }
    }
}

fn slots(loaded: &Loaded, part: Part, stage: Stage) -> u32 {
    loaded.bound(part).and_then(|bound| bound.linked.resources.meters.slots.get(stage)).copied().unwrap_or(0)
}

fn tasks(setup: &FrameSetup, pass: usize, has_storage: bool) -> Vec<Task> {
    let loaded = &setup.loaded;
    let mut tasks = vec![Task::BeginPass(pass)];
    let is_drawn = |id: &DrawId| Some(*id) != loaded.grid && loaded.bound((*id, PartKind::Colour)).is_some();
    for id in setup.draw_order(pass).into_iter().filter(is_drawn) {
        let has = |tool, stage| slots(loaded, (id, PartKind::Tool(tool)), stage) > 0;
        let has_middle = loaded.draw(id).shaders.colour.stages.has_middle();
        let can_report = |stage: Stage| has_storage || !has_middle || stage == Stage::Fragment;
        for stage in Stage::ALL.into_iter().filter(|stage| has(Tool::Count, *stage) && can_report(*stage)) {
            tasks.push(Task::Count(id, stage, 0));
            if has(Tool::Clock, stage) {
                tasks.extend((0..CLOCK_DRAWS).map(|nth| Task::Clock(id, stage, nth)));
            } else if stage == Stage::Fragment {
                tasks.push(Task::Estimate(id));
            }
        }
        tasks.extend(Extent::ALL.map(|extent| Task::Time(id, extent)));
        tasks.push(Task::EndDraw(id));
    }
    tasks.push(Task::EndPass(pass));
    tasks
}

impl Findings {
    fn sum_up(mut self, draw: DrawId, software: bool) -> DrawMeasurement {
        let mut stages = StageMap::default();
        for stage in Stage::ALL {
            let counts = std::mem::take(&mut self.counts[stage as usize]);
            let mut ticks = self.clocks[stage as usize].as_ref().map(Cells::sums).unwrap_or_default();
            // A GPU's clock is too quick for this test, and every GPU skips a branch that none of a group takes.
            let runs_every_branch = ticks.pop().is_some_and(|votes| votes > 0) && software;
            let timer_ticks = ticks.pop().unwrap_or(0);
            if !counts.is_empty() {
                let seconds = self.timings.of_stage(stage, software);
                stages.insert(stage, StageMeasurement { seconds, counts, ticks, timer_ticks, runs_every_branch });
            }
        }
        if stages.has_middle() {
            stages = share_vertex_time(&stages);
        }
        DrawMeasurement { draw, seconds: self.timings.of(Extent::Whole), stages }
    }
}

/// The stages before the rasteriser are timed as one. They share that by their clocks, or else by their runs.
fn share_vertex_time(stages: &StageMap<StageMeasurement>) -> StageMap<StageMeasurement> {
    let sharing = || stages.iter().filter(|(stage, _)| stage.makes_vertices()).map(|(_, it)| it);
    let has_clocks = sharing().all(|it| !it.ticks.is_empty());
    let weight = |it: &StageMeasurement| -> f64 {
        let sum: f64 = if has_clocks {
            it.ticks.iter().map(|ticks| *ticks as f64).sum()
        } else {
            it.counts.iter().map(|runs| *runs as f64).sum()
        };
        sum.max(1.0)
    };
    let total: f64 = sharing().map(weight).sum();
    stages.map(|stage, it| {
        let share = if stage.makes_vertices() { weight(it) / total } else { 1.0 };
        StageMeasurement { seconds: it.seconds * share, ..it.clone() }
    })
}

impl Renderer {
    fn surface(&mut self, drawn: &Drawn, pass: usize) -> Result<Surface, Unfinished> {
        let (gl, setup) = (&self.gl, &drawn.setup);
        let canvas = setup.canvas(pass, None);
        let mut like_the_pass = || -> Result<Target, Unfinished> {
            let target = setup.blank_target(gl, &mut self.pool, pass, PartKind::Colour, canvas.pixels)?;
            Ok(if setup.multisamples(gl, pass) { self.pool.multisampled_like(gl, &target)? } else { target })
        };
        let (plain, depth) = (like_the_pass()?, like_the_pass()?.depth);
        let metered = setup.blank_target(gl, &mut self.pool, pass, PartKind::Tool(Tool::Count), canvas.pixels)?;
        let has_clock = |id| slots(&setup.loaded, (id, PartKind::Tool(Tool::Clock)), Stage::Fragment) > 0;
        let layers = if setup.draw_order(pass).into_iter().any(has_clock) { CLOCK_DRAWS } else { 1 };
        let heat: Vec<_> =
            (0..layers).map(|_| self.pool.texture(gl, Format::Rgba32Float, canvas.pixels)).collect::<Result<_, _>>()?;
        for texture in plain.colours.iter().chain(&metered.colours).chain(&depth).chain(&heat) {
            gl.clear(texture, [0.0; 4], Tile::whole(canvas.pixels));
        }
        let before = drawn.layers_for(pass)[setup.targets(pass)[0]].as_ref().and_then(|layer| layer.depth.as_ref());
        if let (Some(before), Some(depth), None) = (before, &depth, setup.loaded.plan.passes[pass].clear) {
            gl.copy(before, depth);
        }
        Ok(Surface { canvas, plain, depth, metered, heat })
    }
}

/// All that a task works with.
struct Bench<'a, 'b> {
    renderer: &'a mut Renderer,
    drawn: &'a Drawn,
    surface: &'a Surface,
    interrupt: Interrupt<'b>,
}

impl<'a> Bench<'a, '_> {
    fn slots(&self, part: Part, stage: Stage) -> u32 {
        slots(&self.drawn.setup.loaded, part, stage)
    }

    fn area(&self) -> Tile {
        Tile::whole(self.surface.canvas.pixels)
    }

    /// A part's draw as the frame made it, and the target's depth as the frame had it then.
    fn call(&mut self, part: Part, target: &Target) -> Result<(&'a Bound, Call, Guards), Unfinished> {
        let (drawn, area) = (self.drawn, self.area());
        let Renderer { gl, pool, arrangements, .. } = &mut *self.renderer;
        let bound = drawn.setup.loaded.bound(part).ok_or_else(|| String::from("A program to measure is missing."))?;
        let draw_target =
            DrawTarget { canvas: self.surface.canvas, layers: drawn.layers_for(part.0.pass), reading: None };
        let mut call = drawn.setup.call(part, bound, &draw_target);
        let mut guards = Guards::default();
        guards.add(part.0, watch(gl, pool, bound, &mut call, target, area)?);
        arrangements.apply(gl, &drawn.setup, part.0, bound, &mut call)?;
        // Here, so that the copying is not timed.
        gl.give_copies(&mut call)?;
        if let (Some(before), Some(depth)) = (&self.surface.depth, &target.depth) {
            gl.copy(before, depth);
        }
        Ok((bound, call, guards))
    }
}
