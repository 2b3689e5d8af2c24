//! Edits to shaders of the caller's, each beside the driver's plain compile.

use crate::Setup;
use crate::bare::Bare;
use crate::rig::*;
use fescue::build::Variant;
use std::path::Path;
use std::thread::sleep;
use std::time::Instant;

/// A Shadertoy shader with a change that makes it another program, and cannot be seen.
fn edited(text: &str, edit: usize) -> String {
    let change = format!("{}at.x{}", "sin(".repeat(edit + 1), ")".repeat(edit + 1));
    let renamed = text.replace("mainImage", "theirImage");
    format!(
        "{renamed}\nvoid mainImage(out vec4 colour, vec2 at) {{ theirImage(colour, at); colour.r += 1e-5 * {change}; }}\n"
    )
}

pub fn public(setup: Setup, bare: &Bare, folder: &Path) {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    println!("\nShaders in {}, {}x{}", folder.display(), setup.size[0], setup.size[1]);
    let titles = [
        "plain compile",
        "first frame",
        "ratio",
        "its compile",
        "full size",
        "plain frame",
        "draft draw",
        "plain draw",
    ];
    println!("{:<24}{}", "", titles.map(|title| format!("{title:>14}")).concat());
    let mut ratios = Vec::new();
    for path in paths {
        let text = std::fs::read_to_string(&path).unwrap();
        let mut rig = Rig::new(setup.size);
        rig.request.inputs.time = 3.0;
        rig.settle(plain(&build(&edited(&text, 0))));
        let mut all: Vec<_> = (1..=setup.runs).map(|edit| measure(&mut rig, bare, &edited(&text, edit))).collect();
        let medians: [f64; 8] = std::array::from_fn(|at| {
            all.sort_by(|one, other| one[at].total_cmp(&other[at]));
            all[all.len() / 2][at]
        });
        println!("{:<24}{}", path.file_stem().unwrap().display(), medians.map(|it| format!("{it:>14.1}")).concat());
        ratios.push(medians[2].ln());
    }
    println!("The ratios' geometric mean is {:.2}", (ratios.iter().sum::<f64>() / ratios.len() as f64).exp());
}

fn measure(rig: &mut Rig, bare: &Bare, text: &str) -> [f64; 8] {
    let saved = Instant::now();
    let plan = build(text).prepare(&Variant { sparse: true, ..Variant::default() }).unwrap().plan;
    rig.submit(plan.clone());
    let (frame, first, compile) = (rig.frame(), saved.elapsed(), rig.compile_time);
    let (frame, full) = (rig.refined(frame), saved.elapsed());
    let draft_draw = frame.draw_time;
    let (plain_draw, settled) = (rig.settled(frame).draw_time, saved.elapsed());
    sleep(REST);
    // llvmpipe does most of its compiling at the first draw.
    let ((), driver) = timed(|| bare.bind(&plan.passes[0].draws[0], [1, 1]).frame());
    let [driver, first, compile, full, settled, draft_draw, plain_draw] =
        [driver, first, compile, full, settled, draft_draw, plain_draw].map(|time| time.as_secs_f64() * 1e3);
    [driver, first, driver / first, compile, full, settled, draft_draw, plain_draw]
}
