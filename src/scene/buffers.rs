//! A scene's buffers: those that `buffers` describes, and those that its passes name.

use super::reader::Reader;
use super::syntax::Node;
use super::value::{Fields, Result};
use crate::asset::limits::IMAGE_SIDE;
use crate::plan::{Buffer, BufferSize, TextureSource};

const USUAL_BITS: u8 = 32;
const WHOLE: BufferSize = BufferSize::Scale(1.0, 1.0);

impl Reader<'_> {
    pub(super) fn described_buffers(&mut self, node: &Node) -> Result<()> {
        for entry in node.entries(|a, b| a == b)? {
            let fields = entry.value.fields("a buffer", &["bits", "size", "srgb", "samples", "start", "clear"])?;
            let srgb = fields.or("srgb", false, Node::flag)?;
            let bits = fields.or("bits", if srgb { 8 } else { USUAL_BITS }, bits)?;
            if srgb && bits != 8 {
                return Err(entry.value.wrong("an sRGB buffer has 8 bits"));
            }
            let start = fields.get("start", |start| match self.texture(start)?.source {
                TextureSource::Image(image) => Ok(image),
                _ => Err(start.wrong("a buffer starts from a picture")),
            })?;
            let multisampled = fields.or("samples", 1, |count| count.whole(0..=32))? > 1;
            let size = fields.or("size", WHOLE, buffer_size)?;
            let cleared = fields.or("clear", false, Node::flag)?;
            self.buffers.push(Buffer { srgb, multisampled, start, cleared, ..Buffer::new(&entry.key, bits, size) });
        }
        Ok(())
    }

    /// The first pass to name a buffer makes it.
    pub(super) fn targets(&mut self, pass: &Fields) -> Result<Vec<usize>> {
        if pass.node("buffer").is_none() && super::staging::only_computes(pass) {
            return Ok(Vec::new());
        }
        let bits = pass.get("bits", bits)?;
        let size = pass.get("size", buffer_size)?;
        let names = pass.need("buffer")?;
        let mut targets = Vec::<usize>::new();
        for node in names.items() {
            let name = node.text()?;
            let index = self.buffers.iter().position(|buffer| buffer.name == name).unwrap_or_else(|| {
                let (bits, size) = (bits.unwrap_or(USUAL_BITS), size.clone().unwrap_or(WHOLE));
                self.buffers.push(Buffer::new(name, bits, size));
                self.buffers.len() - 1
            });
            let buffer = &self.buffers[index];
            let size = size.as_ref().or(targets.first().map(|&first| &self.buffers[first].size));
            if bits.is_some_and(|bits| bits != buffer.bits) || size.is_some_and(|size| *size != buffer.size) {
                return Err(
                    node.wrong(format!("an earlier pass, or `buffers`, gave `{name}` other bits or another size"))
                );
            } else if targets.contains(&index) {
                return Err(node.wrong(format!("`{name}` is given twice")));
            }
            targets.push(index);
        }
        if (1..=8).contains(&targets.len()) { Ok(targets) } else { Err(names.wrong("a pass writes 1 to 8 buffers")) }
    }
}

/// One number is a share of the picture, and two are pixels.
fn buffer_size(size: &Node) -> Result<BufferSize> {
    match size.items() {
        [share] => {
            let hint =
                |_| share.wrong("one number is a share of the picture, up to 4; for pixels, write (width, height)");
            share.number_in(0.001..=4.0).map(|share| BufferSize::Scale(share, share)).map_err(hint)
        }
        _ => size.several(|side| side.whole(1..=IMAGE_SIDE)).map(|[width, height]| BufferSize::Pixels(width, height)),
    }
}

fn bits(node: &Node) -> Result<u8> {
    match node.exact()? {
        number @ (8.0 | 16.0 | 32.0) => Ok(number as u8),
        _ => Err(node.wrong("a buffer has 8, 16 or 32 bits")),
    }
}
