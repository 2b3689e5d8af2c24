//! The row of tabs.

use super::Documents;
use crate::app::widgets::file_name;
use crate::project::Document;
use eframe::egui::scroll_area::ScrollBarVisibility;
use eframe::egui::{
    Color32, CornerRadius, Rect, Response, Role, ScrollArea, Sense, Stroke, TextStyle, Ui, Vec2, WidgetInfo, vec2,
};
use std::collections::HashMap;
use std::ffi::OsStr;

const HEIGHT: f32 = 28.0;
const PADDING: f32 = 12.0;
/// The room for the dot that means unsaved, which turns into a cross under the pointer.
const MARK: f32 = 16.0;

impl Documents {
    pub fn tabs_ui(&mut self, ui: &mut Ui) {
        let (mut chosen, mut closed) = (None, None);
        let mut namesakes = HashMap::new();
        self.tabs.iter().for_each(|tab| *namesakes.entry(tab.document.path().file_name()).or_default() += 1);
        let area = ScrollArea::horizontal().id_salt("tabs").scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
        ui.scope(|ui| {
            ui.style_mut().always_scroll_the_only_direction = true;
            ui.spacing_mut().item_spacing.x = 0.0;
            area.show(ui, |ui| {
                ui.horizontal(|ui| {
                    for (index, document) in self.tabs.iter().map(|tab| &tab.document).enumerate() {
                        let (response, close) =
                            tab(ui, &title(document, &namesakes), document, index == self.active, self.tabs.len() > 1);
                        if index == self.active && self.shown != document.path() {
                            self.shown = document.path().to_owned();
                            response.scroll_to_me(None);
                        }
                        chosen = chosen.or(response.clicked().then_some(index));
                        closed = closed.or((close || response.middle_clicked()).then_some(index));
                    }
                })
            })
        });
        if let Some(index) = closed {
            self.request_close_tab(index);
        } else if let Some(index) = chosen {
            self.activate(index);
        }
    }
}

/// With its folder, if another tab has the same name.
fn title(document: &Document, namesakes: &HashMap<Option<&OsStr>, usize>) -> String {
    let (path, name) = (document.path(), file_name(document.path()));
    match path.parent().filter(|_| namesakes[&path.file_name()] > 1) {
        Some(folder) => format!("{}/{name}", file_name(folder)),
        None => name,
    }
}

/// Also tells whether its cross was clicked.
fn tab(ui: &mut Ui, title: &str, document: &Document, is_active: bool, can_close: bool) -> (Response, bool) {
    let galley = ui.painter().layout_no_wrap(title.into(), TextStyle::Button.resolve(ui.style()), Color32::PLACEHOLDER);
    let (rect, response) = ui.allocate_exact_size(vec2(PADDING + galley.size().x + MARK + 6.0, HEIGHT), Sense::click());
    let is_unsaved = document.is_unsaved();
    let label = || if is_unsaved { format!("{title}, unsaved") } else { title.into() };
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_active, label()));
    let mark = Rect::from_center_size(rect.right_center() - vec2(MARK / 2.0 + 3.0, 0.0), Vec2::splat(MARK));
    let cross =
        (can_close && response.contains_pointer()).then(|| ui.interact(mark, response.id.with("close"), Sense::CLICK));

    let (painter, visuals) = (ui.painter(), ui.visuals());
    let shape = CornerRadius { nw: 4, ne: 4, sw: 0, se: 0 };
    if is_active {
        painter.rect_filled(rect, shape, visuals.extreme_bg_color);
        painter.hline(rect.x_range().shrink(2.0), rect.top() + 1.0, Stroke::new(2.0, visuals.hyperlink_color));
    }
    if response.has_focus() || (response.contains_pointer() && !is_active) {
        painter.rect_filled(rect, shape, visuals.text_color().gamma_multiply(0.1));
    }
    let ink = if is_active { visuals.strong_text_color() } else { visuals.text_color().gamma_multiply(0.8) };
    painter.galley(rect.left_center() + vec2(PADDING, -galley.size().y / 2.0), galley, ink);
    if let Some(cross) = &cross {
        cross.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Close {title}")));
        let stroke = Stroke::new(1.2, if cross.hovered() { ink } else { visuals.weak_text_color() });
        for arm in [vec2(3.5, 3.5), vec2(3.5, -3.5)] {
            painter.line_segment([mark.center() - arm, mark.center() + arm], stroke);
        }
    } else if is_unsaved {
        painter.circle_filled(mark.center(), 3.5, ink);
    }
    (response.on_hover_text(document.path().display().to_string()), cross.is_some_and(|cross| cross.clicked()))
}
