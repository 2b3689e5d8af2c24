//! Find first NaN: a search of one frame, stage by stage of each pass, that ends on the code which makes it.
//! A trace sees one pixel or vertex, so this search is what finds the one to trace.

use super::Analysis;
use super::plans::{PlanEntry, PlanRegistry};
use crate::build::Subject;
use crate::engine::trace::TraceQuery;
use crate::engine::{Frame, Serial, Statistics};
use crate::plan::Stage;
use crate::source::Place;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct NanSearch {
    subject: Subject,
    later: std::vec::IntoIter<Subject>,
    /// The newest plan when it began. Answers to an earlier search may still be on their way.
    after: Serial,
    /// The first code that only read a NaN from a buffer. A later pass may have made it in the frame before.
    first_read: Option<FoundNan>,
}

#[derive(Clone)]
pub(super) struct FoundNan {
    pub analysis: Arc<Analysis>,
    pub place: Place,
    /// A pixel or a vertex that makes it there.
    pub run: Option<TraceQuery>,
}

pub(super) enum SearchResult {
    Next(NanSearch),
    /// These two end it, with a line for the user.
    Found(FoundNan, String),
    NotFound(String),
}

impl NanSearch {
    /// A NaN spoils all that runs after it, so stages are searched in the order in which they run.
    pub fn new(plans: &PlanRegistry) -> Option<Self> {
        let newest = plans.newest()?;
        let mut later = newest.analysis.nan_searches().into_iter();
        Some(Self { subject: later.next()?, later, after: newest.serial, first_read: None })
    }

    pub fn subject(&self) -> Subject {
        self.subject.clone()
    }

    fn is_in(&self, entry: &PlanEntry) -> bool {
        let focus = entry.probes.request.focus.as_ref();
        entry.serial > self.after && focus.is_some_and(|focus| focus.probe.subject == self.subject)
    }

    /// Moves on where a stage cannot be searched.
    pub fn follow_plan(&self, entry: &PlanEntry) -> Option<SearchResult> {
        match &entry.probes.focus {
            Some(Err(reason)) if self.is_in(entry) => Some(self.clone().next(reason.to_string())),
            _ => None,
        }
    }

    /// `frame` is the last that came.
    pub fn follow_statistics(
        &self,
        plans: &PlanRegistry,
        frame: Option<&Frame>,
        serial: Serial,
        statistics: &Statistics,
    ) -> Option<SearchResult> {
        const NONE: &str = "No NaN is made in this frame.";
        if frame.is_some_and(|frame| frame.is_draft) {
            return None;
        }
        let entry = plans.get(serial).filter(|entry| self.is_in(entry))?;
        let first = statistics.min.first().copied().flatten();
        let Some(suspect) = first.and_then(|index| entry.prepared.as_ref()?.suspects.get(index as usize)) else {
            // A small first frame may have missed it, and the last whole frame may be from before the search.
            let whole = frame.filter(|frame| frame.scale >= 1.0)?;
            return self.is_in(plans.get(whole.of.serial)?).then(|| self.clone().next(NONE.into()));
        };
        let (analysis, place) = (entry.analysis.clone(), entry.analysis.snap(&suspect.place));
        let Subject::FirstNan { pass, stage } = self.subject else { return None };
        let run = statistics.lowest.map(|point| TraceQuery { stage, ..TraceQuery::new(pass, point) });
        let found = FoundNan { analysis, place: place.unwrap_or(suspect.place.clone()), run };
        if suspect.may_read {
            let first_read = self.first_read.clone().or(Some(found));
            return Some(Self { first_read, ..self.clone() }.next(NONE.into()));
        }
        let what = match stage {
            Stage::Fragment => "pixels",
            Stage::Compute => "invocations",
            _ => "vertices",
        };
        let message = format!("The first NaN is made here. In all, {} {what} make one.", statistics.reached);
        Some(SearchResult::Found(found, message))
    }

    fn next(mut self, when_done: String) -> SearchResult {
        if let Some(subject) = self.later.next() {
            return SearchResult::Next(Self { subject, ..self });
        }
        match self.first_read {
            Some(found) => {
                let message = "The first NaN is here. It may come from a buffer, where an earlier frame left it.";
                SearchResult::Found(found, message.into())
            }
            None => SearchResult::NotFound(when_done),
        }
    }
}
