//! New files, and new names for old ones. Both happen on disk at once, and so do the changes to saved files that follow.

use super::project::Project;
use super::references::Move;
use super::{Documents, FileId, Workspace, file_name, moving, scenes, starters};
use crate::dialect::{Opening, companion_of, is_code, project_files};
use crate::project::{Consent, Disk, Document, absolute, is_example, read_text, write_new};
use crate::source::{Files, extension};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

pub enum FileCommand {
    /// Makes a file with a few lines that suit its name, and shows it.
    Create(PathBuf),
    /// Scenes, includes and imports follow, and so does the file's companion. `partner` is the other half of a pair.
    Rename { from: PathBuf, to: PathBuf, partner: Option<[PathBuf; 2]> },
}

#[derive(Debug, thiserror::Error)]
enum FileError {
    #[error("There is a {} already.", file_name(.0))]
    Exists(PathBuf),
    #[error("The examples are built in. Save this one first.")]
    Example,
    #[error("{}: {}.", file_name(.0), .1)]
    Disk(PathBuf, io::Error),
}

impl Workspace {
    /// The folder that holds the project's files: the one that was opened, or else the main file's.
    pub fn root(&self) -> Option<PathBuf> {
        root(&self.project)
    }
}

fn root(project: &Project) -> Option<PathBuf> {
    let first = project.tuning.paths.first()?;
    let is_folder = project.folder.is_some() || (is_example(first) && first.components().count() == 1);
    Some(if is_folder { first } else { first.parent()? }.to_owned())
}

/// Gives a line for the user.
pub(super) fn apply(command: FileCommand, project: &mut Project, documents: &mut Documents) -> String {
    let outcome = match command {
        FileCommand::Create(path) => create(&absolute(&path), documents),
        FileCommand::Rename { from, to, partner } => {
            let moves = [[from, to]].into_iter().chain(partner).map(|pair| pair.map(|path| absolute(&path)));
            rename(moves.collect(), project, documents)
        }
    };
    project.folder.iter_mut().for_each(|folder| folder.version += 1);
    documents.files.read_again();
    outcome.unwrap_or_else(|error| error.to_string())
}

fn create(path: &Path, documents: &mut Documents) -> Result<String, FileError> {
    if scenes::is_taken(path, documents) {
        return Err(FileError::Exists(path.into()));
    }
    let failed = |error| FileError::Disk(path.into(), error);
    let text = starters::text_for(path).map_err(failed)?;
    if is_example(path) {
        documents.files.create(path, &text);
    } else {
        write_new(path, text.as_bytes()).map_err(failed)?;
    }
    documents.show_file(path);
    Ok(format!("Made {}.", file_name(path)))
}

