//! Shaders as each host would have them, run unchanged.

mod browser;
mod cover;
mod formats;
mod glslviewer;
mod hosts;
mod libraries;
mod p5;
mod script;
mod shadertoy;
mod three;
mod vscode;

use crate::support::Folder;
use fescue::build::{Build, Options};
use fescue::source::MemoryFiles;
use image::RgbaImage;

fn build_with(files: &[(&str, &str)], options: &Options) -> Build {
    Build::new(&[files[0].0.into()], options, &MemoryFiles::new(files.iter().copied()))
}

/// Opens the first of the files.
fn build(files: &[(&str, &str)]) -> Build {
    build_with(files, &Options::default())
}

fn draw(name: &str, code: &str, more: &[&str]) -> RgbaImage {
    Folder::with(&[(name, code)]).render(&[&[name], more].concat())
}

/// The fourth frame, after the three before it.
fn fourth_frame(name: &str, code: &str) -> RgbaImage {
    let folder = Folder::with(&[(name, code)]);
    folder.ok(&["render", name, "--size", "64x64", "--frames", "3..4", "-o", "f%d.png"]);
    image::open(folder.path().join("f3.png")).unwrap().to_rgba8()
}

/// The line and the message of the first error.
fn first_error(folder: &Folder, name: &str) -> (u64, String) {
    let rows: serde_json::Value = serde_json::from_str(&folder.run(&["check", name, "--json"]).out).unwrap();
    assert_eq!(rows[0]["severity"], "error", "{name}: {rows}");
    (rows[0]["line"].as_u64().unwrap_or(0), rows[0]["message"].as_str().unwrap().into())
}
