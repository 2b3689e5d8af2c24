//! Paints over a colour that the picture cannot hold, before its target clamps it away.

use super::Edits;
use super::legacy::{colour_output, colour_variable};
use crate::plan::Scalar;

/// The patterns are those of `engine::Mark`. NaN is found by its bits, since a driver may take `isnan` to be always
/// false. What rounds to 0 or 1 in eight bits is in range.
const MARK: &str = "vec4 _fe_mark(vec4 colour, ivec2 at) {
uvec3 size = floatBitsToUint(colour.rgb) & 0x7fffffffu;
vec3 mark;
if (any(greaterThan(size, uvec3(0x7f800000u)))) mark = (at.x / 4 + at.y / 4) % 2 == 0 ? vec3(255, 0, 200) : vec3(90, 0, 70);
else if (any(equal(size, uvec3(0x7f800000u)))) mark = at.y % 6 < 3 ? vec3(255, 220, 0) : vec3(110, 90, 0);
else if (any(lessThan(colour.rgb, vec3(-0.002)))) mark = vec3(40, 90, 230);
else if (any(greaterThan(colour.rgb, vec3(1.002)))) mark = vec3(235, 70, 50);
else return colour;
return vec4(mark / 255.0, 1.0);
}
";

pub(super) fn mark_colour(edits: &mut Edits) {
    let Some(((variable, ty), colour)) = colour_variable(edits.unit).zip(colour_output(edits.unit)) else { return };
    let Some(kind) = ty.value_kind().filter(|kind| kind.scalar == Scalar::Float) else { return };
    edits.header += MARK;
    edits.main_end += &format!("{variable} = {}(_fe_mark({colour}, ivec2(gl_FragCoord.xy)));\n", kind.glsl_name());
}
