//! The panels below the picture. All are tabs; with room, the tools that are in use move to a column of their own.

use super::Panel;
use crate::ui::widgets::{region, tab};
use crate::ui::{Cx, theme};
use crate::workspace::Workspace;
use eframe::egui::{Margin, Rect, ScrollArea, Ui};

#[derive(Clone, Copy)]
struct Tab {
    title: &'static str,
    panel: Panel,
    /// Of a tool, which comes to the front when it is turned on.
    in_use: Option<fn(&Workspace) -> bool>,
}

const PANELS: &[Tab] = &[
    Tab { title: "Controls", panel: super::controls::show, in_use: None },
    Tab { title: "Scene", panel: super::scene::show, in_use: None },
    Tab { title: super::table::TITLE, panel: super::table::show, in_use: None },
    Tab { title: "Probe", panel: super::probe::show, in_use: Some(super::probe::is_in_use) },
    Tab { title: "Trace", panel: super::trace::show, in_use: Some(super::trace::is_in_use) },
    Tab { title: "Cost", panel: super::cost::show, in_use: Some(super::cost::is_in_use) },
];
const TWO_COLUMNS: f32 = 620.0;
const HEADING: f32 = 30.0;

#[derive(Default)]
pub struct Dock {
    /// The newest choice is last. A column shows the newest of its own tabs.
    chosen: Vec<&'static str>,
    /// The heading that is to get the keyboard.
    focus: Option<&'static str>,
    /// The tools that were in use in the last frame.
    in_use: Vec<&'static str>,
}

impl Dock {
    fn choose(&mut self, title: &'static str) {
        self.chosen.retain(|chosen| *chosen != title);
        self.chosen.push(title);
    }

    fn follow_tools(&mut self, in_use: Vec<&'static str>) {
        let before = std::mem::replace(&mut self.in_use, in_use.clone());
        self.chosen.retain(|title| in_use.contains(title) || !before.contains(title));
        for title in in_use.into_iter().filter(|title| !before.contains(title)) {
            self.choose(title);
        }
    }

    fn front(&self, tabs: &[Tab]) -> Tab {
        let newest = self.chosen.iter().rev().find_map(|title| tabs.iter().find(|tab| tab.title == *title));
        *newest.unwrap_or(&tabs[0])
    }
}

pub fn go_to(cx: &mut Cx, title: &'static str) {
    cx.state.drawer.is_open = true;
    let dock = &mut cx.state.panels.dock;
    dock.choose(title);
    dock.focus = Some(title);
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let rect = ui.max_rect();
    let is_offered = |tab: &Tab| tab.title != super::table::TITLE || super::table::is_offered(cx.workspace);
    let tabs: Vec<Tab> = PANELS.iter().copied().filter(is_offered).collect();
    let (tools, others): (Vec<Tab>, Vec<Tab>) =
        tabs.iter().partition(|tab| tab.in_use.is_some_and(|in_use| in_use(cx.workspace)));
    cx.state.panels.dock.follow_tools(tools.iter().map(|tab| tab.title).collect());
    if tools.is_empty() || rect.width() < TWO_COLUMNS {
        return column(cx, ui, rect, &tabs);
    }
    let (left, right) = rect.split_left_right_at_x(rect.center().x.round());
    column(cx, ui, left, &others);
    column(cx, ui, right, &tools);
    ui.painter().vline(right.left() + 0.5, right.y_range(), ui.visuals().window_stroke);
}

fn column(cx: &mut Cx, ui: &mut Ui, rect: Rect, tabs: &[Tab]) {
    let (heading, body) = rect.split_top_bottom_at_y(rect.top() + HEADING);
    let dock = &mut cx.state.panels.dock;
    let front = dock.front(tabs);
    region(ui, tabs[0].title, heading, Margin { left: 4, right: 4, top: 5, bottom: 0 }, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for &Tab { title, .. } in tabs {
                let response = tab(ui, title, title == front.title);
                if response.clicked() {
                    dock.choose(title);
                }
                if dock.focus.take_if(|wanted| *wanted == title).is_some() {
                    cx.state.panels.focus.get_or_insert(response.id);
                }
            }
        });
    });
    region(ui, &format!("{} panel", front.title), body, Margin::ZERO, |ui| {
        ScrollArea::vertical().auto_shrink(false).content_margin(theme::MARGIN).show(ui, |ui| {
            (front.panel)(cx, ui);
            follow_keyboard(ui);
        });
    });
}

/// Tab may go to a control that is scrolled out of view.
pub(super) fn follow_keyboard(ui: &Ui) {
    let Some(control) = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id)) else { return };
    let is_ours = control.layer_id == ui.layer_id() && ui.min_rect().contains(control.rect.center());
    if is_ours && control.gained_focus() && !control.interact_rect.contains_rect(control.rect) {
        ui.scroll_to_rect(control.rect, None);
    }
}
