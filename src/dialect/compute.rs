//! The host of a compute shader. Alone, it covers the picture, and its first image is shown.

use super::hosts::TouchDesigner;
use super::{Clues, Global, Host, Opening, Shaders, passes};
use crate::plan::{Plan, Stage};
use crate::source::Diagnostic;
use crate::syntax::builtins::IMAGE_READS;
use crate::syntax::{SymbolKind, Type};

/// What a host binds to an image uniform: a buffer of the picture's size, which is zero as each frame starts.
pub struct HostImage {
    pub buffer: String,
    /// It is that buffer as the last frame left it.
    pub previous: bool,
}

pub struct Compute;

/// The name and the type of the first image that is not only read.
fn shown_image(clues: &Clues) -> Option<(String, &str)> {
    let code = clues.written.get(Stage::Compute)?;
    let images = code.globals(SymbolKind::Uniform).filter_map(|uniform| match uniform.ty.element() {
        Type::Opaque(ty) if ty.ends_with("image2D") => Some((uniform, ty.as_str())),
        _ => None,
    });
    let is_input = |uniform: &Global| {
        let uses = (uniform.token + 1..code.code.tokens.len()).filter(|at| uniform.name == code.text(*at));
        let mut callers = uses.map(|at| code.text(at - 2)).peekable();
        callers.peek().is_some() && callers.all(|it| IMAGE_READS.contains(&it))
    };
    // Among equals, the first.
    let (uniform, ty) = images.min_by_key(|(uniform, _)| is_input(uniform))?;
    let index = if matches!(uniform.ty, Type::Array(..)) { "[0]" } else { "" };
    Some((format!("{}{index}", uniform.name), ty))
}

impl Host for Compute {
    fn name(&self) -> &'static str {
        "compute"
    }

    fn title(&self) -> &'static str {
        "GLSL"
    }

    fn recognise(&self, clues: &Clues) -> bool {
        clues.written.has(Stage::Compute)
    }

    /// A GLSL TOP's compute shader has a host of its own.
    fn survey(&self, clues: &mut Clues, opening: &mut Opening) {
        if TouchDesigner.recognise(clues) {
            clues.shaders.host = Some(&TouchDesigner);
            TouchDesigner.survey(clues, opening);
        }
    }

    fn arrange(&self, clues: &Clues, plan: &mut Plan<Shaders>) {
        let Some((name, ty)) = shown_image(clues) else { return };
        let mut show = passes::show(passes::add_buffer(plan, &name, 32, passes::WHOLE));
        if let Some(kind @ ("u" | "i")) = ty.strip_suffix("image2D") {
            show.draws[0].shaders.own_code = integer_copier(kind);
        }
        plan.passes[0].draws.append(&mut show.draws);
        plan.opaque = true;
    }

    fn review(&self, clues: &Clues, draw: &crate::plan::Draw<Shaders>) -> Vec<Diagnostic> {
        let has_nothing_to_show = draw.shaders.scene_object.is_none() && shown_image(clues).is_none();
        let note = || {
            let message = "this shader has no image, so the picture is black; read its storage buffers as a table";
            Diagnostic::note(message).at(clues.first_place("main"))
        };
        Vec::from_iter(has_nothing_to_show.then(note))
    }
}

/// Shows an image of integers, with 255 as white. `kind` is the first letter of its sampler's type.
fn integer_copier(kind: &str) -> String {
    let main = "void main() { gl_FragColor = vec4(vec3(texture(_fe_shown, uv)) / 255.0, 1.0); }";
    format!("uniform {kind}sampler2D _fe_shown;\nin vec2 uv;\n{main}\n")
}
