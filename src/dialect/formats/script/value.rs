//! What the evaluator knows of a JavaScript value.

use super::live::Live;
use crate::dialect::formats::text::Text;
use oxc_span::Span;
use oxc_syntax::number::ToJsString;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::rc::Rc;

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Undefined,
    Null,
    Bool(bool),
    /// With its literal, until something is computed from it.
    Number(f64, Option<Written>),
    Text(Rc<Text>),
    Object(ObjectId),
    /// A number that follows the clock, the window's size or the pointer.
    Live(Live),
    /// One value that it may have.
    Guess(Rc<Guess>),
    /// Something of the browser's or a library's, known only by its name.
    External(Rc<External>),
    /// An argument of a function that nothing here calls. It is unknown, but defaults apply to it.
    Missing,
    Unknown,
}

/// The literal that a number comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Written {
    /// With its sign.
    Number(Span),
    /// It is a channel of `0xff8000`, or of the colour within a string.
    Channel { span: Span, channel: usize, is_decoded: bool },
}

pub struct Guess {
    pub value: Value,
    pub doubt: Doubt,
    pub span: Span,
    /// In a sketch, what it is in every frame: see [`super::formula`].
    pub formula: Option<Rc<str>>,
}

/// From the mildest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// It starts so, and an event or a caller may change it.
    MayChange,
    /// It starts so, and each frame changes it.
    Changes,
    /// It depends on something that is not known.
    Depends,
}

/// The last two names of a path such as `THREE.UniformsUtils.merge`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct External {
    pub owner: SmolStr,
    pub name: SmolStr,
}

impl Value {
    pub fn external(owner: &str, name: &str) -> Self {
        Self::External(Rc::new(External { owner: owner.into(), name: name.into() }))
    }

    /// The value, doubted for this reason too.
    pub fn doubted(self, doubt: Doubt, span: Span) -> Self {
        match self {
            Self::Guess(guess) if guess.doubt < doubt => guess.value.clone().doubted(doubt, span),
            Self::Guess(_) | Self::Live(_) | Self::Missing | Self::Unknown => self,
            value => Self::Guess(Rc::new(Guess { value, doubt, span, formula: None })),
        }
    }

    /// The value, with any doubt that there is about one that it was made from.
    pub fn doubted_like(self, source: &Self) -> Self {
        match source {
            Self::Guess(guess) => self.doubted(guess.doubt, guess.span),
            _ => self,
        }
    }

    /// The value itself, or what it is guessed to be.
    pub fn likely(&self) -> &Self {
        if let Self::Guess(guess) = self { &guess.value } else { self }
    }

    pub fn is_opaque(&self) -> bool {
        match self.likely() {
            Self::Text(text) => text.unknown.is_some(),
            other => matches!(other, Self::Live(_) | Self::External(_) | Self::Missing | Self::Unknown),
        }
    }

    pub fn is_nullish(&self) -> bool {
        matches!(self.likely(), Self::Undefined | Self::Null)
    }

    pub fn object(&self) -> Option<ObjectId> {
        if let Self::Object(id) = self.likely() { Some(*id) } else { None }
    }

    /// The characters of a string that is known whole.
    pub fn string(&self) -> Option<&str> {
        match self.likely() {
            Self::Text(text) if text.unknown.is_none() => Some(&text.text),
            _ => None,
        }
    }

    /// As `Number()` would convert it.
    pub fn number(&self) -> Option<f64> {
        match self.likely() {
            Self::Number(number, _) => Some(*number),
            Self::Bool(flag) => Some(f64::from(*flag)),
            Self::Null => Some(0.0),
            Self::Undefined => Some(f64::NAN),
            _ => self.string()?.trim().parse().ok(),
        }
    }

    pub fn written(&self) -> Option<Written> {
        if let Self::Number(_, written) = self.likely() { *written } else { None }
    }

