//! The shader's clock. It moves only when a frame is asked for, so a shader that ignores time stops it,
//! unless it is told to coast.

use super::ClockCommand;
use crate::engine::screen::time_after;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::time::{Duration, Instant};

/// The time from one frame to the next when stepping.
pub(super) const FRAME_TIME: f64 = 1.0 / 60.0;
/// A little under a 60 Hz display's period, so that such a display sets the pace itself.
const TICK_PERIOD: Duration = Duration::from_micros(16_600);

/// How the clock runs. It is remembered with the project.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tempo {
    pub rate: f64,
    pub looping: bool,
    /// The loop's first and last second.
    pub span: [f64; 2],
}

impl Default for Tempo {
    fn default() -> Self {
        Self { rate: 1.0, looping: false, span: [0.0, 10.0] }
    }
}

impl Tempo {
    pub(super) fn looped(self) -> Option<[f64; 2]> {
        self.looping.then_some(self.span)
    }
}

#[derive(Debug, Default)]
pub struct Clock {
    pub time: f64,
    pub paused: bool,
    /// Rises with each step of feedback.
    pub ticks: u32,
    pub resets: u32,
    /// A sound file goes by it.
    pub(super) has_sound: bool,
    /// It has ticked, and that tick's frame has not come.
    awaits_frame: bool,
    /// `None` after a stop, whose length must not count.
    last_tick: Option<Instant>,
    next_tick: Option<Instant>,
    /// While it runs with no ticks: the moment that `time` is of.
    coasts_since: Option<Instant>,
    /// Something besides the editor's picture goes by it.
    is_shared: bool,
    /// The calendar stops with the clock.
    date: OnceCell<[f32; 4]>,
    /// Where running last left the time. Any other time is a jump, whatever has set it.
    ran_to: f64,
    jump: Option<f64>,
}

impl Clock {
    pub(super) fn apply(&mut self, command: ClockCommand, tempo: &mut Tempo) {
        match command {
            ClockCommand::TogglePause => self.paused = !self.paused,
            ClockCommand::Advance(frames) => {
                self.paused = true;
                self.advance(frames * FRAME_TIME, *tempo);
            }
            ClockCommand::Reset => {
                self.time = if tempo.looping { tempo.span[0] } else { 0.0 };
                self.resets += 1;
            }
            ClockCommand::SetTime(time) => self.time = time,
            ClockCommand::SetTempo(new) => *tempo = new,
        }
    }

    pub(super) fn frame_came(&mut self) {
        self.awaits_frame = false;
    }

    /// Moves on by the time since the last tick, once that tick's frame has come.
    pub(super) fn tick(&mut self, now: Instant, tempo: Tempo) {
        if self.awaits_frame {
            return;
        }
        self.awaits_frame = true;
        // Counted from when this tick was due, since each wake is a little late. At most one period is made up.
        let late = self.next_tick.map_or(Duration::ZERO, |due| now.saturating_duration_since(due));
        self.next_tick = Some(now + TICK_PERIOD.saturating_sub(late));
        let passed = self
            .last_tick
            .replace(now)
            .or(self.coasts_since.take())
            .map_or(FRAME_TIME, |last| (now - last).as_secs_f64());
        self.jump = self.take_jump();
        self.advance(passed * tempo.rate, tempo);
        self.ran_to = self.time;
    }

    /// Where it has been put since this was last asked, other than by running.
    pub(super) fn take_jump(&mut self) -> Option<f64> {
        let is_new = std::mem::replace(&mut self.ran_to, self.time) != self.time;
        is_new.then_some(self.time).or(self.jump.take())
    }

    /// Follows the speakers, whose own clock may run a little fast or slow. They tell the time in jerks, so a small
    /// difference is made up over many frames, unless it is to be `exact`.
    pub(super) fn steer(&mut self, heard: f64, exact: bool) {
        const SMALL: f64 = 0.1;
        let behind = heard - self.time;
        self.time = if exact || behind.abs() > SMALL { heard } else { self.time + 0.05 * behind };
        self.ran_to = self.time;
    }

