//! One order of undo for the whole project.
//!
//! Each buffer keeps its own steps. The history notices new ones by counting them after each command, so no edit has
//! to announce itself, and all that one command does is one step.

use super::{Command, Documents, Epoch, FileId, TabId, Tuned, Tuning, Workspace, file_name};
use crate::plan::uniform_of;
use crate::text::Buffer;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// What has changed a text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    Typing,
    /// A slider, a fix or another command. The file may be out of sight, so Save includes it.
    Panel,
    /// Another program, or the journal.
    Outside,
    /// Its edits are no new step.
    Undo,
}

impl Cause {
    pub fn of(command: &Command) -> Self {
        match command {
            Command::Edit(_) => Self::Typing,
            Command::Undo | Command::Redo => Self::Undo,
            _ => Self::Panel,
        }
    }
}

/// What the user has set outside any text.
pub(super) struct TuningSnapshot {
    pub values: BTreeMap<String, Tuned>,
    assets: Assets,
}

#[derive(Clone, PartialEq)]
struct Assets {
    textures: BTreeMap<String, PathBuf>,
    mesh: Option<String>,
    audio: Option<PathBuf>,
}

/// Each pair is before and after.
pub(super) struct TuningChange {
    values: Vec<(String, [Tuned; 2])>,
    assets: Option<[Assets; 2]>,
}

impl TuningSnapshot {
    pub fn of(tuning: &Tuning) -> Self {
        let assets =
            Assets { textures: tuning.textures.clone(), mesh: tuning.mesh.clone(), audio: tuning.audio.clone() };
        Self { values: tuning.values.clone(), assets }
    }

    pub fn change_to(&self, after: &Self) -> Option<TuningChange> {
        let names: BTreeSet<_> = self.values.keys().chain(after.values.keys()).collect();
        let pair = |name: &String| {
            let (before, after) = (self.values.get(name), after.values.get(name));
            if before == after {
                return None;
            }
            let known = before.or(after)?;
            let unset = Tuned { value: known.default.clone(), tie: None, ..known.clone() };
            Some((name.clone(), [before, after].map(|tuned| tuned.unwrap_or(&unset).clone())))
        };
        let values: Vec<_> = names.into_iter().filter_map(pair).collect();
        let assets = (self.assets != after.assets).then(|| [self.assets.clone(), after.assets.clone()]);
        (!values.is_empty() || assets.is_some()).then_some(TuningChange { values, assets })
    }
}

struct Step {
    /// A tab for each of its buffer's steps.
    tabs: Vec<TabId>,
    is_typed: bool,
    change: Option<TuningChange>,
}

#[derive(Default)]
pub(super) struct UndoHistory {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// How many steps each buffer had when it was last looked at.
    counts: FxHashMap<TabId, usize>,
    typed: FxHashSet<FileId>,
    /// The unsaved files that something other than typing has changed.
    pub edited_by_commands: FxHashSet<FileId>,
    epoch: Epoch,
}

impl UndoHistory {
    /// Texts may stay open from one project to the next, but settings do not.
    pub fn follow_epoch(&mut self, epoch: Epoch) {
        if std::mem::replace(&mut self.epoch, epoch) != epoch {
            self.done.iter_mut().chain(&mut self.undone).for_each(|step| step.change = None);
        }
    }

    pub fn was_typed_in(&self, file: FileId) -> bool {
        self.typed.contains(&file)
    }
}

