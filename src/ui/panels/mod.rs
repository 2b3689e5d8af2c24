//! The panels. Each is a function of a [`Cx`] and a `Ui`; `layout` and `dock` say where it goes.

pub mod audio;
pub mod code;
mod compare;
pub mod controls;
mod cost;
pub mod dock;
pub mod gallery;
pub mod generated;
mod keyboard;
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

use super::chooser::Chooser;
use super::editor::Editor;
use super::layout::Mode;
use super::{Cx, UiState};
use crate::project::absolute;
use crate::workspace::{Presentation, ProjectCommand};
use eframe::egui::{Align2, Context, Event, Id, Modal, Ui, vec2};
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

pub enum Dialog {
    Palette(palette::Palette),
    Gallery(gallery::Gallery),
    Generated(generated::Generated),
}

/// What to do as a dialog closes.
pub type Outcome = Option<Box<dyn FnOnce(&mut Cx)>>;

pub fn dialogs(cx: &mut Cx) {
    let context = cx.egui.clone();
    // A web project may keep all its shaders in other folders.
    let is_empty =
        cx.workspace.analysis().is_some() && cx.workspace.empty_folder().is_some() && cx.workspace.offer().is_none();
    if is_empty && cx.state.mode == Mode::Editor && !cx.state.panels.has_offered_examples {
        cx.state.panels.has_offered_examples = true;
        cx.state.panels.dialog = gallery::vacant_folder(cx).map(|_| Dialog::Gallery(gallery::Gallery::new(cx)));
    }
    if let Some(mut dialog) = cx.state.panels.dialog.take() {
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
            shown.inner.into_iter().for_each(|outcome| outcome(cx));
            context.request_repaint();
        } else {
            cx.state.panels.dialog = Some(dialog);
        }
    }
    export(cx);
    cx.state.code.prompts(&context, cx.workspace, &mut cx.commands);
}

fn export(cx: &mut Cx) {
    let (workspace, dialog) = (cx.workspace, &mut cx.state.export);
    let tempo = workspace.tuning().tempo;
    dialog.looped = tempo.looping.then_some(tempo.span).or_else(|| workspace.key_span());
    let ending = dialog.follow(cx.egui, workspace.exporter());
    if let Some(command) = dialog.show(cx.egui, workspace.exporter(), || workspace.export_source()) {
        cx.send(command);
    }
    if let Some(ending) = ending {
        cx.notify(ending);
    }
}

/// Opens the files that were dropped on the window. A paste is taken from the code if it has a better place.
pub fn take_files_and_pastes(cx: &mut Cx) {
    let dropped: Vec<_> = cx.egui.input(|input| input.raw.dropped_files.iter().map(|it| absolute(it.path())).collect());
    if !dropped.is_empty() {
        cx.send(ProjectCommand::Open(dropped));
    }
    if !cx.egui.memory(|memory| memory.has_focus(Editor::id())) {
        return;
    }
    let paste = cx.egui.input_mut(|input| {
        let at = input.events.iter().position(|event| matches!(event, Event::Paste(_)))?;
        let Event::Paste(text) = &input.events[at] else { return None };
        let paste = cx.workspace.place_for_paste(text)?;
        input.events.remove(at);
        Some(paste)
    });
    if let Some(paste) = paste {
        cx.send(ProjectCommand::Paste(paste));
    }
}

pub fn is_hidden(context: &Context) -> bool {
    context.input(|input| input.viewport().visible() == Some(false))
}

/// What the panels that were just drawn need of the picture.
pub fn presentation(context: &Context, state: &mut UiState) -> Presentation {
    state.panels.controls.follow_input(context);
    let frame = context.cumulative_frame_nr();
    state.panels.clock_held.take_if(|(last, _)| *last != frame);
    let pixels = |points: f32| (points * context.pixels_per_point()).round() as u32;
    let (mode, panels) = (state.mode, &state.panels);
    Presentation {
        size: panels.picture_size,
        is_hidden: is_hidden(context),
        pin_height: (mode != Mode::Performance).then(|| pixels(pins::HEIGHT)),
        line_height: (mode != Mode::Picture).then(|| pixels(state.code.settings.font_size * 3.1)),
        buffer_height: (panels.scene.shown_in == Some(frame)).then(|| pixels(scene::THUMBNAIL)),
        table: panels.table.wanted(frame),
        shows_row: state.shows_dock() && panels.plot == plots::PlotKind::Row,
        shows_code: mode != Mode::Picture || state.is_linked,
        shows_sliders: state.shows_dock(),
        holds_slider: state.shows_dock() && panels.controls.is_held(),
        holds_clock: panels.clock_held.is_some(),
    }
}

/// Gives the keyboard to the control that asked for it. When none has it, as after a drag of a slider
/// or of the camera, it goes back to the code, so that typing and undo still work.
pub fn place_keyboard(cx: &mut Cx) {
    let context = cx.egui.clone();
    let is_modal = context.memory(|memory| memory.top_modal_layer().is_some());
    if is_modal || context.any_popup_open() || context.input(|input| input.pointer.any_down()) {
        return;
    }
    let home = if cx.state.mode == Mode::Picture { picture::id() } else { Editor::id() };
    let wanted = cx.state.panels.focus.take().or(context.memory(|memory| memory.focused()).is_none().then_some(home));
    if let Some(id) = wanted.filter(|id| context.read_response(*id).is_some()) {
        context.memory_mut(|memory| memory.request_focus(id));
    }
}
