//! The way from the top of a scene to one of its values.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    /// `(name: value)`. Case and underscores do not matter, as when the scene is read.
    Field(String),
    /// `{ "name": value }`.
    Key(String),
    Item(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Address(pub(super) Vec<Step>);

impl Address {
    pub fn root() -> Self {
        Self::default()
    }

    /// One of those that are drawn into the picture.
    pub fn object(index: usize) -> Self {
        Self::root().field("objects").item(index)
    }

    pub fn field(&self, name: &str) -> Self {
        self.then(Step::Field(name.into()))
    }

    pub fn key(&self, name: &str) -> Self {
        self.then(Step::Key(name.into()))
    }

    pub fn item(&self, index: usize) -> Self {
        self.then(Step::Item(index))
    }

    pub fn parent(&self) -> Option<Self> {
        Some(Self(self.0.split_last()?.1.to_vec()))
    }

    /// Its place in its list, if it is an item of one.
    pub fn index(&self) -> Option<usize> {
        if let Step::Item(index) = self.0.last()? { Some(*index) } else { None }
    }

    pub(super) fn then(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (at, step) in self.0.iter().enumerate() {
            match step {
                Step::Field(name) if at == 0 => write!(out, "{name}")?,
                Step::Field(name) | Step::Key(name) => write!(out, ".{name}")?,
                Step::Item(index) => write!(out, "[{index}]")?,
            }
        }
        Ok(())
    }
}
