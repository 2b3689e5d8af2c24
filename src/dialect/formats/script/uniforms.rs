//! A material's uniforms, as values, inputs and textures.

use super::constants::{ENCODINGS, FILTERS, WRAPPINGS};
use super::eval::{Outcome, component_names};
use super::value::{Doubt, Kind, Object, Value};
use super::{formula, live, origins};
use crate::dialect::{Hint, usual};
use crate::plan::{Binding, Filter, Input, SamplingDetails, Wrap};
use crate::source::{Diagnostic, Place};
use crate::syntax::Type;
use crate::syntax::lexer::is_word;
use oxc_span::Span;

/// How deep structs and arrays are followed, and to how many parts in all.
const MOST_LEVELS: usize = 4;
const MOST_PARTS: usize = 4096;

#[derive(Default, PartialEq)]
pub struct Uniforms {
    pub bindings: Vec<(String, Binding)>,
    /// For the uniforms of a sketch that move, as GLSL. Their bindings have their first values.
    pub formulas: Vec<(String, String)>,
    pub pictures: Vec<Picture>,
    pub hints: Vec<Hint>,
    pub doubts: Vec<(String, Diagnostic)>,
    parts: usize,
}

/// A texture whose files have not been looked for yet.
#[derive(PartialEq)]
pub struct Picture {
    pub name: String,
    /// One, or a cube's six.
    pub addresses: Vec<String>,
    pub place: Place,
    pub flip: bool,
    pub srgb: bool,
    pub filter: Filter,
    pub wrap: Wrap,
    pub details: SamplingDetails,
}

impl Uniforms {
    /// `is_bare` is for libraries whose uniforms are plain values, with no `{ value }` round them.
    pub fn read(outcome: &Outcome, list: &Object, is_bare: bool) -> Self {
        let mut uniforms = Self::default();
        for (name, entry) in list.entries() {
            let holder = outcome.heap.of(&entry.value).and_then(|it| it.property("value"));
            let (mut value, span) = match holder {
                Some(property) => (property.value.clone().doubted_like(&entry.value), property.span),
                None if is_bare || entry.value.is_opaque() => (entry.value, entry.span),
                None => continue,
            };
            match outcome.stray_updates.get(&name) {
                Some(live @ Value::Live(_)) => value = live.clone(),
                Some(change) => value = value.doubted_like(change),
                None => {}
            }
            uniforms.add(outcome, &name, &value, span, 0);
        }
        uniforms
    }

    /// Says something about a uniform, if the shaders turn out to use it.
    pub fn doubt(&mut self, name: &str, message: String, place: Place) {
        let root = name.split(['.', '[']).next().unwrap_or(name);
        self.doubts.push((root.into(), Diagnostic::note(message).at(place)));
    }

    fn unknown(&mut self, outcome: &Outcome, name: &str, span: Span) {
        let message = format!("only running the script could tell the value of `{name}`");
        self.doubt(name, message, outcome.sources.place(span));
    }

    pub fn add(&mut self, outcome: &Outcome, name: &str, value: &Value, span: Span, level: usize) {
        self.parts += 1;
        if value.is_nullish() || level > MOST_LEVELS || self.parts > MOST_PARTS {
            return;
        }
        let mut components = Vec::new();
        let is_flat = flatten(outcome, value, 0, &mut components).is_some();
        if is_flat && !components.is_empty() {
            self.add_numbers(outcome, name, &components, span);
            let colour = outcome.heap.kind(value) == Some(Kind::Colour);
            let origin = origins::find(outcome, value, &components, span);
            if level == 0 || origin.is_some() {
                self.hints.push(Hint { name: name.into(), colour, origin, ..Hint::default() });
            }
        }
        match outcome.heap.of(value) {
            Some(texture) if texture.kind == Kind::Texture => self.pictures.push(picture(outcome, name, texture)),
            Some(array) if array.kind == Kind::Array && !array.open && !is_flat => {
                for (index, element) in array.elements.iter().enumerate() {
                    self.add(outcome, &format!("{name}[{index}]"), element, span, level + 1);
                }
            }
            // An object with `x` and `y` may be meant for a vector or for a struct.
            Some(object) if object.kind == Kind::Plain && !object.open && (object.prototype.is_none() || !is_flat) => {
                for (key, member) in object.entries() {
                    let value = member.value.doubted_like(value);
                    self.add(outcome, &format!("{name}.{key}"), &value, member.span, level + 1);
                }
            }
            _ if !is_flat => self.unknown(outcome, name, span),
            _ => {}
        }
    }

