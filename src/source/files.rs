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

/// Asks about each file once, so that all who ask get the same answer however it changes meanwhile.
pub struct ReadOnce<'a> {
    files: &'a dyn Files,
    answers: RefCell<Snapshot>,
}

/// All that was read through a [`ReadOnce`]. It gives the same answers again, and has no other files.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    texts: FxHashMap<OsString, Arc<str>>,
    lists: FxHashMap<OsString, Vec<PathBuf>>,
    stamps: FxHashMap<OsString, Option<u64>>,
}

impl<'a> ReadOnce<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, answers: RefCell::default() }
    }

    pub fn into_snapshot(self) -> Snapshot {
        self.answers.into_inner()
    }
}

fn remembered<T: Clone>(
    answers: &mut FxHashMap<OsString, T>,
    path: &Path,
    ask: impl FnOnce() -> io::Result<T>,
) -> io::Result<T> {
    Ok(match answers.entry(path.into()) {
        Entry::Occupied(known) => known.get().clone(),
        Entry::Vacant(new) => new.insert(ask()?).clone(),
    })
}

impl Files for ReadOnce<'_> {
    fn text(&self, path: &Path) -> io::Result<Arc<str>> {
        remembered(&mut self.answers.borrow_mut().texts, path, || self.files.text(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        remembered(&mut self.answers.borrow_mut().lists, folder, || self.files.list(folder))
    }

    fn stamp(&self, path: &Path) -> Option<u64> {
        *self.answers.borrow_mut().stamps.entry(path.into()).or_insert_with(|| self.files.stamp(path))
    }
}

impl Snapshot {
    pub fn get(&self, path: &Path) -> Option<&Arc<str>> {
        self.texts.get(path.as_os_str())
    }
}

impl Files for Snapshot {
    fn text(&self, path: &Path) -> io::Result<Arc<str>> {
        self.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.lists.get(folder.as_os_str()).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn stamp(&self, path: &Path) -> Option<u64> {
        self.stamps.get(path.as_os_str()).copied().flatten()
    }
}

/// Starts the path of a file that is built in.
pub const EXAMPLE_PREFIX: &str = "example:";

pub fn is_example(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().starts_with(EXAMPLE_PREFIX.as_bytes())
}

/// A file's folder, and then each one that holds it. They stay relative if the file is. Nothing holds an example.
pub fn folders_above(file: &Path) -> impl Iterator<Item = PathBuf> {
    let depth = match std::path::absolute(file) {
        _ if is_example(file) => 1,
        Ok(whole) => normalize(&whole).ancestors().count() - 1,
        Err(_) => 0,
    };
    let folders = std::iter::successors(Some(normalize(file)), |path| Some(normalize(&path.join(".."))));
    folders.skip(1).take(depth)
}

/// The last part of a path, or of an example's name.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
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
    // Messages then spell it as includes and scenes do. An absolute path may be verbatim, where `/` parts nothing.
    match clean.to_str() {
        Some(text) if cfg!(windows) && clean.is_relative() => text.replace('\\', "/").into(),
        _ => clean,
    }
}

/// A file's name, and that of the part after its `#`, which may be empty. A file's own name may have a `#` too.
pub fn split_part(name: &str, is_file: impl FnOnce(&str) -> bool) -> (&str, &str) {
    match name.rsplit_once('#') {
        Some((file, part)) if !is_file(name) => (file, part),
        _ => (name, ""),
    }
}

/// The extension in lower case, or an empty string.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The way from a folder to a path, with `/`. Both are absolute. On another drive, the path stays so.
pub fn relative(from: &Path, path: &Path) -> String {
    let shared = path.components().zip(from.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.to_string_lossy().replace('\\', "/");
    }
    let parts = from.components().skip(shared).map(|_| Component::ParentDir).chain(path.components().skip(shared));
    parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Finds a path whatever the case of its letters, as Windows and macOS do. Each folder is listed once.
#[derive(Default)]
pub struct AnyCase {
    listings: FxHashMap<PathBuf, Option<FxHashMap<String, PathBuf>>>,
}

impl AnyCase {
    /// The path, with each part spelled as the disk has it.
    pub fn respelled(&mut self, path: &Path, files: &dyn Files) -> Option<PathBuf> {
        // No system has a longer one.
        const LONGEST_PATH: usize = 4096;
        if path.as_os_str().len() > LONGEST_PATH {
            return None;
        }
        let start = path.ancestors().skip(1).find(|folder| self.listing(folder, files).is_some())?;
        let mut found = start.to_owned();
        for part in path.strip_prefix(start).ok()? {
            found = self.listing(&found, files)?.get(&part.to_string_lossy().to_lowercase())?.clone();
        }
        Some(found)
    }

    fn listing(&mut self, folder: &Path, files: &dyn Files) -> Option<&FxHashMap<String, PathBuf>> {
        let by_name = |entry: PathBuf| Some((entry.file_name()?.to_string_lossy().to_lowercase(), entry));
        let list = || Some(files.list(folder).ok()?.into_iter().filter_map(by_name).collect());
        self.listings.entry(folder.to_owned()).or_insert_with(list).as_ref()
    }
}

/// The file of exactly this path, or else one that differs only in case. With neither, the path stays as it is.
pub fn in_any_case(path: PathBuf, files: &dyn Files) -> PathBuf {
    if files.stamp(&path).is_some() {
        return path;
    }
    AnyCase::default().respelled(&path, files).unwrap_or(path)
}
