//! The trace: which run is followed, and the user's place in it.
//!
//! The place is a wish. Each new recording is searched for it, so an iteration or a branch that an edit or the clock
//! has taken away is found again when it comes back.

mod commands;
mod view;

pub use commands::TraceCommand;
pub(super) use commands::apply;
pub use view::{Course, Stop, TraceView};

use super::plans::PlanEntry;
use super::{Analysis, Anchor, Documents};
use crate::build::trace::{Move, Parting, Position, Trace, Traced};
use crate::engine::trace::{Recording, TraceError, TracePoint, TraceQuery};
use crate::plan::Stage;
use crate::source::Place;
use std::sync::Arc;

/// What the builder needs to know of the trace.
#[derive(Clone, Debug, PartialEq)]
pub struct TraceRequest {
    pass: usize,
    stage: Stage,
    detail: Option<Anchor>,
}

impl TraceRequest {
    pub(super) fn in_build(&self, build: &Analysis) -> Traced {
        Traced { detail: self.detail.as_ref().and_then(|it| it.in_build(build)), ..Traced::new(self.pass, self.stage) }
    }
}

/// One followed run.
#[derive(Clone)]
struct Focus {
    query: TraceQuery,
    second: Option<TracePoint>,
    /// With the build whose text its places are in.
    position: Option<(Position, Arc<Analysis>)>,
}

/// Where to go once the run that was asked for has come.
enum Landing {
    /// To the step at the user's place, and show it.
    Same,
    /// The same, but the code pane stays as it is if that step is still at this place.
    SameUnless(Option<Place>),
    Line(Anchor),
    First,
    Last,
    Nan,
}

#[derive(Default)]
pub struct Tracing {
    focus: Option<Focus>,
    /// The runs whose reads of buffers led here.
    readers: Vec<Focus>,
    detail: Option<Anchor>,
    landing: Option<Landing>,
    /// The variable and the loop that the user has chosen for the plot, by their texts.
    plotted: (Option<String>, Option<String>),
    /// The last answer, which may be of an older text or another pixel.
    view: Option<Result<TraceView, TraceError>>,
}

impl Tracing {
    pub fn is_on(&self) -> bool {
        self.focus.is_some()
    }

    pub fn query(&self) -> Option<&TraceQuery> {
        self.focus.as_ref().map(|focus| &focus.query)
    }

    pub fn second_point(&self) -> Option<TracePoint> {
        self.focus.as_ref()?.second
    }

    /// Whether a read of a buffer was followed to get here.
    pub fn can_return(&self) -> bool {
        !self.readers.is_empty()
    }

    pub fn view(&self) -> Option<&TraceView> {
        self.view.as_ref()?.as_ref().ok()
    }

    /// The run and the user's step in it, where there is one.
    pub fn stopped(&self) -> Option<(&TraceView, &Trace, &Stop)> {
        let view = self.view()?;
        view.stopped().map(|(trace, stop)| (view, trace, stop))
    }

    pub fn error(&self) -> Option<&TraceError> {
        self.view.as_ref()?.as_ref().err()
    }

    pub(super) fn request(&self) -> Option<TraceRequest> {
        let query = self.query()?;
        Some(TraceRequest { pass: query.pass, stage: query.stage, detail: self.detail.clone() })
    }

    /// What to ask of a plan. It is nothing until the plan has the programs for it.
    pub(super) fn queries(&self, entry: &PlanEntry) -> Vec<TraceQuery> {
        let traced = entry.prepared.as_ref().and_then(|prepared| prepared.traced.as_ref());
        match (&self.focus, traced) {
            (Some(Focus { query, second, .. }), Some(it)) if (it.pass, it.stage) == (query.pass, query.stage) => {
                let second = second.map(|point| TraceQuery { point, fragment: None, ..*query });
                [*query].into_iter().chain(second).collect()
            }
            _ => Vec::new(),
        }
    }

    fn open(&mut self, query: TraceQuery, landing: Landing) {
        self.focus = Some(Focus { query, second: None, position: None });
        self.landing = Some(landing);
        self.view = None;
    }

    /// Goes to the first NaN of a point's run. `place` is where it is likely to be made.
    pub(super) fn seek_nan(&mut self, query: TraceQuery, analysis: &Analysis, place: &Place) {
        *self = Self { detail: Anchor::new(analysis, place.clone()), ..Self::default() };
        self.open(query, Landing::Nan);
    }

