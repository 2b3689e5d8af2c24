//! What a slider sets goes into the project's text, as unsaved work.
//!
//! A value passes through three states. While its slider is held, it is in [`Tuning::values`], which lies over the
//! plan, so a drag builds nothing. Then it is written where the files give it, and lies over the plan until one that
//! has it has been drawn. A constant is written during the drag too. One with no such place stays in the tuning until a save makes a scene.

mod capture;
mod copy;
mod saved;
mod script_colours;
mod write;

pub use copy::Notation;
pub(super) use script_colours::ScriptColours;
pub(super) use write::entries_to_write;

use super::project::Project;
use super::undo::{Cause, TuningSnapshot};
use super::{
    Analysis, Answer, Command, ControllerCommand, ProjectCommand, Prompt, SaveCommand, Tie, Tuned, Workspace,
    file_name, scenes,
};
use crate::build::{Build, Control};
use crate::dialect::origin::is_same;
use saved::SavedValues;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Two values that go into one place take a build each.
const MOST_ROUNDS: usize = 8;

#[derive(Default)]
pub(super) struct Values {
    pub saved: SavedValues,
    /// The changes that have been saved. A new capture writes over the scene that holds them.
    kept: BTreeMap<String, Tuned>,
    /// The settings from before the gesture that is not in the undo history yet.
    before: Option<TuningSnapshot>,
    /// Undo has put values back, and writing those is no new step.
    pub is_restoring: bool,
    /// The build in which the tuning's values were last looked for, unless they have changed since.
    tried: Option<Arc<Analysis>>,
    /// What is written during one gesture is one undo step.
    gesture: Option<u64>,
}

impl Values {
    pub fn changed(&mut self) {
        self.tried = None;
    }
}

/// Whether the two look the same to a shader.
fn is_alike(a: &Tuned, b: &Tuned, control: &Control) -> bool {
    let Some(shape) = control.shape() else { return true };
    let has_same_numbers = || a.value.iter().zip(&b.value).all(|(a, b)| is_same(*a, *b, shape.scalar));
    a.tie.as_ref().map(Tie::binding) == b.tie.as_ref().map(Tie::binding) && (a.tie.is_some() || has_same_numbers())
}

impl Project {
    /// What a control says now.
    fn setting(&self, control: &Control) -> Tuned {
        let in_files = Tuned::of(control);
        let name = &control.name;
        let newer = self.tuning.values.get(name).or(self.tuning.written.get(name).map(|(tuned, _)| tuned));
        let Some(Tuned { value, tie, .. }) = newer.filter(|it| it.value.len() == in_files.value.len()) else {
            return in_files;
        };
        Tuned { value: value.clone(), tie: tie.clone(), ..in_files }
    }

    /// Goes back to what the saved files say.
    pub fn reset_value(&mut self, name: &str) {
        self.tuning.textures.remove(name);
        self.controlled.release(Some(name));
        let control = self.plans.analysis().and_then(|build| build.control(name));
        match control.zip(self.values.saved.get(name)) {
            Some((control, (_, saved))) => {
                let tuned = Tuned { default: control.value(), ..Tuned::of(saved) };
                self.tuning.values.insert(name.into(), tuned);
            }
            None => _ = self.tuning.values.remove(name),
        }
    }

    /// Whether the user has set something that no file has a place for.
    fn has_unplaced(&self) -> bool {
        let (tuning, Some(build)) = (&self.tuning, self.plans.analysis()) else { return false };
        let is_unplaced = |control: &Control| {
            tuning.values.get(&control.name).is_some_and(|it| !is_alike(it, &Tuned::of(control), control))
        };
        let has_assets = build.scene.is_none() && (tuning.mesh.is_some() || !tuning.textures.is_empty());
        has_assets || (!tuning.values.is_empty() && build.controls.iter().any(is_unplaced))
    }
}

impl Workspace {
    /// What a control says now, which may be newer than its build.
    pub fn setting(&self, control: &Control) -> Tuned {
        self.project.setting(control)
    }

    /// Its numbers as the picture has them, where a controller's lie over its own.
    pub fn value_of(&self, control: &Control) -> Vec<f64> {
        self.controlled(control).cloned().unwrap_or_else(|| self.setting(control).value)
    }

    /// As so many sliders would, in one undo step.
    pub(super) fn set_values(&mut self, values: Vec<(String, Tuned)>) {
        self.project.values.before.get_or_insert_with(|| TuningSnapshot::of(&self.project.tuning));
        self.project.values.changed();
        self.project.tuning.values.extend(values);
        self.write_values_now();
    }

    /// Whether it differs from what the saved files say.
    pub fn is_changed(&self, control: &Control) -> bool {
        let differs = |(build, saved)| {
            !is_alike(&self.setting(control), &Tuned::of(saved), control) && self.can_go_back(control, build)
        };
        self.project.tuning.textures.contains_key(&control.name)
            || self.project.values.saved.get(&control.name).is_some_and(differs)
    }

    /// Whether there is anything for Save to do.
    pub fn is_unsaved(&self) -> bool {
        self.files().any_unsaved() || self.project.has_unplaced()
    }

