//! A lone material that only shows together with other objects gets a checkered sheet for company.

use super::stencil::faces;
use crate::dialect::Shaders;
use crate::dialect::passes::own_draw;
use crate::plan::{Compare, Draw, Factor, Plan, Stage, Stencil, StencilOperation};
use crate::source::Diagnostic;

/// Over the picture up to this share of its width, at this depth.
fn sheet(width: f32, depth: f32) -> Draw<Shaders> {
    let mut sheet = own_draw(format!(
        "in vec2 uv;\nvoid main() {{ if (uv.x > {width:?}) discard; vec2 cell = floor(gl_FragCoord.xy / 16.0);\n\
         gl_FragColor = vec4(vec3(0.5 + 0.25 * mod(cell.x + cell.y, 2.0)), 1.0); gl_FragDepth = {depth:?}; }}\n"
    ));
    sheet.shaders.stated.depth = true;
    sheet
}

fn is_unseen(draw: &Draw<Shaders>) -> bool {
    draw.state.colour_mask[..3] == [false; 3]
        || draw.state.blend.is_some_and(|blend| blend.colour == (Factor::Zero, Factor::One))
        || draw.raster.stencil.is_some_and(|faces| faces.iter().all(|face| face.test == Compare::Never))
}

pub fn add(plan: &mut Plan<Shaders>, diagnostics: &mut Vec<Diagnostic>) {
    let Some((id, last)) = plan.draws().last() else { return };
    let place = last.shaders.code(Stage::Fragment).last().map(|code| code.place(0..0));
    let keep = StencilOperation::Keep;
    let written = faces(plan).find(|face| [face.pass, face.fail, face.depth_fail] != [keep; 3]);
    let draws = &mut plan.passes[id.pass].draws;
    let is_mask = draws.iter().all(is_unseen);
    let message = if is_mask && let Some(written) = written {
        let mut sheet = sheet(1.0, 1.0);
        let (test, mask) = (Compare::NotEqual, u8::MAX);
        let face = Stencil { test, reference: 0, mask, pass: keep, fail: keep, depth_fail: keep, ..written };
        sheet.raster.stencil = Some([face; 2]);
        draws.push(sheet);
        "this writes no colour, so a checkered sheet shows where it has written the stencil"
    } else if is_mask && draws.iter().any(|draw| draw.state.depth_write) {
        let mut sheet = sheet(1.0, 1.0);
        sheet.state.depth_test = Compare::LessEqual;
        draws.push(sheet);
        "this writes no colour, so a checkered sheet is drawn behind it, for its depth to hide"
    } else if draws.iter().any(|draw| matches!(draw.state.depth_test, Compare::Greater | Compare::GreaterEqual)) {
        let mut sheet = sheet(0.5, 0.0);
        sheet.state.depth_write = true;
        draws.insert(0, sheet);
        "a pass draws only what is hidden, so a checkered sheet stands in front of the left half"
    } else {
        return;
    };
    diagnostics.push(Diagnostic::note(message).at(place));
}
