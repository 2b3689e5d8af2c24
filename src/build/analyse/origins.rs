//! Finds where each uniform's value is written, so that its slider can write there.

use crate::build::numbers::Numbers;
use crate::build::slots::Slot;
use crate::dialect::origin::Origin;
use crate::dialect::{Hint, Shaders};
use crate::source::{Files, Place};
use crate::syntax::Unit;
use crate::syntax::lexer::{Lexeme, is_word, lex};

/// One of a scene's objects, as a place for a value.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneEntry {
    pub object: Place,
    /// The value's name, if the scene gives it one for this object.
    pub key: Option<Place>,
}

impl SceneEntry {
    pub fn of(shaders: &Shaders, name: &str) -> Option<Self> {
        let object = shaders.scene_object.clone()?;
        Some(Self { object, key: shaders.names.iter().find(|(own, _)| own == name).map(|(_, key)| key.clone()) })
    }
}

pub struct Search<'a> {
    pub unit: &'a Unit,
    pub slot: &'a Slot,
    pub shaders: &'a Shaders,
    pub hint: Option<&'a Hint>,
    pub numbers: &'a Numbers,
    pub files: &'a dyn Files,
}

impl Search<'_> {
    /// `None` leaves the value to the scene. `is_given` tells that a file or the host sets the uniform.
    pub fn origin(&self, is_given: bool) -> Option<Origin> {
        let (name, list) = (&self.slot.name, self.shaders.uniform_list.as_ref());
        let is_listed = list.is_some_and(|list| list.given.contains(name));
        let is_named = SceneEntry::of(self.shaders, name).is_some_and(|entry| entry.key.is_some());
        if is_named || (is_listed && list.is_some_and(|list| list.scene_object().is_some())) {
            return None;
        }
        let origin = match self.hint.and_then(|hint| hint.origin.clone()) {
            Some(origin) => origin,
            None if is_given || is_listed => self.comment()?,
            None => {
                self.initialiser().or_else(|| list.filter(|_| is_word(name))?.room(name, &self.slot.ty, self.files))?
            }
        };
        origin.holds(self.slot.ty.scalars()?.1).then_some(origin)
    }

    fn initialiser(&self) -> Option<Origin> {
        let numbers = self.numbers.in_expression(self.unit, self.unit.tree[self.slot.symbol].initialiser?)?;
        Some(self.fitted(numbers.into_iter().map(|number| number.place).collect()))
    }

    /// gl-transitions has its defaults in comments: `uniform vec2 size; // = vec2(1.0, 2.0)`.
    fn comment(&self) -> Option<Origin> {
        if self.shaders.host().name() != "transition" {
            return None;
        }
        let declarator = self.unit.place_of(self.unit.tree[self.slot.symbol].declarator.clone())?;
        let text = self.files.text(&declarator.path).ok()?;
        let line = text.get(declarator.range.end..)?.lines().next()?;
        let start = declarator.range.end + line.find('=')? + 1;
        let mut tokens = lex(&line[start - declarator.range.end..]).filter(|(lexeme, _)| !lexeme.is_blank());
        let (first, word) = tokens.next()?;
        let is_call = first == Lexeme::Word && !matches!(&text[start + word.start..start + word.end], "true" | "false");
        let range = if is_call {
            tokens.next()?.1.end..tokens.find(|(_, it)| &text[start + it.start..start + it.end] == ")")?.1.start
        } else if first == Lexeme::Punctuation {
            word.start..tokens.next()?.1.end
        } else {
            word
        };
        let place = Place::new(&declarator.path, start + range.start..start + range.end);
        Some(Origin::of_list(&text, place, self.slot.ty.scalars()?.1, ["", ""]))
    }

    /// The one literal of `vec3(0.5)` becomes a list.
    fn fitted(&self, mut places: Vec<Place>) -> Origin {
        if places.len() == 1 && self.slot.ty.scalars().is_some_and(|(_, components)| components > 1) {
            return Origin::Whole { place: places.remove(0), before: String::new(), after: String::new() };
        }
        Origin::Numbers(places)
    }
}
