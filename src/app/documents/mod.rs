//! The open documents: their tabs, their way to and from the disk, and the questions that this raises.
//!
//! Every method that may change a text ends in [`Documents::sync`], which hands it to the journal. Places are in the
//! text of the build that comes with them.

mod banners;
mod dialogs;
mod edits;
mod saving;
mod tabs;

use super::editor::{Action, Decorations, Editor, Report, Settings};
use crate::build::Build;
use crate::project::{Document, Journal, Overlay, Unsaved, absolute, example_of, is_example};
use crate::source::Place;
use crate::text::number::Scrub;
use eframe::egui::Ui;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// More includes than this are a library, whose tabs would bury the user's own.
const MOST_INCLUDES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Saved(PathBuf),
    /// A file was saved under another name, or `example:NAME` was saved as a folder.
    Moved {
        from: PathBuf,
        to: PathBuf,
    },
    /// The user chose something to open.
    Open(PathBuf),
    /// The answer to [`Documents::request_close`]: all is saved or given up.
    MayClose,
}

struct Tab {
    document: Document,
    editor: Editor,
    /// Its text came from the journal, and the user has yet to acknowledge that.
    is_recovered: bool,
}

pub struct Documents {
    pub settings: Settings,
    tabs: Vec<Tab>,
    active: usize,
    /// The tab that was last scrolled into view.
    shown: PathBuf,
    project: Vec<PathBuf>,
    /// Files of the project whose tabs the user closed.
    closed: BTreeSet<PathBuf>,
    /// An example that has just been saved elsewhere. Builds of it may still be on their way.
    left: Option<PathBuf>,
    journal: Journal,
    journalled: BTreeMap<PathBuf, Unsaved>,
    /// Files with text that an earlier run left unsaved.
    abandoned: Vec<PathBuf>,
    revision: u64,
    /// The slider that is being moved.
    scrub: Option<(PathBuf, Scrub)>,
    /// Where the caret was before each jump to a definition.
    returns: Vec<Place>,
    saving: saving::Saving,
    dialog: Option<dialogs::Dialog>,
    notice: Option<String>,
    events: Vec<Event>,
}

/// The files that get a tab only when the user goes to them: a library, or the grass field round the user's own pair.
fn library(build: &Build) -> BTreeSet<&PathBuf> {
    let mut included = build.included();
    // A file may include itself, or the shader that included it.
    included.retain(|path| build.documents.first() != Some(path));
    let example = |path: &PathBuf| example_of(path).map(|(name, _)| name);
    let own = build.documents.first().and_then(example);
    let borrowed = build.documents.iter().filter(|path| is_example(path) && example(path) != own);
    let is_library = included.len() > MOST_INCLUDES;
    included.into_iter().filter(|_| is_library).chain(borrowed).collect()
}

impl Documents {
    pub fn new(state_folder: &Path) -> Self {
        let journal = Journal::new(state_folder);
        Self {
            settings: Settings::default(),
            tabs: Vec::new(),
            active: 0,
            shown: PathBuf::new(),
            project: Vec::new(),
            closed: BTreeSet::new(),
            left: None,
            abandoned: journal.abandoned(),
            journal,
            journalled: BTreeMap::new(),
            revision: 0,
            scrub: None,
            returns: Vec::new(),
            saving: Default::default(),
            dialog: None,
            notice: None,
            events: Vec::new(),
        }
    }

    /// Gives each of a project's files a tab. Tabs go only when the project is another one altogether, so that they
    /// do not flicker while an `#include` is half typed.
    pub fn set_project(&mut self, build: &Build) {
        let library = library(build);
        let is_listed = |(spelled, path): &(_, PathBuf)| !library.contains(spelled) || self.abandoned.contains(path);
        let paths = build.documents.iter().map(|path| (path, absolute(path)));
        let paths: Vec<_> = paths.filter(is_listed).map(|(_, path)| path).collect();
        if self.left.as_ref().is_some_and(|left| paths.iter().any(|path| path.starts_with(left))) {
            return;
        }
        self.left = None;
        let is_another = !paths.iter().any(|path| self.project.contains(path));
        let active = self.active().map(|document| document.path().to_owned());
        if is_another {
            self.closed.clear();
            self.tabs.retain(|tab| tab.document.is_unsaved() || paths.iter().any(|path| path == tab.document.path()));
        }
        for path in &paths {
            if !self.closed.contains(path) {
                // The build reports a file that cannot be read.
                let _ = self.ensure(path);
            }
        }
        if is_another {
            let wanted = active.iter().filter(|active| paths.contains(active)).chain(&paths);
            self.active = wanted.filter_map(|path| self.index(path)).next().unwrap_or(0);
            self.focus();
        }
        self.project = paths;
        self.sync();
    }

