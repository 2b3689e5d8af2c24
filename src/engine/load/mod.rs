//! From a plan to things on the GPU.
//!
//! A [`Loaded`] plan starts empty. Its parts are filled in from the [`Loader`], by any thread and only
//! as far as a view needs them. A filled part never changes.

mod assembly;
mod behaviour;
mod bound;
mod cache;
mod contexts;
mod draft;
mod grid;
mod image;
mod loader;
mod moving;
mod pose;
mod shape;
mod texels;

pub use behaviour::{Behaviour, Scaling};
pub use bound::{Bound, Source, element_of};
pub use image::{start_of, upload_image};
pub use loader::{Linked, Loader};
pub use moving::MovingImage;
pub use pose::Poses;
pub use shape::{Column, Elements, Shape, upload};

use super::Show;
use crate::plan::{Attribute, Draw, DrawId, Fault, Plan, Program, Reading, Tool};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PartKind {
    Shape,
    Colour,
    Probe,
    Tool(Tool),
}

pub type Part = (DrawId, PartKind);

/// A thing may be usable in spite of its faults: notes, or a broken file's last good version.
struct Outcome<T> {
    value: Option<Arc<T>>,
    faults: Vec<Fault>,
}

struct Slot {
    shape: OnceLock<Outcome<Shape>>,
    colour: OnceLock<Outcome<Bound>>,
    probe: OnceLock<Outcome<Bound>>,
    tools: BTreeMap<Tool, OnceLock<Outcome<Bound>>>,
}

pub struct Loaded {
    pub plan: Plan,
    pub grid: Option<DrawId>,
    slots: Vec<Vec<Slot>>,
    /// In a plan with drafts: the first pass whose colour may have one.
    drafts_from: Option<usize>,
}

impl Loaded {
    pub fn new(mut plan: Plan) -> Arc<Self> {
        let grid = grid::add(&mut plan);
        let slots = plan.passes.iter().map(|pass| pass.draws.iter().map(Slot::new).collect()).collect();
        Arc::new(Self { plan, grid, slots, drafts_from: None })
    }

    pub fn draw(&self, id: DrawId) -> &Draw {
        &self.plan.passes[id.pass].draws[id.draw]
    }

    /// The plan's own draws, without the grid.
    pub fn draws(&self) -> impl Iterator<Item = (DrawId, &Draw)> {
        self.plan.draws().filter(|(id, _)| Some(*id) != self.grid)
    }

    /// Those of one pass. None where the plan has no such pass.
    fn draws_of(&self, pass: usize) -> impl Iterator<Item = (DrawId, &Draw)> {
        let all = self.plan.passes.get(pass).into_iter().flat_map(|it| &it.draws);
        all.enumerate().map(move |(draw, it)| (DrawId { pass, draw }, it)).filter(|(id, _)| Some(*id) != self.grid)
    }

    /// Whether it is among [`Loaded::draws`]. An id from another plan may name anything.
    pub fn has_draw(&self, id: DrawId) -> bool {
        Some(id) != self.grid && self.plan.passes.get(id.pass).is_some_and(|pass| id.draw < pass.draws.len())
    }

    pub fn program(&self, (id, kind): Part) -> Option<&Program> {
        let shaders = &self.draw(id).shaders;
        match kind {
            PartKind::Shape => None,
            PartKind::Colour => Some(&shaders.colour),
            PartKind::Probe => shaders.probe.as_ref(),
            PartKind::Tool(tool) => shaders.tools.get(&tool),
        }
    }

    pub fn shape(&self, id: DrawId) -> Option<&Arc<Shape>> {
        self.slots[id.pass][id.draw].shape.get()?.value.as_ref()
    }

    pub fn bound(&self, (id, kind): Part) -> Option<&Arc<Bound>> {
        self.slots[id.pass][id.draw].program(kind)?.get()?.value.as_ref()
    }

    /// Whether it is usable, and its faults; `None` until it is filled.
    fn outcome(&self, (id, kind): Part) -> Option<(bool, &[Fault])> {
        let slot = &self.slots[id.pass][id.draw];
        match kind {
            PartKind::Shape => slot.shape.get().map(|outcome| (outcome.value.is_some(), &outcome.faults[..])),
            _ => slot.program(kind)?.get().map(|outcome| (outcome.value.is_some(), &outcome.faults[..])),
        }
    }

    /// Whether the two give the same picture. Probes do not matter to the colour.
    pub fn looks_like(&self, other: &Self, show: Show) -> bool {
        let plain = |plan: &Plan| {
            plan.map(|_, draw| draw.with_shaders((draw.shaders.colour.clone(), keeps_found_stores(plan, draw))))
        };
        if matches!(show, Show::Value(_)) { self.plan == other.plan } else { plain(&self.plan) == plain(&other.plan) }
    }

    /// Whether a pass runs for its colour. One into the picture need not, unless it keeps state.
    pub fn runs(&self, pass: usize, picture_wanted: bool) -> bool {
        let pass = &self.plan.passes[pass];
        let feeds_back = pass.draws.iter().any(|draw| feedback(draw).next().is_some() || draw.changes_stores());
        picture_wanted || !pass.targets.is_empty() || feeds_back || self.picture_accumulates()
    }

    /// Whether each frame is drawn over the last.
    pub fn picture_accumulates(&self) -> bool {
        self.plan.passes.iter().find(|pass| pass.is_picture()).is_some_and(|pass| pass.clear.is_none())
    }

