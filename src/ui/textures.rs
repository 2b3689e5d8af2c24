//! The workspace's pictures, as egui's textures.

use crate::workspace::{Miniature, Picture};
use eframe::egui::{Color32, ColorImage, Context, TextureHandle, TextureOptions};
use std::sync::{Arc, Weak};

#[derive(Default)]
pub struct Textures {
    picture: Option<TextureHandle>,
    /// Its pixels, which egui holds too until it has painted them.
    pixels: Option<Arc<ColorImage>>,
    /// What stands in until the first frame.
    black: Option<TextureHandle>,
    /// A's picture, while it is compared.
    held: Option<(Weak<Picture>, TextureHandle)>,
    miniatures: Vec<(Weak<Picture>, TextureHandle)>,
}

impl Textures {
    /// It is exact if it will be shown pixel for pixel.
    pub fn set_picture(&mut self, context: &Context, picture: Picture, is_exact: bool) {
        // With nothing to blend, a software driver paints much faster.
        let filter = if is_exact { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
        let size = picture.size.map(|side| side as usize);
        let image = match self.pixels.take().and_then(Arc::into_inner) {
            // egui never gives an image's memory back, and a copy costs less than new memory.
            Some(mut painted) if painted.resolution() == size => {
                picture.move_into(bytemuck::cast_slice_mut(painted.pixels_mut()));
                painted
            }
            _ => image(picture),
        };
        let image = self.pixels.insert(image.into()).clone();
        self.picture = Some(refill(context, self.picture.take(), "picture", image, filter));
    }

    pub fn held(&mut self, context: &Context, picture: &Arc<Picture>) -> TextureHandle {
        let texture = match self.held.take() {
            Some((known, texture)) if known.as_ptr() == Arc::as_ptr(picture) => texture,
            old => refill(
                context,
                old.map(|it| it.1),
                "held",
                image(Picture::clone(picture)).into(),
                TextureOptions::LINEAR,
            ),
        };
        self.held = Some((Arc::downgrade(picture), texture.clone()));
        texture
    }

    pub fn drop_held(&mut self) {
        self.held = None;
    }

    pub fn picture(&mut self, context: &Context) -> &TextureHandle {
        // On llvmpipe, each kind of texture costs the window a compile. This one is of the picture's kind.
        let black =
            || context.load_texture("black", ColorImage::filled([3, 3], Color32::BLACK), TextureOptions::NEAREST);
        self.picture.as_ref().unwrap_or_else(|| self.black.get_or_insert_with(black))
    }

    pub fn miniature(&mut self, context: &Context, Miniature { picture, .. }: &Miniature) -> TextureHandle {
        if let Some((_, texture)) = self.miniatures.iter().find(|(known, _)| known.as_ptr() == Arc::as_ptr(picture)) {
            return texture.clone();
        }
        let texture = context.load_texture("miniature", image(Picture::clone(picture)), TextureOptions::LINEAR);
        self.miniatures.push((Arc::downgrade(picture), texture.clone()));
        texture
    }

    /// Frees the miniatures that the workspace no longer has.
    pub fn drop_unused(&mut self) {
        self.miniatures.retain(|(picture, _)| picture.strong_count() > 0);
    }
}

/// Filling a texture costs less than making it anew.
fn refill(
    context: &Context,
    old: Option<TextureHandle>,
    name: &str,
    image: Arc<ColorImage>,
    filter: TextureOptions,
) -> TextureHandle {
    let Some(mut handle) = old else { return context.load_texture(name, image, filter) };
    if handle.resolution() == image.resolution() {
        handle.set_partial([0, 0], image, filter);
    } else {
        handle.set(image, filter);
    }
    handle
}

fn image(Picture { size, pixels }: Picture) -> ColorImage {
    ColorImage::new(size.map(|side| side as usize), bytemuck::cast_vec(pixels))
}
