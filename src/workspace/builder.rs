//! Does the scheduler's tasks. They may be slow, so a job holds all that it needs, and runs apart from the workspace.

use super::probe_set::{ProbeRequest, ProbeSet};
use super::scheduler::{BuildChange, Task};
use super::values::ScriptColours;
use super::{Analysis, Anchor, Epoch, Offer, ProbeError, ResolvedProbes, Source};
use crate::build::{Build, ControlKind, LiveNumbers, Options, Prepared, Probe, Variant};
use crate::dialect::{Runnable, runnables};
use crate::plan::Plan;
use crate::project::{Disk, Overlay};
use crate::source::Files;
use crate::text::Versions;
use std::any::Any;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

/// The numbers that the user may be about to change.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct LikelyNumbers {
    /// Under the caret and the pointer.
    pub near: Vec<Anchor>,
    /// The sliders are on screen.
    pub sliders: bool,
    /// A drag has not ended, though it may be resting.
    pub dragging: bool,
}

pub struct Job {
    pub(super) task: Task,
    pub(super) source: Source,
    pub(super) folder: Option<PathBuf>,
    pub(super) files: Overlay,
    pub(super) versions: BTreeMap<PathBuf, Versions>,
    pub(super) probes: ProbeRequest,
    pub(super) likely: LikelyNumbers,
}

pub struct Finished {
    pub(super) epoch: Epoch,
    pub(super) difference: BuildChange,
    pub(super) product: Product,
}

pub(super) enum Product {
    /// What was wanted is there already.
    Nothing,
    Plan(Box<Emission>),
    Unrun(Arc<Analysis>),
    List(Vec<Runnable>),
    Warm(Box<Plan>),
    Panic(BuildPanic),
}

/// A plan for one variant of a build.
pub struct Emission {
    pub analysis: Arc<Analysis>,
    /// `None` when an error leaves nothing to run.
    pub prepared: Option<Prepared>,
    pub probes: ResolvedProbes,
    /// The literals that it reads from uniforms.
    pub(super) live: Vec<u32>,
    /// It should look like the last one, and can take over with no small frame.
    pub(super) is_quiet: bool,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "A fault in Fescue stopped it from reading this code ({0}). Your text is safe, and the next edit is built afresh."
)]
pub(super) struct BuildPanic(String);

impl Finished {
    pub(super) fn is_unrun(&self) -> bool {
        matches!(self.product, Product::Unrun(_))
    }

    /// Whether it changes anything that the user can see.
    pub(super) fn is_news(&self) -> bool {
        !matches!(self.product, Product::Nothing | Product::Warm(_))
    }

    pub(super) fn by_panic(epoch: Epoch, payload: &(dyn Any + Send)) -> Self {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        tracing::error!(message, "a build panicked");
        let product = Product::Panic(BuildPanic(message.unwrap_or("it gave no reason").into()));
        Self { epoch, difference: BuildChange::None, product }
    }
}

type Analyse = fn(&[PathBuf], &Options, &dyn Files) -> Build;

pub struct Builder {
    analyse: Analyse,
    memory: Memory,
    colours: ScriptColours,
}

/// All that an [`Emission`] depends on besides its build.
#[derive(PartialEq)]
struct EmissionKey {
    variant: Variant,
    focus: Option<Result<Probe, ProbeError>>,
    pins: Vec<u32>,
}

/// What lets the next program differ as little as it can from the last.
#[derive(Default)]
struct Memory {
    analysis: Option<Arc<Analysis>>,
    numbers: LiveNumbers,
    /// The literals that the running program reads from uniforms.
    live: Vec<u32>,
    probes: ProbeSet,
    /// Of the last plan with probes, by which to tell that an edit changed only comments.
    probed_plan: Option<Plan>,
    /// What was last emitted, and last compiled ahead, for this analysis.
    emitted: Option<EmissionKey>,
    warmed: Option<Variant>,
}

impl Default for Builder {
    fn default() -> Self {
        Self::new(Build::new)
    }
}

impl Builder {
    pub fn new(analyse: Analyse) -> Self {
        Self { analyse, memory: Memory::default(), colours: ScriptColours::default() }
    }

    /// A panic is one of the results.
    pub fn run(&mut self, job: Job) -> Finished {
        let _span = tracing::debug_span!("job", task = ?job.task, version = job.source.version).entered();
        let epoch = job.source.epoch;
        if self.memory.analysis.as_ref().is_some_and(|analysis| analysis.source.epoch != epoch) {
            self.memory = Memory::default();
        }
        match catch_unwind(AssertUnwindSafe(|| self.work(job))) {
            Ok((difference, product)) => {
                tracing::debug!(?difference, "finished");
                Finished { epoch, difference, product }
            }
            Err(payload) => {
                self.memory = Memory::default();
                Finished::by_panic(epoch, &*payload)
            }
        }
    }

