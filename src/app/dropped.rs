//! Files that are dropped on the window: an image goes to a sampler, a model takes the mesh's place,
//! and anything else is opened.

use super::App;
use crate::asset::{IMAGE_EXTENSIONS, MODEL_EXTENSIONS};
use crate::build::{Build, Control, ControlKind};
use crate::plan::{ImageSource, TextureSource};
use crate::project::{absolute, read_text};
use crate::source::extension;
use std::path::Path;

pub fn accept(app: &mut App) {
    let dropped: Vec<_> =
        app.context.input(|input| input.raw.dropped_files.iter().map(|it| absolute(it.path())).collect());
    let (mut projects, mut filled) = (Vec::new(), Vec::new());
    for path in dropped {
        match app.build() {
            Some(build) if IMAGE_EXTENSIONS.contains(&&*extension(&path)) => {
                match sampler_for(&build, &path, &filled) {
                    Some(sampler) => {
                        app.set_texture(&build, sampler, &path);
                        filled.push(sampler.name.clone());
                    }
                    None => {
                        app.notify("The shader has no sampler for this image. Declare one: uniform sampler2D picture;")
                    }
                }
            }
            Some(build) if is_model(&path) => app.set_mesh(&build, &path),
            _ => projects.push(path),
        }
    }
    if !projects.is_empty() {
        app.open(projects);
    }
}

/// Scripts and JSON may hold a three.js model, or shaders.
fn is_model(path: &Path) -> bool {
    match &*extension(path) {
        "js" | "json" => read_text(path).is_ok_and(|text| text.contains("\"vertices\"") && text.contains("\"faces\"")),
        other => MODEL_EXTENSIONS.contains(&other),
    }
}

/// The sampler that the file is named after, or the first with no image of its own, or the first.
fn sampler_for<'a>(build: &'a Build, file: &Path, filled: &[String]) -> Option<&'a Control> {
    let stem = file.file_stem()?.to_string_lossy().to_lowercase();
    let ranked = build.controls.iter().filter(|control| !filled.contains(&control.name)).filter_map(|control| {
        let ControlKind::Texture(texture) = &control.kind else { return None };
        let TextureSource::Image(image) = &texture.source else { return None };
        Some(((control.name.to_lowercase() != stem, matches!(image, ImageSource::Files { .. })), control))
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, control)| control)
}
