//! Changes to a scene's text that leave everything else, comments included, as the user wrote it.

mod address;
mod layout;
mod objects;
mod outline;
mod splice;
mod structure;

pub use super::geometry::SHAPES;
pub use address::Address;
pub use objects::Change;
pub use outline::{Outline, Parsed};
pub use structure::{free_name, pass_of};

use address::Step;
use std::ops::Range;
use std::path::Path;

pub fn blend_modes() -> impl Iterator<Item = &'static str> {
    super::state::BLENDS.iter().map(|mode| mode.0)
}

/// Put `text` in place of these bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Replacement {
    pub range: Range<usize>,
    pub text: String,
}

/// A value is RON. One of several lines has `\n` and indents of four spaces, and is given the scene's own.
/// The brackets that a new value should stand in are made, where they are missing.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Set(Address, String),
    /// Into a list, before the item that is there.
    Insert(Address, String),
    /// At the end of a list.
    Push(Address, String),
    /// What is not there is no error. The comments round the value stay.
    Remove(Address),
    /// An item of a list. The copy follows it.
    Copy(Address),
    /// `to` counts as if the value had been removed already. In a list it is inserted, and elsewhere it is set.
    Move {
        from: Address,
        to: Address,
    },
    /// Gives an entry another key.
    Rename(Address, String),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    #[error("the scene's text has a mistake; mend it first")]
    Unreadable,
    #[error("the scene has no `{0}`")]
    Missing(Address),
    #[error("`{0}` is written in a way that has no room for this; edit it in the scene's text")]
    NoRoom(Address),
    #[error("there is a `{0}` already")]
    Taken(String),
    #[error("this value cannot be written in a scene")]
    BadValue,
}

/// The text after each of the edits in turn.
pub fn apply(text: &str, edits: &[Edit]) -> Result<String, EditError> {
    let (mut text, mut failure) = (text.to_owned(), EditError::Unreadable);
    for edit in edits {
        let outline = Outline::new(&text).ok_or(failure)?;
        let Replacement { range, text: new } = outline.replacement(edit)?;
        text.replace_range(range, &new);
        failure = EditError::BadValue;
    }
    Outline::new(&text).ok_or(failure)?;
    Ok(text)
}

/// `0.5` or `(1, 0.5, 0)`. Whole numbers are exact, and others have the fewest digits that give the same `f32`.
pub fn numbers(values: &[f64]) -> String {
    let spell = |value: &f64| match *value {
        whole if whole.fract() == 0.0 && whole.abs() < 1e15 => format!("{}", whole as i64),
        other => format!("{:?}", other as f32),
    };
    match values {
        [one] => spell(one),
        _ => format!("({})", values.iter().map(spell).collect::<Vec<_>>().join(", ")),
    }
}

/// `(name: value, ...)`: on one line if that is short, and otherwise with a line for each field.
pub fn fields(fields: &[(&str, String)]) -> String {
    layout::bracketed(['(', ')'], fields.iter().map(|(name, value)| format!("{name}: {value}")).collect())
}

/// `{ "name": value, ... }`, laid out as [`fields`] are.
pub fn map(entries: &[(&str, String)]) -> String {
    layout::bracketed(['{', '}'], entries.iter().map(|(name, value)| format!("{}: {value}", quoted(name))).collect())
}

/// `[value, ...]`, laid out as [`fields`] are.
pub fn list(items: Vec<String>) -> String {
    layout::bracketed(['[', ']'], items)
}

/// How a scene names a file: relative to its own folder where the file is in or near it.
pub fn file_name(scene: &Path, file: &Path) -> String {
    let near = scene.ancestors().skip(1).take(3).enumerate().find_map(|(up, folder)| {
        let within = file.strip_prefix(folder).ok().filter(|within| within.is_relative())?;
        Some("../".repeat(up) + &within.to_string_lossy())
    });
    near.unwrap_or_else(|| file.to_string_lossy().into_owned()).replace('\\', "/")
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_near_the_scene_are_named_relatively() {
        let name = |file| file_name(Path::new("/a/b/c/d/scene.ron"), Path::new(file));
        assert_eq!(
            [name("/a/b/c/d/e/x.png"), name("/a/b/c/x.png"), name("/z/x.png")],
            ["e/x.png", "../x.png", "/z/x.png"]
        );
    }
}
