//! Values in a capture: they go back to the page's own script, and outlast a new capture.

use super::write::Quoted;
use crate::build::{Build, Control, ControlKind};
use crate::dialect::named::holds_named_code;
use crate::dialect::origin::Origin;
use crate::dialect::{ScriptLiteral, script_literals};
use crate::plan::Scalar;
use crate::project::{Disk, absolute};
use crate::source::{Files, Place};
use crate::syntax::Type;
use crate::workspace::{Offer, Tuned, Workspace};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::path::PathBuf;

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
fn literals(build: &Build, control: &Control, files: &dyn Files) -> Option<Vec<ScriptLiteral>> {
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

/// How a script writes a colour.
#[derive(Clone, Copy, PartialEq)]
enum Colour {
    /// As the shader gets it.
    Plain,
    /// In sRGB, which the library turns into linear light.
    Decoded,
}

impl Colour {
    fn of(origin: &Origin) -> Option<Self> {
        let constructor = match origin {
            Origin::Colour { is_decoded: true, .. } => return Some(Self::Decoded),
            Origin::Colour { .. } => return Some(Self::Plain),
            Origin::Whole { before, .. } => before.clone(),
            Origin::Numbers(places) => {
                let first = places.first()?;
                Disk.text(&first.path).ok()?.get(..first.range.start)?.into()
            }
        };
        constructor.trim_end().ends_with("Color(").then_some(Self::Plain)
    }
}

/// WebGL knows only a `vec3`, so which of a capture's uniforms are colours is read from the page's saved scripts.
/// That is too slow for every build, and is done again only when the scene on disk changes.
#[derive(Default)]
pub(in crate::workspace) struct ScriptColours {
    scene_stamp: Option<u64>,
    /// By the shader's file and the uniform.
    known: FxHashMap<(PathBuf, String), Option<Colour>>,
}

impl ScriptColours {
    /// Gives each colour a picker. Returns the names of the controls that are picked in sRGB.
    pub fn mark(&mut self, build: &mut Build) -> FxHashSet<String> {
        let mut decoded = FxHashSet::default();
        let (Some(scene), Some(_)) = (&build.scene, &build.page) else { return decoded };
        let scene_stamp = Disk.stamp(scene);
        if scene_stamp != self.scene_stamp {
            *self = Self { scene_stamp, ..Self::default() };
        }
        let library = build.captured();
        let colours: Vec<_> = build.controls.iter().map(|control| self.colour_of(build, control, &library)).collect();
        for (control, colour) in build.controls.iter_mut().zip(colours) {
            if let (ControlKind::Uniform { shape, .. }, Some(colour)) = (&mut control.kind, colour) {
                shape.colour = true;
                if colour == Colour::Decoded {
                    decoded.insert(control.name.clone());
                }
            }
        }
        decoded
    }

    fn colour_of(&mut self, build: &Build, control: &Control, library: &BTreeSet<&PathBuf>) -> Option<Colour> {
        let path = &control.place.as_ref()?.path;
        if control.ty != Type::Vector(Scalar::Float, 3) || control.origin.is_some() || library.contains(path) {
            return None;
        }
        let find = || literals(build, control, &Disk)?.iter().find_map(|it| Colour::of(&it.origin));
        *self.known.entry((path.clone(), control.variable.clone())).or_insert_with(find)
    }
}

impl Workspace {
    /// Before a new capture takes the scene's place. The values that the user has changed are written into the new one.
    pub(in crate::workspace) fn lift_values(&mut self) {
        let Some(build) = self.analysis().cloned() else { return };
        let Some(scene) = build.scene.as_ref().and_then(|scene| self.files().find(scene)) else { return };
        // What was typed there is merged, as with any other change from outside.
        if self.documents.timeline.was_typed_in(scene) {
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
