//! The child's scheduling, with no thread, clock or OpenGL.

mod fake;
mod world;

use super::queue::{LANES, PAUSE};
use crate::engine::seeds::for_each_seed;
use crate::engine::{Mapping, Show};
use fake::{Quality, Shader};
use fastrand::Rng;
use std::time::Duration;
use world::World;

fn shader(number: u64, milliseconds: u64) -> Shader {
    let cost = Duration::from_millis(milliseconds);
    Shader { number, quality: Quality::Good, animated: false, stateful: false, draft: None, cost }
}

/// One of few, so that some are cached and some come twice in a row.
fn any_shader(random: &mut Rng) -> Shader {
    let number = random.u64(0..24);
    let quality = [Quality::Good, Quality::DoesNotCompile, Quality::Good, Quality::Loops][number as usize % 4];
    let milliseconds = [2, 60, 400][number as usize % 3];
    let drafts = [None, Some(Quality::Good), Some(Quality::Loops), Some(Quality::DoesNotCompile), Some(Quality::Good)];
    let (animated, stateful, draft) = (number % 5 < 2, number.is_multiple_of(7), drafts[number as usize / 5]);
    Shader { quality, animated, stateful, draft, ..shader(number, milliseconds) }
}

/// Gives the newest shader of the last epoch, if that has one.
fn live_at_random(world: &mut World, random: &mut Rng) -> Option<Shader> {
    let mut newest = None;
    let steps = random.usize(1..250);
    let opengl_starts = random.usize(0..steps.min(10));
    world.change(|_| {});
    for step in 0..steps {
        if step == opengl_starts {
            world.start();
        }
        match random.u32(0..60) {
            0 => {
                world.open();
                newest = None;
            }
            1..=7 => world.submit(*newest.insert(any_shader(random)), random.u8(..4) == 0),
            8 => newest.into_iter().for_each(|same| world.submit(same, random.bool())),
            9 => world.warm(any_shader(random)),
            10..=13 => world.tick(),
            14 | 15 => world.change(|request| _ = request.inputs.values.insert("knob".into(), vec![random.f64()])),
            16 => world.change(|request| request.view.look.mapping = Mapping::Range([0.0, random.f64()])),
            17 => world.change(|request| request.view.show = [Show::Colour, Show::Buffer(0)][random.usize(..2)]),
            18 => world.change(|request| request.hidden = random.u8(..3) == 0),
            19 | 20 => world.change(|request| request.queries.hover = Some([random.u32(..64), 0])),
            21..=32 => _ = world.finish_job(random.usize(..LANES.len())),
            33..=35 => _ = world.fire_timer(),
            36..=40 => world.now += Duration::from_millis(random.u64(..200)),
            41..=43 => world.settle(),
            _ => _ = world.run_drawer(),
        }
        assert!(!(world.queue.pulse().idle && world.is_busy()), "the client would stop watching a busy child");
    }
    newest
}

#[test]
fn in_any_order_of_events_the_picture_settles_on_what_was_asked_last() {
    let mut fallbacks = 0;
    for_each_seed(2000, |random| {
        let mut world = World::new();
        let newest = live_at_random(&mut world, random);
        // Any order would make up for a lost wake-up, so there is none unless it is needed.
        if world.request.hidden {
            world.change(|request| request.hidden = false);
        }
        world.settle();
        assert!(world.queue.pulse().idle, "the client would ping for ever");
        let Some(newest) = newest else { return };

        let (serial, faults) = world.checks.last().expect("the newest plan is checked");
        assert_eq!((*serial, faults.is_empty()), (world.id.serial, newest.quality == Quality::Good));
        let last = world.frames.last().filter(|frame| frame.goal.wanted.id.epoch == world.id.epoch);
        if newest.quality != Quality::Good && last.is_none() {
            return;
        }
        // The newest plan is shown; if it is bad, a good one of its epoch keeps running.
        let last = last.expect("the newest plan is shown");
        let (shown, asked) = (&last.goal.wanted, &world.request);
        assert_eq!(last.scale, 1.0, "a still picture is at full size");
        assert!(!shown.plan.is_draft, "the picture settles on a draft");
        assert_eq!(shown.request.inputs.values, asked.inputs.values);
        assert!(!last.goal.key.uses.clock || shown.request.ticks == asked.ticks);
        assert!(last.goal.key.show == Show::Colour || shown.request.view.look == asked.view.look);
        if newest.quality == Quality::Good {
            assert_eq!((shown.id, last.goal.key.show), (world.id, asked.view.show));
            assert_eq!(world.answered.as_ref(), Some(&asked.queries));
        } else {
            fallbacks += 1;
        }
    });
    assert!(fallbacks > 100, "the runs are too tame: {fallbacks}");
}

