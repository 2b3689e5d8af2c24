//! A recorded run, as steps in the user's code.
//!
//! GLSL has no recursion. So a step belongs to the latest call of its function, and returns need no records.

mod compare;
mod loops;
mod map;
mod moves;
mod nan;
mod reads;
mod scope;
mod shown;

pub use crate::rewrite::StepKind;
pub use compare::Parting;
pub use loops::LoopRun;
pub use map::{TraceMap, Traced, Untraceable};
pub use moves::{Move, Position};
pub use nan::NanCause;
pub use reads::{BufferRead, Coordinate};
pub use scope::{Group, Variable};
pub use shown::{Shown, VariableKey};

use crate::plan::trace::Record;
use crate::rewrite::TraceSite;
use crate::source::Place;
use crate::syntax::SymbolId;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
struct Step {
    site: usize,
    /// Where its words start.
    words: usize,
    frame: usize,
}

/// One call of a function. The first is no call, and holds the steps of global variables.
#[derive(Clone, Copy, Default)]
struct Frame {
    function: Option<SymbolId>,
    /// The step that made the call.
    call: Option<usize>,
    depth: usize,
}

pub struct Trace {
    map: Arc<TraceMap>,
    steps: Vec<Step>,
    /// The steps before this one are what is left of the run's earlier parts.
    start: usize,
    words: Vec<u32>,
    frames: Vec<Frame>,
    given: Vec<Step>,
    /// Each with the step that follows it.
    operands: Vec<(usize, Step)>,
    /// For each site, whether the run has come to it by the end of this part.
    ran: Vec<bool>,
}

impl Trace {
    /// From a part of a run, and what is left of the parts before it.
    pub fn new(map: Arc<TraceMap>, earlier: &[Record], records: &[Record]) -> Self {
        let (steps, words, given, operands) = Default::default();
        let (frames, ran) = (vec![Frame::default()], vec![false; map.sites.len()]);
        let mut trace = Self { map: map.clone(), steps, start: 0, words, frames, given, operands, ran };
        let mut latest = FxHashMap::default();
        let all = [earlier, records].concat();
        for (at, first) in all.iter().enumerate() {
            let Some(site) = map.site_numbered(first.number()) else { continue };
            trace.ran[site] = true;
            if let Some(call) = map.site_numbered(first.caller()) {
                trace.ran[call] = true;
            }
            // A step that the end of a part cuts in two belongs to the next part.
            let Some(own) = all.get(at..at + map.sites[site].records()) else { continue };
            if own.iter().zip(first.number()..).all(|(record, number)| record.number() == number) {
                trace.add(site, own, &mut latest);
                if at + own.len() <= earlier.len() {
                    trace.start = trace.steps.len();
                }
            }
        }
        trace
    }

    /// `latest` has each function's latest frame.
    fn add(&mut self, index: usize, records: &[Record], latest: &mut FxHashMap<Option<SymbolId>, usize>) {
        let (site, words) = (&self.map.sites[index], self.words.len());
        self.words.extend(records.iter().flat_map(Record::words).take(site.words()));
        if site.kind == StepKind::Enter {
            let mut frame = Frame { function: site.function, ..Frame::default() };
            if let Some(call) = self.map.site_numbered(records[0].caller())
                && let Some(&caller) = latest.get(&self.map.sites[call].function)
            {
                frame.call = Some(self.steps.len());
                frame.depth = self.frames[caller].depth + 1;
                self.steps.push(Step { site: call, words, frame: caller });
            }
            latest.insert(site.function, self.frames.len());
            self.frames.push(frame);
        }
        let step = Step { site: index, words, frame: latest.get(&site.function).copied().unwrap_or(0) };
        match site.kind {
            StepKind::Given => self.given.push(step),
            StepKind::Operand(_) => self.operands.push((self.steps.len(), step)),
            _ => self.steps.push(step),
        }
    }

    /// The numbers of this part's steps.
    pub fn steps(&self) -> Range<usize> {
        self.start..self.steps.len()
    }

    fn site(&self, step: usize) -> &TraceSite {
        &self.map.sites[self.steps[step].site]
    }

    fn frame(&self, step: usize) -> &Frame {
        &self.frames[self.steps[step].frame]
    }

    fn words_of(&self, step: Step) -> &[u32] {
        &self.words[step.words..step.words + self.map.sites[step.site].words()]
    }

    pub fn kind(&self, step: usize) -> StepKind {
        self.site(step).kind
    }

    pub fn place(&self, step: usize) -> &Place {
        &self.map.places[self.steps[step].site]
    }

    /// How many calls it is from the user's entry point.
    pub fn depth(&self, step: usize) -> usize {
        self.frame(step).depth
    }

    /// The name of the function that it is in.
    pub fn function(&self, step: usize) -> Option<&str> {
        self.frame(step).function.map(|function| &*self.map.unit.tree[function].name)
    }

    /// The step itself, and then each call that led to it.
    pub fn stack(&self, step: usize) -> Vec<usize> {
        std::iter::successors(Some(step), |step| self.frame(*step).call).collect()
    }

    /// The code that the run has not come to by the end of this part.
    pub fn unrun(&self) -> Vec<Place> {
        self.map.without(&self.ran)
    }
}
