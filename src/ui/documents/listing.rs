//! The project's files, for lists and menus. The folder is read on a thread, and only while a list is shown.

use crate::dialect::project_files;
use crate::project::Disk;
use crate::workspace::Workspace;
use eframe::egui::Context;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

const FRESH: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Listing {
    root: Option<PathBuf>,
    files: Arc<[PathBuf]>,
    reading: Option<Arc<OnceLock<Arc<[PathBuf]>>>>,
    read_at: Option<Instant>,
}

impl Listing {
    /// With those that have never been saved. The rest follow a moment after the first call.
    pub fn files(&mut self, context: &Context, workspace: &Workspace) -> Vec<PathBuf> {
        let root = workspace.root();
        if root != self.root {
            *self = Self { root, ..Self::default() };
        }
        if let Some(files) = self.reading.as_ref().and_then(|reading| reading.get().cloned()) {
            self.files = files;
            self.reading = None;
            self.read_at = Some(Instant::now());
        }
        if let (Some(root), None) = (self.root.clone(), &self.reading)
            && self.read_at.is_none_or(|moment| moment.elapsed() > FRESH)
        {
            let (answer, context, old) =
                (self.reading.insert(Arc::default()).clone(), context.clone(), self.files.clone());
            std::thread::spawn(move || {
                if *answer.get_or_init(|| project_files(&root, &Disk).into()) != old {
                    context.request_repaint();
                }
            });
        }
        let open = workspace.files().documents().map(|(_, document)| document.path().to_owned());
        let mut files = self.files.to_vec();
        files.extend(open.filter(|path| !self.files.contains(path)));
        files
    }

    /// For when a file has just come or gone.
    pub fn outdate(&mut self) {
        *self = Self::default();
    }
}