    /// Brings the time up to date, and with `goes_on` lets it pass between ticks from now on.
    /// With `waits`, what has passed is added later.
    pub(super) fn coast(&mut self, now: Instant, tempo: Tempo, goes_on: bool, waits: bool) {
        self.is_shared = goes_on;
        let coasts = goes_on && !self.paused && self.last_tick.is_none();
        if self.coasts_since.is_some() && !waits {
            self.jump = self.take_jump();
            self.time = self.time_at(now, tempo);
            self.ran_to = self.time;
            self.coasts_since = None;
            self.date.take();
        }
        self.coasts_since = coasts.then(|| self.coasts_since.unwrap_or(now));
    }

    /// What a tick at this moment would make the time.
    pub(super) fn time_at(&self, now: Instant, tempo: Tempo) -> f64 {
        match self.last_tick.or(self.coasts_since).filter(|_| !self.paused) {
            Some(last) => time_after(self.time, (now - last).as_secs_f64() * tempo.rate, tempo.looped()),
            None => self.time,
        }
    }

    /// Year, month from 0, day from 1, seconds since midnight.
    pub fn date(&self) -> [f32; 4] {
        *self.date.get_or_init(|| {
            let now = jiff::ZonedDateTime::now();
            let seconds = now.time().duration_since(jiff::civil::Time::midnight()).as_secs_f32();
            [now.year().into(), (now.month() - 1).into(), now.day().into(), seconds]
        })
    }

    /// The earliest moment for the next tick, while the clock is running.
    pub fn next_tick(&self) -> Option<Instant> {
        self.next_tick
    }

    /// Leaves out the time from now until the next tick.
    pub(super) fn rest(&mut self) {
        self.awaits_frame = false;
        self.last_tick = None;
        self.next_tick = None;
    }

    /// For when a number has changed. If it multiplies time, the picture would strobe far from zero.
    pub(super) fn stay_near_zero(&mut self, tempo: Tempo, multiplies_time: impl FnOnce() -> bool) {
        const NEAR: f64 = 5.0;
        let may_jump = !self.paused && !self.has_sound && !self.is_shared && !tempo.looping;
        if may_jump && self.time > NEAR && multiplies_time() {
            self.time = 0.0;
        }
    }

    fn advance(&mut self, seconds: f64, tempo: Tempo) {
        self.time = time_after(self.time, seconds, tempo.looped());
        self.ticks = self.ticks.wrapping_add(1);
        self.date.take();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_scales_time_and_the_loop_wraps_it() {
        let tempo = Tempo { rate: 2.0, looping: true, span: [1.0, 4.0] };
        let start = Instant::now();
        let mut clock = Clock { time: 3.0, last_tick: Some(start), ..Clock::default() };
        clock.tick(start + Duration::from_millis(750), tempo);
        assert_eq!(clock.time, 1.5);
    }

    #[test]
    fn late_wakes_do_not_lower_the_frame_rate() {
        let (start, mut clock) = (Instant::now(), Clock::default());
        let mut tick_late_by = |milliseconds| {
            let now = clock.next_tick().unwrap_or(start) + Duration::from_millis(milliseconds);
            clock.tick(now, Tempo::default());
            clock.frame_came();
            now
        };
        let first = tick_late_by(0);
        let sixtieth = (0..60).map(|_| tick_late_by(3)).max().unwrap();
        assert!((990..=1000).contains(&(sixtieth - first).as_millis()));

        // No burst of frames follows a stall.
        let stalled = tick_late_by(500);
        tick_late_by(0);
        assert!(tick_late_by(0) - stalled > Duration::from_millis(16));
    }

    #[test]
    fn a_rest_does_not_count() {
        let start = Instant::now();
        let mut clock = Clock { last_tick: Some(start), ..Clock::default() };
        clock.rest();
        clock.tick(start + Duration::from_secs(60), Tempo::default());
        assert_eq!(clock.time, FRAME_TIME);
    }
}
