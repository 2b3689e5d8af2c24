//! Picks the materials and the shaders out of all that a script has made.

use super::MOST_SHADERS;
use super::eval::{GROWTH_LIMIT, Outcome, entry_point};
use super::material::{self, Material};
use super::sketch::Sketch;
use super::value::{Doubt, Kind, Object, ObjectId, Value};
use crate::dialect::formats::choice::{Found, is_shader, stage_of};
use crate::dialect::formats::page::Block;
use crate::dialect::formats::text::Text;
use crate::plan::Stage;
use crate::source::Diagnostic;
use oxc_span::Span;
use regex::Regex;
use rustc_hash::FxHashSet;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::LazyLock;

/// What three.js and other libraries call a material's stages.
const STAGE_KEYS: [(Stage, [&str; 4]); 2] = [
    (Stage::Vertex, ["vertexShader", "vertex", "vert", "vs"]),
    (Stage::Fragment, ["fragmentShader", "fragment", "frag", "fs"]),
];
/// How deep the script's own chunks may include each other.
const CHUNK_LEVELS: usize = 8;

pub struct Harvest {
    pub materials: Vec<Material>,
    pub shaders: Vec<Found>,
    pub sketch: Option<Sketch>,
    pub dependencies: Vec<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
}

/// An object that has shaders.
struct Candidate<'a> {
    object: &'a Object,
    stages: Vec<(Stage, Value)>,
    /// Where its stages spell their entry points.
    entry_points: Vec<u32>,
}

pub fn harvest(outcome: Outcome, blocks: &[Block], revision: u32) -> Harvest {
    let is_here = |position: u32| outcome.sources.file_at(position).0 == 0;
    let mut candidates = candidates(&outcome);
    let taken: FxHashSet<u32> = candidates.iter().flat_map(|it| it.entry_points.iter().copied()).collect();
    let mut shaders = loose_shaders(&outcome, blocks, &taken);

    // What other files make is shown only where this one has nothing of its own, as a page that only loads a script.
    let is_ours = |it: &Candidate| is_here(it.object.span.start) || it.entry_points.iter().copied().any(is_here);
    if candidates.iter().any(is_ours) || shaders.iter().any(|it| is_here(it.at as u32)) {
        candidates.retain(is_ours);
    }
    if !candidates.is_empty() || shaders.iter().any(|it| is_here(it.at as u32)) {
        shaders.iter_mut().for_each(|it| it.is_taken |= !is_here(it.at as u32));
    }
    candidates.sort_by_key(|it| it.object.span.start);

    let mut materials: Vec<Material> = Vec::new();
    for same_place in candidates.chunk_by(|a, b| a.object.span == b.object.span) {
        let first = materials.len();
        // A loop may make any number of materials, of which a few show all that there is to see.
        for candidate in same_place.iter().take(if materials.len() > MOST_SHADERS { 0 } else { 32 }) {
            let stages = candidate.stages.iter().filter_map(|(stage, code)| found(&outcome, code, Some(*stage)));
            let material = material::read(&outcome, candidate.object, stages.collect(), revision);
            if !materials[first..].iter().any(|known| known.looks_like(&material)) {
                materials.push(material);
            }
        }
    }
    let sketch = outcome.sketch.as_ref().and_then(|record| Sketch::read(&outcome, record));
    Harvest { materials, shaders, sketch, dependencies: outcome.dependencies, diagnostics: outcome.diagnostics }
}

fn text_of(value: &Value) -> Option<&Rc<Text>> {
    if let Value::Text(text) = value.likely() { Some(text) } else { None }
}

fn candidates(outcome: &Outcome) -> Vec<Candidate<'_>> {
    let mut all = Vec::new();
    for (id, object) in outcome.heap.0.iter().enumerate().skip(1) {
        if !matches!(object.kind, Kind::Plain | Kind::Material | Kind::MaterialClass)
            || outcome.spent.contains(&ObjectId(id))
        {
            continue;
        }
        let code = |keys: &[&str]| {
            keys.iter().map(|key| object.get(key)).find(|it| text_of(it).is_some_and(|it| !it.text.trim().is_empty()))
        };
        let stages: Vec<_> = STAGE_KEYS.iter().filter_map(|(stage, keys)| Some((*stage, code(keys)?))).collect();
        let entry_points: Vec<_> = stages.iter().filter_map(|(_, code)| entry_point(text_of(code)?)).collect();
        // An object with one shader and no values may be a module, or a list of shaders that are paired by name.
        let is_definition =
            entry_points.len() == 2 || (!entry_points.is_empty() && object.property("uniforms").is_some());
        if is_definition || (object.kind != Kind::Plain && !stages.is_empty()) {
            all.push(Candidate { object, stages, entry_points });
        }
    }
    // A function that was tried with no arguments shows its material better where something turned out to call it.
    let is_premature = |it: &Candidate| it.object.trial.is_some_and(|function| outcome.called.contains(&function));
    let settled: FxHashSet<Span> = all.iter().filter(|it| !is_premature(it)).map(|it| it.object.span).collect();
    all.retain(|it| !is_premature(it) || !settled.contains(&it.object.span));
    // A definition is no choice beside the materials that are made from it, nor a bare pair beside one with values.
    let rank = |it: &Candidate| (it.object.kind == Kind::Material, it.object.property("uniforms").is_some());
    let ranked: FxHashSet<_> = all.iter().map(|it| (it.entry_points.last().copied(), rank(it))).collect();
    all.retain(|it| {
        let mut better = [(true, true), (false, true)].into_iter().filter(|other| *other > rank(it));
        !better.any(|other| ranked.contains(&(it.entry_points.last().copied(), other)))
    });
    all
}

