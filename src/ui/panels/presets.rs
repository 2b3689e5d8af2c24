//! The scene's presets: a row of thumbnails above the controls.

use super::dock;
use crate::ui::widgets::{self, region, select_in_field};
use crate::ui::{Cx, actions, theme};
use crate::workspace::{MotionCommand, PresetCommand};
use eframe::egui::accesskit::Role;
use eframe::egui::{
    Align, Button, Color32, Id, Key, Label, Layout, Margin, Rect, Response, RichText, ScrollArea, Sense, StrokeKind,
    TextEdit, Ui, Vec2, WidgetInfo, vec2,
};
use std::time::Duration;

const PICTURE: Vec2 = vec2(76.0, 42.0);
const CAPTION: f32 = 20.0;

/// A name that is being typed.
pub struct Renaming {
    preset: String,
    text: String,
    /// Its field has had the keyboard.
    has_started: bool,
}

impl Renaming {
    fn of(preset: &str) -> Option<Self> {
        Some(Self { preset: preset.into(), text: preset.into(), has_started: false })
    }
}

fn send(cx: &mut Cx, command: PresetCommand) {
    cx.send(MotionCommand::Preset(command));
}

/// Saves the present values under a free name, and offers to change that.
pub fn save(cx: &mut Cx) {
    let taken = &cx.workspace.tracks().presets;
    let mut names = (taken.len() + 1..).map(|number| format!("preset {number}"));
    let name = names.find(|name| !taken.contains(name)).unwrap_or_default();
    dock::go_to(cx, "Controls");
    cx.state.panels.renaming = Renaming::of(&name);
    send(cx, PresetCommand::Save(name));
}

pub fn save_button(cx: &mut Cx, ui: &mut Ui) {
    let button = Button::new(RichText::new("Save preset").weak()).frame_when_inactive(false);
    actions::motion::SAVE_PRESET.attach(cx, ui.add(button));
}

/// It takes no room while there are none.
pub fn strip(cx: &mut Cx, ui: &mut Ui) {
    let (tracks, active) = (cx.workspace.tracks(), cx.workspace.active_preset());
    if tracks.presets.is_empty() {
        return;
    }
    if cx.workspace.is_previewing() {
        ui.ctx().request_repaint_after(Duration::from_millis(150));
    }
    ScrollArea::horizontal().id_salt("presets").show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.add_space(2.0);
            for name in std::iter::once(None).chain(tracks.presets.iter().map(Some)) {
                ui.push_id(name, |ui| tile(cx, ui, name, name == active.as_ref()));
            }
        });
    });
}

/// With no name, it is the scene's own values.
fn tile(cx: &mut Cx, ui: &mut Ui, name: Option<&String>, is_active: bool) {
    let (rect, response) = ui.allocate_exact_size(PICTURE + vec2(0.0, CAPTION + 2.0), Sense::click());
    let title = name.map_or("No preset", String::as_str);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_active, title));
    let (image, caption) = rect.with_min_y(rect.top() + 2.0).split_top_bottom_at_y(rect.bottom() - CAPTION);
    ui.painter().rect_filled(image, 2.0, ui.visuals().extreme_bg_color);
    if let Some(miniature) = cx.workspace.preset_picture(name.map_or("", String::as_str)) {
        let texture = cx.state.textures.miniature(cx.egui, &miniature);
        ui.painter().image(texture.id(), image, widgets::cover(texture.aspect_ratio(), image), Color32::WHITE);
    }
    let (accent, visuals) = (theme::accent(ui.visuals()), ui.visuals());
    let (edge, ink) = match (is_active, response.hovered() || response.has_focus()) {
        (true, _) => ((2.0, accent).into(), accent),
        (false, true) => ((1.0, visuals.strong_text_color()).into(), visuals.strong_text_color()),
        (false, false) => (visuals.window_stroke, visuals.text_color()),
    };
    ui.painter().rect_stroke(image, 2.0, edge, StrokeKind::Outside);

    match cx.state.panels.renaming.take_if(|it| Some(&it.preset) == name) {
        Some(renaming) => rename(cx, ui, caption, renaming),
        None => region(ui, "caption", caption, Margin { top: 3, ..Margin::ZERO }, |ui| {
            let label = Label::new(RichText::new(title).small().color(ink)).truncate().show_tooltip_when_elided(false);
            ui.with_layout(Layout::top_down(Align::Center), |ui| ui.add(label));
        }),
    }
    if response.clicked() && !is_active {
        send(cx, PresetCommand::Apply(name.cloned()));
    }
    match name {
        Some(name) => menu(cx, response, name),
        None => _ = response.on_hover_text("The scene's own values"),
    }
}

fn menu(cx: &mut Cx, tile: Response, name: &str) {
    if tile.double_clicked() {
        cx.state.panels.renaming = Renaming::of(name);
    }
    tile.context_menu(|ui| {
        if ui.button("Update with the present values").clicked() {
            send(cx, PresetCommand::Update(name.into()));
        }
        if ui.button("Rename").clicked() {
            cx.state.panels.renaming = Renaming::of(name);
        }
        if ui.button("Delete").clicked() {
            send(cx, PresetCommand::Delete(name.into()));
        }
    });
    tile.on_hover_ui(|ui| {
        ui.label(format!("Use {name}. While it is in use, the sliders change it."));
        ui.weak("Right-click to update, rename or delete.");
    });
}

fn rename(cx: &mut Cx, ui: &mut Ui, rect: Rect, mut renaming: Renaming) {
    let id = Id::unique("preset name");
    if !renaming.has_started {
        select_in_field(ui.ctx(), id, 0..renaming.text.chars().count());
    }
    let field = TextEdit::singleline(&mut renaming.text).id(id).font(eframe::egui::TextStyle::Small);
    let field = field.margin(Margin::symmetric(3, 0)).desired_width(rect.width());
    let field = region(ui, "name", rect, Margin { top: 3, ..Margin::ZERO }, |ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        ui.add(field)
    });
    let field = field.accessible_name("Preset's name");
    if !renaming.has_started {
        cx.state.panels.focus = Some(id);
        ui.scroll_to_rect(rect, None);
    } else if !field.has_focus() {
        if !ui.input(|input| input.key_pressed(Key::Escape)) {
            send(cx, PresetCommand::Rename(renaming.preset, renaming.text));
        }
        return;
    }
    cx.state.panels.renaming = Some(Renaming { has_started: field.has_focus(), ..renaming });
}
