//! The buffer that takes the picture's draws, where those work in linear light or read what is behind them.

use super::{Binding, Pass, Plan};

pub const SCREEN: &str = "(screen)";
/// A uniform of the draw that shows that buffer: 1 where its colours are multiplied by their alpha.
pub const SCREEN_PREMULTIPLIED: &str = "_fe_premultiplied";

impl<S> Plan<S> {
    /// Whether what a pass draws is the picture, at once or by way of the screen's buffer.
    pub fn makes_picture(&self, pass: &Pass<S>) -> bool {
        pass.is_picture() || pass.targets.first().is_some_and(|buffer| self.buffers[*buffer].name == SCREEN)
    }

    /// The shaders' own alpha counts, and a black background becomes none.
    pub fn let_alpha_through(&mut self) {
        self.opaque = false;
        let is_premultiplied = Binding::Value(vec![self.blends_picture().into()]);
        for at in 0..self.passes.len() {
            if self.makes_picture(&self.passes[at]) && self.passes[at].clear == Some([0.0, 0.0, 0.0, 1.0]) {
                self.passes[at].clear = Some([0.0; 4]);
            }
        }
        let uniforms = self.draws_mut().flat_map(|draw| &mut draw.uniforms);
        uniforms.filter(|(name, _)| name == SCREEN_PREMULTIPLIED).for_each(|(_, it)| *it = is_premultiplied.clone());
    }

    pub fn blends_picture(&self) -> bool {
        let passes = self.passes.iter().filter(|pass| self.makes_picture(pass));
        passes.flat_map(|pass| &pass.draws).any(|draw| draw.state.blend.is_some())
    }
}
