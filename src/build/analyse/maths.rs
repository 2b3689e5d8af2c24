//! The constants of mathematics, which nobody tunes.

use std::f64::consts::{E, FRAC_1_PI, FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_3, FRAC_PI_4, LN_2, LOG2_E, PI, SQRT_2, TAU};

const NAMES: [&str; 14] =
    ["pi", "twopi", "halfpi", "invpi", "tau", "e", "phi", "golden", "sqrt", "ln", "log", "deg", "rad", "torad"];

/// By its digits, or by its name and about its size: a `tau` of 0.5 is a time, and keeps its slider.
pub fn is_constant_of_maths(name: &str, value: f64) -> bool {
    let (golden, root_3) = ((1.0 + 5_f64.sqrt()) / 2.0, 3_f64.sqrt());
    let turns = [PI, TAU, 2.0 * TAU, FRAC_PI_2, FRAC_PI_3, FRAC_PI_4, FRAC_1_PI, 1.0 / TAU, PI / 180.0, 180.0 / PI];
    let others = [E, LN_2, LOG2_E, SQRT_2, FRAC_1_SQRT_2, root_3, golden, 1.0 / golden, TAU / (golden * golden)];
    let name = name.to_lowercase();
    let is_named = name.split(|it: char| !it.is_alphabetic()).any(|word| NAMES.contains(&word));
    let tolerance = if is_named { 1e-2 } else { 5e-6 };
    turns.into_iter().chain(others).any(|known| (value / known - 1.0).abs() < tolerance)
}
