//! What follows from the inputs and buffers that a plan's programs really read.

use super::{Bound, Loaded, Role, Source};
use crate::engine::Uses;
use crate::plan::{DrawId, Geometry, Input, Primitive};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traits {
    pub uses: Uses,
    /// Each frame depends on the last.
    pub stateful: bool,
    /// At a smaller size it is the same picture, and loses no state.
    pub scalable: bool,
}

impl Loaded {
    /// The programs of a pass that are loaded so far. A probe may read what the plain program drops.
    fn programs(&self, pass: usize) -> impl Iterator<Item = (DrawId, &Bound)> {
        let parts = self
            .draws()
            .filter(move |(id, _)| id.pass == pass)
            .flat_map(|(id, _)| [(id, Role::Colour), (id, Role::Probe)]);
        parts.filter_map(|part| Some((part.0, &**self.bound(part)?)))
    }

    fn buffers_read(&self, pass: usize) -> impl Iterator<Item = usize> {
        self.programs(pass).flat_map(|(_, bound)| bound.sources()).filter_map(|source| match *source {
            Source::Buffer(index) | Source::Depth(index) => Some(index),
            _ => None,
        })
    }

    fn follows_picture_size(&self, buffer: usize) -> bool {
        self.plan.buffers[buffer].size.follows_picture()
    }

    /// Whether a pass can be drawn at another size while the buffers that it reads stay as they are.
    pub fn stands_alone(&self, pass: usize) -> bool {
        let mut targets = self.plan.passes[pass].targets.iter();
        targets.all(|&buffer| self.follows_picture_size(buffer))
            && !self.buffers_read(pass).any(|buffer| self.follows_picture_size(buffer))
    }

    /// Whether a pass's programs think in pixels without asking how many there are, as point sizes do.
    pub fn counts_pixels(&self, pass: usize) -> bool {
        self.programs(pass).any(|(id, bound)| {
            let draw = self.draw(id);
            let asks = bound.inputs().any(|input| matches!(input, Input::Resolution | Input::TextureSize(_)));
            let flat = draw.geometry == Geometry::FullScreen && draw.shaders.colour.reads_pixel_position();
            bound.primitive == Primitive::Points || (flat && !asks)
        })
    }

    pub fn traits(&self) -> Traits {
        let passes = &self.plan.passes;
        let accumulates = self.picture_accumulates();
        let mut traits = Traits { uses: Uses::default(), stateful: accumulates, scalable: !accumulates };
        let first_writer = |buffer: usize| passes.iter().position(|pass| pass.targets.contains(&buffer));
        for (index, pass) in passes.iter().enumerate() {
            let drawn_over = pass.targets.iter().copied().filter(|_| pass.clear.is_none());
            for buffer in self.buffers_read(index).chain(drawn_over) {
                let from_last_frame = first_writer(buffer).is_some_and(|writer| writer >= index);
                traits.stateful |= from_last_frame;
                traits.scalable &= !(from_last_frame && self.follows_picture_size(buffer));
            }
            if pass.targets.iter().all(|&buffer| self.follows_picture_size(buffer)) {
                traits.scalable &= !self.counts_pixels(index);
            } else {
                traits.scalable &= !self.buffers_read(index).any(|buffer| self.follows_picture_size(buffer));
            }
            for (id, bound) in self.programs(index) {
                traits.stateful |= bound.columns.iter().any(|(_, varying)| varying.is_some());
                traits.uses.keys |= bound.sources().any(|source| matches!(source, Source::Keyboard));
                traits.uses.camera |= matches!(self.draw(id).geometry, Geometry::Mesh { .. });
                for input in bound.inputs() {
                    traits.uses.clock |= input.follows_clock();
                    traits.uses.mouse |= input.follows_mouse();
                    traits.uses.camera |= input.follows_camera();
                }
            }
        }
        traits.uses.clock |= traits.stateful;
        traits
    }
}
