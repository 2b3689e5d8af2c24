//! Finds the files for includes that name a DAT, by its path in the network.

use super::TouchDesigner;
use crate::dialect::hosts::includes::{Missing, can_be_quoted, missing, settle};
use crate::dialect::hosts::nearby::{entries, files_near};
use crate::dialect::{Clues, Host, Opening, Recipe, is_code};
use crate::source::{Diagnostic, Files, extension, file_name, folders_above};
use crate::syntax::{Glsl, Language, Role, Token, Type, builtins};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// How many files are read for what they declare.
const MOST_READ: usize = 256;

pub fn find(clues: &mut Clues, opening: &mut Opening) {
    let files = opening.files;
    let Some(shader) = clues.shaders.stages.values().flatten().next_back().map(|file| file.path.clone()) else {
        return;
    };
    if missing(clues).is_empty() {
        return;
    }
    let is_text = |path: &PathBuf| is_code(path) || matches!(&*extension(path), "txt" | "dat");
    let is_own = |path: &PathBuf| clues.shaders.stages.values().flatten().any(|file| file.path == *path);
    let near = files_near(&shader, &root_of(&shader, files), files);
    let candidates: Vec<_> = near.filter(|path| is_text(path) && can_be_quoted(path) && !is_own(path)).collect();
    settle(clues, files, |clues| {
        let missing = missing(clues);
        let by_name = |(name, _): &Missing| Some((name.clone(), named(name, &candidates)?.clone()));
        let found: Vec<_> = missing.iter().filter_map(by_name).collect();
        if found.is_empty() { by_content(clues, &missing, &candidates, opening) } else { found }
    });
}

/// The repository, or else the folder of the `.toe`, or else the shader's own.
fn root_of(shader: &Path, files: &dyn Files) -> PathBuf {
    let mut project = None;
    for folder in folders_above(shader) {
        let entries = entries(&folder, files);
        if entries.iter().any(|entry| file_name(entry) == ".git") {
            return folder;
        } else if project.is_none() && entries.iter().any(|entry| matches!(&*extension(entry), "toe" | "tox")) {
            project = Some(folder);
        }
    }
    project.unwrap_or_else(|| shader.with_file_name(""))
}

/// The nearest of those whose folders agree most with the DAT's path. Sync to File may add a number to the name.
fn named<'a>(dat: &str, candidates: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let dat = dat.to_lowercase();
    let (parents, name) = dat.rsplit_once('/').unwrap_or(("", &dat));
    let rank = |path: &Path| {
        let stem = path.file_stem()?.to_string_lossy().to_lowercase();
        let is_exact = stem == name || file_name(path).to_lowercase() == name;
        let number = stem.strip_prefix(name).and_then(|rest| rest.strip_prefix('_'));
        let folders = path.parent()?.iter().rev().zip(parents.rsplit('/'));
        let shared = folders.take_while(|(folder, parent)| folder.eq_ignore_ascii_case(parent)).count();
        (is_exact || number.is_some_and(|it| it.parse::<u32>().is_ok())).then_some((is_exact, shared))
    };
    // Of equals, the last is taken.
    candidates
        .iter()
        .rev()
        .filter_map(|path| Some((rank(path)?, path)))
        .max_by_key(|(rank, _)| *rank)
        .map(|(_, path)| path)
}

/// A DAT need not be called as its file is. One that the code takes nothing from is left out, as an empty path.
fn by_content(
    clues: &Clues,
    missing: &[Missing],
    candidates: &[PathBuf],
    opening: &mut Opening,
) -> Vec<(String, PathBuf)> {
    let Some((name, place)) = missing.first() else { return Vec::new() };
    let lacking = undeclared(clues, opening.files);
    let Some(first) = lacking.first() else {
        for (name, place) in missing {
            let message =
                format!("the DAT `{name}` has no file in this project; it is left out, since no name is missing");
            opening.diagnostics.push(Diagnostic::warning(message).at(place.clone()));
        }
        return missing.iter().map(|(name, _)| (name.clone(), PathBuf::new())).collect();
    };
    let unused = candidates.iter().filter(|path| clues.shaders.includes.iter().all(|(_, used)| used != *path));
    let counted = unused.take(MOST_READ).map(|path| (declared_in(path, &lacking, opening.files), path));
    // With one DAT missing, its file must have all the names. With more, each has some.
    let least = if missing.len() == 1 { lacking.len() } else { 1 };
    let best = counted.filter(|(count, _)| *count >= least).min_by_key(|(count, _)| std::cmp::Reverse(*count));
    let (message, found) = match best {
        Some((_, file)) => (
            format!(
                "no file is named after the DAT `{name}`, so {} is read, which has what the code lacks",
                file_name(file)
            ),
            vec![(name.clone(), file.clone())],
        ),
        None => (
            format!(
                "no file in this project is the DAT `{name}`, or declares `{first}`. Sync the DAT to a file, \
                 or name its file above this line: #pragma fescue include \"{name}\" \"FILE\""
            ),
            Vec::new(),
        ),
    };
    opening.diagnostics.push(Diagnostic::note(message).at(place.clone()));
    found
}

/// The names that neither the code, nor GLSL, nor the host declares.
fn undeclared(clues: &Clues, files: &dyn Files) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (stage, _) in clues.shaders.stages.iter() {
        let wrapping = TouchDesigner.wrap(stage, clues);
        let unit =
            Recipe::new(&clues.shaders, stage, &TouchDesigner, wrapping, clues.environment.clone()).read(files, &[]);
        let free = unit.code.tokens.iter().zip(&unit.tree.roles).filter(|(_, role)| **role == Role::Free);
        let is_built_in = |name: &str| {
            builtins::function(name).is_some() || name.starts_with("gl_") || Glsl.variable(name) != Type::Unknown
        };
        names.extend(free.map(|(token, _)| token.text.to_string()).filter(|name| !is_built_in(name)));
        names.extend(unit.tree.function_named("main").is_none().then(|| "main".into()));
    }
    names
}

/// How many of the names a file declares outside its functions. A shader of its own counts for none.
fn declared_in(path: &Path, names: &BTreeSet<String>, files: &dyn Files) -> usize {
    let tokens: Vec<_> = Token::generated(&files.text(path).unwrap_or_default()).collect();
    let (mut depth, mut declared) = (0, BTreeSet::new());
    for pair in tokens.windows(2) {
        depth += i32::from(pair[0].is("{") || pair[0].is("(")) - i32::from(pair[0].is("}") || pair[0].is(")"));
        if depth == 0 && pair[0].is_word() && (names.contains(&*pair[1].text) || pair[1].is("main")) {
            declared.insert(&*pair[1].text);
        }
    }
    if declared.contains("main") && !names.contains("main") { 0 } else { declared.len() }
}
