//! Points from a picture or a line of text: one for each pixel that shows, centred, a unit apart.

use super::{Mesh, check_limit, limits, stand_ins};
use ab_glyph::{Font, FontRef, ScaleFont};
use epaint_default_fonts::{HACK_REGULAR, UBUNTU_LIGHT};
use glam::{Vec2, Vec4};
use image::{DynamicImage, GrayImage};

pub fn picture(picture: &DynamicImage) -> Result<Mesh, String> {
    check_limit(picture.width() as usize * picture.height() as usize, limits::VERTICES, "points")?;
    let colours = picture.to_rgba32f();
    let mesh = from_pixels(picture.width(), picture.height(), |x, y| colours.get_pixel(x, y).0.into());
    if mesh.positions.is_empty() { Err("every pixel is transparent, so there are no points".into()) } else { Ok(mesh) }
}

pub fn sample(pixel_units: bool) -> Result<Mesh, String> {
    let sample = stand_ins::sample()?;
    let mut mesh = picture(&sample)?;
    if !pixel_units {
        let half = sample.width().max(sample.height()) as f32 / 2.0;
        mesh.positions.iter_mut().for_each(|position| *position /= half);
    }
    Ok(mesh)
}

pub fn text(text: &str, height: f32, colour: [f32; 4]) -> Result<Mesh, String> {
    let ink = write(text, height)?;
    let colour = |x, y| if ink.get_pixel(x, y).0[0] > 127 { colour.into() } else { Vec4::ZERO };
    let mesh = from_pixels(ink.width(), ink.height(), colour);
    if mesh.positions.is_empty() {
        Err(format!("the text {text:?} gives no points at a height of {height}"))
    } else {
        Ok(mesh)
    }
}

/// Column by column, so that a morph between two pictures keeps left on the left.
fn from_pixels(width: u32, height: u32, colour: impl Fn(u32, u32) -> Vec4) -> Mesh {
    let size = Vec2::new(width as f32, height as f32);
    let mut mesh = Mesh::default();
    for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
        let (colour, pixel) = (colour(x, y), Vec2::new(x as f32 + 0.5, (height - y) as f32 - 0.5));
        if colour.w > 0.0 {
            mesh.positions.push((pixel - size / 2.0).extend(0.0));
            mesh.uvs.push(pixel / size);
            mesh.colours.push(colour);
        }
    }
    mesh
}

/// The coverage of a line of text, cropped to its ink. `height` is from ascender to descender.
pub fn write(text: &str, height: f32) -> Result<GrayImage, String> {
    let fonts: Vec<_> = [HACK_REGULAR, UBUNTU_LIGHT].into_iter().flat_map(FontRef::try_from_slice).collect();
    let mut pen = 0.0;
    let mut glyphs = Vec::new();
    for letter in text.chars().map(|letter| if letter.is_whitespace() { ' ' } else { letter }) {
        let font = fonts.iter().find(|font| font.glyph_id(letter).0 != 0).ok_or_else(|| {
            format!("the built-in font has no {letter:?}: save the text as a PNG with a clear background, and use that")
        })?;
        let id = font.glyph_id(letter);
        glyphs.extend(font.outline_glyph(id.with_scale_and_position(height, (pen, 0.0))));
        pen += font.as_scaled(height).h_advance(id);
        check_limit((pen * height) as usize, limits::VERTICES, "pixels of text")?;
    }
    let boxes = glyphs.iter().map(|glyph| glyph.px_bounds());
    let corners = boxes.flat_map(|it| [it.min, it.max]).map(|corner| Vec2::new(corner.x, corner.y));
    let low = corners.clone().reduce(Vec2::min).unwrap_or_default();
    let size = (corners.reduce(Vec2::max).unwrap_or_default() - low).as_uvec2();
    let mut ink = GrayImage::new(size.x, size.y);
    for glyph in glyphs {
        let corner = glyph.px_bounds().min;
        glyph.draw(|x, y, coverage| {
            if let Some(pixel) = ink.get_pixel_mut_checked(x + (corner.x - low.x) as u32, y + (corner.y - low.y) as u32)
            {
                pixel.0[0] = pixel.0[0].max((coverage * 255.0) as u8);
            }
        });
    }
    Ok(ink)
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec3;

    #[test]
    fn a_picture_stands_upright_without_its_clear_pixels() {
        let pixels = [[255, 0, 0, 255], [0; 4], [0; 4], [0, 0, 255, 255]].concat();
        let mesh = picture(&image::RgbaImage::from_vec(2, 2, pixels).unwrap().into()).unwrap();
        assert_eq!(mesh.positions, [vec3(-0.5, 0.5, 0.0), vec3(0.5, -0.5, 0.0)]);
        assert_eq!(mesh.colours[0], Vec4::new(1.0, 0.0, 0.0, 1.0));
    }

    #[test]
    fn the_bar_of_a_t_is_at_the_top() {
        let points = text("T", 60.0, [1.0; 4]).unwrap().positions;
        assert!(points.iter().any(|point| point.x > 8.0));
        assert!(points.iter().all(|point| point.x.abs() < 5.0 || point.y > 10.0));
    }

    #[test]
    fn text_that_cannot_be_drawn_says_why() {
        assert!(text("草", 60.0, [1.0; 4]).unwrap_err().contains('草'));
        assert!(text("wide", 1e9, [1.0; 4]).unwrap_err().contains("limit"));
    }
}
