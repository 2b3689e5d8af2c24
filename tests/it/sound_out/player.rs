//! The player with no device, so that every sample and every moment is known.

use super::*;
use fescue::media::Clip;
use fescue::media::out::{Edition, Player, Transport};
use fescue::plan::sound::{BLOCK, HOP};
use std::sync::Arc;
use std::time::{Duration, Instant};

const RUNNING: Transport = Transport { rate: 1.0, looped: None };
const LATENCY: Duration = Duration::from_millis(80);

struct Rig {
    player: Player,
    start: Instant,
    played: Vec<Sample>,
}

impl Rig {
    fn new(clip: Option<Vec<Sample>>, transport: Transport) -> Self {
        let mut player = Player::default();
        let has_shader = clip.is_none();
        player.set_sources(clip.map(|samples| Arc::new(Clip::new(samples))), has_shader);
        player.set_transport(transport);
        Self { player, start: Instant::now(), played: Vec::new() }
    }

    /// By the device's own count of samples.
    fn now(&self) -> Instant {
        self.start + Duration::from_secs_f64(self.played.len() as f64 / RATE as f64)
    }

    fn play(&mut self, count: usize) {
        let mut samples = vec![[9.0; 2]; count];
        self.player.fill(&mut samples, self.now() + LATENCY);
        self.played.extend(samples);
    }

    /// Draws at most so many of the blocks that are wanted.
    fn draw(&mut self, most: usize, serial: u64, shader: impl Fn(usize) -> f32) {
        let edition = Edition { serial, values: 0 };
        for _ in 0..most {
            let Some(index) = self.player.wanted(edition) else { return };
            let block: Vec<_> = (0..BLOCK).map(|at| [shader(index as usize * HOP + at); 2]).collect();
            self.player.put(index, edition, &block);
        }
    }
}

#[test]
fn edits_at_any_moment_leave_no_gap_and_no_click() {
    // Each edit moves a slow wave to another level. It never nears 0, so a gap would show.
    let shader = |serial: u64| move |at| 0.2 + 0.1 * (serial % 2) as f32 + 0.05 * sine(100.0, at);
    for seed in 0..8 {
        let (mut rig, mut random, mut serial) = (Rig::new(None, RUNNING), fastrand::Rng::with_seed(seed), 0);
        rig.draw(99, serial, shader(serial));
        for _ in 0..100 {
            serial += u64::from(random.u8(..4) == 0);
            rig.draw(random.usize(1..4), serial, shader(serial));
            rig.play(random.usize(1..1500));
        }
        // A compile of a second, in which nothing is drawn.
        rig.draw(99, serial, shader(serial));
        rig.play(RATE);
        let played = &rig.played[2000..];
        assert!(played.iter().all(|[left, _]| *left > 0.149) && steepest(played) < 0.0015, "seed {seed}");
        assert_eq!(rig.player.missed(), 0);

        rig.draw(99, serial + 1, shader(serial + 1));
        rig.play(2 * HOP);
        let at = rig.played.len() - 1;
        assert!((rig.played[at][0] - shader(serial + 1)(at)).abs() < 1e-6, "an edit is heard within two blocks");
    }
}

#[test]
fn nothing_that_a_shader_gives_is_loud() {
    let square = |at| sine(441.0, at).signum();
    let shaders: [&dyn Fn(usize) -> f32; 5] = [
        &square,
        &|at| 1e30 * square(at),
        &|at: usize| if at.is_multiple_of(2) { f32::NAN } else { f32::INFINITY },
        &|at| at as f32,
        &|at| if at > 20_000 { f32::MAX * sine(50.0, at) } else { 0.01 },
    ];
    for (number, shader) in shaders.into_iter().enumerate() {
        let mut rig = Rig::new(None, RUNNING);
        rig.draw(99, 0, shader);
        rig.play(RATE);
        assert!(rig.played.as_flattened().iter().all(|level| level.is_finite()));
        assert!(peak(&rig.played[1000..]) <= 0.401, "shader {number}: {}", peak(&rig.played[1000..]));
    }
}

#[test]
fn a_start_waits_for_its_first_block_and_a_late_one_is_counted() {
    let mut rig = Rig::new(None, RUNNING);
    rig.player.seek(2.0);
    rig.play(5000);
    let heard = rig.player.heard(rig.now()).unwrap();
    assert!(heard.is_waiting && heard.time == 2.0 && peak(&rig.played) == 0.0);
    rig.draw(3, 0, |at| at as f32 / 1e6);
    rig.play(2000);
    assert!((rig.played[6999][0] - (2 * RATE + 1999) as f32 / 1e6).abs() < 1e-6);
    rig.play(3 * HOP);
    assert!(rig.player.missed() > 0 && steepest(&rig.played) < 0.002);
}

#[test]
fn a_file_follows_the_clock_through_a_loop_a_seek_and_a_pause() {
    let ramp = |seconds: f64| (seconds / 4.0) as f32;
    let clip = (0..3 * RATE).map(|at| [ramp(at as f64 / RATE as f64); 2]).collect();
    let mut rig = Rig::new(Some(clip), Transport { rate: 2.0, looped: Some([1.0, 2.0]) });
    let agrees = |rig: &Rig, seconds: f64| {
        let at_the_ear = rig.played[rig.played.len() - (LATENCY.as_secs_f64() * RATE as f64) as usize][0];
        let heard = rig.player.heard(rig.now()).unwrap().time;
        assert!((heard - seconds).abs() < 1e-4 && (at_the_ear - ramp(seconds)).abs() < 1e-4, "{heard}, {at_the_ear}");
    };
    rig.player.seek(1.5);
    rig.play(RATE / 2);
    agrees(&rig, 1.34);
    rig.player.seek(1.1);
    rig.play(RATE / 5);
    agrees(&rig, 1.34);

    rig.player.set_transport(Transport::default());
    rig.play(RATE / 10);
    assert_eq!((rig.player.heard(rig.now()), rig.played.last()), (None, Some(&[0.0; 2])));
    assert!(steepest(&rig.played) < 0.005);
}

#[test]
fn a_loops_start_is_drawn_before_its_end_is_played() {
    let mut rig = Rig::new(None, Transport { rate: 1.0, looped: Some([10.0, 13.0]) });
    rig.player.seek(12.5);
    rig.draw(99, 0, |_| 0.25);
    rig.play(RATE);
    assert!(rig.played[2000..].iter().all(|[left, _]| (left - 0.25).abs() < 1e-4));
}