    /// Whether drawing only a part of the picture would leave out some of what the next frame needs.
    pub fn picture_is_indivisible(&self) -> bool {
        let to_picture = self.plan.passes.iter().filter(|pass| pass.is_picture());
        self.picture_accumulates() || to_picture.flat_map(|pass| &pass.draws).any(Draw::changes_stores)
    }

    /// Programs first, since they take longest. The camera frames every shape, drawn or not.
    pub fn parts_to_show(&self, show: Show) -> Vec<Part> {
        let mut parts = if let Show::Value(reading) = show { self.parts_to_read(reading) } else { Vec::new() };
        // A probe's stencil test needs the draws before it.
        let needs_colour = show == Show::Colour || parts.iter().any(|(id, _)| self.draw(*id).raster.stencil.is_some());
        let running = (0..self.plan.passes.len()).filter(|&pass| self.runs(pass, needs_colour));
        let drawn = running.flat_map(|pass| self.draws_of(pass));
        parts.extend(drawn.map(|(id, _)| (id, PartKind::Colour)));
        parts.extend(self.draws().map(|(id, _)| (id, PartKind::Shape)));
        parts
    }

    pub fn parts_to_read(&self, reading: Reading) -> Vec<Part> {
        let records = |draw: &Draw| draw.shaders.probe.is_some() && draw.shaders.sites.contains(&reading.site);
        let draws = self.draws_of(reading.pass).filter(|(_, draw)| records(draw));
        draws.map(|(id, _)| (id, PartKind::Probe)).collect()
    }

    pub fn all_parts(&self) -> Vec<Part> {
        let probed = self.draws().filter(|(_, draw)| draw.shaders.probe.is_some());
        let mut parts = self.parts_to_show(Show::Colour);
        parts.extend(probed.map(|(id, _)| (id, PartKind::Probe)));
        parts.extend(self.tool_parts(|_| true));
        parts
    }

    /// The programs of the wanted tools, draw by draw.
    pub fn tool_parts(&self, is_wanted: impl Fn(Tool) -> bool) -> Vec<Part> {
        let tools = self.draws().flat_map(|(id, draw)| draw.shaders.tools.keys().map(move |tool| (id, *tool)));
        tools.filter(|(_, tool)| is_wanted(*tool)).map(|(id, tool)| (id, PartKind::Tool(tool))).collect()
    }

    /// The driver's log for a program that did not compile. A tool's is not among the plan's faults.
    pub fn compile_log(&self, part: Part) -> Option<&str> {
        self.outcome(part)?.1.iter().find_map(|fault| match fault {
            Fault::Compile { log, .. } => Some(log.as_str()),
            _ => None,
        })
    }

    /// Those not yet filled. A probe that fails needs its colour program, whose errors are the user's own.
    pub fn missing(&self, parts: &[Part]) -> Vec<Part> {
        let next = |&(id, kind): &Part| match self.outcome((id, kind)) {
            None => Some((id, kind)),
            Some((false, _)) if kind == PartKind::Probe && self.outcome((id, PartKind::Colour)).is_none() => {
                Some((id, PartKind::Colour))
            }
            Some(_) => None,
        };
        parts.iter().filter_map(next).collect()
    }

    /// Calls `fill` for each of these that is [missing](Self::missing), and for what that then needs.
    pub fn fill_each(&self, parts: &[Part], mut fill: impl FnMut(Part)) {
        for &wanted in parts {
            while let Some(&part) = self.missing(&[wanted]).first() {
                fill(part);
            }
        }
    }

    pub fn usable(&self, parts: &[Part]) -> bool {
        parts.iter().all(|&part| self.outcome(part).is_some_and(|(usable, _)| usable))
    }

    /// Of every part filled so far, each once.
    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut seen = FxHashSet::default();
        for (id, _) in self.plan.draws() {
            let colour_failed = self.outcome((id, PartKind::Colour)).is_some_and(|(usable, _)| !usable);
            let roles = [PartKind::Shape, PartKind::Colour, PartKind::Probe];
            let reported = roles.into_iter().filter(|&kind| !(kind == PartKind::Probe && colour_failed));
            for fault in reported.filter_map(|kind| self.outcome((id, kind))).flat_map(|(_, faults)| faults) {
                if seen.insert(fault) {
                    faults.push(fault.clone());
                }
            }
        }
        faults
    }
}

impl Slot {
    fn new(draw: &Draw) -> Self {
        let tools = draw.shaders.tools.keys().map(|tool| (*tool, OnceLock::new())).collect();
        Self { shape: OnceLock::new(), colour: OnceLock::new(), probe: OnceLock::new(), tools }
    }

    fn program(&self, kind: PartKind) -> Option<&OnceLock<Outcome<Bound>>> {
        match kind {
            PartKind::Shape => None,
            PartKind::Colour => Some(&self.colour),
            PartKind::Probe => Some(&self.probe),
            PartKind::Tool(tool) => self.tools.get(&tool),
        }
    }
}

/// Whether a frame keeps the images and storage buffers as this draw found them, for a probe or a tool to start from.
pub fn keeps_found_stores(plan: &Plan, draw: &Draw) -> bool {
    draw.uses_stores() && (draw.shaders.probe.is_some() || plan.draws().any(|(_, it)| !it.shaders.tools.is_empty()))
}

/// The outputs that a draw feeds back to its own attributes.
pub fn feedback(draw: &Draw) -> impl Iterator<Item = &str> {
    draw.attributes.iter().filter_map(|(_, attribute)| match attribute {
        Attribute::Feedback { varying, shared: false, .. } => Some(varying.as_str()),
        _ => None,
    })
}
