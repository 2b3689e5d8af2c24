//! The engine in this process.
#![allow(unused_variables)]

use super::{Driver, Inputs, Statistics, Tile, Values, View};
use crate::plan::{Fault, Plan, Reading};
use image::{Rgba32FImage, RgbaImage};

/// Waits for each result. It stays on the thread that made it.
pub struct Engine {}

/// A frame on its way back from the GPU.
pub struct Pending {}

impl Engine {
    /// With no usable OpenGL, the error says what to install.
    pub fn new() -> Result<Self, String> {
        unimplemented!()
    }
    pub fn driver(&self) -> &Driver {
        unimplemented!()
    }
    /// Makes this the plan to draw, from frame 0. Programs are compiled when first needed.
    pub fn load(&mut self, plan: Plan) {
        unimplemented!()
    }
    /// Loads every asset, and compiles and links every program, but draws nothing. Notes are included.
    pub fn check(&mut self) -> Vec<Fault> {
        unimplemented!()
    }
    /// The [`Fault::Note`]s of what has been drawn so far.
    pub fn notes(&self) -> Vec<Fault> {
        unimplemented!()
    }
    pub fn render(&mut self, inputs: &Inputs, view: &View) -> Result<RgbaImage, Vec<Fault>> {
        unimplemented!()
    }
    /// Starts a frame, or a tile of one. Begin the next before finishing this one, and the two overlap.
    /// A tile needs a plan that was built for tiles.
    pub fn begin(&mut self, inputs: &Inputs, view: &View, tile: Option<Tile>) -> Result<Pending, Vec<Fault>> {
        unimplemented!()
    }
    pub fn finish(&mut self, pending: Pending) -> Result<RgbaImage, Vec<Fault>> {
        unimplemented!()
    }
    /// Unclamped colour, or a buffer's or a value's own numbers with no look.
    pub fn render_float(
        &mut self,
        inputs: &Inputs,
        view: &View,
        tile: Option<Tile>,
    ) -> Result<Rgba32FImage, Vec<Fault>> {
        unimplemented!()
    }
    /// At the size of the reading's pass. A vertex reading is interpolated.
    pub fn values(&mut self, inputs: &Inputs, reading: Reading, tile: Option<Tile>) -> Result<Values, Vec<Fault>> {
        unimplemented!()
    }
    /// Over covered pixels; for a vertex reading, over all vertices of all instances.
    pub fn statistics(&mut self, inputs: &Inputs, reading: Reading) -> Result<Statistics, Vec<Fault>> {
        unimplemented!()
    }
}
