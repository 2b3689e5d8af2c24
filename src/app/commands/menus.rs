//! The menu bar.

use super::{Command, GALLERY, LESSON, MENUS};
use crate::app::{App, theme};
use eframe::egui::{Align, Atom, Button, IdSalt, Layout, MenuBar, Role, ScrollArea, Ui, WidgetInfo, vec2};

pub fn bar(app: &mut App, ui: &mut Ui) {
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
                        entries(app, ui, group);
                    }
                });
            });
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            GALLERY.attach(app, ui.button("Examples"));
            LESSON.attach(app, ui.button("Lesson"));
        });
    });
}

pub fn entries(app: &mut App, ui: &mut Ui, commands: &[Command]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for command in commands {
        let mark = Atom::custom(IdSalt::new("mark"), vec2(12.0, 12.0));
        let keys = format!("    {}", command.keys_text(ui.ctx()));
        let response = ui.add(Button::new((mark, command.title)).shortcut_text(keys));
        if command.is_lit(app) == Some(true) {
            ui.painter().circle_filled(response.rect.left_center() + vec2(9.0, 0.0), 3.0, theme::accent(ui.visuals()));
        }
        let name = command.title;
        response.widget_info(|| match command.is_lit(app) {
            Some(lit) => WidgetInfo::selected(Role::MenuItemCheckBox, true, lit, name),
            None => WidgetInfo::labeled(Role::MenuItem, true, name),
        });
        if response.on_hover_text(command.help).clicked() {
            command.run(app);
        }
    }
}
