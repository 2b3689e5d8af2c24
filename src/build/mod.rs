//! From paths and options to a [`Plan`]: the one road that the window and the command line share.
//!
//! A [`Build`] holds the parsed shaders and answers questions about them. [`Build::prepare`] makes
//! the plan for a [`Variant`], and its result explains the engine's faults in the user's own files.

mod bindings;
mod controls;
mod explain;
mod locate;
mod log;
mod numbers;
mod outline;
mod pace;
mod prepare;
mod selection;
mod sites;
mod watch;

pub use controls::{Control, ControlKind, Widget};
pub use locate::{Probe, ProbeInfo, Subject};
pub use numbers::{LiveNumbers, Number, NumberGroup};
pub use outline::Options;
pub use prepare::{Prepared, Variant};

use crate::dialect::{HOSTS, Opening, Recipe, Shaders};
use crate::plan::{Binding, Plan};
use crate::source::{Diagnostic, Files, MemoryFiles, Place, ReadOnce};
use crate::syntax::{Injection, Snippet, Unit};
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
    /// The names of a page's shader pairs, when it has several.
    pub choices: Vec<String>,
    /// Whether [`Options::on_grass`] is worth offering.
    pub fits_grass: bool,
    /// The scene file, if there is one.
    pub scene: Option<PathBuf>,
    /// In source order, vertex shader first.
    pub controls: Vec<Control>,
    plan: Option<Plan<Pair>>,
    /// Each distinct stage once, in the scene's order.
    shaders: Vec<Shader>,
    /// The user's text as it was read.
    texts: MemoryFiles,
    set: Vec<(String, Vec<f64>)>,
    tied: Vec<(String, Binding)>,
    numbers: numbers::Numbers,
}

/// A draw's stages, as indices into [`Build::shaders`].
#[derive(Clone)]
struct Pair {
    stages: [usize; 2],
    source: Shaders,
}

struct Shader {
    recipe: Recipe,
    unit: Arc<Unit>,
}

/// The `--dialect` names with their titles.
pub fn dialects() -> Vec<(&'static str, &'static str)> {
    HOSTS.iter().map(|host| (host.name(), host.title())).collect()
}

impl Build {
    pub fn new(paths: &[PathBuf], options: &Options, files: &dyn Files) -> Self {
        let files = &ReadOnce::new(files);
        let mut build = Self { set: options.set.clone(), tied: options.tied.clone(), ..Self::default() };
        build.plan = build.outline(paths, options, files);
        build.gather_files(files);
        build.numbers = numbers::Numbers::of(build.units());
        build.controls = build.find_controls();
        if build.diagnostics.iter().all(|it| !it.is_error()) && build.units().all(Unit::is_understood) {
            build.check_names(options);
            build.check_varyings();
        }
        build.order_draws();
        build.diagnostics = explain::without_repeats(std::mem::take(&mut build.diagnostics));
        build
    }

    /// Each distinct stage, parsed.
    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.shaders.iter().map(|shader| &*shader.unit)
    }

    /// The user's files that `#include` leads to.
    pub fn included(&self) -> BTreeSet<&PathBuf> {
        self.units().flat_map(|unit| &unit.code.directives.included).filter_map(|(.., path)| path.as_ref()).collect()
    }

    /// All of the user's shader code: includes whole, and of a page only its scripts.
    pub fn snippets(&self) -> Vec<Snippet> {
        let included = self.included().into_iter().filter_map(|path| Some(Snippet::whole(path, self.text(path)?)));
        self.shaders.iter().flat_map(|shader| shader.recipe.code.iter().cloned()).chain(included).collect()
    }

    /// The files that hold each draw's vertex shader and fragment shader, where the host does not supply them.
    pub fn stage_files(&self) -> impl Iterator<Item = [Option<&Path>; 2]> {
        let draws = self.plan.iter().flat_map(Plan::draws).map(|(_, draw)| &draw.shaders.source);
        draws.map(|it| [&it.vertex, &it.fragment].map(|code| code.last().map(|snippet| &*snippet.path)))
    }

    /// The uniforms, samplers and attributes that the scene names, and where.
    pub fn scene_names(&self) -> impl Iterator<Item = &(String, Place)> {
        self.plan.iter().flat_map(Plan::draws).flat_map(|(_, draw)| &draw.shaders.source.names)
    }

    /// The text that places in this file refer to.
    pub fn text(&self, path: &Path) -> Option<Arc<str>> {
        self.texts.0.get(path).cloned()
    }

    fn quote(&self, place: &Place) -> &str {
        self.texts.0.get(&place.path).and_then(|text| text.get(place.range.clone())).unwrap_or_default()
    }

    /// Adds a stage, unless another draw has the very same.
    fn add_shader(&mut self, recipe: Recipe, files: &dyn Files) -> usize {
        if let Some(known) = self.shaders.iter().position(|shader| shader.recipe == recipe) {
            return known;
        }
        let unit = self.read(&recipe, files, &[]);
        // A fault that shows only in the host's code still comes from this shader.
        let top = recipe.code.last().map(|code| code.place(0..0));
        // Whatever else is wrong after a tag follows from it.
        let faults = Opening::stray_markup(&unit).map_or_else(|| unit.code.diagnostics.clone(), |error| vec![error]);
        self.diagnostics.extend(faults.iter().map(|it| it.clone().at(it.place.clone().or(top.clone()))));
        if let (Some(first), []) = (recipe.code.last(), &faults[..]) {
            self.diagnostics.extend(recipe.host.remarks(&unit));
            if unit.is_understood() && unit.tree.function_named("main").is_none() {
                let stage = recipe.stage.name();
                self.diagnostics
                    .push(Diagnostic::error(format!("this {stage} shader has no `void main()`")).at(first.place(0..0)));
            }
        }
        self.shaders.push(Shader { recipe, unit: Arc::new(unit) });
        self.shaders.len() - 1
    }

    fn read(&self, recipe: &Recipe, files: &dyn Files, injections: &[Injection]) -> Unit {
        controls::set_constants(recipe.read(files, injections), &self.set)
    }

    fn gather_files(&mut self, files: &dyn Files) {
        for unit in self.shaders.iter().map(|shader| &shader.unit) {
            for file in unit.code.sources.0.iter().filter(|file| file.user) {
                self.texts.0.insert(file.path.clone(), file.text.clone());
                self.documents.push(file.path.clone());
            }
            self.dependencies.extend(unit.code.directives.missing.iter().cloned());
        }
        let mut seen = BTreeSet::new();
        self.documents.retain(|path| seen.insert(path.clone()));
        for path in &self.documents {
            if let (false, Ok(text)) = (self.texts.0.contains_key(path), files.text(path)) {
                self.texts.0.insert(path.clone(), text);
            }
        }
        seen.extend(self.dependencies.drain(..));
        self.dependencies = seen.into_iter().collect();
    }

    /// What a scene says to blend is drawn over the rest. A host's own blending moves nothing.
    fn order_draws(&mut self) {
        for pass in self.plan.iter_mut().flat_map(|plan| &mut plan.passes) {
            pass.draws.sort_by_key(|draw| draw.shaders.source.stated.blend && draw.state.blend.is_some());
        }
    }
}

#[cfg(test)]
mod tests;