    /// Whether `if` takes it as true. `None` unless that is certain.
    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Undefined | Self::Null => Some(false),
            Self::Bool(flag) => Some(*flag),
            Self::Number(number, _) => Some(*number != 0.0 && !number.is_nan()),
            Self::Text(text) if text.unknown.is_none() => Some(!text.text.is_empty()),
            Self::Object(_) => Some(true),
            _ => None,
        }
    }

    /// As `String()` would convert a value that is no object.
    pub fn spelled(&self) -> Option<String> {
        match self.likely() {
            Self::Undefined => Some("undefined".into()),
            Self::Null => Some("null".into()),
            Self::Bool(flag) => Some(flag.to_string()),
            Self::Number(number, _) => Some(number.to_js_string()),
            _ => self.string().map(str::to_owned),
        }
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number, None)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<ObjectId> for Value {
    fn from(id: ObjectId) -> Self {
        Self::Object(id)
    }
}

impl From<Text> for Value {
    fn from(text: Text) -> Self {
        Self::Text(Rc::new(text))
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(known: Option<T>) -> Self {
        known.map_or(Self::Unknown, Into::into)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(pub usize);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Plain,
    Array,
    /// An index among the evaluator's closures.
    Function(usize),
    /// A regular expression, with `source` and `flags`.
    Pattern,
    /// With so many of `x`, `y`, `z` and `w`.
    Vector(usize),
    Colour,
    /// So many rows, in `elements`.
    Matrix(usize),
    /// With its paths as elements.
    Texture,
    TextureLoader,
    /// What `fetch` gives, with the file in `body`.
    Response,
    /// A `ShaderMaterial` or a `RawShaderMaterial`.
    Material,
    /// What drei's `shaderMaterial()` gives: a class of materials, with their parameters.
    MaterialClass,
}

#[derive(Clone)]
pub struct Property {
    pub value: Value,
    /// What gave it the value.
    pub span: Span,
    order: usize,
}

#[derive(Clone, Default)]
pub struct Object {
    pub kind: Kind,
    pub span: Span,
    /// The first variable or property that held it.
    pub name: SmolStr,
    pub prototype: Option<ObjectId>,
    /// It may have properties or elements besides these.
    pub open: bool,
    pub elements: Vec<Value>,
    /// The function that made it while it was tried with no caller, by its position.
    pub trial: Option<u32>,
    properties: FxHashMap<SmolStr, Property>,
}

impl Object {
    pub fn new(kind: Kind, span: Span) -> Self {
        Self { kind, span, ..Self::default() }
    }

    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.get(name)
    }

    /// Its own property, or `undefined`.
    pub fn get(&self, name: &str) -> Value {
        self.property(name).map(|it| it.value.clone()).unwrap_or_default()
    }

    pub fn set(&mut self, name: &str, value: Value, span: Span) {
        let order = self.property(name).map_or(self.properties.len(), |old| old.order);
        self.properties.insert(name.into(), Property { value, span, order });
    }

    pub fn remove(&mut self, name: &str) {
        self.properties.remove(name);
    }

    /// In the order in which they were added.
    pub fn entries(&self) -> Vec<(SmolStr, Property)> {
        let mut entries: Vec<_> = self.properties.iter().map(|(name, it)| (name.clone(), it.clone())).collect();
        entries.sort_by_key(|(_, property)| property.order);
        entries
    }

    pub fn size(&self) -> usize {
        self.properties.len() + self.elements.len()
    }
}

#[derive(Default)]
pub struct Heap(pub Vec<Object>);

impl std::ops::Index<ObjectId> for Heap {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        &self.0[id.0]
    }
}

impl std::ops::IndexMut<ObjectId> for Heap {
    fn index_mut(&mut self, id: ObjectId) -> &mut Object {
        &mut self.0[id.0]
    }
}

impl Heap {
    pub fn of(&self, value: &Value) -> Option<&Object> {
        value.object().map(|id| &self[id])
    }

    pub fn kind(&self, value: &Value) -> Option<Kind> {
        self.of(value).map(|object| object.kind)
    }
}
