//! vertexshaderart: a vertex shader that is given nothing but each vertex's number.

use crate::dialect::browser::{self, Platform};
use crate::dialect::{Clues, Host, Shaders, Units, Wrapping, usual};
use crate::plan::{
    AudioTexture, Binding, Blend, Compare, Cull, Draw, Geometry, History, ImageSource, Input, Plan, Primitive,
    RenderState, Stage, Texture, TextureSource,
};
use crate::source::Diagnostic;
use crate::syntax::{Type, Unit};

/// The count and the primitive are not in the shader's text. An export or a scene gives them.
const USUAL_COUNT: u32 = 10_000;

pub struct VertexShaderArt;

impl Host for VertexShaderArt {
    fn name(&self) -> &'static str {
        "vertexshaderart"
    }

    fn title(&self) -> &'static str {
        "vertexshaderart"
    }

    fn recognise(&self, clues: &Clues) -> bool {
        clues.written.has(Stage::Vertex) && clues.expects("vertexId")
    }

    fn wrap(&self, stage: Stage, _: &Clues) -> Wrapping {
        if stage == Stage::Fragment {
            return Wrapping::default();
        }
        let epilogue = "#undef main\nvoid main() { gl_PointSize = 1.0; main_fe(); }".into();
        Wrapping { epilogue, ..Wrapping::before(prelude!("vertexshaderart.glsl")) }
    }

    fn furnish(&self, clues: &Clues, _: &Units, draw: &mut Draw<Shaders>) {
        let primitive = Some(if clues.expects("gl_PointSize") { Primitive::Points } else { Primitive::Triangles });
        draw.geometry = Geometry::Vertices(USUAL_COUNT);
        draw.state =
            RenderState { blend: Some(Blend::PREMULTIPLIED), cull: Cull::Off, primitive, ..RenderState::SOLID };
        draw.state.depth_test = Compare::Less;
    }

    fn arrange(&self, _: &Clues, plan: &mut Plan<Shaders>) {
        plan.opaque = true;
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        Some(match name {
            "vertexCount" => Input::VertexCount.into(),
            "mouse" => usual::scaled(Input::MouseCentred, 2.0, -1.0),
            "soundRes" => Binding::Value(vec![1024.0, 240.0]),
            "background" => Binding::Value(vec![0.0, 0.0, 0.0, 1.0]),
            _ => return usual::uniform(name, ty),
        })
    }

    fn texture(&self, name: &str) -> Option<Texture> {
        let history = match name {
            "sound" => History::Spectrum,
            "floatSound" => History::Decibels,
            "volume" => History::Volume,
            "touch" => return Some(TextureSource::Image(ImageSource::Solid([0; 4])).into()),
            _ => return None,
        };
        Some(AudioTexture::History(history).into())
    }

    fn review(&self, clues: &Clues, _: &Draw<Shaders>) -> Vec<Diagnostic> {
        usual::notes(clues, &[(&["touch"], "reads 0, since the pointer's history is not kept")])
    }

    fn remarks(&self, unit: &Unit) -> Vec<Diagnostic> {
        browser::remarks(unit, Platform::Web)
    }
}
