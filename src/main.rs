#![windows_subsystem = "windows"]

#[cfg(windows)]
mod console;
mod logging;

use std::process::ExitCode;

fn main() -> ExitCode {
    #[cfg(windows)]
    return console::run(run);
    #[cfg(not(windows))]
    run()
}

fn run() -> ExitCode {
    logging::start();
    fescue::cli::main()
}
