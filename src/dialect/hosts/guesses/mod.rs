//! Starting values for uniforms whose real ones are not known: those in a `.toe`, and those that a sketch works out.
//!
//! A uniform that nothing sets is 0. These are the ones whose 0 would leave nothing to see.

mod uses;

use crate::dialect::usual::words;
use crate::dialect::{Clues, Global, Host};
use crate::plan::{Binding, Input, Scalar};
use crate::syntax::{SymbolKind, Token, TokenKind, Type};
use glam::Mat4;
use rustc_hash::{FxHashMap, FxHashSet};
use uses::{Role, Uses};

/// By the last word of a name that is among them.
const BY_WORD: [(&str, f64); 6] = [
    (
        "scale zoom gain exposure gamma brightness contrast saturation opacity alpha intensity multiplier mult \
         speed amplitude amp period mix fov",
        1.0,
    ),
    ("frequency freq octaves iterations count segments sides num", 4.0),
    ("steps samples levels", 16.0),
    ("lacunarity", 2.0),
    ("radius size width thickness persistence density progress threshold center centre", 0.5),
    // Here 0 is the plain case, whatever the code does with it.
    ("offset shift angle rotation rotate phase seed bias invert reverse flip mode debug", 0.0),
];
/// For the first colour, the second, and so on.
const COLOURS: [[f64; 4]; 4] =
    [[1.0, 0.6, 0.2, 1.0], [0.2, 0.5, 1.0, 1.0], [0.9, 0.25, 0.55, 1.0], [0.3, 0.85, 0.5, 1.0]];
/// Where a new Camera COMP stands in TouchDesigner.
const CAMERA: [f64; 3] = [0.0, 0.0, 5.0];

/// For the uniforms that the host does not know, in the order of their declarations.
pub fn guesses<'a>(clues: &'a Clues, host: &dyn Host) -> Vec<(&'a Global, Binding)> {
    let comments: FxHashMap<_, _> = clues.commented_uniforms().map(|(it, comment)| (&it.name, comment)).collect();
    let uses: Vec<_> = clues.written.values().map(Uses::of).collect();
    let (mut found, mut seen, mut colours) = (Vec::new(), FxHashSet::default(), COLOURS.iter().cycle());
    let uniforms = clues
        .written
        .values()
        .flat_map(|stage| stage.globals(SymbolKind::Uniform).filter(|uniform| stage.text(uniform.token + 1) != "="));
    for uniform in uniforms.filter(|it| host.uniform(&it.name, &it.ty).is_none() && seen.insert(&it.name)) {
        if uniform.ty == Type::Matrix(4, 4) {
            found.push((uniform, Binding::Value(Mat4::IDENTITY.to_cols_array().map(f64::from).into())));
        }
        let Type::Vector(scalar, size) = uniform.ty else { continue };
        let (size, words) = (usize::from(size), words(&uniform.name));
        let has_any = |list: &[&str]| words.iter().any(|word| list.contains(&&**word));
        let stated = comments.get(&uniform.name).and_then(|comment| stated_default(comment, size));
        let numbers = if let Some(stated) = stated {
            stated
        } else if scalar == Scalar::Bool {
            continue;
        } else if let Some(input) = input_for(uniform, size, &words, &uses) {
            found.push((uniform, input.into()));
            continue;
        } else if scalar == Scalar::Float && size > 2 && has_any(&["color", "colour", "col", "tint"]) {
            let Some(colour) = colours.next().filter(|_| !has_any(&["bg", "background", "shadow"])) else { continue };
            colour[..size].into()
        } else if size == 3 && has_any(&["cam", "camera", "eye"]) && has_any(&["pos", "position"]) {
            CAMERA.into()
        } else {
            let numbers: Vec<_> = (0..size).map(|component| number_for(&uniform.name, component, &uses)).collect();
            if numbers.iter().all(|it| *it == 0.0) {
                continue;
            }
            numbers
        };
        let whole = |number: f64| if scalar == Scalar::Float { number } else { number.ceil() };
        found.push((uniform, Binding::Value(numbers.into_iter().map(whole).collect())));
    }
    found
}

/// For what the network would tie to the clock, or to the picture's size.
fn input_for(uniform: &Global, size: usize, words: &[String], uses: &[Uses]) -> Option<Input> {
    let has = |word: &str| words.iter().any(|it| it == word);
    let divides_pixels = uses.iter().any(|it| it.role(&uniform.name, Some(1)) == Some(Role::PictureSize));
    match (size, &**words.last()?) {
        (1, "time" | "seconds") if !has("delta") && !has("life") => Some(Input::Time),
        (2, _) if has("texel") || (has("inv") || has("inverse")) && (has("res") || has("resolution")) => {
            Some(Input::PixelSize)
        }
        (2.., "res" | "resolution") => Some(Input::Resolution),
        (2.., _) if divides_pixels => Some(Input::Resolution),
        _ => None,
    }
}

/// By the uniform's name, or else by a variable's that takes the component, or else by what is done with either.
fn number_for(name: &str, component: usize, uses: &[Uses]) -> f64 {
    let aliases = || uses.iter().flat_map(|stage| stage.aliases(name, component).take(4).map(move |it| (stage, it)));
    let by_name = by_word(name).or_else(|| aliases().find_map(|(_, alias)| by_word(alias)));
    let own_roles = uses.iter().map(|stage| stage.role(name, Some(component)));
    let role = own_roles.chain(aliases().map(|(stage, alias)| stage.role(alias, None))).max().flatten();
    match (by_name, role) {
        (Some(number), Some(Role::LoopBound)) if number <= 1.0 => 8.0,
        (Some(number), _) => number,
        (None, Some(Role::LoopBound)) => 8.0,
        (None, Some(Role::Unit | Role::PictureSize)) => 1.0,
        (None, Some(Role::Weight)) => 0.5,
        (None, None) => 0.0,
    }
}

fn by_word(name: &str) -> Option<f64> {
    let listed = |word: &String| BY_WORD.iter().find(|(list, _)| list.split_whitespace().any(|it| it == word));
    words(name).iter().rev().find_map(listed).map(|(_, value)| *value)
}

/// As in `// 0 to 2, default 0.5`, `// default: (1, 0, 0)` or `// = vec2(0.5)`.
fn stated_default(comment: &str, size: usize) -> Option<Vec<f64>> {
    let comment = comment.to_lowercase();
    let value = comment.strip_prefix('=').or_else(|| Some(comment.split_once("default")?.1))?;
    let (mut numbers, mut sign, mut is_constructor) = (Vec::new(), 1.0, false);
    for token in Token::generated(value) {
        match &*token.text {
            _ if numbers.len() == size => break,
            digits if token.kind == TokenKind::Number => numbers.push(sign * digits.parse::<f64>().ok()?),
            word @ ("true" | "false") => numbers.push(f64::from(word == "true")),
            "vec2" | "vec3" | "vec4" | "ivec2" | "ivec3" | "ivec4" => is_constructor = true,
            ")" if is_constructor && numbers.len() == 1 => numbers = numbers.repeat(size),
            word if token.is_word() && !matches!(word, "s" | "is" | "to") => break,
            _ => {}
        }
        sign = if token.is("-") { -1.0 } else { 1.0 };
    }
    (numbers.len() == size).then_some(numbers)
}
