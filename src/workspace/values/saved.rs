//! What each control says in the files as they are saved: the mark of a change, and what a reset goes back to.

use crate::build::{Build, Control};
use crate::workspace::FileStore;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub struct SavedValues {
    /// By a control's name: a build that read its files as they are saved, and its index there.
    controls: FxHashMap<String, (Arc<Build>, usize)>,
    /// The build that was last looked at, and the files that were unsaved then.
    seen: Option<(Arc<Build>, Vec<PathBuf>)>,
}

impl SavedValues {
    pub fn get(&self, name: &str) -> Option<(&Build, &Control)> {
        self.controls.get(name).map(|(build, index)| (&**build, &build.controls[*index]))
    }

    pub fn follow(&mut self, build: &Arc<Build>, files: &FileStore) {
        let unsaved = || files.documents().filter(|(_, it)| it.is_unsaved()).map(|(_, it)| it.path());
        if self.seen.as_ref().is_some_and(|(seen, paths)| Arc::ptr_eq(seen, build) && paths.iter().eq(unsaved())) {
            return;
        }
        self.seen = Some((build.clone(), unsaved().map(PathBuf::from).collect()));
        if !build.can_run() {
            return;
        }
        let mut known = FxHashMap::<&Path, bool>::default();
        // One that half-typed text has cost its control stays, since it may come back.
        for (index, control) in build.controls.iter().enumerate().filter(|(_, it)| it.shape().is_some()) {
            // A value that is written nowhere may have had an initialiser.
            let is_written = control.origin.is_some() || control.entries.iter().any(|entry| entry.key.is_some());
            let declaration = control.place.as_ref().filter(|_| !is_written);
            let is_saved = control.written_in().into_iter().chain(declaration).all(|place| {
                let path = &*place.path;
                let was_read_as_it_is = || files.text(path).is_none_or(|text| Some(text) == build.text(path));
                *known.entry(path).or_insert_with(|| !files.differs_from_disk(path) && was_read_as_it_is())
            });
            let fits = |(old, at): &(Arc<Build>, usize)| old.controls[*at].value().len() == control.value().len();
            let kept = self.controls.remove(&control.name).filter(|old| !is_saved && fits(old));
            self.controls.insert(control.name.clone(), kept.unwrap_or_else(|| (build.clone(), index)));
        }
    }
}
