//! The file store: every text that a build can read, under one version number.
//!
//! An open file is a [`Document`]. Any other is remembered as it was read, until the watcher says that it has changed.
//! Every change goes through [`FileStore::change`], which hands it to the journal and raises the version.
//! A text that is borrowed from another editor lies over the disk, open or not. That editor keeps it safe, and saves it.

use crate::project::{Document, FileChange, Journal, Overlay, SavedFiles, Unsaved, Writing, absolute};
use crate::text::{Buffer, Versions};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Names an open file, through any change of its name. None is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(u64);

struct OpenFile {
    id: FileId,
    document: Document,
    /// Its path and text at the store's version.
    counted: (PathBuf, Arc<str>),
}

pub struct FileStore {
    /// In the order of their tabs.
    open: Vec<OpenFile>,
    files_opened: u64,
    saved: SavedFiles,
    /// As the other editor last gave them.
    borrowed: BTreeMap<PathBuf, Arc<str>>,
    /// It opens no document, so it neither recovers a text nor outlives a file.
    pub(super) is_read_only: bool,
    journal: Journal,
    journalled: BTreeMap<PathBuf, Unsaved>,
    /// Files with text that an earlier run left unsaved.
    abandoned: Vec<PathBuf>,
    /// Which shader's sections to show, of an export that holds several.
    shader: usize,
    version: u64,
    checkpoint: u64,
}

impl FileStore {
    pub(super) fn new(state_folder: &Path) -> Self {
        let journal = Journal::new(state_folder);
        Self {
            open: Vec::new(),
            files_opened: 0,
            saved: SavedFiles::default(),
            borrowed: BTreeMap::new(),
            is_read_only: false,
            abandoned: journal.abandoned(),
            journal,
            journalled: BTreeMap::new(),
            shader: 0,
            version: 0,
            checkpoint: 0,
        }
    }

    /// Rises whenever a build might read something new.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The version at the last save, here or outside, or when the user last asked for the text to be run.
    pub(super) fn checkpoint(&self) -> u64 {
        self.checkpoint
    }

    pub(super) fn set_checkpoint(&mut self) {
        self.checkpoint = self.version;
    }

    pub fn documents(&self) -> impl Iterator<Item = (FileId, &Document)> + Clone {
        self.open.iter().map(|file| (file.id, &file.document))
    }

    pub fn document(&self, id: FileId) -> Option<&Document> {
        self.open.iter().find(|file| file.id == id).map(|file| &file.document)
    }

    pub fn find(&self, path: &Path) -> Option<FileId> {
        let path = absolute(path);
        self.open.iter().find(|file| file.document.path().as_os_str() == path.as_os_str()).map(|file| file.id)
    }

    /// An open file's text as it is now.
    pub fn text(&self, path: &Path) -> Option<Arc<str>> {
        Some(self.document(self.find(path)?)?.buffer.text().clone())
    }

    pub fn unsaved(&self) -> impl Iterator<Item = (&PathBuf, &Arc<str>)> {
        self.journalled.iter().map(|(path, unsaved)| (path, &unsaved.text))
    }

    pub fn is_unsaved(&self, path: &Path) -> bool {
        self.journalled.contains_key(path)
    }

    /// Borrowed text counts too, though it is not ours to save.
    pub(super) fn differs_from_disk(&self, path: &Path) -> bool {
        let document = self.find(path).and_then(|id| self.document(id));
        document.is_some_and(Document::is_unsaved)
    }

    pub fn any_unsaved(&self) -> bool {
        !self.journalled.is_empty()
    }

    pub fn abandoned(&self) -> &[PathBuf] {
        &self.abandoned
    }

    /// Why unsaved text is not safe at present.
    pub fn journal_failure(&self) -> Option<String> {
        self.journal.failure()
    }

    /// The files as a build should see them. It gives out no unsaved text until the journal holds it.
    pub fn overlay(&self) -> Overlay {
        let mut overlay = Overlay::new(self.saved.clone(), self.journal.receipt());
        self.borrowed.iter().for_each(|(path, text)| overlay.insert(path, text.clone()));
        for (path, text) in self.open.iter().map(|file| &file.counted) {
            overlay.insert(path, text.clone());
        }
        overlay
    }

    pub(super) fn versions(&self) -> BTreeMap<PathBuf, Versions> {
        self.documents().map(|(_, document)| (document.path().to_owned(), document.buffer.versions())).collect()
    }

    /// Forgets the saved files that the last build did not read, and lists those that remain.
    pub(super) fn sweep(&mut self) -> Vec<PathBuf> {
        self.saved.sweep();
        self.saved.paths()
    }

    pub(super) fn wait_for_journal(&self) {
        self.journal.receipt().wait();
    }

    /// Opens a file if it is not open, with any text that the journal holds for it.
    pub(super) fn open(&mut self, path: &Path) -> io::Result<FileId> {
        match self.find(path) {
            Some(id) => Ok(id),
            None if self.is_read_only => Err(io::ErrorKind::Unsupported.into()),
            None if self.borrowed_text(path).is_some() => self.add(path, None),
            None => self.add(path, self.journal.recover(&absolute(path))),
        }
    }

    /// Any text that an earlier run left for it stays in the journal, to be offered at the next start.
    pub(super) fn open_as_saved(&mut self, path: &Path) -> io::Result<FileId> {
        self.find(path).map_or_else(|| self.add(path, None), Ok)
    }