    /// Call it before each command. Those that save, undo or leave must find every value in its place.
    pub(super) fn prepare_values(&mut self, command: &Command) {
        if matches!(command, Command::Project(command) if !matches!(command, ProjectCommand::Visit(_))) {
            self.finish_recording();
        }
        match command {
            Command::Value(_) | Command::Audio(_) => {
                self.project.values.before.get_or_insert_with(|| TuningSnapshot::of(&self.project.tuning));
                self.project.values.changed();
            }
            Command::Save(SaveCommand::Save | SaveCommand::SaveAll) => self.place_all(),
            Command::Save(SaveCommand::Answer(answer)) if self.is_asking_about_unplaced() => match answer {
                Answer::SaveFirst => self.place_all(),
                Answer::DoNotSave => {
                    let tuning = &mut self.project.tuning;
                    tuning.values.clear();
                    tuning.textures.clear();
                    tuning.mesh = None;
                    self.documents.unmade_scene = None;
                }
                _ => {}
            },
            // The files stay open, and so does their new scene. No value is meant for another thing's files.
            Command::Project(ProjectCommand::Choose(_)) => {
                self.place_all();
                self.project.tuning.values.clear();
            }
            Command::Project(_) => {
                self.write_values_now();
                let is_at_stake = self.project.has_unplaced();
                let build = self.project.plans.analysis().filter(|build| is_at_stake && build.scene.is_none());
                self.documents.unmade_scene =
                    build.and_then(|it| scenes::free_name(&self.project, it, &self.documents));
            }
            Command::Undo | Command::Redo | Command::Scene(_) | Command::Motion(_) => self.write_values_now(),
            Command::Controller(ControllerCommand::Bind(_) | ControllerCommand::Record(false)) => {
                self.write_values_now()
            }
            _ => {}
        }
    }

    fn is_asking_about_unplaced(&self) -> bool {
        let unmade = self.documents.unmade_scene.as_ref();
        matches!((self.prompt(), unmade), (Some(Prompt::Close(paths)), Some(scene)) if paths.contains(scene))
    }

    /// Writes every value into a text, and makes a scene for those that need one.
    fn place_all(&mut self) {
        self.write_values_now();
        self.documents.unmade_scene = None;
        // The journal does not tell what a slider wrote from what was typed.
        let build = self.analysis().cloned();
        let changed: Vec<_> = build.iter().flat_map(|it| &it.controls).filter(|it| self.is_changed(it)).collect();
        let files: Vec<_> = changed.iter().filter_map(|it| self.files().find(&it.written_in()?.path)).collect();
        self.documents.history.edited_by_commands.extend(files);
        for control in changed {
            let setting = self.setting(control);
            self.project.values.kept.insert(control.name.clone(), setting);
        }
        if !self.project.has_unplaced() {
            return;
        }
        // Through an error, a value may only seem to have no place.
        let needs_scene = self.scene().is_none() && self.analysis().is_some_and(|build| build.can_run());
        let message = match needs_scene.then(|| scenes::ensure(&mut self.project, &mut self.documents)) {
            Some(Ok(scene)) => format!("Made {} for the values that had no place.", file_name(&scene)),
            Some(Err(error)) => format!("Some values are in no file yet. {error}"),
            None => "Some values are in no file yet. Mend what Problems lists, and save again.".into(),
        };
        self.notify(Some(message));
        self.documents.follow_steps(Cause::Panel, None);
    }

    /// Does not wait for the builder.
    fn write_values_now(&mut self) {
        for _ in 0..MOST_ROUNDS {
            let version = self.files().version();
            if self.project.tuning.values.is_empty() {
                break;
            }
            let Some(source) = self.project.source(version) else { break };
            let build = match self.project.plans.analysis() {
                Some(analysis) if analysis.source.version == version => analysis.build.clone(),
                Some(_) => Build::new(&source.paths, &source.options, &self.files().overlay()).into(),
                None => break,
            };
            self.write_values(&build);
            if self.files().version() == version {
                break;
            }
        }
        self.end_gesture();
    }

    /// Call it once the window has said whether a slider is held.
    pub(super) fn follow_values(&mut self) {
        let (project, files) = (&mut self.project, &mut self.documents.files);
        self.documents.history.follow_epoch(project.epoch);
        let drawn = project.output.frame.as_ref().and_then(|frame| project.plans.get(frame.of.serial));
        if let Some(entry) = drawn {
            project.tuning.written.retain(|_, (_, version)| *version > entry.analysis.source.version);
        }
        let Some(analysis) = project.plans.analysis().cloned() else { return };
        project.values.saved.follow(&analysis.build, files);
        let is_tried = project.values.tried.as_ref().is_some_and(|tried| Arc::ptr_eq(tried, &analysis));
        let is_set_constant = |it: &Control| it.is_constant && project.tuning.values.contains_key(&it.name);
        let is_held = self.presentation.holds_slider;
        if is_tried || (is_held && !analysis.controls.iter().any(is_set_constant)) {
            return;
        }
        if analysis.source.version != files.version() && !project.tuning.values.is_empty() {
            // Places are those of the text as it is now, so that has to be built, saved or not.
            if project.values.before.is_some() {
                files.set_checkpoint();
            }
            return;
        }
        self.write_values(&analysis.build);
        if !is_held {
            self.project.values.tried = Some(analysis);
            self.end_gesture();
        }
    }

    /// `build` is of the text as it is now.
    fn write_values(&mut self, build: &Build) {
        if !build.can_run() {
            return;
        }
        let project = &mut self.project;
        let is_remembered = project.tuning.adopt_earlier_names(build);
        let (names, files) = write::values(build, project, &mut self.documents);
        if let Some(before) = &mut project.values.before {
            before.values.retain(|name, _| !names.contains(name));
        }
        if is_remembered && !files.is_empty() {
            let files = files.iter().map(|file| file_name(file)).collect::<Vec<_>>().join(", ");
            self.notify(Some(format!("Your remembered values are now in {files}. Save to keep them.")));
        }
    }

    fn end_gesture(&mut self) {
        let values = &mut self.project.values;
        values.gesture = None;
        let change =
            values.before.take().and_then(|before| before.change_to(&TuningSnapshot::of(&self.project.tuning)));
        let cause = if std::mem::take(&mut values.is_restoring) { Cause::Undo } else { Cause::Panel };
        self.documents.follow_steps(cause, change);
    }
}
