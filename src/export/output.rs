//! Writes beside the target and then renames, so that a file is whole or untouched.

use super::Error;
use crate::project::is_example;
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::{Arc, Weak};

/// What must not outlive this process.
struct Unfinished {
    files: BTreeSet<PathBuf>,
    writers: Vec<Weak<Mutex<Child>>>,
}

static UNFINISHED: Mutex<Unfinished> = Mutex::new(Unfinished { files: BTreeSet::new(), writers: Vec::new() });

/// Removes every half-written file and ends the process. It needs no help from the thread that
/// draws, which may be deep in a driver.
pub fn abandon(status: i32) -> ! {
    let unfinished = UNFINISHED.lock();
    unfinished.writers.iter().filter_map(Weak::upgrade).for_each(|writer| stop(&writer));
    unfinished.files.iter().for_each(|file| _ = std::fs::remove_file(file));
    crate::engine::end_process(status)
}

fn stop(writer: &Mutex<Child>) {
    let mut writer = writer.lock();
    _ = writer.kill();
    _ = writer.wait();
}

/// A program that writes a staged file. It ends when this is dropped, or when the job is abandoned.
pub struct WriterProcess(pub Arc<Mutex<Child>>);

impl WriterProcess {
    pub fn start(command: &mut std::process::Command) -> io::Result<Self> {
        let mut unfinished = UNFINISHED.lock();
        let child = Arc::new(Mutex::new(command.spawn()?));
        unfinished.writers.push(Arc::downgrade(&child));
        Ok(Self(child))
    }
}

impl Drop for WriterProcess {
    fn drop(&mut self) {
        stop(&self.0);
    }
}

fn prefix(process: u32) -> String {
    format!(".fescue-{process}-")
}

/// A link is written through, and stays a link.
fn resolved(path: &Path) -> PathBuf {
    let dangling = || Some(path.parent()?.join(path.read_link().ok()?));
    let target = path.canonicalize().ok().or_else(dangling).unwrap_or(path.into());
    std::path::absolute(&target).unwrap_or(target)
}

/// Removes what a process that crashed had staged for this output.
pub fn sweep(output: &Path, process: u32) {
    let entries = resolved(output).parent().and_then(|folder| folder.read_dir().ok());
    for entry in entries.into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(&prefix(process)) {
            _ = std::fs::remove_file(entry.path());
        }
    }
}

fn cannot_write(path: &Path, reason: impl std::fmt::Display) -> Error {
    Error::Failed(format!("cannot write {}: {reason}", path.display()))
}

/// The only way to an output file. It knows the job's inputs by their real names.
pub struct Outputs(BTreeSet<PathBuf>);

impl Outputs {
    pub fn new(inputs: &[PathBuf]) -> Self {
        Self(inputs.iter().filter(|path| !is_example(path)).filter_map(|path| path.canonicalize().ok()).collect())
    }

    /// Gives the file that writing to `path` would replace, if it may be replaced.
    pub fn check(&self, path: &Path) -> Result<PathBuf, Error> {
        let target = resolved(path);
        let reason = match target.metadata() {
            Ok(file) if !file.is_file() => "that name belongs to something other than a file",
            Ok(_) if self.0.contains(&target) => "it is one of this export's own inputs",
            Ok(file) if file.permissions().readonly() => "it is read-only",
            _ => return Ok(target),
        };
        Err(cannot_write(path, reason))
    }

    pub fn stage(&self, path: &Path) -> Result<Staged, Error> {
        // The folder comes first: `new/../a.png` names no file until `new` exists.
        if let Some(folder) = path.parent().filter(|folder| !folder.exists()) {
            std::fs::create_dir_all(folder).map_err(|error| cannot_write(path, error))?;
        }
        let target = self.check(path)?;
        let mut unfinished = UNFINISHED.lock();
        let staged = tempfile::Builder::new()
            .prefix(&prefix(std::process::id()))
            .suffix(".part")
            .disable_cleanup(true)
            .make_in(target.parent().unwrap_or(&target), |name| File::create_new(name));
        let (file, temporary) = staged.map_err(|error| cannot_write(path, error.kind()))?.into_parts();
        unfinished.files.insert(temporary.to_path_buf());
        Ok(Staged { file, temporary: temporary.to_path_buf(), target, name: path.into() })
    }

    pub fn write(
        &self,
        path: &Path,
        content: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    ) -> Result<(), Error> {
        let staged = self.stage(path)?;
        let mut file = BufWriter::with_capacity(1 << 16, &staged.file);
        content(&mut file).and_then(|()| io::Write::flush(&mut file)).map_err(|error| staged.failure(error))?;
        drop(file);
        staged.commit()
    }
}

/// A file in the making. Dropped before [`Staged::commit`], it leaves nothing.
pub struct Staged {
    pub file: File,
    /// Absolute.
    pub temporary: PathBuf,
    target: PathBuf,
    /// As the user gave it.
    name: PathBuf,
}

impl Staged {
    pub fn failure(&self, reason: impl std::fmt::Display) -> Error {
        cannot_write(&self.name, reason)
    }

    pub fn commit(self) -> Result<(), Error> {
        if let Ok(old) = self.target.metadata() {
            // Some file systems keep no permissions. A power cut must not cost both files.
            _ = self.file.set_permissions(old.permissions());
            self.file.sync_data().map_err(|error| self.failure(error))?;
        }
        let _not_while_abandoning = UNFINISHED.lock();
        std::fs::rename(&self.temporary, &self.target).map_err(|error| self.failure(error))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.temporary);
        UNFINISHED.lock().files.remove(&self.temporary);
    }
}
