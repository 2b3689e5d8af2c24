//! Brings the page up to date with the editor, by sending only what differs from what it has.

use super::Edits;
use crate::build::{Build, Options};
use crate::capture::sources::webgl_source;
use crate::capture::{Error, ObjectId, PageObject, ProgramId, Session, Uniforms};
use crate::plan::{Binding, DrawId, StageMap};
use crate::project::Disk;
use crate::workspace::Analysis;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

const NO_PROGRAMS: &str = "It no longer draws what was captured.";

/// What one of the page's programs has been given.
#[derive(Default)]
struct Given {
    shaders: StageMap<String>,
    /// The browser's reason, if it refused them and so runs older ones.
    refusal: Option<String>,
    held: Vec<(ObjectId, Uniforms)>,
}

pub struct Mirror {
    scene: PathBuf,
    /// Which of the session's loads the programs belong to.
    pub load: u64,
    /// By the names of the scene's objects.
    objects: BTreeMap<String, PageObject>,
    /// What the page gave each object when the scene was written. A value of the scene's that differs is the user's.
    captured: BTreeMap<String, Uniforms>,
    given: FxHashMap<ProgramId, Given>,
    /// The build whose shaders were last compared with those that were given.
    compared: Option<Arc<Analysis>>,
}

impl Mirror {
    /// A program that `earlier` does not know is taken to run what the saved files say.
    pub fn new(scene: PathBuf, objects: BTreeMap<String, PageObject>, load: u64, earlier: Option<Self>) -> Self {
        let mut given = earlier.filter(|it| it.load == load).map(|it| it.given).unwrap_or_default();
        let saved = Build::new(std::slice::from_ref(&scene), &Options::default(), &Disk);
        for (draw, name) in saved.objects() {
            if let Some(object) = objects.get(name) {
                let shaders = || webgl_source(&saved, draw).unwrap_or_default();
                given.entry(object.program).or_insert_with(|| Given { shaders: shaders(), ..Given::default() });
            }
        }
        let captured = objects.iter().map(|(name, object)| (name.clone(), object.values.clone())).collect();
        Self { scene, load, objects, captured, given, compared: None }
    }

    /// For the same scene, once the page has loaded again.
    pub fn after_load(self, objects: BTreeMap<String, PageObject>, load: u64) -> Self {
        Self { captured: self.captured, ..Self::new(self.scene, objects, load, None) }
    }

    /// Gives the reason if the page has not taken all of it. An error is the end of the session.
    pub fn show(&mut self, session: &Session, edits: &Edits) -> Result<Option<String>, Error> {
        match self.send(session, edits) {
            Ok(()) if self.objects.is_empty() => Ok(Some(NO_PROGRAMS.into())),
            Ok(()) => Ok(self.objects.values().find_map(|it| self.given.get(&it.program)?.refusal.clone())),
            // It is loading again, and will be given the edits once it has.
            Err(_) if session.is_open() && session.loads() != self.load => Ok(None),
            Err(error @ (Error::Page(_) | Error::Browser(_))) => Ok(Some(error.to_string())),
            Err(error) => Err(error),
        }
    }

    fn send(&mut self, session: &Session, edits: &Edits) -> Result<(), Error> {
        let analysis = &edits.entry.analysis;
        // A program's first draw, and what all its draws hold.
        let mut programs: FxHashMap<ProgramId, (DrawId, Vec<_>)> = FxHashMap::default();
        for (draw, name) in analysis.objects() {
            let (Some(object), Some(captured)) = (self.objects.get(name), self.captured.get(name)) else { continue };
            let (_, held) = programs.entry(object.program).or_insert((draw, Vec::new()));
            let values = users_values(edits, draw, captured);
            if !values.is_empty() {
                held.push((object.id, values));
            }
        }
        let is_new_build = !self.compared.as_ref().is_some_and(|last| Arc::ptr_eq(last, analysis));
        for (program, (first, held)) in programs {
            let given = self.given.entry(program).or_default();
            if is_new_build && let Some(shaders) = webgl_source(analysis, first) {
                given.swap(session, program, shaders)?;
            }
            if held != given.held {
                session.hold_uniforms(program, &held)?;
                given.held = held;
            }
        }
        self.compared = Some(analysis.clone());
        Ok(())
    }
}

/// A draw's values that are being tuned, or that have been changed in the scene.
fn users_values(Edits { entry, values }: &Edits, id: DrawId, captured: &Uniforms) -> Uniforms {
    let Some(prepared) = &entry.prepared else { return Uniforms::new() };
    let draw = &prepared.plan.passes[id.pass].draws[id.draw];
    let in_page = |name: &str| entry.analysis.uniform_name(id, name);
    let mut users = Uniforms::new();
    for (name, binding) in &draw.uniforms {
        let (Binding::Value(value), Some(name)) = (binding, in_page(name)) else { continue };
        // The scene has the shortest digits that give the same 32 bits.
        let is_same = |own: &Vec<f64>| own.iter().zip(value).all(|(own, value)| *own as f32 == *value as f32);
        if !captured.get(name).is_some_and(is_same) {
            users.insert(name.into(), value.clone());
        }
    }
    users.extend(draw.own_values(values).filter_map(|(name, value)| Some((in_page(name)?.to_owned(), value.clone()))));
    users
}

impl Given {
    fn swap(&mut self, session: &Session, program: ProgramId, shaders: StageMap<String>) -> Result<(), Error> {
        if shaders != self.shaders {
            self.refusal = match session.swap(program, &shaders) {
                Ok(()) => None,
                Err(Error::Shader(log)) => Some(log),
                Err(error) => return Err(error),
            };
            self.shaders = shaders;
        }
        Ok(())
    }
}
