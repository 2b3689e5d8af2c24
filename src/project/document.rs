//! An open file: its buffer, and what is known of it on disk.
//!
//! The buffer descends from `base`. When the disk moves on, the two are merged and the disk becomes the base.
//! If they collide, the buffer and the base stay as they are until the user chooses.
//! While the file is borrowed from another editor, that editor's text takes the disk's place as the base.

use super::disk::too_large;
use super::entry::Unsaved;
use super::save::{self, SaveError};
use super::sections::{self, Section, SectionBuffers};
use super::{Encoding, SOURCE_LIMIT, Stored, Writing, absolute, is_example, watcher};
use crate::text::{Buffer, Collision, Keep, Merged, UndoStep, merge};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// Where the system does not say that a write is over, the file must have been left alone for this long.
const QUIET: Duration = Duration::from_secs(2);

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
    stored: Arc<Stored>,
    /// Of the program that last changed the file.
    writing: Writing,
    /// Why the file cannot be read now. The buffer may be all that is left of it.
    lost: Option<io::Error>,
    collisions: Vec<Collision>,
    /// Until the user has said what is to become of it.
    recovery: Option<Recovery>,
    sections: SectionBuffers,
    is_borrowed: bool,
    /// The text that the other editor has been asked to take, until it answers.
    offered: Option<Arc<str>>,
}

/// What the journal's text changed.
#[derive(Debug)]
struct Recovery {
    before: Arc<str>,
    after: Arc<str>,
}

