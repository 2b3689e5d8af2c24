//! The picture, and the pointer and keys that act on it.

use super::{compare, cost, key_codes, overlays, playback};
use crate::ui::actions::{self, menus};
use crate::ui::widgets::WHOLE_TEXTURE;
use crate::ui::{Cx, theme};
use crate::workspace::{ClockCommand, PictureCommand, ProbeCommand, Uses};
use eframe::egui::accesskit::Role;
use eframe::egui::emath::GuiRounding;
use eframe::egui::{
    Color32, Event, EventFilter, Id, Key, PointerButton, Pos2, Rect, Response, Sense, StrokeKind, Ui, Vec2, WidgetInfo,
    vec2,
};

pub fn id() -> Id {
    Id::unique("picture")
}

pub fn size_in_pixels(rect: Rect, pixels_per_point: f32) -> [u32; 2] {
    let size = rect.round_to_pixels(pixels_per_point).size() * pixels_per_point;
    [size.x, size.y].map(|side| (side.round() as u32).max(1))
}

/// From shares of the picture, counted from its bottom left.
pub fn position(rect: Rect, [x, y]: [f32; 2]) -> Pos2 {
    rect.lerp_inside(vec2(x, 1.0 - y))
}

/// The largest rectangle of a picture's shape that fits in the middle of `area`.
fn letterbox([width, height]: [u32; 2], area: Rect) -> Rect {
    let size = vec2(width as f32, height as f32);
    let fitted = size * (area.size() / size).min_elem();
    Rect::from_center_size(area.center(), fitted.max(Vec2::splat(1.0)))
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let area = ui.max_rect().round_to_pixels(ui.pixels_per_point());
    let fixed_size = cx.workspace.fixed_size();
    let (room, shift) = compare::room(cx, ui, area);
    cx.state.panels.picture_size = fixed_size.unwrap_or(size_in_pixels(room, ui.pixels_per_point()));
    let rect = fixed_size.map_or(room, |size| letterbox(size, room).round_to_pixels(ui.pixels_per_point()));
    let held = rect.translate(vec2(-shift, 0.0));
    if rect != area && cx.state.mode != crate::ui::layout::Mode::Editor {
        ui.painter().rect_filled(area, 0.0, Color32::BLACK);
    }
    let response = ui.interact(rect.union(held), id(), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Picture"));
    let texture = cx.state.textures.picture(cx.egui);
    ui.painter().image(texture.id(), rect, WHOLE_TEXTURE, Color32::WHITE);

    let uses = cx.workspace.output().frame.as_ref().map(|frame| frame.uses).unwrap_or_default();
    let grip = ui.input(|input| input.pointer.press_origin().or(input.pointer.latest_pos()));
    follow_pointer(cx, ui, &response, if grip.is_some_and(|at| held.contains(at)) { held } else { rect }, uses);
    follow_keys(cx, ui, &response, uses);
    if uses.camera {
        move_camera(cx, ui, &response, uses);
    }
    if response.has_focus() && cx.state.mode == crate::ui::layout::Mode::Editor {
        ui.painter().rect_stroke(response.rect, 0.0, (1.0, theme::accent(ui.visuals())), StrokeKind::Inside);
    }
    response.context_menu(|ui| menus::entries(cx, ui, actions::PICTURE_MENU));
    // A and the comparison's bars lie over the map.
    cost::heat_map(cx, ui, rect);
    compare::show(cx, ui, area, rect, held);
    playback::wave(cx, ui, area);
    overlays::show(cx, ui, area, rect);
    playback::over_picture(cx, ui, area);
}

/// `rect` is the picture that the pointer is on, of two that stand side by side.
fn follow_pointer(cx: &mut Cx, ui: &Ui, response: &Response, rect: Rect, uses: Uses) {
    let (size, viewpoint) = (cx.state.panels.picture_size, cx.workspace.viewpoint());
    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    let share = pointer.map(|at| [(at.x - rect.left()) / rect.width(), (rect.bottom() - at.y) / rect.height()]);
    let pixel = |share: [f32; 2]| [0, 1].map(|axis| ((share[axis] * size[axis] as f32) as u32).min(size[axis] - 1));
    let hover = if response.dragged() { None } else { share.map(pixel) };
    if hover.is_none() && viewpoint.hover.is_some() {
        // This frame still shows the value under the pointer.
        ui.ctx().request_repaint();
    }
    cx.send(PictureCommand::Hover(hover));

    let down = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
    let position = share.unwrap_or(viewpoint.mouse.position);
    // A click that moves a trace must not move what is traced, so the shader gets only drags.
    let is_tracing = cx.workspace.tracing().is_on();
    let down = down && (!is_tracing || response.dragged());
    if is_tracing && response.clicked_by(PointerButton::Primary) {
        super::trace::marks::click(cx, ui, position);
    } else if response.clicked_by(PointerButton::Primary) {
        // A quick click goes down and up between two frames.
        cx.send(PictureCommand::Mouse { position, down: true });
        let pins = cx.workspace.probing().grayscale || ui.input(|input| input.modifiers.alt || input.modifiers.command);
        match hover {
            Some(pixel) if pins => cx.send(ProbeCommand::PinPixel { pixel, or_vertex: true }),
            // A shader that follows the mouse keeps its clicks.
            Some(pixel) if !uses.mouse => cx.send(PictureCommand::Pick(pixel)),
            _ => {}
        }
    }
    cx.send(PictureCommand::Mouse { position, down });
}

fn follow_keys(cx: &mut Cx, ui: &Ui, response: &Response, uses: Uses) {
    if uses.keys && response.is_pointer_button_down_on() {
        cx.state.panels.focus = Some(id());
    }
    if !response.has_focus() {
        return cx.send(PictureCommand::ReleaseKeys);
    }
    let filter = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(id(), filter));
    ui.input(|input| {
        for event in &input.events {
            if let Event::Key { key, pressed, .. } = event
                && let Some(code) = key_codes::javascript_code(*key)
            {
                cx.send(PictureCommand::Key { code, down: *pressed });
            }
        }
        for (code, down) in key_codes::modifier_codes(input.modifiers) {
            cx.send(PictureCommand::Key { code, down });
        }
        if !uses.keys && input.key_pressed(Key::Space) {
            cx.send(ClockCommand::TogglePause);
        }
    });
}

