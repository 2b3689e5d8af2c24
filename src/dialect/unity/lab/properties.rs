//! `[Attribute] _Name ("Label", Type) = default`

use super::words::Words;
use super::{Given, Outcome};
use crate::dialect::Hint;
use crate::dialect::origin::Origin;
use crate::dialect::unity::names::mentions;
use crate::syntax::lexer::is_word;

pub struct Property {
    pub hint: Hint,
    /// Its default.
    pub value: Value,
    /// The number that keywords and render state follow: what it was set to, or else its default.
    pub number: Option<f64>,
    /// The keyword that this number turns on.
    pub keyword: Option<String>,
    /// Those that any number would.
    pub keywords: Vec<String>,
    /// Where a texture's tiling and offset are written.
    pub tiling_origin: Option<Origin>,
    /// In linear light, the shader reads its numbers or its picture decoded.
    pub is_srgb: bool,
    /// A sprite's or an image's renderer fills it, and not the material.
    pub is_per_renderer: bool,
    /// An `Integer`, which a material keeps apart from the floats. An `Int` is a float.
    pub is_integer: bool,
}

pub enum Value {
    Numbers(Vec<f64>),
    /// `white`, `bump` and so on.
    Texture(String),
}

pub fn read(words: &mut Words, given: Given) -> Outcome<Vec<Property>> {
    let mut properties: Vec<Property> = Vec::new();
    words.expect("{")?;
    while !words.eat("}") {
        let mut property = property(words, given)?;
        let heading = &mut property.hint.heading;
        *heading = heading.take().or_else(|| properties.last()?.hint.heading.clone());
        properties.push(property);
    }
    Ok(properties)
}

fn property(words: &mut Words, given: Given) -> Outcome<Property> {
    let mut attributes = Vec::new();
    while words.is_at("[") {
        attributes.push(words.group("[", "]")?);
    }
    let name = words.name("a property's name or `}`")?;
    words.expect("(")?;
    let label = Some(words.quoted()?.trim().to_owned()).filter(|label| !label.is_empty());
    words.expect(",")?;
    // `2D` and `3D` are a number and a word to the lexer.
    let has_axes = words.eat("2") || words.eat("3");
    let kind = words.name("a property's type")?;
    let mut hint =
        Hint { name: name.text.into(), label, place: Some(words.file.place(name.range.clone())), ..Hint::default() };
    if kind.is("Range") {
        let [a, b] = words.numbers()?[..] else { return Err(words.error(&kind, "a Range takes two numbers")) };
        hint.range = Some((a.min(b), a.max(b))).filter(|_| a != b);
    }
    hint.colour = kind.is("Color");
    words.expect(")")?;
    words.expect("=")?;
    let value = match (has_axes, &*kind.text.to_lowercase()) {
        (false, "float" | "range" | "int" | "integer") => {
            let (number, place) = words.placed(Words::number)?;
            hint.origin = Some(Origin::of_list(&words.file.text, place, 1, ["(", ")"]));
            Value::Numbers(vec![number])
        }
        (false, "color" | "vector") => {
            let (mut numbers, place) = words.placed(Words::numbers)?;
            hint.origin = Some(Origin::of_list(&words.file.text, place, 4, ["(", ")"]));
            numbers.resize(4, 1.0);
            Value::Numbers(numbers)
        }
        (true, "d" | "darray") | (false, "cube" | "cubearray" | "rect" | "any") => {
            let default = words.quoted()?.into();
            if words.is_at("{") {
                words.group("{", "}")?;
            }
            Value::Texture(default)
        }
        _ => {
            let message = "a property's type is Float, Range, Int, Integer, Color, Vector, 2D, 3D or Cube";
            return Err(words.error(&kind, message));
        }
    };
    while words.eat(";") || words.eat(",") {}
    let is_integer = kind.is("Integer");
    let number = match &value {
        Value::Numbers(default) => given(name.text, is_integer).or(default.first().copied()),
        Value::Texture(_) => None,
    };
    let has = |wanted: &str| attributes.iter().any(|attribute| attribute.trim().eq_ignore_ascii_case(wanted));
    let is_srgb = match &value {
        // Unity imports every picture as sRGB but a normal map.
        Value::Texture(default) => {
            !has("Normal") && ![default.as_str(), name.text].iter().any(|it| mentions(it, "bump normal lineargr"))
        }
        Value::Numbers(_) => has("Gamma") || (hint.colour && !has("HDR")),
    };
    let mut property = Property {
        hint,
        value,
        number,
        keyword: None,
        keywords: Vec::new(),
        tiling_origin: None,
        is_srgb,
        is_integer,
        is_per_renderer: has("PerRendererData"),
    };
    attributes.iter().for_each(|attribute| property.take(attribute));
    // A whole number can go straight into an `int`, which keeps its widget in steps.
    let has_steps = is_integer || kind.is("Int") || has("IntRange") || !property.hint.menu.is_empty();
    property.hint.is_float = number.is_some_and(|number| !has_steps || number.fract() != 0.0);
    // What is not a name cannot be a macro.
    property.keyword.take_if(|keyword| !is_word(keyword));
    Ok(property)
}

/// A menu whose values count from 0.
pub fn numbered<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<(String, f64)> {
    names.into_iter().zip(0..).map(|(name, at)| (name.into(), f64::from(at))).collect()
}

impl Property {
    /// Takes the heading, the menu and the keyword that an attribute gives.
    fn take(&mut self, attribute: &str) {
        if let Some(heading) = attribute.trim().strip_prefix("Header").and_then(|it| it.trim().strip_prefix('(')) {
            self.hint.heading = Some(heading.trim_end_matches(')').trim().into());
        }
        let Some(number) = self.number else { return };
        let mut parts = attribute.split(['(', ',', ')']).map(str::trim).filter(|part| !part.is_empty());
        let (kind, arguments): (_, Vec<_>) = (parts.next().unwrap_or_default(), parts.collect());
        let keyword = |suffix: &str| format!("{}_{suffix}", self.hint.name).to_uppercase().replace(' ', "_");
        match kind.strip_prefix("Material").unwrap_or(kind) {
            kind @ ("Toggle" | "ToggleOff" | "ToggleUI") => {
                let (suffix, is_on) = if kind == "ToggleOff" { ("OFF", number == 0.0) } else { ("ON", number != 0.0) };
                let named = arguments.first().map_or_else(|| keyword(suffix), |name| name.to_string());
                (self.hint.menu, self.hint.rebuilds) = (numbered(["Off", "On"]), kind != "ToggleUI");
                self.keywords = Vec::from_iter(self.hint.rebuilds.then_some(named));
                self.keyword = self.keywords.first().filter(|_| is_on).cloned();
            }
            "KeywordEnum" => {
                self.keywords = arguments.iter().map(|name| keyword(name)).collect();
                self.keyword = self.keywords.get(number as usize).cloned();
                (self.hint.menu, self.hint.rebuilds) = (numbered(arguments), true);
            }
            "Enum" => {
                let pairs = arguments.chunks_exact(2);
                self.hint.menu = pairs.filter_map(|pair| Some((pair[0].into(), pair[1].parse().ok()?))).collect();
            }
            _ => {}
        }
    }
}
