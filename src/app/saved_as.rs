//! After Save as, the picture goes on with the file that the user is now editing, and with all that went with it.

use super::App;
use super::session::rename;
use super::widgets::file_name;
use crate::build::Build;
use crate::dialect::Opening;
use crate::plan::Stage;
use crate::project::{absolute, is_example};
use crate::scene::edit::{self, Change, Outline};
use std::path::{Path, PathBuf};

impl App {
    /// `from` is a file, or an example that was saved as a folder. The project keeps its values.
    pub(super) fn follow_move(&mut self, from: &Path, to: &Path) {
        let build =
            self.build().filter(|build| !is_example(from) && build.documents.iter().any(|it| absolute(it) == from));
        if let Some(build) = build
            && !(self.repoint_scene(&build, from, to) || self.repoint_paths(&build, from, to))
        {
            let (old, new) = (file_name(from), file_name(to));
            self.notify(format!("The picture still uses {old}. Name {new} where {old} is included, to use it."));
            return;
        }
        self.tuning.paths.iter_mut().for_each(|path| rename(path, from, to));
        self.probing.follow_move(from, to);
        self.rebuild();
    }

    /// Writes the new name into the scene's text, as one step that is not saved yet. False if no object runs the file.
    fn repoint_scene(&mut self, build: &Build, from: &Path, to: &Path) -> bool {
        let Some((scene, before)) = self.scene_text(build) else { return false };
        let (mut text, objects) =
            (before.to_string(), Outline::new(&before).map(|it| it.shaders()).unwrap_or_default());
        for (object, named) in objects.into_iter().enumerate() {
            let named = named.map(|name| name.map(|name| absolute(&scene.with_file_name(name))));
            // A stage that was found by its partner's name will not be found so any longer.
            let fits = |files: &[Option<PathBuf>; 2]| named.iter().zip(files).all(|(a, b)| a.is_none() || a == b);
            let mut running = build.stage_files().map(|files| files.map(|file| file.map(absolute)));
            let files = running.find(fits).filter(|[a, b]| a != b).unwrap_or(named.clone());
            if !files.iter().flatten().any(|file| file == from) {
                continue;
            }
            for ((stage, file), named) in [Stage::Vertex, Stage::Fragment].into_iter().zip(files).zip(named) {
                let Some(file) = file.filter(|file| file == from || named.is_none()) else { continue };
                let change = Change::Shader(stage, edit::file_name(scene, if file == from { to } else { &file }));
                if let Some(edit) = Outline::new(&text).and_then(|outline| outline.change(object, &change)) {
                    text.replace_range(edit.range, &edit.text);
                }
            }
        }
        if text != *before {
            self.documents.set_text(scene, &text, None);
            self.notify(format!("{} now names {}. Save all to keep that.", file_name(scene), file_name(to)));
        }
        text != *before
    }

    /// Names the project's main files outright, since a folder or a partner's name may no longer lead to them.
    /// False if this file is not one of them.
    fn repoint_paths(&mut self, build: &Build, from: &Path, to: &Path) -> bool {
        let mut main: Vec<_> = match self.scene_text(build) {
            Some((scene, _)) => vec![absolute(scene)],
            None => build.stage_files().flatten().flatten().filter(|it| !is_example(it)).map(absolute).collect(),
        };
        let mut seen = std::collections::BTreeSet::new();
        main.retain(|file| seen.insert(file.clone()) && (file == from || (file != to && Opening::is_shader_file(to))));
        if main.iter().any(|file| file == from) {
            // What is left are the pictures and the model that came with them.
            let is_asset = |path: &PathBuf| !path.is_dir() && !seen.contains(path);
            self.tuning.paths = main.into_iter().chain(self.tuning.paths.drain(..).filter(is_asset)).collect();
        }
        self.tuning.paths.iter().any(|path| path == from)
    }
}
