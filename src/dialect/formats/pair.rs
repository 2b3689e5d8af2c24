//! Shader files: a lone one, or a vertex and fragment pair, with any stages between them.

pub mod others;
mod siblings;

use super::{Opening, sections};
use crate::dialect::Shaders;
use crate::dialect::compute::Compute;
use crate::plan::Stage;
use crate::source::extension;
use crate::syntax::Snippet;
use crate::syntax::lexer::lex;
use std::path::{Path, PathBuf};

/// The words that name the two stages, as an extension or within a file's name. Longer ones first.
const STAGE_WORDS: [(&str, &str); 8] = [
    ("vertex", "fragment"),
    ("vertex", "pixel"),
    ("vertex", "frag"),
    ("vert", "frag"),
    ("vert", "pixel"),
    ("vsh", "fsh"),
    ("glslv", "glslf"),
    ("vs", "fs"),
];

/// Whether the extension leaves the stage to the rest of the name.
fn is_neutral(path: &Path) -> bool {
    matches!(&*extension(path), "glsl" | "txt" | "shader")
}

/// The stage that a file's name gives it, with each name that its partner may have.
fn by_name(path: &Path) -> Vec<(Stage, String)> {
    let written = path.file_name().unwrap_or_default().to_string_lossy();
    let name = written.to_ascii_lowercase();
    let sides = STAGE_WORDS
        .iter()
        .flat_map(|&(vertex, fragment)| [(Stage::Vertex, vertex, fragment), (Stage::Fragment, fragment, vertex)]);
    let found = sides.filter_map(|(stage, word, other)| {
        let at = name.rfind(word)?;
        let after = name[at + word.len()..].trim_start_matches("shader");
        let starts_word = !name[..at].ends_with(char::is_alphabetic)
            || (written[..at].ends_with(char::is_lowercase) && written[at..].starts_with(char::is_uppercase));
        let is_within = is_neutral(path) && starts_word && !after.starts_with(char::is_alphabetic);
        let (head, tail) = (&written[..at], &written[at + word.len()..]);
        (extension(path) == word || is_within)
            .then(|| (at, stage, format!("{head}{}{tail}", cased_like(&written[at..at + word.len()], other))))
    });
    // `movingVertex_fragment.glsl` is a fragment shader.
    let last = found.clone().map(|(at, ..)| at).max().max(siblings::geometry_word(&written));
    found.filter(|(at, ..)| Some(*at) == last).map(|(_, stage, name)| (stage, name)).collect()
}

/// A partner that does not exist yet is watched for under the name that its author would give it.
fn cased_like(model: &str, word: &str) -> String {
    match model.matches(char::is_uppercase).count() {
        0 => word.into(),
        1 => word[..1].to_uppercase() + &word[1..],
        _ => word.to_uppercase(),
    }
}

pub fn stage_by_name(path: &Path) -> Option<Stage> {
    others::by_name(path).or_else(|| by_name(path).first().map(|(stage, _)| *stage))
}

/// A vertex shader sets a position, or has its host do so. A fragment shader need not give itself away.
pub fn stage_by_code(code: &str) -> Option<Stage> {
    let stages = lex(code).filter_map(|(_, range)| match &code[range] {
        "gl_Position" | "csm_Position" | "mainSupport" | "project_vertex" | "isf_vertShaderInit" => Some(Stage::Vertex),
        "gl_FragColor" | "gl_FragData" | "gl_FragCoord" | "mainImage" => Some(Stage::Fragment),
        _ => None,
    });
    stages.min()
}

/// The names that the file of the other stage may have.
pub fn partner_names(path: &Path) -> Vec<String> {
    let found = by_name(path);
    let mut names: Vec<String> = found.iter().map(|(_, name)| name.clone()).collect();
    if !is_neutral(path) {
        // `vertex.vert` goes with `fragment.frag`.
        for (stage, name) in &found {
            let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
            let swapped = by_name(Path::new(&format!("{stem}.glsl"))).into_iter().filter(|(of, _)| of == stage);
            names.extend(swapped.map(|(_, name)| format!("{}{extension}", name.trim_end_matches("glsl"))));
        }
    }
    names
}

/// The file of the other stage, beside this one.
pub fn partner(path: &Path, opening: &mut Opening) -> Option<PathBuf> {
    let (names, folder) = (partner_names(path), path.parent()?);
    let found = first_listed(folder, &names, opening);
    if found.is_none() {
        opening.dependencies.extend(names.iter().map(|name| folder.join(name)));
    }
    found
}

