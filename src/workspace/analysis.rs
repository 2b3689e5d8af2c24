//! A build, with the way from any earlier text of its files to the text that it read.

use super::{Epoch, Offer};
use crate::build::{Build, Control, Options};
use crate::dialect::origin::Origin;
use crate::project::{Excerpt, Section, absolute, find_sections};
use crate::source::{LineIndex, Place};
use crate::text::{Trail, Versions};
use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// All that a build depends on. There is a new build when, and only when, this value changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    pub epoch: Epoch,
    pub paths: Vec<PathBuf>,
    pub options: Options,
    /// Of the file store.
    pub version: u64,
}

impl Source {
    /// Ties change a plan but none of its programs, so probes can stay while a rate is dragged. The driver's
    /// extensions are no setting of the user's.
    fn has_settings_of(&self, other: &Self) -> bool {
        let Options { tied, extensions, .. } = other.options.clone();
        let options = Options { tied, extensions, ..self.options.clone() };
        (self.epoch, &self.paths, &options) == (other.epoch, &other.paths, &other.options)
    }
}

pub struct Analysis {
    pub build: Arc<Build>,
    pub source: Source,
    pub(super) offer: Option<Offer>,
    /// Of a capture: the controls whose values its page's scripts write in sRGB.
    pub(super) decoded: FxHashSet<String>,
    /// Of the files that were open, by their whole paths.
    versions: BTreeMap<PathBuf, Versions>,
    sections: BTreeMap<PathBuf, Vec<Section>>,
    /// Many places are carried from the same few texts, in every frame.
    trails: Mutex<Vec<Arc<Trail>>>,
}

impl Deref for Analysis {
    type Target = Build;

    fn deref(&self) -> &Build {
        &self.build
    }
}

impl Analysis {
    pub(super) fn new(build: Build, source: Source, versions: BTreeMap<PathBuf, Versions>) -> Self {
        let sections = |path: &PathBuf| Some((path.clone(), find_sections(path, &build.text(path)?)));
        let sections = build.documents.iter().filter_map(sections).collect();
        Self {
            build: build.into(),
            source,
            offer: None,
            decoded: FxHashSet::default(),
            versions,
            sections,
            trails: Mutex::default(),
        }
    }

    pub fn control(&self, name: &str) -> Option<&Control> {
        self.controls.iter().find(|control| control.name == name)
    }

    /// Whether a script writes this colour in sRGB, and the shader gets it as linear light.
    pub fn is_decoded(&self, control: &Control) -> bool {
        matches!(control.origin, Some(Origin::Colour { is_decoded: true, .. })) || self.decoded.contains(&control.name)
    }

    /// A file that was read or missed, as the build spells it.
    pub fn spelling_of(&self, path: &Path) -> Option<&PathBuf> {
        self.dependencies.iter().find(|it| it.file_name() == path.file_name() && absolute(it) == path)
    }

    pub fn depends_on(&self, path: &Path) -> bool {
        self.text_ref(path).is_some() || self.spelling_of(path).is_some()
    }

    pub fn has_document(&self, path: &Path) -> bool {
        self.spelling_of(path).is_some_and(|spelled| self.documents.contains(spelled))
    }

    /// From another text of a file to the one that was built. `None` if the file was not read.
    pub(super) fn trail(&self, path: &Path, from: &Arc<str>) -> Option<Arc<Trail>> {
        const KEPT: usize = 16;
        let to = self.text(path)?;
        let is_wanted = |trail: &&Arc<Trail>| Arc::ptr_eq(trail.from(), from) && Arc::ptr_eq(trail.to(), &to);
        if let Some(known) = self.trails.lock().iter().find(is_wanted) {
            return Some(known.clone());
        }
        let trail = Arc::new(self.versions.get(&absolute(path)).cloned().unwrap_or_default().trail(from, &to));
        let mut trails = self.trails.lock();
        trails.insert(0, trail.clone());
        trails.truncate(KEPT);
        Some(trail)
    }

    pub(super) fn section(&self, path: &Path, index: usize) -> Option<&Section> {
        self.sections.get(path)?.get(index)
    }

    /// For a place in a section: the section's name, and the line in it, from 1.
    pub fn line_in_section(&self, place: &Place) -> Option<(&str, usize)> {
        let (at, json) = (place.range.start, self.text(&place.path)?);
        let section =
            self.sections.get(&place.path)?.iter().find(|it| (it.range.start..=it.range.end).contains(&at))?;
        let excerpt = Excerpt::new(&json, &section.range);
        let at = excerpt.in_code(&place.range)?.start;
        Some((&section.name, LineIndex::new(&excerpt.code).position(at).0))
    }

    pub(super) fn has_settings_of(&self, other: &Self) -> bool {
        self.source.has_settings_of(&other.source)
    }

    /// Whether the user has changed neither a text nor a setting between the two.
    pub(super) fn has_code_of(&self, other: &Self) -> bool {
        self.has_settings_of(other) && self.documents.iter().all(|path| self.text(path) == other.text(path))
    }
}
