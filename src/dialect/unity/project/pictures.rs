//! A material's textures, as their import settings have them.

use super::{Mat, Search, field, meta_of};
use crate::asset::{IMAGE_EXTENSIONS, picture_size};
use crate::dialect::Opening;
use crate::dialect::unity::names::mentions;
use crate::dialect::usual::repeating;
use crate::plan::{Filter, Gradient, ImageSource, Motif, Texture, Wrap};
use crate::scene::asset_file;
use crate::source::{Diagnostic, Files, extension, file_name};
use std::path::Path;

pub struct Picture {
    pub property: String,
    pub texture: Texture,
    /// `None` where no import settings tell.
    pub is_srgb: Option<bool>,
}

/// What a sampler's name says that it is for.
pub fn stand_in(sampler: &str) -> Texture {
    let has_any = |terms: &str| mentions(sampler, terms);
    if has_any("normal bump") {
        repeating(Motif::Bumps.plain())
    } else if has_any("noise dissolve cloud height disp mask distort") {
        repeating(Motif::Smoke.plain())
    } else if has_any("ramp") {
        // Bands show that a ramp is at work, where an even one would pass for plain lighting.
        let bands = [(0.0, 0.1), (0.45, 0.3), (0.65, 0.5), (0.85, 0.75)].map(|(from, it)| (from, [it, it, it, 1.0]));
        Motif::Gradient(Gradient { is_stepped: true, ..Gradient::new(&bands) }).plain().into()
    } else if has_any("gradient") {
        Motif::Gradient(Gradient::new(&[(0.0, [0.0, 0.0, 0.0, 1.0]), (1.0, [1.0; 4])])).plain().into()
    } else {
        repeating(Motif::Pattern.plain())
    }
}

/// For those of the material's textures that the shader `has`.
pub fn textures_of(mat: &Mat, has: impl Fn(&str) -> bool, search: &mut Search, opening: &mut Opening) -> Vec<Picture> {
    let wanted = mat.textures.iter().filter(|(property, _)| has(property));
    wanted.map(|(property, guid)| picture_of(&mat.path, property, guid, search, opening)).collect()
}

/// The one that a material or a script puts in a property. One that cannot be read gets a stand-in, and a note.
pub fn picture_of(owner: &Path, property: &str, guid: &str, search: &mut Search, opening: &mut Opening) -> Picture {
    let picture = match search.picture(guid, owner) {
        Some(path) => {
            opening.dependencies.extend([path.clone(), meta_of(&path, opening.files)]);
            imported(property, &path, opening.files).map_err(|reason| format!("{} {reason}", file_name(&path)))
        }
        None => Err("its picture is not in this project".into()),
    };
    picture.unwrap_or_else(|reason| {
        let message = format!("{} fills `{property}`, but {reason}, so it shows a stand-in", file_name(owner));
        opening.diagnostics.push(Diagnostic::note(message));
        Picture { property: property.into(), texture: stand_in(property), is_srgb: None }
    })
}

fn imported(property: &str, path: &Path, files: &dyn Files) -> Result<Picture, &'static str> {
    let meta = &*files.text(&meta_of(path, files)).unwrap_or_default();
    let is = |key: &str, value: &str| field(meta, key) == Some(value);
    if !IMAGE_EXTENSIONS.contains(&&*extension(path)) {
        return Err("is of a kind that Fescue does not read");
    } else if is("convertToNormalMap", "1") && is("textureType", "1") {
        return Err("is a height map, of which Unity makes a normal map");
    } else if files.text(path).is_ok_and(|text| text.starts_with("version https://git-lfs")) {
        return Err("is only a pointer of Git LFS");
    }
    let file = asset_file(path, files).map_err(|_| "is missing")?;
    // Unity goes by the content, so a GIF may be called `.jpg`. A gray EXR has no size until it is decoded.
    if extension(path) != "exr" && picture_size(path).is_none() {
        return Err("cannot be decoded");
    }
    let filter = match (is("filterMode", "0"), is("enableMipMap", "0")) {
        (true, true) => Filter::Nearest,
        (true, false) => Filter::NearestMipmapNearest,
        (false, true) => Filter::Linear,
        (false, false) => Filter::Mipmap,
    };
    let wrap = |axis: &str| match field(meta, axis).or_else(|| field(meta, "wrapMode")) {
        Some("1") => Wrap::Clamp,
        Some("2" | "3") => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let image = ImageSource::Files { files: vec![file], flip: true, srgb: false };
    let mut texture = Texture { filter, wrap: wrap("wrapU"), ..image.into() };
    if wrap("wrapV") != texture.wrap {
        texture.details.other_wraps = Some([wrap("wrapV"), wrap("wrapW")]);
    }
    let is_data = is("sRGBTexture", "0") || is("textureType", "1");
    Ok(Picture { property: property.into(), texture, is_srgb: Some(!is_data) })
}
