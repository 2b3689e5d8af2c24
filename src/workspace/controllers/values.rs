//! The values and the preset that controllers have set, and their way into the files.

use super::Learning;
use super::recording::Recording;
use crate::build::{Build, Control, Options, Target, Widget};
use crate::dialect::origin::is_same;
use crate::plan::Scalar;
use crate::scene::edit::Outline;
use crate::scene::tracks::sized;
use crate::workspace::keys::shortened;
use crate::workspace::project::Project;
use crate::workspace::{Analysis, PresetCommand, Tuned, Workspace};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Default)]
pub(in crate::workspace) struct Controlled {
    /// By their controls' names, each with all its components. One that is kept stays here, since a plan that has it
    /// may be a long time coming to the second screen.
    values: BTreeMap<String, Vec<f64>>,
    /// An empty name is none.
    pub preset: Option<String>,
    /// The build whose values these were last compared with.
    seen: Option<Arc<Analysis>>,
    pub(super) learning: Option<Learning>,
    pub(super) recording: Option<Recording>,
}

impl Controlled {
    pub fn get(&self, control: &Control) -> Option<&Vec<f64>> {
        self.values.get(&control.name).filter(|it| control.shape().is_some_and(|shape| shape.components == it.len()))
    }

    pub fn release(&mut self, name: Option<&str>) {
        self.values.retain(|own, _| name.is_some_and(|name| name != own));
        self.preset.take_if(|_| name.is_none());
    }

    /// By the names that the engine knows, for a plan of this build.
    pub fn for_engine(&self, build: &Build) -> BTreeMap<String, Vec<f64>> {
        let named = self.values.iter().flat_map(|(name, value)| build.engine_names(name).map(move |it| (it, value)));
        named.map(|(name, value)| (name.to_owned(), value.clone())).collect()
    }

    /// Adds what only a new build can show.
    pub fn add_to(&self, options: &mut Options) {
        options.preset = self.preset.clone().or(options.preset.take());
        if self.values.is_empty() {
            return;
        }
        for control in self.seen.iter().flat_map(|build| &build.controls) {
            match self.get(control) {
                Some(value) if control.rebuilds => options.tuned.push((control.name.clone(), value.clone())),
                Some(_) if control.is_constant => options.controlled.push(control.name.clone()),
                _ => {}
            }
        }
    }
}

/// Whether the two look the same to a shader. `written` may be one number for all.
fn says(written: Vec<f64>, value: &[f64], shape: &Widget) -> bool {
    sized(written, value.len()).iter().zip(value).all(|(a, b)| is_same(*a, *b, shape.scalar))
}

/// The nearest number that the control can have.
fn allowed(number: f64, shape: &Widget) -> f64 {
    let entries = shape.menu.iter().map(|(_, entry)| *entry);
    let nearest = entries.min_by(|a, b| (a - number).abs().total_cmp(&(b - number).abs()));
    nearest.unwrap_or(match shape.scalar {
        Scalar::Float => number,
        Scalar::Int => f64::from(number.round() as i32),
        Scalar::Uint => f64::from(number.round() as u32),
        Scalar::Bool => f64::from(number >= 0.5),
    })
}

impl Project {
    /// The build that controllers' names are looked for in. Through a slip in the text, it is the last with all its controls.
    pub(in crate::workspace) fn running_build(&self) -> Option<&Arc<Analysis>> {
        self.controlled.seen.as_ref()
    }

    /// A value that was edited, or that undo put back, must show, and not hide behind what a knob last said.
    pub(super) fn follow_controlled(&mut self) {
        let Controlled { values, seen, .. } = &mut self.controlled;
        let newest = self.plans.newest_runnable().filter(|entry| entry.is_sound() || seen.is_none());
        let Some(new) = newest.map(|entry| &entry.analysis) else { return };
        let Some(old) = seen.replace(new.clone()).filter(|old| !Arc::ptr_eq(old, new)) else { return };
        // Messages that came after a controller's own choice of preset are meant to lie over it.
        if old.source.options.preset != new.source.options.preset {
            return;
        }
        values.retain(|name, value| {
            let [before, now] = [&old, new].map(|build| build.control(name));
            let Some((before, now)) = before.zip(now) else { return true };
            before.value() == now.value() || now.shape().is_some_and(|shape| says(now.value(), value, shape))
        });
    }

