//! The panels. Each is a function of the app and a `Ui`; `layout` and `dock` say where it goes.

pub mod code;
pub mod controls;
pub mod dock;
pub mod gallery;
pub mod generated;
mod keyboard;
pub mod lesson;
mod objects;
pub mod overlays;
pub mod palette;
pub mod picture;
pub mod pins;
mod plots;
pub mod probe;
pub mod problems;
mod scene;
pub mod status;
mod textures;
mod ties;
pub mod transport;
mod value_editor;

use super::App;
use super::chooser::Chooser;
use super::editor::Editor;
use super::layout::Mode;
use eframe::egui::{Align2, Id, Modal, TextureHandle, Ui, vec2};
use std::collections::HashMap;

pub type Panel = fn(&mut App, &mut Ui);

/// What the panels keep from frame to frame, for one project.
#[derive(Default)]
pub struct State {
    pub code: code::Code,
    pub controls: controls::Controls,
    pub dock: dock::Dock,
    /// What stands in until the first frame.
    pub no_picture: Option<TextureHandle>,
    pub problems: problems::Lines,
    pub variables: probe::Variables,
    pub textures: textures::Thumbnails,
    /// By sampler.
    pub image_choosers: HashMap<String, Chooser>,
    /// The last frame in which a slider held the clock, and the range that it must keep meanwhile.
    pub clock_held: Option<(u64, (f64, f64))>,
    pub dialog: Option<Dialog>,
    /// A control that is to get the keyboard, once it has been drawn.
    pub focus: Option<Id>,
}

pub enum Dialog {
    Palette(palette::Palette),
    Gallery(gallery::Gallery),
    Generated(generated::Generated),
}

/// What to do as a dialog closes.
pub type Outcome = Option<Box<dyn FnOnce(&mut App)>>;

pub fn dialogs(app: &mut App) {
    let context = app.context.clone();
    if let Some(mut dialog) = app.panels.dialog.take() {
        let id = Id::unique(std::mem::discriminant(&dialog));
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 48.0));
        let frame = eframe::egui::Frame::window(&context.global_style());
        let shown = Modal::new(id).area(area).frame(frame).show(&context, |ui| match &mut dialog {
            Dialog::Palette(palette) => palette.show(ui),
            Dialog::Gallery(gallery) => gallery.show(ui),
            Dialog::Generated(generated) => generated.show(ui),
        });
        if shown.should_close() || shown.inner.is_some() {
            context.memory_mut(|memory| memory.stop_text_input());
            shown.inner.into_iter().for_each(|outcome| outcome(app));
            context.request_repaint();
        } else {
            app.panels.dialog = Some(dialog);
        }
    }
    app.show_export();
    app.documents.dialogs(&context);
}

/// Gives the keyboard to the control that asked for it. When none has it, as after a drag of a slider
/// or of the camera, it goes back to the code, so that typing and undo still work.
pub fn place_keyboard(app: &mut App) {
    let context = app.context.clone();
    let is_modal = context.memory(|memory| memory.top_modal_layer().is_some());
    if is_modal || context.any_popup_open() || context.input(|input| input.pointer.any_down()) {
        return;
    }
    let home = if app.mode == Mode::Picture { picture::id() } else { Editor::id() };
    let wanted = app.panels.focus.take().or(context.memory(|memory| memory.focused()).is_none().then_some(home));
    if let Some(id) = wanted.filter(|id| context.read_response(*id).is_some()) {
        context.memory_mut(|memory| memory.request_focus(id));
    }
}
