//! Shader files: a lone one, or a vertex and fragment pair.

use super::Opening;
use crate::dialect::Shaders;
use crate::plan::Stage;
use crate::source::extension;
use crate::syntax::Snippet;
use crate::syntax::lexer::lex;
use std::path::{Path, PathBuf};

/// The words that name the two stages, as an extension or within a file's name. Longer ones first.
const STAGE_WORDS: [(&str, &str); 5] =
    [("vertex", "fragment"), ("vert", "frag"), ("vsh", "fsh"), ("glslv", "glslf"), ("vs", "fs")];

/// The stage that a file's name gives it, and its partner's name in lower case.
fn by_name(path: &Path) -> Option<(Stage, String)> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let sides = || {
        STAGE_WORDS
            .iter()
            .flat_map(|&(vertex, fragment)| [(Stage::Vertex, vertex, fragment), (Stage::Fragment, fragment, vertex)])
    };
    let swap = |at: usize, word: &str, other: &str| format!("{}{other}{}", &name[..at], &name[at + word.len()..]);
    if let Some((stage, word, other)) = sides().find(|(_, word, _)| extension(path) == *word) {
        return Some((stage, swap(name.len() - word.len(), word, other)));
    }
    sides().find_map(|(stage, word, other)| {
        let at = name.rfind(word).filter(|_| matches!(&*extension(path), "glsl" | "txt"))?;
        let after = name[at + word.len()..].trim_start_matches("shader");
        let stands_alone = !name[..at].ends_with(char::is_alphabetic) && !after.starts_with(char::is_alphabetic);
        stands_alone.then(|| (stage, swap(at, word, other)))
    })
}

pub fn stage_by_name(path: &Path) -> Option<Stage> {
    by_name(path).map(|(stage, _)| stage)
}

/// A vertex shader is one that sets a position.
pub fn stage_by_code(code: &str) -> Stage {
    if lex(code).any(|(_, range)| &code[range] == "gl_Position") { Stage::Vertex } else { Stage::Fragment }
}

/// The file of the other stage, beside this one.
pub fn partner(path: &Path, opening: &mut Opening) -> Option<PathBuf> {
    let (_, name) = by_name(path)?;
    let folder = path.parent()?;
    let listed =
        opening.files.list(if folder.as_os_str().is_empty() { Path::new(".") } else { folder }).unwrap_or_default();
    let found = listed
        .iter()
        .filter_map(|entry| entry.file_name())
        .find(|entry| entry.to_string_lossy().to_lowercase() == name);
    if found.is_none() {
        opening.dependencies.push(folder.join(&name));
    }
    found.map(|entry| folder.join(entry))
}

pub fn open(mut snippets: Vec<Snippet>, opening: &mut Opening) {
    if let [only] = &snippets[..]
        && let Some(partner) = partner(&only.path, opening)
    {
        let Some(partner) = opening.read(&partner) else { return };
        snippets.push(partner);
    }
    let mut shaders = Shaders::default();
    for snippet in snippets {
        let stage = stage_by_name(&snippet.path).unwrap_or_else(|| stage_by_code(snippet.code()));
        let code = if stage == Stage::Vertex { &mut shaders.vertex } else { &mut shaders.fragment };
        if let Some(earlier) = code.first() {
            let reason = format!(
                "this is the same stage as {}; give one vertex and one fragment shader",
                earlier.path.display()
            );
            return opening.refuse(&snippet.path, &reason);
        }
        code.push(snippet);
    }
    opening.take_bare(shaders);
}
