//! From paths and options to a [`Plan`]: the one road that the window and the command line share.
//!
//! There are three steps, each with a plain result. `resolve` finds what to run. `analyse` parses it, and gives a
//! [`Build`], which answers questions about the code. `emit` makes the plan for a [`Variant`] of a build, and its
//! result explains the engine's faults in the user's own files.

mod analyse;
mod as_scene;
mod audio;
mod controllers;
mod emit;
mod lines;
mod locate;
mod material;
mod missing_include;
mod motion;
mod numbers;
mod options;
mod pace;
mod parts;
mod profile;
mod resolve;
mod scene_objects;
mod selection;
mod slots;
mod sound;
pub mod trace;
mod watch;

pub use analyse::{Control, ControlKind, SceneEntry, Widget};
pub use controllers::{Controllers, Target, TargetError};
pub use emit::{Prepared, Variant};
pub use lines::Lines;
pub use locate::{Probe, ProbeInfo, Subject};
pub use numbers::{LiveNumbers, Number, NumberGroup};
pub use options::Options;
pub use profile::{FunctionCost, LineCost, ObjectCost, PassCost, Profile};
pub use scene_objects::ObjectFacts;

use crate::dialect::HOSTS;
use crate::plan::{DrawId, Plan, Stage, StageMap};
use crate::source::{Diagnostic, Files, Place, ReadOnce, Snapshot};
use crate::syntax::{Snippet, Unit};
use analyse::Shader;
use material::Material;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The analysed shaders of a project. It never changes; make it off the window's thread.
#[derive(Default)]
pub struct Build {
    /// Found without the driver. With an error among them, there is nothing to run.
    pub diagnostics: Vec<Diagnostic>,
    /// The user's text files, the main ones first and includes after: the editor's tabs.
    pub documents: Vec<PathBuf>,
    /// Every path whose change or appearance matters, missing ones included: what to watch.
    pub dependencies: Vec<PathBuf>,
    /// The host's title, for the status bar.
    pub host: &'static str,
    /// The names of a page's shader pairs, or of the things in a folder, when there are several.
    pub choices: Vec<String>,
    /// Whether [`Options::on_grass`] is worth offering.
    pub fits_grass: bool,
    /// The scene file, if there is one.
    pub scene: Option<PathBuf>,
    /// Where that scene was captured from.
    pub page: Option<crate::scene::Page>,
    pub presets: crate::scene::Presets,
    /// In source order, vertex shader first.
    pub controls: Vec<Control>,
    pub controllers: Controllers,
    plan: Option<Plan<Material>>,
    /// Each distinct stage once, in the scene's order.
    shaders: Vec<Shader>,
    numbers: numbers::Numbers,
    /// The user's files, as they were read.
    files: Snapshot,
}

/// One draw, as the user knows it.
pub struct Object<'a> {
    pub name: Option<&'a str>,
    /// The first token in the file that ends its fragment shader, or else its vertex shader.
    pub code: Place,
    /// Not all of its code is a captured library's.
    pub is_users: bool,
}

/// The `--dialect` names with their titles.
pub fn dialects() -> Vec<(&'static str, &'static str)> {
    HOSTS.iter().map(|host| (host.name(), host.title())).collect()
}

impl Build {
    pub fn new(paths: &[PathBuf], options: &Options, files: &dyn Files) -> Self {
        let files = ReadOnce::new(files);
        let build = analyse::analyse(resolve::resolve(paths, options, &files));
        Self { files: files.into_snapshot(), ..build }
    }

    /// Whether there is a plan to give to the driver.
    pub fn can_run(&self) -> bool {
        self.plan.is_some() && !self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Whether the front end found no error, and followed all of the text.
    pub fn is_sound(&self) -> bool {
        self.can_run() && self.units().all(Unit::is_understood)
    }

    /// `None` when an error leaves nothing to run.
    pub fn prepare(&self, variant: &Variant) -> Option<Prepared> {
        emit::emit(self, variant)
    }

    /// The generated GLSL of each stage that the user wrote, laid out for reading, with a title.
    pub fn generated(&self) -> Vec<(String, String)> {
        self.shaders.iter().filter_map(emit::listing).collect()
    }

    /// Whether it is one shader that has no `main`, nor the function that its host's `main` calls, as an include has none.
    pub fn lacks_main(&self) -> bool {
        let mut written = self.shaders.iter().filter(|shader| !shader.recipe.code.is_empty());
        let (Some(only), None) = (written.next(), written.next()) else { return false };
        let is_only_called = |entry: &&str| only.unit.code.tokens.iter().filter(|token| token.is(entry)).count() == 1;
        !only.unit.mentions("main") || only.recipe.wrapping.epilogue_sees.iter().any(is_only_called)
    }

    /// Whether it may come out differently once [`Options::extensions`] are known.
    pub fn tests_extensions(&self) -> bool {
        self.units().any(|unit| unit.code.directives.tests_extensions())
    }

    /// The uniforms that nothing sets, and so are 0.
    pub fn unset_uniforms(&self) -> Vec<String> {
        let is_zero = |control: &&Control| match &control.kind {
            ControlKind::Uniform { default, .. } => control.follows.is_none() && default.iter().all(|it| *it == 0.0),
            _ => false,
        };
        self.controls.iter().filter(is_zero).map(|control| control.name.clone()).collect()
    }

    /// The size that the scene gives its picture.
    pub fn size(&self) -> Option<[u32; 2]> {
        self.plan.as_ref()?.size
    }

    /// Each distinct stage, parsed.
    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.shaders.iter().map(|shader| &*shader.unit)
    }

