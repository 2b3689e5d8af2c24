//! The files as the editor sees them: open buffers over the disk.

use super::{Disk, absolute, disk::digest};
use crate::source::Files;
use ropey::Rope;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A snapshot. It is cheap to make and to clone, and can be sent to the thread that builds.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    texts: BTreeMap<PathBuf, Rope>,
}

impl Overlay {
    pub fn insert(&mut self, path: &Path, text: impl Into<Rope>) {
        self.texts.insert(absolute(path), text.into());
    }

    fn get(&self, path: &Path) -> Option<String> {
        self.texts.get(&absolute(path)).map(String::from)
    }
}

impl Files for Overlay {
    fn text(&self, path: &Path) -> io::Result<Arc<str>> {
        self.get(path).map_or_else(|| Disk.text(path), |text| Ok(text.into()))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut entries = Disk.list(folder)?;
        let whole = absolute(folder);
        let open = self.texts.keys().filter(|path| path.parent() == Some(&whole));
        entries.extend(open.filter_map(|path| path.file_name()).map(|name| folder.join(name)));
        entries.sort();
        entries.dedup();
        Ok(entries)
    }

    fn stamp(&self, path: &Path) -> Option<u64> {
        self.get(path).map(|text| digest(text.as_bytes())).or_else(|| Disk.stamp(path))
    }
}
