//! Going from one project to the next.

use super::project::{NextProject, Project};
use super::saving::{Closing, FollowUp};
use super::{Paste, ProjectCommand, Tuning, Workspace, assets, file_name, moving, page, scenes, starters};
use crate::build::Options;
use crate::capture::Captured;
use crate::dialect::not_runnable;
use crate::media::is_audio_by_name;
use crate::project::{absolute, copy_example, example_of, read_text};
use std::path::PathBuf;

impl Workspace {
    /// Gives a line for the user, if there is one.
    pub(super) fn apply_to_project(&mut self, command: ProjectCommand) -> Option<String> {
        match command {
            ProjectCommand::Launch(paths, options) => {
                self.leave_for(NextProject { paths, options: *options, ..NextProject::default() })
            }
            ProjectCommand::Visit(path) if self.files().find(&path).is_some() => self.documents.show_file(&path),
            ProjectCommand::Visit(path) => return self.open(vec![path]),
            ProjectCommand::Open(paths) => return self.open(paths),
            ProjectCommand::Choose(entry) => {
                let Tuning { paths, values, tempo, .. } = self.project.tuning.clone();
                let runnables = self.project.folder.take()?.runnables;
                self.page.leave();
                let tuning = Tuning { paths, entry: Some(entry), values, tempo, ..Tuning::default() };
                self.start_epoch(tuning, self.project.options.clone());
                self.project.folder.as_mut()?.runnables = runnables;
            }
            ProjectCommand::Create(path) => match starters::create(&path) {
                Ok(()) => {
                    self.documents.files.read_again();
                    self.start_epoch(self.project.tuning.clone(), self.project.options.clone());
                }
                Err(error) => return Some(format!("{}: {error}", path.display())),
            },
            ProjectCommand::CopyExample { name, folder } => match copy_example(&name, &folder) {
                Ok(_) => return self.open(vec![folder]),
                Err(error) => return Some(format!("The example was not copied: {error}")),
            },
            ProjectCommand::Paste(Paste::Fill(path, text)) => self.documents.fill(&path, &text),
            ProjectCommand::Paste(Paste::Move(starter, texts)) => {
                let tuning = Tuning { paths: vec![starter.clone()], crashed: false, ..self.project.tuning.clone() };
                self.switch_to(NextProject { paths: vec![starter], texts, ..NextProject::default() });
                self.project.tuning = tuning;
            }
            ProjectCommand::Paste(Paste::Replace(starter, texts)) => {
                self.leave_for(NextProject { paths: vec![starter], texts, ..NextProject::default() });
            }
            ProjectCommand::ShowAbandoned => {
                // A file on disk may be a part of any project, and gets a tab. An example's runs only with the rest of it.
                let path = self.files().abandoned().first()?.clone();
                match example_of(&path).map(|(name, _)| PathBuf::from(format!("example:{name}"))) {
                    Some(example) if !self.project.tuning.paths.iter().any(|open| open.starts_with(&example)) => {
                        return self.open(vec![example]);
                    }
                    _ => {
                        self.documents.files.ignore_abandoned(|other| other == path);
                        self.documents.show_file(&path);
                    }
                }
            }
            ProjectCommand::Quit => {
                self.has_quit = false;
                if self.exporter.progress().is_some() {
                    return Some("An export is running. Let it finish, or cancel it, before closing.".into());
                }
                self.saves.close(&mut self.documents, Closing::Window);
            }
        }
        None
    }

