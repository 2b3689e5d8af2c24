//! An effect of the postprocessing library: `mainImage` and `mainUv` over a picture, in linear light.

use super::Three;
use crate::dialect::browser::{self, Platform};
use crate::dialect::{Clues, Host, Shaders, Units, Wrapping, Written, usual};
use crate::plan::{Binding, Draw, Geometry, ImageSource, Input, Motif, Plan, RenderState, Stage, Texture};
use crate::source::Diagnostic;
use crate::syntax::{HostFile, SymbolKind, Type, Unit};

/// How many parameters the user's function of this name has.
fn parameters(stage: Option<&Written>, function: &str) -> Option<usize> {
    let stage = stage?;
    let name = stage.globals(SymbolKind::Function).find(|it| it.name == function)?.token;
    let inside: Vec<_> = stage.code.tokens[name + 2..].iter().take_while(|it| !it.is(")") && !it.is("void")).collect();
    Some(inside.iter().filter(|it| it.is(",")).count() + usize::from(!inside.is_empty()))
}

fn fragment_main(stage: Option<&Written>) -> String {
    let uv = if parameters(stage, "mainUv").is_some() { "mainUv(at);" } else { "" };
    let image = match parameters(stage, "mainImage") {
        Some(4) => "mainImage(given, at, readDepth(at), made);",
        Some(_) => "mainImage(given, at, made);",
        None => "made = given;",
    };
    format!(
        "void main() {{ vec2 at = vUv; {uv} vec4 given = texture(inputBuffer, at), made = vec4(0.0); {image}\n\
         gl_FragColor = linearToOutputTexel(made); }}"
    )
}

fn vertex_main(stage: Option<&Written>) -> String {
    let support = match parameters(stage, "mainSupport") {
        Some(0) => "mainSupport();",
        Some(_) => "mainSupport(vUv);",
        None => "",
    };
    format!("void main() {{ vUv = 0.5 * position.xy + 0.5; {support} gl_Position = vec4(position.xy, 0.0, 1.0); }}")
}

pub struct Effect;

impl Host for Effect {
    fn name(&self) -> &'static str {
        "postprocessing"
    }

    fn title(&self) -> &'static str {
        "postprocessing"
    }

    fn recognise(&self, clues: &Clues) -> bool {
        let Some(stage) = clues.written.get(Stage::Fragment).filter(|it| !it.defines("main")) else { return false };
        // Shadertoy's has two, and may have an overload with more.
        let images = stage.globals(SymbolKind::Function).filter(|it| it.name == "mainImage").count();
        let has_image = images == 1 && parameters(Some(stage), "mainImage") > Some(2);
        has_image || (stage.defines("mainUv") && !stage.mentions("mainImage"))
    }

    fn wrap(&self, stage: Stage, clues: &Clues) -> Wrapping {
        let written = clues.written.get(stage);
        let (define, epilogue) = if stage == Stage::Vertex {
            ("#define _FE_VERTEX\n", vertex_main(written))
        } else {
            ("", fragment_main(written))
        };
        let prelude = Three.wrap(stage, clues).prelude + define + prelude!("common.glsl", "effect.glsl");
        Wrapping { epilogue, ..Wrapping::before(prelude) }
    }

    fn include(&self, name: &str) -> Option<HostFile> {
        Three.include(name)
    }

    fn furnish(&self, _: &Clues, _: &Units, draw: &mut Draw<Shaders>) {
        draw.geometry = Geometry::FullScreen;
        draw.state = RenderState::FLAT;
    }

    fn arrange(&self, _: &Clues, plan: &mut Plan<Shaders>) {
        plan.opaque = true;
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        match name {
            "texelSize" => Some(Input::PixelSize.into()),
            "aspect" => Some(Input::Aspect.into()),
            _ => usual::uniform(name, ty),
        }
    }

    fn texture(&self, name: &str) -> Option<Texture> {
        Some(usual::linear(match name {
            "inputBuffer" => ImageSource::StandIn { motif: Motif::Sample, red_only: false, flip: true, srgb: true },
            "depthBuffer" => Motif::Clouds { seed: 1, size: [256; 2] }.red(),
            _ => return None,
        }))
    }

    fn remarks(&self, unit: &Unit) -> Vec<Diagnostic> {
        browser::remarks(unit, Platform::Web)
    }

    fn review(&self, clues: &Clues, draw: &Draw<Shaders>) -> Vec<Diagnostic> {
        let takes_depth = parameters(clues.written.get(Stage::Fragment), "mainImage") == Some(4);
        let reader = ["readDepth", "depthBuffer"].into_iter().find(|name| clues.expects(name));
        let reader = reader.or(takes_depth.then_some("mainImage"));
        let reader = reader.filter(|_| draw.textures.iter().all(|(name, _)| name != "depthBuffer"));
        let note = Diagnostic::note("the depth is a generated stand-in; give `depthBuffer` a picture of your own");
        Vec::from_iter(reader.map(|name| note.at(clues.first_place(name))))
    }
}