    pub(super) fn take(
        &mut self,
        entry: &Arc<PlanEntry>,
        answers: &[(TraceQuery, Result<Recording, TraceError>)],
        documents: &mut Documents,
    ) {
        let wanted = self.queries(entry);
        let (Some(focus), [(asked, answer), second @ ..], [now, ..]) = (&mut self.focus, answers, &wanted[..]) else {
            return;
        };
        // While a point is dragged, answers for where it was are better than none.
        if (asked.pass, asked.age) != (now.pass, now.age) {
            return;
        }
        let recording = match answer {
            Ok(recording) => recording,
            Err(error) => return self.view = Some(Err(error.clone())),
        };
        let second = second
            .first()
            .filter(|_| focus.second.is_some())
            .and_then(|(it, answer)| Some((it, answer.as_ref().ok()?)));
        // The vertex that was nearest stays the one, wherever it goes.
        if let (Some(vertex), true) = (recording.vertex, asked.point == now.point) {
            focus.query.point = TracePoint::Vertex(vertex);
        }
        if let Some((_, other)) = second.filter(|(it, _)| Some(it.point) == focus.second) {
            focus.second = other.vertex.map(TracePoint::Vertex).or(focus.second);
        }
        self.view = Some(Ok(TraceView::new(entry.clone(), recording, second.map(|(_, recording)| recording))));
        self.find_place();
        if asked == now
            && let Some(landing) = self.landing.take()
        {
            self.land(landing, documents);
        }
    }

    /// Stops at the user's place in the newest run.
    fn find_place(&mut self) {
        let (Some(focus), Some(Ok(view))) = (&mut self.focus, &mut self.view) else { return };
        let analysis = view.entry.analysis.clone();
        if let Some((position, built)) = focus.position.as_mut().filter(|(_, built)| !Arc::ptr_eq(built, &analysis)) {
            for place in position.places_mut() {
                let moved = Anchor::new(built, place.clone()).and_then(|anchor| anchor.near(&analysis));
                *place = moved.unwrap_or(place.clone());
            }
            *built = analysis;
        }
        let position = focus.position.as_ref().map(|(position, _)| position.clone()).unwrap_or_default();
        view.stop_at(view.trace.as_ref().and_then(|trace| trace.find(&position)), &self.plotted);
    }

    fn land(&mut self, landing: Landing, documents: &mut Documents) {
        let Some((view, trace, stop)) = self.stopped() else { return };
        let analysis = &view.entry.analysis;
        let step = match landing {
            Landing::SameUnless(before) if before.as_ref() == Some(trace.place(stop.step)) => return,
            Landing::Same | Landing::SameUnless(_) => return self.reveal(documents),
            Landing::Line(line) => {
                let last = trace.go(stop.step, &Move::Last);
                last.zip(line.near(analysis))
                    .and_then(|(last, line)| trace.go(last, &Move::To(line)))
                    .or(Some(stop.step))
            }
            Landing::First => trace.go(stop.step, &Move::First),
            Landing::Last => trace.go(stop.step, &Move::Last),
            Landing::Nan => view.first_nan,
        };
        let is_cut = view.recording.is_cut();
        match (step, &mut self.focus) {
            (Some(step), _) => self.go_to(step, documents),
            // The NaN is in a later part.
            (None, Some(focus)) if is_cut => {
                focus.query.part += 1;
                self.landing = Some(Landing::Nan);
            }
            (None, _) => {}
        }
    }

    /// Makes a step the user's place, and shows its code.
    fn go_to(&mut self, step: usize, documents: &mut Documents) {
        let (Some(focus), Some(Ok(view))) = (&mut self.focus, &mut self.view) else { return };
        let Some(trace) = view.trace.as_ref().filter(|trace| trace.steps().contains(&step)) else { return };
        focus.position = Some((trace.position(step), view.entry.analysis.clone()));
        // One more compile finds the operation that made it.
        if view.first_nan == Some(step) && trace.nan_cause(step).is_none() {
            self.detail = Anchor::new(&view.entry.analysis, trace.place(step).clone());
        }
        view.stop_at(Some(step), &self.plotted);
        self.reveal(documents);
    }

    fn reveal(&self, documents: &mut Documents) {
        if let Some((view, trace, stop)) = self.stopped() {
            let Place { path, range } = trace.place(stop.step);
            documents.select(&view.entry.analysis, &Place::new(path, range.start..range.start));
        }
    }

    /// The step at which the second point's run parts from this one.
    fn parting_step(&self) -> Option<usize> {
        match self.view()?.second.as_ref()?.parting? {
            Parting::Branch(step) | Parting::Value(step) => Some(step),
            Parting::Never | Parting::Unrelated => None,
        }
    }
}
