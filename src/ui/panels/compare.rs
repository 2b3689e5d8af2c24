//! A beside the picture, or under a wipe, and the bar that says how the two are compared.

use crate::ui::actions::compare::{COMPARE, DIFFERENCE, HOLD, SIDE_BY_SIDE, WIPE};
use crate::ui::icons::Icon;
use crate::ui::widgets::{self, WHOLE_TEXTURE, plate, region};
use crate::ui::{Cx, layout::Mode, theme};
use crate::workspace::{AMPLIFICATION, Arrangement, CompareCommand, Difference, Show};
use eframe::egui::accesskit::Role;
use eframe::egui::emath::GuiRounding;
use eframe::egui::{
    Align, Align2, Button, Color32, CursorIcon, EventFilter, Id, Key, Layout, Margin, Pos2, Rect, Sense, TextStyle, Ui,
    WidgetInfo, pos2, vec2,
};

/// Between the two pictures, side by side.
const GAP: f32 = 2.0;

/// `None` also while a probe or a buffer has the picture, since A has only colour to show.
fn arrangement(cx: &Cx) -> Option<Arrangement> {
    let shows_colour = cx.workspace.output().frame.as_ref().is_some_and(|frame| frame.show == Show::Colour);
    let comparison = cx.workspace.comparison();
    (comparison.is_on() && shows_colour).then_some(comparison.arrangement)
}

/// The room for the project's own picture, and how far to its left A stands.
pub fn room(cx: &Cx, ui: &Ui, area: Rect) -> (Rect, f32) {
    if arrangement(cx) != Some(Arrangement::SideBySide) {
        return (area, 0.0);
    }
    let width = ((area.width() - GAP) / 2.0).max(1.0).round_to_pixels(ui.pixels_per_point());
    (area.with_min_x(area.right() - width), area.width() - width)
}

/// `picture` is where the project's own is, and `held` where A belongs.
pub fn show(cx: &mut Cx, ui: &mut Ui, area: Rect, picture: Rect, held: Rect) {
    let Some(arrangement) = arrangement(cx) else {
        return cx.state.textures.drop_held();
    };
    let border = match arrangement {
        Arrangement::SideBySide => Some(held.right().midpoint(picture.left())),
        Arrangement::Wipe => Some(wipe_position(ui, picture)),
        Arrangement::Difference => None,
    };
    let texture = cx.workspace.comparison().picture().map(|it| cx.state.textures.held(cx.egui, it));
    if let Some(border) = border {
        let painter = ui.painter().with_clip_rect(held.with_max_x(border.min(held.right())));
        match &texture {
            Some(texture) => _ = painter.image(texture.id(), held, WHOLE_TEXTURE, Color32::WHITE),
            None if arrangement == Arrangement::SideBySide => _ = painter.rect_filled(held, 0.0, Color32::BLACK),
            None => {}
        }
        if arrangement == Arrangement::Wipe {
            wipe(ui, picture, border);
        }
        if cx.state.mode != Mode::Performance {
            let title = if texture.is_some() { "A" } else { "Compiling A…" };
            let row = picture.bottom() - 8.0;
            caption(ui, area, Align2::RIGHT_BOTTOM, pos2(border - 6.0, row), title);
            caption(ui, area, Align2::LEFT_BOTTOM, pos2(border + 6.0, row), "Now");
        }
    }
    if cx.state.mode != Mode::Performance {
        region(ui, "comparison", area, Margin::same(8), |ui| {
            ui.with_layout(Layout::top_down(Align::Max), |ui| bar(cx, ui))
        });
        if let Some(difference) = cx.workspace.comparison().difference() {
            let foot = area.with_min_y(area.bottom() - ui.spacing().interact_size.y - 24.0);
            region(ui, "difference", foot, Margin::same(8), |ui| {
                ui.with_layout(Layout::top_down(Align::Max), |ui| measures(cx, ui, difference))
            });
        }
    }
}

fn wipe_id() -> Id {
    Id::unique("wipe")
}

/// As a share of the picture's width.
fn wipe_share(ui: &Ui) -> f32 {
    ui.data(|data| data.get_temp(wipe_id())).unwrap_or(0.5)
}

fn wipe_position(ui: &Ui, picture: Rect) -> f32 {
    (picture.left() + wipe_share(ui) * picture.width()).round_to_pixels(ui.pixels_per_point())
}