    pub(super) fn control_preset(&mut self, name: String) {
        let Controlled { values, preset, seen, .. } = &mut self.controlled;
        for build in seen.iter() {
            let is_in_presets = |it: &&Control| build.presets.variables.iter().any(|(name, _)| *name == it.variable);
            build.controls.iter().filter(is_in_presets).for_each(|control| _ = values.remove(&control.name));
        }
        *preset = Some(name);
    }
}

impl Workspace {
    /// What a controller has set a control to, unless its slider says that too.
    pub fn controlled(&self, control: &Control) -> Option<&Vec<f64>> {
        let (value, shape) = (self.project.controlled.get(control)?, control.shape()?);
        let setting = self.setting(control);
        let moves = setting.tie.is_some() || self.project.running_build().is_some_and(|it| self.has_keys(it, control));
        (moves || !says(setting.value, value, shape)).then_some(value)
    }

    fn has_keys(&self, build: &Analysis, control: &Control) -> bool {
        self.keyed_control(build, control).is_some()
    }

    /// How many values, the preset among them, are in no file.
    pub fn unkept(&self) -> usize {
        let controls = self.project.running_build().into_iter().flat_map(|build| &build.controls);
        controls.filter(|it| self.controlled(it).is_some()).count() + usize::from(self.unkept_preset().is_some())
    }

    fn unkept_preset(&self) -> Option<&String> {
        let own = || self.project.options.preset.clone().or_else(|| self.tracks().chosen.clone()).unwrap_or_default();
        self.project.controlled.preset.as_ref().filter(|name| **name != own())
    }

    /// One that has been typed away would stop every build.
    pub(super) fn drop_missing_preset(&mut self) {
        let Some(name) = self.project.controlled.preset.as_ref().filter(|name| !name.is_empty()) else { return };
        let is_readable = || self.scene().is_none_or(|(_, text)| Outline::new(&text).is_some());
        if !self.tracks().presets.contains(name) && is_readable() {
            self.project.controlled.preset = None;
        }
    }

    pub(super) fn control(&mut self, target: Target, numbers: Vec<f64>) {
        let Some(shape) = target.control.shape() else { return };
        let mut value = sized(self.value_of(target.control), shape.components);
        let given = sized(numbers, target.count()).into_iter().map(|number| allowed(number, shape));
        value.iter_mut().skip(target.part.unwrap_or(0)).zip(given).for_each(|(part, number)| *part = number);
        self.project.controlled.values.insert(target.control.name.clone(), value);
    }

    pub(super) fn keep_controlled(&mut self) -> Option<String> {
        let (build, count) = (self.project.running_build()?.clone(), self.unkept());
        let (mut kept, mut left) = (Vec::new(), Vec::new());
        for control in &build.controls {
            let Some(value) = self.controlled(control) else { continue };
            let value: Vec<_> = value.iter().copied().map(shortened).collect();
            // `vec3(0.5)` has a place for one number.
            let own = &value[..control.value().len().min(value.len())];
            if self.has_keys(&build, control) || sized(own.into(), value.len()) != value {
                left.push(&*control.label);
                continue;
            }
            kept.push((control.name.clone(), Tuned { value: own.into(), tie: None, ..Tuned::of(control) }));
            self.project.controlled.values.insert(control.name.clone(), value);
        }
        // The values go first, into the preset that they were played over.
        let preset = self.unkept_preset().cloned();
        self.set_values(kept);
        if let Some(name) = preset
            && let Err(error) = self.apply_preset(PresetCommand::Apply(Some(name).filter(|name| !name.is_empty())))
        {
            return Some(error.to_string());
        }
        Some(match (count, &left[..]) {
            (0, _) => "No controller has changed a value.".into(),
            (_, []) => "The controllers' values are kept. Save to write them to disk.".into(),
            _ => format!("Not kept, having keys or one number for all components: {}.", left.join(", ")),
        })
    }
}
