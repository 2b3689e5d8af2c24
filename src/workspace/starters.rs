//! New projects. A whole shader that is pasted into one goes to a file of its own kind.
//!
//! New starts on a fragment shader, but what people have copied may be a vertex shader, a page or a Unity shader.
//! The project then becomes the starter that has the right files. Any other paste is the code pane's, and so is every
//! paste into a file that the user has named.

use super::Documents;
use crate::dialect::{extension_for, stage_by_name, unfenced};
use crate::plan::Stage;
use crate::project::{example_of, read_text, write_new};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The example that New opens.
pub const BLANK: &str = "example:blank";
pub const PAIR: &str = "example:new-pair";

/// Built-in folders, with their files. They have no scene, so that a pasted shader gets all that its host gives.
const STARTERS: [(&str, &[&str]); 6] = [
    ("example:new-fragment", &["main.frag"]),
    ("example:new-vertex", &["main.vert"]),
    (PAIR, &["main.vert", "main.frag"]),
    ("example:new-page", &["main.html"]),
    ("example:new-unity", &["main.shader"]),
    ("example:new-godot", &["main.gdshader"]),
];

/// Files with their texts. The last is the one to show.
pub type Texts = Vec<(PathBuf, Arc<str>)>;

/// Whether this project is a new one, which has not been saved yet.
pub(super) fn is_new(paths: &[PathBuf]) -> bool {
    let mut folders = STARTERS.iter().map(|(folder, _)| *folder).chain([BLANK]);
    matches!(paths, [only] if folders.any(|folder| only == Path::new(folder)))
}

/// Where a pasted shader is to go.
pub enum Paste {
    /// In place of the text of a file that is open.
    Fill(PathBuf, Arc<str>),
    /// To another starter, with all that is unsaved and the same values.
    Move(PathBuf, Texts),
    /// To another starter, in place of what is unsaved.
    Replace(PathBuf, Texts),
}

/// `None` leaves the text to be pasted at the caret.
pub(super) fn place(text: &str, paths: &[PathBuf], documents: &Documents) -> Option<Paste> {
    if !is_new(paths) {
        return None;
    }
    let (project, text) = (&paths[0], Arc::<str>::from(unfenced(text).replace('\0', "")));
    let name = PathBuf::from(format!("main.{}", extension_for(&text)?));
    let mut together = Texts::new();
    for (path, unsaved) in documents.files.unsaved() {
        let (_, within) = example_of(path)?;
        if !path.starts_with(project) || within == name {
            return None;
        }
        together.push((within, unsaved.clone()));
    }
    together.push((name.clone(), text.clone()));

    let own_file = project.join(&name);
    let is_there = documents.files.find(&own_file).is_some();
    if is_there && project != Path::new(BLANK) {
        return Some(Paste::Fill(own_file, text));
    }
    match starter_for(&together) {
        Some((starter, texts)) => Some(Paste::Move(starter, texts)),
        None if is_there => Some(Paste::Fill(own_file, text)),
        // It cannot go with the edited files. Over all of one, it is meant to take their place.
        None if documents.active()?.buffer.is_all_selected() => {
            starter_for(&[(name, text)]).map(|(starter, texts)| Paste::Replace(starter, texts))
        }
        None => None,
    }
}

/// Makes a file that runs. A name with no extension becomes a folder, for an example to be copied into.
pub(super) fn create(path: &Path) -> std::io::Result<()> {
    if crate::source::extension(path).is_empty() {
        return std::fs::create_dir_all(path);
    }
    let text = text_for(path)?;
    let text = if text.is_empty() { text_for(Path::new("main.frag"))? } else { text };
    write_new(path, text.as_bytes())
}

/// What a new file of this name starts with: a few lines that run, or nothing for an include or any other text.
pub(super) fn text_for(path: &Path) -> std::io::Result<String> {
    let starter = match (stage_by_name(path), &*crate::source::extension(path)) {
        (Some(Stage::Vertex), _) => "example:new-vertex/main.vert",
        (Some(Stage::TessControl), _) => "example:new-stages/main.tesc",
        (Some(Stage::TessEvaluation), _) => "example:new-stages/main.tese",
        (Some(Stage::Geometry), _) => "example:new-stages/main.geom",
        (Some(Stage::Compute), _) => "example:new-stages/main.comp",
        (Some(Stage::Fragment), _) => "example:blank/main.frag",
        (_, "html" | "htm") => "example:new-page/main.html",
        (_, "shader") => "example:new-unity/main.shader",
        (_, "gdshader") => "example:new-godot/main.gdshader",
        _ => return Ok(String::new()),
    };
    read_text(Path::new(starter))
}

/// The starter that has just these files, and the same texts at their paths in it.
fn starter_for(texts: &[(PathBuf, Arc<str>)]) -> Option<(PathBuf, Texts)> {
    let is_given = |file: &&str| texts.iter().any(|(given, _)| given == Path::new(file));
    let (folder, _) = STARTERS.iter().find(|(_, files)| files.len() == texts.len() && files.iter().all(is_given))?;
    let folder = PathBuf::from(folder);
    let texts = texts.iter().map(|(file, text)| (folder.join(file), text.clone())).collect();
    Some((folder, texts))
}
