//! Edits to the project's scene. Shaders that have none are given one first.
//!
//! A new scene is an unsaved file like any other. If it is closed unsaved, the project is what it was before.

use super::additions::{self, Addition};
use super::files::FileId;
use super::project::Project;
use super::{Documents, Workspace, file_name};
use crate::build::{Build, Options};
use crate::dialect::{Opening, companion_of};
use crate::plan::Binding;
use crate::project::{Disk, absolute, is_example};
use crate::scene::edit::{self, Address, Edit, EditError};
use crate::source::{Files, extension};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub enum SceneCommand {
    /// Those with the same `gesture` are one undo step. With no scene, what is open becomes `objects[0]` of a new one.
    Edit { edits: Vec<Edit>, gesture: Option<u64> },
    /// Makes a scene from what is open, if there is none.
    Make,
    /// `pass` is where an object goes: with `None`, into the picture.
    Add { addition: Addition, pass: Option<usize> },
    /// Gives an object, or a part of its model, copies of the shaders that it has.
    OwnShaders { object: Address, part: Option<String> },
    /// Copies the picture or the model that is named here into the scene's folder.
    Import(Address),
}

#[derive(Debug, thiserror::Error)]
pub enum SceneError {
    #[error("A scene is made from what is running. Open a shader first, or mend what Problems lists.")]
    NothingRuns,
    #[error("The scene cannot be read.")]
    Unreadable,
    #[error("These shaders are within another file, so they cannot be copied. Choose others for the object first.")]
    NoShaderFiles,
    #[error("There is a {} already.", file_name(.0))]
    InTheWay(PathBuf),
    #[error("The examples are built in. Save this one first.")]
    Example,
    #[error("{} was not copied: {}.", file_name(.0), .1)]
    NotCopied(PathBuf, std::io::Error),
    #[error("The scene was not changed: {0}.")]
    Edit(#[from] EditError),
}

/// A scene that has not been saved yet.
pub(super) struct NewScene {
    file: FileId,
    /// What to go back to.
    entry: Option<Vec<PathBuf>>,
    options: Options,
}

impl Workspace {
    /// The project's scene, with its text as it is now. Its tab may be closed.
    pub fn scene(&self) -> Option<(&Path, Arc<str>)> {
        current(&self.project, &self.documents)
    }
}

pub(super) fn current<'a>(project: &'a Project, documents: &Documents) -> Option<(&'a Path, Arc<str>)> {
    // A new one has yet to be built.
    if let [path] = &project.tuning.main_paths()[..]
        && extension(path) == "ron"
        && let Some(text) = documents.files.text(path)
    {
        return Some((path, text));
    }
    super::scene_text(project.plans.analysis()?, documents)
}

/// Gives a line for the user, if there is one.
pub(super) fn apply(command: SceneCommand, project: &mut Project, documents: &mut Documents) -> Option<String> {
    let had_scene = current(project, documents).is_some();
    let made = |scene: PathBuf| (!had_scene).then(|| format!("Made {}. It is not saved yet.", file_name(&scene)));
    let outcome = match command {
        SceneCommand::Edit { edits, gesture } => edit(project, documents, &edits, gesture).map(made),
        SceneCommand::Make => ensure(project, documents).map(made),
        SceneCommand::Add { addition, pass } => additions::add(&addition, pass, project, documents).map(Some),
        SceneCommand::OwnShaders { object, part } => {
            additions::own_shaders(&object, part.as_deref(), project, documents).map(Some)
        }
        SceneCommand::Import(address) => super::importing::import(&address, project, documents).map(Some),
    };
    outcome.unwrap_or_else(|error| Some(error.to_string()))
}

/// The project's scene and its text. It is made if need be, and gets a tab.
pub(super) fn open(project: &mut Project, documents: &mut Documents) -> Result<(PathBuf, Arc<str>), SceneError> {
    let scene = absolute(&ensure(project, documents)?);
    documents.files.open(&scene).map_err(|_| SceneError::Unreadable)?;
    let text = documents.files.text(&scene).ok_or(SceneError::Unreadable)?;
    Ok((scene, text))
}

/// Makes all of the edits or none, and runs the scene. Gives its path.
pub(super) fn edit(
    project: &mut Project,
    documents: &mut Documents,
    edits: &[Edit],
    gesture: Option<u64>,
) -> Result<PathBuf, SceneError> {
    let (scene, text) = open(project, documents)?;
    let text = edit::apply(&text, edits)?;
    documents.set_text(&scene, &text, gesture);
    documents.files.set_checkpoint();
    Ok(scene)
}

