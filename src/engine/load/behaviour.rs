//! What follows from the inputs and buffers that a plan's programs really read.

use super::{Bound, Loaded, PartKind, Source};
use crate::engine::{Show, Uses};
use crate::plan::{Draw, DrawId, Geometry, Input, PixelPosition, Primitive, Store, StoreId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Behaviour {
    pub uses: Uses,
    /// Each frame depends on the last.
    pub stateful: bool,
    /// At a smaller size it is the same picture, and loses no state.
    scalable: bool,
}

/// How a view can be drawn with fewer pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scaling {
    /// The picture and its buffers shrink, and the shaders are told so.
    Whole,
    /// Buffers keep their size, and the picture has only some of its pixels.
    Sparse,
    Never,
}

/// A middle stage mostly makes triangles of its points.
fn draws_points(bound: &Bound) -> bool {
    bound.primitive == Primitive::Points && !bound.linked.program.has_middle
}

impl Loaded {
    /// The programs of a pass that are loaded so far. A probe may read what the plain program drops.
    fn programs(&self, pass: usize) -> impl Iterator<Item = (DrawId, &Bound)> {
        let parts = self.draws_of(pass).flat_map(|(id, _)| [(id, PartKind::Colour), (id, PartKind::Probe)]);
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
            && self.plan.passes[pass].draws.iter().all(|draw| draw.stores.is_empty() && draw.dispatch.is_none())
    }

    /// Whether a frame may find there what an earlier one left.
    fn outlasts_frame(&self, store: &Store) -> bool {
        let cleared = match store.target {
            StoreId::Image(index) => self.plan.buffers[index].cleared,
            StoreId::Storage(index) => self.plan.storage[index].cleared,
        };
        store.previous || (store.changes_target() && !cleared)
    }

    /// Whether a pass's programs think in pixels without asking how many there are, as point sizes do.
    pub fn counts_pixels(&self, pass: usize) -> bool {
        self.programs(pass).any(|(id, bound)| {
            let draw = self.draw(id);
            let asks = bound.inputs().any(|input| matches!(input, Input::Resolution | Input::TextureSize(_)));
            let flat = draw.geometry == Geometry::FullScreen
                && draw.shaders.colour.resources.pixel_position != PixelPosition::Unread;
            draws_points(bound) || (flat && !asks)
        })
    }

    /// Whether a pass's programs of one kind can be told one size and drawn at a smaller one.
    pub fn draws_sparsely(&self, pass: usize, kind: PartKind) -> bool {
        let is_whole = |draw: &Draw| draw.changes_stores() || draw.dispatch.is_some();
        if self.plan.passes[pass].draws.iter().any(is_whole) {
            return false;
        }
        let mut parts = self.draws_of(pass).map(|(id, _)| (id, kind));
        parts.all(|part| match (self.program(part), self.bound(part)) {
            (Some(program), Some(bound)) => {
                program.resources.pixel_position != PixelPosition::Plain && !draws_points(bound)
            }
            _ => true,
        })
    }

    pub fn scaling(&self, show: Show) -> Scaling {
        let passes = &self.plan.passes;
        let mut to_picture = (0..passes.len()).filter(|&pass| passes[pass].is_picture());
        let sparse = !self.picture_accumulates()
            && match show {
                Show::Colour => to_picture.all(|pass| self.draws_sparsely(pass, PartKind::Colour)),
                Show::Value(reading) => {
                    to_picture.any(|pass| pass == reading.pass && self.draws_sparsely(pass, PartKind::Probe))
                }
                Show::Buffer(_) => false,
            };
        // Sparse drawing is truer to the full picture, but saves nothing on buffers.
        match (sparse, self.behaviour().scalable) {
            (true, scalable) if !scalable || self.plan.buffers.is_empty() => Scaling::Sparse,
            (_, true) => Scaling::Whole,
            _ => Scaling::Never,
        }
    }

    pub fn behaviour(&self) -> Behaviour {
        let passes = &self.plan.passes;
        let accumulates = self.picture_accumulates();
        let mut behaviour = Behaviour { uses: Uses::default(), stateful: accumulates, scalable: !accumulates };
        let first_writer = |buffer: usize| passes.iter().position(|pass| pass.targets.contains(&buffer));
        for (index, pass) in passes.iter().enumerate() {
            let drawn_over = pass.targets.iter().copied().filter(|_| pass.clear.is_none());
            for buffer in self.buffers_read(index).chain(drawn_over) {
                let from_last_frame = first_writer(buffer).is_some_and(|writer| writer >= index);
                behaviour.stateful |= from_last_frame;
                behaviour.scalable &= !(from_last_frame && self.follows_picture_size(buffer));
            }
            if pass.targets.iter().all(|&buffer| self.follows_picture_size(buffer)) {
                behaviour.scalable &= !self.counts_pixels(index);
            } else {
                behaviour.scalable &= !self.buffers_read(index).any(|buffer| self.follows_picture_size(buffer));
            }
            for draw in &pass.draws {
                behaviour.stateful |= draw.stores.iter().any(|(_, store)| self.outlasts_frame(store));
                behaviour.scalable &= draw.stores.is_empty() && draw.dispatch.is_none();
            }
            for (id, bound) in self.programs(index) {
                behaviour.stateful |= bound.columns.iter().any(|(_, varying)| varying.is_some());
                behaviour.uses.keys |= bound.sources().any(|source| matches!(source, Source::Keyboard));
                behaviour.uses.clock |=
                    bound.sources().any(|source| matches!(source, Source::Media(..) | Source::Moving(_)));
                behaviour.uses.camera |= matches!(self.draw(id).geometry, Geometry::Mesh { .. });
                behaviour.uses.clock |= bound.shape.mesh.rig().is_some();
                for input in bound.inputs() {
                    behaviour.uses.clock |= input.follows_clock();
                    behaviour.uses.mouse |= input.follows_mouse();
                    behaviour.uses.camera |= input.follows_camera();
                }
            }
        }
        behaviour.uses.clock |= behaviour.stateful || self.plan.is_keyed();
        behaviour.uses.feedback = behaviour.stateful;
        behaviour
    }
}
