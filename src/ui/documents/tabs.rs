//! The row of tabs.

use super::FileDialog;
use crate::project::Document;
use crate::ui::actions::FILES;
use crate::workspace::{Command, SaveCommand, Tab, TabId, TextCommand, Workspace, file_name};
use eframe::egui::scroll_area::ScrollBarVisibility;
use eframe::egui::{
    Align, Button, Color32, ComboBox, CornerRadius, Galley, Layout, Rect, Response, RichText, Role, ScrollArea, Sense,
    Stroke, TextStyle, TextWrapMode, Ui, Vec2, WidgetInfo, vec2,
};
use std::collections::HashMap;
use std::ffi::OsStr;
use std::sync::Arc;

const HEIGHT: f32 = 28.0;
const PADDING: f32 = 12.0;
/// The room for the dot that means unsaved, which turns into a cross under the pointer.
const MARK: f32 = 16.0;

/// `scrolled_to` is the tab that was last scrolled into view.
pub fn show(
    ui: &mut Ui,
    workspace: &Workspace,
    scrolled_to: &mut Option<TabId>,
    dialog: &mut Option<FileDialog>,
) -> Option<Command> {
    let mut namesakes = HashMap::new();
    for (_, document) in workspace.files().documents() {
        *namesakes.entry(document.path().file_name()).or_default() += 1;
    }
    let tabs: Vec<_> = workspace.documents().tabs().map(|tab| (title(&tab, &namesakes), tab)).collect();
    let active = workspace.documents().active().map(|tab| tab.id);
    let size = vec2(ui.available_width(), HEIGHT);
    let shown = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.add_space(4.0);
        let files = ui.add(Button::new(RichText::new("Files").weak()).frame_when_inactive(false));
        let help = format!("{}\n{}", FILES.help, FILES.keys_text(ui.ctx()));
        if files.on_hover_text(help).clicked() {
            *dialog = Some(FileDialog::list());
        }
        let width: f32 = tabs.iter().map(|(title, _)| width_of(&galley(ui, title))).sum();
        let chosen = if width > ui.available_width() { overflow(ui, &tabs, active) } else { None };
        let strip = |ui: &mut Ui| strip(ui, workspace, &tabs, scrolled_to, dialog);
        chosen.or(ui.with_layout(Layout::left_to_right(Align::Max), strip).inner)
    });
    shown.inner
}

/// A menu of all the tabs, for when some are out of view.
fn overflow(ui: &mut Ui, tabs: &[(String, Tab)], active: Option<TabId>) -> Option<Command> {
    let mut command = None;
    let menu = ComboBox::from_id_salt("all tabs").selected_text(tabs.len().to_string()).width(0.0).show_ui(ui, |ui| {
        ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
        for (title, tab) in tabs {
            let mark = if tab.document.is_unsaved() { " •" } else { "" };
            if ui.selectable_label(active == Some(tab.id), format!("{title}{mark}")).clicked() {
                command = Some(TextCommand::ShowTab(tab.id).into());
            }
        }
    });
    menu.response.accessible_name("All tabs").on_hover_text("All the tabs. The wheel scrolls them too");
    ui.add_space(4.0);
    command
}

fn strip(
    ui: &mut Ui,
    workspace: &Workspace,
    tabs: &[(String, Tab)],
    scrolled_to: &mut Option<TabId>,
    dialog: &mut Option<FileDialog>,
) -> Option<Command> {
    let (mut command, active) = (None, workspace.documents().active().map(|tab| tab.id));
    let can_close = workspace.files().documents().count() > 1;
    let area = ScrollArea::horizontal().id_salt("tabs").scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
    ui.style_mut().always_scroll_the_only_direction = true;
    area.show(ui, |ui| {
        for (title, open) in tabs {
            let is_active = active == Some(open.id);
            let (response, mut close) = tab(ui, title, open.document, is_active, can_close);
            if is_active && *scrolled_to != active {
                *scrolled_to = active;
                response.scroll_to_me(None);
            }
            response.context_menu(|ui| {
                if ui.button("Rename…").clicked() {
                    *dialog = Some(FileDialog::rename(workspace, open.document.path()));
                }
                close |= ui.add_enabled(can_close, Button::new("Close")).clicked();
            });
            if close || response.middle_clicked() {
                command = Some(SaveCommand::Close(Some(open.id)).into());
            } else if response.clicked() {
                command = Some(TextCommand::ShowTab(open.id).into());
            }
        }
    });
    command
}

fn galley(ui: &Ui, title: &str) -> Arc<Galley> {
    ui.painter().layout_no_wrap(title.into(), TextStyle::Button.resolve(ui.style()), Color32::PLACEHOLDER)
}

fn width_of(title: &Galley) -> f32 {
    PADDING + title.size().x + MARK + 6.0
}

/// A file has its folder too, if another has the same name. A section has its file, if others are open.
fn title(tab: &Tab, namesakes: &HashMap<Option<&OsStr>, usize>) -> String {
    let path = tab.document.path();
    match (tab.section_name, path.parent()) {
        (Some(section), _) if namesakes.len() > 1 => format!("{}: {section}", file_name(path)),
        (Some(section), _) => section.to_owned(),
        (None, Some(folder)) if namesakes[&path.file_name()] > 1 => {
            format!("{}/{}", file_name(folder), file_name(path))
        }
        (None, _) => file_name(path),
    }
}

/// Also tells whether its cross was clicked.
fn tab(ui: &mut Ui, title: &str, document: &Document, is_active: bool, can_close: bool) -> (Response, bool) {
    let galley = galley(ui, title);
    let (rect, response) = ui.allocate_exact_size(vec2(width_of(&galley), HEIGHT), Sense::click());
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
