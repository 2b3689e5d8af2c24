//! Saving and closing. Files are saved one by one, and the queue waits whenever the user must be asked something.

use super::files::FileId;
use super::project::NextProject;
use super::{Documents, SaveCommand, file_name};
use crate::project::{Consent, SaveError, copy_example, example_of, is_example};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// How often a save that waits for another program's write looks at the file again.
const RETRY: Duration = Duration::from_millis(200);

/// A question that stops the saving or closing until it has an [`Answer`].
pub enum Prompt {
    /// Where to save a file, or the example that it belongs to. `problem` is with the last answer.
    SaveAs {
        path: PathBuf,
        problem: Option<SaveAsError>,
    },
    /// Whether to save these files before they are closed.
    Close(Vec<PathBuf>),
    Refused(Save, SaveError),
}

pub enum Answer {
    Cancel,
    /// With whether the user has agreed to replace a file that is there.
    SaveTo {
        target: PathBuf,
        replace: bool,
    },
    SaveFirst,
    DoNotSave,
    ShowConflict,
    ChooseName,
    SaveAnyway,
    SaveAsUtf8,
    TryAgain,
}

#[derive(Debug, thiserror::Error)]
pub enum SaveAsError {
    #[error("The examples are built in. Choose a place on disk.")]
    BuiltIn,
    #[error("That is a folder. Add a name for the file.")]
    Folder,
    #[error("{} exists already. Replace it?", file_name(.0))]
    Exists(PathBuf),
    #[error("{0}. Choose another folder.")]
    NotCopied(io::Error),
}

#[derive(Clone)]
pub struct Save {
    file: FileId,
    pub target: PathBuf,
    consent: Consent,
}

pub(super) enum Closing {
    File(FileId),
    Project(Box<NextProject>),
    Window,
}

/// What follows for the rest of the workspace.
pub(super) enum FollowUp {
    /// A file was saved under another name, or `example:NAME` was saved as a folder.
    Moved {
        from: PathBuf,
        to: PathBuf,
    },
    Open(Box<NextProject>),
    Quit,
}

#[derive(Default)]
pub(super) struct SaveQueue {
    /// The next is the last.
    saves: Vec<Save>,
    /// What to close once nothing in it is unsaved.
    closing: Option<Closing>,
    prompt: Option<Prompt>,
    retry_at: Option<Instant>,
    follow_ups: Vec<FollowUp>,
}

impl SaveQueue {
    pub fn prompt(&self) -> Option<&Prompt> {
        self.prompt.as_ref()
    }

    pub fn take_follow_ups(&mut self) -> Vec<FollowUp> {
        std::mem::take(&mut self.follow_ups)
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.retry_at
    }

    /// Tries again a save that waits for another program, if it is time.
    pub fn tick(&mut self, documents: &mut Documents, now: Instant) {
        if self.retry_at.is_some_and(|due| due <= now) {
            self.apply(SaveCommand::Answer(Answer::TryAgain), documents);
        }
    }

    pub fn apply(&mut self, command: SaveCommand, documents: &mut Documents) {
        let active = documents.active().map(|tab| (tab.id.file, tab.document.path().to_owned()));
        if !matches!(command, SaveCommand::Answer(_)) {
            self.cancel();
        }
        match (command, active) {
            (SaveCommand::Answer(answer), _) => self.answer(answer, documents),
            (SaveCommand::Save, Some((front, path))) => {
                let is_aside = |file: FileId| file != front && documents.history.edited_by_commands.contains(&file);
                let aside = documents.files.documents().filter(|(file, _)| is_aside(*file));
                let paths: Vec<_> = aside.map(|(_, document)| document.path().to_owned()).chain([path]).collect();
                self.save(documents, &paths);
            }
            (SaveCommand::SaveFile(path), _) => self.save(documents, &[path]),
            (SaveCommand::SaveAll, _) => self.save(documents, &at_stake(documents, &Closing::Window)),
            (SaveCommand::SaveAs, Some((_, path))) => self.prompt = Some(Prompt::SaveAs { path, problem: None }),
            (SaveCommand::Close(tab), Some((active, _))) if documents.files.documents().count() > 1 => {
                self.close(documents, Closing::File(tab.map_or(active, |tab| tab.file)));
            }
            _ => {}
        }
    }

    /// Asks first, if text would be lost.
    pub fn close(&mut self, documents: &mut Documents, closing: Closing) {
        self.cancel();
        self.closing = Some(closing);
        self.advance(documents);
    }

    /// Drops any question that is open, with the saving and closing that waited on it.
    fn cancel(&mut self) {
        *self = Self { follow_ups: self.take_follow_ups(), ..Self::default() };
    }

    fn answer(&mut self, answer: Answer, documents: &mut Documents) {
        self.retry_at = None;
        let path_of = |save: &Save| documents.files.document(save.file).map(|document| document.path().to_owned());
        match (self.prompt.take(), answer) {
            (Some(Prompt::SaveAs { path, .. }), Answer::SaveTo { target, replace }) => {
                if let Err(problem) = self.save_to(documents, &path, target, replace) {
                    self.prompt = Some(Prompt::SaveAs { path, problem: Some(problem) });
                }
            }
            (Some(Prompt::Close(paths)), Answer::SaveFirst) => self.save(documents, &paths),
            (Some(Prompt::Close(_)), Answer::DoNotSave) => self.finish_closing(documents),
            (Some(Prompt::Refused(save, _)), Answer::ShowConflict) => {
                path_of(&save).inspect(|path| documents.show_file(path));
                self.cancel();
            }
            (Some(Prompt::Refused(save, _)), Answer::ChooseName) => {
                self.prompt = path_of(&save).map(|path| Prompt::SaveAs { path, problem: None });
            }
            (
                Some(Prompt::Refused(mut save, _)),
                answer @ (Answer::SaveAnyway | Answer::SaveAsUtf8 | Answer::TryAgain),
            ) => {
                save.consent.overwrite |= matches!(answer, Answer::SaveAnyway);
                save.consent.utf8 |= matches!(answer, Answer::SaveAsUtf8);
                self.saves.push(save);
                self.advance(documents);
            }
            _ => self.cancel(),
        }
    }

