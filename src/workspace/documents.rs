//! The open files as tabs, and what is done to their text from outside the code pane.
//!
//! A file has one tab, or one for each of its sections. No build ever closes a tab.

use super::files::{FileId, FileStore};
use super::undo::UndoHistory;
use super::{Analysis, Link, TextCommand};
use crate::build::{Build, Number};
use crate::dialect::named::holds_named_code;
use crate::project::{Document, absolute, example_of, is_example};
use crate::source::Place;
use crate::syntax::Snippet;
use crate::text::number::Scrub;
use crate::text::{Buffer, Edit, Keep, Transaction, UndoStep, merge};
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// More includes than this are a library, whose tabs would bury the user's own.
const MOST_INCLUDES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TabId {
    pub file: FileId,
    pub section: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Tab<'a> {
    pub id: TabId,
    pub document: &'a Document,
    pub buffer: &'a Buffer,
    pub section_name: Option<&'a str>,
}

impl Tab<'_> {
    fn link(&self, analysis: &Analysis) -> Link {
        Link::new(None, Some(analysis), self.document.path(), self.id.section, self.buffer)
    }
}

pub struct Documents {
    pub(super) files: FileStore,
    pub(super) history: UndoHistory,
    /// The scene that a save would make, for values that are in no file. Closing asks about it.
    pub(super) unmade_scene: Option<PathBuf>,
    active: Option<TabId>,
    /// Files of the project whose tabs the user closed.
    closed: BTreeSet<PathBuf>,
    /// The slider that is being moved.
    scrub: Option<(TabId, Scrub)>,
    /// Where the caret was before each jump to a definition.
    returns: Vec<(TabId, Range<usize>)>,
    warning: Option<String>,
    focus_requests: u64,
    jumps: u64,
}

/// The files that get a tab only when the user goes to them: a library, a capture's too, or the grass field round the user's own pair.
fn library(build: &Build) -> BTreeSet<&PathBuf> {
    let mut library = build.included();
    // A file may include itself, or the shader that included it.
    library.retain(|path| build.documents.first() != Some(path));
    if library.len() <= MOST_INCLUDES {
        library.clear();
    }
    if build.page.is_some() {
        library.extend(&build.scene);
    }
    let example = |path: &PathBuf| example_of(path).map(|(name, _)| name);
    let own = build.documents.first().and_then(example);
    library.extend(build.documents.iter().filter(|path| is_example(path) && example(path) != own));
    library.extend(build.captured().into_iter().filter(|path| build.documents.first() != Some(path)));
    library
}

fn tabs_of(file: FileId, document: &Document) -> impl Iterator<Item = Tab<'_>> {
    let tab = move |section, section_name| {
        Some(Tab { id: TabId { file, section }, document, buffer: document.buffer_of(section)?, section_name })
    };
    let whole = if document.sections().next().is_none() { tab(None, None) } else { None };
    whole.into_iter().chain(document.sections().filter_map(move |(index, it)| tab(Some(index), Some(&it.name))))
}

impl Documents {
    pub(super) fn new(state_folder: &Path) -> Self {
        Self {
            files: FileStore::new(state_folder),
            history: UndoHistory::default(),
            unmade_scene: None,
            active: None,
            closed: BTreeSet::new(),
            scrub: None,
            returns: Vec::new(),
            warning: None,
            focus_requests: 0,
            jumps: 0,
        }
    }

