//! Where each panel goes. The areas follow from the window's size and the settings alone.

use super::widgets::region;
use super::{Cx, UiState, actions, page, panels, theme};
use crate::workspace::Command;
use eframe::egui::accesskit::Role;
use eframe::egui::{
    CursorIcon, EventFilter, Id, Key, Margin, Rect, Sense, Ui, Vec2, ViewportCommand, WidgetInfo, vec2,
};

const MENU_BAR: f32 = 30.0;
const STATUS_BAR: f32 = 26.0;
const TRANSPORT: f32 = 38.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Editor,
    /// The picture alone, for people who type in another editor.
    Picture,
    /// The code over a full-screen picture.
    Performance,
}

/// The clock and the panels, under a picture that has no code beside it.
#[derive(Default)]
pub struct Drawer {
    pub is_open: bool,
    was_probing: bool,
}

impl UiState {
    pub fn shows_dock(&self) -> bool {
        self.mode == Mode::Editor || (self.mode == Mode::Picture && self.drawer.is_open)
    }
}

pub struct Areas {
    menu: Rect,
    code: Rect,
    problems: Rect,
    pub picture: Rect,
    transport: Rect,
    dock: Rect,
    status: Rect,
}

impl Areas {
    pub fn new(state: &UiState, window: Rect) -> Self {
        let settings = &state.settings;
        let within = |value: f32, least: f32, most: f32| value.min(most).max(least).round();
        let (menu, rest) = window.split_top_bottom_at_y(window.top() + MENU_BAR);
        let (body, status) = rest.split_top_bottom_at_y(rest.bottom() - STATUS_BAR);
        let code_width = within(body.width() * settings.code_share, 200.0, body.width() - 420.0);
        let (left, right) = body.split_left_right_at_x(body.left() + code_width);
        let problems_height = within(settings.problems_height, 30.0, body.height() - 120.0);
        let (code, problems) = left.split_top_bottom_at_y(left.bottom() - problems_height);
        let right = if state.mode == Mode::Editor { right } else { window };
        let dock_height = settings.dock_height.unwrap_or(within(body.height() * 0.34, 220.0, 340.0));
        let transport_height = TRANSPORT + state.panels.timeline.height();
        let dock_height = within(dock_height, 0.0, body.height() - transport_height - 100.0);
        let (upper, dock) = right.split_top_bottom_at_y(right.bottom() - dock_height);
        let (picture, transport) = upper.split_top_bottom_at_y(upper.bottom() - transport_height);
        let picture = if state.shows_dock() { picture } else { window };
        Self { menu, code, problems, picture, transport, dock, status }
    }
}

/// Goes to this mode, or back to the editor from it.
pub fn toggle_mode(cx: &mut Cx, mode: Mode) {
    let next = if cx.state.mode == mode { Mode::Editor } else { mode };
    if [cx.state.mode, next].contains(&Mode::Performance) {
        cx.egui.send_viewport_cmd(ViewportCommand::Fullscreen(next == Mode::Performance));
    }
    cx.state.mode = next;
    cx.state.drawer.is_open = false;
    if next == Mode::Editor {
        cx.send(Command::Notify(None));
    } else {
        let action = if next == Mode::Picture { &actions::PICTURE_ONLY } else { &actions::PERFORMANCE };
        cx.notify(format!("Press {} to go back.", action.keys_text(cx.egui)));
    }
    if next != Mode::Picture {
        cx.state.code.focus();
    }
}

/// Shows the picture with the panels and no code, or takes the panels away from there.
pub fn toggle_drawer(cx: &mut Cx) {
    if cx.state.mode != Mode::Picture {
        toggle_mode(cx, Mode::Picture);
    }
    cx.state.drawer.is_open ^= true;
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let window = ui.max_rect();
    // With no code to click in, a probe is chosen and read in its panel.
    let (drawer, is_probing) = (&mut cx.state.drawer, cx.workspace.probing().grayscale);
    drawer.is_open |= is_probing && !drawer.was_probing;
    drawer.was_probing = is_probing;
    let areas = Areas::new(cx.state, window);
    if cx.state.mode == Mode::Editor {
        editor(cx, ui, &areas);
        splitters(cx, ui, &areas);
    } else {
        region(ui, "picture", areas.picture, Margin::ZERO, |ui| panels::picture::show(cx, ui));
        if cx.state.shows_dock() {
            under_picture(cx, ui, &areas);
        }
        page::cover(cx, ui, areas.picture);
        if cx.state.mode == Mode::Performance {
            performance(cx, ui, window);
        }
        region(ui, "recording", window, Margin::same(8), |ui| panels::audio::badge(cx, ui));
        panels::live::over_picture(cx);
        let foot = areas.picture.split_top_bottom_at_y(areas.picture.bottom() - 120.0).1;
        region(ui, "notice", foot, Margin::same(8), |ui| panels::notice::over_picture(cx, ui));
    }
    panels::overlays::drop_invitation(ui, areas.picture);
    panels::audio::follow(cx);
    panels::scene::follow_chooser(cx);
    panels::dialogs::show(cx);
    panels::place_keyboard(cx);
}

