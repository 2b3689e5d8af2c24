//! A TOP's inputs: how many the code reads, and whether it takes them to be as large as its output.

use crate::dialect::{Clues, Written};
use rustc_hash::FxHashMap;

/// A TOP has the size of this one.
pub const FIRST: &str = "sTD2DInputs[0]";

/// Each kind of a TOP's inputs: its part of the names, and of the count's macro.
const INPUTS: [(&str, &str); 4] = [("2D", "2D"), ("3D", "3D"), ("2DArray", "2D_ARRAY"), ("Cube", "CUBE")];

/// As many as one stage may sample.
const MOST_INPUTS: usize = 16;

/// The last of a GLSL TOP's own connectors, for an index that only running the code could tell.
const USUAL_LAST: usize = 2;

/// Declares one more input of each kind than the highest that the code names.
pub fn declarations(clues: &Clues) -> String {
    let declarations = INPUTS.iter().map(|(kind, counted)| {
        let (samplers, infos) = (format!("sTD{kind}Inputs"), format!("uTD{kind}Infos"));
        let indices = clues.written.values().flat_map(|code| indices(code, [&samplers, &infos]));
        let wanted = indices.max().map_or(usize::from(*kind == "2D"), |last: usize| last.min(MOST_INPUTS - 1) + 1);
        let count = wanted.max(1);
        let size = |at| {
            if *kind == "2D" { format!("vec2(textureSize({samplers}[{at}], 0))") } else { "_fe_resolution".into() }
        };
        let each: Vec<_> = (0..count).map(|at| format!("_fe_info({})", size(at))).collect();
        format!(
            "#define TD_NUM_{counted}_INPUTS {wanted}\nuniform sampler{kind} {samplers}[{count}];\n\
             TDTexInfo {infos}[{count}] = TDTexInfo[]({});\n",
            each.join(", ")
        )
    });
    declarations.collect()
}

/// The indices that the code gives these arrays: numbers, and variables that are only ever set to one number.
fn indices(code: &Written, arrays: [&str; 2]) -> Vec<usize> {
    let number_at = |at: usize, end: &str| {
        code.text(at).trim_end_matches('u').parse::<usize>().ok().filter(|_| code.text(at + 1) == end)
    };
    let mut variables = FxHashMap::default();
    for at in 0..code.code.tokens.len() {
        let is_stepped = [code.text(at + 1), code.text(at.wrapping_sub(1))].contains(&"++");
        if is_stepped || matches!(code.text(at + 1), "=" | "+=") {
            let value = number_at(at + 2, ";").filter(|_| code.text(at + 1) == "=");
            variables.entry(code.text(at)).and_modify(|known| *known = None).or_insert(value);
        }
    }
    let index_at = |at: usize| {
        let named = || variables.get(code.text(at)).copied().flatten().filter(|_| code.text(at + 1) == "]");
        number_at(at, "]").or_else(named).unwrap_or(USUAL_LAST)
    };
    let uses = (0..code.code.tokens.len()).filter(|at| arrays.contains(&code.text(*at)) && code.text(at + 1) == "[");
    uses.map(|at| index_at(at + 2)).collect()
}

/// Whether the code reads an input at the output's own pixel, which is right only where both have one size.
pub fn are_read_by_pixel(clues: &Clues) -> bool {
    let mentions_any = |words: &[&str]| words.iter().any(|word| clues.mentions(word));
    let counts_pixels = mentions_any(&["gl_FragCoord", "gl_GlobalInvocationID"]);
    let fetches = mentions_any(&["texelFetch", "texelFetchOffset"]);
    let is_sized_by_input = mentions_any(&["uTD2DInfos", "textureSize"]);
    clues.mentions("sTD2DInputs") && fetches && clues.mentions("uTDOutputInfo")
        || counts_pixels && (is_sized_by_input || fetches && clues.mentions("sTD2DInputs"))
}
