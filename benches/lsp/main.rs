//! What another editor waits for: completion with a large library included, and the picture after a key.
//!
//! Run with `cargo bench --bench lsp -- completion FOLDER`, where FOLDER is a copy of LYGIA, and with
//! `cargo bench --bench lsp -- keys`, which needs Xvfb, xdotool and Neovim.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/it/lsp/client.rs"]
mod client;
mod completion;
#[cfg(target_os = "linux")]
mod keys;
#[cfg(target_os = "linux")]
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/it/window/xvfb.rs"]
mod xvfb;

use std::path::Path;
use std::process::Command;
use std::time::Duration;

const BINARY: &str = env!("CARGO_BIN_EXE_fescue");

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    run(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
}

pub fn run(arguments: &[&str]) {
    match arguments {
        ["completion", library] => completion::run(Path::new(library)),
        #[cfg(target_os = "linux")]
        ["keys"] => keys::run(),
        _ => println!("give `completion FOLDER` or `keys`"),
    }
}

/// With its state in `folder`, and with no shader kept from an earlier run.
fn in_folder<'a>(command: &'a mut Command, folder: &Path) -> &'a mut Command {
    command.current_dir(folder).env("FESCUE_STATE_DIR", folder.join("state")).env("MESA_SHADER_CACHE_DISABLE", "true")
}

fn heading(title: &str) {
    println!("{title:<36}{:>8}{:>8}{:>8}{:>8}", "count", "median", "90%", "most");
}

fn row(title: &str, mut times: Vec<Duration>) {
    times.sort();
    let at = |percent: usize| times[(times.len() - 1) * percent / 100].as_secs_f64() * 1e3;
    println!("{title:<36}{:>8}{:>8.1}{:>8.1}{:>8.1}", times.len(), at(50), at(90), at(100));
}
