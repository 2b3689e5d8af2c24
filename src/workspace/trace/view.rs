//! A recorded run, with all that the window shows of it and of the step that the user is at.

use crate::build::trace::{BufferRead, LoopRun, NanCause, Parting, Shown, Trace, Variable};
use crate::engine::trace::Recording;
use crate::source::Place;
use crate::workspace::PlanEntry;
use std::sync::Arc;

pub struct TraceView {
    /// The plan that recorded it. Places are in its text.
    pub entry: Arc<PlanEntry>,
    /// Less its records.
    pub recording: Recording,
    /// `None` where nothing covers the pixel.
    pub trace: Option<Trace>,
    /// The code that did not run. Of a run in several parts, only the last can tell.
    pub unrun: Vec<Place>,
    pub first_nan: Option<usize>,
    pub second: Option<Second>,
    pub stop: Option<Stop>,
}

/// The run of the point that it is compared with.
pub struct Second {
    pub recording: Recording,
    pub trace: Option<Trace>,
    /// `None` unless both points are covered.
    pub parting: Option<Parting>,
}

pub struct Stop {
    pub step: usize,
    pub loops: Vec<LoopRun>,
    pub variables: Vec<Variable>,
    /// The second run's, as long as it has the same steps.
    pub second_variables: Option<Vec<Variable>>,
    /// The steps that led here, whose values stand beside their lines.
    pub recent: Vec<usize>,
    pub course: Option<Course>,
    /// At the run's first NaN, once that is known.
    pub nan_cause: Option<NanCause>,
}

/// A variable over the iterations of a loop.
pub struct Course {
    pub label: String,
    /// An index into [`Stop::loops`].
    pub of_loop: usize,
    pub values: Vec<Option<Shown>>,
}

fn decode(entry: &PlanEntry, recording: &Recording) -> (Recording, Option<Trace>) {
    let map = recording.invocation().zip(entry.prepared.as_ref()).and_then(|(it, plan)| plan.trace_map(it.id.draw));
    let trace = map.map(|map| Trace::new(map.clone(), &recording.earlier, &recording.records));
    let invocations = recording.invocations.clone();
    (Recording { invocations, earlier: Vec::new(), records: Vec::new(), ..*recording }, trace)
}

impl TraceView {
    pub(super) fn new(entry: Arc<PlanEntry>, recording: &Recording, second: Option<&Recording>) -> Self {
        let (recording, trace) = decode(&entry, recording);
        let second = second.map(|second| {
            let (recording, other) = decode(&entry, second);
            let parting = trace.as_ref().zip(other.as_ref()).map(|(trace, other)| trace.parting(other));
            Second { recording, trace: other, parting }
        });
        let unrun = trace.as_ref().filter(|_| !recording.is_cut()).map(Trace::unrun).unwrap_or_default();
        Self {
            first_nan: trace.as_ref().and_then(Trace::first_nan),
            entry,
            recording,
            trace,
            unrun,
            second,
            stop: None,
        }
    }

    pub fn stopped(&self) -> Option<(&Trace, &Stop)> {
        self.trace.as_ref().zip(self.stop.as_ref())
    }

    /// The read of a buffer that can be followed: the one at the caret, or else the present step. With its step.
    pub fn buffer_read(&self, caret: Option<&Place>) -> Option<(usize, BufferRead)> {
        let (trace, stop) = self.stopped()?;
        let (plan, draw) = (&self.entry.prepared.as_ref()?.plan, self.recording.invocation()?.id.draw);
        let steps = caret.and_then(|caret| trace.read_at(caret, stop.step)).into_iter().chain([stop.step]);
        steps.into_iter().find_map(|step| Some((step, trace.buffer_read(step, plan, draw)?)))
    }

    pub(super) fn stop_at(&mut self, step: Option<usize>, (label, title): &(Option<String>, Option<String>)) {
        self.stop = self.trace.as_ref().zip(step).map(|(trace, step)| {
            let (loops, variables) = (trace.loops(step), trace.variables(step));
            let of_loop = loops.iter().position(|it| Some(&it.title) == title.as_ref()).or(loops.len().checked_sub(1));
            // Until the user chooses, it is the variable that was set last.
            let chosen = variables.iter().find(|it| Some(&it.value.key.label) == label.as_ref());
            let plotted = chosen.or_else(|| variables.iter().max_by_key(|it| it.step)).map(|it| &it.value.key);
            let course = of_loop.zip(plotted).map(|(of_loop, key)| Course {
                label: key.label.clone(),
                of_loop,
                values: trace.course(&loops[of_loop], key),
            });
            let second = self.second.as_ref().filter(|it| it.parting.is_some_and(|parting| parting.is_shared(step)));
            Stop {
                step,
                second_variables: second.and_then(|second| Some(second.trace.as_ref()?.variables(step))),
                recent: trace.recent(step),
                nan_cause: if self.first_nan == Some(step) { trace.nan_cause(step) } else { None },
                loops,
                variables,
                course,
            }
        });
    }
}