impl Documents {
    /// Makes one step of all that has changed since the last call.
    pub(super) fn follow_steps(&mut self, cause: Cause, change: Option<TuningChange>) {
        let counts: Vec<_> =
            self.tabs().map(|tab| (tab.id, tab.buffer.steps(), tab.document.lost().is_some())).collect();
        let (history, mut tabs) = (&mut self.history, Vec::new());
        for &(tab, count, is_new) in &counts {
            let known = history.counts.insert(tab, count);
            tabs.extend(std::iter::repeat_n(tab, count.saturating_sub(known.unwrap_or(0))));
            if known.map_or(is_new || count > 0, |known| known != count) {
                match cause {
                    Cause::Typing => _ = history.typed.insert(tab.file),
                    Cause::Panel | Cause::Undo => _ = history.edited_by_commands.insert(tab.file),
                    Cause::Outside => {}
                }
            }
        }
        let files = &self.files;
        history
            .edited_by_commands
            .retain(|file| files.document(*file).is_some_and(|document| files.is_unsaved(document.path())));
        if cause == Cause::Undo || (tabs.is_empty() && change.is_none()) {
            return;
        }
        // Typing that goes on in another tab must not join a step from before this one.
        for (other, ..) in counts.into_iter().filter(|(tab, ..)| !tabs.contains(tab)) {
            self.change(other, Buffer::end_step);
        }
        self.history.undone.clear();
        if cause == Cause::Typing {
            // One frame may bring several words.
            self.history.done.extend(tabs.into_iter().map(|tab| Step {
                tabs: vec![tab],
                is_typed: true,
                change: None,
            }));
        } else {
            self.history.done.push(Step { tabs, is_typed: false, change });
        }
    }
}

impl Workspace {
    /// With `is_redo`, makes the last undone step again. Gives a line for the user where they could not see what happened.
    pub(super) fn undo(&mut self, is_redo: bool) -> Option<String> {
        loop {
            let history = &mut self.documents.history;
            let step = if is_redo { history.undone.pop() } else { history.done.pop() }?;
            let mut names = self.replay_texts(&step, is_redo);
            let is_in_sight = step.is_typed && !names.is_empty();
            if is_in_sight {
                self.documents.show_caret(step.tabs[0]);
            }
            names.extend(step.change.iter().flat_map(|change| self.replay_settings(change, is_redo)));
            // Its files have been closed.
            if names.is_empty() {
                continue;
            }
            let history = &mut self.documents.history;
            if is_redo { &mut history.done } else { &mut history.undone }.push(step);
            if is_in_sight {
                return None;
            }
            self.project.tuning.written.clear();
            self.documents.files.set_checkpoint();
            names.dedup();
            return Some(format!("{} a change to {}.", if is_redo { "Redid" } else { "Undid" }, names.join(" and ")));
        }
    }

    /// Gives the names of the files that changed.
    fn replay_texts(&mut self, step: &Step, is_redo: bool) -> Vec<String> {
        let replay = |tab: &TabId| {
            self.documents.files.change(tab.file, |document| {
                let buffer = document.buffer_of_mut(tab.section)?;
                (if is_redo { buffer.redo() } else { buffer.undo() }).then(|| file_name(document.path()))
            })?
        };
        step.tabs.iter().filter_map(replay).collect()
    }

    /// A value is set as a slider would set it, since a save may have moved it into a scene meanwhile.
    fn replay_settings(&mut self, change: &TuningChange, is_redo: bool) -> Vec<String> {
        let (has_scene, side) = (self.scene().is_some(), usize::from(is_redo));
        let (project, mut names) = (&mut self.project, Vec::new());
        for (name, pair) in &change.values {
            let control = project.plans.analysis().and_then(|build| build.control(name));
            let default = control.map_or_else(|| pair[side].default.clone(), |control| control.value());
            project.tuning.values.insert(name.clone(), Tuned { default, ..pair[side].clone() });
            project.values.is_restoring = true;
            project.values.changed();
            names.push(uniform_of(name).to_owned());
        }
        if !has_scene && let Some(pair) = &change.assets {
            let other = if pair[0].audio == pair[1].audio { "a texture" } else { "the sound" };
            names.push(if pair[0].mesh == pair[1].mesh { other } else { "the mesh" }.into());
            let Assets { textures, mesh, audio } = pair[side].clone();
            project.tuning.textures = textures;
            project.tuning.mesh = mesh;
            project.tuning.audio = audio;
        }
        names
    }
}
