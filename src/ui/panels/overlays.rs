//! What lies over the picture: the legend, the value under the pointer, and why there is no picture.

use super::{picture, pins, problems};
use crate::ui::layout::Mode;
use crate::ui::widgets::{brief, plate, region};
use crate::ui::{Cx, theme};
use crate::ui::{actions, documents};
use crate::workspace::readout::sample_text;
use crate::workspace::{EmptyReason, Look, Mark, Point, RunState, Show};
use eframe::egui::{
    Align, Align2, Color32, Label, Layout, Margin, Mesh, Pos2, Rect, RichText, Sense, StrokeKind, TextStyle, Ui, Vec2,
    vec2,
};

const INSET: Margin = Margin::same(8);
pub const POINT_COLOUR: Color32 = Color32::from_rgb(170, 240, 120);

/// `rect` is the picture's area, and `picture` the part of it that is drawn on.
pub fn show(cx: &mut Cx, ui: &mut Ui, rect: Rect, picture: Rect) {
    if cx.state.mode == Mode::Performance {
        return;
    }
    pinned_point(cx, ui, picture);
    super::trace::marks::show(cx, ui, picture);
    region(ui, "top", rect, INSET, |ui| {
        if cx.state.mode == Mode::Picture {
            // Recovered text must not run in place of the file with nothing to say so.
            documents::banners(ui, cx.workspace, &mut cx.commands);
            if cx.workspace.output().has_errors() {
                plate(ui).show(ui, |ui| problems::errors(cx, ui));
            }
        }
        legend(cx, ui);
        super::cost::legends(cx, ui);
    });
    region(ui, "bottom", rect, INSET, |ui| pins::show(cx, ui));
    let middle = Rect::from_center_size(rect.center(), vec2(rect.width().min(440.0), 120.0));
    region(ui, "middle", middle, INSET, |ui| ui.with_layout(Layout::top_down(Align::Center), |ui| reason(cx, ui)));
    hover_value(cx, ui, rect);
}

/// While files are held over the window.
pub fn drop_invitation(ui: &mut Ui, rect: Rect) {
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        ui.painter().rect_filled(rect, 0.0, Color32::from_black_alpha(190));
        let text = "Drop a shader to open it, an image for a sampler, or a model for the mesh";
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            text,
            TextStyle::Body.resolve(ui.style()),
            Color32::WHITE,
        );
    }
}

/// Why the picture is empty or stands still.
fn reason(cx: &mut Cx, ui: &mut Ui) {
    let Some(entry) = cx.workspace.newest_plan() else { return };
    if let RunState::Paused(reason) = cx.workspace.run_state() {
        plate(ui).inner_margin(12).show(ui, |ui| {
            ui.label(reason.to_string());
            actions::button(cx, ui, &actions::TRY_AGAIN);
        });
    } else if cx.workspace.output().has_errors() {
        if cx.workspace.output().frame.is_none()
            && !entry.analysis.documents.is_empty()
            && cx.state.mode == Mode::Editor
        {
            plate(ui).show(ui, |ui| ui.label("The picture will appear when the problems are fixed."));
        }
    } else if let Some(reason) = cx.workspace.output().empty_reason {
        let mut unset = entry.analysis.unset_uniforms();
        unset.retain(|name| !cx.workspace.tuning().values.contains_key(name));
        // With no likely cause, a black picture is most probably meant.
        if reason != EmptyReason::Blank || !unset.is_empty() {
            plate(ui).inner_margin(10).show(ui, |ui| {
                ui.label(reason.to_string());
                if !unset.is_empty() {
                    const MOST_NAMED: usize = 4;
                    let rest = unset.split_off(MOST_NAMED.min(unset.len())).len();
                    let rest = if rest > 0 { format!(" and {rest} more") } else { String::new() };
                    ui.weak(format!("Still 0: {}{rest}. Set a value in Controls.", unset.join(", ")));
                }
            });
        }
    }
}

