//! The picture, and the pointer and keys that act on it.

use super::{keyboard, overlays};
use crate::app::commands::{self, menus};
use crate::app::{App, theme};
use crate::asset::camera::Orbit;
use crate::engine::{Keys, Mouse, Point, Uses};
use eframe::egui::accesskit::Role;
use eframe::egui::emath::GuiRounding;
use eframe::egui::{
    Color32, ColorImage, Event, EventFilter, Id, Key, PointerButton, Pos2, Rect, Response, Sense, StrokeKind,
    TextureOptions, Ui, Vec2, WidgetInfo, vec2,
};

/// How the picture is seen and touched.
#[derive(Default)]
pub struct Viewpoint {
    /// In pixels.
    pub size: [u32; 2],
    pub orbit: Orbit,
    pub mouse: Mouse,
    pub keys: Keys,
    pub wireframe: bool,
    pub grid: bool,
    /// The locked share of the full resolution.
    pub scale: Option<f32>,
    pub buffer: Option<String>,
    /// The pixel under the pointer.
    pub hover: Option<[u32; 2]>,
}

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

pub fn show(app: &mut App, ui: &mut Ui) {
    let rect = ui.max_rect().round_to_pixels(ui.pixels_per_point());
    app.viewpoint.size = size_in_pixels(rect, ui.pixels_per_point());
    let response = ui.interact(rect, id(), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Picture"));
    // On llvmpipe, each kind of texture costs the window a compile. This one is of the picture's kind.
    let black = || ui.ctx().load_texture("black", ColorImage::filled([3, 3], Color32::BLACK), TextureOptions::NEAREST);
    let texture = app.feed.picture.as_ref().unwrap_or_else(|| app.panels.no_picture.get_or_insert_with(black));
    ui.painter().image(texture.id(), rect, Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0), Color32::WHITE);

    let uses = app.feed.frame.as_ref().map(|frame| frame.uses).unwrap_or_default();
    follow_pointer(app, ui, &response);
    follow_keys(app, ui, &response, uses);
    if uses.camera {
        move_camera(app, ui, &response, uses);
    }
    if response.has_focus() && app.mode == crate::app::layout::Mode::Editor {
        ui.painter().rect_stroke(rect, 0.0, (1.0, theme::accent(ui.visuals())), StrokeKind::Inside);
    }
    response.context_menu(|ui| menus::entries(app, ui, commands::PICTURE_MENU));
    overlays::show(app, ui, rect);
}

fn follow_pointer(app: &mut App, ui: &Ui, response: &Response) {
    let (rect, view) = (response.rect, &mut app.viewpoint);
    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    let share = pointer.map(|at| [(at.x - rect.left()) / rect.width(), (rect.bottom() - at.y) / rect.height()]);
    let pixel =
        |share: [f32; 2]| [0, 1].map(|axis| ((share[axis] * view.size[axis] as f32) as u32).min(view.size[axis] - 1));
    view.hover = share.filter(|_| !response.dragged()).map(pixel);

    let held = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
    let position = share.unwrap_or(view.mouse.position);
    let clicked = response.clicked_by(PointerButton::Primary);
    // A quick click goes down and up between two frames.
    view.mouse.update(position, held || clicked, app.clock.time);
    view.mouse.update(position, held, app.clock.time);

    let pins = app.probing.grayscale || ui.input(|input| input.modifiers.alt);
    if let Some(pixel) = view.hover.filter(|_| clicked && pins) {
        (app.probing.point, app.probing.awaits_vertex) = (Some(Point::Pixel(pixel)), app.probing.grayscale);
        if let Some(hover) = &app.feed.measures.hover {
            app.probing.follow_hover(hover.pixel, hover.vertex.map(|(vertex, _)| vertex));
        }
    }
}

fn follow_keys(app: &mut App, ui: &Ui, response: &Response, uses: Uses) {
    if uses.keys && response.is_pointer_button_down_on() {
        app.panels.focus = Some(id());
    }
    if !response.has_focus() {
        return app.viewpoint.keys.release_all();
    }
    let filter = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(id(), filter));
    ui.input(|input| {
        for event in &input.events {
            if let Event::Key { key, pressed, .. } = event
                && let Some(code) = keyboard::javascript_code(*key)
            {
                app.viewpoint.keys.set(code, *pressed);
            }
        }
        for (code, held) in keyboard::modifier_codes(input.modifiers) {
            app.viewpoint.keys.set(code, held);
        }
        app.clock.paused ^= !uses.keys && input.key_pressed(Key::Space);
    });
}

fn move_camera(app: &mut App, ui: &Ui, response: &Response, uses: Uses) {
    let Some(camera) = app.running().and_then(|built| Some(built.prepared.as_ref()?.plan.camera)) else { return };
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

    let orbit = &mut app.viewpoint.orbit;
    let other_button = response.dragged() && !response.dragged_by(PointerButton::Primary);
    match glam::vec2(drag.x, drag.y) {
        _ if drag == Vec2::ZERO => {}
        delta if shift || other_button => orbit.pan(delta, &camera),
        delta => orbit.drag(delta, &camera),
    }
    if closer != 1.0 {
        orbit.zoom(closer);
    }
}
