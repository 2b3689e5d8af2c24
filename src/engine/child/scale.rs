//! Chooses the resolution that keeps a slow picture moving.

/// Shares of the full width.
pub const LEVELS: [f32; 6] = [1.0, 0.75, 0.5, 0.35, 0.25, 0.125];
/// The smallest at which a picture stays, or moves.
pub const SMALLEST: usize = LEVELS.len() - 2;
/// Only for the first sight of new programs, where even the smallest frame would keep the user waiting.
pub const GLIMPSE: usize = LEVELS.len() - 1;
/// Seconds that a moving frame may take.
const BUDGET: f32 = 1.0 / 30.0;
/// After this many frames the next level up is tried again, in case it was measured at a bad moment.
const MEMORY: u32 = 120;

/// How many sets of programs have their costs remembered.
const REMEMBERED: usize = 8;

/// Costs by the ids of the programs. The selected set is last.
#[derive(Default)]
pub struct CostHistory(Vec<(Vec<u64>, Costs)>);

impl CostHistory {
    /// Whether the selected set leaves room, at the full size, for a heavier shader.
    pub fn last_was_light(&self) -> bool {
        self.0.last().and_then(|(_, costs)| costs.seconds[0]).is_some_and(|seconds| seconds < BUDGET / 2.0)
    }

    /// Whether the selected set is slow even at the smallest size, and its pixels are to blame.
    pub fn last_was_heavy(&self) -> bool {
        let Some((_, costs)) = self.0.last() else { return false };
        let Some(smallest) = costs.predict(SMALLEST) else { return false };
        let grows = costs.seconds[0].is_none_or(|full| full > smallest * 4.0);
        smallest > BUDGET * 0.75 && grows && costs.seconds[GLIMPSE].is_none_or(|glimpse| glimpse < smallest * 0.7)
    }

    /// Programs that are `like_the_last` start with its costs.
    pub fn select(&mut self, programs: Vec<u64>, like_the_last: bool) -> &Costs {
        let costs = match self.0.iter().position(|(known, _)| *known == programs) {
            Some(index) => self.0.remove(index).1,
            None if like_the_last => self.0.last().map(|(_, costs)| costs.clone()).unwrap_or_default(),
            None => Costs::default(),
        };
        self.0.drain(..self.0.len().saturating_sub(REMEMBERED));
        self.0.push((programs, costs));
        &self.0[self.0.len() - 1].1
    }

    /// Most edits leave the cost as it was. Where a first frame says so, the picture need not climb the levels again.
    pub fn record(&mut self, level: usize, seconds: f32) {
        if let [.., (_, before), (_, selected)] = &mut self.0[..]
            && selected.is_empty()
            && before.seconds[level].is_some_and(|old| (0.6..1.5).contains(&(seconds / old)))
        {
            *selected = before.clone();
        } else if let Some((_, selected)) = self.0.last_mut() {
            selected.record(level, seconds);
        }
    }
}

/// What frames of one set of programs have cost.
#[derive(Clone, Default)]
pub struct Costs {
    seconds: [Option<f32>; LEVELS.len()],
    last: usize,
    frames: u32,
}

impl Costs {
    pub fn is_empty(&self) -> bool {
        self.frames == 0
    }

    fn record(&mut self, level: usize, seconds: f32) {
        match self.seconds[level] {
            // What made this level slower or faster, such as the camera or the window's size, did so to all.
            Some(old) => {
                let change = 1.0 + (seconds / old - 1.0) * 0.3;
                self.seconds.iter_mut().flatten().for_each(|seconds| *seconds *= change);
            }
            None => self.seconds[level] = Some(seconds.max(1e-5)),
        }
        self.last = level;
        self.frames += 1;
        if level > 0 && self.frames.is_multiple_of(MEMORY) {
            self.seconds[level - 1] = None;
        }
    }

    /// From the nearest level that has been measured, as if only pixels cost anything.
    fn predict(&self, level: usize) -> Option<f32> {
        let measured = (0..LEVELS.len()).filter_map(|other| Some((other, self.seconds[other]?)));
        let (nearest, seconds) = measured.min_by_key(|(other, _)| other.abs_diff(level))?;
        Some(seconds * (LEVELS[level] / LEVELS[nearest]).powi(2))
    }

    pub fn choose(&self) -> usize {
        // Where vertices take the time, fewer pixels would blur the picture and gain nothing.
        let allowed = BUDGET.max(self.seconds[SMALLEST].unwrap_or(0.0) * 1.4);
        let affordable = |&level: &usize| {
            let margin = if level < self.last { 0.8 } else { 1.0 };
            self.predict(level).is_some_and(|seconds| seconds <= allowed * margin)
        };
        let level = (0..=SMALLEST).find(affordable).unwrap_or(SMALLEST);
        let untried_above = level > 0 && self.seconds[level].is_some() && self.seconds[level - 1].is_none();
        level - usize::from(untried_above)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The levels of the last 20 of 60 frames, for a shader with these costs at full size.
    fn settles(pixels: f32, vertices: f32) -> Vec<f32> {
        let mut costs = Costs::default();
        let frame = |_| {
            let level = costs.choose();
            costs.record(level, vertices + pixels * LEVELS[level].powi(2));
            LEVELS[level]
        };
        let mut levels: Vec<_> = (0..60).map(frame).collect();
        assert_eq!(levels[0], 0.25);
        levels.drain(..40);
        levels.dedup();
        levels
    }

    #[test]
    fn the_scale_settles_at_the_largest_that_keeps_the_rate() {
        assert_eq!(settles(0.005, 0.001), [1.0]);
        assert_eq!(settles(0.1, 0.0), [0.5]);
        assert_eq!(settles(2.0, 0.0), [0.25]);
    }

    #[test]
    fn an_edit_that_costs_the_same_goes_straight_back_to_its_scale() {
        let mut history = CostHistory::default();
        let mut frame = |program, seconds: f32| {
            let level = history.select(vec![program], false).choose();
            history.record(level, seconds * LEVELS[level].powi(2) + 0.002);
            LEVELS[level]
        };
        assert_eq!((0..20).map(|_| frame(1, 0.04)).last(), Some(0.75));
        assert_eq!([frame(2, 0.04), frame(2, 0.04)], [0.25, 0.75]);
        assert!((0..5).all(|_| frame(3, 0.9) <= 0.35));
    }

    #[test]
    fn a_picture_that_is_slow_for_its_vertices_stays_sharp() {
        assert_eq!(settles(0.02, 0.4), [1.0]);
    }
}
