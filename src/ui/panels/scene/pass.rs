//! The fields of a pass and of the picture, and the thumbnails of buffers.

use super::fields::{self, Numbers, heading};
use super::{Item, Scene, THUMBNAIL, choose, edit};
use crate::scene::edit::{Address, Edit, Outline};
use crate::ui::widgets::cover;
use crate::ui::{Cx, theme};
use crate::workspace::PictureCommand;
use eframe::egui::accesskit::Role;
use eframe::egui::{Color32, Image, Label, Rect, RichText, Sense, StrokeKind, Ui, WidgetInfo, vec2};

pub fn paint_thumbnail(cx: &mut Cx, ui: &Ui, buffer: &str, rect: Rect) {
    ui.painter().rect_filled(rect, 3.0, Color32::BLACK);
    if let Some(miniature) = cx.workspace.output().buffer_pictures.get(buffer) {
        let texture = cx.state.textures.miniature(cx.egui, miniature);
        Image::new(&texture).uv(cover(texture.aspect_ratio(), rect)).corner_radius(3).paint_at(ui, rect);
    }
    let is_shown = cx.workspace.viewpoint().buffer.as_deref() == Some(buffer);
    let edge = if is_shown { (1.5, theme::accent(ui.visuals())).into() } else { ui.visuals().window_stroke };
    ui.painter().rect_stroke(rect, 3.0, edge, StrokeKind::Outside);
}

/// A thumbnail, which gives the buffer the picture when it is clicked.
fn thumbnail(cx: &mut Cx, ui: &mut Ui, buffer: &str, height: f32) {
    let (rect, response) = ui.allocate_exact_size(vec2((height * 16.0 / 9.0).round(), height), Sense::click());
    let is_shown = cx.workspace.viewpoint().buffer.as_deref() == Some(buffer);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_shown, format!("View {buffer}")));
    paint_thumbnail(cx, ui, buffer, rect);
    let help =
        if is_shown { "Go back to the picture".into() } else { format!("Show {buffer} in place of the picture") };
    if response.on_hover_text(help).clicked() {
        cx.send(PictureCommand::ShowBuffer((!is_shown).then(|| buffer.into())));
    }
}

pub fn card(cx: &mut Cx, ui: &mut Ui, buffer: &str, height: f32) {
    thumbnail(cx, ui, buffer, height);
    ui.add(Label::new(RichText::new(buffer).small()).truncate());
}

pub fn preview(cx: &mut Cx, ui: &mut Ui, buffer: &str) {
    heading(ui, buffer, |_| {});
    thumbnail(cx, ui, buffer, THUMBNAIL);
    ui.weak("The shader's own file describes this buffer.");
}

pub fn picture(cx: &mut Cx, ui: &mut Ui, scene: &Scene) {
    heading(ui, "Picture", |_| {});
    Numbers::colour("Background", Address::root().field("background"), &[0.0; 3]).show(cx, ui, scene);
    ui.weak("While this is chosen, Add puts objects here, over any post-process.");
}

/// A pass with no buffer has only compute shaders.
pub fn title(outline: &Outline, index: usize) -> String {
    let buffers = outline.buffers_of(index);
    if buffers.is_empty() { "Compute".into() } else { buffers.join(", ") }
}

pub fn show(cx: &mut Cx, ui: &mut Ui, scene: &Scene, index: usize) {
    let (outline, pass) = (&scene.outline, Address::target(Some(index)));
    let buffers = outline.buffers_of(index);
    heading(ui, &title(outline, index), |ui| actions(cx, ui, scene, index));
    if buffers.is_empty() {
        ui.weak("It draws nothing. Its shaders write to images and storage buffers.");
        return;
    }
    ui.horizontal_wrapped(|ui| buffers.iter().for_each(|buffer| thumbnail(cx, ui, buffer, THUMBNAIL)));
    let clear = pass.field("clear");
    let mut clears = !outline.is_off(&clear);
    if clears {
        Numbers::colour("Clear to", clear.clone(), &[0.0; 4]).show(cx, ui, scene);
    }
    let sizes = [("Full", "1"), ("Half", "0.5"), ("A quarter", "0.25"), ("Double", "2")];
    fields::choices(cx, ui, scene, &pass.field("size"), ["Size", "Beside the picture's"], &sizes);
    let bits = [("32, float", "32"), ("16, float", "16"), ("8, from 0 to 1", "8")];
    fields::choices(cx, ui, scene, &pass.field("bits"), ["Bits", "For each of four channels"], &bits);
    let switch = fields::row(ui, "", |ui| ui.checkbox(&mut clears, "Clear it in each frame"));
    if switch.on_hover_text("Or else draw over the last result").changed() {
        edit(cx, vec![Edit::Set(clear, if clears { "(0, 0, 0, 0)" } else { "Off" }.into())]);
    }
}

/// Laid out from the right.
fn actions(cx: &mut Cx, ui: &mut Ui, scene: &Scene, index: usize) {
    let outline = &scene.outline;
    if ui.button("Remove").on_hover_text("Take it out of the scene, with its objects. Their files stay").clicked() {
        edit(cx, outline.remove_pass(index));
        choose(cx, Item::Target(None));
    }
    if ui.button("Copy").on_hover_text("Add another like it, with a buffer of its own").clicked() {
        edit(cx, outline.copy_pass(index));
        choose(cx, Item::Target(Some(index + 1)));
    }
    if outline.pass_count() > 1 {
        let places =
            [("Earlier", index.checked_sub(1)), ("Later", Some(index + 1).filter(|it| *it < outline.pass_count()))];
        let menu = ui.menu_button("Move…", |ui| {
            for (title, to) in places.into_iter().filter(|(_, to)| to.is_some()) {
                if ui.button(title).clicked() {
                    edit(cx, vec![Edit::Move { from: Address::target(Some(index)), to: Address::target(to) }]);
                    choose(cx, Item::Target(to));
                }
            }
        });
        menu.response
            .on_hover_text("A pass reads this frame's result of an earlier one, and the last frame's of a later one");
    }
}
