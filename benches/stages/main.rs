//! The path from an edit to its pixels, stage by stage, beside what the bare driver needs.
//!
//! `cargo bench --bench stages -- [--size WxH]... [--runs N] [SECTION]...`
//!
//! The binary is its own engine process and holds its shaders, so it can be copied to another machine.
//! Figures are medians, in milliseconds unless they say otherwise. The sections from `commands` on run the real
//! program; the others leave out the window's own painting.

mod bare;
mod edits;
mod probes;
mod public;
mod rig;
mod scenes;
mod shaders;
mod traces;
mod wide;

use clap::{Parser, ValueEnum};
use fescue::engine;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    /// Starting the engine, and what it costs at rest.
    Launch,
    /// Saves that change code, and saves that change numbers.
    Edits,
    /// A settled frame, and the longest gap between frames during a compile.
    Frames,
    /// Edits to each Shadertoy shader in the folder that `--shaders` names.
    Public,
    Probes,
    /// The wait for a trace of each shader that `--traced` names, and for a move of its pixel.
    Traces,
    Prairie,
    Particles,
    /// Memory and GL objects over 1,000 reloads.
    Reloads,
    /// `check`, `render` and `probe`, for each host and each kind of asset.
    Commands,
    Exports,
    /// The same projects in the real window. It needs Xvfb and xdotool, as `keystroke` does.
    #[cfg(target_os = "linux")]
    Window,
    /// Typing beside a very slow shader.
    #[cfg(target_os = "linux")]
    Keystroke,
    /// From a tone at a sound server to the screen. It needs PulseAudio too.
    #[cfg(target_os = "linux")]
    Tone,
}

#[derive(Parser)]
struct Arguments {
    /// All of them, if none is named.
    sections: Vec<Section>,
    #[arg(long, default_value = "1280x720", value_parser = size)]
    size: Vec<[u32; 2]>,
    #[arg(long, default_value_t = 11)]
    runs: usize,
    #[arg(long, value_name = "FOLDER")]
    shaders: Option<std::path::PathBuf>,
    #[command(flatten)]
    wide: wide::Wide,
    #[arg(long, value_name = "SHADER", num_args = 1.., default_value = "example:raymarch")]
    traced: Vec<std::path::PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy)]
struct Setup {
    size: [u32; 2],
    runs: usize,
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides = text.split_once('x').and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    sides.ok_or("write it like 1920x1080")
}

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some(engine::SERVE_ARGUMENT) => {
            bare::use_empty_shader_cache();
            engine::serve()
        }
        Some(wide::floors::START_ARGUMENT) => return drop(bare::Bare::new()),
        Some(wide::floors::WINDOW_ARGUMENT) => return wide::floors::bare_window(),
        _ => {}
    }
    let arguments = Arguments::parse();
    let _caches = bare::disable_shader_caches();
    let bare = bare::Bare::new();
    println!("{}", bare.describe());
    let sections = Section::value_variants().iter();
    for section in sections.filter(|section| arguments.sections.is_empty() || arguments.sections.contains(section)) {
        for &size in &arguments.size {
            let setup = Setup { size, runs: arguments.runs.max(1) };
            match section {
                Section::Launch => edits::launch(setup),
                Section::Edits => edits::edits(setup, &bare),
                Section::Frames => edits::frames(setup, &bare),
                Section::Public => arguments.shaders.iter().for_each(|folder| public::public(setup, &bare, folder)),
                Section::Probes => probes::probes(setup),
                Section::Traces => traces::traces(&arguments.traced, setup),
                Section::Prairie => scenes::prairie(setup, &bare),
                Section::Particles => scenes::particles(setup),
                Section::Reloads => edits::reloads(setup),
                Section::Commands => wide::commands(&arguments.wide, setup.runs),
                Section::Exports => wide::exports(&arguments.wide, &bare, setup.runs),
                #[cfg(target_os = "linux")]
                Section::Window => wide::window::window(&arguments.wide, setup.runs),
                #[cfg(target_os = "linux")]
                Section::Keystroke => wide::window::keystroke(&arguments.wide),
                #[cfg(target_os = "linux")]
                Section::Tone => wide::tone::tone(&arguments.wide, setup.runs),
            }
        }
    }
}
