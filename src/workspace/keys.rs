//! The keys of the open scene: what they give at the clock's time, and changes to them.

use super::motion::{KeyChange, Keyable, Outcome};
use super::{Analysis, Workspace};
use crate::build::{Build, Control};
use crate::plan::Scalar;
use crate::scene::edit::{Address, Edit, Outline};
use crate::scene::tracks::{Track, Tracks, first_key, key_time, sized};

/// What a value's keys say at the clock's time.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyed {
    pub value: Vec<f64>,
    pub is_at_key: bool,
}

impl Workspace {
    /// `None` for a value with no keys. It is given with `count` numbers.
    pub fn keyed(&self, target: &Keyable, count: usize) -> Option<Keyed> {
        match target {
            Keyable::Field(address) => self.sample(address, count, Scalar::Float),
            Keyable::Control(build, index) => self.keyed_control(build, build.controls.get(*index)?),
        }
    }

    pub fn keyed_control(&self, build: &Analysis, control: &Control) -> Option<Keyed> {
        let (shape, name) = (control.shape()?, control.entries.iter().find_map(|entry| entry.key.as_ref())?);
        if build.source.options.set.iter().any(|(set, _)| *set == control.variable) {
            return None;
        }
        let built = self.motion.tracks_of(build.text(&name.path)?);
        let track = built.all.iter().find(|track| track.name_at == name.range.start)?;
        self.sample(&track.address, shape.components, shape.scalar)
    }

    /// Whether a control can be set back to what a saved build gave it: not past keys, nor from another preset.
    pub(super) fn can_go_back(&self, control: &Control, saved: &Build) -> bool {
        let Some(build) = self.analysis() else { return true };
        build.presets.active == saved.presets.active && self.keyed_control(build, control).is_none()
    }

    fn sample(&self, address: &Address, count: usize, scalar: Scalar) -> Option<Keyed> {
        let (tracks, time) = (self.tracks(), self.clock().time);
        let track = tracks.at(address)?;
        let is_at_key = track.key_at(time).is_some();
        let mut value = track.curve.clone().for_scalar(scalar).at(time);
        if !is_at_key {
            value = self.eye_on_its_way(address).unwrap_or(value).into_iter().map(shortened).collect();
        }
        Some(Keyed { value: sized(value, count), is_at_key })
    }

    /// All but those of the presets that are not in use.
    pub fn tracks_in_use<'a>(&self, tracks: &'a Tracks) -> Vec<&'a Track> {
        let active = self.active_preset();
        tracks.all.iter().filter(|track| track.preset.is_none() || track.preset == active).collect()
    }

    /// From the start to the last key, where that is later.
    pub fn key_span(&self) -> Option<[f64; 2]> {
        let tracks = self.tracks();
        let ends = self.tracks_in_use(&tracks).into_iter().filter_map(|track| Some(track.curve.keys.last()?.time));
        ends.reduce(f64::max).filter(|last| *last > 0.0).map(|last| [0.0, last])
    }

    /// Pauses the clock at a time that a key can have, so that the key stays under it.
    pub(super) fn stop_for_key(&mut self) -> f64 {
        /// Seconds. A clock that has been left to run this long is at no time that the user chose.
        const FAR: f64 = 10.0;
        let is_adrift = self.is_moving() && self.clock().time > FAR && self.tracks().all.is_empty();
        let clock = &mut self.project.clock;
        clock.paused = true;
        clock.time = if is_adrift { 0.0 } else { key_time(clock.time) };
        clock.time
    }

    pub(super) fn set_key(&mut self, target: &Keyable, value: &[f64], gesture: Option<u64>) -> Outcome {
        let (time, tracks) = (self.stop_for_key(), self.tracks());
        let edits = addresses(target).iter().map(|address| key_edit(&tracks, address, time, value)).collect();
        self.edit_motion(edits, gesture)?;
        if let Keyable::Control(build, index) = target
            && let Some(control) = build.controls.get(*index)
        {
            self.project.drop_set_option(&control.variable);
        }
        Ok(None)
    }

    pub(super) fn toggle_key(&mut self, target: &Keyable, value: &[f64]) -> Outcome {
        let time = self.stop_for_key();
        match self.keyed(target, value.len()) {
            Some(keyed) if keyed.is_at_key => self.change_keys(&addresses(target), time, KeyChange::Delete),
            Some(_) => self.set_key(target, value, None),
            None => {
                self.set_key(target, value, None)?;
                Ok(Some("Move the clock and change the value to set the next key.".into()))
            }
        }
    }

    pub(super) fn change_keys(&mut self, addresses: &[Address], time: f64, change: KeyChange) -> Outcome {
        let (tracks, mut edits) = (self.tracks(), Vec::new());
        for track in addresses.iter().filter_map(|address| tracks.at(address)) {
            let Some(key) = track.key_at(time) else { continue };
            match change {
                KeyChange::Move(to) => edits.extend(track.move_key(key, key_time(to))),
                KeyChange::Ease(ease) => edits.push(track.ease_key(key, ease)),
                KeyChange::Loop(loops) => edits.push(track.set_loop(loops)),
                KeyChange::Delete => edits.push(track.delete_key(key)),
            }
        }
        if !edits.is_empty() {
            self.edit_motion(edits, None)?;
        }
        if let KeyChange::Move(to) = change {
            self.project.clock.time = to;
            self.stop_for_key();
        }
        Ok(None)
    }
}

/// To four digits, so that a value on its way between two keys fits its field. A whole part is kept.
pub(super) fn shortened(number: f64) -> f64 {
    let steps = 10f64.powf((3.0 - number.abs().log10().floor()).clamp(0.0, 9.0));
    (number * steps).round() / steps
}

/// Sets a key, whether or not the value has any yet.
pub(super) fn key_edit(tracks: &Tracks, address: &Address, time: f64, value: &[f64]) -> Edit {
    tracks.at(address).map_or_else(|| first_key(address, time, value), |track| track.set_key(time, value))
}

/// Where the scene has the value, or would have it.
pub(super) fn addresses(target: &Keyable) -> Vec<Address> {
    let (build, control) = match target {
        Keyable::Field(address) => return vec![address.clone()],
        Keyable::Control(build, index) => (build, build.controls.get(*index)),
    };
    let Some(control) = control else { return Vec::new() };
    let in_object = |object: Address| object.field("uniforms").key(&control.variable);
    let Some(outline) = built_scene(build) else { return vec![in_object(Address::object(0))] };
    let mut found = Vec::new();
    for entry in &control.entries {
        let address = match &entry.key {
            Some(name) => outline.address_at(name.range.start),
            None => outline.address_at(entry.object.range.start).map(in_object),
        };
        found.extend(address.filter(|address| !found.contains(address)));
    }
    found
}

/// The scene's text, as the places of a build count it.
pub(super) fn built_scene(build: &Analysis) -> Option<Outline<'_>> {
    Outline::new(build.text_ref(build.scene.as_ref()?)?)
}