/// Each whole shader in a string or a script element.
fn loose_shaders(outcome: &Outcome, blocks: &[Block], taken: &FxHashSet<u32>) -> Vec<Found> {
    let mut shaders = Vec::new();
    for (position, string) in outcome.strings.iter().filter(|(_, it)| is_shader(&it.text.text)) {
        if let Some(found) = found(outcome, &Value::Text(string.text.clone()), None) {
            shaders.push(Found { at: *position as usize, is_taken: taken.contains(position), ..found });
        }
    }
    // Where a script has read an element, and perhaps added to it, the string stands for the element.
    let mut read = Vec::new();
    for block in blocks {
        let range = &block.code.range;
        let next = shaders.partition_point(|it| it.at < range.start);
        let string = shaders.get_mut(next).filter(|it| it.at < range.end);
        let plain = Found {
            name: block.id.clone(),
            stage: block.stage,
            code: vec![block.code.clone()],
            at: range.start,
            problem: None,
            is_taken: false,
        };
        match string {
            Some(string) if string.problem.is_some() => {
                *string = Found { at: string.at, is_taken: string.is_taken, ..plain }
            }
            Some(string) => *string = Found { name: plain.name, stage: plain.stage, ..string.clone() },
            None => read.push(plain),
        }
    }
    shaders.extend(read);
    shaders
}

/// A string as a stage's code. The code tells the stage where no material does.
pub fn found(outcome: &Outcome, value: &Value, stage: Option<Stage>) -> Option<Found> {
    let mut text = with_own_chunks(outcome, text_of(value)?);
    if let Value::Guess(guess) = value {
        text.guessed = text.guessed.or((guess.doubt == Doubt::Depends).then_some(guess.span));
    }
    let string = entry_point(&text).and_then(|position| outcome.strings.get(&position));
    let name = string.map(|it| it.name.to_string()).unwrap_or_default();
    let unknown = text.unknown.map(|span| {
        let message = match outcome.grown > GROWTH_LIMIT {
            true => format!("this script's strings pass their limit of {} MiB", GROWTH_LIMIT >> 20),
            false => {
                "only running the script could tell this part of the shader; write it out, or make it a constant".into()
            }
        };
        Diagnostic::error(message).at(outcome.sources.place(span))
    });
    let guessed = text.guessed.map(|span| {
        let message = "only running the script could tell which of its possible values this has; the first is used";
        Diagnostic::warning(message).at(outcome.sources.place(span))
    });
    let stage = stage.unwrap_or_else(|| stage_of(&text.text, &name, ""));
    let code = text.snippets(&outcome.sources);
    Some(Found { name, stage, code, at: 0, problem: unknown.or(guessed), is_taken: false })
}

/// The text with the chunks that the script has added to `THREE.ShaderChunk`, or replaced there.
fn with_own_chunks(outcome: &Outcome, text: &Text) -> Text {
    static INCLUDE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^[ \t]*#include +<([\w./]+)>").expect("a valid pattern"));
    let mut text = text.clone();
    let mut used = FxHashSet::default();
    for _ in 0..CHUNK_LEVELS {
        let mut changes = Vec::new();
        let mut size = text.text.len();
        let used_before = used.clone();
        for include in INCLUDE.captures_iter(&text.text) {
            let name = super::value::External { owner: "ShaderChunk".into(), name: include[1].into() };
            // A chunk that includes itself has been made from three.js's own of that name.
            if let Some(chunk) = outcome.patches.get(&name).and_then(text_of).filter(|_| !used_before.contains(&name)) {
                size += chunk.text.len();
                changes.extend((size <= GROWTH_LIMIT).then(|| (include.get_match().range(), Text::clone(chunk))));
                used.insert(name);
            }
        }
        if changes.is_empty() {
            break;
        }
        text = text.replaced(&changes);
    }
    text
}
