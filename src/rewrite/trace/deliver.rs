//! The list that records go to, and what becomes of it when an invocation ends.

use super::identity::{SOURCE, declare_traced};
use super::{Site, StepKind};
use crate::plan::trace::{DISCARDED, OUTPUTS, PART, PICK, RECORD, SUMMARISE, SUMMARISED, WHO, output};
use crate::plan::{Stage, abi};
use crate::rewrite::Edits;
use crate::rewrite::legacy::colour_output;
use crate::rewrite::probe::replace_discards;

const NEEDS_STORAGE: &str = "#if __VERSION__ < 430\n#error a trace of this stage needs OpenGL 4.3\n#endif\n";

fn list_block() -> String {
    format!("layout(std430) buffer {} {{ uvec4 _fe_summaries; uvec4 _fe_log[]; }};", abi::RECORD_BLOCK)
}

/// The fragment shader that goes with a traced middle stage: see [`PICK`].
pub fn picker() -> String {
    format!(
        "{NEEDS_STORAGE}uniform ivec4 {WHO};
{}
flat in ivec2 {SOURCE};
void main() {{
if ({WHO}.x != {PICK}) return;
uint at = atomicAdd(_fe_summaries.x, 1u);
if (at < uint({WHO}.w)) _fe_log[2u * at + 1u] = uvec4({SUMMARISED}u, {SOURCE}, floatBitsToUint(gl_FragCoord.z));
}}
",
        list_block()
    )
}

pub fn deliver(edits: &mut Edits, sites: &[Site]) {
    let unit = edits.unit;
    declare_list(edits);
    declare_finish(edits);
    if unit.stage != Stage::Fragment {
        let result =
            if matches!(unit.stage, Stage::TessControl | Stage::Compute) { "vec4(0.0)" } else { "gl_Position" };
        edits.main_end += &format!("_fe_finish(0u, {result}, 0.0);\n");
        return;
    }
    let colour = colour_output(unit).unwrap_or("vec4(0.0)".into());
    let depth = if unit.mentions("gl_FragDepth") { "gl_FragDepth" } else { "gl_FragCoord.z" };
    edits.main_end +=
        &format!("_fe_finish(0u, {colour}, {depth});\n#if __VERSION__ < 430\nif (!_fe_wanted) discard;\n#endif\n");
    // With no storage buffer, the records are outputs, which a discarded fragment would not deliver.
    replace_discards(edits, |statement| {
        let site = sites.iter().find(|site| site.kind == StepKind::Discard && site.statement == statement);
        let put = site.map(|site| format!("_fe_put({}u);", site.number)).unwrap_or_default();
        format!("{put} _fe_finish({DISCARDED}u, vec4(0.0), gl_FragCoord.z); if (__VERSION__ >= 430) discard;")
    });
}

fn declare_list(edits: &mut Edits) {
    let is_before = match edits.unit.stage {
        Stage::Fragment => format!("(_fe_me.x < {WHO}.y || (_fe_me.x == {WHO}.y && _fe_me.y < {WHO}.z))"),
        _ => format!("_fe_me == {WHO}.yz"),
    };
    if edits.unit.stage.is_middle() {
        edits.header += NEEDS_STORAGE;
    }
    edits.header += &format!("uniform ivec4 {WHO};\n");
    declare_traced(edits);
    let block = list_block();
    // `_fe_caller` is for `main`: each other function has a parameter of that name.
    // The count starts so far below 0 that it is past the list's end for all but the part that is wanted.
    edits.header += &format!(
        "uniform ivec2 {PART};
bool _fe_wanted = {WHO}.x == {SUMMARISE} ? {is_before} : {WHO}.x == {RECORD} && _fe_me == {WHO}.yz;
uint _fe_count = _fe_wanted ? uint(-{PART}.x) : 0x80000000u;
const uint _fe_caller = 0u;
bool _fe_gone = false;
#if __VERSION__ >= 430
{block}
#else
uvec4 _fe_log[{OUTPUTS} + 1];
#endif
#define _fe_next _fe_log[min(_fe_count++, uint({PART}.y))]
uint _fe_word(float v) {{ return floatBitsToUint(v); }}
void _fe_put(uint at) {{ _fe_next.x = at; }}
void _fe_put(uint at, uint v) {{ _fe_next.xy = uvec2(at, v); }}
void _fe_put(uint at, uvec2 v) {{ _fe_next.xyz = uvec3(at, v); }}
void _fe_put(uint at, uvec3 v) {{ _fe_next = uvec4(at, v); }}
void _fe_put(uint at, float v) {{ _fe_next.xy = uvec2(at, floatBitsToUint(v)); }}
void _fe_put(uint at, vec2 v) {{ _fe_next.xyz = uvec3(at, floatBitsToUint(v)); }}
void _fe_put(uint at, vec3 v) {{ _fe_next = uvec4(at, floatBitsToUint(v)); }}
bool _fe_test(uint at, bool holds) {{ _fe_put(at, uint(holds)); return holds; }}
bool _fe_lap(uint at, inout uint laps, bool holds) {{
laps += uint(holds);
_fe_put(at, uvec2(holds, laps));
return holds;
}}
"
    );
}

fn declare_finish(edits: &mut Edits) {
    let is_vertex = edits.unit.stage == Stage::Vertex;
    let (mut outputs, mut copies) = (String::new(), String::new());
    for index in 0..OUTPUTS {
        let qualifier = if is_vertex { "flat".into() } else { format!("layout(location = {index})") };
        outputs += &format!("{qualifier} out uvec4 {};\n", output(index));
        copies += &format!("{} = _fe_log[{index}];\n", output(index));
    }
    edits.header += &format!(
        "#if __VERSION__ < 430
{outputs}#endif
void _fe_finish(uint flags, vec4 result, float depth) {{
if (_fe_gone) return;
_fe_gone = true;
uvec4 summary = uvec4(_fe_count | flags | {SUMMARISED}u, _fe_me, floatBitsToUint(depth));
#if __VERSION__ >= 430
if (_fe_wanted && {WHO}.x == {SUMMARISE}) {{
uint at = atomicAdd(_fe_summaries.x, 1u);
if (at < uint({WHO}.w)) {{
_fe_log[2u * at + 1u] = summary;
_fe_log[2u * at + 2u] = floatBitsToUint(result);
}}
}}
#else
if ({WHO}.x == {SUMMARISE}) {{
_fe_log[0] = summary;
_fe_log[1] = floatBitsToUint(result);
}}
{copies}#endif
}}
"
    );
}
