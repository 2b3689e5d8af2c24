//! Shows whichever dialogs are open: the palette, the gallery, generated code, Export and the prompts.

use super::{gallery, generated, palette};
use crate::ui::Cx;
use crate::ui::layout::Mode;
use eframe::egui::{Align2, Id, Modal, vec2};

pub enum Dialog {
    Palette(palette::Palette),
    Gallery(gallery::Gallery),
    Generated(generated::Generated),
}

/// What to do as a dialog closes.
pub type Outcome = Option<Box<dyn FnOnce(&mut Cx)>>;

pub fn show(cx: &mut Cx) {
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