fn wipe(ui: &mut Ui, picture: Rect, x: f32) {
    const RADIUS: f32 = 9.0;
    // The handle stays whole, and within reach, at either end.
    let centre = pos2(x.min(picture.right() - RADIUS).max(picture.left() + RADIUS), picture.center().y);
    let strip = Rect::from_center_size(centre, vec2(2.0 * RADIUS, picture.height()));
    let response = ui.interact(strip, wipe_id(), Sense::drag()).on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Wipe position"));
    let mut share = wipe_share(ui);
    if let Some(pointer) = response.interact_pointer_pos() {
        share = (pointer.x - picture.left()) / picture.width();
    } else if response.has_focus() {
        let filter = EventFilter { horizontal_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(wipe_id(), filter));
        share += 0.02
            * ui.input(|input| input.num_presses(Key::ArrowRight) as f32 - input.num_presses(Key::ArrowLeft) as f32);
    }
    share = share.clamp(0.0, 1.0);
    if share != wipe_share(ui) {
        ui.data_mut(|data| data.insert_temp(wipe_id(), share));
        ui.ctx().request_repaint();
    }

    let is_active = response.hovered() || response.dragged() || response.has_focus();
    let colour = if is_active { theme::accent(ui.visuals()) } else { Color32::WHITE };
    let (painter, shade) = (ui.painter().with_clip_rect(picture), Color32::from_black_alpha(110));
    painter.vline(x, picture.y_range(), (3.0, shade));
    painter.vline(x, picture.y_range(), (if is_active { 2.0 } else { 1.0 }, Color32::WHITE));
    painter.circle(centre, RADIUS - 1.0, ui.visuals().panel_fill, (1.0, colour));
    for side in [-1.0, 1.0] {
        let arrow = [vec2(2.0 * side, -3.0), vec2(5.0 * side, 0.0), vec2(2.0 * side, 3.0)].map(|it| centre + it);
        painter.line(arrow.into(), (1.2, ui.visuals().strong_text_color()));
    }
}

fn caption(ui: &Ui, area: Rect, align: Align2, at: Pos2, text: &str) {
    let font = TextStyle::Body.resolve(ui.style());
    let galley = ui.painter().layout_no_wrap(text.into(), font, ui.visuals().strong_text_color());
    let (rect, painter) = (align.anchor_size(at, galley.size() + vec2(14.0, 6.0)), ui.painter().with_clip_rect(area));
    painter.rect_filled(rect, 5.0, plate(ui).fill);
    painter.galley(rect.min + vec2(7.0, 3.0), galley, Color32::PLACEHOLDER);
}

/// It is laid out from the right.
fn bar(cx: &mut Cx, ui: &mut Ui) {
    plate(ui).inner_margin(4).show(ui, |ui| {
        ui.horizontal(|ui| {
            let close = widgets::icon_button(ui, Icon::Close, "Stop comparing", false);
            COMPARE.attach(cx, close);
            let hold = ui.add(Button::new("Hold again").frame_when_inactive(false));
            HOLD.attach(cx, hold);
            widgets::joined(ui, |ui| {
                let choices = [("Difference", DIFFERENCE), ("Wipe", WIPE), ("Side by side", SIDE_BY_SIDE)];
                for (title, action) in choices {
                    let response = ui.selectable_label(action.is_lit(cx) == Some(true), title);
                    action.attach(cx, response);
                }
            });
        });
    });
}

fn measures(cx: &mut Cx, ui: &mut Ui, difference: Difference) {
    let is_amplified = cx.workspace.comparison().is_amplified;
    plate(ui).inner_margin(4).show(ui, |ui| {
        ui.horizontal(|ui| {
            let help = format!("Multiply the difference by {AMPLIFICATION}, so that the faintest shows");
            if ui.add(Button::new("Amplify").selected(is_amplified)).on_hover_text(help).clicked() {
                cx.send(CompareCommand::Amplify(!is_amplified));
            }
            ui.label(summary(difference));
            ui.add_space(4.0);
        });
    });
}

fn summary(Difference { share, largest }: Difference) -> String {
    match 100.0 * share {
        0.0 => "A and now are the same picture".into(),
        ..0.1 => format!("Under 0.1% of pixels differ, by up to {largest} of 255"),
        percent => format!("{percent:.1}% of pixels differ, by up to {largest} of 255"),
    }
}
