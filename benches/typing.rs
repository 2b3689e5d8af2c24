//! What a keystroke and a scroll cost the window's thread: the edit, the journal's hand-over, layout and triangles.
//! And what the help costs that it works out: completion, hover, search, rename, and the generated GLSL.
//!
//! Run with `cargo bench --bench typing`.

use eframe::egui::{
    Context, Event, Modifiers, MouseWheelSource, MouseWheelUnit, Pos2, RawInput, Rect, TouchPhase, vec2,
};
use fescue::build::{Build, Options};
use fescue::language;
use fescue::source::{MemoryFiles, Place};
use fescue::text::Query;
use fescue::ui::documents::{CodePane, banners};
use fescue::ui::editor::Decorations;
use fescue::workspace::{self, Builder, Effect, ProjectCommand, TextCommand, Workspace};
use std::hint::black_box;
use std::time::Instant;

const ROUNDS: usize = 200;

fn function(index: usize) -> String {
    format!(
        "vec3 f{index}(vec2 p) {{
    // 草 sways
    p += vec2(0.5, 0.25) * sin(p.yx * 3.0);
    return vec3(0.2, 0.6, 0.1) * length(p);
}}
"
    )
}

fn main() -> std::io::Result<()> {
    keys_and_scrolling()?;
    help();
    Ok(())
}

fn help() {
    const MAIN: &str =
        "void main() { vec3 c = f0(gl_FragCoord.xy); gl_FragColor = vec4(smoothstep(0.0, 1.0, c), 1.0); }";
    let functions = |indices: std::ops::Range<usize>| indices.map(function).collect::<String>();
    let library = (0..200).map(|file| (format!("lib/{file}.glsl"), functions(file * 5..file * 5 + 5)));
    let library: Vec<_> = library.collect();
    let includes: String = library.iter().map(|(name, _)| format!("#include \"{name}\"\n")).collect();
    let shaders = [("30 lines", functions(0..6)), ("3,000 lines", functions(0..600)), ("200 includes", includes)];

    let titles = ["complete f", "complete .", "hover", "search", "rename", "generated"];
    println!("\n{:<16}{}", "ms, median", titles.map(|title| format!("{title:>12}")).concat());
    for (name, head) in shaders {
        let text = head + MAIN;
        let files = library.iter().map(|(name, text)| (&**name, &**text)).chain([("a.frag", &*text)]);
        let build = Build::new(&["a.frag".into()], &Options::default(), &MemoryFiles::new(files));
        let after = |code: &str| text.rfind(code).map(|at| at + code.len()).map(|at| Place::new("a.frag", at..at));
        let [call, dot, built_in] =
            ["c = f", "gl_FragCoord.", "smooth"].map(|code| after(code).expect("it is in MAIN"));
        let query = Query { text: "E".into(), ..Query::default() };
        let times = [
            median(|| language::complete(&build, &call).is_some_and(|list| !list.items.is_empty())),
            median(|| language::complete(&build, &dot).is_some_and(|list| !list.items.is_empty())),
            median(|| language::hover(&build, &built_in).is_some()),
            median(|| query.find(&text).is_ok_and(|found| !found.is_empty())),
            median(|| language::rename(&build, &call, "other").is_ok_and(|places| places.len() == 2)),
            median(|| !build.generated().is_empty()),
        ];
        println!("{name:<16}{}", times.map(|time| format!("{time:>12.2}")).concat());
    }
}

