//! The build's last answer to a question, kept because finding it takes a walk over the whole shader.

use crate::build::Build;
use crate::source::Place;
use std::sync::Arc;

pub struct Cached<T>(Option<(Arc<str>, Place, Vec<T>)>);

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Cached<T> {
    pub fn ask(&mut self, build: &Build, place: Place, question: fn(&Build, &Place) -> Vec<T>) -> &[T] {
        let Some(text) = build.text(&place.path) else { return &[] };
        self.0.take_if(|(known, asked, _)| !Arc::ptr_eq(known, &text) || *asked != place);
        &self.0.get_or_insert_with(|| (text, place.clone(), question(build, &place))).2
    }
}