    fn add_numbers(&mut self, outcome: &Outcome, name: &str, components: &[Value], span: Span) {
        if components.iter().any(|it| matches!(it, Value::Live(_))) {
            match live::binding(components) {
                Some(binding) => self.bindings.push((name.into(), binding)),
                None => self.unknown(outcome, name, span),
            }
            return;
        }
        let numbers = components.iter().map(|it| it.number().filter(|number| !number.is_nan()));
        let Some(numbers) = numbers.collect::<Option<Vec<f64>>>() else { return self.unknown(outcome, name, span) };
        if let Some(formula) = formula::of_uniform(components).filter(|_| is_word(name)) {
            self.formulas.push((name.into(), formula));
            return self.bindings.push((name.into(), Binding::Value(numbers)));
        }
        let guesses = components.iter().filter_map(|it| if let Value::Guess(guess) = it { Some(guess) } else { None });
        let Some(guess) = guesses.max_by_key(|it| it.doubt) else {
            return self.bindings.push((name.into(), Binding::Value(numbers)));
        };
        // A sketch that gives the pointer as a share of its canvas would be thrown by pixels.
        let is_share =
            outcome.sketch.is_some() && numbers.len() == 2 && numbers.iter().all(|it| *it != 0.0 && it.abs() <= 1.0);
        let is_guessed = !is_share && follows_its_name(name, numbers.len(), guess.doubt);
        let taken = if is_guessed { "it is taken from its name" } else { "it stays as it starts" };
        let message = match guess.doubt {
            // Zero is most likely a placeholder, and not a value that is ever drawn with.
            Doubt::MayChange if !is_guessed && numbers.iter().all(|it| *it == 0.0) => {
                Some(format!("`{name}` stays 0: only running the script could tell when and how this sets it"))
            }
            Doubt::MayChange => None,
            Doubt::Changes => Some(format!("only running the script could tell how `{name}` changes here; {taken}")),
            Doubt::Depends if is_guessed => Some(format!("only running the script could tell `{name}`; {taken}")),
            Doubt::Depends => Some(format!("only running the script could tell `{name}`; one possible value is used")),
        };
        if let Some(message) = message {
            self.doubt(name, message, outcome.sources.place(guess.span));
        }
        if !is_guessed {
            self.bindings.push((name.into(), Binding::Value(numbers)));
        }
    }
}

/// Whether a uniform that the script changes in some unknown way is named like a clock, a size or the pointer.
fn follows_its_name(name: &str, components: usize, doubt: Doubt) -> bool {
    let Some(Binding::Input { input, .. }) = usual::uniform(name, &Type::vec(components.min(5) as u8)) else {
        return false;
    };
    // `t` and `delta` mean many things, so it takes more than a setter to make them move.
    let is_plain_name = name.len() > 1 && input != Input::Delta;
    (input.follows_clock() || input.follows_mouse() || input == Input::Resolution)
        && (is_plain_name || doubt == Doubt::Changes)
}

/// Adds the numbers of a scalar, a vector, a matrix or an array of those. three.js too goes by their members' names.
fn flatten(outcome: &Outcome, value: &Value, level: usize, components: &mut Vec<Value>) -> Option<()> {
    let Some(object) = outcome.heap.of(value) else {
        let is_number = matches!(value, Value::Live(_)) || (value.number().is_some() && !value.is_nullish());
        return is_number.then(|| components.push(value.clone()));
    };
    let has = |name: &&&str| object.property(name).is_some();
    let parts: Vec<Value> = match object.kind {
        Kind::Array if !object.open => object.elements.clone(),
        Kind::Matrix(_) | Kind::Plain if has(&&"elements") => vec![object.get("elements")],
        Kind::Vector(_) | Kind::Colour | Kind::Plain => {
            let axes = component_names(Kind::Vector(4)).iter().take_while(has);
            let names: Vec<_> = axes.chain(component_names(Kind::Colour).iter().take_while(has)).collect();
            (names.len() > 1).then(|| names.into_iter().map(|name| object.get(name)).collect())?
        }
        _ => return None,
    };
    if level > MOST_LEVELS || components.len() + parts.len() > 4 * MOST_PARTS {
        return None;
    }
    parts.into_iter().try_for_each(|part| flatten(outcome, &part.doubted_like(value), level + 1, components))
}

fn picture(outcome: &Outcome, name: &str, texture: &Object) -> Picture {
    let number = |key: &str| texture.get(key).number().filter(|it| !it.is_nan());
    let filter_of = |key: &str| number(key).and_then(|it| FILTERS.member(it)).map(|(name, _)| name);
    let has_no_mipmaps = texture.get("generateMipmaps").likely().number() == Some(0.0);
    let filter = match filter_of("minFilter") {
        Some("Nearest") => Filter::Nearest,
        Some("Linear") => Filter::Linear,
        _ if has_no_mipmaps => Filter::Linear,
        _ => Filter::Mipmap,
    };
    let wrap_of = |key: &str| number(key).and_then(|it| WRAPPINGS.meaning(it)).unwrap_or(Wrap::Clamp);
    let details = SamplingDetails {
        magnify: Some(if filter_of("magFilter") == Some("Nearest") { Filter::Nearest } else { Filter::Linear }),
        other_wraps: Some([wrap_of("wrapT"), Wrap::Clamp]),
        anisotropy: number("anisotropy").unwrap_or(1.0) as u8,
        compare: None,
    };
    let is_encoded = number("encoding").and_then(|it| ENCODINGS.meaning(it)) == Some(true);
    Picture {
        name: name.into(),
        addresses: texture.elements.iter().filter_map(Value::spelled).collect(),
        place: outcome.sources.place(texture.span),
        flip: number("flipY").map_or(texture.elements.len() == 1, |it| it != 0.0),
        srgb: is_encoded || texture.get("colorSpace").string() == Some("srgb"),
        filter,
        wrap: wrap_of("wrapS"),
        details,
    }
}
