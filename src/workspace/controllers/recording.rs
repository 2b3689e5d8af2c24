//! Records how values change while the clock runs, and writes that into the scene as keys.

use crate::controller::Performance;
use crate::plan::Curve;
use crate::scene::MOST_KEYS;
use crate::scene::tracks::{all_keys, sized};
use crate::workspace::keys::{addresses, shortened};
use crate::workspace::{Analysis, Keyable, Workspace};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

pub(in crate::workspace) struct Recording {
    /// The controllers' preset at the start. A later one is recorded as the values that it changes.
    preset: Option<String>,
    /// The last with the preset of the start. The keys go where it has the values.
    build: Arc<Analysis>,
    /// By their controls' names.
    values: BTreeMap<String, Recorded>,
}

struct Recorded {
    first: Vec<f64>,
    last: Vec<f64>,
    performance: Option<Performance>,
}

impl Workspace {
    pub fn is_recording(&self) -> bool {
        self.project.controlled.recording.is_some()
    }

    pub(super) fn start_recording(&mut self) -> Option<String> {
        let Some(build) = self.project.running_build().cloned() else {
            return Some("There is nothing to record until a picture has been drawn.".into());
        };
        let controlled = &mut self.project.controlled;
        let preset = controlled.preset.clone();
        controlled.recording.get_or_insert(Recording { preset, build, values: BTreeMap::new() });
        self.project.clock.paused = false;
        self.follow_recording();
        Some("Recording. Each value that you move gets keys when you stop.".into())
    }

    pub(super) fn follow_recording(&mut self) {
        let Some(build) = self.project.running_build().cloned() else { return };
        let Some(mut recording) = self.project.controlled.recording.take() else { return };
        if build.presets.active == recording.build.presets.active {
            recording.build = build.clone();
        }
        let time = self.clock().time_at(Instant::now(), self.tuning().tempo);
        for control in build.controls.iter().filter(|control| build.takes_keys(control)) {
            let Some(shape) = control.shape() else { continue };
            let value = sized(self.value_of(control), shape.components);
            let unmoved = || Recorded { first: value.clone(), last: value.clone(), performance: None };
            let recorded = recording.values.entry(control.name.clone()).or_insert_with(unmoved);
            if recorded.last.len() != value.len() {
                *recorded = unmoved();
            } else if recorded.last != value {
                recorded.last = value.clone();
                // Keys and ties that are edited, or that a knob hands back to, are no move.
                let moves = self.keyed_control(&build, control).is_some() || self.setting(control).tie.is_some();
                if !moves || self.project.controlled.get(control).is_some() {
                    recorded.performance.get_or_insert_default().add(time, value.into_iter().map(shortened).collect());
                }
            }
        }
        self.project.controlled.recording = Some(recording);
    }

    /// Before the project may be left. The keys are then unsaved text, which the user is asked about.
    pub(in crate::workspace) fn finish_recording(&mut self) {
        let message = self.stop_recording();
        self.notify(message);
    }

    pub(super) fn stop_recording(&mut self) -> Option<String> {
        self.follow_recording();
        let Recording { preset, build, values } = self.project.controlled.recording.as_ref()?;
        let (tracks, mut edits, mut names, mut count) = (self.tracks(), Vec::new(), Vec::new(), 0);
        for (index, control) in build.controls.iter().enumerate() {
            let Some(Recorded { first, performance: Some(performance), .. }) = values.get(&control.name) else {
                continue;
            };
            for address in addresses(&Keyable::Control(build.clone(), index)) {
                let keyed = tracks.at(&address).map(|track| track.curve.clone());
                let mut before = keyed.unwrap_or_else(|| Curve::fixed(first.iter().copied().map(shortened).collect()));
                before.keys.iter_mut().for_each(|key| key.value = sized(std::mem::take(&mut key.value), first.len()));
                let keys = performance.over(&before, MOST_KEYS);
                count += keys.len();
                edits.push(all_keys(&address, &keys));
            }
            names.push((control.name.clone(), control.variable.clone()));
        }
        let preset = preset.clone();
        // A performance cannot be played twice, so it waits until the scene can take it.
        if !edits.is_empty()
            && let Err(error) = self.edit_motion(edits, None)
        {
            return Some(format!("Still recording. {error}"));
        }
        let project = &mut self.project;
        project.controlled.recording = None;
        project.controlled.preset = preset;
        // Any of these would hide the keys.
        for (name, variable) in &names {
            project.controlled.release(Some(name));
            project.tuning.values.remove(name);
            project.tuning.written.remove(name);
            project.drop_set_option(variable);
        }
        Some(match names.len() {
            0 => "No value moved, so there are no new keys.".into(),
            1 => format!("Recorded {count} keys. Reset the clock to play them."),
            values => format!("Recorded {count} keys for {values} values. Reset the clock to play them."),
        })
    }
}
