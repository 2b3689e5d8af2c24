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

/// Whether the test passes where the buffer holds this value.
fn passes(face: Stencil, held: u8) -> bool {
    let (reference, held) = (face.reference & face.mask, held & face.mask);
    match face.test {
        Compare::Never => false,
        Compare::Less => reference < held,
        Compare::Equal => reference == held,
        Compare::LessEqual => reference <= held,
        Compare::Greater => reference > held,
        Compare::NotEqual => reference != held,
        Compare::GreaterEqual => reference >= held,
        Compare::Always => true,
    }
}

/// Whether it can put anything but 0 into a cleared buffer.
fn writes_unaided(face: Stencil) -> bool {
    let changes_zero = |operation| match operation {
        StencilOperation::Keep | StencilOperation::Zero | StencilOperation::Decrement => false,
        StencilOperation::Replace => face.reference & face.write_mask != 0,
        _ => face.write_mask != 0,
    };
    if passes(face, 0) { changes_zero(face.pass) || changes_zero(face.depth_fail) } else { changes_zero(face.fail) }
}

fn mask_for(plan: &Plan<Shaders>) -> Option<Draw<Shaders>> {
    // What the last draw writes comes too late for any test.
    let stencils: Vec<_> = plan.draws().filter_map(|(_, draw)| draw.raster.stencil).collect();
    if stencils.split_last()?.1.iter().flatten().any(|face| writes_unaided(*face)) {
        return None;
    }
    let tested = faces(plan).find(|face| !passes(*face, 0))?;
    let reference = (tested.reference..=u8::MAX).chain(1..tested.reference).find(|held| passes(tested, *held))?;
    let code = "in vec2 uv;\nuniform vec2 _fe_resolution;\n\
                void main() { if (length((uv - 0.5) * _fe_resolution) > 0.3 * min(_fe_resolution.x, _fe_resolution.y)) discard; \
                gl_FragColor = vec4(0.0); }\n";
    let mut mask = own_draw(code.into());
    mask.state.colour_mask = [false; 4];
    let (test, pass) = (Compare::Always, StencilOperation::Replace);
    mask.raster.stencil = Some([Stencil { test, reference, pass, write_mask: u8::MAX, ..tested }; 2]);
    Some(mask)
}
