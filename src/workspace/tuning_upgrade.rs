//! Carries over the values that releases before 0.3.0 remembered in the state folder.

use super::{Tuned, Tuning};
use crate::build::{Build, Control};
use crate::dialect::origin::{Origin, to_linear};
use crate::plan::uniform_of;

impl Tuned {
    /// An earlier release's value for a control, unless the text has had another default since. That release may have
    /// read the same text otherwise.
    fn carried_to(&self, control: &Control) -> Option<Self> {
        let default = control.value();
        if self.has_default_of(control) {
            return Some(self.clone());
        }
        if self.default.len() != default.len() {
            return None;
        }
        if let Some(Origin::Colour { is_decoded: true, .. }) = control.origin {
            // 0.2.0 did not decode a script's colours.
            let is_same = self.default.iter().zip(&default).all(|(then, now)| (to_linear(*then) - now).abs() < 1e-6);
            let value = self.value.iter().map(|part| to_linear(*part)).collect();
            return is_same.then(|| Self { value, default, ..self.clone() });
        }
        // A default that no text gives is a host's guess, where there was 0.
        let is_guess = control.written_in().is_none() && self.default.iter().all(|part| *part == 0.0);
        is_guess.then(|| Self { default, ..self.clone() })
    }
}

impl Tuning {
    /// Gives an earlier release's value to each control that was a part of its own. False if there is no such value.
    pub(super) fn adopt_earlier_names(&mut self, build: &Build) -> bool {
        if std::mem::replace(&mut self.has_own_controls, true) {
            return false;
        }
        let earlier = self.values.clone();
        for control in &build.controls {
            let mut namesakes = earlier.iter().filter(|(name, _)| uniform_of(name) == uniform_of(&control.name));
            if let Some(tuned) = namesakes.find_map(|(_, tuned)| tuned.carried_to(control)) {
                self.values.insert(control.name.clone(), tuned);
            }
        }
        self.follow_defaults(build);
        !earlier.is_empty()
    }
}
