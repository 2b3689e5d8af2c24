//! The files of a script's textures.

use super::paths::find_asset;
use super::uniforms::{Picture, Uniforms};
use crate::dialect::formats::Opening;
use crate::plan::{ImageSource, Motif, Texture, TextureSource};
use crate::scene::asset_file;

impl Uniforms {
    /// Looks for each picture's files. One that cannot be had shows `stand_in`, and gets a note.
    pub fn take_textures(&mut self, stand_in: Motif, opening: &mut Opening) -> Vec<(String, Texture)> {
        let mut textures = Vec::new();
        for picture in std::mem::take(&mut self.pictures) {
            let Picture { flip, srgb, filter, wrap, details, .. } = picture;
            let image = load(&picture, opening).unwrap_or_else(|reason| {
                let message = format!("{reason}, so `{}` has no picture of its own", picture.name);
                self.doubt(&picture.name, message, picture.place.clone());
                // A picture that the user gives in its place is still read as the script says.
                ImageSource::StandIn { motif: stand_in, red_only: false, flip, srgb }
            });
            textures.push((picture.name, Texture { source: TextureSource::Image(image), filter, wrap, details }));
        }
        textures
    }
}

/// Why a texture's picture cannot be shown.
#[derive(Debug, thiserror::Error)]
enum NoPicture {
    #[error("Fescue fetches nothing from the web")]
    OnTheWeb,
    #[error("there is no {0} in or above the script's folder")]
    Missing(String),
    #[error("{0} is of a kind that Fescue does not read")]
    Unreadable(String),
}

fn load(picture: &Picture, opening: &mut Opening) -> Result<ImageSource, NoPicture> {
    let mut files = Vec::new();
    for address in &picture.addresses {
        if address.contains("://") || address.starts_with("//") {
            return Err(NoPicture::OnTheWeb);
        } else if address.starts_with("data:") {
            return Err(NoPicture::Unreadable("a data address".into()));
        }
        let missing = || NoPicture::Missing(address.clone());
        let found = find_asset(address, &picture.place.path, opening.files);
        opening
            .dependencies
            .push(found.clone().unwrap_or_else(|| picture.place.path.with_file_name(address.trim_start_matches('/'))));
        let path = found.ok_or_else(missing)?;
        if !crate::asset::IMAGE_EXTENSIONS.contains(&&*crate::source::extension(&path)) {
            return Err(NoPicture::Unreadable(address.clone()));
        }
        files.push(asset_file(&path, opening.files).map_err(|_| missing())?);
    }
    Ok(ImageSource::Files { files, flip: picture.flip, srgb: picture.srgb })
}
