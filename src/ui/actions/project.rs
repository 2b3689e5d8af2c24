//! The actions on a project's files and its scene.

use super::Action;
use crate::ui::documents::FileDialog;
use crate::ui::panels::{dock, scene};
use crate::workspace::{Addition, SceneCommand};
use eframe::egui::{Key, Modifiers};

pub const ON_FILES: [Action; 3] = [FILES, NEW_FILE, RENAME_FILE];
pub const ON_SCENE: [Action; 3] = [MAKE_SCENE, ADD_POST_PROCESS, ADD_BLOOM];

pub const FILES: Action =
    Action::new("Files…", "Open one of the project's files by a few letters of its name", |cx| {
        cx.state.code.files = Some(FileDialog::list());
    })
    .keys(Modifiers::COMMAND, Key::P);
const NEW_FILE: Action = Action::new("New file…", "Make a file in the project's folder", |cx| {
    cx.state.code.files = Some(FileDialog::new_file(""));
});
const RENAME_FILE: Action = Action::new("Rename the file…", "Scenes, includes and imports follow", |cx| {
    let front = cx.workspace.documents().active();
    cx.state.code.files = front.map(|tab| FileDialog::rename(cx.workspace, tab.document.path()));
});

pub const MAKE_SCENE: Action =
    Action::new("Make a scene", "Start one from what is open, with the same picture", |cx| {
        cx.send(SceneCommand::Make);
        dock::go_to(cx, "Scene");
    });
const ADD_POST_PROCESS: Action =
    Action::new("Add a post-process", "Draw the picture into a buffer, and read it with a new shader", |cx| {
        scene::add(cx, Addition::PostProcess)
    });
const ADD_BLOOM: Action = Action::new("Add bloom", "Make what is bright glow", |cx| scene::add(cx, Addition::Bloom));
