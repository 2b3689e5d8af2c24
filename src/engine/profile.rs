//! Profiles in this process.

use super::render::Profiler;
use super::{Engine, Inputs, Profiled, Show};
use crate::gpu::Format;
use crate::plan::Fault;

impl Engine {
    /// Measures a frame of a plan that was built for it.
    pub fn profile(&mut self, inputs: &Inputs) -> Result<Profiled, Vec<Fault>> {
        let (drawn, _) = self.frame(inputs, Show::Colour, Format::Rgba8, None)?;
        drawn.guards.check(&self.stepper.renderer.gl)?;
        self.fill(&Profiler::parts(&self.loaded));
        let renderer = &mut self.stepper.renderer;
        let mut profiler = Profiler::new(renderer, &drawn, None)?;
        while profiler.step(renderer, None)? {}
        Ok(profiler.finish())
    }
}
