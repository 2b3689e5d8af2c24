//! MIDI and OSC set values with no edit, until those are kept or recorded.

mod levels;
mod midi;
mod osc;
mod recording;

use crate::support::Folder;
use fescue::build::Control;
use fescue::workspace::Workspace;

/// Shows a uniform, a constant and a vector's second component.
const SHADER: &str = "uniform float red = 0.0; // 0..1
const float green = 0.0; // 0..1
uniform vec3 tint;
void main() { gl_FragColor = vec4(red, green, tint.g, 1.0); }
";

#[track_caller]
fn control(workspace: &Workspace, name: &str) -> Control {
    workspace.analysis().unwrap().controls.iter().find(|it| it.name == name).unwrap().clone()
}

#[track_caller]
fn value(workspace: &Workspace, name: &str) -> Vec<f64> {
    workspace.value_of(&control(workspace, name))
}

fn notice(workspace: &Workspace) -> &str {
    workspace.notice().map_or("", |notice| &notice.text)
}

fn with_scene(fields: &str) -> Folder {
    let scene = format!("(\n    objects: [(fragment: \"a.frag\")],\n    {fields}\n)\n");
    Folder::with(&[("a.frag", SHADER), ("scene.ron", &scene)])
}
