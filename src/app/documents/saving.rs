//! Saving and closing. Files are saved one by one, and the queue waits whenever the user must be asked something.

use super::dialogs::{Dialog, Purpose};
use super::{Documents, Event};
use crate::project::{Consent, SaveError, copy_example, example_of};
use std::io;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(super) struct Saving {
    queue: Vec<Save>,
    /// What to close once the queue is empty.
    then: Option<Closing>,
}

#[derive(Clone)]
pub(super) struct Save {
    pub path: PathBuf,
    /// Another name to save it under.
    pub target: Option<PathBuf>,
    pub consent: Consent,
}

impl Save {
    pub fn of(path: &Path) -> Self {
        Self { path: path.to_owned(), target: None, consent: Consent::default() }
    }
}

#[derive(Clone)]
pub(super) enum Closing {
    Tab(PathBuf),
    All,
}

impl Documents {
    pub fn save(&mut self) {
        self.cancel_saving();
        if let Some(document) = self.active() {
            self.resume(Save::of(document.path()));
        }
    }

    pub fn save_all(&mut self) {
        self.save_then(&Closing::All, None);
    }

    pub fn save_as(&mut self) {
        self.cancel_saving();
        if let Some(document) = self.active() {
            self.dialog = Some(Dialog::ask(Purpose::SaveAs(document.path().to_owned())));
        }
    }

    /// Asks for a path, and answers with [`Event::Open`].
    pub fn ask_open(&mut self) {
        self.cancel_saving();
        let beside = self.active().map(|document| document.path().to_owned()).unwrap_or_default();
        self.dialog = Some(Dialog::ask(Purpose::Open(beside)));
    }

    /// True if nothing is unsaved. Otherwise the user is asked, and [`Event::MayClose`] follows unless they cancel.
    pub fn request_close(&mut self) -> bool {
        if self.any_unsaved() {
            self.dialog = Some(Dialog::Close(Closing::All));
        } else {
            self.journal.receipt().wait();
        }
        !self.any_unsaved()
    }

    /// Like a [`Documents::request_close`] that is answered with "Don't save".
    pub fn give_up_all(&mut self) {
        self.close(Closing::All);
    }

    pub fn close_tab(&mut self) {
        self.request_close_tab(self.active);
    }

    /// The last tab stays.
    pub(super) fn request_close_tab(&mut self, index: usize) {
        let Some(document) = self.tabs.get(index).map(|tab| &tab.document).filter(|_| self.tabs.len() > 1) else {
            return;
        };
        let closing = Closing::Tab(document.path().to_owned());
        if document.is_unsaved() { self.dialog = Some(Dialog::Close(closing)) } else { self.close(closing) }
    }

    /// The unsaved files that closing would lose.
    pub(super) fn at_stake(&self, closing: &Closing) -> Vec<PathBuf> {
        match closing {
            Closing::Tab(path) => vec![path.clone()],
            Closing::All => self.journalled.keys().cloned().collect(),
        }
    }

    pub(super) fn save_then(&mut self, which: &Closing, then: Option<Closing>) {
        self.saving = Saving { queue: self.at_stake(which).iter().map(|path| Save::of(path)).collect(), then };
        self.advance();
    }

    /// Gives up whatever is still unsaved there.
    pub(super) fn close(&mut self, closing: Closing) {
        match closing {
            Closing::Tab(path) => {
                if let Some(index) = self.index(&path) {
                    self.tabs.remove(index);
                    self.activate(
                        (self.active - usize::from(index < self.active)).min(self.tabs.len().saturating_sub(1)),
                    );
                }
                self.closed.insert(path);
            }
            Closing::All => {
                self.tabs.iter_mut().for_each(|tab| tab.document.revert());
                self.tabs.retain(|tab| !tab.document.is_unsaved());
                self.active = self.active.min(self.tabs.len().saturating_sub(1));
                self.events.push(Event::MayClose);
            }
        }
        self.sync();
        self.journal.receipt().wait();
    }

    /// Drops any question that is open, with the saving and closing that waited on it.
    pub(super) fn cancel_saving(&mut self) {
        (self.saving, self.dialog) = (Saving::default(), None);
    }

    pub(super) fn resume(&mut self, save: Save) {
        self.saving.queue.push(save);
        self.advance();
    }

    fn advance(&mut self) {
        while let Some(save) = self.saving.queue.pop() {
            let saved = self.write(&save);
            self.sync();
            self.dialog = match saved {
                Ok(()) => continue,
                Err(SaveError::Example) => Some(Dialog::ask(Purpose::SaveAs(save.path))),
                Err(error) => Some(Dialog::Refused(save, error)),
            };
            return;
        }
        match self.saving.then.take() {
            // Something changed while a question was open, and closing would give it up unasked.
            Some(closing) if self.at_stake(&closing).iter().any(|path| self.journalled.contains_key(path)) => {
                self.dialog = Some(Dialog::Close(closing));
            }
            Some(closing) => self.close(closing),
            None => {}
        }
    }

    fn write(&mut self, save: &Save) -> Result<(), SaveError> {
        let Some(index) = self.index(&save.path) else { return Ok(()) };
        let target = save.target.clone().unwrap_or_else(|| save.path.clone());
        let other = self.index(&target).filter(|&other| other != index);
        if other.is_some_and(|other| self.tabs[other].document.is_unsaved()) {
            return Err(io::Error::other("that file is open in another tab, with unsaved changes").into());
        }
        // After a kill, a journal older than the file would look like a rival edit.
        self.journal.receipt().wait();
        self.tabs[index].document.save_as(&target, save.consent)?;
        self.tabs[index].is_recovered = false;
        if let Some(other) = other {
            self.tabs.remove(other);
            self.active = index - usize::from(other < index);
        }
        if target != save.path {
            self.events.push(Event::Moved { from: save.path.clone(), to: target.clone() });
        }
        self.events.push(Event::Saved(target));
        Ok(())
    }

    /// Copies a whole example to a folder, and goes on with its files there.
    pub(super) fn save_example(&mut self, name: &str, folder: &Path) -> io::Result<()> {
        copy_example(name, folder)?;
        let moved =
            |path: &Path| example_of(path).filter(|(own, _)| own == name).map(|(_, within)| folder.join(within));
        self.saving.queue.retain(|save| moved(&save.path).is_none());
        for document in self.tabs.iter_mut().map(|tab| &mut tab.document) {
            if let Some(path) = moved(document.path()) {
                document.move_to(&path);
                self.saving.queue.push(Save::of(&path));
            }
        }
        let closing = match &mut self.saving.then {
            Some(Closing::Tab(path)) => Some(path),
            _ => None,
        };
        for path in self.project.iter_mut().chain(closing) {
            *path = moved(path).unwrap_or_else(|| path.clone());
        }
        let from = PathBuf::from(format!("example:{name}"));
        self.left = Some(from.clone());
        self.events.push(Event::Moved { from, to: folder.to_owned() });
        self.advance();
        Ok(())
    }
}
