//! The order in which a pass's draws are made.

use super::FrameSetup;
use crate::plan::DrawId;

impl FrameSetup {
    /// The plan's order, but with each run of [sorted](crate::plan::Draw::sort) draws going from far to near.
    pub(super) fn draw_order(&self, pass: usize) -> Vec<DrawId> {
        let count = self.loaded.plan.passes[pass].draws.len();
        let mut order: Vec<_> = (0..count).map(|draw| DrawId { pass, draw }).collect();
        let bounds = |id: DrawId| self.loaded.shape(id).and_then(|shape| shape.bounds);
        self.view.sort_draws(&mut order, self.inputs.time, |id| (self.loaded.draw(*id), bounds(*id)));
        order
    }
}
