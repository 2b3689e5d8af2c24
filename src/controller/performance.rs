//! How one value was moved, and the keys that move it so again.

use crate::plan::{Curve, Ease, Key, key_time};

/// The time between two keys that make a jump.
const STEP: f64 = 0.01;
/// Seconds. Changes further apart are steps, and not points of one sweep.
const GAP: f64 = 0.06;
/// Of the range that was played: half a MIDI step.
const TOLERANCE: f64 = 0.5 / 127.0;
/// Thinning takes the square of its points at worst, so it is given no more at once.
const RUN: usize = 256;

type Point = (f64, Vec<f64>);

#[derive(Default)]
pub struct Performance {
    /// Each goes forward in time. The clock went back between one and the next, as in a loop.
    passes: Vec<Vec<Point>>,
}

impl Performance {
    pub fn add(&mut self, time: f64, value: Vec<f64>) {
        let time = key_time(time);
        let Some(pass) = self.passes.last_mut().filter(|pass| pass.last().is_some_and(|last| last.0 <= time)) else {
            return self.passes.push(vec![(time, value)]);
        };
        pass.pop_if(|last| last.0 == time);
        if let Some((_, held)) = pass.last().filter(|last| time - last.0 > GAP).cloned() {
            pass.push((key_time(time - STEP), held));
        }
        pass.push((time, value));
    }

    /// The keys of `before`, with each pass in place of those from its first move to its last. It is thinned until
    /// there are at most `most`, if that can be.
    pub fn over(&self, before: &Curve, most: usize) -> Vec<Key> {
        let mut tolerance = TOLERANCE;
        loop {
            let mut curve = Curve { loops: false, ..before.clone() };
            self.passes.iter().for_each(|pass| lay_over(&mut curve, thinned(pass, tolerance)));
            if curve.keys.len() <= most || tolerance > 1.0 {
                return curve.keys;
            }
            tolerance *= 2.0;
        }
    }
}

fn lay_over(curve: &mut Curve, pass: Vec<Point>) {
    let (Some((first, _)), Some((last, _))) = (pass.first(), pass.last()) else { return };
    let (start, end) = (key_time(first - STEP), key_time(last + STEP));
    let key = |(time, value): Point| Key { time, value, ease: Ease::Linear };
    let mut keys: Vec<_> = curve.keys.iter().filter(|key| curve.moves() && key.time < start).cloned().collect();
    keys.extend((start >= 0.0).then(|| key((start, curve.at(start)))));
    keys.extend(pass.into_iter().map(key));
    let later: Vec<_> = curve.keys.iter().filter(|key| curve.moves() && key.time > end).cloned().collect();
    keys.extend((!later.is_empty()).then(|| key((end, curve.at(end)))));
    keys.extend(later);
    curve.keys = keys;
}

/// Leaves out the points that straight lines between the others pass within `tolerance` of (Ramer, Douglas, Peucker).
fn thinned(points: &[Point], tolerance: f64) -> Vec<Point> {
    let Some(last) = points.len().checked_sub(1) else { return Vec::new() };
    let range = |part: usize| {
        let all = || points.iter().filter_map(|(_, value)| value.get(part).copied());
        (all().fold(f64::MIN, f64::max) - all().fold(f64::MAX, f64::min)).max(f64::MIN_POSITIVE)
    };
    let ranges: Vec<_> = (0..points[0].1.len()).map(range).collect();
    let mut is_kept: Vec<_> = (0..=last).map(|at| at % RUN == 0 || at == last).collect();
    let mut runs: Vec<_> = (0..last).step_by(RUN).map(|first| (first, last.min(first + RUN))).collect();
    while let Some((first, last)) = runs.pop() {
        let ((start, from), (end, to)) = (&points[first], &points[last]);
        let error = |at: usize| {
            let ((time, value), ends) = (&points[at], from.iter().zip(to));
            let on_line = ends.map(|(from, to)| from + (to - from) * (time - start) / (end - start));
            on_line.zip(value).zip(&ranges).map(|((line, own), range)| (line - own).abs() / range).fold(0.0, f64::max)
        };
        let worst = (first + 1..last).map(|at| (at, error(at))).max_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((at, _)) = worst.filter(|(_, error)| *error > tolerance) {
            is_kept[at] = true;
            runs.extend([(first, at), (at, last)]);
        }
    }
    points.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(point, _)| point.clone()).collect()
}
