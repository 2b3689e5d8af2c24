//! Finds a captured shader's code in the user's own files.
//!
//! Each file, script and string of the project becomes a pattern of tokens, with gaps for what a script or a library
//! fills in. The patterns are looked for in each text that the page compiled. That text is then written as a wrapper:
//! the library's code, with an `#include` in place of each match. A match is kept only if the wrapper preprocesses to
//! the page's own tokens, so a wrong guess costs a link to a file and never the picture.

mod candidates;
mod catalogue;
mod compiled;
mod folder;
mod likeness;
mod live;
mod matcher;
mod names;
mod pattern;
mod search;
mod stage;
mod tokens;
mod verify;
mod wrapper;

pub use live::webgl_source;

use crate::plan::{Stage, StageMap};
use crate::project::absolute;
use crate::source::relative;
use candidates::Candidate;
use catalogue::Catalogue;
use compiled::Compiled;
use folder::Folder;
use likeness::Likeness;
use matcher::GapKind;
use pattern::IncludeKind;
use rustc_hash::{FxHashMap, FxHashSet};
use stage::Settled;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A vertex shader of no more tokens than this only passes its mesh on, as many of a library's do in the same words.
const PLAIN_VERTEX_SHADER: usize = 40;

/// Where the user's files are.
pub struct Project<'a> {
    pub root: &'a Path,
    /// Where the capture will lie. It need not exist yet.
    pub folder: &'a Path,
    /// The paths of the addresses that the page asked for, its own first. They settle which of two equal files is meant.
    pub loaded: &'a [String],
}

#[derive(Debug, Default)]
pub struct Sources {
    /// To be written, relative to the capture's folder.
    pub files: Vec<(PathBuf, String)>,
    /// One for each program that was given.
    pub programs: Vec<Program>,
    /// For the scene's notes.
    pub notes: Vec<String>,
    /// What each program's texts have led to, in this capture of the page and those before it.
    known: FxHashMap<StageMap<String>, Program>,
    folder: Folder,
}

#[derive(Clone, Debug)]
pub struct Program {
    /// Made of letters, digits, `_` and `-`.
    pub name: String,
    /// What an object of the scene should name. Its dialect is `webgl`.
    pub stages: StageMap<String>,
    /// Whether any of its code is in the user's files.
    pub is_users: bool,
    /// Where the page's text stands in for a file of the user's.
    notes: Vec<String>,
}

/// `programs` are the texts that the page gave to WebGL. Nothing is written.
pub fn find(programs: &[StageMap<String>], project: &Project) -> Sources {
    find_again(programs, project, &Sources::default())
}

