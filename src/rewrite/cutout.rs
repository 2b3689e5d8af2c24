//! The alpha test of a model's material, for shaders that leave it to the host.

use super::Edits;
use super::legacy::colour_output;

pub(super) fn discard_below(edits: &mut Edits, cutoff: f32) {
    if let Some(colour) = colour_output(edits.unit) {
        edits.main_end += &format!("if ({colour}.a < {cutoff:?}) discard;\n");
    }
}