/// At rest, with this shader shown.
fn showing(shader: Shader) -> World {
    let mut world = World::new();
    world.start();
    world.change(|_| {});
    world.submit(shader, false);
    world.settle();
    world
}

/// The scales of the frames that follow a submission, made after a pause.
fn scales_after(world: &mut World, shader: Shader, quiet: bool) -> Vec<f32> {
    let before = world.frames.len();
    world.now += Duration::from_secs(1);
    world.submit(shader, quiet);
    world.settle();
    world.frames[before..].iter().map(|frame| frame.scale).collect()
}

#[test]
fn a_small_frame_comes_first_only_where_it_helps() {
    let mut world = showing(shader(1, 400));
    assert_eq!(scales_after(&mut world, shader(2, 400), false), [0.25, 1.0]);
    assert_eq!(scales_after(&mut world, shader(3, 400), true), [1.0], "a quiet plan does not flicker");
    assert_eq!(scales_after(&mut world, shader(4, 2), false), [0.25, 1.0]);
    assert_eq!(scales_after(&mut world, shader(5, 2), false), [1.0], "a light shader follows a light one");
    assert_eq!(scales_after(&mut world, shader(6, 400), false), [0.25, 1.0], "a heavy one fails its trial");
    assert_eq!(scales_after(&mut world, shader(6, 400), false), [1.0]);
    assert!(!world.frames.last().unwrap().drawn, "the same picture is not drawn again");
}

#[test]
fn a_very_slow_shader_is_glimpsed_before_its_smallest_frame() {
    let mut world = showing(shader(1, 2000));
    assert_eq!(scales_after(&mut world, shader(2, 2000), false), [0.125, 0.25, 1.0]);
    assert_eq!(scales_after(&mut world, shader(3, 100), false), [0.125, 0.25, 1.0]);
    assert_eq!(scales_after(&mut world, shader(4, 100), false), [0.25, 1.0]);
}

#[test]
fn a_draft_is_shown_first_and_the_plain_program_is_compiled_only_in_a_pause() {
    let slow = |number| Shader { draft: Some(Quality::Good), ..shader(number, 100) };
    let mut world = showing(shader(1, 100));
    for number in 2..10 {
        world.submit(slow(number), false);
        while world.finish_job(0) || world.finish_job(1) || world.run_drawer() {}
        world.now += PAUSE / 2;
        world.fire_timer();
        let shown = &world.frames.last().unwrap().goal.wanted.plan;
        assert_eq!((shown.shader.number, shown.is_draft), (number, true));
        assert!(world.jobs.iter().all(Option::is_none), "a plain compile begins while the user types");
    }
    world.settle();
    let kinds = |world: &World, from: usize| -> Vec<_> {
        world.frames[from..].iter().map(|frame| (frame.scale, frame.goal.wanted.plan.is_draft)).collect()
    };
    assert_eq!(kinds(&world, world.frames.len() - 2), [(1.0, true), (1.0, false)], "it takes over with no flicker");

    scales_after(&mut world, slow(10), false);
    let before = world.frames.len();
    scales_after(&mut world, slow(9), false);
    assert_eq!(kinds(&world, before), [(0.25, false), (1.0, false)], "what is compiled needs no draft");
}

#[test]
fn frames_and_answers_keep_coming_through_a_drag_that_never_pauses() {
    let mut world = showing(Shader { stateful: true, ..shader(1, 400) });
    let (before, started) = (world.frames.len(), world.now);
    let mut answers = 0;
    for step in 0..100 {
        world.change(|request| _ = request.inputs.values.insert("knob".into(), vec![step.into()]));
        let was_answered = world.answered.is_some();
        world.run_drawer();
        answers += usize::from(!was_answered && world.answered.is_some());
    }
    let possible = ((world.now - started).as_millis() / 400) as usize;
    assert!(possible >= 10 && world.frames.len() - before == possible && answers >= possible - 1);
}

#[test]
fn work_is_stale_only_while_it_holds_up_something_newer() {
    let compile_is_stale = |world: &World| world.queue.pulse().compiling.unwrap().stale;
    let mut world = showing(shader(1, 400));
    world.submit(shader(2, 2), false);
    world.finish_job(1);
    world.submit(shader(3, 2), false);
    world.finish_job(1);
    world.finish_job(1);
    assert!(!compile_is_stale(&world), "the other compiler was free");
    world.submit(shader(4, 2), false);
    assert!(compile_is_stale(&world), "its second part waits behind the compile for plan 2");

    let mut world = showing(shader(1, 400));
    world.change(|request| request.resets += 1);
    world.run_drawer();
    assert!(!world.queue.pulse().drawing.unwrap().stale);
    world.open();
    assert!(world.queue.pulse().drawing.unwrap().stale);
}
