//! Shaders in the strings of a JavaScript or TypeScript file. The script is read, and never run.

mod lexer;
mod material;
mod strings;

pub use lexer::{Kind, lex};

use super::Opening;
use super::choice::{self, Found};
use crate::source::{Diagnostic, Place};
use crate::syntax::Snippet;
use std::ops::Range;
use strings::{GROWTH_LIMIT, Script};

pub fn open(file: &Snippet, opening: &mut Opening) {
    open_parts(file, std::slice::from_ref(&file.range), Vec::new(), opening);
}

/// Opens a pair from among the strings of these parts of a file, and those already `found` in it.
pub fn open_parts(file: &Snippet, parts: &[Range<usize>], mut found: Vec<Found>, opening: &mut Opening) {
    let mut script = Script::new(&file.text, parts);
    for (name, value) in script.strings().into_iter().filter(|(_, it)| choice::is_shader(&it.text.text)) {
        let problem = value.unknown.map(|range| {
            let message = match script.grown > GROWTH_LIMIT {
                true => format!("this script's strings pass their limit of {} MiB", GROWTH_LIMIT >> 20),
                false => "only running the script could tell this part of the shader; write it out, or give it a \
                          plain string or number earlier in this file"
                    .into(),
            };
            Diagnostic::error(message).at(Place::new(&file.path, range))
        });
        let guess = "only running the script could tell which of these it means; the first is used";
        let problem =
            problem.or(value.guessed.map(|range| Diagnostic::warning(guess).at(Place::new(&file.path, range))));
        found.push(Found { problem, ..Found::new(name, "", value.text.snippet(file)) });
    }
    let Some(chosen) = choice::choose(file, found, opening) else { return };
    opening.take_bare(chosen.shaders);
    for draw in opening.plan.iter_mut().flat_map(|plan| &mut plan.passes[0].draws) {
        material::apply(&script, chosen.neighbourhood.clone(), draw);
    }
}
