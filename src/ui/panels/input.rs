//! Input that belongs to no one panel: dropped files, pasted shaders, and where the keyboard goes.

use super::picture;
use crate::project::absolute;
use crate::ui::Cx;
use crate::ui::editor::Editor;
use crate::ui::layout::Mode;
use crate::workspace::ProjectCommand;
use eframe::egui::Event;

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