fn move_camera(cx: &mut Cx, ui: &Ui, response: &Response, uses: Uses) {
    let Some(camera) = cx.workspace.running_plan().and_then(|entry| Some(entry.prepared.as_ref()?.plan.camera)) else {
        return;
    };
    let (mut drag, mut closer) = (response.drag_delta() / response.rect.height(), 1.0);
    let (hovered, has_keys) = (response.hovered(), response.has_focus() && !uses.keys);
    let shift = ui.input(|input| {
        if hovered {
            closer = (input.smooth_scroll_delta.y / 400.0).exp() * input.zoom_delta();
        }
        if has_keys {
            let axis = |less, more| input.num_presses(more) as f32 - input.num_presses(less) as f32;
            drag += 0.03 * vec2(axis(Key::ArrowLeft, Key::ArrowRight), axis(Key::ArrowUp, Key::ArrowDown));
            closer *= 1.1_f32.powf(axis(Key::PageDown, Key::PageUp));
        }
        input.modifiers.shift
    });

    let mut orbit = cx.workspace.viewpoint().orbit;
    let other_button = response.dragged() && !response.dragged_by(PointerButton::Primary);
    match glam::vec2(drag.x, drag.y) {
        _ if drag == Vec2::ZERO => {}
        delta if shift || other_button => orbit.pan(delta, &camera),
        delta => orbit.drag(delta, &camera),
    }
    if closer != 1.0 {
        orbit.zoom(closer);
    }
    if orbit != cx.workspace.viewpoint().orbit {
        cx.send(PictureCommand::Orbit(orbit));
    }
}