fn editor(cx: &mut Cx, ui: &mut Ui, areas: &Areas) {
    let (fill, line) = (ui.visuals().panel_fill, ui.visuals().window_stroke);
    let bar_height = if page::bar::is_shown(cx.workspace) { page::bar::HEIGHT } else { 0.0 };
    let (page_bar, picture) = areas.picture.split_top_bottom_at_y(areas.picture.top() + bar_height);
    for rect in [page_bar, areas.menu, areas.problems, areas.transport, areas.dock, areas.status] {
        ui.painter().rect_filled(rect, 0.0, fill);
    }
    let parts: [(_, _, _, panels::Panel); _] = [
        ("menu", areas.menu, Margin::symmetric(6, 4), actions::menus::bar),
        ("code", areas.code, Margin::ZERO, panels::code::show),
        ("problems", areas.problems, Margin::symmetric(12, 6), panels::problems::show),
        ("page", page_bar, Margin { left: 12, right: 8, top: 6, bottom: 6 }, page::bar::show),
        ("picture", picture, Margin::ZERO, panels::picture::show),
        ("transport", areas.transport, Margin::symmetric(8, 8), panels::transport::show),
        ("dock", areas.dock, Margin::ZERO, panels::dock::show),
        ("status", areas.status, Margin::symmetric(12, 3), panels::status::show),
    ];
    for (name, rect, margin, panel) in parts {
        region(ui, name, rect, margin, |ui| panel(cx, ui));
    }
    page::cover(cx, ui, areas.picture.union(areas.transport));
    ui.painter().hline(areas.menu.x_range(), areas.menu.bottom() - 0.5, line);
    ui.painter().hline(areas.status.x_range(), areas.status.top() + 0.5, line);
}

fn under_picture(cx: &mut Cx, ui: &mut Ui, areas: &Areas) {
    ui.painter().rect_filled(areas.transport.union(areas.dock), 0.0, ui.visuals().panel_fill);
    region(ui, "transport", areas.transport, Margin::symmetric(8, 8), |ui| panels::transport::show(cx, ui));
    region(ui, "dock", areas.dock, Margin::ZERO, |ui| panels::dock::show(cx, ui));
    dock_splitter(cx, ui, areas.dock);
}

fn performance(cx: &mut Cx, ui: &mut Ui, window: Rect) {
    let code = window.split_left_right_at_x(window.left() + (window.width() * 0.65).clamp(560.0, 1400.0)).0;
    region(ui, "code", code, Margin::symmetric(12, 20), |ui| {
        // Light text on shaded lines reads well whatever the picture is.
        ui.set_style(ui.ctx().style_of(eframe::egui::Theme::Dark));
        panels::code::show(cx, ui);
    });
    if cx.workspace.output().has_errors() {
        let foot = Rect::from_min_max(window.max - vec2(480.0, 150.0), window.max);
        region(ui, "errors", foot, Margin::same(8), |ui| {
            super::widgets::plate(ui).show(ui, |ui| panels::problems::errors(cx, ui))
        });
    }
}

fn splitters(cx: &mut Cx, ui: &mut Ui, areas: &Areas) {
    let (body, settings) = (areas.code.union(areas.dock), &mut cx.state.settings);
    let upright = Rect::from_x_y_ranges(areas.code.right()..=areas.code.right(), body.y_range());
    if let Some(x) = splitter(ui, "Width of the code", upright, 0) {
        settings.code_share = ((x - body.left()) / body.width()).clamp(0.1, 0.9);
    }
    if let Some(y) = splitter(ui, "Height of the problems", areas.problems.with_max_y(areas.problems.top()), 1) {
        settings.problems_height = body.bottom() - y;
    }
    dock_splitter(cx, ui, areas.dock);
}

fn dock_splitter(cx: &mut Cx, ui: &mut Ui, dock: Rect) {
    if let Some(y) = splitter(ui, "Height of the panels", dock.with_max_y(dock.top()), 1) {
        cx.state.settings.dock_height = Some(dock.bottom() - y);
    }
}

/// A line that moves along `axis`, by dragging or by the arrow keys. Gives its new position.
fn splitter(ui: &mut Ui, name: &str, line: Rect, axis: usize) -> Option<f32> {
    let mut grip = Vec2::ZERO;
    grip[axis] = 3.0;
    let cursor = [CursorIcon::ResizeHorizontal, CursorIcon::ResizeVertical][axis];
    let response = ui.interact(line.expand2(grip), Id::unique(name), Sense::drag()).on_hover_and_drag_cursor(cursor);
    response.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, name));
    let lit = response.dragged() || response.has_focus();
    let stroke = if lit { (1.0, theme::accent(ui.visuals())).into() } else { ui.visuals().window_stroke };
    ui.painter().line_segment([line.min - grip / 6.0, line.max - grip / 6.0], stroke);
    if response.has_focus() {
        let filter = EventFilter { horizontal_arrows: axis == 0, vertical_arrows: axis == 1, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
        let [back, on] = [[Key::ArrowLeft, Key::ArrowRight], [Key::ArrowUp, Key::ArrowDown]][axis];
        let steps = ui.input(|input| input.num_presses(on) as f32 - input.num_presses(back) as f32);
        if steps != 0.0 {
            return Some(line.min[axis] + 20.0 * steps);
        }
    }
    response.interact_pointer_pos().filter(|_| response.dragged()).map(|pointer| pointer[axis])
}
