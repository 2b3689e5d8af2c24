//! The second step: trees, names and controls. Each distinct stage is parsed once.

mod assembly;
mod block_layout;
mod constants;
mod controls;
mod declared;
mod headings;
mod layout;
mod maths;
mod origins;
mod own_controls;
mod settings;
mod shaders;
mod store_uses;
mod stores;

pub use constants::set_constants;
pub use controls::{Control, ControlKind, Widget};
pub use origins::SceneEntry;
pub use shaders::Shader;

use super::numbers::Numbers;
use super::resolve::Resolved;
use super::{Build, Material, Options};
use crate::dialect::{self, Clues, Opening, Shaders};
use crate::plan::Plan;
use crate::source::{Diagnostic, Files, without_repeats};
use crate::syntax::{Symbol, SymbolKind, Unit};
use rustc_hash::FxHashSet;
use shaders::ShaderParser;
use std::path::PathBuf;

/// The build's `files` are left for the caller, who has the record of what was read.
pub fn analyse(resolved: Resolved) -> Build {
    let Resolved { mut opening, options, fits_grass, clues } = resolved;
    let files = opening.files;
    let mut parser = ShaderParser::new(clues, &options, files);
    let mut outline = opening.plan.take().map(|plan| layout::complete(plan, &options, &mut parser, &mut opening));
    outline.iter_mut().for_each(|outline| super::audio::apply(outline, &options, &mut opening));
    let mut plan = outline.map(|outline| materials(&outline, &options, &mut parser, &mut opening.diagnostics));
    let shaders = parser.finish();
    if let Some(plan) = &mut plan {
        assembly::settle(plan, &shaders, &mut opening.diagnostics);
        stores::settle(plan, &shaders, &mut opening.diagnostics);
    }
    let numbers = Numbers::of(shaders.iter().map(|shader| &*shader.unit));
    let finder = controls::Finder::new(&shaders, &numbers, &options, &opening);
    let mut controls = plan.as_mut().map(|plan| finder.find(plan)).unwrap_or_default();
    if opening.page.is_some() {
        // The rows of a page's arrays would bury the sliders.
        controls.sort_by_key(|it| it.shape().is_some_and(|shape| shape.components > 4));
    }

    let Opening { mut diagnostics, mut documents, mut dependencies, choices, scene, page, presets, mappings, .. } =
        opening;
    let opened = documents.clone();
    list_files(&shaders, files, &mut documents, &mut dependencies);
    put_users_files_first(&shaders, scene.as_ref(), &mut documents);
    // The field's land is drawn before the user's tufts, but is not what they came for.
    let is_on_field = options.on_grass && scene.is_none();
    if is_on_field {
        controls.sort_by_key(|it| it.place.as_ref().is_some_and(|place| !opened.contains(&place.path)));
    }
    let mut controllers = Default::default();
    if let Some(plan) = &mut plan {
        diagnostics.extend(super::motion::settle(plan, &shaders, &presets, &options));
        // Half-typed text may only seem to lack a control.
        let knows_all = shaders.iter().all(|it| it.unit.is_understood());
        let report = |found: Diagnostic| diagnostics.extend(knows_all.then_some(found));
        controllers = super::controllers::settle(plan, &shaders, &controls, mappings, &options, report);
    }
    let is_sound = !diagnostics.iter().any(Diagnostic::is_error) && shaders.iter().all(|it| it.unit.is_understood());
    if let Some(plan) = &plan
        && is_sound
    {
        diagnostics.extend(settings::check(plan, &shaders, &options));
        diagnostics.extend(super::audio::stand_in_notes(plan, &shaders, &options));
        offer_moves(plan, &shaders, &controls, &options, files, &mut diagnostics);
        for (_, draw) in plan.draws() {
            let units = draw.shaders.stages.values().map(|at| &*shaders[*at].unit);
            diagnostics.extend(units.clone().zip(units.skip(1)).flat_map(|(from, to)| unmatched_varyings(from, to)));
        }
    }
    let draws = || plan.iter().flat_map(Plan::draws);
    let seen = || draws().filter(|(id, _)| plan.as_ref().is_some_and(|plan| !plan.is_sound_pass(id.pass)));
    let first_of_the_users = || seen().find(|(_, draw)| draw.shaders.source.own_code.is_empty());
    let main_draw = if is_on_field { draws().last() } else { first_of_the_users() };
    let host = main_draw.map_or("", |(_, draw)| draw.shaders.source.host().title());
    Build {
        diagnostics: without_repeats(diagnostics),
        documents,
        dependencies,
        host,
        choices,
        fits_grass,
        scene,
        page,
        presets,
        controls,
        controllers,
        plan,
        shaders,
        numbers,
        files: Default::default(),
    }
}

