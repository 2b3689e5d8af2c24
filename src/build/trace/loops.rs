//! The loops that a step is in, their iterations, and a variable's course over them.

use super::{Shown, StepKind, Trace, VariableKey};
use crate::source::Place;
use crate::syntax::{StmtId, StmtKind};
use std::ops::Range;

/// One run of a loop, from its first test to its end.
#[derive(Clone, Debug)]
pub struct LoopRun {
    statement: StmtId,
    frame: usize,
    steps: Range<usize>,
    /// The number of each iteration in this part of the trace, with its first step. There is at least one.
    pub iterations: Vec<(u32, usize)>,
    /// The iteration that the step is in, as an index into those.
    pub current: usize,
    /// Its header, such as `for (int i = 0; i < 64; i++)`.
    pub title: String,
}

impl Trace {
    /// Whether a step of a loop's own function is in one of its iterations or tests.
    fn is_in_loop(&self, step: usize, statement: StmtId) -> bool {
        let (tree, site) = (&self.map.unit.tree, self.site(step));
        let is_start = tree[site.statement].parent == Some(statement) && tree.starts_loop(site.statement);
        !is_start && tree[statement].tokens.contains(&site.tokens.start)
    }

    /// Those of the step's own function, outermost first.
    pub(super) fn own_loops(&self, at: usize) -> Vec<LoopRun> {
        let tree = &self.map.unit.tree;
        let loops = tree.enclosing(self.site(at).statement).filter(|it| matches!(tree[*it].kind, StmtKind::Loop(_)));
        let mut runs: Vec<_> = loops.filter_map(|statement| self.loop_run(at, statement)).collect();
        runs.reverse();
        runs
    }

    /// Those of each function on the stack, outermost first.
    pub fn loops(&self, at: usize) -> Vec<LoopRun> {
        self.stack(at).into_iter().rev().flat_map(|step| self.own_loops(step)).collect()
    }

    fn loop_run(&self, at: usize, statement: StmtId) -> Option<LoopRun> {
        let (frame, depth) = (self.steps[at].frame, self.depth(at));
        let belongs = |step: &usize| {
            self.depth(*step) > depth || (self.steps[*step].frame == frame && self.is_in_loop(*step, statement))
        };
        let start = (0..=at).rev().take_while(belongs).last()?;
        let end = (at..self.steps.len()).take_while(belongs).last()? + 1;
        let is_own = |step: &usize| self.steps[*step].frame == frame && self.site(*step).statement == statement;
        let begun = |step: usize| self.iteration(step).filter(|(holds, _)| *holds).map(|(_, number)| (number, step));
        let iterations: Vec<_> = (start..end).filter(is_own).filter_map(begun).collect();
        let current = iterations.iter().rposition(|(_, step)| *step <= at)?;
        Some(LoopRun { statement, frame, steps: start..end, iterations, current, title: self.loop_title(statement) })
    }

    fn loop_title(&self, statement: StmtId) -> String {
        let (unit, tree) = (&self.map.unit, &self.map.unit.tree);
        let StmtKind::Loop(parts) = &tree[statement].kind else { return String::new() };
        let header: Option<Place> = unit.place_of(tree[statement].tokens.start..tree[parts.body].tokens.start);
        header.map(|header| self.map.quote(&header)).unwrap_or_default()
    }

    /// The variable's value at the end of each iteration's body. One of a called function has its last value there.
    pub fn course(&self, run: &LoopRun, key: &VariableKey) -> Vec<Option<Shown>> {
        let tree = &self.map.unit.tree;
        let StmtKind::Loop(parts) = &tree[run.statement].kind else { return Vec::new() };
        let lasts = key.symbol.filter(|symbol| self.is_local(*symbol)).is_none_or(|symbol| {
            let is_own = tree[tree[symbol].statement].item == tree[run.statement].item;
            is_own && !tree[parts.body].tokens.contains(&tree[symbol].token)
        });
        let sets_it = |step: usize| {
            let site = self.site(step);
            matches!(site.kind, StepKind::Assign | StepKind::Enter)
                && site.leaves.iter().any(|leaf| leaf.variable == key.symbol && key.label.starts_with(&*leaf.name))
        };
        let last_in = |steps: Range<usize>| {
            let mut writes = steps.rev().filter(|step| sets_it(*step));
            writes.find_map(|step| self.values(step).into_iter().find(|value| value.key == *key))
        };
        let before = self.variables(run.iterations[0].1).into_iter().map(|it| it.value).find(|value| value.key == *key);
        let (mut latest, mut from) = (before, run.iterations[0].1);
        let ends = run.iterations[1..].iter().map(|(_, step)| *step).chain([run.steps.end]);
        let course = run.iterations.iter().zip(ends).map(|(&(_, start), end)| {
            // What the header's `i++` does belongs to the next iteration.
            let is_header =
                |step: &usize| self.steps[*step].frame == run.frame && self.site(*step).statement == run.statement;
            let body_is_empty = matches!(tree[parts.body].kind, StmtKind::Other);
            let end = (start + 1..end).find(is_header).filter(|_| !body_is_empty).unwrap_or(end);
            let written = last_in(std::mem::replace(&mut from, end)..end);
            latest = written.or(latest.take().filter(|_| lasts));
            latest.clone()
        });
        course.collect()
    }
}
