//! Where in the picture the time goes.

use crate::engine::{Look, Picture};
use crate::gpu::{Context, Format, Texture, Tile};
use std::sync::Arc;

/// A larger picture's map has fewer pixels.
const LONGEST_SIDE: u32 = 960;

pub(super) struct Heat {
    size: [u32; 2],
    /// Bottom row first. For each pixel: the seconds that fragment shaders would take if all pixels were like it.
    seconds: Vec<f32>,
}

impl Heat {
    pub fn new(picture: [u32; 2]) -> Self {
        let step = picture[0].max(picture[1]).div_ceil(LONGEST_SIDE).max(1);
        let size = picture.map(|side| side.div_ceil(step).max(1));
        Self { size, seconds: vec![0.0; size[0] as usize * size[1] as usize] }
    }

    /// Adds a pass whose fragment shaders took these seconds. Each pixel has the least that any layer gives it.
    /// A pass of another shape, such as a shadow map, has no place in the picture.
    pub fn add(&mut self, gl: &Context, layers: &[Arc<Texture>], seconds: f64) {
        let source = Tile::whole(layers[0].size);
        let aspect = |[width, height]: [u32; 2]| width as f32 / height as f32;
        if (aspect(source.size) / aspect(self.size) - 1.0).abs() > 0.05 {
            return;
        }
        let [width, height] = self.size.map(|side| side as usize);
        let [source_width, source_height] = source.size.map(|side| side as usize);
        let mut pixels = vec![[0.0_f32; 4]; source.pixels()];
        let mut costs = vec![f32::INFINITY; self.seconds.len()];
        for layer in layers {
            gl.read(layer, source, Format::Rgba32Float, bytemuck::cast_slice_mut(&mut pixels));
            for (at, cost) in costs.iter_mut().enumerate() {
                let (x, y) = (at % width * source_width / width, at / width * source_height / height);
                *cost = cost.min(pixels[y * source_width + x][0].max(0.0));
            }
        }
        let mean = costs.iter().map(|cost| f64::from(*cost)).sum::<f64>() / costs.len() as f64;
        if mean.is_normal() {
            self.seconds.iter_mut().zip(costs).for_each(|(sum, cost)| *sum += cost * (seconds / mean) as f32);
        }
    }

    /// With what the top of its ramp stands for, which a few stray pixels do not set.
    pub fn paint(&self) -> (Picture, f32) {
        let mut costs: Vec<f32> = self.seconds.iter().copied().filter(|cost| *cost > 0.0).collect();
        let rank = costs.len() * 199 / 200;
        let hottest = if costs.is_empty() { 0.0 } else { *costs.select_nth_unstable_by(rank, f32::total_cmp).1 };
        let colour = |cost: &f32| {
            let [red, green, blue] = Look::heat().ramp(f64::from(cost / hottest.max(f32::MIN_POSITIVE)));
            u32::from_ne_bytes([red, green, blue, 255])
        };
        let rows = self.seconds.chunks(self.size[0] as usize).rev();
        (Picture { size: self.size, pixels: rows.flatten().map(colour).collect() }, hottest)
    }
}
