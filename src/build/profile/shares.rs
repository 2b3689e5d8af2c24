//! Shares a stage's time among its statements.
//!
//! A timer's own time belongs to the statements that run within it and within no other, in whichever function they
//! are. They share it by their exact runs and by the work that each should be. With no clock there is one such timer.

use crate::plan::StageMeasurement;
use crate::rewrite::{Arguments, Flow};

/// Code may well take so many times what its operations should.
const PLAUSIBLE: f64 = 1.5;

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

    fn add(&mut self, other: &Self, times: f64) {
        for (sum, more) in self.run.iter_mut().chain(&mut self.masked).zip(other.run.iter().chain(&other.masked)) {
            *sum += more * times;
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

/// What is known of one node.
struct Visit {
    /// Through its own expressions.
    passes: Passes,
    /// What one of those should cost.
    weight: f64,
    /// For each of its calls, the passes that the compiler has left.
    calls: Vec<f64>,
}

/// The nodes' visits, and for each timer the passes of timers that it has had to allow for: its own and those just
/// within it.
fn follow(flow: &Flow, measured: &StageMeasurement, timers: usize, software: bool) -> (Vec<Visit>, Passes) {
    let mut called = vec![Passes::none(timers); flow.functions.len()];
    // The part of each function's runs that is not worked out beforehand.
    let mut left = vec![1.0; flow.functions.len()];
    // For each call of each function: its arguments, and its passes.
    let mut arguments: Vec<Vec<(Arguments, f64)>> = vec![Vec::new(); flow.functions.len()];
    let mut timings = Passes::none(timers);
    let (mut entered, mut visits): (Vec<Passes>, _) = (Vec::new(), Vec::new());
    for node in &flow.nodes {
        let calls = called[node.function].runs();
        if node.parent.is_none() && calls > 0.0 {
            left[node.function] = (calls / measured.counts[node.counter] as f64).min(1.0);
        }
        let count = |counter: usize| measured.counts[counter] as f64 * left[node.function];
        let runs = count(node.counter);
        let outer = node.parent.map_or(&called[node.function], |parent| &entered[parent]);
        let mut entries = outer.part(runs, measured.runs_every_branch);
        if let Some(timer) = node.timer.filter(|timer| *timer < timers) {
            timings.add(&entries, 1.0);
            timings.run[timer] += runs;
            entries.run.fill(0.0);
            entries.run[timer] = runs;
        }
        let iterations = node.iterations.map(|iterations| entries.part(runs.max(count(iterations)), false));
        let passes = iterations.unwrap_or_else(|| entries.clone());
        let repeats = ratio(passes.runs(), measured.counts[0] as f64);
        let mut calls = Vec::new();
        for call in &node.calls {
            let remains = call.depends.remains(software, repeats);
            called[call.function].add(&passes, remains);
            let made = passes.both().sum::<f64>() * remains;
            arguments[call.function].push((call.arguments, made));
            calls.push(made);
        }
        let all_calls: f64 = arguments[node.function].iter().map(|(_, made)| made).sum();
        let callers: Vec<_> = arguments[node.function].iter().map(|&(it, made)| (it, ratio(made, all_calls))).collect();
        // Even a plain copy is something, and a timer's time must go somewhere.
        let weight = node.work.weight(software, repeats, &callers) + if node.place.is_some() { 0.1 } else { 0.0 };
        entered.push(entries);
        visits.push(Visit { passes, weight, calls });
    }
    (visits, timings)
}

/// Each timer's own time. What timers cost is already taken off, but among other code they cost more or less than
/// alone. So a reading moves towards what its work should take, by no more than timers can explain.
fn corrected(measured: &StageMeasurement, weights: &[f64], timings: &Passes, software: bool) -> Vec<f64> {
    let readings = || measured.ticks.iter().map(|ticks| *ticks as f64);
    let ticks_per_weight = ratio(readings().map(|reading| reading.max(0.0)).sum(), weights.iter().sum());
    let one_timer = ratio(measured.timer_ticks.max(0) as f64, measured.counts[0] as f64);
    let correct = |(timer, reading): (usize, f64)| {
        let expected = weights[timer] * ticks_per_weight;
        let corrected = if software {
            // Here timers only ever cost more. One that is masked off takes its time and tells nobody.
            let doubt = one_timer * (timings.run[timer] + timings.masked[timer]);
            reading.min(expected * PLAUSIBLE).max(reading - doubt)
        } else {
            // A GPU hides part of a timer behind other work.
            let doubt = one_timer * timings.run[timer] / 2.0;
            expected.min(reading + doubt).max(reading - doubt)
        };
        corrected.max(0.0)
    };
    readings().enumerate().map(correct).collect()
}

impl Shares {
    pub fn new(flow: &Flow, measured: &StageMeasurement, software: bool) -> Self {
        let has_clock = measured.ticks.iter().any(|ticks| *ticks > 0);
        let timers = if has_clock { measured.ticks.len() } else { 1 };
        let (visits, timings) = follow(flow, measured, timers, software);
        let mut weights = vec![0.0; timers];
        for visit in &visits {
            weights.iter_mut().zip(visit.passes.both()).for_each(|(sum, passes)| *sum += passes * visit.weight);
        }
        let times = if has_clock { corrected(measured, &weights, &timings, software) } else { vec![1.0] };
        let all: f64 = times.iter().sum();
        let per_weight: Vec<f64> = times.iter().zip(&weights).map(|(time, sum)| ratio(*time, all * sum)).collect();
        let own = visits.iter().map(|visit| {
            visit.weight * visit.passes.both().zip(&per_weight).map(|(passes, share)| passes * share).sum::<f64>()
        });
        Self::with_callees(flow, own.collect(), &visits)
    }

    /// Each call takes an equal part of its function's time.
    fn with_callees(flow: &Flow, mut own: Vec<f64>, visits: &[Visit]) -> Self {
        let calls_of =
            |index: usize| flow.nodes[index].calls.iter().map(|call| call.function).zip(&visits[index].calls);
        let mut all_calls = vec![0.0; flow.functions.len()];
        (0..visits.len()).flat_map(calls_of).for_each(|(callee, calls)| all_calls[callee] += calls);
        let mut with_calls = own.clone();
        let [mut function_own, mut function_total, mut unseen] = [(); 3].map(|()| vec![0.0; flow.functions.len()]);
        for (index, node) in flow.nodes.iter().enumerate().rev() {
            for (callee, calls) in calls_of(index) {
                let part = ratio(*calls, all_calls[callee]);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::{Build, Options};
    use crate::source::MemoryFiles;

    /// The share of `cos(angle)` over that of `cos(s)`, in a function that a loop calls 100 times.
    fn weight_of_angle(argument: &str, software: bool) -> f64 {
        let code = format!(
            "uniform float t;\nvoid f(inout float s, float angle) {{ float c = cos(angle); float d = cos(s); s = c * d; }}\n\
             void main() {{ float s = gl_FragCoord.x; for (int i = 0; i < 100; i++) f(s, {argument}); gl_FragColor = vec4(s); }}"
        );
        let build = Build::new(&["a.frag".into()], &Options::default(), &MemoryFiles::new([("a.frag", &*code)]));
        let flow = build.units().find_map(|unit| Flow::new(unit, &[])).unwrap();
        let mut counts = vec![1; flow.counters];
        let called = flow.functions.iter().filter(|it| it.name == "f").map(|it| it.counter);
        for counter in called.chain(flow.nodes.iter().filter_map(|node| node.iterations)) {
            counts[counter] = 100;
        }
        let shares = Shares::new(&flow, &StageMeasurement { counts, ..StageMeasurement::default() }, software);
        let share = |text: &str| {
            let starts = |place: &crate::source::Place| code[place.range.start..].starts_with(text);
            shares.own[flow.nodes.iter().position(|node| node.place.as_ref().is_some_and(starts)).unwrap()]
        };
        share("float c") / share("float d")
    }

    #[test]
    fn work_on_a_uniform_argument_leaves_the_loop_on_a_gpu_alone() {
        for (argument, on_gpu, on_cpu) in [("s", 1.0, 1.0), ("t * 2.0", 0.01, 1.0), ("2.0", 0.0, 0.0)] {
            assert!((weight_of_angle(argument, false) - on_gpu).abs() < 0.02, "{argument}");
            assert!((weight_of_angle(argument, true) - on_cpu).abs() < 0.02, "{argument}");
        }
    }
}