    /// The open project is left only for something that can take its place.
    fn open(&mut self, paths: Vec<PathBuf>) -> Option<String> {
        let (assets, others): (Vec<_>, Vec<_>) =
            paths.iter().map(|path| absolute(path)).partition(|it| assets::is_asset(it));
        let (sounds, others): (Vec<_>, Vec<_>) = others.into_iter().partition(|it| is_audio_by_name(it));
        if others.is_empty() {
            let (project, documents) = (&mut self.project, &mut self.documents);
            let attached = (!assets.is_empty()).then(|| assets::attach(&assets, project, documents));
            return sounds
                .first()
                .map(|sound| super::audio::set_file(Some(sound.as_path()), project, documents))
                .or(attached);
        }
        for file in others.iter().filter(|path| path.is_file()) {
            if let Some(reason) = not_runnable(file) {
                return Some(format!("{}: {reason}.", file_name(file)));
            }
            if let Err(error) = read_text(file) {
                tracing::debug!(?file, %error, "not opened");
                return Some(match error.kind() {
                    std::io::ErrorKind::InvalidData => {
                        format!("{} is not a shader, a picture or a model that Fescue can read.", file_name(file))
                    }
                    _ => format!("{} cannot be opened: {error}.", file_name(file)),
                });
            }
        }
        self.leave_for(NextProject { paths, ..NextProject::default() });
        None
    }

    fn leave_for(&mut self, next: NextProject) {
        self.saves.close(&mut self.documents, Closing::Project(next.into()));
    }

    pub(super) fn follow_saves(&mut self) {
        for follow_up in self.saves.take_follow_ups() {
            match follow_up {
                FollowUp::Moved { from, to } => {
                    let message = moving::follow_move(&from, &to, &mut self.project, &mut self.documents);
                    self.notify(message);
                }
                FollowUp::Open(next) => self.switch_to(*next),
                FollowUp::Quit => self.has_quit = true,
            }
        }
        scenes::follow(&mut self.project, &mut self.documents);
    }

    /// Gives up whatever is unsaved.
    fn switch_to(&mut self, NextProject { paths, options, texts }: NextProject) {
        self.keep_tuning();
        self.page.leave();
        self.documents.close_all();
        self.documents.files.read_again();
        let paths: Vec<_> = paths.iter().map(|path| absolute(path)).collect();
        let mut tuning = self.state_folder.tuning(&paths);
        if self.files().is_read_only {
            tuning = Tuning { paths, ..Tuning::default() };
        } else if starters::is_new(&paths) {
            // The last new shader's host and values have nothing to do with this one.
            tuning = Tuning { paths, crashed: tuning.crashed && texts.is_empty(), ..Tuning::default() };
        }
        tuning.give_way_to(&options);
        let entry = tuning.entry.clone();
        self.start_epoch(tuning, options);
        scenes::resume(entry, &mut self.project, &mut self.documents);
        // Written even if nothing is changed, since the times of these files make the list of recent projects.
        self.kept_tuning = Tuning::default();
        self.project.keeps_tab = !texts.is_empty();
        texts.iter().for_each(|(path, text)| self.documents.fill(path, text));
    }

    /// Tabs and unsaved text stay, since a capture runs the same files. Gives a line for the user.
    pub(super) fn open_capture(&mut self, captured: &Captured) -> String {
        let open_scene = self.analysis().and_then(|build| build.scene.as_deref()).map(absolute);
        if open_scene.as_ref() == Some(&captured.scene) {
            self.lift_values();
        }
        self.documents.files.read_again();
        if open_scene.as_ref() == Some(&captured.scene) {
            self.project.start_over(self.documents.files.version());
        } else {
            self.keep_tuning();
            let tuning = self.state_folder.tuning(std::slice::from_ref(&captured.scene));
            self.start_epoch(Tuning { crashed: false, ..tuning }, Options::default());
            self.kept_tuning = Tuning::default();
            self.project.keeps_tab = true;
        }
        self.page.await_version(self.documents.files.version());
        self.documents.warn_of_moved(&captured.moved_aside);
        page::summary(captured)
    }

    fn start_epoch(&mut self, tuning: Tuning, options: Options) {
        tracing::info!(paths = ?tuning.paths, entry = ?tuning.entry, "open");
        self.documents.files.show_shader(tuning.choice);
        let driver = self.project.output.driver.take();
        let audio = self.project.audio.hand_on();
        self.project = Project::new(self.project.epoch.next(), tuning, options);
        self.project.output.driver = driver;
        self.project.audio = audio;
        self.outbox.warm = None;
    }
}
