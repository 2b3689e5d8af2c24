//! The MIDI knobs that a Bonzomatic `config.json` names.

use crate::controller::Mapping;
use crate::controller::midi::{Kind, Knob};
use crate::dialect::Opening;
use crate::dialect::clues::place_of;
use crate::source::Diagnostic;
use crate::syntax::Snippet;

/// Each is a uniform that reads its controller's value over 127, from any channel.
pub fn configured(config: &serde_json::Value, file: &Snippet, opening: &mut Opening) {
    for (name, number) in config["midi"].as_object().into_iter().flatten() {
        match number.as_f64().filter(|number| (0.0..128.0).contains(number) && number.fract() == 0.0) {
            Some(number) => opening.mappings.push(Mapping {
                target: name.clone(),
                knob: Knob { kind: Kind::Cc(number as u8), channel: None },
                from: vec![0.0],
                to: vec![1.0],
                place: None,
            }),
            None if file.code().contains(name) => {
                let message = format!("config.json gives `{name}` no MIDI controller: write a number from 0 to 127");
                opening.diagnostics.push(Diagnostic::warning(message).at(place_of(name, file)));
            }
            None => {}
        }
    }
}
