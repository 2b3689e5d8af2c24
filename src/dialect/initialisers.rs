//! A uniform's initialiser, which WebGL refuses: the warning, and the fix that moves the value to where it belongs.

use super::Shaders;
use super::origin::{Origin, plain};
use crate::scene::edit::Outline;
use crate::source::{Diagnostic, Files, Fix, Place};
use crate::syntax::{Symbol, SymbolKind, Type, Unit};
use rustc_hash::FxHashMap;

/// Where a draw's uniforms are given their values.
#[derive(Clone, Debug, PartialEq)]
pub struct UniformList {
    /// A scene's object, or an object literal of a script.
    pub place: Place,
    pub form: ListForm,
    /// The uniforms that are there already.
    pub given: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListForm {
    SceneObject,
    /// `{ name: { value: 1 } }`.
    Uniforms,
    /// `{ name: 1 }`, as drei takes them.
    Values,
    /// A material's parameters, which have no `uniforms` yet.
    Parameters,
}

impl UniformList {
    pub fn scene_object(&self) -> Option<&Place> {
        (self.form == ListForm::SceneObject).then_some(&self.place)
    }

    /// Where a script's list would take a uniform that it does not have yet.
    pub fn room(&self, name: &str, ty: &Type, files: &dyn Files) -> Option<Origin> {
        let (open, close) = if matches!(ty, Type::Vector(_, 1)) { ("", "") } else { ("[", "]") };
        let (before, after) = match self.form {
            ListForm::SceneObject => return None,
            ListForm::Uniforms => (format!("{name}: {{ value: "), " },"),
            ListForm::Values => (format!("{name}: "), ","),
            ListForm::Parameters => (format!("uniforms: {{ {name}: {{ value: "), " } },"),
        };
        // It goes first, set off from the brace as the entry that was first.
        let (text, at) = (files.text(&self.place.path).ok()?, self.place.range.start + 1);
        let inside = text.get(at..)?;
        let space = &inside[..inside.len() - inside.trim_start().len()];
        let place = Place::new(&self.place.path, at..at);
        Some(Origin::Whole { place, before: format!("{space}{before}{open}"), after: format!("{close}{after}") })
    }
}

/// Each of the user's uniforms that has an initialiser, with the place from the end of its name or size to the value's end.
fn initialised(unit: &Unit) -> impl Iterator<Item = (&Symbol, Place)> {
    unit.tree.globals().filter(|(_, it)| it.kind == SymbolKind::Uniform).filter_map(|(_, uniform)| {
        let value = &unit.tree[uniform.initialiser?].tokens;
        let before = unit.user_span(value.start.checked_sub(2)?)?;
        let mut place = unit.place_of(value.start - 1..value.end)?;
        place.range.start = place.range.start.min(before.end as usize);
        Some((uniform, place))
    })
}

fn message(name: &str) -> String {
    format!("WebGL allows a uniform no initialiser: give `{name}` its value in the material or the scene")
}

pub fn warnings(unit: &Unit) -> impl Iterator<Item = Diagnostic> {
    initialised(unit).map(|(uniform, place)| Diagnostic::warning(message(&uniform.name)).at(place))
}

/// Gives those warnings a fix, where each draw that has the uniform has a list to put its value in.
pub fn offer_moves<'a>(
    stages: impl Iterator<Item = (&'a Unit, &'a Shaders)>,
    value_of: &dyn Fn(&str) -> Option<Vec<f64>>,
    files: &dyn Files,
    diagnostics: &mut [Diagnostic],
) {
    let mut users: FxHashMap<Place, Vec<(&Symbol, &Shaders)>> = FxHashMap::default();
    for (unit, shaders) in stages {
        for (uniform, place) in initialised(unit) {
            users.entry(place).or_default().push((uniform, shaders));
        }
    }
    for diagnostic in diagnostics {
        let Some((place, users)) = diagnostic.place.as_ref().and_then(|place| users.get_key_value(place)) else {
            continue;
        };
        let name = &users[0].0.name;
        if diagnostic.message == message(name) {
            diagnostic.fix = value_of(name).and_then(|numbers| move_fix(place, users, &numbers, files));
        }
    }
}

fn move_fix(place: &Place, users: &[(&Symbol, &Shaders)], numbers: &[f64], files: &dyn Files) -> Option<Fix> {
    // The code may run across several JavaScript strings, or hold a `${}`.
    if files.text(&place.path).ok()?.get(place.range.clone())?.contains(['"', '\'', '`', '$']) {
        return None;
    }
    let mut also = Vec::new();
    let mut label = "Remove it: the value is given already";
    for (uniform, shaders) in users {
        let list = shaders.uniform_list.as_ref()?;
        if list.given.iter().all(|name| *name != uniform.name) {
            let edit = addition(list, uniform, numbers, files)?;
            also.extend((!also.contains(&edit)).then_some(edit));
            label = if list.form == ListForm::SceneObject {
                "Move the value to the scene"
            } else {
                "Move the value to the material"
            };
        }
    }
    Some(Fix { label: label.into(), place: place.clone(), text: String::new(), also })
}

/// The edit that adds a uniform to a list.
fn addition(list: &UniformList, uniform: &Symbol, numbers: &[f64], files: &dyn Files) -> Option<(Place, String)> {
    let (scalar, _) = uniform.ty.scalars()?;
    let spelled = numbers.iter().map(|number| plain(*number, scalar)).collect::<Vec<_>>().join(", ");
    if let Some(Origin::Whole { place, before, after }) = list.room(&uniform.name, &uniform.ty, files) {
        return Some((place, format!("{before}{spelled}{after}")));
    }
    let value = match uniform.ty {
        Type::Vector(_, 1) => spelled,
        Type::Vector(..) => format!("({spelled})"),
        _ => format!("[{spelled}]"),
    };
    let object = list.scene_object()?;
    let text = files.text(&object.path).ok()?;
    let replacement = Outline::new(&text)?.add_uniform(object.range.start, &uniform.name, &value)?;
    Some((Place::new(&object.path, replacement.range), replacement.text))
}
