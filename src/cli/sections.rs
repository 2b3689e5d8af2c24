//! Says which tab of a JSON export a place is in.

use crate::build::Build;
use crate::project::{Section, find_sections};
use crate::source::Place;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;
use std::path::PathBuf;

/// The sections of JSON exports, by file.
pub struct SectionNames<'a>(FxHashMap<&'a PathBuf, Vec<Section>>);

impl<'a> SectionNames<'a> {
    pub fn new(build: &'a Build) -> Self {
        let sections = |path: &'a PathBuf| Some((path, find_sections(path, build.text_ref(path)?)));
        Self(build.documents.iter().filter_map(sections).collect())
    }

    pub fn section(&self, place: &Place) -> Option<&str> {
        let section = self.0.get(&place.path)?.iter().find(|section| section.range.contains(&place.range.start));
        section.map(|section| section.name.as_str())
    }

    pub fn label(&self, place: &Place, line: usize) -> String {
        format!("{}:{line}", self.section(place).map_or_else(|| place.path.display().to_string(), String::from))
    }

    /// Says where in a row of JSON.
    pub fn locate(&self, mut row: Json, place: &Place, line: usize) -> Json {
        row["file"] = place.path.display().to_string().into();
        row["line"] = line.into();
        if let Some(section) = self.section(place) {
            row["section"] = section.into();
        }
        row
    }
}
