//! The words that every layer shares: places in files, diagnostics, and a view of the file system.

mod diagnostic;
mod files;
mod lines;

pub use diagnostic::{Diagnostic, Fix, Severity, did_you_mean, likely_spelling, without_repeats};
pub use files::{
    AnyCase, EXAMPLE_PREFIX, Files, MemoryFiles, ReadOnce, Snapshot, extension, file_name, folders_above, in_any_case,
    is_example, normalize, relative, split_part,
};
pub use lines::LineIndex;

use std::ops::Range;
use std::path::{Path, PathBuf};

/// Bytes in a file's decoded text: UTF-8, with no BOM, and with its line ends as they were saved.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub path: PathBuf,
    pub range: Range<usize>,
}

impl Place {
    pub fn new(path: impl AsRef<Path>, range: Range<usize>) -> Self {
        Self { path: path.as_ref().to_owned(), range }
    }

    /// Whether `other` lies within this place, ends included.
    pub fn covers(&self, other: &Place) -> bool {
        self.range.start <= other.range.start && other.range.end <= self.range.end && self.path == other.path
    }
}
