//! Shares a stage's time among its statements.
//!
//! A timer's own time belongs to the statements that run within it and within no other, in whichever function they
//! are. They share it by their exact runs and by the work that each should be. With no clock there is one such timer.

use crate::plan::StageMeasurement;
use crate::rewrite::{Flow, Node};

/// The parts of a stage's time, by node and by function.
pub struct Shares {
    /// With the host's functions that it calls, which the user cannot see into.
    pub own: Vec<f64>,
    /// With all the functions that it calls.
    pub with_calls: Vec<f64>,
    /// A function's own lines, and those with all that they call.
    pub function_own: Vec<f64>,
    pub function_total: Vec<f64>,
}

/// How often code is gone through, by the innermost timer round it.
#[derive(Clone)]
struct Passes {
    run: Vec<f64>,
    /// With every invocation masked off. No timer within notices those, so their time stays with the one outside.
    masked: Vec<f64>,
}

impl Passes {
    fn none(timers: usize) -> Self {
        Self { run: vec![0.0; timers], masked: vec![0.0; timers] }
    }

    fn runs(&self) -> f64 {
        self.run.iter().sum()
    }

    fn both(&self) -> impl Iterator<Item = f64> {
        self.run.iter().zip(&self.masked).map(|(run, masked)| run + masked)
    }

    fn add(&mut self, other: &Self) {
        for (sum, more) in self.run.iter_mut().chain(&mut self.masked).zip(other.run.iter().chain(&other.masked)) {
            *sum += more;
        }
    }

    /// Those of a part that ran so often. With `masks`, the rest of these went through it too.
    fn part(&self, runs: f64, masks: bool) -> Self {
        let (mut part, all) = (self.clone(), self.runs());
        if all == 0.0 {
            part.run[0] = runs;
            return part;
        }
        for (run, masked) in part.run.iter_mut().zip(&mut part.masked) {
            let kept = *run * runs / all;
            if masks {
                *masked += (*run - kept).max(0.0);
            }
            *run = kept;
        }
        part
    }
}

/// For each node, the passes through its own expressions.
fn passes(flow: &Flow, measured: &StageMeasurement, timers: usize) -> Vec<Passes> {
    let mut calls = vec![Passes::none(timers); flow.functions.len()];
    let mut entered: Vec<Passes> = Vec::with_capacity(flow.nodes.len());
    let mut own = Vec::with_capacity(flow.nodes.len());
    for node in &flow.nodes {
        let runs = measured.counts[node.counter] as f64;
        let outer = node.parent.map_or(&calls[node.function], |parent| &entered[parent]);
        let mut passes = outer.part(runs, measured.runs_every_branch);
        if let Some(timer) = node.timer.filter(|timer| *timer < timers) {
            passes.run.fill(0.0);
            passes.run[timer] = runs;
        }
        let turns = node.turns.map(|turns| passes.part(runs.max(measured.counts[turns] as f64), false));
        let through = turns.unwrap_or_else(|| passes.clone());
        node.calls.iter().for_each(|callee| calls[*callee].add(&through));
        entered.push(passes);
        own.push(through);
    }
    own
}

impl Shares {
    pub fn new(flow: &Flow, measured: &StageMeasurement, software: bool) -> Self {
        let mut ticks: Vec<f64> = measured.ticks.iter().map(|ticks| (*ticks).max(0) as f64).collect();
        if ticks.iter().all(|ticks| *ticks == 0.0) {
            ticks = vec![1.0];
        }
        let passes = passes(flow, measured, ticks.len());
        // Even a plain copy is something, and a timer's time must go somewhere.
        let weight = |node: &Node| node.work.weight(software) + if node.place.is_some() { 0.1 } else { 0.0 };
        let mut weights = vec![0.0; ticks.len()];
        for (node, passes) in flow.nodes.iter().zip(&passes) {
            weights.iter_mut().zip(passes.both()).for_each(|(sum, passes)| *sum += passes * weight(node));
        }
        let all_ticks: f64 = ticks.iter().sum();
        let per_weight: Vec<f64> =
            ticks.iter().zip(&weights).map(|(ticks, sum)| ratio(ticks / all_ticks, *sum)).collect();
        let own = flow.nodes.iter().zip(&passes).map(|(node, passes)| {
            weight(node) * passes.both().zip(&per_weight).map(|(passes, share)| passes * share).sum::<f64>()
        });
        Self::with_callees(flow, own.collect(), &passes)
    }

    /// Each call takes an equal part of its function's time.
    fn with_callees(flow: &Flow, mut own: Vec<f64>, passes: &[Passes]) -> Self {
        let passes: Vec<f64> = passes.iter().map(|passes| passes.both().sum()).collect();
        let mut calls = vec![0.0; flow.functions.len()];
        for (node, passes) in flow.nodes.iter().zip(&passes) {
            node.calls.iter().for_each(|callee| calls[*callee] += passes);
        }
        let mut with_calls = own.clone();
        let [mut function_own, mut function_total, mut unseen] = [(); 3].map(|()| vec![0.0; flow.functions.len()]);
        for (index, node) in flow.nodes.iter().enumerate().rev() {
            for &callee in &node.calls {
                let part = ratio(passes[index], calls[callee]);
                own[index] += part * unseen[callee];
                with_calls[index] += part * function_total[callee];
            }
            function_total[node.function] += with_calls[index];
            if node.place.is_some() || flow.functions[node.function].place.is_some() {
                function_own[node.function] += own[index];
            } else {
                unseen[node.function] += own[index];
            }
        }
        Self { own, with_calls, function_own, function_total }
    }
}

fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}
