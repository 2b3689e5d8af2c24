//! Values in words, as the window and another editor show them.

use super::{Analysis, Mark, ProbedLine, Sample, Value, Workspace};
use crate::plan::Scalar;
use crate::source::Place;

impl Workspace {
    /// What each assignment in view comes to at the pinned point.
    pub fn pinned_values(&self, build: &Analysis) -> Vec<(Place, String)> {
        let current = self.output().line_values.iter().filter(|(point, _)| self.probing().point == Some(*point));
        let placed = |(line, sample): &(ProbedLine, Sample)| {
            Some((line.anchor.in_build(build)?, inline_text(line, short(*sample))))
        };
        current.flat_map(|(_, values)| values).filter_map(placed).collect()
    }
}

/// A number in at most about six characters, for places where it changes many times a second.
pub fn brief(number: f64) -> String {
    let size = number.abs();
    if number == 0.0 {
        "0".into()
    } else if !number.is_finite() || (number.fract() == 0.0 && size < 1e10) {
        number.to_string()
    } else if !(1e-3..1e6).contains(&size) {
        format!("{number:.2e}")
    } else {
        let decimals = (3 - size.log10().floor().max(0.0) as i32).max(0) as usize;
        format!("{number:.decimals$}")
    }
}

/// One number bare, and several in brackets.
pub fn tuple(components: impl IntoIterator<Item = String>) -> String {
    match &components.into_iter().collect::<Vec<_>>()[..] {
        [one] => one.clone(),
        several => format!("({})", several.join(", ")),
    }
}

pub fn sample_text(sample: Sample) -> String {
    match sample {
        Sample::Uncovered => Mark::Uncovered.label().into(),
        Sample::Unreached => Mark::Unreached.label().into(),
        Sample::Reached(value) => value.to_string(),
    }
}

pub fn inline_text(line: &ProbedLine, value: String) -> String {
    line.member.as_ref().map(|member| format!("{member}: ")).unwrap_or_default() + &value
}

pub fn exact(value: Value) -> String {
    if value.kind.components > 1 { format!("({value})") } else { value.to_string() }
}

/// For a value that may change in every frame.
fn short(sample: Sample) -> String {
    match sample {
        Sample::Reached(value) if value.kind.scalar == Scalar::Float => tuple(value.numbers().map(brief)),
        Sample::Reached(value) => exact(value),
        _ => sample_text(sample),
    }
}

#[cfg(test)]
mod tests {
    use super::brief;

    #[test]
    fn brief_numbers_keep_their_size() {
        let cases = [(0.25, "0.250"), (-12.3456, "-12.35"), (3.0, "3"), (1234.56, "1235"), (0.000_012, "1.20e-5")];
        for (number, text) in cases {
            assert_eq!(brief(number), text);
        }
        assert_eq!(brief(f64::NAN), "NaN");
        assert_eq!(brief(4_294_967_295.0), "4294967295");
    }
}
