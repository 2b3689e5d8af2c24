//! The window.

pub mod documents;
pub mod editor;
pub mod export_dialog;
pub mod scene_panel;

use crate::build::Options;
use std::path::PathBuf;

/// What the command line asked for.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// Empty means the grass field.
    pub paths: Vec<PathBuf>,
    pub options: Options,
    pub size: Option<[u32; 2]>,
    /// Give the whole window to the picture.
    pub view_only: bool,
}

/// Opens the window, and returns when it closes.
pub fn run(_launch: Launch) -> Result<(), String> {
    Err("the window is not built yet".into())
}