    pub fn tabs(&self) -> impl Iterator<Item = Tab<'_>> {
        self.files.documents().flat_map(|(file, document)| tabs_of(file, document))
    }

    /// The tab in front. If its section has gone, that is its file's first.
    pub fn active(&self) -> Option<Tab<'_>> {
        let wanted = self.active.and_then(|id| self.tab(id).or_else(|| self.first_tab(id.file)));
        wanted.or_else(|| self.tabs().next())
    }

    /// Something that went wrong, until the user dismisses it.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// Rises whenever the code should get the keyboard.
    pub fn focus_requests(&self) -> u64 {
        self.focus_requests
    }

    /// Rises whenever the caret of the tab in front has been put somewhere that should be scrolled to.
    pub fn jumps(&self) -> u64 {
        self.jumps
    }

    fn tab(&self, id: TabId) -> Option<Tab<'_>> {
        tabs_of(id.file, self.files.document(id.file)?).find(|tab| tab.id == id)
    }

    fn first_tab(&self, file: FileId) -> Option<Tab<'_>> {
        tabs_of(file, self.files.document(file)?).next()
    }

    pub(super) fn apply(&mut self, command: TextCommand) {
        match command {
            TextCommand::ShowFile(path) => self.show_file(&path),
            TextCommand::ShowTab(id) => self.show_tab(id),
            TextCommand::NextTab(by) => self.next_tab(by),
            TextCommand::Reveal(analysis, place) => self.reveal(&analysis, &place),
            TextCommand::GoTo(analysis, place) => {
                let here = self.active().map(|tab| (tab.id, tab.buffer.selections().primary().range()));
                self.returns.extend(here);
                self.reveal(&analysis, &place);
            }
            TextCommand::GoBack => {
                if let Some((id, range)) = self.returns.pop() {
                    self.jump(id, range);
                    self.focus();
                }
            }
            TextCommand::ApplyFix(analysis, fix) => {
                let edits: Vec<_> = [(fix.place, fix.text)].into_iter().chain(fix.also).collect();
                self.replace(&analysis, edits, |link, place| link.unchanged_range(place));
                self.focus();
            }
            TextCommand::Rename(analysis, places, name) => {
                let edits = places.into_iter().map(|place| (place, name.clone())).collect();
                // In a text that has changed, there may be uses that the build has not seen.
                if !self.replace(&analysis, edits, |link, place| if link.is_fresh() { link.range(place) } else { None })
                {
                    self.warning = Some("Nothing was renamed, since a file changed meanwhile. Try again.".into());
                }
            }
            TextCommand::SetNumbers { analysis, numbers, values, gesture } => {
                self.set_numbers(&analysis, &numbers, &values, gesture);
                self.files.set_checkpoint();
            }
            TextCommand::Resolve(path, keep) => {
                if let Some(file) = self.files.find(&path) {
                    self.files.change(file, |document| document.resolve(keep));
                    self.show_file(&path);
                }
            }
            TextCommand::KeepRecovered => {
                self.files.change_all(Document::keep_recovered);
                self.focus();
            }
            TextCommand::DiscardRecovered => {
                self.files.change_all(|document| {
                    if document.is_recovered() {
                        document.discard_recovered();
                    }
                });
                self.files.set_checkpoint();
                self.focus();
            }
            TextCommand::IgnoreAbandoned => self.files.ignore_abandoned(|_| true),
            TextCommand::DismissWarning => self.warning = None,
        }
    }

    /// Gives each of a build's files a tab.
    pub(super) fn open_files_of(&mut self, build: &Build) {
        let library = library(build);
        for spelled in &build.documents {
            let path = absolute(spelled);
            if !self.closed.contains(&path) && (!library.contains(spelled) || self.files.abandoned().contains(&path)) {
                // The build reports a file that cannot be read.
                let _ = self.files.open(&path);
            }
        }
    }

    /// Puts the main file in front, for a project's first build. A page opens at its first shader, not at its head.
    pub(super) fn show_main_file(&mut self, analysis: &Analysis) {
        let Some(path) = analysis.documents.first() else { return };
        self.closed.remove(&absolute(path));
        let start = |code: &Snippet| code.range.start + code.code().find("void main").unwrap_or(0);
        let first_shader = || analysis.snippets().iter().find(|code| code.path == *path).map(start);
        match holds_named_code(path).then(first_shader).flatten() {
            Some(at) => self.reveal(analysis, &Place::new(path, at..at)),
            _ if self.files.open(path).is_ok() => self.show_file(path),
            _ => {}
        }
    }

    pub(super) fn show_file(&mut self, path: &Path) {
        match self.files.open(path) {
            Ok(file) if self.active.is_some_and(|active| active.file == file) => self.focus(),
            Ok(file) => self.show_tab(TabId { file, section: None }),
            Err(error) => self.warning = Some(format!("{} cannot be opened: {error}", path.display())),
        }
    }

    /// For files that the user had edited, and whose names a new capture has taken.
    pub(super) fn warn_of_moved(&mut self, files: &[PathBuf]) {
        if !files.is_empty() {
            let names: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
            self.warning =
                Some(format!("The capture replaced files that you had edited. Yours are now {}.", names.join(", ")));
        }
    }

    pub(super) fn warn(&mut self, warning: String) {
        self.warning = Some(warning);
    }

    fn show_tab(&mut self, id: TabId) {
        self.active = Some(id);
        self.focus();
    }

    pub(super) fn show_caret(&mut self, id: TabId) {
        self.show_tab(id);
        self.jumps += 1;
    }

    fn next_tab(&mut self, by: isize) {
        let all: Vec<_> = self.tabs().map(|tab| tab.id).collect();
        if let Some(now) = self.active().and_then(|active| all.iter().position(|id| *id == active.id)) {
            self.show_tab(all[(now as isize + by).rem_euclid(all.len() as isize) as usize]);
        }
    }

    fn focus(&mut self) {
        self.focus_requests += 1;
    }

    /// Gives up whatever is unsaved in it. If it was in front, its neighbour is now.
    pub(super) fn close(&mut self, file: FileId) {
        let Some(position) = self.tabs().position(|tab| tab.id.file == file) else { return };
        let was_in_front = self.active().is_some_and(|tab| tab.id.file == file);
        self.closed.extend(self.files.document(file).map(|document| document.path().to_owned()));
        self.files.close(|id| id == file);
        if was_in_front {
            self.active = self.tabs().take(position + 1).last().map(|tab| tab.id);
        }
        self.focus();
    }

    pub(super) fn close_all(&mut self) {
        self.files.close(|_| true);
        self.closed.clear();
        self.returns.clear();
    }

    /// Takes an editor's copy of a buffer in place of the tab's own. If that has changed meanwhile, the two are merged.
    pub(super) fn take_edit(&mut self, id: TabId, base: &Arc<str>, edited: Buffer) {
        self.change(id, |buffer| {
            if Arc::ptr_eq(buffer.text(), base) {
                *buffer = edited;
            } else if edited.text() != base {
                buffer.set_text(&merge(base, edited.text(), buffer.text(), Keep::Both).text, UndoStep::Alone);
            }
        });
    }

    pub(super) fn change(&mut self, id: TabId, change: impl FnOnce(&mut Buffer)) {
        self.files.change(id.file, |document| document.buffer_of_mut(id.section).map(change));
    }

    /// The tab that shows a place, which is opened if need be.
    fn locate(&mut self, analysis: &Analysis, place: &Place) -> Option<(TabId, Link)> {
        let file = self.files.open(&place.path).ok()?;
        let mut linked = tabs_of(file, self.files.document(file)?).map(|tab| (tab.id, tab.link(analysis)));
        linked.find(|(_, link)| link.near(place).is_some())
    }

    /// Shows a place and selects it. The keyboard stays where it is.
    pub(super) fn select(&mut self, analysis: &Analysis, place: &Place) {
        if let Some((id, link)) = self.locate(analysis, place) {
            self.jump(id, link.near(place).unwrap_or_default());
        }
    }

    pub(super) fn reveal(&mut self, analysis: &Analysis, place: &Place) {
        self.select(analysis, place);
        self.focus();
    }

    fn jump(&mut self, id: TabId, range: Range<usize>) {
        if self.tab(id).is_some() {
            self.change(id, |buffer| buffer.select(range));
            self.active = Some(id);
            self.jumps += 1;
        }
    }

    /// Makes all of the edits, as one step in each tab. If `find` misses one, it makes none, and gives false.
    fn replace(
        &mut self,
        analysis: &Analysis,
        edits: Vec<(Place, String)>,
        find: fn(&Link, &Place) -> Option<Range<usize>>,
    ) -> bool {
        let mut by_tab: Vec<(TabId, Link, Vec<Edit>)> = Vec::new();
        for (place, text) in edits {
            let mut index = by_tab.iter().position(|(_, link, _)| link.near(&place).is_some());
            if index.is_none() {
                let Some((id, link)) = self.locate(analysis, &place) else { return false };
                index = Some(by_tab.len());
                by_tab.push((id, link, Vec::new()));
            }
            let (_, link, edits) = &mut by_tab[index.unwrap_or_default()];
            let Some(range) = find(link, &place) else { return false };
            edits.push(Edit::new(range, text));
        }
        for (id, _, edits) in by_tab {
            self.change(id, |buffer| {
                let style = buffer.style();
                let edits = edits.into_iter().map(|edit| Edit::new(edit.range, style.adopt(&edit.text)));
                buffer.apply(Transaction::new(edits), UndoStep::Alone);
            });
        }
        true
    }

    fn set_numbers(&mut self, analysis: &Analysis, numbers: &[Number], values: &[f64], gesture: u64) {
        let Some((id, link)) = numbers.first().and_then(|first| self.locate(analysis, &first.place)) else { return };
        let ranges: Option<Vec<_>> = numbers.iter().map(|number| link.range(&number.place)).collect();
        let mut scrub =
            self.scrub.take().filter(|(tab, scrub)| *tab == id && scrub.gesture() == gesture).map(|it| it.1);
        self.change(id, |buffer| {
            // A caller may use one gesture for several constants.
            let is_here = |own: Vec<Range<usize>>| {
                ranges.iter().flatten().take(1).all(|first| first.start <= own[0].end && own[0].start <= first.end)
            };
            if !scrub.as_ref().and_then(|scrub| scrub.ranges(buffer)).is_some_and(is_here) {
                scrub = ranges.and_then(|ranges| Scrub::new(buffer, ranges, gesture));
            }
            if let Some(scrub) = &mut scrub {
                scrub.set(buffer, values, 0);
            }
        });
        self.scrub = scrub.map(|scrub| (id, scrub));
    }

    pub(super) fn set_text(&mut self, path: &Path, text: &str, gesture: Option<u64>) {
        if let Ok(file) = self.files.open(path) {
            let step = gesture.map_or(UndoStep::Alone, UndoStep::Gesture);
            self.files.change(file, |document| document.buffer.set_text(text, step));
        }
    }

    /// Shows a file from its start, with a text that owes nothing to the one that it had, and runs it.
    pub(super) fn fill(&mut self, path: &Path, text: &str) {
        let Ok(file) = self.files.open_as_saved(path) else { return };
        let id = TabId { file, section: None };
        self.change(id, |buffer| {
            buffer.select(0..buffer.text().len());
            buffer.paste(text, false);
        });
        self.jump(id, 0..0);
        self.focus();
        self.files.set_checkpoint();
    }
}
