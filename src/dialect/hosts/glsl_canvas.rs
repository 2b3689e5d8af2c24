//! The glsl-canvas extension's two stages in one file, told apart by `#if defined(VERTEX)`. All else is as in glslViewer.

use super::glslviewer::GlslViewer;
use crate::dialect::{Clues, Host, Shaders, Units, Wrapping, usual};
use crate::plan::{Binding, Draw, Geometry, Input, Plan, Stage, Texture};
use crate::source::Diagnostic;
use crate::syntax::{SymbolKind, Type, Unit};
use glam::Mat4;

pub struct GlslCanvas;

impl Host for GlslCanvas {
    fn name(&self) -> &'static str {
        "glsl-canvas"
    }

    fn title(&self) -> &'static str {
        "glsl-canvas"
    }

    fn recognise(&self, clues: &Clues) -> bool {
        clues.tested().any(|word| word == "VERTEX") && clues.declares(SymbolKind::Input, "a_position")
    }

    fn wrap(&self, stage: Stage, clues: &Clues) -> Wrapping {
        if clues.written.has(stage) { Wrapping::default() } else { GlslViewer.wrap(stage, clues) }
    }

    fn stand_in(&self, written: &Unit, full_screen: bool) -> String {
        GlslViewer.stand_in(written, full_screen)
    }

    /// It starts in its flat mode: a square that fills the picture, and that no matrix moves.
    fn furnish(&self, clues: &Clues, units: &Units, draw: &mut Draw<Shaders>) {
        if draw.shaders.stated.geometry && draw.geometry != Geometry::FullScreen {
            return usual::furnish(clues, units, draw);
        }
        let identity = Binding::from(Input::Material(Mat4::IDENTITY.to_cols_array().map(f64::from).into()));
        let matrices = ["u_projectionMatrix", "u_modelViewMatrix", "u_normalMatrix"];
        draw.uniforms.extend(matrices.map(|name| (name.into(), identity.clone())));
    }

    fn arrange(&self, clues: &Clues, plan: &mut Plan<Shaders>) {
        GlslViewer.arrange(clues, plan);
        // Only its meshes are blended.
        if let Some(draw) = plan.draws_mut().last().filter(|draw| draw.geometry == Geometry::FullScreen) {
            draw.state.blend = None;
            plan.opaque = true;
        }
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        GlslViewer.uniform(name, ty)
    }

    fn texture(&self, name: &str) -> Option<Texture> {
        GlslViewer.texture(name)
    }

    fn remarks(&self, unit: &Unit) -> Vec<Diagnostic> {
        GlslViewer.remarks(unit)
    }
}
