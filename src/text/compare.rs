//! Finds where two texts differ, on the window's thread, in a time that grows only with their length.
//!
//! An exact comparison costs the square of the number of differences. So long texts are first cut at the pieces that
//! each holds just once, and a stretch between them that has too little in common counts as replaced whole.

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffTag};
use std::ops::Range;
use std::time::{Duration, Instant};

/// So many pieces are compared exactly, in one go.
const SHORT: usize = 256;
/// So few differences cost nothing.
const FEW: usize = 8;
/// Landmarks that are rarer than one in so many pieces are chance, and would carry the caret far away.
const SPARSE: usize = 50;
/// For long stretches that repeat the same pieces in another order, whose cost cannot be told beforehand.
const PATIENCE: Duration = Duration::from_millis(10);

/// A stretch of the old text, and the stretch of the new that takes its place.
pub type Difference = (Range<usize>, Range<usize>);

/// What one job may still spend on exact comparisons.
pub struct Effort {
    /// In squared differences.
    steps: usize,
    deadline: Option<Instant>,
}

impl Default for Effort {
    fn default() -> Self {
        Self { steps: 100_000, deadline: None }
    }
}

impl Effort {
    /// The stretches that differ, as bytes of the joined pieces.
    pub fn differences(&mut self, old: &[&str], new: &[&str]) -> Vec<Difference> {
        let (from, to) = without_common_ends(old, new, (0..old.len(), 0..new.len()));
        let cuts = if from.len() + to.len() > SHORT { landmarks(&old[from.clone()], &new[to.clone()]) } else { vec![] };
        let cuts = cuts.into_iter().map(|(a, b)| (from.start + a, to.start + b)).chain([(from.end, to.end)]);
        let (mut found, mut start) = (Vec::new(), (from.start, to.start));
        for cut in cuts {
            self.compare(old, new, without_common_ends(old, new, (start.0..cut.0, start.1..cut.1)), &mut found);
            start = (cut.0 + 1, cut.1 + 1);
        }
        let (mut in_old, mut in_new) = (bytes_of(old), bytes_of(new));
        found.into_iter().map(|(from, to)| (in_old(from), in_new(to))).collect()
    }

    fn compare(&mut self, old: &[&str], new: &[&str], (from, to): Difference, found: &mut Vec<Difference>) {
        let size = from.len() + to.len();
        let (gone, come) = (&old[from.clone()], &new[to.clone()]);
        let least = if gone.is_empty() || come.is_empty() { size } else { unmatched(gone, come) };
        let cost = if least <= FEW { 0 } else { least.saturating_mul(least) };
        if least == size || cost > self.steps {
            return found.extend((size > 0).then_some((from, to)));
        }
        self.steps -= cost;
        let deadline = (size > SHORT).then(|| *self.deadline.get_or_insert_with(|| Instant::now() + PATIENCE));
        let (mut a, mut b) = (from.start..from.start, to.start..to.start);
        for operation in similar::capture_diff_slices_deadline(Algorithm::Myers, gone, come, deadline) {
            let (tag, gone, come) = operation.as_tag_tuple();
            (a, b) = (a.end..a.end + gone.len(), b.end..b.end + come.len());
            found.extend((tag != DiffTag::Equal).then(|| (a.clone(), b.clone())));
        }
    }
}

pub fn without_common_ends<T: PartialEq>(old: &[T], new: &[T], (from, to): Difference) -> Difference {
    let (old, new) = (&old[from.clone()], &new[to.clone()]);
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    (from.start + head..from.end - tail, to.start + head..to.end - tail)
}

/// Turns ranges of pieces, which must come in order, into ranges of bytes.
fn bytes_of(pieces: &[&str]) -> impl FnMut(Range<usize>) -> Range<usize> {
    let (mut done, mut bytes) = (0, 0);
    move |range| {
        let [start, end] = [range.start, range.end].map(|at| {
            bytes += pieces[std::mem::replace(&mut done, at)..at].iter().map(|piece| piece.len()).sum::<usize>();
            bytes
        });
        start..end
    }
}

/// For each piece and each side: how often it occurs, and where last.
fn tally<'a>(old: &[&'a str], new: &[&'a str]) -> FxHashMap<&'a str, [(usize, usize); 2]> {
    let mut tally = FxHashMap::<_, [(usize, usize); 2]>::default();
    tally.reserve(old.len() + new.len());
    for (side, pieces) in [old, new].into_iter().enumerate() {
        for (at, piece) in pieces.iter().enumerate() {
            let seen = &mut tally.entry(*piece).or_default()[side];
            *seen = (seen.0 + 1, at);
        }
    }
    tally
}

/// How many pieces the other side has no match for. There are at least so many differences.
fn unmatched(old: &[&str], new: &[&str]) -> usize {
    tally(old, new).values().map(|[old, new]| old.0.abs_diff(new.0)).sum()
}

/// The places of pieces that each side holds once: as many of them as come in the same order in both.
fn landmarks(old: &[&str], new: &[&str]) -> Vec<(usize, usize)> {
    let once = tally(old, new).into_values().filter(|[old, new]| (old.0, new.0) == (1, 1));
    let mut pairs: Vec<_> = once.map(|[old, new]| (old.1, new.1)).collect();
    pairs.sort_unstable();
    // The last pair of the best run of each length, and each pair's forerunner in its run.
    let (mut ends, mut before) = (Vec::<usize>::new(), Vec::new());
    for (at, pair) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < pair.1);
        before.push(ends[..length].last().copied());
        if length == ends.len() { ends.push(at) } else { ends[length] = at }
    }
    let last = ends.last().copied().filter(|_| ends.len() * SPARSE >= old.len().min(new.len()));
    let mut run: Vec<_> = std::iter::successors(last, |&at| before[at]).map(|at| pairs[at]).collect();
    run.reverse();
    run
}
