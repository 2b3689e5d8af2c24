//! A picture of six faces, three by two, as a cube map.
#![allow(unsafe_code)]

use super::{Context, Error, Texture, TextureKind};
use glow::HasContext;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

impl Texture {
    /// Once [`Context::fold_into_cube`] has made it.
    pub fn cube(&self) -> Option<&Arc<Texture>> {
        self.cube.get()
    }
}

impl Context {
    /// Copies the faces into the texture's own cube, unless it has not been cleared or copied into since the last time.
    pub fn fold_into_cube(&self, faces: &Texture, mipmaps: bool) -> Result<(), Error> {
        let side = (faces.size[0] / 3).max(1);
        let cube = match faces.cube() {
            Some(cube) if faces.has_levels.load(Relaxed) && (!mipmaps || cube.has_levels.load(Relaxed)) => {
                return Ok(());
            }
            Some(cube) => cube,
            None => {
                let cube = self.texture(TextureKind::Cube, faces.format, [side; 2], 6, None)?;
                faces.cube.get_or_init(|| Arc::new(cube))
            }
        };
        self.attach_alone(glow::READ_FRAMEBUFFER, faces);
        let (gl, side) = (self.gl(), side.cast_signed());
        // SAFETY: both textures are alive, and no memory is passed.
        unsafe {
            gl.bind_texture(glow::TEXTURE_CUBE_MAP, Some(cube.name));
            for (face, target) in (0..6).zip(glow::TEXTURE_CUBE_MAP_POSITIVE_X..) {
                gl.copy_tex_sub_image_2d(target, 0, 0, 0, face % 3 * side, face / 3 * side, side, side);
            }
        }
        faces.has_levels.store(true, Relaxed);
        cube.has_levels.store(false, Relaxed);
        if mipmaps {
            self.make_mipmaps(cube);
        }
        Ok(())
    }
}
