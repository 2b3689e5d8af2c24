//! A whole shader that is pasted into a new project goes to a file of its own kind.
//!
//! New starts on a fragment shader, but what people have copied may be a vertex shader, a page or a Unity shader.
//! The project then becomes the starter that has the right files. Any other paste is the code pane's, and so is every
//! paste into a file that the user has named.

use super::App;
use super::editor::Editor;
use crate::dialect::extension_for;
use crate::project::example_of;
use eframe::egui::Event;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The example that New opens.
pub const BLANK: &str = "example:blank";
pub const PAIR: &str = "example:new-pair";

/// Built-in folders, with their files. They have no scene, so that a pasted shader gets all that its host gives.
const STARTERS: [(&str, &[&str]); 5] = [
    ("example:new-fragment", &["main.frag"]),
    ("example:new-vertex", &["main.vert"]),
    (PAIR, &["main.vert", "main.frag"]),
    ("example:new-page", &["main.html"]),
    ("example:new-unity", &["main.shader"]),
];

/// Files with their texts. The last is the one to show.
pub type Texts = Vec<(PathBuf, Arc<str>)>;

/// Whether this project is a new one, which has not been saved yet.
pub fn is_new(paths: &[PathBuf]) -> bool {
    let mut folders = STARTERS.iter().map(|(folder, _)| *folder).chain([BLANK]);
    matches!(paths, [only] if folders.any(|folder| only == Path::new(folder)))
}

/// Takes the frame's paste away from the code pane, if it has a better place for it.
pub fn accept(app: &mut App) {
    if !is_new(&app.tuning.paths) || !app.context.memory(|memory| memory.has_focus(Editor::id())) {
        return;
    }
    let paste = |(at, event): (usize, &Event)| match event {
        Event::Paste(text) => Some((at, Arc::<str>::from(text.replace('\0', "")))),
        _ => None,
    };
    if let Some((at, text)) = app.context.input(|input| input.events.iter().enumerate().find_map(paste))
        && place(app, text).is_some()
    {
        app.context.input_mut(|input| input.events.remove(at));
        app.context.request_repaint();
    }
}

/// `None` leaves the text to be pasted at the caret.
fn place(app: &mut App, text: Arc<str>) -> Option<()> {
    let (project, pasted) = (app.tuning.paths[0].clone(), (format!("main.{}", extension_for(&text)?).into(), text));
    let within = |(path, text): (PathBuf, _)| Some((example_of(&path).filter(|_| path.starts_with(&project))?.1, text));
    let edited: Texts = app.documents.unsaved().map(within).collect::<Option<_>>()?;
    if edited.iter().any(|(file, _)| *file == pasted.0) {
        return None;
    }
    let (own_file, together) = (project.join(&pasted.0), [edited, vec![pasted.clone()]].concat());
    let is_there = app.documents.text(&own_file).is_some();
    if let Some((starter, texts)) = starter_for(&together).filter(|_| !is_there || project == Path::new(BLANK)) {
        app.move_to(starter, texts);
    } else if is_there {
        app.documents.fill(&own_file, &pasted.1);
        app.exchange.flush = true;
    } else {
        // It cannot go with the edited files. Over all of one, it is meant to take their place.
        let buffer = &app.documents.active()?.buffer;
        let (starter, texts) = starter_for(&[pasted]).filter(|_| buffer.is_all_selected())?;
        app.open_with(vec![starter], texts);
    }
    Some(())
}

/// The starter that has just these files, and the same texts at their paths in it.
fn starter_for(texts: &[(PathBuf, Arc<str>)]) -> Option<(PathBuf, Texts)> {
    let is_given = |file: &&str| texts.iter().any(|(given, _)| given == Path::new(file));
    let (folder, _) = STARTERS.iter().find(|(_, files)| files.len() == texts.len() && files.iter().all(is_given))?;
    let folder = PathBuf::from(folder);
    let texts = texts.iter().map(|(file, text)| (folder.join(file), text.clone())).collect();
    Some((folder, texts))
}
