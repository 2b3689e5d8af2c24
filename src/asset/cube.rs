//! A cube map's six faces, from one picture. Its proportions tell how they are laid out.

use glam::{Vec3, vec3};
use image::imageops::{self, FilterType};
use image::{DynamicImage, GenericImageView, ImageBuffer, Pixel};
use std::f32::consts::{PI, TAU};

/// The most that a face is given when it is made, rather than cut out.
const LARGEST_FACE: u32 = 2048;

/// In the order +x -x +y -y +z -z, each with its top row first, as GL wants them.
pub fn faces(picture: &DynamicImage) -> Vec<DynamicImage> {
    let (width, height) = picture.dimensions();
    let cut = |side: u32, cells: [(u32, u32); 6]| {
        cells.map(|(x, y)| picture.crop_imm(x * side, y * side, side, side)).to_vec()
    };
    if width == 6 * height {
        cut(height, std::array::from_fn(|face| (face as u32, 0)))
    } else if height == 6 * width {
        cut(width, std::array::from_fn(|face| (0, face as u32)))
    } else if 3 * width == 4 * height {
        cut(width / 4, [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (3, 1)])
    } else if width == 2 * height {
        match picture {
            DynamicImage::ImageRgb8(panorama) => from_panorama(panorama),
            DynamicImage::ImageRgba8(panorama) => from_panorama(panorama),
            DynamicImage::ImageRgb32F(panorama) => from_panorama(panorama),
            DynamicImage::ImageRgba32F(panorama) => from_panorama(panorama),
            _ => from_panorama(&picture.to_rgba16()),
        }
    } else {
        let side = width.min(height).min(LARGEST_FACE);
        vec![picture.resize_exact(side, side, FilterType::Triangle); 6]
    }
}

/// An equirectangular picture, with +x at its middle and +z to the right of that, as in three.js.
fn from_panorama<P: Pixel>(panorama: &ImageBuffer<P, Vec<P::Subpixel>>) -> Vec<DynamicImage>
where
    DynamicImage: From<ImageBuffer<P, Vec<P::Subpixel>>>,
{
    let side = (panorama.width() / 4).clamp(1, LARGEST_FACE);
    let face = |face| {
        ImageBuffer::from_fn(side, side, |x, y| {
            let [s, t] = [x, y].map(|at| (2 * at + 1) as f32 / side as f32 - 1.0);
            let towards = direction(face, s, t).normalize();
            let (u, v) = (towards.z.atan2(towards.x) / TAU + 0.5, towards.y.clamp(-1.0, 1.0).acos() / PI);
            imageops::sample_bilinear(panorama, u, v).unwrap_or(*panorama.get_pixel(0, 0))
        })
    };
    (0..6).map(|index| face(index).into()).collect()
}

/// GL's table of cube faces, read backwards.
fn direction(face: usize, s: f32, t: f32) -> Vec3 {
    [vec3(1.0, -t, -s), vec3(-1.0, -t, s), vec3(s, 1.0, t), vec3(s, -1.0, -t), vec3(s, -t, 1.0), vec3(-s, -t, -1.0)]
        [face]
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::{Rgb, RgbImage};

    /// The source pixel at the middle of each face.
    fn middles(width: u32, height: u32) -> Vec<(u8, u8)> {
        let picture = RgbImage::from_fn(width, height, |x, y| Rgb([x as u8, y as u8, 0]));
        let middle = |face: &DynamicImage| face.get_pixel(face.width() / 2, face.height() / 2);
        faces(&picture.into()).iter().map(middle).map(|pixel| (pixel[0], pixel[1])).collect()
    }

    #[test]
    fn strips_and_crosses_are_cut_up() {
        assert_eq!(middles(6, 1), [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (5, 0)]);
        assert_eq!(middles(4, 3), [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (3, 1)]);
    }

    #[test]
    fn a_panorama_has_the_sky_above() {
        let middles = middles(100, 50);
        assert_eq!((middles[2].1, middles[3].1), (0, 49));
        for (face, column) in [(0, 50), (4, 75), (5, 25)] {
            assert!(middles[face].0.abs_diff(column) <= 1 && middles[face].1.abs_diff(25) <= 1, "{middles:?}");
        }
    }
}
