//! The fixed steps at which a sound is smoothed.

use crate::media::RATE;

/// Samples in a sixtieth of a second.
pub const STEP: i64 = RATE as i64 / 60;

/// The last whole step before a position.
pub fn step_before(position: i64) -> i64 {
    (position - 1).div_euclid(STEP) * STEP
}

/// The position itself, and then the whole steps before it, for as long as they are after `start`.
pub fn back_from(position: i64, start: i64) -> impl Iterator<Item = i64> {
    std::iter::successors(Some(position), |it| Some(step_before(*it))).take_while(move |it| *it > start)
}

/// How many steps it takes for this much of a value to be kept at each, until less is left than an `f32` shows.
pub fn memory(keep: f32) -> usize {
    (1e-7f32.ln() / keep.ln()).ceil().max(1.0) as usize
}

/// What `s = keep * s + (1 - keep) * new` comes to at a position, for each of `width` numbers.
pub fn smoothed<Row: AsRef<[f32]>>(
    positions: impl Iterator<Item = i64>,
    keep: f32,
    width: usize,
    mut row_at: impl FnMut(i64) -> Row,
) -> Vec<f32> {
    let (mut sums, mut weight) = (vec![0.0; width], 1.0 - keep);
    for position in positions.take(memory(keep)) {
        sums.iter_mut().zip(row_at(position).as_ref()).for_each(|(sum, new)| *sum += weight * new);
        weight *= keep;
    }
    sums
}

/// Results for a number of neighbouring steps.
pub struct Memo<T>(Vec<Option<(i64, T)>>);

impl<T: Clone> Memo<T> {
    pub fn new(steps: usize) -> Self {
        // A position between two steps shares the slot of the later.
        Self(vec![None; steps + 2])
    }

    pub fn get(&mut self, position: i64, work_out: impl FnOnce() -> T) -> T {
        let index = (position - 1).div_euclid(STEP).rem_euclid(self.0.len() as i64);
        match &mut self.0[index as usize] {
            Some((known, result)) if *known == position => result.clone(),
            slot => slot.insert((position, work_out())).1.clone(),
        }
    }
}