fn rename(mut moves: Vec<[PathBuf; 2]>, project: &mut Project, documents: &mut Documents) -> Result<String, FileError> {
    // A script or a page names both of its shaders.
    let runs_script =
        project.tuning.main_paths().iter().any(|it| !Opening::is_shader_file(it) && extension(it) != "ron");
    let loses_partner = moves.len() == 1 && !runs_script;
    let companions = moves.iter().map(|pair| pair.clone().map(|path| companion_of(&path)));
    let companions: Vec<_> = companions.filter(|[from, _]| scenes::is_taken(from, documents)).collect();
    moves.extend(companions);
    for [from, to] in &moves {
        if is_example(from) || is_example(to) {
            return Err(FileError::Example);
        } else if scenes::is_taken(to, documents) && !is_other_case(from, to) {
            return Err(FileError::Exists(to.clone()));
        }
    }
    let was_open: Vec<_> = documents.files.documents().map(|(id, _)| id).collect();
    let unsaved = documents.files.documents().filter(|(_, document)| document.is_unsaved());
    let was_unsaved: FxHashMap<_, _> = unsaved.map(|(id, document)| (id, document.buffer.text().clone())).collect();
    let mut others: BTreeSet<_> = documents.files.documents().map(|(_, it)| it.path().to_owned()).collect();
    others.extend(root(project).iter().flat_map(|root| project_files(root, &Disk)));
    others.extend(project.plans.analysis().iter().flat_map(|build| &build.documents).map(|path| absolute(path)));
    others.retain(|path| !is_example(path) && (is_code(path) || extension(path) == "gltf"));

    let mut changed = Vec::new();
    let outcome = moves.iter().try_for_each(|[from, to]| {
        move_file(from, to, documents).map_err(|error| FileError::Disk(from.clone(), error))?;
        if loses_partner && *from == moves[0][0] {
            // A partner that was found by its name has to be named now.
            moving::follow_move(from, to, project, documents);
        }
        moving::follow_paths(from, to, project);
        if others.remove(from) {
            others.insert(to.clone());
        }
        follow_references(from, to, &others, project, documents);
        Ok(())
    });

    documents.files.wait_for_journal();
    let edited = documents.files.documents().filter(|(id, it)| it.is_unsaved() && !was_unsaved.contains_key(id));
    for id in edited.map(|(id, _)| id).collect::<Vec<_>>() {
        // One that cannot be saved stays open and unsaved, and says why at the next save.
        documents.files.change(id, |document| {
            changed.push(file_name(document.path()));
            document.save(Consent::default()).ok()
        });
    }
    let closing = documents.files.documents().filter(|(id, it)| !it.is_unsaved() && !was_open.contains(id));
    let closing: Vec<_> = closing.map(|(id, _)| id).collect();
    documents.files.close(|id| closing.contains(&id));
    let is_waiting = |(id, it): &(FileId, &Document)| was_unsaved.get(id).is_some_and(|old| old != it.buffer.text());
    let waiting: Vec<_> = documents.files.documents().filter(is_waiting).map(|(_, it)| file_name(it.path())).collect();
    let mut message = format!("{} is now {}.", file_name(&moves[0][0]), file_name(&moves[0][1]));
    if !changed.is_empty() {
        message += &format!(" Changed {} to match.", changed.join(", "));
    }
    if !waiting.is_empty() {
        message += &format!(" Save {} to keep the new name there.", waiting.join(", "));
    }
    outcome.map(|()| message)
}

/// On Windows and macOS, the new name then leads to the old file.
fn is_other_case(from: &Path, to: &Path) -> bool {
    let is_listed =
        || to.parent().and_then(|folder| Disk.list(folder).ok()).is_some_and(|all| all.iter().any(|it| it == to));
    from != to && from.as_os_str().eq_ignore_ascii_case(to) && to.exists() && !is_listed()
}

/// In the unsaved text of these files, after the move.
fn follow_references(from: &Path, to: &Path, files: &BTreeSet<PathBuf>, project: &Project, documents: &mut Documents) {
    let mut roots: Vec<_> = project.options.include_folders.iter().map(|folder| absolute(folder)).collect();
    roots.extend(root(project).into_iter().flat_map(|root| [root.join("public"), root.join("static"), root]));
    for path in files {
        let Some(text) = documents.files.text(path).or_else(|| read_text(path).ok().map(Into::into)) else { continue };
        let exists = |path: &Path| path == from || path.is_file() || documents.files.find(path).is_some();
        let owner = if path == to { from } else { path };
        if let Some(text) = (Move { from, to, roots: &roots, exists: &exists }).follow(owner, &text) {
            documents.set_text(path, &text, None);
        }
    }
}

/// A file that has never been saved only gets another name.
fn move_file(from: &Path, to: &Path, documents: &mut Documents) -> io::Result<()> {
    let open = documents.files.find(from);
    std::fs::create_dir_all(to.parent().unwrap_or(to))?;
    if open.is_none() || from.symlink_metadata().is_ok() {
        std::fs::rename(from, to)?;
    }
    open.inspect(|id| _ = documents.files.change(*id, |document| document.move_to(to)));
    Ok(())
}
