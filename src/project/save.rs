//! Writes a file so that at every moment it is wholly the old one or wholly the new one.

use super::replace::replace;
use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Why a document was not saved. The text is still in the editor and in the journal.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    /// It needs a folder first.
    #[error("It is part of a built-in example.")]
    Example,
    #[error("It was changed outside on the same lines. Choose which version to keep.")]
    Conflict,
    #[error("Another program is still writing it. It will be saved as soon as that is done.")]
    BeingWritten,
    #[error("The file is read-only.")]
    ReadOnly,
    /// The line counts from 1.
    #[error("The file is in {encoding}, which cannot hold the “{character}” on line {line}.")]
    Unencodable { character: char, line: usize, encoding: &'static str },
    #[error("The file holds bytes that could not be read as text, and saving would replace them.")]
    Unread,
    #[error("{}", describe(.0))]
    Io(#[from] io::Error),
}

fn describe(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::StorageFull => "The disk is full.".into(),
        _ => format!("It could not be written: {error}."),
    }
}

/// Follows links to the file that they name, whether or not it exists.
pub(super) fn resolve(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let next = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
}

/// Replacing a file needs leave only from its folder, so its own permissions must be asked for.
pub(super) fn is_read_only(path: &Path) -> bool {
    let is_refused =
        || File::options().append(true).open(path).is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied);
    path.metadata().is_ok_and(|file| file.is_file() && (file.permissions().readonly() || is_refused()))
}

/// Keeps another window from saving between our last look at the file and our write, where the system allows.
pub(super) fn lock_folder(path: &Path) -> Option<File> {
    let folder = File::open(resolve(path).parent().filter(|folder| folder.is_dir())?).ok()?;
    for _ in 0..200 {
        match folder.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
            _ => break,
        }
    }
    Some(folder)
}

/// Keeps the file's permissions, owner, access list, extended attributes and any link to it, and makes its folder if need be.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = resolve(path);
    if target.metadata().is_ok_and(|file| !file.is_file()) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "that name belongs to something other than a file"));
    }
    std::fs::create_dir_all(target.parent().unwrap_or(&target))?;
    replace(&target, bytes)
}

/// Makes the folder too. It never replaces a file, and leaves none if it fails.
pub fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::create_new(path)?.write_all(bytes).inspect_err(|_| drop(std::fs::remove_file(path)))
}
