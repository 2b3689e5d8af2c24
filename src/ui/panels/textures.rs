//! A sampler's row in Controls: a thumbnail, and a button that chooses another image.

use crate::asset::{Image, ImageKind, texture_extensions};
use crate::build::Control;
use crate::plan::{CAMERA, ImageSource, Texture, TextureSource};
use crate::ui::Cx;
use crate::ui::chooser::files_of_kind;
use crate::ui::widgets::cover;
use crate::workspace::{PlaybackCommand, ValueCommand};
use eframe::egui::{self, Button, ColorImage, Context, TextureHandle, TextureOptions, Ui, vec2};
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// By sampler. Each is decoded on a thread of its own.
#[derive(Default)]
pub struct Thumbnails(HashMap<String, (ImageSource, Arc<OnceLock<TextureHandle>>)>);

impl Thumbnails {
    fn get(&mut self, context: &Context, sampler: &str, source: &ImageSource) -> Option<TextureHandle> {
        if self.0.get(sampler).is_none_or(|(known, _)| known != source) {
            let (slot, context, source) = (Arc::new(OnceLock::new()), context.clone(), source.clone());
            self.0.insert(sampler.to_owned(), (source.clone(), slot.clone()));
            std::thread::spawn(move || {
                // The engine reports an image that cannot be read.
                let Ok(image) = Image::load(&source, ImageKind::Flat) else { return };
                slot.get_or_init(|| load(&context, &image.thumbnail(96)));
                context.request_repaint();
            });
        }
        self.0.get(sampler)?.1.get().cloned()
    }
}

pub fn load(context: &Context, image: &image::RgbaImage) -> TextureHandle {
    let pixels = ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], image);
    context.load_texture("thumbnail", pixels, TextureOptions::LINEAR)
}

pub fn show(cx: &mut Cx, ui: &mut Ui, control: &Control, texture: &Texture) {
    let buffer = |index: usize| {
        let prepared = cx.workspace.newest_plan().and_then(|entry| entry.prepared.as_ref());
        prepared.and_then(|it| it.plan.buffers.get(index)).map_or("a buffer", |buffer| &buffer.name)
    };
    let image = match &texture.source {
        TextureSource::Image(image) => image,
        TextureSource::Buffer(index) => return drop(ui.weak(format!("{}: colour", buffer(*index)))),
        TextureSource::Depth(index) => return drop(ui.weak(format!("{}: depth", buffer(*index)))),
        TextureSource::Audio(texture) => return choose(cx, ui, control, format!("the sound: {}", texture.title())),
        TextureSource::Keyboard => return drop(ui.weak("the keyboard")),
    };
    let title = image.title();
    let thumbnail = cx.state.panels.textures.get(ui.ctx(), &control.name, image);
    let (rect, preview) = ui.allocate_exact_size(vec2(34.0, 22.0), egui::Sense::hover());
    ui.painter().rect_filled(rect, 3.0, egui::Color32::from_gray(60));
    if let Some(thumbnail) = &thumbnail {
        egui::Image::new(thumbnail).uv(cover(thumbnail.aspect_ratio(), rect)).corner_radius(3).paint_at(ui, rect);
        preview.on_hover_ui(|ui| drop(ui.add(egui::Image::new(thumbnail).fit_to_original_size(1.5))));
    }
    choose(cx, ui, control, title);
}

fn choose(cx: &mut Cx, ui: &mut Ui, control: &Control, title: String) {
    let button = ui.add(Button::new(title).frame_when_inactive(false).truncate());
    let button = button.accessible_name(format!("Image for {}", control.label));
    let chooser = cx.state.panels.image_choosers.entry(control.name.clone()).or_default();
    let button =
        button.on_hover_text("Choose an image or a video, or drop one on the window. Right-click for the camera.");
    if button.clicked() {
        let dialog = files_of_kind(&texture_extensions());
        chooser.open(ui.ctx(), || dialog.pick_file());
    }
    if let Some(file) = chooser.chosen_or_typed(ui.ctx()) {
        cx.send(ValueCommand::Texture { sampler: control.name.clone(), file });
    }
    button.context_menu(|ui| {
        if ui.button("Use the camera").clicked() {
            cx.send(ValueCommand::Texture { sampler: control.name.clone(), file: CAMERA.into() });
            if cx.workspace.playback().camera().is_none() {
                cx.send(PlaybackCommand::Camera(Some(String::new())));
            }
        }
    });
}
