//! What a geometry or a compute shader leaves to its operator's parameters.

use crate::dialect::{Clues, Opening, Shaders, Written, passes};
use crate::plan::{Plan, Stage};
use crate::source::Diagnostic;
use crate::syntax::SymbolKind;

/// For a shader that emits in a loop. More would pass some drivers' limit on a run's output.
const LOOPED_VERTICES: usize = 32;

/// A DAT's file may have any extension, so a lone `.frag` can hold a compute shader.
pub fn notice_compute(clues: &mut Clues, opening: &Opening) {
    if opening.bare && clues.lone_fragment().is_some() && clues.expects("gl_GlobalInvocationID") {
        let code = clues.shaders.code(Stage::Fragment).to_vec();
        clues.shaders.stages = Default::default();
        clues.shaders.stages.insert(Stage::Compute, code);
        clues.read_again("", opening.files);
    }
}

pub fn prelude(stage: Stage, clues: &Clues) -> String {
    match (stage, clues.written.get(stage)) {
        (Stage::Geometry, Some(code)) => primitives(code),
        (Stage::Compute, Some(code)) => {
            let size =
                if code.mentions("local_size_x") { "" } else { "layout(local_size_x = 8, local_size_y = 8) in;\n" };
            size.to_owned() + prelude!("touchdesigner.comp")
        }
        _ => String::new(),
    }
}

/// The layouts that the code lacks, as far as its text tells them.
fn primitives(code: &Written) -> String {
    let tokens = || 0..code.code.tokens.len();
    let states = |way: &str, primitives: &[&str]| {
        let ends = tokens().filter(|at| code.text(*at) == ")" && code.text(at + 1) == way && code.text(at + 2) == ";");
        let mut words = ends
            .flat_map(|end| (0..end).rev().map(|at| code.text(at)).take_while(|word| !matches!(*word, "layout" | ";")));
        words.any(|word| primitives.contains(&word))
    };
    let mut layouts = String::new();
    if !states("in", &["points", "lines", "lines_adjacency", "triangles", "triangles_adjacency"]) {
        let is_input = |name: &str| name == "gl_in" || code.globals(SymbolKind::Input).any(|it| it.name == name);
        let indexed =
            tokens().filter(|at| code.text(at + 1) == "[" && code.text(at + 2) != "]" && is_input(code.text(*at)));
        layouts += match indexed.map(|at| code.text(at + 2).parse().unwrap_or(2_usize)).max() {
            Some(0) => "layout(points) in;\n",
            Some(1) => "layout(lines) in;\n",
            _ => "layout(triangles) in;\n",
        };
    }
    let count = |word: &str| tokens().filter(|at| code.text(*at) == word).count();
    if !states("out", &["points", "line_strip", "triangle_strip"]) {
        layouts += "layout(triangle_strip) out;\n";
    }
    if count("max_vertices") == 0 {
        let is_straight = count("for") + count("while") == 0
            && code.globals(SymbolKind::Function).all(|it| !emits(code, it.token) || it.name == "main");
        let most = if is_straight { count("EmitVertex").max(1) } else { LOOPED_VERTICES };
        layouts += &format!("layout(max_vertices = {most}) out;\n");
    }
    layouts
}

/// Whether the function with this name's token calls `EmitVertex` itself.
fn emits(code: &Written, function: usize) -> bool {
    let later = code.globals(SymbolKind::Function).map(|it| it.token).find(|token| *token > function);
    (function..later.unwrap_or(code.code.tokens.len())).any(|at| code.text(at) == "EmitVertex")
}

pub fn guessed_layouts(clues: &Clues) -> Option<Diagnostic> {
    let layouts = Some(primitives(clues.written.get(Stage::Geometry)?)).filter(|it| !it.is_empty())?;
    let message =
        format!("the MAT's parameters are not known, so this runs with `{}`", layouts.trim().replace('\n', " "));
    Some(Diagnostic::note(message).at(clues.first_place("EmitVertex")))
}

/// A compute TOP's picture is its first output.
pub fn show_output(plan: &mut Plan<Shaders>) {
    let mut show = passes::show(passes::add_buffer(plan, "sTDComputeOutputs[0]", 32, passes::WHOLE));
    plan.passes[0].draws.append(&mut show.draws);
}
