//! Small pictures of a frame's buffers.

use super::{Drawn, Renderer};
use crate::engine::{Look, Mapping, Picture, Tile, Values};

impl Renderer {
    /// At most `height` pixels tall, and four times as wide. `None` for a buffer that the frame lacks.
    pub fn buffer_thumbnail(&self, drawn: &Drawn, buffer: usize, height: u32) -> Option<Picture> {
        let texture = drawn.buffer(buffer)?;
        let (full, height) = (texture.size, height.clamp(1, texture.size[1].max(1)));
        let width =
            (u64::from(full[0]) * u64::from(height) / u64::from(full[1].max(1))).clamp(1, 4 * u64::from(height));
        let values = sample_rows(full, [width as u32, height], |tile, row| self.read_floats(texture, tile, row));
        // A colour should look like itself, highlights and all. Places and speeds need the whole range.
        let widened = Look { mapping: Mapping::Widened, ..Look::default() };
        let range = widened.range(&values);
        Some(widened.paint(&values, if range[0] < -0.01 { range } else { [0.0, 1.0] }))
    }
}

/// The pixel in the middle of each of `small`'s, with only the rows that hold one read.
pub(super) fn sample_rows(full: [u32; 2], small: [u32; 2], mut read: impl FnMut(Tile, &mut Values)) -> Values {
    let middle = |index: u32, axis: usize| {
        ((u64::from(2 * index + 1) * u64::from(full[axis])) / u64::from(2 * small[axis])) as u32
    };
    let (mut values, mut row) = (Values { size: small, ..Values::default() }, Values::default());
    for y in 0..small[1] {
        read(Tile { origin: [0, middle(y, 1)], size: [full[0], 1] }, &mut row);
        let columns = (0..small[0]).map(|x| middle(x, 0) as usize);
        values.bits.extend(columns.clone().map(|x| row.bits[x]));
        values.states.extend(columns.map(|x| row.states[x]));
    }
    Values { kind: row.kind, ..values }
}
