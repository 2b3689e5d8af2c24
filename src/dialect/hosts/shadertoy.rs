//! Shadertoy.

use crate::dialect::{Clues, Host, Shaders, Wrapping};
use crate::plan::{Plan, Stage};
use crate::syntax::SymbolKind;

pub struct Shadertoy;

impl Host for Shadertoy {
    fn name(&self) -> &'static str {
        "shadertoy"
    }

    fn title(&self) -> &'static str {
        "Shadertoy"
    }

    fn recognise(&self, clues: &Clues) -> bool {
        let has_entry = clues.declares(SymbolKind::Function, "mainImage") || clues.defines_macro("mainImage");
        has_entry && clues.unit(Stage::Fragment).is_some_and(|unit| unit.tree.function_named("main").is_none())
    }

    fn wrap(&self, stage: Stage, _: &Clues) -> Wrapping {
        if stage == Stage::Vertex {
            return Wrapping::default();
        }
        Wrapping {
            prelude: include_str!("../../../assets/preludes/shadertoy.glsl").into(),
            epilogue: "void main() { vec4 _fe_o; vec2 _fe_u = gl_FragCoord.xy; mainImage(_fe_o, _fe_u); gl_FragColor = _fe_o; }".into(),
            epilogue_sees: &["mainImage"],
        }
    }

    fn arrange(&self, _: &Clues, plan: &mut Plan<Shaders>) {
        plan.opaque = true;
    }
}
