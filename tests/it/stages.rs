//! Geometry, tessellation and compute shaders, images and storage buffers, through the real binary.

mod compute;
mod live;
mod middle;
mod storage;
mod window;

use crate::support::{Folder, Ran};
use image::RgbaImage;
use serde_json::Value;

const BLUE: &str = "#version 330\nout vec4 colour;\nvoid main() { colour = vec4(0, 0, 1, 1); }";

/// The share of the picture that is blue.
fn blue(picture: &RgbaImage) -> f64 {
    picture.pixels().filter(|pixel| pixel[2] > 128).count() as f64 / f64::from(picture.width() * picture.height())
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[track_caller]
fn json(folder: &Folder, line: &str) -> Value {
    serde_json::from_str(&folder.ok(&words(&format!("{line} --size 64x64 --json")))).unwrap()
}

/// Each value that a trace gives a variable, in order.
fn assigned(trace: &Value, name: &str) -> Value {
    let steps = trace["steps"].as_array().unwrap().iter();
    steps.filter(|step| step["name"] == name).map(|step| step["value"].clone()).collect()
}

/// Mesa plays the part of an older driver.
fn with_opengl(version: &str, folder: &Folder, line: &str) -> Ran {
    let mut command = folder.command();
    crate::support::pose_as(&mut command, version);
    let output = command.args(words(line)).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran { status: output.status.code().unwrap(), out: text(&output.stdout), err: text(&output.stderr) }
}

#[track_caller]
fn assert_says(said: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| said.contains(part)), "{parts:?} in {said}");
}