fn materials(
    outline: &Plan<Shaders>,
    options: &Options,
    parser: &mut ShaderParser,
    diagnostics: &mut Vec<Diagnostic>,
) -> Plan<Material> {
    let mut plan = outline.map(|_, draw| {
        let clues = parser.clues(&draw.shaders);
        diagnostics.extend(draw.shaders.host().review(&clues, draw));
        diagnostics.extend(doubts(&draw.shaders, &clues, options));
        let stages = parser.add_stages(draw, diagnostics);
        draw.with_shaders(Material::new(draw, stages, &outline.buffers, options))
    });
    for pass in &mut plan.passes {
        pass.draws.sort_by_key(|draw| dialect::shading::is_drawn_last(draw, &draw.shaders.source));
    }
    plan
}

/// What a script leaves in doubt about the names that a draw's code uses, and that the options do not set.
fn doubts(shaders: &Shaders, clues: &Clues, options: &Options) -> Vec<Diagnostic> {
    if shaders.doubts.is_empty() {
        return Vec::new();
    }
    let tokens = clues.written.values().flat_map(|stage| &stage.code.tokens);
    let mut used: FxHashSet<&str> = tokens.map(|token| &*token.text).chain(clues.tested()).collect();
    let set = options.set.iter().map(|(name, _)| name).chain(options.textures.iter().map(|(name, _)| name));
    for name in set.chain(options.defines.iter().map(|(name, _)| name)) {
        used.remove(&**name);
    }
    shaders.doubts.iter().filter(|(name, _)| used.contains(&**name)).map(|(_, doubt)| doubt.clone()).collect()
}

/// Gives each warning about a uniform's initialiser its fix.
fn offer_moves(
    plan: &Plan<Material>,
    shaders: &[Shader],
    controls: &[Control],
    options: &Options,
    files: &dyn Files,
    diagnostics: &mut [Diagnostic],
) {
    let value_of = |name: &str| match &controls.iter().find(|it| it.name == name)?.kind {
        ControlKind::Uniform { default, .. } if options.set.iter().all(|(set, _)| set != name) => Some(default.clone()),
        _ => None,
    };
    let stages = plan
        .draws()
        .flat_map(|(_, draw)| draw.shaders.stages.values().map(|stage| (&*shaders[*stage].unit, &draw.shaders.source)));
    dialect::offer_moves(stages, &value_of, files, diagnostics);
}

/// Adds what the shaders include, or looked for in vain, and leaves each path once.
fn list_files(shaders: &[Shader], files: &dyn Files, documents: &mut Vec<PathBuf>, dependencies: &mut Vec<PathBuf>) {
    for code in shaders.iter().map(|shader| &shader.unit.code) {
        documents.extend(code.sources.0.iter().filter(|file| file.user).map(|file| file.path.clone()));
        dependencies.extend(code.directives.missing.iter().cloned());
    }
    let mut seen = FxHashSet::default();
    documents.retain(|path| seen.insert(path.clone()));
    // So that the build has the text of each. One that cannot be read has been reported.
    documents.iter().for_each(|path| _ = files.text(path));
    dependencies.extend(documents.iter().cloned());
    dependencies.sort();
    dependencies.dedup();
}

/// In a capture, the scene and the library's code would bury the user's own.
fn put_users_files_first(shaders: &[Shader], scene: Option<&PathBuf>, documents: &mut [PathBuf]) {
    let captured: FxHashSet<_> = shaders.iter().flat_map(|it| &it.unit.code.directives.captured).collect();
    if !captured.is_empty() {
        documents.sort_by_key(|path| (Some(path) == scene, captured.contains(path)));
    }
}

/// Some drivers link a varying that only the later stage has, and let it read anything.
fn unmatched_varyings(earlier: &Unit, later: &Unit) -> Vec<Diagnostic> {
    let outputs = earlier.tree.globals().filter(|(_, it)| it.kind == SymbolKind::Output);
    let written: FxHashSet<_> = outputs.map(|(_, it)| &it.name).collect();
    let is_matched_by_name =
        |it: &Symbol| !later.is_block(&it.ty) && !it.specifier.clone().any(|token| later.text(token) == "location");
    let mut found = Vec::new();
    for (id, input) in later.tree.globals().filter(|(_, it)| it.kind == SymbolKind::Input) {
        if later.reachable().contains(&id) && is_matched_by_name(input) && !written.contains(&input.name) {
            let message =
                format!("the {} shader has no varying `{}` for this one to read", earlier.stage.name(), input.name);
            found.extend(later.spelling(input.token).map(|place| Diagnostic::warning(message).at(place)));
        }
    }
    found
}
