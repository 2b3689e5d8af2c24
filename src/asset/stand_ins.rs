//! The built-in pictures, for samplers that have no file. Rows run from the top, as in a file.

use super::{points, random};
use glam::{Vec2, Vec3, vec3};
use image::{DynamicImage, Rgba, RgbaImage};

pub fn sample() -> Result<DynamicImage, String> {
    image::load_from_memory(include_bytes!("../../assets/sample.jpg")).map_err(|error| error.to_string())
}

/// Eight by eight labelled squares. Red grows with u and green with v; A1 is at uv (0, 0).
pub fn pattern() -> Result<RgbaImage, String> {
    const CELL: u32 = 64;
    let mut picture = RgbaImage::new(8 * CELL, 8 * CELL);
    for (column, row) in (0..8u8).flat_map(|column| (0..8u8).map(move |row| (column, row))) {
        let label = points::write(&format!("{}{}", char::from(b'A' + column), row + 1), 26.0)?;
        let tint = vec3(0.25 + 0.1 * f32::from(column), 0.25 + 0.1 * f32::from(row), 0.55);
        let (paper, ink) = if (column + row) % 2 == 0 { (tint * 0.72, Vec3::ONE) } else { (tint, Vec3::splat(0.08)) };
        for (x, y) in (0..CELL).flat_map(|x| (0..CELL).map(move |y| (x, y))) {
            let within = |at: u32, size: u32| at.wrapping_sub((CELL - size) / 2);
            let coverage = label.get_pixel_checked(within(x, label.width()), within(y, label.height()));
            let colour = coverage.map_or(paper, |coverage| paper.lerp(ink, f32::from(coverage.0[0]) / 255.0));
            picture.put_pixel(u32::from(column) * CELL + x, u32::from(7 - row) * CELL + y, opaque(colour));
        }
    }
    Ok(picture)
}

pub fn noise(texels: usize, gray: bool) -> Vec<u8> {
    let texel = |index| {
        let bytes = (random(0, index) * 256.0).to_array().map(|value| value as u8);
        if gray { [bytes[0], bytes[0], bytes[0], 255] } else { bytes }
    };
    (0..texels).flat_map(texel).collect()
}

/// Tiling value noise in earthy colours.
pub fn clouds(seed: u8) -> RgbaImage {
    const SIDE: u32 = 256;
    let octave = |at: Vec2, cells: u32| {
        let at = at * cells as f32;
        let (cell, within) = (at.as_uvec2(), at.fract());
        let ease = within * within * (3.0 - 2.0 * within);
        let corner = |x, y| {
            let index = (cell.y + y) % cells * cells + (cell.x + x) % cells;
            random(u64::from(seed) << 32 | u64::from(cells), index as usize).truncate()
        };
        corner(0, 0).lerp(corner(1, 0), ease.x).lerp(corner(0, 1).lerp(corner(1, 1), ease.x), ease.y) - 0.5
    };
    RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let at = Vec2::new(x as f32, y as f32) / SIDE as f32;
        let sum: Vec3 = [4, 8, 16, 32, 64].into_iter().map(|cells| octave(at, cells) * (cells as f32).powf(-0.7)).sum();
        opaque(vec3(0.55, 0.48, 0.4) + sum.x * 1.5 + sum * 0.35)
    })
}

fn opaque(colour: Vec3) -> Rgba<u8> {
    Rgba(colour.extend(1.0).to_array().map(|channel| (channel * 255.0).round() as u8))
}