/// The first of these names that a folder has, in any case.
fn first_listed(folder: &Path, names: &[String], opening: &Opening) -> Option<PathBuf> {
    let listed =
        opening.files.list(if folder.as_os_str().is_empty() { Path::new(".") } else { folder }).unwrap_or_default();
    let found = names.iter().find_map(|name| {
        listed.iter().filter_map(|entry| entry.file_name()).find(|entry| entry.eq_ignore_ascii_case(name))
    });
    found.map(|entry| folder.join(entry))
}

/// The shaders of some files: one from each, but for a lone file that holds both stages.
fn stages_of(mut files: Vec<Snippet>, opening: &mut Opening) -> Option<Vec<(Stage, Snippet)>> {
    let mut split: Vec<_> = files.iter().map(|file| sections::split(file, opening)).collect();
    if let [only] = &split[..] {
        let both = [Stage::Vertex, Stage::Fragment];
        if both.iter().all(|stage| only.iter().any(|it| it.stage == Some(*stage))) {
            let stages = Stage::ALL.into_iter().filter(|stage| only.iter().any(|it| it.stage == Some(*stage)));
            return Some(stages.map(|stage| (stage, sections::code_for(stage, only))).collect());
        } else if let Some(partner) = partner(&files[0].path, opening) {
            files.push(opening.read(&partner)?);
            split.push(sections::split(&files[1], opening));
        }
    }
    let stages = files.iter().zip(&split).map(|(file, sections)| {
        let by_code = || sections[0].stage.or_else(|| stage_by_code(sections[0].code.code()));
        let stage = stage_by_name(&file.path).or_else(by_code).unwrap_or(Stage::Fragment);
        (stage, sections::code_for(stage, sections))
    });
    Some(stages.collect())
}

/// The stage of a file that is not half of a pair.
fn other_stage(file: &Snippet) -> Option<Stage> {
    match stage_by_name(&file.path) {
        Some(stage) => Some(stage).filter(|stage| !Stage::PAIR.contains(stage)),
        None => others::by_code(file.code()).filter(|_| !sections::holds_both_stages(file.code())),
    }
}

/// With the stages that their names lead to.
fn all_stages(files: Vec<Snippet>, opening: &mut Opening) -> Option<Vec<(Stage, Snippet)>> {
    let (mut stages, mut pair) = (Vec::new(), Vec::new());
    for file in files {
        match other_stage(&file) {
            Some(stage) => stages.push((stage, sections::code_for(stage, &sections::split(&file, opening)))),
            None => pair.push(file),
        }
    }
    if let ([(stage, file), ..], []) = (&stages[..], &pair[..])
        && stage.is_middle()
    {
        let found = Stage::PAIR.into_iter().find_map(|stage| others::beside(&file.path, stage, opening));
        pair.extend(found.and_then(|path| opening.read(&path)));
    }
    stages.extend(stages_of(pair, opening)?);
    let leader = stages.iter().filter(|(stage, _)| stage.makes_vertices()).min_by_key(|(stage, _)| *stage);
    let Some(leader) = leader.map(|(_, file)| file.path.clone()) else { return Some(stages) };
    for stage in Stage::MIDDLE {
        if stages.iter().all(|(known, _)| *known != stage)
            && let Some(path) = others::beside(&leader, stage, opening)
        {
            stages.push((stage, opening.read_stage(&path, stage)?));
        }
    }
    Some(stages)
}

pub fn open(files: Vec<Snippet>, opening: &mut Opening) {
    let Some(stages) = all_stages(files, opening) else { return };
    let (mut shaders, is_alone) = (Shaders::default(), stages.len() == 1);
    for (stage, snippet) in stages {
        if let Some(earlier) = shaders.code(stage).first() {
            let reason = format!("this is the same stage as {}; give one file for each stage", earlier.path.display());
            return opening.refuse(&snippet.path, &reason);
        } else if stage == Stage::Compute && !is_alone {
            return opening.refuse(&snippet.path, "a compute shader runs alone; a scene.ron can join it with others");
        } else if stage == Stage::Compute {
            shaders.host = Some(&Compute);
        }
        shaders.stages.insert(stage, vec![snippet]);
    }
    opening.take_bare(shaders);
}