    fn work(&mut self, Job { task, source, folder, files, versions, probes, likely }: Job) -> (BuildChange, Product) {
        let analyse = || {
            let mut build = (self.analyse)(&source.paths, &source.options, &files);
            let decoded = self.colours.mark(&mut build);
            let offer = source.paths.first().and_then(|main| Offer::find(&build, main, folder.as_deref()));
            let mut analysis = Analysis::new(build, source, versions);
            analysis.offer = offer;
            analysis.decoded = decoded;
            Arc::new(analysis)
        };
        let memory = &mut self.memory;
        let mut difference = BuildChange::None;
        let product = match (task, memory.analysis.clone()) {
            (Task::Build, _) => {
                let analysis = analyse();
                difference = memory.follow(&analysis, &probes);
                memory.emit(&analysis, &probes)
            }
            (Task::Unrun, _) => Product::Unrun(analyse()),
            (Task::List, _) => folder.map_or(Product::Nothing, |folder| Product::List(runnables(&folder, &Disk))),
            (_, None) => Product::Nothing,
            (Task::Probe, Some(analysis)) => memory.emit(&analysis, &probes),
            (Task::Gather, Some(analysis)) => {
                let ideal = memory.probes.ideal(&analysis, &probes);
                // Carrying the same probes through a drag must not change the program under it.
                if !memory.probes.pins || ideal.lines != memory.probes.lines {
                    memory.probes = ideal;
                }
                memory.emit(&analysis, &probes)
            }
            (Task::Settle, Some(analysis)) => {
                memory.live.clear();
                memory.emit(&analysis, &probes)
            }
            (Task::Warm, Some(analysis)) => {
                memory.warm(&analysis, &probes, &likely).map_or(Product::Nothing, |plan| Product::Warm(plan.into()))
            }
        };
        (difference, product)
    }
}

impl Memory {
    fn follow(&mut self, analysis: &Arc<Analysis>, request: &ProbeRequest) -> BuildChange {
        let last = self.analysis.replace(analysis.clone());
        self.emitted = None;
        self.warmed = None;
        if last.as_ref().is_some_and(|last| analysis.has_code_of(last)) {
            return BuildChange::None;
        }
        if self.numbers.follow(analysis) && last.is_some_and(|last| analysis.has_settings_of(&last)) {
            self.live = self.numbers.set();
            return BuildChange::Numbers;
        }
        if self.live.is_empty()
            && let Some(running) = &self.probed_plan
        {
            let with_same_probes = analysis.prepare(&self.probes.variant(analysis, request, Vec::new()));
            if with_same_probes.is_some_and(|new| new.plan == *running) {
                return BuildChange::None;
            }
        }
        self.live.clear();
        self.probes = ProbeSet::default();
        BuildChange::Code
    }

    fn emit(&mut self, analysis: &Arc<Analysis>, request: &ProbeRequest) -> Product {
        // Unless the user is typing, a new focus or X-ray's switch brings all the rest with it.
        let has_lines_as_wanted = self.probes.lines.is_some() == request.lines.is_some();
        let has_new_focus = self.emitted.is_some() && !self.probes.holds_focus(analysis, request);
        if self.probes.pins && (has_new_focus || !has_lines_as_wanted) {
            self.probes = self.probes.ideal(analysis, request);
        }
        let key = EmissionKey {
            variant: self.probes.variant(analysis, request, self.live.clone()),
            focus: request.focus.as_ref().map(|focus| focus.in_build(analysis)),
            pins: request.pins.iter().map(|(id, _)| *id).collect(),
        };
        if self.emitted.as_ref() == Some(&key) {
            return Product::Nothing;
        }
        let is_quiet = self
            .emitted
            .as_ref()
            .is_some_and(|last| last.variant.muted == key.variant.muted && last.focus == key.focus);
        let prepared = analysis.prepare(&key.variant);
        let mut probes = ResolvedProbes::default();
        if let Some(prepared) = &prepared {
            probes = self.probes.resolve(analysis, request, &key.variant, prepared);
            self.probed_plan = (!key.variant.probes.is_empty()).then(|| prepared.plan.clone());
        }
        self.emitted = Some(key);
        Product::Plan(Box::new(Emission {
            analysis: analysis.clone(),
            prepared,
            probes,
            live: self.live.clone(),
            is_quiet,
        }))
    }

    fn warm(&mut self, analysis: &Analysis, request: &ProbeRequest, likely: &LikelyNumbers) -> Option<Plan> {
        let mut variant = self.probes.ideal(analysis, request).variant(analysis, request, Vec::new());
        let running = self.probes.variant(analysis, request, Vec::new());
        if variant.probes.iter().all(|probe| running.probes.contains(probe)) {
            let mut places = Vec::new();
            for control in &analysis.controls {
                if let (ControlKind::Constant { numbers, .. }, true) = (&control.kind, likely.sliders) {
                    places.extend(numbers.iter().map(|number| number.place.clone()));
                }
            }
            places.extend(likely.near.iter().filter_map(|anchor| anchor.in_build(analysis)));
            if places.is_empty() {
                return None;
            }
            self.numbers.expect(analysis, &places);
            variant = Variant { live: self.numbers.set(), ..running };
        }
        if self.warmed.as_ref() == Some(&variant) {
            return None;
        }
        let prepared = analysis.prepare(&variant)?;
        self.warmed = Some(variant);
        Some(prepared.plan)
    }
}
