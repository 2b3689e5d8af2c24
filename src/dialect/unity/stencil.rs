//! The stencil of a plan's materials, taken together.

use crate::dialect::Shaders;
use crate::dialect::passes::own_draw;
use crate::plan::{Compare, Draw, Plan, Stage, Stencil, StencilOperation};
use crate::source::Diagnostic;

pub fn faces(plan: &Plan<Shaders>) -> impl Iterator<Item = Stencil> {
    plan.draws().filter_map(|(_, draw)| draw.raster.stencil).flatten()
}

/// Writing changes no picture while nothing tests. UI shaders all have such a block, and a page could not carry it.
pub fn drop_if_untested(plan: &mut Plan<Shaders>) {
    if faces(plan).all(|face| face.test == Compare::Always) {
        plan.draws_mut().for_each(|draw| draw.raster.stencil = None);
    }
}

/// A lone material that tests for what another object would write gets a disc of that, in the middle of the picture.
pub fn add_stand_in(plan: &mut Plan<Shaders>, diagnostics: &mut Vec<Diagnostic>) {
    let (Some(mask), Some((id, tester))) = (mask_for(plan), plan.draws().find(|(_, it)| it.raster.stencil.is_some()))
    else {
        return;
    };
    let message = "no other object writes the stencil that this tests, so a disc in the middle stands in for one";
    let place = tester.shaders.code(Stage::Fragment).last().map(|code| code.place(0..0));
    diagnostics.push(Diagnostic::note(message).at(place));
    plan.passes[id.pass].draws.insert(0, mask);
}

fn mask_for(plan: &Plan<Shaders>) -> Option<Draw<Shaders>> {
    // What is written only where the test has passed cannot make it pass.
    let writes = |face: Stencil| {
        let passes_unaided = face.test == Compare::Always || face.reference == 0;
        face.fail != StencilOperation::Keep
            || (passes_unaided && [face.pass, face.depth_fail] != [StencilOperation::Keep; 2])
    };
    let tested = faces(plan).find(|face| face.test != Compare::Always).filter(|_| !faces(plan).any(writes))?;
    let needs_nothing = match tested.test {
        Compare::Equal | Compare::LessEqual => tested.reference & tested.mask == 0,
        Compare::Less => false,
        _ => true,
    };
    if needs_nothing {
        return None;
    }
    let reference = tested.reference.saturating_add((tested.test == Compare::Less).into());
    let code = "in vec2 uv;\nuniform vec2 _fe_resolution;\n\
                void main() { if (length((uv - 0.5) * _fe_resolution) > 0.3 * min(_fe_resolution.x, _fe_resolution.y)) discard; \
                gl_FragColor = vec4(0.0); }\n";
    let mut mask = own_draw(code.into());
    mask.state.colour_mask = [false; 4];
    let (test, pass) = (Compare::Always, StencilOperation::Replace);
    mask.raster.stencil = Some([Stencil { test, reference, pass, write_mask: u8::MAX, ..tested }; 2]);
    Some(mask)
}
