//! End-to-end tests: keys and presets.

mod edits;
mod keys;
mod pages;
mod presets;
mod window;

use crate::support::{Folder, assert_colour};

const SHOW: &str = "uniform float k, j;\nvoid main() { gl_FragColor = vec4(k, j, 0, 1); }\n";
const PLACE: &str = "void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }\n";

/// `a.frag`, and a scene.
fn project(fragment: &str, scene: &str) -> Folder {
    Folder::with(&[("a.frag", fragment), ("mesh.vert", PLACE), ("scene.ron", scene)])
}

/// A scene that draws `a.frag` with these uniforms.
fn with_uniforms(fragment: &str, uniforms: &str) -> Folder {
    project(fragment, &format!("(objects: [(fragment: \"a.frag\", uniforms: {{ {uniforms} }})])"))
}

#[track_caller]
fn assert_middle(folder: &Folder, arguments: &[&str], wanted: &[f32]) {
    assert_colour(&folder.render(&[&["scene.ron"], arguments].concat()), 32, 32, wanted);
}
