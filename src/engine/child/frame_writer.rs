//! Puts frames into the shared memory.

use super::outbox::Outbox;
use crate::engine::render::{Drawn, Renderer};
use crate::engine::shared::SharedFrame;
use crate::engine::wire::Reply;
use crate::engine::{Look, Tile, Values};
use crate::gpu::Format;
use std::sync::mpsc::Receiver;

/// The client copies each strip of a large frame while the next is read back.
/// A strip costs NVIDIA's driver a tenth of a millisecond, so a 4K frame has only three.
const STRIP_PIXELS: u32 = 2750 << 10;

pub struct FrameWriter {
    memory: SharedFrame,
    /// Says when the client has copied the last frame.
    taken: Receiver<()>,
    lent: bool,
}

impl FrameWriter {
    pub fn new(memory: SharedFrame, taken: Receiver<()>) -> Self {
        Self { memory, taken, lent: false }
    }

    /// The caller must tell the client of the frame that it writes here.
    fn lend(&mut self, size: [u32; 2]) -> Result<&mut [u32], String> {
        if std::mem::take(&mut self.lent) {
            _ = self.taken.recv();
        }
        let pixels =
            self.memory.pixels(size).map_err(|error| format!("There is no memory for the picture: {error}."))?;
        self.lent = true;
        Ok(pixels)
    }

    /// Writes the picture, bottom row first. Gives its size, and whether it has nothing but a background.
    pub fn colour(&mut self, renderer: &Renderer, drawn: &Drawn, outbox: &Outbox) -> Result<([u32; 2], bool), String> {
        let picture = drawn.picture().ok_or("The picture was not drawn.")?;
        let pixels = self.lend(picture.size)?;
        let [width, height] = picture.size;
        let rows = STRIP_PIXELS.div_ceil(width);
        for (bottom, strip) in (0..).step_by(rows as usize).zip(pixels.chunks_mut((rows * width) as usize)) {
            if bottom > 0 {
                outbox.send(Reply::Rows { size: picture.size, ready: bottom });
            }
            let area = Tile { origin: [0, bottom], size: [width, rows.min(height - bottom)] };
            renderer.gl.read(picture, area, Format::Rgba8, bytemuck::cast_slice_mut(strip));
        }
        let first = pixels[0].to_ne_bytes();
        let is_first = |colour: [f32; 4]| {
            (0..3).all(|index| (colour[index].clamp(0.0, 1.0) * 255.0 - f32::from(first[index])).abs() <= 1.0)
        };
        let mut backgrounds = drawn.setup.loaded.plan.passes.iter().map(|pass| pass.clear.unwrap_or_default());
        let colour = u32::from_ne_bytes([255, 255, 255, 0]);
        Ok((picture.size, backgrounds.any(is_first) && pixels.iter().all(|pixel| (pixel ^ pixels[0]) & colour == 0)))
    }

    /// Writes the picture of some values, top row first. Gives the range of the look.
    pub fn values(&mut self, values: &Values, look: Look) -> Result<[f64; 2], String> {
        let range = look.range(values);
        look.paint_into(values, range, self.lend(values.size)?);
        Ok(range)
    }
}
