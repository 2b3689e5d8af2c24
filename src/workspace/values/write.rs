//! Writes the tuning's values into the texts that give them.

use super::{capture, is_alike};
use crate::build::{Build, Control, SceneEntry};
use crate::dialect::origin::{Origin, Rewrite, is_same, plain, value_after};
use crate::plan::Scalar;
use crate::project::{Disk, absolute};
use crate::scene::edit::{self, Outline};
use crate::source::Place;
use crate::workspace::project::Project;
use crate::workspace::{Documents, Tie, Tuned};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// What goes into the files for one value.
#[derive(Default)]
struct Edits {
    places: Vec<(Place, String)>,
    /// Entries to add to the scene's objects, or with no text to take out of them.
    entries: Vec<(Place, String, Option<String>)>,
}

impl Edits {
    fn meets(&self, other: &Self) -> bool {
        let meet =
            |a: &Place, b: &Place| a.path == b.path && a.range.start <= b.range.end && b.range.start <= a.range.end;
        self.places.iter().any(|(a, _)| other.places.iter().any(|(b, _)| meet(a, b)))
    }
}

/// `build` is of the texts as they are. Gives the controls that were written, and the files that changed.
pub(super) fn values(build: &Build, project: &mut Project, documents: &mut Documents) -> (Vec<String>, Vec<PathBuf>) {
    let (mut all, mut written) = (Edits::default(), Vec::new());
    for control in build.controls.iter().filter(|control| control.shape().is_some()) {
        let Some(tuned) = project.tuning.values.get(&control.name).cloned() else { continue };
        if tuned.value.len() != control.value().len() || is_alike(&tuned, &Tuned::of(control), control) {
            project.tuning.values.remove(&control.name);
            continue;
        }
        let mut writer =
            Writer { build, control, saved: project.values.saved.get(&control.name), tuned, edits: Edits::default() };
        writer.write(documents);
        let Writer { edits, tuned, .. } = writer;
        if edits.places.is_empty() && edits.entries.is_empty() {
            // A place that will not take it is no reason to go on hiding what that place says.
            // A tie has a place only in a scene.
            if control.written_in().is_some() && (tuned.tie.is_none() || build.scene.is_some()) {
                project.tuning.values.remove(&control.name);
            }
        } else if !edits.meets(&all) {
            all.places.extend(edits.places);
            all.entries.extend(edits.entries);
            written.push((control, tuned));
        }
    }
    let gesture = *project.values.gesture.get_or_insert_with(|| fastrand::u64(..));
    let Some(files) = apply(all, build, gesture, documents) else { return Default::default() };
    let mut names = Vec::new();
    for (control, tuned) in written {
        project.drop_set_option(&control.variable);
        project.tuning.values.remove(&control.name);
        project.tuning.written.insert(control.name.clone(), (tuned, documents.files.version()));
        names.push(control.name.clone());
    }
    (names, files)
}

/// Makes all of the edits, or none.
fn apply(edits: Edits, build: &Build, gesture: u64, documents: &mut Documents) -> Option<Vec<PathBuf>> {
    let mut by_file = BTreeMap::<&PathBuf, Vec<_>>::new();
    edits.places.iter().for_each(|(place, text)| by_file.entry(&place.path).or_default().push((&place.range, text)));
    edits.entries.iter().for_each(|(object, ..)| _ = by_file.entry(&object.path).or_default());
    let mut texts = Vec::new();
    for (path, mut replacements) in by_file {
        // Opening a file may bring back text from the journal.
        documents.files.open(path).ok()?;
        let before = documents.files.text(path).filter(|text| build.text(path).is_none_or(|built| built == *text))?;
        let mut text = before.to_string();
        replacements.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
        for (range, new) in replacements {
            text.get(range.clone())?;
            text.replace_range(range.clone(), new);
        }
        if edits.entries.first().is_some_and(|(object, ..)| object.path == *path) {
            text = edit::apply(&text, &scene_edits(&edits, &Outline::new(&before)?)?).ok()?;
        }
        texts.push((path.clone(), text));
    }
    for (path, text) in &texts {
        documents.set_text(path, text, Some(gesture));
        documents.files.set_checkpoint();
    }
    Some(texts.into_iter().map(|(path, _)| path).collect())
}

