//! Saves, applies, renames and deletes the scene's presets.

use super::keys::built_scene;
use super::motion::{MotionError, Outcome, PresetCommand};
use super::{Analysis, Miniature, RunState, Workspace};
use crate::build::Control;
use crate::dialect::origin::is_same;
use crate::plan::{DrawId, Scalar, control_for};
use crate::scene::MOST_NAMES;
use crate::scene::edit::{self, Address, Edit, Outline};
use crate::scene::tracks::preset_address;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The present values, as a preset has them.
#[derive(Default)]
struct Snapshot {
    /// Each value is RON.
    entries: Vec<(String, String)>,
    /// Those that give names to objects.
    edits: Vec<Edit>,
    /// Variables that one object has twice, with two values.
    left_out: BTreeSet<String>,
}

impl Workspace {
    /// The one that a controller chose, or the command line, or else the scene.
    pub fn active_preset(&self) -> Option<String> {
        let chosen = self.project.controlled.preset.as_ref().or(self.project.options.preset.as_ref());
        chosen.cloned().or_else(|| self.tracks().chosen.clone()).filter(|name| !name.is_empty())
    }

    /// An empty name is the scene with no preset.
    pub fn preset_picture(&self, name: &str) -> Option<Miniature> {
        Some(Miniature { picture: self.motion.previews.picture(self.epoch(), name)?, constant: None })
    }

    /// Whether newer thumbnails are on their way.
    pub fn is_previewing(&self) -> bool {
        self.motion.previews.is_working() || self.build_to_preview().is_some()
    }

    pub(super) fn apply_preset(&mut self, command: PresetCommand) -> Outcome {
        let (choice, active) = (Address::root().field("preset"), self.active_preset());
        let choose = |name: Option<&String>| match name {
            Some(name) => Edit::Set(choice.clone(), edit::quoted(name)),
            None => Edit::Remove(choice.clone()),
        };
        let (mut message, mut next) = (None, active.clone());
        let mut edits = match command {
            PresetCommand::Save(name) => {
                let (name, snapshot) = (self.free_preset_name(&name)?, self.snapshot()?);
                let entries: Vec<_> = snapshot.entries.iter().map(|(key, value)| (&**key, value.clone())).collect();
                let save = self.tracks().add_preset(&name, edit::map(&entries));
                message = snapshot.remark();
                // Sliders change the preset in use, and it is the copy that is meant to change.
                next = next.and(Some(name));
                snapshot.edits.into_iter().chain([save]).collect()
            }
            PresetCommand::Update(name) => {
                let snapshot = self.snapshot()?;
                message = snapshot.remark().or(Some(format!("{name} now has the present values.")));
                self.update_edits(&preset_address(&name), snapshot)
            }
            PresetCommand::Apply(name) => {
                next = name;
                Vec::new()
            }
            PresetCommand::Rename(old, new) if old == new.trim() => return Ok(None),
            PresetCommand::Rename(old, new) => {
                let new = self.free_preset_name(&new)?;
                next = next.map(|name| if name == old { new.clone() } else { name });
                vec![Edit::Rename(preset_address(&old), new)]
            }
            PresetCommand::Delete(name) => {
                next.take_if(|active| *active == name);
                let all = Address::root().field("presets");
                vec![Edit::Remove(if self.tracks().presets == [name.clone()] { all } else { preset_address(&name) })]
            }
        };
        // The command line's choice becomes the scene's, so that the two cannot disagree.
        if next != self.tracks().chosen {
            edits.push(choose(next.as_ref()));
        }
        if !edits.is_empty() {
            self.edit_motion(edits, None)?;
        }
        self.project.options.preset = None;
        self.project.controlled.preset = None;
        Ok(message)
    }

    fn free_preset_name(&self, name: &str) -> Result<String, MotionError> {
        match name.trim().to_owned() {
            name if name.is_empty() => Err(MotionError::NoName),
            name if self.tracks().presets.contains(&name) => Err(MotionError::NameTaken(name)),
            name => Ok(name),
        }
    }

    /// Entry by entry, so that comments stay.
    fn update_edits(&self, preset: &Address, Snapshot { entries, mut edits, .. }: Snapshot) -> Vec<Edit> {
        let text = self.scene().map(|(_, text)| text).unwrap_or_default();
        let outline = Outline::new(&text);
        let old = outline.iter().flat_map(|outline| outline.keys(preset));
        edits.extend(old.filter(|key| entries.iter().all(|it| it.0 != *key)).map(|key| Edit::Remove(preset.key(key))));
        edits.extend(entries.into_iter().map(|(key, value)| Edit::Set(preset.key(&key), value)));
        edits
    }

    fn snapshot(&self) -> Result<Snapshot, MotionError> {
        let build = &self.project.plans.newest_runnable().ok_or(MotionError::NoValues)?.analysis;
        let outline = built_scene(build);
        let mut variables = Vec::<(&str, Vec<(&Control, String)>)>::new();
        for control in &build.controls {
            let Some(value) = self.preset_value(build, outline.as_ref(), control) else { continue };
            match variables.iter_mut().find(|(variable, _)| *variable == control.variable) {
                Some((_, values)) => values.push((control, value)),
                None => variables.push((&control.variable, vec![(control, value)])),
            }
        }
        let mut snapshot = Snapshot::default();
        let mut names = outline.as_ref().map(ObjectNames::new);
        for (variable, values) in variables {
            let covered: FxHashSet<DrawId> = values.iter().flat_map(|(control, _)| control.draws.clone()).collect();
            let is_everywhere = names.is_none() || build.draws_declaring(variable).all(|draw| covered.contains(&draw));
            if is_everywhere && values.iter().all(|(_, value)| *value == values[0].1) {
                snapshot.add(variable, variable.into(), &values[0].1);
            } else if let Some(names) = &mut names {
                for (control, value) in values {
                    for object in control.entries.iter().filter_map(|entry| names.at(entry.object.range.start)) {
                        snapshot.add(variable, control_for(variable, &object), &value);
                    }
                }
            } else {
                snapshot.left_out.insert(variable.into());
            }
        }
        snapshot.entries.retain(|(key, _)| !snapshot.left_out.contains(crate::plan::uniform_of(key)));
        snapshot.edits = names.map(ObjectNames::edits).unwrap_or_default();
        match snapshot.entries.len() {
            0 => Err(MotionError::NoValues),
            count if count > MOST_NAMES => Err(MotionError::TooManyValues(MOST_NAMES)),
            _ => Ok(snapshot),
        }
    }

