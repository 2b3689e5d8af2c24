//! A build is always a little behind the buffer. This carries places between the text that it read and the text now.

use crate::build::Build;
use crate::project::absolute;
use crate::source::Place;
use crate::text::{Buffer, Trail};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct Link {
    /// The file, as the build spells it.
    path: PathBuf,
    forward: Trail,
    backward: Trail,
}

impl Link {
    /// With no build, or one that has not read this file, places are in the buffer's own text.
    pub fn new(last: Option<Self>, build: Option<&Build>, path: &Path, buffer: &Buffer) -> Self {
        let is_same = |document: &&PathBuf| document.file_name() == path.file_name() && absolute(document) == path;
        let spelled = build.and_then(|build| build.documents.iter().find(is_same));
        let path = spelled.map_or(path, PathBuf::as_path).to_owned();
        let built = build.and_then(|build| build.text(&path)).unwrap_or_else(|| buffer.text().clone());
        let forward = match last.filter(|last| Arc::ptr_eq(last.forward.from(), &built)) {
            Some(last) if Arc::ptr_eq(last.forward.to(), buffer.text()) => return Self { path, ..last },
            Some(Self { mut forward, .. }) => {
                forward.extend(buffer.trail(forward.to(), buffer.text()));
                forward
            }
            None => buffer.trail(&built, buffer.text()),
        };
        Self { path, backward: forward.reversed(), forward }
    }

    /// Whether the build read the very text that the buffer holds.
    pub fn is_fresh(&self) -> bool {
        self.forward.from() == self.forward.to()
    }

    pub fn built_length(&self) -> usize {
        self.forward.from().len()
    }

    /// `None` for a place in another file, or one whose text is gone.
    pub fn range(&self, place: &Place) -> Option<Range<usize>> {
        self.forward.follow(&Some(place).filter(|place| place.path == self.path)?.range)
    }

    /// Like [`Link::range`], but text that is gone leaves a range where it was.
    pub fn near(&self, place: &Place) -> Option<Range<usize>> {
        self.range(place).or_else(|| (place.path == self.path).then(|| self.forward.follow_loosely(&place.range)))
    }

    pub fn place(&self, range: &Range<usize>) -> Place {
        Place::new(&self.path, self.backward.follow_loosely(range))
    }
}
