//! Splits a large picture into tiles, and joins them at the final size.

use super::{Error, Job, Settings};
use crate::engine::{Show, Tile};
use crate::plan::Primitive;
use image::{DynamicImage, ImageBuffer, Pixel, Rgba};

/// Any driver draws a side this long.
const LONGEST_WHOLE: u32 = 4096;
const USUAL_SIDE: u32 = 2040;
/// Tiles start at multiples of this, which keeps derivatives' pixel pairs and a probe's patterns in step.
const STEP: u32 = 24;
/// A driver may drop a point whose centre is outside the tile, so tiles overlap by more than its radius.
const POINT_MARGIN: u32 = 6 * STEP;

pub fn are_needed(settings: &Settings) -> bool {
    settings.drawn_size().iter().any(|side| *side > settings.tile.unwrap_or(LONGEST_WHOLE))
}

#[derive(Clone, Copy)]
pub struct Piece {
    /// In drawn pixels, with its overlap. `None` is the whole picture.
    pub drawn: Option<Tile>,
    /// In final pixels.
    kept: Tile,
}

pub fn split(job: &Job) -> Vec<Piece> {
    let Job { settings, plan, view, .. } = job;
    let (size, factor) = (settings.inputs.size, settings.supersample);
    // A buffer is always whole, at its own size.
    let is_picture = match view.show {
        Show::Colour => true,
        Show::Value(reading) => plan.passes[reading.pass].is_picture(),
        Show::Buffer(_) => false,
    };
    if !is_picture || !are_needed(settings) {
        return vec![Piece { drawn: None, kept: Tile::whole(size) }];
    }
    let side = (settings.tile.unwrap_or(USUAL_SIDE) / factor).max(1).next_multiple_of(STEP);
    let may_be_points = plan.draws().any(|(_, draw)| {
        draw.geometry != crate::plan::Geometry::FullScreen
            && matches!(draw.state.primitive, None | Some(Primitive::Points))
    });
    let margin = if may_be_points { POINT_MARGIN } else { STEP };
    let piece = |origin: [u32; 2]| {
        let kept = Tile { origin, size: [0, 1].map(|axis| side.min(size[axis] - origin[axis])) };
        let from = origin.map(|start| (start * factor).saturating_sub(margin));
        let to = [0, 1].map(|axis| ((origin[axis] + kept.size[axis]) * factor + margin).min(size[axis] * factor));
        Piece { drawn: Some(Tile { origin: from, size: [0, 1].map(|axis| to[axis] - from[axis]) }), kept }
    };
    let starts = |axis: usize| (0..size[axis]).step_by(side as usize);
    starts(1).flat_map(|y| starts(0).map(move |x| [x, y])).map(piece).collect()
}

type Image<T> = ImageBuffer<Rgba<T>, Vec<T>>;

/// A frame that is being put together.
pub struct Canvas {
    size: [u32; 2],
    factor: u32,
    /// Colours count by their alpha, so that what is transparent tints no edge.
    weighted: bool,
    picture: Option<DynamicImage>,
}

impl Canvas {
    pub fn new(job: &Job) -> Self {
        let Settings { ref inputs, supersample, alpha, .. } = job.settings;
        Self { size: inputs.size, factor: supersample, weighted: alpha && !job.is_premultiplied(), picture: None }
    }

    pub fn add(&mut self, piece: Piece, drawn: DynamicImage) -> Result<(), Error> {
        let so_far = self.picture.take();
        self.picture = Some(match drawn {
            whole if piece.drawn.is_none() && self.factor == 1 => whole,
            DynamicImage::ImageRgba32F(drawn) => {
                self.paste(so_far.map(DynamicImage::into_rgba32f), piece, &drawn, |mean| mean)?.into()
            }
            drawn => self
                .paste(so_far.map(DynamicImage::into_rgba8), piece, &drawn.into_rgba8(), |mean| (mean + 0.5) as u8)?
                .into(),
        });
        Ok(())
    }

    pub fn take(&mut self) -> DynamicImage {
        self.picture.take().unwrap_or_default()
    }

    fn blank<T: Copy + Default>(&self) -> Result<Image<T>, Error>
    where
        Rgba<T>: Pixel<Subpixel = T>,
    {
        let ([width, height], mut numbers) = (self.size, Vec::new());
        let count = width as usize * height as usize * 4;
        if numbers.try_reserve_exact(count).is_ok() {
            numbers.resize(count, T::default());
        }
        Image::from_raw(width, height, numbers)
            .ok_or_else(|| format!("there is too little memory for a picture of {width}x{height}").into())
    }

    fn paste<T: Copy + Default + Into<f32>>(
        &self,
        so_far: Option<Image<T>>,
        Piece { drawn: tile, kept }: Piece,
        drawn: &Image<T>,
        round: impl Fn(f32) -> T,
    ) -> Result<Image<T>, Error>
    where
        Rgba<T>: Pixel<Subpixel = T>,
    {
        let mut whole = so_far.map_or_else(|| self.blank(), Ok)?;
        let (factor, [left, bottom]) = (self.factor, tile.map_or([0, 0], |tile| tile.origin));
        let (across, samples) = (kept.size[0] as usize, factor as usize);
        let (source, target) = (drawn.as_chunks::<4>().0, whole.as_chunks_mut::<4>().0);
        // Pictures have their top row first.
        let row = |y: u32| {
            let start = (drawn.height() - 1 - (y - bottom)) as usize * drawn.width() as usize;
            &source[start + (kept.origin[0] * factor - left) as usize..][..across * samples]
        };
        for y in kept.origin[1]..kept.origin[1] + kept.size[1] {
            let start = (self.size[1] - 1 - y) as usize * self.size[0] as usize + kept.origin[0] as usize;
            let target = &mut target[start..][..across];
            if factor == 1 {
                target.copy_from_slice(row(y));
                continue;
            }
            let rows: Vec<_> = (y * factor..(y + 1) * factor).map(row).collect();
            for (x, pixel) in target.iter_mut().enumerate() {
                let block = rows.iter().flat_map(|row| &row[x * samples..][..samples]);
                *pixel = self.mean(block.map(|sample| sample.map(Into::into))).map(&round);
            }
        }
        Ok(whole)
    }

    fn mean(&self, samples: impl Iterator<Item = [f32; 4]>) -> [f32; 4] {
        let (mut sum, mut weights) = ([0.0; 4], 0.0);
        for [red, green, blue, alpha] in samples {
            let weight = if self.weighted { alpha } else { 1.0 };
            sum = [sum[0] + red * weight, sum[1] + green * weight, sum[2] + blue * weight, sum[3] + alpha];
            weights += weight;
        }
        let weights = if weights == 0.0 { 1.0 } else { weights };
        [sum[0] / weights, sum[1] / weights, sum[2] / weights, sum[3] / (self.factor * self.factor) as f32]
    }
}
