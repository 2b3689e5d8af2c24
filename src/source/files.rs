//! A view of the file system, so that disk, unsaved buffers and tests share one path.

use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub trait Files {
    /// A file's decoded text.
    fn text(&self, path: &Path) -> io::Result<Arc<str>>;

    /// The entries of a folder, as whole paths. An error for anything that is not a folder.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// A number that changes when the file's content does. `None` when there is no such file.
    fn stamp(&self, path: &Path) -> Option<u64>;
}

/// Files held in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(pub BTreeMap<PathBuf, Arc<str>>);

impl MemoryFiles {
    pub fn new<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self(files.into_iter().map(|(path, text)| (path.into(), text.into())).collect())
    }
}

impl Files for MemoryFiles {
    fn text(&self, path: &Path) -> io::Result<Arc<str>> {
        self.0.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let folder = &normalize(folder);
        let entries: Vec<_> = self.0.keys().filter(|path| path.parent() == Some(folder.as_path())).cloned().collect();
        if entries.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(entries) }
    }

    fn stamp(&self, path: &Path) -> Option<u64> {
        use std::hash::BuildHasher;
        self.0.get(path).map(|text| rustc_hash::FxBuildHasher.hash_one(text))
    }
}

/// Reads each file once, so that all who ask see the same text however it changes meanwhile.
pub struct ReadOnce<'a> {
    files: &'a dyn Files,
    texts: RefCell<FxHashMap<OsString, Arc<str>>>,
    stamps: RefCell<FxHashMap<OsString, Option<u64>>>,
}

impl<'a> ReadOnce<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, texts: RefCell::default(), stamps: RefCell::default() }
    }
}

impl Files for ReadOnce<'_> {
    fn text(&self, path: &Path) -> io::Result<Arc<str>> {
        Ok(match self.texts.borrow_mut().entry(path.into()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(self.files.text(path)?).clone(),
        })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.files.list(folder)
    }

    fn stamp(&self, path: &Path) -> Option<u64> {
        *self.stamps.borrow_mut().entry(path.into()).or_insert_with(|| self.files.stamp(path))
    }
}

/// Removes `.` and `a/..` without asking the disk, so that one file has one name.
pub fn normalize(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if clean.file_name().is_some() => drop(clean.pop()),
            _ => clean.push(part),
        }
    }
    clean
}

/// The extension in lower case, or an empty string.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
