//! Where the window puts a capture: in the project's `.fescue`, which is neither served, searched nor committed.

use crate::capture::{Error, Page, check_folder};
use std::fs;
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const CAPTURES: &str = ".fescue";
const SCENE: &str = "scene.ron";
const IGNORE: &str = ".gitignore";
const LONGEST_NAME: usize = 60;

/// Dropping it removes a `.fescue` that never got a capture.
pub struct CaptureFolder {
    pub folder: PathBuf,
    made: Option<PathBuf>,
}

impl CaptureFolder {
    /// A project that cannot be written to has its captures in the state folder.
    pub fn choose(page: &Page, wanted: Option<&Path>, state_folder: &Path) -> Result<Self, Error> {
        let (captures, name) = (page.root().join(CAPTURES), name_of(page));
        let chosen = match wanted {
            Some(folder) => Self { folder: folder.to_owned(), made: None },
            None if !captures.is_symlink() && tempfile::tempfile_in(&captures).is_ok() => {
                Self { folder: captures.join(name), made: None }
            }
            None if make(&captures).is_ok() => Self { folder: captures.join(name), made: Some(captures) },
            None => {
                let project = rustc_hash::FxBuildHasher.hash_one(page.root());
                Self { folder: state_folder.join(format!("captures/{project:016x}/{name}")), made: None }
            }
        };
        check_folder(&chosen.folder)?;
        Ok(chosen)
    }
}

impl Drop for CaptureFolder {
    fn drop(&mut self) {
        if let Some(captures) = &self.made
            && fs::read_dir(captures).is_ok_and(|entries| entries.count() == 1)
        {
            let _ = fs::remove_file(captures.join(IGNORE));
            let _ = fs::remove_dir(captures);
        }
    }
}

pub fn latest_capture(root: &Path) -> Option<PathBuf> {
    let scenes = fs::read_dir(root.join(CAPTURES)).ok()?.flatten().map(|entry| entry.path().join(SCENE));
    let dated = scenes.filter_map(|scene| Some((scene.metadata().ok()?.modified().ok()?, scene)));
    dated.max().map(|(_, scene)| scene)
}

fn make(captures: &Path) -> io::Result<()> {
    fs::create_dir(captures)?;
    fs::File::create_new(captures.join(IGNORE))?.write_all(b"*\n")
}

/// The page's path in the project or on its server. The front page is named after the project.
fn name_of(page: &Page) -> String {
    let address = page.address_from(&page.root().join(SCENE));
    let path = match address.split_once("://") {
        Some((_, rest)) => rest.split_once('/').map_or("", |(_, path)| path),
        None => &address,
    };
    let words = |text: &str| -> Vec<String> {
        let all = text.split(|it: char| !it.is_alphanumeric() && it != '_');
        all.filter(|word| !matches!(*word, "" | "index" | "html" | "htm" | "dist")).map(String::from).collect()
    };
    let project = crate::workspace::file_name(page.root());
    let name = [words(path), words(&project)].into_iter().find(|it| !it.is_empty());
    name.map_or("page".into(), |words| words.join("-").chars().take(LONGEST_NAME).collect())
}