/// `work` tells whether it found its answer.
fn median(work: impl Fn() -> bool) -> f64 {
    let mut times = [0.0; 21].map(|_| {
        let start = Instant::now();
        assert!(black_box(work()), "there was no answer to time");
        start.elapsed().as_secs_f64() * 1e3
    });
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn keys_and_scrolling() -> std::io::Result<()> {
    let long: String = (0..2000).map(function).collect();
    let golfed = "o+=sin(o.yzwx*2.)/vec4(1,2,3,4);".repeat(3200);
    let files = [
        ("10,000 lines", format!("{long}void main() {{ gl_FragColor = vec4(1.0); }}\n")),
        ("one line of 100 KB", format!("void main(){{vec4 o=gl_FragCoord;{golfed}gl_FragColor=o;}}")),
    ];
    println!("{:<34}{:>24}{:>24}", "ms in a 900x1000 pane", "key: median, 99%", "scroll: median, 99%");
    for (name, text) in &files {
        for wrap in [true, false] {
            let [key, scroll] = measure(text, wrap)?.map(|mut times| {
                times.sort_by(f64::total_cmp);
                format!("{:.2}, {:.2}", times[ROUNDS / 2], times[ROUNDS * 99 / 100 - 1])
            });
            println!(
                "{:<34}{key:>24}{scroll:>24}",
                format!("{name}, {}", if wrap { "wrapped" } else { "not wrapped" })
            );
        }
    }
    Ok(())
}

/// Types in the middle of the text, and then scrolls. A new build arrives every tenth key, as from a worker.
fn measure(text: &str, wrap: bool) -> std::io::Result<[Vec<f64>; 2]> {
    let folder = tempfile::tempdir()?;
    let paths = [folder.path().join("a.frag")];
    std::fs::write(&paths[0], text)?;
    let (context, mut pane, mut builder) = (Context::default(), CodePane::default(), Builder::default());
    let mut workspace = Workspace::new(folder.path(), Default::default());
    let mut effects = Vec::new();
    let mut catch_up = |workspace: &mut Workspace, effects: &mut Vec<Effect>| {
        effects.extend(workspace.take_effects(Instant::now()));
        while let Some(effect) = effects.pop() {
            if let Effect::Run(job) = effect {
                workspace.handle(workspace::Event::Finished(builder.run(*job)));
                effects.extend(workspace.take_effects(Instant::now()));
            }
        }
    };
    workspace.apply(ProjectCommand::Open(paths.to_vec()));
    catch_up(&mut workspace, &mut effects);
    pane.settings.wrap = wrap;
    let middle = text.match_indices("sin").map(|(at, _)| at).find(|&at| at > text.len() / 2).unwrap_or(0);
    let analysis = workspace.analysis().expect("it has been built").clone();
    workspace.apply(TextCommand::Reveal(analysis, Place::new(&paths[0], middle..middle)));

    let mut frame = |workspace: &mut Workspace, effects: &mut Vec<Effect>, event: Event| {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(900.0, 1000.0)));
        let start = Instant::now();
        let mut output = context.run_ui(RawInput { screen_rect, events: vec![event], ..RawInput::default() }, |ui| {
            let (mut commands, decorations) =
                (Vec::new(), Decorations { build: workspace.analysis(), ..Decorations::default() });
            pane.tabs(ui, workspace, &mut commands);
            banners(ui, workspace, &mut commands);
            pane.editor(ui, workspace, &decorations, &mut commands);
            commands.into_iter().for_each(|command| workspace.apply(command));
        });
        effects.extend(workspace.take_effects(Instant::now()));
        black_box(context.tessellate(std::mem::take(&mut output.shapes), 1.0));
        output.drop_without_applying_deltas();
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..3).for_each(|_| _ = frame(&mut workspace, &mut effects, Event::PointerMoved(Pos2::new(400.0, 400.0))));
    let keys = "mix+".chars().cycle().take(ROUNDS).enumerate().map(|(index, key)| {
        if index % 10 == 9 {
            catch_up(&mut workspace, &mut effects);
        }
        frame(&mut workspace, &mut effects, Event::Text(key.into()))
    });
    let keys = keys.collect();
    let (unit, phase, source, modifiers) =
        (MouseWheelUnit::Point, TouchPhase::Move, MouseWheelSource::Wheel, Modifiers::NONE);
    let wheel = Event::MouseWheel { unit, delta: vec2(-40.0, -40.0), phase, source, modifiers };
    Ok([keys, (0..ROUNDS).map(|_| frame(&mut workspace, &mut effects, wheel.clone())).collect()])
}
