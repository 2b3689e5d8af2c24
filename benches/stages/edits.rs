//! From a saved file to a frame in the window's hands.

use crate::bare::Bare;
use crate::rig::*;
use crate::{Setup, shaders};
use fescue::build::{LiveNumbers, Variant};
use fescue::engine::client::Event;
use fescue::project::{Watcher, read_text};
use std::sync::mpsc::channel;
use std::thread::sleep;
use std::time::{Duration, Instant};

pub fn launch(setup: Setup) {
    let mut table = Table::new("launch", setup);
    for run in 0..setup.runs {
        let (plan, started) = (plain(&build(&shaders::small(run as u64, 0.5, false))), Instant::now());
        let mut rig = Rig::new(setup.size);
        rig.submit(plan);
        rig.until(|event| matches!(event, Event::Started(_)).then_some(()));
        table.time("to OpenGL", started.elapsed());
        rig.frame();
        table.time("to the first frame", started.elapsed());
        table.time("the engine's CPU time", rig.cpu_time());
        if run == 0 {
            sleep(Duration::from_secs(2));
            let before = rig.cpu_time();
            sleep(Duration::from_secs(2));
            table.number("its CPU with a still picture, % of a core", (rig.cpu_time() - before).as_secs_f64() * 50.0);
        }
    }
}

pub fn edits(setup: Setup, bare: &Bare) {
    let folder = tempfile::tempdir().unwrap();
    let (path, (changed, changes)) = (folder.path().join(NAME), channel());
    let mut watcher = Watcher::new(move |event| _ = changed.send(event));
    watcher.set_paths(std::slice::from_ref(&path));
    for (name, shader) in shaders::BOTH {
        for numbers in [false, true] {
            let mut table =
                Table::new(&format!("{name}, {} changed", if numbers { "a number" } else { "code" }), setup);
            let (mut rig, mut live) = (Rig::new(setup.size), LiveNumbers::default());
            // The first save starts the engine, and the first changed number compiles.
            for run in 0..setup.runs + 2 {
                let text =
                    if numbers { shader(0, 0.5 + run as f32 / 1000.0, false) } else { shader(run as u64, 0.5, false) };
                changes.try_iter().for_each(drop);
                let (cpu, saved) = (rig.cpu_time(), Instant::now());
                std::fs::write(&path, text).unwrap();
                while watcher.take_changes(Instant::now()).is_empty() {
                    watcher.notice(changes.recv().unwrap());
                }
                let watch = saved.elapsed();
                let (text, read) = timed(|| read_text(&path).unwrap());
                let (build, parse) = timed(|| build(&text));
                let (prepared, rewrite) = timed(|| {
                    let live = if live.follow(&build) { live.set() } else { Vec::new() };
                    build.prepare(&Variant { live, ..Variant::default() }).unwrap()
                });
                rig.submit(prepared.plan);
                let (frame, first, cpu) = (rig.frame(), saved.elapsed(), rig.cpu_time() - cpu);
                let (draw, copy, scale) = (frame.draw_time, frame.copy_time, frame.scale);
                let (frame, full) = (rig.refined(frame), saved.elapsed());
                rig.settled(frame);
                let settled = saved.elapsed();
                sleep(REST);
                if run < 2 {
                    continue;
                }
                let stages = [
                    ("watch", watch),
                    ("read", read),
                    ("parse", parse),
                    ("rewrite", rewrite),
                    ("compile", rig.compile_time),
                    ("draw", draw),
                    ("copy", copy),
                ];
                stages.iter().for_each(|&(name, time)| table.time(name, time));
                table.time(
                    "show (messages, and the window's copy)",
                    first.saturating_sub(stages.iter().map(|stage| stage.1).sum()),
                );
                table.time("first frame", first);
                table.number("its scale", scale.into());
                table.time("full size", full);
                table.time("the plain program's frame", settled);
                table.time("the engine's CPU time to the first frame", cpu);
                if !numbers {
                    let size = setup.size.map(|side| (side as f32 * scale) as u32);
                    let plan = plain(&build);
                    let ((), driver) = timed(|| bare.bind(&plan.passes[0].draws[0], size).frame());
                    table.time("the bare driver, to that frame", driver);
                    table.number("all that Fescue adds", (first.as_secs_f64() - driver.as_secs_f64()) * 1e3);
                }
            }
        }
    }
}

pub fn frames(setup: Setup, bare: &Bare) {
    for (name, shader) in shaders::BOTH {
        let mut table = Table::new(&format!("{name}, running"), setup);
        let (mut rig, plan) = (Rig::new(setup.size), plain(&build(&shader(0, 0.5, true))));
        let bound = bare.bind(&plan.passes[0].draws[0], setup.size);
        bound.frame();
        rig.request.scale = Some(1.0);
        rig.settle(plan.clone());
        let mut window = vec![0; (setup.size[0] * setup.size[1]) as usize];
        for _ in 0..setup.runs * 3 {
            rig.tick();
            let (mut frame, whole) = timed(|| rig.frame());
            let ((), handed_over) = timed(|| std::mem::take(&mut frame.picture).move_into(&mut window));
            let ((), least) = timed(|| bound.frame());
            table.time("a settled frame: draw", frame.draw_time);
            table.time("the same on bare OpenGL", least);
            table.number("ratio", frame.draw_time.div_duration_f64(least));
            table.time("copy", frame.copy_time);
            table.time("from request to frame", whole);
            table.time("into the window's image", handed_over);
            table.time("all but the draw", whole + handed_over - frame.draw_time);
        }
        rig.request.scale = None;
        for run in 1..=setup.runs {
            // Like the window, it asks for at most 60 frames a second.
            let next = |rig: &mut Rig| {
                let started = Instant::now();
                rig.tick();
                let frame = rig.any_frame();
                sleep(Duration::from_micros(16_667).saturating_sub(started.elapsed()));
                (frame, started.elapsed())
            };
            let (frame, usual) = (0..20).map(|_| next(&mut rig)).last().unwrap();
            rig.submit(plain(&build(&shader(run as u64, 0.5, true))));
            let (serial, mut longest) = (rig.serial, Duration::ZERO);
            let submitted = Instant::now();
            loop {
                let (frame, gap) = next(&mut rig);
                longest = longest.max(gap);
                if frame.of.serial == serial {
                    break;
                }
            }
            table.number("the scale that keeps it moving", frame.scale.into());
            table.time("from frame to frame", usual);
            table.time("the longest gap during a compile", longest);
            table.time("that compile, to its first frame", submitted.elapsed());
        }
    }
}

pub fn reloads(setup: Setup) {
    let (mut table, mut rig) = (Table::new("1,000 reloads", setup), Rig::new(setup.size));
    for run in 1..=1000 {
        rig.submit(plain(&build(&shaders::small(run, 0.5 + run as f32 / 4000.0, false))));
        let frame = rig.frame();
        if [100, 250, 500, 1000].contains(&run) {
            table.number(&format!("GL objects after {run}"), frame.objects as f64);
            table.number(&format!("resident MiB after {run}"), rig.usage().map_or(f64::NAN, |(resident, _)| resident));
        }
    }
}
