//! Buffers and passes, for the hosts whose shaders read what they drew before.

use super::{Clues, Host, Shaders, Wrapping};
use crate::plan::{Buffer, BufferSize, Draw, Filter, Pass, Plan, Stage, Texture, TextureSource};

pub const WHOLE: BufferSize = BufferSize::Scale(1.0, 1.0);

/// Gives the new buffer's index. A sampler of the same name reads it.
pub fn add_buffer(plan: &mut Plan<Shaders>, name: &str, bits: u8, size: BufferSize) -> usize {
    plan.buffers.push(Buffer::new(name, bits, size));
    plan.buffers.len() - 1
}

/// One draw, over transparent black.
pub fn pass(targets: impl IntoIterator<Item = usize>, draw: Draw<Shaders>) -> Pass<Shaders> {
    Pass { targets: targets.into_iter().collect(), clear: Some([0.0; 4]), draws: vec![draw] }
}

/// A fragment shader of our own, over the whole target.
pub fn own_draw(own_code: String) -> Draw<Shaders> {
    Draw::full_screen(Shaders { host: Some(&Copier), own_code, ..Shaders::default() })
}

/// The pass that copies a buffer to the picture.
pub fn show(buffer: usize) -> Pass<Shaders> {
    let code = "uniform sampler2D _fe_shown;\nin vec2 uv;\nvoid main() { gl_FragColor = texture(_fe_shown, uv); }\n";
    let mut draw = own_draw(code.into());
    let texture = Texture { filter: Filter::Nearest, ..TextureSource::Buffer(buffer).into() };
    draw.textures.push(("_fe_shown".into(), texture));
    pass(None, draw)
}

/// Lets the samplers of these names read the last frame, of each output in turn.
pub fn feed_back(plan: &mut Plan<Shaders>, samplers: &[&str], bits: u8, filter: Filter) {
    for name in samplers {
        let buffer = add_buffer(plan, name, bits, WHOLE);
        let texture = Texture { filter, ..TextureSource::Buffer(buffer).into() };
        plan.passes[0].targets.push(buffer);
        plan.passes[0].draws[0].textures.push((name.to_string(), texture));
    }
    if let Some(&first) = plan.passes[0].targets.first() {
        plan.passes.push(show(first));
    }
}

/// The host of a draw that has no code of the user's.
struct Copier;

impl Host for Copier {
    fn name(&self) -> &'static str {
        "copy"
    }

    fn title(&self) -> &'static str {
        "Copy"
    }

    fn recognise(&self, _: &Clues) -> bool {
        false
    }

    fn wrap(&self, _: Stage, clues: &Clues) -> Wrapping {
        Wrapping::before(&*clues.shaders.own_code)
    }
}
