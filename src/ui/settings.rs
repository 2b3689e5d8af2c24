//! The window's settings, and their way to the state folder.

use super::UiState;
use super::layout::Mode;
use crate::workspace::{StateError, Workspace};
use eframe::egui::{Context, ThemePreference};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub theme: ThemePreference,
    /// Only stored here. While the window is open, it is the workspace's.
    pub compile_on_save: bool,
    /// In points.
    pub window_size: [f32; 2],
    pub maximized: bool,
    pub zoom: f32,
    /// The code's share of the window's width.
    pub code_share: f32,
    /// The height of the panels below the picture, in points. `None` suits it to the window.
    pub dock_height: Option<f32>,
    pub problems_height: f32,
    pub browser_stays_open: bool,
    pub editor: super::editor::Settings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: ThemePreference::System,
            compile_on_save: false,
            window_size: [1360.0, 840.0],
            maximized: false,
            zoom: 1.0,
            code_share: 0.47,
            dock_height: None,
            problems_height: 56.0,
            browser_stays_open: true,
            editor: Default::default(),
        }
    }
}

pub struct Saver {
    /// As on disk.
    saved: Settings,
    save_at: Option<Instant>,
    /// Not when the command line chose the size.
    pub remembers_size: bool,
}

impl Saver {
    pub fn new(settings: &Settings, remembers_size: bool) -> Self {
        Self { saved: settings.clone(), save_at: None, remembers_size }
    }

    /// Writes the settings a moment after they change: soon enough to outlast a crash.
    pub fn save_later(
        &mut self,
        context: &Context,
        state: &mut UiState,
        workspace: &Workspace,
    ) -> Result<(), StateError> {
        const DELAY: Duration = Duration::from_millis(800);
        let settings = &mut state.settings;
        settings.editor = state.code.settings;
        settings.compile_on_save = workspace.compiles_on_save();
        settings.zoom = context.zoom_factor();
        let (maximized, fullscreen) = context.input(|input| (input.viewport().maximized, input.viewport().fullscreen));
        if self.remembers_size && fullscreen != Some(true) && state.mode != Mode::Performance {
            settings.maximized = maximized == Some(true);
            if !settings.maximized {
                settings.window_size = context.content_rect().size().round().into();
            }
        }
        if *settings == self.saved {
            return Ok(());
        }
        let now = Instant::now();
        let due = *self.save_at.get_or_insert(now + DELAY);
        if now < due {
            context.request_repaint_after(due - now);
        } else if !context.input(|input| input.pointer.any_down()) {
            // The disk must not stall a drag, whose end repaints the window.
            return self.save(settings, workspace);
        }
        Ok(())
    }

    pub fn save(&mut self, settings: &Settings, workspace: &Workspace) -> Result<(), StateError> {
        self.save_at = None;
        if *settings == self.saved {
            return Ok(());
        }
        self.saved = settings.clone();
        workspace.state_folder().keep_settings(settings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::StateFolder;

    #[test]
    fn settings_from_another_release_keep_what_is_known() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("settings.json"), r#"{"version": 9, "code_share": 0.3, "new": 1}"#).unwrap();
        let read: Settings = StateFolder(folder.path().into()).settings();
        assert_eq!(read, Settings { code_share: 0.3, ..Settings::default() });
    }

    #[test]
    fn every_setting_of_0_2_0_is_kept() {
        let stored = r#"{"version": 1, "theme": "Light", "compile_on_save": true, "window_size": [900.0, 700.0],
            "maximized": true, "zoom": 1.25, "code_share": 0.3, "dock_height": 200.0, "problems_height": 80.0,
            "editor": {"font_size": 16.0, "wrap": false}}"#;
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("settings.json"), stored).unwrap();
        let wanted = Settings {
            theme: ThemePreference::Light,
            compile_on_save: true,
            window_size: [900.0, 700.0],
            maximized: true,
            zoom: 1.25,
            code_share: 0.3,
            dock_height: Some(200.0),
            problems_height: 80.0,
            editor: crate::ui::editor::Settings { font_size: 16.0, wrap: false },
            ..Settings::default()
        };
        assert_eq!(StateFolder(folder.path().into()).settings::<Settings>(), wanted);
    }
}
