//! The built-in pictures, for samplers that have no file. Rows run from the top, as in a file.

use super::{points, random};
use crate::plan::{Fill, Gradient, Motif};
use glam::{Vec2, Vec3, Vec4, vec3};
use image::imageops::{self, FilterType};
use image::{DynamicImage, Rgba, RgbaImage};

/// Of a volume, one slice.
pub fn draw(motif: Motif) -> Result<RgbaImage, String> {
    Ok(match motif {
        Motif::Noise { side } | Motif::Volume { side } => offset_noise(side),
        Motif::BlueNoise => blue_noise(),
        Motif::Bayer => RgbaImage::from_fn(8, 8, |x, y| opaque(Vec3::splat(4.0 * bayer_rank(x, y) as f32 / 255.0))),
        Motif::Sine => RgbaImage::from_fn(256, 1, |x, _| {
            opaque(Vec3::splat(0.5 - 0.5 * (std::f32::consts::PI * x as f32 / 255.0).cos()))
        }),
        Motif::Clouds { seed, size: [width, height] } => {
            imageops::resize(&clouds(seed), width, height, FilterType::Triangle)
        }
        Motif::Pattern => pattern()?,
        Motif::Sample => sample()?.into_rgba8(),
        Motif::Sprite => sprite()?,
        Motif::Smoke => RgbaImage::from_fn(256, 256, |x, y| opaque(Vec3::splat(smoke(x, y)))),
        Motif::Bumps => RgbaImage::from_fn(256, 256, |x, y| {
            // Green points up the picture.
            let slope = vec3(smoke(x, y) - smoke(x + 1, y), smoke(x, y + 1) - smoke(x, y), 0.0);
            opaque((slope * 12.0 + Vec3::Z).normalize() * 0.5 + 0.5)
        }),
        Motif::Gradient(gradient) => fill(&gradient),
    })
}

/// Makes RGBA read as a texture of one channel does.
pub fn keep_red(bytes: &mut [u8]) {
    for texel in bytes.as_chunks_mut::<4>().0 {
        *texel = [texel[0], 0, 0, 255];
    }
}

pub const SAMPLE_SIZE: [u32; 2] = [384, 256];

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

pub fn white_noise(texel: u32) -> [u8; 4] {
    (random(0, texel as usize) * 256.0).to_array().map(|value| value as u8)
}

fn offset_noise(side: u32) -> RgbaImage {
    let at =
        |x: i64, y: i64| white_noise((y.rem_euclid(side.into()) * i64::from(side) + x.rem_euclid(side.into())) as u32);
    RgbaImage::from_fn(side, side, |x, y| {
        let (own, earlier) = (at(x.into(), y.into()), at(i64::from(x) - 37, i64::from(y) - 17));
        Rgba([own[0], earlier[0], own[2], earlier[2]])
    })
}

/// From 0 to 63. The lowest bits of the place count for most.
fn bayer_rank(x: u32, y: u32) -> u32 {
    (0..3).fold(0, |rank, bit| 4 * rank + 2 * ((x ^ y) >> bit & 1) + (y >> bit & 1))
}

/// White noise that has had its blur taken from it and its levels evened out, a few times over.
fn blue_noise() -> RgbaImage {
    const TILE: usize = 128;
    let mut tile: Vec<Vec4> = (0..TILE * TILE).map(|texel| random(1, texel)).collect();
    for _ in 0..4 {
        let blur = |texel: usize| {
            let neighbour = |step: usize| {
                tile[(texel / TILE + TILE - 1 + step / 3) % TILE * TILE + (texel + TILE - 1 + step % 3) % TILE]
            };
            (0..9).map(neighbour).sum::<Vec4>() / 9.0
        };
        let sharp: Vec<Vec4> = (0..tile.len()).map(|texel| tile[texel] - blur(texel)).collect();
        for channel in 0..4 {
            let mut order: Vec<usize> = (0..sharp.len()).collect();
            order.sort_by(|a, b| sharp[*a][channel].total_cmp(&sharp[*b][channel]));
            for (rank, texel) in order.into_iter().enumerate() {
                tile[texel][channel] = rank as f32 / sharp.len() as f32;
            }
        }
    }
    RgbaImage::from_fn(1024, 1024, |x, y| {
        Rgba((tile[y as usize % TILE * TILE + x as usize % TILE] * 256.0).to_array().map(|value| value as u8))
    })
}

/// The sample picture, cut to the shape of a flower with a clear margin round it.
fn sprite() -> Result<RgbaImage, String> {
    let mut picture = sample()?.resize_to_fill(128, 128, FilterType::Triangle).into_rgba8();
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let at = Vec2::new(x as f32, y as f32) - 63.5;
        let inside = 44.0 + 7.0 * (5.0 * at.x.atan2(-at.y)).cos() - at.length();
        pixel[3] = ((inside + 0.5).clamp(0.0, 1.0) * 255.0).round() as u8;
    }
    Ok(picture)
}

fn fill(gradient: &Gradient) -> RgbaImage {
    let [from, to] =
        [gradient.from, gradient.to].map(|point| Vec2::from(point.map(f32::from)) / f32::from(Gradient::WHOLE));
    let (way, stops) = (to - from, &gradient.stops);
    let height = if gradient.fill == Fill::Linear && way.y == 0.0 { 1 } else { 256 };
    RgbaImage::from_fn(256, height, |x, y| {
        let at = Vec2::new(x as f32, y as f32) / 255.0 - from;
        let along = 255.0
            * match gradient.fill {
                Fill::Linear => at.dot(way) / way.length_squared(),
                Fill::Radial => at.length() / way.length(),
                Fill::Square => at.abs().max_element() / way.abs().max_element(),
            };
        let next = stops.iter().position(|(place, _)| f32::from(*place) > along).unwrap_or(stops.len());
        let ((start, before), (end, after)) = (stops[next.saturating_sub(1)], stops[next.min(stops.len() - 1)]);
        let share = match gradient.is_stepped || start >= end {
            true => 0.0,
            false => (along - f32::from(start)) / f32::from(end - start),
        };
        let colour = Vec4::from(before.map(f32::from)).lerp(after.map(f32::from).into(), share);
        Rgba(colour.to_array().map(|channel| channel.round() as u8))
    })
}

/// Gray noise that spans 0 to 1, and tiles every 256 texels.
fn smoke(x: u32, y: u32) -> f32 {
    (0.5 + 1.5 * value_noise(7, x % 256, y % 256).x).clamp(0.0, 1.0)
}

/// Tiling value noise in earthy colours.
fn clouds(seed: u8) -> RgbaImage {
    RgbaImage::from_fn(256, 256, |x, y| {
        let sum = value_noise(seed, x, y);
        opaque(vec3(0.55, 0.48, 0.4) + sum.x * 1.5 + sum * 0.35)
    })
}

/// Five octaves round 0, on a tile of 256 texels a side.
fn value_noise(seed: u8, x: u32, y: u32) -> Vec3 {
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
    let at = Vec2::new(x as f32, y as f32) / 256.0;
    [4, 8, 16, 32, 64].into_iter().map(|cells| octave(at, cells) * (cells as f32).powf(-0.7)).sum()
}

fn opaque(colour: Vec3) -> Rgba<u8> {
    Rgba(colour.extend(1.0).to_array().map(|channel| (channel * 255.0).round() as u8))
}
