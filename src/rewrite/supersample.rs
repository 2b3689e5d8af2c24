//! Keeps points their size in a picture that is drawn larger, and then shrunk.

use super::Edits;
use super::names::glsl_name;
use crate::plan::Stage;
use crate::syntax::SymbolId;

#[derive(Clone, PartialEq)]
pub struct Supersampling {
    pub factor: u32,
    /// The vertex shader's uniforms that hold the resolution.
    pub resolutions: Vec<SymbolId>,
}

/// The vertex shader works in the final picture's pixels, whether its size is fixed or follows the resolution.
pub(super) fn keep_point_size(edits: &mut Edits, Supersampling { factor, resolutions }: &Supersampling) {
    let unit = edits.unit;
    if unit.stage != edits.pipeline.last() || (unit.stage.is_middle() && !unit.makes_points()) {
        return;
    }
    if unit.stage == Stage::Vertex && unit.mentions("gl_PointSize") {
        for &uniform in resolutions {
            edits
                .read_in_place_of(uniform, &format!("vec4(vec2({}) / {factor}.0, 1.0, 0.0)", glsl_name(unit, uniform)));
        }
    }
    edits.adjust_output("float", "gl_PointSize", &format!("max(gl_PointSize, 1.0) * {factor}.0"));
}
