//! The sound shader of a build.

use super::Build;
use crate::plan::Stage;
use crate::plan::sound::DRAW;
use std::path::Path;

impl Build {
    /// The file that holds the sound shader, if there is one.
    pub fn sound_file(&self) -> Option<&Path> {
        self.plan.as_ref()?.sound?;
        Some(&self.material(DRAW)?.source.code(Stage::Fragment).last()?.path)
    }
}
