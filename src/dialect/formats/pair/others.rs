//! The files of the stages beyond a pair: geometry, tessellation and compute.

use super::is_neutral;
use crate::dialect::Opening;
use crate::plan::Stage;
use crate::source::{extension, file_name};
use crate::syntax::lexer::lex;
use std::path::{Path, PathBuf};

/// The usual one first.
const EXTENSIONS: [(Stage, &[&str]); 6] = [
    (Stage::Vertex, &["vert", "vs", "vsh", "glslv"]),
    (Stage::TessControl, &["tesc", "tcs", "cont"]),
    (Stage::TessEvaluation, &["tese", "tes", "eval"]),
    (Stage::Geometry, &["geom", "gs", "gsh", "glslg"]),
    (Stage::Fragment, &["frag", "fs", "fsh", "glslf"]),
    (Stage::Compute, &["comp", "csh"]),
];

/// The stage that an extension gives, with what stands before and after it: `a.geom`, or `a.geom.glsl`.
fn split(path: &Path) -> Option<(String, Stage, String)> {
    let name = file_name(path);
    let (rest, tail) = if is_neutral(path) { name.split_at(name.rfind('.')?) } else { (name.as_str(), "") };
    let word = extension(Path::new(rest));
    let (stage, _) = EXTENSIONS.iter().find(|(_, words)| words.contains(&&*word))?;
    Some((rest[..=rest.rfind('.')?].into(), *stage, tail.into()))
}

pub fn by_name(path: &Path) -> Option<Stage> {
    split(path).map(|(_, stage, _)| stage).filter(|stage| !Stage::PAIR.contains(stage))
}

/// For a file whose name does not tell. Code that holds several stages is none of these.
pub fn by_code(code: &str) -> Option<Stage> {
    let stages = lex(code).filter_map(|(_, range)| match &code[range] {
        "local_size_x" | "gl_GlobalInvocationID" => Some(Stage::Compute),
        "max_vertices" | "EmitVertex" => Some(Stage::Geometry),
        "gl_TessCoord" => Some(Stage::TessEvaluation),
        "gl_out" => Some(Stage::TessControl),
        "gl_FragColor" | "gl_FragCoord" | "mainImage" => Some(Stage::Fragment),
        _ => None,
    });
    let stages: Vec<_> = stages.collect();
    stages.first().copied().filter(|first| *first != Stage::Fragment && stages.iter().all(|it| it == first))
}

/// For a file of this code, if it is of one of these stages.
pub fn extension_for(code: &str) -> Option<&'static str> {
    let stage = by_code(code)?;
    EXTENSIONS.iter().find(|(it, _)| *it == stage).map(|(_, words)| words[0])
}

/// The file of a stage that has the same name as this one. If there is none, the usual name is watched for.
pub fn beside(path: &Path, stage: Stage, opening: &mut Opening) -> Option<PathBuf> {
    if let Some(sibling) = super::siblings::beside(path, stage, opening) {
        return Some(sibling);
    }
    let ((head, _, tail), folder) = (split(path)?, path.parent()?);
    let (_, words) = EXTENSIONS.iter().find(|(it, _)| *it == stage)?;
    let names: Vec<_> = words.iter().map(|word| format!("{head}{word}{tail}")).collect();
    super::first_listed(folder, &names, opening).or_else(|| {
        opening.dependencies.push(folder.join(&names[0]));
        None
    })
}
