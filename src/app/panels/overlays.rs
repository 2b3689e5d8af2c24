//! What lies over the picture: the legend, the value under the pointer, and why there is no picture.

use super::{picture, pins, problems};
use crate::app::commands;
use crate::app::layout::Mode;
use crate::app::widgets::{brief, plate, region};
use crate::app::{App, theme};
use crate::engine::{Hint, Look, Mark, Point, Sample, Show};
use eframe::egui::{
    Align, Align2, Color32, Label, Layout, Margin, Mesh, Rect, RichText, Sense, StrokeKind, TextStyle, Ui, Vec2, vec2,
};

const INSET: Margin = Margin::same(8);

pub fn show(app: &mut App, ui: &mut Ui, rect: Rect) {
    if app.mode == Mode::Performance {
        return;
    }
    pinned_point(app, ui, rect);
    region(ui, "top", rect, INSET, |ui| {
        if app.mode == Mode::Picture {
            // Recovered text must not run in place of the file with nothing to say so.
            app.documents.banners_ui(ui);
            if app.feed.has_errors() {
                plate(ui).show(ui, |ui| problems::errors(app, ui));
            }
        }
        legend(app, ui);
    });
    region(ui, "bottom", rect, INSET, |ui| pins::show(app, ui));
    let middle = Rect::from_center_size(rect.center(), vec2(rect.width().min(440.0), 120.0));
    region(ui, "middle", middle, INSET, |ui| ui.with_layout(Layout::top_down(Align::Center), |ui| reason(app, ui)));
    hover_value(app, ui, rect);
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

pub fn sample_text(sample: Sample) -> String {
    match sample {
        Sample::Uncovered => Mark::Uncovered.label().into(),
        Sample::Unreached => Mark::Unreached.label().into(),
        Sample::Reached(value) => value.to_string(),
    }
}

/// Why the picture is empty or stands still.
fn reason(app: &mut App, ui: &mut Ui) {
    let Some(built) = app.built.clone() else { return };
    if let Some(reason) = app.pause_reason() {
        plate(ui).inner_margin(12).show(ui, |ui| {
            ui.label(reason);
            commands::button(app, ui, &commands::TRY_AGAIN);
        });
    } else if app.feed.has_errors() {
        if app.feed.picture.is_none() && !built.build.documents.is_empty() && app.mode == Mode::Editor {
            plate(ui).show(ui, |ui| ui.label("The picture will appear when the problems are fixed."));
        }
    } else if let Some(hint) = app.feed.hint {
        let mut unset = built.build.unset_uniforms();
        unset.retain(|name| !app.tuning.values.contains_key(name));
        // With no likely cause, a black picture is most probably meant.
        if hint != Hint::Blank || !unset.is_empty() {
            plate(ui).inner_margin(10).show(ui, |ui| {
                ui.label(hint.to_string());
                if !unset.is_empty() {
                    ui.weak(format!("Still 0: {}. Set a value in Controls.", unset.join(", ")));
                }
            });
        }
    }
}

fn legend(app: &App, ui: &mut Ui) {
    let Some((frame, [low, high])) = app.feed.frame.as_ref().and_then(|frame| Some((frame, frame.range?))) else {
        return;
    };
    let title = match (frame.show, app.feed.shown()) {
        (_, Some(shown)) => shown.title(),
        (Show::Buffer(_), _) => app.viewpoint.buffer.clone().unwrap_or_default(),
        _ => return,
    };
    let look = app.probing.look;
    let statistics = app.feed.measures.statistics.as_ref().map(|(statistics, _)| statistics);
    let occurs = |mark: &&Mark| match (mark, statistics) {
        (Mark::Below | Mark::Above, _) => true,
        (Mark::Uncovered, _) => app.feed.has_gaps,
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
            if let Some(shown) = app.feed.shown() {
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

fn ramp(ui: &mut Ui, look: Look) {
    const STEPS: u8 = 32;
    let (rect, _) = ui.allocate_exact_size(vec2(64.0, 10.0), Sense::hover());
    let cell = vec2(rect.width() / f32::from(STEPS), rect.height());
    cells(ui, rect, cell, [STEPS, 1], |x, _| look.ramp(f64::from(x) / f64::from(STEPS - 1)));
}

fn swatch(ui: &mut Ui, mark: Mark) {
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

fn pinned_point(app: &App, ui: &Ui, rect: Rect) {
    let Some((point, share)) = app.feed.point.filter(|(point, _)| app.probing.point == Some(*point)) else { return };
    let centre = picture::position(rect, share);
    for stroke in [(3.5, Color32::BLACK), (1.5, Color32::from_rgb(170, 240, 120))] {
        if let Point::Vertex(_) = point {
            ui.painter().circle_stroke(centre, 6.0, stroke);
        } else {
            for arm in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
                ui.painter().line_segment([centre + 3.0 * arm, centre + 10.0 * arm], stroke);
            }
        }
    }
}

fn hover_value(app: &App, ui: &mut Ui, rect: Rect) {
    let values = app.feed.frame.as_ref().is_some_and(|frame| frame.show != Show::Colour);
    let hover = app.feed.measures.hover.as_ref().filter(|_| values && app.viewpoint.hover.is_some());
    let Some((hover, pointer)) = hover.zip(ui.ctx().pointer_hover_pos()) else { return };
    let [x, y] = hover.pixel;
    let mut text = format!("pixel {x}, {y}: {}", sample_text(hover.sample));
    if let Some((vertex, sample)) = hover.vertex {
        text += &format!("\nvertex {}: {}", vertex.index, sample_text(sample));
    }
    if let Some(frame) = app.feed.frame.as_ref().filter(|frame| frame.scale < 1.0) {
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
