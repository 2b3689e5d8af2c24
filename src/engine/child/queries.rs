//! Which queries to answer next. While the picture moves, they get a third of the time at most.

use crate::engine::trace::TraceQuery;
use crate::engine::{Channel, Point, TableQuery, Thumbnail};
use crate::plan::Reading;
use std::time::{Duration, Instant};

#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    Hover([u32; 2]),
    Pick([u32; 2]),
    Pinned(Point, Vec<Reading>),
    Trace(Vec<TraceQuery>),
    Row(u32),
    Statistics(Channel),
    EmptyReason,
    Thumbnail(Thumbnail),
    Buffer { index: usize, height: u32 },
    Table(TableQuery),
    Cost,
}

impl Query {
    /// How often it is worth answering while the picture moves.
    fn interval(&self) -> Duration {
        Duration::from_millis(match self {
            Self::Hover(_) | Self::Pick(_) | Self::Pinned(..) | Self::Trace(_) | Self::Row(_) => 0,
            Self::Thumbnail(_) => 60,
            Self::Statistics(_) | Self::Table(_) => 200,
            Self::Buffer { .. } => 250,
            Self::EmptyReason => 500,
            Self::Cost => 1500,
        })
    }

    /// It follows the pointer, and so goes first.
    pub fn is_urgent(&self) -> bool {
        self.interval().is_zero()
    }
}

#[derive(Debug, PartialEq)]
pub enum Due {
    Never,
    At(Instant),
    /// In the order to answer them.
    Now(Vec<Query>),
}

struct Answered {
    query: Query,
    at: Instant,
    /// It was about an earlier frame.
    outdated: bool,
}

#[derive(Default)]
pub struct QuerySchedule {
    answered: Vec<Answered>,
    rest_until: Option<Instant>,
}

impl QuerySchedule {
    /// There is a new frame.
    pub fn outdate(&mut self) {
        self.answered.iter_mut().for_each(|answered| answered.outdated = true);
    }

    pub fn due(&mut self, asked: Vec<Query>, moving: bool, now: Instant) -> Due {
        self.answered.retain(|answered| asked.contains(&answered.query));
        // Each with the moment from which it may be answered again. `None`, for one that is new, sorts first.
        let mut pending = Vec::new();
        for query in asked {
            match self.answered.iter().find(|answered| answered.query == query) {
                None => pending.push((None, query)),
                Some(answered) if answered.outdated => pending.push((Some(answered.at + query.interval()), query)),
                Some(_) => {}
            }
        }
        let Some(earliest) = pending.iter().map(|(from, _)| from.unwrap_or(now)).min() else { return Due::Never };
        if moving {
            let earliest = earliest.max(self.rest_until.unwrap_or(now));
            if earliest > now {
                return Due::At(earliest);
            }
            pending.retain(|(from, _)| from.is_none_or(|from| from <= now));
        }
        pending.sort_by_key(|(from, query)| (!query.is_urgent(), *from));
        Due::Now(pending.into_iter().map(|(_, query)| query).collect())
    }

    pub fn answered(&mut self, query: Query, outdated: bool, now: Instant) {
        self.answered.retain(|answered| answered.query != query);
        self.answered.push(Answered { query, at: now, outdated });
    }

    /// Answering went on from `started` until now.
    pub fn worked(&mut self, started: Instant, moving: bool, now: Instant) {
        self.rest_until = moving.then(|| now + (now - started) * 2);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_motion_queries_rest_twice_as_long_as_they_worked_and_slow_ones_keep_their_interval() {
        let start = Instant::now();
        let at = |milliseconds| start + Duration::from_millis(milliseconds);
        let (slow, hover) = (Query::EmptyReason, Query::Hover([1, 1]));
        let asked = || vec![slow.clone(), hover.clone()];
        let mut schedule = QuerySchedule::default();
        assert_eq!(schedule.due(asked(), true, at(0)), Due::Now(vec![hover.clone(), slow.clone()]));
        asked().into_iter().for_each(|query| schedule.answered(query, false, at(10)));
        schedule.worked(at(0), true, at(10));
        assert_eq!(schedule.due(asked(), true, at(11)), Due::Never);

        schedule.outdate();
        assert_eq!(schedule.due(asked(), true, at(12)), Due::At(at(30)));
        assert_eq!(schedule.due(asked(), true, at(30)), Due::Now(vec![hover.clone()]));
        schedule.answered(hover.clone(), false, at(30));
        assert_eq!(schedule.due(asked(), true, at(40)), Due::At(at(510)));
        assert_eq!(schedule.due(asked(), false, at(40)), Due::Now(vec![slow.clone()]));
    }
}
