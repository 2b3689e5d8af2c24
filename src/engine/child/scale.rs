//! Chooses the resolution that keeps a slow picture moving.

/// Shares of the full width.
pub const LEVELS: [f32; 5] = [1.0, 0.75, 0.5, 0.35, 0.25];
pub const SMALLEST: usize = LEVELS.len() - 1;
/// Seconds that a moving frame may take.
const BUDGET: f32 = 1.0 / 30.0;
/// After this many frames the next level up is tried again, in case it was measured at a bad moment.
const MEMORY: u32 = 120;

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

    /// Whether the full size leaves room for a heavier shader.
    pub fn is_light(&self) -> bool {
        self.seconds[0].is_some_and(|seconds| seconds < BUDGET / 2.0)
    }

    pub fn record(&mut self, level: usize, seconds: f32) {
        match self.seconds[level] {
            // What made this level slower or faster, such as the camera or the window's size, did so to all.
            Some(old) => {
                let change = 1.0 + (seconds / old - 1.0) * 0.3;
                self.seconds.iter_mut().flatten().for_each(|seconds| *seconds *= change);
            }
            None => self.seconds[level] = Some(seconds.max(1e-5)),
        }
        (self.last, self.frames) = (level, self.frames + 1);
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
        let level = (0..LEVELS.len()).find(affordable).unwrap_or(SMALLEST);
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
    fn a_picture_that_is_slow_for_its_vertices_stays_sharp() {
        assert_eq!(settles(0.02, 0.4), [1.0]);
    }
}
