//! A geometry shader that is named by a word, as in `grass_geo.glsl` beside `grass_vertex.glsl`.

use crate::dialect::Opening;
use crate::plan::Stage;
use crate::source::file_name;
use regex::{Match, Regex};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const WORDS: [(Stage, &[&str]); 3] = [
    (Stage::Vertex, &["vertex", "vert", "vs"]),
    (Stage::Geometry, &["geometry", "geom", "geo", "gs"]),
    (Stage::Fragment, &["pixel", "fragment", "frag", "fs"]),
];

/// A name's last word for a stage.
fn stage_word(name: &str) -> Option<(Stage, Match<'_>)> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new("[A-Z]?[a-z]+|[A-Z]+").expect("a valid pattern"));
    let stage_of = |word: &str| WORDS.iter().find(|(_, words)| words.iter().any(|it| it.eq_ignore_ascii_case(word)));
    WORD.find_iter(name).filter_map(|word| Some((stage_of(word.as_str())?.0, word))).last()
}

/// Where a name says that it is a geometry shader's.
pub fn geometry_word(name: &str) -> Option<usize> {
    stage_word(name).filter(|(stage, _)| *stage == Stage::Geometry).map(|(_, word)| word.start())
}

/// The file whose name differs from this one's only in its last word for a stage.
pub fn beside(path: &Path, stage: Stage, opening: &Opening) -> Option<PathBuf> {
    let name = file_name(path);
    let (_, own) = stage_word(&name)?;
    let (_, words) = WORDS.iter().find(|(it, _)| *it == stage)?;
    let names: Vec<_> =
        words.iter().map(|word| format!("{}{word}{}", &name[..own.start()], &name[own.end()..])).collect();
    // `geo` is a common name for other things too.
    let is_of_stage = |found: &PathBuf| {
        stage != Stage::Geometry || opening.files.text(found).is_ok_and(|text| text.contains("EmitVertex"))
    };
    super::first_listed(path.parent()?, &names, opening).filter(is_of_stage)
}