fn legend(cx: &Cx, ui: &mut Ui) {
    let Some((frame, [low, high])) = cx.workspace.output().frame.as_ref().and_then(|frame| Some((frame, frame.range?)))
    else {
        return;
    };
    let title = match (frame.show, cx.workspace.output().shown.as_ref()) {
        (_, Some(shown)) => shown.title(),
        (Show::Buffer(_), _) => cx.workspace.viewpoint().buffer.clone().unwrap_or_default(),
        _ => return,
    };
    let look = cx.workspace.probing().look;
    let statistics = cx.workspace.output().measures.statistics.as_ref().map(|(statistics, _)| statistics);
    let occurs = |mark: &&Mark| match (mark, statistics) {
        (Mark::Below | Mark::Above, _) => true,
        (Mark::Uncovered, _) => cx.workspace.output().has_gaps,
        (Mark::Nan, Some(all)) => all.nan > 0,
        (Mark::Infinity, Some(all)) => all.infinite > 0,
        (Mark::Unreached, Some(all)) => all.reached < all.covered,
        (_, None) => false,
    };
    plate(ui).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        ui.spacing_mut().item_spacing = vec2(6.0, 2.0);
        ui.add(Label::new(RichText::new(title).monospace().color(theme::accent(ui.visuals()))).truncate());
        ui.horizontal(|ui| {
            if let Some(shown) = cx.workspace.output().shown.as_ref() {
                ui.label(RichText::new(shown.kind()).small().weak());
                ui.add_space(4.0);
            }
            ui.small(brief(low));
            ramp(ui, look);
            ui.small(brief(high));
            for &mark in look.marks().iter().filter(occurs) {
                ui.add_space(4.0);
                swatch(ui, mark);
                ui.small(mark.label());
            }
        });
    });
}

pub(super) fn ramp(ui: &mut Ui, look: Look) {
    const STEPS: u8 = 32;
    let (rect, _) = ui.allocate_exact_size(vec2(64.0, 10.0), Sense::hover());
    let cell = vec2(rect.width() / f32::from(STEPS), rect.height());
    cells(ui, rect, cell, [STEPS, 1], |x, _| look.ramp(f64::from(x) / f64::from(STEPS - 1)));
}

pub(super) fn swatch(ui: &mut Ui, mark: Mark) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(12.0), Sense::hover());
    cells(ui, rect, Vec2::splat(1.0), [12, 12], |x, y| mark.colour(x.into(), (11 - y).into()));
}

fn cells(ui: &Ui, rect: Rect, cell: Vec2, [columns, rows]: [u8; 2], colour: impl Fn(u8, u8) -> [u8; 3]) {
    let mut mesh = Mesh::default();
    for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
        let [red, green, blue] = colour(x, y);
        let corner = rect.min + cell * vec2(x.into(), y.into());
        mesh.add_colored_rect(Rect::from_min_size(corner, cell), Color32::from_rgb(red, green, blue));
    }
    ui.painter().add(mesh);
    ui.painter().rect_stroke(rect, 0.0, ui.visuals().window_stroke, StrokeKind::Outside);
}

fn pinned_point(cx: &Cx, ui: &Ui, rect: Rect) {
    let Some((point, share)) =
        cx.workspace.output().point.filter(|(point, _)| cx.workspace.probing().point == Some(*point))
    else {
        return;
    };
    point_mark(ui, picture::position(rect, share), matches!(point, Point::Vertex(_)), POINT_COLOUR);
}

/// A ring round a vertex, or cross-hairs round a pixel.
pub fn point_mark(ui: &Ui, centre: Pos2, is_vertex: bool, colour: Color32) {
    for stroke in [(3.5, Color32::BLACK), (1.5, colour)] {
        if is_vertex {
            ui.painter().circle_stroke(centre, 6.0, stroke);
        } else {
            for arm in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
                ui.painter().line_segment([centre + 3.0 * arm, centre + 10.0 * arm], stroke);
            }
        }
    }
}

fn hover_value(cx: &Cx, ui: &mut Ui, rect: Rect) {
    let values = cx.workspace.output().frame.as_ref().is_some_and(|frame| frame.show != Show::Colour);
    let hover =
        cx.workspace.output().measures.hover.as_ref().filter(|_| values && cx.workspace.viewpoint().hover.is_some());
    let Some((hover, pointer)) = hover.zip(ui.ctx().pointer_hover_pos()) else { return };
    let [x, y] = hover.pixel;
    let mut text = format!("pixel {x}, {y}: {}", sample_text(hover.sample));
    if let Some((vertex, sample)) = hover.vertex {
        text += &format!("\nvertex {}: {}", vertex.index, sample_text(sample));
    }
    if let Some(frame) = cx.workspace.output().frame.as_ref().filter(|frame| frame.scale < 1.0) {
        text += &format!("\ndrawn at {:.0}% size", frame.scale * 100.0);
    }
    let font = TextStyle::Monospace.resolve(ui.style());
    let galley = ui.painter().layout(text, font, ui.visuals().strong_text_color(), rect.width() - 32.0);
    let size = galley.size() + plate(ui).inner_margin.sum();
    let below = Align2::LEFT_TOP.anchor_size(pointer + vec2(14.0, 18.0), size);
    let lift = if below.bottom() > rect.bottom() { size.y + 30.0 } else { 0.0 };
    let label = below.translate(vec2((rect.right() - 4.0 - below.right()).min(0.0), -lift));
    region(ui, "hover", label, Margin::ZERO, |ui| plate(ui).show(ui, |ui| ui.label(galley)));
}