    fn material(&self, draw: DrawId) -> Option<&Material> {
        Some(&self.plan.as_ref()?.passes.get(draw.pass)?.draws.get(draw.draw)?.shaders)
    }

    /// What a draw is called, and where the user's code for it starts.
    pub fn object(&self, draw: DrawId) -> Option<Object<'_>> {
        let source = &self.material(draw)?.source;
        let units = self.units_of(draw)?;
        let start = |library: bool| {
            units.values().rev().find_map(|unit| {
                let mut spans = (0..unit.code.tokens.len()).rev().filter_map(|token| unit.user_span(token));
                let file = spans.find(|span| unit.code.is_captured(*span) == library)?.file;
                let first =
                    (0..unit.code.tokens.len()).filter_map(|token| unit.user_span(token)).find(|it| it.file == file);
                unit.code.sources.place(first?)
            })
        };
        let own = start(false);
        Some(Object { name: source.name.as_deref(), is_users: own.is_some(), code: own.or_else(|| start(true))? })
    }

    /// The draws that the scene gives names to.
    pub fn objects(&self) -> impl Iterator<Item = (DrawId, &str)> {
        self.plan.iter().flat_map(Plan::draws).filter_map(|(id, it)| Some((id, it.shaders.source.name.as_deref()?)))
    }

    /// What a draw's code calls a uniform of the plan, which may have been renamed. `None` if it has no such uniform.
    pub fn uniform_name(&self, draw: DrawId, in_plan: &str) -> Option<&str> {
        let material = self.material(draw)?;
        let mut slots = material.stages.values().flat_map(|at| &self.shaders[*at].slots);
        slots.find(|slot| slot.glsl == in_plan).map(|slot| &*slot.name)
    }

    /// The parsed stages of one draw.
    pub fn units_of(&self, draw: DrawId) -> Option<StageMap<&Unit>> {
        let material = self.material(draw)?;
        Some(material.stages.map(|_, at| &*self.shaders[*at].unit))
    }

    /// The user's files that `#include` leads to, whole. What a capture's wrappers name are shaders, and not includes.
    pub fn included(&self) -> BTreeSet<&PathBuf> {
        let mut paths = BTreeSet::new();
        for directives in self.units().map(|unit| &unit.code.directives) {
            let parts: FxHashSet<_> = directives.parts.iter().map(|(span, _)| span).collect();
            let whole = directives.included.iter().filter(|(_, span, _)| !parts.contains(span));
            paths.extend(whole.filter_map(|(.., path)| path.as_ref()));
        }
        paths
    }

    /// The files that hold a library's code, as a capture saved it.
    pub fn captured(&self) -> BTreeSet<&PathBuf> {
        self.units().flat_map(|unit| &unit.code.directives.captured).collect()
    }

    /// All of the user's shader code: includes whole, and of a page only its scripts.
    pub fn snippets(&self) -> Vec<Snippet> {
        let included = self.included().into_iter().filter_map(|path| Some(Snippet::whole(path, self.text(path)?)));
        let parts = self.units().flat_map(|unit| &unit.code.directives.parts).map(|(_, code)| code);
        self.shaders.iter().flat_map(|shader| &shader.recipe.code).chain(parts).cloned().chain(included).collect()
    }

    /// The files that hold each draw's vertex shader and fragment shader, where the host does not supply them.
    pub fn stage_files(&self) -> impl Iterator<Item = [Option<&Path>; 2]> {
        self.materials().map(|it| Stage::PAIR.map(|stage| it.source.code(stage).last().map(|snippet| &*snippet.path)))
    }

    /// The files of every stage.
    pub fn shader_files(&self) -> impl Iterator<Item = &Path> {
        self.materials().flat_map(|it| it.source.stages.values()).filter_map(|code| Some(&*code.last()?.path))
    }

    /// The names of the storage buffers.
    pub fn storage(&self) -> impl Iterator<Item = &str> {
        self.plan.iter().flat_map(|plan| &plan.storage).map(|storage| storage.name.as_str())
    }

    /// The uniforms, samplers and attributes that the scene names, and where.
    pub fn scene_names(&self) -> impl Iterator<Item = &(String, Place)> {
        self.materials().flat_map(|it| &it.source.names)
    }

    /// The text that places in this file refer to.
    pub fn text(&self, path: &Path) -> Option<Arc<str>> {
        self.files.get(path).cloned()
    }

    /// The same, borrowed.
    pub fn text_ref(&self, path: &Path) -> Option<&str> {
        self.files.get(path).map(|text| &**text)
    }

    fn quote(&self, place: &Place) -> &str {
        self.text_ref(&place.path).and_then(|text| text.get(place.range.clone())).unwrap_or_default()
    }

    fn materials(&self) -> impl Iterator<Item = &Material> {
        self.plan.iter().flat_map(Plan::draws).map(|(_, draw)| &draw.shaders)
    }
}

#[cfg(test)]
mod tests;
