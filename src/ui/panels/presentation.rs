//! Tells the workspace what is in view, so that it draws and measures only that.

use super::{pins, plots, scene};
use crate::ui::UiState;
use crate::ui::layout::Mode;
use crate::workspace::Presentation;
use eframe::egui::Context;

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
