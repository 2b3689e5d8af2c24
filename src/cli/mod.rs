//! The command line: a file for each subcommand.
//!
//! Exit status 0 is done, 1 blames a shader, a scene or a file, and 2 is wrong usage.

mod arguments;
mod capture;
mod check;
mod export;
mod lsp;
mod new;
mod probe;
mod profile;
mod render;
mod report;
mod sections;
mod sweep;
mod table;
mod trace;

use crate::engine::{self, Engine};
use crate::export::child;
use crate::ui::{self, Launch};
use arguments::{SceneOptions, size};
use clap::{CommandFactory, Parser, Subcommand};
use report::Failure;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

/// A live-coding GLSL editor. With no command, it opens the window.
#[derive(Parser)]
#[command(name = "fescue", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// A shader, a pair, a page, a scene, a folder or example:NAME [default: example:grass]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The window's size
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Give audio inputs a device: "microphone", "playback" for what other programs play, or part of an input's name
    #[arg(long, value_name = "DEVICE")]
    listen: Option<crate::media::Device>,
    /// Give the whole window to the picture, for typing in another editor
    #[arg(long)]
    view_only: bool,
    /// Listen to OSC: on loopback, unless an address is named
    #[arg(long, value_name = "[ADDRESS:]PORT", value_parser = crate::controller::osc::address)]
    osc: Option<std::net::SocketAddr>,
    /// Listen to MIDI devices
    #[arg(long)]
    midi: bool,
    /// Open the second screen, on the monitor of this name or number
    #[arg(long, value_name = "MONITOR", require_equals = true)]
    second_screen: Option<Option<String>>,
    #[command(flatten)]
    options: SceneOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Draw a picture, a sequence or a video
    Render(render::Render),
    /// Read the value of a variable or an expression
    Probe(probe::Probe),
    /// Measure the time of each pass, object, function and line
    Profile(profile::Command),
    /// List every step that one pixel or vertex takes
    Trace(trace::TraceArguments),
    /// Print the numbers in a storage buffer
    Table(table::TableArguments),
    /// Compile, and list the problems
    Check(check::Check),
    /// Write a web page, WGSL or SPIR-V
    Export(export::Export),
    /// Run a web page in your browser, and write what it draws as a scene
    Capture(capture::Capture),
    /// Copy an example into a new folder
    New(new::New),
    /// Probe every expression of every shader in a folder, and check that no picture changes
    Sweep(sweep::Sweep),
    /// Be a language server for another editor, on standard input and output
    Lsp(lsp::Lsp),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

/// Whether this process's arguments ask for the window, and not for a command.
pub fn is_for_window() -> bool {
    Arguments::try_parse().is_ok_and(|arguments| arguments.command.is_none())
}

pub fn main() -> ExitCode {
    // At a terminal, these words are paths like any other.
    let is_child = |word| std::env::args_os().skip(1).eq([word]) && !std::io::stdin().is_terminal();
    if is_child(engine::SERVE_ARGUMENT) {
        engine::serve();
    } else if is_child(engine::screen::SERVE_ARGUMENT) {
        engine::screen::serve();
    } else if is_child(child::SERVE_ARGUMENT) {
        child::serve();
    }
    let Arguments { command, paths, listen, size, view_only, osc, midi, second_screen, options } = Arguments::parse();
    let ports = crate::workspace::Ports { midi, osc };
    let outcome = match command {
        None => ui::run(Launch { paths, listen, options: options.into(), size, view_only, ports, second_screen })
            .map_err(|error| Failure::from(error.to_string())),
        Some(Command::Render(render)) => Engine::expected_by(|| render.run()),
        Some(Command::Probe(probe)) => Engine::expected_by(|| probe.run()),
        Some(Command::Trace(trace)) => Engine::expected_by(|| trace.run()),
        Some(Command::Table(table)) => Engine::expected_by(|| table.run()),
        Some(Command::Check(check)) => Engine::expected_by(|| check.run()),
        Some(Command::Profile(profile)) => Engine::expected_by(|| profile.run()),
        Some(Command::Export(export)) => Engine::expected_by(|| export.run()),
        Some(Command::Capture(capture)) => capture.run(),
        Some(Command::New(new)) => new.run(),
        Some(Command::Lsp(lsp)) => lsp.run(),
        Some(Command::Sweep(sweep)) => sweep.run(),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "fescue", &mut script);
            report::say(String::from_utf8_lossy(&script));
            Ok(())
        }
    };
    outcome.map_or_else(Failure::exit, |()| ExitCode::SUCCESS)
}
