//! New names for what desktop GLSL would refuse or confuse.

use super::Edits;
use super::edits::INNER_MAIN;
use crate::syntax::{Glsl, Role, SymbolId, SymbolKind, Type, Unit, builtins};

/// Of every name that is our own.
pub const PREFIX: &str = "_fe_";
const SUFFIX: &str = "_fe";
const HOST_SUFFIX: &str = "_fe_host";
/// NVIDIA refuses a name with two underscores in a row. In such a name, each becomes this.
const UNDERSCORE: &str = "_fe0";

/// Undoes our renaming in a driver's message.
pub fn users_name(message: &str) -> String {
    let ends_word = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let words = message.split_inclusive(ends_word).map(|piece| piece.split_at(piece.trim_end_matches(ends_word).len()));
    words.map(|(word, end)| with_underscores(as_written(word)) + end).collect()
}

fn with_underscores(word: &str) -> String {
    Some(word.replace(UNDERSCORE, "_")).filter(|name| name.contains("__")).unwrap_or_else(|| word.into())
}

fn as_written(word: &str) -> &str {
    let is_renamed =
        |name: &&str| *name == "main" || builtins::function(name).is_some() || is_noise(name) || Glsl::reserves(name);
    match word {
        super::legacy::COLOUR => "gl_FragColor",
        super::legacy::DATA => "gl_FragData",
        _ => (word.strip_prefix(PREFIX).or(word.strip_suffix(HOST_SUFFIX)))
            .or(word.strip_suffix(SUFFIX).filter(is_renamed))
            .unwrap_or(word),
    }
}

/// Built-ins that today's GLSL still declares, and that give only zero.
fn is_noise(name: &str) -> bool {
    matches!(name, "noise1" | "noise2" | "noise3" | "noise4")
}

pub(super) fn type_name(unit: &Unit, ty: &Type) -> String {
    ty.spell(&|symbol| glsl_name(unit, symbol))
}

/// A symbol's name in the emitted code.
pub fn glsl_name(unit: &Unit, id: SymbolId) -> String {
    let symbol = &unit.tree[id];
    let name = &*symbol.name;
    let is_function = symbol.kind == SymbolKind::Function;
    let is_global = unit.tree.is_global(symbol);
    // A variable called `texture` would hide what `texture2D` becomes, and a global called `min`
    // what our own code calls.
    let hides_built_in =
        builtins::function(name).is_some() && (is_function || is_global || name.starts_with("texture"));
    if is_global && !unit.is_users(id) && unit.users_globals().contains(name) {
        // The user's own version wins, and the host's code keeps the host's.
        format!("{name}{HOST_SUFFIX}")
    } else if is_function && name == "main" {
        INNER_MAIN.into()
    } else if hides_built_in || (is_function && is_noise(name)) || Glsl::reserves(name) {
        format!("{name}{SUFFIX}")
    } else if name.contains("__") {
        name.replace('_', UNDERSCORE)
    } else {
        name.into()
    }
}

pub(super) fn rename(edits: &mut Edits) {
    let unit = edits.unit;
    let names: Vec<_> = unit.tree.all_symbols().map(|(id, _)| glsl_name(unit, id)).collect();
    for (token, role) in unit.tree.roles.iter().enumerate() {
        match role {
            Role::Symbol(symbol) if names[symbol.0] != unit.text(token) => edits.replace(token, &names[symbol.0]),
            // The parser lost its way before it.
            Role::None | Role::Free if unit.text(token) == "main" => edits.replace(token, INNER_MAIN),
            _ => {}
        }
    }
}
