//! The built-in examples. `example:grass/grass.vert` is `shaders/grass/grass.vert`, embedded in the binary.

use super::write_new;
use crate::source::EXAMPLE_PREFIX;
use crate::source::{likely_spelling, normalize};
use include_dir::{Dir, DirEntry, include_dir};
use std::io;
use std::path::{Path, PathBuf};

static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// The example that a path lies in, and the path within that example's folder.
pub fn example_of(path: &Path) -> Option<(String, PathBuf)> {
    let inner = normalize(Path::new(path.to_str()?.strip_prefix(EXAMPLE_PREFIX)?));
    let mut parts = inner.iter();
    Some((parts.next()?.to_str()?.to_owned(), parts.collect()))
}

/// In alphabetical order. A folder with no scene is no example, but the start of a new project.
pub fn example_names() -> Vec<&'static str> {
    let examples = SHADERS.dirs().filter(|folder| folder.contains(folder.path().join("scene.ron")));
    let mut names: Vec<_> = examples.filter_map(|folder| folder.path().to_str()).collect();
    names.sort_unstable();
    names
}

fn folder(name: &str) -> io::Result<&'static Dir<'static>> {
    SHADERS.dirs().find(|folder| folder.path() == Path::new(name)).ok_or_else(|| {
        let names = example_names();
        let hint = likely_spelling(name, names.iter().copied())
            .map_or_else(|| format!("the examples are {}", names.join(", ")), |near| format!("did you mean `{near}`?"));
        io::Error::new(io::ErrorKind::NotFound, format!("there is no example named `{name}`; {hint}"))
    })
}

fn locate(path: &Path) -> io::Result<(&'static Dir<'static>, PathBuf)> {
    let (name, within) = example_of(path).unwrap_or_default();
    Ok((folder(&name)?, Path::new(&name).join(within)))
}

pub(super) fn read(path: &Path) -> io::Result<&'static [u8]> {
    let (folder, inner) = locate(path)?;
    Ok(folder.get_file(inner).ok_or(io::ErrorKind::NotFound)?.contents())
}

pub(super) fn list(path: &Path) -> io::Result<Vec<PathBuf>> {
    let (_, inner) = locate(path)?;
    let folder = SHADERS.get_dir(inner).ok_or(io::ErrorKind::NotADirectory)?;
    Ok(folder.entries().iter().map(|entry| format!("{EXAMPLE_PREFIX}{}", entry.path().display()).into()).collect())
}

fn files_in(folder: &'static Dir<'static>) -> Vec<&'static include_dir::File<'static>> {
    let within = |entry: &'static DirEntry<'static>| match entry {
        DirEntry::Dir(folder) => files_in(folder),
        DirEntry::File(file) => vec![file],
    };
    folder.entries().iter().flat_map(within).collect()
}

/// Writes an example's files into `destination` and lists them. If one is in the way, nothing is written.
pub fn copy_example(name: &str, destination: &Path) -> io::Result<Vec<PathBuf>> {
    let files = files_in(folder(name.strip_prefix(EXAMPLE_PREFIX).unwrap_or(name))?);
    let targets: Vec<_> =
        files.iter().map(|file| destination.join(file.path().iter().skip(1).collect::<PathBuf>())).collect();
    if let Some(taken) = targets.iter().find(|target| target.symlink_metadata().is_ok()) {
        return Err(io::Error::new(io::ErrorKind::AlreadyExists, format!("{} exists already", taken.display())));
    }
    for (done, (file, target)) in files.iter().zip(&targets).enumerate() {
        if let Err(error) = write_new(target, file.contents()) {
            // Half an example would be in the way of the next try.
            targets[..done].iter().for_each(|written| drop(std::fs::remove_file(written)));
            return Err(io::Error::new(error.kind(), format!("{}: {error}", target.display())));
        }
    }
    Ok(targets)
}
