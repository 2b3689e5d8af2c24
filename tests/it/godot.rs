//! Godot's shaders, against values worked out from Godot's own rules.

mod canvas;
mod project;
mod spatial;
mod syntax;

use crate::support::Folder;
use fescue::build::{Build, Options};
use fescue::source::MemoryFiles;
use image::{Rgba, RgbaImage};

const FILE: &str = "a.gdshader";

fn build(code: &str) -> Build {
    Build::new(&[FILE.into()], &Options::default(), &MemoryFiles::new([(FILE, code)]))
}

/// With the shader, and `card.png`: red over blue.
fn folder(code: &str) -> Folder {
    let folder = Folder::with(&[(FILE, code)]);
    let card = RgbaImage::from_fn(8, 8, |_, row| Rgba(if row < 4 { [255, 0, 0, 255] } else { [0, 0, 128, 255] }));
    card.save(folder.path().join("card.png")).unwrap();
    folder
}

fn draw(code: &str, more: &[&str]) -> RgbaImage {
    folder(code).render(&[&[FILE], more].concat())
}

/// The severity, the line and the message of each problem.
fn problems(folder: &Folder, name: &str) -> Vec<(String, u64, String)> {
    let rows: Vec<serde_json::Value> = serde_json::from_str(&folder.run(&["check", name, "--json"]).out).unwrap();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    rows.iter().map(|row| (text(&row["severity"]), row["line"].as_u64().unwrap_or(0), text(&row["message"]))).collect()
}

fn to_srgb(linear: f32) -> f32 {
    if linear < 0.0031308 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
