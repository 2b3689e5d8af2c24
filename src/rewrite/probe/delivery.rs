//! The way of a recorded value out of its stage: to a fragment's outputs, to a compute shader's images, or to a list.

use super::Probing;
use crate::plan::Stage;
use crate::plan::abi::{
    COVERED, GRID, LIST, LIST_WORDS, PROBE_IMAGES, REACHED, RECORD_BLOCK, SELECT, VERTEX_BITS, VERTEX_STATE,
};
use crate::rewrite::Edits;
use crate::rewrite::pipeline::{EMITTED, Varying, carry, number_invocations};

pub fn deliver(edits: &mut Edits, probing: &Probing) {
    let stage = edits.unit.stage;
    let settle = format!(
        "uint _fe_state = _fe_count >= ({SELECT}.y == 1 ? {SELECT}.z : 1) ? {REACHED}u : {COVERED}u;\n\
         if ({SELECT}.y == 2) _fe_bits = uvec4(_fe_count, 0u, 0u, 0u);\n"
    );
    edits.at_vertex(&settle);
    if stage.makes_vertices() && edits.pipeline.has_middle() && !probing.sites.is_empty() {
        list(edits, &settle);
    }
    if probing.has_vertex_sites {
        carry_vertex_value(edits);
    }
    let [bits, state] = PROBE_IMAGES;
    if stage == Stage::Fragment {
        edits.header += &format!("layout(location = 0) out uvec4 {bits};\nlayout(location = 1) out uint {state};\n");
        edits.main_end += &format!("{bits} = _fe_bits;\n{state} = _fe_state;\n");
    } else if stage == Stage::Compute {
        number_invocations(edits);
        edits.header += &format!(
            "layout(rgba32ui) writeonly uniform uimage2D {bits};\nlayout(r8ui) writeonly uniform uimage2D {state};\n"
        );
        edits.main_end += &format!(
            "int _fe_number = _fe_invocation();\nif (_fe_number >= 0) {{\n\
             ivec2 _fe_cell = ivec2(_fe_number % {GRID}.w, _fe_number / {GRID}.w);\n\
             imageStore({bits}, _fe_cell, _fe_bits);\nimageStore({state}, _fe_cell, uvec4(_fe_state));\n}}\n"
        );
    }
}

/// Transform feedback sees only the last stage, so in a program with middle stages each lists its own values.
fn list(edits: &mut Edits, settle: &str) {
    let stage = edits.unit.stage;
    // A vertex has a place of its own, since it may be shaded more than once.
    let place = match stage {
        Stage::Vertex => format!("uint(gl_InstanceID * {LIST}.z + gl_VertexID);\natomicMax(_fe_listed, at + 1u)"),
        _ => "atomicAdd(_fe_listed, 1u)".into(),
    };
    let copies: String =
        (0..4).map(|at| format!("_fe_words[{LIST_WORDS}u * at + {at}u] = _fe_bits[{at}];\n")).collect();
    edits.header += &format!(
        "#if __VERSION__ >= 430
uniform ivec3 {LIST};
layout(std430) buffer {RECORD_BLOCK} {{ uint _fe_listed; uint _fe_words[]; }};
void _fe_add_to_list(uint state) {{
if ({LIST}.x != {}) return;
uint at = {place};
if (at >= uint({LIST}.y)) return;
{copies}_fe_words[{LIST_WORDS}u * at + 4u] = state;
}}
#else
void _fe_add_to_list(uint state) {{}}
#endif
",
        stage.number()
    );
    edits.at_vertex("_fe_add_to_list(_fe_state);\n");
    if stage == Stage::Geometry {
        // A value counts even where no vertex follows it.
        edits.header += "int _fe_count_then = 0;\n";
        edits.at_vertex("_fe_count_then = _fe_count;\n");
        edits.main_end +=
            &format!("{settle}if ({EMITTED} == 0 || _fe_count != _fe_count_then) _fe_add_to_list(_fe_state);\n");
    }
}

/// Floats are blended across a triangle, among those of its vertices that reached the site.
fn carry_vertex_value(edits: &mut Edits) {
    let unit = edits.unit;
    let kinds = [
        ("flat", "uvec4", VERTEX_BITS),
        ("flat", "uint", VERTEX_STATE),
        ("", "vec4", "_fe_blend"),
        ("", "float", "_fe_share"),
    ];
    let varyings = kinds.map(|(qualifier, ty, name)| carry(edits, qualifier, ty, name));
    if unit.stage == Stage::Fragment {
        edits.main_end += &format!(
            "if (({SELECT}.x & 1) == 1) {{\n_fe_bits = {VERTEX_BITS};\n_fe_state = {VERTEX_STATE};\n\
             if (({SELECT}.x & 2) == 0 && {SELECT}.y != 2) {{\n\
             _fe_bits = floatBitsToUint(_fe_share > 0.99999 ? _fe_blend : _fe_blend / _fe_share);\n\
             _fe_state = _fe_share > 0.5 ? {REACHED}u : {COVERED}u;\n}}\n}}\n"
        );
        return;
    }
    let own = [
        "_fe_bits".into(),
        "_fe_state".into(),
        format!("(_fe_state == {REACHED}u ? uintBitsToFloat(_fe_bits) : vec4(0.0))"),
        format!("(_fe_state == {REACHED}u ? 1.0 : 0.0)"),
    ];
    // Only in a triangle is it sure which corner each weight belongs to.
    let has_weights = unit.stage == Stage::TessEvaluation && unit.stage_layout("in", &["triangles"]).is_some();
    for ((Varying { input, incoming, outgoing }, own), (qualifier, ..)) in varyings.into_iter().zip(own).zip(kinds) {
        let weighted = |at: usize| format!("gl_TessCoord[{at}] * {input}[min({at}, gl_PatchVerticesIn - 1)]");
        let passed = if has_weights && qualifier.is_empty() { [0, 1, 2].map(weighted).join(" + ") } else { incoming };
        // A site belongs to one stage, and the others count nothing.
        let value = if unit.stage == Stage::Vertex { own } else { format!("_fe_count > 0 ? {own} : {passed}") };
        edits.at_vertex(&format!("{outgoing} = {value};\n"));
    }
}
