//! Reading. Only regular files of a stated size are read, so a pipe or a device cannot hang us.

use super::status::{Kind, Status};
use super::{decode, examples, is_example};
use crate::source::{Files, normalize};
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

/// The most bytes in a shader, page or scene.
pub const SOURCE_LIMIT: u64 = 16 << 20;
/// The most bytes in any other file.
pub const FILE_LIMIT: u64 = 512 << 20;

pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    read_within(path, FILE_LIMIT)
}

pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(decode(&read_within(path, SOURCE_LIMIT)?)?.0.into_owned())
}

pub(super) fn read_within(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    if is_example(path) {
        return examples::read(path).map(<[u8]>::to_vec);
    }
    let status = Status::of(path)?;
    match status.kind {
        Kind::Folder => return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder")),
        Kind::Special => return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file")),
        Kind::File => {}
    }
    if status.bytes <= limit {
        let mut bytes = Vec::with_capacity(status.bytes as usize);
        // It may be growing as we read.
        if std::fs::File::open(path)?.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit {
            return Ok(bytes);
        }
    }
    Err(too_large(limit))
}

pub(super) fn too_large(limit: u64) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than the limit of {} MiB", limit >> 20))
}

/// The one name by which the editor knows a file. Links are not followed.
pub fn absolute(path: &Path) -> PathBuf {
    match std::path::absolute(path) {
        Ok(whole) if !is_example(path) => normalize(&whole),
        _ => normalize(path),
    }
}

/// Where recovered text and settings are kept. It may not exist yet.
pub fn state_folder() -> PathBuf {
    if let Some(folder) = std::env::var_os("FESCUE_STATE_DIR").filter(|folder| !folder.is_empty()) {
        return folder.into();
    }
    match directories::ProjectDirs::from("", "", "Fescue") {
        Some(folders) => folders.state_dir().unwrap_or(folders.data_local_dir()).to_owned(),
        None => ".fescue".into(),
    }
}

pub(super) fn digest(bytes: &[u8]) -> u64 {
    FxBuildHasher.hash_one(bytes)
}

fn has_fraction(time: SystemTime) -> bool {
    time.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|since| since.subsec_nanos() > 0)
}

/// The real file system, and the examples.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn text(&self, path: &Path) -> io::Result<Arc<str>> {
        read_text(path).map(Arc::from)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut entries = if is_example(folder) {
            examples::list(folder)?
        } else {
            let real = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
            std::fs::read_dir(real)?.map(|entry| Ok(folder.join(entry?.file_name()))).collect::<io::Result<_>>()?
        };
        entries.sort();
        Ok(entries)
    }

    /// A hash of the content. Times alone would miss the second of two saves within one tick of the clock, but they
    /// will do for a file that is long past that when it is first seen.
    fn stamp(&self, path: &Path) -> Option<u64> {
        static SEEN: Mutex<BTreeMap<PathBuf, Option<(Status, u64)>>> = Mutex::new(BTreeMap::new());
        const COARSEST_TICK: Duration = Duration::from_secs(2);
        /// Of a file system whose times have fractions of a second.
        const FINE_TICK: Duration = Duration::from_millis(20);
        const LARGE: u64 = 16 << 20;

        if is_example(path) {
            return examples::read(path).ok().map(digest);
        }
        let status = Status::of(path).ok().filter(|status| status.kind != Kind::Folder)?;
        let age = status.modified.and_then(|time| time.elapsed().ok());
        if status.bytes > LARGE && status.modified.is_some_and(has_fraction) {
            // Once its tick is over, no save can share this time. That is sooner than the file can be read.
            std::thread::sleep(FINE_TICK.saturating_sub(age.unwrap_or(FINE_TICK)));
            return Some(FxBuildHasher.hash_one(status));
        }
        let is_settled = age.is_some_and(|age| age > COARSEST_TICK);
        let seen = SEEN.lock().get(path).copied();
        let stamp = match seen {
            Some(Some((known, stamp))) if known == status => return Some(stamp),
            None if is_settled => FxBuildHasher.hash_one(status),
            _ => match read_bytes(path) {
                Ok(bytes) => digest(&bytes),
                // It still exists: whoever reads it will say what is wrong.
                Err(_) => return Some(status.bytes),
            },
        };
        SEEN.lock().insert(path.to_owned(), is_settled.then_some((status, stamp)));
        Some(stamp)
    }
}
