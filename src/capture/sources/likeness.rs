//! Notices a shader of the user's that the page changed beyond matching: by a regular expression, a minifier that
//! renames, or a build that is older than the file.

use super::compiled::Compiled;
use super::pattern::{Pattern, Step};
use crate::syntax::builtins;
use crate::syntax::lexer::is_word;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;
use std::path::PathBuf;

/// Code is compared by its runs of this many tokens.
const RUN: usize = 6;
/// With fewer runs, it is like too many other shaders.
const FEWEST_RUNS: usize = 24;
/// Of a shader's runs, the page's text must have this share.
const LEAST_SHARE: f32 = 0.7;

/// The commonest. Others count as names.
const KEYWORDS: [&str; 13] =
    ["void", "int", "float", "vec2", "vec3", "vec4", "mat2", "mat3", "mat4", "uniform", "for", "if", "return"];

/// A shader of the project, with its own names taken out.
pub struct Likeness {
    pub path: PathBuf,
    /// Within its file. Empty for all of it.
    pub name: String,
    runs: FxHashSet<u64>,
}

impl Likeness {
    /// `None` for code that is no whole shader, or a very short one.
    pub fn new(path: PathBuf, name: String, outline: &Pattern) -> Option<Self> {
        if !outline.has_entry_point() {
            return None;
        }
        let runs = runs_of(outline.steps.iter().filter_map(|step| match step {
            Step::Token { text, .. } => Some(&**text),
            _ => None,
        }));
        (runs.len() >= FEWEST_RUNS).then_some(Self { path, name, runs })
    }
}

/// The shader that a compiled text was most likely made from, if it is like any.
pub fn nearest<'a>(shaders: impl Iterator<Item = &'a Likeness>, text: &Compiled) -> Option<&'a Likeness> {
    let compiled = runs_of(text.tokens.iter().map(|token| &*token.text));
    let shared = shaders.map(|it| (it, it.runs.iter().filter(|run| compiled.contains(run)).count()));
    let alike = shared.filter(|(it, shared)| *shared as f32 >= LEAST_SHARE * it.runs.len() as f32);
    alike.min_by_key(|(_, shared)| std::cmp::Reverse(*shared)).map(|(it, _)| it)
}

fn runs_of<'a>(tokens: impl Iterator<Item = &'a str>) -> FxHashSet<u64> {
    let shapes: Vec<u64> = tokens.map(shape_of).collect();
    shapes.windows(RUN).map(|run| FxBuildHasher.hash_one(run)).collect()
}

/// The same for a token and for whatever a minifier may make of it.
fn shape_of(token: &str) -> u64 {
    if !is_word(token) {
        return token.parse::<f64>().map_or_else(|_| FxBuildHasher.hash_one(token), f64::to_bits);
    }
    let is_fixed = token.starts_with("gl_") || KEYWORDS.contains(&token) || builtins::function(token).is_some();
    FxBuildHasher.hash_one(if is_fixed { token } else { "name" })
}