    /// `None` for what moves by the scene's own keys, the clock or the mouse: that goes on under every preset.
    fn preset_value(&self, build: &Analysis, scene: Option<&Outline>, control: &Control) -> Option<String> {
        let shape = control.shape()?;
        let is_tied = self.tuning().values.get(&control.name).is_some_and(|tuned| tuned.tie.is_some());
        if self.keyed_control(build, control).is_none() && control.follows.is_none() && !is_tied {
            let value = self.value_of(control);
            return Some(hex_colour(&value).filter(|_| shape.colour).unwrap_or_else(|| edit::numbers(&value)));
        }
        let address = scene?.address_at(control.entries.iter().find_map(|entry| entry.key.as_ref())?.range.start)?;
        let is_in_preset = address.parent() == Some(preset_address(build.presets.active.as_ref()?));
        scene?.lifted(&address).ok().filter(|_| is_in_preset)
    }

    /// Only code that has drawn a frame here is given to another process.
    fn build_to_preview(&self) -> Option<&Arc<Analysis>> {
        let (entry, frame) = (self.newest_plan()?, self.output().frame.as_ref()?);
        let runs =
            frame.of.serial == entry.serial && self.project.run == RunState::Running && !self.output().has_errors();
        let is_wanted = self.presentation.shows_sliders && !entry.analysis.presets.names.is_empty();
        (runs && is_wanted && !self.motion.previews.has_seen(&entry.analysis)).then_some(&entry.analysis)
    }

    pub(super) fn preview_presets(&mut self) {
        if let Some(build) = self.build_to_preview().cloned() {
            let (files, inputs) = (self.files().overlay(), self.project.inputs(&self.presentation));
            self.motion.previews.start(build, files, inputs);
        }
    }
}

/// Where that loses nothing.
fn hex_colour(value: &[f64]) -> Option<String> {
    let digits = |part: &f64| {
        let byte = (part * 255.0).round() as u8;
        is_same(f64::from(byte) / 255.0, *part, Scalar::Float).then(|| format!("{byte:02x}"))
    };
    let digits: String = value.iter().map(digits).collect::<Option<_>>()?;
    matches!(value.len(), 3 | 4).then(|| format!("\"#{digits}\""))
}

impl Snapshot {
    fn add(&mut self, variable: &str, key: String, value: &str) {
        match self.entries.iter().find(|(known, _)| *known == key) {
            Some((_, known)) if known != value => _ = self.left_out.insert(variable.into()),
            Some(_) => {}
            None => self.entries.push((key, value.into())),
        }
    }

    fn remark(&self) -> Option<String> {
        let names = Vec::from_iter(self.left_out.iter().map(String::as_str)).join(", ");
        (!names.is_empty()).then(|| format!("The preset leaves out {names}: two values go by one name."))
    }
}

/// What a preset calls each object. One with no `name` is given its shader's.
struct ObjectNames<'a> {
    scene: &'a Outline<'a>,
    /// By name.
    given: BTreeMap<String, Address>,
}

impl<'a> ObjectNames<'a> {
    fn new(scene: &'a Outline<'a>) -> Self {
        Self { scene, given: BTreeMap::new() }
    }

    /// Of the object, or the part of one, that starts here.
    fn at(&mut self, offset: usize) -> Option<String> {
        let address = self.scene.address_at(offset)?;
        let list = address.parent()?;
        match list.parent().filter(|object| object.field("parts") == list) {
            Some(object) => {
                let part = self.scene.keys(&list).into_iter().find(|part| list.key(part) == address)?;
                Some(format!("{}: {part}", self.of(object)?))
            }
            None => self.of(address),
        }
    }

    fn of(&mut self, object: Address) -> Option<String> {
        let scene = self.scene;
        let stated = |object: &Address| scene.word(&object.field("name"));
        let given = self.given.iter().find(|(_, it)| **it == object).map(|(name, _)| &**name);
        if let Some(name) = stated(&object).or(given) {
            return Some(name.into());
        }
        let file = ["fragment", "vertex", "from", "compute", "geometry", "tess_evaluation"]
            .iter()
            .find_map(|field| scene.word(&object.field(field)))?;
        let stem = std::path::Path::new(file).file_stem()?.to_string_lossy();
        let taken: Vec<_> = scene.objects().iter().filter_map(stated).collect();
        let mut choices = std::iter::once(stem.to_string()).chain((2..).map(|number| format!("{stem} {number}")));
        let name = choices.find(|name| !taken.contains(&&**name) && !self.given.contains_key(name))?;
        self.given.insert(name.clone(), object);
        Some(name)
    }

    fn edits(self) -> Vec<Edit> {
        self.given.into_iter().map(|(name, object)| Edit::Set(object.field("name"), edit::quoted(&name))).collect()
    }
}