    fn add(&mut self, path: &Path, recovered: Option<Unsaved>) -> io::Result<FileId> {
        let path = absolute(path);
        let borrowed = self.borrowed.get(&path).cloned();
        let mut document = match self.saved.read(&path) {
            Ok(stored) => Document::of(&path, stored),
            Err(_) if recovered.is_some() || borrowed.is_some() => Document::missing(&path),
            Err(error) => return Err(error),
        };
        if let Some(text) = borrowed {
            document.follow_editor(&text);
        }
        self.saved.forget(&path);
        self.abandoned.retain(|other| *other != path);
        let counted = (path.clone(), document.buffer.text().clone());
        let has_recovered = recovered.is_some();
        if let Some(unsaved) = recovered {
            document.recover(&unsaved);
            self.journalled.insert(path, unsaved);
        }
        let id = self.push(document, counted);
        if has_recovered {
            self.set_checkpoint();
        }
        Ok(id)
    }

    /// A file that is not on disk until it is saved. Undo goes back no further than this text.
    pub(super) fn create(&mut self, path: &Path, text: &str) -> FileId {
        let mut document = Document::missing(path);
        let counted = (document.path().to_owned(), document.buffer.text().clone());
        document.buffer = Buffer::new(text);
        self.abandoned.retain(|other| *other != counted.0);
        self.push(document, counted)
    }

    fn push(&mut self, document: Document, counted: (PathBuf, Arc<str>)) -> FileId {
        self.files_opened += 1;
        let id = FileId(self.files_opened);
        self.open.push(OpenFile { id, document, counted });
        self.sync();
        id
    }

    pub(super) fn borrowed_text(&self, path: &Path) -> Option<&Arc<str>> {
        self.borrowed.get(&absolute(path))
    }

    /// `is_read` is false only if the build of the present version has no use for it.
    pub(super) fn borrow(&mut self, path: &Path, text: &Arc<str>, is_read: bool) {
        let before = self.borrowed.insert(absolute(path), text.clone());
        match self.find(path) {
            Some(id) => _ = self.change(id, |document| document.follow_editor(text)),
            None => self.version += u64::from(is_read && before.as_ref() != Some(text)),
        }
    }

    pub(super) fn give_back(&mut self, path: &Path) {
        if self.borrowed.remove(&absolute(path)).is_none() {
            return;
        }
        self.saved.forget(path);
        match self.find(path) {
            Some(id) => _ = self.change(id, Document::give_back),
            None => self.version += 1,
        }
        self.set_checkpoint();
    }

    /// Gives up whatever is unsaved in them.
    pub(super) fn close(&mut self, is_closed: impl Fn(FileId) -> bool) {
        for file in self.open.extract_if(.., |file| is_closed(file.id)) {
            self.saved.forget(file.document.path());
            self.version += u64::from(file.document.is_unsaved());
        }
        self.sync();
        self.wait_for_journal();
    }

    /// The only way to change a document. `None` if it is not open.
    pub(super) fn change<R>(&mut self, id: FileId, change: impl FnOnce(&mut Document) -> R) -> Option<R> {
        let result = change(&mut self.open.iter_mut().find(|file| file.id == id)?.document);
        self.sync();
        Some(result)
    }

    pub(super) fn change_all(&mut self, change: impl FnMut(&mut Document)) {
        self.open.iter_mut().map(|file| &mut file.document).for_each(change);
        self.sync();
    }

    pub(super) fn show_shader(&mut self, shader: usize) {
        self.shader = shader;
        self.sync();
    }

    pub(super) fn ignore_abandoned(&mut self, is_ignored: impl Fn(&Path) -> bool) {
        self.abandoned.retain(|path| !is_ignored(path));
    }

    /// Each file is read once, here. The editor and the next build both get that text.
    pub(super) fn follow_disk(&mut self, changes: &[FileChange]) {
        let before = self.version;
        for FileChange { path, writing } in changes {
            match self.find(path) {
                Some(id) => _ = self.change(id, |document| document.follow_disk(*writing)),
                None => self.version += u64::from(self.saved.refresh(path)),
            }
        }
        // The save of a borrowed text changes nothing that a build reads.
        if self.version != before || changes.iter().any(|change| self.borrowed.contains_key(&change.path)) {
            self.set_checkpoint();
        }
    }

    /// For changes that the watcher cannot see, as on a network drive.
    pub(super) fn read_again(&mut self) {
        self.saved = SavedFiles::default();
        self.change_all(|document| document.follow_disk(Writing::Unknown));
        self.version += 1;
        self.set_checkpoint();
    }

    /// Brings the sections, the version and the journal up to date with the documents.
    fn sync(&mut self) {
        for OpenFile { document, counted, .. } in &mut self.open {
            document.sync_sections(self.shader);
            if counted.0.as_os_str() != document.path() || !Arc::ptr_eq(&counted.1, document.buffer.text()) {
                self.saved.forget(document.path());
                *counted = (document.path().to_owned(), document.buffer.text().clone());
                self.version += 1;
            }
        }
        let unsaved = |file: &OpenFile| Some((file.document.path().to_owned(), file.document.unsaved()?));
        let now: BTreeMap<_, _> =
            self.open.iter().filter(|file| !file.document.is_borrowed()).filter_map(unsaved).collect();
        let paths: BTreeSet<_> = now.keys().chain(self.journalled.keys()).collect();
        for path in paths.into_iter().filter(|path| now.get(*path) != self.journalled.get(*path)) {
            self.journal.record(path, now.get(path).cloned());
        }
        self.journalled = now;
    }
}