/// The project's scene. If it has none, one is made that gives the same picture, with all that the user has set.
pub(super) fn ensure(project: &mut Project, documents: &mut Documents) -> Result<PathBuf, SceneError> {
    if let Some((scene, _)) = current(project, documents) {
        return Ok(scene.to_owned());
    }
    // Through a slip in the text, the scene is of the picture that is still shown.
    let build = project.plans.newest_runnable().map(|entry| &entry.analysis).or(project.plans.analysis());
    let build = build.ok_or(SceneError::NothingRuns)?.clone();
    let scene = free_name(project, &build, documents).ok_or(SceneError::NothingRuns)?;

    let tuning = &mut project.tuning;
    let options = tuning.options(&project.options);
    let untied = tuning.unwritten().map(|(name, value)| (name, Binding::Value(value)));
    let values: Vec<_> = untied.chain(options.tied.iter().cloned()).collect();
    let text = build.as_scene(&scene, &build.source.paths, &options, &values).ok_or(SceneError::NothingRuns)?;

    tuning.values.clear();
    tuning.textures.clear();
    tuning.audio = None;
    tuning.mesh = None;
    tuning.dialect = None;
    tuning.on_grass = false;
    start(&scene, &text, project, documents);
    Ok(scene)
}

/// Runs a new scene, which takes the place of the command line's options.
pub(super) fn start(scene: &Path, text: &str, project: &mut Project, documents: &mut Documents) {
    let file = documents.files.create(scene, text);
    let entry = project.tuning.entry.replace(vec![scene.into()]);
    project.new_scene = Some(NewScene { file, entry, options: std::mem::take(&mut project.options) });
    documents.files.set_checkpoint();
}

/// On disk, in an example, or by a file that has not been saved yet.
pub(super) fn is_taken(path: &Path, documents: &Documents) -> bool {
    let is_there = if is_example(path) { Disk.stamp(path).is_some() } else { path.symlink_metadata().is_ok() };
    is_there || documents.files.find(path).is_some()
}

/// `scene.ron` for a folder that has one thing to run, and otherwise the companion of the main file.
pub(super) fn free_name(project: &Project, build: &Build, documents: &Documents) -> Option<PathBuf> {
    let opened = build.documents.first()?;
    // A vertex shader may serve many fragment shaders.
    let is_beside = |file: &&Path| Opening::is_shader_file(opened) && file.parent() == opened.parent();
    let fragment = build.stage_files().filter_map(|[_, fragment]| fragment).find(is_beside);
    let main = absolute(fragment.unwrap_or(opened));
    let best = match &project.folder {
        Some(folder) if folder.runnables.as_ref().is_none_or(|all| all.len() <= 1) => {
            Some(folder.path.join("scene.ron"))
        }
        _ if is_example(&main) => Some(main.with_file_name("scene.ron")),
        // It would hide the file's other materials.
        _ if !build.choices.is_empty() => None,
        _ => Some(companion_of(&main)),
    };
    let stem = main.file_stem()?.to_string_lossy();
    let others = (1..).map(|count| main.with_file_name(format!("{stem}-{count}.ron")));
    best.into_iter().chain(others).find(|path| !is_taken(path, documents))
}

/// Goes on with a new scene that an earlier run left unsaved. `entry` is what that run was running.
pub(super) fn resume(entry: Option<Vec<PathBuf>>, project: &mut Project, documents: &mut Documents) {
    if let Some([scene]) = entry.as_deref()
        && extension(scene) == "ron"
        && Disk.stamp(scene).is_none()
        && documents.files.abandoned().contains(scene)
        && let Ok(file) = documents.files.open(scene)
    {
        let entry = std::mem::replace(&mut project.tuning.entry, entry);
        project.new_scene = Some(NewScene { file, entry, options: project.options.clone() });
    }
}

/// Call it after each command, since any may have saved or closed a new scene.
pub(super) fn follow(project: &mut Project, documents: &mut Documents) {
    // After a crash, the shaders that were added with a scene's objects are in the journal alone.
    let named = project.plans.analysis().filter(|build| build.scene.is_some()).map_or(&[][..], |it| &it.dependencies);
    let is_wanted = |path: &&PathBuf| named.contains(path) && !path.exists();
    for path in documents.files.abandoned().iter().filter(is_wanted).cloned().collect::<Vec<_>>() {
        if documents.files.open(&path).is_err() {
            documents.files.ignore_abandoned(|other| other == path);
        }
    }
    additions::follow_undo(project, documents);
    let Some(new) = project.new_scene.take() else { return };
    match documents.files.document(new.file) {
        Some(document) if document.lost().is_some() => project.new_scene = Some(new),
        Some(_) if project.folder.is_some() => {}
        // Its file leads to it.
        Some(document) if document.path().with_extension("").is_file() => project.tuning.entry = None,
        Some(document) => {
            project.tuning.paths = vec![document.path().to_owned()];
            project.tuning.entry = None;
        }
        None => {
            project.tuning.entry = new.entry;
            project.options = new.options;
            project.folder.iter_mut().for_each(|folder| folder.version += 1);
        }
    }
}
