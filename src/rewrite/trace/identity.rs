//! Tells an invocation from the others of its draw, by `ivec2 _fe_me`: its instance, and a number within that.
//!
//! The tessellator numbers nothing that it makes, so after it that number is a hash.

use crate::plan::Stage;
use crate::plan::trace::WHO;
use crate::rewrite::Edits;
use crate::rewrite::pipeline::{EMITTED, Varying, carry, number_invocations};

/// `flat ivec2`: the invocation that a vertex is from.
pub(super) const SOURCE: &str = "_fe_source";

/// Gives a number that is not negative.
const HASH: &str = "int _fe_hash(int seed, int word) {
uint bits = (uint(seed) * 0x9e3779b1u ^ uint(word)) * 0x85ebca6bu;
bits = (bits ^ bits >> 15) * 0xc2b2ae35u;
return int((bits ^ bits >> 13) >> 1);
}
";

/// Declares `_fe_me` in a traced stage. A middle stage passes it on, for the engine to find at a pixel.
pub(super) fn declare_traced(edits: &mut Edits) {
    match edits.unit.stage {
        Stage::Vertex => edits.header += &format!("ivec2 _fe_me = ivec2(gl_InstanceID, {WHO}.z);\n"),
        Stage::Compute => {
            number_invocations(edits);
            edits.header += "ivec2 _fe_me = ivec2(0, _fe_invocation());\n";
        }
        Stage::Fragment => _ = declare(edits),
        _ => {
            let outgoing = declare(edits).outgoing;
            edits.at_vertex(&format!("{outgoing} = _fe_me;\n"));
        }
    }
}

pub fn identify(edits: &mut Edits) {
    let outgoing = declare(edits).outgoing;
    // The triangles of one run may overlap. This keeps them apart, and in order.
    let source = match edits.unit.stage {
        Stage::Geometry => format!("ivec2(_fe_me.x, (_fe_me.y * 256 + {EMITTED}) & 0x7fffffff)"),
        _ => "_fe_me".into(),
    };
    edits.at_vertex(&format!("{outgoing} = {source};\n"));
}

pub fn pass_on(edits: &mut Edits) {
    let Varying { incoming, outgoing, .. } = carry(edits, "flat", "ivec2", SOURCE);
    edits.at_vertex(&format!("{outgoing} = {incoming};\n"));
}

fn declare(edits: &mut Edits) -> Varying {
    let (unit, before) = (edits.unit, edits.pipeline.before(edits.unit.stage));
    let source = carry(edits, "flat", "ivec2", SOURCE);
    let input = &source.input;
    let hash = |seed: String, word: String| format!("_fe_hash({seed}, {word})");
    let number = match (unit.stage, before) {
        (Stage::Vertex | Stage::Compute, _) => "0".into(),
        (Stage::TessControl, _) => "gl_PrimitiveID * 32 + gl_InvocationID".into(),
        (Stage::TessEvaluation, _) => ["x", "y"]
            .map(|axis| format!("floatBitsToInt(gl_TessCoord.{axis})"))
            .into_iter()
            .fold("gl_PrimitiveID".into(), hash),
        (Stage::Geometry, Stage::Vertex) => "gl_PrimitiveIDIn * 32 + _FE_INVOCATION".into(),
        (Stage::Geometry, _) => {
            let corners = 0..unit.input_primitive().map_or(1, |(_, vertices)| vertices);
            corners.map(|at| format!("{input}[{at}].y")).fold("_FE_INVOCATION".into(), hash)
        }
        (Stage::Fragment, Stage::Vertex) => "gl_PrimitiveID".into(),
        // Triangles share their vertices, and overlap where a surface folds.
        (Stage::Fragment, Stage::TessEvaluation) => {
            hash(format!("{input}.y"), "__VERSION__ >= 430 ? floatBitsToInt(gl_FragCoord.z) : 0".into())
        }
        (Stage::Fragment, _) => format!("{input}.y"),
    };
    let instance = match unit.stage {
        Stage::Vertex => "gl_InstanceID".into(),
        Stage::Fragment => format!("{input}.x"),
        _ => format!("{input}[0].x"),
    };
    if unit.stage == Stage::Geometry {
        edits.header +=
            "#if __VERSION__ >= 400\n#define _FE_INVOCATION gl_InvocationID\n#else\n#define _FE_INVOCATION 0\n#endif\n";
    }
    if number.contains("_fe_hash") {
        edits.header += HASH;
    }
    edits.header += &format!("ivec2 _fe_me = ivec2({instance}, {number});\n");
    source
}