    fn save(&mut self, documents: &mut Documents, paths: &[PathBuf]) {
        for path in paths {
            let save = |file| Save { file, target: path.clone(), consent: Consent::default() };
            self.saves.extend(documents.files.find(path).map(save));
        }
        self.advance(documents);
    }

    fn save_to(
        &mut self,
        documents: &mut Documents,
        from: &Path,
        target: PathBuf,
        replace: bool,
    ) -> Result<(), SaveAsError> {
        if is_example(&target) {
            return Err(SaveAsError::BuiltIn);
        } else if let Some((name, _)) = example_of(from) {
            return self.save_example(documents, &name, &target).map_err(SaveAsError::NotCopied);
        } else if target.is_dir() {
            return Err(SaveAsError::Folder);
        } else if target != from && target.exists() && !replace {
            return Err(SaveAsError::Exists(target));
        }
        self.saves.extend(documents.files.find(from).map(|file| Save { file, target, consent: Consent::default() }));
        self.advance(documents);
        Ok(())
    }

    /// Copies a whole example to a folder, and goes on with its files there.
    fn save_example(&mut self, documents: &mut Documents, name: &str, folder: &Path) -> io::Result<()> {
        copy_example(name, folder)?;
        let moved =
            |path: &Path| example_of(path).filter(|(own, _)| own == name).map(|(_, within)| folder.join(within));
        self.saves.retain(|save| moved(&save.target).is_none());
        let mut copies = Vec::new();
        documents.files.change_all(|document| {
            if let Some(path) = moved(document.path()) {
                document.move_to(&path);
                copies.push(path);
            }
        });
        self.follow_ups.push(FollowUp::Moved { from: format!("example:{name}").into(), to: folder.to_owned() });
        self.save(documents, &copies);
        Ok(())
    }

    fn advance(&mut self, documents: &mut Documents) {
        while let Some(save) = self.saves.pop() {
            let Err(error) = self.write(documents, &save) else { continue };
            tracing::debug!(path = ?save.target, %error, "not saved");
            if matches!(error, SaveError::BeingWritten) {
                self.retry_at = Some(Instant::now() + RETRY);
            }
            self.prompt = Some(match error {
                SaveError::Example => Prompt::SaveAs { path: save.target, problem: None },
                error => Prompt::Refused(save, error),
            });
            return;
        }
        // Something may have changed while a question was open, and closing would give that up unasked.
        let unsaved = self.closing.as_ref().map(|closing| at_stake(documents, closing)).unwrap_or_default();
        if unsaved.is_empty() {
            self.finish_closing(documents);
        } else {
            self.prompt = Some(Prompt::Close(unsaved));
        }
    }

    fn finish_closing(&mut self, documents: &mut Documents) {
        match self.closing.take() {
            Some(Closing::File(file)) => documents.close(file),
            Some(Closing::Project(next)) => self.follow_ups.push(FollowUp::Open(next)),
            Some(Closing::Window) => {
                let unsaved: Vec<_> =
                    documents.files.documents().filter(|it| it.1.is_unsaved()).map(|it| it.0).collect();
                documents.files.close(|file| unsaved.contains(&file));
                self.follow_ups.push(FollowUp::Quit);
            }
            None => {}
        }
    }

    fn write(&mut self, documents: &mut Documents, save: &Save) -> Result<(), SaveError> {
        let files = &mut documents.files;
        let Some(document) = files.document(save.file) else { return Ok(()) };
        let from = document.path().to_owned();
        if from == save.target && document.is_borrowed() {
            if document.is_unsaved() {
                documents.warn(format!("{} is open in your editor. Save it there.", file_name(&from)));
            }
            return Ok(());
        }
        let other = files.find(&save.target).filter(|other| *other != save.file);
        if other.is_some() && files.is_unsaved(&save.target) {
            return Err(io::Error::other("that file is open in another tab, with unsaved changes").into());
        }
        // After a kill, a journal older than the file would look like a rival edit.
        files.wait_for_journal();
        if from == save.target && !save.consent.overwrite && document.is_being_written() {
            // With no edits there is nothing to write, and nothing to wait for.
            return if document.is_unsaved() { Err(SaveError::BeingWritten) } else { Ok(()) };
        }
        files.change(save.file, |document| document.save_as(&save.target, save.consent)).transpose()?;
        files.close(|file| Some(file) == other);
        files.set_checkpoint();
        tracing::debug!(path = ?save.target, "saved");
        if from != save.target {
            self.follow_ups.push(FollowUp::Moved { from, to: save.target.clone() });
        }
        Ok(())
    }
}

/// The unsaved files that closing would lose.
fn at_stake(documents: &Documents, closing: &Closing) -> Vec<PathBuf> {
    let is_closed = |path: &Path| match closing {
        Closing::File(file) => documents.files.find(path) == Some(*file),
        Closing::Project(_) | Closing::Window => true,
    };
    documents
        .files
        .unsaved()
        .map(|(path, _)| path)
        .chain(&documents.unmade_scene)
        .filter(|path| is_closed(path))
        .cloned()
        .collect()
}
