//! The hosts, in the order in which they are tried.

pub mod bonzomatic;
mod doxas;
mod fixed_function;
mod fragcoord;
mod glsl_canvas;
mod glslviewer;
pub mod godot;
mod guesses;
pub mod includes;
pub mod isf;
pub mod nearby;
pub mod p5;
mod plain;
mod sandbox;
pub mod shadertoy;
mod three;
mod touchdesigner;
mod transitions;
mod twigl;
pub mod vertexshaderart;
pub mod vscode;
mod webgl;

pub use plain::Plain;
pub use touchdesigner::TouchDesigner;

pub(super) use three::unroll;

use super::Host;
use crate::source::likely_spelling;

pub static HOSTS: &[&dyn Host] = &[
    &super::unity::Unity,
    &godot::Godot,
    &isf::Isf,
    &touchdesigner::TouchDesigner,
    &transitions::Transitions,
    &three::Effect,
    &vscode::VsCode,
    &shadertoy::Shadertoy,
    &bonzomatic::Bonzomatic { is_fork: false },
    &bonzomatic::Bonzomatic { is_fork: true },
    &vertexshaderart::VertexShaderArt,
    &three::Csm,
    &three::Three,
    &fixed_function::FixedFunction,
    &p5::P5,
    &fragcoord::FragCoord,
    &glsl_canvas::GlslCanvas,
    &glslviewer::GlslViewer,
    &twigl::Twigl,
    &doxas::Doxas,
    &sandbox::Sandbox,
    &webgl::WebGl,
    &Plain,
];

pub fn host_named(name: &str) -> Result<&'static dyn Host, String> {
    let names = || HOSTS.iter().map(|host| host.name());
    HOSTS.iter().copied().find(|host| host.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
        match likely_spelling(name, names()) {
            Some(near) => format!("there is no dialect `{name}`; did you mean `{near}`?"),
            None => format!("there is no dialect `{name}`; there are {}", names().collect::<Vec<_>>().join(", ")),
        }
    })
}
