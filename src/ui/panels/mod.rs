//! The panels. Each is a function of a [`Cx`] and a `Ui`; `layout` and `dock` say where it goes.

pub mod audio;
pub mod code;
mod compare;
pub mod controls;
mod cost;
pub mod dialogs;
pub mod dock;
pub mod gallery;
pub mod generated;
mod input;
mod key_codes;
mod keys;
pub mod lesson;
pub mod live;
pub mod notice;
pub mod overlays;
pub mod palette;
pub mod picture;
pub mod pins;
mod playback;
mod plots;
mod presentation;
pub mod presets;
pub mod probe;
pub mod problems;
pub mod scene;
pub mod status;
mod table;
mod textures;
mod ties;
pub mod timeline;
mod trace;
pub mod transport;
mod value_editor;

pub use dialogs::{Dialog, Outcome};
pub use input::{place_keyboard, take_files_and_pastes};
pub use presentation::{is_hidden, presentation};

use super::Cx;
use super::chooser::Chooser;
use eframe::egui::{Id, Ui};
use std::collections::HashMap;

pub type Panel = fn(&mut Cx, &mut Ui);

/// What the panels keep from frame to frame, for one project.
#[derive(Default)]
pub struct State {
    /// In pixels.
    pub picture_size: [u32; 2],
    pub audio: audio::State,
    pub controls: controls::Controls,
    pub dock: dock::Dock,
    pub playback: playback::Remarks,
    pub plot: plots::PlotKind,
    /// The text of the watch field.
    pub watch: String,
    /// The gallery has been opened for an empty folder.
    pub has_offered_examples: bool,
    pub page: super::page::State,
    pub scene: scene::State,
    pub table: table::State,
    pub problems: problems::Lines,
    pub variables: probe::Variables,
    pub textures: textures::Thumbnails,
    /// By sampler.
    pub image_choosers: HashMap<String, Chooser>,
    pub include_choosers: HashMap<String, Chooser>,
    /// The last frame in which a slider held the clock, and the range that it must keep meanwhile.
    pub clock_held: Option<(u64, (f64, f64))>,
    pub timeline: timeline::Timeline,
    pub renaming: Option<presets::Renaming>,
    pub dialog: Option<Dialog>,
    /// A control that is to get the keyboard, once it has been drawn.
    pub focus: Option<Id>,
}
