//! `scene.ron`.

use super::{Embedded, Opening, embedded, pair};
use crate::dialect::initialisers::{ListForm, UniformList};
use crate::dialect::{Shaders, host_named};
use crate::plan::{Geometry, Plan, Stage, StageMap};
use crate::source::{Diagnostic, Place};
use crate::syntax::Snippet;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// The code of each file and part that has been asked for, and what is wrong with it. A capture's objects share a few.
type Selected = FxHashMap<(PathBuf, String), (Vec<Snippet>, Vec<Diagnostic>)>;

pub fn open(file: &Snippet, opening: &mut Opening) {
    let scene = crate::scene::load(&file.path, opening.preset.as_deref(), opening.files);
    opening.presets = scene.presets;
    opening.mappings = scene.mappings;
    opening.scene = Some(file.path.clone());
    opening.page = scene.page;
    opening.include_folders = scene.include_folders;
    opening.dependencies.extend(scene.files);
    opening.diagnostics.extend(scene.diagnostics);
    let mut selected = Selected::default();
    opening.plan = scene.plan.map(|mut plan| {
        opening.is_alone = plan.draws().count() == 1 && plan.draws().all(|(_, it)| !it.shaders.from.is_empty());
        plan.opaque |= take_shader_lab(&mut plan, opening);
        plan.map(|_, draw| {
            let named = &draw.shaders;
            let embedded = (!named.from.is_empty()).then(|| Embedded {
                paths: named.from.clone(),
                choice: named.parts.get(Stage::Fragment).cloned(),
                place: named.place.clone(),
            });
            let partner = |lone: &Path, opening: &mut Opening| {
                pair::partner(lone, opening).or_else(|| pair::partner(named.inherited.as_ref()?, opening))
            };
            let vertex = named.vertex.clone().or_else(|| {
                let wants_one = draw.geometry != Geometry::FullScreen || !named.stated.geometry;
                partner(named.fragment.as_ref().filter(|_| wants_one)?, opening)
            });
            let fragment = named.fragment.clone().or_else(|| partner(named.vertex.as_ref()?, opening));
            let mut paths = StageMap::pair(vertex, fragment);
            named.staging.files.iter().for_each(|(stage, path)| paths.insert(stage, Some(path.clone())));
            let read = paths.iter().filter_map(|(stage, path)| {
                Some((stage, code_of(path.as_ref()?, stage, named.parts.get(stage), &mut selected, opening)?))
            });
            let stages = read.collect();
            let host = named.dialect.as_deref().map(host_named).transpose().unwrap_or_else(|reason| {
                opening.diagnostics.push(Diagnostic::error(reason).at(named.dialect_place.clone()));
                None
            });
            draw.with_shaders(Shaders {
                name: named.name.clone(),
                stages,
                embedded,
                host: if paths.has(Stage::Compute) { Some(&crate::dialect::compute::Compute) } else { host },
                staging: named.staging.clone(),
                defines: named.defines.clone(),
                stated: named.stated,
                names: named.names.clone(),
                colours: named.colours.clone(),
                upright: named.upright.clone(),
                flip_stated: named.flip_stated.clone(),
                srgb_stated: named.srgb_stated.clone(),
                scene_object: Some(named.place.clone()),
                uniform_list: Some(UniformList {
                    place: named.place.clone(),
                    form: ListForm::SceneObject,
                    given: draw.uniforms.iter().map(|(name, _)| name.clone()).collect(),
                }),
                ..Shaders::default()
            })
        })
    });
    opening.sound =
        scene.sound.and_then(|path| opening.read(&path)).map(|code| crate::dialect::sound::draw(vec![code]));
    embedded::open_all(opening);
    crate::dialect::unity::unfold(opening);
    // People come for the shaders, so their tabs go first.
    opening.documents.rotate_left(1);
}

/// A ShaderLab file is unfolded with the scene's lights and the object's keywords, so its `from` is its shader.
/// True if there is one, whose picture is then opaque, as it is alone.
fn take_shader_lab(plan: &mut Plan<crate::scene::Shaders>, opening: &Opening) -> bool {
    let mut found = false;
    for named in plan.draws_mut().map(|draw| &mut draw.shaders) {
        if let [file] = &named.from[..]
            && opening.files.text(file).is_ok_and(|text| crate::dialect::unity::is_shader_lab(&text))
        {
            (named.fragment, found) = (named.from.pop(), true);
            let choice = named.parts.remove(Stage::Fragment);
            named.defines.extend(choice.and_then(|(title, _)| crate::dialect::unity::choice_macro(&title)));
        }
    }
    found
}

/// A stage's file, or the part of it that the scene names.
fn code_of(
    path: &Path,
    stage: Stage,
    part: Option<&(String, Place)>,
    selected: &mut Selected,
    opening: &mut Opening,
) -> Option<Vec<Snippet>> {
    let Some((name, place)) = part else { return Some(vec![opening.read_stage(path, stage)?]) };
    let file = opening.read(path)?;
    let (code, diagnostics) = selected.entry((path.into(), name.clone())).or_insert_with(|| {
        let selection = crate::dialect::named::select(&file, name, None, opening.files);
        opening.dependencies.extend(selection.dependencies);
        (selection.code, selection.diagnostics)
    });
    for diagnostic in diagnostics.iter().cloned() {
        let place = diagnostic.place.clone().unwrap_or_else(|| place.clone());
        opening.diagnostics.push(diagnostic.at(place));
    }
    (!code.is_empty()).then(|| code.clone())
}
