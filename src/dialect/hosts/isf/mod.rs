//! ISF, versions 1 and 2. Its tokens give it away; its header then says what they mean.

mod header;
mod size;

pub use header::{Header, tidy_json};

use crate::dialect::clues::place_of;
use crate::dialect::{Clues, Hint, Host, Opening, Shaders, Units, Wrapping, passes, usual};
use crate::plan::{AudioTexture, Binding, Draw, ImageSource, Input, Pass, Plan, Stage};
use crate::source::Diagnostic;
use crate::syntax::Type;

fn header(clues: &Clues) -> Header {
    Header::of(&clues.shaders).unwrap_or_default()
}

pub struct Isf;

impl Host for Isf {
    fn name(&self) -> &'static str {
        "isf"
    }

    fn title(&self) -> &'static str {
        "ISF"
    }

    fn recognise(&self, clues: &Clues) -> bool {
        let is_own = |name: &str| name == "RENDERSIZE" || ["isf_", "vv_", "IMG_"].iter().any(|it| name.starts_with(it));
        let header = header(clues);
        clues.expected().any(is_own)
            || header.inputs.iter().any(|input| clues.expects(&input.name))
            || (header.is_found && clues.expects_any(&["TIME", "TIMEDELTA", "FRAMEINDEX", "PASSINDEX", "DATE"]))
    }

    fn survey(&self, clues: &mut Clues, opening: &mut Opening) {
        let settings = size::settings(&header(clues), &opening.values);
        clues.shaders.defines.extend(settings);
    }

    fn wrap(&self, stage: Stage, clues: &Clues) -> Wrapping {
        let header = header(clues);
        let mut prelude =
            if stage == Stage::Vertex { prelude!("isf.glsl", "isf.vert") } else { prelude!("isf.glsl") }.to_owned();
        for (ty, name) in header.uniforms() {
            prelude += &format!("uniform {ty} {name};\n");
            if ty == "sampler2D" {
                let size = format!("IMG_SIZE({name})");
                prelude += &format!("#define _{name}_imgSize {size}\n#define _{name}_imgRect vec4(0.0, 0.0, {size})\n");
                prelude += &format!("#define _{name}_flip false\n");
            }
        }
        Wrapping::before(prelude)
    }

    fn furnish(&self, clues: &Clues, _: &Units, draw: &mut Draw<Shaders>) {
        let mut pictures = [ImageSource::Sample].into_iter();
        let header = header(clues);
        let sizing = size::inputs_named(&header);
        for input in header.inputs {
            let width = |most: u32| input.width.unwrap_or(AudioTexture::BINS).min(most);
            let texture = match &*input.kind {
                "image" => Some(usual::linear(pictures.next().unwrap_or(ImageSource::Pattern))),
                "audio" => Some(AudioTexture::Wave { width: width(AudioTexture::WIDEST_WAVE), stereo: true }.into()),
                "audioFFT" => Some(AudioTexture::Spectrum { width: width(AudioTexture::BINS), stereo: true }.into()),
                _ => None,
            };
            match texture {
                Some(texture) => draw.textures.push((input.name.clone(), texture)),
                None => draw.uniforms.push((input.name.clone(), Binding::Value(input.default))),
            }
            let header::Input { name, label, place, range, menu, kind, origin, .. } = input;
            let rebuilds = sizing.contains(&name);
            let colour = kind == "color";
            draw.shaders.hints.push(Hint {
                name,
                label,
                place,
                colour,
                range,
                menu,
                rebuilds,
                origin,
                ..Hint::default()
            });
        }
    }

    fn arrange(&self, clues: &Clues, plan: &mut Plan<Shaders>) {
        let header = header(clues);
        if header.passes.is_empty() {
            return;
        }
        let draw = plan.passes.remove(0).draws.remove(0);
        for (index, pass) in header.passes.iter().enumerate() {
            let target = pass.target.as_ref().map(|name| {
                plan.buffers.iter().position(|buffer| buffer.name == *name).unwrap_or_else(|| {
                    let size = size::of(pass, &header, &clues.shaders);
                    let buffer = passes::add_buffer(plan, name, if pass.is_float { 32 } else { 8 }, size);
                    if !pass.is_persistent {
                        // Until its pass has run, it reads as empty, and not as the last frame left it.
                        let clear = Some([0.0; 4]);
                        plan.passes.insert(0, Pass { targets: vec![buffer], clear, draws: Vec::new() });
                    }
                    buffer
                })
            });
            let mut draw = draw.clone();
            draw.uniforms.push(("PASSINDEX".into(), Binding::Value(vec![index as f64])));
            plan.passes.push(passes::pass(target, draw));
        }
        plan.passes.extend(plan.passes.last().and_then(|last| last.targets.first().copied()).map(passes::show));
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        Some(match name {
            "RENDERSIZE" => Input::Resolution.into(),
            "TIMEDELTA" => Input::Elapsed.into(),
            "DATE" => Binding::Input { input: Input::Date, scale: [1.0; 4], offset: [0.0, 1.0, 0.0, 0.0] },
            _ => return usual::uniform(name, ty),
        })
    }

    fn review(&self, clues: &Clues, _: &Draw<Shaders>) -> Vec<Diagnostic> {
        let header = match Header::of(&clues.shaders) {
            Ok(header) => header,
            Err(error) => return vec![*error],
        };
        let file = clues.shaders.code(Stage::Fragment).first();
        let formulas = size::unreadable(&header).into_iter().map(|formula| {
            let message = format!("the size `{formula}` cannot be worked out, so this side is the picture's");
            Diagnostic::warning(message).at(file.and_then(|file| place_of(formula, file)))
        });
        formulas.collect()
    }
}
