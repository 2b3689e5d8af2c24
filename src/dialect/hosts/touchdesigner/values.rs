//! Starting values for uniforms. The real ones are parameters in the `.toe`, which is no text.
//!
//! Most are 0, as in TouchDesigner. These are the ones whose 0 would leave nothing to see.

use super::TouchDesigner;
use crate::dialect::{Clues, Global, Host, Written};
use crate::plan::Scalar;
use crate::syntax::{SymbolKind, Token, TokenKind, Type};
use rustc_hash::{FxHashMap, FxHashSet};

/// By the last word of a name that is among them.
const BY_WORD: [(&str, f64); 5] = [
    (
        "scale zoom gain exposure gamma brightness contrast saturation opacity alpha intensity multiplier mult \
         speed amplitude amp period",
        1.0,
    ),
    ("frequency freq octaves iterations count segments sides", 4.0),
    ("steps samples levels", 16.0),
    ("lacunarity", 2.0),
    ("radius size width thickness persistence density progress", 0.5),
];
/// For the first colour, the second, and so on.
const COLOURS: [[f64; 4]; 4] =
    [[1.0, 0.6, 0.2, 1.0], [0.2, 0.5, 1.0, 1.0], [0.9, 0.25, 0.55, 1.0], [0.3, 0.85, 0.5, 1.0]];

/// In the order of their declarations.
pub fn guesses(clues: &Clues) -> Vec<(&Global, Vec<f64>)> {
    let comments: FxHashMap<_, _> = clues.commented_uniforms().map(|(it, comment)| (&it.name, comment)).collect();
    let divisors: FxHashSet<_> = clues.written.values().flat_map(divisors).collect();
    let (mut found, mut seen, mut colours) = (Vec::new(), FxHashSet::default(), COLOURS.iter().cycle());
    let uniforms = clues
        .written
        .values()
        .flat_map(|stage| stage.globals(SymbolKind::Uniform).filter(|uniform| stage.text(uniform.token + 1) != "="));
    for uniform in uniforms.filter(|it| TouchDesigner.uniform(&it.name, &it.ty).is_none() && seen.insert(&it.name)) {
        let Type::Vector(scalar @ (Scalar::Float | Scalar::Int), size) = uniform.ty else { continue };
        let (size, words) = (usize::from(size), words(&uniform.name));
        let has_any = |list: &[&str]| words.iter().any(|word| list.contains(&&**word));
        let stated = comments.get(&uniform.name).and_then(|comment| stated_default(comment, size));
        let value = stated.or_else(|| {
            if scalar == Scalar::Float && size > 2 && has_any(&["color", "colour", "col", "tint"]) {
                let colour = colours.next().filter(|_| !has_any(&["bg", "background", "shadow"]))?;
                return Some(colour[..size].into());
            }
            let usual = |word: &String| BY_WORD.iter().find(|(list, _)| list.split_whitespace().any(|it| it == word));
            let by_name = words.iter().rev().find_map(usual).map(|(_, value)| *value);
            Some(vec![by_name.or(divisors.contains(&*uniform.name).then_some(1.0))?; size])
        });
        let whole = |number: f64| if scalar == Scalar::Int { number.ceil() } else { number };
        found.extend(value.map(|numbers| (uniform, numbers.into_iter().map(whole).collect())));
    }
    found
}

/// The names that follow a `/`.
fn divisors(stage: &Written) -> impl Iterator<Item = &str> {
    stage.code.tokens.windows(2).filter(|it| it[0].is("/") || it[0].is("/=")).map(|it| &*it[1].text)
}

/// `uNoiseScale2` has `u`, `noise` and `scale`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        if letter.is_ascii_uppercase() && before.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// As in `// 0 to 2, default 0.5` or `// default: (1, 0, 0)`.
fn stated_default(comment: &str, size: usize) -> Option<Vec<f64>> {
    let comment = comment.to_lowercase();
    let (mut numbers, mut sign) = (Vec::new(), 1.0);
    for token in Token::generated(comment.split_once("default")?.1) {
        match &*token.text {
            _ if numbers.len() == size => break,
            digits if token.kind == TokenKind::Number => numbers.push(sign * digits.parse::<f64>().ok()?),
            word if token.is_word() && !matches!(word, "s" | "is" | "to" | "vec2" | "vec3" | "vec4") => break,
            _ => {}
        }
        sign = if token.is("-") { -1.0 } else { 1.0 };
    }
    (numbers.len() == size).then_some(numbers)
}