fn scene_edits(edits: &Edits, outline: &Outline) -> Option<Vec<edit::Edit>> {
    let edit = |(object, name, text): &(Place, String, Option<String>)| {
        let uniforms = outline.address_at(object.range.start)?.field("uniforms");
        Some(match text {
            Some(text) => edit::Edit::Set(uniforms.key(name), text.clone()),
            None if outline.keys(&uniforms) == [name] && edits.entries.len() == 1 => edit::Edit::Remove(uniforms),
            None => edit::Edit::Remove(uniforms.key(name)),
        })
    };
    edits.entries.iter().map(edit).collect()
}

/// Where some of a control's objects state its value, the others have that by `like`, and are left alone.
pub(in crate::workspace) fn entries_to_write(control: &Control) -> impl Iterator<Item = &SceneEntry> {
    let is_stated = control.entries.iter().any(|entry| entry.key.is_some());
    control.entries.iter().filter(move |entry| entry.key.is_some() == is_stated)
}

struct Writer<'a> {
    build: &'a Build,
    control: &'a Control,
    saved: Option<(&'a Build, &'a Control)>,
    /// It ends as what the edits say.
    tuned: Tuned,
    edits: Edits,
}

fn quote<'a>(build: &'a Build, place: &Place) -> &'a str {
    build.text_ref(&place.path).and_then(|text| text.get(place.range.clone())).unwrap_or_default()
}

/// An origin, with what each of its places says.
pub(super) struct Quoted {
    pub origin: Origin,
    pub texts: Vec<String>,
}

impl Quoted {
    fn of(build: &Build, origin: Origin) -> Self {
        Self { texts: origin.places().iter().map(|place| quote(build, place).into()).collect(), origin }
    }
}

