//! An open file: its buffer, and what is known of it on disk.
//!
//! The buffer descends from `base`. When the disk moves on, the two are merged and the disk becomes the base.
//! If they collide, the buffer and the base stay as they are until the user chooses.

use super::disk::{read_within, too_large};
use super::entry::Unsaved;
use super::save::{self, SaveError};
use super::{Encoding, SOURCE_LIMIT, absolute, decode, is_example, watcher};
use crate::text::{Buffer, Collision, Keep, Step, merge};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file as it was last read or written.
#[derive(Debug, Default)]
struct Stored {
    bytes: Vec<u8>,
    text: Arc<str>,
    encoding: Encoding,
}

impl Stored {
    fn read(path: &Path) -> io::Result<Self> {
        let bytes = read_within(path, SOURCE_LIMIT)?;
        let (text, encoding) = decode(&bytes)?;
        Ok(Self { text: text.into(), bytes, encoding })
    }

    /// Whether writing the text would give these very bytes back.
    fn is_understood(&self) -> bool {
        self.encoding.encode(&self.text).is_ok_and(|bytes| bytes == self.bytes)
    }
}

/// What the user has agreed to, after a save was refused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Consent {
    /// Replace a file that is read-only, or that could not be read whole.
    pub overwrite: bool,
    pub utf8: bool,
}

#[derive(Debug)]
pub struct Document {
    pub buffer: Buffer,
    path: PathBuf,
    base: Arc<str>,
    stored: Stored,
    /// Why the file cannot be read now. The buffer may be all that is left of it.
    lost: Option<io::Error>,
    collisions: Vec<Collision>,
}

impl Document {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self::new(path, Stored::read(path)?, None))
    }

    /// For a file that is gone, but whose text can be recovered.
    pub fn missing(path: &Path) -> Self {
        Self::new(path, Stored::default(), Some(io::ErrorKind::NotFound.into()))
    }

    fn new(path: &Path, stored: Stored, lost: Option<io::Error>) -> Self {
        let (buffer, base) = (Buffer::new(&stored.text), stored.text.clone());
        Self { buffer, path: absolute(path), base, stored, lost, collisions: Vec::new() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn encoding(&self) -> Encoding {
        self.stored.encoding
    }

    pub fn is_unsaved(&self) -> bool {
        self.lost.is_some() || *self.buffer.text() != self.stored.text
    }

    pub fn lost(&self) -> Option<&io::Error> {
        self.lost.as_ref()
    }

    /// Where unsaved edits and an outside change met. Settle them with [`Document::resolve`].
    pub fn collisions(&self) -> &[Collision] {
        &self.collisions
    }

    /// What the journal should hold.
    pub fn unsaved(&self) -> Option<Unsaved> {
        self.is_unsaved().then(|| Unsaved { text: self.buffer.text().clone(), base: self.base.clone() })
    }

    /// Takes in a change made outside, as a step that can be undone.
    pub fn reload(&mut self) {
        match Stored::read(&self.path) {
            // Caught between a truncation and its write. The watcher calls again either way.
            Ok(stored) if stored.bytes.is_empty() && self.was_just_written() => {}
            Ok(stored) => {
                (self.stored, self.lost) = (stored, None);
                self.reconcile(None);
            }
            Err(error) => self.lost = Some(error),
        }
    }

    fn was_just_written(&self) -> bool {
        let modified = self.path.metadata().and_then(|file| file.modified());
        modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age < watcher::PATIENCE / 2))
    }

    pub fn resolve(&mut self, keep: Keep) {
        self.reconcile(Some(keep));
    }

    fn reconcile(&mut self, keep: Option<Keep>) {
        self.collisions.clear();
        if self.base == self.stored.text {
            return;
        }
        let merged = merge(&self.base, self.buffer.text(), &self.stored.text, keep.unwrap_or(Keep::Mine));
        if keep.is_some() || merged.collisions.is_empty() {
            self.buffer.set_text(&merged.text, Step::Alone);
            self.base = self.stored.text.clone();
        } else {
            self.collisions = merged.collisions;
        }
    }

    /// Brings back text from the journal, merged with whatever has happened to the file since.
    pub fn recover(&mut self, unsaved: &Unsaved) {
        self.buffer.set_text(&unsaved.text, Step::Alone);
        self.base = unsaved.base.clone();
        if self.lost.is_none() {
            self.reconcile(None);
        }
    }

    /// Goes back to the file's text, as a step that can be undone.
    pub fn revert(&mut self) {
        self.buffer.set_text(&self.stored.text, Step::Alone);
        self.base = self.stored.text.clone();
        self.collisions.clear();
    }

    pub fn save(&mut self, consent: Consent) -> Result<(), SaveError> {
        if is_example(&self.path) {
            return Err(SaveError::Example);
        }
        let _lock = save::lock_folder(&self.path);
        // The watcher may not have told us yet.
        self.reload();
        if !self.collisions.is_empty() {
            return Err(SaveError::Conflict);
        } else if !self.is_unsaved() && !consent.utf8 {
            return Ok(());
        } else if !consent.overwrite && save::is_read_only(&self.path) {
            return Err(SaveError::ReadOnly);
        } else if !consent.overwrite && self.lost.is_some() && self.path.is_file() {
            return Err(SaveError::Unread);
        }
        self.write(&self.path.clone(), consent)
    }

    /// Writes over whatever is at `path`, and from then on is that file.
    pub fn save_as(&mut self, path: &Path, consent: Consent) -> Result<(), SaveError> {
        let path = absolute(path);
        if path == self.path {
            return self.save(consent);
        } else if !consent.overwrite && save::is_read_only(&path) {
            return Err(SaveError::ReadOnly);
        }
        // The bytes that were not understood stay in the old file.
        self.write(&path, Consent { overwrite: true, ..consent })?;
        self.path = path;
        Ok(())
    }

    /// Becomes another copy of the same file, with its edits still unsaved.
    pub fn move_to(&mut self, path: &Path) {
        self.path = absolute(path);
    }

    fn write(&mut self, path: &Path, consent: Consent) -> Result<(), SaveError> {
        let text = self.buffer.text().clone();
        let encoding = if consent.utf8 { Encoding::default() } else { self.stored.encoding };
        let bytes = if text == self.stored.text && !consent.utf8 {
            self.stored.bytes.clone()
        } else if !consent.overwrite && !self.stored.is_understood() {
            return Err(SaveError::Unread);
        } else {
            encoding.encode(&text).map_err(|at| SaveError::Unencodable {
                character: text[at..].chars().next().unwrap_or_default(),
                line: self.buffer.line_of(at) + 1,
                encoding: encoding.name(),
            })?
        };
        if bytes.len() as u64 > SOURCE_LIMIT {
            return Err(too_large(SOURCE_LIMIT).into());
        }
        save::write_atomically(path, &bytes)?;
        (self.base, self.lost) = (text.clone(), None);
        self.stored = Stored { bytes, text, encoding };
        self.collisions.clear();
        self.buffer.end_step();
        Ok(())
    }
}
