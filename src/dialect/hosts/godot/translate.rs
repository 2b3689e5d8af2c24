//! From a Godot shader's tokens to one stage's GLSL. Tokens are left out or respelled, and all keep their places.

use super::outline::Outline;
use super::{colours, remarks, uniforms};
use crate::plan::Stage;
use crate::syntax::{Preprocessed, Token};
use rustc_hash::FxHashSet;

pub fn to_glsl(mut code: Preprocessed, stage: Stage) -> Preprocessed {
    let outline = Outline::of(&code);
    if let Some(refusal) = remarks::refusal(&outline) {
        return Preprocessed { tokens: Vec::new(), diagnostics: vec![refusal], ..code };
    }
    let mut tokens: Vec<Option<Token>> = code.tokens.iter().cloned().map(Some).collect();
    for (at, name) in remarks::renamed_built_ins(&outline) {
        respell(&mut tokens[at], name);
    }
    varyings(&outline, stage, &mut tokens);

    // A function that nothing calls stays with the fragment shader, which allows the most.
    let mut kept = outline.called_from(&["vertex"]);
    if stage != Stage::Vertex {
        let rest: Vec<_> = outline.functions.keys().copied().filter(|name| !kept.contains(name)).collect();
        kept = outline.called_from(&rest);
    }
    let others = outline.functions.iter().filter(|(name, _)| !kept.contains(*name)).flat_map(|(_, ranges)| ranges);
    for range in outline.foreign.iter().chain(others) {
        tokens[range.clone()].fill(None);
    }
    let diagnostics = remarks::of_outline(&outline);
    let decoded: FxHashSet<_> = uniforms::decoded(&outline).into_iter().collect();
    code.diagnostics.extend(diagnostics);
    code.tokens = tokens.into_iter().flatten().collect();
    if decoded.is_empty() { code } else { colours::decode(code, stage, &decoded) }
}

fn respell(token: &mut Option<Token>, text: &str) {
    if let Some(token) = token {
        token.text = text.into();
    }
}

/// One that `vertex()` does not name only carries a value from `fragment()` to `light()`, and so is a plain variable.
fn varyings(outline: &Outline, stage: Stage, tokens: &mut [Option<Token>]) {
    let in_vertex = outline.functions.get("vertex").into_iter().flatten().cloned().flatten();
    let named: FxHashSet<_> =
        in_vertex.filter(|at| outline.text(at.wrapping_sub(1)) != ".").map(|at| outline.text(at)).collect();
    let storage = if stage == Stage::Vertex { "out" } else { "in" };
    for &(keyword, name) in &outline.varyings {
        let interpolation = Some(outline.text(keyword + 1)).filter(|it| matches!(*it, "flat" | "smooth"));
        match interpolation {
            _ if !named.contains(outline.text(name)) => {
                tokens[keyword..=keyword + usize::from(interpolation.is_some())].fill(None);
            }
            // Before OpenGL 4.2, the interpolation must come first.
            Some(interpolation) => {
                respell(&mut tokens[keyword], interpolation);
                respell(&mut tokens[keyword + 1], storage);
            }
            None => respell(&mut tokens[keyword], storage),
        }
    }
}