impl Writer<'_> {
    fn scalar(&self) -> Scalar {
        self.control.shape().map_or(Scalar::Float, |shape| shape.scalar)
    }

    /// The saved control, if the value is going back to what that says.
    fn restored(&self) -> Option<(&Build, &Control)> {
        self.saved.filter(|(_, saved)| is_alike(&self.tuned, &Tuned::of(saved), self.control))
    }

    fn write(&mut self, documents: &Documents) {
        let (build, control) = (self.build, self.control);
        if let (Some(origin), None) = (&control.origin, &self.tuned.tie) {
            let model = self.saved.and_then(|(build, saved)| Some(Quoted::of(build, saved.origin.clone()?)));
            return self.write_at(Quoted::of(build, origin.clone()), model);
        }
        if self.tuned.tie.is_none()
            && let Some(now) = capture::literal(build, control, &documents.files.overlay())
        {
            let is_unsaved = documents.files.is_unsaved(&absolute(&now.origin.places()[0].path));
            let saved = self.saved.filter(|_| is_unsaved);
            self.write_at(now, saved.and_then(|(build, saved)| capture::literal(build, saved, &Disk)));
        }
        let mut entries: Vec<_> = entries_to_write(control).collect();
        let mut keys = rustc_hash::FxHashSet::default();
        entries.retain(|entry| keys.insert(entry.key.as_ref().unwrap_or(&entry.object)));
        for entry in entries {
            self.write_in_scene(entry);
        }
        if build.page.is_some() {
            self.keep_heirs();
        }
    }

    /// A capture uses `like` only to be short, so an object with another control keeps the value that it inherits.
    fn keep_heirs(&mut self) {
        let (control, value) = (self.control, self.control.value());
        let others = self.build.controls.iter().filter(|it| it.variable == control.variable && it.name != control.name);
        for other in others.filter(|it| it.value() == value) {
            if let Some(SceneEntry { object, key: None }) = other.entries.first() {
                self.edits.entries.push((object.clone(), other.variable.clone(), Some(self.spell(&value))));
            }
        }
    }

    /// `model` is the same value as it is saved.
    fn write_at(&mut self, now: Quoted, model: Option<Quoted>) {
        let Rewrite { texts, value } = match model.filter(|model| model.origin.has_form_of(&now.origin)) {
            Some(model) if self.restored().is_some() => Rewrite { texts: model.texts, value: self.tuned.value.clone() },
            model => {
                let model = model.as_ref().unwrap_or(&now);
                now.origin.rewrite(&self.tuned.value, self.scalar(), &now.texts, &model.texts)
            }
        };
        self.tuned.value = value;
        self.edits.places.extend(now.origin.places().iter().cloned().zip(texts));
    }

    fn write_in_scene(&mut self, entry: &SceneEntry) {
        let (build, name) = (self.build, self.control.variable.clone());
        let Some(place) = value_of(build, entry) else {
            return self.edits.entries.push((entry.object.clone(), name, Some(self.spell_whole())));
        };
        let saved = self.saved.and_then(|(build, saved)| Some((build, value_of(build, saved.entries.first()?)?)));
        match (self.restored(), saved) {
            (Some(_), Some((build, saved))) => self.edits.places.push((place, quote(build, &saved).into())),
            (Some((_, control)), None) if entry.object.covers(&place) && is_default(control) => {
                self.edits.entries.push((entry.object.clone(), name, None));
            }
            // Keys are moved on the clock bar, and plain numbers would wipe them out.
            _ if quote(build, &place).get(..4).is_some_and(|word| word.eq_ignore_ascii_case("keys")) => {}
            (_, saved) => match self.origin_in_scene(build, &place) {
                Some(now) => self.write_at(now, saved.and_then(|(build, saved)| self.origin_in_scene(build, &saved))),
                None => self.edits.places.push((place, self.spell_whole())),
            },
        }
    }

    /// `None` unless the form that is there can hold the value.
    fn origin_in_scene(&self, build: &Build, place: &Place) -> Option<Quoted> {
        let (value, written) = (&self.tuned.value, quote(build, place));
        let is_colour = matches!(value.len(), 3 | 4) && value.iter().all(|part| (0.0..=1.0).contains(part));
        if self.tuned.tie.is_some() {
            None
        } else if written.starts_with("\"#") && written.ends_with('"') {
            let place = Place::new(&place.path, place.range.start + 1..place.range.end - 1);
            is_colour.then(|| Quoted::of(build, Origin::Colour { place, is_decoded: false }))
        } else {
            let origin = Origin::of_list(build.text_ref(&place.path)?, place.clone(), value.len(), ["(", ")"]);
            matches!(origin, Origin::Numbers(_)).then(|| Quoted::of(build, origin))
        }
    }

    fn spell(&self, value: &[f64]) -> String {
        // A scene's `true` is for a switch alone.
        let scalar = if value.len() > 1 && self.scalar() == Scalar::Bool { Scalar::Int } else { self.scalar() };
        let numbers = value.iter().map(|number| plain(*number, scalar)).collect::<Vec<_>>().join(", ");
        if value.len() == 1 { numbers } else { format!("({numbers})") }
    }

    fn spell_whole(&self) -> String {
        let (input, from, to) = match &self.tuned.tie {
            None => return self.spell(&self.tuned.value),
            Some(Tie::Clock { rate }) => return format!("Time(scale: {})", edit::numbers(rate)),
            Some(Tie::Mouse { from, to }) => ("MouseCentred", from, to),
            Some(Tie::Sound { level, from, to }) => (level.name(), from, to),
        };
        let span: Vec<_> = from.iter().zip(to).map(|(from, to)| to - from).collect();
        format!("{input}(scale: {}, offset: {})", edit::numbers(&span), edit::numbers(from))
    }
}

/// Whether the value would be the same again with no entry in the scene. A `--set` may have given it.
fn is_default(saved: &Control) -> bool {
    saved.origin.is_some() || saved.value().iter().all(|number| is_same(*number, 0.0, Scalar::Float))
}

fn value_of(build: &Build, entry: &SceneEntry) -> Option<Place> {
    let key = entry.key.as_ref()?;
    Some(Place::new(&key.path, value_after(build.text_ref(&key.path)?, key.range.end)?))
}
