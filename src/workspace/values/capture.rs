//! Values in a capture: they go back to the page's own script, and outlast a new capture.

use super::write::Quoted;
use crate::build::{Build, Control};
use crate::dialect::named::holds_named_code;
use crate::dialect::{ScriptLiteral, script_literals};
use crate::project::absolute;
use crate::source::{Files, Place};
use crate::workspace::{Offer, Tuned, Workspace};

/// A captured number has been through 32 bits, and a colour through the library's own curve.
const TOLERANCE: f64 = 1e-4;

/// Where the page's scripts write a captured value. `None` unless it is one place for sure:
/// in a material that has this shader, and that says what was captured.
pub(super) fn literal(build: &Build, control: &Control, files: &dyn Files) -> Option<Quoted> {
    let value = control.value();
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= TOLERANCE * a.abs().max(1e-2);
    let has_value = |it: &ScriptLiteral| it.value.len() == value.len() && it.value.iter().zip(&value).all(is_near);
    let mut found = literals(build, control, files)?;
    found.retain(has_value);
    found.dedup_by(|a, b| a.origin == b.origin);
    let [ScriptLiteral { origin, .. }] = <[_; 1]>::try_from(found).ok()?;
    let quote = |place: &Place| Some(files.text(&place.path).ok()?.get(place.range.clone())?.into());
    let texts = origin.places().iter().map(quote).collect::<Option<_>>()?;
    origin.holds(value.len()).then_some(Quoted { origin, texts })
}

/// What each of the page's materials that has this shader gives the uniform. `None` if there is no such material.
pub(super) fn literals(build: &Build, control: &Control, files: &dyn Files) -> Option<Vec<ScriptLiteral>> {
    let offer = Offer::find(build, build.scene.as_ref()?, None)?;
    let declaration = control.place.as_ref()?;
    let shader = absolute(&declaration.path);
    let has_shader = |it: &ScriptLiteral| {
        it.code.iter().any(|code| absolute(&code.path) == shader && code.range.contains(&declaration.range.start))
    };
    // A server's address leads to no file, but its project mostly starts from an index.html.
    let page = offer.address.split(['?', '#']).next().unwrap_or_default().trim_start_matches('/');
    let starts = [offer.root.join(page), offer.root.join("index.html"), shader.clone()];
    starts.iter().filter(|path| holds_named_code(path) && path.is_file()).find_map(|path| {
        let mut all = script_literals(path, &control.variable, files);
        all.retain(has_shader);
        (!all.is_empty()).then_some(all)
    })
}

impl Workspace {
    /// Before a new capture takes the scene's place. The values that the user has changed are written into the new one.
    pub(in crate::workspace) fn lift_values(&mut self) {
        let Some(build) = self.analysis().cloned() else { return };
        let Some(scene) = build.scene.as_ref().and_then(|scene| self.files().find(scene)) else { return };
        // What was typed there is merged, as with any other change from outside.
        if self.documents.history.was_typed_in(scene) {
            return;
        }
        for control in build.controls.iter().filter(|it| it.origin.is_none() && it.shape().is_some()) {
            let unsaved = self.is_changed(control).then(|| self.setting(control));
            if let Some(tuned) = unsaved.or_else(|| self.project.values.kept.get(&control.name).cloned()) {
                self.project.tuning.values.insert(control.name.clone(), Tuned { default: control.value(), ..tuned });
            }
        }
        self.project.values.changed();
        self.documents.files.close(|file| file == scene);
    }
}