impl Document {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self::of(path, Stored::read(path)?))
    }

    /// For a file that has been read already.
    pub fn of(path: &Path, stored: Arc<Stored>) -> Self {
        Self::new(path, stored, None)
    }

    /// For a file that is gone, but whose text can be recovered.
    pub fn missing(path: &Path) -> Self {
        Self::new(path, Arc::default(), Some(io::ErrorKind::NotFound.into()))
    }

    fn new(path: &Path, stored: Arc<Stored>, lost: Option<io::Error>) -> Self {
        Self {
            buffer: Buffer::new(&stored.text),
            path: absolute(path),
            base: stored.text.clone(),
            stored,
            writing: Writing::Done,
            lost,
            collisions: Vec::new(),
            recovery: None,
            sections: SectionBuffers::default(),
            is_borrowed: false,
            offered: None,
        }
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

    /// The code that is edited apart from the text round it, each with its index. Most files have none.
    pub fn sections(&self) -> impl Iterator<Item = (usize, &Section)> {
        self.sections.shown()
    }

    /// A section's, or with `None` the whole file's.
    pub fn buffer_of(&self, section: Option<usize>) -> Option<&Buffer> {
        section.map_or(Some(&self.buffer), |index| self.sections.buffer(index))
    }

    /// Call [`Document::sync_sections`] after a change.
    pub fn buffer_of_mut(&mut self, section: Option<usize>) -> Option<&mut Buffer> {
        section.map_or(Some(&mut self.buffer), |index| self.sections.buffer_mut(index))
    }

    /// Brings the file's text and its sections into step. `shader` is the one to show, of an export with several.
    pub fn sync_sections(&mut self, shader: usize) {
        self.sections.sync(&self.path, &mut self.buffer, shader);
    }

    /// Takes in a change that the watcher reported. Unsaved edits are never merged with half a file.
    pub fn follow_disk(&mut self, writing: Writing) {
        let read = Stored::read(&self.path);
        if self.lost.is_none() && read.as_ref().is_ok_and(|read| read.bytes == self.stored.bytes) {
            // A file that was only touched is never closed, so only the end of a write counts here.
            if writing == Writing::Done {
                self.writing = writing;
            }
            return;
        }
        self.writing = writing;
        if writing != Writing::InProgress || !self.is_unsaved() {
            self.take_in(read);
        }
    }

    /// Whether another program may be halfway through the file. A save would then keep only that half.
    pub fn is_being_written(&self) -> bool {
        let is_unreported = || Stored::read(&self.path).is_ok_and(|now| now.bytes != self.stored.bytes);
        match self.writing {
            Writing::InProgress => true,
            Writing::Unknown => self.was_written_within(QUIET),
            Writing::Done => self.was_written_within(QUIET) && is_unreported(),
        }
    }

    /// Takes in a change made outside, as a step that can be undone.
    pub fn reload(&mut self) {
        self.take_in(Stored::read(&self.path));
    }

    fn take_in(&mut self, read: io::Result<Arc<Stored>>) {
        match read {
            // Caught between a truncation and its write. The watcher calls again either way.
            Ok(stored) if stored.bytes.is_empty() && self.was_written_within(watcher::PATIENCE / 2) => {}
            Ok(stored) => {
                self.stored = stored;
                self.lost = None;
                if !self.is_borrowed {
                    self.reconcile(None);
                }
            }
            Err(error) => self.lost = Some(error),
        }
    }

    fn was_written_within(&self, time_span: Duration) -> bool {
        let modified = self.path.metadata().and_then(|file| file.modified());
        modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age < time_span))
    }

    pub fn is_borrowed(&self) -> bool {
        self.is_borrowed
    }

    /// Takes in the text that another editor holds. Edits that were made here stay, to be [offered](Document::offer).
    pub fn follow_editor(&mut self, text: &Arc<str>) {
        if self.offered.take().is_some_and(|offered| offered == *text) {
            self.base = text.clone();
        }
        // What was unsaved here before the two were linked has no other copy.
        let merged = self.merge(text, if self.is_borrowed { Keep::Theirs } else { Keep::Both });
        self.buffer.set_text(&merged.text, UndoStep::Alone);
        self.base = text.clone();
        self.is_borrowed = true;
        self.recovery = None;
        self.collisions.clear();
    }

    /// Whether it has edits that the other editor lacks. One offer is open at a time.
    pub fn has_offer(&self) -> bool {
        self.is_borrowed && self.offered.is_none() && self.base != *self.buffer.text()
    }

    /// Gives the text that the other editor should take.
    pub fn offer(&mut self) -> Arc<str> {
        self.offered.insert(self.buffer.text().clone()).clone()
    }

    /// Goes back to the other editor's text, as a step that can be undone.
    pub fn withdraw_offer(&mut self) {
        if self.offered.take().is_some() {
            self.buffer.set_text(&self.base, UndoStep::Alone);
        }
    }

    /// Follows the disk again, as a step that can be undone. Edits that the other editor never took stay unsaved.
    pub fn give_back(&mut self) {
        self.reload();
        self.is_borrowed = false;
        self.offered = None;
        if self.lost.is_none() {
            self.resolve(Keep::Mine);
        }
    }

    pub fn resolve(&mut self, keep: Keep) {
        self.reconcile(Some(keep));
    }

    fn reconcile(&mut self, keep: Option<Keep>) {
        self.collisions.clear();
        if self.base == self.stored.text {
            return;
        }
        let merged = self.merge(&self.stored.text, keep.unwrap_or(Keep::Mine));
        if keep.is_some() || merged.collisions.is_empty() {
            self.buffer.set_text(&merged.text, UndoStep::Alone);
            self.base = self.stored.text.clone();
        } else {
            self.collisions = merged.collisions;
        }
    }

    fn merge(&self, theirs: &Arc<str>, keep: Keep) -> Merged {
        let texts = [&self.base, self.buffer.text(), theirs];
        if self.sections().next().is_none() || texts[0] == texts[1] {
            return merge(texts[0], texts[1], texts[2], keep);
        }
        let [base, mine, theirs] = texts.map(|json| sections::unfold(json));
        let merged = merge(&base, &mine, &theirs, keep);
        Merged { text: sections::fold(&merged.text), ..merged }
    }

    /// Brings back text from the journal, merged with whatever has happened to the file since.
    pub fn recover(&mut self, unsaved: &Unsaved) {
        self.buffer.set_text(&unsaved.text, UndoStep::Alone);
        self.base = unsaved.base.clone();
        self.sync_sections(0);
        if self.lost.is_none() {
            self.reconcile(None);
        }
        if self.is_unsaved() {
            self.recovery = Some(Recovery { before: self.base.clone(), after: self.buffer.text().clone() });
        }
    }

    /// Whether it holds text from the journal that the user has neither kept nor discarded.
    pub fn is_recovered(&self) -> bool {
        self.recovery.is_some() && self.lost.is_none() && self.is_unsaved()
    }

    pub fn keep_recovered(&mut self) {
        self.recovery = None;
    }

    /// Takes back what the journal brought, as a step that can be undone. What was typed since stays.
    pub fn discard_recovered(&mut self) {
        let Some(Recovery { before, after }) = self.recovery.take() else { return };
        if self.sections().next().is_some() {
            // Half an escape must not stay behind, so this goes by whole lines of code.
            let [after, now, before] = [&after, self.buffer.text(), &before].map(|json| sections::unfold(json));
            self.buffer.set_text(&sections::fold(&merge(&after, &now, &before, Keep::Mine).text), UndoStep::Alone);
        } else {
            self.buffer.take_back(&before, &after);
        }
        self.reconcile(None);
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
        self.move_to(&path);
        Ok(())
    }

    /// Becomes another copy of the same file, with its edits still unsaved.
    pub fn move_to(&mut self, path: &Path) {
        self.path = absolute(path);
        if std::mem::take(&mut self.is_borrowed) {
            self.base = self.stored.text.clone();
        }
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
        self.base = text.clone();
        self.stored = Stored { bytes, text, encoding }.into();
        self.writing = Writing::Done;
        self.lost = None;
        self.recovery = None;
        self.sections.forget_spelling();
        self.collisions.clear();
        self.buffer.end_step();
        Ok(())
    }
}