/// For another capture of the same page. It may still have its first texts, though the user has edited the files
/// since, so a program that `earlier` has seen keeps its name and its files.
pub fn find_again(programs: &[StageMap<String>], project: &Project, earlier: &Sources) -> Sources {
    let new: Vec<_> = programs.iter().filter(|program| !earlier.known.contains_key(program)).collect();
    let distinct: FxHashSet<&String> = new.iter().flat_map(|program| program.values()).collect();
    let texts: FxHashMap<&String, Compiled> = distinct.into_iter().map(|text| (text, Compiled::new(text))).collect();
    let vocabulary = texts.values().flat_map(|text| text.vocabulary.iter().cloned()).collect();
    let catalogue = if new.is_empty() { Catalogue::default() } else { Catalogue::new(project, &vocabulary) };
    let candidates: FxHashMap<&String, Vec<Candidate>> =
        texts.iter().map(|(key, text)| (*key, candidates::find(&catalogue.sources, text))).collect();

    let place = absolute(project.folder);
    let mut known = earlier.known.clone();
    let mut folder = earlier.folder.clone();
    let root = absolute(project.root);
    let mut taken: FxHashSet<_> =
        programs.iter().filter_map(|it| known.get(it)).map(|it| it.name.to_lowercase()).collect();
    let settle_program = |program: &&StageMap<String>| {
        settle(&program.map(|_, text| &texts[text]), &program.map(|_, text| &candidates[text][..]), &place)
    };
    let settled: Vec<_> = new.iter().map(settle_program).collect();
    let all_chosen = settled.iter().flat_map(StageMap::values).flat_map(|stage| &stage.chosen);
    let matched: FxHashSet<_> = all_chosen.map(|it| (&it.source.path, &it.source.name)).collect();
    let unmatched = catalogue.likenesses.iter().filter(|it| !matched.contains(&(&it.path, &it.name)));
    for (program, stages) in new.into_iter().zip(&settled) {
        let chosen: Vec<&Candidate> = stages.values().rev().flat_map(|stage| &stage.chosen).collect();
        let name = names::first_free(&name_of(program, &chosen), |name| taken.insert(name.to_lowercase()));
        let mut notes = stale_includes(&chosen, &root);
        let files = stages.map(|_, settled| settled.write(&name, &mut folder));
        for (stage, settled) in stages.iter() {
            if !settled.chosen.iter().any(|it| it.source.outline.has_entry_point()) {
                let original = likeness::nearest(unmatched.clone(), &texts[&program[stage]]);
                notes.extend(original.map(|it| changed_by_page(it, &files[stage], &root)));
            }
        }
        known.entry(program.clone()).or_insert(Program { name, stages: files, is_users: !chosen.is_empty(), notes });
    }
    let programs: Vec<_> = programs.iter().map(|program| known[program].clone()).collect();
    let mut notes: BTreeSet<_> = programs.iter().flat_map(|program| program.notes.clone()).collect();
    if catalogue.is_cut_short {
        notes.insert("the project is too large to search whole for shaders: give a smaller --root".into());
    }
    Sources { files: folder.files.clone(), programs, notes: notes.into_iter().collect(), known, folder }
}

fn settle<'a>(
    texts: &StageMap<&'a Compiled>,
    candidates: &StageMap<&[Candidate<'a>]>,
    folder: &'a Path,
) -> StageMap<Settled<'a>> {
    texts.map(|stage, text| {
        let partners = candidates.iter().find(|(other, _)| *other != stage).map_or(&[][..], |(_, it)| it);
        let mut ranked = candidates[stage].to_vec();
        if stage == Stage::Vertex && !partners.iter().any(Candidate::is_telling) {
            ranked.retain(|it| !is_plain_vertex_shader(it));
        }
        candidates::rank(&mut ranked, stage, partners);
        Settled::new(text, stage, folder, &ranked, partners)
    })
}

fn is_plain_vertex_shader(Candidate { source, tally, .. }: &Candidate) -> bool {
    source.sections.is_some() && tally.users <= PLAIN_VERTEX_SHADER && source.outline.mentions("gl_Position")
}

/// The name that the user gave a material, or else its source's, or else its type's.
fn name_of(program: &StageMap<String>, chosen: &[&Candidate]) -> String {
    let label = program.values().find_map(|text| names::label(text));
    let main = chosen.iter().find(|it| it.source.sections.is_some() || it.source.is_patch);
    match (label, main.or(chosen.first()).and_then(|it| names::of_source(it.source))) {
        (Some(label), Some(own)) if label.contains("Material") => own,
        (label, own) => label.or(own).unwrap_or_else(|| "shader".into()),
    }
}

fn changed_by_page(original: &Likeness, copy: &str, root: &Path) -> String {
    let separator = if original.name.is_empty() { "" } else { "#" };
    format!(
        "The page compiled something like {}{separator}{}, but changed by a script, a minifier or an older build. \
         Edits to it do not show here: the capture has the page's text, in {copy}.",
        relative(root, &original.path),
        original.name
    )
}

/// A note for each of the user's includes that the page had another text for.
fn stale_includes(chosen: &[&Candidate], root: &Path) -> Vec<String> {
    let mut notes = Vec::new();
    for gap in chosen.iter().flat_map(|it| &it.pieces).flat_map(|piece| &piece.found.gaps) {
        if let GapKind::Include { origin: IncludeKind::File(path), .. } = &gap.kind {
            let name = relative(root, path);
            notes.push(format!("{name} is not as the page compiled it, so the page's copy is used"));
        }
    }
    notes
}
