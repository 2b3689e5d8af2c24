//! The plain values in a three.js material's `uniforms` and `defines`.

use super::Kind;
use super::strings::Script;
use crate::dialect::{Shaders, usual};
use crate::plan::{Binding, Draw, Input};
use crate::syntax::Type;
use std::ops::Range;

/// How many tokens one object's entries or one value may span.
const REACH: usize = 400;

/// Takes the settings within these bytes of the file.
pub fn apply(script: &Script, within: Range<usize>, draw: &mut Draw<Shaders>) {
    let key = |at: usize| script.word(at).trim_matches(['"', '\'']);
    let objects = (0..script.tokens.len()).filter(|at| script.word(at + 1) == ":" && script.word(at + 2) == "{");
    for at in objects.filter(|at| within.contains(&script.tokens[*at].1.start)) {
        let inside = (at + 3..at + REACH).take_while(|at| !matches!(script.word(*at), "{" | "}" | ""));
        let mut entries = inside.filter(|at| script.word(at + 1) == ":").map(|at| (key(at), at + 2));
        if key(at) == "defines" {
            let plain = |at: usize| match script.kind(at).filter(|_| matches!(script.word(at + 1), "," | "}"))? {
                Kind::Word if key(at) != "true" => script.variable(key(at)),
                _ => Some(key(at)),
            };
            draw.shaders.defines.extend(entries.filter_map(|(name, at)| Some((name.into(), plain(at)?.into()))));
        } else if let Some(numbers) = entries.find(|(name, _)| *name == "value").and_then(|(_, at)| numbers(script, at))
            // The script would keep a clock or a resolution up to date.
            && usual::uniform(key(at), &Type::vec(numbers.len() as u8)).is_none_or(|it| !is_driven(&it))
        {
            draw.uniforms.push((key(at).into(), Binding::Value(numbers)));
        }
    }
}

fn is_driven(binding: &Binding) -> bool {
    let Binding::Input { input, .. } = binding else { return false };
    input.follows_clock() || input.follows_mouse() || *input == Input::Resolution
}

/// A number, a flag, a list of numbers, or a `new` vector or colour.
fn numbers(script: &Script, start: usize) -> Option<Vec<f64>> {
    let (mut numbers, mut sign, mut depth, mut is_colour) = (Vec::new(), 1.0, 0, false);
    for word in (start..start + REACH).map(|at| script.word(at)) {
        let hex = word.strip_prefix("0x").or_else(|| word.trim_matches(['"', '\'']).strip_prefix('#'));
        match (word, hex.filter(|it| is_colour && it.len() == 6)) {
            (_, Some(hex)) => {
                let bytes = u32::from_str_radix(hex, 16).ok()?.to_be_bytes();
                numbers.extend(bytes[1..].iter().map(|byte| f64::from(*byte) / 255.0));
            }
            ("," | "}", _) if depth == 0 => return Some(numbers).filter(|it| !it.is_empty()),
            ("(" | "[", _) => depth += 1,
            (")" | "]", _) => depth -= 1,
            ("Color", _) => is_colour = true,
            ("," | "." | "new" | "THREE" | "Vector2" | "Vector3" | "Vector4", _) => sign = 1.0,
            ("-", _) if depth > 0 || numbers.is_empty() => sign = -1.0,
            ("true" | "false", _) => numbers.push(f64::from(word == "true")),
            _ => numbers.push(sign * word.parse::<f64>().ok().filter(|it| it.is_finite())?),
        }
    }
    None
}
