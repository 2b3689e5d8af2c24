//! Small graphs of the shaping functions.

use std::f64::consts::TAU;

#[derive(Clone, Copy, Debug)]
pub struct Graph {
    /// The call that is drawn, in terms of x.
    pub label: &'static str,
    pub x_range: [f64; 2],
    function: fn(f64) -> f64,
}

const fn graph(label: &'static str, low: f64, high: f64, function: fn(f64) -> f64) -> Graph {
    Graph { label, x_range: [low, high], function }
}

const GRAPHS: &[Graph] = &[
    graph("step(0.5, x)", -0.25, 1.25, |x| f64::from(x >= 0.5)),
    graph("smoothstep(0.0, 1.0, x)", -0.25, 1.25, |x| x.clamp(0.0, 1.0).powi(2) * (3.0 - 2.0 * x.clamp(0.0, 1.0))),
    graph("fract(x)", -1.0, 2.0, |x| x - x.floor()),
    graph("mod(x, 2.0)", -2.0, 4.0, |x| x.rem_euclid(2.0)),
    graph("sin(x)", 0.0, 2.0 * TAU, f64::sin),
    graph("cos(x)", 0.0, 2.0 * TAU, f64::cos),
    graph("tan(x)", -1.3, 1.3, f64::tan),
    graph("atan(x)", -5.0, 5.0, f64::atan),
    graph("tanh(x)", -3.0, 3.0, f64::tanh),
    graph("mix(0.2, 0.8, x)", -0.25, 1.25, |x| 0.2 + 0.6 * x),
    graph("clamp(x, 0.0, 1.0)", -0.5, 1.5, |x| x.clamp(0.0, 1.0)),
    graph("min(x, 0.5)", 0.0, 1.0, |x| x.min(0.5)),
    graph("max(x, 0.5)", 0.0, 1.0, |x| x.max(0.5)),
    graph("abs(x)", -1.0, 1.0, f64::abs),
    graph("sign(x)", -1.0, 1.0, f64::signum),
    graph("floor(x)", -2.0, 2.0, f64::floor),
    graph("ceil(x)", -2.0, 2.0, f64::ceil),
    graph("round(x)", -2.0, 2.0, f64::round),
    graph("pow(x, 2.0)", 0.0, 1.0, |x| x * x),
    graph("sqrt(x)", 0.0, 1.0, f64::sqrt),
    graph("exp(-x)", 0.0, 4.0, |x| (-x).exp()),
    graph("log(x)", 0.1, 4.0, f64::ln),
];

impl Graph {
    pub(super) fn of(name: &str) -> Option<Self> {
        GRAPHS.iter().copied().find(|graph| graph.label.split('(').next() == Some(name))
    }

    pub fn points(&self) -> Vec<[f64; 2]> {
        let [low, high] = self.x_range;
        (0..=160).map(|step| low + (high - low) * f64::from(step) / 160.0).map(|x| [x, (self.function)(x)]).collect()
    }
}
