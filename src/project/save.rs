//! Writes a file so that at every moment it is wholly the old one or wholly the new one.

use atomic_write_file::AtomicWriteFile;
use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Why a document was not saved. The text is still in the editor and in the journal.
#[derive(Debug)]
pub enum SaveError {
    /// It is built in, and needs a folder first.
    Example,
    /// The file changed on the same lines, and the user has yet to choose.
    Conflict,
    ReadOnly,
    /// The file's encoding cannot hold this character. The line counts from 1.
    Unencodable {
        character: char,
        line: usize,
        encoding: &'static str,
    },
    /// Saving would replace bytes that were not understood when the file was read.
    Unread,
    Io(io::Error),
}

impl From<io::Error> for SaveError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl std::fmt::Display for SaveError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Example => write!(f, "It is part of a built-in example."),
            Self::Conflict => write!(f, "It was changed outside on the same lines. Choose which version to keep."),
            Self::ReadOnly => write!(f, "The file is read-only."),
            Self::Unencodable { character, line, encoding } => {
                write!(f, "The file is in {encoding}, which cannot hold the “{character}” on line {line}.")
            }
            Self::Unread => {
                write!(f, "The file holds bytes that could not be read as text, and saving would replace them.")
            }
            Self::Io(error) if error.kind() == io::ErrorKind::StorageFull => write!(f, "The disk is full."),
            Self::Io(error) => write!(f, "It could not be written: {error}."),
        }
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

/// Keeps the file's permissions, its owner and any link to it, and makes its folder if need be.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = resolve(path);
    if target.metadata().is_ok_and(|file| !file.is_file()) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "that name belongs to something other than a file"));
    }
    std::fs::create_dir_all(target.parent().unwrap_or(&target))?;
    let mut file = AtomicWriteFile::open(&target)?;
    file.write_all(bytes)?;
    file.commit()
}