    /// Shows a file, with the keyboard in it.
    pub fn open(&mut self, path: &Path) {
        match self.ensure(path) {
            Ok(index) => self.activate(index),
            Err(error) => self.notice = Some(format!("{} cannot be opened: {error}", path.display())),
        }
        self.sync();
    }

    fn index(&self, path: &Path) -> Option<usize> {
        let path = absolute(path);
        self.tabs.iter().position(|tab| tab.document.path() == path)
    }

    /// A file's tab, which is opened if need be, with any text that the journal holds for it.
    fn ensure(&mut self, path: &Path) -> io::Result<usize> {
        match self.index(path) {
            Some(index) => Ok(index),
            None => self.add_tab(path, self.journal.recover(&absolute(path))),
        }
    }

    fn add_tab(&mut self, path: &Path, recovered: Option<Unsaved>) -> io::Result<usize> {
        let path = absolute(path);
        let mut document =
            Document::open(&path).or_else(|error| recovered.as_ref().map(|_| Document::missing(&path)).ok_or(error))?;
        if let Some(unsaved) = recovered {
            document.recover(&unsaved);
            self.journalled.insert(path.clone(), unsaved);
            self.revision += 1;
        }
        self.closed.remove(&path);
        self.abandoned.retain(|other| *other != path);
        self.tabs.push(Tab { is_recovered: document.is_unsaved(), document, editor: Editor::default() });
        Ok(self.tabs.len() - 1)
    }

    fn activate(&mut self, index: usize) {
        self.active = index;
        self.focus();
    }

    /// Brings the journal, and the revision, up to date.
    fn sync(&mut self) {
        let unsaved = |tab: &Tab| Some((tab.document.path().to_owned(), tab.document.unsaved()?));
        let now: BTreeMap<_, _> = self.tabs.iter().filter_map(unsaved).collect();
        if now == self.journalled {
            return;
        }
        let paths: BTreeSet<_> = now.keys().chain(self.journalled.keys()).collect();
        for path in paths.into_iter().filter(|path| now.get(*path) != self.journalled.get(*path)) {
            self.journal.record(path, now.get(path).cloned());
        }
        self.journalled = now;
        self.revision += 1;
    }

    /// Changes whenever [`Documents::overlay`] would.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The unsaved texts, over the disk.
    pub fn overlay(&self) -> Overlay {
        let mut overlay = Overlay::guarded_by(self.journal.receipt());
        self.unsaved().for_each(|(path, text)| overlay.insert(&path, text));
        overlay
    }

    pub fn unsaved(&self) -> impl Iterator<Item = (PathBuf, Arc<str>)> {
        self.journalled.iter().map(|(path, unsaved)| (path.clone(), unsaved.text.clone()))
    }

    pub fn files_changed(&mut self, paths: &[PathBuf]) {
        for path in paths {
            if let Some(index) = self.index(path) {
                self.tabs[index].document.reload();
            }
        }
        self.sync();
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.tabs.iter().map(|tab| tab.document.path().to_owned()).collect()
    }

    pub fn active(&self) -> Option<&Document> {
        self.tabs.get(self.active).map(|tab| &tab.document)
    }

    pub fn editor(&self) -> Option<&Editor> {
        self.tabs.get(self.active).map(|tab| &tab.editor)
    }

    pub fn any_unsaved(&self) -> bool {
        !self.journalled.is_empty()
    }

    pub fn focus(&mut self) {
        if let Some(tab) = self.tabs.get_mut(self.active) {
            tab.editor.focus();
        }
    }

    pub fn next_tab(&mut self, by: isize) {
        self.activate((self.active as isize + by).rem_euclid(self.tabs.len().max(1) as isize) as usize);
    }

    pub fn run(&mut self, action: Action) {
        if let Some(tab) = self.tabs.get_mut(self.active) {
            tab.editor.run(action);
        }
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub fn editor_ui(&mut self, ui: &mut Ui, decorations: &Decorations) -> Report {
        let Some(Tab { document, editor, .. }) = self.tabs.get_mut(self.active) else {
            ui.centered_and_justified(|ui| ui.weak("Open a shader to edit it here."));
            return Report::default();
        };
        let path = document.path().to_owned();
        let report = editor.show(ui, &path, &mut document.buffer, &mut self.settings, decorations);
        if let Some((request, build)) = editor.request.take().zip(decorations.build) {
            self.serve(build, request);
        }
        self.sync();
        report
    }
}
