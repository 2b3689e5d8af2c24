//! Shaders and materials in JavaScript or TypeScript. The script is read, and never run.

mod constants;
mod eval;
mod formula;
mod harvest;
mod live;
mod material;
pub mod origins;
pub mod parse;
mod paths;
mod pictures;
pub mod sketch;
pub mod stack;
mod uniforms;
mod value;

use super::Opening;
use super::choice::Pairs;
use super::page::Block;
use crate::dialect::{Shaders, three_project};
use crate::source::{Files, extension};
use crate::syntax::{Selection, Snippet};
use regex::Regex;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::LazyLock;

/// In the order in which an import that has none is given them.
pub const EXTENSIONS: [&str; 8] = ["js", "ts", "jsx", "tsx", "mjs", "cjs", "mts", "cts"];
const MOST_SHADERS: usize = 2000;
const NONE_FOUND: &str =
    "no shader here: there is no <script type=\"x-shader/x-fragment\">, nor a string that holds a `void main()`";
const ONLY_PATCHES: &str = "no whole shader here: `onBeforeCompile` only patches one of three.js's own";

static ENTRY_POINT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"void\s+main|vec4\s+transition").expect("a valid pattern"));

/// A script element, or the whole of a script's file.
pub struct Script {
    pub id: String,
    pub role: Role,
    /// A file's extension, or an element's `lang`.
    pub language: String,
    /// An element's `src`.
    pub source: Option<String>,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Module,
    /// It shares its top level with the page's other scripts.
    Classic,
    /// A file with no page. It is a module, unless its code shows it to be a classic script.
    Alone,
    /// It is not JavaScript.
    Data,
}

impl Script {
    pub fn whole(file: &Snippet) -> Self {
        let (language, range) = (extension(&file.path), file.range.clone());
        Self { id: String::new(), role: Role::Alone, language, source: None, range }
    }
}

pub fn open(file: &Snippet, opening: &mut Opening) {
    if !sketch::open_within_page(file, opening) {
        open_scripts(file, &[Script::whole(file)], &[], opening);
    }
}

/// The shader that the scripts make of the string whose entry point lies within these bytes.
pub fn evaluated(file: &Snippet, scripts: &[Script], files: &dyn Files, within: Range<usize>) -> Option<Selection> {
    let revision = three_project::CURRENT;
    let read = stack::with_room_for(&file.text, files, move |files, stack| {
        let outcome = eval::evaluate(&eval::Environment { files, file, scripts, revision, stack });
        let (_, string) = outcome.strings.range(within.start as u32..within.end as u32).next()?;
        let found = harvest::found(&outcome, &value::Value::Text(string.text.clone()), None)?;
        let diagnostics = found.problem.into_iter().collect();
        Some(Selection { code: found.code, diagnostics, dependencies: outcome.dependencies })
    });
    read.ok()?
}

/// All that the scripts make. `revision` is three.js's.
fn read(
    file: &Snippet,
    scripts: &[Script],
    blocks: &[Block],
    files: &dyn Files,
    revision: Option<u32>,
) -> std::io::Result<harvest::Harvest> {
    let revision = revision.unwrap_or(three_project::CURRENT);
    stack::with_room_for(&file.text, files, |files, stack| {
        let outcome = eval::evaluate(&eval::Environment { files, file, scripts, revision, stack });
        harvest::harvest(outcome, blocks, revision)
    })
}

/// Opens the chosen one of the materials that the scripts make, and of the shaders that are in no material.
pub fn open_scripts(file: &Snippet, scripts: &[Script], blocks: &[Block], opening: &mut Opening) {
    let project = three_project::find(&file.path, opening);
    let harvest = match read(file, scripts, blocks, opening.files, project.revision) {
        Ok(harvest) => harvest,
        Err(error) => return opening.refuse(&file.path, &format!("it is too large to read as a script: {error}")),
    };
    opening.dependencies.extend(harvest.dependencies);
    if let Some(sketch) = harvest.sketch {
        opening.diagnostics.extend(harvest.diagnostics);
        return sketch.open(opening);
    }
    let mut materials = harvest.materials;
    let is_too_many = harvest.shaders.len().max(materials.len()) > MOST_SHADERS;
    let pairs = Pairs::new(harvest.shaders);
    let loose: Vec<_> = pairs.choices().collect();
    let names: Vec<_> =
        materials.iter().map(|it| it.names.clone()).chain(loose.iter().map(|(_, it)| vec![it.name.clone()])).collect();
    if is_too_many {
        opening.refuse(&file.path, &format!("it passes the limit of {MOST_SHADERS} shaders"));
    } else if names.is_empty() {
        opening.refuse(&file.path, if file.text.contains("onBeforeCompile") { ONLY_PATCHES } else { NONE_FOUND });
    } else if opening.choice.min(names.len() - 1) < materials.len() {
        materials.swap_remove(opening.choice.min(names.len() - 1)).open(opening);
    } else {
        let (leader, _) = loose[opening.choice.min(names.len() - 1) - materials.len()];
        let mut shaders = Shaders::default();
        for found in pairs.pair(leader) {
            shaders.stages.insert(found.stage, found.code.clone());
            opening.diagnostics.extend(found.problem.clone());
        }
        opening.take_bare(shaders);
    }
    if names.len() > 1 && !is_too_many {
        opening.choices = titles(&names);
    }
    opening.diagnostics.extend(harvest.diagnostics);
}

/// For each choice, the first of its names that no other has.
fn titles(names: &[Vec<String>]) -> Vec<String> {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for name in names.iter().flatten() {
        *counts.entry(name).or_default() += 1;
    }
    let title = |(index, own): (usize, &Vec<String>)| {
        let telling = own.iter().find(|name| !name.is_empty() && counts[name.as_str()] == 1);
        telling.cloned().unwrap_or_else(|| format!("Shader {}", index + 1))
    };
    names.iter().enumerate().map(title).collect()
}
