//! Moving the probe, compiling for it, and typing beside X-ray.

use crate::rig::*;
use crate::{Setup, shaders};
use fescue::build::{Build, Probe, Subject, Variant};
use fescue::engine::client::Event;
use fescue::engine::{Look, Queries, Show, Thumbnail};
use fescue::plan::{Plan, Reading};
use fescue::source::Place;
use std::thread::sleep;
use std::time::Instant;

const XRAY_LINES: usize = 50;

fn probing(build: &Build, places: &[Place]) -> (Plan, Vec<Reading>) {
    let probes = places.iter().map(|place| Probe::from(Subject::Code(place.clone()))).collect();
    let prepared = build.prepare(&Variant { probes, ..Variant::default() }).unwrap();
    (prepared.plan, prepared.readings.into_iter().flatten().collect())
}

/// The assignments of the last screenful, the last first.
fn lines(build: &Build, text: &str) -> Vec<Place> {
    build.assignments(&Place::new(NAME, 0..text.len())).into_iter().rev().take(XRAY_LINES).collect()
}

pub fn probes(setup: Setup) {
    let (mut table, mut rig) = (Table::new("probes on the raymarcher", setup), Rig::new(setup.size));
    rig.settle(plain(&build(&shaders::small(0, 0.5, false))));
    for run in 0..setup.runs {
        let text = shaders::raymarcher(run as u64, 0.5, false);
        let build = build(&text);
        let lines = lines(&build, &text);
        rig.request.view.show = Show::Colour;
        let colour = rig.settle(plain(&build));
        let compile = rig.compile_time;
        table.time("the colour's compile", compile);

        // Somewhere new: every part of a statement is wrapped, so that the caret can then move among them.
        let (plan, readings) = probing(&build, &build.statement_parts(&lines[run % 16]));
        rig.request.view.show = Show::Value(readings[0]);
        rig.settle(plan);
        table.time("a probe's compile", rig.compile_time);
        table.number("ratio", rig.compile_time.div_duration_f64(compile));

        rig.request.view.show =
            Show::Value(Reading { pick: fescue::plan::Pick::Nth(1), ..readings[readings.len() - 1] });
        let moved = Instant::now();
        rig.send();
        let frame = rig.frame();
        table.time("moving the probe: first frame", moved.elapsed());
        rig.refined(frame);
        table.time("moving the probe: full size", moved.elapsed());
        table.time("one plain frame, full size", colour.draw_time);

        rig.request.view.look.contours ^= true;
        rig.send();
        table.time("changing the look", timed(|| rig.frame()).1);
        rig.request.view.look = Look::default();
    }
    rig.request.view.show = Show::Colour;
    for run in 0..setup.runs * 2 {
        let text = shaders::raymarcher(1000 + run as u64, 0.5, false);
        let (build, xray) = (build(&text), run % 2 == 1);
        let (plan, readings) = probing(&build, &if xray { lines(&build, &text) } else { Vec::new() });
        let thumbnails = readings.iter().map(|&reading| Thumbnail { reading, look: Look::default(), height: 32 });
        rig.request.queries = Queries { thumbnails: thumbnails.collect(), ..Queries::default() };
        let typed = Instant::now();
        rig.submit(plan);
        let frame = rig.frame();
        table.time(
            if xray { "an edit's first frame, X-ray on" } else { "an edit's first frame, X-ray off" },
            typed.elapsed(),
        );
        let frame = rig.refined(frame);
        if xray {
            (0..readings.len()).for_each(|_| rig.until(|event| matches!(event, Event::Thumbnail { .. }).then_some(())));
            table.time(&format!("its {} thumbnails", readings.len()), typed.elapsed());
        }
        rig.settled(frame);
        sleep(REST);
    }
}
