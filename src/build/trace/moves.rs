//! Going from step to step, and finding the same step again in another run.

use super::{StepKind, Trace};
use crate::source::Place;
use std::mem::{Discriminant, discriminant};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    First,
    Last,
    Into,
    Back,
    Over,
    BackOver,
    Out,
    /// To the next step that starts in these bytes, or else to the first.
    To(Place),
}

/// A step, in terms that outlast an edit or a new frame: the way to it through calls and iterations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Position(Vec<Mark>);

#[derive(Clone, Debug, PartialEq)]
struct Mark {
    place: Place,
    kind: Discriminant<StepKind>,
    which: Which,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Which {
    Iteration(u32),
    /// Among the steps of this kind that start at this place, from 0.
    Nth(usize),
}

impl Position {
    pub fn places_mut(&mut self) -> impl Iterator<Item = &mut Place> {
        self.0.iter_mut().map(|mark| &mut mark.place)
    }

    fn loops(&self) -> impl Iterator<Item = &Place> {
        self.0.iter().filter(|mark| matches!(mark.which, Which::Iteration(_))).map(|mark| &mark.place)
    }

    /// Whether both lie in the same loops, from the outermost to this one.
    pub fn has_loop_of(&self, other: &Self, of_loop: usize) -> bool {
        self.loops().take(of_loop + 1).eq(other.loops().take(of_loop + 1))
    }

    /// The same step in another iteration of one of its [loops](Trace::loops).
    pub fn set_iteration(&mut self, of_loop: usize, iteration: u32) {
        if let Some(mark) = self.0.iter_mut().filter(|mark| matches!(mark.which, Which::Iteration(_))).nth(of_loop) {
            mark.which = Which::Iteration(iteration);
        }
    }
}

impl Trace {
    /// `None` where there is no such step in this part of the run.
    pub fn go(&self, from: usize, way: &Move) -> Option<usize> {
        let (all, depth) = (self.steps(), self.depth(from));
        let (mut later, earlier) = (from + 1..all.end, all.start..from);
        match way {
            Move::First => all.clone().next(),
            Move::Last => all.last(),
            Move::Into => later.next(),
            Move::Back => earlier.last(),
            Move::Over => later.find(|step| self.depth(*step) <= depth),
            Move::BackOver => earlier.rev().find(|step| self.depth(*step) <= depth),
            Move::Out => later.clone().find(|step| self.depth(*step) < depth).or(later.last()),
            Move::To(wanted) => later.chain(all.start..=from).find(|step| {
                let place = self.place(*step);
                (wanted.range.start..=wanted.range.end).contains(&place.range.start) && place.path == wanted.path
            }),
        }
    }

    fn has_mark(&self, step: usize, place: &Place, kind: Discriminant<StepKind>) -> bool {
        let own = self.place(step);
        discriminant(&self.kind(step)) == kind && own.range.start == place.range.start && own.path == place.path
    }

    pub fn position(&self, at: usize) -> Position {
        let mark =
            |step: usize, which| Mark { place: self.place(step).clone(), kind: discriminant(&self.kind(step)), which };
        let (mut marks, mut start) = (Vec::new(), 0);
        for step in self.stack(at).into_iter().rev() {
            for run in self.own_loops(step) {
                let (number, first) = run.iterations[run.current];
                marks.push(mark(first, Which::Iteration(number)));
                start = first;
            }
            let (place, kind, depth) = (self.place(step), discriminant(&self.kind(step)), self.depth(step));
            let nth = (start..step).filter(|it| self.depth(*it) == depth && self.has_mark(*it, place, kind)).count();
            marks.push(mark(step, Which::Nth(nth)));
            start = step + 1;
        }
        Position(marks)
    }

    /// The step at a position. Where this run goes another way, the nearest before it that it has, or else its entry.
    pub fn find(&self, position: &Position) -> Option<usize> {
        // Before the entry point come only the global variables' first values.
        let entry = (0..self.steps.len()).find(|step| self.kind(*step) == StepKind::Enter).unwrap_or(0);
        let (mut within, mut depth, mut found) = (0..self.steps.len(), 0, entry);
        for mark in &position.0 {
            let own = |steps: Range<usize>| steps.filter(move |step| self.depth(*step) == depth);
            let marked = own(within.clone()).filter(|step| self.has_mark(*step, &mark.place, mark.kind));
            let chosen = match mark.which {
                Which::Nth(nth) => marked.take(nth + 1).last().map(|step| (step, None)),
                Which::Iteration(wanted) => {
                    let iterations: Vec<_> =
                        marked.filter_map(|step| Some((step, self.iteration(step).filter(|it| it.0)?.1))).collect();
                    let index =
                        iterations.iter().position(|(_, number)| *number >= wanted).or(iterations.len().checked_sub(1));
                    index.map(|index| {
                        (iterations[index].0, Some(iterations.get(index + 1).map_or(within.end, |next| next.0)))
                    })
                }
            };
            match chosen {
                Some((step, Some(end_of_iteration))) => (found, within) = (step, step..end_of_iteration),
                Some((step, None)) => {
                    found = step;
                    within = step + 1..own(step + 1..within.end).next().unwrap_or(within.end);
                    depth += 1;
                }
                None => {
                    let comes_before = |step: &usize| {
                        let place = self.place(*step);
                        place.path == mark.place.path && place.range.start <= mark.place.range.start
                    };
                    // Of steps at one place, the first.
                    let nearest =
                        own(within.clone()).filter(comes_before).rev().max_by_key(|it| self.place(*it).range.start);
                    found = nearest.unwrap_or(found);
                    break;
                }
            }
        }
        (!self.steps().is_empty()).then(|| found.clamp(self.start, self.steps.len() - 1))
    }
}
