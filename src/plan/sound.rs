//! The sound pass: a fragment shader with a sample in each pixel.
//!
//! It is a plan's first pass, into a buffer of its own. So it is probed, traced and checked as any other pass is, with
//! the block of samples that starts at the frame's time. To be heard, it is drawn [alone](Plan::sound_alone).

use super::{
    Binding, Buffer, BufferSize, Draw, DrawId, ImageSource, Input, Pass, Plan, Programs, Rectangle, TextureSource,
};

/// Samples a second.
pub const RATE: u32 = 44_100;
pub const DRAW: DrawId = DrawId { pass: 0, draw: 0 };
/// Samples go up each column, and columns from left to right, so that a picture of them reads as time does.
pub const BLOCK_SIZE: [u32; 2] = [64, 32];
/// Samples in a block.
pub const BLOCK: usize = (BLOCK_SIZE[0] * BLOCK_SIZE[1]) as usize;
/// From the start of one block to that of the next. They overlap, to be cross-faded.
pub const HOP: usize = BLOCK - 256;
/// Blocks that are drawn at once for the speakers or a file. On a busy machine, one takes about as long as several.
pub const RUN: usize = 8;
/// `uniform int`: the number of the block's first sample.
pub const FIRST: &str = "_fe_first_sample";
/// `uniform int`: above 1, each pixel has one sample of so many, to show a longer time.
pub const STRIDE: &str = "_fe_sample_stride";

impl<S> Plan<S> {
    pub fn is_sound_pass(&self, pass: usize) -> bool {
        self.sound.is_some() && pass == DRAW.pass
    }

    /// Whether a draw has the block of samples as a texture.
    pub fn shows_wave(&self) -> bool {
        let mut textures = self.draws().flat_map(|(_, draw)| &draw.textures);
        textures.any(|(_, texture)| Some(&texture.source) == self.sound.map(TextureSource::Buffer).as_ref())
    }

    /// Takes the sound shader out. Every other pass and buffer keeps its number.
    pub fn remove_sound(&mut self) {
        if let Some(buffer) = self.sound.take() {
            self.passes[DRAW.pass].draws.clear();
            // Every host can draw into bytes.
            self.buffers[buffer].bits = 8;
        }
    }
}

impl Plan {
    /// A plan that draws only a [`RUN`] of blocks, side by side, into buffer 0.
    pub fn sound_alone(&self) -> Option<Self> {
        let size = BufferSize::Pixels(RUN as u32 * BLOCK_SIZE[0], BLOCK_SIZE[1]);
        let buffer = Buffer { size, ..self.buffers[self.sound?].clone() };
        let draw = self.passes[DRAW.pass].draws.first()?;
        let mut draw = draw.with_shaders(Programs::plain(draw.shaders.colour.clone()));
        draw.keep_to_what_is_known_ahead();
        let is_keyed = draw.uniforms.iter().any(|(_, it)| matches!(it, Binding::Input { input: Input::Keyed(_), .. }));
        let draws = if is_keyed { (0..RUN).map(|block| draw.for_block(block)).collect() } else { vec![draw] };
        let mut plan = Self { buffers: vec![buffer], sound: Some(0), ..Self::single(Vec::new()) };
        plan.passes.insert(DRAW.pass, Pass { targets: vec![0], clear: Some([0.0; 4]), draws });
        Some(plan)
    }
}

impl<S> Draw<S> {
    /// Sound is drawn ahead of the clock. So, as on Shadertoy, its samplers read only pictures, and it hears nothing.
    pub fn keep_to_what_is_known_ahead(&mut self) {
        for (_, texture) in self.textures.iter_mut().filter(|(_, it)| !it.source.is_still_picture()) {
            *texture = ImageSource::Unbound.into();
        }
        for (_, binding) in self.uniforms.iter_mut().filter(|(_, it)| it.audio().is_some()) {
            *binding = Binding::Value(vec![0.0]);
        }
    }
}

impl Draw {
    /// Draws one block of a run, with its keys' values at that block's own time.
    fn for_block(&self, block: usize) -> Self {
        let [width, height] = BLOCK_SIZE.map(u32::cast_signed);
        let mut draw = self.clone();
        draw.raster.scissor = Some(Rectangle { origin: [block as i32 * width, 0], size: [width, height] });
        for (_, binding) in &mut draw.uniforms {
            if let Binding::Input { input: Input::Keyed(curve), .. } = binding {
                curve.keys.iter_mut().for_each(|key| key.time -= (block * HOP) as f64 / f64::from(RATE));
            }
        }
        draw
    }
}
