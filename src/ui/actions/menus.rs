//! The menu bar.

use super::{Action, GALLERY, LESSON, MENUS};
use crate::ui::{Cx, theme};
use eframe::egui::{Align, Atom, Button, IdSalt, Layout, MenuBar, Role, ScrollArea, Ui, WidgetInfo, vec2};

pub fn bar(cx: &mut Cx, ui: &mut Ui) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 0.0;
        for (title, groups) in &MENUS[..MENUS.len() - 1] {
            ui.menu_button(*title, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let room = ui.ctx().content_rect().height() - 60.0;
                ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                    for (index, group) in groups.iter().filter(|group| !group.is_empty()).enumerate() {
                        if index > 0 {
                            ui.separator();
                        }
                        entries(cx, ui, group);
                    }
                });
            });
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            GALLERY.attach(cx, ui.button("Examples"));
            LESSON.attach(cx, ui.button("Lesson"));
            crate::ui::panels::live::in_menu_bar(cx, ui);
        });
    });
}

pub fn entries(cx: &mut Cx, ui: &mut Ui, actions: &[Action]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for action in actions {
        let mark = Atom::custom(IdSalt::new("mark"), vec2(12.0, 12.0));
        let keys = format!("    {}", action.keys_text(ui.ctx()));
        let response = ui.add(Button::new((mark, action.title)).shortcut_text(keys));
        if action.is_lit(cx) == Some(true) {
            ui.painter().circle_filled(response.rect.left_center() + vec2(9.0, 0.0), 3.0, theme::accent(ui.visuals()));
        }
        let name = action.title;
        response.widget_info(|| match action.is_lit(cx) {
            Some(lit) => WidgetInfo::selected(Role::MenuItemCheckBox, true, lit, name),
            None => WidgetInfo::labeled(Role::MenuItem, true, name),
        });
        if response.on_hover_text(action.help).clicked() {
            action.run(cx);
        }
    }
}
